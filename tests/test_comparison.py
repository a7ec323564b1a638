"""Comparisons by section, phenomenon and dataset; and analogies split by spelling."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from mteb_morph_analogy import InputError, Vectors, compare, evaluate, write_vectors
from mteb_morph_analogy.cli import main
from mteb_morph_analogy.dataset.model import Dataset, Description, Pair, ParadigmQuestion, Relatedness, Section
from mteb_morph_analogy.dataset.store import save
from mteb_morph_analogy.report.scores import results_in
from mteb_morph_analogy.scoring.significance import holm

PAIRS = 24
WORDS = [f"w{i}" for i in range(12 * PAIRS)]
PHENOMENA = {"plural": "number", "past": "tense", "future": "tense"}


def language(code, start):
    """Three sections. A paradigm question sets a pair's target against the word after it."""
    sections, questions = [], []
    for number, name in enumerate(PHENOMENA, start):
        pairs = [Pair(*WORDS[i : i + 2]) for i in range(2 * PAIRS * number, 2 * PAIRS * (number + 1), 2)]
        sections.append(Section(name, pairs, "suf::s"))
        for i, pair in enumerate(pairs):
            options = pair.target, pairs[i - 2].target
            questions.append(ParadigmQuestion(name, *pairs[i - 1][:2], pair.source, options, 0))
    descriptions = {name: Description(f"the {name}", "", phenomenon) for name, phenomenon in PHENOMENA.items()}
    choices = {"paradigm": questions}
    return Dataset(code, sections, code, WORDS, np.arange(len(WORDS), 0.0, -1), choices, descriptions=descriptions)


ENG, DEU = language("eng", 0), language("deu", 3)


def model(noise, seed=0):
    """Each of the six sections has one offset, and its own amount of noise."""
    random = np.random.default_rng(seed)
    matrix = random.normal(size=(6, PAIRS, 2, 16))
    matrix[:, :, 1] = matrix[:, :, 0] + random.normal(size=(6, 1, 16)) + matrix[:, :, 1] * np.c_[noise][..., None]
    return Vectors(WORDS, matrix.reshape(-1, 16), f"noise {sum(noise)}")


GOOD, BAD_AT_NUMBER = model([0.7] * 6), model([30, 0.7, 0.7] * 2)


@pytest.mark.parametrize("method", ["add", "centroid", "paradigm"])
def test_the_difference_is_found_where_it_lies(method):
    found = compare(ENG, GOOD, BAD_AT_NUMBER, method)
    for own, one, other in zip(found.sections, found.first.sections, found.second.sections, strict=True):
        assert (own.name, own.gloss, own.questions) == (one.name, one.gloss, one.questions)
        assert own.difference == pytest.approx(one.accuracy - other.accuracy, abs=1e-5)
    assert [own.name for own in (*found.sections, *found.phenomena) if own.significant] == ["plural", "number"]
    assert found.phenomena[1].difference == pytest.approx(np.mean([own.difference for own in found.sections[1:]]))
    assert found.first.predictions is None


@pytest.mark.parametrize("method", ["add", "centroid", "paradigm"])
def test_examples_are_questions_that_changed(method):
    found = compare(ENG, BAD_AT_NUMBER, model([0.7, 30, 30] * 2), method, predictions=True)
    assert {change.better for change in found.changes} == {"first", "second"}
    for change in found.changes:
        section = next(section for section in ENG.sections if section.name == change.section)
        sources = [pair.source for pair in section.pairs]
        place = asked = sources.index(change.question[-1])
        if method == "add":
            place = section.questions().tolist().index([sources.index(change.question[0]), asked])
        answers = [own.predictions[change.section][place] for own in (found.first, found.second)]
        assert answers[:: 1 if change.better == "first" else -1] == [section.pairs[asked].target, change.answered]
        assert change.answered != change.expected == section.pairs[asked].target


def test_a_sections_p_value_is_the_paired_t_tests():
    found = compare(ENG, GOOD, model([2.0] * 6, seed=1), "centroid")
    for own, one, other in zip(found.sections, found.first.outcomes, found.second.outcomes, strict=True):
        student = stats.ttest_rel(1.0 * one.credit, 1.0 * other.credit)
        assert own.interval == pytest.approx(np.clip(student.confidence_interval(), -1, 1))
        assert own.p_value == pytest.approx(max(student.pvalue, 2 / 2 ** np.sum(one.credit != other.credit)))


def test_a_few_questions_that_all_change_prove_nothing():
    three = replace(ENG, sections=[replace(ENG.sections[0], pairs=ENG.sections[0].pairs[:3])])
    found = compare(three, model([0.0] * 6), BAD_AT_NUMBER, "centroid")
    assert (found.difference, found.p_value, found.significant) == (1, 0.25, False)


def test_holms_correction_rejects_what_the_step_down_procedure_does():
    for p_values in np.random.default_rng(0).random((50, 8)) ** 4:
        rejected = []
        for step, i in enumerate(np.argsort(p_values)):
            if p_values[i] >= 0.05 / (8 - step):
                break
            rejected.append(i)
        assert np.flatnonzero(np.less(holm(p_values), 0.05)).tolist() == sorted(rejected)


def test_several_languages_are_corrected_together_and_count_equally():
    small = replace(DEU, sections=DEU.sections[:2])
    found = compare([ENG, small], GOOD, BAD_AT_NUMBER)
    alone = [compare(test, GOOD, BAD_AT_NUMBER) for test in (ENG, small)]
    assert found.difference == pytest.approx(np.mean([own.difference for own in alone]))
    assert found.interval[0] < found.difference < found.interval[1] and found.significant
    assert [own.p_corrected for own in found.datasets] == holm([own.p_value for own in alone])
    corrected = [section.p_corrected for own in found.datasets for section in own.sections]
    assert corrected == holm([section.p_value for own in alone for section in own.sections])
    assert [(own.name, own.significant) for own in found.phenomena] == [("number", True), ("tense", False)]
    assert found.phenomena[0].difference == pytest.approx(np.mean([own.phenomena[0].difference for own in alone]))
    assert len(list(results_in(found.to_dict()))) == 4


RATED = Relatedness("rated", [pair[:2] for pair in ENG.sections[0].pairs], list(range(PAIRS)))


@pytest.mark.parametrize(("tests", "message"), [([], "at least one"), ([ENG, ENG], "twice"), ([ENG, RATED], "apart")])
def test_what_cannot_be_averaged(tests, message):
    with pytest.raises(InputError, match=message):
        compare(tests, GOOD, BAD_AT_NUMBER)


def test_examples_of_relatedness_are_pairs_that_the_other_model_misplaces():
    found = compare(RATED, GOOD, BAD_AT_NUMBER)
    change = next(change for change in found.changes if change.better == "first")
    i = RATED.pairs.index(change.question)
    rank = sorted(found.second.cosines, reverse=True).index(found.second.cosines[i]) + 1
    assert (change.expected, change.answered) == (f"rank {PAIRS - i}", f"rank {rank}")


@pytest.mark.usefixtures("in_tmp_path")
def test_the_command_compares_over_several_languages(capsys):
    for name, test, vectors in (("one", ENG, GOOD), ("two", DEU, BAD_AT_NUMBER)):
        save(test, f"{name}-set")
        write_vectors(vectors, f"{name}.npz")
    command = ["compare", "one-set", "two-set", "--vectors", "one.npz", "--vectors", "two.npz"]
    assert main([*command, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == compare(["one-set", "two-set"], "one.npz", "two.npz").to_dict()
    assert main(command) == 0
    printed = capsys.readouterr().out
    assert all(text in printed for text in ("p (Holm)", "plural (the plural)", "tense", "first does better", "differ"))
    assert main(command[:-2]) == 1


def two_spellings():
    pairs = [*ENG.sections[0].pairs[:18], *ENG.sections[1].pairs[:6]]
    return replace(ENG, sections=[Section("plural", pairs, "suf::s", rules=["suf::s"] * 18 + ["suf::en"] * 6)])


def test_mtebs_result_files_hold_both_spellings(tmp_path):
    import mteb

    from mteb_morph_analogy import host

    save(two_spellings(), tmp_path / "mixed")
    tasks = [task for task in host.tasks(tmp_path / "mixed") if task.method in ("add", "centroid")]
    mteb.evaluate(host.as_model(GOOD, "good"), tasks, cache=mteb.ResultCache(tmp_path / "cache"))
    for task in tasks:
        stored = json.loads(next(tmp_path.rglob(f"{task.metadata.name}.json")).read_text())["scores"]["test"][0]
        expected = evaluate(two_spellings(), GOOD, task.method).groups
        assert [(own["name"], own["correct"]) for own in stored["groups"]] == [(g.name, g.correct) for g in expected]
    assert len(tasks) == 2


@pytest.mark.usefixtures("in_tmp_path")
@pytest.mark.parametrize(("method", "same"), [("add", 18 * 17 + 6 * 5), ("centroid", 18)])
def test_same_spelling_and_other_spelling_are_scored_apart(method, same, capsys):
    mixed, vectors = two_spellings(), model([0.1] * 6)
    result = evaluate(mixed, vectors, method)
    credit, used = result.outcomes[0][:2]
    alike = (used[:, 0] < 18) == (used[:, 1] < 18) if method == "add" else used[:, 0] < 18
    assert [(group.name, group.questions, group.correct) for group in result.groups] == [
        ("same spelling", same, credit[alike].sum()),
        ("other spelling", result.questions - same, credit[~alike].sum()),
    ]
    assert result.groups[0].accuracy > result.groups[1].accuracy
    assert evaluate(ENG, vectors, method).groups is None

    save(mixed, "mixed")
    write_vectors(vectors, "vectors.npz")
    assert main(["evaluate", "mixed", "--vectors", "vectors.npz", "--method", method]) == 0
    assert "other spelling" in capsys.readouterr().out
