"""From a model's name, folder or object to something that mteb can call."""

import hashlib
import json
import logging
import os
import warnings
from pathlib import Path
from typing import Any

import mteb
from mteb.models import ModelMeta, sentence_transformer_wrapper

from mteb_morph_analogy.errors import InputError

logger = logging.getLogger(__name__)


def load_model(model: Any, **model_kwargs: Any) -> Any:
    """An mteb encoder for a name, a folder, a `ModelMeta`, a sentence-transformers model or an mteb encoder."""
    if isinstance(model, str | os.PathLike | ModelMeta):
        model = _load(model, model_kwargs)
    elif model_kwargs:
        raise InputError(f"got {', '.join(model_kwargs)} for a model that is loaded already; give its name instead")
    elif not hasattr(model, "mteb_model_meta"):
        model = _wrap(model)
    if not callable(getattr(model, "encode", None)):
        raise InputError(f"got a {type(model).__name__}, which gives no vector for a word; give an embedding model")
    return model


def _load(model: str | os.PathLike[str] | ModelMeta, model_kwargs: dict[str, Any]) -> Any:
    name = model.name if isinstance(model, ModelMeta) else os.fspath(model)
    try:
        if isinstance(model, ModelMeta):
            return model.load_model(**model_kwargs)
        if Path(model).expanduser().is_dir():
            return _load_folder(Path(model).expanduser().resolve(), model_kwargs)
        return _load_named(os.fspath(model), **model_kwargs)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each of the host's hundreds of loaders fails in its own way
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
        raise InputError(
            f"cannot load the model {name!r} ({cause}); give a name that mteb or sentence-transformers knows, "
            "or a model's folder"
        ) from error


def _load_named(name: str, revision: str | None = None, **model_kwargs: Any) -> Any:
    from mteb.models.model_implementations import MODEL_REGISTRY

    if Path(name).is_file():
        raise InputError("is a file, not a model's name or folder; give a vector file with --vectors", name)
    if name not in MODEL_REGISTRY and f"sentence-transformers/{name}" in MODEL_REGISTRY:
        name = f"sentence-transformers/{name}"
    try:
        with warnings.catch_warnings(action="ignore"):
            meta = mteb.get_model_meta(name, revision, fetch_from_hf=True)
    except Exception as error:  # mteb needs the Hub's API for a model that it does not list; loading it does not
        if name in MODEL_REGISTRY:
            raise
        logger.info("No metadata for %s: %s", name, error)
        meta = ModelMeta.create_empty(overwrites={"name": name, "revision": revision})
    if meta.loader is None and name not in MODEL_REGISTRY:
        meta = meta.model_copy(update={"loader": mteb.SentenceTransformerEncoderWrapper})
        meta = meta.model_copy(update={"revision": revision})
    return meta.load_model(**model_kwargs)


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


def _wrap(model: Any) -> Any:
    from sentence_transformers import SentenceTransformer, SparseEncoder

    if isinstance(model, SparseEncoder):
        return sentence_transformer_wrapper.SparseEncoderWrapper(model)
    return mteb.SentenceTransformerEncoderWrapper(model) if isinstance(model, SentenceTransformer) else model


def local_meta(name: str, content_hash: str) -> ModelMeta:
    """Metadata under which no other model's results can be taken for this one's."""
    return ModelMeta.create_empty(
        overwrites={"name": name if "/" in name else f"local/{name}", "revision": content_hash}
    )


def hash_files(paths: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:40]
