"""The cells of the report's tables as HTML. Every text that comes from a user is escaped here."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from html import escape

from markupsafe import Markup

from mteb_morph_analogy.report.grids import NOT_RUN, Cell, Miss, Model, Place, Relation, Words, cell_text
from mteb_morph_analogy.report.leads import Lead
from mteb_morph_analogy.report.means import Estimate
from mteb_morph_analogy.text.markup import printable

_RULE = re.compile(r"(suf|pre|inf|alt|circ|irr):([^:#\s]*):([^:#\s]*)(?:#(\S+))?")
_RULE_KINDS = {
    "suf": "suffix",
    "pre": "prefix",
    "inf": "pattern",
    "alt": "stem",
    "circ": "circumfix",
    "irr": "irregular",
}


class Cells:
    """Writes cells, given each model's number among the colours and each dataset's anchor."""

    def __init__(self, colours: Mapping[str, int], anchors: Mapping[str, str]) -> None:
        self._colours, self._anchors = colours, anchors

    def colour(self, model: Model) -> str:
        """The class that sets the model's colour."""
        return f"m{self._colours[model.family]}"

    def content(self, cell: Cell) -> Markup:
        return Markup(self._content(cell))

    def row(self, cells: Iterable[Cell], intervals: bool = True) -> Markup:
        return Markup("".join(self._data(cell, intervals) for cell in cells))

    def errors(self, errors: Iterable[tuple[Model, Miss]]) -> Markup:
        return Markup("".join(f"<li>{self._content(model)}: {self._content(miss)}" for model, miss in errors))

    def _data(self, cell: Cell, intervals: bool) -> str:
        """A `td`. Scores are shaded by their value."""
        match cell:
            case None:
                return f'<td class="none">{NOT_RUN}'
            case Estimate():
                value, interval = cell_text(cell).split(" ")
                ending = f">{value} <small>{interval}</small>" if intervals else f' title="{interval}">{value}'
                return f'<td class="s{max(round(10 * cell.value), 0)}"{ending}'
            case int() | float():
                return f'<td class="figure">{cell_text(cell)}'
        return f"<td>{self._content(cell)}"

    def _content(self, cell: Cell) -> str:
        match cell:
            case Model():
                return f'<bdi class="model {self.colour(cell)}">{escape(cell_text(cell))}</bdi>'
            case Miss(question, expected, answered):
                return f"{_words(question)} gave <del>{_words(answered)}</del>, not <ins>{_words(expected)}</ins>"
            case Words():
                return _words(cell)
            case Relation(name, gloss, example):
                below = [_words(example)] if example else []
                below += [_section_name(name)] * bool(gloss)
                return f"{_isolated(gloss) if gloss else _section_name(name)} <small>{'; '.join(below)}</small>"
            case Place(text, dataset):
                return f'<a href="#{self._anchors[dataset]}">{_isolated(text)}</a>'
            case Lead():
                return f'<span class="{"real" if cell.real else "noise"}">{cell_text(cell)}</span>'
        return _isolated(cell_text(cell))


def _isolated(text: str) -> str:
    return f"<bdi>{escape(printable(text))}</bdi>"


def _words(cell: Words) -> str:
    """A pair runs in its script's direction, so that its source is read first."""
    if not any(map(_right_to_left, cell.words)):
        return f'<span class="words">{escape(printable(cell.text))}</span>'
    direction = "rtl" if _right_to_left(cell.words[0]) else "ltr"
    return f'<bdi class="words" dir="{direction}">{Words(list(map(_isolated, cell.words))).text}</bdi>'


def _section_name(name: str) -> str:
    """A rule is spelt out, since English words between its parts leave no doubt of their order in any script."""
    if not (rule := _RULE.fullmatch(name)) or not (rule[2] or rule[3]):
        return "".join(map(_isolated, re.findall(r"[\s:#>]+|[^\s:#>]+", name)))
    old, new = (f"<b>{_letters(part)}</b>" for part in (rule[2], rule[3]))
    change = f"{old} becomes {new}" if rule[2] and rule[3] else f"{new} added" if rule[3] else f"{old} removed"
    sense = f", as for {_isolated(rule[4])}" if rule[4] else ""
    return f'<span title="{escape(printable(name))}">{_RULE_KINDS[rule[1]]} {change}{sense}</span>'


def _letters(part: str) -> str:
    """The digits of a template stand for letters, so they follow its script."""
    return f'<bdi><bdo dir="rtl">{escape(printable(part))}</bdo></bdi>' if _right_to_left(part) else _isolated(part)


def _right_to_left(text: str) -> bool:
    """By the first letter."""
    if text.isascii():
        return False
    kinds = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return next(kinds, "L") != "L"
