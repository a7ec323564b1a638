"""Telling a language's ordinary words from names, fragments and foreign words, without a lexicon."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from mteb_morph_analogy.arrays import Floats, Indices, Mask
from mteb_morph_analogy.induction import thresholds
from mteb_morph_analogy.languages import Language

_MOST_EXAMPLES = 30_000


def by_capitals(words: Sequence[str], language: Language, witnesses: Sequence[Floats]) -> Mask:
    """The words that their capitals give away as names or acronyms."""
    capital = np.array([word[0].isupper() for word in words])
    if not 0 < capital.mean() < 0.9:
        return np.zeros(len(words), bool)
    if not language.capital_nouns:
        return capital
    if not witnesses:
        return capital & ~_compounding(words, np.flatnonzero(capital))
    # Where all nouns have a capital, those in compounds are mostly common nouns. That first guess is
    # refined by resemblance until it settles on the line that the vectors draw between nouns and names.
    rows = np.flatnonzero(capital)
    resemblance = _resemblance(witnesses, rows)
    common = _compounding(words, rows)
    for _ in range(8):
        estimate = resemblance(common)
        common = estimate > np.quantile(estimate[rows], thresholds.SHARE_OF_NAMES)
    return (capital & ~common) | np.array([word.isupper() for word in words])


def outsiders(related: Mask, witnesses: Sequence[Floats]) -> Mask:
    """The words that keep the company of names and foreign words. Two of them make no pair.

    Such words hardly take part in a language's morphology, and they lie together in any vectors. So
    the rare one that has a relative (steve:steven) is known by its resembling those that have none.
    """
    return (
        _resemblance(witnesses, np.arange(len(related)))(related)
        < related[:_MOST_EXAMPLES].mean() * thresholds.OUTSIDER
    )


def _compounding(words: Sequence[str], rows: Indices) -> Mask:
    nouns = {words[row].lower(): row for row in rows}
    found = np.zeros(len(words), bool)
    for noun, row in nouns.items():
        for head in (nouns.get(noun[cut:]) for cut in range(4, len(noun) - 3)):
            if head is not None:
                found[[row, head]] = True
    return found


def _resemblance(witnesses: Sequence[Floats], examples: Indices) -> Callable[[Mask], Floats]:
    """Gives for each word the share of marked words among the examples that are like it, by ridge regression."""
    examples = examples[:_MOST_EXAMPLES]
    fitted = []
    for vectors in witnesses:
        known = vectors[examples]
        known -= (mean := known.mean(axis=0))
        fitted.append((vectors, mean, known, cho_factor(known.T @ known + np.eye(len(mean), dtype=np.float32))))

    def estimate(marked: Mask) -> Floats:
        wanted = marked[examples].astype(np.float32)
        estimates = []
        for vectors, mean, known, factors in fitted:
            weights = cho_solve(factors, wanted @ known)
            estimates.append(vectors @ weights - mean @ weights + wanted.mean())
        return np.mean(estimates, axis=0)

    return estimate
