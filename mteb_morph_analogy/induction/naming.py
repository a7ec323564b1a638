"""Finding the rule or sense that a user names."""

import difflib
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.induction.findings import SENSE_MARK, Finding, Induction, Sense
from mteb_morph_analogy.induction.proposals import MIN_PAIRS
from mteb_morph_analogy.induction.rules import Rule
from mteb_morph_analogy.languages import normalize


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
        found = replace(found, pairs=found.pairs[:, ::-1], bearings=-found.bearings)
    fits = np.array([rule.fits(induction.language.form(induction.words[row])) for row in found.pairs[:, 0]])
    arrays = {name: value[fits] for name, value in vars(found).items() if isinstance(value, np.ndarray)}
    return Finding(rule, found.hit_rate, **arrays)


def named_senses(induction: Induction, name: str) -> Sequence[Sense]:
    """A rule's senses, the largest first, or with `#word` the one in which that word occurs."""
    finding = named_finding(induction, name)
    senses = sorted(induction.senses(finding), key=lambda sense: -len(sense.members))
    if not senses:
        raise InputError(f"{finding.rule} fits {len(finding.pairs)} pairs, but too few are valid and agree in meaning")
    if not (word := induction.language.form(normalize(name.partition(SENSE_MARK)[2].strip()))):
        return senses
    for side, sense in product((0, 1), senses):  # a sense is named after a source, which may be another's target
        if any(induction.language.form(induction.words[row]) == word for row in sense.pairs[:, side].tolist()):
            return [sense]
    raise InputError(f"no valid pair of {finding.rule} has {word!r}; it has {', '.join(s.name for s in senses)}")
