"""Scoring takes a model's words to be ranked by frequency. An alphabetical list must not give another score."""

from collections.abc import Sequence

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.scoring.lookup import MISSING, Lookup
from mteb_morph_analogy.vectors.model import Vectors


def check_unranked(
    vectors: Vectors, method: str, asked: Sequence[str], stated: Sequence[str] | None, lookup: Lookup
) -> None:
    """Refuse such a list where it would choose the random words of LRCos, or among a word's letter cases.

    `asked` are the questions' words, `stated` the candidates if they are fixed, and `lookup` is over the model's words.
    """
    problem = f"the words of {vectors.name} are in alphabetical order"
    if method == "lrcos" and stated is None:
        raise InputError(
            f"{problem}, and LRCos draws its random words by their rank. "
            "Give the vectors in order of frequency, or fix the words with --candidates FILE"
        )
    own = set(vectors.words)
    if own <= set(asked):
        return  # as an encoder's are: the order is the test's own
    for word in asked if stated is None else (word for word in stated if word not in own):
        if (row := lookup.find(word)) != MISSING and len(rows := lookup.spellings(row)) > 1:
            spellings = " and ".join(repr(vectors.words[row]) for row in rows)
            raise InputError(
                f"{problem}, so it is unknown which of {spellings} is the commonest, and should stand for {word!r}. "
                "Give the vectors in order of frequency, or add --case-sensitive"
            )
