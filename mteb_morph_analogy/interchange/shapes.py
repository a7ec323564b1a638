"""What the cells of a table say about its columns, where no header does."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import cached_property
from itertools import groupby, pairwise

from mteb_morph_analogy.interchange.columns import NAMES
from mteb_morph_analogy.text.cells import is_number
from mteb_morph_analogy.text.tables import Table, plain_name

_ROWS_COMPARED = 60
"""Evenly spaced rows whose spelling is compared."""
_ALIKE = 0.5
"""The likeness of try and tries."""
_ALIKE_TERMS = 0.7
"""Between that of present and past, which head columns, and that of male and female, which may be a pair."""
_MOST = 0.8
_FEW_TAGS = 3
_HIGHEST_RATING = 100
_FIGURES = re.compile(r"(?:count|freq|frequency|rank|sd|std|stdev|dev|deviation|variance|typicality)\d?$|^freq")
_ROW_NUMBERS = re.compile(r"id|idx|index|no|nr|number|row|unnamed0|(?:q|question|pair|item)id")
_REMARKS = re.compile(r"notes?|comments?|remarks?|meta|pos|partofspeech|lang|language")
_ARROWS = (":", "::", "->", "-->", "=>", ">", "→", "=", "~", "-", "|")
_TERMS = NAMES | set(
    """
    present past participle infinitive gerund tense positive comparative superlative noun verb adjective adverb adj adv
    masculine feminine male female nominative genitive dative accusative root inflected inflection derivation derivative
    country capital city currency antonym opposite input output from to src tgt left right first second x y sg pl
    pasttense pastparticiple baseform einzahl mehrzahl wort infinitiv präsens präteritum singulier pluriel mot infinitif
    présent passé masculin féminin palabra infinitivo presente pasado masculino femenino singolare plurale
    stadt land
    """.split()  # noqa: SIM905
)
"""Words that head a column of words, though any of them may be a word of the test."""


class Shape:
    """A table's columns by what they hold. Those that cannot matter, such as row numbers and counts, are left out."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.filled = [i for i in range(table.width) if table.values(i)]
        self.columns = [i for i in self.filled if not self._is_aside(i)]
        self.numbers = [i for i in self.columns if i in table.number_columns]
        self.texts = [i for i in self.columns if i not in self.numbers]

    def _is_aside(self, column: int) -> bool:
        table = self.table
        name, values = "".join(table.header[column : column + 1]), set(table.values(column))
        named = _FIGURES.search(name) if column in table.number_columns else _REMARKS.fullmatch(name)
        is_arrow = len(values) <= 2 and not values.isdisjoint(_ARROWS) and column in table.word_columns
        is_id = _ROW_NUMBERS.fullmatch(name) or (column == self.filled[0] and table.identifies_rows(column))
        return bool(named or is_arrow or is_id)

    def variety(self, column: int) -> int:
        return len(set(self.table.values(column)))

    @cached_property
    def labels(self) -> list[int]:
        """The text columns that name groups of rows: their few values repeat, and are hardly ever words of the test."""
        found = [column for column in self.texts if self._is_label(column)]
        shown_pairs = [(a, b) for a, b in pairwise(found) if self._is_shown_pair(a, b)]
        return [column for column in found if not any(column in pair for pair in shown_pairs)]

    def _is_label(self, column: int) -> bool:
        values = set(self.table.values(column))
        others = [set(self.table.values(i)) for i in self.texts if i != column]
        words = [other for other in others if len(other) > min(len(values), _FEW_TAGS)]
        are_words = any(2 * len(values & other) > min(len(values), len(other)) for other in words)
        is_few = 2 * len(values) <= len(self.table.sample) and any(len(other) > len(values) for other in others)
        return is_few and not are_words

    def _is_shown_pair(self, a: int, b: int) -> bool:
        """Many questions may show one pair. Unlike two labels, it looks like the pairs that follow it."""
        if self.texts[-4:-2] != [a, b]:
            return False
        c, d = self.texts[-2:]
        first = self.table.sample[0].cells
        looks_fit = all(_look(first[i]) in map(_look, self.table.values(j)) for i, j in ((a, c), (b, d)))
        return looks_fit and (self.alike(a, b) > 0 or not self.are_forms(c, d))

    def alike(self, first: int, second: int, start: int = 0) -> float:
        """The share of rows in which two columns are spelt alike, as forms of one word are."""
        rows = self.table.sample[start :: 1 + len(self.table.sample) // _ROWS_COMPARED]
        return sum(_likeness(row.cells[first], row.cells[second]) >= _ALIKE for row in rows) / max(len(rows), 1)

    def repeats_an_option(self, column: int) -> bool:
        options = [i for i in self.texts[1:] if i != column and self.variety(i) > 1]
        repeats = (row.cells[column].lower() in (row.cells[i].lower() for i in options) for row in self.table.sample)
        return sum(repeats) > _MOST * len(self.table.sample)

    def points_at_options(self, column: int) -> bool:
        """Letters or digits. Unlike the names of sections, they do not stand in one run each."""
        values = self.table.values(column)
        pointers = sum(bool(re.fullmatch(r"\(?[a-hA-H0-8](?:[.)]|\.0+)?", value)) for value in values)
        in_runs = 2 * len(list(groupby(values))) == 2 * len(set(values)) <= len(values)
        return pointers > _MOST * len(self.table.sample) and not in_runs

    @cached_property
    def key(self) -> int | None:
        """The column that says which option is right."""
        if len(self.texts) < 3:
            return None
        pointers = [i for i in self.columns if self.points_at_options(i) and (i in self.texts or i > self.texts[0])]
        repeats = [i for i in (self.texts[-1], self.texts[1]) if self.repeats_an_option(i)]
        return next(iter(pointers + repeats), None)

    def could_be_ratings(self, column: int) -> bool:
        """Not counts, ranks or the numbers of sections, which are whole: large, or rising from row to row."""
        values = [value for value in self.table.values(column) if is_number(value)]
        if not all(re.fullmatch(r"\d{1,15}(?:[.,]0{1,2})?", value) for value in values):
            return not any(re.fullmatch(r"\d{4,}\D.*|[2-9]\d\d\D.*|\d+(?:\D\d{3}){2,}", value) for value in values)
        whole = [float(value.replace(",", ".")) for value in values]
        rising = len(whole) > 3 and whole == sorted(whole)
        return max(whole) <= _HIGHEST_RATING and not rising and column > self.texts[-1]

    def are_forms(self, first: int, second: int) -> bool:
        """Whether two columns hold forms of one word, row after row, as rated pairs do not."""
        return self.alike(first, second) > _MOST

    def could_be_pairs(self, first: int, second: int) -> bool:
        """Not words and their tags, nor questions with several words in a cell."""

        def joins_words(column: int, marks: str) -> bool:
            joined = sum(any(mark in value for mark in marks) for value in self.table.values(column))
            return joined > _MOST * len(self.table.sample) > 2

        has_tags = any(
            self.variety(i) <= _FEW_TAGS or "".join(self.table.values(i)).isupper()
            for i in {first, second} & set(self.labels)
        )
        has_halves = joins_words(first, "-") and joins_words(second, "-")
        return not (has_tags or has_halves or joins_words(first, " :") or joins_words(second, ":"))

    def signs_of_a_header(self) -> int:
        """In how many ways the first row differs from the rest as a header would."""
        if self.table.has_headings:
            return 0
        first, *rest = (row.cells for row in self.table.sample)
        words = [i for i in self.texts if i not in self.labels and first[i]]
        recurs = any((first[i], first[j]) in pairwise(cells) for i, j in pairwise(words) for cells in rest)
        if recurs or len(rest) < 2 or any(is_number(first[i]) for i in self.filled):
            return 0
        terms = len(words) > 1 and all(plain_name(first[i]) in _TERMS for i in words)
        if len(rest) < 4:
            return terms
        regular = [(i, j) for i, j in pairwise(words) if self.alike(i, j, start=1) >= 0.9]
        least = _ALIKE_TERMS if terms else _ALIKE
        other_spelling = bool(regular) and all(_likeness(first[i], first[j]) < least for i, j in regular)
        odd = [i for i in words if _look(first[i]) not in {_look(cells[i]) for cells in rest}]
        other_look = len(odd) > 1 or any(re.search("[+(]", first[i]) for i in odd)
        own_section = any(all(cells[i] not in ("", first[i]) for cells in rest) for i in self.labels if len(words) > 1)
        return terms + other_spelling + (other_look or own_section)

    def is_headed_by_terms(self) -> bool:
        return all(plain_name(self.table.sample[0].cells[i]) in _TERMS for i in self.texts)


def _likeness(first: str, second: str) -> float:
    """The share of their letters that match, in order."""
    return SequenceMatcher(None, first.lower()[:50], second.lower().partition("/")[0][:50]).ratio()


def _look(cell: str) -> tuple[str, bool, bool]:
    """A cell's script, whether it begins with a capital, and whether it is more than one plain word."""
    script = unicodedata.name(cell[0], "").partition(" ")[0] if cell else ""
    return script, cell[:1].isupper(), bool(re.search(r"[\d_ +(]", cell))
