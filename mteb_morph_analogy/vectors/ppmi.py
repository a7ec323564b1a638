"""Count-based vectors: co-occurrences, positive PMI, truncated SVD."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits
from tqdm.auto import tqdm

from mteb_morph_analogy.arrays import Floats, Indices
from mteb_morph_analogy.vectors.spool import Numbers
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
# How many of the commonest words each round of the SVD learns its axes from. Rare words' counts are mostly noise:
# leaving them out is faster than three rounds over all words, and gains 2 or 3 points on syntactic analogies.
_ROUNDS = (3_000, 10_000, 20_000)
_SPARE_AXES = 20
_ROUNDING = 1e-11
"""An axis whose squared length is a smaller share of the first one's holds only float32's rounding errors."""
# Work is cut into pieces that do not depend on the number of cores, so neither does the result.
_THREADS = 4
_BANDS = 32  # of words, for counting
_PANELS = 10  # of a dense matrix's columns, for sparse products
_SLICES = 8  # of its rows, for dense ones


def ppmi(tokens: Tokens, words: Indices, smoothing: float = 0.75, shift: float = 1.0) -> sparse.csr_array:
    """max(0, PMI - log shift) of the words with their contexts, whose counts are raised to `smoothing`."""
    widths = [width for _, width in CONTEXTS]
    with ThreadPoolExecutor(_THREADS) as pool:
        bands = _count(tokens, words, pool)
        totals = sum(pool.map(lambda band: np.bincount(band.indices, band.data, sum(widths)), bands))
        kinds = np.split(totals**smoothing, np.cumsum(widths)[:-1])
        expected = np.concatenate([shift * kind / max(kind.sum(), 1) for kind in kinds]).astype(np.float32)
        return sparse.vstack(list(pool.map(partial(_weigh, expected=expected), bands)), format="csr")


def _count(tokens: Tokens, words: Indices, pool: Executor) -> list[sparse.csr_array]:
    """Counts for bands of words that fill equal shares of the text, with a row for each word and kind of context."""
    filled = np.cumsum(tokens.counts[words])
    edges = np.unique([0, *np.searchsorted(filled, filled[-1] * np.arange(1, _BANDS) / _BANDS), len(words)])
    rows = np.full(len(tokens.counts), -1, np.int32)
    rows[words] = np.arange(len(words))
    width = sum(width for _, width in CONTEXTS)
    bands = [sparse.csr_array((size * len(CONTEXTS), width), dtype=np.float32) for size in np.diff(edges).tolist()]
    reach = max(abs(distance) for distances, _ in CONTEXTS for distance in distances)
    with tqdm(total=int(tokens.counts.sum()), desc="Counting", unit_scale=True, disable=None, leave=False) as bar:
        for block in tokens.blocks():
            text = np.pad(block, reach, constant_values=width)
            add = partial(_add, rows=np.pad(rows.take(block), reach, constant_values=-1), text=text)
            bands = list(pool.map(add, bands, pairwise(edges.tolist())))
            bar.update(len(block))
    return bands


def _add(band: sparse.csr_array, edges: tuple[int, int], rows: Numbers, text: Numbers) -> sparse.csr_array:
    """Add a block's co-occurrences to a band, by sorting the numbers of the cells that they fall in."""
    height, width = band.shape
    kind = np.promote_types(np.min_scalar_type(height * width), np.uint32)
    places = np.flatnonzero((rows >= edges[0]) & (rows < edges[1]))
    first_cell = (rows.take(places) - edges[0]).astype(kind) * (len(CONTEXTS) * width)
    found = []
    for distances, contexts in CONTEXTS:
        for distance in distances:
            columns = text.take(places + distance).astype(kind)
            found.append((first_cell + columns)[columns < contexts])
        first_cell += width + contexts  # the next row, and the next kind's columns
    cells, counts = np.unique(np.concatenate(found), return_counts=True)
    starts = np.searchsorted(cells, np.arange(height + 1, dtype=kind) * width).astype(np.int32)
    return band + sparse.csr_array((counts.astype(np.float32), (cells % width).astype(np.int32), starts), band.shape)


def _weigh(band: sparse.csr_array, expected: NDArray[np.float32]) -> sparse.csr_array:
    """Turn a band's counts into PPMI, and join each word's rows."""
    band.data /= np.repeat(band.sum(axis=1), np.diff(band.indptr))
    band.data /= expected.take(band.indices)
    np.log(np.maximum(band.data, 1, out=band.data), out=band.data)
    band.eliminate_zeros()
    starts = band.indptr[:: len(CONTEXTS)].copy()
    return sparse.csr_array((band.data, band.indices, starts), (len(starts) - 1, band.shape[1]))


def svd(table: sparse.csr_array, dimensions: int, seed: int) -> Floats:
    """The rows in few dimensions, each weighted by the root of its singular value, as Levy et al. advise.

    This is Halko et al.'s randomised SVD, with the axes taken from the first rows, the commonest words.
    """
    rank = min(dimensions, *table.shape)
    first, *later = (min(max(size, 10 * rank), table.shape[0]) for size in _ROUNDS)
    start = np.random.default_rng(seed).standard_normal((first, rank + _SPARE_AXES), np.float32)
    with threadpool_limits(1), ThreadPoolExecutor(_THREADS) as pool:
        axes = _by_panels(table[:first].T.__matmul__, start, pool)
        for size in later:
            axes = _principal(axes, 0, pool)
            axes = _by_panels(partial(_there_and_back, table[:size]), axes, pool)
        rows = _by_panels(table.__matmul__, _principal(axes, 0, pool), pool)
        return _principal(rows, 0.5, pool, rank)


def _there_and_back(table: sparse.csr_array, axes: Floats) -> Floats:
    return table.T @ (table @ axes)


def _by_panels(product: Callable[[Floats], Floats], matrix: Floats, pool: Executor) -> Floats:
    return np.hstack(list(pool.map(product, np.array_split(matrix, _PANELS, axis=1))))


def _principal(matrix: Floats, power: float, pool: Executor, rank: int | None = None) -> Floats:
    """The left singular vectors of a tall matrix, each times a power of its singular value."""
    parts = np.array_split(matrix, _SLICES)
    squares, axes = np.linalg.eigh(sum(pool.map(_gram, parts)))
    squares, axes = squares[::-1][:rank], axes[:, ::-1][:, :rank]
    real = squares > _ROUNDING * squares[0]
    scales = np.power(squares, (power - 1) / 2, out=np.zeros_like(squares), where=real)
    turn = (axes * scales).astype(np.float32)
    result = np.empty((len(matrix), len(scales)), np.float32)
    list(pool.map(lambda part, out: np.matmul(part, turn, out=out), parts, np.array_split(result, _SLICES)))
    return result


def _gram(part: Floats) -> NDArray[np.float64]:
    exact = part.astype(np.float64)
    return exact.T @ exact
