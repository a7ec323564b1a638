"""What version 0.1.0 stored still opens whole. released/write.py made the files."""

import json
from collections import Counter
from pathlib import Path

import pytest

from mteb_morph_analogy import evaluate, export, load, read_vectors, write_report
from mteb_morph_analogy.cli import main
from mteb_morph_analogy.dataset.store import content_hash

RELEASED = Path(__file__).parent / "released"
EVALUATED = [json.loads(line) for line in (RELEASED / "evaluate.jsonl").read_text().splitlines()]
pytestmark = pytest.mark.usefixtures("in_tmp_path")


@pytest.mark.parametrize("name", ["contrasts", "banded", "thesis"])
def test_a_dataset_keeps_its_hash_when_read_and_when_written_again(name):
    dataset = load(RELEASED / name)
    export(dataset, "hub", "again")
    recorded = json.loads((RELEASED / name / "morph_analogy.json").read_text())["content_hash"]
    assert content_hash(dataset) == content_hash(load("again")) == recorded
    assert all(len(section.typicality) == len(section.pairs) for section in dataset.sections)


def test_bands_keep_their_questions():
    sizes = Counter()
    for section in load(RELEASED / "banded").sections:
        sizes[section.name.partition("/")[0]] += section.size
    assert sizes == {"band1": 50, "band2": 50}


@pytest.mark.parametrize("stored", EVALUATED, ids=lambda stored: stored["method"])
def test_stored_vectors_score_as_they_did(stored):
    assert read_vectors(RELEASED / "vectors.npz").counts is not None
    result = evaluate(RELEASED / "contrasts", RELEASED / "vectors.npz", stored["method"])
    assert (result.correct, result.content_hash) == (stored["correct"], stored["content_hash"])
    assert [(s.name, s.correct) for s in result.sections] == [(s["name"], s["correct"]) for s in stored["sections"]]


@pytest.mark.parametrize(("name", "valid"), [("contrasts", "113"), ("thesis", "120")])
def test_an_induction_lists_its_rules_and_is_drawn_from_again(name, valid, capsys):
    assert main(["rules", str(RELEASED / name)]) == 0
    assert valid in next(line for line in capsys.readouterr().out.splitlines() if "suf::ing " in line).split()
    assert main(["generate", "--from", str(RELEASED / name), "--rules", "suf::ing=25", "--out", "again"]) == 0
    (section,) = load("again").sections
    assert len(section.pairs) == 25 and all(pair.target == pair.source + "ing" for pair in section.pairs)


@pytest.mark.parametrize("name", ["evaluate.jsonl", "mteb"])
def test_results_are_reported(name):
    write_report([RELEASED / name], "report.md")
    text = Path("report.md").read_text(encoding="utf-8")
    assert all(f"{100 * stored['accuracy']:.1f}" in text for stored in EVALUATED)
