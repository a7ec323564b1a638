"""Analogies that spelling could solve, and those that it could not.

walk:walked :: jump:jumped can be answered by copying letters; sing:sang :: jump:jumped cannot.
"""

from collections.abc import Sequence

import numpy as np

from mteb_morph_analogy.arrays import Indices, Mask
from mteb_morph_analogy.dataset.model import Section
from mteb_morph_analogy.scoring.results import SectionScore
from mteb_morph_analogy.scoring.summary import Marked, summarize


def spelling_groups(sections: Sequence[Section], marked: Sequence[Marked]) -> list[SectionScore] | None:
    """The scores on same-spelling and other-spelling questions; None unless pairs have rules of their own."""
    if all(section.rules is None for section in sections):
        return None
    alike = [_spelt_alike(section, own.outcomes.pairs) for section, own in zip(sections, marked, strict=True)]
    groups = []
    for name, wanted in (("same spelling", True), ("other spelling", False)):
        parts = [
            Marked(own.name, own.outcomes.take(members), own.covered[members])
            for own, same in zip(marked, alike, strict=True)
            if len(members := np.flatnonzero(same == wanted))
        ]
        if parts:
            figures = summarize(parts)
            shared = ("accuracy", "interval", "correct", "covered", "questions")
            groups.append(SectionScore(name=name, **{key: figures[key] for key in shared}))
    return groups


def _spelt_alike(section: Section, questions: Indices) -> Mask:
    """Whether each asked pair has the shown pair's rule; where all the others are shown, their commonest rule."""
    if not len(questions):
        return np.zeros(0, dtype=bool)
    _, rules, counts = np.unique(section.pair_rules, return_inverse=True, return_counts=True)
    if questions.shape[1] == 2:
        return rules[questions[:, 0]] == rules[questions[:, 1]]
    among_others = counts - np.eye(len(counts), dtype=counts.dtype)  # a row for each rule of the asked pair
    return (among_others.diagonal() == among_others.max(axis=1))[rules[questions[:, 0]]]
