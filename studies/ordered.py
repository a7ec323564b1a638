"""CWindow and structured skip-gram (Ling et al. 2015): word2vec with output weights for each place in the window."""

import numba
import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Floats, Indices
from mteb_morph_analogy.vectors.predictive import SUBSAMPLING, WINDOW
from mteb_morph_analogy.vectors.tokens import MIN_COUNT, Tokens

LEARNING_RATE = 0.05
_PLACES = np.array([place for place in range(-WINDOW, WINDOW + 1) if place])


def train(
    tokens: Tokens, words: Indices, trainer: str, dimensions: int, seed: int, epochs: int, negatives: int
) -> Floats:
    """One row for each of `words`, by negative sampling with a learning rate that falls to zero."""
    random = np.random.default_rng(seed)
    counts = np.where(tokens.counts >= MIN_COUNT, tokens.counts, 0)
    rarity = SUBSAMPLING * counts.sum() / tokens.counts
    kept = (np.sqrt(rarity) + rarity) * (counts > 0)
    noise = np.repeat(np.arange(len(counts), dtype=np.int32), np.ceil(counts**0.75).astype(int))

    size = np.count_nonzero(counts)
    inputs = (random.random((size, dimensions), np.float32) - 0.5) / dimensions
    outputs = np.zeros((size, len(_PLACES), dimensions), np.float32)
    learn = _cwindow if trainer == "cwindow" else _structured
    done, total = 0, epochs * tokens.counts.sum()
    for _ in range(epochs):
        for text in tokens.blocks():
            chosen = random.random(len(text)) < kept[text]
            rates = LEARNING_RATE * (1 - (done + np.flatnonzero(chosen)) / total)
            rivals = random.choice(noise, (len(rates), negatives))
            learn(text[chosen], rivals, rates.astype(np.float32), inputs, outputs)
            done += len(text)
    return inputs[words]


@numba.njit(fastmath=True, error_model="numpy")
def _cwindow(
    text: NDArray[np.int32], rivals: NDArray[np.int32], rates: Floats, inputs: Floats, outputs: Floats
) -> None:
    """Predict each word from its neighbours' vectors, laid end to end."""
    width = inputs.shape[1]
    joined = outputs.reshape(len(outputs), -1)
    context = np.zeros(joined.shape[1], np.float32)
    change = np.zeros_like(context)
    for i in range(WINDOW, len(text) - WINDOW):
        context[:] = 0
        change[:] = 0
        for p in range(len(_PLACES)):
            _add(context[p * width : (p + 1) * width], inputs[text[i + _PLACES[p]]])
        _step(context, joined[text[i]], 1, rates[i], change)
        for rival in rivals[i]:
            if rival != text[i]:
                _step(context, joined[rival], 0, rates[i], change)
        for p in range(len(_PLACES)):
            _add(inputs[text[i + _PLACES[p]]], change[p * width : (p + 1) * width])


@numba.njit(fastmath=True, error_model="numpy")
def _structured(
    text: NDArray[np.int32], rivals: NDArray[np.int32], rates: Floats, inputs: Floats, outputs: Floats
) -> None:
    """Predict each word from one neighbour's vector at a time, with the weights of that neighbour's place."""
    change = np.zeros(inputs.shape[1], np.float32)
    for i in range(WINDOW, len(text) - WINDOW):
        for p in range(len(_PLACES)):
            change[:] = 0
            word = inputs[text[i + _PLACES[p]]]
            _step(word, outputs[text[i], p], 1, rates[i], change)
            for rival in rivals[i]:
                if rival != text[i]:
                    _step(word, outputs[rival, p], 0, rates[i], change)
            _add(word, change)


@numba.njit(fastmath=True, error_model="numpy")
def _step(vector: Floats, weights: Floats, label: int, rate: float, change: Floats) -> None:
    """One step of logistic regression: move the weights, and add the vector's move to `change`."""
    score = np.float32(0)
    for d in range(len(vector)):
        score += vector[d] * weights[d]
    error = np.float32(rate * (label - 1 / (1 + np.exp(min(-score, np.float32(20))))))
    for d in range(len(vector)):
        change[d] += error * weights[d]
    for d in range(len(vector)):
        weights[d] += error * vector[d]


@numba.njit(fastmath=True, error_model="numpy")
def _add(target: Floats, change: Floats) -> None:
    for d in range(len(target)):
        target[d] += change[d]
