"""From each question's credit to the figures that all accuracy tests share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.dataset.model import Dataset, Pair
from mteb_morph_analogy.scoring.intervals import Outcomes, accuracy_interval, spread
from mteb_morph_analogy.scoring.results import Band, SectionScore
from mteb_morph_analogy.vectors.order import is_alphabetical

_BANDS = 5
_ERRORS = 12
"""How many errors to show, shared out among the sections."""
_LEAST_ERRORS_PER_SECTION = 2
_SEED = 0


class Marked(NamedTuple):
    """A section after scoring."""

    name: str
    outcomes: Outcomes
    covered: NDArray[np.bool_]
    no_offset: float | None = None


def summarize(sections: Sequence[Marked]) -> dict[str, Any]:
    """The fields of a Result that follow from the credit alone."""
    spreads = [spread(section.outcomes) for section in sections]
    scores = [
        SectionScore(
            name=section.name,
            accuracy=round(part.total / part.questions, 6),
            interval=(round(low, 4), round(high, 4)),
            correct=_count(part.total),
            covered=int(section.covered.sum()),
            questions=part.questions,
            no_offset=None if section.no_offset is None else round(section.no_offset, 4),
        )
        for section, part in zip(sections, spreads, strict=True)
        if part.questions
        for low, high in [accuracy_interval([part])]
    ]
    correct = sum(part.total for part in spreads)
    covered, questions = sum(score.covered for score in scores), sum(score.questions for score in scores)
    return {
        "accuracy": correct / questions,
        "interval": accuracy_interval(spreads),
        "correct": _count(correct),
        "covered": covered,
        "questions": questions,
        "coverage": covered / questions,
        "accuracy_covered": correct / max(covered, 1),
        "sections": scores,
        "outcomes": [section.outcomes for section in sections],
    }


def frequency_bands(dataset: Dataset, pairs: Sequence[Sequence[Pair]], sections: Sequence[Marked]) -> dict[str, Any]:
    """The fields of a Result on word frequency, given the pairs that each section's outcomes number."""
    if dataset.vocabulary is None or dataset.frequencies is None:
        return {}
    of_word = dict(zip(dataset.vocabulary, dataset.frequencies.tolist(), strict=True))
    of_pairs = [np.array([(of_word[pair.source] + of_word[pair.target]) / 2 for pair in own]) for own in pairs]
    means = np.concatenate([own[s.outcomes.pairs].mean(axis=1) for own, s in zip(of_pairs, sections, strict=True)])
    return bands_by_frequency(dataset, means, np.concatenate([section.outcomes.credit for section in sections]))


def bands_by_frequency(dataset: Dataset, means: NDArray[np.float64], credit: NDArray[Any]) -> dict[str, Any]:
    """The same, given the mean frequency of each question's words."""
    unit = dataset.info.get("frequency", "count")
    if unit == "rank" and is_alphabetical(dataset.vocabulary or ()):
        return {}  # places in the alphabet say nothing of frequency
    order = np.argsort(-means if unit == "rank" else means, kind="stable")
    bands = [
        Band(frequency=float(f"{means[band].mean():.6g}"), accuracy=float(credit[band].mean()), questions=len(band))
        for band in np.array_split(order, min(_BANDS, len(order)))
    ]
    return {"frequency_unit": unit, "bands": bands}


def sample_errors(sections: Sequence[Marked]) -> list[Indices]:
    """The positions in each section of a seeded sample of the covered questions that earned nothing."""
    wrong = [np.flatnonzero(section.covered & (section.outcomes.credit == 0)) for section in sections]
    size, random = max(_ERRORS // len(sections), _LEAST_ERRORS_PER_SECTION), np.random.default_rng(_SEED)
    return [np.sort(random.choice(own, min(size, len(own)), replace=False)) for own in wrong]


def _count(total: float) -> float:
    return int(total) if total.is_integer() else total
