"""Whether generation still finds what it should, and keeps out what it should.

The margins let the thresholds be tuned, but not a stage be lost. `python -m studies.mutations` checks the latter.
"""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
import toy_text

from mteb_morph_analogy import Vectors, generate, induce
from mteb_morph_analogy.induction.naming import named_senses


def spelt(induction, relation):
    return {(induction.words[source], induction.words[target]) for source, target in relation.pairs.tolist()}


def relations(induction):
    return [spelt(induction, relation) for relation in induction.relations]


def in_any_sense(induction):
    """Each pair in both directions."""
    pairs = set().union(*(spelt(induction, own) for own in [*induction.senses(), *induction.relations]))
    return pairs | {pair[::-1] for pair in pairs}


def holding(induction, pair):
    (found,) = (own for own in relations(induction) if tuple(pair.split(":")) in own)
    return found


def pairs(text):
    return {tuple(pair.split(":")) for pair in text.split()}


# Generated text

PARTS = {"umlaut": "plural", "irregular": "past"}


@pytest.mark.parametrize(
    "name", ["plural", "genitive", "past", "present", "participle", "comparative", "superlative", "agent"]
)
def test_each_relation_is_found_from_its_base(written, name):
    true = written.truth.relations[name]
    assert len(true & set().union(*relations(written.induction))) > 0.75 * len(true)


@pytest.mark.parametrize(("part", "whole"), PARTS.items())
def test_alternations_and_irregular_forms_join_the_regular_ones(written, part, whole):
    true = written.truth.relations
    found = max(relations(written.induction), key=lambda own: len(own & true[whole]))
    assert len(found & true[part]) > 0.6 * len(true[part])
    assert len(found & true[whole]) > 0.7 * len(true[whole])


def test_every_relation_is_direct_and_has_one_meaning(written):
    true = written.truth.relations
    meanings = [*true.values(), true["agent"] | true["heid"] | true["ung"]]  # all three make a masculine noun
    for found in relations(written.induction):
        assert max(len(found & meaning) for meaning in meanings) > 0.9 * len(found), sorted(found)[:5]


@pytest.mark.parametrize(
    "trap", ["unrelated", "names", "foreign", "function words", "too common", "unaccented", "outdated"]
)
def test_planted_pairs_are_in_no_sense(written, trap):
    planted = written.truth.planted[trap]
    assert len(planted & in_any_sense(written.induction)) <= len(planted) / 2


@pytest.mark.parametrize("trap", ["compounds", "respellings"])
def test_what_is_no_affixation_is_in_no_relation(written, trap):
    found = set().union(*relations(written.induction))
    assert not any(pair in found or pair[::-1] in found for pair in written.truth.planted[trap])


def test_a_section_mixes_its_spellings_evenly(written):
    plural = written.truth.relations["plural"]
    sections = generate(written.induction).sections
    section = max(sections, key=lambda own: sum(pair[:2] in plural for pair in own.pairs) * len(set(own.pair_rules)))
    spellings = Counter(section.pair_rules)
    assert min(spellings[rule] for rule in ("suf::ek", "suf::os", "alt:-a-:-ä-e")) >= 0.8 * max(spellings.values())


def test_the_keys_of_paradigm_questions_are_right(written):
    cell = {pair: name for name, own in written.truth.relations.items() for pair in own if name not in PARTS}
    questions = generate(written.induction).paradigms
    right = [cell.get((q.a, q.b), "none") == cell.get((q.c, q.options[q.answer])) for q in questions]
    assert len(right) >= 200
    assert np.mean(right) > 0.85


def test_templates_are_found_and_come_first(tmp_path):
    truth = toy_text.templatic()
    (tmp_path / "corpus.txt").write_text(truth.text(45_000), encoding="utf-8")
    induction = induce("ara", corpus=tmp_path / "corpus.txt")
    found = relations(induction)
    for name, true in truth.relations.items():
        assert any(len(own & true) > 0.8 * len(own | true) for own in found), name
    assert all(any(rule.kind == "inf" for rule in own.rules) for own in induction.relations[:3])


# GloVe


@pytest.fixture(scope="module")
def english(glove_100k):
    return induce("eng", vectors=Vectors(*(part[:30_000] for part in glove_100k)))


def test_known_accidents_stay_out_of_glove(english):
    accidents = pairs(
        "corn:corner new:news ear:early numb:number moth:mother broth:brother show:shower off:offer flow:flower "
        "should:shoulder mast:master bet:better man:manner for:forest dig:digest again:against us:using car:cared "
        "bus:busy arm:army rest:restless port:report member:remember cord:record main:remain steve:steven"
    )
    assert len(accidents & in_any_sense(english)) <= 1


def test_agents_are_apart_from_comparatives(english):
    agents = pairs("play:player teach:teacher sing:singer hunt:hunter kill:killer paint:painter design:designer")
    comparatives = pairs("small:smaller tough:tougher weak:weaker deep:deeper cheap:cheaper slow:slower hard:harder")
    senses = [spelt(english, sense) for sense in named_senses(english, "suf::er")]
    for own, other in [(agents, comparatives), (comparatives, agents)]:
        assert any(len(sense & own) >= 4 and not sense & other for sense in senses)


def test_english_spellings_are_joined_and_its_forms_kept_apart(english):
    plural, past = holding(english, "official:officials"), holding(english, "play:played")
    assert len(plural & pairs("city:cities country:countries box:boxes church:churches company:companies")) >= 3
    assert len(past & pairs("try:tried stop:stopped create:created carry:carried agree:agreed")) >= 3
    assert not past & pairs("play:playing play:plays walk:walking try:tries")


def test_irregular_english_pasts_are_found(english):
    pasts = pairs("make:made find:found give:gave hold:held meet:met build:built keep:kept send:sent lose:lost")
    pasts |= pairs("begin:began buy:bought spend:spent grow:grew draw:drew sit:sat shoot:shot sleep:slept lend:lent")
    assert len(pasts & holding(english, "play:played")) >= 2


def test_english_sections_are_varied_and_start_from_a_base(english):
    sections = generate(english).sections
    assert len(sections) >= 8
    assert {"suf::s", "suf::ment"} <= {rule for section in sections for rule in section.pair_rules}
    for section in sections:
        assert np.mean([pair.source.endswith(("ed", "ing", "ies")) for pair in section.pairs]) < 0.3, section.name


@pytest.mark.xfail(reason="in GloVe's 50 dimensions, -ly is joined with -ed and un- with -ing")
def test_english_inflections_hold_no_derivation(english):
    assert sum(target.endswith("ly") for _, target in holding(english, "play:played")) < 10
    assert sum(target == f"un{source}" for source, target in holding(english, "open:opening")) < 10


# wordfreq's list, with GloVe standing in for an encoder


@pytest.fixture(scope="module")
def listed(glove_100k):
    rows, missing = dict(zip(*glove_100k, strict=True)), np.zeros(50, np.float32)
    encoder = SimpleNamespace(name="glove", encode_words=lambda words: np.array([rows.get(w, missing) for w in words]))
    return induce("eng", encoders=encoder, candidates=12_000)


def test_a_word_list_gives_the_main_inflections(listed):
    found = [Counter(map(str, relation.rules)) for relation in listed.relations]
    for rule in ("suf::s", "suf::ed", "suf::ing"):
        assert max(own[rule] for own in found) > 100


def test_accidents_and_international_words_stay_out_of_a_word_list(listed):
    found = in_any_sense(listed)
    assert len(found & pairs("corn:corner moth:mother should:shoulder numb:number ear:early car:cared bus:busy")) <= 1
    assert len(found & pairs("hotel:hotels video:videos robert:roberts william:williams album:albums")) <= 1
