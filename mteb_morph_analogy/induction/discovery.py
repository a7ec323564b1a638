"""From words and their evidence to an induction, by either method."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm.auto import tqdm

from mteb_morph_analogy.arrays import Mask, unit
from mteb_morph_analogy.induction import paradigms, relations, thesis, thresholds
from mteb_morph_analogy.induction.encoders import Encode, remembering
from mteb_morph_analogy.induction.findings import Induction
from mteb_morph_analogy.induction.lexicon import Lexicon, text_shares
from mteb_morph_analogy.induction.proposals import Proposal, propose_rules
from mteb_morph_analogy.induction.senses import as_findings
from mteb_morph_analogy.languages import Language
from mteb_morph_analogy.vectors.fingerprint import witness_record
from mteb_morph_analogy.vectors.frequent import WORDFREQ, intruders
from mteb_morph_analogy.vectors.model import Vectors, WordEncoder
from mteb_morph_analogy.vectors.wordlists import WordList


class Evidence(NamedTuple):
    """What the default method goes by."""

    listed: Vectors
    """The words, commonest first, with their counts and their source."""
    vectors: Sequence[Vectors]
    """Of those words. Any that an encoder made are treated as that encoder."""
    encoders: Sequence[WordEncoder]
    large_list: Mapping[str, float] | None


def frequencies_of(listed: Vectors) -> tuple[NDArray[np.float64], str]:
    """Each word's frequency, and the unit."""
    if listed.counts is None:
        return np.arange(1.0, len(listed.words) + 1), "rank"
    return listed.counts, "per billion" if listed.word_source == WORDFREQ else "count"


def by_thesis(language: Language, listed: Vectors, witness: Vectors) -> Induction:
    vectors = unit(witness.matrix)
    lexicon = Lexicon(language, listed.words, text_shares(listed.counts, len(vectors)))
    proposals = _proposals(lexicon, np.asarray(vectors.any(axis=1)))
    findings = [thesis.disambiguate(p, vectors) for p in tqdm(proposals, "Judging rules", disable=None, leave=False)]
    info = witness_record([witness])
    induction = Induction(
        language, "thesis", listed.words, *frequencies_of(listed), findings, [], vectors[:, :0], False, info
    )
    return replace(induction, relations=thesis.by_hit_rate(induction))


def by_paradigms(language: Language, evidence: Evidence, seed: int) -> Induction:
    listed = evidence.listed
    lexicon = Lexicon(language, listed.words, text_shares(listed.counts, len(listed.words)), evidence.large_list)
    witnesses = [own for own in evidence.vectors if not own.from_encoder]
    saved = [own for own in evidence.vectors if own.from_encoder]
    judges: list[Encode] = [own.matrix.__getitem__ for own in saved]
    judges += [remembering(encoder, listed.words) for encoder in evidence.encoders]

    matrices = [unit(own.matrix) for own in witnesses]
    known = np.any([matrix.any(axis=1) for matrix in matrices] or [np.ones(len(listed.words), bool)], axis=0)
    proposals, fit = _proposals(lexicon, known), known & _ordinary(lexicon, listed)
    if witnesses:
        found = paradigms.from_vectors(proposals, lexicon, fit, matrices, judges, np.random.default_rng(seed))
    else:
        found = paradigms.from_word_list(proposals, lexicon, fit, judges, np.random.default_rng(seed))

    findings = as_findings(found, matrices[0] if matrices else None)
    if found.grammar is None:
        finished = relations.finish(found.relations, relations.typicality_in_senses(findings), lexicon)
    else:
        finished = relations.finish(found.relations, relations.typicality_in_grammar(found.grammar), lexicon)
    vectors = relations.kept_vectors(found.vectors, finished, findings)
    from_corpus = any(own.counts is not None for own in witnesses)  # only vectors that were trained here have counts
    info = witness_record(witnesses) | {
        "group_judges": [own.name for own in saved] + [own.name for own in evidence.encoders]
    }
    return Induction(
        language, "paradigms", listed.words, *frequencies_of(listed), findings, finished, vectors, from_corpus, info
    )


def _ordinary(lexicon: Lexicon, listed: Vectors) -> Mask:
    """The words that the lists do not show to be function words, outdated, foreign or misspelt."""
    ordinary = ~(lexicon.overused() | lexicon.unaccented())
    ordinary[: thresholds.FUNCTION_WORDS] = False
    if listed.word_source == WORDFREQ:
        foreign = intruders(WordList(list(listed.words), listed.counts), lexicon.language)
        ordinary &= [word not in foreign for word in listed.words]
    return ordinary


def _proposals(lexicon: Lexicon, known: Mask) -> list[Proposal]:
    forms = {form: row for form, row in lexicon.rows.items() if known[row]}
    return propose_rules(forms, lexicon.language.templates)
