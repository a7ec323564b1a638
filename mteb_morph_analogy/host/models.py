"""From a model's name or folder to something that mteb can call."""

import json
import logging
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import mteb
from mteb.models import ModelMeta, sentence_transformer_wrapper
from mteb.models.model_implementations import MODEL_REGISTRY

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.host.filing import hash_files, local_meta


def is_loadable(model: Any) -> bool:
    return isinstance(model, str | os.PathLike | ModelMeta)


def unlisted_revision(model: Any) -> str | None:
    """A loaded model's revision, if mteb lists the model with another."""
    meta = getattr(model, "mteb_model_meta", None)
    listed = MODEL_REGISTRY.get(getattr(meta, "name", ""))
    return meta.revision if meta and listed and meta.revision != listed.revision else None


def load_model(model: str | os.PathLike[str] | ModelMeta, latest: bool = False, **model_kwargs: Any) -> Any:
    """mteb's model for NAME[@REVISION], a folder or a `ModelMeta`.

    A bare name means the revision that mteb lists, or with `latest` the main branch, as in sentence-transformers.
    """
    name = model.name if isinstance(model, ModelMeta) else os.fspath(model)
    try:
        if isinstance(model, ModelMeta):
            return model.load_model(**model_kwargs)
        if Path(model).expanduser().is_dir():
            return _load_folder(Path(model).expanduser().resolve(), model_kwargs)
        return _load_named(os.fspath(model), latest, **model_kwargs)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each of the host's hundreds of loaders fails in its own way
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
        bare, _, revision = str(name).partition("@")
        remedy = "give a name that mteb or sentence-transformers knows, or a model's folder"
        if revision != "main" and (revision or _listed(bare)):
            remedy = f"for its newest revision, write {bare}@main"
        raise InputError(f"cannot load the model {name!r} ({cause}); {remedy}") from error


def _listed(name: str) -> ModelMeta | None:
    return MODEL_REGISTRY.get(name) or MODEL_REGISTRY.get(f"sentence-transformers/{name}")


def _load_named(name: str, latest: bool, revision: str | None = None, **model_kwargs: Any) -> Any:
    if "@" in name and not _listed(name):
        name, _, written = name.partition("@")
        if revision not in (None, written):
            raise InputError(f"got two revisions of {name}, {written} and {revision}; give one")
        revision = written
    listed = _listed(name)
    model = (
        _load_listed(listed, revision, latest, model_kwargs) if listed else _load_unlisted(name, revision, model_kwargs)
    )
    model.mteb_model_meta = _with_commit(model.mteb_model_meta)
    return model


def _load_listed(listed: ModelMeta, revision: str | None, latest: bool, model_kwargs: dict[str, Any]) -> Any:
    def load(revision: str | None) -> Any:  # mteb itself would refuse any revision but the one it lists
        return listed.model_copy(update={"revision": revision}).load_model(**model_kwargs)

    if getattr(listed.loader, "__name__", "") == "Model2VecModel":  # which takes the main branch, whatever is asked
        if revision not in (None, "main"):
            raise InputError(f"mteb loads {listed.name} only from its main branch; leave the revision out")
        return load("main")
    # A model that brings code of its own stays at the revision that mteb has seen, unless another is named.
    plain = listed.loader is mteb.SentenceTransformerEncoderWrapper and not listed.loader_kwargs.get(
        "trust_remote_code"
    )
    if revision or not plain:
        return load(revision or listed.revision)
    if latest:
        return load("main")
    try:
        with quietly():
            return load(listed.revision)
    except (OSError, ValueError):  # sentence-transformers takes a missing revision for a folder without a model
        model = load("main")
    logging.getLogger(__name__).warning(
        "%s cannot be loaded at the revision that mteb lists (%s), so its main branch is scored, under its own commit",
        listed.name,
        listed.revision,
    )
    return model


def _with_commit(meta: ModelMeta) -> ModelMeta:
    """A branch moves, and results are cached by revision: name the commit that was loaded."""
    from huggingface_hub import try_to_load_from_cache

    if not (meta.name and meta.revision and re.fullmatch(r"[\w.-]+/[\w.-]+", meta.name)):
        return meta
    for file in ("modules.json", "config.json"):
        if isinstance(path := try_to_load_from_cache(meta.name, file, revision=meta.revision), str):
            return meta.model_copy(update={"revision": Path(path).parent.name})
    return meta


def _load_unlisted(name: str, revision: str | None, model_kwargs: dict[str, Any]) -> Any:
    with quietly():
        try:
            meta = mteb.get_model_meta(name, revision, fetch_from_hf=True)
        except Exception:  # mteb's description of a model needs a card and the Hub's API; loading it does not
            meta = ModelMeta.create_empty(overwrites={"name": name, "revision": revision})
        if meta.loader:
            return meta.load_model(**model_kwargs)
        model = mteb.SentenceTransformerEncoderWrapper(name, revision, **model_kwargs)
    if "/" not in name:  # mteb cannot read results back under a name without an owner
        model.mteb_model_meta = model.mteb_model_meta.model_copy(update={"name": f"hub/{name}"})
    return model


@contextmanager
def quietly() -> Iterator[None]:
    """Without the warnings that mteb and sentence-transformers give on their way to failing."""
    loggers = {logging.getLogger(name): logging.getLogger(name).level for name in ("mteb", "sentence_transformers")}
    try:
        for logger in loggers:
            logger.setLevel(logging.ERROR)
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        for logger, level in loggers.items():
            logger.setLevel(level)


def _load_folder(folder: Path, model_kwargs: dict[str, Any]) -> Any:
    """A saved model, named by its folder, with the hash of its files as revision."""
    config = folder / "config_sentence_transformers.json"
    kind = json.loads(config.read_text(encoding="utf-8")).get("model_type") if config.exists() else None
    if kind not in (None, "SentenceTransformer", "SparseEncoder"):
        raise InputError(f"holds a {kind}, which gives no vector for a word; give an embedding model", folder)
    wrapper = "SparseEncoderWrapper" if kind == "SparseEncoder" else "SentenceTransformerEncoderWrapper"
    model = getattr(sentence_transformer_wrapper, wrapper)(str(folder), **{**model_kwargs, "revision": None})
    files = [path for path in folder.rglob("*") if path.is_file() and path.relative_to(folder).parts[0][0] != "."]
    model.mteb_model_meta = local_meta(folder.name, hash_files(sorted(files)))
    return model
