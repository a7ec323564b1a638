"""The report as Markdown and as CSV."""

import csv
import io
from collections.abc import Iterator, Sequence

from mteb_morph_analogy.report.contents import contents, description
from mteb_morph_analogy.report.grids import LEGEND, Grid, cell_text
from mteb_morph_analogy.report.leads import Lead
from mteb_morph_analogy.report.model import Report
from mteb_morph_analogy.report.scores import Score
from mteb_morph_analogy.report.summary import summary
from mteb_morph_analogy.text.markup import markdown_text, printable, spreadsheet_text

_SCORE_COLUMNS = (
    "task dataset model score low high witness baseline chance no_offset coverage questions content_hash "
    "language layer section gloss features phenomenon"
)
_SECTION_COLUMNS = (
    "dataset section pairs questions median_distance nearest_pair farthest_pair gloss features phenomenon"
)


def as_markdown(report: Report) -> str:
    """Headings are of the second level, to go under a page's own title."""
    return "\n\n".join([*[LEGEND] * bool(report.scores), *map(_markdown, summary(report))]) + "\n"


def _markdown(grid: Grid) -> str:
    header, *rows = (
        [text if isinstance(cell, Lead) else markdown_text(text) for cell, text in zip(cells, texts, strict=True)]
        for cells, texts in zip((grid.header, *grid.rows), grid.texts(), strict=True)
    )
    lines = [header, ["---:" if figures else "---" for figures in grid.figures], *rows]
    blocks = [
        f"## {markdown_text(grid.title)}",
        markdown_text(grid.about),
        "\n".join(f"| {' | '.join(cells)} |" for cells in lines),
        markdown_text(" ".join(grid.notes)),
    ]
    return "\n\n".join(filter(None, blocks))


def as_csv(report: Report) -> str:
    """A row for each score and for each of its sections; if there are no scores, for each section of a dataset."""
    if report.scores:
        return _csv(_SCORE_COLUMNS.split(), [row for score in report.scores for row in _score_rows(score)])
    rows = []
    for name, dataset in report.datasets.items():
        for section, (_, pairs, questions, *more) in zip(dataset.sections, contents(name, dataset).rows, strict=True):
            measures = [more[0], *map(cell_text, more[1:])] if len(more) > 1 else [None] * 3
            rows.append([name, section.name, pairs, questions, *measures, *description(dataset, section.name)])
    return _csv(_SECTION_COLUMNS.split(), rows)


def _score_rows(score: Score) -> Iterator[Sequence[object]]:
    """The whole task's row has no section."""
    subject, marks = (score.task, score.dataset, score.model), (score.witness, score.baseline, score.chance)
    place = (score.content_hash, score.language, score.layer)
    counts = (score.no_offset, score.coverage, score.questions)
    yield (*subject, score.value, *score.interval, *marks, *counts, *place, *[None] * 4)
    for s in score.sections:
        counts = (s.no_offset, s.covered / max(s.questions, 1), s.questions)
        yield (*subject, s.accuracy, *s.interval, *marks, *counts, *place, s.name, s.gloss, s.features, s.phenomenon)


def _csv(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    stream = io.StringIO()
    # Quotes keep a name in one cell where a spreadsheet splits at semicolons too.
    writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerows([_field(value) for value in row] for row in (header, *rows))
    return stream.getvalue()


def _field(value: object) -> object:
    if isinstance(value, str):
        return spreadsheet_text(printable(value))
    return round(value, 6) if isinstance(value, float) else value
