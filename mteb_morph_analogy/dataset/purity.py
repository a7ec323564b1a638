"""How far the pairs of a section have one grammatical meaning, by reference morphology."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from mteb_morph_analogy.dataset.model import Pair
from mteb_morph_analogy.dataset.reference import Analysis, Reference

_MIN_PAIRS = 5
_MIN_SHARE = 0.2
_DERIVED = "derivation"
_INFLECTED = "inflection"
# The three open classes in the notations of UniMorph, Universal Dependencies, Penn, EAGLES and dictionaries.
_CLASSES = {
    "verb": re.compile(r"V|V\.\w+|VERB|AUX|VB[DGNPZ]?|pos:verb|فعل"),
    "adjective": re.compile(r"A|ADJ|JJ[RS]?|pos:adj|ת"),
    "noun": re.compile(r"N|NOUN|PROPN|NNP?S?|pos:noun|اسم|ע"),
}
_POSITIONAL = re.compile(r"[A-Z][A-Z0-9]{4,}")


@dataclass(frozen=True)
class Purity:
    """A section's commonest reading in one source."""

    share: float
    source: str
    reading: str
    matching: int
    """The pairs that have that reading."""
    read: int
    """The pairs that have any reading in that source."""
    other_kind: int
    """Further pairs, which only other sources read, and as another part of speech or process."""
    verdicts: Sequence[bool | None]
    """For each pair, whether it has that reading; None if the tables cannot tell."""


class _Reading(NamedTuple):
    source: str
    kind: str
    """Derivation, or the class of word that is inflected. This alone compares across sources."""
    word_class: str
    """The second word's."""
    tags: tuple[frozenset[str], frozenset[str]]
    label: str
    """Empty if the words are linked, but no one source has features for both."""


def purity(pairs: Sequence[Pair], reference: Reference, proclitics: Sequence[str]) -> Purity | None:
    """The share of pairs with the commonest reading, or None if no source reads enough of them."""
    readings = [list(_readings(pair, reference, proclitics)) for pair in pairs]
    leading = _of_leading_kinds(readings)
    covered, telling = _coverage(readings), _coverage(leading)
    usable = [
        name for name, count in telling.items() if count >= _MIN_PAIRS and covered[name] >= _MIN_SHARE * len(pairs)
    ]
    if not usable:
        return None
    source = max(usable, key=lambda name: telling[name] * (0.5 if name in reference.treebanks else 1))
    own = _in_source(readings, source)
    best = _commonest(_in_source(leading, source), _unmarked(own) if source in reference.treebanks else frozenset())
    kind = next(iter(best.values())).kind

    # A table of verbs would find any section pure, so the pairs that it lacks are told by kind in the other sources.
    alike = sum(any(_agree(r.kind, kind) for r in found) for found in own)
    outside = [_fits(found, kind) for found, mine in zip(readings, own, strict=True) if found and not mine]
    share = len(best) / alike * (alike + sum(outside)) / (covered[source] + len(outside))
    label = Counter(r.label for r in best.values()).most_common(1)[0][0]
    verdicts = [
        i in best if mine else None if not found or _fits(found, kind) else False
        for i, (found, mine) in enumerate(zip(readings, own, strict=True))
    ]
    return Purity(share, source, label, len(best), covered[source], outside.count(False), verdicts)


def _of_leading_kinds(readings: list[list[_Reading]]) -> list[list[_Reading]]:
    """The readings of the kinds that fit about the most pairs, so that a few homographs never choose the source."""
    counts = {kind: sum(_fits(found, kind) for found in readings) for kind in (*_CLASSES, _DERIVED)}
    kinds = [kind for kind, count in counts.items() if count >= 0.9 * max(counts.values())]
    return [[r for r in found if any(_agree(r.kind, kind) for kind in kinds)] for found in readings]


def _coverage(readings: list[list[_Reading]]) -> Counter[str]:
    return Counter(source for found in readings for source in sorted({r.source for r in found if r.label}))


def _in_source(readings: list[list[_Reading]], source: str) -> list[list[_Reading]]:
    return [[r for r in found if r.source == source and r.label] for found in readings]


def _commonest(readings: list[list[_Reading]], unmarked: frozenset[str]) -> dict[int, _Reading]:
    """For each pair that has the commonest change of features, its reading with that change.

    What both words share, such as a noun's gender, is no part of a change. A pair that changes more, as when
    a table adds a note to some plurals, has the lesser change too.
    """
    holders: dict[tuple[str, str, frozenset[str], frozenset[str]], dict[int, _Reading]] = defaultdict(dict)
    for i, found in enumerate(readings):
        for r in found:
            before, after = r.tags
            holders[r.kind, r.word_class, before - after - unmarked, after - before - unmarked].setdefault(i, r)
    best: dict[int, _Reading] = {}
    for (*group, lost, gained), exact in holders.items():
        wider = (
            pairs
            for (*other, more_lost, more_gained), pairs in holders.items()
            if gained and other == group and lost <= more_lost and gained <= more_gained
        )
        best = max(best, {i: r for pairs in (*wider, exact) for i, r in pairs.items()}, key=len)
    return best


def _fits(readings: list[_Reading], kind: str) -> bool:
    """Whether a pair may be of a kind. A bare link to a lemma counts only if no source gives the class of word."""
    classed = any(r.kind in _CLASSES for r in readings)
    return any(_agree(r.kind, kind) for r in readings if not (classed and r.kind == _INFLECTED))


def _agree(kind: str, other: str) -> bool:
    return kind == other or (_INFLECTED in (kind, other) and _DERIVED not in (kind, other))


def _unmarked(readings: list[list[_Reading]]) -> frozenset[str]:
    """The tags in which one spelling's readings differ, such as the case of German plurals.

    A treebank shows each word with whichever of them its text happens to have; a paradigm would list them all.
    """
    varying: Counter[str] = Counter()
    for found in readings:
        alike = ((a, b) for a, b in combinations(found, 2) if a.kind == b.kind)
        varying.update({tag for a, b in alike for x, y in zip(a.tags, b.tags, strict=True) for tag in x ^ y})
    return frozenset(tag for tag, count in varying.items() if count > max(1, 0.1 * sum(map(bool, readings))))


def _readings(pair: Pair, reference: Reference, proclitics: Sequence[str]) -> Iterator[_Reading]:
    hosts = (reference.hosts(word, proclitics).items() for word in pair[:2])
    for (clitic_a, a), (clitic_b, b) in product(*hosts):
        clitics = [frozenset([f"Proclitic={clitic}"] if clitic else ()) for clitic in (clitic_a, clitic_b)]
        arrow = f"{clitic_a and clitic_a + '+'}{{}} > {clitic_b and clitic_b + '+'}{{}}"
        for x, y in product(*([Analysis(word, "", ""), *reference.forms.get(word, ())] for word in (a, b))):
            (_, tags_x), (own_class, tags_y) = _parse(x.label), _parse(y.label)
            label = arrow.format(x.label, y.label) if x.label and y.label and x.source == y.source else ""
            if not (x.source or y.source):
                continue
            if x.stem == y.stem:
                kind = own_class or _INFLECTED
                yield _Reading(x.source, kind, own_class, (tags_x | clitics[0], tags_y | clitics[1]), label)
            elif y.stem in reference.links.get(x.stem, ()):
                yield _Reading(x.source, _DERIVED, own_class, (clitics[0], clitics[1]), label)
        for source, affix_a, affix_b in _derivations(a, b, reference):
            label = arrow.format(affix_a or "base", affix_b or "base") if affix_a or affix_b else ""
            tags = clitics[0] | {affix_a}, clitics[1] | {affix_b}
            yield _Reading(f"{source} derivations", _DERIVED, "", tags, label)


def _derivations(a: str, b: str, reference: Reference) -> Iterator[tuple[str, str, str]]:
    """The source, and the affix of each word, where one is derived from the other or both from a third."""
    from_a, from_b = ([Analysis(word, "", ""), *reference.bases.get(word, ())] for word in (a, b))
    for x, y in product(from_a, from_b):
        if a != b and x.stem == y.stem and len({x.source, y.source} - {""}) == 1:
            yield x.source or y.source, x.label, y.label


def word_class(features: str) -> str:
    """Noun, verb, adjective or nothing, from features in any of the known notations."""
    return _parse(features)[0]


@cache
def _parse(features: str) -> tuple[str, frozenset[str]]:
    """The class of word and the tags. In a positional tag such as NCFP000, each letter is one."""
    tags = re.split(r"[;|+]", features)
    heads = tags
    if _POSITIONAL.fullmatch(features) and features not in ("PROPN", "CCONJ", "SCONJ"):
        heads, tags = [features[0]], [f"{i}{letter}" for i, letter in enumerate(features)]
    found = (name for name, pattern in _CLASSES.items() if any(map(pattern.fullmatch, heads)))
    return next(found, ""), frozenset(tags)
