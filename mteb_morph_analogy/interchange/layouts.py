"""Deciding what a test file holds. It is read unasked only if it can mean one thing and every column has a part."""

from collections.abc import Iterator
from itertools import islice

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.interchange.columns import (
    NAMES,
    PASSED_OVER,
    USAGE,
    Columns,
    Layout,
    named_layout,
    parse_columns,
)
from mteb_morph_analogy.interchange.shapes import Shape
from mteb_morph_analogy.text.files import StrPath
from mteb_morph_analogy.text.tables import Table, is_json, plain_name, read_json_table, read_lines, read_table

Names = dict[int, str]
"""By position, the name that `--columns` would give a column."""

_WORDS = {2: ("source", "target"), 4: ("a", "b", "c", "d")}


def read_layout(path: StrPath, columns: Columns | None = None) -> tuple[Table, Layout]:
    """A file's rows, and the role of each column: by `columns`, else by the header, else by what the cells hold."""
    stated, has_header = (None, None) if columns is None else parse_columns(columns)
    table = _open(path, has_header)
    shape = Shape(table)
    signs = shape.signs_of_a_header() if has_header is None and not table.header else 0
    if signs > 1 and shape.is_headed_by_terms():
        table, signs = _open(path, has_header=True), 0
        shape = Shape(table)

    layout = _stated(stated, shape) if stated else _by_header(shape) or _by_shape(shape)
    if layout is None:
        raise _unclear(shape, may_have_header=bool(signs))
    if signs:
        names = ",".join(name or PASSED_OVER for name in stated) if stated else _spelt(_only_reading(shape), table)
        raise InputError(
            f"the first row, {_first_row(table)}, is unlike the others. If it names the columns, give "
            f"--columns header:{names}; if it is part of the test, give --columns no-header:{names}",
            path,
            table.sample[0].line,
        )
    return table, layout


def _open(path: StrPath, has_header: bool | None) -> Table:
    start = "".join(text for _, text in islice(read_lines(path), 3))
    table = read_json_table(path) if is_json(path, start) else read_table(path, NAMES, has_header)
    if not table.sample:
        raise InputError("holds no questions or pairs", path)
    return table


def _stated(names: list[str], shape: Shape) -> Layout:
    table = shape.table
    if len(names) == len(shape.filled) < table.width:  # empty columns need no name
        names = _listed(dict(zip(shape.filled, names, strict=True)), table)
    if len(names) != table.width:
        raise InputError(
            f"has {table.width} columns, but --columns names {len(names)}; its first row is {_first_row(table)}. "
            "Name every column, with - for one to pass over",
            table.path,
            table.sample[0].line,
        )
    return named_layout(names, table.header)


def _by_header(shape: Shape) -> Layout | None:
    layout = named_layout(shape.table.header)
    unexplained = set(shape.columns) - layout.used
    if layout.kind == "pairs" and len(unexplained) == 1 and _are_rated(shape) and "source" not in shape.table.header:
        return Layout([*layout.roles, ("score", shape.numbers[0])])
    if layout.kind == "pairs" and _may_hide_ratings(shape, layout.positions("a", "b")):
        return None
    if layout.kind == "relatedness":  # published ratings come with many other columns
        is_pair_list = "source" in shape.table.header and shape.are_forms(*layout.positions("a", "b"))
        return None if is_pair_list or unexplained.intersection(shape.texts) - set(shape.labels) else layout
    if layout.kind == "synonyms" or layout.position("section") is not None:
        unexplained -= set(shape.labels)  # they could only have been the sections
    if layout.kind == "synonyms":
        unexplained -= set(shape.columns if not shape.table.separator else shape.numbers)
    return layout if layout.kind and not unexplained else None


def _by_shape(shape: Shape) -> Layout | None:
    """The one reading that the cells allow, unless the header contradicts it."""
    layout = named_layout(_listed(_only_reading(shape), shape.table), shape.table.header)
    named = named_layout(shape.table.header)
    binding = {(role, position) for role, position in named.roles if role != "word"}
    return layout if layout.kind and named.kind in (None, layout.kind) and binding <= set(layout.roles) else None


def _only_reading(shape: Shape) -> Names:
    """Empty if the columns could mean several things, or nothing."""
    table, texts, numbers = shape.table, shape.texts, shape.numbers
    if not numbers and len(texts) in _WORDS and table.has_headings:
        return _words(texts)
    if (key := shape.key) is not None:
        others = [i for i in shape.columns if i != key]
        enough = len(others) > (4 if key in numbers else 3)  # four words and a number may be an analogy
        is_analogy = len(others) == 4 and key in texts and shape.points_at_options(key) and shape.are_forms(*others[:2])
        return (
            _synonyms(others, key) if enough and not is_analogy and not set(others) & {*numbers, *shape.labels} else {}
        )
    if _are_rated(shape) and "source" not in table.header:
        return _rated(texts, numbers[0])
    sections = [] if len(texts) == 2 else shape.labels
    words = [i for i in texts if i not in sections]
    if numbers or len(words) not in _WORDS or not set(words) <= set(table.word_columns):
        return {}
    if len(words) == 2 and (not shape.could_be_pairs(*words) or _may_hide_ratings(shape, words)):
        return {}
    # After a pair, a label is as likely to be a word class as a section.
    may_be_sections = [[], texts[:1], texts[-1:]] if len(words) == 4 else [[], texts[:1]]
    return _words(words) | dict.fromkeys(sections, "section") if sections in may_be_sections else {}


def _may_hide_ratings(shape: Shape, words: list[int]) -> bool:
    """Unlike words, headed as rated ones are, beside a rank or a count: that may be what they are rated by."""
    header = shape.table.header
    has_figures = any(i > words[0] for i in shape.table.number_columns)
    return has_figures and not {"word1", "w1"}.isdisjoint(header) and not shape.are_forms(*words)


def _are_rated(shape: Shape) -> bool:
    """Two words and a number, which is no count, nor a figure beside the forms of one word."""
    if (len(shape.texts), len(shape.numbers)) != (2, 1) or "distance" in shape.table.header:
        return False
    return shape.could_be_ratings(shape.numbers[0]) and not shape.are_forms(*shape.texts)


def _words(columns: list[int]) -> Names:
    return dict(zip(columns, _WORDS[len(columns)], strict=True))


def _rated(words: list[int], score: int) -> Names:
    return {words[0]: "word1", words[1]: "word2", score: "score"}


def _synonyms(words: list[int], key: int) -> Names:
    return dict.fromkeys(words, "option") | {words[0]: "word", key: "answer"}


def _readings(shape: Shape) -> Iterator[tuple[Names, str]]:
    """What the columns may be, the likeliest first, each with the case in which it is right."""
    named, key = named_layout(shape.table.header), shape.key
    has_options = (
        len(named.positions("option")) > 1 and named.position("word") is not None and named.kind != "analogies"
    )
    key = named.position("answer") if has_options and named.kind else key
    sections = (named.positions("section") or [i for i in shape.labels if i != key])[:1]
    words = [i for i in shape.texts if i not in (*sections, *shape.labels)]
    if named.kind in ("analogies", "pairs", "relatedness") and len(words) != 4:
        words = named.positions("a", "b", "c", "d")
    others = sorted(named.positions("word", "option")) if has_options else [i for i in words if i != key]
    if key is not None and len(others) > 2:
        yield _synonyms(others, key), "for synonyms"
    if len(words) == 2 and not shape.are_forms(*words):
        for column in [i for i in shape.numbers if shape.could_be_ratings(i)][:2]:
            yield _rated(words, column), f"for ratings in column {column + 1}"
    if len(words) > 1 and not has_options:
        size, kind = (4, "analogies") if len(words) > 3 else (2, "pairs")
        for chosen in dict.fromkeys([tuple(words[:size]), tuple(words[-size:])]):
            if sections:
                yield _words(list(chosen)) | {sections[0]: "section"}, f"for {kind} in sections"
            yield _words(list(chosen)), f"for {kind}"
    if len(words) < len(shape.texts) == 4 and not named.roles:
        yield _words(shape.texts), "for analogies"
    if len(words) == 2 and not shape.numbers and _may_hide_ratings(shape, words):
        yield _rated(words, shape.table.number_columns[-1]), "if higher numbers mean closer words"
    if len(words) == 2 and shape.numbers and (shape.are_forms(*words) or not shape.could_be_ratings(shape.numbers[0])):
        yield _rated(words, shape.numbers[0]), "if the numbers are ratings"
    if key is None and len(others) > 3:
        yield _synonyms(others, others[1]), f"only if column {others[1] + 1} is always the right synonym"


def _unclear(shape: Shape, may_have_header: bool) -> InputError:
    table, named = shape.table, named_layout(shape.table.header)
    prefix = "header:" if may_have_header else ""
    remedies = [f"--columns {prefix}{_spelt(names, table)} {case}" for names, case in _readings(shape)]
    if len(named.positions("option")) > 1 and not named.kind and shape.key is None:
        cause = "has options but no key: add a column `answer` that gives the right one"
    elif len(shape.texts) == 2 and not shape.could_be_pairs(*shape.texts):
        cause = "does not look like pairs; if it holds analogies, give each of the four words a cell of its own"
    elif remedies:
        cause = "its columns could mean several things"
    else:
        cause = "is not a test that can be read"
    remedy = ", or ".join(remedies) or f"--columns with {USAGE}"
    first = table.sample[0].line
    return InputError(f"{cause}. The first row is {_first_row(table)}. Give {remedy}", table.path, first)


def _listed(names: Names, table: Table) -> list[str]:
    return [plain_name(names.get(i, "")) for i in range(table.width)]


def _spelt(names: Names, table: Table) -> str:
    return ",".join(names.get(i, PASSED_OVER) for i in range(table.width))


def _first_row(table: Table) -> str:
    cells = [repr(cell[:30]) for cell in table.sample[0].cells[:12]]
    under = f" (under {', '.join(table.header[:12])})" if table.header else ""
    return " ".join(cells) + under
