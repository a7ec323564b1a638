"""The table of question kinds, the stored format and the content hash."""

import json
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import datasets
import mteb
import numpy as np
import pytest
from host_toys import STEMS, toy_dataset, toy_vector, with_paradigms

from mteb_morph_analogy import InputError, Vectors, evaluate, host, load
from mteb_morph_analogy.cli import main
from mteb_morph_analogy.dataset import kinds, paradigm, store
from mteb_morph_analogy.dataset.choices import Choice, ChoiceFormat
from mteb_morph_analogy.dataset.model import Description, Pair
from mteb_morph_analogy.dataset.store import content_hash
from mteb_morph_analogy.host.benchmarks import benchmarks

pytestmark = pytest.mark.usefixtures("in_tmp_path")
TOY = toy_dataset()
VECTORS = Vectors(TOY.vocabulary, np.array([toy_vector(word) for word in TOY.vocabulary]), "toy")


class Relative(NamedTuple):
    word: str
    others: list
    answer: int


RELATIVES = kinds.Kind(
    method="relative",
    task="MorphRelative",
    config="relatives",
    description="Which word of {} is a form of the shown one?",
    core=True,
    format=ChoiceFormat(
        columns={"word": "text", "others": "words", "answer": "position"},
        to_row=Relative._asdict,
        from_row=lambda row: Relative(**row),
        pose=lambda q: Choice("forms", (q.word,), tuple((word,) for word in q.others), q.answer),
        scorer=lambda shown, options: -np.linalg.norm(options[:, :, 0] - shown, axis=-1),
    ),
)


@pytest.fixture
def relatives():
    kinds.KINDS.append(RELATIVES)
    yield [Relative(stem, [f"{STEMS[i - 1]}s", f"{stem}ed", STEMS[i - 2]], 1) for i, stem in enumerate(STEMS)]
    kinds.KINDS.remove(RELATIVES)


def test_a_new_kind_needs_only_its_format_and_a_row(relatives):
    store.save(replace(TOY, choices={"relative": relatives}), "made")
    loaded = load("made")
    assert loaded.choices == {"relative": relatives}
    assert content_hash(loaded) != content_hash(replace(loaded, choices={"relative": relatives[1:]}))

    assert "MorphRelativeEng-" in Path("made/README.md").read_text(encoding="utf-8")

    unit = {word: toy_vector(word) / np.linalg.norm(toy_vector(word)) for word in TOY.vocabulary}
    right = np.mean([np.argmax([unit[q.word] @ unit[word] for word in q.others]) == 1 for q in relatives])
    result = evaluate("made", VECTORS, "relative")
    assert result.accuracy == right and result.chance == pytest.approx(1 / 3) and 1 / 3 < right < 1

    assert main(["export", "made", "--format", "relative", "--out", "read.tsv"]) == 0
    assert "forms\twalk\twalked\tnans / null" in Path("read.tsv").read_text(encoding="utf-8")

    (task,) = benchmarks(host.tasks("./made"), "custom", "a test")[0]
    assert mteb.evaluate(host.as_model(VECTORS), task, cache=None, co2_tracker=False)[0].get_score() == right
    assert task.metadata.n_samples == {"test": len(relatives)}


def test_an_unknown_kind_is_neither_scored_nor_silently_dropped():
    dataset = replace(TOY, choices={"relative": [Relative("walk", ["walks", "jump"], 0)]})
    with pytest.raises(InputError, match="not a method"):
        evaluate(dataset, VECTORS, "relative")
    with pytest.raises(InputError, match="no kind of question"):
        store.save(dataset, "made")


def rich():
    dataset = with_paradigms(TOY)
    plural, past = dataset.sections
    pairs = [Pair("walk", "walks", ("walked",)), *plural.pairs[1:]]
    mixed = replace(plural, pairs=pairs, rules=["suf:k:ks", *plural.pair_rules[1:]])
    contrasts = [q._replace(section="verb or noun", same_class=True) for q in dataset.contrasts]
    descriptions = {"suf::s": Description("plural", "N;SG > N;PL", "number"), "verb or noun": Description("two senses")}
    choices = {**dataset.choices, "contrast": contrasts}
    return replace(dataset, sections=[mixed, past], choices=choices, descriptions=descriptions)


def test_everything_comes_back_from_the_stored_tables(tmp_path):
    dataset = rich()
    store.save(dataset, "made")
    loaded = load("made")
    assert (loaded.choices, loaded.descriptions) == (dataset.choices, dataset.descriptions)
    assert [vars(section) for section in loaded.sections] == [vars(section) for section in dataset.sections]
    tables = {
        config: datasets.load_dataset("made", config, split="test", cache_dir=str(tmp_path / "cache"))
        for config in ("paradigm", "sections")
    }
    assert tables["paradigm"].column_names == ["section", "a", "b", "c", "options", "answer"]
    assert tables["sections"].column_names == ["section", "gloss", "features", "phenomenon"]
    assert list(tables["sections"]["gloss"]) == ["plural", "", "two senses"]
    assert json.loads(Path("made/morph_analogy.json").read_text())["format_version"] > 1


def test_the_hash_follows_what_is_scored_and_nothing_else(monkeypatch):
    dataset = rich()
    first, *rest = dataset.paradigms
    changed = [
        replace(dataset, sections=[replace(dataset.sections[0], rules=None), dataset.sections[1]]),
        replace(dataset, choices={**dataset.choices, "paradigm": [first._replace(answer=1), *rest]}),
        replace(dataset, choices={**dataset.choices, "contrast": TOY.contrasts}),
        replace(dataset, choices={"contrast": dataset.contrasts}),
    ]
    before = content_hash(dataset)
    assert len({before, *map(content_hash, changed)}) == 5
    assert content_hash(replace(dataset, descriptions={}, info={"license": "mit"})) == before
    assert content_hash(replace(TOY, sections=[replace(s, rules=s.pair_rules) for s in TOY.sections])) == content_hash(
        TOY
    )

    wider = replace(paradigm.FORMAT, to_row=lambda question: {"new_column": "", **question._asdict()})
    table = [replace(kind, format=wider) if kind.method == "paradigm" else kind for kind in kinds.KINDS]
    monkeypatch.setattr(kinds, "KINDS", [RELATIVES, *table])
    assert content_hash(dataset) == before


def test_a_question_with_a_word_outside_the_candidates_is_not_stored():
    dataset = with_paradigms(TOY)
    with pytest.raises(InputError, match="'sang' is in a question"):
        store.save(replace(dataset, choices={"paradigm": [dataset.paradigms[0]._replace(b="sang")]}), "made")
