"""The names of the mteb tasks that a stored dataset gives. Cheap to import."""

from typing import Any, NamedTuple


class Variant(NamedTuple):
    """One way of asking a dataset's questions."""

    method: str
    prefix: str
    config: str
    """The table that holds its questions."""


ANALOGY = Variant("add", "MorphAnalogy", "questions")
CENTROID = Variant("centroid", "MorphAnalogyCentroid", "pairs")
CONTRAST = Variant("contrast", "MorphContrast", "contrast")


def variants(manifest: dict[str, Any]) -> list[Variant]:
    return [variant for variant in (ANALOGY, CENTROID, CONTRAST) if variant.config in manifest["configs"]]


def bundled_name(variant: Variant, manifest: dict[str, Any]) -> str:
    """Such as MorphAnalogyEng, or MorphAnalogyEng.v2 once the released data has changed."""
    version = manifest.get("task_version", 1)
    return f"{variant.prefix}{manifest['language'].title()}{f'.v{version}' if version > 1 else ''}"


def hashed_name(variant: Variant, manifest: dict[str, Any]) -> str:
    """Such as MorphAnalogyPol-3f2a9c1b7d4e. mteb finds cached results by name alone, so new data needs a new one."""
    return f"{variant.prefix}{manifest['language'].title()}-{manifest['content_hash'][:12]}"
