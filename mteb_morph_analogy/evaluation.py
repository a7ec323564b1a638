"""Scoring a model of any kind on a test of any kind."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal, overload

from mteb_morph_analogy import languages
from mteb_morph_analogy.dataset.model import AnyTest, Dataset
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.interchange.columns import Columns
from mteb_morph_analogy.loading import load
from mteb_morph_analogy.models import check_name, fixed_vectors, word_encoder
from mteb_morph_analogy.scoring import (
    Comparison,
    Comparisons,
    Correlation,
    Result,
    combine,
    compare_results,
    score,
    words_to_encode,
)
from mteb_morph_analogy.scoring.request import checked_method, words_asked, words_used
from mteb_morph_analogy.text.files import StrPath
from mteb_morph_analogy.vectors.fingerprint import with_telling_words
from mteb_morph_analogy.vectors.model import Vectors
from mteb_morph_analogy.vectors.order import is_alphabetical
from mteb_morph_analogy.vectors.wordlists import read_word_list

_MOST_PREDICTIONS = 250_000
"""With more analogies than this, a comparison's examples go without the wrong answer, which costs a second search."""

Layer = int | Literal["all"] | None


@overload
def evaluate(
    test: AnyTest | StrPath, model: Any, method: str | None = None, *, layer: int | None = None, **options: Any
) -> Result | Correlation: ...
@overload
def evaluate(
    test: AnyTest | StrPath, model: Any, method: str | None = None, *, layer: Literal["all"], **options: Any
) -> list[Result | Correlation]: ...
def evaluate(  # type: ignore[misc]
    test: AnyTest | StrPath,
    model: Any,
    method: str | None = None,
    *,
    columns: Columns | None = None,
    name: str | None = None,
    layer: Layer = None,
    pooling: str | None = None,
    candidates: Sequence[str] | StrPath | None = None,
    limit: int | None = None,
    language: str | None = None,
    case_sensitive: bool = False,
    include_asked: bool = False,
    controls: bool = False,
    predictions: bool = False,
) -> Result | Correlation | list[Result | Correlation]:
    """Score a model on a test, or on whatever `load` reads. The further options are those of `scoring.score`.

    The model is a vector file, gensim's KeyedVectors, a Vectors, a tuple of words and an array, "char-ngrams", a
    function from a list of strings to their vectors, an object with such an `encode`, or a NAME[@REVISION], folder or
    object of mteb, sentence-transformers or transformers. `name` is what the result calls it. `layer` and `pooling`
    choose among a transformer's hidden states, and `layer="all"` gives a list with a result for each layer.
    `candidates` may be a list's path. `columns` says what each column of a file holds, as in `load`.
    """
    check_name(name)
    test = _test(test, columns)
    method = checked_method(test, method, include_asked, controls)
    if language:
        languages.language(language)  # a mistyped code is refused before the model is read
    if isinstance(candidates, str | os.PathLike):
        candidates = read_word_list(candidates).words
    found: Iterator[tuple[int | None, Vectors]]
    if fixed := fixed_vectors(model, words_used(test, candidates, limit), layer=layer, pooling=pooling):
        found = iter([(None, fixed)])
    else:
        words = words_to_encode(test, method) if candidates is None else list(dict.fromkeys(candidates))
        if limit and limit < len(words) and is_alphabetical(words):
            raise InputError(
                f"the candidates are alphabetical, so --limit would keep {words[0]!r} to {words[limit - 1]!r}; "
                "leave it out, or give --candidates with counts or the commonest first"
            )
        asked = with_telling_words(words_asked(test, method), test)
        found = _encoded(model, with_telling_words(words[:limit], test), asked, layer, pooling)
    results = []
    for number, vectors in found:
        result = score(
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
        results.append(replace(result, model=name or result.model, layer=number))
    return results if layer == "all" else results[0]


@overload
def compare(
    test: AnyTest | StrPath, first: Any, second: Any, method: str | None = None, **options: Any
) -> Comparison: ...
@overload
def compare(
    test: Sequence[AnyTest | StrPath], first: Any, second: Any, method: str | None = None, **options: Any
) -> Comparisons: ...
def compare(test: Any, first: Any, second: Any, method: str | None = None, **options: Any) -> Comparison | Comparisons:
    """Score two models as `evaluate` does, and give the first one's lead: overall, by section and by phenomenon.

    A list of tests, such as ["eng", "deu"], gives each one's comparison and the mean lead. `name`, `layer` and
    `pooling` each take one value for both models, or a pair.
    """
    several, columns = isinstance(test, list | tuple), options.pop("columns", None)
    tests = [_test(one, columns) for one in (test if several else [test])]
    for one in tests:
        checked_method(one, method)  # before any model is run
    own: tuple[dict[str, Any], ...] = {}, {}
    for key in ("name", "layer", "pooling"):
        value = options.pop(key, None)
        pair = tuple(value) if isinstance(value, tuple | list) else (value, value)
        if len(pair) != 2 or (key == "layer" and "all" in pair):
            raise InputError(f"a comparison takes one {key} for each model, not {value!r}")
        own[0][key], own[1][key] = pair
    models = [(first, own[0] | options), (second, own[1] | options)]
    comparisons = [_compare_on(one, models, method) for one in tests]
    return combine(comparisons) if several else comparisons[0]


def _compare_on(test: AnyTest, models: Sequence[tuple[Any, dict[str, Any]]], method: str | None) -> Comparison:
    """The models' answers are worked out for the examples, and then kept only if they were asked for."""
    wanted = models[0][1].get("predictions", False)
    few = not isinstance(test, Dataset) or sum(s.size for s in test.sections) <= _MOST_PREDICTIONS
    answers = {"predictions": wanted or few or checked_method(test, method) not in ("add", "mul")}
    first, second = (evaluate(test, model, method, **options | answers) for model, options in models)
    if (first.model, first.layer) == (second.model, second.layer):  # such as run1/vectors.txt and run2/vectors.txt
        first, second = (
            replace(first, model=f"{first.model} (first)"),
            replace(second, model=f"{second.model} (second)"),
        )
    comparison = compare_results(first, second, test)
    if wanted or not (isinstance(first, Result) and isinstance(second, Result)):
        return comparison
    return replace(comparison, first=replace(first, predictions=None), second=replace(second, predictions=None))


def _test(test: AnyTest | StrPath, columns: Columns | None) -> AnyTest:
    return test if isinstance(test, AnyTest) else load(test, columns)


def _encoded(
    model: Any, words: list[str], asked: list[str], layer: Layer, pooling: str | None
) -> Iterator[tuple[int | None, Vectors]]:
    """An encoder's vectors, each with its layer if one was chosen."""
    encoder: Any = word_encoder(model, layer=-1 if layer == "all" else layer, pooling=pooling)
    if layer == "all":
        yield from enumerate(encoder.each_layer(words))
    elif hasattr(encoder, "vectors_to_score"):
        yield encoder.layer, encoder.vectors_to_score(words, asked)
    else:
        yield None, Vectors(words, encoder.encode_words(words), encoder.name)
