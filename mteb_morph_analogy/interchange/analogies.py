"""Other people's analogies: files of four-word questions, files of pairs, and BATS folders."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from mteb_morph_analogy import limits
from mteb_morph_analogy.dataset.model import Dataset, Pair, Section
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.files import MANIFEST, StrPath
from mteb_morph_analogy.text.tables import Row, Table, files_in, read_table, short_name

_SECTION = ("section", "type", "category", "relation", "rule")
_LAYOUTS = (
    ("a", "b", "c", "d"),
    ("a1", "a2", "b1", "b2"),
    ("word1", "word2", "word3", "word4"),
    ("word1", "word2", "word3", "target"),
    ("word1", "word2", "word3", "answer"),
    ("w1", "w2", "w3", "w4"),
    ("a", "b", "c", "answer"),
    ("a", "b", "c", "expected"),
    ("source", "target"),
    ("word1", "word2"),
    ("base", "derived"),
    ("lemma", "form"),
    ("singular", "plural"),
)
COLUMN_NAMES = frozenset(_SECTION).union(*_LAYOUTS)
_TEXT_ENDINGS = {".txt", ".tsv", ".csv"}


def word_columns(table: Table) -> tuple[int | None, list[int]] | None:
    """The column of section names, if any, and those of the two or four words. None for any other table."""
    section = table.column(_SECTION)
    columns = [i for i in table.word_columns if i != section]
    for layout in _LAYOUTS:
        if set(layout) <= set(table.header) and (len(layout) == 4 or "word3" not in table.header):
            return section, [table.header.index(name) for name in layout]
    if section is None and len(columns) in (3, 5):
        names = table.values(columns[0])
        # Three words with spaces between them may be a question without its answer, whose first word comes and goes.
        scattered = table.separator == " " and len(list(groupby(names))) > len(set(names))
        if len(set(names)) <= (0.5 if len(columns) == 5 else 0.9) * max(len(names), 2) and not scattered:
            section = columns.pop(0)
    return (section, columns) if len(columns) in (2, 4) else None


def read_analogies(table: Table) -> Dataset:
    """Questions as they are listed, or all n(n-1) of a section's pairs.

    `info["skipped"]` has the numbers of the lines that gave nothing: titles, short or long lines, repeated pairs.
    """
    if not (layout := word_columns(table)):
        raise InputError(
            "is not a test that can be read. Each line should hold four words (analogies), two (pairs), "
            "two and a rating (relatedness), or a word and its options (synonyms); name other columns in a header",
            table.path,
            table.sample[0].line if table.sample else None,
        )
    columns = layout[1]
    pairs: dict[str, dict[Pair, int]] = defaultdict(dict)
    questions: dict[str, list[int]] = defaultdict(list)
    unusable, repeated, used = [], [], 0
    for name, row in _with_sections(table, layout[0], len(columns) == 4):
        words = [table.word(row.cells[i], row.line) if i != columns[-1] else row.cells[i] for i in columns]
        answers = [words[-1]] if len(words) == 4 else [part.strip() for part in words[-1].split("/")]
        answers = [table.word(answer, row.line) for answer in dict.fromkeys(answers) if answer]
        if not (all(words) and answers) or (len(row.cells) > table.width and not table.header):
            unusable.append(row.line)
            continue
        used += 1
        known = pairs[name]
        if len(words) == 4:
            questions[name] += (known.setdefault(Pair(words[i], words[i + 1]), len(known)) for i in (0, 2))
        elif (pair := Pair(words[0], answers[0], tuple(answers[1:]))) in known:
            repeated.append(row.line)
        elif len(known) < limits.MAX_SECTION_PAIRS:
            known[pair] = len(known)
        else:
            raise InputError(
                f"section {name!r} has more than the limit of {limits.MAX_SECTION_PAIRS:,} pairs; "
                "split it or draw a sample",
                table.path,
                row.line,
            )
    if not (used or unusable):
        raise InputError("holds no questions or pairs", table.path)
    if 2 * len(unusable) > used:
        raise InputError(
            f"{len(unusable):,} of {used + len(unusable):,} lines do not hold {len(columns)} words; "
            "separate the words of every line in the same way, by tabs if some are phrases",
            table.path,
            unusable[0],
        )
    sections = [
        Section(name, list(known), listed=np.array(questions[name], np.intp).reshape(-1, 2) if questions else None)
        for name, known in pairs.items()
    ]
    skipped = sorted([row.line for row in table.titles] + unusable + repeated)
    return Dataset(short_name(table.path), sections, info={"skipped": skipped})


def _with_sections(table: Table, column: int | None, comments_may_head: bool) -> Iterator[tuple[str, Row]]:
    """Each row of data with its section's name, which a column gives, or else the last heading above it.

    Headings begin with `:`. Comments of one word serve too, if one stands above the first question.
    """
    name, started = short_name(table.path), False
    headed_by_comments = False
    for row in table.rows:
        if not row.is_note:
            started = True
            if column is not None:
                name = row.cells[column] or name  # a spreadsheet's merged cells fill only their first row
            yield name, row
            continue
        mark, heading = row.text[0], row.text[1:].strip()
        if mark == ":":
            name, comments_may_head = heading or name, False
        elif comments_may_head and heading and " " not in heading and (headed_by_comments or not started):
            name, headed_by_comments = heading, True


def exported_sections(folder: StrPath) -> dict[str, str]:
    """In a folder that `export` wrote in BATS's layout, the section that each file holds."""
    try:
        return dict(json.loads((Path(folder) / MANIFEST).read_text(encoding="utf-8-sig"))["bats_sections"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def read_folder(folder: StrPath) -> Dataset:
    """Read a folder in which each file is a section, as in BATS. `info["skipped"]` holds "FILE:LINE" entries."""
    paths = [
        path
        for path in files_in(folder)
        if _TEXT_ENDINGS & {ending.lower() for ending in path.suffixes}
        and not path.name.lower().startswith(("readme", "licen", "copying", "citation"))
    ]
    if not paths:
        raise InputError(f"has neither {MANIFEST} nor .txt files of pairs; give a generated or a BATS folder", folder)
    exported = exported_sections(folder)
    sections: dict[str, Section] = {}
    skipped = []
    for path in paths:
        part = read_analogies(read_table(path, COLUMN_NAMES))
        relative = path.relative_to(folder).as_posix()
        skipped += [f"{relative}:{line}" for line in part.info["skipped"]]
        for section in part.sections:
            name = exported.get(relative, section.name)
            name = f"{relative}: {name}" if name in sections else name
            sections[name] = replace(section, name=name)
    return Dataset(Path(folder).resolve().name, list(sections.values()), info={"skipped": skipped})
