"""A long file of questions, which is read in bulk, gives what reading it line by line gives."""

import hashlib
import json
import random

import numpy as np
import pytest

from mteb_morph_analogy import InputError, load
from mteb_morph_analogy.dataset.hashing import content_hash
from mteb_morph_analogy.dataset.model import Dataset, Pair, Section
from mteb_morph_analogy.interchange import runs


@pytest.fixture(autouse=True)
def early_start(monkeypatch):
    monkeypatch.setattr(runs, "_FIRST_ROWS", 1_000)


ODD_LINES = [": one", ": two", "", "# a b c", "a b c", "a b c d e", " a  b c d ", "e\u0301 b c d", "a\u200e b c d"]
ODD_LINES += ['"a" b c d', "a b c\u00a0d", "a\tb c\td", "a b c d ", "a b", "a b c #d", ",# b c d", "a b\x85 c d"]


def questions(separator, seed):
    draw = random.Random(seed)
    words = [f"{stem}{i}" for stem in ("walk", "Söhne", "כלב", "o'c") for i in "abcde"]
    odd = [draw.choice(ODD_LINES) if i > 1100 and draw.random() < 0.03 else None for i in range(6000)]
    return [": one", *((" ".join(draw.choices(words, k=4)) if x is None else x).replace(" ", separator) for x in odd)]


@pytest.mark.parametrize(("separator", "ending"), [(" ", "\n"), ("\t", "\r\n"), (" ", "\r")])
@pytest.mark.parametrize("block", [3_000, 1 << 21])
def test_bulk_reading_changes_nothing(tmp_path, monkeypatch, separator, ending, block):
    (path := tmp_path / "questions.txt").write_bytes(ending.join(questions(separator, block)).encode("utf-8-sig"))
    monkeypatch.setattr(runs, "_BLOCK_CHARACTERS", block)
    numbered, lengths = runs.Run.numbered, []
    monkeypatch.setattr(runs.Run, "numbered", lambda run, own: lengths.append(len(run.questions)) or numbered(run, own))
    bulk = load(path)
    assert sum(lengths) > 2_000
    monkeypatch.setattr(runs, "_FIRST_ROWS", 10_000)
    assert (content_hash(bulk), bulk.info) == (content_hash(load(path)), load(path).info)


@pytest.mark.parametrize("line", ["a b c d\0", f"a b c {'d' * 1001}", "a" * 300_000])
def test_a_bad_line_is_named(tmp_path, line):
    (path := tmp_path / "questions.txt").write_text("\n".join([*questions(" ", 0), line, "a b c d"]), "utf-8")
    with pytest.raises(InputError, match="line 6002"):
        load(path)


@pytest.mark.parametrize("count", [0, 1, 300_000])
def test_listed_questions_are_hashed_as_json(count):
    listed = np.random.default_rng(0).integers(1_200, size=(count, 2))
    content = [None, [], [["s", "", [["a", "b", []]] * 1_200, listed.tolist()]] * 2, [], None]
    expected = hashlib.sha256(json.dumps(content, separators=(",", ":")).encode()).hexdigest()
    assert content_hash(Dataset("d", [Section("s", [Pair("a", "b")] * 1_200, listed=listed)] * 2)) == expected
