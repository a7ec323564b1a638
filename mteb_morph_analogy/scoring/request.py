"""Checking what was asked for, and sending it to the scorer for its kind of test."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mteb_morph_analogy import languages
from mteb_morph_analogy.dataset.hashing import content_hash
from mteb_morph_analogy.dataset.kinds import choice_formats
from mteb_morph_analogy.dataset.model import AnyTest, Dataset, Relatedness, Synonyms
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.scoring.analogies import score_analogies
from mteb_morph_analogy.scoring.candidates import Candidates
from mteb_morph_analogy.scoring.choices import choices_of, score_choices
from mteb_morph_analogy.scoring.lookup import MISSING, Lookup
from mteb_morph_analogy.scoring.order import check_unranked
from mteb_morph_analogy.scoring.relatedness import score_relatedness
from mteb_morph_analogy.scoring.results import Correlation, Result, SectionScore
from mteb_morph_analogy.vectors.fingerprint import is_witness
from mteb_morph_analogy.vectors.model import Vectors
from mteb_morph_analogy.vectors.order import is_alphabetical

ANALOGY_METHODS = ("add", "mul", "centroid", "lrcos")
METHODS = (*ANALOGY_METHODS, *choice_formats())
DEFAULT_LIMIT = 300_000
_SAMPLE_WORDS = 5


def score(
    test: AnyTest,
    vectors: Vectors,
    method: str | None = None,
    *,
    candidates: Sequence[str] | None = None,
    limit: int | None = None,
    language: str | None = None,
    case_sensitive: bool = False,
    include_asked: bool = False,
    controls: bool = False,
    predictions: bool = False,
) -> Result | Correlation:
    """Score vectors on analogies (by `add`, unless another method is named), relatedness or multiple choice.

    The candidates are the stated ones, or else a generated dataset's own, or else the model's first 300,000 words.
    `limit` is how many of the model's words to use. `language` matters for the Turkish i. `include_asked` puts the
    asked pair in the centroid. `controls` adds two more ways of answering, and `predictions` every answer.
    """
    method = checked_method(test, method, include_asked, controls)
    dataset = test if isinstance(test, Dataset) else Dataset(test.name, ())
    code = language or dataset.language
    policy = languages.language(code) if code else None
    if candidates is not None and not len(candidates):
        raise InputError("the list of candidates is empty")
    stated = dataset.vocabulary if candidates is None else candidates
    as_spelt = candidates is None and dataset.vocabulary is not None
    pool = Candidates(vectors, stated, words_used(test, candidates, limit), policy, case_sensitive, as_spelt)
    if is_alphabetical(vectors.words):
        check_unranked(
            vectors, method, words_asked(test, method), stated, Lookup(vectors.words, policy, case_sensitive)
        )
    subject: dict[str, Any] = {
        "method": method,
        "model": vectors.name,
        "dataset": test.name,
        "language": policy and policy.code,
        "content_hash": hash_test(test),
        "candidates": len(pool),
        "candidates_hash": None if candidates is None else _hash(sorted(set(candidates))),
        "limit": None if limit == words_used(test, candidates, None) else limit,
        "case_sensitive": case_sensitive or None,
        "witness": is_witness(vectors, dataset.info),
        "skipped_lines": len(dataset.info.get("skipped", ())) or None,
    }
    if isinstance(test, Relatedness):
        figures = score_relatedness(test, pool)
    elif isinstance(test, Dataset) and method in ANALOGY_METHODS:
        figures = score_analogies(test, pool, method, include_asked, controls, predictions)
    else:
        figures = score_choices(test, pool, method, controls, predictions)
    if not figures["covered"]:
        raise _nothing_covered(test, method, vectors, pool)
    if isinstance(test, Relatedness):
        return Correlation(**subject, **figures)
    figures["sections"] = [_described(section, dataset) for section in figures["sections"]]
    return Result(**subject, **figures)


def _described(section: SectionScore, dataset: Dataset) -> SectionScore:
    if description := dataset.descriptions.get(section.name):
        return replace(section, **{name: text for name, text in description._asdict().items() if text})
    return section


def _nothing_covered(test: AnyTest, method: str, vectors: Vectors, pool: Candidates) -> InputError:
    """The samples of words show a prefix or a tag, as in /c/en/cat or cat_NOUN, and a wrong language."""
    asked = words_asked(test, method)
    missing = [word for word, row in zip(asked, pool.find(asked), strict=True) if row == MISSING]
    if not missing:
        return InputError(f"in {test.name} no section has two pairs, so {method} gives no score; add pairs")
    remedy = "check the language, any prefix or tag on the model's words, and --candidates and --limit"
    if set(missing) <= set(vectors.words):
        remedy = "it lists them, so their vectors are zero or not finite, or --candidates or --limit omits them"
    return InputError(
        f"{vectors.name} covers no question of {test.name}, so there is no score. Its words are like "
        f"{_sample(vectors.words)}, and the missing ones like {_sample(missing)}; {remedy}"
    )


def _sample(words: Sequence[str]) -> str:
    """From all through the list, since a model's first words are often punctuation."""
    return ", ".join(map(repr, words[:: max(len(words) // _SAMPLE_WORDS, 1)][:_SAMPLE_WORDS]))


def checked_method(test: AnyTest, method: str | None, include_asked: bool = False, controls: bool = False) -> str:
    """The method's name, if it suits the test and the options."""
    if isinstance(test, Dataset):
        method = method or "add"
        if method not in (known := (*ANALOGY_METHODS, *choice_formats())):
            raise InputError(f"{method!r} is not a method; choose from {', '.join(known)}")
        if method not in ANALOGY_METHODS and not test.choices.get(method):
            raise InputError(f"{test.name} has no {method} questions; choose another method or dataset")
    else:
        kind, items = ("relatedness", test.pairs) if isinstance(test, Relatedness) else ("synonyms", test.questions)
        if method not in (None, kind):
            raise InputError(f"{test.name} is a test of {kind}, so {method!r} does not apply; leave the method out")
        if not items:
            raise InputError(f"{test.name} has no questions")
        method = kind
    if include_asked and method != "centroid":
        raise InputError(f"only the centroid method can include the asked pair, not {method}")
    if controls and not isinstance(test, Dataset):
        raise InputError(f"a test of {method} has no controls; leave them out")
    return method


def words_used(test: AnyTest, candidates: Sequence[str] | None, limit: int | None) -> int | None:
    """How many of a model's words to look at; None for all."""
    if limit is not None and limit < 1:
        raise InputError(f"the limit must be at least 1, got {limit}")
    fixed = candidates is not None or (isinstance(test, Dataset) and test.vocabulary is not None)
    return limit or (None if fixed else DEFAULT_LIMIT)


def words_to_encode(test: AnyTest, method: str | None = None) -> list[str]:
    """The words for which an encoder must give vectors."""
    if isinstance(test, Relatedness):
        words = [word for pair in test.pairs for word in pair]
    elif isinstance(test, Synonyms) or method in choice_formats():
        words = [word for choice in choices_of(test, method or "synonyms") for word in choice.words]
    elif test.vocabulary is not None:
        words = list(test.vocabulary)
    else:
        raise InputError(f"{test.name} names no candidate answers, and an encoder has none; give --candidates FILE")
    return list(dict.fromkeys(words))


def words_asked(test: AnyTest, method: str | None = None) -> list[str]:
    """The distinct words of the questions. Every cosine in a score involves one of them."""
    if isinstance(test, Dataset) and method not in choice_formats():
        return list(dict.fromkeys(word for s in test.sections for pair in s.pairs for word in pair[:2]))
    return words_to_encode(test, method)


def hash_test(test: AnyTest) -> str:
    """A hash of the questions and answers, whatever file they came from."""
    if isinstance(test, Dataset):
        return content_hash(test)
    return _hash([test.pairs, list(map(float, test.ratings))] if isinstance(test, Relatedness) else test.questions)


def _hash(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()
