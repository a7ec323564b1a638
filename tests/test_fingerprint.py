"""A witness is known by its vectors."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ortho_group

from mteb_morph_analogy import evaluate, generate, induce, read_vectors, write_vectors
from mteb_morph_analogy.vectors.fingerprint import is_witness, witness_record
from mteb_morph_analogy.vectors.model import Vectors
from mteb_morph_analogy.vectors.ngrams import CharNgrams


@pytest.fixture(scope="module")
def glove(glove_100k):
    return Vectors(*(part[:30_000] for part in glove_100k), "glove.txt")


def noise(vectors):
    return np.random.default_rng(0).normal(size=vectors.matrix.shape)


COPIES = {
    "renamed": lambda v: replace(v, name="other.bin"),
    "sorted": lambda v: v.take(np.argsort(v.words)),
    "cut": lambda v: v.take(range(100)),
    "without its commonest words": lambda v: v.take(range(500, len(v.words))),
    "halved at random": lambda v: v.take(np.flatnonzero(noise(v)[:, 0] > 0)),
    "rounded": lambda v: replace(v, matrix=v.matrix.round(1)),
    "normalised and rounded": lambda v: replace(v, matrix=(v.matrix.T / np.linalg.norm(v.matrix, axis=1)).T.round(2)),
    "rotated": lambda v: replace(v, matrix=v.matrix @ ortho_group.rvs(50, random_state=0)),
    "in capitals": lambda v: replace(v, words=[word.upper() for word in v.words]),
}
OTHERS = {
    "random": lambda v: replace(v, matrix=noise(v)),
    "constant": lambda v: replace(v, matrix=np.ones_like(v.matrix)),
    "trained further": lambda v: replace(v, matrix=v.matrix + 0.3 * noise(v)),
    "letters": lambda v: Vectors(v.words[:999], CharNgrams().encode_words(v.words[:999]), v.name),
    "other words": lambda v: replace(v, words=[f"{word}_NOUN" for word in v.words]),
}


@pytest.mark.parametrize("change", [*COPIES, *OTHERS])
def test_a_copy_is_a_witness_and_a_namesake_is_not(glove, change):
    manifest = json.loads(json.dumps(witness_record([glove])))
    assert is_witness((COPIES | OTHERS)[change](glove), manifest) == (change in COPIES)
    assert len(json.dumps(manifest)) < 2_000


def test_words_that_a_witness_lacks_are_not_in_its_fingerprint(glove):
    gaps = replace(glove, matrix=glove.matrix * (np.arange(len(glove.words)) % 10 == 9)[:, None])
    assert is_witness(glove, witness_record([gaps]))


def test_a_manifest_without_fingerprints_goes_by_names(glove):
    assert is_witness(glove, {"witnesses": ["glove.txt"]}) and not is_witness(glove, {"witnesses": ["other.txt"]})


def test_a_generated_dataset_marks_a_resaved_witness(small_glove, tmp_path):
    generate(induce("eng", vectors=small_glove), tmp_path / "made")
    vectors = read_vectors(small_glove)
    write_vectors(vectors, tmp_path / "copy.txt")
    write_vectors(OTHERS["random"](vectors), tmp_path / small_glove.name)
    assert evaluate(tmp_path / "made", tmp_path / "copy.txt").witness
    assert not evaluate(tmp_path / "made", tmp_path / small_glove.name).witness
