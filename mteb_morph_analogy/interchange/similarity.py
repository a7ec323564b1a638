"""Files of rated word pairs, and of synonym questions."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any

from mteb_morph_analogy.dataset.model import Relatedness, SynonymQuestion, Synonyms
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.files import StrPath
from mteb_morph_analogy.text.tables import Table, json_rows, read_lines, short_name

_RATING = ("score", "rating", "similarity", "sim", "relatedness", "humanmean", "simlex999", "mean", "gold")
_PAIRS = (("word1", "word2"), ("w1", "w2"))
_ITEM = ("item", "question", "word", "term", "stem")
_OPTIONS = ("candidate_answers", "options", "choices", "candidates")
_ANSWER = ("label", "answer", "correct", "synonym", "key")
_OPTION_COLUMN = re.compile(r"(?:option|choice|candidate|distractor)\w*|[a-h]")
COLUMN_NAMES = frozenset((*_RATING, *_ITEM, *_ANSWER, "option1", "option2", "choice1", "choice2")).union(*_PAIRS)

_NUMBERED = re.compile(r"\s*(\d+)[.)]\s+(.+?)\s*")
_LETTERED = re.compile(r"\s*\(?([a-h])[.)]\s+(.+?)\s*", re.IGNORECASE)
_KEY = re.compile(r"\s*(?:answer|correct|key)\s*:\s*\(?(.+?)[.)]?\s*", re.IGNORECASE)


def rating_column(table: Table) -> int | None:
    """The column of ratings, if the table is one of rated pairs."""
    if (named := table.column(_RATING)) is not None:
        return named
    if len(words := table.word_columns) != 2 and (len(words) != 3 or not table.number_columns[-1:] > words[-1:]):
        return None
    columns = [i for i in table.number_columns if i > words[0] or not table.numbers_rows(i)]
    columns = [i for i in columns if table.header[i : i + 1] not in (["id"], ["section"])]
    if len(columns) > 1 or (columns and len(words) == 3):
        raise InputError(
            "has several columns that could be the words or the rating; add a header with `word1`, `word2` and `score`",
            table.path,
            table.sample[0].line,
        )
    return columns[0] if columns else None


def read_relatedness(table: Table, rating: int) -> Relatedness:
    named = [[table.header.index(name) for name in names] for names in _PAIRS if set(names) <= set(table.header)]
    columns = named[0] if named else [i for i in table.word_columns if i != rating]
    rows = [row for row in table.rows if not row.is_note]
    if len(columns) != 2 or not rows:
        raise InputError("should have two words and a rating on each line; call them `word1`, `word2`", table.path)
    for row in rows:
        if not all(row.cells[i] for i in (*columns, rating)) or len(row.cells) > table.width:
            raise InputError("should hold two words and a rating, like the other lines; mend it", table.path, row.line)
    pairs = [(table.word(row.cells[columns[0]], row.line), table.word(row.cells[columns[1]], row.line)) for row in rows]
    ratings = table.numbers([row.cells[rating] for row in rows], [row.line for row in rows])
    return Relatedness(short_name(table.path), pairs, ratings)


def answer_column(table: Table) -> int | None:
    """The column that says which option is right, if the table is a synonym test with a key."""
    if table.header:
        return None if table.column((*_ITEM, "option1", "choice1")) is None else table.column(_ANSWER)
    last = table.width - 1
    if sum(i < last for i in table.word_columns) < 3:
        return None
    keys = sum(
        bool(re.fullmatch("[a-hA-H0-9]", row.cells[last])) or row.cells[last] in row.cells[1:last]
        for row in table.sample
        if row.cells[last]
    )
    return last if keys > 0.8 * len(table.sample) and len(table.word_columns) + len(table.number_columns) > 4 else None


def read_synonym_table(table: Table, key: int | None) -> Synonyms:
    """Rows of a word and its options. Without a `key` column, the first option is the right one."""
    item = table.column(_ITEM)
    item = table.word_columns[0] if item is None else item
    named = [i for i, name in enumerate(table.header) if _OPTION_COLUMN.fullmatch(name)]
    rows = []
    for line, cells, is_note in table.rows:
        if not is_note:
            options = [cells[i] for i in named or range(item + 1, len(cells)) if i != key and cells[i]]
            if table.separator == " " and (len(cells) > table.width or not all(cells)):
                raise InputError("has another number of words than the rest; separate by tabs", table.path, line)
            rows.append((line, cells[item], options, "a" if key is None else cells[key]))
    if key is not None and not any(answer in options or len(answer) < 2 for _, _, options, answer in rows):
        rows = [(line, word, [answer, *options], answer) for line, word, options, answer in rows]
    return _synonyms(rows, table.path)


def read_synonym_json(path: StrPath) -> Synonyms:
    """JSON Lines as in SweSAT, where a `label` counts from 0."""
    rows, first = [], None
    for line, row in json_rows(read_lines(path), path):
        fields = {name.strip().lower(): value for name, value in row.items()}
        word, options, answer = (
            next((fields[name] for name in names if name in fields), None) for names in (_ITEM, _OPTIONS, _ANSWER)
        )
        if not (isinstance(options, list) and all(isinstance(text, str) for text in (word, *options))):
            raise InputError("should have `item`, a list of `candidate_answers` and `label`; mend it", path, line)
        rows.append((line, str(word).strip(), [option.strip() for option in options], answer))
        first = 0 if "label" in fields else first
    return _synonyms(rows, path, first)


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
    numbers = {line: int(float(key)) for line, _, _, key in rows if re.fullmatch(r"\d{1,2}(?:\.0)?", str(key))}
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
        elif re.fullmatch("[a-h]", text):
            answer = ord(text) - ord("a")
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
