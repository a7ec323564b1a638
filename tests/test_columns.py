"""A file is read unasked only if it can mean one thing; otherwise the refusal gives the --columns that reads it."""

import csv
import io
import json
import random
import re

import pytest

from mteb_morph_analogy.cli import main
from mteb_morph_analogy.dataset.model import Relatedness, Synonyms
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.evaluation import compare, evaluate
from mteb_morph_analogy.loading import load

VERBS = ["walk", "jump", "talk", "open", "paint", "clean", "start", "watch"]
PAIRS = [(verb, f"{verb}ed") for verb in VERBS]
QUESTIONS = [(*PAIRS[i - 1], *PAIRS[i]) for i in range(len(PAIRS))]
RATED = [("cat", "dog", 7.5), ("sun", "tree", 1.0), ("car", "bus", 6.25), ("pen", "sky", 0.5), ("tea", "cup", 5.0)]
CHOICES = [
    ("big", ("large", "wet", "odd", "red"), 0),
    ("quick", ("tall", "old", "blue", "fast"), 3),
    ("begin", ("eat", "start", "sing", "fall"), 1),
    ("ill", ("soft", "thin", "sick", "new"), 2),
    ("shut", ("close", "lift", "draw", "hum"), 0),
]
KEYED = [(word, options[right], set(options)) for word, options, right in CHOICES]


def rows(header, items):
    return [header.split(","), *items] if header else list(items)


def choices(header, row):
    return rows(header, (row(*choice) for choice in CHOICES))


def content(test):
    if isinstance(test, Relatedness):
        return [(*pair, rating) for pair, rating in zip(test.pairs, test.ratings, strict=True)]
    if isinstance(test, Synonyms):
        return [(q.word, q.options[q.answer], set(q.options)) for q in test.questions]
    return {
        s.name: [p[:2] for p in s.pairs]
        if s.listed is None
        else [(*s.pairs[i][:2], *s.pairs[j][:2]) for i, j in s.listed]
        for s in test.sections
    }


@pytest.fixture
def saved(tmp_path):
    def save(table, separator=","):
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(table)
        (tmp_path / "test.csv").write_bytes(text.getvalue().encode())
        return tmp_path / "test.csv"

    return save


CAPITALS = [("Oslo", "Norway", *pair) for pair in [("Rome", "Italy"), ("Lima", "Peru"), ("Cairo", "Egypt")]]
ASKED, PAST, PAIRED = {"test": QUESTIONS}, {"past": QUESTIONS}, {"test": PAIRS}
CLEAR = {
    "section last": ([(*q, "past") for q in QUESTIONS], PAST),
    "merged section cells": ([("" if i else "past", *q) for i, q in enumerate(QUESTIONS)], PAST),
    "unknown section name": (rows("a,b,c,d,kind", [(*q, "past") for q in QUESTIONS]), PAST),
    "ids": ([(f"q{i}", *q) for i, q in enumerate(QUESTIONS)], ASKED),
    "ids and sections": ([(f"id-{i}", "past", *q) for i, q in enumerate(QUESTIONS)], PAST),
    "colons": ([(a, ":", b, "::", c, ":", d) for a, b, c, d in QUESTIONS], ASKED),
    "proportions": ([(f"{a}:{b}::{c}:{d}",) for a, b, c, d in QUESTIONS], ASKED),
    "two halves": ([(f"{a}:{b} {c}:{d}",) for a, b, c, d in QUESTIONS], ASKED),
    "a note of two lines": (rows("a,b,c,d,note", [(*q, "one\ntwo") for q in QUESTIONS]), ASKED),
    "a note with a tab": (
        rows("note,a,b,c,d", [("" if i else "one\ttwo", *q) for i, q in enumerate(QUESTIONS)]),
        ASKED,
    ),
    "R's row numbers": (rows("a,b,c,d", [(i, *q) for i, q in enumerate(QUESTIONS, 1)]), ASKED),
    "Markdown": (
        [("| a | b | c | d |",), ("|---|---|---|---|",), *((f"| {' | '.join(q)} |",) for q in QUESTIONS)],
        ASKED,
    ),
    "sources first": (rows("source1,source2,target1,target2", [(a, c, b, d) for a, b, c, d in QUESTIONS]), ASKED),
    "options in one cell": (choices("word,options,answer", lambda w, o, k: (w, list(o), o[k])), KEYED),
    "one shown pair": (CAPITALS, {"test": CAPITALS}),
    "arrows": ([(a, "->", b) for a, b in PAIRS], PAIRED),
    "pairs with counts": (rows("source,target,count", [(*p, 700 + len(p[0])) for p in PAIRS]), PAIRED),
    "grammatical header": (rows("present,past", PAIRS), PAIRED),
    "deviation": (rows("word1,word2,sim_score,sim_score_sd", [(*r, 0.5) for r in RATED]), RATED),
    "rating first": (rows("closeness,word2,word1", [r[::-1] for r in RATED]), RATED),
    "ratings of a and b": (rows("a,b,similarity", RATED), RATED),
    "other key": (choices("word,option1,option2,option3,option4,correct_answer", lambda w, o, k: (w, *o, o[k])), KEYED),
    "unknown key": (choices("word,option1,option2,option3,option4,truth", lambda w, o, k: (w, *o, o[k])), KEYED),
    "lettered": (choices("question,A,B,C,D,correct_answer", lambda w, o, k: (w, *o, "ABCD"[k])), KEYED),
    "reordered": (choices("word,option4,option3,option2,option1,key", lambda w, o, k: (w, *o[::-1], "abcd"[k])), KEYED),
    "key names a column": (
        choices("word,key,choice1,choice2,choice3,choice4", lambda w, o, k: (w, f"Choice {k + 1}", *o)),
        KEYED,
    ),
    "key second": (choices("", lambda w, o, k: (w, o[k], *o)), KEYED),
    "distractors": (
        choices("word,synonym,distractor1,distractor2,distractor3", lambda w, o, k: (w, o[k], *o[:k], *o[k + 1 :])),
        KEYED,
    ),
}
UNCLEAR = {
    "a fifth word": ([(*q, q[0][::-1]) for q in QUESTIONS], "a,b,c,d,-", ASKED),
    "numbered sections": ([(*q, 1) for q in QUESTIONS], "a,b,c,d,-", ASKED),
    "lettered sections": ([(*q, "AB"[i % 2]) for i, q in enumerate(QUESTIONS)], "a,b,c,d,-", ASKED),
    "small numbers": ([(*q, i % 3 + 1) for i, q in enumerate(QUESTIONS)], "a,b,c,d,-", ASKED),
    "pairs with counts": ([(*p, 700 * len(p[0])) for p in PAIRS], "source,target,-", PAIRED),
    "pairs with cosines": ([(*p, len(p[0]) / 7) for p in PAIRS], "source,target,-", PAIRED),
    "pairs with a word class": ([(*p, "VERB") for p in PAIRS], "source,target,-", PAIRED),
    "pairs with two labels": ([("past", *p, "V") for p in PAIRS], "section,source,target,-", {"past": PAIRS}),
    "pairs with a third form": ([(*p, f"{p[0]}ing") for p in PAIRS], "source,target,-", PAIRED),
    "foreign header": (rows("nykyaika,imperfekti", PAIRS), "header:source,target", PAIRED),
    "header in capitals": (rows("Grundform,Grundform II", PAIRS), "header:source,target", PAIRED),
    "header above sections": (
        rows("lk,yks,mon", [("past", *p) for p in PAIRS]),
        "header:section,source,target",
        {"past": PAIRS},
    ),
    "an irregular first pair": (
        [("go", "went"), *PAIRS],
        "no-header:source,target",
        {"test": [("go", "went"), *PAIRS]},
    ),
    "two figures": ([(*r, 0.5 + i % 2) for i, r in enumerate(RATED)], "word1,word2,score,-", RATED),
    "two ratings": (rows("w1,w2,similarity,relatedness", [(*r, 2.5) for r in RATED]), "word1,word2,score,-", RATED),
    "right option first": (
        choices("", lambda w, o, k: (w, o[k], *o[:k], *o[k + 1 :])),
        "word,answer,option,option,option",
        KEYED,
    ),
}


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("name", CLEAR)
def test_clear_files_are_read(saved, name, separator):
    table, right = CLEAR[name]
    assert content(load(saved(table, separator))) == right


@pytest.mark.parametrize("name", UNCLEAR)
def test_unclear_files_are_refused_with_the_columns_that_read_them(saved, name):
    table, columns, right = UNCLEAR[name]
    with pytest.raises(InputError, match="first row") as refusal:
        load(saved(table))
    offered = re.findall(r"--columns ([\w:,-]*[\w-])", str(refusal.value))
    assert columns in offered
    assert content(load(saved(table), columns)) == right


@pytest.mark.parametrize("options", [2, 3, 4])
def test_the_first_option_is_not_the_key(saved, options):
    header = ",".join(["word", *(f"option{i + 1}" for i in range(options))])
    with pytest.raises(InputError, match="no key"):
        load(saved(choices(header, lambda w, o, k: (w, *o[:options]))))


@pytest.mark.parametrize(
    "table",
    [
        [(f"{a} {b} {c}", d) for a, b, c, d in QUESTIONS],
        [(f"{a}:{b}", f"{c}:{d}") for a, b, c, d in QUESTIONS],
        [(b, "-", a, "+", c, "=", d) for a, b, c, d in QUESTIONS],
        [(*pair, "V", "V") for pair in PAIRS],
        rows("source,target,source_stem,target_stem", QUESTIONS),
        [(verb, "VERB") for verb in VERBS],
        rows("word1,word2,rank", [(a, b, int(rating)) for a, b, rating in RATED]),
        rows("word1,word2,distance", RATED),
    ],
)
def test_other_tables_are_not_taken_for_tests(saved, table):
    with pytest.raises(InputError, match="first row"):
        load(saved(table))


def test_named_columns_come_in_any_order(saved):
    rng = random.Random(0)
    names = ["a", "b", "c", "d", "section", "-"]
    for _ in range(20):
        order = rng.sample(range(6), 6)
        table = [[(*q, "past", rng.randrange(999))[i] for i in order] for q in QUESTIONS]
        columns = [names[i] for i in order]
        assert content(load(saved(table), columns)) == PAST
        assert content(load(saved([[name.replace("-", "count") for name in columns], *table]))) == PAST


@pytest.mark.parametrize(
    ("objects", "right"),
    [
        ([dict(zip("abcd", q, strict=True), category="past", meta={"x": 1}) for q in QUESTIONS], PAST),
        ([{"target": [b], "source": a} for a, b in PAIRS], PAIRED),
        ([{"word1": a, "word2": b, "score": rating} for a, b, rating in RATED], RATED),
        ([{"word": w, "choices": o, "answer": o[k], "year": 2006} for w, o, k in CHOICES], KEYED),
    ],
)
def test_json_lines(tmp_path, objects, right):
    (tmp_path / "test.jsonl").write_text("".join(json.dumps(fields) + "\n" for fields in objects))
    assert content(load(tmp_path / "test.jsonl")) == right


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("a,b,c", "'c' has no place"),
        ("a,b,c,d,d", "'d' has no place"),
        ("word,option,option,option", "no kind of test"),
        ("a,b,c,d,section", "has 4 columns, but --columns names 5"),
    ],
)
def test_wrong_columns_are_refused(saved, columns, message):
    with pytest.raises(InputError, match=message):
        load(saved(QUESTIONS), columns)


def test_a_generated_dataset_has_no_columns_to_name():
    with pytest.raises(InputError, match="leave out --columns"):
        load("eng", "a,b")


def test_the_commands_and_functions_take_columns(saved, tmp_path, capsys):
    path = saved([(q[0][::-1], *q) for q in QUESTIONS])
    words = tmp_path / "words.txt"
    words.write_text("\n".join(word for pair in PAIRS for word in pair))
    columns = ["--columns", "-,a,b,c,d"]
    assert main(["evaluate", str(path), "--model", "char-ngrams", "--candidates", str(words), "--json", *columns]) == 0
    assert json.loads(capsys.readouterr().out)["accuracy"] == 1
    assert main(["export", str(path), "--format", "google", "--out", str(tmp_path / "out"), *columns]) == 0
    assert content(load(tmp_path / "out")) == ASKED
    assert compare(path, "char-ngrams", "char-ngrams", candidates=words, columns="-,a,b,c,d").difference == 0


def test_alphabetical_candidates_are_not_cut(saved):
    words = [word for pair in PAIRS for word in pair]
    assert evaluate(saved(QUESTIONS), "char-ngrams", candidates=words, limit=8).to_dict()["candidates"] == 8
    with pytest.raises(InputError, match="alphabetical"):
        evaluate(saved(QUESTIONS), "char-ngrams", candidates=sorted(words), limit=8)
