"""Whether one model's lead over another is beyond noise."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.dataset.kinds import posed
from mteb_morph_analogy.dataset.model import Dataset
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.report.baseline import read_bundled
from mteb_morph_analogy.report.means import Estimate, Slot, mean, slot
from mteb_morph_analogy.report.model import Report
from mteb_morph_analogy.report.scores import Score
from mteb_morph_analogy.scoring.choices import choice_outcomes, credit_of, read_answers
from mteb_morph_analogy.scoring.intervals import Interval, Outcomes, difference_interval, spread


class Lead(NamedTuple):
    value: float
    interval: Interval
    paired: bool
    """Every task's part in it was tested question by question."""

    @property
    def real(self) -> bool:
        return self.interval[0] > 0 or self.interval[1] < 0

    @property
    def verdict(self) -> str:
        return "beyond noise" if self.real else "within noise"


class Leads:
    """Tests leads question by question where both results hold their answers and the dataset is bundled or given."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._links: dict[str, dict[str, Outcomes]] = {}
        self._tested: dict[tuple[Slot, str, str], Estimate] = {}

    def between(self, first: Sequence[Score], second: Sequence[Score]) -> Lead:
        """For two models' scores on the same tasks, in the same order."""
        tasks = list(zip(first, second, strict=True))
        paired = [self._paired(one, other) for one, other in tasks]
        overall = mean([own or _unpaired(*task) for own, task in zip(paired, tasks, strict=True)])
        return Lead(overall.value, overall.interval, all(paired))

    def _paired(self, one: Score, other: Score) -> Estimate | None:
        if not (one.answers and other.answers and (links := self._links_in(one.dataset).get(one.method))):
            return None
        if (key := (slot(one), one.label, other.label)) not in self._tested:
            differences = _credit(one, links) - _credit(other, links)
            interval = difference_interval([spread(links._replace(credit=differences))])
            self._tested[key] = Estimate(float(differences.mean()), interval)
        return self._tested[key]

    def _links_in(self, name: str) -> dict[str, Outcomes]:
        """For each kind of question in a dataset, which questions share words. It is the same for every model."""
        if name not in self._links:
            dataset = self._report.datasets.get(name) or (read_bundled(name) if name in self._report.bundled else None)
            self._links[name] = {} if dataset is None else _links(dataset)
        return self._links[name]


def _links(dataset: Dataset) -> dict[str, Outcomes]:
    questions = {method: posed(dataset, method) for method in dataset.choices}
    return {method: choice_outcomes(own, np.zeros(len(own), np.intp)) for method, own in questions.items() if own}


def _credit(score: Score, links: Outcomes) -> NDArray[np.float64]:
    if len(answers := score.answers or "") != len(links.credit):
        raise InputError("holds answers that are not to its dataset's questions; score the model again", score.source)
    return credit_of(read_answers(answers))


def _unpaired(one: Score, other: Score) -> Estimate:
    """Newcombe's interval for the difference of two independent estimates."""
    difference = one.value - other.value
    below = math.hypot(one.value - one.interval[0], other.interval[1] - other.value)
    above = math.hypot(one.interval[1] - one.value, other.value - other.interval[0])
    return Estimate(difference, (difference - below, difference + above))
