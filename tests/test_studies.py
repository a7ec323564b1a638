"""The trainers that the studies write out by hand learn what a toy language has to teach."""

import importlib
from pathlib import Path

import numpy as np
import pytest

from mteb_morph_analogy.languages import language
from mteb_morph_analogy.vectors.table import unit
from mteb_morph_analogy.vectors.tokens import tokenize

LETTERS = "abcdefghij"


@pytest.fixture
def studies(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent / "studies")
    return importlib.import_module


def toy(*sentences):
    """Each sentence is a row of word classes. A word is its class and a random letter."""
    random = np.random.default_rng(0)
    kinds = "".join(random.choice(sentences, 6_000))
    letters = random.choice(list(LETTERS), len(kinds))
    return tokenize([" ".join(map(str.__add__, kinds, letters))], language("eng"))


def kept_apart(tokens, matrix, kinds):
    """Among the words of the given classes, the share whose nearest neighbour is of their own."""
    classes = np.array([tokens.spellings[word][0] for word in tokens.words])
    chosen = np.isin(classes, list(kinds))
    cosines = unit(matrix[chosen]) @ unit(matrix[chosen]).T
    np.fill_diagonal(cosines, -1)
    return np.mean(classes[chosen][cosines.argmax(axis=1)] == classes[chosen])


@pytest.mark.parametrize("trainer", ["cwindow", "structured"])
def test_ordered_windows_tell_apart_words_whose_neighbours_differ_only_in_order(studies, monkeypatch, trainer):
    ordered = studies("ordered")
    monkeypatch.setattr(ordered, "SUBSAMPLING", 1.0)  # every word of a toy language is frequent
    with toy("llxrr", "rryll") as tokens:
        trained, untrained = (ordered.train(tokens, tokens.words, trainer, 8, 0, epochs, 3) for epochs in (2, 0))
        assert kept_apart(tokens, trained, "xy") == 1
        assert kept_apart(tokens, untrained, "xy") < 0.8


def test_glove_tells_apart_words_with_different_neighbours(studies):
    glove = studies("glove")
    with toy("llxll", "rryrr") as tokens:
        trained, untrained = (glove.train(tokens, tokens.words, 8, 0, epochs) for epochs in (50, 0))
        assert kept_apart(tokens, trained, "xy") == 1
        assert kept_apart(tokens, untrained, "xy") < 0.8


def test_glove_counts_a_neighbour_as_one_over_its_distance(studies):
    glove = studies("glove")
    text = np.random.default_rng(0).choice(list("abc"), 200).tolist()
    with tokenize([" ".join(text)], language("eng")) as tokens:
        expected = np.zeros((3, 3))
        for i, j in np.ndindex(len(text), len(text)):
            if 0 < abs(i - j) <= glove.WINDOW:
                expected[tokens.spellings.index(text[i]), tokens.spellings.index(text[j])] += 1 / abs(i - j)
        np.testing.assert_allclose(glove.count(tokens, 3).toarray(), expected, rtol=1e-5)
