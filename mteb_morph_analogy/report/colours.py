"""The one colour that each model has, on the page and in every chart."""

import colorsys

from mteb_morph_analogy.report.model import Report
from mteb_morph_analogy.report.scores import BASELINE

_PALETTE = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),  # Okabe and Ito's, for colour-blind readers
    *("#6a3d9a", "#8c510a", "#b2182b", "#99b52b", "#1b2a70", "#005f56", "#e7298a", "#a99be0"),
)
_GOLDEN_ANGLE = 0.381966
"""As a share of the colour wheel: steps of this size keep any number of hues apart."""


def model_colours(report: Report) -> dict[str, str]:
    """By a model's name without its layer. Baselines are grey."""
    greys = {
        score.model: "#666666" if score.model == BASELINE else "#b0b0b0" for score in report.scores if score.baseline
    }
    return {model: _colour(number) for number, model in enumerate(report.models)} | greys


def _colour(number: int) -> str:
    if number < len(_PALETTE):
        return _PALETTE[number]
    return "#" + bytes(round(255 * part) for part in colorsys.hls_to_rgb(number * _GOLDEN_ANGLE % 1, 0.42, 0.55)).hex()
