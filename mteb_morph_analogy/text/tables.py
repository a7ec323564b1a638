"""Rows of text as people type them and spreadsheets save them: the one reader of delimited files and JSON Lines."""

import csv
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from mteb_morph_analogy import limits
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.files import StrPath, open_text

_SAMPLE = 1000
_LIST_HEADERS = ("word", "words", "token", "tokens", "vocabulary")
_LONGEST_LINE = 100_000
# Direction marks, byte-order marks, zero-width spaces and DOS's end-of-file mark. Joiners are spelling, and stay.
_INVISIBLE = re.compile("[\x1a\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_NOTE = re.compile(r'[\s,;"]*[#:]')
_NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?%?")
_NOTATIONS = {
    ".": re.compile(r"[-+]?(?:\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d*)?(?:[eE][-+]?\d+)?"),
    ",": re.compile(r"[-+]?(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?(?:[eE][-+]?\d+)?"),
}


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Trimmed, in NFC, and at least as many as the table is wide."""
    is_note: bool
    """It begins with `#` or `:`. Each kind of file decides whether that makes it a comment, a heading or data."""

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))


@dataclass(frozen=True)
class Table:
    """A file's layout, judged from its first rows, and then its rows, which can be read once."""

    path: StrPath
    separator: str
    """A space stands for any run of spaces and tabs."""
    width: int
    header: list[str]
    """Column names in lower case, letters and digits only. Empty if the file has none."""
    titles: list[Row]
    """Lines above the table."""
    sample: list[Row]
    """The first rows, without notes."""
    rows: Iterator[Row]

    def column(self, names: Iterable[str]) -> int | None:
        """The column with the first of these names that the header has."""
        return next((self.header.index(name) for name in names if name in self.header), None)

    def values(self, column: int) -> list[str]:
        """The sample's filled cells in a column."""
        return [row.cells[column] for row in self.sample if row.cells[column]]

    @cached_property
    def number_columns(self) -> list[int]:
        return _number_columns(self.sample, self.width)

    @cached_property
    def word_columns(self) -> list[int]:
        """The columns that most rows fill with text."""
        filled = (i for i in range(self.width) if 2 * len(self.values(i)) > len(self.sample))
        return [i for i in filled if i not in self.number_columns]

    def numbers_rows(self, column: int) -> bool:
        """Whether a column counts up by one, as row numbers and ranks do."""
        values = [int(value) for value in self.values(column) if value.isdecimal() and len(value) < 19]
        return 2 * sum(b - a == 1 for a, b in pairwise(values)) >= max(len(self.sample) - 1, 1)

    def word(self, text: str, line: int) -> str:
        if len(text) > limits.MAX_WORD_LENGTH:
            raise InputError(f"has a word of over {limits.MAX_WORD_LENGTH:,} characters; remove it", self.path, line)
        return text

    def numbers(self, cells: Sequence[str], lines: Sequence[int], whole: bool = False) -> list[float]:
        """A column's values, all in one notation: 1,234.5 or 1.234,5.

        If every cell reads both ways, as 1,234 does, its mark groups thousands only where `whole` numbers are expected.
        """
        if all(map(str.isdecimal, cells)):
            return list(map(float, cells))
        plain = [re.sub(r"['’\s%]", "", cell).replace("−", "-") for cell in cells]
        misfits = {
            mark: next((i for i, cell in enumerate(plain) if not (is_number(cell) and pattern.fullmatch(cell))), None)
            for mark, pattern in _NOTATIONS.items()
        }
        if None not in misfits.values():
            at = max(i or 0 for i in misfits.values())
            problem = "is not written like the other numbers" if is_number(cells[at]) else "is not a number"
            raise InputError(f"{cells[at]!r} {problem}; correct it or remove the row", self.path, lines[at])
        marks = [mark for mark, misfit in misfits.items() if misfit is None]
        mark = min(marks, key=lambda mark: any(mark in cell for cell in plain) == whole)
        return [float(cell.replace("," if mark == "." else ".", "").replace(",", ".")) for cell in plain]


def is_number(cell: str) -> bool:
    return bool(_NUMERIC.fullmatch(cell))


def read_table(path: StrPath, names: Collection[str]) -> Table:
    """Read cells separated by tabs, semicolons, commas, bars or spaces. `names` are those that a header may have."""
    lines = read_lines(path)
    head = list(islice(lines, _SAMPLE))
    if not head:
        raise InputError("is empty; check that it was saved", path)
    if re.fullmatch(r'"?sep=.?"?\s*', head[0][1]):
        del head[0]
    separator = _separator([text for _, text in head if not _NOTE.match(text)] or [text for _, text in head])
    top = list(_rows(head, separator, 0))
    width = _commonest(len(row.cells) for row in top if not row.is_note)
    start, header = _find_start(top, width, separator, names)
    if header:
        width = len(header.cells) if separator == " " and len(header.cells) < width else max(width, len(header.cells))

    first = top[start].line if start < len(top) else float("inf")
    titles = [row for row in top[:start] if not row.is_note and row is not header]
    kept = [(line, text) for line, text in head if line >= first or _NOTE.match(text)]
    sample = [row for row in _rows(kept, separator, width) if not row.is_note]
    rows = _rows(chain(kept, lines), separator, width)
    if header:  # joined files repeat it
        repeated = header.cells + [""] * (width - len(header.cells))
        rows = (row for row in rows if row.cells != repeated or width == 1)
    return Table(path, separator, width, _names(header) if header else [], titles, sample, rows)


def read_lines(path: StrPath) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers, in NFC and without invisible marks."""
    with open_text(path) as stream:
        for number, line in enumerate(iter(partial(stream.readline, _LONGEST_LINE), ""), 1):
            if "\0" in line:
                raise InputError("is not UTF-8 text; save it as UTF-8 text or CSV", path, number)
            if len(line) == _LONGEST_LINE:
                raise InputError(f"has {_LONGEST_LINE:,} characters or more; put one entry on a line", path, number)
            if not line.isascii():
                line = unicodedata.normalize("NFC", _INVISIBLE.sub("", line))
            if line.strip(" \t\n\x1a"):
                yield number, line.rstrip("\n")


def _separator(lines: list[str]) -> str:
    """Tabs if most lines have them, or else what cuts most lines into the same number of cells."""
    if 2 * sum("\t" in line for line in lines) > len(lines):
        return "\t"
    lines = [re.sub(r"(?<=\d),(?=\d)", "", line) for line in lines]

    def regularity(separator: str) -> float:
        widths = Counter(len(_split(line, separator)) for line in lines)
        regular = max((count for width, count in widths.items() if width > 1), default=0)
        if separator == " ":
            return 0.8 * regular  # also found after commas and inside phrases
        return regular if 2 * widths[1] < len(lines) else -1

    return max(" ;,|", key=regularity)


def _split(line: str, separator: str) -> list[str]:
    if '"' not in line:
        cells = line.replace("\t", " ").split(" ") if separator == " " else line.split(separator)
    elif separator == "\t":  # a lone quote is a word in treebanks and frequency lists
        cells = [re.sub(r'^\s*"(.*)"\s*$', lambda m: m[1].replace('""', '"'), cell) for cell in line.split("\t")]
    else:
        try:
            cells = next(csv.reader([line.strip()], delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            cells = line.split(separator)
    cells = [cell.strip() for cell in cells]
    return [cell for cell in cells if cell] if separator == " " else cells


def _rows(lines: Iterable[tuple[int, str]], separator: str, width: int) -> Iterator[Row]:
    for number, line in lines:
        cells = _split(line, separator)
        is_note = _NOTE.match(line) is not None
        if len(cells) < width and not is_note and (separator == " " or (separator == "\t" and len(cells) == 1)):
            typed = line.split()  # spaces in place of tabs, or non-breaking spaces in place of either
            cells = typed if len(typed) == width else cells
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(number, cells + [""] * (width - len(cells)), is_note)


def _commonest(widths: Iterable[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width), default=1)


def _names(row: Row) -> list[str]:
    return [re.sub(r"[\W_]", "", cell.lower()) for cell in row.cells]


def _number_columns(rows: list[Row], width: int) -> list[int]:
    filled = ([row.cells[i] for row in rows if i < len(row.cells) and row.cells[i]] for i in range(width))
    return [i for i, cells in enumerate(filled) if 2 * sum(map(is_number, cells)) > len(cells)]


def _find_start(top: list[Row], width: int, separator: str, names: Collection[str]) -> tuple[int, Row | None]:
    """The position of the first row of data, and the header above it."""
    filled = _commonest(sum(map(bool, row.cells)) for row in top if not row.is_note)

    def is_full(cells: list[str]) -> bool:
        if separator != " ":
            return sum(map(bool, cells)) >= min(filled, 2)
        has_phrase = len(cells) > width > 1 and (is_number(cells[0]) or is_number(cells[-1]))
        return width in (len(cells), len(" ".join(cells).split())) or (has_phrase and bool(_number_columns(top, width)))

    first = next((i for i, row in enumerate(top) if not row.is_note and is_full(row.cells)), 0)
    numeric = _number_columns([row for row in top[first + 1 :] if not row.is_note], width)
    # Further down a list of words or pairs, a row that reads like a header is data.
    for i, row in enumerate(top[: first + (10 if numeric or filled > 2 else 1)]):
        in_line = len(row.cells) == width or (separator != " " and not row.is_note)
        has_figure = any(is_number(row.cells[column]) for column in numeric[:1] if column < len(row.cells))
        in_section = filled > 2 and row.cells[0] and sum(other.cells[0] == row.cells[0] for other in top[:12]) > 2
        if in_line and not (has_figure or in_section) and _names_columns(row, names if filled > 1 else ()):
            return i + 1, row
    if top and _labels_columns(top[first], width, numeric):
        return first + 1, top[first]
    return first, None


def _names_columns(row: Row, names: Collection[str]) -> bool:
    found = [name for name in _names(row) if name and not name.isdecimal()]
    if not names:
        return len(found) == 1 and found[0] in _LIST_HEADERS
    known = len(set(found).intersection(names))
    return known > 2 or (known == 2 and len(found) < 4)


def _labels_columns(row: Row, width: int, numeric: list[int]) -> bool:
    """A header in any language has a word above a column of numbers, or numbers one word: Wort 1, Wort 2."""
    labels = _names(row)
    in_line = len(labels) == width or (len(labels) > width and not is_number(row.cells[-1]))
    above_numbers = {labels[i] for i in numeric if in_line and not is_number(row.cells[i])}
    numbered = [f"{labels[0][:-1]}{i}" for i in range(1, len(labels) + 1)]
    return bool(above_numbers - {"", "na", "nan", "null", "none"}) or (width > 1 and labels == numbered)


def is_json(path: StrPath, start: str) -> bool:
    """Whether a file that begins so is meant as JSON objects."""
    return bool({".jsonl", ".ndjson"} & set(Path(path).suffixes) or re.match(r'\s*(?:\[\s*)?\{\s*"', start))


def json_rows(lines: Iterable[tuple[int, str]], path: StrPath) -> Iterator[tuple[int, dict[str, Any]]]:
    """The object on each numbered line."""
    for number, line in lines:
        if line := line.strip().strip("\ufeff\x1a"):
            try:
                row = json.loads(line, strict=False)
            except (ValueError, RecursionError):
                row = None
            if not isinstance(row, dict):
                raise InputError("is not a whole JSON object; JSON Lines has one on each line", path, number)
            yield number, row


def files_in(folder: StrPath) -> list[Path]:
    """The files in a folder and below it, sorted, without hidden ones."""
    found = []
    for path in sorted(Path(folder).glob("[!.]*")):
        if path.name not in ("__MACOSX", "Thumbs.db", "desktop.ini"):
            found.extend(files_in(path) if path.is_dir() else [path])
    return found


def short_name(path: StrPath) -> str:
    """A file's name without its endings."""
    name = Path(Path(path).name)
    return Path(name.stem).stem if name.suffix.lower() in (".gz", ".bz2", ".xz", ".zip") else name.stem
