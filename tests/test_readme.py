"""The README's examples, run as written on a small vector file."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
README = (ROOT / "README.md").read_text(encoding="utf-8")


def blocks(kind):
    return re.findall(rf"```{kind}\n(.*?)```", README, re.DOTALL)


@pytest.fixture
def folder(small_glove, tmp_path, monkeypatch):
    shutil.copy(small_glove, tmp_path / "vectors.bin")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MTEB_CACHE", str(tmp_path / "cache"))
    return tmp_path


@pytest.mark.download
def test_the_commands(folder):
    commands = [shlex.split(line, comments=True) for block in blocks("sh") for line in block.splitlines()]
    for program, *arguments in commands:
        if program not in ("make", "pip"):
            done = subprocess.run([Path(sys.executable).with_name(program), *arguments], capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "all-MiniLM-L6-v2" in page
    assert len(list(folder.glob("results/**/Morph*.json"))) >= 3


def test_the_python(folder, capsys):
    (code,) = blocks("python")
    exec(code, {})
    assert capsys.readouterr().out.split() == re.findall(r"# (\d\S*)", code)


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
