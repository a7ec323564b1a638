"""Opening plain or compressed files, and writing output whole or not at all."""

import io
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from mteb_morph_analogy.errors import InputError

StrPath = str | os.PathLike[str]

MANIFEST = "morph_analogy.json"
"""In an output folder, the file whose `files` entry lists what may be replaced there."""


@contextmanager
def open_bytes(path: StrPath) -> Iterator[IO[bytes]]:
    """Read a file, decompressed as its ending says (.gz, .bz2, .xz, or a .zip of one file)."""
    import lzma
    import zipfile
    import zlib

    try:
        with Path(path).open("rb") as raw, _codec(path)(raw, mode="rb") as stream:
            yield stream
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror or error}); check the path and its ending", path) from None
    except (EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
        raise InputError(f"is damaged or cut off ({error}); fetch or compress it again", path) from None


@contextmanager
def create_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Write a file, compressed as its ending says."""
    with path.open("wb") as raw, _codec(path)(raw, mode="wb") as stream:
        yield stream


def _codec(path: StrPath) -> Callable[..., AbstractContextManager[IO[bytes]]]:
    from fsspec.compression import compr
    from fsspec.utils import infer_compression

    kind = infer_compression(str(path))
    return partial(_zipped, Path(path)) if kind == "zip" else compr[kind]


@contextmanager
def _zipped(path: Path, raw: IO[bytes], mode: str) -> Iterator[IO[bytes]]:
    """A zip's one file. fsspec would take the first of several, and write it uncompressed."""
    import zipfile

    if mode == "wb":
        with zipfile.ZipFile(raw, "w", zipfile.ZIP_DEFLATED) as new, new.open(path.stem, "w", force_zip64=True) as file:
            yield file
        return
    with zipfile.ZipFile(raw) as archive:
        # Folders end in a slash, and macOS adds hidden files of its own.
        names = [name for name in archive.namelist() if name.rpartition("/")[2][:1] not in ("", ".")]
        if len(names) != 1:
            listed = ", ".join(names[:8]) + ", ..." * (len(names) > 8)
            raise InputError(f"holds {len(names):,} files ({listed}); unpack it and give the one you mean", path)
        try:
            file = archive.open(names[0])
        except RuntimeError as error:  # a password, or a method that Python lacks
            raise InputError(f"cannot be unpacked here ({error}); unpack it first", path) from None
        with file:
            yield file


@contextmanager
def open_text(path: StrPath) -> Iterator[IO[str]]:
    """Read UTF-8 text with any line ending, with or without a BOM."""
    try:
        with open_bytes(path) as stream:
            yield io.TextIOWrapper(stream, encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text; save it as UTF-8", path, _first_undecodable_line(path)) from None


def _first_undecodable_line(path: StrPath) -> int | None:
    with open_bytes(path) as stream:
        for number, line in enumerate(stream, 1):
            try:
                line.decode()
            except UnicodeDecodeError:
                return number
    return None


def refuse_existing(path: StrPath, overwrite: bool) -> None:
    """Stop before long work whose output would have to replace something, or could not be written."""
    target = Path(path)
    if not overwrite and target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise InputError("already exists; choose another path, or pass --overwrite", path)
    folder = next((parent for parent in target.resolve().parents if parent.exists()), target)
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"cannot be written, as {folder} is not a folder that you may write in; choose another", path)


@contextmanager
def write_whole(path: StrPath, overwrite: bool = False) -> Iterator[Path]:
    """Give a draft path at which to make a file or folder, and move it to `path` once it is complete."""
    refuse_existing(path, overwrite)
    target = Path(path).resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{target.name}.draft-", dir=target.parent) as scratch:
            draft = Path(scratch) / target.name
            yield draft
            refuse_existing(path, overwrite)
            _replace(target, draft)
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror or error}); nothing was changed", path) from None


def _replace(target: Path, draft: Path) -> None:
    """A folder is moved aside first, even an empty one: Windows renames nothing onto a folder."""
    if not (draft.is_dir() and target.is_dir()):
        draft.replace(target)
        return
    if lost := sorted(_files(target) - _files(draft) - _listed_output(target)):
        raise InputError(f"holds {lost[0]}, which replacing the folder would lose; choose another path", target)
    earlier = draft.parent.with_name(draft.parent.name.replace(".draft-", ".earlier-"))
    try:
        target.rename(earlier)
        draft.rename(target)
    finally:
        if not target.exists():
            earlier.rename(target)
    shutil.rmtree(earlier)


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir()}


def _listed_output(folder: Path) -> set[str]:
    """The files that this package wrote in a folder, as its manifest lists them."""
    try:
        return set(json.loads((folder / MANIFEST).read_text(encoding="utf-8"))["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return set()
