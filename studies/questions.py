"""Paradigm and contrast questions in one shape, and the arguments and tables of the studies that check them."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from mteb_morph_analogy import Dataset, load
from mteb_morph_analogy.dataset.describing import relations_by_section
from mteb_morph_analogy.dataset.manifest import bundled_languages
from mteb_morph_analogy.dataset.model import Pair

TASKS = ("paradigm", "contrast")
RESULTS = Path(__file__).parent / "results"


class Question(NamedTuple):
    section: str
    shown: Pair
    options: tuple[Pair, ...]
    answer: int

    @property
    def right(self) -> Pair:
        return self.options[self.answer]

    @property
    def wrong(self) -> Pair:
        return self.options[1 - self.answer]


def questions(dataset: Dataset, task: str) -> list[Question]:
    if task == "contrast":
        return [Question(q.section, q.shown, q.options, q.answer) for q in dataset.contrasts]
    return [
        Question(q.section, Pair(q.a, q.b), tuple(Pair(q.c, form) for form in q.options), q.answer)
        for q in dataset.paradigms
    ]


def by_section(asked: Sequence[Question]) -> dict[str, list[Question]]:
    sections: dict[str, list[Question]] = {}
    for question in asked:
        sections.setdefault(question.section, []).append(question)
    return sections


def sides(dataset: Dataset) -> dict[str, list[list[Pair]]]:
    """The pairs of each section's two relations."""
    return {name: [[Pair(*p) for p in side] for side in own] for name, own in relations_by_section(dataset).items()}


def words_of(asked: Sequence[Question]) -> list[str]:
    return sorted({word for q in asked for pair in (q.shown, *q.options) for word in pair[:2]})


def ranks(dataset: Dataset) -> dict[str, int]:
    return {word: rank for rank, word in enumerate(dataset.vocabulary)}


def arguments(description: str, **leading: dict) -> argparse.Namespace:
    """The `leading` arguments, and then datasets, which are loaded. `bundled` says that none was named."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name, options in leading.items():
        parser.add_argument(name, **options)
    parser.add_argument("datasets", nargs="*", help="folders or bundled language codes; by default all bundled ones")
    args = parser.parse_args()
    args.bundled = not args.datasets
    args.datasets = [load(name) for name in args.datasets or bundled_languages()]
    return args


def show(table: pd.DataFrame, keep_as: str | None = None, decimals: int = 1) -> None:
    """Print a table as Markdown, and write it to studies/results/ if it is given a name."""
    if keep_as:
        table.to_csv(RESULTS / f"{keep_as}.csv", index=False, float_format="%.3f")
    print("|", " | ".join(table.columns), "|\n" + "| --- " * len(table.columns) + "|")
    for row in table.itertuples(index=False):
        cells = ("" if pd.isna(x) else f"{x:.{decimals}f}" if isinstance(x, float) else str(x) for x in row)
        print("|", " | ".join(cells), "|")
    print()
