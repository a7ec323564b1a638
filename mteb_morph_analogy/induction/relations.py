"""From links to relations, in which each pair has its own rule and typicality, and the whole a name."""

from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from mteb_morph_analogy.arrays import Floats, Indices
from mteb_morph_analogy.induction.findings import Finding, Relation
from mteb_morph_analogy.induction.grammar import describe, likeness
from mteb_morph_analogy.induction.groups import Link
from mteb_morph_analogy.induction.lexicon import Lexicon
from mteb_morph_analogy.induction.rules import Rule
from mteb_morph_analogy.induction.selection import select
from mteb_morph_analogy.induction.spelling import rule_between

Typicality = Callable[[Link], Floats]


def finish(links: Sequence[Link], typicality: Typicality, lexicon: Lexicon) -> list[Relation]:
    """The relations among links that lead from a base form, in the order in which to make sections of them."""
    relations: dict[str, Relation] = {}
    for link in select(links, lexicon):
        rules = [rule for group in link.groups for rule in _own_rules(group.rule, group.pairs, lexicon)]
        unnamed = Relation("", link.pairs, rules, typicality(link)).take(
            np.argsort(link.pairs.max(axis=1), kind="stable")
        )
        name = _name(unnamed, link.rules[0], relations, lexicon)
        relations[name] = Relation(name, unnamed.pairs, unnamed.rules, unnamed.typicality)
    return list(relations.values())


def typicality_in_grammar(grammar: Floats) -> Typicality:
    """Each pair's likeness to the mean of its link."""
    return lambda link: likeness(describe(grammar, link.pairs), link.centre[None])[:, 0]


def typicality_in_senses(findings: Iterable[Finding]) -> Typicality:
    """Without vectors for single pairs, each keeps the typicality that it has in its rule's sense."""
    known: dict[frozenset[int], float] = {}
    for finding in findings:
        in_sense = finding.senses >= 0
        known.update(zip(map(frozenset, finding.pairs[in_sense].tolist()), finding.typicality[in_sense], strict=True))
    return lambda link: np.array([known.get(frozenset(pair), 0) for pair in link.pairs.tolist()], np.float32)


def kept_vectors(vectors: Floats, relations: Sequence[Relation], findings: Sequence[Finding]) -> Floats:
    """The vectors of the relations' and senses' words alone, rounded as stored, so that stored ones draw alike."""
    kept = np.zeros(vectors.shape, np.float32)
    for pairs in [*(own.pairs for own in relations), *(own.pairs[own.senses >= 0] for own in findings)]:
        kept[pairs] = vectors[pairs].astype(np.float16)
    return kept


def _own_rules(rule: Rule, pairs: Indices, lexicon: Lexicon) -> list[Rule]:
    """Satz:Sätze is found by the ending that it shares with Platz:Plätze, but its rule is the umlaut."""
    if rule.kind == "inf" or len(rule.old) < 2:
        return [rule] * len(pairs)
    return [rule_between(lexicon.words[a], lexicon.words[b], lexicon.language) for a, b in pairs.tolist()]


def _name(relation: Relation, main: Rule, taken: Collection[str], lexicon: Lexicon) -> str:
    """Its commonest pair that is typical and has the main spelling, such as walk:walked."""
    untypical = relation.typicality < np.median(relation.typicality)
    examples = relation.pairs[np.lexsort((untypical, np.array([rule != main for rule in relation.rules])))]
    names = (f"{lexicon.words[source]}:{lexicon.words[target]}" for source, target in examples.tolist())
    return next((name for name in names if name not in taken), f"{main} {len(taken)}")
