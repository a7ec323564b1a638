"""Rows of text as people type them and spreadsheets save them: the one reader of delimited files and JSON Lines."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from mteb_morph_analogy import limits
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.cells import PROPORTION, find_separator, is_number, join_quoted, split
from mteb_morph_analogy.text.files import StrPath, open_text

_SAMPLE = 1000
_LIST_HEADERS = ("word", "words", "token", "tokens", "vocabulary")
LONGEST_LINE = 100_000
# Direction marks, byte-order marks, zero-width spaces and DOS's end-of-file mark. Joiners are spelling, and stay.
_INVISIBLE = re.compile("[\x1a\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_NOTE = re.compile(r'[\s,;"]*[#:]')
# Excel's note of the separator, and the rule under a Markdown table's header.
_NO_ROW = re.compile(r'"?sep=.?"?\s*|(?=.*\|)(?=.*---)[\s|:-]+')
_IDENTIFIER = re.compile(r"\D*\d[\w.:)-]*")
_NO_FIGURE = ("", "na", "nan", "null", "none", "nil", "unknown", "missing", "error", "tbd")
LIST_MARK = "\x1f"
"""Between the members of a JSON list, in the cell that holds it."""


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
    """A space stands for any run of spaces and tabs. Empty for JSON Lines."""
    width: int
    header: list[str]
    """Column names in lower case, letters and digits only. Empty if the file has none."""
    titles: list[Row]
    """Lines above the table."""
    sample: list[Row]
    """The first rows, without notes."""
    rows: Iterator[Row]
    has_headings: bool = False
    """A line such as `: past` stands above the first row."""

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

    def integers(self, column: int) -> list[int]:
        return [int(value.rstrip(".")) for value in self.values(column) if re.fullmatch(r"\d{1,18}\.?", value)]

    def numbers_rows(self, column: int) -> bool:
        """Whether a column counts up by one, as row numbers and ranks do."""
        return 2 * sum(b - a == 1 for a, b in pairwise(self.integers(column))) >= max(len(self.sample) - 1, 1)

    def identifies_rows(self, column: int) -> bool:
        """Whether a column holds row numbers, or codes such as q17 that the next column does not resemble."""
        if column in self.number_columns:
            return self.numbers_rows(column)
        codes = {value for value in self.values(column) if _IDENTIFIER.fullmatch(value)}
        beside = self.values(column + 1) if column + 1 in self.word_columns else []
        is_word = not beside or 2 * sum(bool(_IDENTIFIER.fullmatch(value)) for value in beside) > len(beside)
        return len(codes) >= max(len(self.sample) - 1, 1) and not is_word

    def word(self, text: str, line: int) -> str:
        if len(text) > limits.MAX_WORD_LENGTH:
            raise InputError(f"has a word of over {limits.MAX_WORD_LENGTH:,} characters; remove it", self.path, line)
        if LIST_MARK in text:
            raise InputError("has a list where one word belongs; give each word a field of its own", self.path, line)
        return text

    def refuse_row_without_figure(self) -> None:
        """In a table of words and figures, what looks like a title may be a first row whose figure is missing."""
        if self.header or not (self.titles and self.sample):
            return
        title = self.titles[-1]
        like_a_row = title.text.islower() or len(title.text.split()) == self.width - 1
        if like_a_row and title.line + 1 == self.sample[0].line:
            message = f"{title.text!r} has no number beside it; add one, or put # before it if it is a title"
            raise InputError(message, self.path, title.line)


def read_table(path: StrPath, names: Collection[str], has_header: bool | None = None) -> Table:
    """Read cells separated by tabs, semicolons, commas, bars or spaces.

    `names` are those that a header may have, by which it is found unless `has_header` says.
    """
    lines = read_lines(path)
    head = list(islice(lines, _SAMPLE))
    if not head:
        raise InputError("is empty; check that it was saved", path)
    head = [(line, text) for line, text in head if not _NO_ROW.fullmatch(text)]
    separator = find_separator([text for _, text in head if not _NOTE.match(text)] or [text for _, text in head])
    if separator not in (" ", PROPORTION):
        cells_in_a_line = _commonest(text.count(separator) + 1 for _, text in head if not _NOTE.match(text))
        lines = join_quoted(chain(head, lines), separator, cells_in_a_line)
        head = list(islice(lines, _SAMPLE))
    top = list(to_rows(head, separator, 0))
    width = _commonest(len(row.cells) for row in top if not row.is_note)
    start, header = _find_start(top, width, separator, names, has_header)
    labels = _names(header) if header else []
    if header and len(labels) == width - 1 and all(row.cells[0].isdecimal() for row in top[start:]):
        labels.insert(0, "")  # R leaves the row numbers without a name
    elif header:
        width = len(labels) if separator == " " and len(labels) < width else max(width, len(labels))

    first = top[start].line if start < len(top) else float("inf")
    titles = [row for row in top[:start] if not row.is_note and row is not header]
    kept = [(line, text) for line, text in head if line >= first or _NOTE.match(text)]
    sample = [row for row in to_rows(kept, separator, width) if not row.is_note]
    rows = to_rows(chain(kept, lines), separator, width)
    if header and width > 1:  # joined files repeat it
        repeated = header.cells + [""] * (width - len(header.cells))
        rows = (row for row in rows if row.cells != repeated)
    has_headings = any(row.is_note and row.text.startswith(":") for row in top[:start])
    return Table(path, separator, width, labels, titles, sample, rows, has_headings)


def read_json_table(path: StrPath) -> Table:
    """JSON Lines as a table, whose header is the keys. Nested objects are passed over."""
    objects = json_rows(read_lines(path), path)
    head = list(islice(objects, _SAMPLE))
    keys = list(dict.fromkeys(key for _, fields in head for key in fields))
    rows = (Row(line, [_json_cell(fields.get(key)) for key in keys], False) for line, fields in chain(head, objects))
    sample = list(islice(rows, len(head)))
    return Table(path, "", len(keys), [plain_name(key) for key in keys], [], sample, chain(sample, rows))


def _json_cell(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(member, str) for member in value):
        return LIST_MARK.join(map(_json_cell, value))
    return "" if value is None or isinstance(value, list | dict) else clean(str(value)).strip()


def clean(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def read_lines(path: StrPath) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers, in NFC and without invisible marks."""
    with open_text(path) as stream:
        yield from cleaned_lines(enumerate(iter(partial(stream.readline, LONGEST_LINE), ""), 1), path)


def cleaned_lines(lines: Iterable[tuple[int, str]], path: StrPath) -> Iterator[tuple[int, str]]:
    for number, line in lines:
        if "\0" in line:
            raise InputError("is not UTF-8 text; save it as UTF-8 text or CSV", path, number)
        if len(line) >= LONGEST_LINE:
            raise InputError(f"has {LONGEST_LINE:,} characters or more; put one entry on a line", path, number)
        if not line.isascii():
            line = clean(line)
        if line.strip(" \t\n\x1a"):
            yield number, line.rstrip("\n")


def to_rows(lines: Iterable[tuple[int, str]], separator: str, width: int) -> Iterator[Row]:
    for number, line in lines:
        cells = split(line, separator)
        is_note = not line[0].isalnum() and _NOTE.match(line) is not None
        if len(cells) == width and cells and cells[-1]:
            yield Row(number, cells, is_note)
            continue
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


def plain_name(cell: str) -> str:
    """A column's name in lower case, letters and digits only."""
    return re.sub(r"[\W_]", "", cell.lower())


def _names(row: Row) -> list[str]:
    return [plain_name(cell) for cell in row.cells]


def _number_columns(rows: list[Row], width: int) -> list[int]:
    filled = ([row.cells[i] for row in rows if i < len(row.cells) and row.cells[i]] for i in range(width))
    return [i for i, cells in enumerate(filled) if 2 * sum(map(is_number, cells)) > len(cells)]


def _find_start(
    top: list[Row], width: int, separator: str, names: Collection[str], has_header: bool | None
) -> tuple[int, Row | None]:
    """The position of the first row of data, and the header above it."""
    filled = _commonest(sum(map(bool, row.cells)) for row in top if not row.is_note)

    def is_full(cells: list[str]) -> bool:
        if separator != " ":
            return sum(map(bool, cells)) >= min(filled, 2)
        has_phrase = len(cells) > width > 1 and (is_number(cells[0]) or is_number(cells[-1]))
        return width in (len(cells), len(" ".join(cells).split())) or (has_phrase and bool(_number_columns(top, width)))

    first = next((i for i, row in enumerate(top) if not row.is_note and is_full(row.cells)), 0)
    if has_header is False:
        return first, None
    numeric = _number_columns([row for row in top[first + 1 :] if not row.is_note], width)
    # Further down a list of words or pairs, a row that reads like a header is data.
    for i, row in enumerate(top[: first + (10 if numeric or filled > 2 else 1)]):
        lacks_first_name = len(row.cells) == width - 1 > 1 and numeric[:1] == [0]
        in_line = len(row.cells) == width or ((separator != " " or lacks_first_name) and not row.is_note)
        has_figure = any(is_number(row.cells[column]) for column in numeric[:1] if column < len(row.cells))
        in_section = filled > 2 and row.cells[0] and sum(other.cells[0] == row.cells[0] for other in top[:12]) > 2
        if (
            in_line
            and not (has_figure or in_section)
            and _names_columns(row, names if filled > 1 or (separator != " " and len(row.cells) > 1) else ())
        ):
            return i + 1, row
    if top and (has_header or _labels_columns(top[first], width, numeric, names)):
        return first + 1, top[first]
    return first, None


def _names_columns(row: Row, names: Collection[str]) -> bool:
    found = [name for name in _names(row) if name and not name.isdecimal()]
    if not names:
        return len(found) == 1 and found[0] in _LIST_HEADERS
    known = len(set(found).intersection(names))
    is_technical = any(re.search(r"[\d_]", cell) for cell in row.cells if not is_number(cell))
    return known > 2 or (known == 2 and (len(found) < 4 or is_technical))


def _labels_columns(row: Row, width: int, numeric: list[int], names: Collection[str]) -> bool:
    """A header in any language numbers one word (Wort 1, Wort 2), or has a label above a column of numbers.

    Among unknown words, one in small letters or with digits is no label: `the,many` is a row with a bad count.
    """
    labels = _names(row)
    if width > 1 and labels == [f"{labels[0][:-1]}{i}" for i in range(1, len(labels) + 1)]:
        return True
    if not (len(labels) == width or (len(labels) > width and not is_number(row.cells[-1]))):
        return False
    above_numbers = [row.cells[i] for i in numeric if row.cells[i][:1].isalpha() and labels[i] not in _NO_FIGURE]
    has_known_name = any(
        label in names or (i not in numeric and re.search(r"\D\d$", label)) for i, label in enumerate(labels)
    )
    return any(has_known_name or not _is_bad_figure(cell) for cell in above_numbers)


def _is_bad_figure(cell: str) -> bool:
    return (cell.isalpha() and cell.islower()) or any(map(str.isdecimal, cell))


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
