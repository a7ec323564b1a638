"""Scoring multiple-choice questions: contrasts and synonyms."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.dataset.model import Contrast, Dataset, Pair, SynonymQuestion, Synonyms
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.scoring.candidates import Candidates
from mteb_morph_analogy.scoring.intervals import Outcomes
from mteb_morph_analogy.scoring.lookup import MISSING
from mteb_morph_analogy.scoring.offsets import directions
from mteb_morph_analogy.scoring.questions import TIE
from mteb_morph_analogy.scoring.results import Mistake
from mteb_morph_analogy.scoring.summary import Marked, frequency_bands, sample_errors, summarize


class _Choice(NamedTuple):
    """A question, and the model's cosine for each option; no cosines if a word is missing."""

    prompt: tuple[str, ...]
    options: Sequence[str]
    answer: int
    cosines: list[float]

    def firsts(self) -> list[int]:
        return [i for i, cosine in enumerate(self.cosines) if cosine >= max(self.cosines) - TIE]

    def answered(self) -> str | None:
        """Of tied options, a wrong one."""
        firsts = sorted(self.firsts(), key=lambda i: i == self.answer)
        return self.options[firsts[0]] if firsts else None


def score_contrasts(dataset: Dataset, candidates: Candidates, predictions: bool) -> dict[str, Any]:
    """Options tied for first share the credit. Each rule is a section."""
    rules: dict[str, list[Contrast]] = {}
    for question in dataset.contrasts:
        rules.setdefault(question.rule, []).append(question)
    if len({len(question.options) for question in dataset.contrasts}) > 1:
        raise InputError(f"the contrast questions of {dataset.name} differ in their number of options")
    choices, marked, pairs = [], [], []
    for rule, questions in rules.items():
        numbers: dict[Pair, int] = {}
        used = [[numbers.setdefault(pair, len(numbers)) for pair in (q.shown, *q.options)] for q in questions]
        choices.append([_contrast(question, candidates) for question in questions])
        marked.append(_mark(rule, choices[-1], np.array(used), share_ties=True))
        pairs.append(list(numbers))
    return _figures(choices, marked, predictions) | frequency_bands(dataset, pairs, marked)


def score_synonyms(test: Synonyms, candidates: Candidates, predictions: bool) -> dict[str, Any]:
    """A tie is not a win."""
    choices = [_synonym(question, candidates) for question in test.questions]
    return _figures([choices], [_mark(test.name, choices, np.arange(len(choices))[:, None], False)], predictions)


def _contrast(question: Contrast, candidates: Candidates) -> _Choice:
    rows = candidates.find([word for pair in (question.shown, *question.options) for word in pair[:2]])
    cosines = []
    if MISSING not in rows:
        vectors = candidates.vectors(rows).astype(np.float64)
        offsets = directions(vectors[::2], vectors[1::2])
        cosines = (offsets[1:] @ offsets[0]).tolist()
    return _Choice(question.shown[:2], [":".join(pair[:2]) for pair in question.options], question.answer, cosines)


def _synonym(question: SynonymQuestion, candidates: Candidates) -> _Choice:
    rows = candidates.find([question.word, *question.options])
    cosines = []
    if MISSING not in rows:
        vectors = candidates.vectors(rows).astype(np.float64)
        cosines = (vectors[1:] @ vectors[0]).tolist()
    return _Choice((question.word,), question.options, question.answer, cosines)


def _mark(name: str, choices: Sequence[_Choice], pairs: Indices, share_ties: bool) -> Marked:
    credit = np.array([1 / len(firsts) if c.answer in (firsts := c.firsts()) else 0.0 for c in choices])
    covered = np.array([bool(choice.cosines) for choice in choices])
    return Marked(name, Outcomes(credit if share_ties else np.floor(credit), pairs), covered)


def _figures(choices: Sequence[Sequence[_Choice]], marked: Sequence[Marked], predictions: bool) -> dict[str, Any]:
    figures = summarize(marked)
    figures["chance"] = float(np.mean([1 / len(choice.options) for own in choices for choice in own]))
    figures["errors"] = [
        Mistake(section=section.name, question=c.prompt, expected=c.options[c.answer], answered=c.answered() or "")
        for section, own, drawn in zip(marked, choices, sample_errors(marked), strict=True)
        for c in (own[i] for i in drawn)
    ]
    if predictions:
        figures["predictions"] = {s.name: [c.answered() for c in own] for s, own in zip(marked, choices, strict=True)}
    return figures
