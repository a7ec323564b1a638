"""Whether a pair's words belong together, judged against shuffled pairs of the same rule."""

from collections.abc import Sequence

import numpy as np

from mteb_morph_analogy.arrays import Floats, Indices, Mask, unit
from mteb_morph_analogy.induction import thresholds

_SHUFFLES = 48
"""Wrong partners for each word. More only cost time."""


def centred(matrix: Floats) -> Floats:
    """Unit vectors without the direction that all words share. Missing words stay zero."""
    vectors = unit(matrix)
    known = vectors.any(axis=1)
    vectors -= (vectors.sum(axis=0, dtype=np.float64) / max(known.sum(), 1)).astype(np.float32)
    vectors[~known | (np.linalg.norm(vectors, axis=1) < 1e-6)] = 0  # equal vectors leave only rounding errors
    return unit(vectors)


def related(witnesses: Sequence[Floats], pairs: Indices) -> Mask:
    """The pairs whose words are close in every witness that has both, and in one at least."""
    confirmed, denied = np.zeros((2, len(pairs)), bool)
    for vectors in witnesses:
        known = np.all(np.any(vectors[pairs], axis=2), axis=1)
        if known.sum() >= thresholds.MIN_PAIRS:
            close = _close(vectors, pairs[known])
            confirmed[known] |= close
            denied[known] |= ~close
    return confirmed & ~denied


def without_grammar(vectors: Floats, pairs: Indices) -> tuple[Floats, Floats]:
    """The unit vectors of a rule's sources and of its targets, each less what their side has in common."""
    sources, targets = vectors[pairs[:, 0]], vectors[pairs[:, 1]]
    return unit(sources - sources.mean(axis=0)), unit(targets - targets.mean(axis=0))


def _close(vectors: Floats, pairs: Indices) -> Mask:
    sources, targets = without_grammar(vectors, pairs)
    others = np.linspace(0, len(pairs) - 1, min(len(pairs), _SHUFFLES)).astype(np.intp)
    shuffled = np.arange(len(pairs))[:, None] != others
    forth, back = sources @ targets[others].T * shuffled, targets @ sources[others].T * shuffled
    spread = np.sqrt((forth**2 + back**2).mean(axis=1) / 2) + 1e-6
    z_scores = np.einsum("ij,ij->i", sources, targets) / spread
    null = np.sort((forth / spread[:, None])[shuffled])
    return _discoveries(z_scores, null) & (z_scores > 1)


def _discoveries(z_scores: Floats, null: Floats) -> Mask:
    """Benjamini and Hochberg's test, with Storey's estimate of how many pairs are accidents.

    A rule with many accidents thus asks more of each pair.
    """
    chances = 1 - np.searchsorted(null, z_scores) / len(null)
    accidents = min(len(chances), 2 * (int(np.count_nonzero(chances > 0.5)) + 1))
    ordered = np.sort(chances)
    passed = ordered[ordered * accidents <= thresholds.FALSE_DISCOVERY_RATE * np.arange(1, len(ordered) + 1)]
    return chances <= passed.max(initial=-1)
