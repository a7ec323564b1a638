"""The directions of pairs' offsets, and Fournier, Dupoux and Dunbar's two measures of how well they agree."""

from typing import NamedTuple

import numpy as np

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.scoring.candidates import Candidates
from mteb_morph_analogy.scoring.questions import TIE, Scores

_MOST_SHUFFLES = 50
_SHUFFLED_COSINES = 20_000
_MOST_PAIRS = 1_000
_SEED = 0


class Regularity(NamedTuple):
    concentration: float
    """The mean cosine between two pairs' offsets."""
    consistency: float
    """The chance that two true offsets are more parallel than two made from shuffled targets."""


def directions(sources: Scores, targets: Scores) -> Scores:
    """Offsets of length one; zero where the two vectors are equal within rounding."""
    offsets = targets - sources
    lengths = np.sqrt(np.einsum("...i,...i->...", offsets, offsets))[..., None]
    offsets /= np.where(lengths > 10 * TIE, lengths, np.inf)
    return offsets


def regularity(examples: Indices, candidates: Candidates) -> Regularity | None:
    """Both measures for rows of (source, target); None if they are too few to shuffle."""
    random = np.random.default_rng(_SEED)
    examples = examples[random.permutation(len(examples))[:_MOST_PAIRS]]
    count = len(examples)
    if count < 3:
        return None
    sources, targets = candidates.vectors(examples.T)
    above = np.triu(np.ones((count, count), dtype=bool), 1)
    true = directions(sources, targets)
    cosines = np.sort((true @ true.T)[above])

    # Each source takes the next target round a random circle, unless that makes a true pair or no pair at all.
    shuffles = min(max(_SHUFFLED_COSINES // len(cosines), 1), _MOST_SHUFFLES)
    circles = random.permuted(np.tile(np.arange(count), (shuffles, 1)), axis=1)
    following = np.roll(circles, 1, axis=1)
    left, right = examples[circles, 0], examples[following, 1]
    false = (left != right) & ~np.isin(left * len(candidates) + right, examples @ [len(candidates), 1])
    shuffled = directions(sources[circles], targets[following])
    others = np.sort((shuffled @ shuffled.transpose(0, 2, 1))[above & false[:, :, None] & false[:, None, :]])
    if not len(others):
        return None
    beaten = (others.searchsorted(cosines - TIE) + others.searchsorted(cosines + TIE)) / 2
    return Regularity(float(cosines.mean(dtype=np.float64)), float(beaten.mean() / len(others)))
