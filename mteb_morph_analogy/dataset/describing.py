"""Describing a finished dataset's sections from reference tables. It never changes a pair or a question."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from scipy.cluster.hierarchy import DisjointSet

from mteb_morph_analogy.dataset.audit import audit
from mteb_morph_analogy.dataset.choices import Choice
from mteb_morph_analogy.dataset.features import CLASSES, FEATURES, Tags, feature, in_order, notation, unimorph_tags
from mteb_morph_analogy.dataset.kinds import choice_formats, posed
from mteb_morph_analogy.dataset.model import Dataset, Description
from mteb_morph_analogy.dataset.reference import Reference
from mteb_morph_analogy.languages import language

_Words = tuple[str, ...]

_LEAST_PAIRS = 5
_LEAST_SHARE = 0.5
"""A reading describes a relation only if most of the pairs that the tables can read have it."""
_LEADING = 0.9
"""As for purity, word classes with this share of the best one's pairs stay in question."""
_TIED = 0.8
"""Readings with this share of the commonest one's pairs differ by the tables' gaps, so markedness decides."""
_SHARED = 0.8
"""A feature that neither word changes is named if this share of the pairs have it."""
# Of the features that change together, the first here is what a linguist would call the relation.
_SALIENCE = (
    "clitic", "polarity", "degree", "possession", "voice", "verb form", "tense", "mood", "aspect", "definiteness",
    "case", "person", "number", "gender",
)  # fmt: skip


class _Change(NamedTuple):
    """What a pair does, by one reading of its words."""

    before: str
    after: str
    """The word classes."""
    lost: Tags = frozenset()
    gained: Tags = frozenset()
    """Both are empty for a derivation."""


def describe(dataset: Dataset, reference: Reference) -> Dataset:
    """The dataset with the audit's figures, and a gloss, features and a phenomenon for each section that can be read.

    A description that did not come from tables is kept.
    """
    proclitics = language(dataset.language).proclitics if dataset.language else ()
    from_tables = dataset.info.get("described_by_tables", ())
    stated = {name: own for name, own in dataset.descriptions.items() if any(own) and name not in from_tables}
    found = {
        name: description
        for name, relations in relations_by_section(dataset).items()
        if name not in stated and (description := _describe_relations(relations, reference, proclitics))
    }
    info = {**dataset.info, "audit": audit(dataset, reference).to_dict(), "described_by_tables": list(found)}
    return replace(dataset, descriptions=stated | found, info=info)


def describe_pairs(pairs: Sequence[_Words], reference: Reference, proclitics: Sequence[str] = ()) -> Description | None:
    """The commonest reading of some pairs; None if the tables give no clear one."""
    classes = _leading_classes(pairs, reference, proclitics)
    readings = [
        {change: tags for change, tags in _readings(pair, reference, proclitics).items() if change[:2] in classes}
        for pair in pairs
    ]
    counts = Counter(change for own in readings for change in own)
    most = max(counts.values(), default=0)
    if most < max(_LEAST_PAIRS, _LEAST_SHARE * sum(map(bool, readings))):
        return None
    # Some tables also list participles and comparatives as derived words; there the inflection names the relation.
    inflections = Counter(
        {c: count for c, count in counts.items() if (c.lost or c.gained) and count >= _LEAST_SHARE * most}
    )
    counts = inflections or counts
    tied = (change for change, count in counts.items() if count >= _TIED * max(counts.values()))
    change = min(
        tied, key=lambda c: (_markedness(c.lost | c.gained), -counts[c], *c[:2], sorted(c.lost), sorted(c.gained))
    )
    shared = Counter(tag for own in readings for tag in own.get(change, ()))
    return _worded(change, frozenset(tag for tag, count in shared.items() if count >= _SHARED * counts[change]))


def _describe_relations(
    relations: Sequence[Sequence[_Words]], reference: Reference, proclitics: Sequence[str]
) -> Description | None:
    """One relation, or the two that a section contrasts if the tables can tell them apart."""
    found = [own for pairs in relations if (own := describe_pairs(pairs, reference, proclitics))]
    if len(set(found)) < len(relations):
        return None
    glosses, features, phenomena = zip(*found, strict=True)
    return Description(" vs ".join(glosses), " vs ".join(features), ", ".join(dict.fromkeys(phenomena)))


def relations_by_section(dataset: Dataset) -> dict[str, list[list[_Words]]]:
    """The pairs of each relation that a section asks about."""
    by_section: dict[str, list[Choice]] = defaultdict(list)
    for choice in (choice for method in choice_formats() for choice in posed(dataset, method)):
        if all(len(words) == 2 for words in (choice.shown, *choice.options)):
            by_section[choice.section].append(choice)
    of_analogies: dict[str, list[list[_Words]]] = {
        section.name: [[pair[:2] for pair in section.pairs]] for section in dataset.sections
    }
    of_choices = {}
    for name, choices in by_section.items():
        # In a section named "FIRST vs SECOND", the relations are described in that order.
        second = set(of_analogies.get(name.rpartition(" vs ")[2], [[]])[0])
        of_choices[name] = sorted(_relations(choices), key=lambda pairs: len(second.intersection(pairs)))
    return of_choices | of_analogies


def _relations(choices: Sequence[Choice]) -> list[list[_Words]]:
    """Two, where a section holds both twins, as a contrast does."""
    linked = DisjointSet(pair for choice in choices for pair in (choice.shown, *choice.options))
    twins: dict[frozenset[_Words], set[_Words]] = defaultdict(set)
    for choice in choices:
        linked.merge(choice.shown, choice.options[choice.answer])
        twins[frozenset(choice.options)].add(choice.options[choice.answer])
    opposed = [sorted(rights)[:2] for rights in twins.values() if len(rights) > 1]
    if not opposed:
        return [list(dict.fromkeys(pair for c in choices for pair in (c.shown, c.options[c.answer])))]
    # Pairs that are opposed to one relation are both of the other.
    other: dict[_Words, _Words] = {}
    for first, second in (*opposed, *(couple[::-1] for couple in opposed)):
        linked.merge(other.setdefault(linked[first], second), second)
    largest = max(opposed, key=lambda couple: min(map(linked.subset_size, couple)))
    return [sorted(linked.subset(pair)) for pair in largest]


def _leading_classes(pairs: Sequence[_Words], reference: Reference, proclitics: Sequence[str]) -> set[tuple[str, str]]:
    """The word classes that fit about the most pairs. A table of verbs must not describe nouns by their homographs."""

    def classes(word: str) -> set[str]:
        analyses = (own for host in reference.hosts(word, proclitics).values() for own in reference.forms.get(host, ()))
        return {unimorph_tags(analysis.label)[0] for analysis in analyses} - {""}

    known = []
    for source, target in pairs:
        as_lemma = {
            unimorph_tags(own.label)[0] for own in reference.forms.get(target.lower(), ()) if own.stem == source.lower()
        }
        if (first := classes(source) | as_lemma - {""}) and (second := classes(target)):
            known.append((first, second))
    counts = Counter(both for first, second in known for both in product(first, second))
    # A change of class does not outvote staying in one, since some tables take any word in -er for a noun.
    best = {
        same: max((n for both, n in counts.items() if (both[0] == both[1]) == same), default=0)
        for same in (True, False)
    }
    least = _LEAST_SHARE * len(known)
    return {both for both, count in counts.items() if count >= max(_LEADING * best[both[0] == both[1]], least)}


def _readings(pair: _Words, reference: Reference, proclitics: Sequence[str]) -> dict[_Change, Tags]:
    """Each change that the pair may be, with the least marked features that its words then share."""
    shared: dict[_Change, list[Tags]] = defaultdict(list)
    for (first_clitic, a), (second_clitic, b) in product(*(reference.hosts(word, proclitics).items() for word in pair)):
        clitics = [frozenset([f"Proclitic={clitic}"] if clitic else ()) for clitic in (first_clitic, second_clitic)]
        for change, tags in _changes(a, b, clitics, reference):
            shared[change].append(tags)
    return {change: min(own, key=lambda t: (_markedness(t), -len(t), sorted(t))) for change, own in shared.items()}


def _changes(a: str, b: str, clitics: list[Tags], reference: Reference) -> Iterator[tuple[_Change, Tags]]:
    for x, y in product(reference.forms.get(a, ()), reference.forms.get(b, ())):
        (before, first), (after, second) = unimorph_tags(x.label), unimorph_tags(y.label)
        first, second = first | clitics[0], second | clitics[1]
        if not (before and after):
            continue
        if x.stem == y.stem and x.source == y.source and before == after and first != second:
            yield _Change(before, after, first - second, second - first), first & second
        # Many adjectives are also listed as adverbs, from which little is derived.
        elif (x.stem, y.stem) == (a, b) and b in reference.links.get(a, ()) and not any(clitics) and before != "ADV":
            yield _Change(before, after), frozenset()
    # Some tables give a lemma no row of its own.
    for y in reference.forms.get(b, ()):
        after, second = unimorph_tags(y.label)
        listed = any(x.source == y.source and unimorph_tags(x.label)[0] == after for x in reference.forms.get(a, ()))
        if y.stem == a != b and after and second and not listed and not any(clitics):
            lemma = frozenset({"N": ["SG"], "V": ["NFIN"]}.get(after, []))
            if second != lemma:
                yield _Change(after, after, lemma - second, second - lemma), lemma & second


def _markedness(tags: Tags) -> int:
    return sum(feature(tag).markedness for tag in tags)


def _worded(change: _Change, shared: Tags) -> Description:
    before, after, lost, gained = change
    features = f"{notation(before, shared | lost)} > {notation(after, shared | gained)}"
    if not (lost or gained):
        return Description(f"{CLASSES[after]} derived from {CLASSES[before]}", features, "derivation")

    marked = [tag for tag in shared if tag in FEATURES and feature(tag).markedness]
    words = f"{CLASSES[after]} ({_named(marked)})" if marked else CLASSES[after]
    clitics = gained - FEATURES.keys()
    gloss = f"{_named(gained - clitics)} of {words}" if gained - clitics else words
    gloss += f" {_named(clitics)}" if clitics else ""
    if _markedness(lost) or not gained:
        gloss += f", from the {'form ' * lost.isdisjoint(FEATURES)}{_named(lost)}"
    return Description(gloss, features, _phenomenon(change))


def _phenomenon(change: _Change) -> str:
    """By the marked features that are gained, or else those that are lost."""
    gained, lost = ([tag for tag in tags if feature(tag).markedness] for tags in (change.gained, change.lost))
    telling = gained or change.gained & {"NFIN"} or lost or change.gained & {"3"} or change.gained | change.lost
    return min((feature(tag).phenomenon for tag in telling), key=_SALIENCE.index)


def _named(tags: Tags | list[str]) -> str:
    """Indicative, active and affirmative go without saying, unless nothing else is said."""
    telling = [tag for tag in tags if tag not in ("IND", "ACT", "POS")] or tags
    return " ".join(feature(tag).gloss for tag in in_order(telling))
