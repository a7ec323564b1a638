"""The words of a Universal Dependencies treebank."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.tables import Table


class Token(NamedTuple):
    """What the treebank leaves unstated is empty."""

    form: str
    lemma: str
    part_of_speech: str
    features: str


def is_conllu(table: Table) -> bool:
    return table.width == 10 and not table.header and table.number_columns[:1] == [0]


def tokens(table: Table) -> Iterator[Token]:
    """Every word. A contraction gives its parts."""
    for line, cells, is_note in table.rows:
        if is_note or re.fullmatch(r"\d+[-.]\d+", cells[0]):
            continue
        if not (cells[0].isdecimal() and cells[9]):
            raise InputError("is not a CoNLL-U word of ten tab-separated fields; mend the line", table.path, line)
        yield Token(cells[1], *("" if cells[i] == "_" else cells[i] for i in (2, 3, 5)))
