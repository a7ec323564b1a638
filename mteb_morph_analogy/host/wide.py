"""Making a sparse model's rows dense without making them large."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from mteb_morph_analogy import limits
from mteb_morph_analogy.arrays import Floats
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import normalize

_MAX_BYTES = 2 << 30
_BLOCK = 2048


def narrowed(rows: Floats | sparse.csr_array, words: Sequence[str], asked: Sequence[str] | None = None) -> Floats:
    """Dense rows with the same lengths, and the same dot product of every `asked` word with every word.

    Without `asked`, every dot product is kept. Rows that are dense already are returned as they are.
    """
    if isinstance(rows, np.ndarray):
        return rows
    used = np.unique(rows.indices)
    loose = {_loosely(word) for word in asked or ()}  # a question may spell a candidate in another case
    anchors = [i for i, word in enumerate(words) if asked is None or _loosely(word) in loose]
    width = max(1, min(len(used), len(anchors) + 1))
    if width > limits.MAX_DIMENSIONS or 4 * width * len(words) > _MAX_BYTES:
        raise InputError(
            f"this sparse model needs {width:,} dimensions for {len(words):,} words, which is too large; "
            "use fewer words"
        )
    if width < len(used):
        return _projected(rows, anchors)
    return rows[:, used if len(used) else [0]].toarray()


def _loosely(word: str) -> str:
    return normalize(word.replace("İ", "i").upper().casefold())


def _projected(rows: sparse.csr_array, anchors: list[int]) -> Floats:
    """Coordinates in the span of the anchors' rows, and in a last column the length of what lies outside it."""
    rows = rows.astype(np.float64)
    squares = rows.multiply(rows).sum(axis=1)
    spanning = rows[[i for i in anchors if np.isfinite(squares[i]) and squares[i] > 0]]
    values, axes = np.linalg.eigh((spanning @ spanning.T).toarray())
    kept = values > values.max(initial=0) * 1e-12
    basis = axes[:, kept] / np.sqrt(values[kept])
    matrix = np.empty((len(squares), basis.shape[1] + 1), dtype=np.float32)
    for start in range(0, len(matrix), _BLOCK):
        block = slice(start, start + _BLOCK)
        inside = (rows[block] @ spanning.T).toarray() @ basis
        matrix[block, :-1] = inside
        matrix[block, -1] = np.sqrt(np.maximum(squares[block] - np.einsum("ij,ij->i", inside, inside), 0))
    return matrix
