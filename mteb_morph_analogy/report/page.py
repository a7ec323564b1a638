"""The report as one HTML page that needs nothing else: an overview, and a view for each language or dataset."""

import base64
import hashlib
import re
from collections.abc import Iterable, Sequence
from importlib.resources import files

import jinja2
import numpy as np

from mteb_morph_analogy.dataset.model import Dataset
from mteb_morph_analogy.report import contents, curves, grids, relations
from mteb_morph_analogy.report.cells import Cells
from mteb_morph_analogy.report.colours import model_colours
from mteb_morph_analogy.report.model import Report, describe
from mteb_morph_analogy.report.rankings import boards

_BINS = 20


def as_html(report: Report) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    colours, anchors = model_colours(report), _anchors(report.titles)
    environment.globals |= {
        "cells": Cells({model: number for number, model in enumerate(colours)}, anchors),
        "contents": contents,
        "curves": curves,
        "grids": grids,
        "relations": relations,
        "describe": describe,
        "histograms": _histograms,
    }
    script = files(__package__).joinpath("page.js").read_text(encoding="utf-8")
    return environment.get_template("page.html.jinja").render(
        report=report,
        boards=boards(report),
        anchors=anchors,
        colours=list(colours.values()),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _anchors(names: Iterable[str]) -> dict[str, str]:
    """A link such as #language-deu holds while other results come and go."""
    return {
        name: "language-" + (name if re.fullmatch("[a-z]+", name) else hashlib.sha256(name.encode()).hexdigest()[:8])
        for name in names
    }


def _histograms(dataset: Dataset) -> Sequence[Sequence[int]]:
    """For each section, the heights in percent of its distances' histogram from 0 to 1. The last bar takes the rest."""
    found = []
    for section in dataset.sections:
        counts, _ = np.histogram(np.clip(contents.distances(section), 0, 1), _BINS, (0, 1))
        found.append((100 * counts // counts.max()).tolist() if counts.any() else [])
    return found
