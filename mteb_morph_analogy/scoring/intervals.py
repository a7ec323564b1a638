"""95% intervals that take the word pair, not the question, as what is drawn.

Questions that share a pair rise and fall together. The variance that drawing each section's pairs anew would give
has a closed form: the sum of the products of residuals over every two questions with a pair in common. Unlike a
bootstrap over pairs it needs no seed, and it does not count a question's own noise once for each of its pairs.
"""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Indices

Interval = tuple[float, float]

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(32)
_MOST_FREEDOM = 1e6
"""Here Student's quantile is the normal one to five decimals."""


class Outcomes(NamedTuple):
    """What a section's questions earned."""

    credit: NDArray[Any]
    pairs: Indices
    """A row for each question, with the numbers of the pairs that it uses."""
    twins: Indices | None = None
    """A number for each question, which twins share. A model that favours one option wins one and loses the other."""
    sections: Indices | None = None
    """The number of each question's section, if these are the questions of several."""

    def take(self, positions: Indices) -> "Outcomes":
        return Outcomes._make(None if part is None else part[positions] for part in self)


class Spread(NamedTuple):
    """A section's part in an interval."""

    total: float
    questions: int
    pairs: int
    variance: float
    """Of the total."""


def spread(outcomes: Outcomes) -> Spread:
    credit, pairs, twins, sections = outcomes
    if not len(credit):
        return Spread(0.0, 0, 0, 0.0)
    residuals = credit - credit.mean(dtype=np.float64)
    couples = len(credit) ** 2
    if sections is not None:
        sizes = np.bincount(sections)
        residuals -= np.bincount(sections, residuals)[sections] / sizes[sections]
        couples = int(sizes @ sizes)
    products, links = _linked_sums(residuals, pairs)
    if sections is not None:
        links = _linked_sums(residuals, pairs + sections[:, None] * (pairs.max() + 1))[1]
    # Residuals from the section's own mean are too small by the share of questions that are linked.
    free = 1 - links / couples
    independent = residuals if twins is None else np.bincount(twins, residuals)
    variance = max(products / free, float(independent @ independent)) if free > 1e-9 else len(credit) ** 2 / 4
    drawn = int(np.count_nonzero(np.bincount(pairs.ravel())))
    return Spread(float(credit.sum(dtype=np.float64)), len(credit), drawn, variance)


def accuracy_interval(spreads: Sequence[Spread]) -> Interval:
    """Wilson's interval, for as many independent questions as would vary this much."""
    mean, variance, freedom = pooled(spreads)
    if variance > 0 and 0 < mean < 1:
        size = mean * (1 - mean) / variance
    else:
        size = sum(min(part.pairs, part.questions) for part in spreads)
    pull = t_quantile(freedom) ** 2 / size
    centre, half = mean + pull / 2, (pull * mean * (1 - mean) + pull**2 / 4) ** 0.5
    return min(max((centre - half) / (1 + pull), 0.0), mean), max(min((centre + half) / (1 + pull), 1.0), mean)


def difference_interval(spreads: Sequence[Spread]) -> Interval:
    """For the spreads of one model's credit less another's."""
    mean, variance, freedom = pooled(spreads)
    half = t_quantile(freedom) * variance**0.5
    return max(mean - half, -1.0), min(mean + half, 1.0)


def pooled(spreads: Sequence[Spread]) -> tuple[float, float, float]:
    """The mean, its variance, and Satterthwaite's degrees of freedom."""
    questions = sum(part.questions for part in spreads)
    variance = sum(part.variance for part in spreads)
    unsure = sum(part.variance**2 / max(min(part.pairs, part.questions) - 1, 1) for part in spreads)
    freedom = variance**2 / unsure if unsure else np.inf
    return sum(part.total for part in spreads) / questions, variance / questions**2, freedom


def t_quantile(freedom: float) -> float:
    """How many standard errors a 95% interval reaches to each side, by Student's distribution.

    By Newton's method on the angle of t = sqrt(freedom) tan(angle), whose density is a power of its cosine. Importing
    SciPy for this one number would add a fifth to the time of a whole command.
    """
    freedom = min(freedom, _MOST_FREEDOM)
    scale = 2 * math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)) / math.sqrt(math.pi)
    angle, step = math.atan(1.96 / math.sqrt(freedom)), 1.0
    while abs(step) > 1e-8 * angle:
        covered = scale * angle / 2 * float(_WEIGHTS @ np.cos(angle * (_NODES + 1) / 2) ** (freedom - 1))
        step = (0.95 - covered) / (scale * math.cos(angle) ** (freedom - 1))
        angle += step
    return math.sqrt(freedom) * math.tan(angle)


def _linked_sums(residuals: NDArray[np.float64], pairs: Indices) -> tuple[float, float]:
    """Over every two questions with a pair in common, the sum of their residuals' products, and their number.

    By inclusion and exclusion: questions that share one pair, less those that share two, and so on.
    """
    columns = [np.minimum(*pairs.T), np.maximum(*pairs.T)] if pairs.shape[1] == 2 else list(np.sort(pairs, axis=1).T)
    base = int(pairs.max()) + 1
    for i in range(len(columns) - 1, 0, -1):
        # A pair that a question uses twice is given a number of its own the second time.
        twice = np.flatnonzero(columns[i] == columns[i - 1])
        columns[i][twice] = base + np.arange(len(twice))
        base += len(twice)
    products = links = 0.0
    for size in range(1, len(columns) + 1):
        subsets = list(combinations(columns, size))
        groups = np.concatenate([subset[0] for subset in subsets])
        for place in range(1, size):
            groups = groups * base + np.concatenate([subset[place] for subset in subsets])
            if groups.max() > 4 * len(groups):
                groups = np.unique(groups, return_inverse=True)[1]
        sums, counts = np.bincount(groups, np.tile(residuals, len(subsets))), np.bincount(groups)
        sign = 1 if size % 2 else -1
        products += sign * float(sums @ sums)
        links += sign * float(counts @ counts)
    return products, links
