"""Paradigm and contrast questions, on a made-up language whose relations are known."""

import importlib
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from mteb_morph_analogy import Dataset
from mteb_morph_analogy.dataset.model import Pair, Section
from mteb_morph_analogy.drawing.cells import as_cells
from mteb_morph_analogy.drawing.contrasts import draw_contrasts
from mteb_morph_analogy.drawing.paradigms import draw_paradigms

draw = random.Random(0)
STEMS = list(dict.fromkeys("".join(draw.choices("bdgklmnprst", k=draw.randint(4, 7))) for _ in range(1000)))
NOUNS, VERBS, ADJECTIVES = STEMS[:300], STEMS[300:600], STEMS[600:900]


def relation(name, stems, *endings):
    """The endings are taken in turn, as by so many declensions."""
    own = [endings[i % len(endings)] for i in range(len(stems))]
    pairs = [Pair(stem, stem + ending) for stem, ending in zip(stems, own, strict=True)]
    return Section(name, pairs, rules=[f"suf::{ending}" for ending in own])


def ranks(relations):
    words = sorted({word for section in relations for pair in section.pairs for word in pair[:2]})
    return {word: rank for rank, word in enumerate(random.Random(1).sample(words, len(words)))}


def offsets(relations, same=()):
    """Each relation has a direction of its own, but for those that mean the `same`."""
    vectors = {}
    for number, section in enumerate(relations):
        direction = np.eye(len(relations) + 1)[-1 if section.name in same else number]
        vectors |= {pair.source: 0 * direction for pair in section.pairs}
        vectors |= {pair.target: direction for pair in section.pairs}

    def mean_offset(pairs):
        assert len(pairs) >= 10
        return np.mean([vectors[pair.target] - vectors[pair.source] for pair in pairs], axis=0)

    return mean_offset


def drawn(function, relations, mean_offset=None):
    return function(relations, ranks(relations), np.random.default_rng(0), mean_offset)


PLURAL = relation("plural", NOUNS, "a", "e", "i")
DATIVE = relation("dative", NOUNS, "o", "u", "y")
PAST = relation("past", VERBS, "a", "ö")


@pytest.fixture(scope="module")
def paradigms():
    return drawn(draw_paradigms, [PLURAL, DATIVE, PAST])


def test_the_answer_has_the_shown_relation_in_another_spelling(paradigms):
    cell = {pair[:2]: section.name for section in (PLURAL, DATIVE) for pair in section.pairs}
    assert len(set(paradigms)) == len(paradigms) == 1000
    for q in paradigms:
        assert cell[q.a, q.b] == cell[q.c, q.options[q.answer]] != cell[q.c, q.options[1 - q.answer]]
        assert q.b[-1] != q.options[q.answer][-1] and q.a != q.c
    assert {q.section for q in paradigms} == {"plural vs dative"}
    assert paradigms == drawn(draw_paradigms, [PLURAL, DATIVE, PAST])


def test_each_option_is_right_as_often_as_wrong(paradigms):
    assert Counter(q.options for q in paradigms if q.answer) == Counter(q.options for q in paradigms if not q.answer)


def test_a_spelling_of_both_relations_is_never_shown_or_offered():
    questions = drawn(draw_paradigms, [PLURAL, relation("dative", NOUNS, "o", "u", "y", "a")])
    assert {word[-1] for q in questions for word in (q.b, *q.options)} == set("eiouy")


def test_relations_that_their_letters_tell_apart_are_not_asked():
    assert not drawn(draw_paradigms, [relation("plural", NOUNS, "ar", "er"), relation("dative", NOUNS, "om", "um")])


def test_variants_of_one_cell_are_not_set_against_each_other():
    both = [PLURAL, DATIVE]
    assert drawn(draw_paradigms, both, offsets(both))
    assert not drawn(draw_paradigms, both, offsets(both, same=["plural", "dative"]))


def test_short_words_are_kept_only_where_most_words_are_short():
    short = sorted({stem[:3] for stem in NOUNS})

    def lengths(stems):
        questions = drawn(draw_paradigms, [relation("plural", stems, *"aei"), relation("dative", stems, *"ouy")])
        return {len(word) for q in questions for word in (q.a, q.c)}

    assert min(lengths(NOUNS + short[:50])) == 4 and lengths(short) == {3}


def test_a_contrast_sets_one_rule_in_two_relations_apart():
    questions = drawn(draw_contrasts, [PLURAL, DATIVE, PAST])
    assert {(q.rule, q.section, q.same_class) for q in questions} == {("suf::a", "suf::a in plural vs past", False)}
    for q in questions:
        assert [(option.source in NOUNS) == (q.shown.source in NOUNS) for option in q.options] == [
            place == q.answer for place in (0, 1)
        ]


def test_senses_of_one_word_class_are_marked_and_syncretic_forms_left_out():
    genitive = relation("genitive", NOUNS, "a", "a", "a", "o", "a", "a")
    questions = drawn(draw_contrasts, [PLURAL, genitive])
    assert questions and all(q.same_class for q in questions)
    assert not {pair for q in questions for pair in (q.shown, *q.options)} & set(PLURAL.pairs) & set(genitive.pairs)


def test_one_morpheme_on_two_word_classes_is_no_contrast():
    both = [PLURAL, relation("plural of adjectives", ADJECTIVES, "a")]
    three = [*both, DATIVE]
    assert drawn(draw_contrasts, three, offsets(three))
    assert not drawn(draw_contrasts, three, offsets(three, same=[section.name for section in both]))
    assert not drawn(draw_contrasts, both, offsets(both)), "nothing else tells them apart, as with two genders"
    alike = [relation("plural of adjectives", ADJECTIVES, *"aei"), relation("their dative", ADJECTIVES, *"ouy")]
    cases = [relation(f"locative {i}", stems, "ssa") for i, stems in enumerate([NOUNS, ADJECTIVES])]
    assert not drawn(draw_contrasts, [PLURAL, DATIVE, *alike, *cases])


def test_two_cells_that_swap_their_endings_make_one_contrast():
    moods = [relation("indicative", VERBS, "a", "e"), relation("subjunctive", VERBS, "e", "a")]
    infinitives = {verb: verb + ("ar", "er")[i % 2] for i, verb in enumerate(VERBS)}
    moods = [
        Section(
            mood.name,
            pairs := [Pair(infinitives[pair.source], pair.target) for pair in mood.pairs],
            rules=[f"suf:{pair.source[-2:]}:{pair.target[-1]}" for pair in pairs],
        )
        for mood in moods
    ]
    [section] = {q.section for q in drawn(draw_contrasts, moods, offsets(moods))}
    assert section.endswith(" in indicative > subjunctive vs subjunctive > indicative")


@pytest.mark.parametrize("function", [draw_paradigms, draw_contrasts])
def test_too_little_gives_no_questions(function):
    few = [relation("plural", NOUNS[:3], *"ae"), relation("dative", NOUNS[:3], *"ea"), Section("empty", [])]
    assert drawn(function, []) == drawn(function, few) == []


def test_the_controls_pass_drawn_questions_and_find_a_planted_leak(paradigms, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent)
    controls = importlib.import_module("studies.controls")
    rank = ranks([PLURAL, DATIVE, PAST])

    def leaks(asked):
        dataset = Dataset("toy", [], choices={"paradigm": asked})
        return list(controls.leaks(controls.credits(controls.questions(dataset, "paradigm"), rank)))

    assert not leaks(paradigms)
    alike = {pair.target[-1]: pair for section in (PLURAL, DATIVE) for pair in section.pairs}
    spoilt = [q._replace(b=alike[q.options[q.answer][-1]].target) for q in paradigms]
    assert any("Last letters, targets: 100.0" in leak for leak in leaks(spoilt))


def test_forms_that_look_misplaced_are_not_asked():
    locative = relation("locative", NOUNS, "ssaa")
    strays = relation("plural", NOUNS[-5:], "ssaa")
    derived = relation("plural", [pair.target for pair in DATIVE.pairs[:5]], "e")
    parts = [relation("plural", NOUNS[:-5], *"aei"), strays, derived]
    plural = Section("plural", [p for s in parts for p in s.pairs], rules=[r for s in parts for r in s.rules])
    cell, *_ = as_cells([plural, DATIVE, locative], ranks([plural, DATIVE, locative]))
    assert set(cell.forms.values()) == set(parts[0].pairs)


def test_a_word_with_a_form_of_the_other_class_is_no_contrast():
    relations = [PLURAL, PAST, relation("gerund", VERBS, "ing")]
    also_verbs = {noun for noun in NOUNS if noun < "g"}
    rank = ranks(relations) | {noun + "ing": 9999 for noun in also_verbs}
    asked = {q.shown.source for q in draw_contrasts(relations, rank, np.random.default_rng(0))}
    assert asked and not asked & also_verbs
    assert {q.shown.source for q in drawn(draw_contrasts, relations)} & also_verbs


def test_sections_share_the_questions_of_a_full_task():
    cases = [PLURAL, DATIVE, relation("genitive", NOUNS, *"äöü")]
    sizes = Counter(q.section for q in drawn(draw_paradigms, cases))
    assert sorted(sizes.values()) == [532, 534, 534]


def joined(*parts):
    return Section(parts[0].name, [p for s in parts for p in s.pairs], rules=[r for s in parts for r in s.rules])


def test_a_spelling_whose_words_lack_the_other_form_is_not_shown():
    both = [joined(PLURAL, relation("plural", ADJECTIVES[:100], "w")), DATIVE]
    assert any(q.b.endswith("w") for q in drawn(draw_paradigms, both))
    assert {q.b[-1] for q in drawn(draw_paradigms, both, offsets(both))} == set("aeiouy")


def test_stray_spellings_second_forms_and_blocked_rarities_are_left_out():
    sound, strays = relation("plural", NOUNS[:270], *"aei"), relation("strays", NOUNS[270:290], "w")
    second, rare = relation("second", NOUNS[:1], "e"), relation("rare", NOUNS[290:292], "x")
    relations = [joined(sound, strays, second, rare), DATIVE]
    mean_offset = offsets([joined(sound, second, rare), strays, DATIVE], same=["strays", "dative"])
    cell, _ = as_cells(relations, ranks(relations) | {NOUNS[290] + "a": 9999}, mean_offset)
    assert set(cell.forms.values()) == {*sound.pairs[1:], rare.pairs[1]}


def test_a_sense_that_no_relation_holds_makes_a_contrast():
    present = relation("present", VERBS, "t")
    onward = relation("suf::a", [pair.target for pair in present.pairs], "a")
    plural = relation("plural", [noun + "t" for noun in NOUNS], "a")
    relations = [plural, relation("dative", [pair.source for pair in plural.pairs], "o"), present]
    rank, mean_offset = ranks([*relations, onward]), offsets([*relations, onward])
    assert not draw_contrasts(relations, rank, np.random.default_rng(0), mean_offset)
    [section] = {q.section for q in draw_contrasts(relations, rank, np.random.default_rng(0), mean_offset, [onward])}
    assert section.startswith("suf::a in plural vs present > ")
