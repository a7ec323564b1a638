"""What induction finds, by either method."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Floats, Indices
from mteb_morph_analogy.induction.rules import Rule
from mteb_morph_analogy.languages import Language

SENSE_MARK = "#"
Method = Literal["paradigms", "thesis", "curated", "witnesses"]
"""The last is only found in inductions of format 1, in which an encoder could veto a pair."""


class Verdict(IntEnum):
    """Why a pair that follows a rule's spelling was kept or dropped. The numbers are stored."""

    VALID = 0
    UNFIT = 1
    """A word is a name, a function word, foreign or outdated, or the stem is too short."""
    UNRELATED = 2
    """The words are no closer than shuffled pairs of the rule, or their stem lacks the usual other forms."""
    VETOED = 3
    """An encoder finds the pairs of its group, on average, less close than those of other groups."""
    ATYPICAL = 4
    """The pair does not behave like the others of any sense."""


@dataclass(frozen=True, eq=False)
class Finding:
    """A rule, its whole support, and what became of each pair. The arrays have a row for each pair."""

    rule: Rule
    hit_rate: float
    pairs: Indices
    """The rows of source and target, the most frequent pairs first."""
    verdicts: NDArray[np.int8]
    senses: NDArray[np.int16]
    """The number of the pair's sense, 0 for the largest, or -1."""
    typicality: Floats
    """The cosine of the pair with the mean of its sense."""


@dataclass(frozen=True, eq=False)
class Relation:
    """Pairs with one change of meaning. Either all spellings of it, or only one, which is then a sense of that rule."""

    name: str
    pairs: Indices = field(repr=False)
    """The most frequent first."""
    rules: Sequence[Rule] = field(repr=False)
    typicality: Floats = field(repr=False)

    def take(self, positions: Indices) -> "Relation":
        return Relation(
            self.name, self.pairs[positions], [self.rules[i] for i in positions], self.typicality[positions]
        )


@dataclass(frozen=True, eq=False)
class Induction:
    """A language's morphology. Any number of datasets can be drawn from it."""

    language: Language
    method: Method
    words: Sequence[str] = field(repr=False)
    """Most frequent first."""
    frequencies: NDArray[np.float64] = field(repr=False)
    unit: str
    """What `frequencies` holds: "count", "per billion", or "rank", from 1 for the commonest word."""
    findings: Sequence[Finding] = field(repr=False)
    relations: Sequence[Relation] = field(repr=False)
    """Each leads from a paradigm's base form. They come in the order in which to choose sections."""
    vectors: Floats = field(repr=False)
    """For the words of relations and senses, to compare groups of pairs by mean offsets. Zero for other words."""
    from_corpus: bool
    """Whether vectors that were trained on a corpus judged the pairs."""
    info: dict[str, Any]
    """What a dataset's card and manifest tell of its making. Nothing is steered by it."""

    def senses(self, finding: Finding | None = None) -> list[Relation]:
        """One rule's senses, the largest first, or those of all rules.

        Where a rule has several, each is named after a frequent, typical word of it: suf::er#high.
        """
        if finding is None:
            return [sense for each in self.findings for sense in self.senses(each)]
        valid = np.where(finding.verdicts == Verdict.VALID, finding.senses, -1)
        groups = [np.flatnonzero(valid == number) for number in np.unique(valid[valid >= 0])]
        found = []
        for members in groups:
            pairs, typicality = finding.pairs[members], finding.typicality[members]
            word = self.words[pairs[np.argmax(typicality >= np.median(typicality)), 0]]
            name = f"{finding.rule}{SENSE_MARK}{word}" if len(groups) > 1 else str(finding.rule)
            found.append(Relation(name, pairs, [finding.rule] * len(pairs), typicality))
        return found
