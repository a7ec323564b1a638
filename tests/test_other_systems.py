"""What Windows does differently."""

import io
import sys
from pathlib import Path

from mteb_morph_analogy.cli import main
from mteb_morph_analogy.text.files import write_whole


def test_hebrew_reaches_a_pipe_with_a_western_code_page(monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr(sys, "stdout", pipe)
    assert main(["evaluate", "heb", "--model", "char-ngrams", "--method", "contrast"]) == 0
    assert set(pipe.buffer.getvalue().decode()) & set("הוימת")


def test_nothing_is_renamed_onto_an_empty_folder(tmp_path, monkeypatch):
    def as_on_windows(source, target, move=Path.rename):
        if Path(target).is_dir():
            raise PermissionError(13, "Access is denied")
        return move(source, target)

    monkeypatch.setattr(Path, "rename", as_on_windows)
    monkeypatch.setattr(Path, "replace", as_on_windows)
    (tmp_path / "out").mkdir()
    with write_whole(tmp_path / "out") as draft:
        draft.mkdir()
        (draft / "made.txt").touch()
    assert [path.name for path in tmp_path.rglob("*")] == ["out", "made.txt"]
