"""Where a stored dataset's files are, and what it says of itself. Cheap to import."""

import json
from pathlib import Path
from typing import Any

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.files import MANIFEST

FORMAT_VERSION = 2
"""Format 2 added configs and columns to format 1, which is read by the same code."""
CARD = "README.md"
INDUCTION = "induction.npz"
"""Beside a generated dataset, but no part of it: it is neither bundled nor uploaded."""

BUNDLED = Path(__file__).parent.parent / "data"


def table_file(config: str) -> str:
    return f"data/{config}.parquet"


def bundled_languages() -> list[str]:
    """The ISO 639-3 codes of the datasets that ship with the package."""
    return sorted(path.parent.name for path in BUNDLED.glob(f"???/{MANIFEST}"))


def read_manifest(folder: Path) -> dict[str, Any]:
    """A dataset folder's manifest, if this version can read its format."""
    try:
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8-sig"))
        newer = manifest["format_version"] > FORMAT_VERSION
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"has no {MANIFEST}; give a folder that `morph-analogy generate` made", folder) from None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"is damaged ({error}); generate or download the dataset again", folder / MANIFEST) from None
    if newer:
        raise InputError(
            f"is in format {manifest['format_version']}, but this version reads up to {FORMAT_VERSION}; "
            "upgrade mteb-morph-analogy",
            folder,
        )
    if missing := [key for key in ("language", "script", "content_hash", "configs", "files") if key not in manifest]:
        raise InputError(f"lacks {missing[0]!r}; generate or download the dataset again", folder / MANIFEST)
    return manifest
