"""Word vectors, functions and the character n-gram baseline as mteb models."""

import hashlib
import json
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from mteb.models.abs_encoder import AbsEncoder
from mteb.models.model_meta import ScoringFunction

from mteb_morph_analogy.arrays import Floats
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.host.filing import function_meta, hash_files, local_meta
from mteb_morph_analogy.text.files import open_bytes
from mteb_morph_analogy.vectors.model import Vectors
from mteb_morph_analogy.vectors.ngrams import CharNgrams


class VectorModel(AbsEncoder):
    """A vector file or `Vectors`. The tasks look words up in it as `evaluate --vectors` does, without `encode`."""

    def __init__(self, source: Path | Vectors, name: str | None = None) -> None:
        self._source = source
        if name is None and "/" in source.name:  # vectors that were given a name with an owner
            name = source.name
        self.mteb_model_meta = local_meta(source.name, _hash_vectors(source), name)

    @cached_property
    def vectors(self) -> Vectors:
        from mteb_morph_analogy.vectors.formats import read_vectors

        return self._source if isinstance(self._source, Vectors) else read_vectors(self._source)

    def encode(self, inputs: Any, *, task_metadata: Any, **kwargs: Any) -> Floats:
        raise InputError(
            f"word vectors cannot encode the texts of {task_metadata.name}; give them a word task, unwrapped"
        )


class NgramModel(AbsEncoder):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.mteb_model_meta = NGRAMS

    def encode(self, inputs: Any, **kwargs: Any) -> Floats:
        return CharNgrams().encode_words([text for batch in inputs for text in batch["text"]])


class FunctionModel(AbsEncoder):
    """A function from a list of strings to their vectors. It is called with one batch at a time."""

    def __init__(self, function: Callable[[list[str]], Any], label: str) -> None:
        self.function = function
        self.mteb_model_meta = function_meta(label)

    def encode(self, inputs: Any, **kwargs: Any) -> Any:
        from mteb_morph_analogy.host.outputs import as_rows, stacked

        name = str(self.mteb_model_meta and self.mteb_model_meta.name)
        batches = (list(batch["text"]) for batch in inputs)
        return stacked([as_rows(self.function(texts), len(texts), name) for texts in batches])


def _hash_vectors(source: Path | Vectors) -> str:
    if isinstance(source, Path):
        with open_bytes(source):  # for its message, if the file cannot be read
            return hash_files([source])
    digest = hashlib.sha256(json.dumps(list(source.words)).encode())
    digest.update(np.ascontiguousarray(source.matrix).data)
    return digest.hexdigest()


_NGRAMS_REVISION = _hash_vectors(Vectors(["Revisions"], CharNgrams().encode_words(["Revisions"])))
NGRAMS = local_meta(CharNgrams.name, _NGRAMS_REVISION, f"morph-analogy/{CharNgrams.name}").model_copy(
    update={
        "loader": NgramModel,
        "embed_dim": CharNgrams.dimensions,
        "n_parameters": 0,
        "n_embedding_parameters": 0,
        "memory_usage_mb": 0,
        "license": "mit",
        "open_weights": True,
        "framework": ["NumPy"],
        "similarity_fn_name": ScoringFunction.COSINE,
        "use_instructions": False,
        "training_datasets": set(),
    }
)
"""Its revision is the hash of a word's vector, and so changes with the method."""
