"""Which scores may be averaged, and the interval of their mean."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple, Protocol

from mteb_morph_analogy.report.model import grouped
from mteb_morph_analogy.report.scores import Score
from mteb_morph_analogy.scoring.intervals import Interval


class Slot(NamedTuple):
    """One kind of question on one dataset: a model has one score for it, or none."""

    dataset: str
    task: str


Slots = frozenset[Slot]


class Measured(Protocol):
    @property
    def value(self) -> float: ...
    @property
    def interval(self) -> Interval: ...
    @property
    def witness(self) -> bool: ...


class Estimate(NamedTuple):
    value: float
    interval: Interval
    witness: bool = False


def slot(score: Score) -> Slot:
    return Slot(score.dataset, score.task)


def mean(parts: Sequence[Measured], weights: Sequence[float] | None = None) -> Estimate:
    """The parts are independent, so the distances to each end of their intervals add in quadrature."""
    weighted = list(zip(parts, weights or [1] * len(parts), strict=True))
    total = sum(weight for _, weight in weighted)
    value = sum(part.value * weight for part, weight in weighted) / total
    below, above = (math.hypot(*((p.interval[end] - p.value) * w for p, w in weighted)) / total for end in (0, 1))
    return Estimate(value, (value - below, value + above), any(part.witness for part in parts))


def sets_to_rank(scores: Sequence[Score], bundled: Set[str]) -> list[Slots]:
    """For one benchmark's scores, what to rank on: all that each model was run on, and what all models share.

    The bundled data comes first, and the widest set first. A baseline, which may have been run on more, adds a set
    only where a score would otherwise go unshown.
    """
    models = list(grouped(scores, lambda score: score.label).values())
    trained = [own for own in models if not own[0].baseline] or models
    shared = set.intersection(*(set(map(slot, own)) for own in trained))
    sets = _averageable((score for score in trained[0] if slot(score) in shared), bundled)
    for own in sorted(models, key=lambda own: own[0].baseline):
        if not (own[0].baseline and set(map(slot, own)) <= set().union(*sets)):
            sets |= _averageable(own, bundled)
    return sorted(sets, key=lambda slots: (min(slots).dataset not in bundled, -len(slots), sorted(slots)))


def _averageable(scores: Iterable[Score], bundled: Set[str]) -> set[Slots]:
    """A mean takes one dataset for each language, and never joins the bundled data with any other.

    Versions of one language, files without any, and runs under conditions of their own stand alone.
    """
    datasets = grouped(scores, lambda score: score.dataset)
    languages = {
        name: None if own[0].conditions else own[0].language for name, own in datasets.items() if name not in bundled
    }
    counts = Counter(languages.values())
    together = {name for name, code in languages.items() if code and counts[code] == 1}
    groups = [datasets.keys() & bundled, together, *({name} for name in languages.keys() - together)]
    return {frozenset(slot(score) for name in names for score in datasets[name]) for names in groups if names}
