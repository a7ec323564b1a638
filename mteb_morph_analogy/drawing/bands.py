"""The thesis's frequency bands (its section 4.3), drawn without listing all n(n-1) questions."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.dataset.model import Dataset, Section
from mteb_morph_analogy.errors import InputError


def draw_bands(
    sections: Sequence[Section], frequency: Mapping[str, float], bands: int, size: int, rng: np.random.Generator
) -> list[Section]:
    """Cut each section into equal bands, the rarest first, and draw `size` questions of each band in all.

    Every band takes as many questions from a section as the others do, so bands differ in frequency alone.
    """
    room = np.array([section.size // 2 // bands * 2 for section in sections])
    if room.sum() < size:
        raise InputError(f"{bands} bands hold {room.sum():,} questions each, not {size:,}; lower --band-size")
    shares = np.zeros(len(sections), np.intp)
    for done, i in enumerate(np.argsort(room, kind="stable")):
        shares[i] = min(room[i], -(-(size - shares.sum()) // (len(sections) - done)))

    drawn: list[list[Section]] = [[] for _ in range(bands)]
    for section, share in zip(sections, shares.tolist(), strict=True):
        if not share:
            continue
        weights = _weights(section, frequency)
        order = np.argsort(weights, kind="stable")
        edges = [_rarest(weights[order], section.size // 2 * band // bands) for band in range(bands + 1)]
        for band in range(bands):
            questions = order[_draw(edges[band], edges[band + 1], share, rng)]
            used, listed = np.unique(questions, return_inverse=True)
            typicality = None if section.typicality is None else [section.typicality[i] for i in used]
            name = f"band{band + 1}/{section.name}"
            rules = None if section.rules is None else [section.rules[i] for i in used]
            drawn[band].append(Section(name, [section.pairs[i] for i in used], section.rule, listed, typicality, rules))
    return [section for band in drawn for section in band]


def _rarest(weights: NDArray[np.float64], count: int) -> Indices:
    """For each i of ascending weights, how many j < i make one of the `count` lightest sums."""

    def within(limit: float) -> Indices:
        return np.minimum(np.searchsorted(weights, limit - weights, side="right"), np.arange(len(weights)))

    low, high = 2 * weights[0] - 1, 2 * weights[-1] + 1
    for _ in range(64):
        middle = (low + high) / 2
        low, high = (middle, high) if within(middle).sum() <= count else (low, middle)
    sure, tied = within(low), within(high) - within(low)
    return sure + np.diff(np.minimum(np.cumsum(tied), count - sure.sum()), prepend=0)


def _draw(starts: Indices, ends: Indices, count: int, rng: np.random.Generator) -> Indices:
    """Distinct questions (i, j) or (j, i) with starts[i] <= j < ends[i]."""
    totals = np.cumsum(ends - starts)
    cells, flipped = np.divmod(np.sort(rng.choice(2 * totals[-1], count, replace=False)), 2)
    i = np.searchsorted(totals, cells, side="right")
    j = ends[i] - (totals[i] - cells)
    return np.where(flipped[:, None], np.column_stack([j, i]), np.column_stack([i, j]))


def band_means(dataset: Dataset) -> dict[str, tuple[int, float]]:
    """Each band's number of questions, and the mean frequency of their words. Empty for a dataset without bands."""
    if dataset.vocabulary is None or dataset.frequencies is None:
        return {}
    frequency = dict(zip(dataset.vocabulary, dataset.frequencies, strict=True))
    means: dict[str, list[float]] = {}
    for section in dataset.sections:
        if section.listed is not None:
            of_pairs = _weights(section, frequency) / 2
            means.setdefault(section.name.partition("/")[0], []).extend(of_pairs[section.listed].mean(axis=1))
    return {band: (len(found), float(np.mean(found))) for band, found in means.items()}


def _weights(section: Section, frequency: Mapping[str, float]) -> NDArray[np.float64]:
    return np.array([frequency[pair.source] + frequency[pair.target] for pair in section.pairs])
