"""Pairs that no plain affix joins: near neighbours in meaning that are also spelt alike."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Indices, Mask
from mteb_morph_analogy.induction import thresholds
from mteb_morph_analogy.induction.grammar import Spaces
from mteb_morph_analogy.induction.lexicon import Lexicon
from mteb_morph_analogy.induction.proposals import Proposal
from mteb_morph_analogy.induction.rules import AFFIX_KINDS
from mteb_morph_analogy.induction.spelling import rule_between

Letters = NDArray[np.int32]

_MOST_WORDS = 30_000
"""The search is quadratic, and rarer words are regular anyway."""
_COMMON_WORDS = 6_000
"""Most irregular forms are among these. Common words have many uses, so two forms need be only half as close."""
_BLOCK = 1_000
_LETTERS = 16
_PREFIX = 3
"""The most letters that a circumfix puts in front."""
_MOST_ADDED = 5
"""The most letters of the longer word that the other lacks, as in bring:brought."""


def alike_neighbours(lexicon: Lexicon, spaces: Spaces, fit: Mask) -> Indices:
    """Rows of two words, the commoner first."""
    rows = np.flatnonzero(fit)[:_MOST_WORDS]
    if not len(rows):
        return np.empty((0, 2), np.intp)
    letters = _letters(lexicon)[rows]
    vectors, found = spaces.meaning[rows], []
    for start in range(0, len(rows), _BLOCK):
        cosines = vectors[start : start + _BLOCK] @ vectors[start:].T
        close = cosines > spaces.near
        common = max(_COMMON_WORDS - start, 0)
        close[:common, :common] = cosines[:common, :common] > spaces.near / 2
        first, second = np.divmod(np.flatnonzero(close), cosines.shape[1])
        pairs = np.column_stack([first, second])[first < second] + start
        found.append(pairs[_spelt_alike(letters[pairs[:, 0]], letters[pairs[:, 1]])])
    pairs = rows[np.concatenate(found)]
    return pairs[np.einsum("ij,ij->i", *spaces.grammar[pairs.T]) < thresholds.SAME_FORM]


def propose_alternations(
    neighbours: Indices, spaces: Spaces, supports: Sequence[Indices], proposals: Sequence[Proposal], lexicon: Lexicon
) -> list[Proposal]:
    """The stem alternations, circumfixes and templates that recur among the neighbours that no rule joins yet."""
    joined = set(map(tuple, np.sort(np.concatenate(supports)).tolist()))
    neighbours = neighbours[spaces.closeness(neighbours) > spaces.near]
    if not lexicon.language.templates:
        neighbours = neighbours[~_only_endings_differ(*_letters(lexicon)[neighbours.T])]
    by_rule = defaultdict(list)
    for first, second in neighbours[np.argsort(neighbours[:, 1], kind="stable")].tolist():
        if (first, second) not in joined:
            rule = rule_between(lexicon.words[first], lexicon.words[second], lexicon.language)
            if rule.kind not in AFFIX_KINDS:
                forth = (len(rule.old), rule) < (len(rule.new), rule.inverse())
                by_rule[rule if forth else rule.inverse()].append((first, second) if forth else (second, first))
    known = {proposal.rule for proposal in proposals}
    recurring = (rule for rule, pairs in by_rule.items() if len(pairs) >= thresholds.MIN_PAIRS and rule not in known)
    return [Proposal(rule, np.array(by_rule[rule])) for rule in recurring]


def _letters(lexicon: Lexicon) -> Letters:
    """Each word's first letters as numbers, padded with 0."""
    return np.array(lexicon.forms, f"U{_LETTERS}").view(np.int32).reshape(-1, _LETTERS)


def _only_endings_differ(first: Letters, second: Letters) -> Mask:
    """Two words that share a stem and little after it. This spares most pairs the slow `rule_between`."""
    stem = np.argmin(first == second, axis=1)
    next_but_one = np.arange(len(stem)), np.minimum(stem + 1, _LETTERS - 1)
    alternates = (first[next_but_one] == second[next_but_one]) & (first[next_but_one] > 0)
    return (stem >= thresholds.MIN_STEM) & ~alternates & (_common_letters(first, second) - stem < thresholds.MIN_STEM)


def _spelt_alike(first: Letters, second: Letters) -> Mask:
    """One word's first letter is near the other's start, and half of the shorter word's letters recur in order."""
    alike = (first[:, :1] == second[:, : _PREFIX + 1]).any(axis=1) | (second[:, :1] == first[:, : _PREFIX + 1]).any(1)
    first, second = first[alike], second[alike]
    lengths = np.count_nonzero([first, second], axis=2)
    common = _common_letters(first, second)
    alike[alike] = (2 * common >= lengths.min(axis=0)) & (common >= lengths.max(axis=0) - _MOST_ADDED) & (common >= 2)
    return alike


def _common_letters(first: Letters, second: Letters) -> Indices:
    """The length of the longest common subsequence of each two rows, by Hyyrö's bit-parallel method. 0 is padding."""
    state = np.full(len(first), 0xFFFF, np.uint16)
    for letter in second.T:
        matches = np.packbits((first == letter[:, None]) & (first > 0), axis=1, bitorder="little").view("<u2")[:, 0]
        matched = state & matches
        state = (state + matched) | (state - matched)
    return _LETTERS - np.bitwise_count(state).astype(np.intp)
