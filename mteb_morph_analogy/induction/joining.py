"""Joining the groups that spell one relation: its allomorphs first, and then its genders and declensions."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from mteb_morph_analogy.arrays import Floats, unit
from mteb_morph_analogy.induction import thresholds
from mteb_morph_analogy.induction.grammar import backwards, likeness
from mteb_morph_analogy.induction.groups import Group, Link, largest_first
from mteb_morph_analogy.induction.lexicon import Lexicon
from mteb_morph_analogy.induction.rules import Rule


def join_spellings(groups: Sequence[Group]) -> list[Link]:
    """Join the groups whose sources, targets and offsets are all alike, whichever way round each is written."""

    def joinable(one: Link, other: Link) -> Link | None:
        forth, back = likeness(one.centre[None], np.array([other.centre, backwards(other.centre)]))[0]
        if max(forth, back) < thresholds.SAME_LINK:
            return None
        other = other if forth >= back else other.reversed()
        alike = (one.directions * other.directions).sum(axis=1).min() >= thresholds.ALIKE
        return other if alike and _may_join(one, other) else None

    centres = np.array([group.centre for group in groups])
    table = np.maximum(likeness(centres, centres), likeness(centres, backwards(centres)))
    return _agglomerate([Link([group]) for group in groups], table, thresholds.SAME_LINK, joinable)


def join_classes(links: Sequence[Link], vectors: Floats, lexicon: Lexicon) -> list[Link]:
    """Join one relation across genders and declensions. The links all lead from a base form.

    The grammar space sets genders far apart, so they are compared in the whole vectors. Where even those differ, as
    the articles do in Spanish, the same spelling in paradigms of the same shape is taken for the same relation.
    """

    @cache
    def directions(link: Link) -> Floats:
        sources, targets = (vectors[side].sum(axis=0) for side in link.pairs.T)
        return unit(np.array([sources, targets, targets - sources]))

    def cosines(links: Sequence[Link]) -> list[Floats]:
        return [side @ side.T for side in np.array([directions(link) for link in links]).transpose(1, 0, 2)]

    def joinable(one: Link, other: Link) -> Link | None:
        same_gender = directions(one)[0] @ directions(other)[0] >= thresholds.SAME_RELATION
        if _has_two_forms(one, other) or (same_gender and _also_takes(other, one.rules[0], lexicon)):
            return None
        return other if _may_join(one, other) else None

    def alike_and_joinable(one: Link, other: Link) -> Link | None:
        sources, targets, offsets = (directions(one) * directions(other)).sum(axis=1)
        same_class = sources >= thresholds.SAME_CLASS or targets >= thresholds.SAME_LINK
        return joinable(one, other) if same_class and (targets + offsets) / 2 >= thresholds.SAME_RELATION else None

    _, targets, offsets = cosines(links)
    joined = _agglomerate(links, (targets + offsets) / 2, thresholds.SAME_RELATION, alike_and_joinable)

    sources, _, offsets = cosines(joined)
    shapes = [(link.rules[0], _paradigm_shape(link, joined)) for link in joined]
    same_shape = np.array([[one == other for other in shapes] for one in shapes])
    other_gender = sources < thresholds.SAME_RELATION
    return _agglomerate(joined, offsets * (same_shape & other_gender), thresholds.SAME_CLASS, joinable)


def without_strays(link: Link, lexicon: Lexicon) -> Link:
    """Without the spellings that the large list shows to be of another form.

    Two rare forms can seem to share out the words, when few words have both among the candidates.
    """
    usual = np.median(lexicon.log_ratios(link.pairs))
    kept = link.rules[:1]
    for rule in link.rules[1:]:
        part = link.spelt([rule])
        as_common = abs(np.median(lexicon.log_ratios(part.pairs)) - usual) <= thresholds.RATIO
        # Beside an irregular form, the regular spelling is often another cell's: gemacht, but er macht.
        if as_common and not (rule.kind == "suf" and any(_also_takes(part, larger, lexicon) for larger in kept)):
            kept.append(rule)
    return link.spelt(kept)


def _also_takes(link: Link, rule: Rule, lexicon: Lexicon) -> bool:
    """Whether the link's sources mostly take the rule too, for a form that is not negligible beside the link's own."""
    others = link.spelt(set(link.rules) - {rule}).pairs
    fitting = others[[rule.fits(lexicon.forms[row]) for row in others[:, 0].tolist()]]
    if 2 * len(fitting) < thresholds.MIN_PAIRS:
        return False
    shares = [lexicon.share(row, rule) for row in fitting[:, 0].tolist()] / np.exp(lexicon.log_ratios(fitting))
    return bool(np.median(shares) > thresholds.NEGLIGIBLE)


def _has_two_forms(one: Link, other: Link) -> bool:
    """Whether most words of some group have a form in the other link too: machen has gemacht beside macht."""
    return any(
        2 * len(second.sources.intersection(group.pairs[:, 0].tolist())) > len(group.pairs) >= 2 * thresholds.MIN_PAIRS
        for first, second in ((one, other), (other, one))
        for group in first.groups
    )


def _paradigm_shape(link: Link, links: Sequence[Link]) -> set[Rule]:
    """The main rules of the links that most of this link's sources take part in."""
    return {other.rules[0] for other in links if 2 * len(link.sources & other.sources) > len(link.sources)}


def _may_join(one: Link, other: Link) -> bool:
    """Links that share their words stay apart, however alike: walked and walking are not spellings of one form.

    Unclear links have offsets that are mostly noise, so they join only under the same rules. A prefix's allomorphs all
    begin with one letter (in-, im-), since it is their end that adapts to the stem.
    """
    if not (one.is_clear and other.is_clear) and set(one.rules) != set(other.rules):
        return False
    prefixes = [link.rules[0].new for link in (one, other) if link.rules[0][:2] == ("pre", "")]
    if len({prefix[0] for prefix in prefixes}) > 1:
        return False
    shared = max(len(one.sources & other.sources), len(one.targets & other.targets))
    return shared <= 1 + thresholds.SHARED_WORDS * min(len(one), len(other))


def _agglomerate(
    links: Sequence[Link], table: Floats, least: float, joinable: Callable[[Link, Link], Link | None]
) -> list[Link]:
    """Agglomerative clustering, from the two links that the table finds most alike down to `least`.

    What holds them by then is joined if `joinable` gives the second, in the direction of the first.
    """
    firsts, seconds = np.nonzero(np.triu(table, 1) >= least)
    order = np.argsort(-table[firsts, seconds], kind="stable")
    joined = dict(enumerate(links))
    owner = np.arange(len(links))
    tried: set[tuple[Link, Link]] = set()
    for first, second in zip(firsts[order].tolist(), seconds[order].tolist(), strict=True):
        kept, merged = sorted([owner[first], owner[second]])
        two = joined[kept], joined[merged]
        if kept != merged and two not in tried:
            tried.add(two)
            if other := joinable(*two):
                joined[kept] = Link([*joined[kept].groups, *other.groups])
                owner[owner == merged] = kept
                del joined[merged]
    return largest_first(joined.values())
