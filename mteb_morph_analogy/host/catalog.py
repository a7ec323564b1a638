"""Which tasks and benchmarks there are: the bundled ones, and those made of a user's dataset."""

import hashlib
import importlib
import json
import os
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from mteb import Benchmark, TaskMetadata

from mteb_morph_analogy import languages
from mteb_morph_analogy.dataset import manifest as stored
from mteb_morph_analogy.dataset.model import AnyTest, Dataset, Relatedness
from mteb_morph_analogy.dataset.published import published
from mteb_morph_analogy.dataset.task_names import bundled_name, hashed_name, variants
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.host.metadata import CITATION, REFERENCE, UNDETERMINED, describe, provenance
from mteb_morph_analogy.host.task import WordTask
from mteb_morph_analogy.text.files import StrPath
from mteb_morph_analogy.text.hub_ids import hub_id

THESIS_LANGUAGES = ("ara", "deu", "eng", "fra", "heb", "spa")
_FILE_TASKS = {
    "add": "WordAnalogy",
    "centroid": "WordAnalogyCentroid",
    "relatedness": "WordRelatedness",
    "synonyms": "WordSynonyms",
}


def tasks(
    spec: StrPath,
    candidates: StrPath | Sequence[str] | None = None,
    language: str | None = None,
    columns: str | Sequence[str] | None = None,
) -> list[WordTask]:
    """The mteb tasks of a bundled language, a generated folder, a Hub id, or an analogy, relatedness or synonym file.

    They are registered, so that their results load by name. To run an encoder on an analogy file, give the possible
    answers as `candidates`, a word list or its file. `language` is that of a file, and matters for the Turkish i.
    `columns` says what each of its columns holds, as in `load`.
    """
    from mteb_morph_analogy.dataset import hub, store
    from mteb_morph_analogy.loading import bundled_folder, load

    test: AnyTest
    if columns is None and (name := hub_id(spec)):
        folder = hub.download(name)
        test, source = store.read(folder), {"path": name.partition("@")[0], "revision": folder.name}
    else:
        test, source = load(spec, columns), {"path": str(Path(spec).resolve())}
    if not (isinstance(test, Dataset) and "content_hash" in test.info):
        return _file_tasks(test, source["path"], candidates, language)
    if candidates is not None or language is not None:
        raise InputError("has its own candidates and language; leave them out", spec)
    if bundled_folder(spec):
        return bundled_tasks(test.info["language"])
    source.setdefault("revision", test.info["content_hash"])
    return _generated_tasks(test.info, hashed_name, source, lambda: test)


def bundled_tasks(code: str) -> list[WordTask]:
    """Reads only the manifest."""
    folder = stored.BUNDLED / code
    manifest = stored.read_manifest(folder)
    source = {"path": str(folder), "revision": manifest["content_hash"]}
    if record := published(manifest):
        source = {"path": record["repo"], "revision": record["revision"]}
    return _generated_tasks(manifest, bundled_name, source, partial(_read_bundled, folder, manifest))


def _read_bundled(folder: Path, manifest: dict[str, Any]) -> Dataset:
    """The installed copy needs no network. The published one serves an installation without the tables."""
    from mteb_morph_analogy.dataset import hub, store

    if (record := published(manifest)) and not (folder / stored.table_file("pairs")).exists():
        folder = hub.download(f"{record['repo']}@{record['revision']}")
    dataset = store.read(folder)
    if dataset.info["content_hash"] != manifest["content_hash"]:
        raise InputError("is not the data that the task was registered with; start Python again", folder)
    return dataset


def _generated_tasks(
    manifest: dict[str, Any], naming: Callable[..., str], source: dict[str, str], read: Callable[[], AnyTest]
) -> list[WordTask]:
    language = languages.language(manifest["language"])
    code, more = f"{language.code}-{manifest['script']}", provenance(manifest)
    return [
        _register(
            describe(naming(v, manifest), v.method, language.name, {**source, "name": v.config}, code, **more),
            v.method,
            read,
        )
        for v in variants(manifest)
    ]


def _file_tasks(
    test: AnyTest, path: str, candidates: StrPath | Sequence[str] | None, language: str | None
) -> list[WordTask]:
    from mteb_morph_analogy.scoring.request import hash_test
    from mteb_morph_analogy.vectors.wordlists import read_word_list

    if isinstance(candidates, str | os.PathLike):
        candidates = read_word_list(candidates).words
    words = None if candidates is None else list(candidates)
    if words == []:
        raise InputError("the list of candidates is empty")
    if isinstance(test, Dataset):
        methods = ["add", "centroid"]
    else:
        methods, words = ["relatedness" if isinstance(test, Relatedness) else "synonyms"], None
    code = languages.language(language).code if language else None
    # mteb's cache goes by name, and may hold a correlation that left out the uncovered pairs.
    scored_on = ["all pairs"] if isinstance(test, Relatedness) else []
    revision = hashlib.sha256(json.dumps([hash_test(test), words, code, *scored_on]).encode()).hexdigest()
    label = re.sub(r"\W+", "_", test.name)[:40]
    source = {"path": path, "revision": revision}
    stated = f"{code}-Zyyy" if code else UNDETERMINED
    return [
        _register(
            describe(f"{_FILE_TASKS[method]}-{label}-{revision[:12]}", method, label, source, stated),
            method,
            lambda: test,
            candidates=words,
            language=code,
        )
        for method in methods
    ]


def _register(metadata: TaskMetadata, method: str, read: Callable[[], AnyTest], **more: Any) -> WordTask:
    """Enter a task where mteb looks up names, but not in the list that `mteb run -l eng` runs through."""
    attributes = {"metadata": metadata, "method": method, "read": staticmethod(read), "__module__": __name__, **more}
    task = type(re.sub(r"\W", "_", metadata.name), (WordTask,), attributes)
    importlib.import_module("mteb.get_tasks")._TASKS_REGISTRY[metadata.name] = task
    return task()


def bundled_benchmarks(bundled: Sequence[WordTask]) -> list[Benchmark]:
    six = [task for task in bundled if task.languages[0] in THESIS_LANGUAGES]
    return [
        *benchmarks(six, "v1", "the six languages of Sakakini's thesis"),
        *benchmarks([task for task in bundled if task.method != "contrast"], "Multilingual, v1", "all languages"),
    ]


def benchmarks(chosen: Sequence[WordTask], edition: str, scope: str) -> list[Benchmark]:
    """One for each kind of question. A mean over analogies and contrasts would put character n-grams first."""
    kinds = {
        "MorphAnalogy": (("add", "centroid"), "Word analogies, which spelling alone largely solves,"),
        "MorphContrast": (("contrast",), "Morphology that spelling cannot solve,"),
        "WordRelatedness": (("relatedness",), "Word relatedness"),
        "WordSynonyms": (("synonyms",), "Synonym choice"),
    }
    return [
        Benchmark(f"{name}({edition})", own, description=f"{about} in {scope}.", reference=REFERENCE, citation=CITATION)
        for name, (methods, about) in kinds.items()
        if (own := tuple(task for task in chosen if task.method in methods))
    ]
