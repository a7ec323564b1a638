"""Skip-gram, CBOW and fastText vectors, trained by gensim."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from tqdm.auto import tqdm

from mteb_morph_analogy.arrays import Floats, Indices
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.vectors.tokens import MIN_COUNT, Tokens

Trainer = Literal["skipgram", "cbow", "fasttext"]

# A narrow window favours grammar over topic.
WINDOW = 2
SUBSAMPLING = 1e-4
LEARNING_RATES = {"skipgram": 0.05, "cbow": 0.1, "fasttext": 0.05}
_PIECE = 10_000  # gensim drops whatever a sentence holds beyond this


def train(
    tokens: Tokens, words: Indices, trainer: Trainer, dimensions: int, seed: int, epochs: int = 5, negatives: int = 5
) -> Floats:
    """One row for each of `words`, a selection from `tokens.words`. One thread trains, so that a seed repeats."""
    try:
        from gensim.models import FastText, Word2Vec
    except ImportError:
        raise InputError(f"the {trainer} trainer needs gensim; pip install 'mteb-morph-analogy[gensim]'") from None

    frequent = tokens.counts[tokens.counts >= MIN_COUNT].tolist()
    settings = {
        "vector_size": dimensions,
        "sg": trainer != "cbow",
        "window": WINDOW,
        "negative": negatives,
        "sample": SUBSAMPLING,
        "alpha": LEARNING_RATES[trainer],
        "min_count": MIN_COUNT,
        "seed": seed,
        "workers": 1,
    }
    if trainer == "fasttext":
        model = FastText(bucket=min(10 * len(frequent), 2_000_000), **settings)
    else:
        model = Word2Vec(**settings)
    model.build_vocab_from_freq(dict(zip(tokens.spellings, frequent, strict=False)))
    length = int(tokens.counts.sum())
    with tqdm(total=epochs * length, desc=f"Training {trainer}", unit_scale=True, disable=None, leave=False) as bar:
        model.train(_Text(tokens, np.array(tokens.spellings, dtype=object), bar), total_words=length, epochs=epochs)
    return model.wv[[tokens.spellings[word] for word in words]]


@dataclass
class _Text:
    """The corpus as lists of strings, read anew for each epoch."""

    tokens: Tokens
    spellings: NDArray[np.object_]
    bar: tqdm

    def __iter__(self) -> Iterator[list[str]]:
        for block in self.tokens.blocks():
            for start in range(0, len(block), _PIECE):
                piece = block[start : start + _PIECE]
                yield self.spellings[piece].tolist()
                self.bar.update(len(piece))
