"""Which relations become sections, and which of their pairs are drawn."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy import limits
from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.dataset.model import Pair, Section
from mteb_morph_analogy.drawing.pool import Pool
from mteb_morph_analogy.drawing.tuning import DEFAULT_SECTIONS, Size, Tuning, parse_size
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.induction.findings import Induction, Relation
from mteb_morph_analogy.induction.naming import named_relations
from mteb_morph_analogy.induction.thresholds import MIN_PAIRS

MIN_SECTION = 20
"""Pairs, which ask 380 questions. Smaller relations are more often accidents."""


def draw_sections(induction: Induction, tuning: Tuning, pool: Pool, rng: np.random.Generator) -> list[Section]:
    chosen = _named(induction, tuning, pool) if tuning.rules else _best(induction, tuning, pool)
    lots = rng.exponential(size=len(induction.words))
    if induction.method != "thesis":  # rare words are more often misspelt, so they are drawn less readily
        lots *= np.sqrt(np.arange(len(lots)))
    uses = np.zeros(len(lots), np.intp)
    sections = []
    for relation, size in chosen:
        order = _by_typicality(relation, tuning) if tuning.typicality else _mixed(relation, lots, uses)
        drawn = relation.take(np.sort(order[: limits.MAX_SECTION_PAIRS if size == "all" else size]))
        uses[drawn.pairs[:, 0]] += induction.method != "thesis"
        sections.append(as_section(drawn, induction.words))
    return sections


def as_section(relation: Relation, words: Sequence[str]) -> Section:
    relation = relation.take(np.arange(min(len(relation.pairs), limits.MAX_SECTION_PAIRS)))
    pairs = [Pair(words[source], words[target]) for source, target in relation.pairs.tolist()]
    names = {rule: str(rule) for rule in set(relation.rules)}
    rules = [names[rule] for rule in relation.rules]
    typicality = None if np.isnan(relation.typicality).any() else relation.typicality.tolist()
    main = Counter(rules).most_common(1)[0][0]
    return Section(relation.name, pairs, main, None, typicality, rules if len(names) > 1 else None)


def _named(induction: Induction, tuning: Tuning, pool: Pool) -> list[tuple[Relation, Size]]:
    chosen: dict[str, tuple[Relation, Size]] = {}
    problems = []
    for entry in tuning.rules:
        name, _, own_size = entry.partition("=")
        try:
            size = parse_size(own_size) if own_size else tuning.size
            relation = max(map(pool.admit, named_relations(induction, name)), key=lambda found: len(found.pairs))
            relation = _one_answer(relation)
            if (count := len(relation.pairs)) < (needed := size if isinstance(size, int) else 2):
                raise InputError(f"{relation.name} has {count:,} valid pairs that qualify, not {needed:,}")
            if relation.name in chosen:
                raise InputError(f"{relation.name} is named twice")
            chosen[relation.name] = relation, size or tuning.section_size
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("; ".join(problems) + ". Leave these out or ask for less; `morph-analogy rules` lists all")
    return list(chosen.values())


def _best(induction: Induction, tuning: Tuning, pool: Pool) -> list[tuple[Relation, Size]]:
    """The first relations that are large enough. Of a curated table, all."""
    curated = induction.method == "curated"
    least = {"curated": 2, "thesis": MIN_PAIRS}.get(induction.method, MIN_SECTION)
    least = tuning.size if isinstance(tuning.size, int) and not curated else least
    relations = [pool.admit(relation, tuning.kinds) for relation in induction.relations]
    relations = relations if curated else list(map(_one_answer, relations))
    ample = [relation for relation in relations if len(relation.pairs) >= least]
    if len(ample) < (tuning.sections or 1):
        largest = max((len(relation.pairs) for relation in relations), default=0)
        raise InputError(
            f"{len(ample)} sections of {least} pairs can be made, not {tuning.sections or 1}; the largest relation has "
            f"{largest:,} pairs that qualify. Ask for less, or induce from more text (a few million words) or words"
        )
    count, size = (len(ample), tuning.size or "all") if curated else (DEFAULT_SECTIONS, tuning.section_size)
    return [(relation, size) for relation in ample[: tuning.sections or count]]


def _one_answer(relation: Relation) -> Relation:
    """Without the pairs whose source is another's target, since a question's own words cannot be its answer."""
    return relation.take(np.flatnonzero(~np.isin(relation.pairs[:, 0], relation.pairs[:, 1])))


def _by_typicality(relation: Relation, tuning: Tuning) -> Indices:
    return np.argsort(relation.typicality * (1 if tuning.typicality == "far" else -1), kind="stable")


def _mixed(relation: Relation, lots: NDArray[np.float64], uses: Indices) -> Indices:
    """The pairs in drawing order. The spellings take turns, and within each, words that are least used so far go first.

    Rules with few pairs share one turn, or the irregular forms would crowd out the regular ones.
    """
    sources, targets = relation.pairs.T
    order = np.lexsort((lots[targets], uses[sources]))
    sizes = Counter(relation.rules)
    taken: Counter[object] = Counter()
    turns = []
    for position in order.tolist():
        rule = relation.rules[position]
        spelling = rule if sizes[rule] >= MIN_PAIRS else None
        turns.append(taken[spelling])
        taken[spelling] += 1
    return order[np.argsort(turns, kind="stable")]
