"""The record of where the bundled datasets are published. Cheap to import."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mteb_morph_analogy.dataset import manifest as stored
from mteb_morph_analogy.text.files import write_whole

if TYPE_CHECKING:
    from mteb_morph_analogy.dataset.hub import Publication

_RECORDS = "published.json"
"""Beside the languages' folders, so that rebuilding one leaves it alone."""
_TABLE = re.compile(r"^\[published\].*\n(?:\w+ *=.*\n)*", re.MULTILINE)


def published(manifest: dict[str, Any]) -> dict[str, str] | None:
    """A bundled dataset's `repo`, `revision` and `content_hash`, if the data published is the data bundled now."""
    record = _records().get(manifest["language"])
    return record if record and record["content_hash"] == manifest["content_hash"] else None


def publish_bundled(namespace: str, private: bool = False, dry_run: bool = False) -> Iterator["Publication"]:
    """Publish each bundled language as NAMESPACE/morph-analogy-LANGUAGE, and record it as soon as it is there."""
    from mteb_morph_analogy.dataset.hub import publish

    for code in stored.bundled_languages():
        done = publish(stored.BUNDLED / code, f"{namespace}/morph-analogy-{code}", private, dry_run)
        if done.revision:
            record = {"repo": done.repo, "revision": done.revision, "content_hash": done.content_hash}
            _write(stored.BUNDLED / _RECORDS, json.dumps({**_records(), code: record}, indent=1, sort_keys=True) + "\n")
            _record_in_recipe(stored.BUNDLED.parent.parent / "tasks" / f"{code}.toml", record)
        yield done


def _records() -> dict[str, dict[str, str]]:
    path = stored.BUNDLED / _RECORDS
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def _record_in_recipe(recipe: Path, record: dict[str, str]) -> None:
    if recipe.exists():  # an installed wheel has none
        rest = _TABLE.sub("", recipe.read_text(encoding="utf-8") + "\n").rstrip()
        _write(recipe, f"{rest}\n\n[published]\n" + "".join(f'{key} = "{value}"\n' for key, value in record.items()))


def _write(path: Path, text: str) -> None:
    with write_whole(path, overwrite=True) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
