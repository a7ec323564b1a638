"""Tables for a linguist: what `export` writes reads back, also after a spreadsheet has saved it."""

import csv

import pytest

from mteb_morph_analogy.dataset.model import Contrast, Dataset, Description, Pair, ParadigmQuestion, Section
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.interchange.curated import read_descriptions, read_exclusions, read_pairs
from mteb_morph_analogy.interchange.export import export
from mteb_morph_analogy.loading import load

SECTIONS = [
    Section(
        "plural",
        [Pair("cat", "cats"), Pair("city", "cities"), Pair("café", "cafés")],
        "suf::s",
        rules=["suf::s", "suf:y:ies", "suf::s"],
    ),
    Section("-ly", [Pair("true", "truly"), Pair("=sum", "'tis"), Pair("#tag", 'a "b"', ("c",))], "suf::ly"),
]
DESCRIPTIONS = {"plural": Description("plural of nouns, regular", "N;SG > N;PL", "number"), "-ly": Description("-ly")}
CHOICES = {
    "contrast": [Contrast("suf::er", Pair("fast", "faster"), (Pair("teach", "teacher"), Pair("slow", "slower")), 1)],
    "paradigm": [ParadigmQuestion("plural", "man", "men", "dog", ("dogs", "doggy"), 0)],
}
DATASET = Dataset("made", SECTIONS, choices=CHOICES, descriptions=DESCRIPTIONS)


def fields(sections):
    return [(s.name, s.pairs, s.rule, s.rules) for s in sections]


def cells(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


@pytest.mark.parametrize("name", ["pairs.tsv", "pairs.csv", "pairs.csv.gz"])
def test_exported_pairs_read_back(tmp_path, name):
    export(DATASET, "pairs", tmp_path / name)
    assert fields(read_pairs(tmp_path / name)) == fields(SECTIONS)
    assert read_descriptions(tmp_path / name) == DESCRIPTIONS


@pytest.mark.parametrize("delimiter", ",;\t")
def test_after_a_spreadsheet(tmp_path, delimiter):
    path = tmp_path / "pairs.csv"
    export(DATASET, "pairs", path)
    header, *rows = cells(path)
    assert not any(cell.startswith(("=", "-")) for row in rows for cell in row)
    rows[0][4] = "plural of nouns,\nregular"
    rows[1][4:] = ["", "", ""]
    rows[3][1] = "TRUE"
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        table = [["Checked pairs"], [], [*header, "Notes"], *([*row, ""] for row in rows), ["plural", "", ""], [""] * 8]
        csv.writer(stream, delimiter=delimiter).writerows(table)
    assert fields(read_pairs(path)) == fields(SECTIONS)
    assert read_descriptions(path) == DESCRIPTIONS


def test_three_columns_are_enough(tmp_path):
    path = tmp_path / "pairs.txt"
    path.write_text("cat,cats,plural\ndog,dogs,plural\ncat,cats,plural\n")
    pairs = [Pair("cat", "cats"), Pair("dog", "dogs")]
    assert fields(read_pairs(path, "source,target,section")) == [("plural", pairs, "", None)]
    assert read_descriptions(path, "source,target,section") == {}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("section,source,target\np,cat,cats\np,dog,\n", "line 3: should hold a source and a target"),
        ("section,source,target,gloss\np,cat,cats,one\np,dog,dogs,two\n", "line 3: section 'p' has the gloss 'two'"),
        ("cat cats dog dogs\n", "holds analogies, not pairs"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    (tmp_path / "pairs.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_descriptions(tmp_path / "pairs.txt")


@pytest.mark.parametrize(
    "text",
    [
        "news\nnew news\ncorn corner\n",
        "\ufeff# Accidents, all of them\r\nnew,news\r\n\r\nnews,\r\ncorn -> corner # unrelated\r\n",
        "section;source;target\nx;news;\nplural;new;news\nagent;corn;corner\n",
    ],
)
def test_exclusions(tmp_path, text):
    (tmp_path / "out.txt").write_bytes(text.encode())
    assert read_exclusions(tmp_path / "out.txt") == ({"news"}, {("new", "news"), ("corn", "corner")})


def test_an_exclusion_has_one_word_or_two(tmp_path):
    (tmp_path / "out.txt").write_text("news\nplural new news\n")
    with pytest.raises(InputError, match="line 2: should hold one word, or two"):
        read_exclusions(tmp_path / "out.txt")


@pytest.mark.parametrize(
    ("format", "row"),
    [
        ("contrast", ["suf::er", "fast : faster", "slow : slower", "teach : teacher", "", "", ""]),
        ("paradigm", ["plural", "man : men :: dog : ?", "dogs", "doggy", *DESCRIPTIONS["plural"]]),
    ],
)
def test_questions_as_tables_to_read(tmp_path, format, row):
    export(DATASET, format, tmp_path / "out.csv")
    assert cells(tmp_path / "out.csv") == [["section", "question", "right", "wrong", *Description._fields], row]
    with pytest.raises(InputError):
        load(tmp_path / "out.csv")
