"""The paired comparison of two models."""

import numpy as np

from mteb_morph_analogy.dataset.model import Dataset, Synonyms
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.scoring.choices import choice_outcomes, choices_of, read_answers
from mteb_morph_analogy.scoring.intervals import Interval, difference_interval, spread
from mteb_morph_analogy.scoring.relatedness import spearman_lead
from mteb_morph_analogy.scoring.results import Comparison, Correlation, Result


def compare_results(first: Result | Correlation, second: Result | Correlation) -> Comparison:
    """Compare two results on the same questions, question by question."""
    same = first.content_hash == second.content_hash and first.questions == second.questions
    if same and isinstance(first, Correlation) and isinstance(second, Correlation):
        difference, interval = (
            first.spearman - second.spearman,
            difference_interval([spearman_lead(first, second)], 2.0),
        )
    elif same and isinstance(first, Result) and isinstance(second, Result) and _same_questions(first, second):
        difference = first.accuracy - second.accuracy
        interval = difference_interval(
            [
                spread(one._replace(credit=np.subtract(one.credit, other.credit, dtype=np.float64)))
                for one, other in zip(first.outcomes, second.outcomes, strict=True)
            ]
        )
    else:
        raise InputError(
            f"{first.dataset} by {first.method} and {second.dataset} by {second.method} ask different questions; "
            "score both models on one dataset by one method"
        )
    significant = interval[0] > 0 or interval[1] < 0
    return Comparison(difference=difference, interval=interval, significant=significant, first=first, second=second)


def compare_answers(test: Dataset | Synonyms, method: str, first: str, second: str) -> tuple[float, Interval]:
    """The first model's lead and its paired interval, from the `answers` of two stored multiple-choice results."""
    choices = choices_of(test, method)
    if not len(first) == len(second) == len(choices):
        raise InputError(f"the answers are not to the {method} questions of {test.name}; score both models again")
    one, other = (choice_outcomes(choices, read_answers(answers)) for answers in (first, second))
    lead = one._replace(credit=one.credit - other.credit)
    return float(lead.credit.mean()), difference_interval([spread(lead)])


def _same_questions(first: Result, second: Result) -> bool:
    return [own.pairs.shape for own in first.outcomes] == [own.pairs.shape for own in second.outcomes]
