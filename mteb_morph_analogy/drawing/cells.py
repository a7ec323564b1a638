"""Relations as the cells of paradigms: which word has which form, and how it is spelt."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np

from mteb_morph_analogy.arrays import Floats
from mteb_morph_analogy.dataset.model import Pair, Section
from mteb_morph_analogy.drawing.twin_thresholds import LEAST_GROUP, SAME_CLASS, SHORTEST_WORD, SYNCRETIC

MeanOffset = Callable[[Sequence[Pair]], Floats]
"""The mean of target minus source over ten pairs or more; zeros if there are no vectors for them."""

_OFFSET_SAMPLE = 80


@dataclass(frozen=True, eq=False)
class Cell:
    """A relation, ready for drawing."""

    name: str
    rules: dict[Pair, str]
    """Every pair, with its spelling rule."""
    shares: dict[str, float]
    """Each rule's share of the pairs."""
    forms: dict[str, Pair]
    """By source, frequent pairs first, those that a question may use: long enough, and the commoner of two variants."""

    @cached_property
    def words(self) -> set[str]:
        return {word for pair in self.rules for word in pair[:2]}

    def may_hold(self, pair: Pair, home: "Cell") -> bool:
        """Whether a pair of `home` stands in this cell too, or could by its spelling."""
        rule = home.rules[pair]
        return pair in self.rules or self.shares.get(rule, 0) >= SYNCRETIC * home.shares[rule]

    def shares_class(self, other: "Cell") -> bool:
        """Whether the two are different cells of the same words."""
        differing = sum(self.forms[source] != other.forms[source] for source in self.forms.keys() & other.forms.keys())
        return differing >= SAME_CLASS * min(len(self.forms), len(other.forms))


def as_cells(relations: Sequence[Section], rank: Mapping[str, int]) -> list[Cell]:
    """The relations that have any pair to ask about, in their order."""
    lengths = [len(pair.source) for relation in relations for pair in relation.pairs]
    shortest = SHORTEST_WORD if lengths and median(lengths) >= SHORTEST_WORD else 1
    cells = []
    for relation in relations:
        rules = {Pair(*pair[:2]): rule for pair, rule in zip(relation.pairs, relation.pair_rules, strict=True)}
        shares = {rule: count / len(rules) for rule, count in Counter(rules.values()).items()}
        forms: dict[str, Pair] = {}
        for pair in sorted(rules, key=lambda pair: rarity(pair, rank)):
            if min(len(pair.source), len(pair.target)) >= shortest and pair.source.lower() != pair.target.lower():
                forms.setdefault(pair.source, pair)
        if forms:
            cells.append(Cell(relation.name, rules, shares, forms))
    return cells


def rarity(pair: Pair, rank: Mapping[str, int]) -> int:
    """The rank of the rarer word."""
    return max(rank.get(pair.source, len(rank)), rank.get(pair.target, len(rank)))


def offset_halves(pairs: Sequence[Pair], mean_offset: MeanOffset) -> Floats | None:
    """The mean offsets of two halves of the first pairs; None if they are too few, or do not agree at all."""
    if len(pairs) < 2 * LEAST_GROUP:
        return None
    halves = np.array([mean_offset(pairs[start:_OFFSET_SAMPLE:2]) for start in (0, 1)])
    return halves if halves[0] @ halves[1] > 0 else None


def likeness(first: Floats, second: Floats) -> float:
    """The cosine of two groups' mean offsets, given as halves, corrected for noise (Spearman's attenuation).

    Without the correction, small groups of rare words would seem unlike everything.
    """
    return float(first.mean(axis=0) @ second.mean(axis=0) / np.sqrt((first[0] @ first[1]) * (second[0] @ second[1])))
