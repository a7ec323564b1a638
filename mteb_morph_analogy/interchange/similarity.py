"""Files of rated word pairs, and of synonym questions."""

import re
from array import array
from itertools import pairwise
from pathlib import Path
from sys import intern
from typing import Any

from mteb_morph_analogy.dataset.model import Relatedness, SynonymQuestion, Synonyms
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.interchange.columns import Layout
from mteb_morph_analogy.text.cells import read_numbers
from mteb_morph_analogy.text.files import StrPath
from mteb_morph_analogy.text.tables import LIST_MARK, Table, plain_name, read_lines, short_name

_POINTER = re.compile(r"(?:option|choice)?[\W_]*(?:([a-h])|(\d{1,2})(?:[.,]0+)?)\W*", re.IGNORECASE)
_NUMBERED = re.compile(r"\s*(\d+)[.)]\s+(.+?)\s*")
_LETTERED = re.compile(r"\s*\(?([a-h])[.)]\s+(.+?)\s*", re.IGNORECASE)
_KEY = re.compile(r"\s*(?:answer|correct|key)\s*:\s*\(?(.+?)[.)]?\s*", re.IGNORECASE)


def read_relatedness(table: Table, layout: Layout) -> Relatedness:
    table.refuse_row_without_figure()
    first, second, score = layout.positions("a", "b", "score")
    pairs, ratings, lines = [], [], array("q")
    for line, cells, is_note in table.rows:
        if is_note:
            continue
        if not (cells[first] and cells[second] and cells[score]) or len(cells) > table.width:
            raise InputError("should hold two words and a rating, like the other lines; mend it", table.path, line)
        pairs.append((intern(table.word(cells[first], line)), intern(table.word(cells[second], line))))
        ratings.append(intern(cells[score]))
        lines.append(line)
    return Relatedness(short_name(table.path), pairs, read_numbers(ratings, lines, table.path))


def read_synonyms(table: Table, layout: Layout) -> Synonyms:
    """Rows of a word, its options and the answer, which names an option or else is one more."""
    item, key = layout.positions("word", "answer")
    columns = layout.positions("option")
    names = {table.header[i]: i for i in columns if i < len(table.header) and not table.header[i].isdecimal()}
    rows = []
    for line, cells, is_note in table.rows:
        if is_note:
            continue
        if len(cells) > table.width or (table.separator == " " and not all(cells)):
            raise InputError("has another number of cells than the rest; separate them by tabs", table.path, line)
        options = [table.word(option, line) for i in columns for option in _options(cells[i], len(columns) == 1)]
        while options and not options[-1]:
            options.pop()
        named = names.get(plain_name(cells[key]))
        rows.append((line, table.word(cells[item], line), options, cells[key] if named is None else cells[named]))
    if _are_further_options(rows):
        rows = [(line, word, [answer, *options], answer) for line, word, options, answer in rows]
    counts_from_zero = not table.separator and table.header[key] == "label"  # as in SweSAT
    return _synonyms(rows, table.path, 0 if counts_from_zero else None)


def _options(cell: str, holds_all: bool) -> list[str]:
    """Where one cell holds all the options, they are a JSON list, or separated, or a list as Python prints it."""
    if LIST_MARK in cell or not holds_all:
        return cell.split(LIST_MARK)
    return [option.strip(" []'\"") for option in re.split("[|;,/]", cell)]


def _are_further_options(rows: list[tuple[int, str, list[str], str]]) -> bool:
    """Whether the answers are words of their own, beside wrong options: varied, and never a pointer or a repeat."""
    answers = {answer for *_, answer in rows}
    repeats = any(answer.lower() in _with_parts(options) for *_, options, answer in rows)
    pointers = any(_POINTER.fullmatch(answer) or (len(answer) < 2 and answer.isupper()) for answer in answers)
    return 2 * len(answers) > len(rows) and not (repeats or pointers)


def _with_parts(options: list[str]) -> list[str]:
    """A lone option may be several with spaces between them."""
    return [part.lower() for part in options + (options[0].split() if len(options) == 1 else [])]


def is_numbered(lines: list[str]) -> bool:
    """Whether these first lines are numbered words, each above its lettered options, as in TOEFL."""
    return any(_NUMBERED.fullmatch(a) and _LETTERED.fullmatch(b) for a, b in pairwise(lines))


def read_numbered(path: StrPath) -> Synonyms:
    """The key is an `Answer: c` line under each question, or the last letter of each line of NAME.ans."""
    key_file = Path(path).with_suffix(".ans")
    keyed = (re.fullmatch(r"\s*(\d+)\b.*\b([a-hA-H])\W*", text) for _, text in read_lines(key_file))
    keys = {int(match[1]): match[2] for match in keyed if match} if key_file.exists() else {}
    rows: list[Any] = []
    for line, text in read_lines(path):
        if match := _NUMBERED.fullmatch(text):
            rows.append([line, match[2], [], keys.get(int(match[1]))])
        elif not rows or text.lstrip().startswith("#"):
            continue
        elif match := _LETTERED.fullmatch(text):
            rows[-1][2].append(match[2])
        elif match := _KEY.fullmatch(text):
            rows[-1][3] = match[1]
        else:
            raise InputError("is not `1. word`, `a. option` or `Answer: a`; mend the line", path, line)
    return _synonyms(rows, path)


def _synonyms(rows: list[tuple[int, str, list[str], Any]], path: StrPath, first: int | None = None) -> Synonyms:
    """Resolve answers that are given as the option itself, its letter, or its number counted from `first`."""
    pointers = {line: _POINTER.fullmatch(key or "") for line, _, options, key in rows if key not in options}
    letters = {line: match[1].lower() for line, match in pointers.items() if match and match[1]}
    numbers = {line: int(match[2]) for line, match in pointers.items() if match and match[2]}
    if numbers and first is None:
        from_zero = 0 in numbers.values()
        if from_zero == any(numbers.get(line) == len(options) for line, _, options, _ in rows):
            raise InputError("its answers could count from 0 or from 1; give them as letters or words", path)
        first = 0 if from_zero else 1
    questions = []
    for line, word, options, key in rows:
        lowered, text = [option.lower() for option in options], str(key).strip().lower()
        if line in numbers:
            answer = numbers[line] - (first or 0)
        elif line in letters:
            answer = ord(letters[line]) - ord("a")
        else:
            answer = options.index(key) if key in options else lowered.index(text) if text in lowered else -1
        if not word or len(options) < 2 or not all(options):
            raise InputError("should have a word and at least two options; mend it", path, line)
        if key is None or not 0 <= answer < len(options):
            problem = "has no answer" if key in (None, "") else f"the answer {key!r} is none of the options"
            raise InputError(f"{problem}; give the right option or its letter", path, line)
        questions.append(SynonymQuestion(word, tuple(options), answer))
    if not questions:
        raise InputError("holds no questions", path)
    return Synonyms(short_name(path), questions)
