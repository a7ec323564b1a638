"""Running text cut into tokens as they are written, and kept on disk as their numbers."""

import itertools
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from numpy.typing import NDArray
from tqdm.auto import tqdm

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import LETTERS, normalize

Numbers = NDArray[np.int32]

LINE_BREAK = 0
"""The number that marks the end of a line. It is no token."""
_CHUNK_END = 1
_MARKERS = ["\0", "\n"]

_TOKEN = regex.compile(
    # A word keeps its inner marks, and the hyphen that joins it to the next, so that the "anti" of "anti-war"
    # serves as a context but never passes for a word.
    rf"""\n|{LETTERS}(?:['·"׳״]{LETTERS})*+(?:-(?=\p{{L}}))?"""
    r"|\d\w*+(?:'\w++)*+"
    rf"""|(?<=[\p{{Pe}}\p{{Pf}}".%])'{LETTERS}"""  # an ending after a bracket or a quotation, as in Turkish
    r"|\S"
)
_APOSTROPHE = regex.compile(r"[’‘ʼ`´](?<=[^\s].)(?=\p{L})")
_BATCH = 1 << 23
"""Characters that are cut up together. Each distinct string between spaces is analysed once in a batch."""
_BLOCK = 1 << 21


@dataclass(frozen=True)
class Stream:
    """A text as numbers, which can be read again and again."""

    types: list[str]
    """What each number stands for."""
    blocks: Callable[[], Iterator[Numbers]]

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """How often each type occurs."""
        counts = np.zeros(len(self.types), np.int64)
        for block in self.blocks():
            counts += np.bincount(block, minlength=len(counts))
        counts[LINE_BREAK] = 0
        return counts


@contextmanager
def spooled(texts: Iterable[str], max_tokens: int | None = None) -> Iterator[Stream]:
    """Read pieces of text that end between words. Punctuation and numbers count as tokens."""
    numbers: dict[str, int] = defaultdict(itertools.count(len(_MARKERS)).__next__, zip(_MARKERS, itertools.count()))
    with tempfile.TemporaryFile(buffering=0) as spool:
        bar = tqdm(desc="Reading the corpus", unit=" tokens", unit_scale=True, disable=None, leave=False)
        with bar, ThreadPoolExecutor(1) as reader:
            room = max_tokens or np.iinfo(np.int64).max
            next_batch = partial(_chunks, iter(texts), min(_BATCH, room))
            ahead = reader.submit(next_batch)
            while room and (batch := ahead.result()):
                ahead = reader.submit(next_batch)
                block = _tokens(*batch, numbers)
                length = int(np.count_nonzero(block))
                if length > room:
                    block, length = block[: np.flatnonzero(block)[room]], room
                _keep(block, spool)
                bar.update(length)
                room -= length
        types = list(numbers)
        numbers.clear()
        pa.default_memory_pool().release_unused()
        yield Stream(types, partial(_read_back, spool))


def expand(numbers: NDArray[np.integer], lengths: NDArray[np.integer], parts: Numbers) -> Numbers:
    """Replace each number by its run of `parts`, which holds runs of the given lengths one after another.

    >>> expand(np.array([2, 0, 1, 2]), np.array([1, 0, 2]), np.array([7, 8, 9])).tolist()
    [8, 9, 7, 8, 9]
    """
    needed = lengths.astype(np.int32).take(numbers)
    shifts = np.cumsum(lengths, dtype=np.int32).take(numbers) - np.cumsum(needed, dtype=np.int32)
    places = np.repeat(shifts, needed)
    places += np.arange(len(places), dtype=np.int32)
    return parts.take(places)


def _chunks(texts: Iterator[str], size: int) -> tuple[str, Numbers] | None:
    """The next batch of text: its distinct strings between spaces, one on a line, and their numbers in order.

    Arrow does this without holding Python's lock. Its arrays are made from buffers, as `pa.array` imports pandas.
    """
    pieces = []
    while size > 0 and (text := next(texts, None)) is not None:
        pieces.append(text.encode(errors="replace").replace(b"\n", b" \0 "))
        size -= len(text)
    if not pieces:
        return None
    data = b" ".join(pieces)
    whole = pa.LargeStringArray.from_buffers(1, pa.py_buffer(np.array([0, len(data)], np.int64)), pa.py_buffer(data))
    chunks = pc.ascii_split_whitespace(whole).values.dictionary_encode()
    return "\n".join([*chunks.dictionary.to_pylist(), ""]), np.asarray(np.from_dlpack(chunks.indices), np.int32)


def _tokens(chunks: str, order: Numbers, numbers: dict[str, int]) -> Numbers:
    found = _TOKEN.findall(_APOSTROPHE.sub("'", normalize(chunks)))
    parts = np.fromiter(map(numbers.__getitem__, found), np.int32, len(found))
    ends = parts == _CHUNK_END
    return expand(order, np.diff(np.flatnonzero(ends), prepend=-1) - 1, parts[~ends])


def _keep(block: Numbers, spool: IO[bytes]) -> None:
    rest = block.data.cast("B") if len(block) else b""
    try:
        while rest:
            rest = rest[spool.write(rest) :]
    except OSError as error:
        raise InputError(
            f"cannot keep the corpus's tokens, 4 bytes each ({error.strerror}); free some space or set TMPDIR",
            tempfile.gettempdir(),
        ) from None


def _read_back(spool: IO[bytes]) -> Iterator[Numbers]:
    spool.seek(0)
    while data := spool.read(4 * _BLOCK):
        yield np.frombuffer(data, np.int32)
