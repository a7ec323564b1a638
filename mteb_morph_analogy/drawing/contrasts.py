"""Contrast questions: the same spelling in another meaning. fast:faster is like slow:slower, not teach:teacher."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, combinations, islice, permutations
from math import sqrt

import numpy as np

from mteb_morph_analogy.dataset.model import Contrast, Pair, Section
from mteb_morph_analogy.drawing.cells import Cell, MeanOffset, as_cells, likeness, offset_halves, rarity
from mteb_morph_analogy.drawing.twin_thresholds import (
    BRIDGE,
    CONTRAST_TASK,
    LEAST_CONTRASTS,
    LEAST_GROUP,
    MOST_SECTIONS_OF_A_RULE,
    ONE_MORPHEME,
    POOL,
    USUAL,
    VARIANTS,
)
from mteb_morph_analogy.drawing.twins import VERSUS, Twins, draw_twins, fill
from mteb_morph_analogy.induction.spelling import rule_between
from mteb_morph_analogy.languages import Language

FROM_CELL_TO_CELL = " > "
"""In a section's name, joins the relations of a sense's sources and of its targets, if the source is no base form."""
_ANY_LANGUAGE = Language("und", "Undetermined")
_MOST_TRIES = 16
_MOST_CELLS = 40
_RIVALS = 16
_CANDIDATES = 4 * POOL
_POOL = 50
_LEAST_POOL = 20


@dataclass(frozen=True, eq=False)
class Sense:
    """One meaning of a spelling rule: a relation's pairs that follow it, or pairs from one cell to another."""

    rule: str
    cells: tuple[Cell, ...]
    """The relation of the targets, after that of the sources if these are not base forms."""
    bases: dict[Pair, str]
    """Each pair's base form, frequent pairs first."""

    @property
    def name(self) -> str:
        return FROM_CELL_TO_CELL.join(cell.name for cell in self.cells)

    @property
    def is_direct(self) -> bool:
        return len(self.cells) == 1


def draw_contrasts(
    relations: Sequence[Section],
    rank: Mapping[str, int],
    rng: np.random.Generator,
    mean_offset: MeanOffset | None = None,
    links: Sequence[Section] = (),
) -> list[Contrast]:
    """Questions in sections named "RULE in FIRST vs SECOND"; none where no rule has two clearly different senses.

    `rank` gives each word's frequency rank. Without `mean_offset`, as for a curated table, different relations are
    trusted to be different morphemes, and only the table's own pairs are asked. `links` are the senses of an
    induction's rules, between any two forms.
    """
    cells = as_cells(relations, rank, mean_offset)
    indirect = chain(_cell_to_cell_senses(cells[:_MOST_CELLS], rank), _onward_senses(links, cells))
    senses: dict[str, list[Sense]] = defaultdict(list)
    for sense in chain(_direct_senses(cells), indirect if mean_offset else ()):
        if sense.is_direct or not _holds_a_clitic(sense.rule):
            senses[sense.rule].append(sense)
    rivals = [two for own in senses.values() for two in combinations(own, 2) if _may_differ(*two)]
    judge = mean_offset and _Judge(mean_offset)

    drawn: dict[tuple[str, str, bool], Twins] = {}
    sections: Counter[str] = Counter()
    asked: set[frozenset[str]] = set()
    tries = 0
    for first, second in sorted(rivals, key=_preference, reverse=True):
        rule = first.rule
        if tries == _MOST_TRIES or len(drawn) == CONTRAST_TASK.sections:
            break
        if sections[rule] == MOST_SECTIONS_OF_A_RULE:
            continue
        sides = [_clear_pairs(first, second, cells, rank), _clear_pairs(second, first, cells, rank)]
        if min(map(len, sides)) < LEAST_GROUP or all(asked & {frozenset(p[:2]) for p in side} for side in sides):
            continue
        same_class = _have_a_cell_in_common(first, second, sides, cells)
        if not (_rival_cells(first, second) or _are_reverses(first, second)):
            if same_class and judge:
                continue  # two declensions share their morphemes, and syncretism lets one sense be read as the other
            if second.is_direct and _inflect_alike(sides, rule, cells):
                continue
            if judge and not _are_two_classes(first, second, cells):
                continue
        if judge and not judge.differ(first, second, sides, senses[rule]):
            continue
        tries += 1
        sides = [_least_prominent(*both, cells, rank) for both in zip(sides, (first, second), strict=True)]
        sides = [_most_alike(*sides), _most_alike(*reversed(sides))]
        if twins := draw_twins(sides, _matched(sides, rank, rng), rank, rng, bool(mean_offset)):
            drawn[rule, f"{rule} in {first.name}{VERSUS}{second.name}", same_class] = twins
            sections[rule] += 1
            asked.update(frozenset(pair[:2]) for side in sides for pair in side)
    questions = [
        Contrast(rule, *question, name, same_class)
        for (rule, name, same_class), own in fill(drawn, CONTRAST_TASK.questions).items()
        for question in own
    ]
    return [] if mean_offset and len(questions) < LEAST_CONTRASTS else questions


class _Judge:
    """Tells from mean offsets whether two senses of a rule are different morphemes."""

    def __init__(self, mean_offset: MeanOffset) -> None:
        self.mean_offset = mean_offset
        self.halves = cache(lambda sense: offset_halves(list(sense.bases), mean_offset))

    def differ(self, first: Sense, second: Sense, clear: Sequence[Sequence[Pair]], senses: Sequence[Sense]) -> bool:
        """Two cells of the same words need only be no variants, since their other forms show them to differ.

        Other senses must be far apart, and no third sense of the rule may lie near both: a noun's plural can be unlike
        a participle's, yet both are like an adjective's.
        """
        one, other = (offset_halves(side, self.mean_offset) for side in clear)
        if one is None or other is None:
            return False
        if _rival_cells(first, second):
            return likeness(one, other) < VARIANTS
        thirds = (self.halves(sense) for sense in senses if sense not in (first, second))
        return likeness(one, other) < ONE_MORPHEME and not any(
            min(likeness(one, third), likeness(other, third)) >= BRIDGE for third in thirds if third is not None
        )


def _direct_senses(cells: Sequence[Cell]) -> Iterator[Sense]:
    for cell in cells:
        by_rule: dict[str, dict[Pair, str]] = defaultdict(dict)
        for pair in cell.forms.values():
            by_rule[cell.rules[pair]][pair] = pair.source
        yield from (Sense(rule, (cell,), bases) for rule, bases in by_rule.items() if len(bases) >= LEAST_GROUP)


def _cell_to_cell_senses(cells: Sequence[Cell], rank: Mapping[str, int]) -> Iterator[Sense]:
    """From hablar:habla and hablar:hablas, habla:hablas. Taking an affix off is no morpheme, and is left out.

    Words that spell both cells alike share the rule between them, so it is worked out once.
    """
    for start, end in permutations(cells, 2):
        if not start.shares_class(end):
            continue
        alike: dict[tuple[str, str], dict[Pair, str]] = defaultdict(dict)
        for base, one in start.forms.items():
            if (other := end.forms.get(base)) and other != one:
                alike[start.rules[one], end.rules[other]][Pair(one.target, other.target)] = base
        by_rule: dict[str, dict[Pair, str]] = defaultdict(dict)
        for bases in alike.values():
            first = next(iter(bases))
            if len(bases) >= LEAST_GROUP and len(first.target) >= len(first.source):
                by_rule[_rule(first)] |= bases
        for rule, bases in by_rule.items():
            frequent = sorted(bases, key=lambda pair: rarity(pair, rank))
            yield Sense(rule, (start, end), {pair: bases[pair] for pair in frequent})


def _onward_senses(links: Sequence[Section], cells: Sequence[Cell]) -> Iterator[Sense]:
    """From a cell to forms that no relation holds, such as sabe:sabes where saber:sabes was not found."""
    known = set().union(*(cell.words for cell in cells))
    origins = {cell: {pair.target: base for base, pair in cell.forms.items()} for cell in cells}
    for link in links:
        new = [Pair(*pair[:2]) for pair in link.pairs if pair.target not in known]
        if len(new) < max(2 * LEAST_GROUP, len(link.pairs) / 3) or len(new[0].target) < len(new[0].source):
            continue
        sources = {pair.source for pair in new}
        start = max(cells, key=lambda cell: len(origins[cell].keys() & sources), default=None)
        if start and len(origins[start].keys() & sources) >= max(LEAST_GROUP, USUAL * len(new)):
            bases = {pair: origins[start].get(pair.source, pair.source) for pair in new}
            rule, name = link.pair_rules[0], ":".join(next(iter(bases))[:2])
            yield Sense(rule, (start, Cell(name, dict.fromkeys(bases, rule), {rule: 1}, {})), bases)


def _rule(pair: Pair) -> str:
    return str(rule_between(pair.source, pair.target, _ANY_LANGUAGE))


def _holds_a_clitic(rule: str) -> bool:
    """Whether a rule between two inflected forms puts something in front, like Hebrew's article or prepositions.

    That is a word of its own, which means the same on any host.
    """
    return rule.startswith(("pre::", "circ:"))


def _may_differ(first: Sense, second: Sense) -> bool:
    """Two senses between cells of one class differ only if one is the other's reverse (habla:hable, coma:come).

    Any other two are mostly one morpheme (habla:hablan, hablaba:hablaban). A direct sense comes first. If the same rule
    leads both into its cell and on from there, that cell mixes several forms.
    """
    if first.is_direct:
        return first.cells[0] is not second.cells[0]
    return _are_reverses(first, second) or not first.cells[0].shares_class(second.cells[0], USUAL)


def _are_reverses(first: Sense, second: Sense) -> bool:
    return not first.is_direct and first.cells == second.cells[::-1]


def _have_a_cell_in_common(first: Sense, second: Sense, sides: Sequence[Sequence[Pair]], cells: Sequence[Cell]) -> bool:
    """Whether the two sides' words are of one class, even if of different declensions."""
    bases = [[sense.bases[pair] for pair in side] for sense, side in zip((first, second), sides, strict=True)]
    return any(min(_coverage(cell, own) for own in bases) >= USUAL for cell in cells)


def _are_two_classes(first: Sense, second: Sense, cells: Sequence[Cell]) -> bool:
    """Whether any third cell tells their words apart. None does for two genders of nouns."""
    typical = {*_typical(first, second, cells), *_typical(second, first, cells)}
    return bool(typical - {first.cells[-1], second.cells[-1]})


def _typical(sense: Sense, rival: Sense, cells: Sequence[Cell]) -> list[Cell]:
    """The cells that the sense's words usually have, and the rival's do not."""
    own, theirs = (list(islice(side.bases.values(), POOL)) for side in (sense, rival))
    return [cell for cell in cells if _coverage(cell, own) > max(2 * _coverage(cell, theirs), USUAL)]


def _rival_cells(first: Sense, second: Sense) -> bool:
    """Whether both lead from the base forms of one word class."""
    return first.is_direct and second.is_direct and first.cells[0].shares_class(second.cells[0])


def _preference(two: tuple[Sense, Sense]) -> tuple[bool, bool, int]:
    return _rival_cells(*two) or _are_reverses(*two), two[1].is_direct, min(len(sense.bases) for sense in two)


def _clear_pairs(sense: Sense, rival: Sense, cells: Sequence[Cell], rank: Mapping[str, int]) -> list[Pair]:
    """Frequent pairs that cannot be read in the rival sense.

    Within a word class, the word must have another form in the rival's cell. Across classes, neither word may have a
    form, or be one, that is typical of the rival's class: force:forces is no clear plural, because of forced.
    """
    if _rival_cells(sense, rival):
        other = rival.cells[0]
        return [pair for pair in sense.bases if pair.source in other.forms and pair not in other.rules][:POOL]
    typical = _typical(rival, sense, cells)

    def is_clear(pair: Pair) -> bool:
        if pair in rival.bases or any(word in cell.words for word in pair[:2] for cell in typical):
            return False
        forms = {form for cell in typical for form in cell.would_form(pair.source)} - {pair.target}
        origins = {word for cell in typical for word in cell.would_come_from(pair.source)} - {sense.bases[pair]}
        return rank.keys().isdisjoint(forms | origins) and (sense.is_direct or _rule(pair) == sense.rule)

    return list(islice(filter(is_clear, sense.bases), _CANDIDATES))


def _least_prominent(pairs: Sequence[Pair], sense: Sense, cells: Sequence[Cell], rank: Mapping[str, int]) -> list[Pair]:
    """The half whose words stand out least among their paradigm's forms. The verb deal does, being a noun too.

    Between cells, the target is set beside its source alone: ganas is far too common for "you win".
    """

    def prominence(pair: Pair) -> float:
        source, target = (rank.get(word, len(rank)) + 1 for word in pair[:2])
        if not sense.is_direct:
            return source / target
        others = {form.target for cell in cells if (form := cell.forms.get(pair.source))} - {pair.target}
        own = sqrt(source * target)
        return min([own, *(rank.get(word, len(rank)) + 1 for word in others)]) / own

    return sorted(pairs, key=prominence)[: max(len(pairs) // 2, _LEAST_POOL)]


def _most_alike(pairs: Sequence[Pair], rivals: Sequence[Pair]) -> list[Pair]:
    """The pool: first those whose source ends as some rival's does, since only they can be balanced."""
    endings = {_outline(pair)[:2] for pair in rivals}
    return sorted(pairs, key=lambda pair: _outline(pair)[:2] not in endings)[:_POOL]


def _outline(pair: Pair) -> tuple[int, ...]:
    """Whether the source has a capital, and its last two letters, backwards."""
    return int(pair.source[0].isupper()), *map(ord, pair.source.rjust(2)[:-3:-1])


def _inflect_alike(sides: Sequence[Sequence[Pair]], rule: str, cells: Sequence[Cell]) -> bool:
    """Whether the sources of both sides take two more spellings in common, as Finnish nouns and adjectives do.

    Such classes share one inflection, and so `rule` is the same morpheme in both.
    """
    usual = []
    for side in sides:
        taken = ({cell.rules[form] for cell in cells if (form := cell.forms.get(pair.source))} for pair in side)
        counts = Counter(chain.from_iterable(taken))
        usual.append({other for other, count in counts.items() if count >= USUAL * len(side)} - {rule})
    return len(usual[0] & usual[1]) > 1


def _coverage(cell: Cell, bases: Sequence[str]) -> float:
    return len(cell.forms.keys() & bases) / len(bases)


def _matched(
    sides: Sequence[Sequence[Pair]], rank: Mapping[str, int], rng: np.random.Generator
) -> list[tuple[Pair, Pair]]:
    """Options: random pairs of the first sense, each beside one of the other of like length, frequency and ending."""
    first, second = (np.array([[len(p.source) / 2, np.log(rarity(p, rank) + 1)] for p in side]) for side in sides)
    anchors = rng.integers(len(first), size=2 * POOL)
    rivals = rng.integers(len(second), size=(len(anchors), _RIVALS))
    own, theirs = (np.array([_outline(pair) for pair in side]) for side in sides)
    distances = np.abs(first[anchors, None] - second[rivals]).sum(axis=2)
    nearest = (distances + (own[anchors, None] != theirs[rivals]).sum(axis=2)).argmin(axis=1)
    chosen = dict.fromkeys(zip(anchors.tolist(), rivals[np.arange(len(anchors)), nearest].tolist(), strict=True))
    return [(sides[0][i], sides[1][j]) for i, j in chosen if sides[0][i].source != sides[1][j].source]
