"""Keeping the links that lead from a base form in one step."""

from collections.abc import Iterable, Sequence

import numpy as np

from mteb_morph_analogy.arrays import unit
from mteb_morph_analogy.induction import thresholds
from mteb_morph_analogy.induction.groups import Group, Link, inflections, largest_first
from mteb_morph_analogy.induction.lexicon import Lexicon
from mteb_morph_analogy.induction.rules import Rule


def direct(links: Sequence[Link], lexicon: Lexicon) -> list[Link]:
    """Of links that are read from their more basic form, those that start at a base and reach forms of their own."""
    accepted: list[Link] = []
    for link in largest_first(_from_underived(links, lexicon)):
        larger = [other for other in accepted if other.is_clear]
        own = Link([group for group in link.groups if not _is_reached(group, larger, lexicon)])
        if len(own) >= max(thresholds.MIN_PAIRS, len(link) / 2) and not _starts_at_a_form(own, larger):
            accepted.append(own)
    return accepted


def _from_underived(links: Sequence[Link], lexicon: Lexicon) -> Iterable[Link]:
    """Without the groups whose sources another link makes, as it makes walked in walked:walking."""
    ends = np.array([link.end for link in links])
    sizes = np.array([len(link) * link.changes_grammar for link in links])
    for link in links:
        starts = unit(np.array([link.centre[0], *(group.centre[0] for group in link.groups)]))
        leads_here = (ends @ starts.T >= thresholds.SAME_FORM).any(axis=1) & (sizes >= thresholds.GOOD_MANY * len(link))
        derived = _made_by(
            [links[i] for i in np.flatnonzero(leads_here).tolist() if links[i] is not link], link, lexicon
        )
        own = Link([group for group in link.groups if not _mostly_from(group, derived)])
        if len(own) >= max(thresholds.MIN_PAIRS, thresholds.GOOD_MANY * len(link)):
            yield own


def _mostly_from(group: Group, rows: set[int]) -> bool:
    return len(rows.intersection(group.pairs[:, 0].tolist())) >= thresholds.DERIVED * len(group.pairs)


def _made_by(earlier: Sequence[Link], link: Link, lexicon: Lexicon) -> set[int]:
    """The link's sources that the earlier links make from other words.

    Where one makes a good many of them, it is taken to make those too whose own source is only in the large list.
    """
    made: set[int] = set()
    for other in earlier:
        own = link.sources & other.targets
        made |= own
        if len(own) >= thresholds.GOOD_MANY * len(link.sources):
            made |= _made_by_rules(other.rules, link.sources - made, thresholds.PARENT_SHARE, lexicon)
    return made


def _made_by_rules(rules: Iterable[Rule], rows: set[int], least: float, lexicon: Lexicon) -> set[int]:
    undoing = [rule.inverse() for rule in rules]
    return {row for row in rows if any(lexicon.share(row, rule) > least for rule in undoing)}


def _is_reached(group: Group, larger: Sequence[Link], lexicon: Lexicon) -> bool:
    """Whether a larger link makes most targets from other words, as the plural makes players from player."""
    own = Link([group])
    rivals = [link for link in larger if link.end @ own.end >= thresholds.SAME_RELATION]
    reached: set[int] = set().union(*(own.targets & link.targets for link in rivals))
    other_rules = {rule for link in rivals for rule in link.rules} - {group.rule}
    reached |= _made_by_rules(other_rules, own.targets - reached, thresholds.NEGLIGIBLE, lexicon)
    return 2 * len(reached) > len(own.targets)


def _starts_at_a_form(link: Link, larger: Sequence[Link]) -> bool:
    """Whether the sources are more like the forms that larger inflections lead to than like any base."""
    if not larger:
        return False
    like_base, like_form = (np.array([other.directions[:2] for other in larger]) @ link.start).T
    return bool(like_form[inflections(larger)].max(initial=0) > max(like_base.max(), thresholds.SAME_LINK))
