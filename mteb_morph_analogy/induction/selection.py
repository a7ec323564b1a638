"""Which links from a base form are morphology worth asking about, and in which order."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from mteb_morph_analogy.induction import thresholds
from mteb_morph_analogy.induction.groups import Link, inflections, largest_first
from mteb_morph_analogy.induction.lexicon import Lexicon
from mteb_morph_analogy.induction.rules import AFFIX_KINDS, Rule

_LARGE_RELATION = 3_000
"""Pairs. Beyond 30,000 candidates, mostly nouns are added, which must not make the other word classes seem minor."""
_TEMPLATE_SECTIONS = 4
"""Templates have few pairs beside clitics, but they are a Semitic language's core, so this many go first."""


def select(links: Sequence[Link], lexicon: Lexicon) -> list[Link]:
    """The links that become relations, the core of the morphology first."""
    links = _ample([_unambiguous(link) for link in links])
    links = _of_major_bases([link for link in links if _is_affixation(link, lexicon)])
    links = _ample(_by_affix(links, lexicon))
    links = [link for i, link in enumerate(links) if not any(_repeats(link, larger) for larger in links[:i])]
    return _varied(links, lexicon)


def _ample(links: Sequence[Link]) -> list[Link]:
    return largest_first(link for link in links if len(link) >= thresholds.MIN_PAIRS)


def _unambiguous(link: Link) -> Link:
    """The pairs that leave a question one right answer: neither word is in another pair of the link."""
    uses = np.bincount(link.pairs.ravel())
    groups = (group._replace(pairs=group.pairs[(uses[group.pairs] == 1).all(axis=1)]) for group in link.groups)
    return Link([group for group in groups if len(group.pairs)])


def _is_affixation(link: Link, lexicon: Lexicon) -> bool:
    """Not so for compounds (Stadt-bahn), respellings (colour:color) and rhymes (talks:walks)."""
    kind, old, new = rule = link.rules[0]
    if kind == "pre":  # two roots before the same run of suffixes look like prefixes: Turkish ol-acak, yap-acak
        sample = link.commonest(2 * thresholds.SAMPLE)[:, 0].tolist()
        if 2 * len({lexicon.forms[row][: len(old) + thresholds.MIN_STEM] for row in sample}) < len(sample):
            return False
    if link.is_clear and len(link) >= thresholds.LARGE:
        return True
    if link.is_clear and (kind not in ("pre", "circ") or lexicon.language.templates):
        return not rule.respells()
    if old or kind not in AFFIX_KINDS:
        return False
    if kind == "suf":
        return len(new) > 1
    is_word = new in lexicon.rows and (
        len(new) > thresholds.MIN_STEM or lexicon.rows[new] < thresholds.COMMON_WORDS / 10
    )
    return new in lexicon.language.proclitics or not is_word


def _of_major_bases(links: Sequence[Link]) -> list[Link]:
    """A form that is the source of few pairs is no base. It is one whose own base was not found (pueda:puedo)."""
    if not links:
        return []
    starts = np.array([link.start for link in links])
    pairs_from = (starts @ starts.T >= thresholds.SAME_LINK) @ np.array(list(map(len, links)))
    least = thresholds.MINOR_BASE * min(len(links[0]), _LARGE_RELATION)
    return [link for link, count in zip(links, pairs_from, strict=True) if count >= least]


def _by_affix(links: Sequence[Link], lexicon: Lexicon) -> list[Link]:
    """Split each derivation by its affixes: -ness and -ity do the same work, but they are two morphemes.

    A derivation is a link that only some words have, and whose targets are like the bases of a paradigm. It leads to
    the longer word, however common that is.
    """
    if not links:
        return []
    starts = np.array([link.start for link in links])
    found = []
    for link, inflects in zip(links, inflections(links), strict=True):
        if inflects or (starts @ link.end).max() < thresholds.ALIKE:
            found.append(link)
            continue
        link = link if lexicon.added_letters(link.pairs).mean() >= 0 else link.reversed()
        affixes: list[list[Rule]] = []
        for rule in (rule for rule in link.rules if len(rule.new) > len(rule.old)):
            if (own := next((own for own in affixes if _one_affix(own[0], rule)), None)) is None:
                affixes.append(own := [])
            own.append(rule)
        found += map(link.spelt, affixes)
    return found


def _one_affix(first: Rule, second: Rule) -> bool:
    """Whether two rules add much the same letters, as -ion and -ation do, or -lık and -lik."""
    if "inf" in (first.kind, second.kind):
        return first.new == second.new
    short, long = sorted([first.new, second.new], key=len)
    return long.endswith(short[-2:]) or SequenceMatcher(None, short, long).ratio() > 0.5


def _repeats(link: Link, larger: Link) -> bool:
    """Whether a link is a larger one's morpheme on other words, such as a noun's case on adjectives."""
    if link.rules[0] == larger.rules[0] and link.rules[0][:2] == ("pre", ""):
        return True
    _, targets, offsets = (link.directions * larger.directions).sum(axis=1)
    if (targets + offsets) / 2 < thresholds.ALIKE or link.start @ larger.start >= thresholds.SAME_GRAMMAR:
        return False
    return len(link.spelt(larger.rules)) > thresholds.GOOD_MANY * len(link)


def _varied(links: Sequence[Link], lexicon: Lexicon) -> list[Link]:
    """Large, clear links first, with word classes, prefixes and clitics taking turns."""
    merit = np.array([len(link) ** 0.5 * link.agreement**2 for link in links])
    with_templates = [i for i, link in enumerate(links) if _has_templates(link)][:_TEMPLATE_SECTIONS]
    merit[with_templates] += merit.max(initial=0)
    kinds = [_kind(link, lexicon) for link in links]
    waiting, ordered = list(range(len(links))), []
    while waiting:
        waiting.remove(best := max(waiting, key=merit.__getitem__))
        ordered.append(links[best])
        for other in waiting:
            same_class = kinds[best] == "clitic" or links[best].start @ links[other].start >= thresholds.ALIKE
            if same_class and kinds[other] == kinds[best]:
                merit[other] *= thresholds.TURN
    return ordered


def _has_templates(link: Link) -> bool:
    return len(link.spelt(rule for rule in link.rules if rule.kind == "inf")) >= 2 * thresholds.MIN_PAIRS


def _kind(link: Link, lexicon: Lexicon) -> str:
    kind, old, new = link.rules[0]
    clitics = {"pre": lexicon.language.proclitics, "suf": lexicon.language.enclitics}.get(kind, ())
    return "clitic" if clitics and {old, new} <= {"", *clitics} else "prefix" if kind == "pre" else "other"
