"""The studies that check the questions: keys, the yardstick and labels."""

import gzip
from dataclasses import replace

import pandas as pd
import pytest
from test_twins import DATIVE, NOUNS, PAST, PLURAL, VERBS, drawn, ranks

from mteb_morph_analogy import Dataset
from mteb_morph_analogy.dataset.model import Pair
from mteb_morph_analogy.drawing.contrasts import draw_contrasts
from mteb_morph_analogy.drawing.descriptions import with_descriptions
from mteb_morph_analogy.drawing.paradigms import draw_paradigms
from studies import keys, labelling, labels, yardstick
from studies.questions import TASKS, Question, questions
from studies.tables import Tables

RELATIONS = [PLURAL, DATIVE, PAST]


@pytest.fixture(scope="module")
def dataset():
    choices = {"paradigm": drawn(draw_paradigms, RELATIONS), "contrast": drawn(draw_contrasts, RELATIONS)}
    return Dataset("toy", RELATIONS, "eng", list(ranks(RELATIONS)), choices=choices)


def write_tables(folder, rows):
    with gzip.open(folder / "eng.tsv.gz", "wt", encoding="utf-8") as file:
        file.writelines("\t".join(row) + "\n" for row in [("form", "lemma", "features", "source"), *rows])
    return folder


def test_keys_are_judged_by_their_change_of_features(tmp_path):
    listed = (
        "sang sing V;PST, walked walk V;PST, walks walk V;3;SG;PRS, walks walk N;PL, men man N;PL, fríos frío AQ0MP00"
    )
    rows = [(*row.split(), "one") for row in listed.split(", ")]
    tables = Tables(write_tables(tmp_path, rows), "eng", {word for row in rows for word in row[:2]})

    def verdict(*pairs):
        shown, *options = (Pair(*pair.split(":")) for pair in pairs)
        return keys.verdict(Question("", shown, tuple(options), 0), tables)

    assert verdict("sing:sang", "walk:walked", "walk:walks") == "Confirmed"
    assert verdict("man:men", "walk:walked", "walk:walks") == "Swapped"
    assert verdict("man:men", "walk:walks", "frío:fríos") == "Both"
    assert verdict("sing:sang", "walk:walks", "man:men") == "Neither"
    assert verdict("go:went", "walk:walked", "walk:walks") is None


def test_the_yardstick_draws_the_same_relations_from_the_tables(dataset, tmp_path):
    known = {*NOUNS[:200], *VERBS[:200]}
    cells = {PLURAL: "N;PL", DATIVE: "N;DAT;SG", PAST: "V;PST"}
    rows = [(p.target, p.source, cell, "one") for s, cell in cells.items() for p in s.pairs if p.source in known]
    induced, tabled = yardstick.both_versions(dataset, write_tables(tmp_path, rows)).values()
    tables = Tables(tmp_path, "eng", dataset.vocabulary)
    for task in TASKS:
        asked = questions(tabled, task)
        assert {q.section for q in asked} == {q.section for q in questions(induced, task)} != set()
        assert {keys.verdict(question, tables) for question in asked} == {"Confirmed"}


def test_favour_is_the_distance_from_the_others_line():
    leads = {"weak": (10, 15), "fair": (20, 30), "good": (30, 45), "favoured": (20, 36)}
    rows = [(model, "eng", "paradigm", 50 + x, 50 + y) for model, (x, y) in leads.items()]
    found = yardstick.distances(pd.DataFrame(rows, columns=["model", "language", "task", "tables", "induced"]))
    assert found["favoured"] == pytest.approx(6) and (found.drop("favoured") < 0).all()


def test_planted_items_are_wrong_and_the_others_right(dataset):
    true = {":".join(pair[:2]): section.name for section in RELATIONS for pair in section.pairs}
    pairs = labelling.items(dataset, "pairs")
    assert pairs.text.isin(true).tolist() == (pairs.section != "planted").tolist()
    for kind in ("pairs", *TASKS):
        table = labelling.items(dataset, kind)
        assert (len(table), sum(table.section == "planted")) == (170, 20)
        assert "planted" not in labelling.sheet(table, kind)
    for task in TASKS:
        for section, text in labelling.items(dataset, task).itertuples(index=False):
            shown, marked, *_ = text.split()
            assert (true[shown] != true[marked]) == (section == "planted")


def test_answers_become_tallies_and_descriptions_of_that_data_only(dataset, tmp_path, monkeypatch):
    monkeypatch.setattr(labels, "LABELS", tmp_path)

    def keep(kind, lines):
        (tmp_path / "answers").write_text("\n".join(lines))
        table = labelling.answered(labelling.items(dataset, kind), kind, tmp_path / "answers")
        table.to_csv(labels.path_of(dataset, kind), sep="\t")

    asked = labelling.items(dataset, "paradigm")
    planted = asked.section == "planted"
    keep("paradigm", [*(f"{n} swapped" for n in asked.index[planted][1:]), f"{asked.index[~planted][0]} both"])
    assert labels.tally(labels.kept(dataset, "paradigm")) == {"items": 150, "faulty": 1, "planted": 20, "caught": 19}
    assert labels.card_counts(dataset) == {"paradigms": 150, "paradigms_agreed": 149}
    assert not labels.card_counts(replace(dataset, choices={"paradigm": dataset.paradigms[2:]}))

    lines = [f"{n} | the {s} | X > {s} | case" for n, s in labelling.items(dataset, "sections").section.items()]
    for kind, bad in [("sections", lines[1:]), ("pairs", ["999 name"]), ("pairs", ["3"]), ("words", ["absent"])]:
        with pytest.raises(SystemExit):
            keep(kind, bad)
    keep("sections", lines)
    expected = ("the plural versus the past", "X > plural | X > past", "case")
    assert with_descriptions(dataset, labels.descriptions(dataset)).descriptions["suf::a in plural vs past"] == expected
