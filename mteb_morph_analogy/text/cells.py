"""Cutting lines into cells, and reading the numbers in them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.files import StrPath

PROPORTION = "::"
"""The separator of lines such as `walk : walked :: go : went`."""
_TERM = r"([^:\t,;\"\s][^:\t,;\"]*?)"
_PROPORTION = re.compile(rf'[\s"]*{_TERM}\s*:\s*{_TERM}(?:\s*(?:::|=)\s*|\s+){_TERM}\s*:\s*{_TERM}[\s,;"]*')
_TAB_IN_QUOTES = re.compile(r'(?<![^\t,;])"[^"\t]+\t[^"\t]+"(?![^\t,;])')
_LINES_IN_A_CELL = 20

_NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?%?")
_PLAIN_DECIMAL = re.compile(r"-?\d+(?:\.\d+)?")
_NOTATIONS = {
    ".": re.compile(r"[-+]?(?:\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d*)?(?:[eE][-+]?\d+)?"),
    ",": re.compile(r"[-+]?(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?(?:[eE][-+]?\d+)?"),
}


def find_separator(lines: list[str]) -> str:
    """Tabs if most lines have them, or else what cuts most lines into the same number of cells."""
    if 2 * sum(":" in line and len(line) < 200 and bool(_PROPORTION.fullmatch(line)) for line in lines) > len(lines):
        return PROPORTION
    if 2 * sum("\t" in _TAB_IN_QUOTES.sub("", line) for line in lines) > len(lines):
        return "\t"
    lines = [re.sub(r"(?<=\d),(?=\d)", "", line) for line in lines]

    def regularity(separator: str) -> float:
        if separator != " " and not any(separator in line for line in lines):
            return -1
        widths = Counter(len(split(line, separator)) for line in lines)
        regular = max((count for width, count in widths.items() if width > 1), default=0)
        if separator == " ":
            return 0.8 * regular  # also found after commas and inside phrases
        return regular if 2 * widths[1] < len(lines) else -1

    return max(" ;,|", key=regularity)


def split(line: str, separator: str) -> list[str]:
    """A line's cells, trimmed and without their quotes. A space stands for any run of spaces and tabs."""
    if separator == PROPORTION:
        match = _PROPORTION.fullmatch(line)
        return list(match.groups()) if match else [line.strip(' \t,;"')]
    if '"' not in line:
        cells = line.replace("\t", " ").split(" ") if separator == " " else line.split(separator)
    elif separator == "\t" and not _TAB_IN_QUOTES.search(line):  # a lone quote is a word in treebanks and word lists
        cells = [re.sub(r'^\s*"(.*)"\s*$', lambda m: m[1].replace('""', '"'), cell) for cell in line.split("\t")]
    else:
        try:
            cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            cells = line.split(separator)
    trimmed = map(str.strip, cells)
    return list(filter(None, trimmed) if separator == " " else trimmed)


def join_quoted(lines: Iterator[tuple[int, str]], separator: str, width: int) -> Iterator[tuple[int, str]]:
    """Numbered lines, where those that a quoted cell runs over are one, with spaces for the breaks.

    In a frequency list a quote may just be part of a word, so two lines that are each a whole row stay apart.
    """
    mark = re.escape(separator)
    opens, closes = re.compile(rf'(?:^|{mark}) *"(?:[^"]|"")+$'), re.compile(rf'(?:[^"]|"")*" *(?:{mark}|$)')
    ahead: list[tuple[int, str]] = []
    while item := (ahead.pop(0) if ahead else next(lines, None)):
        number, line = item
        if '"' in line and line.count('"') % 2 and opens.search(line):
            ahead += islice(lines, _LINES_IN_A_CELL - len(ahead))
            end = next((i for i, (_, text) in enumerate(ahead) if text.count('"') % 2), None)
            if end is not None and closes.match(ahead[end][1]):
                parts = [line, *(text for _, text in ahead[: end + 1])]
                if any(part.count(separator) < width - 1 for part in (parts[0], parts[-1])):
                    item = number, " ".join(parts)
                    del ahead[: end + 1]
        yield item


def is_number(cell: str) -> bool:
    return bool(_NUMERIC.fullmatch(cell))


def read_numbers(cells: Sequence[str], lines: Sequence[int], path: StrPath, whole: bool = False) -> list[float]:
    """A column's values, all in one notation: 1,234.5 or 1.234,5.

    If every cell reads both ways, as 1,234 does, its mark groups thousands only where `whole` numbers are expected.
    """
    if all(map(str.isdecimal if whole else _PLAIN_DECIMAL.fullmatch, set(cells))):
        return list(map(float, cells))
    plain = {cell: re.sub(r"['’\s%]", "", cell).replace("−", "-") for cell in dict.fromkeys(cells)}
    misfits = {
        mark: next((cell for cell, text in plain.items() if not (is_number(text) and pattern.fullmatch(text))), None)
        for mark, pattern in _NOTATIONS.items()
    }
    if None not in misfits.values():
        at = max(map(cells.index, misfits.values()))
        problem = "is not written like the other numbers" if is_number(cells[at]) else "is not a number"
        remedy = "correct it or remove the row" + (", or put # before it if it is a header" if at == 0 else "")
        raise InputError(f"{cells[at]!r} {problem}; {remedy}", path, lines[at])
    marks = [mark for mark, misfit in misfits.items() if misfit is None]
    mark = min(marks, key=lambda mark: any(mark in text for text in plain.values()) == whole)
    grouping = "," if mark == "." else "."
    return [float(plain[cell].replace(grouping, "").replace(",", ".")) for cell in cells]
