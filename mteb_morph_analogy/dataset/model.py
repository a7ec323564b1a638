"""What a benchmark consists of, in memory."""

from collections.abc import Mapping, Sequence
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
    """The spelling rule, in a generated dataset; the main one, if the section mixes spellings."""
    listed: Indices | None = None
    """Rows of (shown pair, asked pair), as positions in `pairs`. None stands for all n(n-1)."""
    typicality: Sequence[float] | None = None
    """Each pair's cosine with the section's mean offset, in the vectors that the dataset was made from."""
    rules: Sequence[str] | None = None
    """Each pair's own spelling rule; an irregular pair has one too. None if they all follow `rule`."""

    def __post_init__(self) -> None:
        if self.rules is not None and len(self.rules) != len(self.pairs):
            raise ValueError(f"section {self.name!r} has {len(self.pairs)} pairs but {len(self.rules)} rules")
        if self.listed is None and len(self.pairs) > limits.MAX_SECTION_PAIRS:
            raise InputError(
                f"section {self.name!r} has {len(self.pairs):,} pairs; the limit is {limits.MAX_SECTION_PAIRS:,}, "
                "so split it or draw a sample"
            )

    @property
    def pair_rules(self) -> list[str]:
        """The spelling rule of each pair."""
        return [self.rule] * len(self.pairs) if self.rules is None else list(self.rules)

    @property
    def size(self) -> int:
        """The number of questions."""
        return len(self.pairs) * (len(self.pairs) - 1) if self.listed is None else len(self.listed)

    def questions(self) -> Indices:
        """Rows of (shown pair, asked pair), as positions in `pairs`."""
        return np.argwhere(~np.eye(len(self.pairs), dtype=bool)) if self.listed is None else self.listed


class Description(NamedTuple):
    """What a section's relation is. No score depends on it, so it is not in the content hash."""

    gloss: str = ""
    """In plain English, such as "plural of nouns"."""
    features: str = ""
    """In UniMorph's notation, such as "N;SG > N;PL"."""
    phenomenon: str = ""
    """Such as number, case or tense."""


def phenomena_in(text: str | None) -> list[str]:
    """A section that sets two relations against each other belongs to the phenomena of both.

    >>> phenomena_in("number, case, number")
    ['case', 'number']
    """
    return sorted({name.strip() for name in (text or "").split(",")} - {""})


class _ContrastFields(NamedTuple):
    rule: str
    shown: Pair
    options: tuple[Pair, ...]
    answer: int
    """The position of the right option."""
    section: str
    """The name under which it is scored; by default its rule. One rule may have several pairs of senses."""
    same_class: bool
    """Both senses start from the same word class, so that the class of the source does not give the answer."""


class Contrast(_ContrastFields):
    """A pair, and options that follow its spelling rule, of which one also has its meaning."""

    __slots__ = ()

    def __new__(
        cls, rule: str, shown: Pair, options: tuple[Pair, ...], answer: int, section: str = "", same_class: bool = False
    ) -> "Contrast":
        return super().__new__(cls, rule, shown, options, answer, section or rule, same_class)


class ParadigmQuestion(NamedTuple):
    """a:b :: c:?, where the options are forms of c, as in sing:sang :: walk: walked or walks."""

    section: str
    a: str
    b: str
    c: str
    options: tuple[str, ...]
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
    choices: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """The multiple-choice questions by kind, such as "paradigm" and "contrast". Their words are all candidates."""
    info: dict[str, Any] = field(default_factory=dict)
    """How it was made; the keys are those of the stored manifest."""
    descriptions: Mapping[str, Description] = field(default_factory=dict)
    """By the name of a section, whether of analogies or of multiple-choice questions."""

    @property
    def contrasts(self) -> Sequence[Contrast]:
        return self.choices.get("contrast", ())

    @property
    def paradigms(self) -> Sequence[ParadigmQuestion]:
        return self.choices.get("paradigm", ())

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
