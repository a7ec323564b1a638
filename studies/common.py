"""The models, tests and output files that the studies share."""

import argparse
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from mteb_morph_analogy import Dataset, Vectors, load, read_vectors
from mteb_morph_analogy.vectors.glove import glove

ROOT = Path(__file__).parent.parent

METHODS = {"skipgram": "SG", "cbow": "CBOW", "cwindow": "CWin", "structured": "SSG", "glove": "GloVe"}
SIZES = (32, 64, 128, 192, 256)
THE_25 = [f"{method}-{size}" for method in METHODS for size in SIZES]
LARGEST = [f"{method}-{SIZES[-1]}" for method in METHODS]
COUNTED = ["ppmi-3000", "svd-plain-256", "svd-smoothed-256", "svd-shifted-256", "svd-unordered-256"]
FASTTEXT = "fasttext-64"
LONG_SKIPGRAM = "skipgram-long-256"
POLYGLOT = "cwindow-64"
"""Our nearest to Polyglot's vectors, which also have 64 dimensions and come from an ordered window."""
ENCODERS = [
    "sentence-transformers/LaBSE",
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
]

TABLE_4_1 = ("suf::ly", "pre::un", "suf::er", "suf::est", "suf::ing", "suf:ing:ed", "suf::s")
INDUCTIONS = {"thesis": "thesis", "default": "paradigms"}
"""Each generated dataset's name in the results, and its `method`."""


@dataclass(frozen=True)
class Setup:
    """The folders that every study is given."""

    shared: Path
    cache: Path

    def path(self, model: str, language: str = "eng") -> Path:
        """Encoders are named as in tasks/build.py, so that one cache serves both."""
        stem = f"{model.replace('/', '__')}.bfloat16" if model in ENCODERS else model
        return self.cache / language / f"{stem}.npz"

    def vectors(self, model: str, language: str = "eng") -> Vectors:
        return read_vectors(self.path(model, language))

    @cached_property
    def witness(self) -> Vectors:
        """GloVe 6B for those of our English words that it has. These are the candidates of every English test."""
        theirs = glove()
        rows = {word: row for row, word in enumerate(theirs.words)}
        ours = self.vectors(POLYGLOT)
        ours = ours.take([i for i, word in enumerate(ours.words) if word.lower() in rows])
        matrix = theirs.matrix[[rows[word.lower()] for word in ours.words]]
        return replace(ours, matrix=matrix, name="glove-6B-50")

    @cached_property
    def google(self) -> Dataset:
        """The syntactic sections but for nationalities, which the thesis leaves out."""
        return self.sections("questions-words.txt", *(f"gram{number}" for number in "12345789"))

    @cached_property
    def google_semantic(self) -> Dataset:
        return self.sections("questions-words.txt", "capital", "currency", "city", "family")

    def sections(self, name: str, *beginnings: str) -> Dataset:
        """The sections of a public English set whose names begin so."""
        dataset = load(self.shared / "public-sets" / "eng" / name)
        return replace(dataset, sections=[s for s in dataset.sections if s.name.startswith(beginnings)])


def start(description: str) -> Setup:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds corpora/ and public-sets/")
    parser.add_argument("cache", type=Path, help="the folder for the vectors, which studies/train.py fills")
    return Setup(**vars(parser.parse_args()))


def keep(name: str, table: pd.DataFrame) -> None:
    """Write a table to studies/results/, and print it if it is short."""
    table.to_csv(ROOT / "studies" / "results" / f"{name}.csv", float_format="%.4f")
    if len(table) <= 40:
        print(f"\n{name}\n{table.to_string(float_format='%.3f')}")


def panels(count: int, **options: bool) -> tuple[Figure, np.ndarray]:
    figure = Figure((3.6 * count, 3.5), layout="constrained")
    return figure, figure.subplots(1, count, **options)


def keep_plot(name: str, figure: Figure) -> None:
    figure.savefig(ROOT / "docs" / "img" / f"studies-{name}.png", dpi=100)
