"""Recipes: one TOML file for each language, which names its public sources and its settings."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

RECIPES = Path(__file__).parent


@dataclass(frozen=True, kw_only=True)
class Source:
    """Some files of a public git repository at one commit, and their terms."""

    name: str
    repository: str
    """The address to clone."""
    commit: str
    paths: str
    """A regular expression that matches the whole path of each file."""
    files: int
    """How many files that is, so that a clone which lacks some is refused."""
    format: str
    """For text, a name in `extraction.FORMATS`. For tables, the file ending that they are kept under."""
    licence: str
    credit: str
    genre: str = ""
    period: str = ""
    words: int | None = None
    """The most words to take, which leaves room for the sources after it."""
    skip: str = ""
    """A regular expression. Paragraphs in which it is found are left out, such as those in another language."""
    letters: dict[str, str] = field(default_factory=dict)
    """Letters to replace, where a language is written in two ways."""


def languages() -> list[str]:
    return sorted(path.stem for path in RECIPES.glob("*.toml"))


def read_recipe(code: str) -> dict[str, Any]:
    if code not in languages():
        raise SystemExit(f"{code!r} has no recipe; choose among {' '.join(languages())}")
    return tomllib.loads((RECIPES / f"{code}.toml").read_text(encoding="utf-8"))


def sources(code: str, key: str) -> list[Source]:
    """A recipe's repositories of text (`corpus`), of tables (`reference`) or of obscene words (`obscene_lists`)."""
    return [Source(**entry) for entry in read_recipe(code).get(key, [])]
