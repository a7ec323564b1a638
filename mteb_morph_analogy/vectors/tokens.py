"""Running text as a stream of token numbers, read once and kept on disk."""

import itertools
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

import numpy as np
import regex
from numpy.typing import NDArray
from tqdm.auto import tqdm

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import WORD, Language, native_words, normalize

# A word keeps the hyphen or apostrophe that joins it to the next, so that the "couldn" of "couldn't"
# and the "anti" of "anti-war" serve as contexts but never pass for words.
_TOKEN = regex.compile(rf"{WORD.pattern}(?:['’\"׳״-](?=\p{{L}}))?|\d\w*|\S")
_BLOCK = 1 << 21
_LONGEST_WORD = 50
MIN_COUNT = 5


@dataclass(frozen=True)
class Tokens:
    """A corpus whose tokens are numbered by falling frequency, without regard to case."""

    spellings: list[str]
    """Each token in its usual case."""
    counts: NDArray[np.int64]
    words: Indices
    """The tokens that are words of the language, and frequent enough for a vector."""
    _numbers: NDArray[np.int32]
    _spool: IO[bytes]

    def blocks(self) -> Iterator[NDArray[np.int32]]:
        """The whole text in order, a few million tokens at a time."""
        return (self._numbers[block] for block in _read_back(self._spool))


@contextmanager
def tokenize(texts: Iterable[str], language: Language, max_tokens: int | None = None) -> Iterator[Tokens]:
    """Read pieces of text that end between words. Punctuation and numbers count as tokens."""
    numbers: dict[str, int] = defaultdict(itertools.count().__next__)
    room = max_tokens
    with tempfile.TemporaryFile(buffering=0) as spool:
        with tqdm(desc="Reading the corpus", unit=" tokens", unit_scale=True, disable=None, leave=False) as bar:
            for text in texts:
                found = _TOKEN.findall(normalize(text))[:room]
                _keep(np.fromiter(map(numbers.__getitem__, found), np.int32, len(found)), spool)
                bar.update(len(found))
                if room is not None and (room := room - len(found)) <= 0:
                    break
        types = list(numbers)
        numbers.clear()
        yield _merge_cases(types, spool, language)


def _keep(block: NDArray[np.int32], spool: IO[bytes]) -> None:
    rest = block.data.cast("B") if len(block) else b""
    try:
        while rest:
            rest = rest[spool.write(rest) :]
    except OSError as error:
        raise InputError(
            f"cannot keep the corpus's tokens, 4 bytes each ({error.strerror}); free some space or set TMPDIR",
            tempfile.gettempdir(),
        ) from None


def _read_back(spool: IO[bytes]) -> Iterator[NDArray[np.int32]]:
    spool.seek(0)
    while data := spool.read(4 * _BLOCK):
        yield np.frombuffer(data, np.int32)


def _merge_cases(types: list[str], spool: IO[bytes], language: Language) -> Tokens:
    """Give each word the case that it most often has inside a sentence, where no rule forces a capital."""
    continues = np.fromiter((token[0].isalpha() or token == "," for token in types), bool, len(types))
    counts, inside = np.zeros((2, len(types)), np.int64)
    for block in _read_back(spool):
        counts += np.bincount(block, minlength=len(types))
        inside += np.bincount(block[1:][continues[block[:-1]]], minlength=len(types))

    folded: dict[str, int] = defaultdict(itertools.count().__next__)
    keys = (folded["0" if token[0].isdigit() else language.lower(token)] for token in types)
    merged = np.fromiter(keys, np.intp, len(types))
    totals = np.bincount(merged, counts).astype(np.int64)
    by_usage = np.lexsort((-counts, -inside))
    usual = by_usage[np.unique(merged[by_usage], return_index=True)[1]]

    order = np.argsort(-totals, kind="stable")
    spellings = [types[i] for i in usual[order]]
    frequent = spellings[: np.count_nonzero(totals >= MIN_COUNT)]
    words = np.array([i for i in native_words(frequent) if len(frequent[i]) <= _LONGEST_WORD], dtype=np.intp)
    return Tokens(spellings, totals[order], words, np.argsort(order).astype(np.int32)[merged], spool)
