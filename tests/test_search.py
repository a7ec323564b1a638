"""Every method and control gives the verdicts of a naive float64 loop."""

import threading
import tracemalloc

import numpy as np
import pytest
from scoring_oracle import Oracle, random_case
from threadpoolctl import threadpool_limits

from mteb_morph_analogy.dataset.model import Dataset, Pair, Section
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.scoring import grid, score, search
from mteb_morph_analogy.vectors.model import Vectors

METHODS = ["add", "mul", "centroid", "lrcos"]


def check(dataset, vectors, method, **options):
    oracle = Oracle(vectors)
    result = score(dataset, vectors, method, predictions=True, **options)
    questions = [q for section in dataset.sections for q in oracle.questions(section, method, **options)]
    ranks = [oracle.rank(*question) for question in questions]
    assert np.concatenate([own.credit for own in result.outcomes]).tolist() == [rank == 1 for rank in ranks]
    top = [rank for rank in ranks if rank is not None and rank <= 10]
    assert (result.questions, result.covered) == (len(ranks), len(ranks) - ranks.count(None))
    assert result.accuracy_at_10 == pytest.approx(len(top) / len(ranks))
    assert result.mrr_at_10 == pytest.approx(sum(1 / rank for rank in top) / len(ranks))
    assert result.answer_in_question == sum(right <= own for own, right, _ in questions)

    answers = [answer for own in result.predictions.values() for answer in own]
    for (own, right, scores), rank, answer in zip(questions, ranks, answers, strict=True):
        if rank is None:
            assert answer is None
        elif rank == 1:
            assert answer.lower() in right
        else:
            assert answer.lower() not in own | right
            best = scores[~np.isin(oracle.words, list(own | right))].max()
            assert scores[oracle.spelt.index(answer)] == pytest.approx(best, abs=1e-5)
    return result


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(9))
def test_methods_agree_with_a_naive_loop(method, seed):
    assert 0 < check(*random_case(seed), method).accuracy_at_10 < 1


@pytest.mark.parametrize("seed", range(3))
def test_centroid_with_the_asked_pair(seed):
    check(*random_case(seed), "centroid", include_asked=True)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(20, 23))
def test_verdicts_do_not_depend_on_the_sizes_of_blocks(method, seed, monkeypatch):
    for name, size in {"_GRID_CELLS": 40, "_PASS_CELLS": 100, "_PASS_WORDS": 9, "_WIDEST_BLOCK": 16}.items():
        monkeypatch.setattr(search, name, size)
    monkeypatch.setattr(search, "_CELLS_PER_QUESTION", 2)
    monkeypatch.setattr(search, "_LONE_ROWS", 5)
    monkeypatch.setattr(grid, "_SUMS_AT_ONCE", 30)
    monkeypatch.setattr(grid, "_EXACT_CELLS", 60)
    check(*random_case(seed), method)


@pytest.mark.parametrize("method", ["add", "mul", "centroid"])
@pytest.mark.parametrize("seed", range(3))
def test_controls_agree_with_a_naive_loop(method, seed):
    dataset, vectors = random_case(seed)
    oracle, result = Oracle(vectors), score(dataset, vectors, method, controls=True)
    allowed = nearest = backwards = 0
    for section in dataset.sections:
        asked = section.questions()[:, 1] if method != "centroid" else range(len(section.pairs))
        for (_, right, scores), j in zip(oracle.questions(section, method), asked, strict=True):
            c = section.pairs[j].source
            allowed += oracle.rank(set(), right, scores) == 1
            nearest += scores is not None and oracle.rank({c}, right, oracle.matrix @ oracle.vector[c]) == 1
        turned = [
            Pair(p.target, p.source, tuple(q.source for q in section.pairs if q.target == p.target))
            if p.source in oracle.vector
            else Pair(p.target, p.source)
            for p in section.pairs
        ]
        questions = oracle.questions(Section("reversed", turned, listed=section.listed), method)
        backwards += sum(oracle.rank(*question) == 1 for question in questions)
    found = np.array([result.own_words_allowed, result.no_offset, result.reversed]) * result.questions
    assert found == pytest.approx([allowed, nearest, backwards])


def numbered(matrix, pairs):
    words = [f"w{i}" for i in range(len(matrix))]
    section = Section("all", [Pair(words[2 * i], words[2 * i + 1]) for i in range(pairs)])
    return Dataset("numbered", [section]), Vectors(words, matrix)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("noise", [0, 1e-7])
def test_a_constant_model_scores_nothing(method, noise):
    matrix = 1 + noise * np.random.default_rng(0).normal(size=(500, 384))
    result = score(*numbered(matrix, 20), method, controls=True)
    assert (result.accuracy, result.accuracy_at_10, result.no_offset, result.reversed) == (0, 0, 0, 0)
    assert (result.coverage, result.pairing_consistency, result.offset_concentration) == (1, 0.5, 0)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("value", [0, np.nan])
def test_a_model_without_a_usable_vector_covers_nothing(method, value):
    with pytest.raises(InputError, match="no score"):
        score(*numbered(np.full((8, 4), value), 3), method, controls=True, predictions=True)


@pytest.mark.parametrize(("gap", "correct"), [(0, 0), (5e-7, 0), (3e-6, 1)])
def test_a_tie_within_rounding_is_not_a_win(gap, correct):
    matrix = np.eye(5, 4096)
    matrix[3, 1:4] = 0.5, 0, np.sqrt(0.75)
    matrix[4, 1:5] = 0.5 - gap, 0, 0, np.sqrt(1 - (0.5 - gap) ** 2)
    dataset, vectors = numbered(matrix, 2)
    one = Dataset("one", [Section("one", dataset.sections[0].pairs, listed=np.array([[0, 1]]))])
    assert score(one, vectors).correct == correct


def test_many_dimensions_and_words_that_share_one_vector():
    random = np.random.default_rng(0)
    matrix = random.normal(size=(300, 4096)) + 3
    matrix[1:40:2] = matrix[0:40:2] + matrix[1:40:2] / 3
    matrix[150:] = matrix[3]
    assert 0 < check(*numbered(matrix, 20), "add").accuracy < 1


def test_memory_does_not_grow_with_questions_times_candidates():
    random = np.random.default_rng(0)
    matrix = random.normal(size=(100_000, 16)).astype(np.float32)
    matrix[1:400:2] = matrix[0:400:2] + 0.3
    case = numbered(matrix, 200)
    tracemalloc.start()
    result = score(*case)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.accuracy > 0.9
    assert peak < 80e6  # the words' table alone would take 160 MB


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(3))
def test_two_threads_give_the_result_of_one(method, seed, monkeypatch):
    monkeypatch.setattr(search, "_PAIRS_FOR_LANES", 0)
    monkeypatch.setattr(search, "_WIDEST_BLOCK", 16)
    threads, scan = set(), search._scan
    monkeypatch.setattr(search, "_scan", lambda *args: threads.add(threading.current_thread()) or scan(*args))
    with threadpool_limits(1):
        alone = check(*random_case(seed), method)
    assert threads == {threading.main_thread()}
    with threadpool_limits(2):
        assert check(*random_case(seed), method).correct == alone.correct
    assert len(threads) > 1
