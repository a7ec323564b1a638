"""Vector files as tools write them and as they get damaged."""

import bz2
import gzip
import lzma
import pickle
import tracemalloc
import zipfile

import numpy as np
import pytest
from gensim.models import KeyedVectors

from mteb_morph_analogy import limits
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.vectors.formats import read_vectors, write_vectors
from mteb_morph_analogy.vectors.model import Vectors

GLOVE = "the 0.5 -1.25 3\ncafé 1.5 2.5e-1 0.125\ndog 1.0 2.0 3.5\n"
CLEAN = "3 3\n" + GLOVE
WORDS = ["the", "café", "dog"]
MATRIX = [[0.5, -1.25, 3], [1.5, 0.25, 0.125], [1, 2, 3.5]]


def read(tmp_path, content, name="vectors.txt", **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_vectors(tmp_path / name, **options)


def binary(after_row=b"\n", count=3):
    rows = (w.encode() + b" " + np.float32(row).tobytes() + after_row for w, row in zip(WORDS, MATRIX, strict=True))
    return b"%d 3\n" % count + b"".join(rows)


def random_vectors(words, dimensions, seed=0):
    rng = np.random.default_rng(seed)
    matrix = rng.normal(size=(words, dimensions)) * 10.0 ** rng.integers(-8, 8, (words, 1))
    return Vectors([f"wörd{i}" for i in range(words)], matrix, "trained", np.arange(words, 0, -1.0))


SAME = {
    "header": CLEAN,
    "no header": GLOVE,
    "count too low": "2 3\n" + GLOVE,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "BOM": "\ufeff" + CLEAN,
    "BOM, no header": "\ufeff" + GLOVE,
    "trailing spaces": CLEAN.replace("\n", "  \n"),
    "tabs": CLEAN.replace(" ", "\t"),
    "double spaces": CLEAN.replace(" ", "  "),
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n"),
    "no final newline": CLEAN.rstrip(),
    "duplicate": "4 3\n" + GLOVE.replace("dog", "the 9 9 9\ndog"),
    "blank word": "4 3\n" + GLOVE.replace("dog", "  9 9 9\ndog"),
    "binary": binary(),
    "binary without newlines": binary(b""),
    "binary, count too low": binary(count=1),
}


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin", "vectors"])
@pytest.mark.parametrize("case", SAME)
def test_layouts_give_the_clean_result_under_any_name(tmp_path, case, name):
    vectors = read(tmp_path, SAME[case], name)
    assert (vectors.words, vectors.matrix.tolist(), vectors.name) == (WORDS, MATRIX, name)


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
@pytest.mark.parametrize("content", [CLEAN.encode(), binary()])
def test_compression(tmp_path, ending, module, content):
    packed = module.compress(content)
    assert read(tmp_path, packed, f"v.{ending}").matrix.tolist() == MATRIX
    with pytest.raises(InputError, match="cut off"):
        read(tmp_path, packed[:-12], f"v.{ending}")
    with pytest.raises(InputError, match="is compressed"):
        read(tmp_path, packed, "v.txt")


def test_a_zip_must_hold_one_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "glove.zip", "w") as archive:
        for name, content in {"glove/": "", "__MACOSX/._3d.txt": "junk", "glove/3d.txt": GLOVE}.items():
            archive.writestr(name, content)
    assert read_vectors(tmp_path / "glove.zip").matrix.tolist() == MATRIX
    with zipfile.ZipFile(tmp_path / "glove.zip", "a") as archive:
        archive.writestr("glove/1d.txt", "the 1\n")
    with pytest.raises(InputError, match=r"holds 2 files \(glove/3d.txt, glove/1d.txt\)"):
        read_vectors(tmp_path / "glove.zip")


def test_a_written_zip_is_compressed_and_names_its_file(tmp_path):
    write_vectors(Vectors(WORDS, np.ones((3, 500))), tmp_path / "v.txt.zip")
    assert read_vectors(tmp_path / "v.txt.zip").words == WORDS
    with zipfile.ZipFile(tmp_path / "v.txt.zip") as archive:
        assert archive.getinfo("v.txt").compress_size < 200


@pytest.mark.parametrize("header", ["", "3 3\n"])
@pytest.mark.parametrize("position", [0, 1])
@pytest.mark.parametrize(
    "word",
    [
        ". . .",
        "at name@domain.com",
        "Windows 7",
        "a\xa0b",
        "\xa0",
        "\x85",
        "a\u2028b",
        "\x01",
        *'"#,7',
        "null",
        "nan",
        "NA",
    ],
)
def test_odd_words_are_kept(tmp_path, word, position, header):
    vectors = read(tmp_path, header + GLOVE.replace(WORDS[position], word))
    assert vectors.words == [word if i == position else other for i, other in enumerate(WORDS)]
    assert vectors.matrix.tolist() == MATRIX


def test_zero_and_nan_rows_stay_in_place(tmp_path):
    matrix = read(tmp_path, "a nan -nan NaN\nb 0 0 0\nc inf 1 +2\n").matrix
    np.testing.assert_array_equal(matrix, [[np.nan] * 3, [0] * 3, [np.inf, 1, 2]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("5 3\n" + GLOVE, "line 1: promises 5 words, but the file has 3"),
        (binary(count=5), "promises 5 words"),
        ("3 2\n" + GLOVE, "line 2: has 3 numbers, not 2"),
        ("3 4\n" + GLOVE, "line 2: has 3 numbers, not 4"),
        (CLEAN[:-5], "line 4: has 2 numbers, not 3; the file is cut off"),
        (GLOVE.replace("1.5", "1.5 0.5"), "line 2: has 4 numbers, not 3"),
        (CLEAN.replace("1.5", "1,5"), "line 3: .*1,5"),
        (binary()[:-6], "cut off or damaged at word 3"),
        (CLEAN.encode("latin-1"), "line 3: is not UTF-8"),
        (CLEAN.encode("utf-16"), "is not UTF-8"),
        (binary().replace("é".encode(), b"\xc3"), "word 2 is not UTF-8"),
        ("", "holds no vectors"),
        ("5.0e-01 1.0e+00\n-2.5e-01 3.0e+00\n", "numbers but no words"),
        ("0 3\n", "holds no vectors"),
        ("the\ndog\n", "line 1: is not a word followed by numbers"),
        (GLOVE.replace(" ", ","), "line 1: is not a word followed by numbers"),
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", "fastText model"),
        (f"{limits.MAX_WORDS + 1} 3\n" + GLOVE, "limit of 5,000,000 words"),
        ("a" + " 1" * (limits.MAX_DIMENSIONS + 1), "the limit is 16,384"),
        (GLOVE + "x" * 1001 + " 1 2 3\n", "line 4: has a word of over"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_faults_are_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize("protocol", range(6))
def test_pickles_are_refused(tmp_path, protocol):
    with pytest.raises(InputError, match=r"pickle.*save_word2vec_format"):
        read(tmp_path, pickle.dumps({"the": [1.0]}, protocol))


def test_gensim_models_and_foreign_archives_are_refused(tmp_path):
    KeyedVectors(3).save(str(tmp_path / "model.kv"))
    with pytest.raises(InputError, match="gensim"):
        read_vectors(tmp_path / "model.kv")
    for arrays, message in [
        ({"vectors": np.eye(2)}, "did not write"),
        ({"format_version": 99}, "upgrade"),
        ({"format_version": np.array([{}], dtype=object)}, "damaged"),
    ]:
        np.savez(tmp_path / "other.npz", **arrays)
        with pytest.raises(InputError, match=message):
            read_vectors(tmp_path / "other.npz")


def test_limit_stops_before_later_damage(tmp_path):
    assert read(tmp_path, "9000000 3\nthe 0.5 -1.25 3\n" + GLOVE + "broken", limit=2).words == WORDS[:2]


@pytest.mark.parametrize("name", ["v.txt", "v.vec.gz", "v.bin", "v.bin.bz2"])
def test_gensim_reads_ours_and_we_read_gensims(tmp_path, name):
    vectors = random_vectors(700, 200)
    write_vectors(vectors, tmp_path / name)
    theirs = KeyedVectors.load_word2vec_format(str(tmp_path / name), binary="bin" in name)
    assert theirs.index_to_key == vectors.words
    np.testing.assert_array_equal(theirs.vectors, vectors.matrix)

    theirs.save_word2vec_format(str(tmp_path / "theirs"), binary="bin" in name)
    again = read_vectors(tmp_path / "theirs")
    assert again.words == vectors.words
    np.testing.assert_array_equal(again.matrix, vectors.matrix)


def test_small_binary_files_are_never_taken_for_text(tmp_path):
    for seed in range(200):
        vectors = random_vectors(2, 4, seed)
        write_vectors(vectors, tmp_path / "v.bin", overwrite=True)
        np.testing.assert_array_equal(read_vectors(tmp_path / "v.bin").matrix, vectors.matrix)


def test_npz_keeps_everything(tmp_path):
    vectors = Vectors(["new york", "a\nb", "כלב"], np.asfortranarray(MATRIX), "corpus", np.array([9.0, 5, 2]), "list")
    write_vectors(vectors, tmp_path / "v.npz")
    found = read_vectors(tmp_path / "v.npz", limit=2)
    assert (found.words, found.name, found.counts.tolist()) == (["new york", "a\nb"], "corpus", [9, 5])
    assert (found.matrix.tolist(), found.word_source) == (MATRIX[:2], "list")
    with pytest.raises(InputError, match="cut off"):
        read(tmp_path, (tmp_path / "v.npz").read_bytes()[:-40], "cut.npz")


def test_writing_refuses_to_lose_anything(tmp_path):
    with pytest.raises(InputError, match="'new york'"):
        write_vectors(Vectors(["new york"], np.ones((1, 2))), tmp_path / "v.txt")
    assert not list(tmp_path.iterdir())
    write_vectors(random_vectors(2, 2), tmp_path / "v.txt")
    with pytest.raises(InputError, match="already exists"):
        write_vectors(random_vectors(3, 2), tmp_path / "v.txt")


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.npz"])
def test_the_matrix_is_not_held_twice(tmp_path, name):
    vectors = Vectors([f"w{i}" for i in range(2000)], np.ones((2000, 4096), np.float32))
    write_vectors(vectors, tmp_path / name)
    tracemalloc.start()
    read_vectors(tmp_path / name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.4 * vectors.matrix.nbytes


@pytest.mark.parametrize("size", [7, 90, 1_000])
@pytest.mark.parametrize("ending", ["\n", " \n", "\r\n", "\r"])
def test_regular_and_odd_stretches_of_a_file_are_read_alike(tmp_path, monkeypatch, size, ending):
    monkeypatch.setattr("mteb_morph_analogy.vectors.word2vec._TEXT_BYTES", size)
    words = [
        *(f"wörd{i}" for i in range(300)),
        "null",
        "NaN",
        '"',
        "at home",
        "1.5",
        *(f"wörd-{i}" for i in range(300)),
    ]
    lines = [f"{word} {i} -0.5 1e-1" for i, word in enumerate(words)]
    lines[100:100] = ["", "wörd7 9 9 9"]
    content = ending.join([f"{len(words)} 3", *lines, ""])
    vectors = read(tmp_path, content)
    assert (vectors.words, vectors.matrix[:, 0].tolist()) == (words, list(range(len(words))))
    assert read(tmp_path, content + "broken", limit=400).words == words[:400]
    with pytest.raises(InputError, match="line 609: has something else"):
        read(tmp_path, content + "last 1 2 x\n")
