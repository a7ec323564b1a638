"""Which senses become sections, when the user names none."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from mteb_morph_analogy.dataset.relations import SAME_RELATION, Relations, directions
from mteb_morph_analogy.induction.findings import Sense
from mteb_morph_analogy.induction.rules import Rule
from mteb_morph_analogy.induction.senses import likeness
from mteb_morph_analogy.languages import Language

_AMPLE_PAIRS = 40
_LEAST_SHARE = {"pre": 1 / 12, "inf": 1 / 6}
_MOST_PROCLITIC_SHARE = 1 / 4


def by_hit_rate(senses: Sequence[Sense]) -> Iterator[Sense]:
    """The thesis's order: rules by hit rate, and of each its largest subset."""
    largest: dict[Rule, Sense] = {}
    for sense in sorted(senses, key=lambda sense: (-sense.finding.hit_rate, -len(sense.members))):
        largest.setdefault(sense.rule, sense)
    return iter(largest.values())


def varied(senses: Sequence[Sense], count: int, relations: Relations, language: Language) -> Iterator[Sense]:
    """Basic, trustworthy senses first, each as unlike the earlier ones as can be."""
    senses = [sense for sense in senses if not _respells(sense.rule)]
    if not senses:
        return
    merit = np.array([_merit(sense) * (1.05 - relations.chained(sense)) ** 2 for sense in senses])
    proclitic = np.array([only_proclitics(sense.rule, language) for sense in senses])
    kinds = np.where(proclitic, "proclitic", [sense.rule.kind for sense in senses])
    pointing = directions(senses)
    alike = likeness(pointing, pointing).mean(axis=2)
    pairs = [sense.pairs for sense in senses]
    chosen: list[int] = []
    while merit.any():
        score = merit * (1.05 - _joined(pairs, chosen, len(relations.families))) ** 2
        for kind, share in _LEAST_SHARE.items():
            if np.count_nonzero(kinds[chosen] == kind) < int(share * count):
                score[kinds == kind] *= 8
        best = int(score.argmax())
        yield senses[best]
        chosen.append(best)
        merit[best] = 0
        merit *= np.interp(np.abs(alike[best]), [0.6, SAME_RELATION], [1, 0.1])
        same_rule = np.array([sense.rule == senses[best].rule for sense in senses])
        merit[same_rule & (alike[best] > 0.45)] = 0
        if np.count_nonzero(np.abs(alike[best, chosen]) > SAME_RELATION) > 1:
            merit[np.abs(alike[best]) > SAME_RELATION] *= 0.1
        if proclitic[chosen].sum() + 1 > _MOST_PROCLITIC_SHARE * count:
            merit[proclitic] = 0


def only_proclitics(rule: Rule, language: Language) -> bool:
    """Whether a rule does no more than attach or swap function words."""
    return rule.kind == "pre" and {rule.old, rule.new} <= {"", *language.proclitics}


def _respells(rule: Rule) -> bool:
    """A change of one letter away from the word's edge is another spelling (sed:zed, our:or), not an affix."""
    old, new = (rule.old, rule.new) if rule.kind == "pre" else (rule.old[::-1], rule.new[::-1])
    inner = Rule("suf", old, new).shortest()
    return rule.kind != "inf" and inner.old != old and max(len(inner.old), len(inner.new)) == 1


def _merit(sense: Sense) -> float:
    size = len(sense.members)
    agreement = float(np.linalg.norm(sense.mean_bearing, axis=1).mean())
    replaced = 0 if sense.rule.kind == "inf" else len(sense.rule.old)
    return size**0.5 * min(1, size / _AMPLE_PAIRS) * 0.8**replaced * sense.trust**4 * agreement**3


def _joined(pairs: Sequence[np.ndarray], chosen: Sequence[int], words: int) -> np.ndarray:
    """For each sense, the share of its pairs whose words the chosen senses already connect."""
    edges = np.concatenate([np.empty((0, 2), np.intp), *(pairs[i] for i in chosen)])
    graph = sparse.coo_array((np.ones(len(edges)), edges.T), shape=(words, words))
    component = connected_components(graph, directed=False)[1]
    return np.array([np.mean(component[own[:100, 0]] == component[own[:100, 1]]) for own in pairs])
