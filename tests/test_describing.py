"""Glosses from reference tables, and what a card says."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from host_toys import toy_dataset, with_paradigms

from mteb_morph_analogy import load
from mteb_morph_analogy.cli import main
from mteb_morph_analogy.dataset import store
from mteb_morph_analogy.dataset.describing import describe, describe_pairs
from mteb_morph_analogy.dataset.model import Contrast, Dataset, Description, Pair, Section
from mteb_morph_analogy.dataset.reference import Reference

pytestmark = pytest.mark.usefixtures("in_tmp_path")
STEMS = ["walk", "jump", "play", "cook", "paint", "clean"]
NOUNS = ["desk", "lamp", "door", "roof", "wall", "sock"]


def table(cells, stems=STEMS, name="table.tsv"):
    """`cells` gives each ending's labels."""
    rows = [f"{s}{end}\t{s}\t{label}\n" for s in stems for end, labels in cells.items() for label in labels.split()]
    Path(name).write_text("form\tlemma\tfeatures\n" + "".join(rows), encoding="utf-8")
    return name


def pairs(end, stems=STEMS):
    return [Pair(stem, stem + end) for stem in stems]


def described(end, *tables, stems=STEMS):
    return describe_pairs([pair[:2] for pair in pairs(end, stems)], Reference(tables))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("N;SG", "PL;N", ("plural of nouns", "N;SG > N;PL", "number")),
        ("", "N;PL", ("plural of nouns", "N;SG > N;PL", "number")),
        ("NOUN|Number=Sing", "NOUN|Number=Plur", ("plural of nouns", "N;SG > N;PL", "number")),
        ("AQ0MS00", "AQ0FS00", ("feminine of adjectives", "ADJ;MASC;SG > ADJ;FEM;SG", "gender")),
        ("V;NFIN", "V;V.PTCP;PST", ("past participle of verbs", "V;NFIN > V.PTCP;PST", "verb form")),
        ("N;ACC;SG N;NOM;SG", "N;ACC;PL N;GEN;PL N;NOM;PL", ("plural of nouns", "N;NOM;SG > N;NOM;PL", "number")),
        ("V;2;SG;IMP V;3;SG;PRS", "V;NFIN", ("infinitive of verbs", "V;3;SG;PRS > V;NFIN", "verb form")),
        ("N;NOM;PL", "N;DAT;PL", ("dative of nouns (plural)", "N;NOM;PL > N;DAT;PL", "case")),
        ("V;PST", "V;FUT", ("future of verbs, from the past", "V;PST > V;FUT", "tense")),
        ("XYZ", "ZYX", None),
    ],
)
def test_the_commonest_and_least_marked_reading_describes_the_pairs(first, second, expected):
    assert described("x", table({"": first, "x": second})) == expected


def test_a_derivation_is_described_by_its_word_classes():
    Path("derived.tsv").write_text("base\tderived\taffix\n" + "".join(f"{s}\t{s}er\t-er\n" for s in STEMS))
    tables = table({"": "V;NFIN"}), table({"": "N;SG"}, [f"{s}er" for s in STEMS], "nouns.tsv"), "derived.tsv"
    assert described("er", *tables) == ("nouns derived from verbs", "V > N", "derivation")


def test_homographs_and_a_few_pairs_describe_nothing():
    verbs, nouns = table({"": "V;NFIN", "s": "V;3;SG;PRS"}), table({"": "N", "s": "N"}, STEMS + NOUNS, "nouns.tsv")
    assert described("s", verbs, nouns, stems=STEMS + NOUNS) is None
    assert described("s", verbs, stems=STEMS[:3]) is None
    assert described("s", verbs).phenomenon == "person"


def test_a_contrast_is_described_by_both_senses_and_stated_descriptions_stay():
    reference = Reference([table({"": "V;NFIN", "s": "V;3;SG;PRS"}), table({"": "N;SG", "s": "N;PL"}, NOUNS, "n.tsv")])
    senses = pairs("s", NOUNS), pairs("s")
    twins = [
        Contrast("s in verbs vs nouns", senses[k][i - 1], (senses[0][i], senses[1][i]), k)
        for i in range(6)
        for k in (0, 1)
    ]
    sections = [Section("nouns", senses[0]), Section("verbs", senses[1])]
    stated = {"verbs": Description("my own words")}
    found = describe(Dataset("made", sections, "eng", choices={"contrast": twins}, descriptions=stated), reference)
    assert found.descriptions[twins[0].section].features == "V;NFIN > V;3;SG;PRS vs N;SG > N;PL"
    assert (found.descriptions["nouns"].gloss, found.descriptions["verbs"]) == ("plural of nouns", stated["verbs"])
    again = describe(found, Reference([table({"": "N;NOM", "s": "N;GEN"}, NOUNS)]))
    assert again.descriptions["nouns"].phenomenon == "case"


def test_audit_writes_into_a_folder_and_loses_nothing(capsys):
    store.save(with_paradigms(toy_dataset()), "made")
    before = load("made")
    own = {"README.md": "my card", "notes/read.txt": "my notes", "induction.npz": "the slow part"}
    Path("made/notes").mkdir()
    for name, text in own.items():
        Path("made", name).write_text(text)
    command = ["--reference", table({"": "V;NFIN", "ed": "V;PST"}), "--write", "--json"]
    for _ in range(2):
        assert main(["audit", "made", *command]) == 0
        assert json.loads(capsys.readouterr().out)["confirmed"] == 6
    after, card = load("made"), Path("made/README.md").read_text(encoding="utf-8")
    assert after.info["content_hash"] == before.info["content_hash"]
    assert after.descriptions == {"suf::ed": ("past of verbs", "V;NFIN > V;PST", "tense")}
    assert "| suf::ed | past of verbs |" in card and "confirm 100.0%" in card
    kept = {name.replace("README", "README.earlier"): text for name, text in own.items()}
    assert {name: Path("made", name).read_text() for name in kept} == kept
    assert len(list(Path("made").glob("README*"))) == 2 and "notes/read.txt" not in after.info["files"]
    assert main(["audit", "eng", *command]) == 1
    assert "needs a generated folder" in capsys.readouterr().err


def card_of(dataset):
    store.save(dataset, "made", overwrite=True)
    _, header, body = Path("made/README.md").read_text(encoding="utf-8").split("---\n", 2)
    return yaml.safe_load(header), body


def test_a_card_speaks_of_its_own_language_and_questions():
    told = {"absent": "The dual.", "license": "cc-by-4.0", "credit": "A <b>maker</b>", "no_contrast": "too few senses"}
    dataset = with_paradigms(toy_dataset(language="slv", contrasts=False, method="paradigms", **told))
    header, body = card_of(replace(dataset, descriptions={"suf::s": Description("a | b", "N;SG", "number")}))
    assert header["license"] == "cc-by-4.0" and "sections" in [config["config_name"] for config in header["configs"]]
    for text in [
        "Sloven",
        "nan:nans :: walk: **walks** or walked",
        "walk:walks :: jump: **jumps**",
        "| suf::s | a &#124; b | N;SG | number |",
        "absent: The dual.",
        "unfiltered text",
        "no contrast task: too few senses",
        "A &#60;b&#62;maker",
        "@mastersthesis{sakakini",
        "without supervision",
    ]:
        assert text in body
    assert "curated" not in body and "fast:faster" not in body


def test_a_card_gives_the_labels_that_there_are():
    _, body = card_of(with_paradigms(toy_dataset(labels={"paradigms": 150, "paradigms_agreed": 147})))
    assert "Of 150 paradigm questions, 147 have" in body and "invalid" not in body


def test_a_card_says_that_pairs_were_curated():
    header, body = card_of(toy_dataset(method="curated"))
    assert "curated" in body and "without supervision" not in body and "Licence: not stated" in body
    assert header["annotations_creators"] != ["machine-generated"]
