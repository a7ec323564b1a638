"""Examples of what one model got right and the other did not."""

from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.dataset.model import AnyTest, Dataset, Relatedness, Synonyms
from mteb_morph_analogy.scoring.analogies import wording
from mteb_morph_analogy.scoring.choices import choices_of
from mteb_morph_analogy.scoring.relatedness import Ranking, cosine_ranking
from mteb_morph_analogy.scoring.results import Change, Correlation, Result

_EXAMPLES = 6
"""For each model."""
_SEED = 0


def examples(test: AnyTest, first: Result | Correlation, second: Result | Correlation) -> list[Change]:
    """Some in the first model's favour, and then some in the second's."""
    changes: list[Change] = []
    for name, better, worse in (("first", first, second), ("second", second, first)):
        if isinstance(test, Relatedness):
            assert isinstance(better, Correlation) and isinstance(worse, Correlation)
            changes += _better_placed(test, name, better, worse)
        else:
            assert isinstance(better, Result) and isinstance(worse, Result)
            changes += _won(test, name, better, worse)
    return changes


def _won(test: Dataset | Synonyms, name: str, better: Result, worse: Result) -> Iterator[Change]:
    """A seeded sample of the questions that earned one model all their credit and the other none."""
    pairs = zip(better.outcomes, worse.outcomes, strict=True)
    won = np.flatnonzero(np.concatenate([(one.credit == 1) & (other.credit == 0) for one, other in pairs]))
    drawn = np.sort(np.random.default_rng(_SEED).choice(won, min(_EXAMPLES, len(won)), replace=False))
    if isinstance(test, Dataset) and worse.answers is None:
        questions = _analogies(test, worse, drawn)
    else:
        questions = _choices(test, worse.method, drawn)
    for section, place, question, expected in questions:
        answered = worse.predictions[section][place] if worse.predictions else None
        yield Change(better=name, section=section, question=question, expected=expected, answered=answered)


_Question = tuple[str, int, tuple[str, ...], str]
"""A section's name, a question's place among those under that name, its words, and the right answer."""


def _analogies(dataset: Dataset, result: Result, drawn: Indices) -> Iterator[_Question]:
    ends = pairwise(chain([0], np.cumsum([len(own.credit) for own in result.outcomes]).tolist()))
    earlier: dict[str, int] = {}
    for section, own, (start, end) in zip(dataset.sections, result.outcomes, ends, strict=True):
        before = earlier.get(section.name, 0)
        for place in (drawn[(drawn >= start) & (drawn < end)] - start).tolist():
            yield section.name, before + place, *wording(section, own.pairs[place])
        earlier[section.name] = before + end - start


def _choices(test: Dataset | Synonyms, method: str, drawn: Indices) -> Iterator[_Question]:
    choices = choices_of(test, method)
    for i in drawn.tolist():
        choice = choices[i]
        question, options = choice.wording()
        place = sum(other.section == choice.section for other in choices[:i])
        yield choice.section, place, question, options[choice.answer]


def _better_placed(test: Relatedness, name: str, better: Correlation, worse: Correlation) -> Iterator[Change]:
    """The pairs that one model ranks so much nearer than the other to where people do."""
    rated = Ranking(np.array(test.ratings, dtype=np.float64)).ranks
    near, far = cosine_ranking(better).ranks, cosine_ranking(worse).ranks
    gains = np.abs(far - rated) - np.abs(near - rated)

    def place(rank: float) -> str:
        return f"rank {round(len(rated) * (0.5 - rank) + 0.5):,}"

    for i in np.argsort(-gains, kind="stable")[:_EXAMPLES].tolist():
        if gains[i] > 0:
            answered = None if worse.cosines[i] is None else place(far[i])
            question = tuple(test.pairs[i])
            yield Change(better=name, section=test.name, question=question, expected=place(rated[i]), answered=answered)
