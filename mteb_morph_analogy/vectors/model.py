"""The data types that every source of vectors gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy import limits
from mteb_morph_analogy.arrays import Floats, Indices
from mteb_morph_analogy.errors import InputError

DEFAULT_WORDS = 30_000


class WordEncoder(Protocol):
    """Anything that gives a vector for any string."""

    name: str

    def encode_words(self, words: Sequence[str]) -> Floats:
        """One row for each word."""
        ...


@dataclass(frozen=True, eq=False)
class Vectors:
    """Distinct words, most frequent first, and a row of `matrix` for each."""

    words: Sequence[str]
    matrix: Floats
    name: str = "vectors"
    """Where they came from, for cards and results. Never a local path."""
    counts: NDArray[np.float64] | None = None
    """Each word's frequency, where more than its rank is known."""
    word_source: str = ""
    """The corpus or list that an encoder's words came from."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "matrix", np.asarray(self.matrix, dtype=np.float32))
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.words):
            raise InputError(f"expected one row for each of {len(self.words):,} words, got shape {self.matrix.shape}")
        if len(self.words) > limits.MAX_WORDS or self.matrix.shape[1] > limits.MAX_DIMENSIONS:
            raise InputError(
                f"got {len(self.words):,} words of {self.matrix.shape[1]:,} dimensions; "
                f"the limits are {limits.MAX_WORDS:,} and {limits.MAX_DIMENSIONS:,}"
            )

    @property
    def from_encoder(self) -> bool:
        """Whether an encoder made them, as far as is known: of the vector files, only our .npz keeps that."""
        return bool(self.word_source)

    def take(self, rows: Sequence[int] | Indices) -> "Vectors":
        """The given rows, in that order."""
        rows = np.asarray(rows, dtype=np.intp)
        counts = None if self.counts is None else self.counts[rows]
        return replace(self, words=[self.words[row] for row in rows], matrix=self.matrix[rows], counts=counts)


def from_gensim(model: object) -> Vectors | None:
    """The vectors of gensim's `KeyedVectors`, or of a model that holds them; None for anything else."""
    keyed: Any = getattr(model, "wv", model)
    if not hasattr(keyed, "index_to_key"):
        return None
    return Vectors([str(word) for word in keyed.index_to_key], keyed.vectors, type(model).__name__)
