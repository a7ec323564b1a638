"""Analogy questions as the search sees them: a candidate's score is a shown pair's term plus an asked pair's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Indices

Scores = NDArray[np.floating[Any]]
Cosines = Callable[[Indices], Scores]
"""Gives a new array with a row for each of these words, and a column for each candidate of a block."""

TIE = 1e-6
"""Scores closer than this are tied: float32 vectors cannot tell them apart."""


@dataclass(frozen=True, eq=False)
class Term:
    """What each pair of a section adds to a candidate's score."""

    formula: Callable[..., Scores]
    """Takes the cosines with each column of `words`, or the values of `linear` in their place."""
    words: Indices
    """A row for each pair: the question's own words."""
    linear: Scores | None = None
    """For each pair, some rows of weights for a candidate's vector, each ending in a constant."""

    @property
    def needs(self) -> Indices:
        """The words whose cosines it takes."""
        return self.words.ravel() if self.linear is None else np.empty(0, np.intp)

    def take(self, pairs: Indices) -> "Term":
        return Term(self.formula, self.words[pairs], None if self.linear is None else self.linear[pairs])

    def values(self, cosines: Cosines, block: Scores) -> Scores:
        """A row for each pair, and a column for each vector of the block."""
        if self.linear is None:
            parts = [cosines(column) for column in self.words.T]
        else:
            parts = [rows[:, :-1] @ block.T + rows[:, -1:] for rows in self.linear.astype(block.dtype).swapaxes(0, 1)]
        return self.formula(*parts) if parts else np.zeros((len(self.words), len(block)), block.dtype)


@dataclass(frozen=True, eq=False)
class Questions:
    """Questions of one section, none of which has a missing word."""

    shown: Term | None
    asked: Term
    answers: Sequence[Sequence[int]]
    """For each pair, the candidates that are right."""
    pairs: Indices
    """Rows of (shown pair, asked pair)."""
    depth: int = 1
    """The lowest rank that matters."""
    own_words_allowed: bool = False
