"""The default method: witnesses judge each pair against a null, and offsets split rules into senses."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from tqdm.auto import tqdm

from mteb_morph_analogy.arrays import Floats, Indices, unit
from mteb_morph_analogy.induction import ordinary, senses
from mteb_morph_analogy.induction.findings import Finding, Verdict
from mteb_morph_analogy.induction.kinship import centred, kinship, language_floor, sense_floor, short_and_weak
from mteb_morph_analogy.induction.proposals import MIN_PAIRS, MIN_STEM, Proposal
from mteb_morph_analogy.induction.thesis import hits
from mteb_morph_analogy.languages import Language

_HIT_RATE_PAIRS = 1_500
_FUNCTION_WORDS = 100
"""The most frequent words. They occur beside everything, so they seem close to any look-alike (German die:dies)."""


def examine(
    candidates: Sequence[Proposal],
    words: Sequence[str],
    language: Language,
    matrices: Sequence[Floats],
    unfit: ordinary.Mask,
    seed: int,
) -> Iterator[Finding]:
    """Judge every candidate. `unfit` marks words that are already known not to belong in pairs."""
    hit_rates = _hit_rates(unit(matrices[0]), candidates)
    witnesses = [centred(matrix) for matrix in matrices]
    names = ordinary.names(words, language, witnesses)
    unfit = unfit | names | (np.arange(len(words)) < _FUNCTION_WORDS)
    lengths = np.array([len(word) for word in words])

    judged = []
    related, surely_related = np.zeros((2, len(words)), bool)
    for rule, pairs in tqdm(candidates, "Judging pairs", disable=None, leave=False):
        fit = ~unfit[pairs].any(axis=1) & (rule.kind == "inf" or lengths[pairs[:, 0]] - len(rule.old) >= MIN_STEM)
        verdicts = np.full(len(pairs), Verdict.UNFIT, np.int8)
        closeness = np.full((len(pairs), len(witnesses)), np.nan, np.float32)
        if fit.sum() >= MIN_PAIRS:
            closeness[fit], kin = kinship(witnesses, pairs[fit])
            verdicts[fit] = np.where(kin, Verdict.VALID, Verdict.UNRELATED)
            if rule.kind == "suf" and kin.sum() >= max(MIN_PAIRS, len(kin) / 2):
                related[found := pairs[fit][kin]] = True
                if len(rule.new) > 1 and len(found) >= 4 * MIN_PAIRS:
                    surely_related[found[lengths[found[:, 0]] - len(rule.old) > MIN_STEM]] = True
        judged.append((verdicts, closeness))

    outsiders = ordinary.outsiders(related, witnesses)
    # Without capitals, short names pass for each other's relatives (yoo:yoon), but not by long stems and endings.
    # Where words are built on three-letter roots, short stems are the rule.
    suspects = np.zeros(len(words), bool)
    if not (names.any() or language.templates):
        suspects = ordinary.outsiders(surely_related, witnesses)
    floor = language_floor(np.concatenate([closeness[verdicts == Verdict.VALID] for verdicts, closeness in judged]))
    supports = []
    for (_, pairs), (verdicts, _) in zip(candidates, judged, strict=True):
        verdicts[outsiders[pairs].all(axis=1)] = Verdict.UNFIT
        if len(valid := pairs[verdicts == Verdict.VALID]) >= MIN_PAIRS:
            supports.append(valid)
    if not supports:
        return

    capitals = np.array([word[0].isupper() for word in words])
    axes = [senses.grammar_axes(vectors, supports) for vectors in witnesses]
    for (rule, pairs), hit_rate, (verdicts, closeness) in zip(
        tqdm(candidates, "Finding senses", disable=None, leave=False), hit_rates, judged, strict=True
    ):
        finding = Finding(
            rule,
            hit_rate,
            pairs,
            verdicts,
            np.full(len(pairs), -1, np.int16),
            closeness,
            np.zeros(len(pairs), np.float32),
            np.zeros((len(pairs), len(witnesses), senses.AXES), np.float32),
        )
        _fill_senses(finding, witnesses, axes, floor, capitals, lengths, suspects, seed)
        yield finding


def _hit_rates(vectors: Floats, candidates: Sequence[Proposal]) -> list[float]:
    """Only for display here, so a large rule's is taken from an even sample."""
    return [float(hits(vectors, pairs[:: -(-len(pairs) // _HIT_RATE_PAIRS)]).mean()) for _, pairs in candidates]


def _fill_senses(
    finding: Finding,
    witnesses: Sequence[Floats],
    axes: Sequence[Floats],
    floor: Floats,
    capitals: ordinary.Mask,
    lengths: Indices,
    suspects: ordinary.Mask,
    seed: int,
) -> None:
    kin = np.flatnonzero(finding.verdicts == Verdict.VALID)
    finding.verdicts[kin] = Verdict.ASTRAY
    if len(kin) < MIN_PAIRS:
        return
    offsets = [senses.offsets(vectors, finding.pairs[kin]) for vectors in witnesses]
    finding.bearings[kin] = bearings = unit(np.stack([o @ a for o, a in zip(offsets, axes, strict=True)], axis=1))
    labels: NDArray[np.int16] = senses.split(bearings, seed)

    found: list[tuple[Indices, NDArray[np.int_]]] = []
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        closeness = finding.closeness[kin[members]]
        vetoed = (closeness < np.maximum(floor, sense_floor(closeness))).any(axis=1)
        vetoed |= short_and_weak(
            lengths[finding.pairs[kin[members], 0]], closeness, _typicality(offsets, members, members)
        )
        cases = capitals[finding.pairs[kin[members]]] @ [2, 1]
        astray = senses.astray(bearings[members]) | (cases != np.bincount(cases).argmax())
        suspect = suspects[finding.pairs[kin[members]]].all(axis=1)
        verdicts = np.select([suspect, vetoed, astray], [Verdict.UNFIT, Verdict.VETOED, Verdict.ASTRAY])
        if np.count_nonzero(verdicts == Verdict.VALID) >= MIN_PAIRS:
            found.append((members, verdicts))
    found.sort(key=lambda sense: -np.count_nonzero(sense[1] == Verdict.VALID))
    for number, (members, verdicts) in enumerate(found):
        finding.senses[kin[members]], finding.verdicts[kin[members]] = number, verdicts
        valid = members[verdicts == Verdict.VALID]
        finding.typicality[kin[members]] = _typicality(offsets, members, valid)


def _typicality(offsets: Sequence[Floats], members: Indices, examples: Indices) -> Floats:
    return np.mean([own[members] @ unit(own[examples].mean(axis=0)) for own in offsets], axis=0)
