"""Contrast questions: the same spelling, another meaning."""

from mteb_morph_analogy.dataset.choices import Choice, ChoiceFormat, Row
from mteb_morph_analogy.dataset.model import Contrast, Pair

SAME_CLASS = "same word class"
OTHER_CLASS = "other word class"


def _to_row(question: Contrast) -> Row:
    return {
        "rule": question.rule,
        "source": question.shown.source,
        "target": question.shown.target,
        "option_sources": [option.source for option in question.options],
        "option_targets": [option.target for option in question.options],
        "answer": question.answer,
        "section": question.section,
        "same_class": question.same_class,
    }


def _from_row(row: Row) -> Contrast:
    options = tuple(map(Pair, row["option_sources"], row["option_targets"]))
    shown = Pair(row["source"], row["target"])
    return Contrast(row["rule"], shown, options, row["answer"], row.get("section", ""), row.get("same_class", False))


def _pose(question: Contrast) -> Choice:
    options = tuple(option[:2] for option in question.options)
    group = SAME_CLASS if question.same_class else OTHER_CLASS
    return Choice(question.section, question.shown[:2], options, question.answer, group)


FORMAT = ChoiceFormat(
    columns={
        "rule": "text",
        "source": "text",
        "target": "text",
        "option_sources": "words",
        "option_targets": "words",
        "answer": "position",
        "section": "text",
        "same_class": "flag",
    },
    to_row=_to_row,
    from_row=_from_row,
    pose=_pose,
)
