"""The package's shape: imports run one way, and only what needs mteb loads it."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from itertools import pairwise
from pathlib import Path

import pytest

import mteb_morph_analogy
from mteb_morph_analogy.cli import COMMANDS

ROOT = Path(mteb_morph_analogy.__file__).parent
STAGES = ["text", "vectors", "induction", "dataset", "interchange", "drawing", "scoring", "host", "report", "cli"]


def imported_names(path):
    """Dotted names, from imports inside functions too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def parts():
    """For each subpackage and top-level module, the others that it imports."""
    graph = {}
    facades = {ROOT / "__init__.py", ROOT / "host" / "__init__.py"}  # they only gather public names
    for path in set(ROOT.rglob("*.py")) - facades:
        own = path.relative_to(ROOT).parts[0].removesuffix(".py")
        used = {name.split(".")[1] for name in imported_names(path) if name.startswith(f"{ROOT.name}.")}
        graph.setdefault(own, set()).update(used - {own})
    return graph


def test_imports_run_one_way():
    graph = parts()
    assert "vectors" in graph["induction"]
    for earlier, later in pairwise(STAGES):
        graph.setdefault(later, set()).add(earlier)
    TopologicalSorter(graph).prepare()  # raises CycleError, naming the cycle


def test_only_the_host_imports_mteb_or_torch():
    heavy = {"mteb", "torch", "sentence_transformers", "transformers"}
    users = [path for path in ROOT.rglob("*.py") if heavy & {name.split(".")[0] for name in imported_names(path)}]
    assert {path.parent.name for path in users} == {"host"}


def test_every_public_name_exists():
    for name in mteb_morph_analogy.__all__:
        assert getattr(mteb_morph_analogy, name).__name__ == name


def loaded_by(*commands):
    """The modules that a new interpreter holds after these commands, each of which must succeed."""
    code = f"""
import sys
from mteb_morph_analogy.cli import main
for words in {[[str(word) for word in command] for command in commands]!r}:
    try:
        assert main(words) == 0, words
    except SystemExit as end:
        assert end.code == 0, words
print(*sys.modules)"""
    return set(subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()[-1].split())


def test_help_loads_no_library():
    helps = [["--help"], *([name, "--help"] for name in COMMANDS if name != "mteb")]
    assert not {"numpy", "pyarrow", "mteb"} & loaded_by(*helps)


@pytest.mark.usefixtures("in_tmp_path")
def test_corpus_and_vector_work_loads_neither_mteb_nor_torch(small_corpus, small_glove):
    loaded = loaded_by(
        ["vectors", "--language", "eng", "--corpus", small_corpus, "--dimensions", "8", "--out", "trained.npz"],
        ["generate", "--language", "eng", "--vectors", small_glove, "--out", "made"],
        ["rules", "made"],
        ["evaluate", "made", "--vectors", small_glove, "--model", "char-ngrams"],
        ["export", "made", "--format", "google", "--out", "questions.txt"],
    )
    assert "scipy" in loaded and not {"mteb", "torch"} & loaded
