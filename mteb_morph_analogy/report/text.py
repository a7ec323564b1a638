"""The report as Markdown and as CSV."""

import csv
import io
from collections.abc import Sequence

from mteb_morph_analogy.report.means import Estimate
from mteb_morph_analogy.report.model import Report
from mteb_morph_analogy.report.tables import LEGEND, Cell, Table, cell_text, contents, leaderboards
from mteb_morph_analogy.text.markup import markdown_text, spreadsheet_text

_SCORE_COLUMNS = "task dataset model score low high witness baseline chance no_offset coverage questions content_hash"
_SECTION_COLUMNS = "dataset section pairs questions median_distance nearest_pair farthest_pair"


def as_markdown(report: Report) -> str:
    """Headings start at the second level, to go under a page's own title."""
    blocks = [LEGEND.replace("*", r"\*")] if report.scores else []
    for ranking, *details in leaderboards(report):
        blocks += [_markdown(ranking, "##"), *(_markdown(table, "###") for table in details)]
    blocks += [_markdown(contents(name, dataset), "##") for name, dataset in report.datasets.items()]
    return "\n\n".join(blocks) + "\n"


def _markdown(table: Table, heading: str) -> str:
    figures = [any(isinstance(row[i], Estimate | int | float) for row in table.rows) for i in range(len(table.header))]
    lines = [
        list(map(_markdown_cell, table.header)),
        ["---:" if numeric else "---" for numeric in figures],
        *(list(map(_markdown_cell, row)) for row in table.rows),
    ]
    blocks = [
        f"{heading} {markdown_text(table.title)}",
        markdown_text(table.about),
        "\n".join(f"| {' | '.join(cells)} |" for cells in lines),
        markdown_text(" ".join(table.notes)),
    ]
    return "\n\n".join(filter(None, blocks))


def _markdown_cell(cell: Cell) -> str:
    text = cell_text(cell)
    return text.replace("*", r"\*") if isinstance(cell, Estimate) else markdown_text(text)


def as_csv(report: Report) -> str:
    """A row for each score; if there are none, for each section."""
    if report.scores:
        rows: list[Sequence[object]] = [
            (
                *(s.task, s.dataset, s.model, s.value, *s.interval, s.witness, s.baseline),
                *(s.chance, s.no_offset, s.coverage, s.questions, s.content_hash),
            )
            for s in report.scores
        ]
        return _csv(_SCORE_COLUMNS.split(), rows)
    rows = []
    for name, dataset in report.datasets.items():
        for section, pairs, questions, *more in contents(name, dataset).rows:
            measures = [more[0], *map(cell_text, more[1:])] if len(more) > 1 else [None] * 3
            rows.append([name, cell_text(section), pairs, questions, *measures])
    return _csv(_SECTION_COLUMNS.split(), rows)


def _csv(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    stream = io.StringIO()
    # Quotes keep a name in one cell where a spreadsheet splits at semicolons too.
    writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerows([_field(value) for value in row] for row in (header, *rows))
    return stream.getvalue()


def _field(value: object) -> object:
    if isinstance(value, str):
        return spreadsheet_text(value)
    return round(value, 6) if isinstance(value, float) else value
