import random
from collections import defaultdict
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from toy_language import ACCIDENTS, STEMS, toy_vectors

from mteb_morph_analogy import InputError, Vectors, induce
from mteb_morph_analogy.induction.naming import named_finding, named_senses
from mteb_morph_analogy.induction.neighbours import _common_letters
from mteb_morph_analogy.induction.proposals import MIN_PAIRS, MIN_STEM, propose_rules
from mteb_morph_analogy.induction.rules import Rule
from mteb_morph_analogy.languages import language


def sources(induction, sense):
    return {induction.words[row] for row in sense.pairs[:, 0]}


def kept(induction, rule):
    return set().union(*(sources(induction, sense) for sense in named_senses(induction, rule)))


@pytest.mark.parametrize("seed", range(3))
def test_candidates_equal_a_pass_over_all_pairs(seed):
    draw = random.Random(seed)
    words = sorted({"".join(draw.choices("abc", k=draw.randint(2, 6))) for _ in range(700)})
    expected, counted = defaultdict(set), defaultdict(int)
    for kind, step in {"suf": 1, "pre": -1}.items():
        for first, second in combinations(words, 2):
            if stem := sum(first[::step][:n] == second[::step][:n] for n in range(1, 7)):
                key = kind, frozenset(word[::step][stem:][::step] for word in (first, second))
                expected[key].add(frozenset((first, second)))
                counted[key] += stem >= MIN_STEM
    found = {
        (rule.kind, frozenset(rule[1:])): {frozenset((words[a], words[b])) for a, b in pairs}
        for rule, pairs in propose_rules({word: row for row, word in enumerate(words)}, templates=False)
    }
    assert len(found) > 20
    assert found == {key: pairs for key, pairs in expected.items() if counted[key] >= MIN_PAIRS}


def test_templates_see_through_hebrew_final_letters():
    roots = [f"{first}לך" for first in "אבגדהזחטמנספ"]
    words = [*roots, *(f"{root[:2]}יכה" for root in roots)]
    found = dict(propose_rules({language("heb").form(word): row for row, word in enumerate(words)}, templates=True))
    assert found[Rule("inf", "123", "12י3ה")].tolist() == [[row, row + len(roots)] for row in range(len(roots))]


def naive_common_letters(first, second):
    lengths = [0] * (len(second) + 1)
    for letter in first:
        above = lengths.copy()
        for j, other in enumerate(second):
            lengths[j + 1] = above[j] + 1 if letter == other else max(above[j + 1], lengths[j])
    return lengths[-1]


@pytest.mark.parametrize("alphabet", ["ab", "abcdefgh", "aäяبש𐐨"])
def test_common_letters_equal_dynamic_programming(alphabet):
    draw = random.Random(0)
    sides = [["".join(draw.choices(alphabet, k=draw.randint(0, 16))) for _ in range(500)] for _ in range(2)]
    found = _common_letters(*(np.array(side, "U16").view(np.int32).reshape(-1, 16) for side in sides))
    assert found.tolist() == list(map(naive_common_letters, *sides))


@pytest.fixture(scope="module")
def thesis_glove(glove_100k):
    return induce("eng", vectors=Vectors(*glove_100k), method="thesis")


@pytest.mark.parametrize(("old", "new"), [("sed", "zed"), ("y", "ical"), ("y", "ies"), ("m", "tic")])
def test_hit_rates_equal_a_plain_loop(thesis_glove, glove_100k, old, new):
    found = named_finding(thesis_glove, f"suf:{old}:{new}").hit_rate
    assert found == pytest.approx(plain_hit_rate(glove_100k, old, new), abs=1e-4)


def plain_hit_rate(glove, old, new):
    vector = {w: row / np.linalg.norm(row) for w, row in zip(glove[0], glove[1].astype(float), strict=True)}
    stems = [w.removesuffix(old) for w in vector if w.isalpha() and w.endswith(old) and w != old]
    pairs = [(vector[stem + old], vector[stem + new]) for stem in stems if stem + new in vector]
    count = 0
    for a, b in pairs:
        for c, d in pairs:
            guess = b - a + c
            count += guess @ d >= 0.5 * (guess @ guess) ** 0.5
    return count / len(pairs) ** 2


def test_senses_are_split_and_accidents_dropped(toy):
    for rule in ("suf::er", "suf::s"):
        senses = [sources(toy, sense) for sense in named_senses(toy, rule)]
        assert len(senses) == 2
        for stems in STEMS.values():
            assert any(len(sense - set(stems)) <= 2 and len(sense) > 0.8 * len(stems) for sense in senses)
    assert len(kept(toy, "suf::er") & set(ACCIDENTS)) <= 2  # the test of closeness expects 1% of false discoveries


def test_any_witness_can_veto_a_pair(toy):
    doubted = sorted(kept(toy, "suf::ly"))[:12]
    second = toy_vectors(seed=1)
    matrix = second.matrix.copy()
    matrix[[second.words.index(f"{stem}ly") for stem in doubted]] = np.random.default_rng(2).normal(size=(12, 96))
    assert set(doubted) <= kept(induce("eng", vectors=[toy_vectors(), second]), "suf::ly")
    vetoing = induce("eng", vectors=[toy_vectors(), replace(second, matrix=matrix)])
    assert len(set(doubted) & kept(vetoing, "suf::ly")) <= 3


def test_a_witness_that_lacks_words_splits_no_sense():
    second = toy_vectors(seed=1)
    induction = induce("eng", vectors=[toy_vectors(), second.take(range(900))])
    assert [len(named_senses(induction, rule)) for rule in ("suf::ly", "suf::ing", "suf::s")] == [1, 1, 2]


@pytest.mark.parametrize("method", ["paradigms", "thesis"])
def test_a_word_without_a_vector_is_in_no_pair(method):
    vectors = toy_vectors()
    vectors.matrix[::3] = 0
    used = np.concatenate([sense.pairs for sense in induce("eng", vectors=vectors, method=method).senses()])
    assert (used % 3).all()


def test_the_scale_and_common_direction_of_vectors_do_not_matter(toy):
    vectors = toy_vectors()
    moved = induce("eng", vectors=replace(vectors, matrix=100 * vectors.matrix + 500))
    assert len(kept(moved, "suf::er") ^ kept(toy, "suf::er")) < 0.1 * len(kept(toy, "suf::er"))


def test_random_vectors_give_no_rule():
    vectors = toy_vectors()
    with pytest.raises(InputError, match="no rule has 10 valid pairs"):
        induce("eng", vectors=replace(vectors, matrix=np.random.default_rng(0).permutation(vectors.matrix)))


def test_a_tiny_corpus_is_told_what_is_needed(small_corpus):
    with pytest.raises(InputError, match="a few million words"):
        induce("eng", corpus=small_corpus)
