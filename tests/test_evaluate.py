"""`evaluate` and `compare`, in Python and as a command, and their agreement with gensim."""

import json
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath

from mteb_morph_analogy.cli import main
from mteb_morph_analogy.dataset.model import Dataset, Pair, Section
from mteb_morph_analogy.dataset.store import save
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.evaluation import compare, evaluate
from mteb_morph_analogy.vectors.model import Vectors
from mteb_morph_analogy.vectors.ngrams import CharNgrams

STEMS = ["walk", "jump", "climb", "paint", "cook", "laugh"]
WORDS = [stem + ending for stem in STEMS for ending in ("", "ed", "ing")]


def keyed_vectors(words, matrix):
    model = KeyedVectors(matrix.shape[1])
    model.add_vectors(words, matrix)
    return model


@pytest.fixture
def files(in_tmp_path):
    lines = [f"{a} {a}ed {c} {c}ed\n" for a in STEMS for c in STEMS if a != c]
    Path("past.txt").write_text(": past\n" + "".join(lines))
    Path("words.txt").write_text("\n".join(WORDS))
    keyed_vectors(WORDS, CharNgrams().encode_words(WORDS)).save_word2vec_format("letters.vec")
    keyed_vectors(WORDS, np.random.default_rng(0).normal(size=(18, 9))).save_word2vec_format("noise.vec")


def test_the_google_set_on_glove(glove_100k):
    result = evaluate(datapath("questions-words.txt"), glove_100k)
    assert (result.correct, result.covered, result.questions) == (9_038, 19_230, 19_544)


@pytest.mark.parametrize(("name", "spearman"), [("wordsim353.tsv", 0.5033), ("simlex999.txt", 0.2631)])
def test_relatedness_on_glove_equals_gensim(glove_100k, name, spearman):
    model = keyed_vectors(*glove_100k)
    result, (pearson, ranks, unknown) = evaluate(datapath(name), model), model.evaluate_word_pairs(datapath(name))
    assert round(result.spearman_covered, 4) == spearman
    found = result.pearson, result.spearman_covered, 100 - 100 * result.coverage
    assert found == pytest.approx((pearson[0], ranks[0], unknown), abs=1e-5)


@pytest.mark.parametrize("case_sensitive", [False, True])
def test_case_variants_and_the_limit_work_as_in_gensim(tmp_path, case_sensitive):
    random = np.random.default_rng(0)
    base = random.normal(size=(60, 10))
    base[1::2] = base[::2] + random.normal(size=10) + base[1::2] / 2
    words = [f"w{i}" for i in range(60)] + [f"W{i}" for i in range(60)]
    matrix = np.vstack([base, base + random.normal(size=base.shape) / 2])
    order = random.permutation(120)
    model = keyed_vectors([words[i] for i in order], matrix[order])
    lines = [f"w{i} w{i + 1} W{j} w{j + 1}\n" for i in range(0, 60, 2) for j in range(0, 60, 2)]
    (path := tmp_path / "questions.txt").write_text(": all\n" + "".join(lines))
    total = model.evaluate_word_analogies(str(path), 100, case_insensitive=not case_sensitive)[1][-1]
    result = evaluate(path, model, limit=100, case_sensitive=case_sensitive)
    assert (result.correct, result.covered - result.correct) == (len(total["correct"]), len(total["incorrect"]))
    assert 0 < result.correct < result.covered < result.questions


def test_every_kind_of_model_gives_the_same_score(files):
    matrix = CharNgrams().encode_words(WORDS)
    twice = [*WORDS, "walked"], np.vstack([matrix, -matrix[1]])
    models = ["letters.vec", Path("letters.vec"), keyed_vectors(WORDS, matrix), Vectors(WORDS, matrix), twice]
    results = [evaluate("past.txt", model) for model in models]
    results += [evaluate("past.txt", model, candidates="words.txt") for model in ("char-ngrams", CharNgrams())]
    assert len({(r.correct, r.candidates, r.offset_concentration) for r in results}) == 1
    assert results[0].accuracy > 0.9


def test_stated_candidates_are_the_only_ones(files):
    result = evaluate("past.txt", "letters.vec", candidates=["walk", "walked", "jump", "jumped", "absent"])
    assert (result.candidates, result.covered, result.correct) == (4, 2, 2)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("char-ngrams", "--candidates"),
        ((WORDS, np.ones((3, 2))), "one row for each"),
        (WORDS, r"not \(words, array\)"),
        (Path("absent.vec"), "absent.vec"),
    ],
)
def test_unusable_models(files, model, message):
    with pytest.raises(InputError, match=message):
        evaluate("past.txt", model)


def test_the_command_prints_what_python_gives(files, capsys):
    assert main(["evaluate", "past.txt", "--vectors", "noise.vec", "--method", "mul", "--controls", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == evaluate("past.txt", "noise.vec", "mul", controls=True).to_dict()


def test_two_models_are_compared(files, capsys):
    command = ["evaluate", "past.txt", "--model", "char-ngrams", "--vectors", "noise.vec", "--candidates", "words.txt"]
    assert main([*command, "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert figures == compare("past.txt", "char-ngrams", "noise.vec", candidates=WORDS).to_dict()
    assert figures["difference"] == figures["first"]["accuracy"] - figures["second"]["accuracy"] > 0.5
    assert main(command) == 0
    assert "the models differ" in capsys.readouterr().out


def test_a_witness_is_marked(files, capsys):
    section = Section("past", [Pair(stem, stem + "ed") for stem in STEMS], "suf::ed")
    save(Dataset("past", [section], "eng", WORDS, np.ones(18), info={"witnesses": ["letters.vec"]}), "generated")
    for name, marked in (("letters.vec", True), ("noise.vec", False)):
        assert main(["evaluate", "generated", "--vectors", name]) == 0
        assert (f"{name}*" in capsys.readouterr().out) == marked


@pytest.mark.parametrize(("options", "message"), [([], "--model NAME or"), (["--vectors", "."], "is not a file")])
def test_the_command_names_what_is_wrong(files, capsys, options, message):
    assert main(["evaluate", "past.txt", *options]) == 1
    assert message in capsys.readouterr().err
