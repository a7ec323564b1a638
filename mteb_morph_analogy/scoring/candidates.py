"""The words that a model may answer with, and their unit vectors."""

from collections.abc import Sequence

import numpy as np

from mteb_morph_analogy.arrays import Floats, Indices
from mteb_morph_analogy.languages import Language
from mteb_morph_analogy.scoring.lookup import MISSING, Lookup
from mteb_morph_analogy.vectors.model import Vectors
from mteb_morph_analogy.vectors.order import check_cut


class Candidates:
    """The first `limit` words of a model, or those of a `stated` list, less any with a zero or non-finite vector.

    With `as_spelt`, each candidate is a word of its own, whose letter case matters only for finding its vector.
    The model's matrix is never copied whole.
    """

    def __init__(
        self,
        vectors: Vectors,
        stated: Sequence[str] | None = None,
        limit: int | None = None,
        language: Language | None = None,
        case_sensitive: bool = False,
        as_spelt: bool = False,
    ) -> None:
        check_cut(vectors.words, limit, vectors.name)
        self._matrix = vectors.matrix[:limit]
        with np.errstate(all="ignore"):
            squares = np.einsum("ij,ij->i", self._matrix, self._matrix, dtype=np.float64)
            self._lengths = np.sqrt(squares).astype(np.float32)
        self._rows = np.flatnonzero(np.isfinite(self._lengths) & (self._lengths > 0))
        self.words = list(vectors.words[:limit])
        if len(self._rows) < len(self.words):
            self.words = [self.words[row] for row in self._rows.tolist()]
        if stated is not None and list(stated) != self.words:
            stated = list(dict.fromkeys(stated))
            found = Lookup(self.words, language, case_sensitive).assign(stated)
            self.words = [word for word, row in zip(stated, found, strict=True) if row != MISSING]
            self._rows = self._rows[[row for row in found if row != MISSING]]
        self.lookup = Lookup(self.words, language, case_sensitive or as_spelt)
        self.dimensions: int = self._matrix.shape[1]

    def __len__(self) -> int:
        return len(self.words)

    def find(self, words: Sequence[str]) -> Indices:
        """The position of each word, or MISSING."""
        position = {word: self.lookup.find(word) for word in dict.fromkeys(words)}
        return np.fromiter(map(position.__getitem__, words), np.intp, len(words))

    def vectors(self, positions: Indices) -> Floats:
        """Unit vectors, along a new last axis."""
        rows = self._rows[positions]
        vectors: Floats = self._matrix[rows]
        vectors /= self._lengths[rows][..., None]
        return vectors

    def stretch(self, start: int, out: Floats) -> Floats:
        """Fill `out` with the unit vectors from a position on."""
        rows = self._rows[start : start + len(out)]
        vectors = self._matrix[rows[0] : rows[-1] + 1] if np.all(np.diff(rows) == 1) else self._matrix[rows]
        return np.divide(vectors, self._lengths[rows, None], out=out)
