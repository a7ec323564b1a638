"""From running text to vectors: tokens, PPMI, SVD, the shared word list, and `morph-analogy vectors`."""

import math
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from mteb_morph_analogy.arrays import unit
from mteb_morph_analogy.cli import main
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import language
from mteb_morph_analogy.vectors import ppmi
from mteb_morph_analogy.vectors.formats import read_vectors
from mteb_morph_analogy.vectors.model import Vectors
from mteb_morph_analogy.vectors.ngrams import CharNgrams
from mteb_morph_analogy.vectors.tokens import MIN_COUNT, tokenize
from mteb_morph_analogy.vectors.training import train_vectors
from mteb_morph_analogy.vectors.vocabulary import aligned, plain_words


def words_of(text, code):
    """The words of a text, with their counts, once it is repeated enough for each to count."""
    with tokenize([text] * MIN_COUNT, language(code)) as tokens:
        return {tokens.spellings[i]: tokens.counts[i] / MIN_COUNT for i in tokens.words}


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("hin", "किताबें किताब। हिंदी", {"किताबें": 1, "किताब": 1, "हिंदी": 1}),
        ("hin", "\u095b\u0930\u093e \u091c\u093c\u0930\u093e", {"\u091c\u093c\u0930\u093e": 2}),
        ("fra", "cafe\u0301 café cafe", {"café": 2, "cafe": 1}),
        ("heb", "כֶּלֶב \u200fכלב שָׁלוֹם", {"כלב": 2, "שלום": 1}),
        ("ara", "كَتَبَ كتب كـتـب، مُدَرِّس", {"كتب": 3, "مدرس": 1}),
        ("fas", "می\u200cروم", {"می\u200cروم": 1}),
        ("deu", "Bil\u00addung Bildung", {"Bildung": 2}),
        ("eng", "couldn't stop anti-war 1999 3rd", dict.fromkeys(["couldn't", "stop"], 1)),
        ("rus", "кошка и Windows и кошки", {"и": 2, "кошка": 1, "кошки": 1}),
        ("eng", "short " + "x" * 51, {"short": 1}),
    ],
)
def test_what_counts_as_a_word(code, text, expected):
    assert words_of(text, code) == expected


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("eng", ". The end. The end. The end of the day in Paris", {"the": 4, "Paris": 1}),
        ("deu", "das Haus, ein Haus, DAS HAUS, das haus", {"Haus": 4, "das": 3}),
        ("tur", ". Işık ve ışık. İyi ve iyi ve isik", {"ışık": 2, "iyi": 2, "isik": 1}),
    ],
)
def test_a_word_has_its_usual_case(code, text, expected):
    assert expected.items() <= words_of(text, code).items()


def test_tokens_read_back_in_order_up_to_the_cap(monkeypatch):
    monkeypatch.setattr("mteb_morph_analogy.vectors.spool._BLOCK", 3)
    with tokenize(["a b, b", "", "b 7 a 42 c", "never read"], language("eng"), max_tokens=8) as tokens:
        assert [tokens.spellings[i] for block in tokens.blocks() for i in block] == list("ab,bb7a7")
        assert tokens.counts.tolist() == [3, 2, 2, 1] and not len(tokens.words)


def naive_ppmi(text, words, distances, width, smoothing, shift):
    """Levy, Goldberg and Dagan's formula, by plain loops."""
    cells = Counter(
        (word, text[i + distance])
        for i, word in enumerate(text)
        for distance in distances
        if word in words and 0 <= i + distance < len(text) and text[i + distance] < width
    )
    of_word, of_context = Counter(), Counter()
    for (word, context), count in cells.items():
        of_word[word] += count
        of_context[context] += count
    smoothed = sum(count**smoothing for count in of_context.values())
    table = np.zeros((len(words), width))
    for (word, context), count in cells.items():
        pmi = math.log(count / of_word[word] / (of_context[context] ** smoothing / smoothed))
        table[words.index(word), context] = max(0, pmi - math.log(shift))
    return table


@pytest.mark.parametrize(("seed", "smoothing", "shift"), [(0, 0.75, 1), (1, 1, 1), (2, 0.3, 1.5), (3, 0.75, 0.2)])
def test_ppmi_equals_a_plain_loop(monkeypatch, seed, smoothing, shift):
    contexts = [(distances, min(width, 9 + 5 * i)) for i, (distances, width) in enumerate(ppmi.CONTEXTS)]
    monkeypatch.setattr(ppmi, "CONTEXTS", contexts)
    types = [*"abcdefghijklmnopqrstuvw", ".", "1"]
    text = " ".join(random.Random(seed).choices(types, [1 / rank for rank in range(1, 26)], k=700))
    with tokenize([text], language("eng")) as tokens:
        numbers, words = [tokens.spellings.index(token) for token in text.split()], tokens.words[1:]
        found = ppmi.ppmi(tokens, words, smoothing, shift).toarray()
    expected = np.hstack([naive_ppmi(numbers, words.tolist(), *kind, smoothing, shift) for kind in contexts])
    assert np.count_nonzero(expected) > 100
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_svd_weights_each_axis_by_the_root_of_its_singular_value():
    random = np.random.default_rng(0)
    table = (random.normal(size=(30, 4)) @ random.normal(size=(4, 50))).astype(np.float32)
    left, values, _ = np.linalg.svd(table.astype(float), full_matrices=False)
    rows = ppmi.svd(sparse.csr_array(table), 4, seed=0)
    np.testing.assert_allclose(rows @ rows.T, left * values @ left.T, atol=1e-3)


def test_words_come_by_frequency_and_lie_near_their_own_kind(small_corpus):
    vectors = train_vectors(small_corpus, "eng", size=24, dimensions=2)
    counts = Counter(small_corpus.read_text().replace(".", "").split())
    assert vectors.counts.tolist() == [counts[w] for w in vectors.words] == sorted(counts.values(), reverse=True)[:24]
    cosines, kind = unit(vectors.matrix) @ unit(vectors.matrix).T, np.char.endswith(vectors.words, "on")
    assert cosines[kind][:, kind].min() > cosines[kind][:, ~kind].max()
    assert vectors.name == "svd of corpus.txt"


def test_the_seed_alone_decides_the_vectors(small_corpus):
    first, again, other = (train_vectors(small_corpus, "eng", dimensions=5, seed=seed).matrix for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_one_huge_line_gives_the_same_vectors(small_corpus, tmp_path, monkeypatch):
    expected = train_vectors(small_corpus, "eng", dimensions=5)
    (tmp_path / "line.txt").write_text(small_corpus.read_text().replace("\n", " "))
    monkeypatch.setattr("mteb_morph_analogy.vectors.corpus._PIECE", 101)
    found = train_vectors(tmp_path / "line.txt", "eng", dimensions=5)
    assert found.words == expected.words and np.array_equal(found.matrix, expected.matrix)


def test_plain_words_keep_the_first_spelling():
    entries = ["the", ",", "Paris", "paris", "new york", "1999", "cafe\u0301", "café", "кот", "e-mail"]
    assert plain_words(entries, language("eng")) == {0: "the", 2: "Paris", 6: "café"}


def test_alignment_prefers_the_exact_spelling_and_zeroes_what_is_missing():
    vectors = Vectors(["essen", "Essen", "haus"], np.array([[1], [2], [3]]), "other.vec")
    assert aligned(vectors, ["Essen", "Haus", "Baum"], language("deu")).matrix.tolist() == [[2], [3], [0]]
    with pytest.raises(InputError, match=r"other.vec has 0 of the 2 words; is it in French"):
        aligned(vectors, ["chat", "chien"], language("fra"))


@pytest.mark.usefixtures("in_tmp_path")
class TestTheCommand:
    @pytest.mark.parametrize("name", ["v.npz", "v.bin", "v.txt.gz"])
    def test_it_saves_what_python_trains(self, small_corpus, capsys, name):
        options = {"size": 22, "dimensions": 6, "smoothing": 0.5, "shift": 2.0, "seed": 3, "max_tokens": 3000}
        flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
        assert main(["vectors", "--language", "en", "--corpus", str(small_corpus), "--out", name, *flags]) == 0
        assert capsys.readouterr().out == f"Wrote {name}: 22 words, 6 dimensions\n"
        found, expected = read_vectors(name), train_vectors(small_corpus, "eng", **options)
        assert found.words == expected.words and np.array_equal(found.matrix, expected.matrix)

    def test_it_encodes_a_frequency_list(self):
        Path("list.csv").write_text("word,count\nrare,1\ncats,5\n42,7\ncat,9\n")
        words = "vectors --language eng --encoder char-ngrams --words list.csv --size 2 --out v.npz"
        assert main(words.split()) == 0
        found = read_vectors("v.npz")
        assert (found.words, found.counts.tolist(), found.word_source) == (["cat", "cats"], [9, 5], "list.csv")
        assert np.array_equal(found.matrix, CharNgrams().encode_words(found.words))

    @pytest.mark.parametrize(
        ("options", "message"),
        [
            ("", "either --corpus or --encoder"),
            ("--corpus few.txt --encoder char-ngrams", "either --corpus or --encoder"),
            ("--corpus few.txt --words few.txt", "--words goes with --encoder"),
            ("--encoder char-ngrams --max-tokens 5", "--max-tokens goes with --corpus"),
            ("--corpus few.txt --trainer cbow --shift 5", "--shift goes with --trainer svd"),
            ("--corpus empty.txt", "empty.txt: holds no text"),
            ("--corpus marks.txt", "has 0 tokens"),
            ("--corpus few.txt", "has 15 tokens, and only 3 words occur 5 times or more"),
            ("--corpus absent.txt", "absent.txt: no such file"),
            ("--corpus few.txt --dimensions 20000", "from 1 to 16,384"),
            ("--corpus few.txt --smoothing nan", "smoothing must be"),
            ("--corpus few.txt --language klingon", "not a language code"),
            ("--corpus few.txt --out empty.txt", "already exists"),
            ("--corpus few.txt --out few.txt/v.npz", "cannot be written"),
        ],
    )
    def test_it_refuses_in_one_line(self, capsys, options, message):
        files = {"empty.txt": "", "marks.txt": "\u200f", "few.txt": "one two three " * 5}
        for name, text in files.items():
            Path(name).write_text(text, encoding="utf-8")
        assert main(["vectors", "--language", "eng", "--out", "v.npz", *options.split()]) == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert message in line
        assert {path.name for path in Path().iterdir()} == set(files)
