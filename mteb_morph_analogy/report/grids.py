"""The report's tables, before they take any format, and what their cells hold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from mteb_morph_analogy.report.leads import Lead
from mteb_morph_analogy.report.means import Estimate
from mteb_morph_analogy.report.scores import BASELINE, Score
from mteb_morph_analogy.text.markup import printable

LEGEND = (
    f"Scores are in percent, with 95% intervals in brackets. {BASELINE} is a baseline: untrained, it sees only "
    "spelling. A lead is beyond noise if its own 95% interval leaves out zero."
)
WITNESS_NOTE = "† A witness helped to choose the dataset's pairs, which favours it, so it is not ranked."
NOT_RUN = "not run"
_COLUMNS_WITH_INTERVALS = 5
_MODELS_ACROSS = 14
"""As many columns of scores as fit a laptop's screen and a sheet of A4."""


class Model(NamedTuple):
    text: str
    family: str
    """The name without a layer, which decides the colour."""
    baseline: bool = False

    @classmethod
    def of(cls, score: Score) -> "Model":
        return cls(score.label, score.model, score.baseline)


class Place(NamedTuple):
    """A dataset, which the page links to."""

    text: str
    dataset: str


class Words(NamedTuple):
    """A word, a pair, or a question."""

    words: Sequence[str]

    @property
    def text(self) -> str:
        return " :: ".join(" : ".join(self.words[i : i + 2]) for i in range(0, len(self.words), 2))


class Relation(NamedTuple):
    """A section, with what is known of its meaning."""

    name: str
    gloss: str = ""
    example: Words | None = None

    @property
    def text(self) -> str:
        return f"{self.gloss} ({self.name})" if self.gloss else self.name


class Miss(NamedTuple):
    """A question that a model got wrong."""

    question: Words
    expected: Words
    answered: Words

    @property
    def text(self) -> str:
        return f"{self.question.text} gave {self.answered.text}, not {self.expected.text}"


Cell = str | int | float | Model | Place | Words | Relation | Miss | Estimate | Lead | None
"""None stands for a score that was not run."""
Row = Sequence[Cell]


@dataclass(frozen=True)
class Grid:
    title: str
    header: Sequence[str | Model]
    rows: Sequence[Row]
    about: str = ""
    notes: Sequence[str] = ()
    errors: Sequence[Sequence[tuple[Model, Miss]]] = ()
    """For each row, what it opens to on the page."""

    @property
    def labels(self) -> int:
        """The number of columns before the first that is a model's."""
        return sum(not isinstance(cell, Model) for cell in self.header)

    @property
    def wide(self) -> bool:
        """It has a column for each of so many models that their intervals are left out."""
        return len(self.header) - self.labels > _COLUMNS_WITH_INTERVALS

    @property
    def figures(self) -> list[bool]:
        """For each column, whether it holds numbers."""
        kinds = Estimate | int | float | None
        return [any(isinstance(row[i], kinds) for row in self.rows) for i in range(len(self.header))]

    def texts(self) -> list[list[str]]:
        """The header and the rows as plain text."""
        intervals = not self.wide
        return [[cell_text(cell, intervals) for cell in row] for row in (self.header, *self.rows)]

    def parts(self) -> list["Grid"]:
        """Grids of about equal width, which fit a page. The columns that are no model's are in all."""
        first, count = self.labels, len(self.header) - self.labels
        number = -(-count // _MODELS_ACROSS)
        if number <= 1:
            return [self]
        parts = []
        for i in range(number):
            columns = [*range(first), *range(first + count * i // number, first + count * (i + 1) // number)]
            header = [self.header[column] for column in columns]
            rows = [[row[column] for column in columns] for row in self.rows]
            errors = [[error for error in own if error[0] in header] for own in self.errors]
            about, notes = self.about if i == 0 else "", self.notes if i == number - 1 else ()
            parts.append(replace(self, header=header, rows=rows, errors=errors, about=about, notes=notes))
        return parts


def cell_text(cell: Cell, intervals: bool = True) -> str:
    match cell:
        case None:
            return NOT_RUN
        case Estimate(value, (low, high), witness):
            return f"{100 * value:.1f}{'†' * witness}" + f" ({100 * low:.1f}–{100 * high:.1f})" * intervals
        case Lead():
            return f"{100 * cell.value:+.1f}, {cell.verdict}"
        case Model(text, _, True):
            return f"{text} (baseline)"
        case Model() | Place() | Relation() | Words() | Miss():
            return printable(cell.text)
        case float():
            return f"{cell:.2f}"
        case int():
            return f"{cell:,}"
    return printable(cell)


def witness_notes(rows: Sequence[Row]) -> list[str]:
    return [WITNESS_NOTE] * any(isinstance(cell, Estimate) and cell.witness for row in rows for cell in row)
