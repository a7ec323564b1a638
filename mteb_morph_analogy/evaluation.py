"""Scoring a model of any kind on a test of any kind."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mteb_morph_analogy import languages
from mteb_morph_analogy.dataset.model import AnyTest
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.interchange.columns import Columns
from mteb_morph_analogy.loading import load
from mteb_morph_analogy.models import word_encoder
from mteb_morph_analogy.scoring import Comparison, Correlation, Result, compare_results, score, words_to_encode
from mteb_morph_analogy.scoring.lookup import first_positions
from mteb_morph_analogy.scoring.request import checked_method, words_asked, words_used
from mteb_morph_analogy.text.files import StrPath
from mteb_morph_analogy.vectors.formats import read_vectors
from mteb_morph_analogy.vectors.model import Vectors, from_gensim
from mteb_morph_analogy.vectors.order import is_alphabetical
from mteb_morph_analogy.vectors.wordlists import read_word_list


def evaluate(
    test: AnyTest | StrPath,
    model: Any,
    method: str | None = None,
    *,
    columns: Columns | None = None,
    candidates: Sequence[str] | StrPath | None = None,
    limit: int | None = None,
    language: str | None = None,
    case_sensitive: bool = False,
    include_asked: bool = False,
    controls: bool = False,
    predictions: bool = False,
) -> Result | Correlation:
    """Score a model on a test, or on whatever `load` reads. The options are those of `scoring.score`.

    The model is a vector file, gensim's KeyedVectors, a Vectors, a tuple of words and an array, "char-ngrams", or a
    NAME[@REVISION], folder or object that mteb or sentence-transformers loads. `candidates` may be a list's path.
    `columns` says what each column of a file holds, as in `load`.
    """
    test = _test(test, columns)
    method = checked_method(test, method, include_asked, controls)
    if language:
        languages.language(language)  # a mistyped code is refused before the model is read
    if isinstance(candidates, str | os.PathLike):
        candidates = read_word_list(candidates).words
    vectors = _fixed_vectors(model, words_used(test, candidates, limit))
    if vectors is None:
        words = words_to_encode(test, method) if candidates is None else list(dict.fromkeys(candidates))
        if limit and limit < len(words) and is_alphabetical(words):
            raise InputError(
                f"the candidates are alphabetical, so --limit would keep {words[0]!r} to {words[limit - 1]!r}; "
                "leave it out, or give --candidates with counts or the commonest first"
            )
        vectors = _encoded(model, words[:limit], words_asked(test, method))
    return score(
        test,
        vectors,
        method,
        candidates=candidates,
        limit=limit,
        language=language,
        case_sensitive=case_sensitive,
        include_asked=include_asked,
        controls=controls,
        predictions=predictions,
    )


def compare(test: AnyTest | StrPath, first: Any, second: Any, method: str | None = None, **options: Any) -> Comparison:
    """Score two models as `evaluate` does, and give the first one's lead with its paired 95% interval."""
    test = _test(test, options.pop("columns", None))
    return compare_results(evaluate(test, first, method, **options), evaluate(test, second, method, **options))


def _test(test: AnyTest | StrPath, columns: Columns | None) -> AnyTest:
    return test if isinstance(test, AnyTest) else load(test, columns)


def _fixed_vectors(model: Any, limit: int | None) -> Vectors | None:
    """The vectors of a model that has a vocabulary; None for an encoder."""
    if isinstance(model, Vectors):
        return model
    if isinstance(model, str | os.PathLike):
        path = Path(model)
        is_file = not path.is_dir() and (path.exists() or not isinstance(model, str))
        return read_vectors(path, limit) if is_file else None
    if isinstance(model, tuple | list):
        return _words_and_array(model)
    return from_gensim(model)


def _words_and_array(model: Sequence[Any]) -> Vectors:
    """Of a word that is listed twice, the first row counts."""
    try:
        words, array = model
        vectors = Vectors([str(word) for word in words], np.asarray(array, dtype=np.float32))
    except (TypeError, ValueError) as error:
        raise InputError(f"the model is not (words, array), with a row of numbers for each word: {error}") from None
    first = first_positions(vectors.words)
    return vectors if len(first) == len(vectors.words) else vectors.take(sorted(first.values()))


def _encoded(model: Any, words: list[str], asked: list[str]) -> Vectors:
    encoder = word_encoder(model)
    if hasattr(encoder, "vectors_to_score"):
        return encoder.vectors_to_score(words, asked)
    return Vectors(words, encoder.encode_words(words), encoder.name)
