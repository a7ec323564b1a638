"""Bring the public sources of recipes into a cache: python -m tasks.bring CACHE [LANGUAGE...]

For each language this writes its text as CACHE/LANGUAGE/corpus.txt and its human-made tables into
CACHE/LANGUAGE/reference. The tables only ever describe a finished dataset.
"""

import argparse
import hashlib
import json
import re
from dataclasses import asdict
from pathlib import Path

from mteb_morph_analogy.text.files import write_whole
from tasks.corpus import write_corpus
from tasks.extraction import lines
from tasks.recipes import languages, read_recipe, sources
from tasks.repositories import Repositories


def corpus(code: str, cache: Path, clones: Path | None = None) -> Path | None:
    """CACHE/CODE/corpus.txt, extracted anew if the recipe's sources have changed. None if it names no corpus."""
    wanted = sources(code, "corpus")
    if not wanted:
        return None
    path, record = cache / code / "corpus.txt", cache / code / "corpus.json"
    described = [asdict(source) for source in wanted]
    if not (path.exists() and record.exists() and json.loads(record.read_bytes())["sources"] == described):
        record.unlink(missing_ok=True)
        words = write_corpus(wanted, Repositories(cache, clones), path)
        _write(record, json.dumps({"words": words, "sources": described}, indent=1).encode())
    return path


def corpus_words(code: str, cache: Path) -> dict[str, int]:
    """How many words each source gave to the cached corpus."""
    return json.loads((cache / code / "corpus.json").read_bytes())["words"]


def digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def obscene_words(code: str, cache: Path, clones: Path | None = None) -> list[str]:
    """The recipe's own words and those of its public lists, as they spell them. Phrases are left out."""
    entries = list(read_recipe(code).get("obscene", []))
    for source in sources(code, "obscene_lists"):
        for data in Repositories(cache, clones).read(source):
            entries += lines(data)
    return sorted({entry.strip() for entry in entries if len(entry.split()) == 1})


def reference(code: str, cache: Path, clones: Path | None = None) -> None:
    """Make CACHE/CODE/reference hold the recipe's tables, each source's files joined into one."""
    folder, written = cache / code / "reference", set()
    for source in sources(code, "reference"):
        path = folder / f"{re.sub(r'[^A-Za-z0-9_]+', '-', source.name)}.{source.format}"
        _write(path, b"\n".join(Repositories(cache, clones).read(source)))
        written.add(path)
    for outdated in set(_tables_in(folder)) - written:
        outdated.unlink()


def reference_tables(code: str, cache: Path, shared: Path | None = None) -> list[Path]:
    """The language's tables in the cache, and any that a further folder has as reference/CODE.*tsv.gz."""
    further = sorted(shared.glob(f"reference/{code}.*tsv.gz")) if shared else []
    return [*further, *_tables_in(cache / code / "reference")]


def _tables_in(folder: Path) -> list[Path]:
    return sorted([*folder.glob("*.tsv"), *folder.glob("*.conllu")])


def _write(path: Path, data: bytes) -> None:
    with write_whole(path, overwrite=True) as draft:
        draft.write_bytes(data)


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cache", type=Path, help="the folder that keeps what is brought and computed")
    parser.add_argument("languages", nargs="*", default=languages(), help="ISO 639-3 codes (default: all)")
    parser.add_argument("--clones", type=Path, help="a folder of existing clones, to read in place of fetching")
    return parser


def main() -> None:
    args = argument_parser(__doc__).parse_args()
    print("| Language | Millions of words | Sources | SHA-256 begins |\n| --- | ---: | --- | --- |")
    for code in args.languages:
        reference(code, args.cache, args.clones)
        if path := corpus(code, args.cache, args.clones):
            words = corpus_words(code, args.cache)
            shares = ", ".join(f"{name} {count / 1e6:.2f}" for name, count in words.items())
            print(f"| {code} | {sum(words.values()) / 1e6:.1f} | {shares} | {digest(path)[:8]} |", flush=True)


if __name__ == "__main__":
    main()
