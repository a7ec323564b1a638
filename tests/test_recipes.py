"""Bringing a recipe's sources, on small git repositories made here."""

import bz2
import io
import json
import re
import subprocess
import zipfile
from importlib.metadata import version

import pytest

from mteb_morph_analogy import load
from mteb_morph_analogy.dataset import store
from mteb_morph_analogy.dataset.reference import Reference
from tasks import bring, build, corpus, recipes, repositories
from tasks.extraction import FORMATS

ONE, TWO, THREE = "The cat sat down.", "Two dogs ran far away.", "A bird sang all day long."


def git(folder, *arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-C", folder, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Add files")
    return git(folder, "rev-parse", "HEAD")


@pytest.fixture
def origin(tmp_path):
    return tmp_path / "public" / "owner" / "texts"


@pytest.fixture
def recipe(tmp_path, origin, monkeypatch):
    """Commit files, and write the recipe of language xxx with one source for each of the given settings."""
    monkeypatch.setattr(recipes, "RECIPES", tmp_path)

    def write(files, *settings, key="corpus", top=""):
        usual = {"name": "Texts", "repository": origin.as_uri(), "commit": commit(origin, files), "paths": r".*\.txt"}
        usual |= {"files": len(files), "format": "lines", "licence": "CC0", "credit": "nobody"}
        entries = [usual | own for own in settings or [{}]]
        tables = ["".join(f"{name} = {json.dumps(value)}\n" for name, value in entry.items()) for entry in entries]
        (tmp_path / "xxx.toml").write_text(f"[[{key}]]\n".join([f"{top}\n", *tables]), encoding="utf-8")

    return write


def paragraphs(cache, clones=None):
    return bring.corpus("xxx", cache, clones).read_text(encoding="utf-8").splitlines()


def test_the_text_is_the_named_files_at_the_named_commit(recipe, origin, tmp_path):
    recipe({"é a.txt": ONE, "deep/b.txt": TWO, "notes.txt.md": THREE}, {"files": 2})
    commit(origin, {"é a.txt": THREE, "later.txt": THREE})
    assert sorted(paragraphs(tmp_path / "cache")) == [ONE, TWO]


@pytest.mark.parametrize(
    ("place", "options"),
    [("texts", []), ("owner/texts.git", ["--bare"]), ("owner+texts/repo", ["--bare"]), ("owner+texts/repo", [])],
)
def test_an_existing_clone_gives_the_same_text_without_the_origin(recipe, origin, tmp_path, place, options):
    recipe({f"{i}.txt": f"This is text {i}" for i in range(9)})
    fetched = paragraphs(tmp_path / "first")
    git(tmp_path, "clone", *options, origin, f"clones/{place}")
    origin.rename(tmp_path / "gone")
    assert paragraphs(tmp_path / "second", tmp_path / "clones") == fetched
    assert fetched != sorted(fetched), "a limit on words would sample the first names only"


def partial_clone(origin, folder, blobs):
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(origin, "clone", "--bare", f"--filter={blobs}", origin.as_uri(), folder / "texts")
    return folder


def test_a_clone_without_large_files_gives_the_text_of_a_full_one(recipe, origin, tmp_path):
    limit = repositories.SIZE_LIMIT
    recipe({"under.txt": ONE.ljust(limit - 1), "at.txt": TWO.ljust(limit)}, {"files": 1})
    clones = partial_clone(origin, tmp_path / "clones", "blob:limit=4m")
    assert paragraphs(tmp_path / "partial", clones) == paragraphs(tmp_path / "full") == [ONE]


def test_a_clone_that_lacks_files_is_refused_and_no_text_is_left(recipe, origin, tmp_path):
    recipe({"a.txt": ONE, "b.txt": TWO * 20}, {"paths": "a.txt", "files": 1}, {})
    with pytest.raises(SystemExit, match="holds 1 files of Texts, but the recipe expects 2"):
        paragraphs(tmp_path / "cache", partial_clone(origin, tmp_path / "clones", "blob:limit=100"))
    assert not list((tmp_path / "cache" / "xxx").iterdir())


def test_a_missing_commit_folder_or_recipe_is_named(recipe, tmp_path):
    recipe({"a.txt": ONE}, {"commit": "1" * 40})
    with pytest.raises(SystemExit, match=r"git fetch .* failed"):
        paragraphs(tmp_path / "cache")
    with pytest.raises(SystemExit, match="nowhere is no folder"):
        paragraphs(tmp_path / "cache", tmp_path / "nowhere")
    with pytest.raises(SystemExit, match="'yyy' has no recipe; choose among xxx"):
        bring.corpus("yyy", tmp_path / "cache")


def test_headings_debris_repeats_and_skipped_paragraphs_are_left_out(recipe, tmp_path):
    text = f"\ufeff{ONE}\r\nChapter One\r\n  The cat  sat down.\r\nsee [[this]] for it\r\nel gato se sentó\r\n{TWO}"
    recipe({"a.txt": text}, {"skip": r"\bel\b"})
    with (tmp_path / "xxx.toml").open("a", encoding="utf-8") as file:
        file.write('letters = { "w" = "vv" }\n')
    assert paragraphs(tmp_path / "cache") == ["The cat sat dovvn.", "Tvvo dogs ran far avvay."]


def test_sources_fill_the_corpus_in_order_up_to_their_limits(recipe, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "MOST_WORDS", 21)
    files = {f"{name}.txt": "\n".join(f"{name} has line {i}" for i in range(9)) for name in "ab"}
    recipe(files, {"name": "A", "paths": "a.txt", "files": 1, "words": 9}, {"name": "B", "paths": "b.txt", "files": 1})
    assert [line[0] for line in paragraphs(tmp_path / "cache")] == list("aabbb")
    assert bring.corpus_words("xxx", tmp_path / "cache") == {"A": 8, "B": 12}


def test_the_cache_serves_until_the_recipe_changes(recipe, tmp_path):
    recipe({"a.txt": ONE})
    bring.corpus("xxx", tmp_path / "cache").write_text("kept")
    assert paragraphs(tmp_path / "cache") == ["kept"]
    recipe({"a.txt": TWO})
    assert paragraphs(tmp_path / "cache") == [TWO]


def test_obscene_words_join_the_public_list_and_the_recipes_own(recipe, tmp_path):
    recipe({"xx.txt": "drat \r\n\r\ngo to blazes\r\nbother"}, key="obscene_lists", top='obscene = ["darn", "drat"]')
    assert bring.obscene_words("xxx", tmp_path / "cache") == ["bother", "darn", "drat"]
    assert bring.corpus("xxx", tmp_path / "cache") is None


def test_tables_are_brought_readable_and_listed_with_further_ones(recipe, tmp_path):
    cache, further = tmp_path / "cache", tmp_path / "more" / "reference" / "xxx.tsv.gz"
    assert bring.reference_tables("xxx", cache) == []
    files = {"a.trn": "cat\tcats\tN;PL", "b.trn": "go\twent\tV;PST", "c.conllu": "1\tran\trun\tVERB" + "\t_" * 6}
    unimorph = {"name": "Uni Morph", "paths": ".*trn", "files": 2, "format": "tsv"}
    recipe(files, unimorph, {"paths": ".*conllu", "files": 1, "format": "conllu"}, key="reference")
    bring.reference("xxx", cache)
    forms = Reference(bring.reference_tables("xxx", cache)).forms
    assert [forms[word][0].stem for word in ("cats", "went", "ran")] == ["cat", "go", "run"]

    recipe({"d.txt": ""}, unimorph, key="reference")
    bring.reference("xxx", cache)
    further.parent.mkdir(parents=True)
    further.touch()
    assert [p.name for p in bring.reference_tables("xxx", cache, tmp_path / "more")] == ["xxx.tsv.gz", "Uni-Morph.tsv"]


def word_document(body):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", f'<document xmlns="urn:w">{body}</document>')
    return data.getvalue()


SAMPLES = [
    ("lines", f"{ONE}\n{TWO}"),
    ("wikiextractor", f'<doc id="1" title="A b c">\nThe &lt;b&gt;cat&lt;/b&gt; sat down.\n{TWO}\n</doc>'),
    ("markdown", f"---\ntitle: x\n---\n# Title\n\nThe **cat**\n  [sat](/a#b) down.\n\n| a | b |\n\n> {TWO}"),
    ("usfm", f"\\c 1\n\\v 1 The \\it cat\\it* sat\\f + \\ft a note\\f* down.\n\\q \\v 2-3 {TWO}"),
    ("csv_bz2", bz2.compress(f'sentence,ministry\n"{ONE}",a\n{TWO},b\n'.encode())),
    (
        "xml",
        '<TEI xmlns="urn:t"><teiHeader><p>Header</p></teiHeader><text><body><div><head>Title</head>'
        "<p>The <hi>c</hi>at<note><p>Note</p></note> sat<lb/>down.<foreign>chat</foreign></p>"
        f"<sp><speaker>Ann</speaker><l>{TWO}</l></sp></div></body></text></TEI>",
    ),
    ("xml", f"<law><name>Act</name><art><sen>{ONE}</sen><sen>{TWO}</sen></art></law>"),
    (
        "docx",
        word_document(f"<p><t>The c</t><t>at</t><tab/><t>sat down.</t></p><p><t>{TWO}</t></p>"),
    ),
    ("provisions", json.dumps({"title": "Act", "provisions": [{"content": f"{ONE}\n{TWO}"}, {"content": None}]})),
    ("json_text", json.dumps({"committee": "Finance", "text": f"{ONE}\n{TWO}"})),
]


@pytest.mark.parametrize(("name", "data"), SAMPLES, ids=[name for name, _ in SAMPLES])
def test_each_format_gives_its_running_text_alone(name, data):
    found = FORMATS[name](data.encode() if isinstance(data, str) else data)
    assert [" ".join(paragraph.split()) for paragraph in found if paragraph.strip()] == [ONE, TWO]


@pytest.mark.parametrize("code", recipes.languages())
def test_every_recipe_names_fixed_public_sources_with_open_terms(code):
    recipe, texts = recipes.read_recipe(code), recipes.sources(code, "corpus")
    assert texts or (recipe["packages"]["wordfreq"] and recipe["group_encoder"])
    assert all(source.format in FORMATS and source.genre and source.period for source in texts)
    for key in ("corpus", "obscene_lists", "reference"):
        sources = recipes.sources(code, key)
        assert len({source.name for source in sources}) == len(sources)
        for source in sources:
            assert source.repository.startswith("https://") and re.fullmatch("[0-9a-f]{40}", source.commit)
            assert re.match("CC0|CC BY|public domain|NLOD|open data", source.licence)
            assert not re.search("-N[CD]", source.licence)


def test_the_card_credits_the_recipes_sources_and_needs_no_tables(tmp_path):
    dataset = load("eng")
    described = build.described(dataset, recipes.read_recipe("eng") | {"no_contrast": "too few"}, [])
    assert [source["name"] for source in described.info["sources"]] == ["English Wikipedia", "ELTeC-eng", "wordfreq"]
    assert dataset.contrasts and not described.contrasts
    store.save(described, tmp_path / "eng")
    assert "Wikipedia contributors" in (tmp_path / "eng" / "README.md").read_text(encoding="utf-8")


def test_another_version_of_a_package_of_data_stops_the_build():
    build.check_packages({"packages": {"numpy": version("numpy")}})
    for package in ("numpy", "absent-package"):
        with pytest.raises(SystemExit, match=f"pip install {package}==0.1"):
            build.check_packages({"packages": {package: "0.1"}})
