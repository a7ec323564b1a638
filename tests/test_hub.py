import json
import shutil
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import yaml
from host_toys import BUNDLED, save_toy, toy_dataset
from hub_stand_in import TOKEN, StandInHub

import mteb_morph_analogy
from mteb_morph_analogy.cli import main
from mteb_morph_analogy.dataset import manifest, store
from mteb_morph_analogy.dataset.hub import download, publish
from mteb_morph_analogy.dataset.published import published
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.evaluation import evaluate
from mteb_morph_analogy.text.files import MANIFEST

TABLES = {f"data/{config}.parquet" for config in ("pairs", "questions", "vocabulary", "contrast")}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    with StandInHub() as server:
        server.redirect(monkeypatch, tmp_path / "hf")
        yield server


@pytest.fixture
def folder(tmp_path):
    return save_toy(tmp_path / "toy")


def remote(hub):
    return hub.repositories["datasets", "me/toy"]


def refusal(capsys, *words):
    assert main(["publish", *map(str, words)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    return line


def edit_manifest(folder, **changes):
    (folder / MANIFEST).write_text(json.dumps(manifest.read_manifest(folder) | changes))


def test_only_the_datasets_own_files_go_up_in_one_commit(hub, folder, capsys):
    for name in ("induction.npz", "notes.txt", "data/private.parquet"):
        (folder / name).write_text("mine")
    edit_manifest(folder, files=[*TABLES, "induction.npz", "notes.txt"])
    assert main(["publish", str(folder), "--repo", "me/toy", "--private"]) == 0
    assert capsys.readouterr().out == f"Published me/toy@{remote(hub).head}\n"
    assert set(remote(hub).files) == {*TABLES, MANIFEST, "README.md", "eval.yaml", ".gitattributes"}
    assert len(remote(hub).commits) == 2 and remote(hub).private
    assert len(hub.large_files) == len(TABLES)
    assert b"induction.npz" not in remote(hub).files[MANIFEST]
    assert store.content_hash(store.read(download("me/toy"))) == store.content_hash(toy_dataset())


def test_publishing_twice_changes_nothing(hub, folder):
    assert publish(folder, "me/toy") == publish(folder, "me/toy") == publish(download("me/toy"), "me/toy")
    assert len(remote(hub).commits) == 2


def test_republishing_leaves_no_stale_table_and_old_revisions_stay(hub, folder):
    first = publish(folder, "me/toy").revision
    publish(save_toy(folder, contrasts=False), "me/toy")
    assert "data/contrast.parquet" not in remote(hub).files
    assert store.read(download(f"me/toy@{first}")).contrasts and not store.read(download("me/toy")).contrasts


def test_a_dry_run_needs_no_token_and_no_hub(hub, folder, monkeypatch, capsys):
    monkeypatch.delenv("HF_TOKEN")
    assert main(["publish", str(folder), "--repo", "me/toy", "--dry-run"]) == 0
    assert "data/pairs.parquet" in capsys.readouterr().out and not hub.requests


@pytest.mark.parametrize(("token", "message"), [("", "needs a token"), ("hf_wrong", "401")])
def test_a_missing_or_wrong_token_is_one_line(hub, folder, monkeypatch, capsys, token, message):
    monkeypatch.setenv("HF_TOKEN", token)
    assert message in refusal(capsys, folder, "--repo", "me/toy")
    assert not hub.repositories


STEPS = ["repos/create", "validate-yaml", "preupload", "objects/batch", "PUT /lfs", "/commit/"]


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize(("fault", "message"), [(403, "403"), (429, "429"), ("drop", "connection")])
def test_a_lasting_fault_is_one_line_and_publishes_nothing(hub, folder, capsys, step, fault, message):
    hub.fail(step, fault)
    assert message in refusal(capsys, folder, "--repo", "me/toy")
    assert all(set(repository.files) == {".gitattributes"} for repository in hub.repositories.values())


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("fault", [429, "drop", "drop after"])
def test_a_passing_fault_ends_in_one_commit(hub, folder, step, fault):
    hub.fail(step, fault, times=1)
    assert publish(folder, "me/toy").revision == remote(hub).head
    assert len(remote(hub).commits) == 2 and set(remote(hub).files) > TABLES


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [({MANIFEST: b"{}"}, ["--private"], "is public"), ({"train.csv": b"a"}, [], "another kind of dataset")],
)
def test_an_unsuitable_repository_is_left_alone(hub, folder, capsys, files, options, message):
    hub.commit("datasets", "me/toy", files)
    assert message in refusal(capsys, folder, "--repo", "me/toy", *options)
    assert remote(hub).files == files


@pytest.mark.parametrize("secret", [TOKEN, "hf_" + "a" * 34, f"{Path.cwd()}/corpus.txt"])
def test_a_token_or_local_path_is_not_uploaded(hub, folder, capsys, secret):
    (folder / "README.md").write_text(f"---\n---\nMade with {secret}\n")
    line = refusal(capsys, folder, "--repo", "me/toy")
    assert "README.md, line 3" in line and secret not in line and not hub.requests


def drop_first_word(folder):
    pq.write_table(pq.read_table(folder / "data/vocabulary.parquet")[1:], folder / "data/vocabulary.parquet")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: edit_manifest(folder, format_version=99), "format 99"),
        (lambda folder: edit_manifest(folder, content_hash="0" * 64), "content hash"),
        (drop_first_word, "missing from the vocabulary"),
        (lambda folder: edit_manifest(folder, configs=["../../elsewhere"]), "no plain name|content hash"),
    ],
)
def test_a_bad_dataset_is_refused_in_both_directions(hub, folder, damage, message):
    damage(folder)
    with pytest.raises(InputError, match=message):
        publish(folder, "me/toy")
    hub.commit("datasets", "me/toy", {name: (folder / name).read_bytes() for name in (*TABLES, MANIFEST, "README.md")})
    with pytest.raises(InputError, match=message):
        evaluate("me/toy", "char-ngrams")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("me/none", "no such file, folder or Hub dataset"),
        ("me/toy@v9", "no such revision"),
        ("me/other", f"lacks {MANIFEST}"),
        ("toy", "OWNER/NAME"),
    ],
)
def test_a_bad_hub_id_is_explained(hub, folder, spec, message):
    publish(folder, "me/toy")
    hub.commit("datasets", "me/other", {"train.csv": b"a"})
    with pytest.raises(InputError, match=message):
        download(spec)


def test_a_pinned_dataset_is_fetched_once(hub, folder):
    spec = f"me/toy@{publish(folder, 'me/toy').revision}"
    first = download(spec)
    hub.fail("", "drop")
    assert download(spec) == first
    with pytest.raises(InputError, match="connection"):
        download("me/else")


def test_a_record_is_replaced_and_a_stale_one_ignored(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(manifest, "BUNDLED", tmp_path / "package/data")
    recipe = tmp_path / "tasks/eng.toml"
    recipe.parent.mkdir()
    recipe.write_text('seed = 1\n[published]\nrepo = "old/one"\n\n# kept\n[settings]\nsize = 8')
    for endings in (["s"], ["ed"]):
        stored = manifest.read_manifest(save_toy(manifest.BUNDLED / "eng", endings=endings, **BUNDLED))
        assert published(stored) is None
        assert main(["publish", "--namespace", "me"]) == 0
        head = hub.repositories["datasets", "me/morph-analogy-eng"].head
        record = {"repo": "me/morph-analogy-eng", "revision": head, "content_hash": stored["content_hash"]}
        assert published(stored) == record
        assert tomllib.loads(recipe.read_text()) == {"seed": 1, "settings": {"size": 8}, "published": record}
    assert "# kept" in recipe.read_text()


ROUND_TRIP = """
import json, sys
import datasets, mteb
from mteb_morph_analogy.cli import main

spec, model = sys.argv[1], "morph-analogy/char-ngrams"
assert main(["mteb", "run", "-m", model, "--dataset", spec, "-t", "MorphAnalogyFra", "--output-folder", "out"]) == 0
results = mteb.ResultCache("out").load_results([model]).model_results[0].task_results
mteb.get_model_meta(model).push_eval_results(cache=mteb.ResultCache("out"))
found = {
    result.task_name: [result.get_score(), datasets.load_dataset(**result.task.metadata.dataset)["test"].num_rows]
    for result in results
}
print(json.dumps(found))
"""


def test_round_trip_with_the_real_clients(hub, folder, tmp_path):
    """A user's dataset and a bundled one go up, run as tasks from there, and their results go on the model."""
    package = tmp_path / "mteb_morph_analogy"
    shutil.copytree(Path(mteb_morph_analogy.__file__).parent, package, ignore=shutil.ignore_patterns("data"))
    save_toy(package / "data/fra", language="fra", endings=["ing"], **BUNDLED)
    expected = {"MorphAnalogyFra": [evaluate(package / "data/fra", "char-ngrams").accuracy, 56]}
    done = publish(folder, "me/toy")
    for prefix, method in {
        "MorphAnalogy": "add",
        "MorphAnalogyCentroid": "centroid",
        "MorphContrast": "contrast",
    }.items():
        local = evaluate(folder, "char-ngrams", method)
        expected[f"{prefix}Eng-{done.content_hash[:12]}"] = [local.accuracy, local.questions]
    hub.commit("models", "morph-analogy/char-ngrams", {"README.md": b""})

    def python(code, *words):
        environment = hub.environment(tmp_path / "home") | {"PYTHONPATH": str(tmp_path)}
        command = [sys.executable, "-c", code, *words]
        return subprocess.run(command, env=environment, cwd=tmp_path, check=True, stdout=subprocess.PIPE).stdout

    python("from mteb_morph_analogy.cli import main; exit(main())", "publish", "--namespace", "me")
    shutil.rmtree(package / "data/fra/data")
    found = json.loads(python(ROUND_TRIP, f"me/toy@{done.revision}").splitlines()[-1])
    assert found == {name: pytest.approx(figures, abs=1e-6) for name, figures in expected.items()}

    pushed = hub.repositories["models", "morph-analogy/char-ngrams"].files
    for name, (score, _) in expected.items():
        for entry in yaml.safe_load(pushed[f".eval_results/{name}.yaml"]):
            files = hub.repositories["datasets", entry["dataset"]["id"]].commits[entry["dataset"]["revision"]]
            assert entry["dataset"]["task_id"] in [task["id"] for task in yaml.safe_load(files["eval.yaml"])["tasks"]]
            assert entry["value"] == pytest.approx(100 * score, abs=1e-3)
