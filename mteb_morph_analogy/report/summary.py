"""Which tables the terminal, Markdown and LaTeX show."""

from mteb_morph_analogy.report.contents import contents
from mteb_morph_analogy.report.curves import by_layer
from mteb_morph_analogy.report.grids import Grid
from mteb_morph_analogy.report.model import Report
from mteb_morph_analogy.report.rankings import Board, boards
from mteb_morph_analogy.report.relations import by_phenomenon, by_section


def summary(report: Report, sections: bool = False) -> list[Grid]:
    """With `sections`, a benchmark that was run on one dataset also gets its scores by section."""
    grids = [grid for board in boards(report) for grid in _of_board(board, sections)]
    grids += [grid for _, grid in by_layer(report)]
    grids += [contents(report.titles[name], dataset) for name, dataset in report.datasets.items()]
    return [grid for grid in grids if grid.rows]


def _of_board(board: Board, sections: bool) -> list[Grid]:
    grids = board.rankings()
    if any(len({dataset for dataset, _ in slots}) > 1 for slots in board.sets):
        grids += [board.best_by_language()] * board.core + [board.by_language()]
    grids += by_phenomenon(board)[:1]
    if sections and len(board.datasets) == 1:
        grids += [
            by_section(board, where) for slots in board.datasets.values() for where in sorted(slots, reverse=True)
        ]
    return grids
