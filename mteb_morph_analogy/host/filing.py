"""The name and revision under which mteb files a model's results.

mteb caches results by both, and its tables keep one revision for each name. So whatever has no name of its own
carries a hash of its content in both.
"""

import hashlib
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mteb.models import ModelMeta, sentence_transformer_wrapper

from mteb_morph_analogy.host.wrappers import find

_IN_MEMORY = {"in_memory": True}
"""In `loader_kwargs`: the model is an object that may have changed since its results were stored."""
_NO_CONTENT = "unversioned"
"""The revision of a function or an API's client, whose content cannot be hashed."""


class Refiled:
    """An mteb encoder under other metadata. The user's own object stays as it is."""

    def __init__(self, model: Any, meta: ModelMeta) -> None:
        self.model, self.mteb_model_meta = model, meta

    def encode(self, inputs: Any, **kwargs: Any) -> Any:
        return self.model.encode(inputs, **kwargs)

    def similarity(self, first: Any, second: Any) -> Any:
        return self.model.similarity(first, second)

    def similarity_pairwise(self, first: Any, second: Any) -> Any:
        return self.model.similarity_pairwise(first, second)


def local_meta(label: str, content_hash: str, name: str | None = None) -> ModelMeta:
    """Metadata under which no other model's results can be taken for this one's. A user's `name` gets no hash."""
    name = _with_owner(name) if name else f"local/{label}@{content_hash[:8]}"
    return ModelMeta.create_empty(overwrites={"name": name, "revision": content_hash[:40]})


def function_meta(label: str) -> ModelMeta:
    return ModelMeta.create_empty(overwrites={"name": label, "revision": _NO_CONTENT, "loader_kwargs": _IN_MEMORY})


def weights_meta(label: str, module: Any, name: str | None = None) -> ModelMeta:
    """For a torch model in memory. `label` is where it was loaded from, of which only the last part is shown."""
    meta = local_meta(Path(label).name, _hash_weights(module), name)
    return meta.model_copy(update={"loader_kwargs": _IN_MEMORY})


def named(encoder: Any, name: str | None) -> Any:
    """The encoder under the user's name. Without one, a function gets a name that no other has."""
    meta = getattr(encoder, "mteb_model_meta", None) or function_meta(type(encoder).__name__)
    if meta.name == ModelMeta.create_empty().name:
        meta = meta.model_copy(update={"name": type(encoder).__name__, "revision": _NO_CONTENT})
    if name is None and meta.revision != _NO_CONTENT:
        return encoder
    name = name or f"{meta.name}@{secrets.token_hex(4)}"
    return Refiled(encoder, meta.model_copy(update={"name": _with_owner(name)}))


def under_its_weights(model: Any) -> Any:
    """A model whose weights may not be those of its name and commit, refiled under the weights that it has now.

    mteb files a sentence-transformers object under its base model, however long it has been trained.
    """
    if is_sentence_transformer(model):
        model = wrapped(model)
    meta, module = getattr(model, "mteb_model_meta", None), find(model, "named_parameters")
    if not isinstance(meta, ModelMeta) or module is None:
        return model
    card = getattr(module, "model_card_data", None)
    stated = str(meta.name)
    label, _, tag = stated.rpartition("@")
    if tag == str(meta.revision)[:8] and (_in_memory(meta) or _met_a_trainer(card)):
        own = weights_meta(label, module)
    elif _in_memory(meta):
        own = weights_meta(stated, module, stated)
    elif Path(stated).is_dir():  # mteb's wrappers take a folder's whole path for its name
        own = weights_meta(stated, module)
    elif card is not None and (_describes_an_object(meta) or _met_a_trainer(card)):
        inherited = stated in (card.base_model, ModelMeta.create_empty().name) or " " in stated or bool(meta.reference)
        own = weights_meta(card.base_model or type(module).__name__, module, None if inherited else stated)
    else:
        return model
    return Refiled(model, meta.model_copy(update=own.model_dump(include={"name", "revision", "loader_kwargs"})))


def may_have_changed(meta: Any) -> bool:
    """Whether results stored under this name and revision may be those of another model."""
    if not isinstance(meta, ModelMeta):
        return True
    empty = ModelMeta.create_empty()
    no_commit = meta.revision == empty.revision and _wraps_sentence_transformers(meta)
    unnamed = meta.name in (None, empty.name) or meta.revision == _NO_CONTENT
    return unnamed or no_commit or _in_memory(meta) or _describes_an_object(meta)


def from_sentence_transformers(model: Any) -> bool:
    return any(base.__module__.startswith("sentence_transformers.") for base in type(model).__mro__)


def is_sentence_transformer(model: Any) -> bool:
    """Whether it is one of that library's models that give a single vector for a text."""
    if not from_sentence_transformers(model):
        return False
    from sentence_transformers import SentenceTransformer, SparseEncoder

    return isinstance(model, SentenceTransformer | SparseEncoder)


def hash_files(paths: Sequence[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def _hash_weights(module: Any) -> str:
    """Of the weights, and of the description that shows pooling and the like."""
    import torch

    digest = hashlib.sha256(repr((module, getattr(module, "truncate_dim", None))).encode())
    for weights in module.parameters():
        if not weights.is_meta:
            digest.update(weights.detach().cpu().reshape(-1).view(torch.uint8).numpy())
    return digest.hexdigest()


def wrapped(model: Any) -> Any:
    """A sentence-transformers model in mteb's wrapper for its kind."""
    from sentence_transformers import SparseEncoder

    if isinstance(model, SparseEncoder):
        return sentence_transformer_wrapper.SparseEncoderWrapper(model)
    return sentence_transformer_wrapper.SentenceTransformerEncoderWrapper(model)


def _with_owner(name: str) -> str:
    """mteb cannot read results back under a name without one."""
    return name if "/" in name else f"local/{name}"


def _in_memory(meta: ModelMeta) -> bool:
    return _IN_MEMORY.items() <= meta.loader_kwargs.items()


def _wraps_sentence_transformers(meta: ModelMeta) -> bool:
    return getattr(meta.loader, "__module__", "") == sentence_transformer_wrapper.__name__


def _describes_an_object(meta: ModelMeta) -> bool:
    """Whether mteb read it off a sentence-transformers object, which gives a framework but nothing from the Hub."""
    return _wraps_sentence_transformers(meta) and bool(meta.framework) and not (meta.reference or meta.release_date)


def _met_a_trainer(card: Any) -> bool:
    """sentence-transformers' Trainer notes its settings in the model's card when training begins."""
    return bool(getattr(card, "all_hyperparameters", None))
