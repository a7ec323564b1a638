"""The report as one HTML page that needs nothing else."""

import base64
import hashlib
import re
import unicodedata
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import jinja2
from tqdm import tqdm

from mteb_morph_analogy.dataset.model import Dataset
from mteb_morph_analogy.report import plots, tables
from mteb_morph_analogy.report.model import Report, by_dataset, grouped
from mteb_morph_analogy.report.scores import Score


def as_html(report: Report) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "text": tables.cell_text,
        "kind": lambda cell: type(cell).__name__,
        "picture": lambda svg: f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}",
        "direction": _direction,
        "parts": re.compile("[:#]|[^:#]+").findall,
    }
    script = files(__package__).joinpath("sort.js").read_text(encoding="utf-8")
    scored = by_dataset(report.scores)
    progress = tqdm(scored.items(), desc="Drawing", unit="dataset", disable=None, delay=1, leave=False)
    return environment.get_template("page.html.jinja").render(
        legend=tables.LEGEND,
        overview=plots.overview(next(iter(scored.values()))) if scored else None,
        leaderboards=tables.leaderboards(report),
        details={name: _details(scores) for name, scores in progress},
        datasets=[(tables.contents(name, dataset), _histograms(dataset)) for name, dataset in report.datasets.items()],
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _details(scores: Sequence[Score]) -> dict[str, Any]:
    sections = map(tables.by_section, grouped(scores, lambda score: score.task).values())
    mistakes = map(tables.mistakes, grouped(scores, lambda score: score.model).values())
    return {
        "content_hash": scores[0].content_hash,
        "frequency": plots.by_frequency(scores),
        "nearness": plots.against_nearness(scores),
        "sections": [table for table in sections if table.rows],
        "mistakes": [table for table in mistakes if table.rows],
    }


def _histograms(dataset: Dataset) -> list[bytes]:
    """One for each section, all on one scale."""
    distances = [tables.distances(section) for section in dataset.sections]
    if not (distances and all(distances)):
        return []
    limit = max(1.0, round(max(map(max, distances)) + 0.05, 1))
    return [plots.histogram(own, limit) for own in distances]


def _direction(text: str) -> str:
    """That of the first letter."""
    kinds = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return "ltr" if next(kinds, "L") == "L" else "rtl"
