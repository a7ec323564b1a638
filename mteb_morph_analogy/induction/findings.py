"""What induction finds, by either method."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Floats, Indices
from mteb_morph_analogy.induction.rules import Rule
from mteb_morph_analogy.languages import Language

SENSE_MARK = "#"


class Verdict(IntEnum):
    """Why a pair that follows a rule's spelling was kept or dropped."""

    VALID = 0
    UNFIT = 1
    """A word is a name, a function word, a fragment or foreign, or the stem is too short."""
    UNRELATED = 2
    """The words are no closer than shuffled pairs of the rule."""
    VETOED = 3
    """A witness finds the words much less close than the sense's other pairs."""
    ASTRAY = 4
    """The offset points along none of the rule's senses."""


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
    closeness: Floats
    """A column for each witness: the cosine of the two words, once the rule's mean offset is taken out."""
    typicality: Floats
    """The cosine of the pair's offset with the mean offset of its sense."""
    bearings: Floats
    """The pair's offset as a short unit vector for each witness: (pairs, witnesses, axes)."""


@dataclass(frozen=True, eq=False)
class Sense:
    """The valid pairs of a rule that share one meaning."""

    name: str
    finding: Finding = field(repr=False)
    members: Indices = field(repr=False)
    """Positions in the finding's arrays."""

    @property
    def rule(self) -> Rule:
        return self.finding.rule

    @property
    def pairs(self) -> Indices:
        return self.finding.pairs[self.members]

    @cached_property
    def mean_bearing(self) -> Floats:
        return self.finding.bearings[self.members].mean(axis=0)

    @property
    def agreement(self) -> float:
        """From 0 to 1: how well the pairs' offsets agree."""
        return float(np.linalg.norm(self.mean_bearing, axis=1).mean())

    @cached_property
    def trust(self) -> float:
        """From 0 to 1. Where many pairs were thrown out, more bad ones are likely to have stayed in."""
        verdicts = self.finding.verdicts
        own = verdicts[self.finding.senses == self.finding.senses[self.members[0]]]
        kin = np.mean(verdicts[verdicts != Verdict.UNFIT] != Verdict.UNRELATED)
        return float(np.mean(own == Verdict.VALID) * kin**0.25)


@dataclass(frozen=True, eq=False)
class Induction:
    """A language's morphology, as found in some vectors. Any number of datasets can be drawn from it."""

    language: Language
    method: str
    words: Sequence[str] = field(repr=False)
    """Most frequent first."""
    frequencies: NDArray[np.float64] = field(repr=False)
    findings: Sequence[Finding] = field(repr=False)
    info: dict[str, Any]
    """How it was made: `frequency` (the unit), `witnesses` and `induction_seed`."""

    def senses(self, finding: Finding | None = None) -> list[Sense]:
        """One rule's senses, the largest first, or those of all rules.

        Where a rule has several, each is named after a frequent, typical word of it: suf::er#high.
        """
        if finding is None:
            return [sense for each in self.findings for sense in self.senses(each)]
        valid = np.where(finding.verdicts == Verdict.VALID, finding.senses, -1)
        groups = [np.flatnonzero(valid == number) for number in np.unique(valid[valid >= 0])]
        found = []
        for members in groups:
            typicality = finding.typicality[members]
            word = self.words[finding.pairs[members[np.argmax(typicality >= np.median(typicality))], 0]]
            found.append(Sense(f"{finding.rule}{SENSE_MARK + word if len(groups) > 1 else ''}", finding, members))
        return found
