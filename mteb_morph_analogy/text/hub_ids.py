"""Telling the name of a Hub dataset from a path."""

import re
from pathlib import Path

from mteb_morph_analogy.text.files import StrPath

_NAME = re.compile(r"(?P<owner>\w[\w.-]*)/(?P<name>\w[\w.-]*)(?:[:@]\S+)?", re.ASCII)
_FILE_ENDING = re.compile(r"\.[a-z][a-z0-9]+$", re.IGNORECASE)


def hub_id(spec: StrPath) -> str | None:
    """The Hub dataset that is meant, or None for a path, even a mistyped one.

    `hf:` always means the Hub. Without it, OWNER must be no folder here and NAME must not end like a file.

    >>> hub_id("hf:me/words.v2"), hub_id("wikimedia/wikipedia:20231101.he"), hub_id("corpora/heb.txt")
    ('me/words.v2', 'wikimedia/wikipedia:20231101.he', None)
    """
    if not isinstance(spec, str):
        return None
    if spec.startswith("hf:"):
        return spec.removeprefix("hf:").removeprefix("//datasets/")
    match = _NAME.fullmatch(spec)
    return spec if match and not Path(match["owner"]).is_dir() and not _FILE_ENDING.search(match["name"]) else None
