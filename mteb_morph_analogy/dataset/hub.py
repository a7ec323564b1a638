"""Datasets on the Hugging Face Hub: fetching one, and publishing one in a single commit."""

import json
import logging
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import yaml
from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, errors, get_token, utils

from mteb_morph_analogy.dataset import store
from mteb_morph_analogy.dataset.kinds import KINDS, kinds_in
from mteb_morph_analogy.dataset.manifest import CARD, read_manifest, table_file
from mteb_morph_analogy.dataset.task_names import bundled_name, hashed_name
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.files import MANIFEST, StrPath

_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_RETRY_SECONDS = (1, 3)


@dataclass(frozen=True)
class Publication:
    """Where a dataset went."""

    repo: str
    revision: str | None
    """The commit to pin. A dry run has none."""
    content_hash: str
    files: dict[str, int]
    """Each file's size in bytes."""


def download(spec: str) -> Path:
    """Fetch `owner/name` or `owner/name@revision` into the Hub's cache. The folder is named by its commit."""
    repo, _, revision = spec.partition("@")
    _check_name(repo)

    def fetch(file: str, revision: str | None) -> Path:
        return Path(HfApi().hf_hub_download(repo, file, repo_type="dataset", revision=revision))

    with one_line(spec, "downloaded"):
        folder = fetch(MANIFEST, revision or None).parent
        try:
            manifest = read_manifest(folder)
        except InputError as error:
            raise InputError(str(error).replace(str(folder), spec)) from None
        for file in _own_files(manifest, spec):
            fetch(file, folder.name)
    return folder


def publish(dataset: StrPath, repo: str, private: bool = False, dry_run: bool = False) -> Publication:
    """Upload a generated folder's tables, card, manifest and eval.yaml in one commit, unless they are there."""
    _check_name(repo)
    files, content_hash = _prepare(Path(dataset))
    revision = None if dry_run else _upload(files, repo, private, f"Publish dataset {content_hash[:12]}")
    return Publication(repo, revision, content_hash, {name: len(content) for name, content in files.items()})


def _check_name(repo: str) -> None:
    if not _REPOSITORY.fullmatch(repo):
        raise InputError(f"{repo!r} is not a Hub repository's name; give OWNER/NAME")


def _own_files(manifest: dict[str, Any], place: StrPath) -> list[str]:
    """What belongs to a dataset beside its manifest. Nothing else in its folder ever travels."""
    if not all(isinstance(config, str) and config.isalpha() for config in manifest["configs"]):
        raise InputError(f"its {MANIFEST} lists a config that is no plain name; generate the dataset again", place)
    return [CARD, *map(table_file, manifest["configs"])]


def _prepare(folder: Path) -> tuple[dict[str, bytes], str]:
    """The files to upload, checked, and the content hash."""
    dataset = store.read(folder)
    manifest = dataset.info
    try:
        files = {name: (folder / name).read_bytes() for name in _own_files(manifest, folder)}
        questions = pq.read_metadata(folder / table_file("questions")).num_rows
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"is incomplete or damaged ({error}); generate it again", folder) from None
    if questions != sum(section.size for section in dataset.sections):
        raise InputError("its questions do not follow from its pairs; generate it again", folder)
    listing = {**manifest, "files": sorted([*files, MANIFEST])}
    files[MANIFEST] = (json.dumps(listing, ensure_ascii=False, indent=1, sort_keys=True) + "\n").encode()
    files["eval.yaml"] = _eval_yaml(manifest).encode()
    for name in (CARD, MANIFEST):
        refuse_private_text(files[name].decode(errors="replace"), folder / name)
    return files, manifest["content_hash"]


def _eval_yaml(manifest: dict[str, Any]) -> str:
    """The Hub's list of a benchmark's tasks, with the two ids for each that mteb's `push_eval_results` uses."""
    namings = [bundled_name, hashed_name] if "task_version" in manifest else [hashed_name]
    tasks = [
        {"id": naming(kind, manifest) + ending, "config": kind.config, "split": "test"}
        for naming in namings
        for kind in kinds_in(manifest)
        for ending in ("", "_default_test")
    ]
    description = f"Morphological analogy questions in {manifest['language']}."
    content = {"name": tasks[0]["id"], "description": description, "evaluation_framework": "mteb", "tasks": tasks}
    return yaml.safe_dump(content, sort_keys=False)


def refuse_private_text(text: str, path: Path) -> None:
    folders = {Path.home(), Path.cwd(), path.absolute().parent.parent}
    places = "|".join(re.escape(str(folder)) for folder in folders if folder != folder.parent)
    token = get_token()
    for number, line in enumerate(text.splitlines(), 1):
        if re.search(r"\bhf_[A-Za-z0-9]{30}", line) or (token and len(token) >= 10 and token in line):
            raise InputError("holds an access token; take it out before publishing", path, number)
        if places and re.search(rf"(?<![\w.])(?:{places})[/\\]", line):
            raise InputError("holds a path on this machine; take it out before publishing", path, number)


def _upload(files: dict[str, bytes], repo: str, private: bool, message: str) -> str:
    if not get_token():
        raise InputError("publishing needs a token with write access; run `hf auth login`, or set HF_TOKEN")
    with one_line(repo, "published"):
        for seconds in _RETRY_SECONDS:
            try:
                return _commit(files, repo, private, message)
            except Exception as error:
                if not _is_passing(_root(error)):
                    raise
                time.sleep(seconds)
        return _commit(files, repo, private, message)


def _commit(files: dict[str, bytes], repo: str, private: bool, message: str) -> str:
    """Safe to repeat: huggingface_hub makes no commit if the files are there already."""
    api = HfApi()
    api.create_repo(repo, repo_type="dataset", private=private or None, exist_ok=True)
    found = api.dataset_info(repo)
    present = {sibling.rfilename for sibling in found.siblings or ()}
    if private and not found.private:
        raise InputError("exists and is public; make it private in its settings, or choose another name", repo)
    if MANIFEST not in present and present - {".gitattributes", CARD}:
        raise InputError("holds another kind of dataset, whose card would be lost; choose another name", repo)
    optional = ["sections", *(kind.config for kind in KINDS)]
    stale = (present - set(files)) & set(map(table_file, optional))
    operations: list[Any] = [CommitOperationAdd(name, content) for name, content in files.items()]
    operations += map(CommitOperationDelete, stale)
    return api.create_commit(repo, operations, commit_message=message, repo_type="dataset", parent_commit=found.sha).oid


def _root(error: BaseException) -> BaseException:
    """The HTTP failure inside huggingface_hub's wrappers."""
    while isinstance(error, RuntimeError | errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__
    return error


def _status(error: BaseException) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _is_disconnection(error: BaseException) -> bool:
    # By name, as huggingface_hub's versions are built on different HTTP libraries.
    return any(kind.__name__ in ("TransportError", "ConnectionError", "TimeoutError") for kind in type(error).__mro__)


def _is_passing(error: BaseException) -> bool:
    return _is_disconnection(error) or _status(error) in (429, 500, 502, 503, 504)


def _explain(error: BaseException) -> str:
    if isinstance(error, errors.RevisionNotFoundError):
        return "it has no such revision; check what follows the @"
    if isinstance(error, errors.RepositoryNotFoundError):
        return "there is no such file, folder or Hub dataset; check the name, or run `hf auth login` if it is private"
    if isinstance(error, errors.LocalEntryNotFoundError | errors.OfflineModeIsEnabled):
        return "the Hub cannot be reached; check the connection and HF_HUB_OFFLINE"
    if isinstance(error, errors.EntryNotFoundError):
        return f"it lacks {MANIFEST} or a file listed there; give a dataset that `morph-analogy publish` uploaded"
    if _is_disconnection(error):
        return "the connection to the Hub failed; check it and run the command again"
    return {
        401: "the Hub does not accept the token (401); run `hf auth login`",
        403: "the Hub refused (403); use a token with access to this owner's datasets, and write access to publish",
        412: "someone else changed it meanwhile (412); run the command again",
        429: "the Hub is limiting requests (429); wait a few minutes and run the command again",
    }.get(_status(error) or 0, " ".join(str(error).split()))


@contextmanager
def one_line(place: str, verb: str) -> Iterator[None]:
    """Turn whatever the Hub's client logs and raises into one message."""
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.ERROR)
    if hiding_bars := not (sys.stderr.isatty() or utils.are_progress_bars_disabled()):
        utils.disable_progress_bars()
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"cannot be {verb}: {_explain(_root(error))}", place) from error
    finally:
        logger.setLevel(level)
        if hiding_bars:
            utils.enable_progress_bars()
