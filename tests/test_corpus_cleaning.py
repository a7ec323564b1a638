"""What a corpus is rid of: markup, fragments of words, repeats and other languages."""

import json
import random

import numpy as np
import pytest
import wordfreq

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import check_script, language, native_words, readable
from mteb_morph_analogy.vectors import cleaning, ppmi
from mteb_morph_analogy.vectors.corpus import read_texts
from mteb_morph_analogy.vectors.frequent import listed_frequencies, listed_key
from mteb_morph_analogy.vectors.tokens import MIN_COUNT, tokenize
from mteb_morph_analogy.vectors.training import train_vectors

TEI = """<?xml version="1.0"?><TEI><teiHeader><title>Header</title></teiHeader><text><p><hi>L</hi>es épau-
<lb break="no"/>les <choice><sic>larjes</sic><corr>larges</corr></choice></p></text></TEI>"""
PAGE = "<html><style>p {color: red}</style><p class='x'>Les &eacute;paules<br>larges<script>if (a<b) go()</script>"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", PAGE),
        ("a.txt", PAGE),
        ("a.txt", "Les &#233;paules larges"),
        ("a.html", "<![ Les <!-- no --> épaules larges"),
        ("a.xml", TEI),
        ("a.xml", "<s><w pos='D'>Les</w><w>épaules</w><w>larges</w></s>"),
        ("feed", "<rss><item>&lt;p&gt;Les &amp;eacute;paules&lt;/p&gt;</item><item><![CDATA[larges]]></item></rss>"),
        ("a.json", json.dumps([{"id": "x", "text": "Les épaules"}, {"text": "larges"}], indent=1)),
        ("a.txt", json.dumps({"pages": [{"url": "x", "text": ["Les épaules", "larges"]}]})),
        ("a", json.dumps(["Les épaules", "larges"])),
        ("a.jsonl", json.dumps({"text": PAGE})),
    ],
)
def test_documents_give_their_text(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    assert "".join(read_texts([tmp_path / name])).split() == ["Les", "épaules", "larges"]


@pytest.mark.parametrize("text", ['{"f"(x)} is a formula', '{"a": 1} is a map', '["Sic"] he wrote', "if a <b or c> d"])
def test_prose_stays_prose(tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    assert "".join(read_texts([tmp_path / "a.txt"])).strip() == text


@pytest.mark.parametrize(
    ("content", "message"),
    [('[{"body": "a"}]', "no column 'text'.*body"), ('[\n{"text": "a"},\n{"te', "line 3: is not whole JSON")],
)
def test_unusable_json_is_refused(tmp_path, content, message):
    (tmp_path / "a.json").write_text(content)
    with pytest.raises(InputError, match=message):
        list(read_texts([tmp_path / "a.json"]))


def counted(text, code):
    with tokenize([text] * MIN_COUNT, language(code)) as tokens:
        return {tokens.spellings[i]: tokens.counts[i] // MIN_COUNT for i in tokens.words}


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("ukr", "м'ясо комп’ютер сімʼя"),
        ("cat", "col·legi il·lusió"),
        ("fra", "aujourd’hui"),
        ("tur", "Türkiye’nin"),
        ("heb", "ג'ירפה"),
        ("tam", "மரங்களை வீட்டில்"),
        ("ben", "বইগুলো হঠাৎ"),
        ("urd", "کتابیں لڑکے"),
        ("kat", "სახლები"),
        ("kor", "먹었다"),
        ("ell", "λόγος προϊόν"),
        ("mlt", "ħobż għażla"),
    ],
)
def test_words_stay_whole(code, text):
    assert list(counted(text, code)) == text.replace("’", "'").replace("ʼ", "'").split()


def test_a_clitic_gives_its_host_an_occurrence_and_is_no_word():
    nouns = ["homme", "eau", "air", "ami", "or"]
    text = " ".join(f"{noun} l’{noun} L'{noun}" for noun in nouns) + " l'on" + " aujourd'hui" * 20 + " hui"
    assert counted(text, "fra") == dict.fromkeys(nouns, 3) | {"on": 1, "aujourd'hui": 20}
    assert counted("puis s’échappa", "fra") == {"puis": 1, "échappa": 1}
    towns = ["Ankara", "İzmir", "Bursa", "Konya", "Van"]
    text = " ".join(f"{town} {town}'nin" for town in towns) + " 1990'da (x)'te"
    assert counted(text, "tur") == dict.fromkeys(towns, 2) | {"x": 1}
    assert native_words([*nouns, *(f"l'{noun}" for noun in nouns), "aujourd'hui"]) == [0, 1, 2, 3, 4, 10]


def test_korean_forms_show_the_stem_and_read_back():
    form = language("kor").form
    assert form("갔다").startswith(form("가")) and readable(form("갔다")) == "갔다"
    assert all(form(readable(form("읽었다")[cut:])) == form("읽었다")[cut:] for cut in range(8))


@pytest.mark.parametrize(("code", "word"), [("deu", "Größe"), ("ell", "λόγος"), ("tur", "Işık"), ("srp", "кућа")])
def test_our_words_are_found_in_wordfreq(code, word):
    assert listed_frequencies(language(code))[listed_key(word, language(code))] > 1e-5


def test_scripts():
    for code, word in [("srp", "kuća"), ("srp", "кућа"), ("jpn", "家"), ("kor", "집"), ("arb", "بيت"), ("und", "בית")]:
        check_script([word], language(code), "list")
    for code, word in [("eng", "בית"), ("rus", "dom"), ("kat", "дом")]:
        with pytest.raises(InputError, match=f"list: is mostly in the .* script \\({word}\\)"):
            check_script([",", word], language(code), "list")


def sentences(tag, count):
    """Words drawn by their frequency in a language."""
    draw, words = random.Random(0), wordfreq.top_n_list(tag, 1500)
    weights = np.cumsum([wordfreq.get_frequency_dict(tag)[word] for word in words]).tolist()
    return [" ".join(draw.choices(words, cum_weights=weights, k=20)) + ".\n" for _ in range(count)]


@pytest.fixture
def train(tmp_path):
    def trained(lines, code="eng", **options):
        (tmp_path / "a.txt").write_text("".join(lines), encoding="utf-8")
        return train_vectors(tmp_path / "a.txt", code, dimensions=8, **options)

    return trained


def test_another_language_is_left_out_on_record(train, caplog):
    english, french = sentences("en", 1800), sentences("fr", 1200)
    clean, mixed = train(english), train(random.Random(0).sample(english + french, 3000))
    assert clean.name == "svd of a.txt" and "less 40% in other languages by wordfreq" in mixed.name
    assert set(mixed.words) == set(clean.words) and "other languages" in caplog.text


def test_a_users_list_tells_the_language_too(train, tmp_path, monkeypatch):
    rows = (f"{word}\t{wordfreq.word_frequency(word, 'en') * 1e9:.0f}\n" for word in wordfreq.top_n_list("en", 6000))
    (tmp_path / "list.tsv").write_text("".join(row for row in rows if row[0].isalpha()), encoding="utf-8")
    monkeypatch.setattr(cleaning, "listed_frequencies", lambda language: None)
    mixed = train(sentences("en", 1800) + sentences("fr", 1200), word_list=tmp_path / "list.tsv")
    assert "by list.tsv" in mixed.name and "les" not in mixed.words


@pytest.mark.parametrize(("tag", "message"), [("fr", "looks like French"), ("he", "Hebr script")])
def test_the_wrong_language_is_refused(train, tag, message):
    with pytest.raises(InputError, match=message):
        train(sentences(tag, 1000))


def test_duplicates_count_once_and_are_named(train, caplog):
    lines = sentences("en", 600)
    once, often = train(lines), train(lines * 10)
    assert often.words == once.words and "less 90% that duplicates" in often.name and "too little" in caplog.text
    with pytest.raises(InputError, match="less 99% that duplicates"):
        train(lines[:3] * 1000)


def test_the_number_of_threads_changes_nothing(train, monkeypatch):
    several = train(sentences("en", 600))
    monkeypatch.setattr(ppmi, "_THREADS", 1)
    assert np.array_equal(train(sentences("en", 600)).matrix, several.matrix)
