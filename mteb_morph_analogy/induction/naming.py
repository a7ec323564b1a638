"""Finding the relation, rule or sense that a user names."""

import difflib
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.induction.findings import SENSE_MARK, Finding, Induction, Relation
from mteb_morph_analogy.induction.rules import KINDS, Rule
from mteb_morph_analogy.induction.thresholds import MIN_PAIRS
from mteb_morph_analogy.languages import normalize


def names_relation(name: str) -> bool:
    """A relation is named by any of its pairs, such as walk:walked. A rule's name has three parts."""
    return name.count(":") == 1 and name.partition(":")[0].strip().lower() not in KINDS


def named_relations(induction: Induction, name: str) -> Sequence[Relation]:
    """The relation that holds the named pair, or the named senses of a rule."""
    if exact := [
        relation for relation in induction.relations if relation.name == name and induction.method != "thesis"
    ]:
        return exact
    if not names_relation(name):
        return named_senses(induction, name)
    form = induction.language.form
    wanted = [form(normalize(word.strip())) for word in name.split(":")]
    for relation in induction.relations:
        if any([form(induction.words[row]) for row in pair] == wanted for pair in relation.pairs.tolist()):
            return [relation]
    raise InputError(f"no relation has the pair {name}; name a relation by one of its pairs, or a rule like suf::ly")


def named_finding(induction: Induction, name: str) -> Finding:
    """The pairs of a rule, which may be named in either direction and with more letters than it needs."""
    rule = Rule.parse(name.partition(SENSE_MARK)[0], induction.language)
    shortest = rule.shortest()
    found = next((f for f in induction.findings if shortest in (f.rule, f.rule.inverse())), None)
    if found is None:
        known = {str(r): 0 for f in induction.findings if f.senses.max() >= 0 for r in (f.rule, f.rule.inverse())}
        close = difflib.get_close_matches(str(rule), known, cutoff=0.7)
        hint = f" (did you mean {' or '.join(close)}?)" if close else ""
        raise InputError(f"{rule} is not among the rules found, each of which has {MIN_PAIRS} pairs or more{hint}")
    if found.rule != shortest:
        found = replace(found, pairs=found.pairs[:, ::-1])
    fits = np.array([rule.fits(induction.language.form(induction.words[row])) for row in found.pairs[:, 0]])
    arrays = {name: value[fits] for name, value in vars(found).items() if isinstance(value, np.ndarray)}
    return Finding(rule, found.hit_rate, **arrays)


def named_senses(induction: Induction, name: str) -> Sequence[Relation]:
    """A rule's senses, the largest first, or with `#word` the one in which that word occurs."""
    finding = named_finding(induction, name)
    senses = sorted(induction.senses(finding), key=lambda sense: -len(sense.pairs))
    if not senses:
        raise InputError(f"{finding.rule} fits {len(finding.pairs)} pairs, but too few are valid and agree in meaning")
    if not (word := induction.language.form(normalize(name.partition(SENSE_MARK)[2].strip()))):
        return senses
    for side, sense in product((0, 1), senses):  # a sense is named after a source, which may be another's target
        if any(induction.language.form(induction.words[row]) == word for row in sense.pairs[:, side].tolist()):
            return [sense]
    raise InputError(f"no valid pair of {finding.rule} has {word!r}; it has {', '.join(s.name for s in senses)}")
