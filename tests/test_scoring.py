"""What a result holds, for each kind of test."""

import json
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from scoring_oracle import random_case
from sklearn.metrics import roc_auc_score

from mteb_morph_analogy.arrays import unit
from mteb_morph_analogy.dataset.model import Dataset, Pair, Relatedness, Section
from mteb_morph_analogy.dataset.store import content_hash
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.scoring import compare_results, score
from mteb_morph_analogy.vectors.model import Vectors
from mteb_morph_analogy.vectors.ngrams import CharNgrams


def planted(noise, pairs=30, seed=0):
    """One section whose targets are their sources plus one offset and noise; later words are rarer."""
    random = np.random.default_rng(seed)
    matrix = random.normal(size=(400, 24))
    noise = np.reshape(noise, (-1, 1)) * matrix[1 : 2 * pairs : 2]
    matrix[1 : 2 * pairs : 2] = matrix[: 2 * pairs : 2] + random.normal(size=24) + noise
    words = [f"w{i}" for i in range(len(matrix))]
    section = Section("planted", [Pair(words[2 * i], words[2 * i + 1]) for i in range(pairs)])
    return Dataset("planted", [section], "eng", words, np.arange(400.0, 0, -1)), Vectors(words, matrix, "owner/model")


def test_a_stored_result_is_small_plain_and_repeatable():
    dataset, vectors = planted(1.0)
    dataset = replace(dataset, info={"witnesses": ["owner/model"], "skipped": [3, 9]})
    figures = score(dataset, vectors, predictions=True).to_dict()
    assert json.loads(json.dumps(figures, allow_nan=False)) == figures == score(dataset, vectors).to_dict()
    assert len(json.dumps(figures)) < 4000
    expected = {"method": "add", "model": "owner/model", "dataset": "planted", "language": "eng", "candidates": 400}
    expected |= {"content_hash": content_hash(dataset), "witness": True, "skipped_lines": 2, "questions": 870}
    assert expected.items() <= figures.items()
    assert figures["interval"][0] < figures["accuracy"] == figures["correct"] / 870 < figures["interval"][1]
    assert not score(dataset, replace(vectors, name="owner/other")).witness


def test_sampled_errors_are_among_the_predictions():
    dataset, vectors = planted(1.0)
    result, section = score(dataset, vectors, predictions=True), dataset.sections[0]
    asked = [(*section.pairs[i][:2], *section.pairs[j][:2]) for i, j in section.questions()]
    answers = dict(zip(asked, result.predictions["planted"], strict=True))
    assert len(result.errors) == 12
    for error in result.errors:
        assert answers[*error.question, error.expected] == error.answered != error.expected


@pytest.mark.parametrize("method", ["add", "centroid"])
def test_bands_run_from_rare_to_common_whether_by_count_or_by_rank(method):
    dataset, vectors = planted([0.0] * 15 + [30.0] * 15)
    by_count = score(dataset, vectors, method)
    by_rank = score(replace(dataset, frequencies=np.arange(1.0, 401), info={"frequency": "rank"}), vectors, method)
    assert [band.accuracy for band in by_count.bands] == [band.accuracy for band in by_rank.bands]
    assert by_count.bands[0].accuracy < 0.1 < 0.6 < by_count.bands[4].accuracy
    assert by_count.bands[0].frequency < by_count.bands[4].frequency
    assert np.mean([band.accuracy for band in by_count.bands]) == pytest.approx(by_count.accuracy)
    assert "bands" not in score(*random_case(0)).to_dict()


def test_one_pair_can_only_be_answered_if_it_leaks_into_the_centroid():
    case = planted(5.0, pairs=1)
    with pytest.raises(InputError, match="no section has two pairs"):
        score(*case, "centroid")
    assert score(*case, "centroid", include_asked=True).accuracy == 1


@pytest.mark.parametrize("noise", [0.3, 1.5, 50])
def test_offset_measures_agree_with_their_definitions(noise):
    dataset, vectors = planted(noise)
    sources, targets = unit(vectors.matrix[:60:2]), unit(vectors.matrix[1:60:2])

    def cosines(targets):
        return [x @ y for x, y in combinations(unit(targets - sources), 2)]

    true, orders = cosines(targets), (np.random.default_rng(seed).permutation(30) for seed in range(120))
    shuffled = [cosines(targets[order]) for order in orders if not np.any(order == np.arange(30))]
    areas = [roc_auc_score([1] * len(true) + [0] * len(true), true + others) for others in shuffled]
    result = score(dataset, vectors)
    assert result.offset_concentration == pytest.approx(np.mean(true), abs=1e-5)
    assert result.pairing_consistency == pytest.approx(np.mean(areas), abs=0.015)


def relatedness_case(noise):
    random = np.random.default_rng(0)
    matrix = unit(random.normal(size=(200, 8)))
    cosines = np.sum(matrix[::2] * matrix[1::2], axis=1)
    ratings = (3 * cosines + random.normal(size=100) / 2).round().tolist()
    test = Relatedness("rated", [(f"w{i}", f"W{i + 1}") for i in range(0, 200, 2)], ratings)
    return test, Vectors([f"w{i}" for i in range(200)], matrix + noise * random.normal(size=matrix.shape)), cosines


def test_relatedness_agrees_with_scipy_on_the_covered_pairs():
    test, vectors, cosines = relatedness_case(0)
    result = score(test, vectors, limit=180)
    assert (result.covered, result.questions) == (90, 100)
    assert result.spearman_covered == pytest.approx(stats.spearmanr(cosines[:90], test.ratings[:90])[0])
    assert result.pearson == pytest.approx(stats.pearsonr(cosines[:90], test.ratings[:90])[0], abs=1e-6)
    assert result.interval[0] < result.spearman < result.interval[1]


def test_a_constant_model_has_no_correlation():
    test, vectors, _ = relatedness_case(0)
    result = score(test, Vectors(vectors.words, 1 + 1e-7 * vectors.matrix))
    assert (result.spearman, result.pearson, result.coverage) == (0, 0, 1)


@pytest.mark.parametrize("case", [planted, relatedness_case])
def test_a_paired_comparison_tells_the_better_model_and_no_other(case):
    good, bad = (score(*case(noise)[:2]) for noise in (0.3, 2.0))
    lead, same = compare_results(good, bad), compare_results(good, good)
    assert lead.significant
    assert 0 < lead.interval[0] < lead.difference < lead.interval[1]
    assert compare_results(bad, good).difference == -lead.difference
    assert (same.difference, same.significant) == (0, False)


def test_only_results_on_the_same_questions_compare():
    case = planted(1.0)
    for other in (score(*case, "centroid"), score(*planted(1.0, pairs=29))):
        with pytest.raises(InputError, match="different questions"):
            compare_results(score(*case), other)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "3cosadd"}, "choose from add, mul"),
        ({"method": "contrast"}, "no contrast questions"),
        ({"include_asked": True}, "only the centroid"),
        ({"limit": 0}, "at least 1"),
        ({"candidates": []}, "empty"),
        ({"language": "Turkish"}, "not a language code"),
    ],
)
def test_impossible_requests(options, message):
    with pytest.raises(InputError, match=message):
        score(*planted(1.0), **options)


def test_a_test_without_questions_or_with_an_analogy_method_is_refused():
    with pytest.raises(InputError, match="at least two pairs"):
        score(*planted(1.0, pairs=1))
    with pytest.raises(InputError, match="leave the method out"):
        score(*relatedness_case(0)[:2], "mul")


def test_ngrams_are_the_same_in_every_process_and_follow_spelling():
    words = ["walk", "walked", "Walk", "כלב", ""]
    code = f"from mteb_morph_analogy.vectors.ngrams import *; print(CharNgrams().encode_words({words!a}).tolist())"
    matrix = CharNgrams().encode_words(words)
    assert json.loads(subprocess.check_output([sys.executable, "-c", code])) == matrix.tolist()
    cosines = unit(matrix) @ unit(matrix)[0]
    assert cosines[1:4] == pytest.approx([9 / np.sqrt(12 * 18), 1, 0], abs=0.1)
    assert CharNgrams().encode_words([]).shape == (0, 1024)
