"""An encoder judges groups of pairs by their means, and never a single pair."""

import random
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import toy_text
from toy_language import STEMS, stem_of, toy_vectors

from mteb_morph_analogy import induce, write_vectors
from mteb_morph_analogy.cli import main
from mteb_morph_analogy.induction.encoders import ask
from mteb_morph_analogy.induction.evidence import Cluster, Judged
from mteb_morph_analogy.induction.findings import Verdict
from mteb_morph_analogy.induction.naming import named_finding
from mteb_morph_analogy.induction.rules import Rule
from mteb_morph_analogy.induction.thresholds import SAMPLE

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def as_encoder(vectors):
    rows, seen = dict(zip(vectors.words, vectors.matrix, strict=True)), []

    def encode_words(words):
        seen.extend(words)
        return np.array([rows[word] for word in words])

    return SimpleNamespace(name="stand-in", encode_words=encode_words, seen=seen)


def garbling(words):
    """Vectors that know the toy language, except for these words."""
    vectors = toy_vectors(seed=1)
    rows = [vectors.words.index(word) for word in words]
    vectors.matrix[rows] = np.random.default_rng(0).normal(size=(len(rows), 96))
    return vectors


def exchanged(vectors):
    """Each stem and its forms get the vectors of another stem of their class."""
    other = {}
    for stems in STEMS.values():
        other |= zip(stems, random.Random(0).sample(stems, len(stems)), strict=True)
    rows = {word: row for row, word in enumerate(vectors.words)}
    words = [word.replace(stem, other[stem]) if (stem := stem_of(word)) in other else word for word in vectors.words]
    return replace(vectors, matrix=vectors.matrix[[rows[word] for word in words]])


def verdicts(induction):
    return {str(finding.rule): finding.verdicts.tolist() for finding in induction.findings}


def judged(way, vectors, monkeypatch):
    """An induction in which the vectors are an encoder's."""
    Path("words.txt").write_text("\n".join(vectors.words))
    witnesses = [toy_vectors()] if "beside" in way else []
    if "saved" not in way:
        return induce("eng", vectors=witnesses, encoders=as_encoder(vectors), words="words.txt")
    with monkeypatch.context() as patch:
        patch.setattr("mteb_morph_analogy.models.word_encoder", lambda *_, **__: as_encoder(vectors))
        command = "vectors --language eng --encoder stand-in --words words.txt --out saved.npz --overwrite"
        assert main(command.split()) == 0
    return induce("eng", vectors=[*witnesses, "saved.npz"])


WAYS = ["alone", "saved", "beside a witness", "saved, beside a witness"]
FEW = [f"{stem}ly" for stem in STEMS["noun"][::30]] + [f"{stem}ing" for stem in STEMS["verb"][::30]]


@pytest.mark.parametrize("way", WAYS)
def test_exchanging_vectors_among_pairs_changes_no_verdict(way, monkeypatch):
    first, second = (judged(way, vectors, monkeypatch) for vectors in (garbling(FEW), exchanged(garbling(FEW))))
    assert verdicts(first) == verdicts(second)
    assert [own.pairs.tolist() for own in first.senses()] == [own.pairs.tolist() for own in second.senses()]
    valid = {first.words[row] for sense in first.senses() for row in sense.pairs.ravel()}
    assert len(valid & set(FEW)) >= len(FEW) - 1
    assert (len(first.info["witnesses"]), first.info["group_judges"]) == ("beside" in way, ["stand-in"])


def test_the_same_exchange_in_a_witness_does_change_verdicts():
    write_vectors(garbling(FEW), "first.npz")
    assert verdicts(induce("eng", vectors="first.npz")) != verdicts(induce("eng", vectors=exchanged(garbling(FEW))))


@pytest.mark.parametrize("seed", range(3))
def test_nor_does_it_for_groups_near_the_threshold(seed):
    rng = np.random.default_rng(seed)
    sources = rng.normal(size=(40, SAMPLE, 1, 32))
    noise = np.linspace(0, 2, 40)[:, None, None, None] * rng.exponential(size=(40, SAMPLE, 1, 1))
    vectors = (sources + noise * rng.normal(size=(40, SAMPLE, 2, 32))).astype(np.float32)

    def vetoes(vectors):
        pairs = np.arange(40 * SAMPLE * 2).reshape(-1, 2)
        rule = Judged(Rule("suf", "", "s"), pairs, np.zeros(len(pairs), np.int8), np.zeros(len(pairs)))
        groups = [Cluster(rule, positions) for positions in np.arange(len(pairs)).reshape(40, -1)]
        ask(vectors.reshape(-1, 32).__getitem__, groups, np.arange(pairs.size))
        return (rule.verdicts == Verdict.VETOED).reshape(40, -1)

    before = vetoes(vectors)
    assert 0 < before.mean() < 1 and (before == before[:, :1]).all()
    assert (before == vetoes(vectors[:, rng.permutation(SAMPLE)])).all()


@pytest.mark.parametrize("way", WAYS)
def test_a_group_that_the_encoder_finds_unrelated_is_vetoed(way, monkeypatch):
    induction = judged(way, garbling([f"{stem}ly" for stem in STEMS["noun"]]), monkeypatch)
    assert np.mean(named_finding(induction, "suf::ly").verdicts == Verdict.VETOED) > 0.8
    assert np.mean(named_finding(induction, "suf::ing").verdicts == Verdict.VALID) > 0.8


def test_of_a_large_group_it_sees_a_sample():
    pairs, rng, seen = np.arange(2_000).reshape(-1, 2), np.random.default_rng(0), []
    rule = Judged(Rule("suf", "", "s"), pairs, np.zeros(len(pairs), np.int8), np.zeros(len(pairs)))

    def encode(rows):
        seen.extend(rows)
        return rng.normal(size=(len(rows), 8)).astype(np.float32)

    ask(encode, [Cluster(rule, np.arange(len(pairs)))], rng.permutation(pairs.size))
    assert 20 <= len(seen) <= 200


def test_beside_a_corpus_it_encodes_a_sample_and_its_vectors_are_not_kept(written):
    lexemes = {form: random.Random(str(topic)).randrange(10**9) for form, _, topic, _ in written.truth.forms}
    words = written.induction.words
    matrix = np.array([np.random.default_rng(lexemes.get(word, 0)).normal(size=48) for word in words])
    encoder = as_encoder(SimpleNamespace(words=words, matrix=matrix))
    induction = induce(toy_text.LANGUAGE, corpus=written.corpus, large_list=written.large_list, encoders=encoder)
    in_pairs = {row for sense in induction.senses() for row in sense.pairs.ravel().tolist()}
    assert 0 < len(encoder.seen) == len(set(encoder.seen)) < len(in_pairs)
    assert induction.vectors.shape == written.induction.vectors.shape
    assert induction.from_corpus and len(induction.info["witnesses"]) == 1
