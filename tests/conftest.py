"""Inputs that several test modules share."""

import random
from types import SimpleNamespace

import pytest
import toy_text
from toy_language import toy_vectors

from mteb_morph_analogy import induce
from mteb_morph_analogy.vectors.formats import write_vectors
from mteb_morph_analogy.vectors.glove import glove
from mteb_morph_analogy.vectors.model import Vectors


@pytest.fixture
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def glove_100k():
    """GloVe's first 100,000 words, and their matrix."""
    vectors = glove(100_000)
    return vectors.words, vectors.matrix


@pytest.fixture(scope="session")
def small_glove(glove_100k, tmp_path_factory):
    """A vector file that is just large enough for `generate`."""
    path = tmp_path_factory.mktemp("glove") / "glove.bin"
    write_vectors(Vectors(*(part[:8_000] for part in glove_100k)), path)
    return path


@pytest.fixture(scope="session")
def small_corpus(tmp_path_factory):
    """Sentences in which 15 words in -on and 15 in -ik each keep their own company."""
    draw = random.Random(0)
    kinds = [[f"{letter}{ending}" for letter in "bcdfghjklmnprst"] for ending in ("on", "ik")]
    lines = [" ".join(draw.choices(kind, range(15, 0, -1), k=30)) + " .\n" for kind in kinds * 60]
    path = tmp_path_factory.mktemp("corpus") / "corpus.txt"
    path.write_text("".join(lines))
    return path


@pytest.fixture(scope="session")
def toy():
    """The induction of a made-up language."""
    return induce("eng", vectors=toy_vectors())


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """A made-up language with affixes: its truth, its text and frequency list, and the induction from those."""
    truth, folder = toy_text.affixing(), tmp_path_factory.mktemp("written")
    corpus, large_list = folder / "corpus.txt", folder / "list.tsv"
    corpus.write_text(text := truth.text(90_000), encoding="utf-8")
    large_list.write_text(toy_text.large_list(truth, text), encoding="utf-8")
    induction = induce(toy_text.LANGUAGE, corpus=corpus, large_list=large_list)
    return SimpleNamespace(truth=truth, corpus=corpus, large_list=large_list, induction=induction)
