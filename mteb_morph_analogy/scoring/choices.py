"""Scoring multiple-choice questions: paradigms, contrasts and synonyms."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.dataset.choices import Choice, Scorer
from mteb_morph_analogy.dataset.kinds import choice_formats, posed
from mteb_morph_analogy.dataset.model import Dataset, Synonyms
from mteb_morph_analogy.scoring.candidates import Candidates
from mteb_morph_analogy.scoring.intervals import Outcomes, accuracy_interval, spread
from mteb_morph_analogy.scoring.lookup import MISSING
from mteb_morph_analogy.scoring.offsets import directions
from mteb_morph_analogy.scoring.questions import TIE
from mteb_morph_analogy.scoring.results import Mistake
from mteb_morph_analogy.scoring.summary import Marked, bands_by_frequency, sample_errors, summarize

Doubles = NDArray[np.float64]
_NUMBERS_PER_BATCH = 1 << 20
"""8 MB of vectors at a time, however wide the model is."""


def offset_cosines(shown: Doubles, options: Doubles) -> Doubles:
    """The rule for paradigm and contrast questions: the cosine of each option's offset with the shown pair's."""
    return _cosines(directions(shown[:, 0], shown[:, 1]), directions(options[:, :, 0], options[:, :, 1]))


def _first_word_cosines(shown: Doubles, options: Doubles) -> Doubles:
    return _cosines(shown[:, 0], options[:, :, 0])


def _last_word_cosines(shown: Doubles, options: Doubles) -> Doubles:
    return _cosines(shown[:, -1], options[:, :, -1])


def _cosines(shown: NDArray[Any], options: NDArray[Any]) -> Doubles:
    return np.einsum("qd,qod->qo", shown, options)


class _Answers(NamedTuple):
    """What a model made of each question."""

    covered: NDArray[np.bool_]
    shares: Indices
    """A question earns 1 / this: the number of options tied for first if the right one is among them, and else 0.
    With a missing word all options tie, so it earns chance."""
    picked: Indices
    """The option that came first; of tied options, a wrong one."""


def score_choices(
    test: Dataset | Synonyms, candidates: Candidates, method: str, controls: bool, predictions: bool
) -> dict[str, Any]:
    """The fields of a Result, but for its subject. Tied options share the credit, except among synonyms."""
    choices = choices_of(test, method)
    if isinstance(test, Synonyms):
        answers = _answer(choices, candidates, _first_word_cosines)
        answers.shares[answers.covered & (answers.shares > 1)] = 0
    else:
        answers = _answer(choices, candidates, choice_formats()[method].scorer or offset_cosines)
    outcomes = choice_outcomes(choices, answers.shares)
    members = _positions([choice.section for choice in choices])
    sections = _marked(members, outcomes, answers.covered)

    figures = summarize(sections) | {
        # Twins and pairs may span sections, so the whole is not a sum of independent parts.
        "interval": accuracy_interval([spread(outcomes)]),
        "outcomes": [outcomes],
        "accuracy_covered": float(outcomes.credit[answers.covered].sum() / max(answers.covered.sum(), 1)),
        "chance": float(np.mean([choice.chance for choice in choices])),
        "answers": "".join(chr(ord("0") + share) for share in answers.shares.tolist()),
        "errors": [
            _mistake(choices[i], answers.picked[i])
            for own, drawn in zip(members.values(), sample_errors(sections), strict=True)
            for i in own[drawn]
        ],
    }
    if len(groups := _positions([choice.group for choice in choices])) > 1:
        figures["groups"] = summarize(_marked(groups, outcomes, answers.covered))["sections"]
    if isinstance(test, Dataset) and test.vocabulary is not None and test.frequencies is not None:
        frequency = dict(zip(test.vocabulary, test.frequencies.tolist(), strict=True))
        means = np.array([sum(map(frequency.__getitem__, c.words)) / len(c.words) for c in choices])
        figures |= bands_by_frequency(test, means, outcomes.credit)
    if controls:
        for name, scorer in (("sources_alone", _first_word_cosines), ("targets_alone", _last_word_cosines)):
            figures[name] = float(credit_of(_answer(choices, candidates, scorer).shares).mean())
    if predictions:
        figures["predictions"] = {
            name: [choices[i].wording()[1][answers.picked[i]] if answers.covered[i] else None for i in own]
            for name, own in members.items()
        }
    return figures


def choices_of(test: Dataset | Synonyms, method: str) -> list[Choice]:
    if isinstance(test, Dataset):
        return posed(test, method)
    return [Choice(test.name, (q.word,), tuple((word,) for word in q.options), q.answer) for q in test.questions]


def choice_outcomes(choices: Sequence[Choice], shares: Indices) -> Outcomes:
    """What the questions earned, and what links them.

    A pair stands for its source, so that two forms of one word count as one draw. Twins offer the same options.
    """
    credit, sections = credit_of(shares), _numbered([choice.section for choice in choices])
    if any(len(choice.shown) == 1 for choice in choices):
        return Outcomes(credit, np.arange(len(choices))[:, None], sections=sections)
    # A wrong option beyond the third adds little, and each one doubles the work of the interval.
    sources = [list(dict.fromkeys(words[0] for words in (c.shown, c.options[c.answer], *c.options))) for c in choices]
    width = min(max(map(len, sources)), 5)
    drawn = _numbered([word for own in sources for word in (own * width)[:width]]).reshape(-1, width)
    return Outcomes(credit, drawn, _numbered([frozenset(choice.options) for choice in choices]), sections)


def read_answers(answers: str) -> Indices:
    """The shares in a Result's `answers`."""
    return np.array([ord(share) - ord("0") for share in answers], dtype=np.intp)


def _answer(choices: Sequence[Choice], candidates: Candidates, scorer: Scorer) -> _Answers:
    words = list(dict.fromkeys(word for choice in choices for word in choice.words))
    row_of = dict(zip(words, candidates.find(words).tolist(), strict=True))
    right = np.array([choice.answer for choice in choices])
    shares = np.array([len(choice.options) for choice in choices], dtype=np.intp)
    answers = _Answers(np.zeros(len(choices), dtype=bool), shares, np.zeros_like(shares))

    shapes = _positions([(len(choice.shown), len(choice.options), len(choice.options[0])) for choice in choices])
    for (shown, options, _), members in shapes.items():
        rows = np.array([[row_of[word] for word in choices[i].words] for i in members])
        known = np.flatnonzero((rows != MISSING).all(axis=1))
        size = max(_NUMBERS_PER_BATCH // (rows.shape[1] * max(candidates.dimensions, 1)), 1)
        for start in range(0, len(known), size):
            batch = known[start : start + size]
            vectors, asked = candidates.vectors(rows[batch]).astype(np.float64), members[batch]
            scores = scorer(vectors[:, :shown], vectors[:, shown:].reshape(len(batch), options, -1, vectors.shape[-1]))
            first = scores >= scores.max(axis=1, keepdims=True) - TIE
            is_right = np.arange(options) == right[asked, None]
            answers.covered[asked] = True
            answers.shares[asked] = first.sum(axis=1) * (first & is_right).any(axis=1)
            answers.picked[asked] = np.argmax(first * np.where(is_right, 1, 2), axis=1)
    return answers


def credit_of(shares: Indices) -> Doubles:
    return (shares > 0) / np.maximum(shares, 1)


def _numbered(labels: Sequence[Any]) -> Indices:
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], dtype=np.intp)


def _positions(labels: Sequence[Any]) -> dict[Any, Indices]:
    """Where each label occurs."""
    positions: dict[Any, list[int]] = {}
    for i, label in enumerate(labels):
        positions.setdefault(label, []).append(i)
    return {label: np.array(own) for label, own in positions.items()}


def _marked(members: dict[str, Indices], outcomes: Outcomes, covered: NDArray[np.bool_]) -> list[Marked]:
    return [Marked(name, outcomes.take(own), covered[own]) for name, own in members.items()]


def _mistake(choice: Choice, picked: int) -> Mistake:
    question, options = choice.wording()
    return Mistake(section=choice.section, question=question, expected=options[choice.answer], answered=options[picked])
