"""The one exact search, on which every analogy method and control runs.

A block of candidates needs one product per distinct word, not one per question. Sections share that table, and
each takes from it what its grid of questions needs. Memory is bounded by the sizes below, whatever the vocabulary.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from mteb_morph_analogy.arrays import Floats, Indices
from mteb_morph_analogy.scoring.candidates import Candidates
from mteb_morph_analogy.scoring.grid import Grid, PredictingGrid, RankingGrid, renumber, rows_of
from mteb_morph_analogy.scoring.lanes import lanes
from mteb_morph_analogy.scoring.lookup import MISSING
from mteb_morph_analogy.scoring.questions import Questions, Term

_G = TypeVar("_G", bound=Grid)

_GRID_CELLS = 1 << 22
_LONE_ROWS = 128  # of a grid without shown pairs to share
_CELLS_PER_QUESTION = 64
_PASS_CELLS, _PASS_WORDS = 1 << 23, 1 << 13
_TABLE_CELLS, _TERM_CELLS = 1 << 23, 1 << 19
_FIRST_BLOCK, _WIDEST_BLOCK = 16, 8000
_PAIRS_FOR_LANES = 400
"""Two lanes saved 28% on a section of 600 pairs. On sections of 60 they lost as much, against threaded products."""
_SETTLE_AFTER = 1.1  # times the candidates seen when the bounds were last tightened


def rank_answers(sections: Sequence[Questions], candidates: Candidates) -> list[NDArray[np.int8]]:
    """For each question, the rank from 1 of its best right answer, below any tie; 0 if that is beyond the depth."""
    ranks = [np.zeros(len(section.pairs), np.int8) for section in sections]
    for number, members, grid in _search(sections, candidates, RankingGrid):
        ranks[number][members] = grid.ranks()
    return ranks


def best_wrong_answers(sections: Sequence[Questions], candidates: Candidates) -> list[Indices]:
    """For each question, the best candidate that is not right, if it beats or ties with the answer; else MISSING."""
    best = [np.full(len(section.pairs), MISSING) for section in sections]
    for number, members, grid in _search(sections, candidates, PredictingGrid):
        best[number][members] = grid.found[grid.cells]
    return best


def _search(sections: Sequence[Questions], candidates: Candidates, kind: type[_G]) -> Iterator[tuple[int, Indices, _G]]:
    """Finished grids, each with its section's number and its questions' positions there."""
    batch: list[tuple[int, Indices, _G]] = []
    words: set[int] = set()
    cells, left = 0, sum(len(section.pairs) for section in sections)
    widest = max((len(section.shown.words) for section in sections if section.shown), default=0)
    # The lanes also cover setting up the grids: after a product on several threads, those keep a core busy waiting.
    with lanes(kind.in_any_order and widest >= _PAIRS_FOR_LANES) as (count, each):
        for number, section in enumerate(map(_dense, sections)):
            for members in _split(section, np.arange(len(section.pairs))):
                grid = kind(section, section.pairs[members], candidates)
                batch.append((number, members, grid))
                words.update(grid.words.tolist())
                cells, left = cells + len(grid.bars), left - len(members)
                if not left or cells >= _PASS_CELLS or len(words) >= _PASS_WORDS:
                    _sweep([grid for *_, grid in batch], candidates, count, each)
                    yield from batch
                    batch, words, cells = [], set(), 0


def _dense(section: Questions) -> Questions:
    """Where questions would leave their grid nearly empty, each becomes an asked pair with the sum of its terms."""
    shown, asked, pairs = section.shown, section.asked, section.pairs
    if shown is None or not len(pairs):
        return section
    if np.prod([np.count_nonzero(np.bincount(column)) for column in pairs.T]) <= _CELLS_PER_QUESTION * len(pairs):
        return section
    term = Term(
        lambda a, b, c: np.add(shown.formula(a, b), asked.formula(c), out=c),
        np.hstack([shown.words[pairs[:, 0]], asked.words[pairs[:, 1]]]),
    )
    answers = [section.answers[pair] for pair in pairs[:, 1].tolist()]
    return replace(section, shown=None, asked=term, answers=answers, pairs=np.arange(len(pairs))[:, None].repeat(2, 1))


def _split(section: Questions, members: Indices) -> Iterator[Indices]:
    """Halve the asked pairs until each grid is small enough."""
    if not len(members):
        return
    shown = 1 if section.shown is None else len(renumber(section.pairs[members, 0])[0])
    asked, row_of = renumber(section.pairs[members, 1])
    if len(asked) == 1 or (shown * len(asked) <= _GRID_CELLS and (shown > 1 or len(asked) <= _LONE_ROWS)):
        yield members
        return
    halves = members[row_of < len(asked) // 2], members[row_of >= len(asked) // 2]
    del members, row_of
    for half in halves:
        yield from _split(section, half)


def _sweep(grids: list[Grid], candidates: Candidates, count: int, each: Callable[..., Iterable[None]]) -> None:
    """One pass over the candidates, `count` blocks at a time. They start small: a few close the hopeless questions."""
    words = np.unique(np.concatenate([grid.words for grid in grids]))
    probes = candidates.vectors(words)
    rows = max(max(grid.width, len(grid.asked.words)) for grid in grids)
    widest = max(min(_TABLE_CELLS // max(probes.shape), _TERM_CELLS // rows, _WIDEST_BLOCK) // 16 * 16, _FIRST_BLOCK)
    start = settled = 0
    with tqdm(total=len(candidates), desc="Searching", unit=" words", disable=None, delay=2, leave=False) as progress:
        spaces = [_Space(len(words), widest, candidates) for _ in range(count)]
        while start < len(candidates) and (grids := [grid for grid in grids if len(grid.open)]):
            if start == settled:
                needed = np.isin(words, np.concatenate([grid.needs() for grid in grids]), kind="table")
                words, probes = words[needed], probes[needed]
            size = min(max(2 * start // count, _FIRST_BLOCK) // 16 * 16, widest)
            columns = np.arange(start, min(start + count * size, len(candidates)))
            blocks = np.split(columns, range(size, len(columns), size))
            list(each(partial(_scan, grids, words, probes), spaces, blocks))
            start += len(columns)
            progress.update(len(columns))
            if _SETTLE_AFTER * settled <= start < len(candidates):
                settled = start
                for grid in grids:
                    grid.settle()


class _Space:
    """Memory for a block of candidates and its table, used again for each block."""

    def __init__(self, words: int, widest: int, candidates: Candidates) -> None:
        self._candidates = candidates
        self._block = np.empty((widest, candidates.dimensions), np.float32)
        self._table = np.empty(words * widest, np.float32)

    def fill(self, probes: Floats, columns: Indices) -> tuple[Floats, Floats]:
        block = self._candidates.stretch(int(columns[0]), out=self._block[: len(columns)])
        table = self._table[: len(probes) * len(block)].reshape(len(probes), len(block))
        return block, np.matmul(probes, block.T, out=table)


def _scan(grids: list[Grid], words: Indices, probes: Floats, space: _Space, columns: Indices) -> None:
    block, table = space.fill(probes, columns)
    for grid in grids:
        grid.scan(rows_of(words, table), block, columns)
