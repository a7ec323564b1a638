"""Word vectors from a raw corpus."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, get_args

from mteb_morph_analogy import languages, limits
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.files import StrPath
from mteb_morph_analogy.vectors import ppmi, predictive
from mteb_morph_analogy.vectors.cleaning import cleaned
from mteb_morph_analogy.vectors.corpus import read_texts
from mteb_morph_analogy.vectors.model import DEFAULT_WORDS, Vectors
from mteb_morph_analogy.vectors.spool import spooled
from mteb_morph_analogy.vectors.tokens import MIN_COUNT, vocabulary

_LEAST_WORDS = 20


def train_vectors(
    corpus: StrPath | Sequence[StrPath],
    language: str,
    *,
    trainer: Literal["svd"] | predictive.Trainer = "svd",
    size: int = DEFAULT_WORDS,
    dimensions: int = 300,
    smoothing: float = 0.75,
    shift: float = 1.0,
    max_tokens: int | None = None,
    text_column: str = "text",
    seed: int = 0,
    word_list: StrPath | None = None,
) -> Vectors:
    """Vectors for the `size` commonest words of some text files, folders or Hub datasets.

    `smoothing` and `shift` adjust the PMI that the svd trainer factorises. Repeated passages and other languages
    are left out, and the vectors' name says so. `word_list`, a frequency list, tells the language if wordfreq cannot.
    """
    if trainer not in (trainers := ("svd", *get_args(predictive.Trainer))):
        raise InputError(f"{trainer!r} is not a trainer; choose from {', '.join(trainers)}")
    limits.check_range("the number of words", size, _LEAST_WORDS, limits.MAX_WORDS)
    limits.check_range("the number of dimensions", dimensions, 1, limits.MAX_DIMENSIONS)
    limits.check_range("the seed", seed, 0, limits.MAX_SEED)
    limits.check_range("smoothing", smoothing, 0.01, 1)
    limits.check_range("the shift", shift, 0.01, 1_000)
    if max_tokens is not None:
        limits.check_range("the cap on tokens", max_tokens, 1, 10**12)
    sources = [corpus] if isinstance(corpus, str | os.PathLike) else list(corpus)
    names = [str(s) if str(s).startswith("hf:") else Path(s).absolute().name for s in sources]
    origin = f"{', '.join(names[:3])}{' and more' * (len(names) > 3)}"
    policy = languages.language(language)
    with spooled(read_texts(sources, text_column), max_tokens) as stream:
        text, left_out = cleaned(stream, policy, origin, word_list)
        note = f" ({left_out})" if left_out else ""
        tokens = vocabulary(text, policy)
        words = tokens.words[:size]
        spellings = [tokens.spellings[i] for i in words]
        languages.check_script(spellings, policy, origin)
        if len(words) < _LEAST_WORDS:
            raise InputError(
                f"the corpus{note} has {tokens.counts.sum():,} tokens, and only {len(words)} words occur {MIN_COUNT} "
                "times or more; a benchmark needs a few million words of running text, or else use a word list and "
                "--encoder"
            )
        if trainer == "svd":
            matrix = ppmi.svd(ppmi.ppmi(tokens, words, smoothing, shift), dimensions, seed)
        else:
            matrix = predictive.train(tokens, words, trainer, dimensions, seed)
        return Vectors(spellings, matrix, f"{trainer} of {origin}{note}", tokens.counts[words].astype(float))
