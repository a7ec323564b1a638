"""How often the 95% intervals cover the truth on simulated data.

    python benchmarks/intervals.py [--runs 1000]

A question is right when its section's level, its pairs' effects and its own noise add up to more than zero. All are
normal, so the true accuracy is known. Beside ours stand the two usual intervals for one model's analogy accuracy: the
one that takes questions to be independent, and a bootstrap over each section's pairs.
"""

import argparse

import numpy as np
from scipy.special import ndtr

from mteb_morph_analogy.cli.printing import print_table
from mteb_morph_analogy.scoring.intervals import Outcomes, accuracy_interval, difference_interval, spread


def every_question(random, pairs):
    return np.argwhere(~np.eye(pairs, dtype=bool))


def some_questions(random, pairs):
    return random.permutation(every_question(random, pairs))[: 5 * pairs]


def one_for_each_pair(random, pairs):
    return np.arange(pairs)[:, None]


def contrasts(random, pairs):
    """Five pairs to a question, and each pair in ten questions."""
    return np.concatenate([random.permutation(pairs) for _ in range(10)]).reshape(-1, 5)


# The questions, sections, pairs in each, their mean level, and the effect of a pair in each place of a question.
SETTINGS = {
    "20 sections of 40 pairs": (every_question, 20, 40, 0.0, (0.5, 1.5)),
    "one section of 30 pairs": (every_question, 1, 30, 0.0, (0.5, 1.5)),
    "5 sections of 10 pairs": (every_question, 5, 10, 0.0, (0.5, 1.5)),
    "high accuracy": (every_question, 10, 40, 3.5, (0.5, 1.5)),
    "low accuracy": (every_question, 10, 40, -3.0, (0.5, 1.5)),
    "pairs matter little": (every_question, 10, 30, 0.0, (0.1, 0.1)),
    "pairs do not matter": (every_question, 10, 30, 0.0, (0.0, 0.0)),
    "listed questions": (some_questions, 10, 40, 0.0, (0.5, 1.5)),
    "centroid": (one_for_each_pair, 10, 40, 0.5, (1.0,)),
    "contrasts": (contrasts, 4, 100, 0.5, (1.0, 1.0, 0.3, 0.3, 0.3)),
}


def simulate(random, questions, sections, pairs, level, effects):
    """Two models' outcomes, whose pairs' effects are correlated, and their true accuracies."""
    levels = level + (np.linspace(-1, 1, sections) if sections > 1 else np.zeros(1)) + np.array([[0.0], [-0.2]])
    models = [], []
    for section in range(sections):
        used = questions(random, pairs)
        shared = random.normal(size=(pairs, len(effects)))
        for outcomes, own in zip(models, levels[:, section], strict=True):
            effect = (0.8 * shared + 0.6 * random.normal(size=shared.shape)) * effects
            latent = own + effect[used, np.arange(len(effects))].sum(axis=1) + random.normal(size=len(used))
            outcomes.append(Outcomes(latent > 0, used))
    return models, ndtr(levels / np.sqrt(1 + np.sum(np.square(effects)))).mean(axis=1)


def independent_questions(outcomes):
    credit = np.concatenate([own.credit for own in outcomes])
    return credit.mean() + np.array([-1.96, 1.96]) * credit.std() / np.sqrt(len(credit))


def pair_bootstrap(random, outcomes, pairs):
    means = []
    for credit, used in outcomes:
        drawn = random.multinomial(pairs, np.full(pairs, 1 / pairs), size=200).astype(float)
        right, asked = np.zeros((2, pairs, pairs))
        right[*used.T], asked[*used.T] = credit, 1
        means.append((drawn @ right * drawn).sum(axis=1) / (drawn @ asked * drawn).sum(axis=1))
    return np.quantile(np.mean(means, axis=0), [0.025, 0.975])


def coverage(setting, runs):
    random, hits = np.random.default_rng(0), []
    for _ in range(runs):
        (first, second), truth = simulate(random, *setting)
        leads = [Outcomes(one.credit - 1.0 * other.credit, one.pairs) for one, other in zip(first, second, strict=True)]
        intervals = [
            (accuracy_interval([spread(own) for own in first]), truth[0]),
            (difference_interval([spread(own) for own in leads]), truth[0] - truth[1]),
            (independent_questions(first), truth[0]),
        ]
        if len(setting[-1]) == 2:
            intervals.append((pair_bootstrap(random, first, setting[2]), truth[0]))
        hits.append([low <= true <= high for (low, high), true in intervals])
    return np.mean(hits, axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs
    rows = [
        [name, *(f"{share:.1%}" for share in coverage(setting, runs)), ""][:5] for name, setting in SETTINGS.items()
    ]
    print_table(("", "accuracy", "paired difference", "independent questions", "pair bootstrap"), rows)


if __name__ == "__main__":
    main()
