"""Judging single pairs, by corpus vectors or by the word list alone, and sorting those that pass into groups."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Floats, Indices, Mask, unit
from mteb_morph_analogy.induction import closeness, names, thresholds
from mteb_morph_analogy.induction.findings import Verdict
from mteb_morph_analogy.induction.lexicon import Lexicon
from mteb_morph_analogy.induction.proposals import Proposal
from mteb_morph_analogy.induction.rules import AFFIX_KINDS, Rule

# Limits on work.
_PROFILE_RULES = 200
_MOST_CLUSTERS = 12
_ROUNDS = 8


@dataclass(frozen=True, eq=False)
class Judged:
    """A rule's pairs, with what has become of each so far. The arrays change as the stages go by."""

    rule: Rule
    pairs: Indices
    verdicts: NDArray[np.int8]
    typicality: Floats

    @property
    def valid(self) -> Indices:
        return np.flatnonzero(self.verdicts == Verdict.VALID)


class Cluster(NamedTuple):
    """Some of a rule's pairs."""

    judged: Judged
    positions: Indices

    @property
    def pairs(self) -> Indices:
        return self.judged.pairs[self.positions]

    def reject(self, verdict: Verdict, which: Mask | None = None) -> "Cluster":
        """Record the verdict on the marked pairs, or on all, and give the rest."""
        which = np.ones(len(self.positions), bool) if which is None else which
        self.judged.verdicts[self.positions[which]] = verdict
        return Cluster(self.judged, self.positions[~which])


def sift_words(proposal: Proposal, lexicon: Lexicon, fit: Mask, least_stem: int) -> Judged:
    """Drop the pairs with an unfit word or too short a stem."""
    rule, pairs = proposal
    passed = fit[pairs].all(axis=1)
    if rule.kind in AFFIX_KINDS:
        passed &= lexicon.lengths[pairs[:, 0]] - len(rule.old) >= least_stem
    verdicts = np.where(passed, Verdict.VALID, Verdict.UNFIT).astype(np.int8)
    return Judged(rule, pairs, verdicts, np.zeros(len(pairs), np.float32))


def sift_unrelated(cluster: Cluster, witnesses: Sequence[Floats]) -> Cluster:
    """Drop the pairs whose words are no closer than shuffled ones. Too few pairs cannot tell."""
    if len(cluster.positions) < thresholds.MIN_PAIRS:
        return cluster
    return cluster.reject(Verdict.UNRELATED, ~closeness.related(witnesses, cluster.pairs))


def sift_outsiders(judged: Sequence[Judged], witnesses: Sequence[Floats]) -> Mask:
    """Drop the pairs of two names or foreign words that no capital gives away. Gives those that have no relative."""
    has_relative = np.zeros(len(witnesses[0]), bool)
    for own in judged:
        mostly_related = 2 * len(own.valid) >= np.count_nonzero(own.verdicts != Verdict.UNFIT)
        if own.rule.kind == "suf" and mostly_related and len(own.valid) >= thresholds.MIN_PAIRS:
            has_relative[own.pairs[own.valid]] = True
    outsiders = names.outsiders(has_relative, witnesses)
    for own in judged:
        own.verdicts[outsiders[own.pairs].all(axis=1)] = Verdict.UNFIT
    return outsiders & ~has_relative


def word_profiles(judged: Sequence[Judged], lexicon: Lexicon) -> Floats:
    """For each word, which other forms it has: a unit vector over the largest rules, in both directions."""
    largest = sorted((own for own in judged if own.rule.kind in AFFIX_KINDS), key=lambda own: -len(own.valid))
    return unit(lexicon.profiles([rule for own in largest[:_PROFILE_RULES] for rule in (own.rule, own.rule.inverse())]))


def sort_pairs(judged: Judged, features: Floats, lexicon: Lexicon, rng: np.random.Generator) -> Iterator[Cluster]:
    """Cluster a rule's valid pairs by their features, and give each cluster's typical pairs."""
    valid = judged.valid
    if len(valid) < thresholds.MIN_PAIRS:
        Cluster(judged, valid).reject(Verdict.ATYPICAL)
        return
    features = unit(features.reshape(len(valid), -1))
    for members in _k_means(features, rng):
        cluster, own = Cluster(judged, valid[members]), features[members]
        judged.typicality[cluster.positions] = typicality = np.einsum("ij,ij->i", own, unit(own.sum(axis=0) - own))
        yield cluster.reject(Verdict.ATYPICAL, (typicality < thresholds.TYPICAL) | _unusual(cluster.pairs, lexicon))


def _k_means(features: Floats, rng: np.random.Generator) -> list[Indices]:
    """Spherical k-means. It cuts too finely on purpose, since groups that are alike are joined again."""
    count = min(_MOST_CLUSTERS, round((len(features) / thresholds.MIN_PAIRS) ** 0.5))
    if count < 2:
        return [np.arange(len(features))]
    centres = features[rng.choice(len(features), count, replace=False)]
    for _ in range(_ROUNDS):
        members = (features @ centres.T).argmax(axis=1) == np.arange(count)[:, None]
        centres = unit(members.astype(np.float32) @ features)
    return [np.flatnonzero(own) for own in members if own.any()]


def _unusual(pairs: Indices, lexicon: Lexicon) -> Mask:
    """The pairs whose capitals differ from the others', or whose target is too common.

    A form that is far commoner than its kind usually is has a meaning of its own (new:news), or is another word's.
    """
    cases, ratios = lexicon.capitals[pairs] @ [2, 1], lexicon.log_ratios(pairs)
    return (cases != np.bincount(cases).argmax()) | (ratios - np.median(ratios) > thresholds.FREQUENCY_OUTLIER)
