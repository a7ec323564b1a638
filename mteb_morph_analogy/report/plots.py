"""Charts for papers, as SVG, PDF or PNG. Each function gives the bytes of a file."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle
from textwrap import fill
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.style import context

from mteb_morph_analogy.report.curves import Curves
from mteb_morph_analogy.report.grids import NOT_RUN, Model, cell_text
from mteb_morph_analogy.report.rankings import Board

_INK = "#222222"
_WIDTH = 6.3
"""In inches: the 16 cm of text in an ACL paper."""
_PANELS = 3
_STYLE: dict[str, Any] = {
    "text.parse_math": False,  # a name with dollar signs is no formula
    "svg.fonttype": "none",  # the viewer shapes the text, in any script
    "svg.hashsalt": "morph-analogy",
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "font.size": 7.5,
    "axes.titlesize": 8,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#999999",
    "legend.frameon": False,
}
_UNSTAMPED = {"svg": ["Date", "Creator", "Format", "Type"], "pdf": ["CreationDate", "Creator", "Producer"]}


def ranking_chart(boards: Sequence[Board], colours: Mapping[str, str], kind: str) -> bytes:
    """The first benchmarks' rankings side by side, with the models in the order of the first."""
    boards = boards[:_PANELS]
    models = list(dict.fromkeys(model for board in boards for model in board.models))
    with _figure(1.0 + 0.25 * len(models)) as figure:
        panels = figure.subplots(1, len(boards), sharey=True, squeeze=False)[0]
        for axes, board in zip(panels, boards, strict=True):
            _bars(axes, board, models, colours)
        panels[0].set_yticks(range(len(models)), [fill(cell_text(model), 28) for model in models], linespacing=0.9)
        panels[0].set_ylim(len(models) - 0.45, -0.55)
        key = ["Lines are 95% intervals."]
        key += ["The dotted line is chance."] * any(board.scores[0].chance is not None for board in boards)
        key += ["† A witness, not ranked."] * any(score.witness for board in boards for score in board.scores)
        figure.supxlabel(" ".join(key), fontsize="small")
        return _saved(figure, kind)


def _bars(axes: Axes, board: Board, models: Sequence[Model], colours: Mapping[str, str]) -> None:
    estimates = {standing.model: standing.estimate for standing in board.standings(board.sets[0])}
    for row, model in enumerate(models):
        if (estimate := estimates.get(model)) is None:
            axes.text(2, row, NOT_RUN, va="center", color="#777777", style="italic")
            continue
        low, high = (100 * end for end in estimate.interval)
        hatch = "////" if estimate.witness else None
        axes.barh(row, 100 * estimate.value, 0.66, color=colours[model.family], hatch=hatch, edgecolor="white")
        axes.plot([low, high], [row, row], color=_INK, linewidth=1)
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.4}
        axes.text(max(high, 0) + 2, row, cell_text(estimate, intervals=False), va="center", bbox=backing)
    if board.scores[0].chance is not None:
        axes.axvline(100 * board.scores[0].chance, color=_INK, linestyle=":", linewidth=0.8)
    left = min(0, *(100 * estimate.interval[0] for estimate in estimates.values()))
    axes.set(
        title=board.title,
        xlim=(left, 125),
        xticks=range(0, 101, 25),
        xlabel=fill(f"%, {board.scope(board.sets[0])}", 28),
    )
    axes.spines.bottom.set_bounds(left, 100)
    axes.tick_params(axis="y", length=0)


def line_chart(charts: Sequence[Curves], colours: Mapping[str, str], kind: str) -> bytes:
    """The first few side by side, above one legend."""
    charts = charts[:_PANELS]
    markers = dict(zip(dict.fromkeys(model for chart in charts for model in chart.lines), cycle("osD^vPX")))
    with _figure(2.6 + 0.07 * len(markers)) as figure:
        key = {}
        for axes, chart in zip(figure.subplots(1, len(charts), squeeze=False)[0], charts, strict=True):
            for model, line in chart.lines.items():
                look = {"color": colours[model.family], "linestyle": "--" if model.baseline else "-", "linewidth": 1.1}
                percents = [100 * value for value in line.values()]
                (key[cell_text(model)],) = axes.plot(
                    list(line), percents, marker=markers[model], markersize=3, clip_on=False, **look
                )
            if chart.chance is not None:
                axes.axhline(100 * chart.chance, color=_INK, linestyle=":", linewidth=0.8)
            width = 90 // len(charts) - 4
            axes.set_xticks(list(chart.labelled), list(chart.labelled.values()))
            axes.set(title=fill(chart.title, width), xlabel=fill(chart.axis, width + 4), ylabel="score, %")
            axes.set_ylim(chart.limits)
        figure.legend(key.values(), key.keys(), loc="outside lower center", ncols=2)
        return _saved(figure, kind)


@contextmanager
def _figure(height: float) -> Iterator[Figure]:
    with context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield Figure((_WIDTH, height), layout="constrained")


def _saved(figure: Figure, kind: str) -> bytes:
    """Without a date or a version, so that the same results give the same bytes."""
    stream = io.BytesIO()
    figure.savefig(stream, format=kind, dpi=220, metadata=dict.fromkeys(_UNSTAMPED.get(kind, ["Software"])))
    return stream.getvalue()
