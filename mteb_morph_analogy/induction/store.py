"""An induction in one NumPy archive, without pickles."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.induction.findings import Finding, Induction, Relation
from mteb_morph_analogy.induction.migration import from_format_1
from mteb_morph_analogy.induction.rules import Rule
from mteb_morph_analogy.languages import language

FORMAT_VERSION = 2
_COLUMNS = ("pairs", "verdicts", "senses", "typicality")


def write_induction(induction: Induction, path: Path) -> None:
    findings, relations = induction.findings, induction.relations
    header = {
        "format_version": FORMAT_VERSION,
        "language": induction.language.code,
        "method": induction.method,
        "unit": induction.unit,
        "from_corpus": induction.from_corpus,
        "info": induction.info,
        "words": list(induction.words),
        "rules": [[*finding.rule, finding.hit_rate, len(finding.pairs)] for finding in findings],
        "relations": [[relation.name, relation.rules] for relation in relations],
    }
    with_vectors = np.flatnonzero(induction.vectors.any(axis=1))
    arrays: dict[str, Any] = {
        "header": np.frombuffer(json.dumps(header, ensure_ascii=False).encode(), np.uint8),
        "frequencies": induction.frequencies,
        **{name: np.concatenate([getattr(finding, name) for finding in findings]) for name in _COLUMNS},
        "relation_pairs": np.concatenate([np.empty((0, 2), np.intp), *(own.pairs for own in relations)]),
        "relation_typicality": np.concatenate([np.empty(0, np.float32), *(own.typicality for own in relations)]),
        "vector_rows": with_vectors,
        "vectors": induction.vectors[with_vectors].astype(np.float16),
    }
    np.savez(path, allow_pickle=False, **arrays)


def read_induction(path: Path) -> Induction:
    try:
        with np.load(path, allow_pickle=False) as archive:
            header = json.loads(archive["header"].tobytes())
            if header["format_version"] > FORMAT_VERSION:
                raise InputError("is in a newer format; upgrade mteb-morph-analogy", path)
            return _induction(header, dict(archive))
    except InputError:
        raise
    except (OSError, EOFError, ValueError, KeyError, IndexError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"is damaged ({error}); run `morph-analogy generate` again", path) from None


def _induction(header: dict[str, Any], arrays: Mapping[str, Any]) -> Induction:
    findings = [
        Finding(Rule(kind, old, new), hit_rate, **{name: arrays[name][rows] for name in _COLUMNS})
        for (kind, old, new, hit_rate, _), rows in zip(
            header["rules"], _slices([r[-1] for r in header["rules"]]), strict=True
        )
    ]
    policy, words = language(header["language"]), header["words"]
    if header["format_version"] == 1:
        return from_format_1(header, policy, arrays["frequencies"], findings, arrays["bearings"])
    relations = [
        Relation(
            name, arrays["relation_pairs"][rows], [Rule(*rule) for rule in rules], arrays["relation_typicality"][rows]
        )
        for (name, rules), rows in zip(
            header["relations"], _slices([len(r) for _, r in header["relations"]]), strict=True
        )
    ]
    vectors = np.zeros((len(words), arrays["vectors"].shape[1]), np.float32)
    vectors[arrays["vector_rows"]] = arrays["vectors"]
    return Induction(
        policy,
        header["method"],
        words,
        arrays["frequencies"],
        header["unit"],
        findings,
        relations,
        vectors,
        header["from_corpus"],
        header["info"],
    )


def _slices(sizes: Sequence[int]) -> Iterator[slice]:
    return (slice(start, end) for start, end in pairwise([0, *accumulate(sizes)]))
