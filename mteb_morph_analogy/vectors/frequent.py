"""A language's most frequent words from the wordfreq package, and those that web text has smuggled in."""

import unicodedata
from collections.abc import Sequence
from itertools import islice
from types import ModuleType

import numpy as np
import regex

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import Language, native_words, normalize, with_final_letter
from mteb_morph_analogy.vectors.wordlists import WordList

WORDFREQ = "wordfreq"
WORDFREQ_CREDIT = {
    "name": WORDFREQ,
    "credit": "Robyn Speer, and the sources that its README names (among them SUBTLEX, OpenSubtitles and Wikipedia)",
    "licence": "CC BY-SA 4.0",
    "period": "up to 2021",
    "genre": "word frequencies from encyclopaedias, subtitles, news, books, the web and social media",
}
_ACCENTS = regex.compile("[\u0300-\u036f\u0901\u0902\u093c]")
_STROKES = str.maketrans("łøđħıیک", "lodhiيك")  # letters that another keyboard replaces by a look-alike


def frequent_words(language: Language, size: int) -> WordList:
    """The commonest words in the language's script, with their frequency per billion."""
    frequencies = _wordfreq().get_frequency_dict(_tag(language))
    spelt: dict[str, float] = {}
    for word, frequency in islice(frequencies.items(), 3 * size):
        # Case folding turned each final sigma into an ordinary one.
        spelt.setdefault(normalize(with_final_letter(word) if word[-1] == "σ" else word), frequency)
    words = list(spelt)
    words = [words[i] for i in native_words(words)[:size]]
    return WordList(words, np.array([round(spelt[word] * 1e9) for word in words], dtype=np.float64))


def intruders(listed: WordList, language: Language) -> set[str]:
    """The words of a web list that are foreign, international (as most names are), or typed without accents."""
    wordfreq = _wordfreq()
    keys = [word.casefold() for word in listed.words]
    others = [
        wordfreq.get_frequency_dict(tag, "small")
        for tag in wordfreq.available_languages("small")
        if tag != _tag(language)
    ]
    elsewhere = np.array([[other.get(key, 0) for key in keys] for other in others]) * 1e9 / listed.counts
    foreign = (elsewhere.max(axis=0) > 8) | (np.count_nonzero(elsewhere > 1 / 3, axis=0) >= 5)
    return {listed.words[row] for row in np.flatnonzero(foreign)} | _unaccented(listed.words)


def _unaccented(words: Sequence[str]) -> set[str]:
    """The words that are a more frequent word less some of its accents.

    >>> _unaccented(["również", "rowniez", "może", "morze"])
    {'rowniez'}
    """
    most_accents: dict[str, int] = {}
    found = set()
    for word in words:
        bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word)).translate(_STROKES)
        accents = len(unicodedata.normalize("NFD", word)) - len(bare) + sum(ord(letter) in _STROKES for letter in word)
        if accents < most_accents.setdefault(bare, accents):
            found.add(word)
    return found


def _tag(language: Language) -> str:
    import langcodes

    tag = langcodes.standardize_tag(language.code, macro=True)
    tag = {"hr": "sh", "sr": "sh", "bs": "sh", "no": "nb"}.get(tag, tag)
    if tag not in _wordfreq().available_languages():
        raise InputError(f"wordfreq has no word list for {language.name}; give --words FILE or --corpus PATH")
    if language.capital_nouns:
        raise InputError(
            f"wordfreq's {language.name} has lost its capitals and its ß; give --words FILE or --corpus PATH"
        )
    return tag


def _wordfreq() -> ModuleType:
    try:
        import wordfreq
    except ImportError:
        raise InputError("an encoder needs words: give --words FILE, or install the `wordfreq` extra") from None
    return wordfreq
