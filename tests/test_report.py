"""The report: what it reads, what it averages, and that words stay text in every format."""

import base64
import csv
import hashlib
import html
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from host_toys import save_toy, toy_dataset, toy_vector
from markdown_it import MarkdownIt

from mteb_morph_analogy import InputError, Vectors, compare, evaluate, write_report
from mteb_morph_analogy.cli import main
from mteb_morph_analogy.dataset.model import Dataset, Pair, Relatedness, Section
from mteb_morph_analogy.report import baseline
from mteb_morph_analogy.report.means import mean
from mteb_morph_analogy.report.scores import as_score

HOSTILE = ["<script>alert(1)</script>", "=1+1", "a|b *c* [d](e)", r"$\frac$", "_x"]


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(baseline, "BUNDLED", tmp_path / "bundled")
    monkeypatch.setattr(baseline, "bundled_languages", lambda: [path.name for path in tmp_path.glob("bundled/*")])


def figures(model, language, accuracy, method="add", version="", **more):
    return {
        "method": method,
        "model": model,
        "dataset": language,
        "language": language,
        "content_hash": hashlib.sha256(f"{language}{version}".encode()).hexdigest(),
        "witness": False,
        "accuracy": accuracy,
        "interval": [accuracy - 0.03, accuracy + 0.04],
        "questions": 100,
        "coverage": 1.0,
        **more,
    }


def saved(*results, path="scores.json"):
    Path(path).write_text("\n".join(map(json.dumps, results)))
    return path


def vectors(dataset, name):
    return Vectors(dataset.vocabulary, np.array([toy_vector(word, name) for word in dataset.vocabulary], "f4"), name)


def rendered(inputs):
    """The Markdown's tables by heading, as a Markdown parser reads them."""
    write_report(inputs, "out.md", overwrite=True)
    page = MarkdownIt().enable("table").render(Path("out.md").read_text(encoding="utf-8"))
    tables = {}
    for title, table in re.findall(r"<h\d>(.*?)</h\d>.*?<table>(.*?)</table>", page, re.S):
        rows = [re.findall(r"<t[hd](?: .*?)?>(.*?)</t[hd]>", row) for row in table.split("<tr>")[1:]]
        assert not any("<" in cell for row in rows for cell in row)
        tables[title] = [[html.unescape(cell) for cell in row] for row in rows]
    return tables


def csv_rows(inputs):
    write_report(inputs, "out.csv", overwrite=True)
    with Path("out.csv").open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def test_contrasts_come_first_and_a_mean_is_over_one_set_of_datasets():
    path = saved(
        figures("wide", "eng", 0.2),
        figures("wide", "fra", 0.4, witness=True),
        figures("wide", "deu", 0.9),
        figures("two", "eng", 0.5),
        figures("two", "fra", 0.7),
        figures("one", "eng", 0.8),
        figures("one", "eng", 0.6, "contrast", chance=0.25),
    )
    tables = rendered(path)
    assert list(tables) == ["Contrast", "Analogy by offset", "Analogy by offset, by language"]
    assert tables["Contrast"] == [["Model", "eng"], ["one", "60.0 (57.0–64.0)"]]
    assert tables["Analogy by offset"] == [
        ["Model", "eng", "Mean of 2", "Mean of 3"],
        ["one", "80.0 (77.0–84.0)", "", ""],
        ["two", "50.0 (47.0–54.0)", "60.0 (57.9–62.8)", ""],
        ["wide", "20.0 (17.0–24.0)", "30.0* (27.9–32.8)", "50.0* (48.3–52.3)"],
    ]
    assert tables["Analogy by offset, by language"][-1] == ["fra", "70.0 (67.0–74.0)", "40.0* (37.0–44.0)"]
    text = Path("out.md").read_text(encoding="utf-8")
    assert "Mean of 2: eng, fra." in text and "Chance is 25%." in text and "No baseline for deu, eng, fra" in text


def test_versions_files_and_leaky_centroids_are_kept_apart():
    path = saved(
        figures("m", "eng", 0.2),
        figures("m", "eng", 0.4, version="2"),
        figures("m", None, 0.6, dataset="google"),
        figures("m", "eng", 0.5, "centroid"),
        figures("m", "eng", 0.9, "centroid", include_asked=True),
    )
    tables = rendered(path)
    header, row = tables["Analogy by offset"]
    assert len(tables) == 3 and [name.partition("@")[0] for name in header] == ["Model", "eng", "eng", "google"]
    assert sorted(cell[:4] for cell in row[1:]) == ["20.0", "40.0", "60.0"]


def test_runs_under_other_conditions_are_kept_apart():
    dataset = toy_dataset()
    words, model = list(dataset.vocabulary), vectors(dataset, "m")
    options = [{"limit": 20}, {"case_sensitive": True}, {"candidates": words[2:]}, {"candidates": words[:-2]}]
    results = [evaluate(dataset, model, **own) for own in (*options, {}, {"candidates": words[:1:-1]})]
    path = saved(*(result.to_dict() for result in results))
    assert {(row["dataset"].removeprefix(dataset.name), row["model"]) for row in csv_rows([path, dataset])} == {
        ("", "m"),
        ("", "char-ngrams"),
        (" (first 20 words)", "m"),
        (" (case-sensitive)", "m"),
        *((f" (candidates {result.candidates_hash[:8]})", "m") for result in results[2:4]),
    }
    assert results[2].candidates_hash == results[5].candidates_hash != results[3].candidates_hash
    header, _ = rendered(saved(figures("m", "eng", 0.2), figures("m", "fra", 0.4, limit=5)))["Analogy by offset"]
    assert header == ["Model", "eng", "fra (first 5 words)"]


def test_every_score_is_shown_whatever_each_model_was_run_on():
    random = np.random.default_rng(0)
    grid = [(model, code) for model in ("a", "b", "c", "char-ngrams") for code in ("eng", "fra", "deu", "spa")]
    for _ in range(40):
        chosen = random.choice(len(grid), random.integers(1, 12), replace=False)
        tables = rendered(saved(*(figures(*grid[i], (10 + 5 * i) / 100) for i in chosen)))
        cells = {cell for table in tables.values() for row in table for cell in row}
        assert {f"{10 + 5 * i}.0 ({7 + 5 * i}.0–{14 + 5 * i}.0)" for i in chosen} <= cells


def test_the_interval_of_a_mean_covers_the_truth():
    random, truth, spread = np.random.default_rng(0), np.array([0.3, 0.5, 0.8]), np.array([0.01, 0.03, 0.02])
    covered = 0
    for drawn in random.normal(truth, spread, (2000, 3)):
        own = [
            figures("m", "eng", x, interval=[x - 1.96 * s, x + 1.96 * s]) for x, s in zip(drawn, spread, strict=True)
        ]
        low, high = mean([as_score(entry, "") for entry in own]).interval
        covered += low < truth.mean() < high
    assert covered / 2000 == pytest.approx(0.95, abs=0.015)


def test_mteb_results_keep_unlisted_models_and_tell_revisions_apart():
    import mteb

    from mteb_morph_analogy import host

    dataset, tasks = toy_dataset(), host.tasks(save_toy("toy"))
    models = [host.as_model(vectors(dataset, salt), name="me/mine") for salt in "ab"]
    for model in (*models, mteb.get_model("morph-analogy/char-ngrams")):
        mteb.evaluate(model, tasks, cache=mteb.ResultCache("cache"), co2_tracker=False)
    saved({"task_name": "STS12", "scores": {"test": [{"main_score": 0.5}]}}, path="cache/STS12.json")

    again = saved(evaluate("toy", "char-ngrams").to_dict())
    rows = csv_rows(["cache", again])
    assert len(rows) == 9
    assert {row["model"]: float(row["score"]) for row in rows if row["task"] == "add"} == pytest.approx(
        {
            "char-ngrams": evaluate(dataset, "char-ngrams").accuracy,
            **{
                f"mine@{model.mteb_model_meta.revision[:8]}": evaluate(dataset, vectors(dataset, salt)).accuracy
                for model, salt in zip(models, "ab", strict=True)
            },
        },
        abs=1e-6,
    )


def test_the_baseline_is_computed_on_the_very_dataset():
    dataset = toy_dataset()
    result = evaluate(dataset, vectors(dataset, "m"), "centroid")
    expected = pytest.approx([evaluate(dataset, "char-ngrams", "centroid").accuracy], abs=1e-6)

    def baselines(*inputs):
        return [float(row["score"]) for row in csv_rows(inputs) if row["baseline"] == "True"]

    assert baselines(result, toy_dataset(endings=("s",))) == []
    assert baselines(result, dataset) == expected
    save_toy("bundled/eng")
    assert baselines(result) == expected


def test_an_outdated_bundled_dataset_is_named_by_its_hash():
    save_toy("bundled/eng")
    old = figures("m", "eng", 0.5)
    assert csv_rows(saved(old))[0]["dataset"] == f"eng@{old['content_hash'][:8]}"


def test_comparisons_and_correlations():
    dataset = toy_dataset()
    test = Relatedness("rated", [pair[:2] for pair in dataset.sections[0].pairs], range(8))
    comparison = compare(test, vectors(dataset, "a"), vectors(dataset, "b"))
    found = {row["model"]: float(row["score"]) for row in csv_rows(saved(comparison.to_dict()))}
    assert found == pytest.approx({"a": comparison.first.spearman, "b": comparison.second.spearman}, abs=1e-6)
    write_report(comparison, "page.html")
    assert "<h2>Relatedness</h2>" in Path("page.html").read_text(encoding="utf-8")


@pytest.fixture
def awkward():
    """A dataset with hostile and right-to-left words, and results of hostile models on it."""
    sections = [
        Section(HOSTILE[0], [Pair(word, word + "s") for word in HOSTILE], typicality=[0.5, 0.9, 0.6, -0.1, 0.7]),
        Section("suf::ים", [Pair("ספר", "ספרים"), Pair("כלב", "כלבים")], typicality=[0.8, 0.6]),
        Section("inf:123:م12و3", [Pair("كتب", "مكتوب"), Pair("فهم", "مفهوم")], typicality=[0.8, 0.6]),
    ]
    words = [word for section in sections for pair in section.pairs for word in pair[:2]]
    dataset = Dataset("=toy<i>", sections, "eng", words, np.arange(len(words), 0, -1.0))
    return [dataset, *(evaluate(dataset, vectors(dataset, name)) for name in HOSTILE)]


def test_names_stay_text_in_markdown_and_csv(awkward):
    tables = rendered(awkward)
    assert {row[0] for row in tables["Analogy by offset"][1:]} == {*HOSTILE, "char-ngrams (baseline)"}
    sections = tables["Sections of =toy&lt;i&gt;"]
    assert sections[1] == [HOSTILE[0], "5", "20", "0.40", "=1+1 : =1+1s", r"$\frac$ : $\frac$s"]
    assert {row["model"] for row in csv_rows(awkward)} == {*HOSTILE, "'=1+1", "char-ngrams"} - {"=1+1"}
    first = csv_rows(awkward[0])[0]
    assert (first["dataset"], first["nearest_pair"]) == ("'=toy<i>", "'=1+1 : =1+1s")


def test_the_page_is_self_contained_and_escaped(awkward):
    write_report(awkward, "page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert page.count("<script") == 1 and "<i>" not in page and "default-src 'none'" in page
    assert all(link.startswith("data:") for link in re.findall(r'(?:src|href)="(.*?)"', page))
    pictures = [ElementTree.fromstring(base64.b64decode(svg)) for svg in re.findall(r'base64,(.*?)"', page)]
    assert len(pictures) == 3 + len(awkward[0].sections)
    for chart in pictures[:3]:
        assert set(HOSTILE) <= {text.strip() for text in chart.itertext()}
    error = awkward[1].errors[0]
    assert html.escape(error.answered) in page.partition("Typical errors")[2].partition("Sections of")[0]


PROBE = """
const table = document.querySelector("table");
const click = (i) => {
  table.tHead.querySelectorAll("button")[i].click();
  return [...table.tBodies[0].rows].map((row) => row.cells[i].textContent);
};
const left = (word) =>
  [...document.querySelectorAll("h2 ~ .scroll bdi")].find((e) => e.textContent == word).getBoundingClientRect().left;
document.title = JSON.stringify({
  down: click(1), up: click(1), names: click(0),
  leftwards: [["ספר", "ספרים"], ["كتب", "مكتوب"], ["=1+1", "=1+1s"]].map(([a, b]) => left(a) > left(b)),
  pictures: [...document.images].every((image) => image.naturalWidth > 0),
});
"""


@pytest.mark.skipif(not (shutil.which("chromium") or os.environ.get("CI")), reason="needs Chromium")
def test_sorting_and_reading_order_in_a_browser(awkward, tmp_path):
    write_report(awkward, "page.html")
    probe = f"addEventListener('load', () => {{{PROBE}}})"
    allowed = f"script-src 'sha256-{base64.b64encode(hashlib.sha256(probe.encode()).digest()).decode()}'"
    page = Path("page.html").read_text(encoding="utf-8").replace("script-src", allowed)
    Path("probed.html").write_text(f"{page}<script>{probe}</script>", encoding="utf-8")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    flags += " disable-sync dump-dom" + " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["chromium", *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={tmp_path / 'profile'}"]
    dom = subprocess.check_output([*command, (tmp_path / "probed.html").as_uri()], encoding="utf-8", timeout=120)
    seen = json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))
    down, up = ([float(cell.split()[0]) for cell in seen[order]] for order in ("down", "up"))
    assert down == sorted(down, reverse=True) != up == sorted(down)
    assert set(HOSTILE) < set(seen["names"])
    assert seen["leftwards"] == [True, True, False] and seen["pictures"]


def test_the_command_prints_and_draws_without_mteb_or_torch():
    saved(replace(evaluate(save_toy("toy"), "char-ngrams", "contrast"), model="m\x1b[2J", witness=True).to_dict())
    code = (
        "import sys; from mteb_morph_analogy.cli import main;"
        "assert main(['report', 'scores.json', 'toy', '--out', 'chart.png']) == 0;"
        "assert not {'mteb', 'torch'} & set(sys.modules)"
    )
    out = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8")
    assert re.search(r"^m\ufffd\[2J +[\d.]+\* \(", out, re.M) and "char-ngrams (baseline)" in out and "suf::ed" in out
    assert Path("chart.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{}\n{"method": "add", "mod', "scores.json, line 2: is not valid JSON"),
        ("", "holds no result"),
        ('{"accuracy": 1}', "holds no result"),
        (json.dumps(figures("m", "eng", 0.5, interval="wide")), "damaged result (interval"),
        (json.dumps(figures("m", "eng", float("nan"))), "damaged result (accuracy"),
        (json.dumps([figures("m", "eng", 0.5), figures("m", "eng", 0.6)]), "two scores on eng"),
    ],
)
def test_bad_results_are_refused(content, message, capsys):
    Path("scores.json").write_text(content)
    assert main(["report", "scores.json", "--out", "page.html"]) == 1
    assert message in capsys.readouterr().err and not Path("page.html").exists()


def test_bad_requests_are_refused():
    path = saved(figures("m", "eng", 0.5))
    Path("empty").mkdir()
    Path("kept.md").write_text("mine")
    for inputs, out, message in [
        (path, "page.pdf", "names no format"),
        (path, "kept.md", "already exists"),
        ("empty", "page.md", "holds no results"),
        ("nowhere", "page.md", "no file or folder"),
        ([], "page.md", "nothing to report"),
        (toy_dataset(), "chart.png", "only datasets"),
    ]:
        with pytest.raises(InputError, match=message):
            write_report(inputs, out)
    assert Path("kept.md").read_text() == "mine"
