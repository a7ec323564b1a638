"""How senses bear on each other: word families, chains of rules, and rival spellings of one relation."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mteb_morph_analogy.arrays import Floats, Indices, unit
from mteb_morph_analogy.induction.findings import Sense
from mteb_morph_analogy.induction.rules import ROOT
from mteb_morph_analogy.induction.senses import likeness

_SAME_RELATION = 0.8
_SAMPLE = 100


class _Link(NamedTuple):
    """Of the sense that joins two words: the letters that its rule changes, and its number of pairs."""

    letters: int
    size: int


class Relations:
    """The graph of all valid pairs."""

    def __init__(self, senses: Sequence[Sense], words: int, proclitics: Sequence[str]) -> None:
        self._senses = senses
        self._directions = directions(senses)
        self._links: dict[tuple[int, int], _Link] = {}
        self._bases: dict[int, list[int]] = defaultdict(list)
        self.families = _families(senses, words)
        self.stems = _families([sense for sense in senses if sense.rule.kind == "suf"], words)
        """Families by suffixes alone."""
        self.cliticised = np.zeros(words, bool)
        """For each word, whether it is another with a proclitic attached."""
        for sense in senses:
            pairs = sense.pairs
            if sense.rule.kind == "pre" and not sense.rule.old and sense.rule.new in proclitics:
                self.cliticised[pairs[:, 1]] = True
            link, only_adds = _link(sense), not sense.rule.old
            for source, target in pairs.tolist():
                self._links[source, target] = self._links[target, source] = link
                if only_adds:
                    self._bases[target].append(source)

    def chained(self, sense: Sense) -> float:
        """The share of pairs that two more basic rules join."""
        own = _link(sense)

        def is_chain(source: int, target: int) -> bool:
            for base in self._bases.get(source, ()):  # walked:walking, from walk
                if (link := self._links.get((base, target))) and (
                    link.letters < own.letters or link.size > 0.7 * own.size
                ):
                    return True
            for middle in self._bases.get(target, ()):  # play:players, through player
                link, last = self._links.get((source, middle)), self._links[middle, target]
                shorter = link and max(link.letters, last.letters) < own.letters
                if link and shorter and (last.size > 1.5 * own.size or last.letters <= link.letters):
                    return True
            return False

        return float(np.mean([is_chain(*pair) for pair in sense.pairs[:_SAMPLE].tolist()]))

    def respellings(self, sense: Sense) -> dict[str, Indices]:
        """The other spellings of a sense's relation (y:ies beside ::s), with their pairs in the sense's direction.

        They point the same way and divide the words between them. One with the same words is another tense or case.
        """
        families = set(self.families[sense.pairs[:, 0]].tolist())
        alike = likeness(directions([sense]), self._directions)[0].mean(axis=1)
        found = {}
        for position in np.flatnonzero(np.abs(alike) > _SAME_RELATION).tolist():
            other = self._senses[position]
            pairs = other.pairs[:, :: 1 if alike[position] > 0 else -1]
            theirs = set(self.families[pairs[:, 0]].tolist())
            if len(families & theirs) < 0.4 * min(len(families), len(theirs)):
                found[other.name] = pairs
        return found

    def contested(self, sense: Sense) -> set[int]:
        """The sources to which another spelling gives a second right answer (Tags, Tages).

        Also those whose target a commoner spelling takes from another word: hides is from hide, not from hid.
        """
        sources = dict(sense.pairs[:, ::-1].tolist())
        found = set()
        for pairs in self.respellings(sense).values():
            for source, target in pairs.tolist():
                if target not in sources:
                    found.add(source)
                elif source != sources[target] and len(pairs) > len(sources):
                    found.add(sources[target])
        return found


def directions(senses: Sequence[Sense]) -> Floats:
    return unit(np.array([sense.mean_bearing for sense in senses]))


def _families(senses: Sequence[Sense], words: int) -> Indices:
    """For each word, the most frequent word that its relatives lead to."""
    heads = np.arange(words)
    for sense in senses:
        np.minimum.at(heads, sense.pairs.max(axis=1), sense.pairs.min(axis=1))
    while not np.array_equal(heads, further := heads[heads]):
        heads = further
    return heads


def _link(sense: Sense) -> _Link:
    kind, old, new = sense.rule
    return _Link(len(old) + len(new) - (2 * len(ROOT) if kind == "inf" else 0), len(sense.members))
