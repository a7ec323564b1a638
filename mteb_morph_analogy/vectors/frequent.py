"""A language's most frequent words from the wordfreq package, and those that web text has smuggled in."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from importlib.util import find_spec
from itertools import islice, repeat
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


@cache
def listed_frequencies(language: Language) -> Mapping[str, float] | None:
    """wordfreq's largest list, commonest first, as shares of running text; None if it or the language is missing.

    It is evidence only: its keys have lost their case and some of their spelling. Look words up by `listed_key`.
    """
    if find_spec("wordfreq") is None or (tag := _tag(language)) not in _wordfreq().available_languages():
        return None
    frequencies: dict[str, float] = {}
    for frequency, words in _bands(tag, "best"):
        frequencies.update(zip(words, repeat(frequency)))
    return frequencies


def listed_key(word: str, language: Language) -> str:
    """How wordfreq's list would spell a word.

    >>> from mteb_morph_analogy.languages import language
    >>> listed_key("Größe", language("deu")), listed_key("λόγος", language("ell")), listed_key("Ђак", language("srp"))
    ('grösse', 'λόγοσ', 'đak')
    """
    return language.lower(word) if word.isascii() else _key_maker(language)(word)


@cache
def _key_maker(language: Language) -> Callable[[str], str]:
    if find_spec("wordfreq") is None:  # then the list is a user's, and is keyed by this function too
        return language.lower
    import langcodes
    from wordfreq.preprocess import preprocess_text

    tag = _tag(language)
    return partial(preprocess_text, language=langcodes.get("sr" if tag == "sh" else tag))


def commonest_by_language(size: int) -> dict[str, dict[str, float]]:
    """The first words of each of wordfreq's lists, by two- or three-letter code."""
    return {
        tag: dict(islice(((word, frequency) for frequency, words in _bands(tag, "small") for word in words), size))
        for tag in sorted(_wordfreq().available_languages("small"))
    }


def _bands(tag: str, size: str) -> Iterator[tuple[float, list[str]]]:
    """Each frequency with its words, commonest first. wordfreq's own look-ups would keep every list in memory."""
    wordfreq = _wordfreq()
    bands = wordfreq.read_cBpack(wordfreq.available_languages(size)[tag])
    return ((wordfreq.cB_to_freq(-centibels), words) for centibels, words in enumerate(bands))


def frequent_words(language: Language, size: int) -> WordList:
    """The commonest words in the language's script, with their frequency per billion."""
    _wordfreq()
    if (frequencies := listed_frequencies(language)) is None:
        raise InputError(f"wordfreq has no word list for {language.name}; give --words FILE or --corpus PATH")
    if language.capital_nouns:
        raise InputError(
            f"wordfreq's {language.name} has lost its capitals and its ß; give --words FILE or --corpus PATH"
        )
    spelt: dict[str, float] = {}
    for word, frequency in islice(frequencies.items(), 3 * size):
        # Case folding turned each final sigma into an ordinary one.
        spelt.setdefault(normalize(with_final_letter(word) if word[-1] == "σ" else word), frequency)
    words = list(spelt)
    words = [words[i] for i in native_words(words)[:size]]
    return WordList(words, np.array([round(spelt[word] * 1e9) for word in words], dtype=np.float64))


def intruders(listed: WordList, language: Language) -> set[str]:
    """The words of a web list that are foreign, international (as most names are), or typed without accents."""
    rows: dict[str, int] = {}
    row_of_word = [rows.setdefault(word.casefold(), len(rows)) for word in listed.words]
    others = [tag for tag in _wordfreq().available_languages("small") if tag != _tag(language)]
    frequencies = np.zeros((len(others), len(rows)))
    for other, tag in zip(frequencies, others, strict=True):
        for frequency, words in _bands(tag, "small"):
            other[[rows[word] for word in filter(rows.__contains__, words)]] = frequency
    elsewhere = frequencies[:, row_of_word] * 1e9 / np.asarray(listed.counts)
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
    return {"hr": "sh", "sr": "sh", "bs": "sh", "sr-Latn": "sh", "no": "nb"}.get(tag, tag)


def _wordfreq() -> ModuleType:
    try:
        import wordfreq
    except ImportError:
        raise InputError("an encoder needs words: give --words FILE, or install the `wordfreq` extra") from None
    return wordfreq
