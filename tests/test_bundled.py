import csv
import tomllib
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from mteb_morph_analogy import evaluate, load
from mteb_morph_analogy.dataset.card import render_card
from mteb_morph_analogy.dataset.kinds import kinds_in
from mteb_morph_analogy.dataset.manifest import BUNDLED, bundled_languages
from mteb_morph_analogy.dataset.store import content_hash
from mteb_morph_analogy.report.baseline import shipped_baseline
from studies import controls
from studies.questions import TASKS, questions, ranks

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module", params=bundled_languages())
def dataset(request):
    return load(request.param)


def test_data_hash_card_and_task_version_agree(dataset):
    code, found = dataset.language, content_hash(dataset)
    version = dataset.info["task_version"]
    assert version == tomllib.loads((ROOT / "tasks" / f"{code}.toml").read_text(encoding="utf-8"))["task_version"]
    with (ROOT / "tasks" / "versions.csv").open() as lines:
        recorded = [row["content_hash"] for row in csv.DictReader(lines) if row["task"] == f"{code}.v{version}"]
    assert recorded == [found], "changed data needs a new task_version, and a line in tasks/versions.csv"
    card = render_card(replace(dataset, info={**dataset.info, "content_hash": found, "task_version": version}))
    assert (BUNDLED / code / "README.md").read_text(encoding="utf-8") == card
    assert (ROOT / "dataset_cards" / f"{code}.md").read_text(encoding="utf-8") == card


def test_every_question_has_one_answer_outside_itself(dataset):
    assert len(dataset.sections) >= 8
    for section in dataset.sections:
        words = [word for pair in section.pairs for word in pair[:2]]
        assert 20 <= len(section.pairs) <= 60
        assert len(set(words)) == len(words)


def test_contrasts_cannot_be_solved_by_spelling_or_without_the_question(dataset):
    if not dataset.contrasts:
        pytest.skip("no contrast task")
    assert evaluate(dataset, "char-ngrams", "contrast").accuracy == pytest.approx(0.5, abs=0.05)
    right, wrong = (Counter((q.options, q.answer ^ flip) for q in dataset.contrasts) for flip in (0, 1))
    assert right == wrong


def test_the_shipped_baseline_is_of_this_data(dataset):
    found = [(score.method, score.content_hash) for score in shipped_baseline(dataset.language)]
    assert found == [(kind.method, dataset.info["content_hash"]) for kind in kinds_in(dataset.info)]


def test_no_cue_of_spelling_answers_the_core_questions(dataset):
    for task in TASKS:
        if asked := questions(dataset, task):
            assert (controls.credits(asked, ranks(dataset)).mean() - 50).abs().max() <= controls.LANGUAGE_LIMIT
