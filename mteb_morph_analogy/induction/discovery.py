"""From vectors to a language's rules."""

from collections.abc import Collection, Sequence

import numpy as np
from tqdm.auto import tqdm

from mteb_morph_analogy.arrays import unit
from mteb_morph_analogy.induction.findings import Induction
from mteb_morph_analogy.induction.proposals import propose_rules
from mteb_morph_analogy.induction.thesis import disambiguate
from mteb_morph_analogy.induction.witnesses import examine
from mteb_morph_analogy.languages import Language
from mteb_morph_analogy.vectors.fingerprint import witness_record
from mteb_morph_analogy.vectors.model import Vectors

METHODS = ("witnesses", "thesis")


def find_rules(
    witnesses: Sequence[Vectors],
    language: Language,
    method: str = "witnesses",
    seed: int = 0,
    unfit: Collection[str] = (),
) -> Induction:
    """Induce from witnesses that hold the same words in the same order, and keep `unfit` words out of pairs."""
    first = witnesses[0]
    forms: dict[str, int] = {}
    known = np.any([unit(witness.matrix).any(axis=1) for witness in witnesses], axis=0)
    for row in np.flatnonzero(known).tolist():
        forms.setdefault(language.form(first.words[row]), row)
    candidates = propose_rules(forms, language.templates)
    if method == "thesis":
        vectors = unit(first.matrix)
        findings = [disambiguate(c, vectors) for c in tqdm(candidates, "Judging rules", disable=None, leave=False)]
    else:
        marked = np.array([word in unfit for word in first.words])
        matrices = [witness.matrix for witness in witnesses]
        findings = list(examine(candidates, first.words, language, matrices, marked, seed)) if candidates else []
    frequencies = np.arange(1.0, len(first.words) + 1) if first.counts is None else first.counts
    info = {
        "frequency": "rank" if first.counts is None else "count",
        **witness_record(witnesses),
        "induction_seed": seed,
    }
    return Induction(language, method, first.words, frequencies, findings, info)
