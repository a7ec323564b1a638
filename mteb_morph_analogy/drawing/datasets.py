"""From an induction to a dataset."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from mteb_morph_analogy.arrays import Floats
from mteb_morph_analogy.dataset.model import Dataset, Pair, Section
from mteb_morph_analogy.drawing.bands import draw_bands
from mteb_morph_analogy.drawing.contrasts import draw_contrasts
from mteb_morph_analogy.drawing.paradigms import draw_paradigms
from mteb_morph_analogy.drawing.pool import Pool, word_pool
from mteb_morph_analogy.drawing.sections import MIN_SECTION, as_section, draw_sections
from mteb_morph_analogy.drawing.tuning import Tuning
from mteb_morph_analogy.induction.findings import Induction
from mteb_morph_analogy.induction.thresholds import MIN_PAIRS


def draw_dataset(induction: Induction, tuning: Tuning) -> Dataset:
    """Choose sections, pairs and questions. The same induction and tuning give the same dataset."""
    pool = word_pool(induction, tuning)
    rng = np.random.default_rng(tuning.seed)
    sections = draw_sections(induction, tuning, pool, rng)
    choices, reasons = _draw_choices(induction, tuning, pool, sections)

    vocabulary = [induction.words[row] for row in pool.candidates]
    frequencies = pool.frequencies[pool.candidates]
    if tuning.bands:
        commonness = dict(zip(vocabulary, -frequencies if pool.unit == "rank" else frequencies, strict=True))
        sections = draw_bands(sections, commonness, tuning.bands, tuning.band_size, rng)
    made = {"frequency": pool.unit, "method": induction.method, "seed": tuning.seed, "settings": tuning.record()}
    code = induction.language.code
    return Dataset(code, sections, code, vocabulary, frequencies, choices, induction.info | made | reasons)


def whole_relations(induction: Induction, tuning: Tuning, pool: Pool) -> list[Section]:
    """The relations that paradigm and contrast questions are drawn from, with all their pairs."""
    least = 2 if induction.method == "curated" else MIN_SECTION
    admitted = (pool.admit(relation, tuning.kinds) for relation in induction.relations)
    return [as_section(relation, induction.words) for relation in admitted if len(relation.pairs) >= least]


def _draw_choices(
    induction: Induction, tuning: Tuning, pool: Pool, sections: Sequence[Section]
) -> tuple[dict[str, Sequence[Any]], dict[str, str]]:
    """The multiple-choice questions by kind, and for the card, why any kind has none."""
    if induction.method == "thesis":
        return {}, dict.fromkeys(["no_paradigm", "no_contrast"], "the thesis's method finds no relations")
    relations = whole_relations(induction, tuning, pool)
    if tuning.rules:
        named = {rule for section in sections for rule in section.pair_rules}
        relations = [relation for relation in relations if named.intersection(relation.pair_rules)]
    rank = {induction.words[row]: rank for rank, row in enumerate(pool.candidates.tolist())}
    rows = {word: row for row, word in enumerate(induction.words)}
    mean_offset = None if induction.method == "curated" else partial(_mean_offset, induction.vectors, rows)

    senses = () if tuning.rules else (pool.admit(sense, tuning.kinds) for sense in induction.senses())
    links = [as_section(sense, induction.words) for sense in senses if len(sense.pairs) >= MIN_SECTION]

    choices: dict[str, Sequence[Any]] = {}
    reasons = {}
    if paradigms := draw_paradigms(relations, rank, np.random.default_rng(tuning.seed), mean_offset):
        choices["paradigm"] = paradigms
    else:
        reasons["no_paradigm"] = "letters alone tell the relations apart, or too few words have forms in two of them"
    if not (induction.from_corpus or induction.method == "curated" or tuning.contrasts):
        reasons["no_contrast"] = (
            "without a corpus one morpheme can pass for two; add --corpus, or insist with --contrasts"
        )
    elif contrasts := draw_contrasts(relations, rank, np.random.default_rng(tuning.seed), mean_offset, links):
        choices["contrast"] = contrasts
    else:
        reasons["no_contrast"] = "too few rules spell two morphemes that are clearly apart"
    return choices, reasons


def _mean_offset(vectors: Floats, rows: dict[str, int], pairs: Sequence[Pair]) -> Floats:
    """Zero unless ten of the pairs have vectors, so that an encoder's vector never decides on one pair."""
    ends = vectors[[[rows[pair.source], rows[pair.target]] for pair in pairs]]
    known = ends[np.all(np.any(ends, axis=2), axis=1)]
    offsets = known[:, 1] - known[:, 0]
    return offsets.mean(axis=0) if len(known) >= MIN_PAIRS else np.zeros(vectors.shape[1], np.float32)
