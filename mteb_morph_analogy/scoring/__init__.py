"""One exact search, the methods on top of it, their controls and intervals."""

from mteb_morph_analogy.scoring.comparison import combine, compare_results
from mteb_morph_analogy.scoring.request import METHODS, score, words_to_encode
from mteb_morph_analogy.scoring.results import Comparison, Comparisons, Correlation, Result

__all__ = [
    "METHODS",
    "Comparison",
    "Comparisons",
    "Correlation",
    "Result",
    "combine",
    "compare_results",
    "score",
    "words_to_encode",
]
