"""Other people's analogy, relatedness and synonym files, told apart by content."""

import json

import numpy as np
import pytest

from mteb_morph_analogy import limits, loading
from mteb_morph_analogy.dataset import manifest, store
from mteb_morph_analogy.dataset.model import Dataset, Pair, Section, SynonymQuestion
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.loading import load, load_dataset


@pytest.fixture
def read(tmp_path):
    def read(text, name="test.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return load(tmp_path / name)

    return read


def questions(dataset):
    return {s.name: [" ".join((*s.pairs[i][:2], *s.pairs[j][:2])) for i, j in s.questions()] for s in dataset.sections}


# The words of the first question are also names of columns.
PLURAL = ["type types rule rules", "dog dogs café cafés", "type types rule rules"]
PAST = ["go went see saw"]
GOOGLE = "\n".join([": plural", *PLURAL, ": past", *PAST, ""])
ROWS = [f"{name} {line}" for name, lines in [("plural", PLURAL), ("past", PAST)] for line in lines]
LAYOUTS = {
    "Google": GOOGLE,
    "fastText": GOOGLE.replace(":", " :").replace("\n", " \n"),
    "credit": "\ufeff# Someone, et al. (2013)\n" + GOOGLE.replace("\n", "\r\n"),
    "bare CR": GOOGLE.replace("\n", "\r"),
    "not NFC, direction marks": GOOGLE.replace("é", "e\u0301").replace("dog ", "\u202adog\u202c "),
    "non-breaking spaces": GOOGLE.replace("s r", "s\xa0r"),
    "subs2vec": "# Someone (2013)\na1\ta2\tb1\tb2\n" + GOOGLE.replace(" ", "\t").replace(":\t", "# "),
    "spreadsheet": GOOGLE.replace(" ", ";").replace("\n", ";;\n;;;;;\n"),
    "vecto": ",type,word1,word2,word3,target\n" + "".join(f"{i},{r.replace(' ', ',')}\n" for i, r in enumerate(ROWS)),
    "reversed": "D,C,B,A,Section,Id\n" + "".join(",".join([*r.split()[::-1], f"{i}\n"]) for i, r in enumerate(ROWS)),
    "section first": "\n".join(ROWS).replace(" ", "\t"),
    "foreign header": "Wort 1,Wort 2,Wort 3,Wort 4\n" + GOOGLE.replace(" ", ","),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_four_word_files(read, layout):
    dataset = read(LAYOUTS[layout])
    assert questions(dataset) == {"plural": PLURAL, "past": PAST}
    assert [len(section.pairs) for section in dataset.sections] == [4, 2]
    assert (dataset.name, dataset.info["skipped"], dataset.vocabulary) == ("test", [], None)


def test_no_sections_and_phrases(read):
    dataset = read("New York\tUSA\tLe Havre\tFrance\na/b\tc\td\te/f\n", "msr.tsv")
    assert dataset.sections[0].name == "msr"
    assert [pair[:2] for pair in dataset.sections[0].pairs] == [
        ("New York", "USA"),
        ("Le Havre", "France"),
        ("a/b", "c"),
        ("d", "e/f"),
    ]


def test_unusable_lines_are_counted(read):
    dataset = read("A title\n" + GOOGLE + "go went see\n" + "do did run ran\n" * 3 + "go went New York saw\n")
    assert dataset.info["skipped"] == [1, 8, 12]
    assert sum(section.size for section in dataset.sections) == 7


def test_a_pair_file_asks_every_question(read):
    dataset = read("cat\tcats\nfish\tfish/fishes/\nox   oxen\ncat\tcats")
    (section,) = dataset.sections
    assert section.pairs == [Pair("cat", "cats"), Pair("fish", "fish", ("fishes",)), Pair("ox", "oxen")]
    assert (section.listed, section.size, dataset.info["skipped"]) == (None, 6, [4])


def test_a_bats_folder(tmp_path):
    files = {
        "2_Derivation/D01 [noun+less].txt": "art\tartless\nend\tendless\nodd\n",
        "1_Inflection/I01 [noun - plural].txt": "cat\tcats\ndog\tdogs",
        "metadata.json": "{}",
        "README.txt": "The set of pairs.",
        "1_Inflection/._I01.txt": "\0",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    dataset = load(tmp_path)
    assert [(s.name, s.size) for s in dataset.sections] == [("I01 [noun - plural]", 2), ("D01 [noun+less]", 2)]
    assert dataset.info["skipped"] == ["2_Derivation/D01 [noun+less].txt:3"]


@pytest.mark.parametrize(
    "text",
    [
        "word term 7.35\ncafé tea 1.250\nsun moon 10\n",
        "word term 7,35\ncafé tea 1,250\nsun moon 10\n",
        "# A test, in full\n# Word 1\tWord 2\tHuman (mean)\nword\tterm\t7.35\ncafé\ttea\t1.25\nsun\tmoon\t10",
        "#id;word1;word2;score;\n\u202a\u202c0;word;term;7.35;\n1;café;tea;1.25;\n2;sun;moon;10;\n",
        "0,word,term,7.35\n1,café,tea,1.25\n2,sun,moon,10\n",
        "Mots;;\n\nMot A;Mot B;Note\nword;term;7,35\ncafé;tea;1,25\nsun;moon;10\n",
        "word1\tword2\tPOS\tSimLex999\tSD\nword\tterm\tN\t7.35\t1\ncafé\ttea\tN\t1.25\t2\nsun\tmoon\tN\t10\t1\n",
        "Word 1,Word 2,Human (mean),1,2\nword,term,7.35,7,8\ncafé,tea,1.25,1,2\nsun,moon,10,10,10\n",
    ],
)
def test_relatedness(read, text):
    test = read(text)
    assert (test.pairs, test.ratings) == ([("word", "term"), ("café", "tea"), ("sun", "moon")], [7.35, 1.25, 10])


SYNONYMS = [
    SynonymQuestion("big", ("large", "odd", "red", "wet"), 0),
    SynonymQuestion("quick", ("slow", "dry", "shy", "very fast"), 3),
]
NUMBERED = "1. big\na. large\nb. odd\nc. red\nd. wet\n{}\n2.\tquick\n a) slow\n b) dry\n c) shy\n d) very fast\n{}"


def table(*keys, separator=","):
    return "".join(separator.join((q.word, *q.options, key)) + "\n" for q, key in zip(SYNONYMS, keys, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "".join(json.dumps({"item": w, "candidate_answers": o, "label": a}) + "\n" for w, o, a in SYNONYMS),
        table("large", "very fast", separator="\t"),
        table("A", "d"),
        table("0", "3"),
        table("1", "4", separator=" | "),
        "Question,A,B,C,D,Answer\n" + table("a", "d"),
        NUMBERED.format("Answer: a", "Answer: very fast"),
    ],
)
def test_synonyms(read, text):
    assert read(text).questions == SYNONYMS


def test_a_key_beside_the_questions(read, tmp_path):
    (tmp_path / "toefl.ans").write_text("1\t(a,a,4)\t23\ta\n2. d\n")
    assert read(NUMBERED.format("", ""), "toefl.qst").questions == SYNONYMS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "is empty"),
        ("a,b,c,d\n", "holds no questions"),
        ("cat\ndog\n", "is not a test that can be read"),
        ("good better rough\nbetter good rougher\ngood best rough\n", "could mean several things"),
        ("It was late.\nNobody came to the door at all.\nSo we left the house and walked on and on.\n", "line"),
        ("cat,dog,7\nsun,moon,\ncar,bus,3\n", "line 2: should hold two words and a rating"),
        ("New York city 7\nsun moon 2\ncar bus 3\n", "line 1: should hold two words and a rating"),
        ("cat,dog,NaN\nsun,moon,2\ncar,bus,3\n", "line 1: 'NaN' is not a number"),
        ("cat,dog,7,1\nsun,moon,2,5\n", "--columns word1,word2,score,- for ratings in column 3"),
        ("section,a,b\npast,go,went\nPast.,see,saw\n", "line 3: has the sections 'past' and 'Past.'"),
        (table("1", "2"), "could count from 0 or from 1"),
        (table("a", "e"), "line 2: the answer 'e' is none of the options"),
        (NUMBERED.format("", ""), "line 1: has no answer"),
        ('{"item": "big", "label": 0}', "line 1: is not a test"),
        ("".join(f"w{i}x\tv{i}x\n" for i in range(limits.MAX_SECTION_PAIRS + 1)), "line 5001: .*limit of 5,000 pairs"),
        ("cat 0.1 0.2 0.3 0.4\ndog 0.5 0.1 0.2 0.3\n", "is not a test that can be read"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_an_empty_json_lines_file(read):
    with pytest.raises(InputError, match="holds no questions"):
        read("", "test.jsonl")


def test_load_dataset_refuses_the_other_kinds(tmp_path):
    (tmp_path / "rated.csv").write_text("cat,dog,7\nsun,moon,2\n")
    with pytest.raises(InputError, match="relatedness"):
        load_dataset(tmp_path / "rated.csv")


def test_language_codes_and_folders(tmp_path, monkeypatch):
    def save(path, *words):
        section = Section("suf::s", [Pair(*words[:2]), Pair(*words[2:])], "suf::s")
        store.save(Dataset("made", [section], "eng", words, np.arange(4.0)), path)

    save(tmp_path / "bundled" / "eng", "cat", "cats", "dog", "dogs")
    for module in (loading, manifest):
        monkeypatch.setattr(module, "BUNDLED", tmp_path / "bundled")
    monkeypatch.chdir(tmp_path)
    assert [load(code).vocabulary[0] for code in ("eng", "EN", "bundled/eng")] == ["cat"] * 3
    with pytest.raises(InputError, match=r"none of the bundled languages \(eng\)"):
        load("fra")

    save(tmp_path / "eng", "car", "cars", "pen", "pens")
    assert load("./eng").vocabulary[0] == "car"
    with pytest.raises(InputError, match="both a bundled language and a dataset here"):
        load("eng")
