"""GloVe (Pennington et al. 2014): weighted least squares on the logarithms of co-occurrence counts."""

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mteb_morph_analogy.arrays import Floats, Indices
from mteb_morph_analogy.vectors.tokens import Tokens

WINDOW = 5
LEARNING_RATE = 0.1
FULL_WEIGHT = 10
"""The count from which a cell has full weight: the paper's x_max, lowered for a small corpus."""
LEAST_COUNT = 0.9


def count(tokens: Tokens, size: int) -> sparse.coo_array:
    """Co-occurrences of the `size` commonest tokens, each worth one over its distance."""
    table = sparse.csr_array((size, size), dtype=np.float32)
    for block in tokens.blocks():
        text = block[block < size]
        for distance in range(1, WINDOW + 1):
            worth = np.full(len(text) - distance, 1 / distance, np.float32)
            table += sparse.csr_array((worth, (text[:-distance], text[distance:])), table.shape)
    table += table.T
    table.data[table.data < LEAST_COUNT] = 0
    table.eliminate_zeros()
    return table.tocoo()


def train(tokens: Tokens, words: Indices, dimensions: int, seed: int, epochs: int) -> Floats:
    """The sum of each word's two vectors."""
    random = np.random.default_rng(seed)
    table = count(tokens, words.max() + 1)
    order = random.permutation(table.nnz)
    cells = table.row[order], table.col[order], table.data[order]
    vectors = (random.random((2, table.shape[0], dimensions), np.float32) - 0.5) / dimensions
    biases = np.zeros(vectors.shape[:2], np.float32)
    squares = np.ones((*biases.shape, 2), np.float32)
    for _ in range(epochs):
        _epoch(*cells, vectors, biases, squares)
    return vectors.sum(axis=0)[words]


@numba.njit(fastmath=True, error_model="numpy")
def _epoch(
    rows: NDArray[np.int32],
    columns: NDArray[np.int32],
    counts: Floats,
    vectors: Floats,
    biases: Floats,
    squares: Floats,
) -> None:
    """AdaGrad, with one sum of squared gradients for each whole vector and one for each bias."""
    width = vectors.shape[2]
    for cell in range(len(counts)):
        i, j = rows[cell], columns[cell]
        word, context = vectors[0, i], vectors[1, j]
        product = word_square = context_square = np.float32(0)
        for d in range(width):
            product += word[d] * context[d]
            word_square += word[d] * word[d]
            context_square += context[d] * context[d]
        weight = min(counts[cell] / FULL_WEIGHT, 1) ** 0.75
        error = weight * (product + biases[0, i] + biases[1, j] - np.log(counts[cell]))
        for side, token, square in ((0, i, context_square), (1, j, word_square)):
            squares[side, token, 0] += error**2 * square / width
            squares[side, token, 1] += error**2
            biases[side, token] -= LEARNING_RATE * error / np.sqrt(squares[side, token, 1])
        word_step = np.float32(LEARNING_RATE * error / np.sqrt(squares[0, i, 0]))
        context_step = np.float32(LEARNING_RATE * error / np.sqrt(squares[1, j, 0]))
        for d in range(width):
            word[d], context[d] = word[d] - word_step * context[d], context[d] - context_step * word[d]
