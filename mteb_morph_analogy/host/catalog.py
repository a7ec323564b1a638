"""Which tasks there are: the bundled ones, and those made of a user's dataset."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

from mteb import TaskMetadata

from mteb_morph_analogy import languages
from mteb_morph_analogy.dataset import manifest as stored
from mteb_morph_analogy.dataset.kinds import kinds_in
from mteb_morph_analogy.dataset.model import AnyTest, Dataset, Relatedness
from mteb_morph_analogy.dataset.published import published
from mteb_morph_analogy.dataset.task_names import bundled_name, hashed_name, plain_name
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.host.metadata import UNDETERMINED, describe, provenance
from mteb_morph_analogy.host.task import WordTask, make_task, task_registry
from mteb_morph_analogy.text.files import StrPath
from mteb_morph_analogy.text.hub_ids import hub_id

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
        test, source = load(spec, columns), {}
    if not (isinstance(test, Dataset) and "content_hash" in test.info):
        return _file_tasks(test, candidates, language)
    if candidates is not None or language is not None:
        raise InputError("has its own candidates and language; leave them out", spec)
    if bundled_folder(spec):
        return bundled_tasks(test.info["language"])
    return _generated_tasks(test.info, hashed_name, source or _unpublished(test.info), partial(_held, test))


def bundled_tasks(code: str) -> list[WordTask]:
    """Reads only the manifest. A name without its version, such as MorphAnalogyEng, finds the current edition."""
    manifest = stored.read_manifest(stored.BUNDLED / code)
    record = published(manifest)
    source = {"path": record["repo"], "revision": record["revision"]} if record else _unpublished(manifest)
    read = partial(_read_bundled, code, manifest["content_hash"])
    made = _generated_tasks(manifest, bundled_name, source, read, edition=manifest.get("task_version", 1))
    for kind, task in zip(kinds_in(manifest), made, strict=True):
        task_registry()[plain_name(kind, code)] = type(task)
    return made


def _unpublished(manifest: dict[str, Any]) -> dict[str, str]:
    """mteb may upload a task's source with its results, so this names no folder."""
    return {"path": f"morph-analogy-{manifest['language']}", "revision": manifest["content_hash"]}


@lru_cache(maxsize=1)  # a language's tasks run one after another
def _read_bundled(code: str, content_hash: str) -> Dataset:
    """The installed copy needs no network. The published one serves an installation without the tables."""
    from mteb_morph_analogy.dataset import hub, store

    folder = stored.BUNDLED / code
    if not (folder / stored.table_file("pairs")).exists() and (record := published(stored.read_manifest(folder))):
        folder = hub.download(f"{record['repo']}@{record['revision']}")
    dataset = store.read(folder)
    if dataset.info["content_hash"] != content_hash:
        raise InputError("is not the data that the task was registered with; start Python again", folder)
    return dataset


def _generated_tasks(
    manifest: dict[str, Any],
    naming: Callable[..., str],
    source: dict[str, str],
    read: Callable[[], AnyTest],
    **more: Any,
) -> list[WordTask]:
    if "task_version" in manifest and "language_name" in manifest:
        # Looking a language up loads a registry, which would double the time that registration takes.
        language = languages.Language(manifest["language"], manifest["language_name"])
    else:
        language = languages.language(manifest["language"])
    code, origin = f"{language.code}-{manifest['script']}", provenance(manifest)
    return [
        _register(
            describe(
                naming(kind, manifest), kind.method, language.name, {**source, "name": kind.config}, code, **origin
            ),
            kind.method,
            read,
            **more,
        )
        for kind in kinds_in(manifest)
    ]


def _file_tasks(test: AnyTest, candidates: StrPath | Sequence[str] | None, language: str | None) -> list[WordTask]:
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
    source = {"path": label, "revision": revision}
    stated = f"{code}-Zyyy" if code else UNDETERMINED
    return [
        _register(
            describe(f"{_FILE_TASKS[method]}-{label}-{revision[:12]}", method, label, source, stated),
            method,
            partial(_held, test),
            candidates=words,
            language=code,
        )
        for method in methods
    ]


def _register(metadata: TaskMetadata, method: str, read: Callable[[], AnyTest], **more: Any) -> WordTask:
    task = make_task(metadata, method, read, **more)
    task_registry()[metadata.name] = type(task)
    return task


def _held(test: AnyTest) -> AnyTest:
    return test
