"""Scores along an axis: over a model's layers, and from rare words to common ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from mteb_morph_analogy.report.grids import Cell, Grid, Model
from mteb_morph_analogy.report.means import Estimate, Slots, mean, sets_to_rank, slot
from mteb_morph_analogy.report.model import Report, describe, grouped
from mteb_morph_analogy.report.rankings import Board
from mteb_morph_analogy.report.scores import Score

_LABELS = 8


@dataclass(frozen=True)
class Curves:
    """A line chart, before it takes any format."""

    title: str
    axis: str
    ticks: Mapping[int, str]
    lines: Mapping[Model, Mapping[int, float]]
    """For each model, its score at each position."""
    chance: float | None

    @property
    def labelled(self) -> dict[int, str]:
        """As many of the ticks as have room for a label."""
        return dict(list(self.ticks.items())[:: -(-len(self.ticks) // _LABELS)])

    @property
    def limits(self) -> tuple[int, int]:
        """The tens of percent between which the scores lie."""
        values = [value for line in self.lines.values() for value in line.values()]
        values += [] if self.chance is None else [self.chance]
        low = min(int(10 * min(values) // 1), 9)
        return 10 * low, 10 * max(-int(-10 * max(values) // 1), low + 1)


def by_layer(report: Report) -> list[tuple[Curves, Grid]]:
    """For each kind of question and each set of languages that a model's layers were run on."""
    found = []
    for task, scores in grouped(report.layered, lambda score: score.task).items():
        for slots in sets_to_rank(scores, report.bundled):
            if models := _layer_means(scores, slots):
                names = [title for name, title in report.titles.items() if (name, task) in slots]
                title = f"{describe(task).title} by layer, {names[0] if len(names) == 1 else f'{len(names)} languages'}"
                layers = sorted({layer for own in models.values() for layer in own})
                lines = {model: {layer: own[layer].value for layer in sorted(own)} for model, own in models.items()}
                curves = Curves(
                    title, "layer (0 is the embeddings)", {n: str(n) for n in layers}, lines, scores[0].chance
                )
                rows: list[list[Cell]] = [[layer, *(own.get(layer) for own in models.values())] for layer in layers]
                found.append((curves, Grid(title, ["Layer", *models], rows)))
    return found


def _layer_means(scores: Sequence[Score], slots: Slots) -> dict[Model, dict[int, Estimate]]:
    models: dict[Model, dict[int, Estimate]] = {}
    for own in grouped((score for score in scores if slot(score) in slots), lambda score: score.label).values():
        if len(own) == len(slots):
            models.setdefault(Model(own[0].model, own[0].model), {})[own[0].layer or 0] = mean(own)
    return dict(sorted(models.items()))


def by_frequency(board: Board, slots: Slots) -> Curves | None:
    """Each band's mean over the tasks, for those that have the most bands."""
    standings = board.standings(slots)
    count = max((len(score.bands) for standing in standings for score in standing.scores), default=0)
    if count < 2:
        return None
    lines = {
        standing.model: {i: fmean(score.bands[i].accuracy for score in banded) for i in range(count)}
        for standing in standings
        if (banded := [score for score in standing.scores if len(score.bands) == count])
    }
    ticks = dict.fromkeys(range(count), "") | {0: "rarest", count - 1: "commonest"}
    title = f"{board.title_of(slots)} by word frequency, {board.scope(slots)}"
    return Curves(title, "equal bands of questions, by their words' frequency", ticks, lines, board.scores[0].chance)
