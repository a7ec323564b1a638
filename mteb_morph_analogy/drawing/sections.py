"""From an induction to a dataset."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy import limits
from mteb_morph_analogy.dataset.model import Dataset, Pair, Section
from mteb_morph_analogy.drawing import choice
from mteb_morph_analogy.drawing.bands import draw_bands
from mteb_morph_analogy.drawing.contrast import draw_contrasts
from mteb_morph_analogy.drawing.pool import Pool, word_pool
from mteb_morph_analogy.drawing.relations import Relations, directions
from mteb_morph_analogy.drawing.tuning import DEFAULT_SECTIONS, Size, Tuning, parse_size
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.induction.findings import Induction, Sense
from mteb_morph_analogy.induction.naming import named_senses
from mteb_morph_analogy.induction.proposals import MIN_PAIRS
from mteb_morph_analogy.induction.senses import APART, likeness

MIN_SECTION = 20


def draw_dataset(induction: Induction, tuning: Tuning) -> Dataset:
    """Choose sections, pairs and contrasts. The same induction and tuning give the same dataset."""
    pool = word_pool(induction, tuning)
    senses = induction.senses()
    relations = (
        Relations(senses, len(induction.words), induction.language.proclitics) if induction.method != "thesis" else None
    )
    rng = np.random.default_rng(tuning.seed)
    usable = [_within(sense, pool.allowed) for sense in senses]

    chosen = _named(induction, tuning, pool, relations) if tuning.rules else _best(usable, induction, tuning, relations)
    uses: Counter[int] = Counter()
    lots = rng.exponential(size=len(induction.words))
    if relations:  # rare words are more often misspelt or unknown to a model, so they are drawn less readily
        lots *= np.sqrt(np.arange(len(lots)))
    sections = []
    for sense, size in chosen:
        members = _sample(sense, size or tuning.section_size, tuning, relations, uses, lots)
        pairs = [Pair(induction.words[s], induction.words[t]) for s, t in sense.finding.pairs[members]]
        sections.append(Section(sense.name, pairs, str(sense.rule), None, sense.finding.typicality[members].tolist()))

    vocabulary = [induction.words[row] for row in pool.candidates]
    frequencies = pool.frequencies[pool.candidates]
    if tuning.bands:
        commonness = -frequencies if pool.unit == "rank" else frequencies
        sections = draw_bands(
            sections, dict(zip(vocabulary, commonness, strict=True)), tuning.bands, tuning.band_size, rng
        )

    info = {**induction.info, "frequency": pool.unit, "method": induction.method, "seed": tuning.seed}
    contrasts = []
    if not relations:
        info["no_contrast"] = "the thesis's method finds no senses"
    elif info.get("without_corpus") and not tuning.contrasts:
        info["no_contrast"] = (
            "without a corpus one sense is often split in two; add --corpus, or insist with --contrasts"
        )
    else:
        rules = {rule for sense, _ in chosen for rule in (sense.rule, sense.rule.inverse())}
        wanted = [
            s for s in usable if len(s.members) and (s.rule in rules if tuning.rules else s.rule.kind in tuning.kinds)
        ]
        contrasts = draw_contrasts(wanted, induction.words, relations, np.random.default_rng(tuning.seed))
        if not contrasts:
            info["no_contrast"] = "too few rules have two senses that are clearly apart"
    code = induction.language.code
    choices = {"contrast": contrasts}
    return Dataset(code, sections, code, vocabulary, frequencies, choices, info | {"settings": tuning.record()})


def _within(sense: Sense, allowed: NDArray[np.bool_]) -> Sense:
    """The pairs whose words may stand as source and as target."""
    return replace(sense, members=sense.members[allowed[sense.pairs, [0, 1]].all(axis=1)])


def _unambiguous(sense: Sense, relations: Relations | None) -> Sense:
    """The pairs that leave each question one right answer, which is none of its own words."""
    if not len(sense.members):
        return sense
    excluded = set(sense.pairs[:, 1].tolist()) | (relations.contested(sense) if relations else set())
    return replace(sense, members=sense.members[~np.isin(sense.pairs[:, 0], list(excluded))])


def _with_shades(main: Sense, senses: Sequence[Sense]) -> Sense:
    """A rule named without a sense gives its main meaning in all its shades, such as manner and degree in -ly."""
    if len(senses := [sense for sense in senses if len(sense.members)]) < 2:
        return main
    alike = likeness(directions([main]), directions(senses))[0].mean(axis=1)
    shades = [sense.members for sense, cosine in zip(senses, alike, strict=True) if cosine > APART]
    if len(shades) < 2:
        return main
    whole = Sense(str(main.rule), main.finding, np.sort(np.concatenate(shades)))
    typicality = likeness(main.finding.bearings, directions([whole]))[:, 0].mean(axis=1)
    return replace(whole, finding=replace(main.finding, typicality=typicality))


def _named(
    induction: Induction, tuning: Tuning, pool: Pool, relations: Relations | None
) -> list[tuple[Sense, Size | None]]:
    chosen: dict[str, tuple[Sense, Size | None]] = {}
    problems = []
    for entry in tuning.rules:
        name, _, own_size = entry.partition("=")
        try:
            size = parse_size(own_size) if own_size else tuning.size
            senses = [_within(sense, pool.allowed) for sense in named_senses(induction, name)]
            sense = max(senses, key=lambda sense: len(sense.members))
            sense = _unambiguous(_with_shades(sense, senses) if relations else sense, relations)
            if len(sense.members) < (needed := size if isinstance(size, int) else 2):
                raise InputError(f"{sense.name} has {len(sense.members):,} valid pairs that qualify, not {needed:,}")
            if sense.name in chosen:
                raise InputError(f"{sense.name} is named twice")
            chosen[sense.name] = sense, size
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("; ".join(problems) + ". Leave these out or ask for less; `morph-analogy rules` lists all")
    return list(chosen.values())


def _best(
    senses: Sequence[Sense], induction: Induction, tuning: Tuning, relations: Relations | None
) -> list[tuple[Sense, Size | None]]:
    count = tuning.sections or DEFAULT_SECTIONS
    senses = [sense for sense in senses if sense.rule.kind in tuning.kinds]
    least = tuning.size if isinstance(tuning.size, int) else MIN_SECTION if relations else MIN_PAIRS
    ample = [
        s for s in (_unambiguous(s, relations) for s in senses if len(s.members) >= least) if len(s.members) >= least
    ]
    order: Iterator[Sense] = (
        choice.varied(ample, count, relations, induction.words, induction.language)
        if relations
        else choice.by_hit_rate(ample)
    )
    chosen = list(islice(order, count))
    if len(chosen) < (tuning.sections or 1):
        largest = max((len(sense.members) for sense in senses), default=0)
        raise InputError(
            f"{len(chosen)} sections of {least} pairs can be made, not {tuning.sections or 1}; the largest sense has "
            f"{largest:,} pairs that qualify. Ask for less, or induce from more text (a few million words) or words"
        )
    return [(sense, tuning.size) for sense in chosen]


def _sample(
    sense: Sense, size: Size, tuning: Tuning, relations: Relations | None, uses: Counter[int], lots: NDArray[np.float64]
) -> NDArray[np.intp]:
    """Draw by the words' lots, not by the witnesses' scores, and from word families that have been used least."""
    members = sense.members[np.argsort(lots[sense.pairs[:, 1]], kind="stable")]
    if tuning.typicality:
        members = members[np.argsort(sense.finding.typicality[members] * (1 if tuning.typicality == "far" else -1))]
    elif relations:
        members = members[np.argsort(relations.cliticised[sense.finding.pairs[members, 0]], kind="stable")]
        sources = sense.finding.pairs[members, 0]
        here: Counter[int] = Counter()
        crowding = []
        for family, cliticised in zip(relations.families[sources].tolist(), relations.cliticised[sources], strict=True):
            crowding.append((here[family], cliticised, uses[family]))
            here[family] += 1
        members = members[sorted(range(len(members)), key=crowding.__getitem__)]
    members = np.sort(members[: limits.MAX_SECTION_PAIRS if size == "all" else size])
    if relations:
        uses.update(relations.families[sense.finding.pairs[members, 0]].tolist())
    return members
