"""Train the English vectors that the studies compare, skipping those that the cache already holds.

Each is saved as CACHE/<method>-<dimensions>.npz with the 30,000 commonest words and their counts.

The sizes are 25 to 300 where the thesis has 100 to 500, so that one core does all in under an hour.
Skip-gram, CBOW, fastText, CWindow and structured skip-gram share their settings: two epochs, two words
to each side, three negatives and subsampling at 1e-4. The learning rate starts at 0.05 (CBOW: 0.1).
GloVe's settings are in glove.py; its epochs cover only the distinct pairs, so it takes more of them.
"""

import argparse
import time
from pathlib import Path

import glove
import numpy as np
import ordered

from mteb_morph_analogy.languages import language
from mteb_morph_analogy.vectors import ppmi, predictive
from mteb_morph_analogy.vectors.corpus import read_texts
from mteb_morph_analogy.vectors.formats import write_vectors
from mteb_morph_analogy.vectors.table import Floats, Indices, Vectors
from mteb_morph_analogy.vectors.tokens import Tokens, tokenize

THESIS_METHODS = ("skipgram", "cbow", "cwindow", "structured", "glove")
SIZES = (300, 100, 200, 50, 25)
WORDS = 30_000
EPOCHS = 2
NEGATIVES = 3
GLOVE_EPOCHS = 15
SEED = 0

# As (smoothing, shift): none, then each of the lecture's two adjustments added in turn.
SVD_SETTINGS = {"svd-plain": (1.0, 1.0), "svd-smoothed": (0.75, 1.0), "svd-shifted": (0.75, NEGATIVES)}

MODELS = [
    *((method, SIZES[0]) for method in (*THESIS_METHODS, *SVD_SETTINGS)),
    ("ppmi", 3_000),
    ("fasttext", 100),
    *((method, size) for size in SIZES[1:] for method in THESIS_METHODS),
]


def path_of(cache: Path, method: str, dimensions: int) -> Path:
    """Where the cache keeps one of MODELS."""
    return cache / f"{method}-{dimensions}.npz"


def train(tokens: Tokens, words: Indices, method: str, dimensions: int) -> Floats:
    """One row for each of `words`."""
    match method:
        case "skipgram" | "cbow" | "fasttext":
            return predictive.train(tokens, words, method, dimensions, SEED, EPOCHS, NEGATIVES)
        case "cwindow" | "structured":
            return ordered.train(tokens, words, method, dimensions, SEED, EPOCHS, NEGATIVES)
        case "glove":
            return glove.train(tokens, words, dimensions, SEED, GLOVE_EPOCHS)
        case "ppmi":
            # Scoring takes dense rows, so only the contexts that most words have are kept.
            table = ppmi.ppmi(tokens, words, *SVD_SETTINGS["svd-plain"])
            return table[:, np.argsort(-np.bincount(table.indices), kind="stable")[:dimensions]].toarray()
    return ppmi.svd(ppmi.ppmi(tokens, words, *SVD_SETTINGS[method]), dimensions, SEED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds corpora/eng.txt.xz")
    parser.add_argument("cache", type=Path, help="the folder for the vectors")
    arguments = parser.parse_args()
    missing = [model for model in MODELS if not path_of(arguments.cache, *model).exists()]
    if not missing:
        return
    with tokenize(read_texts([arguments.shared / "corpora" / "eng.txt.xz"]), language("eng")) as tokens:
        words = tokens.words[:WORDS]
        spellings, counts = [tokens.spellings[word] for word in words], tokens.counts[words].astype(np.float64)
        for model in missing:
            path, start = path_of(arguments.cache, *model), time.process_time()
            write_vectors(Vectors(spellings, train(tokens, words, *model), path.stem, counts), path)
            print(f"{path.stem}: {time.process_time() - start:.0f} CPU-seconds", flush=True)


if __name__ == "__main__":
    main()
