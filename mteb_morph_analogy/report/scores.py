"""Reading scores from mteb's result files and from the output of `evaluate --json`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, ValidationError, field_validator

from mteb_morph_analogy.dataset.kinds import KINDS
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.scoring.intervals import Interval
from mteb_morph_analogy.scoring.results import Band, Mistake, SectionScore
from mteb_morph_analogy.text.files import open_text
from mteb_morph_analogy.text.markup import printable
from mteb_morph_analogy.vectors.ngrams import CharNgrams

BASELINE = CharNgrams.name
RANDOM = "mteb/baseline-random-encoder"
CORE = [kind.method for kind in KINDS if kind.core]
"""The kinds of question in MorphCore. All offer two options, so their scores may be averaged."""
META = "model_meta.json"
ROUNDING = 1e-5
"""mteb rounds what it stores, by less than this."""
_HOST_OWNERS = re.compile(f"^(local/|hub/|morph-analogy/(?={BASELINE}$))")
_SPACE = re.compile(r"\s*")


class Score(BaseModel, frozen=True, allow_inf_nan=False):
    """What the report uses of one stored result."""

    method: str
    include_asked: bool = False
    model: str
    revision: str = ""
    """Only mteb records one."""
    layer: int | None = None
    dtype: str = ""
    """The precision that the model was loaded in, if mteb recorded one."""
    baseline: bool = False
    witness: bool
    dataset: str
    language: str | None = None
    content_hash: str
    candidates_hash: str = ""
    limit: int | None = None
    case_sensitive: bool = False
    value: float = Field(validation_alias=AliasChoices("accuracy", "spearman"))
    covered_only: bool = False
    """A correlation that leaves out the pairs with a missing word, as those stored by version 0.1.0 do."""
    interval: Interval
    questions: int
    coverage: float
    chance: float | None = None
    no_offset: float | None = None
    sections: list[SectionScore] = []
    frequency_unit: str | None = None
    bands: list[Band] = []
    errors: list[Mistake] = []
    answers: str | None = None
    task_name: str = ""
    main_score: float | None = None
    """These two are mteb's, if it ran the task."""
    source: str
    """Where it was read, for messages."""

    @field_validator("method", "model", "revision", "dataset", "content_hash", "candidates_hash", "dtype")
    @classmethod
    def _printable(cls, name: str) -> str:
        return printable(name)

    @property
    def task(self) -> str:
        """The kind of question."""
        return self.method + "-with-asked" * self.include_asked

    @property
    def benchmark(self) -> str:
        """Scores of different benchmarks are never averaged."""
        return "core" if self.method in CORE else self.task

    @property
    def label(self) -> str:
        """The model's name with its layer."""
        return self.model if self.layer is None else f"{self.model}, layer {self.layer}"

    @property
    def conditions(self) -> str:
        """What sets this run apart from a default one, to follow the dataset's name. Unlike runs never meet."""
        stated = [f"candidates {self.candidates_hash[:8]}"] * bool(self.candidates_hash)
        stated += [f"first {self.limit:,} words"] if self.limit else []
        stated += ["case-sensitive"] * self.case_sensitive
        stated += ["covered pairs only"] * self.covered_only
        return f" ({'; '.join(stated)})" if stated else ""


def as_score(figures: dict[str, Any], source: str) -> Score:
    """From a result's `to_dict()`."""
    if "spearman" in figures and "spearman_covered" not in figures:
        figures = {**figures, "covered_only": figures.get("coverage") != 1}
    baseline = figures.get("model") in (BASELINE, RANDOM)
    try:
        return Score.model_validate({**figures, "source": source, "baseline": baseline})
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        raise InputError(f"holds a damaged result ({key}: {problem['msg']}); score the model again", source) from None


def read_file(path: Path) -> list[Score]:
    """The scores in a file of one or more JSON values. Those of other tasks are passed over."""
    return [as_score(figures, str(path)) for value in read_values(path) for figures in results_in(value, path)]


def results_in(value: Any, path: Path | None = None) -> Iterator[dict[str, Any]]:
    """The figures in a result, a comparison, an mteb task result or a list of these."""
    match value:
        case {"method": _, "model": _, "content_hash": _}:
            yield value
        case {"datasets": list(comparisons), "difference": _}:
            yield from results_in(comparisons)
        case {"first": first, "second": second}:
            yield from results_in([first, second])
        case {"task_name": str(name), "scores": {"test": list(subsets)}} if path:
            for figures in results_in(subsets):
                yield figures | _filed_under(path) | {"task_name": name}
        case list():
            for entry in value:
                yield from results_in(entry, path)


def read_meta(folder: Path) -> dict[str, Any]:
    """What mteb recorded of the model whose results are in a folder; nothing if it names no model."""
    match list(read_values(folder / META)) if (folder / META).is_file() else []:
        case [{"name": str()} as meta]:
            return meta
    return {}


def _filed_under(path: Path) -> dict[str, str]:
    """The model as mteb names it, less the owners that only mteb needs. Its folder is its revision."""
    folder = path.resolve().parent
    if not (meta := read_meta(folder)):
        return {}
    filed = {"model": _HOST_OWNERS.sub("", meta["name"]), "revision": folder.name}
    match meta:
        case {"experiment_kwargs": dict(options)} if folder.parent.name == "experiments":
            # The layers of a model share its revision. Any other option makes a run of its own.
            stated = [f"{key}={value}" for key, value in options.items() if key != "layer"]
            commit = folder.parent.parent.name
            filed["revision"] = ", ".join([commit[:8], *stated]) if stated else commit
    match meta:
        case {"loader_kwargs": {"model_kwargs": {"dtype": str(dtype)}}}:
            filed["dtype"] = dtype
    return filed


def read_values(path: Path) -> Iterator[Any]:
    """The JSON values in a file, one after another."""
    with open_text(path) as stream:
        text = stream.read()
    decoder, position = json.JSONDecoder(), 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, space.end())
        except (ValueError, RecursionError) as error:
            remedy = "is not valid JSON; score the model again, or remove the file"
            raise InputError(remedy, path, getattr(error, "lineno", None)) from None
        yield value
