"""Correcting a generated dataset, with the commands that a linguist would type."""

from pathlib import Path
from shlex import split

import mteb
import pytest
import yaml
from toy_text import LANGUAGE

from mteb_morph_analogy import evaluate, generate, host, load
from mteb_morph_analogy.cli import main
from mteb_morph_analogy.dataset.kinds import posed
from mteb_morph_analogy.vectors.training import train_vectors

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def analogy_pairs(dataset):
    return {pair[:2] for section in dataset.sections for pair in section.pairs}


def all_pairs(dataset):
    questions = [question for kind in ("paradigm", "contrast") for question in posed(dataset, kind)]
    return analogy_pairs(dataset) | {pair for question in questions for pair in (question.shown, *question.options)}


def test_export_delete_two_rebuild_publish_and_score(written, capsys):
    first = generate(written.induction, "first", size="all")
    assert main(split("export ./first --format pairs --out pairs.csv")) == 0
    header, *rows = Path("pairs.csv").read_text(encoding="utf-8").splitlines(keepends=True)
    Path("pairs.csv").write_text("".join([header, *rows[2:]]), encoding="utf-8")
    deleted = {tuple(row.split(",")[1:3]) for row in rows[:2]}

    terms = "--license cc-by-4.0 --credit 'The Toy Academy'"
    assert main(split(f"generate --pairs pairs.csv --from first {terms} --out second")) == 0
    second = load("second")
    assert analogy_pairs(first) - analogy_pairs(second) == deleted and len(deleted) == 2
    assert all_pairs(second) == analogy_pairs(first) - deleted
    assert second.vocabulary == first.vocabulary and second.paradigms
    _, front, card = Path("second/README.md").read_text(encoding="utf-8").split("---\n", 2)
    assert yaml.safe_load(front)["license"] == "cc-by-4.0"
    assert "The Toy Academy" in card and "curated" in card

    capsys.readouterr()
    assert main(split("publish ./second --repo academy/toy --dry-run")) == 0
    assert "Would publish to academy/toy" in capsys.readouterr().out

    vectors = train_vectors(written.corpus, LANGUAGE, dimensions=100)
    (task,) = (task for task in host.tasks("./second") if task.metadata.name.startswith("MorphParadigmEpo-"))
    score = mteb.evaluate(host.as_model(vectors), task, cache=None, co2_tracker=False)[0].get_score()
    assert score == pytest.approx(evaluate(second, vectors, "paradigm").accuracy, abs=1e-5) and score > 0.8


def test_excluded_words_with_their_forms_and_excluded_pairs_are_in_no_question(written):
    first = generate(written.induction, "first", size="all")
    word = first.paradigms[0].c
    forms = {word, *(target for source, target in analogy_pairs(first) if source == word)}
    pair = next(question.shown[:2] for question in first.contrasts if question.shown.source != word)
    Path("out.txt").write_text(f"{word.upper()}\n{' '.join(pair)}\nunknown\n", encoding="utf-8")
    assert main(split("generate --from first --size all --exclude out.txt --out second")) == 0
    left = all_pairs(load("second"))
    words = {word for own in left for word in own}
    assert len(forms) > 2 and not forms & words
    assert pair not in left and pair[0] in words


def test_an_empty_list_excludes_nothing(written):
    Path("out.txt").touch()
    assert all_pairs(generate(written.induction, exclude="out.txt")) == all_pairs(generate(written.induction))
