"""What the models are good and bad at: their scores by section and by phenomenon, with errors."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mteb_morph_analogy.dataset.model import phenomena_in
from mteb_morph_analogy.report.grids import Cell, Grid, Miss, Model, Place, Relation, Words, witness_notes
from mteb_morph_analogy.report.means import Estimate, Slot, Slots, mean
from mteb_morph_analogy.report.model import describe, grouped
from mteb_morph_analogy.report.rankings import Board
from mteb_morph_analogy.report.scores import Score
from mteb_morph_analogy.scoring.results import Mistake, SectionScore

_WEAKEST = 3
_ERRORS_IN_A_SECTION = 12
"""Shared among the models, with at least one each. It keeps the page of a whole leaderboard quick to open."""


class Weakness(NamedTuple):
    place: Place
    relation: Relation
    estimate: Estimate
    miss: Miss | None


def by_section(board: Board, where: Slot) -> Grid:
    """Every model's score in each section of one task."""
    scores = {model: own[0] for model in board.models if (own := board.scores_of(model, [where]))}
    sections = {section.name: section for score in scores.values() for section in score.sections}
    estimates = [{s.name: _estimate(s, score) for s in score.sections} for score in scores.values()]
    misses = {model: _misses(score) for model, score in scores.items()}
    examples = {name: example for score in scores.values() for name, example in _examples(score).items()}
    each = max(1, _ERRORS_IN_A_SECTION // len(scores))
    rows: list[list[Cell]] = [
        [_relation(section, examples), section.questions, *(own.get(name) for own in estimates)]
        for name, section in sections.items()
    ]
    errors = [
        [(model, miss) for model, own in misses.items() for miss in own.get(name, [])[:each]] for name in sections
    ]
    topic = describe(where.task)
    title = f"{topic.title}: the sections of {board.report.titles[where.dataset]}"
    return Grid(title, ["Section", "Questions", *scores], rows, topic.about, witness_notes(rows), errors)


def weakest(board: Board, slots: Slots) -> dict[Model, list[Weakness]]:
    """Each trained model's lowest sections, but for those that it got all right or lacks the words for."""
    found = {}
    for model in board.models:
        scores = [] if model.baseline else board.scores_of(model, slots)
        sections = [(s, score) for score in scores for s in score.sections if s.covered and s.accuracy < 1]
        sections.sort(key=lambda entry: (entry[0].accuracy, -entry[0].questions))
        if sections:
            found[model] = [_weakness(board, section, score) for section, score in sections[:_WEAKEST]]
    return found


def _weakness(board: Board, section: SectionScore, score: Score) -> Weakness:
    place = Place(board.report.titles[score.dataset], score.dataset)
    miss = next(iter(_misses(score).get(section.name, [])), None)
    return Weakness(place, _relation(section, _examples(score)), _estimate(section, score), miss)


def by_phenomenon(board: Board) -> list[Grid]:
    """A row for each phenomenon, over the languages of the first ranking; then for each, a row for each language.

    Within a language every question counts the same, and across languages every language.
    """
    standings = board.standings(board.sets[0])
    models = [standing.model for standing in standings]
    found: dict[str, dict[str, dict[Model, Estimate]]] = {}
    for standing in standings:
        for dataset, scores in grouped(standing.scores, lambda score: score.dataset).items():
            for phenomenon, estimate in _phenomena(scores):
                found.setdefault(phenomenon, {}).setdefault(dataset, {})[standing.model] = estimate
    overall: list[list[Cell]] = []
    details = []
    for phenomenon in sorted(found, key=lambda name: (-len(found[name]), name)):
        datasets = found[phenomenon]
        columns = ([own[model] for own in datasets.values() if model in own] for model in models)
        overall.append([phenomenon, len(datasets), *(mean(c) if len(c) == len(datasets) else None for c in columns)])
        rows: list[list[Cell]] = [
            [Place(title, name), *map(datasets[name].get, models)]
            for name, title in board.report.titles.items()
            if name in datasets
        ]
        details.append(Grid(f"{phenomenon.capitalize()} by language", ["Language", *models], rows))
    if not overall:
        return []
    about = "A score is the mean over the languages that have questions on the phenomenon. A question can be on two."
    title, notes = f"{board.title} by phenomenon", witness_notes(overall)
    if len({dataset for dataset, _ in board.sets[0]}) == 1:
        return [Grid(title, ["Phenomenon", *models], [[name, *scores] for name, _, *scores in overall], notes=notes)]
    return [Grid(title, ["Phenomenon", "Languages", *models], overall, about, notes), *details]


def _phenomena(scores: Sequence[Score]) -> Iterator[tuple[str, Estimate]]:
    parts: dict[str, list[tuple[Estimate, int]]] = {}
    for score in scores:
        for section in score.sections:
            for phenomenon in phenomena_in(section.phenomenon):
                parts.setdefault(phenomenon, []).append((_estimate(section, score), section.questions))
    for phenomenon, own in parts.items():
        yield phenomenon, mean([estimate for estimate, _ in own], [questions for _, questions in own])


def _estimate(section: SectionScore, score: Score) -> Estimate:
    return Estimate(section.accuracy, section.interval, score.witness)


def _relation(section: SectionScore, examples: Mapping[str, Words]) -> Relation:
    return Relation(section.name, section.gloss or "", examples.get(section.name))


def _examples(score: Score) -> dict[str, Words]:
    """A right pair for each section, from the questions that the result quotes."""
    return {error.section: Words((*error.question, error.expected)[:2]) for error in score.errors}


def _misses(score: Score) -> dict[str, list[Miss]]:
    found: dict[str, list[Miss]] = {}
    for error in score.errors:
        found.setdefault(error.section, []).append(_miss(error))
    return found


def _miss(error: Mistake) -> Miss:
    if len(error.question) == 2:  # a pair is shown, and the options are pairs
        return Miss(Words(error.question), Words(error.expected.split(":")), Words(error.answered.split(":")))
    return Miss(Words((*error.question, "?")), Words([error.expected]), Words([error.answered]))
