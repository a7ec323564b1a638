"""Paradigm questions: the same meaning, another spelling."""

from mteb_morph_analogy.dataset.choices import Choice, ChoiceFormat, Row
from mteb_morph_analogy.dataset.model import ParadigmQuestion


def _from_row(row: Row) -> ParadigmQuestion:
    return ParadigmQuestion(row["section"], row["a"], row["b"], row["c"], tuple(row["options"]), row["answer"])


def _pose(question: ParadigmQuestion) -> Choice:
    options = tuple((question.c, form) for form in question.options)
    return Choice(question.section, (question.a, question.b), options, question.answer)


FORMAT = ChoiceFormat(
    columns={"section": "text", "a": "text", "b": "text", "c": "text", "options": "words", "answer": "position"},
    to_row=ParadigmQuestion._asdict,
    from_row=_from_row,
    pose=_pose,
)
