"""Score the bundled contrasts by cues that must not help: python tasks/controls.py CACHE [LANGUAGE...]

CACHE is that of tasks/build.py. Chance is 50%.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
from build import LABSE, encoded

from mteb_morph_analogy import Dataset, evaluate, load
from mteb_morph_analogy.arrays import unit
from mteb_morph_analogy.dataset.manifest import bundled_languages
from mteb_morph_analogy.dataset.model import Pair


def accuracy(dataset: Dataset, liking: Callable[[Pair, Pair], float]) -> float:
    """Of picking the option that is liked best, given the shown pair. Ties share the credit."""
    likings = np.array([[liking(q.shown, option) for option in q.options] for q in dataset.contrasts])
    firsts = likings == likings.max(axis=1, keepdims=True)
    return float((firsts[np.arange(len(firsts)), [q.answer for q in dataset.contrasts]] / firsts.sum(axis=1)).mean())


def controls(dataset: Dataset, cache: Path) -> dict[str, float]:
    words = list(dataset.vocabulary)
    commonness = dict(zip(words, np.log(dataset.frequencies), strict=True))
    vectors = dict(zip(words, unit(encoded(LABSE, words, cache / dataset.name).matrix), strict=True))

    def nearest_in(measure: Callable[[str], float]) -> float:
        return accuracy(
            dataset, lambda shown, option: -abs(sum(map(measure, shown[:2])) - sum(map(measure, option[:2])))
        )

    return {
        "N-grams": evaluate(dataset, "char-ngrams", "contrast").accuracy,
        "Length": nearest_in(len),
        "Frequency": nearest_in(commonness.__getitem__),
        "Closest pair": accuracy(dataset, lambda _, option: vectors[option.source] @ vectors[option.target]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cache", type=Path)
    parser.add_argument("languages", nargs="*", default=bundled_languages())
    args = parser.parse_args()
    print(
        "| Language | Questions | Rules | N-grams | Length | Frequency | Closest pair |\n| --- " + "| ---: " * 6 + "|"
    )
    for dataset in map(load, args.languages):
        if dataset.contrasts:
            scores = " | ".join(f"{100 * score:.1f}" for score in controls(dataset, args.cache).values())
            rules = len({question.rule for question in dataset.contrasts})
            print(f"| {dataset.name} | {len(dataset.contrasts):,} | {rules} | {scores} |")


if __name__ == "__main__":
    main()
