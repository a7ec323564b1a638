"""Writing a dataset in other tools' formats."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import regex

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.dataset import store
from mteb_morph_analogy.dataset.kinds import choice_formats, posed
from mteb_morph_analogy.dataset.model import Dataset, Description, Pair, Section
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.files import MANIFEST, StrPath, create_bytes, write_whole
from mteb_morph_analogy.text.spreadsheets import write_table

# What would be read back as something else. A line that begins with # or : is a comment or a heading.
_BREAKS_LINE = re.compile(r"[\t\r\n]")
_BREAKS_SOURCE = re.compile(r"[\t\r\n]|^[#:]")
_BREAKS_TARGET = re.compile(r"[\t\r\n/]")
_BREAKS_QUESTION = re.compile(r"\s|^[#:]")


def export(dataset: Dataset, format: str, path: StrPath, overwrite: bool = False) -> None:
    """Write `hub`, `bats` (folders), `google`, `centroid`, `pairs`, `contrast`, `paradigm` or `words`."""
    writers = _WRITERS | {kind: partial(_write_choices, kind) for kind in choice_formats()}
    if format not in writers:
        raise InputError(f"{format!r} is not an export format; choose from {', '.join(writers)}")
    with write_whole(path, overwrite) as draft:
        writers[format](dataset, draft)


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    with create_bytes(path) as raw, io.TextIOWrapper(raw, encoding="utf-8", newline="\n") as stream:
        stream.writelines(f"{line}\n" for line in lines)


def _checked(text: str, breaks: re.Pattern[str]) -> str:
    if found := breaks.search(text):
        raise InputError(f"this format cannot hold the {found[0]!r} in {text!r}; choose another format")
    return text


def _question_lines(dataset: Dataset, questions_of: Callable[[Section], Indices]) -> Iterator[str]:
    for section in dataset.sections:
        if several := next((pair for pair in section.pairs if pair.alternatives), None):
            raise InputError(
                f"{several.source!r} in {section.name!r} has several right answers, and Google's format holds one; "
                "export as bats or pairs"
            )
        halves = [" ".join(_checked(word, _BREAKS_QUESTION) for word in pair[:2]) for pair in section.pairs]
        yield f": {_checked(section.name, _BREAKS_LINE)}"
        questions = questions_of(section)
        for block in np.array_split(questions, 1 + len(questions) // 100_000):
            yield from (f"{halves[shown]} {halves[asked]}" for shown, asked in block.tolist())


def _from_most_typical(section: Section) -> Indices:
    """One question for each other pair, with the pair nearest the centroid standing in for it."""
    if section.typicality is None:
        raise InputError(f"section {section.name!r} does not record its centroid; give a generated dataset")
    shown = int(np.argmax(section.typicality))
    return np.array([(shown, asked) for asked in range(len(section.pairs)) if asked != shown], np.intp)


def _answers(pair: Pair) -> str:
    return "/".join(_checked(word, _BREAKS_TARGET) for word in (pair.target, *pair.alternatives))


def _pair_line(pair: Pair) -> str:
    return f"{_checked(pair.source, _BREAKS_SOURCE)}\t{_answers(pair)}"


def _write_pairs(dataset: Dataset, path: Path) -> None:
    rows = (
        (section.name, _checked(pair.source, _BREAKS_LINE), _answers(pair), rule, *_described(dataset, section.name))
        for section in dataset.sections
        for pair, rule in zip(section.pairs, section.pair_rules, strict=True)
    )
    write_table(path, ("section", "source", "target", "rule", *Description._fields), rows)


def _write_choices(kind: str, dataset: Dataset, path: Path) -> None:
    """To be read by people, so the right option has a column of its own."""
    rows = []
    for choice in posed(dataset, kind):
        words, options = choice.wording(" : ")
        question = " : ".join(words[:2]) + "".join(f" :: {word} : ?" for word in words[2:])
        right = options.pop(choice.answer)
        rows.append((choice.section, question, right, " / ".join(options), *_described(dataset, choice.section)))
    if not rows:
        raise InputError(f"{dataset.name} has no {kind} questions; export another format")
    write_table(path, ("section", "question", "right", "wrong", *Description._fields), rows)


def _described(dataset: Dataset, section: str) -> Description:
    return dataset.descriptions.get(section, Description())


def _write_words(dataset: Dataset, path: Path) -> None:
    if dataset.vocabulary is None:
        raise InputError(f"{dataset.name} has no candidates of its own; give a generated dataset")
    _write_lines(path, (_checked(word, _BREAKS_LINE) for word in dataset.vocabulary))


def _write_bats(dataset: Dataset, folder: Path) -> None:
    """File names are numbered, and safe on every system; the manifest keeps the sections' own names."""
    (folder / "sections").mkdir(parents=True)
    names = {}
    digits = max(2, len(str(len(dataset.sections))))
    for number, section in enumerate(dataset.sections, 1):
        label = regex.sub(r"[^\w+-]", "_", section.name)[:50]
        file = f"sections/S{number:0{digits}} [{label}].txt"
        _write_lines(folder / file, map(_pair_line, section.pairs))
        names[file] = section.name
    manifest = {"bats_sections": names, "files": [MANIFEST, *names]}
    _write_lines(folder / MANIFEST, [json.dumps(manifest, ensure_ascii=False, indent=1)])


_WRITERS: dict[str, Callable[[Dataset, Path], object]] = {
    "hub": store.write_into,
    "google": lambda dataset, path: _write_lines(path, _question_lines(dataset, Section.questions)),
    "centroid": lambda dataset, path: _write_lines(path, _question_lines(dataset, _from_most_typical)),
    "bats": _write_bats,
    "pairs": _write_pairs,
    "words": _write_words,
}
