"""The report's tables, before they take any format."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from mteb_morph_analogy.dataset.model import Dataset, Section
from mteb_morph_analogy.report.means import Datasets, Estimate, dataset_sets, mean
from mteb_morph_analogy.report.model import Report, describe, grouped
from mteb_morph_analogy.report.scores import BASELINE, Score
from mteb_morph_analogy.text.markup import printable

LEGEND = (
    f"Scores are in percent, with 95% intervals. {BASELINE} is the baseline: untrained, it sees only spelling. "
    "* marks a witness: the model helped to choose the dataset's pairs, which favours it."
)


class Name(NamedTuple):
    """Of a model."""

    text: str
    baseline: bool


class Rule(NamedTuple):
    """The name of a section."""

    text: str


class Words(NamedTuple):
    """A word, a pair, or a question."""

    words: Sequence[str]

    @property
    def text(self) -> str:
        return " :: ".join(" : ".join(self.words[i : i + 2]) for i in range(0, len(self.words), 2))


Cell = str | int | float | Name | Rule | Words | Estimate | None


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str | Name]
    rows: Sequence[Sequence[Cell]]
    about: str = ""
    notes: Sequence[str] = ()


def cell_text(cell: Cell) -> str:
    match cell:
        case Estimate(value, (low, high), witness):
            return f"{100 * value:.1f}{'*' * witness} ({100 * low:.1f}–{100 * high:.1f})"
        case Name(text, True):
            return f"{text} (baseline)"
        case Name() | Rule() | Words():
            return printable(cell.text)
        case float():
            return f"{cell:.2f}"
        case int():
            return f"{cell:,}"
    return cell or ""


def leaderboards(report: Report) -> list[list[Table]]:
    """For each task, its ranking; and if that holds means, what they are made of."""
    return [_leaderboard(scores) for scores in grouped(report.scores, lambda score: score.task).values()]


def _leaderboard(scores: Sequence[Score]) -> list[Table]:
    task = describe(scores[0].task)
    models = {name: {s.dataset: s for s in own} for name, own in grouped(scores, _name).items()}
    sets = dataset_sets(scores)
    means = {
        name: [mean([own[d] for d in names]) if own.keys() >= set(names) else None for names in sets]
        for name, own in models.items()
    }
    ranked = sorted(means, key=lambda name: [(cell is None, -cell.value if cell else 0) for cell in means[name]])
    labels = _labels(sets)
    averaged = {label: names for label, names in zip(labels, sets, strict=True) if len(names) > 1}
    notes = [*_notes(scores), *(f"{label}: {', '.join(names)}." for label, names in averaged.items())]
    ranking = Table(task.title, ["Model", *labels], [[name, *means[name]] for name in ranked], task.about, notes)
    if not averaged:
        return [ranking]
    shown = [name for name in ranked if len(models[name]) > 1 or name.baseline]
    rows: list[list[Cell]] = [
        [dataset, *(mean([models[name][dataset]]) if dataset in models[name] else None for name in shown)]
        for dataset in sorted({dataset for name in shown for dataset in models[name]})
    ]
    return [ranking, Table(f"{task.title}, by language", ["Dataset", *shown], rows)]


def _name(score: Score) -> Name:
    return Name(score.model, score.baseline)


def _labels(sets: Sequence[Datasets]) -> list[str]:
    sizes = [len(names) for names in sets]
    return [
        names[0] if size == 1 else f"Mean of {size}" + f", set {sizes[: i + 1].count(size)}" * (sizes.count(size) > 1)
        for i, (names, size) in enumerate(zip(sets, sizes, strict=True))
    ]


def _notes(scores: Sequence[Score]) -> list[str]:
    notes = []
    if chances := [score.chance for score in scores if score.chance is not None]:
        ends = dict.fromkeys(f"{100 * end(chances):.3g}%" for end in (min, max))
        notes.append(f"Chance is {' to '.join(ends)}.")
    if partial := grouped((score for score in scores if score.coverage < 0.9995), lambda score: score.model):
        fate = "are left out" if scores[0].method == "relatedness" else "count as wrong"
        lowest = (f"{model} {min(score.coverage for score in own):.1%}" for model, own in partial.items())
        notes.append(f"Questions with a word that a model lacks {fate}. Lowest coverage: {', '.join(lowest)}.")
    models = grouped(scores, lambda score: score.model)
    if mixed := [model for model, own in models.items() if len({score.revision for score in own} - {""}) > 1]:
        notes.append(f"The revision or vector file differs between languages for {', '.join(mixed)}.")
    if bare := sorted({s.dataset for s in scores} - {s.dataset for s in scores if s.baseline}):
        notes.append(f"No baseline for {', '.join(bare)}: score {BASELINE} there, and add its result.")
    return notes


def by_section(scores: Sequence[Score]) -> Table:
    """For the scores of one task on one dataset."""
    found = [{s.name: Estimate(s.accuracy, s.interval, score.witness) for s in score.sections} for score in scores]
    sizes = {section.name: section.questions for score in scores for section in score.sections}
    rows: list[list[Cell]] = [[Rule(name), size, *(own.get(name) for own in found)] for name, size in sizes.items()]
    return Table(describe(scores[0].task).title, ["Section", "Questions", *map(_name, scores)], rows)


def mistakes(scores: Sequence[Score]) -> Table:
    """For the scores of one model on one dataset."""
    rows: list[list[Cell]] = []
    for score in scores:
        for error in score.errors:
            contrast = score.method == "contrast"
            question = error.question if contrast else (*error.question, "?")
            answers = (Words(text.split(":") if contrast else [text]) for text in (error.expected, error.answered))
            rows.append([describe(score.task).title, Rule(error.section), Words(question), *answers])
    title = scores[0].model + "*" * scores[0].witness
    return Table(title, ["Task", "Section", "Question", "Expected", "Answered"], rows)


def distances(section: Section) -> list[float]:
    """Each pair's cosine distance from the centroid. An analogy file records none."""
    return [] if section.typicality is None else [1 - float(cosine) for cosine in section.typicality]


def contents(name: str, dataset: Dataset) -> Table:
    """A dataset's sections."""
    header = ["Section", "Pairs", "Questions"]
    rows: list[list[Cell]] = [[Rule(s.name), len(s.pairs), s.size] for s in dataset.sections]
    measured = all(map(distances, dataset.sections))
    header += ["Median distance", "Nearest pair", "Farthest pair"] if measured else ["First pair"]
    for row, section in zip(rows, dataset.sections, strict=True):
        pairs, own = [Words(pair[:2]) for pair in section.pairs], distances(section)
        row += [median(own), *(pairs[own.index(end(own))] for end in (min, max))] if measured else pairs[:1] or [None]
    counts = {
        "questions": sum(section.size for section in dataset.sections),
        "contrast questions": len(dataset.contrasts),
        "candidates": len(dataset.vocabulary or ()),
    }
    about = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) + "."
    notes = ["Distance is 1 less the cosine of a pair's offset with the centroid, in the witnesses."] * measured
    return Table(f"Sections of {name}", header, rows, about, notes)


def summary(report: Report) -> list[Table]:
    """What the terminal and Markdown show."""
    boards = [table for tables in leaderboards(report) for table in tables]
    return [*boards, *(contents(name, dataset) for name, dataset in report.datasets.items())]
