"""The one exact search, on which every analogy method and control runs.

A block of candidates needs one product per distinct word, not one per question. Sections share that table, and
each takes from it what its grid of questions needs. Memory is bounded by the sizes below, whatever the vocabulary.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.scoring.candidates import Candidates
from mteb_morph_analogy.scoring.grid import Grid, PredictingGrid, RankingGrid, renumber, rows_of
from mteb_morph_analogy.scoring.lookup import MISSING
from mteb_morph_analogy.scoring.questions import Questions, Term

_G = TypeVar("_G", bound=Grid)

_GRID_CELLS = 1 << 22
_LONE_ROWS = 128  # of a grid without shown pairs to share
_CELLS_PER_QUESTION = 64
_PASS_CELLS, _PASS_WORDS = 1 << 23, 1 << 13
_TABLE_CELLS, _TERM_CELLS = 1 << 23, 1 << 19
_FIRST_BLOCK, _WIDEST_BLOCK = 16, 8000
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
    for number, section in enumerate(map(_dense, sections)):
        for members in _split(section, np.arange(len(section.pairs))):
            grid = kind(section, section.pairs[members], candidates)
            batch.append((number, members, grid))
            words.update(grid.words.tolist())
            cells, left = cells + len(grid.bars), left - len(members)
            if not left or cells >= _PASS_CELLS or len(words) >= _PASS_WORDS:
                _sweep([grid for *_, grid in batch], candidates)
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


def _sweep(grids: list[Grid], candidates: Candidates) -> None:
    """One pass over the candidates. Blocks start small, since a few candidates close the hopeless questions."""
    words = np.unique(np.concatenate([grid.words for grid in grids]))
    probes = candidates.vectors(words)
    rows = max(max(grid.width, len(grid.asked.words)) for grid in grids)
    widest = max(min(_TABLE_CELLS // max(probes.shape), _TERM_CELLS // rows, _WIDEST_BLOCK) // 16 * 16, _FIRST_BLOCK)
    space = np.empty(len(words) * widest, np.float32)
    start = settled = 0
    with tqdm(total=len(candidates), desc="Searching", unit=" words", disable=None, delay=2, leave=False) as progress:
        while start < len(candidates) and (grids := [grid for grid in grids if len(grid.open)]):
            needed = np.isin(words, np.concatenate([grid.needs() for grid in grids]))
            if not needed.all():
                words, probes = words[needed], probes[needed]
            columns = np.arange(start, min(start + min(max(2 * start, _FIRST_BLOCK), widest), len(candidates)))
            block = candidates.vectors(columns)
            table = np.matmul(probes, block.T, out=space[: len(words) * len(block)].reshape(len(words), len(block)))
            for grid in grids:
                grid.scan(rows_of(words, table), block, columns)
            start += len(block)
            progress.update(len(block))
            if start >= _SETTLE_AFTER * settled:
                settled = start
                for grid in grids:
                    grid.settle()
