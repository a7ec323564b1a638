"""How a test's words are found among a model's."""

import numpy as np
import pytest

from mteb_morph_analogy.dataset.model import Dataset, Pair, Section
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import language
from mteb_morph_analogy.scoring import score
from mteb_morph_analogy.scoring.lookup import MISSING, Lookup
from mteb_morph_analogy.vectors.model import Vectors


@pytest.mark.parametrize(
    ("words", "code", "word", "expected"),
    [
        (["paris", "Paris"], None, "Paris", "paris"),
        (["straße"], None, "STRASSE", "straße"),
        (["STRASSE"], None, "Straße", "STRASSE"),
        (["straße"], None, "STRAẞE", "straße"),
        (["Masse", "Maße"], None, "maße", "Maße"),
        (["masse", "straße"], None, "Maße", None),
        (["maße"], None, "Masse", None),
        (["strasse", "gross"], None, "Straße", "strasse"),
        (["οδος"], None, "ΟΔΟΣ", "οδος"),
        (["οδοσ"], None, "οδος", "οδοσ"),
        (["istanbul"], None, "İstanbul", "istanbul"),
        (["i\u0307stanbul"], "tur", "İstanbul", "i\u0307stanbul"),
        (["ırmak"], None, "Irmak", "ırmak"),
        (["sik", "sık"], "tur", "SIK", "sık"),
        (["sık", "sik"], "tur", "SİK", "sik"),
        (["sik"], "tur", "SIK", None),
        (["sik"], None, "sık", None),
        (["cafe\u0301"], None, "Café", "cafe\u0301"),
        (["cafe"], None, "café", None),
        (["כלב"], None, "\u200fכֶּלֶב", "כלב"),
        (["כֶּלֶב"], None, "כלב", "כֶּלֶב"),
        (["كَتَبَ", "كُتِبَ"], None, "كُتِبَ", "كُتِبَ"),
        (["two\nlines", "One"], None, "one", "One"),
        ([], None, "", None),
    ],
)
def test_find(words, code, word, expected):
    row = Lookup(words, code and language(code)).find(word)
    assert (None if row == MISSING else words[row]) == expected


def test_case_can_be_made_to_matter():
    lookup = Lookup(["paris", "Paris", "straße"], case_sensitive=True)
    assert [lookup.find(word) for word in ("Paris", "PARIS", "STRASSE")] == [1, MISSING, MISSING]
    assert lookup.spellings(0) == [0]


def test_capitals_without_eszett_are_a_spelling_of_the_word():
    assert Lookup(["Maße", "Masse", "MASSE", "maße"]).spellings(0) == [0, 3, 2]


@pytest.mark.parametrize(
    ("words", "stated", "expected"),
    [
        (["essen", "Essen"], ["Essen", "essen"], [1, 0]),
        (["essen"], ["Essen", "essen"], [MISSING, 0]),
        (["masse"], ["Maße", "Masse"], [MISSING, 0]),
        (["masse", "maße"], ["Maße", "Masse"], [1, 0]),
        (["STRASSE", "haus"], ["Haus", "Straße", "Baum"], [1, 0, MISSING]),
    ],
)
def test_each_stated_candidate_gets_a_vector_of_its_own(words, stated, expected):
    assert Lookup(words).assign(stated) == expected


def test_a_generated_dataset_finds_its_candidates_anywhere_in_the_file_and_has_no_others():
    filler = [f"x{i}" for i in range(300_000)]
    matrix = np.tile(np.float32([0, 1, 1]), (300_005, 1))
    matrix[-5:] = [[1, 0, 0], [1, 0, 1], [0, 1, 0], [0, 1, 0.8], [0, -1, 0]]
    vectors = Vectors([*filler, "haus", "häuser", "baum", "bäume", "maus"], matrix)
    sections = [Section("plural", [Pair("Haus", "Häuser"), Pair("Baum", "Bäume"), Pair("Maus", "Mäuse")])]
    result = score(Dataset("d", sections, "deu", ["Haus", "Häuser", "Baum", "Bäume", "Maus", "Mäuse"]), vectors)
    assert (result.correct, result.covered, result.questions, result.candidates) == (2, 2, 6, 5)

    with pytest.raises(InputError, match="no score"):  # an analogy file gets only the first 300,000 words
        score(Dataset("d", sections), vectors)
