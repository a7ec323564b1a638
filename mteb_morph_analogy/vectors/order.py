"""Telling a list in alphabetical order from one that is ranked by frequency."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.files import StrPath

_SAMPLE = 2000
"""Evenly spaced words that stand for a long list."""
_EXPLAINED = 0.5
"""The share of the variance in position that first letters must explain. It is about 1 in a sorted list, 0.6 with a
fifth of the words out of place, and under 0.1 in a ranked one, even if its ties are sorted, as wordfreq's are."""
_FEWEST_WORDS = 6
"""Five words are in order, one way or the other, once in 60 times by chance; six once in 360."""
_FEWEST_REPEATS = 30
"""With fewer words that repeat a first letter, the share explained is mostly noise."""
_SHORTEST_HEAD = 200


def is_alphabetical(words: Sequence[str]) -> bool:
    """Whether the words are mostly sorted, in either direction and by any language's rules.

    No collation is assumed: under all of them, words that begin alike stand together. The first half, quarter and
    eighth of the list are tried too, which finds sorted lists that were joined end to end.
    """
    if len(words) < _FEWEST_WORDS:
        return False
    heads = [len(words) // part for part in (2, 4, 8) if len(words) // part >= _SHORTEST_HEAD]
    for size in (len(words), *heads):
        sample = [words[i] for i in np.linspace(0, size - 1, min(size, _SAMPLE), dtype=int)]
        spellings = [letters for word in sample if (letters := "".join(filter(str.isalpha, word)))]
        if _is_sorted(spellings) or _explained_by_beginnings(spellings) > _EXPLAINED:
            return True
    return False


def begins_alphabetically(words: Sequence[str]) -> bool:
    """The same for a list's first words, which in a large sorted list are thousands of signs and numbers."""
    if is_alphabetical(words):
        return True
    if len(words) < _FEWEST_WORDS:
        return False
    sample = [words[i] for i in np.linspace(0, len(words) - 1, min(len(words), _SAMPLE), dtype=int)]
    if 2 * sum(word[:1].isalpha() for word in sample) > len(sample):
        return False
    if sample == sorted(sample):
        return True
    # Some collations pass over punctuation. A prefix that all words share, as in /c/en/cat, proves nothing.
    initials = ["".join(filter(str.isalnum, word))[:1] for word in sample]
    return initials == sorted(initials) and not initials[0].isalpha()


def check_cut(words: Sequence[str], limit: int | None, source: StrPath) -> None:
    """Refuse to take the first `limit` words for the commonest, if that leaves some out and they are sorted."""
    if limit is not None and len(words) > limit and begins_alphabetically(words):
        raise InputError(
            f"is in alphabetical order, so its first {limit:,} words are not the commonest. Give it in order of "
            "frequency; or list the words to use (evaluate --candidates FILE, generate --words FILE); "
            "or raise --limit to evaluate on them all",
            source,
        )


def _is_sorted(words: list[str]) -> bool:
    """The test for a list that is too short to repeat its first letters."""
    folded = [word.casefold() for word in words]
    return len(set(folded)) >= _FEWEST_WORDS and any(
        keys in (sorted(keys), sorted(keys, reverse=True)) for keys in (words, folded)
    )


def _explained_by_beginnings(words: list[str]) -> float:
    """How well a word's beginning predicts its position: the adjusted R² of a one-way analysis of variance."""
    groups = _group_by_beginning(words, list(range(len(words))), 1)
    repeats = len(words) - len(groups)
    if repeats < _FEWEST_REPEATS:
        return 0.0
    within = sum(len(group) * np.var(group) for group in groups if len(group) > 1) / repeats
    return float(1 - within / np.var(np.arange(len(words)), ddof=1))


def _group_by_beginning(words: list[str], positions: list[int], length: int) -> list[list[int]]:
    """Positions by first letter. A beginning that a quarter of the words share, such as Arabic al-, is lengthened."""
    by_beginning = defaultdict(list)
    for position in positions:
        by_beginning[words[position][:length]].append(position)
    groups = []
    for beginning, group in by_beginning.items():
        if 4 * len(group) > len(words) and len(beginning) == length < 20:
            groups += _group_by_beginning(words, group, length + 1)
        else:
            groups.append(group)
    return groups
