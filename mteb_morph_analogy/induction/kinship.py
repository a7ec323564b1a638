"""Whether a pair's words belong together, judged against shuffled pairs of the same rule."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Floats, Indices, unit

FALSE_DISCOVERY_RATE = 0.01
_SHUFFLES = 96
_LEAST_EVIDENCE = 1.0
_OUTLIER = 2.5


def centred(matrix: Floats) -> Floats:
    """Unit vectors without the direction that all words share. Missing words stay zero."""
    vectors = unit(matrix)
    known = vectors.any(axis=1)
    vectors -= vectors.sum(axis=0) / max(known.sum(), 1)
    vectors[~known] = 0
    return unit(vectors)


def kinship(witnesses: Sequence[Floats], pairs: Indices) -> tuple[Floats, NDArray[np.bool_]]:
    """Each pair's closeness in each witness (NaN where it lacks a word), and whether the pair is kin.

    The witnesses' evidence is pooled, so that none has to be convinced alone, but any may object.
    """
    others = np.linspace(0, len(pairs) - 1, min(len(pairs), _SHUFFLES)).astype(np.intp)
    shuffled = np.arange(len(pairs))[:, None] != others
    closeness = np.empty((len(pairs), len(witnesses)), np.float32)
    evidence, null = np.zeros(len(pairs)), np.zeros(shuffled.shape, np.float32)
    objected = np.zeros(len(pairs), bool)
    for column, vectors in enumerate(witnesses):
        sources, targets = vectors[pairs[:, 0]], vectors[pairs[:, 1]]
        known = np.logical_and(sources.any(axis=1), targets.any(axis=1))
        sources, targets = (unit(side - known @ side / max(known.sum(), 1)) for side in (sources, targets))
        cosines = np.einsum("ij,ij->i", sources, targets) * known
        forth = sources @ targets[others].T * (shuffled & known[:, None] & known[others])
        back = targets @ sources[others].T * (shuffled & known[:, None] & known[others])
        spread = np.sqrt((forth**2 + back**2).mean(axis=1) / 2) + 1e-6
        evidence += cosines / spread
        null += forth / spread[:, None]
        objected |= known & (cosines < _LEAST_EVIDENCE * spread)
        closeness[:, column] = np.where(known, cosines, np.nan)
    return closeness, _discoveries(evidence, np.sort(null[shuffled])) & ~objected


def _discoveries(evidence: NDArray[np.float64], null: Floats) -> NDArray[np.bool_]:
    """Benjamini and Hochberg's test, with Storey's estimate of how many pairs are accidents.

    A rule with many accidents thus asks more of each pair.
    """
    chances = 1 - np.searchsorted(null, evidence.astype(np.float32)) / len(null)
    accidents = min(len(chances), 2 * (int(np.count_nonzero(chances > 0.5)) + 1))
    ordered = np.sort(chances)
    passed = ordered[ordered * accidents <= FALSE_DISCOVERY_RATE * np.arange(1, len(ordered) + 1)]
    return chances <= passed.max(initial=-1)


def language_floor(closeness: Floats) -> Floats:
    """For each witness, the closeness below which a pair is unusual, and more like a shuffled pair than like kin.

    An encoder sees letters, so it puts corn:corner above shuffled pairs, but still far below farm:farmer.
    """
    middle, spread = _middle_and_spread(closeness)
    return np.tanh(np.minimum(middle / 2, middle - spread))


def sense_floor(closeness: Floats) -> Floats:
    """For each witness, the closeness below which a pair is an outlier among those of its own sense."""
    middle, spread = _middle_and_spread(closeness)
    return np.tanh(middle - _OUTLIER * spread)


def short_and_weak(lengths: Indices, closeness: Floats, typicality: Floats) -> NDArray[np.bool_]:
    """Short words look alike by accident (tour:tourment), so they need more than to pass each test narrowly.

    These are the shorter half of a sense's pairs whose mean rank, over all measures, is in the lowest quarter.
    """
    measures = np.column_stack([np.nan_to_num(closeness, nan=1), typicality])
    ranks = (measures.argsort(axis=0).argsort(axis=0) + 0.5) / len(measures)
    return (lengths < np.median(lengths)) & (ranks.mean(axis=1) < 0.25)


def _middle_and_spread(closeness: Floats) -> tuple[Floats, Floats]:
    """On Fisher's scale. The spread is read from the closer half, which holds no accidents."""
    middle, upper = np.zeros((2, closeness.shape[1]), np.float32)
    for witness, column in enumerate(np.arctanh(closeness.clip(-0.999, 0.999)).T):
        if len(known := column[~np.isnan(column)]):
            middle[witness], upper[witness] = np.percentile(known, [50, 84])
    return middle, upper - middle + 1e-3
