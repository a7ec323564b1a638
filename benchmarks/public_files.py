"""Read every published test in a folder, and check each against the counts in the folder's SOURCES.md.

Usage: python benchmarks/public_files.py FOLDER
"""

import re
import sys
from pathlib import Path

from mteb_morph_analogy.dataset.model import AnyTest, Dataset, Relatedness
from mteb_morph_analogy.loading import load

# | `file` | ... | bytes | lines | sections | format |
LISTED = re.compile(r"^\| `([^`]+)` .*\| \d+ \| (\d+) \| (\d+) \|([^|]*)\|$", re.MULTILINE)


def lines_read(test: AnyTest) -> tuple[int, int]:
    """The lines that gave an item, and those reported as skipped."""
    if isinstance(test, Dataset):
        return sum(len(s.pairs if s.listed is None else s.listed) for s in test.sections), len(test.info["skipped"])
    return len(test.pairs if isinstance(test, Relatedness) else test.questions), 0


def main(folder: Path) -> int:
    listed = [row for row in LISTED.findall((folder / "SOURCES.md").read_text("utf-8")) if "metadata" not in row[3]]
    wrong = 0
    for name, lines, sections, layout in listed:
        test = load(folder / name)
        used, skipped = lines_read(test)
        found = len(test.sections) if isinstance(test, Dataset) else 0
        right = used + skipped == int(lines) - ("column header" in layout) and int(sections) in (0, found)
        wrong += not right
        kind = type(test).__name__
        print(f"{'ok' if right else 'WRONG':5} {kind:11} {used:6} read {skipped:3} skipped {found:2} sections  {name}")
    print(f"{len(listed) - wrong} of {len(listed)} files have the listed counts")
    return 1 if wrong or not listed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
