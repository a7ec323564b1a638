"""The spelling rule that leads from one word to another."""

import unicodedata
from collections.abc import Sequence
from difflib import Match, SequenceMatcher

from mteb_morph_analogy.induction.rules import KEPT, ROOT, Rule
from mteb_morph_analogy.languages import Language

_STEM = 3
"""So many letters in common are a stem. Fewer are often shared by accident, as the -en of machen and machten."""


def rule_between(source: str, target: str, language: Language) -> Rule:
    """The rule of any pair: a plain prefix or suffix rule wherever that leaves the stem whole.

    >>> pairs = ["city cities", "Sohn Söhne", "machen gemacht", "go went"]
    >>> [str(rule_between(*pair.split(), Language("mul", "Several"))) for pair in pairs]
    ['suf:y:ies', 'alt:-o-:-ö-e', 'circ:-en:ge-t', 'irr:go:went']
    """
    old, new = language.form(source), language.form(target)
    if new.startswith(old):
        return Rule("suf", "", new[len(old) :])
    if new.endswith(old):
        return Rule("pre", "", new[: -len(old)])
    shared = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()[:-1]
    if language.templates and len(shared) > 1 and _letters(shared) in (len(ROOT), len(ROOT) + 1):
        return _template(old, new, shared)
    kept = _stem(old, new, shared)
    if 2 * _letters(kept) < min(len(old), len(new)):
        return Rule("irr", old, new)
    same_start = kept[0].a == kept[0].b == 0
    if len(kept) == 1:
        i, j, size = kept[0]
        if same_start:
            return Rule("suf", old[size:], new[size:])
        if old[i:] == new[j:]:
            return Rule("pre", old[:i], new[:j])
    if not same_start and _letters(kept) < _STEM:
        return Rule("irr", old, new)
    return Rule("alt" if same_start else "circ", *_patterns(old, new, kept, [KEPT] * len(kept)))


def _letters(stretches: Sequence[Match]) -> int:
    return sum(stretch.size for stretch in stretches)


def _stem(old: str, new: str, shared: Sequence[Match]) -> list[Match]:
    """Those of the shared stretches that belong to the stem, and are not letters that two affixes have in common."""
    kept: list[Match] = []
    for stretch in shared:
        if not kept:
            belongs = stretch.a == 0 or stretch.size > 1
        elif _letters(kept) < _STEM:
            belongs = stretch.size > 1 or stretch is shared[-1] or _alternates(old, new, kept[-1], stretch)
        else:
            belongs = stretch.size >= _STEM or _alternates(old, new, kept[-1], stretch)
        if belongs:
            kept.append(stretch)
    return kept


def _alternates(old: str, new: str, before: Match, after: Match) -> bool:
    """Whether one letter is exchanged between two stretches: for its accented form, or well inside the word."""
    was, now = old[before.a + before.size : after.a], new[before.b + before.size : after.b]
    if not len(was) == len(now) == 1:
        return False
    return after.size > 1 or unicodedata.normalize("NFD", was)[0] == unicodedata.normalize("NFD", now)[0]


def _template(old: str, new: str, shared: Sequence[Match]) -> Rule:
    root = [Match(i + step, j + step, 1) for i, j, size in shared for step in range(size)]
    return Rule("inf", *_patterns(old, new, root, [str(number + 1) for number in range(len(root))]))


def _patterns(old: str, new: str, kept: Sequence[Match], marks: Sequence[str]) -> tuple[str, str]:
    """Both words, with a mark in the place of each kept stretch."""
    for (i, j, size), mark in reversed(list(zip(kept, marks, strict=True))):
        old, new = old[:i] + mark + old[i + size :], new[:j] + mark + new[j + size :]
    return old, new
