"""Groups of pairs that behave alike, and links, which are groups that lead from the same form to the same form."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mteb_morph_analogy.arrays import Floats, Indices, Mask, unit
from mteb_morph_analogy.induction import thresholds
from mteb_morph_analogy.induction.grammar import backwards, describe
from mteb_morph_analogy.induction.rules import Rule


class Group(NamedTuple):
    """Some pairs of one rule."""

    rule: Rule
    pairs: Indices
    centre: Floats
    """The mean of the pairs' descriptions: the directions of source, target and offset in grammar."""

    def reversed(self) -> "Group":
        return Group(self.rule.inverse(), self.pairs[:, ::-1], backwards(self.centre))


def as_group(rule: Rule, pairs: Indices, grammar: Floats, sample: Indices | None = None) -> Group:
    """Its centre is that of the sample, if only a sample of the pairs has vectors."""
    return Group(rule, pairs, describe(grammar, pairs if sample is None else sample).mean(axis=0))


@dataclass(frozen=True, eq=False)
class Link:
    """Groups that lead from the same form to the same form, such as from the past to the gerund."""

    groups: Sequence[Group]

    def __len__(self) -> int:
        """The number of pairs."""
        return len(self.pairs)

    @cached_property
    def pairs(self) -> Indices:
        return np.concatenate([np.empty((0, 2), np.intp), *(group.pairs for group in self.groups)])

    @cached_property
    def sources(self) -> set[int]:
        return set(self.pairs[:, 0].tolist())

    @cached_property
    def targets(self) -> set[int]:
        return set(self.pairs[:, 1].tolist())

    @cached_property
    def rules(self) -> list[Rule]:
        """The commonest first."""
        sizes: Counter[Rule] = Counter()
        for group in self.groups:
            sizes[group.rule] += len(group.pairs)
        return [rule for rule, _ in sizes.most_common()]

    @cached_property
    def centre(self) -> Floats:
        return np.sum([group.centre * len(group.pairs) for group in self.groups], axis=0) / len(self)

    @cached_property
    def directions(self) -> Floats:
        """Of the sources, the targets and the offsets."""
        return unit(self.centre)

    @property
    def start(self) -> Floats:
        return self.directions[0]

    @property
    def end(self) -> Floats:
        return self.directions[1]

    @property
    def agreement(self) -> float:
        """From 0 to 1: how well the pairs' offsets agree."""
        return float(np.linalg.norm(self.centre[2]))

    @property
    def changes_grammar(self) -> bool:
        """Whether sources and targets keep different company, as walk and walked do, but happy and unhappy do not."""
        return bool(self.start @ self.end < thresholds.SAME_GRAMMAR)

    @cached_property
    def is_clear(self) -> bool:
        """Whether the offsets tell what the link means."""
        return self.changes_grammar and self.agreement >= thresholds.CLEAR

    def spelt(self, rules: Iterable[Rule]) -> "Link":
        """The part that follows these rules."""
        wanted = set(rules)
        return Link([group for group in self.groups if group.rule in wanted])

    def commonest(self, count: int) -> Indices:
        return self.pairs[np.argsort(self.pairs.max(axis=1), kind="stable")[:count]]

    def shares_sources(self, other: "Link") -> bool:
        """Whether a good many of its sources are the other's too, so that the two lead to forms of the same words."""
        return len(self.sources & other.sources) > thresholds.GOOD_MANY * len(self)

    def reversed(self) -> "Link":
        return Link([group.reversed() for group in self.groups])


def largest_first(links: Iterable[Link]) -> list[Link]:
    return sorted(links, key=len, reverse=True)


def inflections(links: Sequence[Link]) -> Mask:
    """Whether each link applies to a good part of the words that have its source's form."""
    starts, sizes = np.array([link.start for link in links]), np.array(list(map(len, links)))
    proclitic = np.array([link.rules[0][:2] == ("pre", "") for link in links])  # these attach to every form
    largest = ((starts @ starts.T >= thresholds.ALIKE) * sizes * (proclitic[:, None] | ~proclitic)).max(axis=1)
    ample = sizes >= np.clip(thresholds.PRODUCTIVE * largest, 2 * thresholds.MIN_PAIRS, 4 * thresholds.LARGE)
    return ample & [link.is_clear for link in links]
