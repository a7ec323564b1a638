"""The one place that decides what kind of model it was given. It loads mteb only for a model that needs it.

A model has a vocabulary (a vector file, `Vectors`, gensim's `KeyedVectors`, or words and an array), or else it is an
encoder, which gives a vector for any string.
"""

import inspect
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.vectors.formats import read_vectors
from mteb_morph_analogy.vectors.model import Vectors, WordEncoder, from_gensim
from mteb_morph_analogy.vectors.ngrams import CharNgrams

_NO_LAYERS = "a layer or a pooling can be chosen only in a Hugging Face model; leave them out"


def fixed_vectors(
    model: Any, limit: int | None = None, *, layer: int | str | None = None, pooling: str | None = None
) -> Vectors | None:
    """The vectors of a model that has a vocabulary, reading at most `limit` from a file; None for an encoder."""
    source = _vector_source(model, layer, pooling)
    return read_vectors(source, limit) if isinstance(source, Path) else source


def word_encoder(
    model: Any, latest: bool = False, *, layer: int | None = None, pooling: str | None = None
) -> WordEncoder:
    """Any encoder, behind one interface.

    `latest` takes a bare name for the model's main branch, not for the revision that mteb lists.
    """
    if _vector_source(model, layer, pooling) is not None:
        path = model if isinstance(model, str | os.PathLike) else None
        raise InputError("is no encoder's name, folder or object; give word vectors with --vectors", path)
    if layer is None and pooling is None:
        if hasattr(model, "encode_words"):
            return model
        if _is_baseline(model):
            return CharNgrams()
    from mteb_morph_analogy.host.encoding import HostEncoder

    return HostEncoder(_host_encoder(model, layer, pooling, {"latest": latest}))


def as_model(
    source: Any, name: str | None = None, *, layer: int | None = None, pooling: str | None = None, **loading: Any
) -> Any:
    """A model for `mteb.evaluate`, from anything that `evaluate` takes, with results filed under `name` if given.

    Further keywords go to mteb's loader of a name or folder, such as `device="cpu"`.
    """
    from mteb_morph_analogy.host import adapters, filing

    check_name(name)
    if (vectors := _vector_source(source, layer, pooling)) is not None:
        return adapters.VectorModel(vectors, name)
    return filing.named(_host_encoder(source, layer, pooling, loading), name)


def check_name(name: str | None) -> None:
    if name is not None and not (isinstance(name, str) and name.strip() and name.isprintable()):
        raise InputError(f"{name!r} cannot name a result; give one line of text")


def _vector_source(model: Any, layer: int | str | None, pooling: str | None) -> Path | Vectors | None:
    source: Path | Vectors | None
    if isinstance(model, Vectors):
        source = model
    elif isinstance(model, str | os.PathLike):
        path = Path(model).expanduser()
        # A string that is no path here may be a name on the Hub.
        source = path if not path.is_dir() and (os.path.lexists(path) or not isinstance(model, str)) else None
    elif isinstance(model, tuple | list):
        source = None if _transformer_and_tokenizer(model) else _words_and_array(model)
    else:
        source = from_gensim(model)
    if source is not None and (layer, pooling) != (None, None):
        raise InputError(_NO_LAYERS)
    return source


def _words_and_array(model: Sequence[Any]) -> Vectors:
    """Of a word that is listed twice, the first row counts."""
    try:
        words, array = model
        vectors = Vectors([str(word) for word in words], np.asarray(array, dtype=np.float32))
    except (TypeError, ValueError) as error:
        raise InputError(f"the model is not (words, array), with a row of numbers for each word: {error}") from None
    first: dict[str, int] = {}
    for row, word in enumerate(vectors.words):
        first.setdefault(word, row)
    return vectors if len(first) == len(vectors.words) else vectors.take(list(first.values()))


def _host_encoder(model: Any, layer: int | None, pooling: str | None, loading: dict[str, Any]) -> Any:
    """An encoder that mteb can call."""
    from mteb_morph_analogy.host import adapters, filing, layers
    from mteb_morph_analogy.host.models import is_loadable, load_model

    layers.check_choice(layer, pooling)
    chosen = (layer, pooling) != (None, None)
    encoder: Any
    if _is_baseline(model):
        encoder = adapters.NgramModel()
    elif is_loadable(model):
        encoder = load_model(model, **loading)
    elif misplaced := loading.keys() - {"latest"}:
        raise InputError(f"got {', '.join(misplaced)} for a model that is loaded already; give its name instead")
    elif _is_host_encoder(model) or filing.is_sentence_transformer(model):
        encoder = filing.under_its_weights(model)
    elif (parts := _transformer_and_tokenizer(model)) and (chosen or not hasattr(model, "encode")):
        return layers.of_transformer(*parts, layer, pooling)
    elif hasattr(model, "encode_words"):
        encoder = adapters.FunctionModel(model.encode_words, getattr(model, "name", type(model).__name__))
    elif filing.from_sentence_transformers(model):  # a cross-encoder, or a model with a vector for each token
        raise _no_encoder(model)
    elif callable(getattr(model, "encode", None)):
        encoder = adapters.FunctionModel(model.encode, type(model).__name__)
    elif callable(model):
        encoder = adapters.FunctionModel(model, getattr(model, "__name__", type(model).__name__).strip("<>"))
    else:
        encoder = model
    if not callable(getattr(encoder, "encode", None)):
        raise _no_encoder(encoder)
    if chosen and not (encoder := layers.of_encoder(encoder, layer, pooling)):
        raise InputError(_NO_LAYERS)
    return encoder


def _no_encoder(model: Any) -> InputError:
    return InputError(f"got a {type(model).__name__}, which gives no vector for a word; give an embedding model")


def _is_baseline(model: Any) -> bool:
    return isinstance(model, str) and model.removeprefix("morph-analogy/") == CharNgrams.name


def _is_host_encoder(model: Any) -> bool:
    """Whether its `encode` follows mteb, and so takes a DataLoader, not strings."""
    if hasattr(model, "mteb_model_meta"):
        return True
    encode = getattr(model, "encode", None)
    return inspect.ismethod(encode) and "task_metadata" in inspect.signature(encode).parameters


def _transformer_and_tokenizer(model: Any) -> tuple[Any, Any] | None:
    """The parts of a transformers model, of a tuple of one and its tokenizer, or of a pipeline."""
    if isinstance(model, tuple | list):
        parts = tuple(model) if len(model) == 2 else (None, None)
    elif type(model).__module__.startswith("transformers.pipelines"):
        parts = model.model, model.tokenizer
    else:
        parts = model, None
    return (parts[0], parts[1]) if hasattr(parts[0], "get_input_embeddings") and hasattr(parts[0], "config") else None
