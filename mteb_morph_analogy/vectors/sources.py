"""Gathering witnesses from a corpus, vector files and encoders, all over the same words."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mteb_morph_analogy import limits
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import Language, check_script
from mteb_morph_analogy.text.files import StrPath
from mteb_morph_analogy.vectors.formats import read_vectors
from mteb_morph_analogy.vectors.frequent import WORDFREQ, frequent_words
from mteb_morph_analogy.vectors.model import DEFAULT_WORDS, Vectors, WordEncoder
from mteb_morph_analogy.vectors.order import is_alphabetical
from mteb_morph_analogy.vectors.vocabulary import aligned, plain_words
from mteb_morph_analogy.vectors.wordlists import read_word_list

DEFAULT_FILE_WORDS = 100_000


def gather(
    language: Language,
    vectors: Sequence[StrPath | Vectors],
    encoders: Sequence[WordEncoder],
    words: StrPath | None,
    size: int | None,
) -> list[Vectors]:
    """The words are those of the list, else of the first vectors, else of wordfreq."""
    if size is not None:
        limits.check_range("the number of words", size, 1, limits.MAX_WORDS)
    limit = size or (DEFAULT_WORDS if encoders else DEFAULT_FILE_WORDS)
    if words is None and vectors:
        listed = _first_words(vectors[0], language, limit)
        witnesses, vectors = [listed], vectors[1:]
    else:
        found = frequent_words(language, limit) if words is None else read_word_list(words)
        if words is not None and len(found.words) > limit and not found.ranked:
            raise InputError(
                f"is in alphabetical order, so its first {limit:,} of {len(found.words):,} words are not the "
                "commonest; give a list with counts, one ranked by frequency, or a shorter one",
                words,
            )
        name = WORDFREQ if words is None else Path(words).name
        no_rows = np.empty((len(found.words), 0), np.float32)
        listed = _plain(Vectors(found.words, no_rows, name, found.counts, name), language, limit)
        witnesses = []
    for source in vectors:
        witnesses.append(
            aligned(source if isinstance(source, Vectors) else read_vectors(source), listed.words, language)
        )
    for encoder in encoders:
        witnesses.append(Vectors(listed.words, encoder.encode_words(listed.words), encoder.name))
    return [replace(witness, counts=listed.counts, word_source=listed.word_source) for witness in witnesses]


def _first_words(source: StrPath | Vectors, language: Language, limit: int) -> Vectors:
    vectors = source if isinstance(source, Vectors) else read_vectors(source, limit)
    if is_alphabetical(vectors.words):
        if vectors.counts is None:
            raise InputError(
                f"the words of {vectors.name} are in alphabetical order, which does not tell the common ones from the "
                "rare; give the vectors in order of frequency, or add a ranked list with --words FILE"
            )
        vectors = vectors.take(np.argsort(-vectors.counts, kind="stable"))
    return _plain(vectors, language, limit)


def _plain(vectors: Vectors, language: Language, limit: int) -> Vectors:
    plain = list(plain_words(vectors.words, language).items())[:limit]
    if not plain:
        raise InputError(f"{vectors.name} holds no plain words, only entries such as {list(vectors.words[:3])}")
    rows, words = zip(*plain, strict=True)
    check_script(words, language, vectors.name)
    return replace(vectors if len(rows) == len(vectors.words) else vectors.take(rows), words=list(words))
