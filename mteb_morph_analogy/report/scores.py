"""Reading scores from mteb's result files and from the output of `evaluate --json`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, ValidationError, field_validator

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.scoring.intervals import Interval
from mteb_morph_analogy.scoring.results import Band, Mistake, SectionScore
from mteb_morph_analogy.text.files import open_text
from mteb_morph_analogy.text.markup import printable
from mteb_morph_analogy.vectors.ngrams import CharNgrams

BASELINE = CharNgrams.name
_HOST_OWNERS = re.compile(f"^(local/|hub/|morph-analogy/(?={BASELINE}$))")
_SPACE = re.compile(r"\s*")


class Score(BaseModel, frozen=True, allow_inf_nan=False):
    """What the report uses of one stored result."""

    method: str
    include_asked: bool = False
    model: str
    revision: str = ""
    """Only mteb records one."""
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
    source: str
    """Where it was read, for messages."""

    @field_validator("method", "model", "revision", "dataset", "content_hash", "candidates_hash")
    @classmethod
    def _printable(cls, name: str) -> str:
        return printable(name)

    @property
    def task(self) -> str:
        """The kind of question. Scores of different kinds are never averaged."""
        return self.method + "-with-asked" * self.include_asked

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
    try:
        return Score.model_validate({**figures, "source": source, "baseline": figures.get("model") == BASELINE})
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        raise InputError(f"holds a damaged result ({key}: {problem['msg']}); score the model again", source) from None


def read_file(path: Path) -> list[Score]:
    """The scores in a file of one or more JSON values. Those of other tasks are passed over."""
    with open_text(path) as stream:
        text = stream.read()
    return [as_score(figures, str(path)) for value in _values(text, path) for figures in results_in(value, path)]


def results_in(value: Any, path: Path | None = None) -> Iterator[dict[str, Any]]:
    """The figures in a result, a comparison, an mteb task result or a list of these."""
    match value:
        case {"method": _, "model": _, "content_hash": _}:
            yield value
        case {"datasets": list(comparisons), "difference": _}:
            yield from results_in(comparisons)
        case {"first": first, "second": second}:
            yield from results_in([first, second])
        case {"task_name": str(), "scores": {"test": list(subsets)}} if path:
            for figures in results_in(subsets):
                yield figures | _filed_under(path)
        case list():
            for entry in value:
                yield from results_in(entry, path)


def _filed_under(path: Path) -> dict[str, str]:
    """The model as mteb names it, less the owners that only mteb needs. Its folder is its revision or experiment."""
    meta = path.with_name("model_meta.json")
    if not meta.is_file():
        return {}
    with open_text(meta) as stream:
        match list(_values(stream.read(), meta)):
            case [{"name": str(name)}]:
                return {"model": _HOST_OWNERS.sub("", name), "revision": path.resolve().parent.name}
    return {}


def _values(text: str, path: Path) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(), 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, space.end())
        except (ValueError, RecursionError) as error:
            remedy = "is not valid JSON; score the model again, or remove the file"
            raise InputError(remedy, path, getattr(error, "lineno", None)) from None
        yield value
