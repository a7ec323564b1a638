"""Paradigm questions: the same meaning in another spelling, as in sing:sang :: walk: walked or walks?"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import TypeVar

import numpy as np

from mteb_morph_analogy.arrays import Mask
from mteb_morph_analogy.dataset.model import Pair, ParadigmQuestion, Section
from mteb_morph_analogy.drawing.cells import Cell, MeanOffset, as_cells, likeness, offset_halves
from mteb_morph_analogy.drawing.twin_thresholds import (
    LEAST_GROUP,
    MOST_SECTIONS_OF_A_RELATION,
    PARADIGM_TASK,
    POOL,
    VARIANTS,
)
from mteb_morph_analogy.drawing.twins import VERSUS, Twins, draw_twins, fill

Item = TypeVar("Item")
_MOST_TRIES = 50


def draw_paradigms(
    relations: Sequence[Section],
    rank: Mapping[str, int],
    rng: np.random.Generator,
    mean_offset: MeanOffset | None = None,
) -> list[ParadigmQuestion]:
    """Questions in sections named "FIRST vs SECOND", after the two relations whose forms are the options.

    `rank` gives each word's frequency rank. Without `mean_offset`, as for a curated table, two relations with different
    forms are trusted to differ in meaning.
    """
    cells = as_cells(relations, rank, mean_offset)
    drawn: dict[str, Twins] = {}
    sections: Counter[Cell] = Counter()
    offered: set[frozenset[str]] = set()
    tries = 0
    for two in _rivals(cells):
        if tries == _MOST_TRIES or len(drawn) == PARADIGM_TASK.sections:
            break
        if max(sections[cell] for cell in two) == MOST_SECTIONS_OF_A_RELATION:
            continue
        clear = [_clear_forms(*two), _clear_forms(*reversed(two))]
        if mean_offset and two[0].shares_class(two[1]):
            clear = [_vouched_for(own, *both) for own, both in zip(clear, (two, two[::-1]), strict=True)]
        options = [
            (pair, other)
            for source, pair in clear[0].items()
            if (other := clear[1].get(source)) and frozenset((pair.target, other.target)) not in offered
        ]
        if len(options) < LEAST_GROUP or (mean_offset and _may_be_variants(options, mean_offset)):
            continue
        options = _varied({both: (two[0].rules[both[0]], two[1].rules[both[1]]) for both in options})
        shown = [
            _varied({pair: cell.rules[pair] for pair in own.values()}) for cell, own in zip(two, clear, strict=True)
        ]
        allowed = np.hstack([_may_show(shown[side], options, side, two[side], cells) for side in (0, 1)])
        tries += 1
        if twins := draw_twins(shown, options, rank, rng, bool(mean_offset), allowed):
            drawn[VERSUS.join(cell.name for cell in two)] = twins
            sections.update(two)
            offered.update(frozenset((first.target, second.target)) for first, second in options)
    return [
        ParadigmQuestion(name, *pair[:2], first.source, (first.target, second.target), answer)
        for name, questions in fill(drawn, PARADIGM_TASK.questions).items()
        for pair, (first, second), answer in questions
    ]


def _rivals(cells: Sequence[Cell]) -> Iterator[tuple[Cell, Cell]]:
    """Two relations that each have several spellings. Those with the most words in common come first."""
    mixed = [cell for cell in cells if len(cell.shares) > 1]
    common = {(a, b): len(a.forms.keys() & b.forms.keys()) for a, b in combinations(mixed, 2)}
    yield from (two for two in sorted(common, key=lambda two: -common[two]) if common[two] >= LEAST_GROUP)


def _clear_forms(cell: Cell, rival: Cell) -> dict[str, Pair]:
    """Without the syncretic forms."""
    return {source: pair for source, pair in cell.forms.items() if not rival.may_hold(pair, cell)}


def _vouched_for(forms: Mapping[str, Pair], cell: Cell, rival: Cell) -> dict[str, Pair]:
    """The forms whose word has another in the rival cell, or whose spelling's words often have.

    Where they never have, one form fills both cells, though an induction files it under only one: Czech část:části.
    """
    with_rival = Counter(cell.rules[pair] for source, pair in forms.items() if source in rival.forms)
    usual = with_rival.total() / max(len(forms), 1)
    sizes = Counter(cell.rules[pair] for pair in forms.values())
    sound = {rule for rule, size in sizes.items() if with_rival[rule] >= size * usual / 3}
    return {
        source: pair
        for source, pair in forms.items()
        if cell.rules[pair] in sound and (source in rival.forms or not cell.is_rare(pair))
    }


def _may_be_variants(options: Sequence[tuple[Pair, Pair]], mean_offset: MeanOffset) -> bool:
    """Whether the two forms of these words may mean the same, as learned and learnt do. Too few words cannot tell."""
    first, second = (offset_halves(side, mean_offset) for side in zip(*options, strict=True))
    return first is None or second is None or likeness(first, second) >= VARIANTS


def _varied(spellings: Mapping[Item, Hashable]) -> list[Item]:
    """A pool of the first items of each spelling. A spelling eight times as common gets twice as many."""
    sizes = Counter(spellings.values())
    taken: Counter[Hashable] = Counter()
    turn = {}
    for item, spelling in spellings.items():
        taken[spelling] += 1
        turn[item] = taken[spelling] ** 3 / sizes[spelling]
    return sorted(turn, key=turn.__getitem__)[:POOL]


def _may_show(
    shown: Sequence[Pair], options: Sequence[tuple[Pair, Pair]], side: int, home: Cell, cells: Sequence[Cell]
) -> Mask:
    """By options and shown pair: it is spelt otherwise than the answer, and no third relation joins it to the other."""
    answers, others = ([two[place] for two in options] for place in (side, 1 - side))
    respelt = np.array([home.rules[pair] for pair in answers])[:, None] != [home.rules[pair] for pair in shown]
    others_in, shown_in = (np.array([[p in cell.rules for cell in cells] for p in own]) for own in (others, shown))
    return respelt & ~(others_in @ shown_in.T)
