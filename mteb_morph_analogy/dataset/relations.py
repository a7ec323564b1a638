"""How senses bear on each other: word families, chains of rules, and rival spellings of one relation."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mteb_morph_analogy.induction.findings import Sense
from mteb_morph_analogy.induction.rules import Rule
from mteb_morph_analogy.induction.senses import likeness
from mteb_morph_analogy.vectors.table import Floats, Indices, unit

SAME_RELATION = 0.8
_SAMPLE = 100


class Relations:
    """The graph of all valid pairs."""

    def __init__(self, senses: Sequence[Sense], words: int) -> None:
        self._senses = senses
        self._directions = directions(senses)
        self._letters: dict[tuple[int, int], int] = {}
        self._bases: dict[int, list[int]] = defaultdict(list)
        self.families: Indices = np.arange(words)
        """For each word, the most frequent word that its relatives lead to."""
        for sense in senses:
            pairs = sense.pairs
            np.minimum.at(self.families, pairs.max(axis=1), pairs.min(axis=1))
            letters, only_adds = _letters(sense.rule), not sense.rule.old
            for source, target in pairs.tolist():
                self._letters[source, target] = self._letters[target, source] = letters
                if only_adds:
                    self._bases[target].append(source)
        while not np.array_equal(self.families, further := self.families[self.families]):
            self.families = further

    def chained(self, sense: Sense) -> float:
        """The share of pairs that two shorter rules join, as walk joins walked to walking."""
        letters = _letters(sense.rule)
        pairs = sense.pairs[:_SAMPLE].tolist()
        return sum(
            any(
                self._letters.get((base, other), letters) < letters and self._letters[base, word] < letters
                for word, other in (pair, pair[::-1])
                for base in self._bases.get(word, ())
            )
            for pair in pairs
        ) / len(pairs)

    def contested(self, sense: Sense) -> set[int]:
        """The sources that another spelling of the same relation gives a second right answer (Tags, Tages).

        Rival spellings divide the words between them. A sense that takes the same words means something else.
        """
        sources = set(sense.pairs[:, 0].tolist())
        answers = set(sense.pairs[:, 1].tolist())
        alike = likeness(directions([sense]), self._directions)[0].mean(axis=1)
        found: set[int] = set()
        for position in np.flatnonzero(np.abs(alike) > SAME_RELATION):
            pairs = self._senses[position].pairs[:, :: 1 if alike[position] > 0 else -1]
            shared = {source for source, target in pairs.tolist() if source in sources and target not in answers}
            if len(shared) < min(len(sources), len(pairs)) / 4:
                found |= shared
        return found


def directions(senses: Sequence[Sense]) -> Floats:
    return unit(np.array([sense.mean_bearing for sense in senses]))


def _letters(rule: Rule) -> int:
    return len(rule.old) + len(rule.new) - (6 if rule.kind == "inf" else 0)
