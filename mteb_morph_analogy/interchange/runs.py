"""Reading a long file of four-word questions in bulk.

Millions of questions use only thousands of pairs. So each line is cut in two, and only the distinct halves are looked
at. Lines that are anything but two plain pairs are left to the reader of tables, one by one.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from mteb_morph_analogy import limits
from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.text.files import open_text
from mteb_morph_analogy.text.tables import LONGEST_LINE, Row, Table, clean, cleaned_lines, to_rows

_FIRST_ROWS = 20_000
"""Shorter files gain less than it costs to load Arrow's functions."""
_SHORTEST_RUN = 16
_BLOCK_CHARACTERS = 1 << 21
_WORD = rf'[^\s"#:,;\x00-\x1f][^\s"\x00-\x1f]{{0,{limits.MAX_WORD_LENGTH - 1}}}'


class Run(NamedTuple):
    """Questions on consecutive lines."""

    pairs: list[Any]
    """Pairs of words. Those that the questions do not use may be None."""
    questions: NDArray[np.int32]
    """Rows of (shown pair, asked pair), as positions in `pairs`."""

    def numbered(self, numbers: dict[tuple[str, str], int]) -> Indices:
        """The questions by a section's own numbers for pairs. New pairs get the next ones, as they are met."""
        flat = self.questions.ravel()
        first_use = np.full(len(self.pairs), len(flat))
        np.minimum.at(first_use, flat, np.arange(len(flat)))
        number_of = np.zeros(len(self.pairs), np.intp)
        for i in flat[np.sort(first_use[first_use < len(flat)])].tolist():
            number_of[i] = numbers.setdefault(self.pairs[i], len(numbers))
        return number_of[flat]


def rows_with_runs(table: Table, runs: dict[int, Run]) -> Iterator[Row]:
    """The rows of a table of just a, b, c and d. Those that follow a row in a run go to `runs`, under its line."""
    if table.separator not in (" ", "\t") or table.header:
        yield from table.rows
        return
    line = 0
    for row in islice(table.rows, _FIRST_ROWS + len(table.sample)):
        line = row.line
        yield row
    if next(table.rows, None) is None:
        return
    with open_text(table.path) as stream:
        for _ in range(line):
            stream.readline()
        while text := stream.read(_BLOCK_CHARACTERS) + stream.readline(LONGEST_LINE):
            lines = _Block(text.removesuffix("\n").encode() + b"\n", table.separator)
            singly = lines.leave_runs(runs, line + 1)
            yield from to_rows(cleaned_lines(singly, table.path), table.separator, table.width)
            line += len(lines.questions)


class _Block:
    """Whole lines, each cut after its second separator."""

    def __init__(self, data: bytes, separator: str) -> None:
        characters = np.frombuffer(data, np.uint8)
        ends = np.flatnonzero(characters == ord("\n")) + 1
        starts = np.append(0, ends[:-1])
        separators = np.append(np.flatnonzero(characters == ord(separator)) + 1, [len(data)] * 2)
        middles = np.minimum(separators[separators.searchsorted(starts, "right") + 1], ends)
        cuts = np.append(np.column_stack([starts, middles]), len(data)).astype(np.int32)
        halves = pa.Array.from_buffers(pa.string(), len(cuts) - 1, [None, pa.py_buffer(cuts), pa.py_buffer(data)])
        encoded = halves.dictionary_encode()
        self._halves: list[str] = encoded.dictionary.to_pylist()
        self.questions = np.frombuffer(encoded.indices.buffers()[1], np.int32, len(halves)).reshape(-1, 2)
        plain = re.compile(rf"({_WORD}){separator}({_WORD})[{separator}\n]")
        matches = (plain.fullmatch(half) if half.isascii() or clean(half) == half else None for half in self._halves)
        self._pairs = [match and (match[1], match[2]) for match in matches]

    def leave_runs(self, runs: dict[int, Run], first_line: int) -> Iterator[tuple[int, str]]:
        """The numbered lines that are in no run, or that begin one."""
        is_pair = np.array([pair is not None for pair in self._pairs])
        is_plain = is_pair[self.questions[:, 0]] & is_pair[self.questions[:, 1]]
        at = 0
        for odd in (*np.flatnonzero(~is_plain).tolist(), len(is_plain)):
            if odd - at >= _SHORTEST_RUN:
                runs[first_line + at] = Run(self._pairs, self.questions[at + 1 : odd])
                singly = [at, odd]
            else:
                singly = list(range(at, odd + 1))
            for i in singly:
                if i < len(is_plain):
                    yield first_line + i, "".join(self._halves[half] for half in self.questions[i].tolist())
            at = odd + 1
