"""The thesis's authentication and disambiguation (its sections 2.2.3 and 2.2.4)."""

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Floats, Indices, unit
from mteb_morph_analogy.induction.findings import Finding, Induction, Relation, Verdict
from mteb_morph_analogy.induction.proposals import Proposal
from mteb_morph_analogy.induction.thresholds import MIN_PAIRS

HIT_COSINE = 0.5
_MOST_PAIRS = 15_000
_BLOCK = 1_000


def hits(vectors: Floats, pairs: Indices) -> NDArray[np.bool_]:
    """At [j, i], whether pair j's offset leads from pair i's source to near its target. Takes unit vectors."""
    sources, targets = vectors[pairs[:, 0]], vectors[pairs[:, 1]]
    similarity = np.einsum("ij,ij->i", sources, targets)
    table = np.empty((len(pairs), len(pairs)), bool)
    for start in range(0, len(pairs), _BLOCK):
        offsets = targets[start : start + _BLOCK] - sources[start : start + _BLOCK]
        products = offsets @ targets.T + similarity
        squares = 2 * offsets @ sources.T + (1 + np.einsum("ij,ij->i", offsets, offsets))[:, None]
        table[start : start + _BLOCK] = (products > 0) & (products**2 >= HIT_COSINE**2 * squares)
    return table


def disambiguate(proposal: Proposal, vectors: Floats) -> Finding:
    """Take out the pairs that one pair's offset hits most of, and repeat until too few would be taken."""
    pairs = proposal.pairs
    table = hits(vectors, pairs[:_MOST_PAIRS])
    senses = np.full(len(pairs), -1, np.int16)
    typicality = np.zeros(len(pairs), np.float32)
    remaining = table.sum(axis=1)
    while remaining.max() >= MIN_PAIRS:
        members = np.flatnonzero(table[remaining.argmax()] & (senses[: len(table)] < 0))
        senses[members] = senses.max() + 1
        remaining -= table[:, members].sum(axis=1)
        remaining[members] = 0
        offsets = vectors[pairs[members, 1]] - vectors[pairs[members, 0]]
        typicality[members] = unit(offsets) @ unit(offsets.mean(axis=0))
    verdicts = np.where(senses < 0, Verdict.ATYPICAL, Verdict.VALID).astype(np.int8)
    return Finding(proposal.rule, float(table.mean()), pairs, verdicts, senses, typicality)


def by_hit_rate(induction: Induction) -> list[Relation]:
    """The thesis's order: rules by hit rate, and of each its largest subset."""
    findings = sorted(induction.findings, key=lambda finding: (-finding.hit_rate, -np.sum(finding.senses == 0)))
    return [senses[0] for finding in findings if (senses := induction.senses(finding))]
