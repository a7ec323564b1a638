"""Tables that a linguist has written or corrected: the pairs of a dataset, and what to keep out of one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from mteb_morph_analogy.dataset.model import Description, Pair, Section
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.interchange.analogies import pair_in, with_sections
from mteb_morph_analogy.interchange.columns import DESCRIPTIVE, NAMES, Columns, named_layout
from mteb_morph_analogy.interchange.layouts import read_layout
from mteb_morph_analogy.text.cells import is_number
from mteb_morph_analogy.text.files import StrPath
from mteb_morph_analogy.text.spreadsheets import unescaped
from mteb_morph_analogy.text.tables import read_lines, read_table

_BETWEEN_WORDS = re.compile(r"(?:[\s,;|:\"→]|[-=]>)+")


class Exclusions(NamedTuple):
    """Words and pairs to keep out of a dataset, spelt as the file has them."""

    words: frozenset[str]
    pairs: frozenset[tuple[str, str]]


def read_pairs(path: StrPath, columns: Columns | None = None) -> list[Section]:
    """The sections of a table of section, source and target, such as `export` writes. A repeated pair counts once.

    With a `rule` column, each pair has its rule, which is empty where the cell is.
    """
    rules: dict[str, dict[Pair, str]] = defaultdict(dict)
    for name, pair, more, _ in _entries(path, columns):
        rules[name].setdefault(pair, more.get("rule", ""))
    sections = []
    for name, rule_of in rules.items():
        stated = Counter(filter(None, rule_of.values()))
        main = max(stated, key=stated.__getitem__, default="")
        own = None if set(rule_of.values()) == {main} else list(rule_of.values())
        sections.append(Section(name, list(rule_of), main, rules=own))
    return sections


def read_descriptions(path: StrPath, columns: Columns | None = None) -> dict[str, Description]:
    """From the same table, each section's gloss, features and phenomenon. Any of its rows may give them."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for name, _, more, line in _entries(path, columns):
        for field in Description._fields:
            if (text := more.get(field)) and found[name].setdefault(field, text) != text:
                raise InputError(
                    f"section {name!r} has the {field} {text!r} here and {found[name][field]!r} above; "
                    "give every row the same, or fill only one",
                    path,
                    line,
                )
    return {name: Description(**fields) for name, fields in found.items()}


def _entries(path: StrPath, columns: Columns | None) -> Iterator[tuple[str, Pair, dict[str, str], int]]:
    """Each row's section, pair, descriptive cells and line. No row is skipped, since someone meant each."""
    table, layout = read_layout(path, columns)
    if layout.kind != "pairs":
        raise InputError(f"holds {layout.kind}, not pairs; name its columns `section`, `source` and `target`", path)
    words = layout.positions("a", "b")
    for name, row in with_sections(table, layout):
        pair = pair_in(table, row, words)
        if pair is None and not any(row.cells[i] for i in words):
            continue  # its words were deleted
        if pair is None:
            raise InputError(
                "should hold a source and a target, like the other rows; mend or delete it", path, row.line
            )
        more = {role: " ".join(unescaped(row.cells[i]).split()) for role, i in layout.roles if role in DESCRIPTIVE}
        yield name, _without_truth_values(pair), more, row.line


def _without_truth_values(pair: Pair) -> Pair:
    """A spreadsheet saves the word true as TRUE."""
    if pair.source in ("TRUE", "FALSE") and pair.target.islower():
        return pair._replace(source=pair.source.lower())
    if pair.target in ("TRUE", "FALSE") and pair.source.islower():
        return pair._replace(target=pair.target.lower())
    return pair


def read_exclusions(path: StrPath) -> Exclusions:
    """A word a line, or two for a pair. Rows cut from a table of pairs will do too, with its header."""
    words: set[str] = set()
    pairs: set[tuple[str, str]] = set()
    for line, entry in _listed(path):
        if len(entry) > 2:
            message = "should hold one word, or two for a pair; name other columns in a header with `source`, `target`"
            raise InputError(message, path, line)
        if len(entry) == 2:
            pairs.add((entry[0], entry[1]))
        else:
            words.update(entry)
    return Exclusions(frozenset(words), frozenset(pairs))


def _listed(path: StrPath) -> Iterator[tuple[int, list[str]]]:
    if next(read_lines(path), None) is None:
        return  # nothing is excluded yet
    table = read_table(path, NAMES)
    named = named_layout(table.header).positions("a", "b") or [i for i, n in enumerate(table.header) if n == "word"]
    if named:
        rows = (row for row in table.rows if not row.is_note)
        yield from ((row.line, [unescaped(row.cells[i]) for i in named if row.cells[i]]) for row in rows)
        return
    for line, text in read_lines(path):  # words and pairs may alternate, so this is no table
        entry = _BETWEEN_WORDS.split(text.partition("#")[0])
        yield line, [unescaped(word) for word in entry if word and not is_number(word)]
