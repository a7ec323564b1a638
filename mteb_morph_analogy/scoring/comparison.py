"""The paired comparison of two models."""

import numpy as np

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.scoring.intervals import Outcomes, difference_interval, spread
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
                spread(Outcomes(np.subtract(one.credit, other.credit, dtype=np.float64), one.pairs))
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


def _same_questions(first: Result, second: Result) -> bool:
    return [own.pairs.shape for own in first.outcomes] == [own.pairs.shape for own in second.outcomes]
