"""A section's pairs as positions among the candidates."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.dataset.model import Section
from mteb_morph_analogy.scoring.candidates import Candidates
from mteb_morph_analogy.scoring.lookup import MISSING


@dataclass(frozen=True, eq=False)
class FoundPairs:
    words: Indices
    """Rows of (source, target), either of which may be MISSING."""
    answers: list[list[int]]
    """For each pair, every spelling of its target and of its alternatives."""

    @classmethod
    def of(cls, section: Section, candidates: Candidates) -> "FoundPairs":
        words = candidates.find([word for pair in section.pairs for word in pair[:2]]).reshape(-1, 2)
        right = [candidates.find([pair.target, *pair.alternatives]).tolist() for pair in section.pairs]
        return cls(words, [_spellings(rows, candidates) for rows in right])

    def reversed(self, candidates: Candidates) -> "FoundPairs":
        """From target to source. Every source that the section gives for a target is right."""
        sources: dict[int, list[int]] = {}
        for source, target in self.words.tolist():
            sources.setdefault(target, []).append(source)
        answers = {target: _spellings(rows, candidates) for target, rows in sources.items()}
        return FoundPairs(self.words[:, ::-1], [[] if s == MISSING else answers[t] for s, t in self.words.tolist()])

    @cached_property
    def showable(self) -> NDArray[np.bool_]:
        return np.all(self.words != MISSING, axis=1)

    @cached_property
    def askable(self) -> NDArray[np.bool_]:
        return (self.words[:, 0] != MISSING) & np.array([bool(rows) for rows in self.answers], dtype=bool)

    @cached_property
    def examples(self) -> Indices:
        """The distinct rows of `words` that are whole."""
        return np.array(list(dict.fromkeys(map(tuple, self.words[self.showable].tolist()))), np.intp).reshape(-1, 2)

    @cached_property
    def example_of(self) -> Indices:
        """Each pair's position in `examples`, or MISSING."""
        position = {tuple(words): i for i, words in enumerate(self.examples.tolist())}
        return np.array([position.get(tuple(words), MISSING) for words in self.words.tolist()], np.intp)


def _spellings(rows: list[int], candidates: Candidates) -> list[int]:
    return sorted({i for row in rows if row != MISSING for i in candidates.lookup.spellings(row)})
