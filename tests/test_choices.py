"""Scoring multiple-choice questions, against plain loops."""

from dataclasses import replace

import numpy as np
import pytest

from mteb_morph_analogy import InputError, Vectors
from mteb_morph_analogy.dataset.kinds import posed
from mteb_morph_analogy.dataset.model import (
    Contrast,
    Dataset,
    Description,
    Pair,
    ParadigmQuestion,
    Relatedness,
    Section,
    SynonymQuestion,
    Synonyms,
)
from mteb_morph_analogy.scoring import compare_results, score
from mteb_morph_analogy.scoring.choices import choice_outcomes
from mteb_morph_analogy.scoring.comparison import compare_answers
from mteb_morph_analogy.scoring.intervals import accuracy_interval, spread

LEMMAS = 40
WORDS = [f"w{lemma}{form}" for lemma in range(LEMMAS) for form in ("", "a", "b")]


def pair(lemma, form):
    return Pair(f"w{lemma}", f"w{lemma}{form}")


def made(seed=0, twins=150):
    """Each lemma has the forms a and b. Twins lie in different sections; contrasts have two to four options."""
    random = np.random.default_rng(seed)
    paradigms, contrasts, synonyms = [], [], []
    for i in range(twins):
        c, *others = random.permutation(LEMMAS)[:5].tolist()
        for answer, form in enumerate("ab"):
            shown = pair(others[answer], form)
            paradigms.append(ParadigmQuestion(form, *shown[:2], f"w{c}", (f"w{c}a", f"w{c}b"), answer))
        options = tuple(pair(lemma, "ab"[k != i % 2]) for k, lemma in enumerate(others[: 2 + i % 3]))
        contrasts.append(Contrast("rule", pair(c, "a"), options, i % 2, f"senses {i % 3}", i % 4 == 0))
        synonyms.append(SynonymQuestion(f"w{c}", (f"w{c}a", f"w{others[0]}a", f"w{others[1]}a"), 0))
    sections = [Section("a", [pair(lemma, "a") for lemma in range(10)])]
    choices = {"paradigm": paradigms, "contrast": contrasts}
    return Dataset("made", sections, "eng", WORDS, np.arange(120.0, 0, -1), choices), Synonyms("alike", synonyms)


def model(noise, seed=0):
    random = np.random.default_rng(seed)
    matrix = (random.normal(size=(LEMMAS, 1, 8)) + random.normal(size=(3, 8))).reshape(-1, 8)
    return Vectors(WORDS, (matrix + noise * random.normal(size=matrix.shape)) * random.uniform(0.1, 9, (120, 1)))


DATASET, SYNONYMS = made()


def unit(vector):
    return vector / np.linalg.norm(vector)


def naive(method, vectors, liking):
    """Each question's credit."""
    of = {word: unit(row.astype(float)) for word, row in zip(vectors.words, vectors.matrix, strict=True)}
    for q in DATASET.choices[method]:
        pairs = [q.shown, *q.options] if method == "contrast" else [(q.a, q.b), *((q.c, o) for o in q.options)]
        if any(word not in of for own in pairs for word in own[:2]):
            yield 1 / len(q.options)
        else:
            shown, *options = ((of[own[0]], of[own[1]]) for own in pairs)
            likings = np.array([liking(shown, option) for option in options])
            yield (likings[q.answer] == likings.max()) / (likings == likings.max()).sum()


def by_offset(shown, option):
    return unit(shown[1] - shown[0]) @ unit(option[1] - option[0])


@pytest.mark.parametrize("method", ["paradigm", "contrast"])
def test_scores_and_controls_agree_with_a_loop(method, monkeypatch):
    monkeypatch.setattr("mteb_morph_analogy.scoring.choices._NUMBERS_PER_BATCH", 500)
    vectors = model(1.5).take(range(115))
    result, credit = score(DATASET, vectors, method, controls=True), list(naive(method, vectors, by_offset))
    assert result.chance < result.accuracy == pytest.approx(np.mean(credit))
    assert result.accuracy < result.accuracy_covered < 1 and result.coverage < 1
    assert [1 / int(n) if n != "0" else 0 for n in result.answers] == credit
    for side, found in enumerate([result.sources_alone, result.targets_alone]):
        assert found == pytest.approx(np.mean(list(naive(method, vectors, lambda s, o, i=side: s[i] @ o[i]))))
    for section in result.sections:
        own = [earned for earned, q in zip(credit, DATASET.choices[method], strict=True) if q.section == section.name]
        assert (section.correct, section.questions) == (pytest.approx(sum(own)), len(own))
    assert {error.section for error in result.errors} == {section.name for section in result.sections}


def test_same_class_contrasts_are_reported_apart():
    credit = list(naive("contrast", model(1), by_offset))
    same, other = score(DATASET, model(1), "contrast").groups
    assert (same.name, same.correct, other.correct) == ("same word class", sum(credit[::4]), sum(credit) - same.correct)
    assert score(DATASET, model(1), "paradigm").groups is None


def test_a_paradigm_error_reads_as_an_analogy():
    result = score(DATASET, model(3), "paradigm", predictions=True)
    error = result.errors[0]
    assert (error.expected, error.answered) == (error.question[2] + "a", error.question[2] + "b")
    assert sum(word.endswith("a") for word in result.predictions["a"]) == result.sections[0].correct


@pytest.mark.parametrize("method", ["add", "paradigm"])
def test_results_carry_the_descriptions(method):
    described = replace(DATASET, descriptions={"a": Description("plural of nouns", "N;SG > N;PL", "number")})
    section = score(described, model(1), method).to_dict()["sections"][0]
    assert (section["gloss"], section["features"], section["phenomenon"]) == described.descriptions["a"]


def test_tied_options_share_the_credit():
    noisy_constant = Vectors(WORDS, 1 + 1e-7 * np.random.default_rng(0).normal(size=(120, 8)))
    assert score(DATASET, noisy_constant, "contrast").accuracy == pytest.approx((1 / 2 + 1 / 3 + 1 / 4) / 3)
    options = tuple(pair(lemma, "a") for lemma in range(1, 5))
    one = replace(DATASET, choices={"contrast": [Contrast("rule", pair(0, "a"), options, 1)]})
    words = [word for lemma in range(5) for word in pair(lemma, "a")[:2]]
    assert score(one, Vectors(words, np.eye(3)[[0, 1, 0, 1, 0, 1, 0, 2, 1, 0]]), "contrast").correct == 0.5


def test_synonyms():
    vectors = Vectors(["big", "large", "huge", "small", "red"], [[1, 0], [1, 0.1], [2, 0.2], [-1, 0], [0, 1]])
    questions = [
        SynonymQuestion("Big", ("small", "LARGE", "red"), 1),
        SynonymQuestion("big", ("large", "huge", "red"), 0),
        SynonymQuestion("big", ("large", "unknown", "red", "small"), 0),
        SynonymQuestion("small", ("big", "red"), 0),
    ]
    result = score(Synonyms("test", questions), vectors, predictions=True)
    assert (result.method, result.correct, result.covered, result.accuracy_covered) == ("synonyms", 1.25, 3, 1 / 3)
    assert result.predictions == {"test": ["LARGE", "huge", None, "red"]}


@pytest.mark.parametrize(("test", "method"), [(DATASET, "paradigm"), (DATASET, "contrast"), (SYNONYMS, None)])
@pytest.mark.parametrize("noise", [0.5, 100])
def test_dropping_words_moves_a_score_towards_chance_and_not_below(test, method, noise):
    leads = []
    for seed in range(20):
        order = np.random.default_rng(seed).permutation(120)
        results = [score(test, model(noise, seed).take(order[:kept]), method) for kept in (120, 105, 90)]
        leads.append([result.accuracy - result.chance for result in results])
    whole, most, few = np.mean(leads, axis=0)
    assert min(whole, most, few) > -0.02
    assert whole > most > few > 0 or noise == 100


@pytest.mark.parametrize(
    ("test", "method"),
    [
        *((DATASET, method) for method in ("add", "centroid", "mul", "lrcos", "paradigm", "contrast")),
        (SYNONYMS, None),
        (Relatedness("rated", [("w1", "w2"), ("w1", "w3"), ("w2", "w3")], [1, 2, 3]), None),
    ],
)
def test_with_nothing_covered_there_is_no_score(test, method):
    with pytest.raises(InputError, match=r"no score\. Its words are like '/c/en/w0', .* missing ones like 'w\d"):
        score(test, Vectors([f"/c/en/{word}" for word in WORDS], model(1).matrix), method)
    with pytest.raises(InputError, match="vectors are zero"):
        score(test, Vectors(WORDS, np.zeros((120, 8))), method)


@pytest.mark.parametrize("method", ["paradigm", "contrast"])
def test_stored_answers_give_the_paired_test(method):
    good, bad = score(DATASET, model(0.3), method), score(DATASET, model(4).take(range(110)), method)
    live = compare_results(good, bad)
    difference, interval = compare_answers(DATASET, method, good.to_dict()["answers"], bad.to_dict()["answers"])
    assert live.significant and (difference, *interval) == pytest.approx((live.difference, *live.interval))
    with pytest.raises(InputError, match="not to the"):
        compare_answers(DATASET, method, good.answers, bad.answers[1:])


def test_a_model_that_ignores_the_shown_pair_is_known_to_be_at_chance():
    choices = posed(DATASET, "paradigm")
    favourite = {choice.options: i % 2 for i, choice in enumerate(choices[::2])}
    outcomes = choice_outcomes(choices, np.array([int(c.answer == favourite[c.options]) for c in choices]))
    assert spread(outcomes).variance < spread(outcomes._replace(twins=None)).variance / 2


def test_intervals_cover_when_words_are_reused_across_sections():
    """Some lemmas are hard wherever they stand, in either section, so the questions are far from independent."""
    random, covered, widths = np.random.default_rng(0), [], []
    choices = posed(made(twins=400)[0], "paradigm")
    lemmas = np.array([[int(word[1:]) for word in (c.shown[0], c.options[0][0])] for c in choices])
    for _ in range(300):
        ease = 0.7 + random.choice([-0.14, 0.14], LEMMAS)[lemmas].sum(axis=1)
        low, high = accuracy_interval([spread(choice_outcomes(choices, (random.random(800) < ease).astype(int)))])
        covered.append(low <= 0.7 <= high)
        widths.append(high - low)
    assert 0.91 < np.mean(covered) < 0.99
    assert np.mean(widths) > 2 * (2 * 1.96 * (0.21 / 800) ** 0.5)
