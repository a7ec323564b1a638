"""Inductions of format 1, which hold each rule's senses but no relations."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import splu

from mteb_morph_analogy.arrays import Floats, Indices, unit
from mteb_morph_analogy.induction.findings import Finding, Induction, Verdict
from mteb_morph_analogy.induction.groups import as_group
from mteb_morph_analogy.induction.lexicon import Lexicon, text_shares
from mteb_morph_analogy.induction.paradigms import relate
from mteb_morph_analogy.induction.relations import finish, kept_vectors, typicality_in_senses
from mteb_morph_analogy.induction.thesis import by_hit_rate
from mteb_morph_analogy.languages import Language


def from_format_1(
    header: dict[str, Any],
    language: Language,
    frequencies: NDArray[np.float64],
    findings: Sequence[Finding],
    offsets: Floats,
) -> Induction:
    """Join the stored senses into relations. `offsets` has a row for each valid pair."""
    info, words = dict(header["info"]), header["words"]
    frequency_unit, from_corpus = info.pop("frequency"), not info.pop("without_corpus", False)
    no_vectors = np.zeros((len(words), 0), np.float32)
    induction = Induction(
        language, header["method"], words, frequencies, frequency_unit, findings, [], no_vectors, from_corpus, info
    )
    if induction.method == "thesis":
        return replace(induction, relations=by_hit_rate(induction))
    valid = np.concatenate([finding.pairs[finding.verdicts == Verdict.VALID] for finding in findings])
    vectors = _word_vectors(valid, offsets.reshape(len(valid), -1), len(words))
    lexicon = Lexicon(language, words, text_shares(None if frequency_unit == "rank" else frequencies, len(words)))
    groups = [as_group(sense.rules[0], sense.pairs, vectors) for sense in induction.senses()]
    relations = finish(relate(groups, lexicon, vectors)[1], typicality_in_senses(findings), lexicon)
    return replace(induction, relations=relations, vectors=kept_vectors(vectors, relations, ()))


def _word_vectors(pairs: Indices, offsets: Floats, words: int) -> Floats:
    """The shortest vectors whose differences are the pairs' offsets, by ridge regression."""
    signs = np.tile([-1.0, 1.0], len(pairs))
    differences = sparse.csc_array((signs, (np.repeat(np.arange(len(pairs)), 2), pairs.ravel())), (len(pairs), words))
    normal = differences.T @ differences + 0.01 * sparse.eye_array(words)
    return unit(splu(normal.tocsc()).solve(differences.T @ offsets))
