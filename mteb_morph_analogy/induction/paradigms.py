"""The default method: from pairs to groups, from groups to links, and from links to relations."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from tqdm.auto import tqdm

from mteb_morph_analogy.arrays import Floats, Mask, unit
from mteb_morph_analogy.induction import encoders, evidence, names, thresholds
from mteb_morph_analogy.induction.bases import against_the_grain, from_bases
from mteb_morph_analogy.induction.closeness import centred
from mteb_morph_analogy.induction.directness import direct
from mteb_morph_analogy.induction.encoders import Encode
from mteb_morph_analogy.induction.evidence import Cluster, Judged
from mteb_morph_analogy.induction.findings import Verdict
from mteb_morph_analogy.induction.grammar import describe, split_vectors
from mteb_morph_analogy.induction.groups import Group, Link, as_group
from mteb_morph_analogy.induction.irregular import complete
from mteb_morph_analogy.induction.joining import join_classes, join_spellings, without_strays
from mteb_morph_analogy.induction.lexicon import Lexicon
from mteb_morph_analogy.induction.neighbours import alike_neighbours, propose_alternations
from mteb_morph_analogy.induction.proposals import Proposal

Item = TypeVar("Item")

# Limits on an encoder's work: the groups that it judges, and the pairs whose mean offsets drawing may ask for.
_MOST_GROUPS = 1_200
_MOST_RELATIONS = 30
_COMMONEST_PAIRS = 150


class Paradigms(NamedTuple):
    """All that the method found."""

    judged: Sequence[Judged]
    links: Sequence[Link]
    """Between any two forms."""
    relations: Sequence[Link]
    """From a base form."""
    vectors: Floats
    grammar: Floats | None
    """Only from vectors that may judge single pairs."""


def from_vectors(
    proposals: Sequence[Proposal],
    lexicon: Lexicon,
    fit: Mask,
    matrices: Sequence[Floats],
    judges: Sequence[Encode],
    rng: np.random.Generator,
) -> Paradigms:
    """With corpus vectors or a vector file as evidence for single pairs. Only `fit` words come into pairs."""
    witnesses = [centred(matrix) for matrix in matrices]
    vectors = unit(np.hstack(witnesses)) if len(witnesses) > 1 else witnesses[0]
    fit = fit & ~names.by_capitals(lexicon.words, lexicon.language, witnesses)
    judged = [evidence.sift_words(proposal, lexicon, fit, thresholds.MIN_STEM) for proposal in proposals]
    for own in _progress(judged, "Judging pairs"):
        evidence.sift_unrelated(Cluster(own, own.valid), witnesses)
    supports = [own.pairs[own.valid] for own in judged if len(own.valid) >= thresholds.MIN_PAIRS]
    if not supports:
        return _nothing(lexicon)
    fit &= ~evidence.sift_outsiders(judged, witnesses)

    spaces = split_vectors(vectors, supports)
    neighbours = alike_neighbours(lexicon, spaces, fit)
    alternations = propose_alternations(neighbours, spaces, supports, proposals, lexicon)
    judged += [evidence.sift_words(proposal, lexicon, fit, thresholds.MIN_STEM) for proposal in alternations]
    clusters = []
    for own in _progress(judged, "Finding senses"):
        found = evidence.sort_pairs(own, describe(spaces.grammar, own.pairs[own.valid]), lexicon, rng)
        # Accidents gather in clusters of their own, where they no longer hide among a large rule's good pairs.
        clusters += [evidence.sift_unrelated(cluster, witnesses) for cluster in found]
    clusters = _largest(clusters, thresholds.MIN_PAIRS // 2)
    for encode in judges:
        if ample := [cluster for cluster in clusters if len(cluster.positions) >= thresholds.MIN_PAIRS]:
            encoders.ask(encode, ample[:_MOST_GROUPS], rng.permutation(len(fit)))
        clusters = [cluster for cluster in clusters if cluster.judged.verdicts[cluster.positions[0]] == Verdict.VALID]
    if not clusters:
        return _nothing(lexicon)

    links, relations = relate([as_group(c.judged.rule, c.pairs, spaces.grammar) for c in clusters], lexicon, vectors)
    if relations:
        relations = complete(relations, links, neighbours, spaces, lexicon)
    return Paradigms(judged, links, relations, vectors, spaces.grammar)


def from_word_list(
    proposals: Sequence[Proposal], lexicon: Lexicon, fit: Mask, judges: Sequence[Encode], rng: np.random.Generator
) -> Paradigms:
    """With the other forms of its words as the only evidence for a single pair. The last judge's means join groups."""
    fit = fit & ~names.by_capitals(lexicon.words, lexicon.language, [])
    judged = [evidence.sift_words(proposal, lexicon, fit, thresholds.MIN_LISTED_STEM) for proposal in proposals]
    profiles = evidence.word_profiles(judged, lexicon)
    clusters: list[Cluster] = []
    for own in _progress(judged, "Finding senses"):
        clusters += evidence.sort_pairs(own, profiles[own.pairs[own.valid]], lexicon, rng)
    clusters = _largest(clusters, thresholds.MIN_PAIRS, _MOST_GROUPS)
    for encode in judges:
        if clusters:
            clusters, samples, vectors = encoders.ask(encode, clusters, rng.permutation(len(fit)))
    if not clusters:
        return _nothing(lexicon)

    grammar = split_vectors(vectors, samples).grammar
    groups = [as_group(c.judged.rule, c.pairs, grammar, sample) for c, sample in zip(clusters, samples, strict=True)]
    links, relations = relate(groups, lexicon, vectors)
    commonest = [link.commonest(_COMMONEST_PAIRS) for link in relations[:_MOST_RELATIONS]]
    return Paradigms(judged, links, relations, encoders.encode_samples(encode, commonest or samples, len(fit)), None)


def relate(groups: Sequence[Group], lexicon: Lexicon, vectors: Floats) -> tuple[list[Link], list[Link]]:
    """The links between any two forms, and the relations, which lead from a base form."""
    links = from_bases(join_spellings(groups), lexicon)
    starting = direct(links, lexicon)
    if misread := {id(g) for link in against_the_grain(starting, vectors, lexicon) for g in link.groups}:
        links = [link.reversed() if any(id(group) in misread for group in link.groups) else link for link in links]
        starting = direct(links, lexicon)
    starting = [without_strays(link, lexicon) for link in starting]
    return links, join_classes(starting, vectors, lexicon) if starting else []


def _largest(clusters: Sequence[Cluster], least: int, most: int | None = None) -> list[Cluster]:
    """The clusters that have enough pairs, the largest first. The others are rejected."""
    ordered = sorted(clusters, key=lambda cluster: -len(cluster.positions))
    kept = [cluster for cluster in ordered if len(cluster.positions) >= least][:most]
    for cluster in ordered[len(kept) :]:
        cluster.reject(Verdict.ATYPICAL)
    return kept


def _nothing(lexicon: Lexicon) -> Paradigms:
    return Paradigms([], [], [], np.zeros((len(lexicon.words), 0), np.float32), None)


def _progress(items: Sequence[Item], stage: str) -> Iterable[Item]:
    return tqdm(items, stage, disable=None, leave=False)
