"""The names of the mteb tasks that a stored dataset gives. Cheap to import."""

from typing import Any

from mteb_morph_analogy.dataset.kinds import Kind


def plain_name(kind: Kind, language: str) -> str:
    """Such as MorphAnalogyEng."""
    return f"{kind.task}{language.title()}"


def task_version(kind: Kind, manifest: dict[str, Any]) -> int:
    """Counted from the edition of the data that brought this kind of question."""
    return max(manifest.get("task_version", 1) - kind.first_edition + 1, 1)


def bundled_name(kind: Kind, manifest: dict[str, Any]) -> str:
    """Such as MorphAnalogyEng, or MorphAnalogyEng.v2 once the released data has changed."""
    version = task_version(kind, manifest)
    return plain_name(kind, manifest["language"]) + (f".v{version}" if version > 1 else "")


def hashed_name(kind: Kind, manifest: dict[str, Any]) -> str:
    """Such as MorphAnalogyPol-3f2a9c1b7d4e. mteb finds cached results by name alone, so new data needs a new one."""
    return f"{plain_name(kind, manifest['language'])}-{manifest['content_hash'][:12]}"
