"""Tasks and benchmarks: their names in each edition, their metadata, and pickling."""

import importlib
import json
import pickle
import random
import shutil
import subprocess
import sys
from pathlib import Path

import mteb
import pytest
from host_toys import BUNDLED, save_toy, toy_dataset, with_paradigms

from mteb_morph_analogy import InputError, host
from mteb_morph_analogy.dataset import manifest, store
from mteb_morph_analogy.host import catalog
from mteb_morph_analogy.host.benchmarks import bundled_benchmarks
from mteb_morph_analogy.host.first_edition import retire_first_edition
from mteb_morph_analogy.host.task import WordTask, task_registry

RELEASED = Path(__file__).parent / "released"
NGRAMS = "morph-analogy/char-ngrams"


@pytest.fixture
def bundle(tmp_path, monkeypatch):
    """Registers three toy languages in place of the bundled ones, and gives their benchmarks."""
    others = {name: task for name, task in task_registry().items() if not issubclass(task, WordTask)}
    monkeypatch.setattr(importlib.import_module("mteb.get_tasks"), "_TASKS_REGISTRY", others)
    monkeypatch.setattr(importlib.import_module("mteb.benchmarks.get_benchmark"), "BENCHMARK_REGISTRY", {})
    aliases = {}
    monkeypatch.setattr(
        importlib.import_module("mteb.benchmarks.get_benchmark"), "_build_aliases_registry", lambda: aliases
    )
    monkeypatch.setattr(manifest, "BUNDLED", tmp_path / "bundled")

    def register(edition):
        for code in ("eng", "heb", "slv"):
            dataset = toy_dataset(language=code, contrasts=code != "heb", **BUNDLED | {"task_version": edition})
            store.save(with_paradigms(dataset) if edition > 1 else dataset, tmp_path / "bundled" / code)
        state = random.getstate()
        made = [task for code in manifest.bundled_languages() for task in catalog.bundled_tasks(code)]
        retire_first_edition(made)
        assert random.getstate() == state
        assert all(task.metadata.is_filled() for task in made)
        return {benchmark.name: benchmark for benchmark in bundled_benchmarks(made)}

    return register


def names(tasks):
    return [task.metadata.name for task in tasks]


def run(tasks, cache=None):
    return mteb.evaluate(mteb.get_model(NGRAMS), tasks, cache=cache, show_progress_bar=False, co2_tracker=False)


@pytest.mark.parametrize(("edition", "old", "new", "core"), [(1, "", None, 1), (2, ".v2", "", 1), (3, ".v3", ".v2", 2)])
def test_names_follow_the_manifests(bundle, edition, old, new, core):
    found = {name: names(benchmark) for name, benchmark in bundle(edition).items()}
    analogies = [f"MorphAnalogy{way}{code}{old}" for code in ("Eng", "Heb", "Slv") for way in ("", "Centroid")]
    paradigms = [] if new is None else [f"MorphParadigm{code}{new}" for code in ("Eng", "Heb", "Slv")]
    assert sorted(found.pop(f"MorphCore(v{core})")) == [f"MorphContrastEng{old}", f"MorphContrastSlv{old}", *paradigms]
    assert found == {
        f"MorphAnalogy(v{edition})": analogies[:4],
        f"MorphContrast(v{edition})": [f"MorphContrastEng{old}"],
        f"MorphAnalogy(Multilingual, v{edition})": analogies,
    }
    assert [mteb.get_task(name).metadata.n_samples["test"] for name in analogies[:2]] == [2 * 8 * 7, 16]


def test_first_edition_results_load_apart_from_those_of_a_name_without_its_version(bundle, tmp_path):
    current = bundle(2)["MorphContrast(v2)"]
    cache = mteb.ResultCache(shutil.copytree(RELEASED / "mteb", tmp_path / "cache"))
    (stored,) = cache.cache_path.rglob("MorphContrastEng.json")
    # This language had contrasts in the first edition, and has none now.
    stored.with_stem("MorphContrastHeb").write_text(stored.read_text().replace("ContrastEng", "ContrastHeb"))
    # And this one is not bundled any more.
    stored.with_stem("MorphContrastHin").write_text(stored.read_text().replace("ContrastEng", "ContrastHin"))
    old = mteb.TaskResult.from_disk(stored).get_score()
    assert current.get_score(cache.load_results([NGRAMS], current)).get(NGRAMS, {}).get("Mean(Task)") is None

    (new,) = run(mteb.get_tasks(["MorphContrastEng"]), cache).task_results
    assert new.task_name == "MorphContrastEng.v2" and new.get_score() != old
    results = cache.load_results([NGRAMS], include_remote=False)
    table = results.to_dataframe().set_index("task_name")[NGRAMS]
    assert [table[f"MorphContrast{code}"] for code in ("Eng", "Heb", "Hin")] == [old, old, old]
    assert (
        table["MorphContrastEng.v2"]
        == current.get_score(results)[NGRAMS]["Mean(Task)"]
        == pytest.approx(new.get_score(), abs=1e-6)
    )
    first = cache.load_results([NGRAMS], "MorphContrast(v1)", include_remote=False)
    assert sorted(first.task_names) == ["MorphContrastEng", "MorphContrastHeb"]


def test_the_first_edition_refuses_to_run_and_names_its_successor(bundle):
    bundle(2)
    for name in ("MorphContrast(v1)", "MorphAnalogy(v1)", "MorphAnalogy(Multilingual, v1)"):
        with pytest.raises(InputError, match=r"first edition.*MorphAnalogy\(v2\).*f44ed51"):
            run(mteb.get_benchmark(name))
    with pytest.raises(InputError, match="first edition"):
        run(mteb.get_task("MorphContrastHeb"))


@pytest.mark.parametrize(("coverage", "kept"), [(1, True), (0.5, False)])
def test_a_cached_score_that_counted_missing_words_wrong_is_computed_again(tmp_path, coverage, kept):
    task, cache = host.tasks(save_toy(tmp_path / "toy"))[-1], mteb.ResultCache(tmp_path / "cache")
    right = run(task, cache)[0].get_score()
    (path,) = cache.cache_path.rglob("MorphContrast*.json")
    stored = json.loads(path.read_text())
    del stored["scores"]["test"][0]["answers"]
    stored["scores"]["test"][0] |= {"coverage": coverage, "main_score": 0.123}
    path.write_text(json.dumps(stored))
    assert run(task, cache)[0].get_score() == pytest.approx(0.123 if kept else right, abs=1e-6)


@pytest.fixture
def own_tasks(tmp_path):
    (tmp_path / "ratings.tsv").write_text("walk\twalks\t9.5\nwalk\tjump\t4.5\ncook\tnull\t0.5\n")
    return [*host.tasks(save_toy(tmp_path / "toy")), *host.tasks(tmp_path / "ratings.tsv")]


def test_no_metadata_or_result_names_a_local_folder(own_tasks, tmp_path):
    run(own_tasks, mteb.ResultCache(tmp_path / "cache"))
    texts = [task.metadata.model_dump_json() for task in (*own_tasks, *host.tasks("eng"))]
    texts += [path.read_text() for path in (tmp_path / "cache").rglob("*.json*")]
    assert not [text for text in texts if str(tmp_path) in text or str(manifest.BUNDLED) in text]


def test_tasks_and_benchmarks_pickle_into_a_fresh_process(own_tasks, tmp_path):
    core = mteb.get_benchmark("MorphCore(v1)")
    assert type(pickle.loads(pickle.dumps(core.tasks[0]))) is task_registry()[core.tasks[0].metadata.name]
    (tmp_path / "tasks.pickle").write_bytes(pickle.dumps((own_tasks, core)))
    shutil.rmtree(tmp_path / "toy")
    code = f"""
import pickle
tasks, core = pickle.load(open({str(tmp_path / "tasks.pickle")!r}, "rb"))
import mteb
results = mteb.evaluate(mteb.get_model({NGRAMS!r}), tasks, cache=None, co2_tracker=False)
scores = [result.get_score() for result in results]
print([scores, core.tasks[-1].metadata.n_samples, mteb.get_task(tasks[0].metadata.name).method])"""
    expected = [[result.get_score() for result in run(own_tasks)], core.tasks[-1].metadata.n_samples, "add"]
    assert subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()[-1] == str(expected)


def test_choice_statistics_measure_words_and_count_repeated_questions(tmp_path):
    dataset = with_paradigms(toy_dataset())
    dataset.choices["paradigm"].append(dataset.paradigms[0])
    store.save(dataset, tmp_path / "toy")
    found = host.tasks(tmp_path / "toy")[-1].metadata.descriptive_stats["test"]
    assert [found[key] for key in ("num_samples", "unique_pairs", "num_words", "num_sections")] == [17, 16, 24, 2]
    assert found["text1_statistics"]["min_text_length"] == len("nan")
    assert found["candidates_labels_text_statistics"]["unique_texts"] == 24
