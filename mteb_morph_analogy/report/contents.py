"""What a dataset holds: its sections with their pairs, and a sample of each kind of question."""

import random
from collections.abc import Sequence
from statistics import median
from typing import TypeVar

from mteb_morph_analogy.dataset.model import Dataset, Description, Section
from mteb_morph_analogy.report.grids import Cell, Grid, Relation, Words
from mteb_morph_analogy.report.model import describe

_SAMPLE = 12

Question = TypeVar("Question")


def distances(section: Section) -> list[float]:
    """Each pair's cosine distance from the centroid. An analogy file records none."""
    return [] if section.typicality is None else [1 - float(cosine) for cosine in section.typicality]


def description(dataset: Dataset, section: str) -> Description:
    return dataset.descriptions.get(section, Description())


def relation(dataset: Dataset, section: str) -> Relation:
    return Relation(section, description(dataset, section).gloss)


def contents(title: str, dataset: Dataset) -> Grid:
    """A dataset's sections."""
    header = ["Section", "Pairs", "Questions"]
    rows: list[list[Cell]] = [[relation(dataset, s.name), len(s.pairs), s.size] for s in dataset.sections]
    measured = all(map(distances, dataset.sections))
    header += ["Median distance", "Nearest pair", "Farthest pair"] if measured else ["First pair"]
    for row, section in zip(rows, dataset.sections, strict=True):
        pairs, own = [Words(pair[:2]) for pair in section.pairs], distances(section)
        row += [median(own), *(pairs[own.index(end(own))] for end in (min, max))] if measured else pairs[:1] or [""]
    counts = {
        "analogy questions": sum(section.size for section in dataset.sections),
        **{f"{kind} questions": len(questions) for kind, questions in dataset.choices.items()},
        "candidates": len(dataset.vocabulary or ()),
    }
    about = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) + "."
    notes = ["Distance is 1 less the cosine of a pair's offset with the section's mean offset."] * measured
    return Grid(f"Sections of {title}", header, rows, about, notes)


def samples(dataset: Dataset) -> list[Grid]:
    """A seeded sample of each kind of question that the dataset has."""
    paradigms: list[list[Cell]] = [
        [
            relation(dataset, q.section),
            Words((q.a, q.b, q.c, "?")),
            *_options([Words([o]) for o in q.options], q.answer),
        ]
        for q in _sample(dataset.paradigms)
    ]
    contrasts: list[list[Cell]] = [
        [relation(dataset, q.section), Words(q.shown[:2]), *_options([Words(o[:2]) for o in q.options], q.answer)]
        for q in _sample(dataset.contrasts)
    ]
    analogies: list[list[Cell]] = []
    draw = random.Random(0)
    for section in _sample([section for section in dataset.sections if section.size]):
        positions = draw.sample(range(len(section.pairs)), 2) if section.listed is None else section.listed[0]
        shown, asked = (section.pairs[position] for position in positions)
        analogies.append(
            [relation(dataset, section.name), Words((*shown[:2], asked.source, "?")), Words([asked.target])]
        )
    header = ["Section", "Question", "Right answer", "A wrong option"]
    return [
        Grid(f"{describe(task).title}: a sample", header[: len(rows[0])], rows)
        for task, rows in {"paradigm": paradigms, "contrast": contrasts, "add": analogies}.items()
        if rows
    ]


def _sample(questions: Sequence[Question]) -> list[Question]:
    return [questions[i] for i in sorted(random.Random(0).sample(range(len(questions)), min(_SAMPLE, len(questions))))]


def _options(options: Sequence[Words], answer: int) -> tuple[Words, Words]:
    """The right one, and a wrong one."""
    return options[answer], options[answer - 1]
