"""Questions that spelling cannot answer: which option has the shown pair's meaning?

Questions come as twins. Both offer the same two options, one of each sense of a rule, and each shows
a pair of one sense. Whatever ignores the shown pair thus scores exactly one half.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from mteb_morph_analogy.arrays import Floats, Indices, unit
from mteb_morph_analogy.dataset.model import Contrast, Pair
from mteb_morph_analogy.drawing.relations import Relations, directions
from mteb_morph_analogy.induction.findings import Sense
from mteb_morph_analogy.induction.rules import Rule
from mteb_morph_analogy.induction.senses import APART, likeness
from mteb_morph_analogy.vectors.ngrams import CharNgrams

MIN_QUESTIONS = 200
MIN_RULES = 2
MOST_USES = 14
"""Twins in which one pair may occur."""
_MOST_RULES = 5
_MOST_TRIES = 60
_LEAST_TWINS = 20
_MOST_TWINS = 360
_LEAST_PAIRS = 10
_MOST_PAIRS = 300
_LEAST_TRUST = 0.5
_LEAST_AGREEMENT = 0.69
_MOST_ALIKE = 0.82
_MOST_DISPUTE = 0.3
_LEAST_CLARITY = 0.3
_DRAWS = 96
_PATIENCE = 12


def draw_contrasts(
    senses: Sequence[Sense], words: Sequence[str], relations: Relations, rng: np.random.Generator
) -> list[Contrast]:
    """Contrasts for the rules that have two clearly different senses, or none if they are too few for a task."""
    by_rule: dict[Rule, list[Contrast]] = {}
    for _, rule, *clear in sorted(_clear_contrasts(senses), key=lambda found: -found[0])[:_MOST_TRIES]:
        if rule not in by_rule and len(by_rule) < _MOST_RULES:
            found = list(
                _questions(rule, [rng.permutation(side)[:_MOST_PAIRS] for side in clear], words, relations, rng)
            )
            if len(found) >= 2 * _LEAST_TWINS:
                by_rule[rule] = found
    questions = [question for found in by_rule.values() for question in found]
    if len(questions) < MIN_QUESTIONS or len(by_rule) < MIN_RULES:
        return []
    return [questions[i] for i in rng.permutation(len(questions))]


def _questions(
    rule: Rule, clear: Sequence[Indices], words: Sequence[str], relations: Relations, rng: np.random.Generator
) -> Iterator[Contrast]:
    rows = np.concatenate(clear)
    sides = np.split(np.arange(len(rows)), [len(clear[0])])
    pairs = [Pair(words[source], words[target]) for source, target in rows]
    for shown, options in _twins(sides, _look_alike(rule, pairs, rows), relations.families[rows[:, 0]], rng):
        order = rng.permutation(2)
        offered = tuple(pairs[options[side]] for side in order)
        yield from (Contrast(str(rule), pairs[shown[side]], offered, answer) for answer, side in enumerate(order))


def _clear_contrasts(senses: Sequence[Sense]) -> Iterator[tuple[float, Rule, Indices, Indices]]:
    """Two senses of a rule that every witness holds apart, with the pairs that all assign to their own sense.

    A small, loose cluster that lies near another is often a splinter of it, and so is not clear enough.
    """
    by_rule: dict[Rule, list[Sense]] = {}
    for sense in senses:
        if sense.trust >= _LEAST_TRUST and sense.agreement >= _LEAST_AGREEMENT:
            by_rule.setdefault(sense.rule, []).append(sense)
    for rule, own in by_rule.items():
        for two in combinations(own, 2):
            centres = directions(two)
            alike = likeness(centres, centres)[0, 1]
            if not _apart(alike):
                continue
            clear = []
            for side, sense in enumerate(two):
                cosines = likeness(sense.finding.bearings[sense.members], centres)
                lead = (cosines[:, side] - cosines[:, 1 - side]) / (1 - alike)
                clear.append(sense.pairs[(lead > 0.4).all(axis=1) & (cosines[:, side] > 0.5).all(axis=1)])
            if (size := min(map(len, clear))) >= _LEAST_PAIRS:
                soundness = min(sense.trust * sense.agreement**3 for sense in two)
                if (clarity := min(size, 50) ** 0.5 * float(1 - alike.mean()) ** 3 * soundness) >= _LEAST_CLARITY:
                    yield clarity, rule, clear[0], clear[1]


def _apart(alike: Floats) -> bool:
    """Whether two clusters differ in meaning, given the cosine of their directions in each witness.

    A split that only later witnesses see is mostly by a feature that the rule leaves alone, such as the tense of a
    verb that it makes plural.
    """
    disputed = alike[0] > APART / 2 and alike[0] - alike.min() > _MOST_DISPUTE
    return bool(alike.max() <= _MOST_ALIKE and alike.mean() <= APART and not disputed)


def _look_alike(rule: Rule, pairs: Sequence[Pair], rows: Indices) -> Floats:
    """How alike any two pairs are in what must not give the answer away: (pairs, pairs, cues)."""
    letters = CharNgrams()
    sources, targets = (unit(letters.encode_words(side)) for side in zip(*(pair[:2] for pair in pairs), strict=True))
    offsets = unit(targets - sources)
    rarity = np.log(rows + 1.0)
    measures = [
        np.array([len(pair.source) for pair in pairs]) / 2,
        rarity.mean(axis=1),
        *rarity.T,
        np.diff(rarity)[:, 0],
    ]
    distances = [-np.abs(measure[:, None] - measure) for measure in measures]
    capitals = np.array([pair.source[0].isupper() + 2 * pair.target[0].isupper() for pair in pairs])
    edges = np.array([list(pair.source[:: 1 if rule.kind == "pre" else -1].lower().ljust(8)[:8]) for pair in pairs])
    same_edge = np.cumprod(edges[:, None] == edges, axis=2).sum(axis=2)
    spelling = [offsets @ offsets.T, targets @ targets.T, same_edge, capitals[:, None] == capitals]
    return np.stack([*distances, *spelling], axis=2, dtype=np.float32)


def _twins(
    sides: Sequence[Indices], alike: Floats, families: Indices, rng: np.random.Generator
) -> Iterator[tuple[Indices, Indices]]:
    """Shown pairs and options, one of each sense. Of many draws, each is the one that keeps every cue at chance.

    They soon run out for senses that the letters do tell apart.
    """
    uses = np.zeros(len(alike), np.intp)
    lead = np.zeros(alike.shape[2])
    seen: set[tuple[int, ...]] = set()
    made = failures = 0
    while made < _MOST_TWINS and failures < _PATIENCE:
        free = [side[uses[side] < MOST_USES] for side in sides]
        if min(map(len, free)) < _LEAST_PAIRS / 2:
            return
        shown, options = (_matched(free, alike, uses, rng) for _ in range(2))
        gain = np.sign(alike[shown, options] - alike[shown, options[:, ::-1]]).sum(axis=1)
        four = np.column_stack([shown, options])
        allowed = (np.diff(np.sort(families[four])) > 0).all(axis=1)
        allowed &= (np.abs(lead + gain) <= 4 + made / 14).all(axis=1)
        allowed &= [not {(a, c, d), (b, c, d)} & seen for a, b, c, d in four.tolist()]
        failures = 0 if allowed.any() else failures + 1
        if allowed.any():
            made += 1
            best = np.where(allowed, ((lead + gain) ** 2).sum(axis=1) + uses[four].sum(axis=1), np.inf).argmin()
            lead += gain[best]
            uses[four[best]] += 1
            seen |= {(one, *options[best].tolist()) for one in shown[best].tolist()}
            yield shown[best], options[best]


def _matched(free: Sequence[Indices], alike: Floats, uses: Indices, rng: np.random.Generator) -> Indices:
    """Random pairs of the smaller sense, each beside a pair of the other sense of like length and frequency."""
    small = int(len(free[1]) < len(free[0]))
    anchors = rng.choice(free[small], _DRAWS)
    rivals = rng.choice(free[1 - small], (_DRAWS, 8))
    fit = alike[anchors[:, None], rivals, :2].sum(axis=2) - uses[rivals] / MOST_USES
    return np.column_stack([anchors, rivals[np.arange(_DRAWS), fit.argmax(axis=1)]])[:, :: -1 if small else 1]
