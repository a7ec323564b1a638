"""Everything that this package changes in mteb. It has no public way to add a task."""

import importlib
import os
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any

import mteb

from mteb_morph_analogy.dataset.manifest import bundled_languages
from mteb_morph_analogy.host import catalog
from mteb_morph_analogy.host.adapters import NGRAMS, VectorModel
from mteb_morph_analogy.host.benchmarks import benchmarks, bundled_benchmarks
from mteb_morph_analogy.host.filing import may_have_changed
from mteb_morph_analogy.host.first_edition import retire_first_edition
from mteb_morph_analogy.host.running import evaluate_tasks
from mteb_morph_analogy.host.task import WordTask

DATASETS_VARIABLE = "MORPH_ANALOGY_DATASETS"


@cache
def register() -> list[Exception]:
    """Make each addition to mteb, once, and give the errors of those that failed. None needs another."""
    additions = [
        _wrap_evaluate,
        _distrust_shared_results,
        _accept_vector_files,
        _add_baseline,
        _add_bundled,
        _retire_first_edition,
        _add_custom,
    ]
    errors = []
    for add in additions:
        try:
            add()
        except Exception as error:
            errors.append(error)
    return errors


def _add_baseline() -> None:
    importlib.import_module("mteb.models.model_implementations").MODEL_REGISTRY[NGRAMS.name] = NGRAMS


def _add_bundled() -> None:
    _add(bundled_benchmarks(_bundled_tasks()))


def _retire_first_edition() -> None:
    retire_first_edition(_bundled_tasks())


@cache
def _bundled_tasks() -> list[WordTask]:
    return [task for code in bundled_languages() for task in catalog.bundled_tasks(code)]


def _add_custom() -> None:
    # A colon also separates the entries of a path list, so Hub ids go without `hf:` here.
    specs = filter(None, os.environ.get(DATASETS_VARIABLE, "").split(os.pathsep))
    if made := [task for spec in specs for task in catalog.tasks(spec)]:
        _add(benchmarks(made, "custom", DATASETS_VARIABLE))


def _add(added: list[mteb.Benchmark]) -> None:
    registry = importlib.import_module("mteb.benchmarks.get_benchmark").BENCHMARK_REGISTRY
    registry.update({benchmark.name: benchmark for benchmark in added})


def _wrap_evaluate() -> None:
    """Our tasks share their vectors within a run, and file a trained model under its own weights."""
    original = mteb.evaluate

    def evaluate(model: Any, tasks: Any, **options: Any) -> Any:
        return evaluate_tasks(original, model, tasks, **options)

    _replace(original, evaluate)
    importlib.import_module("mteb.evaluate").evaluate = evaluate  # type: ignore[attr-defined]


def _distrust_shared_results() -> None:
    """For a program that took `evaluate` from mteb before it was wrapped: no cached result of another model."""
    module: Any = importlib.import_module("mteb.evaluate")
    check_cache = module._check_cache

    @wraps(check_cache)
    def checked(*args: Any, **kwargs: Any) -> Any:
        if len(args) > 2 and isinstance(args[0], WordTask) and may_have_changed(args[1]):
            args = (*args[:2], None, *args[3:])
        found = check_cache(*args, **kwargs)
        if len(args) > 2 and isinstance(args[0], WordTask) and _counted_missing_words_wrong(found[0]):
            return check_cache(*args[:2], None, *args[3:], **kwargs)
        return found

    module._check_cache = checked


def _counted_missing_words_wrong(cached: Any) -> bool:
    """Version 0.1.0, which stored no `answers`, gave a multiple-choice question with a missing word nothing."""
    scores = cached.scores.get("test", ()) if cached else ()
    return any("chance" in own and own["coverage"] < 1 and "answers" not in own for own in scores)


def _accept_vector_files() -> None:
    """`mteb run -m FILE`, which mteb itself would refuse. A model that it lists wins over a file of that name."""
    get_model = mteb.get_model
    listed = importlib.import_module("mteb.models.model_implementations").MODEL_REGISTRY

    def get_model_or_file(*args: Any, **kwargs: Any) -> Any:
        if args and isinstance(args[0], str) and args[0] not in listed and Path(args[0]).is_file():
            return VectorModel(Path(args[0]))
        return get_model(*args, **kwargs)

    _replace(get_model, get_model_or_file)


def _replace(original: Callable[..., Any], replacement: Callable[..., Any]) -> None:
    """Put a function in the place of one of mteb's, where pickle finds it by its name, with or without this package."""
    wraps(original)(replacement).__module__ = mteb.__name__
    setattr(mteb, original.__name__, replacement)
