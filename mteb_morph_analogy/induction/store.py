"""An induction in one NumPy archive, without pickles."""

import json
import zipfile
import zlib
from pathlib import Path

import numpy as np

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.induction.findings import Finding, Induction, Verdict
from mteb_morph_analogy.induction.rules import Rule
from mteb_morph_analogy.languages import language

FORMAT_VERSION = 1
_COLUMNS = ("pairs", "verdicts", "senses", "closeness", "typicality")


def write_induction(induction: Induction, path: Path) -> None:
    findings = induction.findings
    header = {
        "format_version": FORMAT_VERSION,
        "language": induction.language.code,
        "method": induction.method,
        "info": induction.info,
        "words": list(induction.words),
        "rules": [[*finding.rule, finding.hit_rate, len(finding.pairs)] for finding in findings],
    }
    columns = {name: np.concatenate([getattr(finding, name) for finding in findings]) for name in _COLUMNS}
    np.savez(
        path,
        allow_pickle=False,
        header=np.frombuffer(json.dumps(header, ensure_ascii=False).encode(), np.uint8),
        frequencies=induction.frequencies,
        bearings=np.concatenate([finding.bearings[finding.verdicts == Verdict.VALID] for finding in findings]),
        **columns,
    )


def read_induction(path: Path) -> Induction:
    try:
        with np.load(path, allow_pickle=False) as archive:
            header = json.loads(archive["header"].tobytes())
            if header["format_version"] > FORMAT_VERSION:
                raise InputError("is in a newer format; upgrade mteb-morph-analogy", path)
            columns = {name: archive[name] for name in _COLUMNS}
            frequencies, kept = archive["frequencies"], archive["bearings"]
    except InputError:
        raise
    except (OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"is damaged ({error}); run `morph-analogy generate` again", path) from None
    columns["bearings"] = np.zeros((len(columns["pairs"]), *kept.shape[1:]), np.float32)
    columns["bearings"][columns["verdicts"] == Verdict.VALID] = kept
    findings, start = [], 0
    for kind, old, new, hit_rate, count in header["rules"]:
        own = {name: column[start : start + count] for name, column in columns.items()}
        findings.append(Finding(Rule(kind, old, new), hit_rate, **own))
        start += count
    words, info = header["words"], header["info"]
    return Induction(language(header["language"]), header["method"], words, frequencies, findings, info)
