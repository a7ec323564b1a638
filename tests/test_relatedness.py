"""Relatedness is scored over all pairs, so that a model gains nothing by lacking words."""

from dataclasses import replace

import numpy as np
import pytest
from gensim.test.utils import datapath
from scipy import stats

from mteb_morph_analogy import Vectors, compare, evaluate, load
from mteb_morph_analogy.dataset.model import Relatedness
from mteb_morph_analogy.report.scores import as_score


def with_cosines(cosines, ratings):
    """A test, and a model that gives its pairs these cosines. NaN stands for a missing word."""
    words = [f"w{i}" for i in range(len(cosines))]
    matrix = np.column_stack([[1, *cosines], np.sqrt(1 - np.square([1, *cosines]))])
    return Relatedness("rated", [("w", word) for word in words], list(ratings)), Vectors(["w", *words], matrix)


def test_uncovered_pairs_are_tied_at_the_middle_rank():
    result = evaluate(*with_cosines([0.1, np.nan, 0.5, 0.3, np.nan, 0.9, 0.7], [1, 7, 3, 3, 2, 5, 6]))
    assert result.spearman == pytest.approx(np.corrcoef([1, 3, 3, 2, 3, 5, 4], [1, 7, 3.5, 3.5, 2, 5, 6])[0, 1])
    assert result.spearman_covered == pytest.approx(stats.spearmanr([1, 5, 3, 9, 7], [1, 3, 3, 5, 6])[0])
    assert result.cosines[1] is None


def test_gloves_first_words_do_not_outrank_the_whole(glove_100k):
    few, whole = (evaluate(datapath("wordsim353.tsv"), glove_100k, limit=limit) for limit in (3_000, None))
    assert few.spearman_covered > whole.spearman_covered == pytest.approx(whole.spearman)
    assert few.spearman < whole.spearman - 0.1


@pytest.mark.parametrize("share", [0.05, 0.2, 0.6])
@pytest.mark.parametrize("model", ["glove", "perfect", "right only by halves"])
def test_dropping_words_never_lifts_the_score_in_expectation(glove_100k, model, share):
    ratings = np.linspace(-0.9, 0.9, 200)
    if model == "glove":
        test, vectors = load(datapath("wordsim353.tsv")), Vectors(*glove_100k)
        asked = {word.lower() for pair in test.pairs for word in pair}
        vectors = vectors.take([row for row, word in enumerate(vectors.words) if word in asked])
    else:
        test, vectors = with_cosines(ratings if model == "perfect" else np.sign(ratings) - ratings, ratings)
    random, rows = np.random.default_rng(0), np.arange(1, len(vectors.words))
    scores = [evaluate(test, vectors.take([0, *rows[random.random(len(rows)) > share]])).spearman for _ in range(30)]
    assert 0 < np.mean(scores) < evaluate(test, vectors).spearman


def test_the_interval_of_a_lead_is_a_jackknifes():
    random = np.random.default_rng(0)
    truth = random.normal(size=300)
    ratings = (2 * truth + random.normal(size=300)).round()
    cosines = np.tanh((truth + random.normal(size=(2, 300)) * [[0.5], [1.0]]) / 3)
    cosines[0, :60] = np.nan
    (test, first), (_, second) = (with_cosines(own, ratings) for own in cosines)

    def lead(sample):
        ranks = stats.rankdata(cosines[:, sample], axis=1, nan_policy="omit")
        ranks = np.nan_to_num(ranks - np.nanmean(ranks, axis=1, keepdims=True))
        return np.subtract(*np.corrcoef(stats.rankdata(ratings[sample]), ranks)[0, 1:])

    found = compare(test, first, second)
    assert found.difference == pytest.approx(lead(np.arange(300)), abs=1e-4)
    left_out = [lead(np.delete(np.arange(300), i)) for i in range(300)]
    assert np.ptp(found.interval) == pytest.approx(2 * 1.96 * np.std(left_out) * 299**0.5, rel=0.02)


@pytest.mark.parametrize(("missing", "apart"), [(0.2, False), (np.nan, True)])
def test_a_stored_score_on_covered_pairs_is_kept_apart_from_those_on_all(missing, apart):
    result = evaluate(*with_cosines([0.1, missing, 0.5, 0.3, 0.9], [1, 7, 3, 2, 5]))
    stored = replace(result, spearman=result.spearman_covered, spearman_covered=None).to_dict()
    old, new = as_score(stored, "old.json"), as_score(result.to_dict(), "new.json")
    assert old.value == pytest.approx(result.spearman_covered)
    assert (old.conditions, new.conditions) == (" (covered pairs only)" * apart, "")
