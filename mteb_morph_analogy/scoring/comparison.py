"""The paired comparison of two models: overall, by section and by phenomenon, on one dataset or on several."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from mteb_morph_analogy.dataset.model import AnyTest, Dataset, Synonyms, phenomena_in
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.scoring.changes import examples
from mteb_morph_analogy.scoring.choices import choice_outcomes, choices_of, read_answers
from mteb_morph_analogy.scoring.intervals import Interval, Outcomes, Spread, difference_interval, spread
from mteb_morph_analogy.scoring.relatedness import spearman_lead
from mteb_morph_analogy.scoring.results import Comparison, Comparisons, Correlation, Difference, Result
from mteb_morph_analogy.scoring.significance import LEVEL, Lead, holm

_D = TypeVar("_D", bound=Difference)


class _Part(NamedTuple):
    """Some questions, and the first model's lead on them."""

    lead: Lead
    questions: int


def compare_results(
    first: Result | Correlation, second: Result | Correlation, test: AnyTest | None = None
) -> Comparison:
    """Compare two results on the same questions, question by question. With the test, give examples of changes."""
    same = first.content_hash == second.content_hash and first.questions == second.questions
    sections: list[Difference] = []
    phenomena: list[Difference] = []
    if same and isinstance(first, Correlation) and isinstance(second, Correlation):
        whole = _Part(Lead.of([spearman_lead(first, second)], first.questions), first.questions)
        figures = _figures(first.dataset, whole, most=2.0)
    elif same and isinstance(first, Result) and isinstance(second, Result) and _same_questions(first, second):
        leads = _Leads(first, second)
        figures = _figures(first.dataset, leads.over(range(len(first.sections))))
        figures["difference"] = first.accuracy - second.accuracy
        for i, section in enumerate(first.sections):
            sections.append(Difference(**_figures(section.name, leads.over([i])), gloss=section.gloss))
        of_section = [phenomena_in(section.phenomenon) for section in first.sections]
        for name in dict.fromkeys(name for names in of_section for name in names):
            members = [i for i, names in enumerate(of_section) if name in names]
            phenomena.append(Difference(**_figures(name, leads.over(members))))
    else:
        raise InputError(
            f"{first.dataset} by {first.method} and {second.dataset} by {second.method} ask different questions; "
            "score both models on one dataset by one method"
        )
    return Comparison(
        **figures,
        sections=_corrected(sections),
        phenomena=_corrected(phenomena),
        changes=[] if test is None else examples(test, first, second),
        first=first,
        second=second,
    )


def combine(comparisons: Sequence[Comparison]) -> Comparisons:
    """The mean lead over several datasets, such as languages, which count equally.

    The datasets' p-values are corrected for their number, and the sections' for the number in all the datasets.
    """
    if not comparisons:
        raise InputError("there is nothing to compare on; name at least one dataset")
    if len(methods := {own.first.method for own in comparisons}) > 1:
        raise InputError(f"scores by {' and '.join(sorted(methods))} cannot be averaged; compare on each kind apart")
    if len({own.first.content_hash for own in comparisons}) < len(comparisons):
        raise InputError("two of the datasets ask the same questions, which would count twice; name each once")
    sections = iter(_corrected([section for own in comparisons for section in own.sections]))
    within = iter(_corrected([phenomenon for own in comparisons for phenomenon in own.phenomena]))
    datasets = [
        replace(own, sections=[next(sections) for _ in own.sections], phenomena=[next(within) for _ in own.phenomena])
        for own in _corrected(comparisons)
    ]
    across: dict[str, list[Difference]] = {}
    for phenomenon in (phenomenon for own in comparisons for phenomenon in own.phenomena):
        across.setdefault(phenomenon.name, []).append(phenomenon)
    return Comparisons(
        **_figures("mean", _average(comparisons), most=2.0 if methods == {"relatedness"} else 1.0),
        datasets=datasets,
        phenomena=_corrected([Difference(**_figures(name, _average(own))) for name, own in across.items()]),
    )


def compare_answers(test: Dataset | Synonyms, method: str, first: str, second: str) -> tuple[float, Interval]:
    """The first model's lead and its paired interval, from the `answers` of two stored multiple-choice results."""
    choices = choices_of(test, method)
    if not len(first) == len(second) == len(choices):
        raise InputError(f"the answers are not to the {method} questions of {test.name}; score both models again")
    one, other = (choice_outcomes(choices, read_answers(answers)) for answers in (first, second))
    lead = one._replace(credit=one.credit - other.credit)
    return float(lead.credit.mean()), difference_interval([spread(lead)])


class _Leads:
    """The first model's credit less the second's, for any choice of a result's sections."""

    def __init__(self, first: Result, second: Result) -> None:
        self._outcomes = [
            one._replace(credit=np.subtract(one.credit, other.credit, dtype=np.float64))
            for one, other in zip(first.outcomes, second.outcomes, strict=True)
            if len(one.credit)
        ]
        # Analogies come section by section, and the sections are independent. Multiple-choice questions come as one.
        self._spreads = [_spread(own) for own in self._outcomes if own.sections is None]

    def over(self, sections: Sequence[int]) -> _Part:
        if (numbers := self._outcomes[0].sections) is None:
            parts = [self._spreads[i] for i in sections]
        else:
            parts = [_spread(self._outcomes[0].take(np.flatnonzero(np.isin(numbers, sections))))]
        spreads, changed = zip(*parts, strict=True)
        return _Part(Lead.of(spreads, sum(changed)), sum(part.questions for part in spreads))


def _spread(leads: Outcomes) -> tuple[Spread, int]:
    """With the number of questions that changed."""
    return spread(leads), int(np.count_nonzero(leads.credit))


def _average(differences: Sequence[Difference]) -> _Part:
    return _Part(Lead.average([own.lead for own in differences]), sum(own.questions for own in differences))


def _figures(name: str, part: _Part, most: float = 1.0) -> dict[str, Any]:
    """The fields of a Difference that is tested alone."""
    p_value = part.lead.p_value
    return {
        "name": name,
        "difference": part.lead.mean,
        "interval": part.lead.interval(most),
        "p_value": p_value,
        "p_corrected": p_value,
        "significant": p_value < LEVEL,
        "questions": part.questions,
        "lead": part.lead,
    }


def _corrected(family: Sequence[_D]) -> list[_D]:
    corrected = holm([own.p_value for own in family])
    return [replace(own, p_corrected=p, significant=p < LEVEL) for own, p in zip(family, corrected, strict=True)]


def _same_questions(first: Result, second: Result) -> bool:
    return [own.pairs.shape for own in first.outcomes] == [own.pairs.shape for own in second.outcomes]
