"""The stored format: a Hub dataset repository of Parquet tables, with a manifest beside them."""

import json
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from mteb_morph_analogy.dataset.card import render_card
from mteb_morph_analogy.dataset.choices import Row
from mteb_morph_analogy.dataset.hashing import content_hash as content_hash
from mteb_morph_analogy.dataset.kinds import KINDS, choice_formats, kinds_in, posed, section_names
from mteb_morph_analogy.dataset.manifest import CARD, FORMAT_VERSION, INDUCTION, read_manifest, table_file
from mteb_morph_analogy.dataset.model import Dataset, Description, Pair, Section
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import language, main_script
from mteb_morph_analogy.text.files import MANIFEST, StrPath, write_whole

_TYPES = {"text": pa.string(), "words": pa.list_(pa.string()), "position": pa.int8(), "flag": pa.bool_()}
_SCHEMAS = {
    "pairs": pa.schema(
        [
            *((name, pa.string()) for name in ("section", "rule", "source", "target")),
            ("typicality", pa.float32()),
            ("section_rule", pa.string()),
            ("alternatives", _TYPES["words"]),
        ]
    ),
    "questions": pa.schema([(name, pa.string()) for name in ("section", "a", "b", "c", "d")]),
    "vocabulary": pa.schema([("word", pa.string()), ("frequency", pa.float64())]),
    "sections": pa.schema([(name, pa.string()) for name in ("section", *Description._fields)]),
}
_QUESTIONS_PER_BATCH = 1 << 19


def save(dataset: Dataset, path: StrPath, overwrite: bool = False) -> None:
    """Write a dataset as a folder that is ready for the Hub."""
    with write_whole(path, overwrite) as draft:
        write_into(dataset, draft)


def redescribe(dataset: Dataset, folder: Path) -> None:
    """Store new descriptions and `info` for the dataset in a folder, and a new card. Its other files are kept.

    So is a card that this version would not have written, such as one edited by hand, as README.earlier.md.
    """
    earlier = read(folder)
    replaced = {MANIFEST, CARD, *map(table_file, earlier.info["configs"])}
    with write_whole(folder, overwrite=True) as draft:
        draft.mkdir()
        if (folder / INDUCTION).exists():
            shutil.copy2(folder / INDUCTION, draft)
        write_into(dataset, draft)
        # These come last, so that the manifest does not list them as output that may be overwritten.
        for path in folder.rglob("*"):
            if path.is_file() and (name := path.relative_to(folder).as_posix()) not in replaced:
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(path, draft / name)
        if (card := folder / CARD).exists() and card.read_bytes() != render_card(earlier).encode():
            names = (draft / f"README.earlier{number if number > 1 else ''}.md" for number in count(1))
            shutil.copy2(card, next(name for name in names if not name.exists()))


def write_into(dataset: Dataset, folder: Path) -> dict[str, Any]:
    """Write the tables, card and manifest, and return that. It also lists files that are in the folder already."""
    if dataset.vocabulary is None or dataset.frequencies is None or dataset.language is None:
        raise InputError(f"{dataset.name} has no language or candidates of its own, so it cannot be a Hub dataset")
    if unknown := set(dataset.choices) - set(choice_formats()):
        raise InputError(f"{min(unknown)!r} is no kind of question; choose from {', '.join(choice_formats())}")
    if word := _missing_word(dataset):
        raise InputError(f"{word!r} is in a question of {dataset.name}, but not among its candidates; add it to them")
    (folder / "data").mkdir(parents=True)
    configs = []
    for config, schema, batches in _tables(dataset):
        configs.append(config)
        with pq.ParquetWriter(folder / table_file(config), schema, compression="zstd") as writer:
            for columns in batches:
                writer.write_table(pa.table(columns, schema=schema))
    written = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    manifest = {
        **dataset.info,
        "format_version": FORMAT_VERSION,
        "language": dataset.language,
        "language_name": language(dataset.language).name,
        "script": main_script(dataset.vocabulary),
        "content_hash": content_hash(dataset),
        "configs": configs,
        "listed_sections": [section.name for section in dataset.sections if section.listed is not None],
        "files": sorted(written | {CARD, MANIFEST}),
    }
    (folder / CARD).write_text(render_card(replace(dataset, info=manifest)), encoding="utf-8", newline="\n")
    text = json.dumps(manifest, ensure_ascii=False, indent=1, sort_keys=True) + "\n"
    (folder / MANIFEST).write_text(text, encoding="utf-8", newline="\n")
    return manifest


def _tables(dataset: Dataset) -> Iterator[tuple[str, pa.Schema, Iterable[list[Any]]]]:
    """Each config that the dataset has, with its schema and its columns in batches."""
    yield _of_rows("pairs", _SCHEMAS["pairs"], list(_pair_rows(dataset)))
    yield "questions", _SCHEMAS["questions"], _question_batches(dataset)
    yield "vocabulary", _SCHEMAS["vocabulary"], [[dataset.vocabulary, dataset.frequencies]]
    for kind in KINDS:
        if kind.format and (questions := dataset.choices.get(kind.method)):
            schema = pa.schema([(name, _TYPES[held]) for name, held in kind.format.columns.items()])
            yield _of_rows(kind.config, schema, list(map(kind.format.to_row, questions)))
    if dataset.descriptions:
        rows = [
            {"section": name, **dataset.descriptions.get(name, Description())._asdict()}
            for name in section_names(dataset)
        ]
        yield _of_rows("sections", _SCHEMAS["sections"], rows)


def _of_rows(config: str, schema: pa.Schema, rows: list[Row]) -> tuple[str, pa.Schema, list[list[Any]]]:
    return config, schema, [[[row[name] for row in rows] for name in schema.names]]


def _pair_rows(dataset: Dataset) -> Iterator[Row]:
    for section in dataset.sections:
        for i, (pair, rule) in enumerate(zip(section.pairs, section.pair_rules, strict=True)):
            typicality = None if section.typicality is None else section.typicality[i]
            own = {"rule": rule, **pair._asdict(), "typicality": typicality}
            yield {"section": section.name, "section_rule": section.rule, **own}


def _question_batches(dataset: Dataset) -> Iterator[list[Any]]:
    for section in dataset.sections:
        sides = [pa.array([pair[side] for pair in section.pairs]) for side in (0, 1)]
        questions = section.questions()
        for start in range(0, len(questions), _QUESTIONS_PER_BATCH):
            batch = questions[start : start + _QUESTIONS_PER_BATCH]
            words = [side.take(positions) for positions in batch.T for side in sides]
            yield [pa.repeat(section.name, len(batch)), *words]


def _missing_word(dataset: Dataset) -> str | None:
    """A word of the questions that is not among the candidates."""
    words = {word for section in dataset.sections for pair in section.pairs for word in pair[:2]}
    words.update(word for method in dataset.choices for choice in posed(dataset, method) for word in choice.words)
    return min(words.difference(dataset.vocabulary or ()), key=str, default=None)


def read(path: StrPath) -> Dataset:
    """Read a dataset folder, and refuse it unless it is whole and as it was written."""
    folder = Path(path)
    manifest = read_manifest(folder)
    try:
        vocabulary = _table(folder, "vocabulary")
        dataset = Dataset(
            name=folder.resolve().name,
            sections=_read_sections(folder, manifest["listed_sections"]),
            language=manifest["language"],
            vocabulary=vocabulary["word"].to_pylist(),
            frequencies=np.array(vocabulary["frequency"].to_pylist()),
            choices={
                kind.method: list(map(kind.format.from_row, _table(folder, kind.config).to_pylist()))
                for kind in kinds_in(manifest)
                if kind.format
            },
            info=manifest,
            descriptions=_read_descriptions(folder) if "sections" in manifest["configs"] else {},
        )
    except (KeyError, TypeError, OSError, pa.ArrowException) as error:
        raise InputError(f"is incomplete or damaged ({error}); generate or download it again", folder) from None

    if word := _missing_word(dataset):
        raise InputError(f"the word {word!r} is missing from the vocabulary; generate or download it again", folder)
    if (found := content_hash(dataset)) != manifest["content_hash"]:
        raise InputError(
            f"its content hash is {found[:12]}, but {MANIFEST} records {manifest['content_hash'][:12]}: "
            "the data was changed after it was made; generate or download it again",
            folder,
        )
    return dataset


def _table(folder: Path, config: str) -> pa.Table:
    return pq.ParquetFile(folder / table_file(config)).read()


def _read_sections(folder: Path, listed_sections: list[str]) -> list[Section]:
    grouped: dict[str, list[dict[str, Any]]] = {}
    for row in _table(folder, "pairs").to_pylist():
        grouped.setdefault(row["section"], []).append(row)
    # A full section's questions follow from its pairs, and may be millions.
    questions = _table(folder, "questions").to_pylist() if listed_sections else []
    sections = []
    for name, rows in grouped.items():
        pairs = [Pair(row["source"], row["target"], tuple(row.get("alternatives", ()))) for row in rows]
        listed = None
        if name in listed_sections:
            position = {pair[:2]: i for i, pair in enumerate(pairs)}
            found = [(position[q["a"], q["b"]], position[q["c"], q["d"]]) for q in questions if q["section"] == name]
            listed = np.array(found, dtype=np.intp).reshape(-1, 2)
        typicality = None if rows[0]["typicality"] is None else [row["typicality"] for row in rows]
        rule, rules = rows[0].get("section_rule", rows[0]["rule"]), [row["rule"] for row in rows]
        sections.append(Section(name, pairs, rule, listed, typicality, None if set(rules) == {rule} else rules))
    return sections


def _read_descriptions(folder: Path) -> dict[str, Description]:
    rows = _table(folder, "sections").to_pylist()
    read = {row["section"]: Description(*(row[name] or "" for name in Description._fields)) for row in rows}
    return {name: description for name, description in read.items() if any(description)}
