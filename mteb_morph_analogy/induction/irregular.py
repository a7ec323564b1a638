"""Filling the gaps in paradigms with forms whose spelling is too rare to make a rule."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from mteb_morph_analogy.arrays import Floats, Indices, unit
from mteb_morph_analogy.induction import thresholds
from mteb_morph_analogy.induction.grammar import Spaces, backwards, describe, likeness
from mteb_morph_analogy.induction.groups import Group, Link, as_group, inflections
from mteb_morph_analogy.induction.lexicon import Lexicon
from mteb_morph_analogy.induction.rules import Rule
from mteb_morph_analogy.induction.spelling import rule_between

_BLOCK = 10_000


def complete(
    relations: Sequence[Link], links: Sequence[Link], neighbours: Indices, spaces: Spaces, lexicon: Lexicon
) -> list[Link]:
    """Add to each inflection the neighbours that behave as its pairs do, and whose source has no such form yet.

    `links` are all that were found, the indirect ones too. A pair that is more like one of those is left alone.
    """
    pairs = np.concatenate([neighbours, neighbours[:, ::-1]])
    fitting = _fitting(relations, links, pairs, spaces)
    parts = [part for link, own in zip(relations, fitting, strict=True) for part in _without_second_form(link, own)]
    if len(parts) > len(relations):
        relations, fitting = parts, _fitting(parts, links, pairs, spaces)

    inflecting = [link for link, inflects in zip(relations, inflections(relations), strict=True) if inflects]
    regular: set[int] = set().union(*(link.targets for link in inflecting))
    bases: set[int] = set().union(*(link.sources for link in inflecting))
    completed = []
    for link, own in zip(relations, fitting, strict=True):
        if siblings := [other for other in relations if other is not link and link.shares_sources(other)]:
            own = own[np.isin(own[:, 0], np.concatenate([other.pairs[:, 0] for other in siblings]))]
        gaps = _gaps(link, own[~np.isin(own[:, 1], list(regular))], bases, spaces, lexicon) if len(own) else []
        completed.append(Link([*link.groups, *_as_groups(gaps, spaces.grammar, lexicon)]))
    return completed


def _fitting(relations: Sequence[Link], links: Sequence[Link], pairs: Indices, spaces: Spaces) -> list[Indices]:
    """For each inflection, the pairs that are like one of its groups, and like no other group more; the best first."""
    inflects = inflections(relations)
    own = [(n, group) for n, link in enumerate(relations) for group in _ample(link) if inflects[n]]
    if not (own and len(pairs)):
        return [pairs[:0]] * len(relations)
    owners, centres = np.array([n for n, _ in own]), np.array([group.centre for _, group in own])
    everything = np.array([group.centre for link in (*links, *relations) for group in _ample(link)])
    rivals = np.concatenate([everything, backwards(everything)])

    blocks = np.array_split(pairs, len(pairs) // _BLOCK + 1)
    good = [likeness(describe(spaces.grammar, block), centres).max(axis=1) >= thresholds.IRREGULAR for block in blocks]
    pairs = pairs[np.concatenate(good)]
    described = describe(spaces.grammar, pairs)
    fits = likeness(described, centres)
    nearest, fit = fits.argmax(axis=1), fits.max(axis=1)
    all_sides_alike = np.einsum("psa,psa->ps", described, unit(centres[nearest])).min(axis=1) >= thresholds.ALIKE
    unrivalled = fit >= likeness(described, rivals).max(axis=1) - thresholds.NEGLIGIBLE
    order = np.argsort(-fit - spaces.closeness(pairs), kind="stable")
    order = order[(all_sides_alike & unrivalled)[order]]
    return [pairs[order[owners[nearest[order]] == number]] for number in range(len(relations))]


def _ample(link: Link) -> list[Group]:
    return [group for group in link.groups if len(group.pairs) >= thresholds.MIN_PAIRS]


def _without_second_form(link: Link, fitting: Indices) -> list[Link]:
    """Set apart a spelling whose sources mostly have another form that fits too: taken is no past, beside took."""
    with_another = {source for source, target in fitting.tolist() if target not in link.targets}
    apart = []
    for rule in link.rules[1:]:
        part = link.spelt([rule])
        if 2 * len(with_another & part.sources) > len(part) >= thresholds.MIN_PAIRS:
            apart.append(rule)
    return [link.spelt(set(link.rules).difference(apart)), link.spelt(apart)] if apart else [link]


def _gaps(link: Link, fitting: Indices, bases: set[int], spaces: Spaces, lexicon: Lexicon) -> list[tuple[int, int]]:
    """The best form for each source that lacks one. A word with forms of its own is none, unless a rule makes it."""
    taken = link.sources | link.targets
    changes_start = any(rule.kind in ("pre", "circ", "inf") for rule in link.rules)
    found = []
    for source, target in fitting.tolist():
        old, new = lexicon.forms[source], lexicon.forms[target]
        if source in taken or target in taken or not (old[0] == new[0] or changes_start):
            continue
        if rule_between(old, new, lexicon.language) in link.rules or (
            target not in bases and _is_irregular_form(source, target, link, spaces, lexicon)
        ):
            found.append((source, target))
            taken |= {source, target}
    return found


def _is_irregular_form(source: int, target: int, link: Link, spaces: Spaces, lexicon: Lexicon) -> bool:
    """For a spelling that the link does not have yet. The more irregular it is, the closer in meaning it must be."""
    edits = _edits(lexicon.forms[source], lexicon.forms[target], link.rules)
    if edits > thresholds.FREE_EDITS and source >= thresholds.COMMON_WORDS:
        return False
    least = spaces.near + thresholds.CLOSER_PER_EDIT * edits
    close = spaces.meaning[source] @ spaces.meaning[target] >= least
    return close and not _has_regular_partner(source, target, link.rules, lexicon)


def _edits(source: str, target: str, rules: Sequence[Rule]) -> int:
    """How many letters set a form apart from its source, beyond those that one of the suffix rules changes."""
    common = sum(block.size for block in SequenceMatcher(None, source, target, autojunk=False).get_matching_blocks())
    lost, gained = len(source) - common, len(target) - common
    regular = [(0, 0)]
    for rule in rules:
        if rule.kind == "suf" and source.endswith(rule.old):
            if target.endswith(rule.new[-1:]):
                regular.append((len(rule.old), len(rule.new)))
            elif rule == rules[0]:  # singen:sang drops the ending that sagen:sagte drops, and adds none
                regular.append((len(rule.old), 0))
    return min(max(lost - old, gained - new, 0) + (lost > old and gained > new) for old, new in regular)


def _has_regular_partner(source: int, target: int, rules: Sequence[Rule], lexicon: Lexicon) -> bool:
    """Whether a rule gives the source a commoner form than the target, or makes the target from another word."""
    ratio = np.exp(lexicon.log_frequencies[target] - lexicon.log_frequencies[source])
    old, new = lexicon.forms[source], lexicon.forms[target]
    return any(
        lexicon.share(source, rule) > ratio or lexicon.share(target, rule.inverse()) > thresholds.PARENT_SHARE
        for rule in rules
        if old.removesuffix(rule.old) + rule.new != new and rule.new + old.removeprefix(rule.old) != new
    )


def _as_groups(pairs: Sequence[tuple[int, int]], grammar: Floats, lexicon: Lexicon) -> list[Group]:
    by_rule = defaultdict(list)
    for source, target in pairs:
        by_rule[rule_between(lexicon.words[source], lexicon.words[target], lexicon.language)].append((source, target))
    return [as_group(rule, np.array(own), grammar) for rule, own in by_rule.items()]
