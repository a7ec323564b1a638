"""The dataset card. Words and names come from users, so they are escaped to stay text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import jinja2
import yaml

from mteb_morph_analogy.dataset import task_names
from mteb_morph_analogy.dataset.citation import CITATION
from mteb_morph_analogy.dataset.kinds import KINDS, Kind, kinds_in, posed
from mteb_morph_analogy.dataset.manifest import table_file
from mteb_morph_analogy.dataset.model import Dataset, Description
from mteb_morph_analogy.languages import language
from mteb_morph_analogy.text.markup import markdown_text


class _Task(NamedTuple):
    """A row of the card's table of tasks."""

    name: str
    description: str
    questions: int
    example: str
    options: Sequence[str]
    answer: int
    sections: Mapping[str, int]
    """The questions in each section of a multiple-choice task."""


def render_card(dataset: Dataset) -> str:
    """The README.md of a dataset whose `info` is its manifest."""
    info = dataset.info
    name = language(info["language"]).name
    header: dict[str, Any] = {
        "pretty_name": f"MorphAnalogy {name}",
        "language": [info["language"]],
        "license": info.get("license") or "unknown",
        "annotations_creators": ["found" if info.get("method") == "curated" else "machine-generated"],
        "task_categories": ["feature-extraction"],
        "tags": ["mteb", "morphology", "word-analogy"],
        "configs": [
            {"config_name": config, "data_files": [{"split": "test", "path": table_file(config)}]}
            for config in info["configs"]
        ],
    }
    header["configs"][0]["default"] = True
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        finalize=markdown_text,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["percent"] = lambda share: "" if share is None else f"{share:.1%}"
    environment.filters["grouped"] = "{:,}".format
    kinds = sorted(kinds_in(info), key=lambda kind: not kind.core)
    tasks = [_task(kind, dataset, name) for kind in kinds]
    columns = {kind.config: list(kind.format.columns) for kind in kinds if kind.format}
    body = environment.get_template("card.md.jinja").render(
        dataset=dataset,
        info=info,
        language=name,
        tasks=tasks,
        core=[task.name for kind, task in zip(kinds, tasks, strict=True) if kind.core],
        lacking={k.method: info.get(f"no_{k.method}", "none was drawn") for k in KINDS if k not in kinds},
        columns=columns | ({"sections": ["section", *Description._fields]} if dataset.descriptions else {}),
        described=lambda section: dataset.descriptions.get(section, Description()) if dataset.descriptions else (),
        audited={section["name"]: section for section in info.get("audit", {}).get("sections", ())},
    )
    return f"---\n{yaml.safe_dump(header, allow_unicode=True, sort_keys=False)}---\n\n{body}```bibtex\n{CITATION}```\n"


def _task(kind: Kind, dataset: Dataset, language_name: str) -> _Task:
    """Its example is the dataset's first question of that kind."""
    naming = task_names.bundled_name if "task_version" in dataset.info else task_names.hashed_name
    named = naming(kind, dataset.info), kind.description.format(language_name)
    if kind.format:
        choices = posed(dataset, kind.method)
        question, options = choices[0].wording()
        sections = Counter(choice.section for choice in choices)
        return _Task(*named, len(choices), _as_analogy(question), options, choices[0].answer, sections)

    count = sum(len(section.pairs) if kind.config == "pairs" else section.size for section in dataset.sections)
    if not (section := next((section for section in dataset.sections if section.size), None)):
        return _Task(*named, count, "", (), 0, {})
    shown, asked = (section.pairs[i] for i in ((0, 1) if section.listed is None else section.listed[0]))
    others = f"{shown.source}:{shown.target}" + (" and the others" if kind.config == "pairs" else "")
    return _Task(*named, count, f"{others} :: {asked.source}:", [asked.target], 0, {})


def _as_analogy(words: Sequence[str]) -> str:
    """Such as "fast:faster ::" or "sing:sang :: walk:"."""
    return f"{':'.join(words[:2])} ::" + "".join(f" {word}:" for word in words[2:])
