"""Tables for the terminal."""

from collections import Counter
from collections.abc import Iterable, Sequence


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns. Put words last, so that right-to-left text leaves the figures in place."""
    cells = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def spellings(rules: Iterable[object], most: int = 4) -> str:
    """The commonest rules of a relation's pairs, with the number of each."""
    counts = Counter(map(str, rules))
    more = f" and {len(counts) - most} more" if len(counts) > most else ""
    return ", ".join(f"{rule} ({count:,})" for rule, count in counts.most_common(most)) + more
