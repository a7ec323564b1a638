"""Which words a tuning admits as candidates, and which into pairs."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.drawing.tuning import Tuning
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.induction.findings import Induction
from mteb_morph_analogy.languages import normalize
from mteb_morph_analogy.text.files import StrPath
from mteb_morph_analogy.vectors.wordlists import read_tags, read_word_list


class Pool(NamedTuple):
    candidates: Indices
    """Rows of the induction's words, the most frequent first."""
    allowed: NDArray[np.bool_]
    """For each of the induction's words, whether it may be a source, and whether a target."""
    frequencies: NDArray[np.float64]
    unit: str


def word_pool(induction: Induction, tuning: Tuning) -> Pool:
    frequencies, unit = induction.frequencies, induction.info["frequency"]
    if tuning.frequencies:
        frequencies, unit = _listed_frequencies(induction, tuning.frequencies)
    if (tuning.candidates or 0) > len(frequencies):
        raise InputError(
            f"the induction has {len(frequencies):,} words, not {tuning.candidates:,}; "
            "for more candidates, generate again from the corpus or vectors"
        )
    candidates = np.argsort(frequencies if unit == "rank" else -frequencies, kind="stable")[: tuning.candidates]
    allowed = np.zeros((len(frequencies), 2), bool)
    allowed[candidates] = True
    low, high = tuning.min_frequency or 0, np.inf if tuning.max_frequency is None else tuning.max_frequency
    allowed[(frequencies < low) | (frequencies > high)] = False
    if not allowed.any():
        known = frequencies[candidates]
        raise InputError(f"no word is in that range; frequencies ({unit}) run from {known.min():g} to {known.max():g}")
    if tuning.tags:
        allowed[:, 0] &= _tagged(induction, tuning.tags, {tag.casefold() for tag in tuning.pos})
    return Pool(candidates, allowed, frequencies, unit)


def _listed_frequencies(induction: Induction, path: StrPath) -> tuple[NDArray[np.float64], str]:
    """A word that the list lacks is rarer than all that it has."""
    listed, lower = read_word_list(path), induction.language.lower
    keys = [lower(normalize(word)) for word in listed.words]
    own = [lower(word) for word in induction.words]
    if set(keys).isdisjoint(own):
        raise InputError("has none of the induction's words; give a list in the same language", path)
    if listed.counts is None:
        ranks = {key: rank for rank, key in enumerate(dict.fromkeys(keys), 1)}
        return np.array([ranks.get(key, len(ranks) + 1) for key in own], dtype=np.float64), "rank"
    counts: Counter[str] = Counter()
    for key, count in zip(keys, listed.counts, strict=True):
        counts[key] += count
    return np.array([counts[key] for key in own], dtype=np.float64), "count"


def _tagged(induction: Induction, path: StrPath, wanted: set[str]) -> list[bool]:
    tags, lower = read_tags(path), induction.language.lower
    known = {tag.casefold(): tag for own in tags.values() for tag in own}
    if missing := sorted(wanted - set(known)):
        raise InputError(f"has no tag {missing[0]!r}; it has {', '.join(sorted(known.values())[:20])}", path)
    words = {lower(normalize(word)) for word, own in tags.items() if any(tag.casefold() in wanted for tag in own)}
    return [lower(word) in words for word in induction.words]
