"""Count-based vectors: co-occurrences, positive PMI, truncated SVD."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.extmath import randomized_svd
from tqdm.auto import tqdm

from mteb_morph_analogy.arrays import Floats, Indices
from mteb_morph_analogy.vectors.tokens import Tokens

# Two kinds of context, as (distances from the word, how many of the commonest tokens count). The
# words around tell that two forms share a meaning; the exact neighbours tell how their grammar differs.
CONTEXTS: Sequence[tuple[Sequence[int], int]] = (
    ((-5, -4, -3, -2, -1, 1, 2, 3, 4, 5), 12_000),
    ((-1,), 4_000),
    ((1,), 4_000),
    ((-2,), 500),
    ((2,), 500),
)


def ppmi(tokens: Tokens, words: Indices, smoothing: float = 0.75, shift: float = 1.0) -> sparse.csr_array:
    """max(0, PMI - log shift) of the words with their contexts, whose counts are raised to `smoothing`."""
    rows = np.full(len(tokens.counts), -1, np.int64)
    rows[words] = np.arange(len(words))
    tables = [sparse.csr_array((len(words), width), dtype=np.float32) for _, width in CONTEXTS]
    with tqdm(total=int(tokens.counts.sum()), desc="Counting", unit_scale=True, disable=None, leave=False) as bar:
        for block in tokens.blocks():
            for i, (distances, _) in enumerate(CONTEXTS):
                tables[i] += _count(rows[block], block, distances, tables[i].shape)
            bar.update(len(block))
    for table in tables:
        _weigh(table, smoothing, shift)
    return sparse.hstack(tables, format="csr")


def _count(
    rows: NDArray[np.int64], columns: NDArray[np.int32], distances: Sequence[int], shape: tuple[int, int]
) -> sparse.csr_array:
    kind = np.min_scalar_type(shape[0] * shape[1])
    cells = []
    for distance in distances:
        row = rows[:-distance] if distance > 0 else rows[-distance:]
        column = columns[distance:] if distance > 0 else columns[:distance]
        cells.append((row * shape[1] + column)[(row >= 0) & (column < shape[1])].astype(kind))
    distinct, counts = np.unique(np.concatenate(cells), return_counts=True)
    starts = np.searchsorted(distinct, (np.arange(shape[0] + 1) * shape[1]).astype(kind)).astype(np.int32)
    return sparse.csr_array((counts.astype(np.float32), (distinct % shape[1]).astype(np.int32), starts), shape)


def _weigh(table: sparse.csr_array, smoothing: float, shift: float) -> None:
    """Turn counts into PPMI in place."""
    contexts = table.sum(axis=0).astype(np.float64) ** smoothing
    table.data /= np.repeat(table.sum(axis=1), np.diff(table.indptr))
    table.data /= (shift * contexts / max(contexts.sum(), 1)).astype(np.float32)[table.indices]
    np.log(np.maximum(table.data, 1, out=table.data), out=table.data)
    table.eliminate_zeros()


def svd(table: sparse.csr_array, dimensions: int, seed: int) -> Floats:
    """The rows in few dimensions, each weighted by the root of its singular value, as Levy et al. advise."""
    rank = min(dimensions, *table.shape)
    left, values, _ = randomized_svd(table, rank, n_iter=3, random_state=seed, transpose=False)
    return left * np.sqrt(values)
