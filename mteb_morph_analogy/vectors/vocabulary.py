"""One list of plain words, shared by several sources of vectors."""

from collections.abc import Sequence

import numpy as np

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import Language, native_words, normalize
from mteb_morph_analogy.vectors.model import Vectors


def plain_words(entries: Sequence[str], language: Language) -> dict[int, str]:
    """By position, the entries that are single words in the list's script, each in its first spelling."""
    words = [entry if entry.isascii() else normalize(entry) for entry in entries]
    first: dict[str, int] = {}
    for row in native_words(words):
        first.setdefault(language.lower(words[row]), row)
    return {row: words[row] for row in first.values()}


def aligned(vectors: Vectors, words: Sequence[str], language: Language) -> Vectors:
    """The vectors of `words`, ignoring case where the spelling differs, and zero for those missing."""
    if vectors.words == words:
        return vectors
    exact = dict(zip(vectors.words, range(len(vectors.words)), strict=True))
    loose = {language.lower(word): row for row, word in plain_words(vectors.words, language).items()}
    rows = np.array([exact.get(word, loose.get(language.lower(word), -1)) for word in words])
    if np.mean(rows >= 0) < 0.05:
        raise InputError(
            f"{vectors.name} has {np.sum(rows >= 0):,} of the {len(words):,} words; is it in {language.name}?"
        )
    matrix = vectors.matrix[rows]
    matrix[rows < 0] = 0
    return Vectors(words, matrix, vectors.name)
