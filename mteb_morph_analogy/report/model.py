"""The scores and datasets of a report, each model and each version of a dataset under a name of its own."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

from mteb_morph_analogy import languages
from mteb_morph_analogy.dataset.model import Dataset
from mteb_morph_analogy.dataset.store import content_hash
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.report.baseline import bundled_hashes, missing_baselines
from mteb_morph_analogy.report.inputs import Input, read_inputs
from mteb_morph_analogy.report.scores import ROUNDING, Score
from mteb_morph_analogy.text.markup import printable

_CURVE_LAYERS = 3
"""Fewer layers of one model are ranked side by side, as models of their own."""
_OWNER = re.compile(r"^[\w.-]+/(?=[^/]+$)")

Key = TypeVar("Key")


class Topic(NamedTuple):
    """A kind of question, as a reader meets it."""

    title: str
    about: str = ""


_TOPICS = {
    "paradigm": Topic(
        "Paradigm",
        "Same meaning, other spelling. Given sing : sang and walk, the model must choose walked, not walks.",
    ),
    "contrast": Topic(
        "Contrast",
        "Same spelling, other meaning. Given fast : faster, the model must choose slow : slower, not teach : teacher.",
    ),
    "add": Topic(
        "Analogy by offset",
        "Given a : b and c, the word nearest to b − a + c should be d. The baseline shows what spelling alone solves, "
        "and “nearness alone” what the word nearest to c earns with no offset.",
    ),
    "centroid": Topic("Analogy by centroid", "The mean offset of the section's other pairs stands in for b − a."),
    "centroid-with-asked": Topic("Analogy by centroid, asked pair included", "The answer leaks into the centroid."),
    "mul": Topic("Analogy by 3CosMul", "The cosines with a, b and c are multiplied, not added."),
    "lrcos": Topic("Analogy by LRCos", "Nearness to c, times a classifier's probability that a word is a target."),
    "relatedness": Topic(
        "Relatedness", "Spearman's correlation of cosines with people's ratings, over all word pairs."
    ),
    "synonyms": Topic("Synonyms", "The option nearest to the word should be its synonym."),
}


@dataclass(frozen=True, eq=False)
class Report:
    scores: Sequence[Score]
    """MorphCore's first, and the best first. No two share their task, model, layer and dataset."""
    datasets: Mapping[str, Dataset]
    """Those that were given, under the names that the scores use."""
    bundled: Set[str]
    """The names of the bundled datasets, which are their languages' codes."""
    models: Sequence[str]
    """In the order of their colours, with those that a choice of languages left out."""

    @cached_property
    def titles(self) -> dict[str, str]:
        """What a reader calls each dataset, in alphabetical order: its language, and its name unless it is bundled."""
        codes = {name: dataset.language for name, dataset in self.datasets.items()}
        codes |= {score.dataset: score.language for score in self.scores}
        titles = {name: _title(name, code, name in self.bundled) for name, code in codes.items()}
        return dict(sorted(titles.items(), key=lambda entry: (entry[0] not in self.bundled, entry[1])))

    @cached_property
    def layered(self) -> list[Score]:
        """The scores of the models that were run on enough layers for a curve."""
        models = grouped((score for score in self.scores if score.layer is not None), lambda score: score.model)
        return [s for own in models.values() if len({s.layer for s in own}) >= _CURVE_LAYERS for s in own]

    @cached_property
    def ranked(self) -> list[Score]:
        """The scores to rank. A model with a curve enters with its last layer: its best would be picked by the test."""
        last = {
            model: max(s.layer or 0 for s in own) for model, own in grouped(self.layered, lambda s: s.model).items()
        }
        return [score for score in self.scores if score.layer is None or score.layer >= last.get(score.model, 0)]


def describe(task: str) -> Topic:
    return _TOPICS.get(task) or Topic(task)


def _title(name: str, code: str | None, bundled: bool) -> str:
    try:
        language = languages.language(code).name if code else name
    except InputError:
        return name
    return language if bundled or language == name else f"{language}: {name}"


def grouped(scores: Iterable[Score], key: Callable[[Score], Key]) -> dict[Key, list[Score]]:
    groups = defaultdict(list)
    for score in scores:
        groups[key(score)].append(score)
    return dict(groups)


def build_report(inputs: Input | Iterable[Input], languages: str | Iterable[str] | None = None) -> Report:
    scores, given = read_inputs(inputs)
    models = _model_names(scores)
    colour_order = sorted({models[score.model, score.revision] for score in scores if not score.baseline})
    if languages:
        scores, given = _in_languages(scores, given, [languages] if isinstance(languages, str) else languages)
    datasets = {content_hash(dataset): dataset for dataset in given}
    scores += missing_baselines(scores, datasets)
    bundled = bundled_hashes()
    names = _dataset_names(
        {score.content_hash: score.dataset for score in scores}
        | {key: printable(dataset.name) for key, dataset in datasets.items()},
        bundled,
    )
    named = [
        s.model_copy(
            update={
                "model": models.get((s.model, s.revision), s.model),
                "dataset": names[s.content_hash] + s.conditions,
            }
        )
        for s in scores
    ]
    places = {task: place for place, task in enumerate(_TOPICS)}
    ordered = sorted(_distinct(named), key=lambda s: (places.get(s.task, len(places)), s.task, -s.value, s.label))
    return Report(ordered, {names[key]: dataset for key, dataset in datasets.items()}, set(bundled), colour_order)


def _in_languages(
    scores: Sequence[Score], datasets: Sequence[Dataset], wanted: Iterable[str]
) -> tuple[list[Score], list[Dataset]]:
    codes = {languages.language(code).code for code in wanted}
    present = {score.language for score in scores} | {dataset.language for dataset in datasets}
    if absent := sorted(codes - present):
        listed = ", ".join(sorted(map(printable, filter(None, present)))) or "no stated language"
        raise InputError(f"nothing given is in {', '.join(absent)}; the inputs are in {listed}")
    return [s for s in scores if s.language in codes], [d for d in datasets if d.language in codes]


def _dataset_names(of_hash: Mapping[str, str], bundled_hash: Mapping[str, str]) -> dict[str, str]:
    """A bare language code is the bundled version. Any other name that is taken twice gets its hash."""
    bundled = {key: code for code, key in bundled_hash.items()}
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
        first = kept.setdefault((score.task, score.label, score.dataset), score)
        if abs(first.value - score.value) > ROUNDING:
            raise InputError(
                f"{score.label} has two scores on {score.dataset} by {score.task}: {first.value:.2%} in {first.source} "
                f'and {score.value:.2%} in {score.source}; leave one out, or change its "model" to another name'
            )
    return list(kept.values())
