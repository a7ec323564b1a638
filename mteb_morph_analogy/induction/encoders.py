"""What an encoder may say: how a group of pairs behaves on average, and never anything of one pair.

An encoder that chose pairs would choose those that it gets right, and so would its relatives.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mteb_morph_analogy.arrays import Floats, Indices
from mteb_morph_analogy.induction import thresholds
from mteb_morph_analogy.induction.closeness import centred, without_grammar
from mteb_morph_analogy.induction.evidence import Cluster
from mteb_morph_analogy.induction.findings import Verdict
from mteb_morph_analogy.vectors.model import WordEncoder

Encode = Callable[[Indices], Floats]
"""An encoder's vectors for the words in these rows."""


class Opinion(NamedTuple):
    """The clusters that an encoder does not veto, the sample of each that it saw, and its vectors for those."""

    clusters: list[Cluster]
    samples: list[Indices]
    vectors: Floats


def remembering(encoder: WordEncoder, words: Sequence[str]) -> Encode:
    """Encodes each word at most once."""
    known: dict[int, Floats] = {}

    def encode(rows: Indices) -> Floats:
        if new := [row for row in rows.tolist() if row not in known]:
            known.update(zip(new, encoder.encode_words([words[row] for row in new]), strict=True))
        return np.array([known[row] for row in rows.tolist()])

    return encode


def ask(encode: Encode, clusters: Sequence[Cluster], lots: Indices) -> Opinion:
    """Veto the clusters whose pairs are, on average, much less close than the others'. Each has ten pairs or more.

    A sample is the pairs whose words drew the lowest lots, so clusters that share words share much of their samples.
    """
    samples = [c.pairs[np.argsort(lots[c.pairs].min(axis=1), kind="stable")[: thresholds.SAMPLE]] for c in clusters]
    vectors = encode_samples(encode, samples, len(lots))
    closeness = np.array([np.einsum("ij,ij->i", *without_grammar(vectors, pairs)).mean() for pairs in samples])
    least = max(thresholds.GROUP_CLOSENESS * np.percentile(closeness, 75), thresholds.NEIGHBOUR_COSINE)
    for vetoed in np.flatnonzero(closeness < least).tolist():
        clusters[vetoed].reject(Verdict.VETOED)
    kept = np.flatnonzero(closeness >= least).tolist()
    return Opinion([clusters[i] for i in kept], [samples[i] for i in kept], vectors)


def encode_samples(encode: Encode, samples: Sequence[Indices], words: int) -> Floats:
    """A row for each of the words, which is zero unless the word is in a sample."""
    rows = np.unique(np.concatenate(samples))
    found = centred(encode(rows))
    vectors = np.zeros((words, found.shape[1]), np.float32)
    vectors[rows] = found
    return vectors
