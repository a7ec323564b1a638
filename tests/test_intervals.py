"""Intervals allow for questions that share pairs."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import ndtr

from mteb_morph_analogy.scoring.intervals import Outcomes, accuracy_interval, difference_interval, spread, t_quantile


@pytest.mark.parametrize("width", [1, 2, 5])
def test_the_variance_is_the_sum_over_questions_with_a_pair_in_common(width):
    random = np.random.default_rng(width)
    pairs = random.integers(40, size=(150, width))
    credit = (random.random(40)[pairs].mean(axis=1) > 0.5).astype(float)
    linked = np.array([[bool(set(one) & set(other)) for one in pairs] for other in pairs])
    residuals = credit - credit.mean()
    expected = residuals @ linked @ residuals / (1 - linked.mean())
    assert expected > residuals @ residuals
    assert spread(Outcomes(credit, pairs)).variance == pytest.approx(expected)


@pytest.mark.parametrize("effect", [0.0, 1.5])
def test_coverage_on_simulated_sections(effect):
    random, pairs = np.random.default_rng(0), np.argwhere(~np.eye(25, dtype=bool))
    levels = np.array([[-0.5, 0.0, 1.0], [-0.8, -0.2, 0.9]])
    truth = ndtr(levels / np.sqrt(1 + effect**2 + (effect / 3) ** 2)).mean(axis=1)
    hits = []
    for _ in range(600):
        shown, asked = random.normal(size=(2, 3, 25)) * effect
        latent = shown[:, pairs[:, 0]] / 3 + asked[:, pairs[:, 1]] + random.normal(size=(2, 3, len(pairs)))
        first, second = 1.0 * (levels[:, :, None] + latent > 0)
        low, high = accuracy_interval([spread(Outcomes(credit, pairs)) for credit in first])
        least, most = difference_interval([spread(Outcomes(credit, pairs)) for credit in first - second])
        hits.append([low <= truth[0] <= high, least <= truth[0] - truth[1] <= most])
    assert np.mean(hits, axis=0) == pytest.approx([0.95, 0.95], abs=0.03)


def test_a_perfect_score_is_only_as_sure_as_its_number_of_pairs():
    pairs = np.argwhere(~np.eye(20, dtype=bool))
    low, high = accuracy_interval([spread(Outcomes(np.ones(len(pairs)), pairs))])
    assert (low, high) == pytest.approx((20 / (20 + 1.96**2), 1), abs=1e-4)


def test_two_pairs_say_next_to_nothing():
    low, high = accuracy_interval([spread(Outcomes(np.array([True, False]), np.array([[0, 1], [1, 0]])))])
    assert low < 0.05 < 0.95 < high


@pytest.mark.parametrize("freedom", [1, 1.01, 1.5, 2, 3.7, 30, 1234.5, 1e6])
def test_students_quantile_is_scipys(freedom):
    assert t_quantile(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-7)
    assert t_quantile(np.inf) == pytest.approx(stats.norm.ppf(0.975), abs=1e-5)
