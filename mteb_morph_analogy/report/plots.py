"""The report's charts. Each function gives the bytes of a picture."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from textwrap import fill
from typing import Any, Literal

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.style import context
from matplotlib.ticker import EngFormatter

from mteb_morph_analogy.report.model import describe, grouped
from mteb_morph_analogy.report.scores import Score

_MODEL, _WITNESS, _BASELINE, _INK = "#2b6cb0", "#a9c7e8", "#e08a2e", "#222222"
_WIDTH = 10.5
_STYLE: dict[str, Any] = {
    "text.parse_math": False,  # a name with dollar signs is no formula
    "svg.fonttype": "none",  # the browser shapes the text, in any script
    "svg.hashsalt": "morph-analogy",
    "font.size": 9.5,
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#999999",
    "legend.frameon": False,
}


def overview(scores: Sequence[Score], kind: str = "svg") -> bytes:
    """One dataset's first three tasks side by side, with the models in the order of the first."""
    tasks = list(grouped(scores, lambda score: score.task).values())[:3]
    labels = {score.model: _label(score) for own in tasks for score in own}
    rows = {model: row for row, model in enumerate(labels)}
    with _figure(_WIDTH, 1.4 + 0.36 * len(rows)) as figure:
        panels = figure.subplots(1, len(tasks), sharey=True, squeeze=False)[0]
        for axes, own in zip(panels, tasks, strict=True):
            for score in own:
                colour = _BASELINE if score.baseline else _WITNESS if score.witness else _MODEL
                row, (low, high) = rows[score.model], 100 * np.array(score.interval)
                axes.barh(row, 100 * score.value, 0.66, color=colour)
                axes.plot([low, high], [row, row], color=_INK, linewidth=1.2)
                backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.6}
                axes.text(max(high, 0) + 2, row, f"{100 * score.value:.1f}", va="center", bbox=backing)
            if own[0].chance is not None:
                axes.axvline(100 * own[0].chance, color=_INK, linestyle=":", linewidth=1)
            axes.set_title(describe(own[0].task).title)
            axes.set_xlim(min(0, *(100 * score.interval[0] for score in own)), 118)
            axes.set_xticks(range(0, 101, 25))
            axes.spines.bottom.set_bounds(axes.get_xlim()[0], 100)
            axes.set_xlabel(f"%, on {own[0].questions:,} questions ({scores[0].dataset})")
        _name_rows(panels, list(labels.values()))
        key: list[Any] = [Line2D([], [], color=_INK, linewidth=1.2, label="95% interval")]
        if any(score.chance is not None for score in scores):
            key.append(Line2D([], [], color=_INK, linewidth=1, linestyle=":", label="chance"))
        if any(score.baseline for score in scores):
            key.append(Patch(color=_BASELINE, label="baseline: spelling alone"))
        if any(score.witness for score in scores):
            key.append(Patch(color=_WITNESS, label="* witness: helped to choose the pairs"))
        figure.legend(handles=key, loc="outside lower center", ncols=len(key))
        return _saved(figure, kind)


def by_frequency(scores: Sequence[Score]) -> bytes | None:
    """For one dataset, a panel for each task and a line for each model."""
    tasks = list(grouped((score for score in scores if score.bands), lambda score: score.task).values())
    if not tasks:
        return None
    colours = cycle(colour for i, colour in enumerate(matplotlib.color_sequences["tab10"]) if i != 1)
    looks = dict(zip(grouped(scores, lambda s: s.model), zip(colours, cycle("osD^vPX")), strict=False))
    with _figure(_WIDTH, 3.1 + 0.22 * (len(looks) // 3)) as figure:
        panels = figure.subplots(1, len(tasks), sharey=True, squeeze=False)[0]
        key = {}
        for axes, own in zip(panels, tasks, strict=True):
            for score in own:
                colour, marker = looks[score.model]
                look = {"color": _BASELINE, "linestyle": "--"} if score.baseline else {"color": colour}
                accuracies = [100 * band.accuracy for band in score.bands]
                (key[_label(score, 200)],) = axes.plot(accuracies, marker=marker, markersize=4, clip_on=False, **look)
            if own[0].chance is not None:
                axes.axhline(100 * own[0].chance, color=_INK, linestyle=":", linewidth=1)
            ticks = [EngFormatter(sep="")(float(f"{band.frequency:.2g}")) for band in own[0].bands]
            axes.set_xticks(range(len(ticks)), ticks)
            axes.set(title=describe(own[0].task).title, ylim=(0, 100))
            axes.set_xlabel(f"mean {own[0].frequency_unit}, rare to common")
        panels[0].set_ylabel("accuracy, %")
        figure.legend(key.values(), key.keys(), loc="outside lower center", ncols=3)
        return _saved(figure)


def against_nearness(scores: Sequence[Score]) -> bytes | None:
    """For one dataset, each model's offset and centroid beside the word nearest to c."""
    models = grouped((s for s in scores if s.task in ("add", "centroid")), lambda score: score.model)
    if not models:
        return None
    bars = {"add": (-0.27, _MODEL, "offset"), "centroid": (0.0, "#5aa89b", "centroid")}
    with _figure(_WIDTH, 1 + 0.55 * len(models)) as figure:
        axes = figure.subplots()
        for row, own in enumerate(models.values()):
            for score in own:
                shift, colour, _ = bars[score.task]
                axes.barh(row + shift, 100 * score.value, 0.25, color=colour)
                axes.plot(100 * np.array(score.interval), [row + shift] * 2, color=_INK, linewidth=1.2)
            axes.barh(row + 0.27, 100 * (own[0].no_offset or 0), 0.25, color="#b5b5b5")
        axes.set(xlim=(0, 100), xlabel="accuracy, %", axisbelow=True)
        axes.grid(axis="x", color="#e5e5e5")
        _name_rows([axes], [_label(own[0]) for own in models.values()])
        key = [Patch(color=colour, label=label) for _, colour, label in bars.values()]
        figure.legend(handles=[*key, Patch(color="#b5b5b5", label="nearness alone")], loc="outside right upper")
        return _saved(figure)


def histogram(distances: Sequence[float], limit: float) -> bytes:
    """Small enough for a row of a table, on a scale from 0 to `limit`."""
    with _figure(2.6, 0.6, layout=None) as figure:
        axes = figure.add_axes((0.05, 0.32, 0.9, 0.66))
        axes.stairs(*np.histogram(np.clip(distances, 0, limit), 20, (0, limit)), fill=True, color=_MODEL)
        axes.set(xlim=(0, limit), xticks=[0, limit / 2, limit], yticks=[])
        axes.tick_params(labelsize=7.5, length=2, pad=1)
        axes.spines.left.set_visible(False)
        return _saved(figure)


def _label(score: Score, width: int = 42) -> str:
    return fill(score.model + "*" * score.witness + " (baseline)" * score.baseline, width)


def _name_rows(panels: Sequence[Axes], labels: Sequence[str]) -> None:
    panels[0].set_yticks(range(len(labels)), labels)
    panels[0].set_ylim(len(labels) - 0.45, -0.55)
    for axes in panels:
        axes.tick_params(axis="y", length=0)


@contextmanager
def _figure(width: float, height: float, layout: Literal["constrained"] | None = "constrained") -> Iterator[Figure]:
    with context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield Figure((width, height), layout=layout)


def _saved(figure: Figure, kind: str = "svg") -> bytes:
    """Without a date or a version, so that the same results give the same bytes."""
    stream = io.BytesIO()
    metadata = dict.fromkeys(["Date", "Creator", "Format", "Type"] if kind == "svg" else ["Software"])
    figure.savefig(stream, format=kind, dpi=150, metadata=metadata)
    return stream.getvalue()
