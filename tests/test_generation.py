from collections import Counter
from dataclasses import replace
from shlex import split
from types import SimpleNamespace

import datasets
import numpy as np
import pytest
import yaml
from gensim.models import KeyedVectors
from toy_language import ACCIDENTS, STEMS, toy_vectors

from mteb_morph_analogy import InputError, Vectors, evaluate, export, generate, induce, load, write_vectors
from mteb_morph_analogy.cli import main
from mteb_morph_analogy.dataset.model import Pair, Section
from mteb_morph_analogy.dataset.store import content_hash
from mteb_morph_analogy.drawing.bands import band_means, draw_bands
from mteb_morph_analogy.drawing.twin_thresholds import MOST_USES

pytestmark = pytest.mark.usefixtures("in_tmp_path")
CLASS_OF = {stem: kind for kind, stems in STEMS.items() for stem in stems}


def pairs_of(dataset):
    return [pair for section in dataset.sections for pair in section.pairs]


def test_the_seed_decides_the_dataset(toy):
    again = induce("eng", vectors=toy_vectors())
    assert content_hash(generate(toy)) == content_hash(generate(again)) != content_hash(generate(toy, seed=1))


def test_a_folder_loads_anywhere_and_can_be_tuned_again(toy, tmp_path):
    dataset = generate(toy, "out", size=30)
    assert content_hash(load("out")) == content_hash(dataset)
    assert content_hash(generate("out", seed=3)) == content_hash(generate(toy, seed=3))
    questions = datasets.load_dataset("out", "questions", split="test", cache_dir=str(tmp_path / "cache"))
    assert len(questions) == len(dataset.sections) * 30 * 29
    with pytest.raises(InputError, match="overwrite"):
        generate(toy, "out")


def test_rules_are_named_in_either_direction_by_sense_and_with_sizes(toy):
    verb = next(p.source for p in pairs_of(generate(toy, size="all")) if p.target == p.source + "ing")
    first, second, third = generate(toy, rules=["suf:ing:ed=25", "SUF:ed:ing", f"suf::er#{verb}"], size=30).sections
    assert [len(section.pairs) for section in (first, second, third)] == [25, 30, 30]
    assert all(pair.source[:-3] + "ed" == pair.target for pair in first.pairs)
    assert all(pair.source[:-2] + "ing" == pair.target for pair in second.pairs)
    assert {CLASS_OF[pair.source] for pair in third.pairs} == {"verb"}


@pytest.mark.parametrize(
    ("tuning", "message"),
    [
        ({"rules": "suf::lyy"}, "did you mean suf::ly"),
        ({"rules": "suf::ly=500"}, r"has 1\d\d valid pairs that qualify, not 500"),
        ({"rules": "-ly"}, "write it like suf::ly"),
        ({"sections": 500}, "can be made, not 500"),
        ({"candidates": 10**6}, "the induction has"),
        ({"min_frequency": 1e9}, "run from"),
        ({"bands": 5, "band_size": 10**6}, "lower --band-size"),
        ({"bands": 5, "typicality": "far"}, "give a size"),
        ({"band_size": 10}, "needs the number of bands"),
        ({"max_frequency": float("nan")}, "must be a number"),
    ],
)
def test_a_request_that_cannot_be_met_says_what_there_is(toy, tuning, message):
    with pytest.raises(InputError, match=message):
        generate(toy, **tuning)


def test_words_are_chosen_by_frequency_tag_kind_and_number(toy, tmp_path):
    count = dict(zip(toy.words, toy.frequencies, strict=True))
    ranged = generate(toy, min_frequency=900, max_frequency=5000)
    assert all(900 <= count[word] <= 5000 for pair in pairs_of(ranged) for word in pair[:2])
    (tmp_path / "tags.tsv").write_text("".join(f"{stem}\t{kind}\n" for stem, kind in CLASS_OF.items()))
    assert {CLASS_OF[pair.source] for pair in pairs_of(generate(toy, tags="tags.tsv", pos="NOUN"))} == {"noun"}
    assert {section.rule for section in generate(toy, kinds="pre").sections} == {"pre::un"}
    fewer = generate(toy, candidates=1000)
    assert fewer.vocabulary == toy.words[:1000]
    assert {word for pair in pairs_of(fewer) for word in pair[:2]} <= set(fewer.vocabulary)


def test_typicality_takes_the_two_ends(toy):
    every = sorted(generate(toy, rules="suf::ly", size="all").sections[0].typicality)
    for end, expected in {"far": every[:10], "near": every[-10:]}.items():
        assert sorted(generate(toy, rules="suf::ly", size=10, typicality=end).sections[0].typicality) == expected


@pytest.mark.parametrize("seed", range(5))
def test_bands_equal_sorting_all_questions(seed):
    rng = np.random.default_rng(seed)
    pairs = [Pair(f"a{i}", f"b{i}") for i in range(16)]
    frequency = {word: float(rng.integers(1, 9)) for pair in pairs for word in pair[:2]}

    def weights(section):
        return sorted(sum(frequency[w] for i in row for w in section.pairs[i][:2]) for row in section.questions())

    whole = Section("s", pairs)
    bands = draw_bands([whole], frequency, 4, 60, rng)
    assert [weight for band in bands for weight in weights(band)] == weights(whole)
    assert len({(band.pairs[i], band.pairs[j]) for band in bands for i, j in band.questions()}) == whole.size


def test_bands_rise_in_frequency_and_are_stored(toy):
    generate(toy, "out", bands=5, band_size=3000)
    sizes, means = zip(*band_means(load("out")).values(), strict=True)
    assert sizes == (3000,) * 5
    assert list(means) == sorted(set(means))


def test_a_contrast_has_one_option_of_the_shown_sense(toy):
    dataset = generate(toy)
    both_classes = [q for q in dataset.contrasts if q.rule in ("suf::er", "suf::s")]
    assert len(both_classes) > 400
    for question in both_classes:
        same = [CLASS_OF[option.source] == CLASS_OF[question.shown.source] for option in question.options]
        assert same == [position == question.answer for position in range(2)]
    assert max(Counter(pair for q in dataset.contrasts for pair in (q.shown, *q.options)).values()) <= 2 * MOST_USES
    assert evaluate(dataset, toy_vectors(seed=5), "contrast").accuracy > 0.95
    assert evaluate(dataset, "char-ngrams", "contrast").accuracy == pytest.approx(0.5, abs=0.05)


def test_without_a_corpus_contrasts_come_only_on_request(tmp_path):
    vectors = toy_vectors()
    rows = dict(zip(vectors.words, vectors.matrix, strict=True))
    encoder = SimpleNamespace(name="toy", encode_words=lambda words: np.array([rows[word] for word in words]))
    (tmp_path / "words.txt").write_text("\n".join(vectors.words))
    assert not generate(induce("eng", encoders=encoder, words="words.txt"), "out").contrasts
    assert "without a corpus" in (tmp_path / "out" / "README.md").read_text()
    assert generate("out", contrasts=True).contrasts
    assert not generate(induce("eng", vectors=replace(vectors, counts=None))).contrasts


def test_gensim_gets_as_many_right_on_an_export(small_glove):
    dataset = generate(induce("eng", vectors=small_glove), sections=6, size=20)
    export(dataset, "google", "questions.txt")
    everything = KeyedVectors.load_word2vec_format(small_glove, binary=True)
    total = everything.vectors_for_all(dataset.vocabulary).evaluate_word_analogies("questions.txt")[1][-1]
    assert evaluate(dataset, small_glove).correct == len(total["correct"]) > 200


def test_glove_gives_the_thesis_its_700_adverbs(glove_100k):
    (section,) = generate(induce("eng", vectors=Vectors(*glove_100k)), rules="suf::ly", size="all").sections
    assert len(section.pairs) >= 700
    assert Pair("quick", "quickly") in section.pairs
    assert Pair("ear", "early") not in section.pairs


def test_a_name_stays_text_in_the_card(tmp_path):
    name = "<script>x</script> | [a](b)\n---\nlicense: mit"
    generate(induce("eng", vectors=replace(toy_vectors(), name=name)), "out")
    _, header, body = (tmp_path / "out" / "README.md").read_text().split("---\n", 2)
    assert yaml.safe_load(header)["license"] == "unknown"
    assert "script" in body
    assert not any(markup in body for markup in ("<script>", "[a](b)", "\nlicense"))


def test_the_commands(capsys):
    write_vectors(toy_vectors(), "toy.npz")
    assert main(split("generate --language en --vectors toy.npz --out first")) == 0
    assert main(split("generate --from first --rules suf::ly --size 12 --out second")) == 0
    assert "132 questions in 1 section" in capsys.readouterr().out
    assert main(split("rules first")) == 0
    assert capsys.readouterr().out.count("suf::er#") == 2
    assert main(split("rules first suf::er --all")) == 0
    rejected = capsys.readouterr().out.partition("rejected as")[2]
    assert all(f"{stem}:{stem}er" in rejected for stem in ACCIDENTS)
    assert main(split("generate --from first --vectors toy.npz --out third")) == 1
    assert "tuning options only" in capsys.readouterr().err


def test_a_request_that_fails_keeps_the_induction(capsys, tmp_path):
    write_vectors(toy_vectors(), "toy.npz")
    assert main(split("generate --language en --vectors toy.npz --rules suf::ly=700 --out first")) == 1
    assert "--from first-induction-1" in capsys.readouterr().err
    assert not (tmp_path / "first").exists()
    assert len(pairs_of(generate("first-induction-1", "first", rules="suf::ly", size=np.int64(70)))) == 70
