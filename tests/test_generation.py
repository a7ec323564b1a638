from collections import Counter
from dataclasses import replace
from pathlib import Path
from shlex import split

import datasets
import numpy as np
import pytest
import yaml
from gensim.models import KeyedVectors
from toy_language import ACCIDENTS, STEMS, stem_of, toy_vectors
from toy_text import LANGUAGE

from mteb_morph_analogy import InputError, Vectors, evaluate, export, generate, induce, load, write_vectors
from mteb_morph_analogy.cli import main
from mteb_morph_analogy.dataset.model import Pair, Section
from mteb_morph_analogy.dataset.store import content_hash
from mteb_morph_analogy.drawing.bands import band_means, draw_bands
from mteb_morph_analogy.drawing.twin_thresholds import MOST_USES
from mteb_morph_analogy.vectors.training import train_vectors

pytestmark = pytest.mark.usefixtures("in_tmp_path")
CLASS_OF = {stem: kind for kind, stems in STEMS.items() for stem in stems}


def pairs_of(dataset):
    return [pair for section in dataset.sections for pair in section.pairs]


def relation_pairs(induction):
    return [(induction.words[a], induction.words[b]) for own in induction.relations for a, b in own.pairs.tolist()]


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


def test_a_contrast_has_one_option_of_the_shown_sense(written):
    dataset = generate(written.induction)
    meaning = {pair: name for name, pairs in written.truth.relations.items() for pair in pairs}
    same = [[meaning.get(pair[:2]) == meaning.get(q.shown[:2]) for pair in q.options] for q in dataset.contrasts]
    assert len(same) >= 200
    assert (
        np.mean([own == [q.answer == 0, q.answer == 1] for own, q in zip(same, dataset.contrasts, strict=True)]) > 0.9
    )
    assert max(Counter(pair for q in dataset.contrasts for pair in (q.shown, *q.options)).values()) <= 3 * MOST_USES
    assert evaluate(dataset, "char-ngrams", "contrast").accuracy == pytest.approx(0.5, abs=0.05)


def test_without_a_corpus_contrasts_come_only_on_request(written, tmp_path):
    vectors = replace(train_vectors(written.corpus, LANGUAGE), counts=None)
    assert not generate(induce(LANGUAGE, vectors=vectors), "out").contrasts
    assert "without a corpus" in (tmp_path / "out" / "README.md").read_text()
    assert evaluate(generate("out", contrasts=True), vectors, "contrast").accuracy > 0.9


def test_a_stored_induction_draws_the_same_questions_of_every_kind(written):
    dataset = generate(written.induction, "out", seed=2)
    assert dataset.paradigms and dataset.contrasts
    assert content_hash(generate("out", seed=2)) == content_hash(dataset)


def test_a_relation_is_named_by_any_of_its_pairs_and_a_rule_gives_one_spelling(written):
    named = ":".join(min(written.truth.relations["umlaut"] & set(relation_pairs(written.induction))))
    plural, one = generate(written.induction, rules=[f"{named}=45", "suf::ek=30"]).sections
    assert len(plural.pairs) == 45 and {"suf::ek", "suf::os", "alt:-a-:-ä-e"} <= set(plural.pair_rules)
    assert len(one.pairs) == 30 and set(one.pair_rules) == {"suf::ek"}
    with pytest.raises(InputError, match="no relation has the pair walk:walked"):
        generate(written.induction, rules="walk:walked")


def test_rules_shows_relations_and_their_pairs(written, capsys):
    name = generate(written.induction, "out", kinds="alt").sections[0].name
    assert main(["rules", "out"]) == 0
    row = next(line for line in capsys.readouterr().out.splitlines() if name in line)
    assert "suf::ek" in row and "suf::os" in row
    assert main(["rules", "out", name, "--all"]) == 0
    assert capsys.readouterr().out.count("alt:-a-:-ä-e") >= 20


def test_the_methods(toy):
    assert content_hash(generate(induce("eng", vectors=toy_vectors(), method="witnesses"))) == content_hash(
        generate(toy)
    )
    write_vectors(toy_vectors(), "toy.npz")
    assert main(split("generate --language en --vectors toy.npz --method thesis --sections 3 --out thesis")) == 0
    dataset = load("thesis")
    assert dataset.info["method"] == "thesis" and not dataset.choices
    assert [len(set(section.pair_rules)) for section in dataset.sections] == [1, 1, 1]


@pytest.mark.parametrize("name", ["contrasts", "thesis"])
def test_an_induction_of_the_first_release_gives_a_default_dataset(name):
    dataset = generate(Path(__file__).parent / "released" / name, "out")
    assert len(dataset.sections) >= 5
    assert np.mean([stem_of(pair.source) == stem_of(pair.target) for pair in pairs_of(dataset)]) == 1
    assert content_hash(generate("out")) == content_hash(dataset)


def test_a_large_list_drops_outdated_words_and_supplies_none(written):
    outdated = written.truth.planted["outdated"]
    without = induce(LANGUAGE, corpus=written.corpus)
    assert len(outdated & set(relation_pairs(without))) > len(outdated) / 2
    options = ["--corpus", str(written.corpus), "--large-list", str(written.large_list), "--size", "all"]
    assert main(["generate", "--language", LANGUAGE, *options, "--out", "out"]) == 0
    dataset = load("out")
    assert not outdated & {pair[:2] for pair in pairs_of(dataset)}
    assert list(dataset.vocabulary) == list(without.words) and dataset.info["large_list"] == "list.tsv"


def test_min_frequency_means_commoner_words_for_ranks_too():
    induction = induce("eng", vectors=replace(toy_vectors(), counts=None))
    dataset = generate(induction, min_frequency=1100, max_frequency=200, size="all")
    ranks = [induction.words.index(word) + 1 for pair in pairs_of(dataset) for word in pair[:2]]
    assert 200 <= min(ranks) < 250 and 1050 < max(ranks) <= 1100


def test_an_alphabetical_list_is_ranked_by_wordfreq_before_it_is_cut_or_banded(glove_100k):
    words = [word for word in glove_100k[0][:12_000] if word.isalpha()]
    Path("dictionary.txt").write_text("\n".join(sorted(words)), encoding="utf-8")
    induction = induce("eng", vectors=Vectors(*glove_100k), words="dictionary.txt", candidates=6_000)
    assert {"the", "you", "with", "young"} <= set(induction.words[:600])
    rare, common = generate(induction, rules="suf::s", bands=2, band_size=200).sections
    asked = [[own.pairs[i].source for i in own.questions().ravel()] for own in (rare, common)]
    assert np.median([words.index(word) for word in asked[0]]) > np.median([words.index(word) for word in asked[1]])


def test_an_alphabetical_order_that_nothing_can_rank_is_refused(toy):
    vectors = replace(toy_vectors(), counts=None)
    Path("sorted.txt").write_text("\n".join(sorted(vectors.words)))
    for attempt in (
        lambda: induce(LANGUAGE, vectors=vectors, words="sorted.txt"),
        lambda: induce(LANGUAGE, vectors=vectors, large_list="sorted.txt"),
        lambda: induce(LANGUAGE, vectors=vectors.take(np.argsort(vectors.words))),
        lambda: generate(toy, frequencies="sorted.txt", bands=2),
    ):
        with pytest.raises(InputError, match="alphabetical order"):
            attempt()


def test_gensim_gets_as_many_right_on_an_export(small_glove):
    dataset = generate(induce("eng", vectors=small_glove), sections=6, size=20)
    export(dataset, "google", "questions.txt")
    everything = KeyedVectors.load_word2vec_format(small_glove, binary=True)
    total = everything.vectors_for_all(dataset.vocabulary).evaluate_word_analogies("questions.txt")[1][-1]
    assert evaluate(dataset, small_glove).correct == len(total["correct"]) > 200


def test_glove_gives_the_thesis_its_700_adverbs(glove_100k):
    induction = induce("eng", vectors=Vectors(*glove_100k))
    assert len(pairs_of(generate(induction, rules="suf::ly=700"))) == 700
    every = pairs_of(generate(induction, rules="suf::ly", size="all"))
    plain = ["quick", "slow", "rapid", "careful", "quiet", "recent", "sudden", "strong", "calm", "polite"]
    assert sum(Pair(word, f"{word}ly") in every for word in plain) >= 5
    assert Pair("ear", "early") not in every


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
    assert sum(f"{stem}:{stem}er" in rejected for stem in ACCIDENTS) >= len(ACCIDENTS) - 2
    assert main(split("generate --from first --vectors toy.npz --out third")) == 1
    assert "tuning options only" in capsys.readouterr().err


def test_a_request_that_fails_keeps_the_induction(capsys, tmp_path):
    write_vectors(toy_vectors(), "toy.npz")
    assert main(split("generate --language en --vectors toy.npz --rules suf::ly=700 --out first")) == 1
    assert "--from first-induction-1" in capsys.readouterr().err
    assert not (tmp_path / "first").exists()
    assert len(pairs_of(generate("first-induction-1", "first", rules="suf::ly", size=np.int64(70)))) == 70
