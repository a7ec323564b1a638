"""Tables that people open in a spreadsheet, correct and save."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from mteb_morph_analogy.text.files import create_bytes

# What a spreadsheet would take for a formula or a truth value, or our readers for a comment. An apostrophe before it
# keeps it text.
_NOT_TEXT = re.compile(r"'*(?:[=+\-@#:]|(?:true|false)$)", re.IGNORECASE)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Tab-separated; a .csv file has commas, and the byte-order mark by which Excel knows UTF-8."""
    delimiter, encoding = (",", "utf-8-sig") if ".csv" in path.name.lower() else ("\t", "utf-8")
    with create_bytes(path) as raw, io.TextIOWrapper(raw, encoding=encoding, newline="") as stream:
        writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
        writer.writerow(header)
        writer.writerows([f"'{cell}" if _NOT_TEXT.match(cell) else cell for cell in row] for row in rows)


def unescaped(cell: str) -> str:
    """A cell without the apostrophe that `write_table` put before it."""
    return cell[1:] if cell.startswith("'") and _NOT_TEXT.match(cell) else cell
