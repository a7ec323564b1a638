"""Telling a language's ordinary words from names, fragments and foreign words, without a lexicon."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.languages import Language
from mteb_morph_analogy.vectors.table import Floats, Indices

Mask = NDArray[np.bool_]
_MOST_EXAMPLES = 30_000


def names(words: Sequence[str], language: Language, witnesses: Sequence[Floats]) -> Mask:
    """The words that their capitals give away as names or acronyms."""
    capital = np.array([word[0].isupper() for word in words])
    if capital.mean() > 0.9:
        return np.zeros(len(words), bool)
    if not language.capital_nouns or not capital.any():
        return capital
    # Where all nouns have a capital, common nouns are those that resemble the last parts of compounds.
    nouns = {words[row].lower(): row for row in np.flatnonzero(capital)}
    compounding = np.zeros(len(words), bool)
    for noun, row in nouns.items():
        for head in (nouns.get(noun[cut:]) for cut in range(4, len(noun) - 3)):
            if head is not None:
                compounding[[row, head]] = True
    resemblance = _resemblance(witnesses, compounding, np.flatnonzero(capital))
    return capital & (resemblance < compounding[capital].mean()) | np.array([word.isupper() for word in words])


def outsiders(related: Mask, witnesses: Sequence[Floats]) -> Mask:
    """The words that resemble those without relatives.

    Names and foreign words hardly take part in a language's morphology, and they lie together in
    any vectors. So the rare one that has a relative (steve:steven) is known by its company.
    """
    return _resemblance(witnesses, related, np.arange(len(related))) < related.mean() * 0.6


def _resemblance(witnesses: Sequence[Floats], marked: Mask, examples: Indices) -> Floats:
    """For each word, the share of marked words among the examples that are like it, by ridge regression."""
    examples = examples[:_MOST_EXAMPLES]
    share = marked[examples].mean()
    estimates = []
    for vectors in witnesses:
        known = vectors[examples]
        mean = known.mean(axis=0)
        known -= mean
        gram = known.T @ known + np.eye(len(mean), dtype=np.float32)
        weights = np.linalg.solve(gram, known.T @ (marked[examples] - share).astype(np.float32))
        estimates.append(vectors @ weights - mean @ weights + share)
    return np.mean(estimates, axis=0)
