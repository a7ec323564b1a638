"""A task's descriptive statistics, in the fields that mteb's own tasks use."""

from collections.abc import Sequence
from typing import Any

from mteb.abstasks._statistics_calculation import calculate_text_statistics

from mteb_morph_analogy.dataset.choices import Choice
from mteb_morph_analogy.dataset.kinds import choice_formats, posed
from mteb_morph_analogy.dataset.model import AnyTest, Relatedness, Synonyms
from mteb_morph_analogy.scoring.request import words_asked


def descriptive_statistics(test: AnyTest, method: str, candidates: Sequence[str] | None) -> dict[str, Any]:
    statistics: dict[str, Any] = {"text_statistics": _of_words(words_asked(test, method))}
    if isinstance(test, Relatedness | Synonyms):
        return {"num_samples": len(test.pairs if isinstance(test, Relatedness) else test.questions), **statistics}
    if method in choice_formats():
        return _of_choices(posed(test, method))
    pairs = sum(len(section.pairs) for section in test.sections)
    if candidates := candidates or test.vocabulary:
        statistics["candidate_statistics"] = _of_words(candidates)
    questions = pairs if method == "centroid" else sum(section.size for section in test.sections)
    return {"num_samples": questions, "num_sections": len(test.sections), "num_pairs": pairs, **statistics}


def _of_choices(choices: Sequence[Choice]) -> dict[str, Any]:
    """As for mteb's tasks with a pair of texts and several candidates in a row.

    Each word is encoded alone, so each is measured alone. A duplicate is a question that is asked twice.
    """
    shown = {
        f"text{place}_statistics": _of_words(words)
        for place, words in enumerate(zip(*(choice.shown for choice in choices), strict=False), 1)
    }
    offered = [word for choice in choices for option in choice.options for word in option]
    return {
        "num_samples": len(choices),
        "num_sections": len({choice.section for choice in choices}),
        "num_words": len({word for choice in choices for word in choice.words}),
        "unique_pairs": len({(choice.shown, frozenset(choice.options)) for choice in choices}),
        **shown,
        "candidates_labels_text_statistics": _of_words(offered),
    }


def _of_words(words: Sequence[str]) -> Any:
    """A word serves as its own hash, which spares mteb's progress bar."""
    return calculate_text_statistics(list(words), hashes=list(words))
