"""What is left of the first edition once the bundled data has moved on: names under which its results still load."""

import importlib
from collections.abc import Sequence
from functools import partial
from typing import NoReturn

from mteb import TaskMetadata

from mteb_morph_analogy.dataset.kinds import KINDS, Kind
from mteb_morph_analogy.dataset.task_names import plain_name
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.host.benchmarks import edition_benchmarks
from mteb_morph_analogy.host.task import WordTask, make_task, task_registry

COMMIT = "f44ed51"
"""It has the first edition's data, and reproduces its scores."""
_WITH_CONTRASTS = "ara bul cat deu eng fra heb hin hun pol spa ukr".split()  # noqa: SIM905
_LANGUAGES = sorted([*_WITH_CONTRASTS, *"ces dan fas fin ind ita por ron rus swe tur".split()])  # noqa: SIM905
_SCRIPTS = {"ara": "Arab", "fas": "Arab", "heb": "Hebr", "hin": "Deva", "bul": "Cyrl", "rus": "Cyrl", "ukr": "Cyrl"}
"""The others are in Latin letters."""


def retire_first_edition(bundled: Sequence[WordTask]) -> None:
    """mteb looks a stored result's task up by name, and fails if there is none.

    A first-edition name that no current task answers to, and the (v1) benchmarks, get tasks that only refuse to run.
    """
    edition = max((task.edition for task in bundled), default=1)
    if edition == 1:
        return
    retired = [
        _retired(kind, code, bundled[0].metadata, edition)
        for code in _LANGUAGES
        for kind in KINDS
        if kind.first_edition == 1 and (kind.method != "contrast" or code in _WITH_CONTRASTS)
    ]
    for task in retired:
        task_registry().setdefault(task.metadata.name, type(task))
    # Among mteb's aliases they are found by name, but listed nowhere.
    unlisted = importlib.import_module("mteb.benchmarks.get_benchmark")._build_aliases_registry()
    for benchmark in edition_benchmarks(retired, 1):
        benchmark.superseded_by = [benchmark.name.replace("v1)", f"v{edition})")]
        unlisted[benchmark.name] = benchmark


def _retired(kind: Kind, code: str, current: TaskMetadata, edition: int) -> WordTask:
    name = plain_name(kind, code)
    message = (
        f"{name} and the (v1) benchmarks of MorphAnalogy and MorphContrast are of the first edition, which was "
        f"withdrawn because its ranking was biased. Run MorphCore(v1), MorphAnalogy(v{edition}) or "
        f"MorphContrast(v{edition}); commit {COMMIT} of mteb-morph-analogy reproduces the old scores"
    )
    source = {"path": f"morph-analogy-{code}", "revision": COMMIT, "name": kind.config}
    language = f"{code}-{_SCRIPTS.get(code, 'Latn')}"
    own = {"name": name, "description": f"{message}.", "dataset": source, "eval_langs": [language]}
    metadata = current.model_copy(update=own)
    return make_task(metadata, kind.method, partial(_refuse, message))


def _refuse(message: str) -> NoReturn:
    raise InputError(message)
