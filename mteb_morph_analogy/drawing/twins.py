"""Twin questions, chosen so that no cue in the spelling beats chance.

Twins offer the same two options, one of each of two relations, and each shows a pair of one of them. Both belong to one
section, named after the two relations. Whatever ignores the shown pair thus scores exactly one half in every section.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Mask
from mteb_morph_analogy.dataset.model import Pair
from mteb_morph_analogy.drawing.cues import edge_leanings, leanings
from mteb_morph_analogy.drawing.twin_thresholds import LEAST_INDUCED_TWINS, MOST_LEAN, MOST_USES, TWINS

Name = TypeVar("Name")

VERSUS = " vs "
"""Stands between the two relations in a section's name."""
_OPTIONS_A_STEP = 4
_PATIENCE = 12
_LEAST_SLACK = 4
"""One twin can move a cue by 2, so a young section needs this much room."""


class Question(NamedTuple):
    shown: Pair
    options: tuple[Pair, Pair]
    answer: int


class Twins(NamedTuple):
    """A section's first twins, which show that it can be balanced, and a supply of more."""

    first: list[list[Question]]
    more: Iterator[list[Question]]


def fill(sections: Mapping[Name, Twins], questions: int) -> dict[Name, list[Question]]:
    """The sections grow in turn until they have so many questions together, or run out."""
    grown = {name: list(chain.from_iterable(twins.first)) for name, twins in sections.items()}
    rounds = zip_longest(*(twins.more for twins in sections.values()))
    turns = ((name, two) for each in rounds for name, two in zip(sections, each, strict=True) if two)
    for name, two in islice(turns, (questions - sum(map(len, grown.values()))) // 2):
        grown[name] += two
    return grown


def draw_twins(
    shown: Sequence[Sequence[Pair]],
    options: Sequence[tuple[Pair, Pair]],
    rank: Mapping[str, int],
    rng: np.random.Generator,
    induced: bool,
    allowed: Mask | None = None,
) -> Twins | None:
    """A section's questions, twin after twin; None if too few can be balanced.

    `shown` holds the pairs of the first relation and of the second, and each of `options` one of either, in that order.
    `allowed` says for each of `options` which shown pairs may go with it.
    """
    least = LEAST_INDUCED_TWINS if induced else TWINS.start
    pairs, split = [*shown[0], *shown[1]], len(shown[0])
    usable = _without_common_words(pairs, options) & (True if allowed is None else allowed)
    if min(usable[:, side].any(axis=0).sum() for side in np.s_[:split, split:]) * MOST_USES < least:
        return None
    if not _may_balance(edge_leanings(pairs, options), usable, split, least):
        return None
    gains = leanings(pairs, options, rank)
    gains[:, split:] *= -1
    numbers: dict[Pair, int] = {}
    offered = np.array([[numbers.setdefault(pair, len(numbers)) for pair in two] for two in options])

    def shuffled(chosen: int, *twins: int) -> list[Question]:
        order = rng.permutation(2).tolist()
        two = options[chosen][order[0]], options[chosen][order[1]]
        return [Question(pairs[twins[side]], two, order.index(side)) for side in rng.permutation(2).tolist()]

    supply = (shuffled(*chosen) for chosen in _balanced(gains, usable, split, offered, rng))
    first = list(islice(supply, least))
    return Twins(first, supply) if len(first) == least else None


def _without_common_words(shown: Sequence[Pair], options: Sequence[tuple[Pair, Pair]]) -> Mask:
    holders: dict[str, list[int]] = {}
    for column, pair in enumerate(shown):
        for word in pair[:2]:
            holders.setdefault(word.lower(), []).append(column)
    apart = np.ones((len(options), len(shown)), bool)
    for row, two in enumerate(options):
        apart[row, [column for pair in two for word in pair[:2] for column in holders.get(word.lower(), ())]] = False
    return apart


def _may_balance(leans: NDArray[np.int8], usable: Mask, split: int, least: int) -> bool:
    """A quick test on a few cues: each needs enough shown pairs on which it fails, or on both sides cannot decide."""
    for cue in leans:
        gains = cue[:, :split], -cue[:, split:]
        sides = list(zip(gains, (usable[:, :split], usable[:, split:]), strict=True))
        misleading = sum((may & (gain < 0)).any(axis=0).sum() for gain, may in sides)
        undecided = min((may & (gain == 0)).any(axis=0).sum() for gain, may in sides)
        if (2 * misleading + undecided) * MOST_USES < least:
            return False
    return True


def _balanced(
    gains: NDArray[np.int8], usable: Mask, split: int, offered: NDArray[np.intp], rng: np.random.Generator
) -> Iterator[tuple[int, int, int]]:
    """Options with a shown pair of either relation. Each step takes those that bring all cues nearest to chance.

    `gains` is 1 where a cue answers a question rightly and -1 where wrongly. Twins soon run out for relations that the
    letters do tell apart.
    """
    lead = np.zeros(gains.shape[2], np.float32)
    times_shown, times_offered = np.zeros(gains.shape[1]), np.zeros(offered.max() + 1)
    made = failures = 0
    while made < TWINS[-1] and failures < _PATIENCE:
        wear = times_offered[offered].max(axis=1)
        is_open = (wear < MOST_USES) & usable[:, :split].any(axis=1) & usable[:, split:].any(axis=1)
        if not is_open.any():
            return
        tried = rng.choice(np.flatnonzero(is_open), _OPTIONS_A_STEP)
        with_first, second = lead + gains[tried, :split], gains[tried, split:].astype(np.float32)
        use = np.where(usable[tried], times_shown + wear[tried, None], np.inf)
        # The squared length of the lead after both twins, and a little for each earlier use of their pairs.
        cost = 2 * with_first @ second.transpose(0, 2, 1)
        cost += ((with_first**2).sum(axis=2) + use[:, :split])[:, :, None]
        cost += ((second**2).sum(axis=2) + use[:, split:])[:, None, :]
        best, one, other = np.unravel_index(cost.argmin(), cost.shape)
        after = with_first[best, one] + second[best, other]
        questions = 2 * (made + 1)
        if np.abs(after).max() > max(_LEAST_SLACK, 2 * questions * MOST_LEAN):
            failures += 1
            continue
        lead, made, failures = after, made + 1, 0
        chosen, twins = int(tried[best]), [int(one), int(split + other)]
        times_shown[twins] += 1
        times_offered[offered[chosen]] += 1
        usable[chosen, twins] = False
        usable[:, times_shown >= MOST_USES] = False
        yield chosen, twins[0], twins[1]
