"""Sorting a model's words changes no score, or is refused."""

from dataclasses import replace

import numpy as np
import pytest
from gensim.test.utils import datapath

from mteb_morph_analogy import InputError, Vectors, evaluate, induce, load, read_vectors, write_vectors
from mteb_morph_analogy.dataset.model import Dataset, Pair, Relatedness, Section
from mteb_morph_analogy.scoring import request
from mteb_morph_analogy.vectors.glove import glove

PLURALS = Dataset("plurals", [Section("all", [Pair(w, w + "s") for w in ("year", "day", "car", "team", "group")])])


def in_order(vectors, key=None, reverse=False):
    row = {word: i for i, word in enumerate(vectors.words)}
    return vectors.take([row[word] for word in sorted(vectors.words, key=key, reverse=reverse)])


@pytest.fixture(scope="module")
def ranked():
    return glove(5_000)


@pytest.mark.parametrize("method", ["add", "mul", "centroid"])
def test_all_the_words_give_the_same_score_in_any_order(ranked, method, tmp_path):
    write_vectors(in_order(ranked), tmp_path / "sorted.txt")
    test = load(datapath("questions-words.txt"))
    one, other = evaluate(test, ranked, method), evaluate(test, tmp_path / "sorted.txt", method, limit=5_000)
    assert (one.correct, one.covered, one.mrr_at_10) == (other.correct, other.covered, other.mrr_at_10)


@pytest.mark.parametrize("name", [None, "sorted.txt", "sorted.bin", "sorted.npz"])
@pytest.mark.parametrize("reverse", [False, True])
def test_an_alphabetical_list_is_never_cut(ranked, name, reverse, tmp_path, monkeypatch):
    model = in_order(ranked, reverse=reverse)
    if name:
        write_vectors(model, tmp_path / name)
        model = tmp_path / name
    with pytest.raises(InputError, match=r"alphabetical.*first 3,000"):
        evaluate(PLURALS, model, limit=3_000)
    monkeypatch.setattr(request, "DEFAULT_LIMIT", 4_999)
    with pytest.raises(InputError, match=r"alphabetical.*first 4,999"):
        evaluate(PLURALS, model)
    assert evaluate(PLURALS, model, candidates=ranked.words).correct == evaluate(PLURALS, ranked).correct


@pytest.mark.parametrize("key", [None, lambda word: "".join(filter(str.isalnum, word))])
@pytest.mark.parametrize("limit", [100, 1_000, 3_000, 10_000])
def test_the_numbers_and_signs_that_open_a_sorted_file_are_noticed(glove_100k, key, limit, tmp_path):
    write_vectors(in_order(Vectors(*glove_100k), key).take(range(limit + 1)), tmp_path / "sorted.npz")
    with pytest.raises(InputError, match="alphabetical"):
        read_vectors(tmp_path / "sorted.npz", limit)


def test_an_encoders_alphabetical_candidates_are_never_cut(ranked):
    with pytest.raises(InputError, match="alphabetical"):
        evaluate(PLURALS, "char-ngrams", candidates=sorted(ranked.words), limit=4_000)


def test_the_alphabet_does_not_choose_among_letter_cases(ranked):
    cased = Vectors([*ranked.words, "Car", "TEAM"], np.vstack([ranked.matrix, -ranked.matrix[:2]]))
    with pytest.raises(InputError, match="'Car' and 'car'"):
        evaluate(PLURALS, in_order(cased))
    for options in ({"case_sensitive": True}, {"candidates": ranked.words}):
        assert evaluate(PLURALS, in_order(cased), **options).correct == evaluate(PLURALS, cased, **options).correct
    with pytest.raises(InputError, match="should stand for 'Team'"):
        evaluate(PLURALS, in_order(cased), candidates=["Team", "teams", "car", "cars"])


def test_an_encoder_takes_an_alphabetical_test_with_both_cases(ranked):
    words = sorted([*ranked.words[1000:1199], ranked.words[1100].upper()], key=str.lower)
    test = Relatedness("sorted", list(zip(words[::2], words[1::2], strict=True)), list(range(100)))
    assert evaluate(test, "char-ngrams").covered == 100


def test_lrcos_needs_a_ranking_or_stated_candidates(ranked):
    with pytest.raises(InputError, match="--candidates"):
        evaluate(PLURALS, in_order(ranked), "lrcos")
    stated = evaluate(PLURALS, in_order(ranked), "lrcos", candidates=ranked.words)
    assert stated.mrr_at_10 == evaluate(PLURALS, ranked, "lrcos").mrr_at_10


def test_places_in_the_alphabet_make_no_frequency_bands(ranked):
    dataset = replace(PLURALS, vocabulary=ranked.words, frequencies=np.arange(1.0, 5_001), info={"frequency": "rank"})
    assert len(evaluate(dataset, ranked).bands) == 5
    assert evaluate(replace(dataset, vocabulary=sorted(ranked.words)), ranked).bands is None


def test_generation_takes_no_ranks_from_the_alphabet(ranked):
    with pytest.raises(InputError, match=r"alphabetical.*--words"):
        induce("eng", vectors=in_order(ranked))
