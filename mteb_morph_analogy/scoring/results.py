"""What scoring gives back. Shares run from 0 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from mteb_morph_analogy.scoring.intervals import Interval, Outcomes
from mteb_morph_analogy.scoring.significance import Lead

_UNSTORED = {"stored": False}


class _Record:
    def to_dict(self) -> dict[str, Any]:
        """The figures as plain JSON types, without those that do not apply."""
        stored = (entry.name for entry in fields(self) if entry.metadata != _UNSTORED)  # type: ignore[arg-type]
        return {name: _plain(value) for name in stored if (value := getattr(self, name)) is not None}


def _plain(value: Any) -> Any:
    if isinstance(value, _Record):
        return value.to_dict()
    if isinstance(value, list | tuple):
        return [_plain(entry) for entry in value]
    return value


@dataclass(frozen=True, kw_only=True)
class SectionScore(_Record):
    """One section, or one group of questions across sections."""

    name: str
    accuracy: float
    interval: Interval
    correct: float
    covered: int
    questions: int
    no_offset: float | None = None
    gloss: str | None = None
    features: str | None = None
    phenomenon: str | None = None


@dataclass(frozen=True, kw_only=True)
class Band(_Record):
    """A fifth of the questions, by the mean frequency of their words."""

    frequency: float
    accuracy: float
    questions: int


@dataclass(frozen=True, kw_only=True)
class Mistake(_Record):
    """A question that the model had every word for, and got wrong."""

    section: str
    question: tuple[str, ...]
    """The words a, b and c; c alone where no pair is shown; the shown pair of a contrast; a synonym's prompt."""
    expected: str
    answered: str
    """An option of a contrast is written source:target."""


@dataclass(frozen=True, kw_only=True)
class Subject(_Record):
    """What was scored, and on what."""

    method: str
    model: str
    layer: int | None = None
    """The hidden layer, if one was chosen: 0 is the embeddings. A model's layers share its `model`."""
    dataset: str
    language: str | None
    content_hash: str
    candidates: int
    """How many of the candidates the model has a vector for."""
    candidates_hash: str | None
    """Of the list of candidates, if one was given."""
    limit: int | None
    """How many of the model's words were used, if not the default."""
    case_sensitive: bool | None
    witness: bool
    """The model helped to choose this dataset's pairs, which favours it."""
    skipped_lines: int | None


@dataclass(frozen=True, kw_only=True)
class Result(Subject):
    """A score on analogies or on multiple-choice questions."""

    accuracy: float
    """Over all questions. With a missing word, an analogy is wrong and a multiple-choice question earns chance."""
    interval: Interval
    correct: float
    """A whole number, except where options share the credit, as they do when tied or when a word is missing."""
    covered: int
    questions: int
    coverage: float
    accuracy_covered: float
    chance: float | None = None
    accuracy_at_10: float | None = None
    mrr_at_10: float | None = None
    answer_in_question: int | None = None
    """Questions whose every right answer is one of their own words, and so cannot be given."""
    include_asked: bool | None = None
    no_offset: float | None = None
    """Accuracy of the word nearest to c."""
    own_words_allowed: float | None = None
    """Accuracy when a, b and c may be answers."""
    reversed: float | None = None
    """Accuracy from target to source."""
    sources_alone: float | None = None
    """Accuracy of picking the option whose source is nearest to the shown source."""
    targets_alone: float | None = None
    """Accuracy of picking the option whose target is nearest to the shown target."""
    offset_concentration: float | None = None
    pairing_consistency: float | None = None
    sections: Sequence[SectionScore] = field(repr=False)
    groups: Sequence[SectionScore] | None = field(default=None, repr=False)
    """Same-spelling and other-spelling analogies; contrasts whose senses share a word class, and the others."""
    answers: str | None = field(default=None, repr=False)
    """A character for each multiple-choice question, in the dataset's order: 0 if wrong, or n if it earned 1 / n."""
    frequency_unit: str | None = None
    bands: Sequence[Band] | None = field(default=None, repr=False)
    """From the rarest words to the commonest."""
    errors: Sequence[Mistake] = field(repr=False)
    predictions: dict[str, list[str | None]] | None = field(default=None, repr=False, metadata=_UNSTORED)
    """On request, each section's answers in the order of its questions; None where a word is missing."""
    outcomes: Sequence[Outcomes] = field(repr=False, compare=False, metadata=_UNSTORED)


@dataclass(frozen=True, kw_only=True)
class Correlation(Subject):
    """A score on relatedness. A correlation is 0 if nothing varies."""

    spearman: float
    """Over all pairs: those with a missing word are tied at the middle rank."""
    interval: Interval
    spearman_covered: float
    """Over the pairs that the model has both words of, as in gensim. So is `pearson`."""
    pearson: float
    covered: int
    questions: int
    coverage: float
    cosines: Sequence[float | None] = field(repr=False, metadata=_UNSTORED)
    """For each pair; None where a word is missing."""
    ratings: Sequence[float] = field(repr=False, metadata=_UNSTORED)


@dataclass(frozen=True, kw_only=True)
class Difference(_Record):
    """One model's lead over another on a dataset, a section or a phenomenon."""

    name: str
    gloss: str | None = None
    difference: float
    """The first model's accuracy less the second's; for relatedness, its Spearman."""
    interval: Interval
    """95%, for this difference taken alone."""
    p_value: float
    p_corrected: float
    """By Holm's method, for the number of differences of its kind that were tested together."""
    significant: bool
    """The corrected p-value is under 0.05."""
    questions: int
    lead: Lead = field(repr=False, compare=False, metadata=_UNSTORED)


@dataclass(frozen=True, kw_only=True)
class Change(_Record):
    """A question that one model got right and the other wrong, or a rated pair that it ranks much better."""

    better: str
    """Which model: "first" or "second"."""
    section: str
    question: tuple[str, ...]
    expected: str
    answered: str | None
    """By the other model; None if it lacks a word, or if its answers were not kept."""


@dataclass(frozen=True, kw_only=True)
class Comparison(Difference):
    """Two models on the same questions."""

    sections: Sequence[Difference] = field(repr=False)
    phenomena: Sequence[Difference] = field(repr=False)
    """Such as number or tense, if the dataset describes its sections."""
    changes: Sequence[Change] = field(repr=False)
    first: Result | Correlation = field(repr=False)
    second: Result | Correlation = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Comparisons(Difference):
    """Two models on several datasets, which count equally."""

    datasets: Sequence[Comparison] = field(repr=False)
    phenomena: Sequence[Difference] = field(repr=False)
    """Each is the mean over the datasets that have it."""
