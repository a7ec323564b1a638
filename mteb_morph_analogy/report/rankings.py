"""Ranking the models on a benchmark: overall, and in each language."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from mteb_morph_analogy.report.grids import Cell, Grid, Model, Place, witness_notes
from mteb_morph_analogy.report.leads import Lead, Leads
from mteb_morph_analogy.report.means import Estimate, Slot, Slots, mean, sets_to_rank, slot
from mteb_morph_analogy.report.model import Report, describe, grouped
from mteb_morph_analogy.report.scores import BASELINE, Score

_NAMED_LANGUAGES = 8
"""A note lists more than these only where the reader could not tell which are meant."""


class Standing(NamedTuple):
    model: Model
    scores: Sequence[Score]
    estimate: Estimate


class Board:
    """One benchmark's scores: MorphCore's two kinds of question together, or any other kind alone."""

    def __init__(self, report: Report, scores: Sequence[Score], leads: Leads) -> None:
        self.report, self.scores, self._leads = report, scores, leads
        self.core = scores[0].benchmark == "core"
        self.sets = sets_to_rank(scores, report.bundled)
        self._of_model = {model: {slot(s): s for s in own} for model, own in grouped(scores, Model.of).items()}
        by_dataset = grouped(scores, lambda score: score.dataset)
        self.datasets = {name: frozenset(map(slot, by_dataset[name])) for name in report.titles if name in by_dataset}

    @property
    def title(self) -> str:
        return self.title_of(self.sets[0])

    def title_of(self, slots: Slots) -> str:
        """Only the bundled data is MorphCore."""
        tasks = self.tasks(slots)
        if len(tasks) == 1:
            return describe(tasks[0]).title
        return "MorphCore" if min(slots).dataset in self.report.bundled else "Paradigm and contrast"

    def tasks(self, slots: Slots) -> list[str]:
        return sorted({task for _, task in slots}, reverse=True)

    @cached_property
    def models(self) -> list[Model]:
        """In the order of the first ranking that has them."""
        ranked = (standing.model for slots in self.sets for standing in self.standings(slots))
        return list(dict.fromkeys([*ranked, *self._of_model]))

    def scores_of(self, model: Model, slots: Iterable[Slot]) -> list[Score]:
        """Those that the model has."""
        return [self._of_model[model][own] for own in sorted(slots) if own in self._of_model[model]]

    def standings(self, slots: Slots) -> list[Standing]:
        """The models that have the whole set, the best first and the witnesses last."""
        complete = {model: self.scores_of(model, slots) for model, own in self._of_model.items() if own.keys() >= slots}
        standings = [Standing(model, scores, mean(scores)) for model, scores in complete.items()]
        return sorted(standings, key=lambda s: (s.estimate.witness, -s.estimate.value, s.model))

    def ranking(self, slots: Slots) -> Grid:
        standings = self.standings(slots)
        ranked = [standing for standing in standings if not standing.estimate.witness]
        leads = {one.model: self._leads.between(one.scores, next_.scores) for one, next_ in pairwise(ranked)}
        scores = [score for standing in standings for score in standing.scores]
        parts = self.tasks(slots) if len(self.tasks(slots)) > 1 else []
        nearness = all(score.no_offset is not None for score in scores)
        header = ["Model", "Score", "Lead over the next", *(describe(task).title for task in parts)]
        header += ["Nearness alone"] * nearness
        rows: list[list[Cell]] = []
        for model, own, estimate in standings:
            row: list[Cell] = [model, estimate, "witness, not ranked" if estimate.witness else leads.get(model, "")]
            row += [f"{100 * fmean(score.value for score in own if score.task == task):.1f}" for task in parts]
            row += [f"{100 * fmean(score.no_offset or 0 for score in own):.1f}"] * nearness
            rows.append(row)
        for model in self.models:
            if (count := len(self.scores_of(model, slots))) < len(slots):
                progress = f"has {count} of the {len(slots)} tasks" if count else ""
                rows.append([model, None, progress, *[""] * (len(header) - 3)])
        notes = [*self._scope_notes(slots), *_notes(scores), *_lead_notes(leads.values()), *witness_notes(rows)]
        title = f"{self.title_of(slots)}, {self.scope(slots)}"
        return Grid(title, header, rows, _verdict(ranked, leads), notes)

    def rankings(self) -> list[Grid]:
        return [self.ranking(slots) for slots in self.sets]

    def scope(self, slots: Slots) -> str:
        names = sorted({dataset for dataset, _ in slots})
        if len(names) == 1:
            return self.report.titles[names[0]]
        if names[0] not in self.report.bundled:
            return f"{len(names)} datasets other than the bundled ones"
        everything = len(self.report.bundled)
        return f"all {everything} languages" if len(names) == everything else f"{len(names)} languages"

    def _scope_notes(self, slots: Slots) -> list[str]:
        names = {dataset for dataset, _ in slots}
        if len(slots) == 1:
            return []
        evident = len(names) == 1 or (len(names) > _NAMED_LANGUAGES and names == self.datasets.keys())
        listed = "" if evident else f", in {', '.join(t for name, t in self.report.titles.items() if name in names)}"
        return [f"A score is the mean of {len(slots)} tasks{listed}."]

    def best_by_language(self) -> Grid:
        rows: list[list[Cell]] = []
        leads = []
        for name, slots in self.datasets.items():
            place = Place(self.report.titles[name], name)
            match [standing for standing in self.standings(slots) if not standing.estimate.witness]:
                case [best, second, *_]:
                    leads.append(self._leads.between(best.scores, second.scores))
                    rows.append([place, best.model, best.estimate, leads[-1], second.model])
                case [only]:
                    rows.append([place, only.model, only.estimate, "", ""])
        header = ["Language", "Best model", "Score", "Lead", "Runner-up"]
        return Grid(f"{self.title}: the best model in each language", header, rows, notes=_lead_notes(leads))

    def by_language(self) -> Grid:
        rows: list[list[Cell]] = []
        for name, slots in self.datasets.items():
            estimates = {standing.model: standing.estimate for standing in self.standings(slots)}
            rows.append([Place(self.report.titles[name], name), *map(estimates.get, self.models)])
        return Grid(f"{self.title} by language", ["Language", *self.models], rows, notes=witness_notes(rows))


@lru_cache(maxsize=1)
def boards(report: Report) -> list[Board]:
    """Kept, so that a report that is both written and printed tests its leads once."""
    leads = Leads(report)
    return [Board(report, own, leads) for own in grouped(report.ranked, lambda score: score.benchmark).values()]


def _verdict(ranked: Sequence[Standing], leads: dict[Model, Lead]) -> str:
    if len(ranked) < 2:
        return ""
    first, second, lead = ranked[0].model.text, ranked[1].model.text, leads[ranked[0].model]
    low, high = (f"{100 * end:.1f}" for end in lead.interval)
    meaning = "" if lead.real else ", so either may be the better"
    return (
        f"{first} comes first. Its lead of {100 * lead.value:.1f} points over {second} is {lead.verdict} "
        f"(95% interval {low} to {high}){meaning}."
    )


def _lead_notes(leads: Iterable[Lead]) -> list[str]:
    paired = {lead.paired for lead in leads}
    notes = ["Leads are tested question by question."] * (True in paired)
    unpaired = "Where the answers are not at hand, a lead is judged by the two intervals, which is more cautious."
    return notes + [unpaired] * (False in paired)


def _notes(scores: Sequence[Score]) -> list[str]:
    notes = []
    if chances := [score.chance for score in scores if score.chance is not None]:
        ends = dict.fromkeys(f"{100 * end(chances):.3g}%" for end in (min, max))
        notes.append(f"Chance is {' to '.join(ends)}.")
    if partial := grouped((score for score in scores if score.coverage < 0.9995), lambda score: score.label):
        lowest = (f"{model} {min(score.coverage for score in own):.1%}" for model, own in partial.items())
        notes.append(f"Some models lack words. The lowest share of questions covered is: {', '.join(lowest)}.")
    models = grouped(scores, lambda score: score.model)
    if mixed := [model for model, own in models.items() if len({score.revision for score in own} - {""}) > 1]:
        notes.append(f"The revision or vector file differs between languages for {', '.join(mixed)}.")
    for dtype, own in grouped((score for score in scores if score.dtype), lambda score: score.dtype).items():
        notes.append(f"Run in {dtype}: {', '.join(dict.fromkeys(score.model for score in own))}.")
    if bare := sorted({s.dataset for s in scores} - {s.dataset for s in scores if s.model == BASELINE}):
        notes.append(f"No baseline for {', '.join(bare)}: score {BASELINE} there, and add its result.")
    return notes
