"""Other people's analogies: files of four-word questions, files of pairs, and BATS folders."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from mteb_morph_analogy import limits
from mteb_morph_analogy.dataset.model import Dataset, Pair, Section
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.interchange.columns import Columns, Layout
from mteb_morph_analogy.interchange.layouts import read_layout
from mteb_morph_analogy.text.files import MANIFEST, StrPath
from mteb_morph_analogy.text.spreadsheets import unescaped
from mteb_morph_analogy.text.tables import LIST_MARK, Row, Table, files_in, short_name

_TEXT_ENDINGS = {".txt", ".tsv", ".csv"}


def read_analogies(table: Table, layout: Layout) -> Dataset:
    """Questions as they are listed, or all n(n-1) of a section's pairs.

    `info["skipped"]` has the numbers of the lines that gave nothing: titles, short or long lines, repeated pairs.
    """
    columns = layout.positions("a", "b", "c", "d")
    listed = len(columns) == 4
    pairs: dict[str, dict[Pair, int]] = defaultdict(dict)
    questions: dict[str, list[int]] = defaultdict(list)
    unusable, repeated, used = [], [], 0
    for name, row in with_sections(table, layout):
        if not (found := pairs_in(table, row, columns)):
            unusable.append(row.line)
            continue
        used += 1
        known = pairs[name]
        if listed:
            questions[name] += [known.setdefault(pair, len(known)) for pair in found]
        elif found[0] in known:
            repeated.append(row.line)
        elif len(known) < limits.MAX_SECTION_PAIRS:
            known[found[0]] = len(known)
        else:
            raise InputError(
                f"section {name!r} has more than the limit of {limits.MAX_SECTION_PAIRS:,} pairs; "
                "split it or draw a sample",
                table.path,
                row.line,
            )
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


def pairs_in(table: Table, row: Row, columns: list[int]) -> list[Pair]:
    """The two pairs of a question, or one pair with its other right answers. Nothing if the row is short or long."""
    line, cells, _ = row
    if len(cells) > table.width:
        return []
    if len(columns) == 4:
        a, b, c, d = (table.word(cells[i], line) for i in columns)
        return [Pair(a, b), Pair(c, d)] if a and b and c and d else []
    source, targets = (unescaped(cells[i]) for i in columns)
    parts = map(str.strip, targets.replace(LIST_MARK, "/").split("/"))
    answers = [table.word(answer, line) for answer in dict.fromkeys(parts) if answer]
    return [Pair(table.word(source, line), answers[0], tuple(answers[1:]))] if source and answers else []


def with_sections(table: Table, layout: Layout) -> Iterator[tuple[str, Row]]:
    """Each row of data with its section's name, which a column gives, or else the last heading above it.

    Headings begin with `:`. Among questions, comments of one word serve too, if one stands above the first question.
    """
    name, started = short_name(table.path), False
    column = layout.position("section")
    comments_may_head, headed_by_comments = layout.kind == "analogies", False
    for row in table.rows:
        if not row.is_note:
            started = True
            if column is not None:
                name = unescaped(row.cells[column]) or name  # merged cells fill only their first row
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


def read_folder(folder: StrPath, columns: Columns | None = None) -> Dataset:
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
        table, layout = read_layout(path, "no-header:source,target" if exported else columns)
        if layout.kind not in ("analogies", "pairs"):
            raise InputError(f"is a test of {layout.kind}, and a folder holds analogies; give the file itself", path)
        part = read_analogies(table, layout)
        relative = path.relative_to(folder).as_posix()
        skipped += [f"{relative}:{line}" for line in part.info["skipped"]]
        for section in part.sections:
            name = exported.get(relative, section.name)
            name = f"{relative}: {name}" if name in sections else name
            sections[name] = replace(section, name=name)
    return Dataset(Path(folder).resolve().name, list(sections.values()), info={"skipped": skipped})
