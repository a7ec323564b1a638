"""Which datasets may be averaged, and the interval of their mean."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from mteb_morph_analogy.report.model import grouped
from mteb_morph_analogy.report.scores import Score
from mteb_morph_analogy.scoring.intervals import Interval

Datasets = tuple[str, ...]


class Estimate(NamedTuple):
    value: float
    interval: Interval
    witness: bool


def mean(scores: Sequence[Score]) -> Estimate:
    """The datasets are independent, so the distances to each end of their intervals add in quadrature."""
    value = fmean(score.value for score in scores)
    below, above = (math.hypot(*(s.interval[end] - s.value for s in scores)) / len(scores) for end in (0, 1))
    return Estimate(value, (value - below, value + above), any(score.witness for score in scores))


def dataset_sets(scores: Sequence[Score]) -> list[Datasets]:
    """For one task's scores, the sets of datasets to rank on: each model's own, and what all models share.

    The set that the most models have comes first. The baseline, which may have been run on more, adds a set only
    where a dataset would otherwise go unshown.
    """
    models = grouped(scores, lambda score: score.model)
    has = [{score.dataset for score in own} for own in models.values()]
    shared = set.intersection(*has)
    sets = _averageable(score for score in next(iter(models.values())) if score.dataset in shared)
    for own in sorted(models.values(), key=lambda own: own[0].baseline):
        if not (own[0].baseline and {score.dataset for score in own} <= set().union(*sets)):
            sets |= _averageable(own)
    return sorted(sets, key=lambda names: (-sum(own.issuperset(names) for own in has), -len(names), names))


def _averageable(scores: Iterable[Score]) -> set[Datasets]:
    """A mean takes one dataset for each language. Versions of one language, files without any, and runs under
    conditions of their own stand alone.
    """
    languages = {score.dataset: None if score.conditions else score.language for score in scores}
    counts = Counter(languages.values())
    together = tuple(sorted(name for name, code in languages.items() if code and counts[code] == 1))
    return {names for names in (together, *((name,) for name in languages if name not in together)) if names}
