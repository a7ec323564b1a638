"""Text from files, folders, tables and the Hub."""

import gzip
import io
import json
import subprocess
import sys
import tarfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hub_stand_in import StandInHub

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.hub_ids import hub_id
from mteb_morph_analogy.vectors.corpus import read_texts


def words(*sources, **options):
    return [word for piece in read_texts(sources, **options) for word in piece.split()]


def parquet(**columns):
    buffer = io.BytesIO()
    pq.write_table(pa.table(columns), buffer, row_group_size=1000)
    return buffer.getvalue()


def test_a_folder_is_read_in_order_without_hidden_files(tmp_path):
    files = {
        "b.txt.gz": gzip.compress(b"three\r\nfour"),
        "a.txt": "\ufeffone twö".encode(),
        "c/wiki_00": b'{"text": "five\\nsix"}\n\n{"text": null}\n{"text": "seven"}',
        "c/empty.txt": b"",
        "d": parquet(id=[1, 2, 3], text=["eight", None, "nine"]),
        ".DS_Store": b"\0\xff",
        ".git/config": b"hidden",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert " ".join(words(tmp_path)) == "one twö three four five six seven eight nine"


@pytest.mark.parametrize("separator", [" ", "。"])
@pytest.mark.parametrize("wrap", [str, lambda text: json.dumps({"text": text})])
def test_one_huge_line_comes_in_bounded_pieces_of_whole_words(tmp_path, separator, wrap):
    expected = [f"किताबें{i}" for i in range(120_000)]
    (tmp_path / "line").write_text(wrap(separator.join(expected)), encoding="utf-8")
    pieces = list(read_texts([tmp_path / "line"]))
    assert len(pieces) > 2
    assert max(map(len, pieces)) < 600_000
    assert [word for piece in pieces for word in piece.replace(separator, " ").split()] == expected


def test_reading_stops_when_the_reader_does(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"word " * 500_000 + b"\xff")
    assert next(read_texts([tmp_path / "a.txt"])).startswith("word word")


def test_another_text_column(tmp_path):
    (tmp_path / "a.parquet").write_bytes(parquet(id=[1], body=["one"]))
    (tmp_path / "b.jsonl").write_text('{"id": 2, "body": "two"}\n')
    assert words(tmp_path, text_column="body") == ["one", "two"]
    for name in ("a.parquet", "b.jsonl"):
        with pytest.raises(InputError, match=r"no column 'text'.*id, body"):
            words(tmp_path / name)
        with pytest.raises(InputError, match="holds int"):
            words(tmp_path / name, text_column="id")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b" \n", "holds no text"),
        ("a.txt", "one\ncafé".encode("latin-1"), "line 2: is not UTF-8"),
        ("a.txt.gz", gzip.compress(b"word " * 100)[:-9], "cut off"),
        ("a.jsonl", b'{"text": "one"}\n{"text": "tw', "line 2: is not a whole JSON object"),
        ("a.jsonl", b'// exported\n{"text": "one"}', "line 1: is not a whole JSON object"),
        ("a.parquet", parquet(text=["one"])[:-9], "damaged or cut off"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_are_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        words(tmp_path / name)


def test_an_archive_is_not_taken_for_text(tmp_path):
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
        archive.add(__file__, "a.txt")
    with pytest.raises(InputError, match="unpack"):
        words(tmp_path / "a.tar.gz")


def test_a_mistyped_path_is_refused_before_any_reading(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpora").mkdir()
    for path in ("corpora/hebrew", "corpra/heb.txt.xz", "./me/corpus", "heb"):
        with pytest.raises(InputError, match="no such file or folder"):
            read_texts([path])
    assert hub_id("hf:corpora/hebrew") == "corpora/hebrew"
    assert hub_id("wikimedia/wikipedia:20231101.he") == "wikimedia/wikipedia:20231101.he"


CARD = """---
configs:
- {config_name: 2023.he, data_files: [{split: train, path: he/*.parquet}]}
- {config_name: 2023.fr, data_files: [{split: test, path: fr/*.parquet}]}
---
"""
STREAM = """
import json, sys
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.vectors.corpus import read_texts

for source in sys.argv[1:]:
    try:
        print(json.dumps(next(read_texts([source])).split()[:2]))
    except InputError as error:
        print(json.dumps(str(error)))
"""


def test_a_hub_dataset_is_streamed_only_as_far_as_needed(tmp_path):
    with StandInHub() as hub:
        shards = {f"he/{i}.parquet": parquet(text=[f"כלב{n} " * 20 for n in range(10_000)]) for i in range(6)}
        french = {"fr/0.parquet": parquet(text=["un", "chien"])}
        hub.commit("datasets", "me/wiki", {"README.md": CARD.encode(), **shards, **french})
        hub.commit("datasets", "me/other", {"train.parquet": parquet(body=["one"])})
        sources = ["me/wiki:2023.fr", "hf:me/wiki", "hf:me/other", "me/absent", "hf:me/wiki:2023.he"]
        done = subprocess.run(
            [sys.executable, "-c", STREAM, *sources],
            env=hub.environment(tmp_path),
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=120,
        )
    assert done.returncode == 0, done.stderr
    french, no_config, no_column, absent, hebrew = map(json.loads, done.stdout.splitlines())
    assert (french, hebrew) == (["un", "chien"], ["כלב0", "כלב0"])
    assert "2023.he" in no_config
    assert "one of: body" in no_column
    assert "is no file or folder here" in absent
    assert not any(request.startswith("GET") and request.endswith("he/5.parquet") for request in hub.requests)
