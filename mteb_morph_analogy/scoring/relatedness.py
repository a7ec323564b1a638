"""Scoring relatedness: how well cosines follow people's ratings.

A pair with a missing word is put in the middle of the model's ranking, where it neither agrees nor disagrees with its
rating. A model that has a random share p of the pairs so earns the root of p times its correlation on them.
"""

from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.dataset.model import Relatedness
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.scoring.candidates import Candidates
from mteb_morph_analogy.scoring.intervals import Interval, Spread
from mteb_morph_analogy.scoring.lookup import MISSING
from mteb_morph_analogy.scoring.questions import TIE, Scores
from mteb_morph_analogy.scoring.results import Correlation

_PAIRS_AT_ONCE = 1_000
_FEWEST_PAIRS = 4
"""For an interval: Fisher's standard error divides by three less."""


class Ranking:
    """The order of some values. Those within `tie` share a rank, and one that is NaN is tied with all the others."""

    def __init__(self, values: Scores, tie: float = 0.0) -> None:
        known = np.flatnonzero(~np.isnan(values))
        self._order = known[np.argsort(values[known])]
        ascending = values[self._order]
        self._levels = np.cumsum(np.diff(ascending, prepend=ascending[:1]) > tie)
        self.ranks = -self.excess_above(np.ones(len(values)))
        """About their mean, and divided by their number."""

    def excess_above(self, weights: Scores) -> NDArray[np.float64]:
        """For each value, half of the weight that ranks above it less that below, divided by the number of values."""
        at_level = np.bincount(self._levels, weights[self._order])
        excess = np.zeros(len(weights))
        excess[self._order] = (at_level.sum() / 2 - at_level.cumsum() + at_level / 2)[self._levels]
        return excess / max(len(weights), 1)


def score_relatedness(test: Relatedness, candidates: Candidates) -> dict[str, Any]:
    """The fields of a Correlation, but for its subject."""
    rows = candidates.find(list(chain.from_iterable(test.pairs))).reshape(-1, 2)
    covered = np.flatnonzero(np.all(rows != MISSING, axis=1))
    cosines = np.full(len(rows), np.nan)
    for start in range(0, len(covered), _PAIRS_AT_ONCE):
        part = covered[start : start + _PAIRS_AT_ONCE]
        cosines[part] = np.einsum("ij,ij->i", *candidates.vectors(rows[part].T), dtype=np.float64)
    ratings = np.array(test.ratings, dtype=np.float64)
    ranks = Ranking(cosines, TIE).ranks
    spearman = _pearson(ranks, Ranking(ratings).ranks)
    return {
        "spearman": spearman,
        "interval": _interval(spearman, len(rows)),
        "spearman_covered": _pearson(ranks[covered], Ranking(ratings[covered]).ranks),
        "pearson": _pearson(cosines[covered], ratings[covered]) if ranks.any() else 0.0,
        "covered": len(covered),
        "questions": len(rows),
        "coverage": len(covered) / len(rows),
        "cosines": np.where(np.isnan(cosines), np.array(None), cosines).tolist(),
        "ratings": test.ratings,
    }


def cosine_ranking(result: Correlation) -> Ranking:
    return Ranking(np.array(result.cosines, dtype=np.float64), TIE)


def spearman_lead(first: Correlation, second: Correlation) -> Spread:
    """The first's Spearman less the second's, and how it would vary if the pairs were drawn again."""
    count = first.questions
    if count < _FEWEST_PAIRS:
        raise InputError(f"{first.dataset} has only {count} pairs; a comparison needs {_FEWEST_PAIRS}")
    ratings = Ranking(np.array(first.ratings, dtype=np.float64))
    influence = _influence(cosine_ranking(first), ratings) - _influence(cosine_ranking(second), ratings)
    # The divisor is Fisher's, which makes up for what the first-order variance misses in short tests.
    variance = float(influence.var()) * count**2 / (count - 3)
    return Spread((first.spearman - second.spearman) * count, count, count, variance)


def _influence(one: Ranking, other: Ranking) -> NDArray[np.float64]:
    """How Spearman's correlation moves with each pair's weight, up to a constant: the infinitesimal jackknife.

    A pair counts through its own two ranks, and by shifting the ranks of the others.
    """
    x, y = one.ranks, other.ranks
    xx, yy, xy = np.mean(x * x), np.mean(y * y), np.mean(x * y)
    if not (xx and yy):
        return np.zeros(len(x))
    on_xy = x * y + one.excess_above(y) + other.excess_above(x)
    on_xx = x * x + 2 * one.excess_above(x)
    on_yy = y * y + 2 * other.excess_above(y)
    return (on_xy - xy / 2 * (on_xx / xx + on_yy / yy)) / np.sqrt(xx * yy)


def _pearson(x: Scores, y: Scores) -> float:
    return float(np.corrcoef(x, y)[0, 1]) if len(x) and np.ptp(x) and np.ptp(y) else 0.0


def _interval(spearman: float, count: int) -> Interval:
    """Fisher's, with Bonett and Wright's standard error for ranks."""
    if count < _FEWEST_PAIRS:
        return -1.0, 1.0
    half = np.tanh(1.96 * np.sqrt((1 + spearman**2 / 2) / (count - 3)))
    return float((spearman - half) / (1 - spearman * half)), float((spearman + half) / (1 + spearman * half))
