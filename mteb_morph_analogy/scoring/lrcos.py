"""LRCos's classifiers: logistic regressions that tell a section's targets from its sources and from random words."""

import numpy as np

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.scoring.candidates import Candidates
from mteb_morph_analogy.scoring.questions import Scores

# Of a source, a target and a random word: vecto counts each source four times, and then balances the classes.
_WEIGHTS = (2.4, 3.0, 0.6)
_MODELS_AT_ONCE = 256
_PRECISION = 1e-8
_SEED = 0


def probability(logits: Scores) -> Scores:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def target_classifiers(examples: Indices, candidates: Candidates) -> Scores:
    """Row i holds the weights and intercept that are learnt without example i; the last row is learnt from all.

    Each is what scikit-learn's LogisticRegression converges to with C=1. They are fitted together, by Newton steps
    with one fixed bound on the curvature (Böhning's), which holds for them all.
    """
    count = len(examples)
    random_words = np.random.default_rng(_SEED).integers(len(candidates), size=count)
    vectors = candidates.vectors(np.column_stack([examples, random_words]).ravel()).astype(np.float64)
    basis, coordinates = np.linalg.qr(vectors.T)
    features = np.column_stack([coordinates.T, np.ones(len(vectors))])
    labels, weights = np.tile([0, 1, 0], count), np.tile(_WEIGHTS, count)
    penalty = np.append(np.ones(len(coordinates)), 0)
    inverse = np.linalg.inv(features.T * weights @ features / 4 + np.diag(penalty))

    def fit(start: Scores, left_out: Indices) -> Scores:
        used = weights * (np.arange(count).repeat(3) != left_out[:, None])
        models = ahead = start.repeat(len(left_out), axis=0)
        while True:
            step = ((probability(ahead @ features.T) - labels) * used @ features + ahead * penalty) @ inverse
            models, earlier = ahead - step, models
            if np.abs(step).max() < _PRECISION:
                return models
            # Momentum, except for the models that it has carried uphill.
            ahead = models + 0.5 * (models - earlier) * (np.sum(step * (models - earlier), axis=1) < 0)[:, None]

    whole = fit(np.zeros((1, len(penalty))), np.array([count]))
    parts = [fit(whole, np.arange(i, min(i + _MODELS_AT_ONCE, count))) for i in range(0, count, _MODELS_AT_ONCE)]
    models = np.vstack([*parts, whole])
    return np.column_stack([models[:, :-1] @ basis.T, models[:, -1]])
