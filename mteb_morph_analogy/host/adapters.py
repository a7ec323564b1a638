"""Word vectors and the character n-gram baseline as mteb models."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from mteb.models import ModelMeta
from mteb.models.abs_encoder import AbsEncoder
from mteb.models.model_meta import ScoringFunction

from mteb_morph_analogy.arrays import Floats
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.files import open_bytes
from mteb_morph_analogy.vectors.model import Vectors
from mteb_morph_analogy.vectors.ngrams import CharNgrams


class VectorModel(AbsEncoder):
    """A vector file or `Vectors`. The tasks look words up in it as `evaluate --vectors` does, without `encode`."""

    def __init__(self, source: Path | Vectors, name: str | None = None) -> None:
        self._source = source
        self.mteb_model_meta = local_meta(name or source.name, _hash_vectors(source))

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


def local_meta(name: str, content_hash: str) -> ModelMeta:
    """Metadata under which no other model's results can be taken for this one's."""
    name = name if "/" in name else f"local/{name}"
    return ModelMeta.create_empty(overwrites={"name": name, "revision": content_hash[:40]})


def hash_files(paths: Sequence[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def _hash_vectors(source: Path | Vectors) -> str:
    if isinstance(source, Path):
        with open_bytes(source):  # for its message, if the file cannot be read
            return hash_files([source])
    digest = hashlib.sha256(json.dumps(list(source.words)).encode())
    digest.update(np.ascontiguousarray(source.matrix).data)
    return digest.hexdigest()


NGRAMS = local_meta(
    "morph-analogy/char-ngrams", _hash_vectors(Vectors(["Revisions"], CharNgrams().encode_words(["Revisions"])))
).model_copy(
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
