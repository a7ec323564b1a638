"""Gathering the words to induce from, and each source's vectors for them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import Language, check_script
from mteb_morph_analogy.text.files import StrPath
from mteb_morph_analogy.vectors.formats import read_vectors
from mteb_morph_analogy.vectors.frequent import WORDFREQ, frequent_words, listed_frequencies, listed_key
from mteb_morph_analogy.vectors.model import Vectors
from mteb_morph_analogy.vectors.order import is_alphabetical
from mteb_morph_analogy.vectors.vocabulary import aligned, plain_words
from mteb_morph_analogy.vectors.wordlists import read_word_list

DEFAULT_FILE_WORDS = 100_000
_COMMON_WORDS = 2_000


def gather(
    language: Language, vectors: Sequence[StrPath | Vectors], words: StrPath | None, limit: int
) -> tuple[Vectors, list[Vectors]]:
    """The commonest plain words of the list, else of the first vectors, else of wordfreq; and all vectors for them."""
    if words is None and vectors:
        first = vectors[0] if isinstance(vectors[0], Vectors) else read_vectors(vectors[0], limit)
        listed = _plain(_ranked(first), language, limit)
        vectors = [listed, *vectors[1:]]
    else:
        listed = _plain(_word_list(language, words, limit), language, limit)
    found = []
    for source in vectors:
        own = source if isinstance(source, Vectors) else read_vectors(source)
        found.append(replace(aligned(own, listed.words, language), word_source=own.word_source))
    return listed, found


def words_to_encode(language: Language, words: StrPath | None, limit: int) -> Vectors:
    """The commonest plain words of the list, else of wordfreq. A list that is taken whole needs no ranking."""
    return _plain(_word_list(language, words, limit, unranked_up_to=limit), language, limit)


def large_list(language: Language, words: Sequence[str], path: StrPath | None) -> Mapping[str, float] | None:
    """Each form's share of running text in a frequency list: the given one, else wordfreq's if it knows these words."""
    if path is None:
        listed = listed_frequencies(language) or {}
    else:
        found = read_word_list(path)
        if not found.ranked:
            raise InputError("is in alphabetical order and has no counts; give a frequency list", path)
        counts = 1 / np.arange(1, len(found.words) + 1) if found.counts is None else found.counts
        listed = dict[str, float]()
        for word, share in zip(found.words, (counts / counts.sum()).tolist(), strict=True):
            if share:
                key = listed_key(word, language)
                listed[key] = listed.get(key, 0) + share
    common = words[:_COMMON_WORDS]
    if listed and 2 * sum(listed_key(word, language) in listed for word in common) > len(common):
        return listed
    if path is not None:
        raise InputError(f"lacks most of the commonest words; give a frequency list of {language.name}", path)
    return None


def _word_list(language: Language, path: StrPath | None, limit: int, unranked_up_to: int = 0) -> Vectors:
    """The words as vectors without dimensions. An alphabetical list is ranked by wordfreq."""
    found = frequent_words(language, limit) if path is None else read_word_list(path)
    words, counts, name = found.words, found.counts, WORDFREQ if path is None else Path(path).name
    if not found.ranked:
        if listed := large_list(language, words[:: len(words) // _COMMON_WORDS + 1], None):
            words, counts = sorted(words, key=lambda word: -listed.get(listed_key(word, language), 0)), None
        elif len(words) > unranked_up_to:
            raise InputError(
                "is in alphabetical order, which does not tell the common words from the rare; "
                "give a list with counts, or one ranked by frequency",
                path,
            )
    return Vectors(words, np.empty((len(words), 0), np.float32), name, counts, name)


def _ranked(vectors: Vectors) -> Vectors:
    if not is_alphabetical(vectors.words):
        return vectors
    if vectors.counts is None:
        raise InputError(
            f"the words of {vectors.name} are in alphabetical order, which does not tell the common ones from the "
            "rare; give the vectors in order of frequency, or add a ranked list with --words FILE"
        )
    return vectors.take(np.argsort(-vectors.counts, kind="stable"))


def _plain(vectors: Vectors, language: Language, limit: int) -> Vectors:
    plain = list(plain_words(vectors.words, language).items())[:limit]
    if not plain:
        raise InputError(f"{vectors.name} holds no plain words, only entries such as {list(vectors.words[:3])}")
    rows, words = zip(*plain, strict=True)
    check_script(words, language, vectors.name)
    return replace(vectors if len(rows) == len(vectors.words) else vectors.take(rows), words=list(words))
