"""Checking one model's mteb results, and adding them to the leaderboard in a clone of this project."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from mteb_morph_analogy import languages
from mteb_morph_analogy.dataset import manifest as stored
from mteb_morph_analogy.dataset.hub import download, refuse_private_text
from mteb_morph_analogy.dataset.kinds import Kind, kinds_in
from mteb_morph_analogy.dataset.published import published
from mteb_morph_analogy.dataset.task_names import bundled_name, hashed_name
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.report.scores import META, ROUNDING, Score, read_file, read_meta, read_values
from mteb_morph_analogy.scoring.choices import credit_of, read_answers
from mteb_morph_analogy.text.files import StrPath, write_whole
from mteb_morph_analogy.text.markup import printable

SCOPE = "languages.txt"
"""Beside the results of a model that was submitted for some languages only, their codes."""
_NAME = re.compile(r"(?!local/|hub/|no_model_name/)\w[\w.-]*/\w[\w.-]*", re.ASCII)
_REVISION = re.compile(r"[0-9a-f]{40,64}|v?[0-9][0-9._-]*")
"""A commit, a vector file's hash, or the number or date that mteb gives an API's model. A branch's name would not say
which weights were scored."""
_LISTED = 5


class Expected(NamedTuple):
    """A task that a run may hold."""

    kind: Kind
    manifest: dict[str, Any]


@dataclass(frozen=True)
class Run:
    """One model's results, which passed the checks."""

    folder: Path
    model: str
    revision: str
    files: Mapping[str, Path]
    """By the task's name."""
    languages: Sequence[str]
    """Empty for all."""


def bundled_tasks() -> dict[str, Expected]:
    manifests = [stored.read_manifest(stored.BUNDLED / code) for code in stored.bundled_languages()]
    return {bundled_name(kind, own): Expected(kind, own) for own in manifests for kind in kinds_in(own)}


def hub_tasks(dataset: str) -> dict[str, Expected]:
    manifest = stored.read_manifest(download(dataset))
    return {hashed_name(kind, manifest): Expected(kind, manifest) for kind in kinds_in(manifest)}


def run_folders(results: StrPath) -> list[Path]:
    """mteb keeps a folder for each revision of each model. These hold a result of this package's tasks."""
    if not Path(results).is_dir():
        raise InputError("is not a folder; give the one that `mteb run` wrote, such as results", results)
    folders = sorted({path.parent for path in Path(results).rglob("Morph*.json")})
    if not folders:
        raise InputError('holds no result of these tasks; run `mteb run -m MODEL -b "MorphCore(v1)"` first', results)
    return folders


def find_run(results: StrPath, model: str | None = None) -> Path:
    """The one run that is meant. A cache may also hold models that are nobody else's business."""
    names = {folder: read_meta(folder).get("name", "no name") for folder in run_folders(results)}
    chosen = [folder for folder, name in names.items() if model in (None, name)]
    if len(chosen) == 1:
        return chosen[0]
    if len({names[folder] for folder in chosen}) == 1:
        raise InputError(f"holds several runs of {names[chosen[0]]}; give one of {_listed(map(str, chosen))}", results)
    raise InputError(f"holds results of {_listed(set(names.values()))}; choose one with --model", results)


def check_run(folder: Path, expected: Mapping[str, Expected], codes: Sequence[str] = ()) -> Run:
    """Refuse a run unless it names its model's revision and has every core task of these languages, or of all."""
    model, revision = _identity(folder)
    codes = sorted({languages.language(code).code for code in codes})
    if unknown := set(codes) - {task.manifest["language"] for task in expected.values()}:
        raise InputError(f"there are no tasks in {_listed(unknown)}; leave it out")
    expected = {name: task for name, task in expected.items() if not codes or task.manifest["language"] in codes}
    files = {name: path for name in expected if (path := folder / f"{name}.json").is_file()}
    for name, path in files.items():
        _check_result(path, name, expected[name])
    core = {name: task for name, task in expected.items() if task.kind.core} or expected
    if missing := {name: task for name, task in core.items() if name not in files}:
        _refuse_outdated(folder, missing.values())
        raise InputError(
            f"is incomplete: {model} lacks {len(missing)} of the {len(core)} core tasks ({_listed(missing)}); "
            "run them, or name the languages that the model is for with --language",
            folder,
        )
    return Run(folder, model, revision, files, codes)


def check_leaderboard(leaderboard: StrPath) -> list[Run]:
    """Every run passes the checks, and no other file could add a score to the page."""
    expected = bundled_tasks()
    runs = [check_run(folder, expected, _scope(folder)) for folder in run_folders(leaderboard)]
    checked = {path for run in runs for path in (*run.files.values(), run.folder / META)}
    if stray := sorted(path for path in Path(leaderboard).rglob("*.json*") if path not in checked):
        raise InputError("is no result of a current task that its run was submitted for; remove it", stray[0])
    return runs


def refuse_unpublished(run: Run, bundled: Mapping[str, Expected]) -> None:
    """A result on the Hub names its dataset there, so a bundled one must have been published."""
    if local := [name for name in run.files if not published(bundled[name].manifest)]:
        raise InputError(f"the data of {_listed(local)} is not on the Hub; submit to the leaderboard, without --hub")


def add_to_leaderboard(run: Run, clone: StrPath, overwrite: bool = False) -> Path:
    """Copy the run's results, without white space, and nothing else of its folder. Give the folder that they are in."""
    if not Path(clone, "leaderboard").is_dir():
        raise InputError(
            "has no leaderboard folder; run this in a clone of the project, or name one with --clone", clone
        )
    target = Path(clone, "leaderboard", "results", run.model.replace("/", "__"), run.revision)
    if (source := run.folder.resolve()).parent.name == "experiments":
        target = target / "experiments" / source.name
    texts = {path.name: _compact(path) for path in (*run.files.values(), run.folder / META)}
    for path in run.files.values():
        earlier = target / path.name
        if not overwrite and earlier.exists() and _values(earlier) != _values(path):
            raise InputError("holds another score for this model and task; pass --overwrite to replace it", earlier)
    # Results that were submitted earlier stay, so the scope can only widen.
    earlier_scope = _scope(target) if (target / META).exists() else run.languages
    if run.languages and earlier_scope:
        texts[SCOPE] = " ".join(sorted({*run.languages, *earlier_scope})) + "\n"
    else:
        (target / SCOPE).unlink(missing_ok=True)
    for name, text in texts.items():
        with write_whole(target / name, overwrite=True) as draft:
            draft.write_text(text, encoding="utf-8", newline="\n")
    return target


def _identity(folder: Path) -> tuple[str, str]:
    if not (meta := read_meta(folder)):
        raise InputError(f"has no {META} that names its model; submit the folder as mteb wrote it", folder)
    model, revision = printable(meta["name"]), printable(str(meta.get("revision")))
    if not _NAME.fullmatch(model):
        raise InputError(f"is of {model}, which nobody else could find; score it under its public OWNER/NAME", folder)
    if not _REVISION.fullmatch(revision):
        remedy = "run it again with `morph-analogy mteb run -m OWNER/NAME@COMMIT`"
        raise InputError(f"names no revision of {model}, only {revision!r}; {remedy}", folder)
    own = folder.resolve()
    if (own.parent.parent if own.parent.name == "experiments" else own).name != revision:
        raise InputError(f"is not named after its revision, {revision}; submit the folder as mteb wrote it", folder)
    return model, revision


def _check_result(path: Path, name: str, task: Expected) -> None:
    if not (scores := read_file(path)):
        raise InputError("holds no score; remove it and run the task again", path)
    for score in scores:
        if score.content_hash != task.manifest["content_hash"]:
            raise _outdated(path, score, task)
        if (score.task_name, score.task, score.conditions) != (name, task.kind.method, ""):
            raise InputError(f"is not a plain run of {name}; remove it and run the task again", path)
        if not _adds_up(score, task.kind):
            raise InputError("has a score that its sections or answers do not add up to; run the task again", path)


def _adds_up(score: Score, kind: Kind) -> bool:
    totals = [(sum(s.correct for s in score.sections), sum(s.questions for s in score.sections))]
    if kind.format:
        totals.append((float(credit_of(read_answers(score.answers or "")).sum()), len(score.answers or "")))
    return score.main_score == score.value and all(
        questions == score.questions > 0 and abs(correct / questions - score.value) <= ROUNDING
        for correct, questions in totals
    )


def _refuse_outdated(folder: Path, missing: Iterable[Expected]) -> None:
    """A missing task may have been run under an earlier name."""
    wanted = {(task.manifest["language"], task.kind.method): task for task in missing}
    for path in sorted(folder.glob("Morph*.json")):
        for score in read_file(path):
            task = wanted.get((score.language, score.task))
            if task and score.content_hash != task.manifest["content_hash"]:
                raise _outdated(path, score, task)


def _outdated(path: Path, score: Score, task: Expected) -> InputError:
    return InputError(
        f"is outdated: it was scored on data with the hash {score.content_hash[:12]}, but the current data has "
        f"{task.manifest['content_hash'][:12]}; remove it and run the benchmark again",
        path,
    )


def _scope(folder: Path) -> list[str]:
    return (
        (folder / SCOPE).read_text(encoding="utf-8-sig", errors="replace").split() if (folder / SCOPE).is_file() else []
    )


def _values(path: Path) -> list[float]:
    return [score.value for score in read_file(path)]


def _compact(path: Path) -> str:
    """mteb records the options that a model was loaded with, which may hold a key."""
    value = next(read_values(path))
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")) + "\n"
    if path.name == META and re.search(r'"\w*(api_?key|secret|password|(?<![a-z])token)":"[^"]{12}', text, re.I):
        raise InputError("holds what looks like a key or a token; take it out before submitting", path)
    refuse_private_text(text, path)
    return text


def _listed(names: Iterable[str]) -> str:
    ordered = sorted(map(printable, names))
    return ", ".join(ordered[:_LISTED]) + ", ..." * (len(ordered) > _LISTED)
