"""Small datasets and models for the tests of tasks and of the Hub."""

import zlib
from dataclasses import replace

import mteb
import numpy as np

from mteb_morph_analogy.dataset import store
from mteb_morph_analogy.dataset.model import Contrast, Dataset, Pair, ParadigmQuestion, Section

STEMS = ["walk", "jump", "play", "cook", "paint", "clean", "null", "nan"]
FILLERS = [f"{first}{second}" for first in ("sun", "rain", "snow", "wind", "sea") for second in STEMS]
BUNDLED = {"task_version": 1, "domains": ["News"], "date": ["2010-01-01", "2020-01-01"], "license": "cc-by-sa-4.0"}


def toy_dataset(endings=("s", "ed"), contrasts=True, language="eng", **info):
    sections = [Section(f"suf::{end}", [Pair(stem, stem + end) for stem in STEMS], f"suf::{end}") for end in endings]
    words = [*dict.fromkeys(word for section in sections for pair in section.pairs for word in pair[:2]), *FILLERS]
    pairs = sections[0].pairs
    questions = [Contrast(sections[0].rule, pairs[i], tuple(pairs[i + 1 : i + 5]), i) for i in range(3)]
    counts = np.arange(len(words), 0, -1.0)
    return Dataset("toy", sections, language, words, counts, {"contrast": questions} if contrasts else {}, info)


def with_paradigms(dataset):
    """Twins that offer a stem's two forms, and show the next stem in each relation."""
    questions = [
        ParadigmQuestion(section.name, *section.pairs[i - 1][:2], stem, (f"{stem}s", f"{stem}ed"), answer)
        for i, stem in enumerate(STEMS)
        for answer, section in enumerate(dataset.sections)
    ]
    return replace(dataset, choices={**dataset.choices, "paradigm": questions})


def save_toy(folder, **options):
    store.save(toy_dataset(**options), folder, overwrite=True)
    return folder


def toy_vector(word, salt=""):
    """Stem plus ending plus noise, so that some analogies hold and some do not."""
    stem = next((stem for stem in STEMS if word.startswith(stem)), word)
    parts = [np.random.default_rng(zlib.crc32((salt + p).encode())).normal(size=16) for p in (stem, word[len(stem) :])]
    return parts[0] + parts[1] + np.random.default_rng(zlib.crc32(f"{salt}+{word}".encode())).normal(size=16) * 0.8


def naive_accuracy(dataset, vector):
    """3CosAdd by a plain loop."""
    units = {word: vector(word) / np.linalg.norm(vector(word)) for word in dataset.vocabulary}
    right = [
        max((w for w in units if w not in (a, b, c)), key=lambda w: units[w] @ (units[b] - units[a] + units[c])) == d
        for section in dataset.sections
        for a, b, _ in section.pairs
        for c, d, _ in section.pairs
        if a != c
    ]
    return sum(right) / len(right)


def run(model, tasks, cache=None, **options):
    results = mteb.evaluate(model, tasks, cache=cache, show_progress_bar=False, co2_tracker=False, **options)
    return [result.scores["test"][0] for result in results.task_results]
