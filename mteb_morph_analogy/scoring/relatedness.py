"""Scoring relatedness: how well cosines follow people's ratings."""

from typing import Any

import numpy as np

from mteb_morph_analogy.dataset.model import Relatedness
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.scoring.candidates import Candidates
from mteb_morph_analogy.scoring.intervals import Interval
from mteb_morph_analogy.scoring.lookup import MISSING
from mteb_morph_analogy.scoring.questions import TIE, Scores
from mteb_morph_analogy.scoring.results import Correlation

_RESAMPLES = 1_000
_PAIRS_AT_ONCE = 1_000
_SEED = 0


def score_relatedness(test: Relatedness, candidates: Candidates) -> dict[str, Any]:
    """The fields of a Correlation, but for its subject."""
    rows = candidates.find([word for pair in test.pairs for word in pair]).reshape(-1, 2)
    covered = np.flatnonzero(np.all(rows != MISSING, axis=1))
    cosines = np.empty(len(covered))
    for start in range(0, len(covered), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        cosines[part] = np.einsum("ij,ij->i", *candidates.vectors(rows[covered[part]].T), dtype=np.float64)
    ratings = np.array(test.ratings, dtype=np.float64)[covered]
    spearman = _pearson(_ranks(cosines, TIE), _ranks(ratings))
    by_pair = dict(zip(covered.tolist(), cosines.tolist(), strict=True))
    return {
        "spearman": spearman,
        "interval": _interval(spearman, len(covered)),
        "pearson": _pearson(cosines, ratings) if _ranks(cosines, TIE).any() else 0.0,
        "covered": len(covered),
        "questions": len(rows),
        "coverage": len(covered) / len(rows),
        "cosines": [by_pair.get(i) for i in range(len(rows))],
        "ratings": test.ratings,
    }


def spearman_difference(first: Correlation, second: Correlation) -> tuple[float, Interval]:
    """On the pairs that both cover, with an interval from a seeded bootstrap over them."""
    table = np.array([first.cosines, second.cosines, first.ratings], dtype=np.float64)
    table = table[:, ~np.isnan(table).any(axis=0)]
    count = table.shape[1]
    if count < 4:
        raise InputError(f"the two models have only {count} pairs of {first.dataset} in common; 4 are needed")

    def difference(sample: Scores) -> float:
        ratings = _ranks(sample[2])
        return _pearson(_ranks(sample[0], TIE), ratings) - _pearson(_ranks(sample[1], TIE), ratings)

    random = np.random.default_rng(_SEED)
    resampled = [difference(table[:, random.integers(count, size=count)]) for _ in range(_RESAMPLES)]
    low, high = np.quantile(resampled, [0.025, 0.975]).tolist()
    return difference(table), (low, high)


def _ranks(values: Scores, tie: float = 0.0) -> Scores:
    """Ranks about their mean. Tied values share theirs, so that rounding noise is not taken for an order."""
    order = np.argsort(values)
    groups = np.cumsum(np.diff(values[order], prepend=values[order[:1]]) > tie)
    sizes = np.bincount(groups)
    ranks = np.empty(len(values))
    ranks[order] = (sizes.cumsum() - sizes / 2)[groups] - len(values) / 2
    return ranks


def _pearson(x: Scores, y: Scores) -> float:
    return float(np.corrcoef(x, y)[0, 1]) if len(x) and np.ptp(x) and np.ptp(y) else 0.0


def _interval(spearman: float, count: int) -> Interval:
    """Fisher's, with Bonett and Wright's standard error for ranks."""
    if count < 4:
        return -1.0, 1.0
    half = np.tanh(1.96 * np.sqrt((1 + spearman**2 / 2) / (count - 3)))
    return float((spearman - half) / (1 - spearman * half)), float((spearman + half) / (1 + spearman * half))
