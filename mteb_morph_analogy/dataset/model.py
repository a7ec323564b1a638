"""What a benchmark consists of, in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy import limits
from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.errors import InputError


class Pair(NamedTuple):
    """Two words in a relation, such as walk and walked."""

    source: str
    target: str
    alternatives: tuple[str, ...] = ()
    """Other right answers for the source. Generated datasets have none."""


@dataclass(frozen=True, eq=False)
class Section:
    """Pairs that share one relation. A question shows one pair and asks for the target of another."""

    name: str
    pairs: Sequence[Pair]
    rule: str = ""
    """The spelling rule, in a generated dataset."""
    listed: Indices | None = None
    """Rows of (shown pair, asked pair), as positions in `pairs`. None stands for all n(n-1)."""
    typicality: Sequence[float] | None = None
    """Each pair's cosine with the section's mean offset, in the vectors that the dataset was made from."""

    def __post_init__(self) -> None:
        if self.listed is None and len(self.pairs) > limits.MAX_SECTION_PAIRS:
            raise InputError(
                f"section {self.name!r} has {len(self.pairs):,} pairs; the limit is {limits.MAX_SECTION_PAIRS:,}, "
                "so split it or draw a sample"
            )

    @property
    def size(self) -> int:
        """The number of questions."""
        return len(self.pairs) * (len(self.pairs) - 1) if self.listed is None else len(self.listed)

    def questions(self) -> Indices:
        """Rows of (shown pair, asked pair), as positions in `pairs`."""
        return np.argwhere(~np.eye(len(self.pairs), dtype=bool)) if self.listed is None else self.listed


class Contrast(NamedTuple):
    """A pair, and options that follow its spelling rule, of which one also has its meaning."""

    rule: str
    shown: Pair
    options: tuple[Pair, ...]
    answer: int
    """The position of the right option."""


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A generated benchmark, or someone else's analogy file."""

    name: str
    sections: Sequence[Section]
    language: str | None = None
    """ISO 639-3. Analogy files do not state one."""
    vocabulary: Sequence[str] | None = None
    """The candidate answers, most frequent first. Analogy files leave them to the model."""
    frequencies: NDArray[np.float64] | None = None
    """For each candidate, its count, or its rank from 1 if `info["frequency"]` is "rank"."""
    contrasts: Sequence[Contrast] = ()
    info: dict[str, Any] = field(default_factory=dict)
    """How it was made; the keys are those of the stored manifest."""

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self.sections)} sections, {sum(s.size for s in self.sections):,} questions>"


@dataclass(frozen=True)
class Relatedness:
    """Word pairs with people's ratings of how alike they are."""

    name: str
    pairs: Sequence[tuple[str, str]] = field(repr=False)
    ratings: Sequence[float] = field(repr=False)


class SynonymQuestion(NamedTuple):
    """A word, and options of which one means the same."""

    word: str
    options: tuple[str, ...]
    answer: int
    """The position of the right option."""


@dataclass(frozen=True)
class Synonyms:
    """A multiple-choice synonym test."""

    name: str
    questions: Sequence[SynonymQuestion] = field(repr=False)


AnyTest = Dataset | Relatedness | Synonyms
