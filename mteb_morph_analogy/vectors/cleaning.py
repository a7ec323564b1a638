"""Keeping repeated text and other languages out of a corpus, and saying what was left out."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy import languages
from mteb_morph_analogy.arrays import Mask
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import WORD, Language, check_script
from mteb_morph_analogy.text.files import StrPath
from mteb_morph_analogy.vectors.frequent import WORDFREQ, commonest_by_language, listed_frequencies, listed_key
from mteb_morph_analogy.vectors.passages import Passages, cut_into_passages
from mteb_morph_analogy.vectors.spool import Stream
from mteb_morph_analogy.vectors.wordlists import read_word_list

# Below these shares of the text nothing is left out, so a clean corpus gives the same vectors with or without a list.
_HARMLESS_REPEATS = 0.1
_HARMLESS_FOREIGN = 0.02
_MOSTLY_FOREIGN = 0.95
_ENOUGH_TOKENS = 1_000_000

# Text is in a language if it has half of that language's 30 commonest words at a tenth of their usual rate or more.
# Statutes lack only a few pronouns among them, while Portuguese lacks about 20 of Spanish's.
_COMMONEST = 30
_PRESENT = 0.1
_JUDGED_TYPES = 3_000
_ALIEN = 20
"""A common word that is this many times commoner in the corpus than in the list may belong to another language."""
_ORDINARY = 3e-4
"""The share of text above which a listed word, one of some 300, speaks for the language."""
_ROUNDS = 4
_UNSEEN = 1e-7
_LEAST_TOKENS = 10_000
_SHORTEST_LIST = 5_000
_LISTS_OF_MORPHEMES = ("jpn", "kor", "zho", "cmn")


@dataclass(frozen=True)
class _WordList:
    name: str
    shares: Mapping[str, float]
    """Of running text, commonest first."""
    key: Callable[[str], str]


@dataclass(frozen=True)
class _Common:
    """The corpus's commonest types that are words, under the keys of a word list."""

    types: list[int]
    keys: list[str]

    def shares(self, counts: NDArray[np.int64]) -> dict[str, float]:
        found, total = dict.fromkeys(self.keys, 0.0), max(counts.sum(), 1)
        for key, share in zip(self.keys, (counts[self.types] / total).tolist(), strict=True):
            found[key] += share
        return found


def cleaned(stream: Stream, language: Language, origin: str, words: StrPath | None = None) -> tuple[Stream, str]:
    """The text to train on, and a record of what it lacks: empty, or such as "less 40% in other languages (...)"."""
    if not stream.counts.any():
        return stream, ""
    passages = cut_into_passages(stream)
    kept, notes = np.ones(len(passages.lengths), bool), []
    if (share := passages.share(repeats := passages.repeats())) > _HARMLESS_REPEATS:
        kept &= ~repeats
        notes.append(f"{min(share, 0.99):.0%} that duplicates other passages")
    if stream.counts.sum() >= _LEAST_TOKENS and (listed := _word_list(language, words)):
        foreign = kept & _foreign(passages, listed, language, origin)
        if foreign.any():
            kept &= ~foreign
            notes.append(f"{passages.share(foreign):.0%} in other languages by {listed.name}")
    if not notes:
        return stream, ""
    record, left = f"less {' and '.join(notes)}", passages.lengths[kept].sum()
    verdict = ", which is too little text; a benchmark needs a few million words" * int(left < _ENOUGH_TOKENS)
    logging.getLogger(__name__).warning("%s, %s, leaves %s tokens%s", origin, record, f"{left:,}", verdict)
    return passages.only(kept), record


def _word_list(language: Language, words: StrPath | None) -> _WordList | None:
    """wordfreq's list, or else the user's if it has counts and is long enough to stand for the language."""
    if language.code not in _LISTS_OF_MORPHEMES and (shares := listed_frequencies(language)):
        return _WordList(f"{WORDFREQ} {version(WORDFREQ)}", shares, partial(listed_key, language=language))
    if words is None:
        return None
    entries, counts = read_word_list(words)
    if counts is None or len(entries) < _SHORTEST_LIST:
        return None
    merged: dict[str, float] = {}
    for entry, share in zip(entries, (counts / counts.sum()).tolist(), strict=True):
        merged[language.lower(entry)] = merged.get(language.lower(entry), 0) + share
    return _WordList(Path(words).name, merged, language.lower)


def _foreign(passages: Passages, listed: _WordList, language: Language, origin: str) -> Mask:
    """The passages in other languages, unless they are few. A corpus that is mostly foreign is refused."""
    stream = passages.stream
    commonest = np.argsort(-stream.counts, kind="stable")[:_JUDGED_TYPES].tolist()
    types = [number for number in commonest if WORD.fullmatch(stream.types[number])]
    common = _Common(types, [listed.key(stream.types[number]) for number in types])
    whole = common.shares(stream.counts)

    foreign = _suspects(passages, common, listed)
    if _HARMLESS_FOREIGN <= passages.share(foreign) <= _MOSTLY_FOREIGN:
        counts = passages.only(foreign).counts
        suspects, rest = common.shares(counts), common.shares(stream.counts - counts)
        if _fits(rest, listed.shares) and _is_another_language(suspects, listed):
            return foreign
    if not _fits(whole, listed.shares):
        check_script([stream.types[number] for number in types], language, origin)
        _refuse(whole, listed, language, origin)
    return np.zeros_like(foreign)


def _suspects(passages: Passages, common: _Common, listed: _WordList) -> Mask:
    """Start from passages with more alien words than ordinary ones, and let naive Bayes find their like."""
    counts = passages.stream.counts
    shares = common.shares(counts)
    excess = np.array([shares[key] / listed.shares.get(key, _UNSEEN) for key in common.keys])
    ordinary = np.array([listed.shares.get(key, 0) > _ORDINARY for key in common.keys]) & (excess < _ALIEN / 4)
    no_name = np.array([not passages.stream.types[number][0].isupper() for number in common.types])
    weights = np.zeros(len(counts), np.float32)
    weights[common.types] = 1.0 * ((excess > _ALIEN) & no_name) - ordinary
    suspects = passages.totals(weights) >= 2
    if passages.share(suspects) < _HARMLESS_FOREIGN / 10:
        return np.zeros_like(suspects)
    is_word = np.array([token[0].isalpha() for token in passages.stream.types])
    for _ in range(_ROUNDS):
        inside = passages.only(suspects).counts
        sides = np.array([inside, counts - inside]) * is_word
        rates = sides / np.maximum(sides.sum(axis=1, keepdims=True), 1) + _UNSEEN
        suspects = passages.totals(np.log(rates[0] / rates[1]).astype(np.float32)) > 0
    return suspects


def _is_another_language(found: Mapping[str, float], listed: _WordList) -> bool:
    """Not just another genre. Turkish statutes lack half of the commonest words too, but have no other language's."""
    own = _presence(found, listed.shares)
    if own < 0.25 or not listed.name.startswith(f"{WORDFREQ} "):
        return own < 0.5
    return own < 0.5 and any(_fits(found, other) for other in commonest_by_language(2 * _COMMONEST).values())


def _fits(found: Mapping[str, float], listed: Mapping[str, float]) -> bool:
    return _presence(found, listed) >= 0.5


def _presence(found: Mapping[str, float], listed: Mapping[str, float]) -> float:
    commonest = islice(filter(WORD.fullmatch, listed), _COMMONEST)
    return sum(found.get(word, 0) >= _PRESENT * listed[word] for word in commonest) / _COMMONEST


def _refuse(found: Mapping[str, float], listed: _WordList, language: Language, origin: str) -> None:
    """Refuse a text that is known to be in another language. Old spelling or transliteration only earns a warning."""
    problem = f"lacks the commonest words of {language.name}, as {listed.name} lists them"
    if not listed.name.startswith(f"{WORDFREQ} "):
        raise InputError(f"{problem}; check --language and --words", origin)
    others = commonest_by_language(2 * _COMMONEST)
    best = max(others, key=lambda tag: _presence(found, others[tag]))
    if _fits(found, others[best]):
        raise InputError(f"{problem}, and looks like {languages.language(best).name}; check --language", origin)
    logging.getLogger(__name__).warning("%s %s", origin, problem)
