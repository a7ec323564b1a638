"""Submitting a run: to the leaderboard of a clone, and to the model's page on a stand-in for the Hub."""

import json
import runpy
import shutil
from pathlib import Path

import mteb
import pytest
import yaml
from hub_stand_in import StandInHub
from report_toys import bundle, toy_language, toy_model

from mteb_morph_analogy import evaluate, host
from mteb_morph_analogy.cli import main
from mteb_morph_analogy.dataset.hub import publish
from mteb_morph_analogy.dataset.published import publish_bundled
from mteb_morph_analogy.host.catalog import bundled_tasks
from mteb_morph_analogy.host.task import task_registry
from mteb_morph_analogy.report.model import build_report

MODEL, COMMIT = "me/mine", "a" * 40
RUN = Path("cache/results/me__mine", COMMIT)


@pytest.fixture
def languages(in_tmp_path, tmp_path, monkeypatch):
    """Two toy languages in place of the bundled ones, and an empty leaderboard."""
    registered = dict(task_registry())
    Path("leaderboard").mkdir()
    yield bundle(monkeypatch, tmp_path / "package/data", toy_language("deu", 12), toy_language("heb", 12))
    task_registry().clear()
    task_registry().update(registered)


def run(dataset, tasks=None, name=MODEL, revision=COMMIT, noise=1.5):
    """Through mteb, as a user would."""
    model = host.as_model(toy_model(dataset, name, noise))
    model.mteb_model_meta = model.mteb_model_meta.model_copy(update={"name": name, "revision": revision})
    tasks = tasks or [task for task in bundled_tasks(dataset.language) if task.method != "centroid"]
    mteb.evaluate(model, tasks, cache=mteb.ResultCache("cache"), co2_tracker=False, overwrite_strategy="always")


@pytest.fixture
def complete(languages):
    for dataset in languages:
        run(dataset)


def refusal(capsys, *words):
    before = sorted(Path("leaderboard").rglob("*"))
    assert main(["submit", *words]) == 1
    assert sorted(Path("leaderboard").rglob("*")) == before
    return capsys.readouterr().err.splitlines()[-1]


def edit(path, change):
    value = json.loads(path.read_text(encoding="utf-8"))
    change(value)
    path.write_text(json.dumps(value))


def test_a_submission_round_trips(languages, complete, capsys):
    (RUN / "STS12.json").write_text("{}")
    assert main(["submit", "cache"]) == main(["submit", "cache"]) == main(["submit", "leaderboard", "--check"]) == 0
    assert "me/mine@aaaaaaaa: 6 tasks, complete and current" in capsys.readouterr().out
    assert not list(Path("leaderboard").rglob("STS12.json"))
    expected = {
        (dataset.language, method): evaluate(dataset, toy_model(dataset, MODEL, 1.5), method).accuracy
        for dataset in languages
        for method in ("paradigm", "contrast", "add")
    }
    found = {(s.dataset, s.method): s.value for s in build_report("leaderboard").scores if s.model == "mine"}
    assert found == pytest.approx(expected, abs=1e-5)
    (loaded,) = mteb.ResultCache("leaderboard").load_results().model_results
    assert sorted(result.get_score() for result in loaded.task_results) == sorted(found.values())

    run(languages[0], noise=0.1)
    assert "another score" in refusal(capsys, "cache")
    assert main(["submit", "cache", "--overwrite"]) == 0


def test_an_incomplete_run_is_refused_unless_it_names_its_languages(languages, capsys):
    run(languages[0])
    assert "lacks 2 of the 4 core tasks (MorphContrastHeb.v2, MorphParadigmHeb)" in refusal(capsys, "cache")
    assert main(["submit", "cache", "--language", "de"]) == main(["submit", "leaderboard", "--check"]) == 0
    next(Path("leaderboard").rglob("MorphParadigmDeu.json")).unlink()
    assert "is incomplete" in refusal(capsys, "leaderboard", "--check")


@pytest.mark.parametrize("version", [2, 3])
def test_an_outdated_run_is_refused(complete, version, monkeypatch, tmp_path, capsys):
    """The data has changed, under the same task names or under new ones."""
    assert main(["submit", "cache"]) == 0
    bundle(monkeypatch, tmp_path / "package/data", toy_language("heb", 13, task_version=version))
    for words in (["cache"], ["leaderboard", "--check"]):
        message = refusal(capsys, *words)
        assert "Heb" in message and "is outdated" in message


def test_what_cannot_be_traced_or_does_not_add_up_is_refused(complete, capsys):
    def subset(**changes):
        return lambda result: result["scores"]["test"][0].update(changes)

    meta, result = RUN / "model_meta.json", RUN / "MorphParadigmDeu.json"
    for path, change, message in [
        (meta, lambda own: own.update(revision="no_revision_available"), "names no revision"),
        (meta, lambda own: own.update(revision="main"), "names no revision"),
        (meta, lambda own: own.update(revision="b" * 40), "is not named after its revision"),
        (meta, lambda own: own.update(name="local/vectors.txt"), "nobody else could find"),
        (meta, lambda own: own.update(name="../../up"), "nobody else could find"),
        (meta, lambda own: own.update(loader_kwargs={"api_key": "made-up-for-this-test"}), "a key or a token"),
        (meta, lambda own: own.update(reference=str(Path.cwd() / "model")), "a path on this machine"),
        (result, subset(accuracy=0.999, main_score=0.999), "do not add up"),
        (result, subset(main_score=0.999), "do not add up"),
        (result, subset(answers="1" * 48), "do not add up"),
        (result, subset(limit=5), "not a plain run"),
        (result, lambda own: own.update(scores={}), "holds no score"),
    ]:
        kept = path.read_bytes()
        edit(path, change)
        assert message in refusal(capsys, "cache")
        path.write_bytes(kept)
    assert "no leaderboard folder" in refusal(capsys, "cache", "--clone", "cache")
    assert "holds no result" in refusal(capsys, "leaderboard")
    assert main(["submit", "cache"]) == 0
    shutil.copy(result, "leaderboard/extra.json")
    assert "extra.json: is no result of a current task" in refusal(capsys, "leaderboard", "--check")


def test_only_the_named_model_leaves_a_cache(languages, complete, capsys):
    run(languages[0], name="me/private")
    assert "me/mine, me/private; choose one with --model" in refusal(capsys, "cache")
    assert main(["submit", "cache", "--model", MODEL]) == 0
    assert [path.name for path in Path("leaderboard/results").iterdir()] == ["me__mine"]


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with StandInHub() as server:
        server.redirect(monkeypatch, tmp_path / "hf")
        yield server


def posted(hub):
    """The dataset and the value that the model's one pull request gives for each task."""
    (files,) = hub.repositories["models", MODEL].pull_requests
    entries = [yaml.safe_load(content)[-1] for name, content in files.items() if name.startswith(".eval_results/")]
    return {entry["dataset"]["task_id"]: (entry["dataset"]["id"], entry["value"]) for entry in entries}


def test_results_reach_the_models_page_only_for_published_data(languages, hub, capsys):
    commit = hub.commit("models", MODEL, {"README.md": b""})
    for dataset in languages:
        run(dataset, revision=commit)
    assert "is not on the Hub" in refusal(capsys, "cache", "--hub") and not hub.requests

    list(publish_bundled("us"))
    for dataset in languages:
        run(dataset)
    assert "is no model on the Hub with the revision" in refusal(capsys, str(RUN), "--hub")
    assert main(["submit", str(RUN.with_name(commit)), "--hub"]) == 0
    accuracy = evaluate(languages[1], toy_model(languages[1], MODEL, 1.5), "paradigm").accuracy
    assert posted(hub)["MorphParadigmHeb"] == ("us/morph-analogy-heb", pytest.approx(100 * accuracy, abs=1e-3))
    assert len(posted(hub)) == 6 and hub.repositories["models", MODEL].head == commit


def test_results_on_a_users_published_dataset(languages, hub, tmp_path):
    spec = f"me/toy@{publish(tmp_path / 'package/data/deu', 'me/toy').revision}"
    run(languages[0], host.tasks(spec), revision=hub.commit("models", MODEL, {"README.md": b""}))
    assert main(["submit", "cache", "--hub", "--dataset", spec]) == 0
    assert [dataset for dataset, _ in posted(hub).values()] == ["me/toy"] * 4


def test_the_leaderboards_script_resumes_and_drops_outdated_results(languages, monkeypatch, tmp_path):
    script = runpy.run_path(str(Path(__file__).parent.parent / "tasks" / "leaderboard.py"))
    Path("docs").mkdir()
    Path("docs/leaderboard.md").write_text("Kept.\n\n")
    run(languages[0], name="me/old")
    assert main(["submit", "cache", "--language", "deu"]) == 0
    bundle(monkeypatch, tmp_path / "package/data", toy_language("deu", 13))
    bundled_tasks("deu"), bundled_tasks("heb")

    words = ["--cache", "own", "--clone", ".", "--models", "random", "--benchmarks", "core"]
    script["main"](words)
    monkeypatch.setattr(mteb, "evaluate", None)
    script["main"](words)
    page = Path("docs/leaderboard.md").read_text(encoding="utf-8")
    assert page.startswith("Kept.") and page.count("## MorphCore, all 2 languages") == 1 and "| old" not in page
    assert main(["submit", "leaderboard", "--check"]) == 0
