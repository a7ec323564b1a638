"""Other people's analogies: files of four-word questions, files of pairs, and BATS folders."""

import json
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mteb_morph_analogy import limits
from mteb_morph_analogy.dataset.model import Dataset, Pair, Section
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.interchange.columns import Columns, Layout
from mteb_morph_analogy.interchange.layouts import read_layout
from mteb_morph_analogy.interchange.runs import Run, rows_with_runs
from mteb_morph_analogy.text.files import MANIFEST, StrPath
from mteb_morph_analogy.text.spreadsheets import unescaped
from mteb_morph_analogy.text.tables import LIST_MARK, Row, Table, files_in, short_name

_TEXT_ENDINGS = {".txt", ".tsv", ".csv"}


class _Reading(NamedTuple):
    """Sections, and the numbers of the lines that were left out of them."""

    sections: list[Section]
    unusable: list[int]
    repeated: list[int]


def read_analogies(table: Table, layout: Layout) -> Dataset:
    """Questions as they are listed, or all n(n-1) of a section's pairs.

    `info["skipped"]` has the numbers of the lines that gave nothing: titles, short or long lines, repeated pairs.
    """
    columns = layout.positions("a", "b", "c", "d")
    if len(columns) == 4:
        sections, unusable, repeated = _listed_sections(table, layout, columns)
    else:
        sections, unusable, repeated = _sections_of_pairs(table, with_sections(table, layout), columns)
    used = len(repeated) + sum(len(s.pairs if s.listed is None else s.listed) for s in sections)
    if 2 * len(unusable) > used:
        raise InputError(
            f"{len(unusable):,} of {used + len(unusable):,} lines do not hold {len(columns)} words; "
            "separate the words of every line in the same way, by tabs if some are phrases",
            table.path,
            unusable[0],
        )
    skipped = sorted([row.line for row in table.titles] + unusable + repeated)
    return Dataset(short_name(table.path), sections, info={"skipped": skipped})


def _listed_sections(table: Table, layout: Layout, columns: list[int]) -> _Reading:
    """Questions reuse a few pairs many times, so a pair is checked and built only when it is first seen."""
    positions: dict[str, dict[tuple[str, str], int]] = defaultdict(dict)
    questions: dict[str, array[int]] = defaultdict(lambda: array("q"))
    unusable = []
    words_in = itemgetter(*columns)
    runs: dict[int, Run] = {}
    if list(columns) == [0, 1, 2, 3] and table.width == 4:
        table = replace(table, rows=rows_with_runs(table, runs))
    for name, (line, cells, _) in with_sections(table, layout):
        a, b, c, d = words_in(cells)
        if not (a and b and c and d) or len(cells) > table.width:
            unusable.append(line)
            continue
        known = positions[name]
        for pair in (a, b), (c, d):
            if pair not in known:
                known[table.word(pair[0], line), table.word(pair[1], line)] = len(known)
        questions[name].extend((known[a, b], known[c, d]))
        if line in runs:
            questions[name].frombytes(runs.pop(line).numbered(known).astype(np.int64).tobytes())
    sections = [
        Section(name, [Pair(*pair) for pair in known], listed=np.asarray(questions[name], np.intp).reshape(-1, 2))
        for name, known in positions.items()
    ]
    return _Reading(sections, unusable, [])


def _sections_of_pairs(table: Table, rows: Iterable[tuple[str, Row]], columns: list[int]) -> _Reading:
    pairs: dict[str, dict[Pair, None]] = defaultdict(dict)
    unusable, repeated = [], []
    for name, row in rows:
        if (pair := pair_in(table, row, columns)) is None:
            unusable.append(row.line)
        elif pair in pairs[name]:
            repeated.append(row.line)
        elif len(pairs[name]) < limits.MAX_SECTION_PAIRS:
            pairs[name][pair] = None
        else:
            raise InputError(
                f"section {name!r} has more than the limit of {limits.MAX_SECTION_PAIRS:,} pairs; "
                "split it or draw a sample",
                table.path,
                row.line,
            )
    return _Reading([Section(name, list(known)) for name, known in pairs.items()], unusable, repeated)


def pair_in(table: Table, row: Row, columns: list[int]) -> Pair | None:
    """A row's pair, with its other right answers. None if the row is short or long."""
    line, cells, _ = row
    if len(cells) > table.width:
        return None
    source, targets = (unescaped(cells[i]) for i in columns)
    parts = map(str.strip, targets.replace(LIST_MARK, "/").split("/"))
    answers = [table.word(answer, line) for answer in dict.fromkeys(parts) if answer]
    return Pair(table.word(source, line), answers[0], tuple(answers[1:])) if source and answers else None


def with_sections(table: Table, layout: Layout) -> Iterator[tuple[str, Row]]:
    """Each row of data with its section's name, which a column gives, or else the last heading above it.

    Headings begin with `:`. Among questions, comments of one word serve too, if one stands above the first question.
    """
    name, started = short_name(table.path), False
    column = layout.position("section")
    comments_may_head, headed_by_comments = layout.kind == "analogies", False
    spellings: dict[str, str] = {}
    for row in table.rows:
        if not row.is_note:
            started = True
            if column is not None and row.cells[column] not in ("", name):  # merged cells fill only their first row
                name = unescaped(row.cells[column])
                if (earlier := spellings.setdefault(_folded(name), name)) != name:
                    message = f"has the sections {earlier!r} and {name!r}; spell them alike, or make them differ more"
                    raise InputError(message, table.path, row.line)
            yield name, row
            continue
        mark, heading = row.text[0], row.text[1:].strip()
        if mark == ":":
            name, comments_may_head = heading or name, False
        elif comments_may_head and heading and " " not in heading and (headed_by_comments or not started):
            name, headed_by_comments = heading, True


def _folded(name: str) -> str:
    """A section's name without slips of typing. In a rule, such as suf::s, every character counts."""
    return name if ":" in name else " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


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
