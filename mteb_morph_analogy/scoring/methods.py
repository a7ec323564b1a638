"""The analogy methods, each as the terms that the search adds up."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.dataset.model import Section
from mteb_morph_analogy.scoring.candidates import Candidates
from mteb_morph_analogy.scoring.lookup import MISSING
from mteb_morph_analogy.scoring.lrcos import probability, target_classifiers
from mteb_morph_analogy.scoring.pairs import FoundPairs
from mteb_morph_analogy.scoring.questions import Questions, Scores, Term

DEPTH = 10
_EPSILON = 0.001


class Posed(NamedTuple):
    """A section's questions under one method."""

    pairs: Indices
    """A row for each question: its shown pair, if the method shows one, and its asked pair."""
    covered: NDArray[np.bool_]
    questions: Questions
    """The covered ones."""


def pose(section: Section, found: FoundPairs, candidates: Candidates, method: str, include_asked: bool) -> Posed:
    """`add` and `mul` ask the section's own questions; `centroid` and `lrcos` ask one for each pair."""
    sources = found.words[:, :1]
    if method in ("add", "mul"):
        pairs = section.questions()
        covered = found.showable[pairs[:, 0]] & found.askable[pairs[:, 1]]
        shown, asked = (_difference, _itself) if method == "add" else (_log_ratio, _log_shifted)
        rows = pairs if covered.all() else pairs[covered]
        return Posed(
            pairs, covered, Questions(Term(shown, found.words), Term(asked, sources), found.answers, rows, DEPTH)
        )

    left_out = np.full(len(sources), MISSING) if include_asked else found.example_of
    covered = found.askable & (len(found.examples) > (left_out != MISSING))
    if not covered.any():
        term = Term(_itself, sources)
    else:
        c = np.pad(candidates.vectors(sources[:, 0]), ((0, 0), (0, 1)))
        if method == "centroid":
            term = Term(_itself, sources, (c + _mean_offsets(found.examples, left_out, candidates))[:, None])
        elif method == "lrcos":
            classifiers = target_classifiers(found.examples, candidates)[left_out]
            term = Term(_weighted, sources, np.stack([c, classifiers], axis=1))
        else:
            raise ValueError(f"{method!r} is no method for analogies")
    return Posed(np.arange(len(sources))[:, None], covered, _each_pair(term, found, covered, DEPTH))


def nearest_to_source(found: FoundPairs) -> Questions:
    """The control without an offset: one question for each pair that can be asked."""
    return _each_pair(Term(_itself, found.words[:, :1]), found, found.askable, 1)


def _each_pair(term: Term, found: FoundPairs, covered: NDArray[np.bool_], depth: int) -> Questions:
    return Questions(None, term, found.answers, np.flatnonzero(covered)[:, None].repeat(2, axis=1), depth)


def _mean_offsets(examples: Indices, left_out: Indices, candidates: Candidates) -> Scores:
    vectors = candidates.vectors(examples).astype(np.float64)
    # The row of zeros at the end is what MISSING leaves out, and the column is the term's constant.
    offsets = np.pad(vectors[:, 1] - vectors[:, 0], (0, 1))
    return (offsets.sum(axis=0) - offsets[left_out]) / np.maximum(len(examples) - (left_out != MISSING), 1)[:, None]


def _itself(c: Scores) -> Scores:
    return c


def _difference(a: Scores, b: Scores) -> Scores:
    return np.subtract(b, a, out=b)


def _log_shifted(cosines: Scores, epsilon: float = 0.0) -> Scores:
    """3CosMul's product is a sum of logarithms."""
    cosines *= 0.5
    cosines += 0.5 + epsilon
    return np.log(np.maximum(cosines, 1e-9, out=cosines), out=cosines)


def _log_ratio(a: Scores, b: Scores) -> Scores:
    return _difference(_log_shifted(a, _EPSILON), _log_shifted(b))


def _weighted(c: Scores, logits: Scores) -> Scores:
    return c * probability(logits)
