"""Everything that this package changes in mteb. It has no public way to add a task."""

import importlib
import os
from functools import cache, wraps
from pathlib import Path
from typing import Any

import mteb

from mteb_morph_analogy.dataset.manifest import bundled_languages
from mteb_morph_analogy.host import catalog
from mteb_morph_analogy.host.adapters import NGRAMS, VectorModel
from mteb_morph_analogy.host.benchmarks import benchmarks, bundled_benchmarks
from mteb_morph_analogy.host.first_edition import retire_first_edition
from mteb_morph_analogy.host.task import WordTask

DATASETS_VARIABLE = "MORPH_ANALOGY_DATASETS"


@cache
def register() -> None:
    """Add the tasks, benchmarks and models, once."""
    _distrust_shared_results()
    _accept_vector_files()
    importlib.import_module("mteb.models.model_implementations").MODEL_REGISTRY[NGRAMS.name] = NGRAMS
    bundled = [task for code in bundled_languages() for task in catalog.bundled_tasks(code)]
    _add(bundled_benchmarks(bundled))
    retire_first_edition(bundled)
    # A colon also separates the entries of a path list, so Hub ids go without `hf:` here.
    specs = filter(None, os.environ.get(DATASETS_VARIABLE, "").split(os.pathsep))
    _add(benchmarks([task for spec in specs for task in catalog.tasks(spec)], "custom", DATASETS_VARIABLE))


def _add(added: list[mteb.Benchmark]) -> None:
    registry = importlib.import_module("mteb.benchmarks.get_benchmark").BENCHMARK_REGISTRY
    registry.update({benchmark.name: benchmark for benchmark in added})


def _distrust_shared_results() -> None:
    """For our tasks only, compute again where a cached result may be another model's."""
    module: Any = importlib.import_module("mteb.evaluate")
    check_cache = module._check_cache

    @wraps(check_cache)
    def checked(*args: Any, **kwargs: Any) -> Any:
        if len(args) > 2 and isinstance(args[0], WordTask) and _shares_its_name(args[1]):
            args = (*args[:2], None, *args[3:])
        return check_cache(*args, **kwargs)

    module._check_cache = checked


def _shares_its_name(meta: Any) -> bool:
    """All unnamed models have one name, and a sentence-transformers object keeps its base model's through training."""
    from_object = getattr(meta.loader, "__module__", "") == mteb.SentenceTransformerEncoderWrapper.__module__
    unnamed = meta.name in (None, type(meta).create_empty().name)
    return unnamed or (from_object and meta.reference is None and meta.release_date is None)


def _accept_vector_files() -> None:
    """`mteb run -m FILE`, which mteb itself would refuse. A model that it lists wins over a file of that name."""
    get_model = mteb.get_model
    listed = importlib.import_module("mteb.models.model_implementations").MODEL_REGISTRY

    @wraps(get_model)
    def get_model_or_file(*args: Any, **kwargs: Any) -> Any:
        if args and isinstance(args[0], str) and args[0] not in listed and Path(args[0]).is_file():
            return VectorModel(Path(args[0]))
        return get_model(*args, **kwargs)

    mteb.get_model = get_model_or_file
