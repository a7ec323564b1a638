"""A corpus's vocabulary: clitics split off, cases merged, and words told from other tokens."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.apostrophes import clitic_splits, elisions, fragments
from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.languages import Language, native_words
from mteb_morph_analogy.vectors.spool import LINE_BREAK, Numbers, Stream, expand, spooled

MIN_COUNT = 5
_LONGEST_WORD = 50
_BOUND = 0.95
"""A string that follows a hyphen this often is the end of a word, like the нибудь of кто-нибудь."""


@dataclass(frozen=True)
class Tokens:
    """A corpus whose tokens are numbered by falling frequency, without regard to case."""

    spellings: list[str]
    """Each token in its usual case."""
    counts: NDArray[np.int64]
    words: Indices
    """The tokens that are words of the language, and frequent enough for a vector."""
    blocks: Callable[[], Iterator[Numbers]]
    """The whole text in order, a few million tokens at a time."""


@contextmanager
def tokenize(texts: Iterable[str], language: Language, max_tokens: int | None = None) -> Iterator[Tokens]:
    """The tokens of pieces of text that end between words, with no passage left out."""
    with spooled(texts, max_tokens) as stream:
        yield vocabulary(stream, language)


def vocabulary(stream: Stream, language: Language) -> Tokens:
    """Give each word the case that it most often has inside a sentence, where no rule forces a capital."""
    keys: dict[str, int] = defaultdict(itertools.count().__next__)
    merged = _merge_cases(stream.types, keys, language)
    written = dict(zip(keys, np.bincount(merged, stream.counts).tolist(), strict=True))
    elided = elisions(written) if language.elides else {}
    splits = clitic_splits(written) | elided
    pieces = fragments(written) - {key[cut:] for key, cut in elided.items()}
    split = _split(stream, {keys[key]: key[cut - 1] == "'" for key, cut in splits.items() if cut}, merged)
    merged = np.append(merged, _merge_cases(split.types[len(merged) :], keys, language))

    counts, inside, hyphenated = _usage(split)
    totals = np.bincount(merged, counts).astype(np.int64)
    by_usage = np.lexsort((-counts, -inside))
    usual = by_usage[np.unique(merged[by_usage], return_index=True)[1]]
    order = np.argsort(-totals, kind="stable")
    numbers = np.argsort(order).astype(np.int32)[merged]
    order = order[: np.count_nonzero(totals)]
    spellings = [split.types[i] for i in usual[order].tolist()]

    fit = np.bincount(merged, hyphenated) < _BOUND * totals
    fit[[keys[key] for key in {*splits, *pieces}]] = False
    frequent = spellings[: np.count_nonzero(totals >= MIN_COUNT)]
    words = np.array([i for i in native_words(frequent) if len(frequent[i]) <= _LONGEST_WORD], dtype=np.intp)
    return Tokens(spellings, totals[order], words[fit[order[words]]], lambda: map(numbers.take, split.blocks()))


def _merge_cases(types: list[str], keys: dict[str, int], language: Language) -> Indices:
    """The number in `keys` of each type in lower case. All numerals share one."""
    lower = language.lower(" ".join(types)).split(" ") if types else []
    return np.array([keys["0" if token[0].isdigit() else token] for token in lower], np.intp)


def _split(stream: Stream, proclitic: dict[int, bool], merged: Indices) -> Stream:
    """The text without line breaks, and with l'homme as l' and homme. Parts that are new become further types.

    `proclitic` tells, for the case-merged types that are to be cut, whether the clitic comes first.
    """
    is_cut = np.isin(merged, list(proclitic))
    lengths = 1 + is_cut
    lengths[LINE_BREAK] = 0
    parts = np.repeat(np.arange(len(merged), dtype=np.int32), lengths)
    starts = np.cumsum(lengths) - lengths
    known = dict(zip(stream.types, itertools.count())) if proclitic else {}
    added: dict[str, int] = {}
    for number in np.flatnonzero(is_cut).tolist():
        token = stream.types[number]
        cut = token.index("'", 1) + 1 if proclitic[merged[number]] else token.rindex("'")
        for place, part in enumerate((token[:cut], token[cut:]), starts[number]):
            parts[place] = known.get(part) or added.setdefault(part, len(merged) + len(added))
    return Stream([*stream.types, *added], lambda: (expand(block, lengths, parts) for block in stream.blocks()))


def _usage(stream: Stream) -> NDArray[np.int64]:
    """How often each type occurs: in all, inside a sentence, and after a hyphen."""
    other, word, hyphen = range(3)
    kinds = np.array(
        [(hyphen if t[-1] == "-" else word) if t[0].isalpha() or t == "," else other for t in stream.types], np.int8
    )
    after = np.zeros(3 * len(kinds), np.int64)
    for block in stream.blocks():
        cells = 3 * block
        cells[1:] += kinds.take(block[:-1])
        after += np.bincount(cells, minlength=len(after))
    return np.array([after.reshape(-1, 3).sum(axis=1), after[word::3] + after[hyphen::3], after[hyphen::3]])
