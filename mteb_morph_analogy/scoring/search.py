"""The one exact search, on which every analogy method and control runs.

A candidate's score is the sum of two terms, one from the shown pair and one from the asked pair. So a block of
candidates needs one product per distinct word, not one per question. And a candidate can only rival a question's
answer if its asked term, with the highest term that any shown pair gives it, reaches the answer's score. That bound
rules out nearly all of them. A question leaves the search once it has as many rivals as matter.

Blocks are scored in float32. Whatever is too close to call is scored again in float64, so that a verdict does not
depend on how a machine rounds its matrix products.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from mteb_morph_analogy.scoring.candidates import Candidates
from mteb_morph_analogy.scoring.lookup import MISSING
from mteb_morph_analogy.vectors.table import Indices

Scores = NDArray[np.floating[Any]]
Cosines = Callable[[Indices], Scores]

TIE = 1e-6
"""Scores closer than this are tied: float32 vectors cannot tell them apart."""

_ROUNDING = 3e-6  # times the root of the dimensions, well above the error of a float32 score
_SPAN = 128.0  # more than twice the size of any score
_FIRST_BLOCK, _WIDEST_BLOCK = 32, 8192
_TABLE_CELLS = 1 << 23
_TILE_QUESTIONS, _TILE_SHOWN = 1 << 17, 128
_PASS_QUESTIONS, _PASS_WORDS = 1 << 22, 1 << 13
_CHECKS_AT_ONCE = 1 << 16
_CHECKS_PER_QUESTION = 256


@dataclass(frozen=True, eq=False)
class Term:
    """What each pair of a section adds to a candidate's score."""

    formula: Callable[..., Scores]
    """Takes the cosines with each column of `words`, and then the value of `linear`."""
    words: Indices
    """A row for each pair: the question's own words."""
    linear: Scores | None = None
    """A row for each pair: weights for a candidate's vector, and last a constant."""

    def take(self, pairs: Indices) -> "Term":
        return Term(self.formula, self.words[pairs], None if self.linear is None else self.linear[pairs])

    def values(self, cosines: Cosines, block: Scores) -> Scores:
        """A row for each pair, and a column for each vector of the block."""
        parts = [cosines(column) for column in self.words.T]
        if self.linear is not None:
            linear = self.linear.astype(block.dtype)
            parts.append(linear[:, :-1] @ block.T + linear[:, -1:])
        return self.formula(*parts) if parts else np.zeros((len(self.words), len(block)), block.dtype)


@dataclass(frozen=True, eq=False)
class Questions:
    """Questions of one section, none of which has a missing word."""

    shown: Term | None
    asked: Term
    answers: Sequence[Sequence[int]]
    """For each pair, the candidates that are right."""
    pairs: Indices
    """Rows of (shown pair, asked pair)."""
    depth: int = 1
    """The lowest rank that matters."""
    own_words_allowed: bool = False


def rank_answers(sections: Sequence[Questions], candidates: Candidates) -> list[NDArray[np.int8]]:
    """For each question, the rank from 1 of its best right answer, below any tie; 0 if that is beyond the depth."""
    ranks = [np.zeros(len(section.pairs), np.int8) for section in sections]
    for number, members, tile in _search(sections, candidates, _Ranking):
        ranks[number][members] = np.where(np.isfinite(tile.bar), tile.found + 1, 0)
    return ranks


def best_wrong_answers(sections: Sequence[Questions], candidates: Candidates) -> list[Indices]:
    """For each question, the best candidate that is not right, if it beats or ties with the answer; else MISSING."""
    best = [np.full(len(section.pairs), MISSING) for section in sections]
    for number, members, tile in _search(sections, candidates, _Predicting):
        best[number][members] = tile.found
    return best


class _Tile:
    """Some of a section's questions, and the state of the search for their rivals."""

    found: Indices

    def __init__(self, section: Questions, members: Indices, candidates: Candidates) -> None:
        self.candidates, self.depth = candidates, section.depth
        self.slack = _ROUNDING * candidates.dimensions**0.5
        if section.shown is None:
            self.shown, self.shown_of = Term(np.add, np.empty((1, 0), np.intp)), np.zeros(len(members), np.intp)
        else:
            pairs, self.shown_of = _renumber(section.pairs[members, 0])
            self.shown = section.shown.take(pairs)
        pairs, self.asked_of = _renumber(section.pairs[members, 1])
        self.asked = section.asked.take(pairs)
        self.words = np.union1d(self.shown.words, self.asked.words)

        self.barred = [self._own_words(term, section.own_words_allowed) for term in (self.shown, self.asked)]
        right = _cells([section.answers[pair] for pair in pairs])
        self.bar = self._answer_scores(right) - TIE
        """The score that a rival must reach; infinite once a question has left the search."""
        self.barred[1] = np.hstack([self.barred[1], right])
        self.margin = np.full(len(members), self.slack, np.float32)
        """How far below the bar a float32 score still deserves a look."""
        self.open = np.arange(len(members))
        self.start()
        self.settle()

    def start(self) -> None:
        raise NotImplementedError

    def record(self, questions: Indices, rivals: Indices, scores: Scores) -> None:
        """Take note of candidates that reach their questions' bars, or come within rounding of them."""
        raise NotImplementedError

    def settle(self) -> None:
        """Sort the open questions by asked pair and then by bar, so that those a score can reach lie together."""
        questions = self.open[self.bar[self.open] < np.inf]
        floors = np.maximum(self.bar[questions] - self.margin[questions], -_SPAN / 2)
        keys = self.asked_of[questions] * _SPAN + floors
        order = np.argsort(keys, kind="stable")
        self.open, self.keys, self.floors = questions[order], keys[order], floors[order].astype(np.float32)
        self.open_shown = self.shown_of[self.open]
        sizes = np.bincount(self.asked_of[self.open], minlength=len(self.asked.words))
        self.starts = np.cumsum(sizes) - sizes
        self.lowest = np.full((len(sizes), 1), np.inf, np.float32)
        self.lowest[sizes > 0, 0] = self.floors[self.starts[sizes > 0]]

    def terms(self, cosines: Cosines, block: Scores, columns: Indices) -> list[Scores]:
        """The shown and asked terms of the candidates at the sorted `columns`; minus infinity where one is barred."""
        terms = [self.shown.values(cosines, block), self.asked.values(cosines, block)]
        for values, (pairs, barred) in zip(terms, self.barred, strict=True):
            at = columns[:-1].searchsorted(barred)
            here = columns[at] == barred
            values[pairs[here], at[here]] = -np.inf
        return terms

    def scan(self, shown: Scores, asked: Scores, first: int) -> None:
        """Find the rivals in a block that starts at the candidate `first`."""
        width = shown.shape[1]
        reach = asked + shown.max(axis=0)
        cells = np.flatnonzero(reach >= self.lowest)
        pairs, columns = np.divmod(cells, width)
        starts = self.starts[pairs]
        counts = self.keys.searchsorted(pairs * _SPAN + reach.take(cells), side="right") - starts
        if counts.sum() > _CHECKS_PER_QUESTION * len(self.open):
            # So many checks come from a run of strong candidates, of which a few may close most questions.
            for part in (slice(0, width // 2), slice(width // 2, width)):
                self.scan(shown[:, part].copy(), asked[:, part].copy(), first + part.start)
                self.settle()
            return
        own = asked.take(cells)
        for part in _batches(counts, _CHECKS_AT_ONCE):
            at = _ranges(starts[part], counts[part])
            column = columns[part].repeat(counts[part])
            scores = shown.take(self.open_shown.take(at) * width + column) + own[part].repeat(counts[part])
            kept = np.flatnonzero(scores >= self.floors.take(at))
            if len(kept):
                self.record(self.open[at[kept]], first + column[kept], scores[kept])

    def exact(self, questions: Indices, answers: Indices) -> NDArray[np.float64]:
        """The float64 score of one candidate for each question."""
        scores = np.empty(len(questions))
        columns, column_of = _renumber(answers)
        probes = self.candidates.vectors(self.words).astype(np.float64)
        width = _block_width([self], len(self.words))
        for start in range(0, len(columns), width):
            part = columns[start : start + width]
            block = self.candidates.vectors(part).astype(np.float64)
            shown, asked = self.terms(_cosines(self.words, probes @ block.T), block, part)
            here = np.flatnonzero((column_of >= start) & (column_of < start + width))
            which, column = questions[here], column_of[here] - start
            scores[here] = shown[self.shown_of[which], column] + asked[self.asked_of[which], column]
        return scores

    def _own_words(self, term: Term, allowed: bool) -> Indices:
        spellings = self.candidates.lookup.spellings
        return _cells([] if allowed else [[i for word in row for i in spellings(word)] for row in term.words.tolist()])

    def _answer_scores(self, right: Indices) -> NDArray[np.float64]:
        sizes = np.bincount(right[0])
        starts, counts = (np.cumsum(sizes) - sizes)[self.asked_of], sizes[self.asked_of]
        best = np.full(len(counts), -np.inf)
        for part in _batches(counts, _PASS_QUESTIONS):
            questions = np.arange(part.start, part.stop).repeat(counts[part])
            np.maximum.at(best, questions, self.exact(questions, right[1, _ranges(starts[part], counts[part])]))
        return best


class _Ranking(_Tile):
    """Counts each question's rivals, up to the depth."""

    def start(self) -> None:
        self.found = np.zeros(len(self.bar), np.intp)
        self.bar[self.bar == -np.inf] = np.inf

    def record(self, questions: Indices, rivals: Indices, scores: Scores) -> None:
        bars = self.bar[questions]
        certain = scores > bars + self.slack
        close = np.flatnonzero(~certain & (bars < np.inf))
        if len(close):
            certain[close] = self.exact(questions[close], rivals[close]) >= bars[close]
        questions = questions[certain]
        np.add.at(self.found, questions, 1)
        self.bar[questions[self.found[questions] >= self.depth]] = np.inf


class _Predicting(_Tile):
    """Keeps each question's best rival, raising the bar to its score."""

    def start(self) -> None:
        self.found = np.full(len(self.bar), MISSING)

    def record(self, questions: Indices, rivals: Indices, scores: Scores) -> None:
        bars, scores = self.bar[questions], scores.astype(np.float64)
        close = np.flatnonzero((scores <= bars + self.slack) & (self.found[questions] == MISSING))
        if len(close):
            scores[close] = self.exact(questions[close], rivals[close])
        better = scores >= bars
        questions, rivals, scores = questions[better], rivals[better], scores[better]
        np.maximum.at(self.bar, questions, scores)
        best = scores == self.bar[questions]
        self.found[questions[best]] = rivals[best]
        # Only a better score can replace it, so that a model whose scores all tie does not keep every word in play.
        self.bar[questions[best]] += TIE
        self.margin[questions[best]] = 0


def _search(
    sections: Sequence[Questions], candidates: Candidates, kind: type[_Tile]
) -> Iterator[tuple[int, Indices, _Tile]]:
    """Finished tiles, each with its section's number and its questions' positions there."""
    batch: list[tuple[int, Indices, _Tile]] = []
    words: set[int] = set()
    waiting, left = 0, sum(len(section.pairs) for section in sections)
    for number, section in enumerate(sections):
        for members in _split(section):
            tile = kind(section, members, candidates)
            batch.append((number, members, tile))
            words.update(tile.words.tolist())
            waiting += len(members)
            if waiting >= min(left, _PASS_QUESTIONS) or len(words) >= _PASS_WORDS:
                _sweep([tile for *_, tile in batch], np.array(sorted(words)), candidates)
                yield from batch
                batch, words, waiting, left = [], set(), 0, left - waiting


def _sweep(tiles: list[_Tile], words: Indices, candidates: Candidates) -> None:
    """One pass over the candidates. Blocks start small, since a few candidates close the hopeless questions."""
    probes = candidates.vectors(words)
    widest = _block_width(tiles, len(words))
    space = np.empty(len(words) * widest, np.float32)
    start = settled = 0
    with tqdm(total=len(candidates), desc="Searching", unit=" words", disable=None, delay=2, leave=False) as progress:
        while start < len(candidates) and (tiles := [tile for tile in tiles if len(tile.open)]):
            columns = np.arange(start, min(start + min(max(2 * start, _FIRST_BLOCK), widest), len(candidates)))
            block = candidates.vectors(columns)
            table = np.matmul(probes, block.T, out=space[: len(words) * len(block)].reshape(len(words), -1))
            for tile in tiles:
                shown, asked = tile.terms(_cosines(words, table), block, columns)
                tile.scan(shown, asked, start)
            start += len(block)
            progress.update(len(block))
            if start >= 1.4 * settled:
                settled = start
                for tile in tiles:
                    tile.settle()


def _split(section: Questions) -> list[Indices]:
    """The questions' positions, in groups by shown pair. Fewer shown pairs make a tighter bound."""
    if len(section.pairs) <= _TILE_QUESTIONS:
        return [np.arange(len(section.pairs))] if len(section.pairs) else []
    pairs, shown_of = _renumber(section.pairs[:, 0])
    tiles = min(-(-len(shown_of) // _TILE_QUESTIONS), -(-len(pairs) // _TILE_SHOWN))
    tile_of = (np.arange(len(pairs)) * tiles // len(pairs)).astype(np.int16)[shown_of]
    return np.split(np.argsort(tile_of, kind="stable"), np.cumsum(np.bincount(tile_of))[:-1])


def _block_width(tiles: Iterable[_Tile], words: int) -> int:
    rows = max(max(words, len(tile.shown.words), len(tile.asked.words), tile.candidates.dimensions) for tile in tiles)
    return max(1, min(_TABLE_CELLS // rows, _WIDEST_BLOCK))


def _cosines(words: Indices, table: Scores) -> Cosines:
    return lambda wanted: table[words.searchsorted(wanted)]


def _renumber(values: Indices) -> tuple[Indices, Indices]:
    """What np.unique gives with its inverse, without sorting many values."""
    distinct = np.flatnonzero(np.bincount(values))
    position = np.empty(distinct[-1] + 1, np.intp)
    position[distinct] = np.arange(len(distinct))
    return distinct, position[values]


def _cells(lists: Sequence[Sequence[int]]) -> Indices:
    """Two rows: the number of each entry's list, and the entry."""
    owners = np.arange(len(lists)).repeat(np.array([len(entries) for entries in lists], np.intp))
    return np.stack([owners, np.fromiter(chain.from_iterable(lists), np.intp)])


def _ranges(starts: Indices, counts: Indices) -> Indices:
    """The ranges of `counts` numbers from `starts`, end to end."""
    positions = (starts - counts.cumsum() + counts).repeat(counts)
    positions += np.arange(len(positions))
    return positions


def _batches(counts: Indices, size: int) -> Iterator[slice]:
    """Runs of counts that add up to about `size`."""
    ends = counts.cumsum()
    cuts = ends.searchsorted(np.arange(size, ends[-1], size)).tolist() if len(ends) else []
    return (slice(start, stop) for start, stop in pairwise([0, *cuts, len(counts)]) if start < stop)
