"""Splitting word vectors into what tells a word's grammar and what tells its meaning."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mteb_morph_analogy.arrays import Floats, Indices, unit
from mteb_morph_analogy.induction import thresholds

_MOST_PAIRS = 300
"""Of one rule, so that the largest rules do not take all the axes."""


class Spaces(NamedTuple):
    """Two unit vectors for each word."""

    grammar: Floats
    """Here walked lies near jumped."""
    meaning: Floats
    """Here walked lies near walks."""
    near: float
    """The cosine in meaning from which two words are neighbours. In few dimensions, chance alone gives high ones."""

    def closeness(self, pairs: Indices) -> Floats:
        """Each pair's cosine in meaning."""
        blocks = np.array_split(pairs, len(pairs) // 10_000 + 1)
        return np.concatenate([np.einsum("ij,ij->i", *self.meaning[block.T]) for block in blocks])


def split_vectors(vectors: Floats, supports: Sequence[Indices]) -> Spaces:
    """Linear discriminant analysis, whose classes are the sources and the targets of each rule."""
    sides = [side for pairs in supports for side in pairs[:_MOST_PAIRS].T]
    means = np.array([vectors[side].mean(axis=0) for side in sides], np.float64)
    sizes = np.array([len(side) for side in sides])
    rows, uses = np.unique(np.concatenate(sides), return_counts=True)
    between = (means.T * sizes) @ means
    total = ((vectors[rows].T * uses.astype(np.float32)) @ vectors[rows]).astype(np.float64)
    # With few words for many dimensions, some axis would separate any classes. The ridge prevents that.
    total += np.eye(len(total)) * np.trace(total) / len(rows) + 1e-9 * np.eye(len(total))

    root = np.linalg.cholesky(total)
    whitening = np.linalg.inv(root)
    explained, axes = np.linalg.eigh(whitening @ between @ whitening.T)
    count = min(thresholds.GRAMMAR_AXES, len(total) // 2)
    explained, axes = explained[::-1][:count].clip(0), axes[:, ::-1][:, :count]
    coordinates = vectors @ (whitening.T @ axes).astype(np.float32)

    weights = np.sqrt(explained).astype(np.float32)
    meaning = vectors - (coordinates * weights) @ (root @ axes).T.astype(np.float32)
    meaning = unit(meaning)
    sample = meaning[rows[:: len(rows) // _MOST_PAIRS + 1]]
    by_chance = np.quantile((sample @ sample.T)[np.triu_indices(len(sample), 1)], 1 - thresholds.FALSE_DISCOVERY_RATE)
    return Spaces(unit(coordinates * weights), meaning, max(thresholds.NEIGHBOUR_COSINE, float(by_chance)))


def describe(grammar: Floats, pairs: Indices) -> Floats:
    """Each pair as the directions of its source, its target and its offset: (pairs, 3, axes)."""
    sources, targets = grammar[pairs[:, 0]], grammar[pairs[:, 1]]
    return np.stack([sources, targets, unit(targets - sources)], axis=1)


def backwards(described: Floats) -> Floats:
    """The description of the same pairs, read from target to source."""
    return described[..., [1, 0, 2], :] * np.array([[1], [1], [-1]], np.float32)


def likeness(first: Floats, second: Floats) -> Floats:
    """The mean cosine of any two descriptions, in which the offsets count as much as the two words together."""
    weighted = unit(first) * np.array([[0.25], [0.25], [0.5]], np.float32)
    return np.tensordot(weighted, unit(second), axes=([1, 2], [1, 2]))
