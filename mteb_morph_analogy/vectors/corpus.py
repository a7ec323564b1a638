"""Running text from files, folders and Hub datasets, streamed."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import regex

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.files import StrPath, open_bytes, open_text
from mteb_morph_analogy.text.hub_ids import hub_id
from mteb_morph_analogy.text.tables import files_in, json_rows
from mteb_morph_analogy.vectors.documents import fields, json_layout, json_values, prose

_PIECE = 1 << 18
# The last white space, or in text that has none, the last character that is no part of a word.
_BREAKS = [regex.compile(pattern, regex.REVERSE) for pattern in (r"\s", r"[^\w'’·\"׳״-]")]


def read_texts(sources: Sequence[StrPath], text_column: str = "text") -> Iterator[str]:
    """The text of the sources in order, in pieces of bounded size that end between words.

    A source is a text, HTML, XML, JSON or Parquet file, a folder of them, or `hf:OWNER/NAME[:CONFIG]`.
    Paths are checked at once; text is read only as far as it is asked for.
    """
    sources = [sources] if isinstance(sources, str | os.PathLike) else sources
    parts: list[Iterator[str]] = []
    for source in sources:
        if name := hub_id(source):
            parts.append(_hub_texts(name, source, text_column))
        elif Path(source).is_dir():
            parts.extend(_file_texts(path, text_column) for path in files_in(source))
        elif Path(source).exists():
            parts.append(_file_texts(Path(source), text_column))
        else:
            raise InputError("no such file or folder; check the path, or for a Hub dataset write hf:OWNER/NAME", source)
    return _pieces(chain.from_iterable(parts), ", ".join(map(str, sources)))


def _pieces(texts: Iterable[str], origin: str) -> Iterator[str]:
    held, empty = "", True
    for text in texts:
        empty = empty and not text.strip()
        for start in range(0, len(text), _PIECE):
            held += text[start : start + _PIECE]
            if len(held) >= _PIECE:
                end = next((found.end() for pattern in _BREAKS if (found := pattern.search(held))), len(held))
                yield held[:end]
                held = held[end:]
    if empty:
        raise InputError("holds no text; give a corpus of a few million words or more", origin)
    if held:
        yield held


def _file_texts(path: Path, column: str) -> Iterator[str]:
    if path.is_file() and _is_parquet(path):
        yield from _parquet_texts(path, column)
        return
    with open_text(path) as stream:
        start = stream.read(_PIECE)
        if "\0" in start:
            raise InputError("is not UTF-8 text; unpack it if it is an archive, or save it as UTF-8", path)
        layout = json_layout(path, start)
        if layout == "lines":
            lines = chain(io.StringIO(start + stream.readline()), stream)
            for line, row in json_rows(enumerate(lines, 1), path):
                yield from _json_texts(row, column, path, line)
        elif layout == "document":
            for value in json_values(start + stream.read(), path):
                yield from _json_texts(value, column, path)
        else:
            yield from prose(chain([start], iter(partial(stream.read, _PIECE), "")), path)
            yield "\n"


def _json_texts(value: Any, column: str, path: Path, line: int | None = None) -> Iterator[str]:
    """The strings under the key `column`, at any depth, or those of a plain list."""
    at_top = isinstance(value, dict) and isinstance(value.get(column), str)
    found = list(fields({column: value[column]} if at_top else value))
    _check_column(column, dict.fromkeys(key or column for key, _ in found), path, line)
    return (_document(text, column, path, line) for key, text in found if key in (column, None))


def _is_parquet(path: Path) -> bool:
    with open_bytes(path) as stream:
        return stream.read(5) == b"PAR1\x15" or path.suffix == ".parquet"


def _parquet_texts(path: Path, column: str) -> Iterator[str]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with open_bytes(path) as stream, pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False) as table:
            _check_column(column, table.schema_arrow.names, path)
            for batch in table.iter_batches(256, columns=[column], use_threads=False):
                yield from (_document(value, column, path) for value in batch[column].to_pylist())
    except pa.ArrowException as error:
        raise InputError(f"is damaged or cut off ({error}); fetch it again", path) from None


def _hub_texts(name: str, source: StrPath, column: str) -> Iterator[str]:
    import datasets

    repository, _, config = name.partition(":")
    try:
        splits = datasets.load_dataset(repository, config or None, streaming=True)
        for split in [splits["train"]] if "train" in splits else splits.values():
            _check_column(column, split.column_names or [column], source)
            for row in split.select_columns(column) if split.column_names else split:
                _check_column(column, row, source)
                yield _document(row[column], column, source)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # datasets, its file readers and its HTTP client share no base class
        problem = "cannot be streamed" if name != source else "is no file or folder here, and cannot be streamed"
        reason = " ".join(str(error).split())[:400]
        raise InputError(f"{problem} from the Hub ({reason}); write hf:OWNER/NAME[:CONFIG]", source) from None


def _check_column(column: str, columns: Iterable[str], path: StrPath, line: int | None = None) -> None:
    if column not in columns:
        raise InputError(f"has no column {column!r}; name the text column, one of: {', '.join(columns)}", path, line)


def _document(value: Any, column: str, path: StrPath, line: int | None = None) -> str:
    if not isinstance(value, str | None):
        raise InputError(f"column {column!r} holds {type(value).__name__}, not text; name the text column", path, line)
    return "".join([*prose([value]), "\n"]) if value else ""
