"""A corpus cut into passages, so that some can be left out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Indices, Mask
from mteb_morph_analogy.vectors.spool import LINE_BREAK, Numbers, Stream

_SENTENCE_ENDS = frozenset(".!?…。।؟۔։።")
_SHORTEST_REPEAT = 10
"""Fewer tokens than this recur by chance, so a shorter passage is a repeat only if its neighbours recur with it."""


@dataclass(frozen=True)
class Passages:
    """A text cut into sentences or lines."""

    stream: Stream
    starts: list[Indices]
    """Where the passages start in each block."""
    lengths: Indices
    """In tokens."""
    fingerprints: NDArray[np.uint64]

    def totals(self, weights: NDArray[np.float32]) -> NDArray[np.float32]:
        """For each passage, the sum of its tokens' weights, given a weight for each type."""
        blocks = zip(self.stream.blocks(), self.starts, strict=True)
        return np.concatenate([np.add.reduceat(weights.take(block), starts) for block, starts in blocks])

    def only(self, kept: Mask) -> Stream:
        """The text of some passages."""

        def blocks() -> Iterator[Numbers]:
            parts = np.split(kept, np.cumsum([len(starts) for starts in self.starts])[:-1])
            for block, starts, part in zip(self.stream.blocks(), self.starts, parts, strict=True):
                yield block[np.repeat(part, np.diff(starts, append=len(block)))]

        return self.stream if kept.all() else Stream(self.stream.types, blocks)

    def share(self, chosen: Mask) -> float:
        """How much of the text some passages fill."""
        return float(self.lengths[chosen].sum() / max(self.lengths.sum(), 1))

    def repeats(self) -> Mask:
        """The passages that have occurred before."""
        own = self.fingerprints
        with_neighbours = 3 * np.roll(own, 1) + own + 5 * np.roll(own, -1)
        short = self.lengths < _SHORTEST_REPEAT
        repeated = self.lengths + np.roll(self.lengths, 1) + np.roll(self.lengths, -1) >= _SHORTEST_REPEAT
        repeated[np.unique(np.where(short, with_neighbours, own), return_index=True)[1]] = False
        return repeated


def cut_into_passages(stream: Stream) -> Passages:
    """Cut after a sentence's last mark and at line breaks. The text must not be empty."""
    ends = np.fromiter(map(_SENTENCE_ENDS.__contains__, stream.types), bool, len(stream.types))
    ends[LINE_BREAK] = True
    codes = np.random.default_rng(0).integers(2**64, size=len(ends), dtype=np.uint64)
    codes[LINE_BREAK] = 0
    starts, lengths, fingerprints = [], [], []
    for block in stream.blocks():
        pairs = codes.take(block)
        pairs[:-1] *= pairs[1:] | 1  # a code for each token with the next, so that order counts
        at_end = ends.take(block)
        pairs[at_end] = 0
        # Text with neither marks nor lines is cut too, at one pair of tokens in a thousand.
        at_end |= pairs > 2**64 - 2**54
        first = np.append(0, np.flatnonzero(at_end[:-1] & ~at_end[1:]) + 1)
        starts.append(first)
        lengths.append(np.add.reduceat(block != LINE_BREAK, first, dtype=np.intp))
        fingerprints.append(np.add.reduceat(pairs, first))
    return Passages(stream, starts, np.concatenate(lengths), np.concatenate(fingerprints))
