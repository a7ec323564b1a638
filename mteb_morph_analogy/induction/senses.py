"""Splitting a rule into senses by the direction of its pairs' offsets."""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans2

from mteb_morph_analogy.arrays import Floats, Indices, unit

AXES = 24
SAME_SENSE = 0.7
APART = 0.5
"""Senses less alike than this differ in meaning. Those between the two bounds are shades of one."""
_MOST_CLUSTERS = 16
_CLUSTER_SIZE = 12


def offsets(vectors: Floats, pairs: Indices) -> Floats:
    """Unit offsets; zero where a word is missing."""
    sources, targets = vectors[pairs[:, 0]], vectors[pairs[:, 1]]
    return unit((targets - sources) * (sources.any(axis=1, keepdims=True) & targets.any(axis=1, keepdims=True)))


def grammar_axes(vectors: Floats, supports: Sequence[Indices]) -> Floats:
    """The few directions that the rules' mean offsets span. Outside them an offset is mostly its word's noise."""
    means = np.array([offsets(vectors, pairs[:200]).mean(axis=0) * min(len(pairs), 200) ** 0.5 for pairs in supports])
    axes = np.zeros((vectors.shape[1], AXES), np.float32)
    found = np.linalg.svd(means, full_matrices=False)[2][:AXES]
    axes[:, : len(found)] = found.T
    return axes


def likeness(first: Floats, second: Floats) -> Floats:
    """The cosines of two sets of (witnesses, axes) directions, in each witness: (first, second, witnesses)."""
    return np.matmul(first.transpose(1, 0, 2), second.transpose(1, 2, 0)).transpose(1, 2, 0)


def split(bearings: Floats, seed: int) -> NDArray[np.int16]:
    """Number each pair's sense. k-means cuts too finely on purpose, and clusters that point alike are merged."""
    count = min(_MOST_CLUSTERS, len(bearings) // _CLUSTER_SIZE, 8 + len(bearings) // 100)
    if count < 2:
        return np.zeros(len(bearings), np.int16)
    with warnings.catch_warnings(action="ignore"):  # an empty cluster does no harm
        labels = kmeans2(bearings.reshape(len(bearings), -1), count, iter=15, minit="++", rng=seed)[1]
    clusters = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    while len(clusters) > 1:
        centres = np.array([_centre(bearings[cluster]) for cluster in clusters])
        seen = np.asarray(centres.any(axis=2), np.float32)  # a witness may lack all of a cluster's words
        alike = np.triu(likeness(centres, centres).sum(axis=2) / np.maximum(seen @ seen.T, 1), 1)
        if alike.max() < SAME_SENSE:
            break
        kept, merged = np.unravel_index(alike.argmax(), alike.shape)
        clusters[kept] = np.concatenate([clusters[kept], clusters.pop(merged)])
    centres = unit(np.array([bearings[cluster].mean(axis=0) for cluster in clusters]))
    return likeness(bearings, centres).sum(axis=2).argmax(axis=1).astype(np.int16)


def _centre(bearings: Floats) -> Floats:
    """The mean direction, lengthened so that the noise in a small cluster does not make it look unlike others."""
    mean = bearings.mean(axis=0)
    square = (mean**2).sum(axis=1)
    signal = square - bearings.var(axis=0).sum(axis=1) / max(len(bearings) - 1, 1)
    return mean / np.sqrt(np.maximum(signal, square * 0.7) + 1e-9)[:, None]


def astray(bearings: Floats) -> NDArray[np.bool_]:
    """Among one sense's pairs, those that a witness sees pointing away from the others, or that hardly follow them."""
    agreement = np.einsum("pwa,pwa->pw", bearings, unit(bearings.sum(axis=0) - bearings))
    overall = agreement.sum(axis=1) / np.maximum(bearings.any(axis=2).sum(axis=1), 1)
    return (agreement < 0).any(axis=1) | (overall < np.median(overall) / 2)
