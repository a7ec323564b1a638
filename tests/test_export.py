"""Exports load back, here and in gensim, and never change what they were given."""

from dataclasses import replace

import numpy as np
import pytest
from gensim.models import KeyedVectors

from mteb_morph_analogy.cli import main
from mteb_morph_analogy.dataset import store
from mteb_morph_analogy.dataset.model import Dataset, Pair, Section
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.interchange.export import export
from mteb_morph_analogy.loading import load
from mteb_morph_analogy.vectors.wordlists import read_word_list

SECTIONS = [
    Section("suf::s", [Pair("cat", "cats"), Pair("dog", "dogs"), Pair("car", "cars")], typicality=[0.2, 0.9, 0.5]),
    Section("suf::er#2", [Pair("big", "bigger"), Pair("old", "older")], typicality=[0.7, 0.1]),
    Section("suf::er_2", [Pair("run", "runner"), Pair("own", "owner")], typicality=[0.7, 0.1]),
    Section("inf:123:م12و3", [Pair("كتب", "مكتوب"), Pair("عمل", "معمول")], typicality=[0.1, 0.7]),
]
WORDS = ["no", *(word for section in SECTIONS for pair in section.pairs for word in pair[:2])]
DATASET = Dataset("made", SECTIONS, "eng", WORDS, np.arange(len(WORDS), 0.0, -1))


def questions(dataset):
    return [(s.name, s.pairs[i], s.pairs[j]) for s in dataset.sections for i, j in s.questions()]


@pytest.mark.parametrize(
    ("format", "name"), [("hub", "out"), ("bats", "out"), ("pairs", "out"), ("google", "out"), ("google", "out.txt.gz")]
)
def test_exports_load_back(tmp_path, format, name):
    export(DATASET, format, tmp_path / name)
    assert questions(load(tmp_path / name)) == questions(DATASET)


def test_pairs_and_words_are_plain(tmp_path):
    export(DATASET, "pairs", tmp_path / "pairs.tsv")
    assert (
        (tmp_path / "pairs.tsv")
        .read_bytes()
        .startswith(b"section\tsource\ttarget\trule\tgloss\tfeatures\tphenomenon\nsuf::s\tcat\tcats\t\t\t\t\n")
    )
    export(DATASET, "words", tmp_path / "words.txt")
    assert read_word_list(tmp_path / "words.txt").words == WORDS


@pytest.mark.parametrize("format", ["bats", "pairs"])
def test_phrases_and_several_answers_survive(tmp_path, format):
    dataset = Dataset("x", [Section("../a b", [Pair("ice cream", "ice creams"), Pair("fish", "fish", ("fishes",))])])
    export(dataset, format, tmp_path / "out")
    assert questions(load(tmp_path / "out")) == questions(dataset)
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_the_most_typical_pair_stands_in_for_the_centroid(tmp_path):
    export(DATASET, "centroid", tmp_path / "out")
    assert (
        (tmp_path / "out").read_text("utf-8").startswith(": suf::s\ndog dogs cat cats\ndog dogs car cars\n: suf::er#2")
    )


def test_gensim_asks_every_question(tmp_path):
    export(DATASET, "google", tmp_path / "out")
    vectors = KeyedVectors(5)
    vectors.add_vectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 5)))
    asked = vectors.evaluate_word_analogies(str(tmp_path / "out"))[1][:-1]
    assert [(s["section"], len(s["correct"] + s["incorrect"])) for s in asked] == [(s.name, s.size) for s in SECTIONS]


def test_bats_names_are_portable_and_a_folder_is_replaced_with_care(tmp_path):
    out = tmp_path / "out"
    export(DATASET, "bats", out)
    assert not set("".join(path.name for path in out.rglob("*"))) & set(':#<>"\\|?*')
    smaller = replace(DATASET, sections=SECTIONS[1:2])
    with pytest.raises(InputError, match="already exists"):
        export(smaller, "bats", out)
    export(smaller, "bats", out, overwrite=True)
    assert questions(load(out)) == questions(smaller)
    (out / "notes.md").write_text("mine")
    with pytest.raises(InputError, match=r"notes\.md"):
        export(DATASET, "bats", out, overwrite=True)


@pytest.mark.parametrize(
    ("format", "pair", "message"),
    [
        ("google", Pair("ice cream", "x"), "'ice cream'"),
        ("google", Pair("fish", "fish", ("fishes",)), "several right answers"),
        ("pairs", Pair("a", "and/or"), "'and/or'"),
        ("bats", Pair("#tag", "#tags"), "'#tag'"),
        ("centroid", Pair("a", "b"), "does not record its centroid"),
        ("paradigm", Pair("a", "b"), "no paradigm questions"),
        ("words", Pair("a", "b"), "no candidates"),
        ("hub", Pair("a", "b"), "no language or candidates"),
        ("excel", Pair("a", "b"), "choose from hub"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(tmp_path, format, pair, message):
    with pytest.raises(InputError, match=message):
        export(Dataset("x", [Section("s", [Pair("cat", "cats"), pair])]), format, tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_the_command(tmp_path, capsys):
    store.save(DATASET, tmp_path / "made")
    command = ["export", str(tmp_path / "made"), "--format", "google", "--out", str(tmp_path / "out")]
    assert [main(command), main(command), main([*command, "--overwrite"])] == [0, 1, 0]
    assert "--overwrite" in capsys.readouterr().err
    assert questions(load(tmp_path / "out")) == questions(DATASET)
