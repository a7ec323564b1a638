"""Scoring analogy questions, with their controls."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.dataset.model import Dataset, Section
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.scoring.candidates import Candidates
from mteb_morph_analogy.scoring.intervals import Outcomes
from mteb_morph_analogy.scoring.lookup import MISSING
from mteb_morph_analogy.scoring.methods import DEPTH, Posed, nearest_to_source, pose
from mteb_morph_analogy.scoring.offsets import regularity
from mteb_morph_analogy.scoring.pairs import FoundPairs
from mteb_morph_analogy.scoring.results import Mistake
from mteb_morph_analogy.scoring.search import best_wrong_answers, rank_answers
from mteb_morph_analogy.scoring.spelling import spelling_groups
from mteb_morph_analogy.scoring.summary import Marked, frequency_bands, sample_errors, summarize


def score_analogies(
    dataset: Dataset, candidates: Candidates, method: str, include_asked: bool, controls: bool, predictions: bool
) -> dict[str, Any]:
    """The fields of a Result, but for its subject."""
    sections = dataset.sections
    found = [FoundPairs.of(section, candidates) for section in sections]
    posed = [pose(s, pairs, candidates, method, include_asked) for s, pairs in zip(sections, found, strict=True)]
    total = sum(len(own.pairs) for own in posed)
    if not total:
        raise InputError(f"{dataset.name} has no questions; a section needs at least two pairs")

    # In one search, a section and its control share their products.
    searches = [q for own, pairs in zip(posed, found, strict=True) for q in (own.questions, nearest_to_source(pairs))]
    ranks = rank_answers(searches, candidates)
    marked, near = [], 0
    for section, pairs, own, rank, nearest in zip(sections, found, posed, ranks[::2], ranks[1::2], strict=True):
        hits = int(_firsts(nearest, pairs.askable)[own.pairs[own.covered, -1]].sum())
        outcomes = Outcomes(_firsts(rank, own.covered), own.pairs)
        marked.append(Marked(section.name, outcomes, own.covered, hits / max(len(own.pairs), 1)))
        near += hits
    at_rank = np.sum([np.bincount(rank, minlength=DEPTH + 1)[1:] for rank in ranks[::2]], axis=0)

    figures = summarize(marked) | frequency_bands(dataset, [section.pairs for section in sections], marked)
    figures |= {
        "accuracy_at_10": int(at_rank.sum()) / total,
        "mrr_at_10": float(at_rank @ (1 / np.arange(1, DEPTH + 1))) / total,
        "answer_in_question": sum(
            _answers_in_question(section, own.pairs, candidates) for section, own in zip(sections, posed, strict=True)
        ),
        "include_asked": include_asked or None,
        "no_offset": near / total,
        "groups": spelling_groups(sections, marked),
        "errors": _errors(sections, posed, marked, candidates),
    }
    if measures := [measure for pairs in found if (measure := regularity(pairs.examples, candidates))]:
        figures["offset_concentration"], figures["pairing_consistency"] = np.mean(measures, axis=0).tolist()
    if controls:
        allowed = [replace(own.questions, depth=1, own_words_allowed=True) for own in posed]
        backwards = [
            replace(pose(section, pairs.reversed(candidates), candidates, method, include_asked).questions, depth=1)
            for section, pairs in zip(sections, found, strict=True)
        ]
        for name, questions in (("own_words_allowed", allowed), ("reversed", backwards)):
            figures[name] = sum(int(rank.sum()) for rank in rank_answers(questions, candidates)) / total
    if predictions:
        figures["predictions"] = _predictions(sections, posed, marked, candidates)
    return figures


def wording(section: Section, pairs: Indices) -> tuple[tuple[str, ...], str]:
    """The words of the question that uses these pairs, and its answer."""
    *shown, asked = (section.pairs[i] for i in pairs)
    return (*(word for pair in shown for word in pair[:2]), asked.source), asked.target


def _firsts(ranks: NDArray[np.int8], covered: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For all questions, whether the answer came first, given the ranks of the covered ones."""
    first = np.zeros(len(covered), dtype=bool)
    first[covered] = ranks == 1
    return first


def _answers_in_question(section: Section, pairs: Indices, candidates: Candidates) -> int:
    """Counted by spelling, whether or not the model has the words."""
    lookup = candidates.lookup.over([w for pair in section.pairs for w in (*pair[:2], *pair.alternatives)])
    own = np.array([[lookup.find(word) for word in pair[:2]] for pair in section.pairs], np.int32).reshape(-1, 2)
    # A question bars at most two words besides c, so three other answers always leave one.
    others = np.full((len(own), 3), MISSING, np.int32)
    for i, pair in enumerate(section.pairs):
        answers = list({lookup.find(word) for word in (pair.target, *pair.alternatives)} - {own[i, 0]})[:3]
        others[i, : len(answers)] = answers
    blocked = np.ones(len(pairs), dtype=bool)
    for column in others.T[(others != MISSING).any(axis=0)]:
        answer = column[pairs[:, -1]]
        barred = answer == MISSING
        if pairs.shape[1] == 2:
            barred |= (answer == own[pairs[:, 0], 0]) | (answer == own[pairs[:, 0], 1])
        blocked &= barred
    return int(blocked.sum())


def _answered(posed: Sequence[Posed], wrong: Sequence[Indices], candidates: Candidates) -> list[list[str | None]]:
    """What the model says to the wrong questions at these positions."""
    searches = [
        replace(own.questions, pairs=own.pairs[positions][:, [0, -1]])
        for own, positions in zip(posed, wrong, strict=True)
    ]
    return [
        [None if row == MISSING else candidates.words[row] for row in rows.tolist()]
        for rows in best_wrong_answers(searches, candidates)
    ]


def _errors(
    sections: Sequence[Section], posed: Sequence[Posed], marked: Sequence[Marked], candidates: Candidates
) -> list[Mistake]:
    sample = sample_errors(marked)
    mistakes = []
    for section, own, drawn, answers in zip(sections, posed, sample, _answered(posed, sample, candidates), strict=True):
        for row, answer in zip(own.pairs[drawn], answers, strict=True):
            question, expected = wording(section, row)
            if answer is not None:
                mistakes.append(Mistake(section=section.name, question=question, expected=expected, answered=answer))
    return mistakes


def _predictions(
    sections: Sequence[Section], posed: Sequence[Posed], marked: Sequence[Marked], candidates: Candidates
) -> dict[str, list[str | None]]:
    """A question that was answered rightly gets its pair's target."""
    wrong = [np.flatnonzero(own.covered & ~own.outcomes.credit) for own in marked]
    predictions: dict[str, list[str | None]] = {}
    for section, own, at, answers in zip(sections, posed, wrong, _answered(posed, wrong, candidates), strict=True):
        words = np.array([pair.target for pair in section.pairs], dtype=object)[own.pairs[:, -1]]
        words[~own.covered] = None
        words[at] = answers
        predictions.setdefault(section.name, []).extend(words.tolist())
    return predictions
