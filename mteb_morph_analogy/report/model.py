"""The scores and datasets of a report, each model and each version of a dataset under a name of its own."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from mteb_morph_analogy.dataset.model import Dataset
from mteb_morph_analogy.dataset.store import content_hash
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.report.baseline import bundled_hashes, missing_baselines
from mteb_morph_analogy.report.inputs import Input, read_inputs
from mteb_morph_analogy.report.scores import Score
from mteb_morph_analogy.text.markup import printable

_SAME = 1e-5
"""mteb rounds what it stores."""
_OWNER = re.compile(r"^[\w.-]+/(?=[^/]+$)")

Key = TypeVar("Key")


class Task(NamedTuple):
    title: str
    about: str = ""


_TASKS = {
    "contrast": Task(
        "Contrast",
        "Given fast:faster, pick the pair with the same meaning (slow:slower) among pairs with the same spelling "
        "rule (teach:teacher). Spelling cannot solve it, so this is the ranking to use.",
    ),
    "add": Task(
        "Analogy by offset",
        "The word nearest to b − a + c should be d. Spelling alone solves most such questions: see the baseline.",
    ),
    "centroid": Task("Analogy by centroid", "The mean offset of the section's other pairs stands in for b − a."),
    "centroid-with-asked": Task("Analogy by centroid, asked pair included", "The answer leaks into the centroid."),
    "mul": Task("Analogy by 3CosMul", "The cosines with a, b and c are multiplied, not added."),
    "lrcos": Task("Analogy by LRCos", "Nearness to c, times a classifier's probability that a word is a target."),
    "relatedness": Task("Relatedness", "Spearman's correlation of cosines with ratings, over all pairs."),
    "synonyms": Task("Synonyms", "The option nearest to the word should be its synonym."),
}


@dataclass(frozen=True)
class Report:
    scores: Sequence[Score]
    """Contrasts first, and the best first. No two share their task, model and dataset."""
    datasets: Mapping[str, Dataset]
    """Those that were given, under the names that the scores use."""


def describe(task: str) -> Task:
    return _TASKS.get(task) or Task(task)


def grouped(scores: Iterable[Score], key: Callable[[Score], Key]) -> dict[Key, list[Score]]:
    groups = defaultdict(list)
    for score in scores:
        groups[key(score)].append(score)
    return dict(groups)


def by_dataset(scores: Iterable[Score]) -> dict[str, list[Score]]:
    """The dataset with the most models comes first; among equals, one with contrasts."""
    groups = grouped(scores, lambda score: score.dataset)

    def place(name: str) -> tuple[int, bool, str]:
        return -len({score.model for score in groups[name]}), groups[name][0].task != "contrast", name

    return {name: groups[name] for name in sorted(groups, key=place)}


def build_report(inputs: Input | Iterable[Input]) -> Report:
    scores, given = read_inputs(inputs)
    datasets = {content_hash(dataset): dataset for dataset in given}
    scores += missing_baselines(scores, datasets)
    names = _dataset_names(
        {score.content_hash: score.dataset for score in scores}
        | {key: printable(dataset.name) for key, dataset in datasets.items()}
    )
    models = _model_names(scores)
    named = [
        s.model_copy(update={"model": models[s.model, s.revision], "dataset": names[s.content_hash] + s.conditions})
        for s in scores
    ]
    places = {task: place for place, task in enumerate(_TASKS)}
    ordered = sorted(_distinct(named), key=lambda s: (places.get(s.task, len(places)), s.task, -s.value, s.model))
    return Report(ordered, {names[key]: dataset for key, dataset in datasets.items()})


def _dataset_names(of_hash: Mapping[str, str]) -> dict[str, str]:
    """A bare language code is the bundled version. Any other name that is taken twice gets its hash."""
    bundled = {key: code for code, key in bundled_hashes().items()}
    taken = list({**of_hash, **bundled}.values())
    return {key: bundled.get(key) or name + f"@{key[:8]}" * (taken.count(name) > 1) for key, name in of_hash.items()}


def _model_names(scores: Sequence[Score]) -> dict[tuple[str, str], str]:
    """The owner is shown only where it tells models apart, and the revision where two meet in one language.

    Word vectors, whose revision is their hash, can thus be one model with a file for each language.
    """
    models = grouped(scores, lambda score: score.model)
    short = [_OWNER.sub("", model) for model in models]
    names = {}
    for (model, own), brief in zip(models.items(), short, strict=True):
        name = brief if short.count(brief) == 1 else model
        filed = {(score.language, score.revision) for score in own if score.revision}
        apart = len(filed) > len(dict(filed))
        for revision in {score.revision for score in own}:
            tag = revision[:8] if re.fullmatch("[0-9a-f]{40}", revision) else revision
            names[model, revision] = f"{name}@{tag}" if revision and apart else name
    return names


def _distinct(scores: Iterable[Score]) -> list[Score]:
    kept: dict[tuple[str, str, str], Score] = {}
    for score in scores:
        first = kept.setdefault((score.task, score.model, score.dataset), score)
        if abs(first.value - score.value) > _SAME:
            raise InputError(
                f"{score.model} has two scores on {score.dataset} by {score.task}: {first.value:.2%} in {first.source} "
                f'and {score.value:.2%} in {score.source}; leave one out, or change its "model" to another name'
            )
    return list(kept.values())
