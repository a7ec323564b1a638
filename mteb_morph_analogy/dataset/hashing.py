"""The content hash, which tells one dataset from another in results and in the names of tasks."""

import hashlib
import json
import os
from collections.abc import Iterator
from typing import Any

import numpy as np

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.dataset.kinds import choice_formats
from mteb_morph_analogy.dataset.model import Dataset, Pair

_ROWS_AT_ONCE = 1 << 16


def content_hash(dataset: Dataset) -> str:
    """SHA-256 of everything that a score depends on. It does not depend on how Parquet lays out its bytes.

    What format 1 could hold is hashed by position. All else is hashed by name, and only where it is set, so that a
    new field or kind of question leaves the hash of every dataset without it as it was.
    """
    content = _first_format(dataset)
    if additions := {name: value for name, value in _additions(dataset).items() if value}:
        content.append(additions)
    digest = hashlib.sha256()
    for text in _as_json(content):
        digest.update(text)
    return digest.hexdigest()


def _as_json(content: list[Any]) -> Iterator[bytes]:
    """Compact JSON, in pieces. Arrays of listed questions, which may have millions of rows, never become lists."""
    arrays: list[Indices] = []
    mark = os.urandom(16).hex()

    def set_aside(listed: Indices) -> str:
        arrays.append(listed)
        return mark

    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"), sort_keys=True, default=set_aside)
    *pieces, last = text.split(f'"{mark}"')
    for piece, listed in zip(pieces, arrays, strict=True):
        yield piece.encode() + b"["
        numbers = range(listed.max(initial=0) + 1)
        halves = np.array([[b",[%d," % i for i in numbers], [b"%d]" % i for i in numbers]])  # padded with zeros
        for start in range(0, len(listed), _ROWS_AT_ONCE):
            rows = halves.take(listed[start : start + _ROWS_AT_ONCE] + np.array([0, len(numbers)]))
            yield rows.tobytes().translate(None, b"\0")[0 if start else 1 :]
        yield b"]"
    yield last.encode()


def _first_format(dataset: Dataset) -> list[Any]:
    """Stored datasets record a hash of exactly this, so it never changes."""
    return [
        dataset.language,
        list(dataset.vocabulary or ()),
        [[s.name, s.rule, list(map(_words, s.pairs)), s.listed] for s in dataset.sections],
        [[q.rule, _words(q.shown), list(map(_words, q.options)), q.answer] for q in dataset.contrasts],
        None if dataset.frequencies is None else dataset.frequencies.tolist(),
    ]


def _words(pair: Pair) -> list[Any]:
    return [pair.source, pair.target, pair.alternatives]


def _additions(dataset: Dataset) -> dict[str, Any]:
    mixed = (s for s in dataset.sections if s.rules is not None and any(rule != s.rule for rule in s.rules))
    additions: dict[str, Any] = {"rules": {section.name: section.pair_rules for section in mixed}}
    for method, format in choice_formats().items():
        if method != "contrast" or any(q.section != q.rule or q.same_class for q in dataset.contrasts):
            rows = map(format.to_row, dataset.choices.get(method, ()))
            additions[method] = [{column: value for column, value in row.items() if value} for row in rows]
    return additions
