"""Word lists, frequency lists and word-to-tag tables."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy import limits
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import normalize
from mteb_morph_analogy.text import conllu
from mteb_morph_analogy.text.cells import is_number, read_numbers
from mteb_morph_analogy.text.files import StrPath
from mteb_morph_analogy.text.tables import Row, Table, read_table
from mteb_morph_analogy.vectors.order import is_alphabetical

_WORD = ("word", "words", "form", "wordform", "token", "term", "lemma", "wort", "mot", "palabra", "parola", "слово")
_COUNT = ("count", "counts", "frequency", "freq", "freqcount", "occurrences")
_ROW_NUMBER = ("id", "index", "no")
_TAG = ("tag", "tags", "upos", "pos", "partofspeech", "postag", "features")
_NAMES = (*_WORD, *_COUNT, *_ROW_NUMBER, *_TAG, "rank", "n")
_RANK_NAME = re.compile("rank|rang(?!e)|ранг|position|order|place|platz|sıra")
_COUNT_NAME = re.compile("count|fr[eé][qck]|occur|häufig|anzahl|частот|zipf|million|^n$|^cnt$")
_LOWEST = 20
"""How many of a column's lowest figures are compared. Counts that go down to 1 are full of ties, and ranks are not."""


class WordList(NamedTuple):
    """Distinct words: by falling count, by rank, or else as the file lists them."""

    words: list[str]
    counts: NDArray[np.float64] | None

    @property
    def ranked(self) -> bool:
        """Whether earlier words can be taken to be commoner. If not, the list must not be cut or banded."""
        counts_differ = self.counts is not None and len(np.unique(self.counts)) > 1
        return counts_differ or not is_alphabetical(self.words)


def read_word_list(path: StrPath) -> WordList:
    """Read a word a line, or a table of words and counts. The counts of a word that is listed twice add up."""
    table = read_table(path, _NAMES)
    column = _word_column(table)
    ordered = _figure_column(table, column)
    if ordered is not None:
        table.refuse_row_without_figure()
    words, figures, lines = [], [], []
    for row, word in _entries(table, column, ordered):
        words.append(table.word(word, row.line))
        figures.append("" if ordered is None else row.cells[ordered + _overhang(table, row, column, ordered)])
        lines.append(row.line)
        if len(words) > limits.MAX_WORDS:
            raise InputError(f"has more than the limit of {limits.MAX_WORDS:,} words; keep the most frequent", path)
    if ordered is None:
        if words[:1] == ["word"] and table.width > 1 and table.separator != " " and not table.header:
            del words[0]  # a header whose other names are unknown
        if not words:
            raise InputError("holds no words; put one on each line", path)
        return WordList(list(dict.fromkeys(words)), None)

    numbers = read_numbers(figures, lines, path, whole=True)
    if len(words) > 2 and words[-1].lower() in ("total", "sum") and np.isclose(2 * numbers[-1], sum(numbers)):
        del words[-1], numbers[-1], lines[-1]
    if _are_ranks(numbers, table, ordered):
        return WordList(list(dict.fromkeys(words[i] for i in np.argsort(numbers, kind="stable"))), None)
    totals: dict[str, float] = defaultdict(float)
    for word, number, line in zip(words, numbers, lines, strict=True):
        if not 0 <= number < np.inf:
            raise InputError(f"{number:g} cannot be a frequency; give counts, not their logarithms", path, line)
        totals[word] += number
    ranked = sorted(totals, key=totals.__getitem__, reverse=True)
    return WordList(ranked, np.array([totals[word] for word in ranked]))


def _word_column(table: Table) -> int:
    """The one that the header names, or else the first that holds neither codes nor a few tags."""
    if not table.sample or not table.word_columns:
        raise InputError("holds no words; put one on each line", table.path)
    if (named := table.column(_WORD)) is not None:
        return named
    variety = {i: len(set(table.values(i))) for i in table.word_columns if not table.identifies_rows(i)}
    return next(i for i in variety if 2 * variety[i] > max(variety.values()))


def _figure_column(table: Table, words: int) -> int | None:
    """The column of counts, or failing that of ranks."""
    if (named := table.column(_COUNT)) is not None:
        return named
    ranks = [i for i, name in enumerate(table.header) if _RANK_NAME.search(name) and i in table.number_columns]
    passed_over = [words, *ranks, *(i for i, name in enumerate(table.header) if name in _ROW_NUMBER)]
    columns = [i for i in table.number_columns if i not in passed_over and not _only_numbers_rows(table, i)]
    if len(columns) > 1:
        raise InputError(
            f"has {len(columns)} columns of numbers; add a header that calls one `count` and the words `word`",
            table.path,
            table.sample[0].line,
        )
    return next(iter(columns + ranks), None)


def _only_numbers_rows(table: Table, column: int) -> bool:
    """Numbers that count up, but have a few rows out of place, are ranks if the table has no others."""
    values = table.integers(column)
    out_of_place = values != sorted(values) and len(set(values)) == len(values)
    return table.numbers_rows(column) and not (out_of_place and len(table.number_columns) == 1)


def _are_ranks(numbers: list[float], table: Table, column: int) -> bool:
    """Whether a low figure means a common word. The column's name says so, or else its figures do."""
    name = "".join(table.header[column : column + 1])
    if _RANK_NAME.search(name):
        return True
    steps = np.diff(numbers)
    if _COUNT_NAME.search(name) or np.all(steps <= 0):
        return False
    lowest = np.sort(numbers)[:_LOWEST]
    starts_like_ranks = lowest[0] in (0, 1, 2, 3) and len(set(lowest.round())) >= 0.8 * len(lowest)
    has_few_gaps = max(numbers) <= 1.5 * len(numbers)
    if starts_like_ranks and (has_few_gaps or (lowest[0] == 1 and np.all(steps > 0))):
        return True
    too_even_for_counts = bool(name) and max(numbers) < 10 * np.median(numbers)
    if too_even_for_counts or (starts_like_ranks and len(numbers) >= _LOWEST):
        raise InputError(
            f"column {column + 1} could hold counts, ranks or something else; call it `count` or `rank` in a header, "
            "or remove it",
            table.path,
            table.sample[0].line,
        )
    return False


def _overhang(table: Table, row: Row, words: int, column: int) -> int:
    """How far a phrase, or a word that holds the separator, has pushed a later column to the right."""
    return len(row.cells) - table.width if column > words and table.separator == " " else 0


def _entries(table: Table, column: int, figures: int | None) -> Iterator[tuple[Row, str]]:
    """The rows that hold a word, and that word."""
    whole_lines = table.separator == " " and not table.number_columns and len(table.header) < 2
    if whole_lines and table.width > 3:
        raise InputError("looks like running text; put one word on each line", table.path, table.sample[0].line)
    has_phrases = whole_lines and not table.header and any(len(row.cells) > 1 for row in table.sample)
    for row in chain(table.titles if has_phrases else (), table.rows):
        extra = len(row.cells) - table.width
        # `#` and `#tag` are words where the line is shaped like the others.
        if row.is_note and (" " in row.text if figures is None else extra or not is_number(row.cells[figures])):
            continue
        if whole_lines:
            yield row, row.text
        elif table.separator == " ":
            yield row, " ".join(row.cells[column : column + extra + 1])
        elif extra and table.number_columns and is_number(row.cells[table.width]):
            raise InputError(
                f"has more cells than the other rows; put quotes around a cell that holds {table.separator!r}",
                table.path,
                row.line,
            )
        elif row.cells[column]:
            yield row, row.cells[column]


def read_tags(path: StrPath) -> dict[str, set[str]]:
    """Each word's tags, from a table of words and tags or from a CoNLL-U file's UPOS column."""
    table = read_table(path, _NAMES)
    tags: dict[str, set[str]] = defaultdict(set)
    if conllu.is_conllu(table):
        for token in conllu.tokens(table):
            if token.part_of_speech:
                tags[normalize(token.form)].add(token.part_of_speech)
    else:
        words, named = _word_column(table), table.column(_TAG)
        if named == words:
            raise InputError("has tags but no words; add a column called `word`", path)
        for row in table.rows:
            others = [cell for i, cell in enumerate(row.cells) if i != words and i not in table.number_columns]
            found = re.findall(r"[^\s,;|/]+", " ".join(others) if named is None else row.cells[named])
            if found and row.cells[words] and not row.is_note:
                tags[normalize(table.word(row.cells[words], row.line))].update(found)
    if not tags:
        raise InputError("holds no tags; give a word and its tag on each line, or a CoNLL-U file", path)
    return dict(tags)
