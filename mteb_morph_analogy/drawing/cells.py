"""Relations as the cells of paradigms: which word has which form, and how it is spelt."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np

from mteb_morph_analogy.arrays import Floats
from mteb_morph_analogy.dataset.model import Pair, Section
from mteb_morph_analogy.drawing.twin_thresholds import (
    LEAST_GROUP,
    SAME_CLASS,
    SHORTEST_WORD,
    STRAY,
    STRAY_MARGIN,
    SYNCRETIC,
    USUAL,
)
from mteb_morph_analogy.induction.thresholds import COMMON_WORDS

MeanOffset = Callable[[Sequence[Pair]], Floats]
"""The mean of target minus source over ten pairs or more; zeros if there are no vectors for them."""

_OFFSET_SAMPLE = 80
_ENDING = 3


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

    @cached_property
    def spellings(self) -> dict[str, list[Pair]]:
        """Every pair, by its rule."""
        groups = defaultdict(list)
        for pair, rule in self.rules.items():
            groups[rule].append(pair)
        return groups

    def is_rare(self, pair: Pair) -> bool:
        """Whether too few pairs share this one's spelling to vouch for it."""
        return len(self.spellings[self.rules[pair]]) < LEAST_GROUP

    def would_form(self, word: str) -> set[str]:
        """What the cell's usual endings would make of any word."""
        return {word.removesuffix(old) + new for old, new in self._usual_endings if word.endswith(old)}

    def would_come_from(self, word: str) -> set[str]:
        """The words that the cell's usual endings would turn into this one. One letter would be mere chance."""
        endings = [(old, new) for old, new in self._usual_endings if len(new) > 1 and word.endswith(new)]
        return {word.removesuffix(new) + old for old, new in endings}

    @cached_property
    def _usual_endings(self) -> list[list[str]]:
        return [
            rule.split(":")[1:3] for rule, share in self.shares.items() if share >= USUAL and rule.startswith("suf:")
        ]

    def may_hold(self, pair: Pair, home: "Cell") -> bool:
        """Whether a pair of `home` stands in this cell too, or could by its spelling."""
        rule = home.rules[pair]
        return pair in self.rules or self.shares.get(rule, 0) >= SYNCRETIC * home.shares[rule]

    def shares_class(self, other: "Cell", least: float = SAME_CLASS) -> bool:
        """Whether the two are different cells of the same words."""
        differing = sum(self.forms[source] != other.forms[source] for source in self.forms.keys() & other.forms.keys())
        return differing >= least * min(len(self.forms), len(other.forms))


def as_cells(
    relations: Sequence[Section], rank: Mapping[str, int], mean_offset: MeanOffset | None = None
) -> list[Cell]:
    """The relations that have any pair to ask about, in their order. Induced ones come with `mean_offset`."""
    lengths = [len(pair.source) for relation in relations for pair in relation.pairs]
    shortest = SHORTEST_WORD if lengths and median(lengths) >= SHORTEST_WORD else 1
    targets = {pair.target for relation in relations for pair in relation.pairs}
    cells = []
    for relation in relations:
        rules = {Pair(*pair[:2]): rule for pair, rule in zip(relation.pairs, relation.pair_rules, strict=True)}
        shares = {rule: count / len(rules) for rule, count in Counter(rules.values()).items()}
        forms: dict[str, Pair] = {}
        for pair in sorted(rules, key=lambda pair: rarity(pair, rank)):
            if min(len(pair.source), len(pair.target)) >= shortest and pair.source.lower() != pair.target.lower():
                forms.setdefault(pair.source, pair)
        # A source that is also some other word's form is ambiguous or misplaced, unless the relation is made of such.
        bases = {source: pair for source, pair in forms.items() if source not in targets}
        forms = bases if 2 * len(bases) > len(forms) else forms
        if forms:
            cells.append(Cell(relation.name, rules, shares, forms))
    _drop_misplaced(cells)
    if mean_offset:
        _drop_doubtful(cells, rank, mean_offset)
    return [cell for cell in cells if cell.forms]


def _drop_misplaced(cells: Sequence[Cell]) -> None:
    """Leave out forms that end like another cell of their word class, and unlike their own.

    They are few, but the balancing seeks out unusual spellings, and would show them again and again.
    """
    endings = [Counter(pair.target[-_ENDING:] for pair in cell.rules) for cell in cells]
    shares = [{end: count / own.total() for end, count in own.items()} for own in endings]
    for cell, own in zip(cells, shares, strict=True):
        kin = [theirs for other, theirs in zip(cells, shares, strict=True) if cell.shares_class(other, USUAL)]
        foreign = {
            end
            for theirs in kin
            for end, share in theirs.items()
            if share >= USUAL and own.get(end, 1) < SYNCRETIC * share
        }
        for source in [source for source, pair in cell.forms.items() if pair.target[-_ENDING:] in foreign]:
            del cell.forms[source]


def _drop_doubtful(cells: Sequence[Cell], rank: Mapping[str, int], mean_offset: MeanOffset) -> None:
    """Leave out stray spellings, words with two forms, and rare spellings of words that could take a usual one.

    A spelling that no other pair has is trusted only for the commonest words: child:children, not pollution:pollutants.
    """
    directions = {cell: _directions(cell, mean_offset) for cell in cells}
    for cell in cells:
        kin = [own for other in cells if (own := directions[other]) and cell.shares_class(other, USUAL)]
        strays = _strays(directions[cell], [next(iter(own.values())) for own in kin])
        forms = Counter(pair.source for pair in cell.rules)
        for source, pair in list(cell.forms.items()):
            is_blocked = cell.is_rare(pair) and any(form in rank for form in cell.would_form(source) - {pair.target})
            is_alone = len(cell.spellings[cell.rules[pair]]) == 1 and rarity(pair, rank) > COMMON_WORDS
            if cell.rules[pair] in strays or forms[source] > 1 or is_blocked or is_alone:
                del cell.forms[source]


def _directions(cell: Cell, mean_offset: MeanOffset) -> dict[str, Floats]:
    """The unit mean offset of each spelling that has one, the commonest first."""
    rules = sorted(cell.spellings, key=lambda rule: -cell.shares[rule])
    groups = {rule: pairs for rule in rules if len(pairs := cell.spellings[rule]) >= LEAST_GROUP}
    offsets = {rule: mean_offset(pairs[:_OFFSET_SAMPLE]) for rule, pairs in groups.items()}
    return {rule: offset / np.linalg.norm(offset) for rule, offset in offsets.items() if offset.any()}


def _strays(directions: Mapping[str, Floats], kin: Sequence[Floats]) -> set[str]:
    """The spellings that are unlike their cell's main one, and hardly more like it than like another cell."""
    if not directions:
        return set()
    main, *others = directions
    cosines = {rule: float(directions[main] @ directions[rule]) for rule in others}
    return {
        rule
        for rule, cosine in cosines.items()
        if cosine < STRAY * median(cosines.values())
        and any(directions[rule] @ other > cosine - STRAY_MARGIN for other in kin)
    }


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
