"""Whatever a model gives back, as rows of float32."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from mteb_morph_analogy import limits
from mteb_morph_analogy.arrays import Floats
from mteb_morph_analogy.errors import InputError

Rows: TypeAlias = Floats | sparse.csr_array
"""Sparse only where a model is wider than a dense one may be."""


def as_rows(output: Any, count: int, name: str, precision: str | None = None) -> Rows:
    """One row for each of `count` words, from arrays, tensors or lists."""
    try:
        matrix = _as_matrix(output)
    except (TypeError, ValueError, RuntimeError):
        raise InputError(f"{name} gave a {type(output).__name__} that is no matrix of numbers") from None
    if matrix.ndim != 2 or matrix.shape[0] != count or not matrix.shape[1]:
        raise InputError(f"{name} gave shape {matrix.shape} for a list of {count:,} words; expected a row for each")
    if matrix.shape[1] <= limits.MAX_DIMENSIONS:
        return _dequantized(dense(matrix), precision)
    if isinstance(matrix, np.ndarray) and np.count_nonzero(matrix) > matrix.size // 4:
        raise InputError(f"{name} gives {matrix.shape[1]:,} dense dimensions; the limit is {limits.MAX_DIMENSIONS:,}")
    return sparse.csr_array(matrix)


def stacked(blocks: Sequence[Rows]) -> Rows:
    return np.vstack(blocks) if isinstance(blocks[0], np.ndarray) else sparse.vstack(blocks, format="csr")


def dense(rows: Rows) -> Floats:
    return rows if isinstance(rows, np.ndarray) else rows.toarray()


def _as_matrix(output: Any) -> Rows:
    import torch

    if isinstance(output, Iterator):
        output = list(output)
    if isinstance(output, list | tuple) and output and isinstance(output[0], torch.Tensor):
        output = torch.stack(list(output))
    if isinstance(output, torch.Tensor):
        output = output.detach().cpu().float()
        if output.is_sparse:
            output = output.coalesce()
            return sparse.csr_array((output.values().numpy(), tuple(output.indices().numpy())), tuple(output.shape))
        output = output.to_dense().numpy()
    if sparse.issparse(output):
        return sparse.csr_array(output, dtype=np.float32)
    return np.asarray(output, dtype=np.float32)


def _dequantized(matrix: Floats, precision: str | None) -> Floats:
    """Undo sentence-transformers' packing of bits, and its shift of unsigned bytes."""
    if precision not in ("binary", "ubinary", "uint8") or np.any(matrix % 1) or np.abs(matrix).max() <= 1:
        return matrix  # also from a model that ignores `precision`, or unpacks its bits itself
    if precision == "uint8":
        return matrix - 128
    packed = (matrix + 128 if precision == "binary" else matrix).astype(np.uint8)
    return np.unpackbits(packed, axis=-1).astype(np.float32) * 2 - 1
