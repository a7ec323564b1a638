"""The search's state for a grid of questions, and its work on one block of candidates.

A candidate can only rival a question's answer if its asked term, with the highest term that any shown pair gives
it, reaches the answer's score. That bound rules out most of a block. What is left meets the same bound for small
groups of shown pairs, and only what passes again is added up question by question.

Blocks are scored in float32. Whatever is too close to call is scored again in float64, so that a verdict does not
depend on how a machine rounds its matrix products.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import chain
from math import isqrt
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.scoring.candidates import Candidates
from mteb_morph_analogy.scoring.lookup import MISSING
from mteb_morph_analogy.scoring.questions import TIE, Cosines, Questions, Scores, Term

_ROUNDING = 3e-6  # times the root of the dimensions, well above the error of a float32 score
_SUMS_AT_ONCE = 1 << 19
_EXACT_CELLS = 1 << 21


class Grid(ABC):
    """Every asked pair by every shown pair of some questions. A cell is open while a rival could change its result."""

    found: Indices
    """For each cell, what the search is after."""
    in_any_order = False
    """Whether the result is the same however blocks follow each other, so that several can be scanned at once."""

    def __init__(self, section: Questions, pairs: Indices, candidates: Candidates) -> None:
        self.candidates, self.depth = candidates, section.depth
        self.slack = _ROUNDING * candidates.dimensions**0.5
        asked, row_of = renumber(pairs[:, 1])
        self.asked = section.asked.take(asked)
        self.shown, self.group_size, column_of = _grouped(section.shown, pairs[:, 0], candidates)
        self.width = len(self.shown.words)
        self.cells = row_of * self.width + column_of
        """Where the questions are."""
        self.words = np.union1d(self.shown.needs, self.asked.needs)

        self._barred = [self._own_words(term, section.own_words_allowed) for term in (self.shown, self.asked)]
        right = _entries([section.answers[pair] for pair in asked])
        self.bars = np.full(len(asked) * self.width, np.inf)
        """The score that a rival must reach; infinite in a closed cell."""
        self.bars[self.cells] = self._answer_scores(right).take(self.cells) - TIE
        self._barred[1] = np.hstack([self._barred[1], right])
        self._recording = Lock()
        self.start()
        self.floors = (self.bars - self.slack).astype(np.float32)
        """The float32 score that deserves a look."""
        self.settle()

    @abstractmethod
    def start(self) -> None:
        """Set `found`."""

    @abstractmethod
    def record(self, cells: Indices, rivals: Indices, scores: Scores) -> None:
        """Take note of candidates that reach their cells' floors."""

    def settle(self) -> None:
        """Tighten the bounds to the cells that are still open."""
        groups = np.minimum.reduceat(self.floors, np.arange(0, len(self.floors), self.group_size))
        self._group_floors = groups.reshape(len(self.asked.words), -1)
        row_floors = self._group_floors.min(axis=1)
        self.open = np.flatnonzero(row_floors < np.inf)
        """The asked pairs that have an open cell."""
        self._row_floors = row_floors[self.open, None]
        rows, barred = self._barred[1][:, row_floors[self._barred[1][0]] < np.inf]
        self._open_term, self._open_barred = (
            self.asked.take(self.open),
            np.stack([self.open.searchsorted(rows), barred]),
        )

    def needs(self) -> Indices:
        """The words whose cosines the open cells take."""
        return np.concatenate([self.shown.needs, self._open_term.needs])

    def scan(self, cosines: Cosines, block: Scores, columns: Indices) -> None:
        """Find the rivals among the candidates at the sorted `columns`, whose vectors are `block`."""
        shown = _values(self.shown, self._barred[0], cosines, block, columns)
        asked = _values(self._open_term, self._open_barred, cosines, block, columns)
        size, groups = self.group_size, self.width // self.group_size
        ceilings = shown.reshape(groups, size, -1).max(axis=1)
        passing = (asked + ceilings.max(axis=0) if self.shown.words.size else asked) >= self._row_floors
        hopefuls = _where(passing)
        if not len(hopefuls):
            return
        rows = hopefuls // len(columns)
        kept, places = renumber(hopefuls - rows * len(columns))
        rows, own = self.open.take(rows), asked.take(hopefuls)
        ceilings, shown, floors = ceilings.T[kept], shown.T[kept].reshape(-1, size), self.floors.reshape(-1, size)

        for part in _slices(len(rows), groups):
            left, group, _ = _reaching(ceilings, places[part], own[part], self._group_floors, rows[part])
            left += part.start
            for inner in _slices(len(left), size):
                row, place = rows[left[inner]] * groups + group[inner], places[left[inner]]
                which, member, scores = _reaching(shown, place * groups + group[inner], own[left[inner]], floors, row)
                if len(which):
                    hits = row[which] * size + member, columns[kept[place[which]]], scores[which, member]
                    with self._recording:
                        self.record(*hits)

    def exact(self, cells: Indices, answers: Indices) -> NDArray[np.float64]:
        """The float64 score of one candidate for each cell."""
        scores = np.empty(len(cells))
        rows, members = np.divmod(cells, self.width)
        for shown, asked, here, places in self._exact_terms(answers):
            scores[here] = shown[members[here], places] + asked[rows[here], places]
        return scores

    def _answer_scores(self, right: Indices) -> NDArray[np.float64]:
        best = np.full((len(self.asked.words), self.width), -np.inf)
        for shown, asked, here, places in self._exact_terms(right[1]):
            for row, place in zip(right[0, here].tolist(), places.tolist(), strict=True):
                np.maximum(best[row], shown[:, place] + asked[row, place], out=best[row])
        return best

    def _exact_terms(self, answers: Indices) -> Iterator[tuple[Scores, Scores, Indices, Indices]]:
        """Both terms in float64, a block at a time, with which of the answers are in it and where."""
        columns, places = np.unique(answers, return_inverse=True)
        probes = self.candidates.vectors(self.words).astype(np.float64)
        step = max(_EXACT_CELLS // max(*probes.shape, self.width, len(self.asked.words)), 1)
        for start in range(0, len(columns), step):
            part = columns[start : start + step]
            block = self.candidates.vectors(part).astype(np.float64)
            here = np.flatnonzero((places >= start) & (places < start + step))
            cosines = rows_of(self.words, probes @ block.T)
            shown = _values(self.shown, self._barred[0], cosines, block, part)
            yield shown, _values(self.asked, self._barred[1], cosines, block, part), here, places[here] - start

    def _own_words(self, term: Term, allowed: bool) -> Indices:
        spellings = self.candidates.lookup.spellings
        return _entries([] if allowed else [[i for own in row for i in spellings(own)] for row in term.words.tolist()])


class RankingGrid(Grid):
    """Counts each cell's rivals, and closes it at the depth."""

    in_any_order = True

    def start(self) -> None:
        self.found = np.zeros(len(self.bars), np.intp)
        self.bars[self.bars == -np.inf] = np.inf
        self._doubtful: list[Indices] = []
        self._waiting = 0

    def record(self, cells: Indices, rivals: Indices, scores: Scores) -> None:
        certain = scores > self.floors[cells] + 2 * self.slack
        self._count(cells[certain])
        if len(close := np.flatnonzero(~certain)):
            self._doubtful.append(np.stack([cells[close], rivals[close]]))
            self._waiting += len(close)
            if self._waiting >= min(len(self.cells), _SUMS_AT_ONCE):
                self._recheck()

    def ranks(self) -> Indices:
        """For each question, its answer's rank from 1; 0 if that is beyond the depth."""
        self._recheck()
        return np.where(self.bars < np.inf, self.found + 1, 0)[self.cells]

    def _recheck(self) -> None:
        if self._doubtful:
            doubtful = np.hstack(self._doubtful)
            cells, rivals = doubtful[:, self.bars[doubtful[0]] < np.inf]
            self._doubtful, self._waiting = [], 0
            self._count(cells[self.exact(cells, rivals) >= self.bars[cells]])

    def _count(self, cells: Indices) -> None:
        np.add.at(self.found, cells, 1)
        closed = cells[self.found[cells] >= self.depth]
        self.bars[closed] = self.floors[closed] = np.inf


class PredictingGrid(Grid):
    """Keeps each cell's best rival, and raises the bar to its score."""

    def start(self) -> None:
        self.found = np.full(len(self.bars), MISSING)

    def record(self, cells: Indices, rivals: Indices, scores: Scores) -> None:
        bars, scores = self.bars[cells], scores.astype(np.float64)
        if len(close := np.flatnonzero((scores <= bars + self.slack) & (self.found[cells] == MISSING))):
            scores[close] = self.exact(cells[close], rivals[close])
        better = scores >= bars
        cells, rivals, scores = cells[better], rivals[better], scores[better]
        np.maximum.at(self.bars, cells, scores)
        best = np.flatnonzero(scores == self.bars[cells])
        self.found[cells[best]] = rivals[best]
        # Only a better score can replace it, or a model whose scores all tie would keep every word in play.
        self.bars[cells[best]] = self.floors[cells[best]] = scores[best] + TIE


def rows_of(words: Indices, table: Scores) -> Cosines:
    """Look-up in a table with a row for each of the sorted words."""
    return lambda wanted: table.take(words.searchsorted(wanted), axis=0)


def renumber(values: Indices) -> tuple[Indices, Indices]:
    """What np.unique gives with its inverse, for small numbers and without sorting."""
    distinct = np.flatnonzero(np.bincount(values))
    position = np.empty(distinct[-1] + 1, np.intp)
    position[distinct] = np.arange(len(distinct))
    return distinct, position[values]


def _grouped(term: Term | None, pairs: Indices, candidates: Candidates) -> tuple[Term, int, Indices]:
    """The shown pairs in equal groups, the groups' size, and each question's place among them.

    Offsets of like length go together, since one long offset would loosen its whole group's bound.
    """
    if term is None:
        return Term(np.add, np.empty((1, 0), np.intp)), 1, np.zeros(len(pairs), np.intp)
    distinct, position = renumber(pairs)
    order = np.argsort(np.einsum("ij,ij->i", *candidates.vectors(term.words[distinct].T)))
    size = isqrt(len(order) - 1) + 1
    filled = np.pad(order, (0, -len(order) % size), mode="edge")
    return term.take(distinct[filled]), size, np.argsort(order)[position]


def _values(term: Term, barred: Indices, cosines: Cosines, block: Scores, columns: Indices) -> Scores:
    """A term for the candidates at the sorted `columns`; minus infinity where one cannot be a rival."""
    values = term.values(cosines, block)
    at = columns[:-1].searchsorted(barred[1])
    here = columns[at] == barred[1]
    values[barred[0, here], at[here]] = -np.inf
    return values


def _reaching(
    terms: Scores, term_rows: Indices, own: Scores, floors: Scores, floor_rows: Indices
) -> tuple[Indices, Indices, Scores]:
    """Add each of `own` to a row of terms. Gives where the sums reach the matching rows of floors, and the sums."""
    sums = terms.take(term_rows, axis=0)
    sums += own[:, None]
    hits = _where(sums >= floors.take(floor_rows, axis=0))
    rows = hits // sums.shape[1]
    return rows, hits - rows * sums.shape[1], sums


def _where(mask: NDArray[np.bool_]) -> Indices:
    """np.flatnonzero for a mask that is nearly all false, eight entries at a time."""
    flat = mask.ravel()
    if len(flat) % 8:
        return flat.nonzero()[0]
    eights = flat.view(np.uint64)
    some = (eights != 0).nonzero()[0]
    within = eights.take(some).view(np.bool_).nonzero()[0]
    return some.take(within >> 3) * 8 + (within & 7)


def _entries(lists: Sequence[Sequence[int]]) -> Indices:
    """Two rows: the number of each entry's list, and the entry."""
    owners = np.arange(len(lists)).repeat(np.array([len(entries) for entries in lists], np.intp))
    return np.stack([owners, np.fromiter(chain.from_iterable(lists), np.intp)])


def _slices(rows: int, row_size: int) -> Iterator[slice]:
    step = max(_SUMS_AT_ONCE // row_size // 8, 1) * 8
    return (slice(start, start + step) for start in range(0, rows, step))
