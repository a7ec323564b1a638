"""The stored format: a Hub dataset repository of Parquet tables, with a manifest beside them."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from mteb_morph_analogy.dataset.card import render_card
from mteb_morph_analogy.dataset.manifest import CARD, FORMAT_VERSION, read_manifest, table_file
from mteb_morph_analogy.dataset.model import Contrast, Dataset, Pair, Section
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import main_script
from mteb_morph_analogy.text.files import MANIFEST, StrPath, write_whole

_WORDS = pa.list_(pa.string())
_SCHEMAS = {
    "pairs": pa.schema(
        [*((name, pa.string()) for name in ("section", "rule", "source", "target")), ("typicality", pa.float32())]
    ),
    "questions": pa.schema([(name, pa.string()) for name in ("section", "a", "b", "c", "d")]),
    "vocabulary": pa.schema([("word", pa.string()), ("frequency", pa.float64())]),
    "contrast": pa.schema(
        [
            *((name, pa.string()) for name in ("rule", "source", "target")),
            ("option_sources", _WORDS),
            ("option_targets", _WORDS),
            ("answer", pa.int8()),
        ]
    ),
}
_QUESTIONS_PER_BATCH = 1 << 19


def content_hash(dataset: Dataset) -> str:
    """SHA-256 of everything that a score depends on. It does not depend on how Parquet lays out its bytes."""
    content = [
        dataset.language,
        list(dataset.vocabulary or ()),
        [[s.name, s.rule, list(s.pairs), None if s.listed is None else s.listed.tolist()] for s in dataset.sections],
        [question[:4] for question in dataset.contrasts],
        None if dataset.frequencies is None else dataset.frequencies.tolist(),
    ]
    return hashlib.sha256(json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode()).hexdigest()


def save(dataset: Dataset, path: StrPath, overwrite: bool = False) -> None:
    """Write a dataset as a folder that is ready for the Hub."""
    with write_whole(path, overwrite) as draft:
        write_into(dataset, draft)


def write_into(dataset: Dataset, folder: Path) -> dict[str, Any]:
    """Write the tables, card and manifest, and return that. It also lists files that are in the folder already."""
    if dataset.vocabulary is None or dataset.frequencies is None or dataset.language is None:
        raise InputError(f"{dataset.name} has no language or candidates of its own, so it cannot be a Hub dataset")
    (folder / "data").mkdir(parents=True)
    configs = [config for config in _SCHEMAS if config != "contrast" or dataset.contrasts]
    for config in configs:
        with pq.ParquetWriter(folder / table_file(config), _SCHEMAS[config], compression="zstd") as writer:
            for columns in _batches(dataset, config):
                writer.write_table(pa.table(columns, schema=_SCHEMAS[config]))
    written = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    manifest = {
        **dataset.info,
        "format_version": FORMAT_VERSION,
        "language": dataset.language,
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


def _batches(dataset: Dataset, config: str) -> Iterator[list[Any]]:
    """The columns of a table, in the order of its schema."""
    if config == "vocabulary":
        yield [dataset.vocabulary, dataset.frequencies]
    elif config == "contrast":
        rows: list[tuple[Any, ...]] = [
            (q.rule, *q.shown[:2], [o.source for o in q.options], [o.target for o in q.options], q.answer)
            for q in dataset.contrasts
        ]
        yield [list(column) for column in zip(*rows, strict=True)]
    elif config == "pairs":
        rows = [
            (s.name, s.rule, pair.source, pair.target, None if s.typicality is None else s.typicality[i])
            for s in dataset.sections
            for i, pair in enumerate(s.pairs)
        ]
        yield [list(column) for column in zip(*rows, strict=True)]
    else:
        for section in dataset.sections:
            sides = [pa.array([pair[side] for pair in section.pairs]) for side in (0, 1)]
            questions = section.questions()
            for start in range(0, len(questions), _QUESTIONS_PER_BATCH):
                batch = questions[start : start + _QUESTIONS_PER_BATCH]
                words = [side.take(positions) for positions in batch.T for side in sides]
                yield [pa.repeat(section.name, len(batch)), *words]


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
            choices={"contrast": _read_contrasts(folder)} if "contrast" in manifest["configs"] else {},
            info=manifest,
        )
    except (KeyError, TypeError, OSError, pa.ArrowException) as error:
        raise InputError(f"is incomplete or damaged ({error}); generate or download it again", folder) from None

    known = set(dataset.vocabulary or ())
    in_contrasts = (pair for question in dataset.contrasts for pair in (question.shown, *question.options))
    for pair in (*(pair for section in dataset.sections for pair in section.pairs), *in_contrasts):
        if pair.source not in known or pair.target not in known:
            raise InputError(
                f"the pair {pair.source}:{pair.target} is missing from the vocabulary; generate or download it again",
                folder,
            )
    if (found := content_hash(dataset)) != manifest["content_hash"]:
        raise InputError(
            f"its content hash is {found[:12]}, but {MANIFEST} records {manifest['content_hash'][:12]}: "
            "the data was changed after it was made; generate or download it again",
            folder,
        )
    return dataset


def _table(folder: Path, config: str) -> pa.Table:
    return pq.ParquetFile(folder / table_file(config)).read(_SCHEMAS[config].names)


def _read_sections(folder: Path, listed_sections: list[str]) -> list[Section]:
    grouped: dict[str, list[dict[str, Any]]] = {}
    for row in _table(folder, "pairs").to_pylist():
        grouped.setdefault(row["section"], []).append(row)
    # A full section's questions follow from its pairs, and may be millions.
    questions = _table(folder, "questions").to_pylist() if listed_sections else []
    sections = []
    for name, rows in grouped.items():
        pairs = [Pair(row["source"], row["target"]) for row in rows]
        listed = None
        if name in listed_sections:
            position = {pair[:2]: i for i, pair in enumerate(pairs)}
            found = [(position[q["a"], q["b"]], position[q["c"], q["d"]]) for q in questions if q["section"] == name]
            listed = np.array(found, dtype=np.intp).reshape(-1, 2)
        typicality = None if rows[0]["typicality"] is None else [row["typicality"] for row in rows]
        sections.append(Section(name, pairs, rows[0]["rule"], listed, typicality))
    return sections


def _read_contrasts(folder: Path) -> list[Contrast]:
    return [
        Contrast(
            row["rule"],
            Pair(row["source"], row["target"]),
            tuple(map(Pair, row["option_sources"], row["option_targets"])),
            row["answer"],
        )
        for row in _table(folder, "contrast").to_pylist()
    ]
