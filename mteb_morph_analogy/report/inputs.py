"""Sorting what a user gives into scores and datasets."""

import os
from collections.abc import Iterable
from pathlib import Path

from mteb_morph_analogy.dataset.model import Dataset
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.loading import load_dataset
from mteb_morph_analogy.report.scores import Score, as_score, read_file, results_in
from mteb_morph_analogy.scoring import Comparison, Correlation, Result
from mteb_morph_analogy.text.files import MANIFEST, StrPath
from mteb_morph_analogy.text.tables import read_lines

Input = StrPath | Dataset | Result | Correlation | Comparison

_JSON = (".json", ".jsonl")
_REMEDY = "give an mteb results folder, the output of `morph-analogy evaluate --json`, or a dataset"


def read_inputs(inputs: Input | Iterable[Input]) -> tuple[list[Score], list[Dataset]]:
    scores: list[Score] = []
    datasets: list[Dataset] = []
    for given in inputs if isinstance(inputs, Iterable) and not isinstance(inputs, str) else [inputs]:
        if isinstance(given, Dataset):
            datasets.append(given)
        elif isinstance(given, Result | Correlation | Comparison):
            scores += [as_score(figures, "a result in memory") for figures in results_in(given.to_dict())]
        elif not isinstance(given, str | os.PathLike):
            raise InputError(f"cannot report on a {type(given).__name__}; {_REMEDY}")
        elif files := _result_files(given):
            if not (found := [score for path in files for score in read_file(path)]):
                raise InputError(f"holds no result of this package's tasks; {_REMEDY}", given)
            scores += found
        else:
            datasets.append(_dataset(given))
    if not (scores or datasets):
        raise InputError(f"there is nothing to report on; {_REMEDY}")
    return scores, datasets


def _result_files(given: StrPath) -> list[Path]:
    """None if it is meant as a dataset."""
    path = Path(given)
    if not str(given) or path.name == MANIFEST or (path / MANIFEST).exists():
        return []
    if path.is_dir():
        return sorted(
            file for file in path.rglob("*") if file.suffix in _JSON and file.name != MANIFEST and file.is_file()
        )
    if not path.exists():
        return []
    # A pipe can be read only once, and no dataset comes from one.
    if path.suffix in _JSON or not path.is_file():
        return [path]
    return [path] if next((text for _, text in read_lines(path)), "").lstrip().startswith("{") else []


def _dataset(given: StrPath) -> Dataset:
    try:
        return load_dataset(given)
    except InputError as error:
        if Path(given).exists() and not Path(given, MANIFEST).exists():
            raise InputError(f"holds no results, and is no dataset ({error}); {_REMEDY}", given) from None
        raise
