"""Make the vectors that the studies compare, skipping those that the cache already holds.

Each is saved as CACHE/<language>/<method>-<dimensions>.npz with the 30,000 commonest words and their counts.

Skip-gram, CBOW, fastText, CWindow and structured skip-gram share their settings: two epochs, two words
to each side, three negatives and subsampling at 1e-4. The learning rate starts at 0.05 (CBOW: 0.1).
GloVe's settings are in glove.py; its epochs cover only the distinct pairs, so it takes more of them.
skipgram-long has the product's own five epochs and five negatives.
"""

import time

import common
import glove
import numpy as np
import ordered

from mteb_morph_analogy import Vectors, write_vectors
from mteb_morph_analogy.arrays import Floats, Indices
from mteb_morph_analogy.languages import THESIS_LANGUAGES, language
from mteb_morph_analogy.vectors import ppmi, predictive
from mteb_morph_analogy.vectors.corpus import read_texts
from mteb_morph_analogy.vectors.model import DEFAULT_WORDS
from mteb_morph_analogy.vectors.tokens import Tokens, tokenize

EPOCHS = 2
NEGATIVES = 3
GLOVE_EPOCHS = 15
SEED = 0

# As (smoothing, shift): none, then each of the lecture's two adjustments added in turn.
SVD_SETTINGS = {"svd-plain": (1.0, 1.0), "svd-smoothed": (0.75, 1.0), "svd-shifted": (0.75, NEGATIVES)}

MODELS = {code: [common.POLYGLOT] for code in THESIS_LANGUAGES} | {
    "eng": [*common.THE_25, *common.COUNTED, common.FASTTEXT, common.LONG_SKIPGRAM]
}


def train(tokens: Tokens, words: Indices, method: str, dimensions: int) -> Floats:
    """One row for each of `words`."""
    match method:
        case "skipgram" | "cbow" | "fasttext":
            return predictive.train(tokens, words, method, dimensions, SEED, EPOCHS, NEGATIVES)
        case "skipgram-long":
            return predictive.train(tokens, words, "skipgram", dimensions, SEED)
        case "cwindow" | "structured":
            return ordered.train(tokens, words, method, dimensions, SEED, EPOCHS, NEGATIVES)
        case "glove":
            return glove.train(tokens, words, dimensions, SEED, GLOVE_EPOCHS)
        case "ppmi":
            # Scoring takes dense rows, so only the contexts that most words have are kept.
            table = ppmi.ppmi(tokens, words, *SVD_SETTINGS["svd-plain"])
            return table[:, np.argsort(-np.bincount(table.indices), kind="stable")[:dimensions]].toarray()
        case "svd-unordered":
            # The first kind of context alone: the words around, whatever their places.
            table = ppmi.ppmi(tokens, words, *SVD_SETTINGS["svd-smoothed"])
            return ppmi.svd(table[:, : ppmi.CONTEXTS[0][1]], dimensions, SEED)
    return ppmi.svd(ppmi.ppmi(tokens, words, *SVD_SETTINGS[method]), dimensions, SEED)


def train_missing(setup: common.Setup, code: str) -> None:
    if not (missing := [model for model in MODELS[code] if not setup.path(model, code).exists()]):
        return
    with tokenize(read_texts([setup.shared / "corpora" / f"{code}.txt.xz"]), language(code)) as tokens:
        words = tokens.words[:DEFAULT_WORDS]
        spellings, counts = [tokens.spellings[word] for word in words], tokens.counts[words].astype(np.float64)
        for model in missing:
            method, _, dimensions = model.rpartition("-")
            start = time.process_time()
            matrix = train(tokens, words, method, int(dimensions))
            write_vectors(Vectors(spellings, matrix, model, counts), setup.path(model, code))
            print(f"{code} {model}: {time.process_time() - start:.0f} CPU-seconds", flush=True)


def encode_missing(setup: common.Setup) -> None:
    for name in common.ENCODERS:
        if not setup.path(name).exists():
            from mteb_morph_analogy.host.encoding import load_encoder

            words = setup.vectors(common.POLYGLOT).words
            matrix = load_encoder(name, model_kwargs={"dtype": "bfloat16"}).encode_words(words)
            write_vectors(Vectors(words, matrix, name), setup.path(name))


if __name__ == "__main__":
    setup = common.start(__doc__)
    for code in MODELS:
        train_missing(setup, code)
    encode_missing(setup)
