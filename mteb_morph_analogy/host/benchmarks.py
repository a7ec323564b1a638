"""Which tasks make up each benchmark."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mteb import Benchmark

from mteb_morph_analogy.dataset.citation import CITATION, REFERENCE
from mteb_morph_analogy.dataset.kinds import KINDS
from mteb_morph_analogy.host.task import WordTask
from mteb_morph_analogy.languages import THESIS_LANGUAGES


class _Family(NamedTuple):
    """No family mixes analogies with other questions, since that mean would put character n-grams first."""

    about: str
    methods: Callable[[], Sequence[str]]


_FAMILIES = {
    "MorphCore": _Family(
        "The recommended ranking: morphology that spelling cannot solve, by paradigm and contrast questions,",
        lambda: [kind.method for kind in KINDS if kind.core],
    ),
    "MorphAnalogy": _Family("Word analogies, which spelling helps to solve,", lambda: ("add", "centroid")),
    "MorphContrast": _Family("Contrasts of meaning within one spelling", lambda: ("contrast",)),
    "WordRelatedness": _Family("Word relatedness", lambda: ("relatedness",)),
    "WordSynonyms": _Family("Synonym choice", lambda: ("synonyms",)),
}
_CORE_FIRST_EDITION = 2


def bundled_benchmarks(bundled: Sequence[WordTask]) -> list[Benchmark]:
    """Their versions follow the edition of the bundled data."""
    edition = max((task.edition for task in bundled), default=1)
    core = f"v{max(edition - _CORE_FIRST_EDITION + 1, 1)}"
    return [*_benchmark("MorphCore", core, bundled, "all languages"), *edition_benchmarks(bundled, edition)]


def edition_benchmarks(tasks: Sequence[WordTask], edition: int) -> list[Benchmark]:
    """Those that every edition has had."""
    six, scope = [task for task in tasks if task.languages[0] in THESIS_LANGUAGES], "the languages of Sakakini's thesis"
    return [
        *_benchmark("MorphAnalogy", f"v{edition}", six, scope),
        *_benchmark("MorphContrast", f"v{edition}", six, scope),
        *_benchmark("MorphAnalogy", f"Multilingual, v{edition}", tasks, "all languages"),
    ]


def benchmarks(chosen: Sequence[WordTask], version: str, scope: str) -> list[Benchmark]:
    """One for each family that has a task among these."""
    return [benchmark for family in _FAMILIES for benchmark in _benchmark(family, version, chosen, scope)]


def _benchmark(family: str, version: str, tasks: Sequence[WordTask], scope: str) -> list[Benchmark]:
    """None if it would be empty."""
    about, methods = _FAMILIES[family].about, _FAMILIES[family].methods()
    if not (own := tuple(task for task in tasks if task.method in methods)):
        return []
    description = f"{about} in {scope}."
    return [Benchmark(f"{family}({version})", own, description=description, reference=REFERENCE, citation=CITATION)]
