"""The studies' own trainers learn a toy language, and their figures are worked out rightly."""

import importlib
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mteb_morph_analogy import Vectors, load
from mteb_morph_analogy.arrays import unit
from mteb_morph_analogy.languages import language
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


def test_the_kept_correlations_follow_from_the_kept_accuracies(studies):
    validity = studies("validity")
    results = Path(validity.__file__).parent / "results"
    totals = pd.read_csv(results / "validity-accuracy.csv", index_col=["test", "seed"])
    kept = pd.read_csv(results / "validity-correlations.csv", index_col="measure").T
    # Accuracies are kept to four places, which can tie two models and so move Spearman's correlation.
    found = validity.correlations(totals)
    np.testing.assert_allclose(found.filter(like="pearson"), kept.filter(like="pearson"), atol=2e-3)


def test_centroid_ease_leaves_the_asked_pair_out(studies, tmp_path):
    pairs = [("big", "bigger"), ("old", "older"), ("new", "newer")]
    lines = [" ".join(shown + asked) for shown, asked in permutations(pairs, 2)]
    (tmp_path / "questions.txt").write_text("\n".join([": comparatives", *lines]), encoding="utf-8")
    words = [word for pair in pairs for word in pair]
    matrix = unit(np.random.default_rng(0).standard_normal((6, 8), np.float32))
    table = studies("centroid").ease(load(tmp_path / "questions.txt"), Vectors(words, matrix), words)
    big, bigger, old, older, new, newer = matrix
    row = table.loc["big bigger new newer"]
    assert row["related"] == pytest.approx(big @ new, abs=1e-6)
    assert row["ease"] == pytest.approx(unit(bigger - big + new) @ newer, abs=1e-6)
    assert row["centroid ease"] == pytest.approx(unit((bigger - big + older - old) / 2 + new) @ newer, abs=1e-6)
