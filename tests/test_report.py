"""The report: what it reads, what it averages, and that words stay text in every format."""

import csv
import hashlib
import html
import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from host_toys import save_toy, toy_dataset, toy_vector
from markdown_it import MarkdownIt
from report_toys import HOSTILE, awkward_inputs, bundle, needs, toy_language, toy_model

from mteb_morph_analogy import InputError, Vectors, compare, evaluate, write_report
from mteb_morph_analogy.cli import main
from mteb_morph_analogy.dataset.model import Relatedness
from mteb_morph_analogy.report import baseline
from mteb_morph_analogy.report.means import mean
from mteb_morph_analogy.report.scores import as_score
from mteb_morph_analogy.scoring.comparison import compare_answers


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bundle(monkeypatch, tmp_path / "bundled")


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


def csv_rows(inputs, sections=False, **options):
    write_report(inputs, "out.csv", overwrite=True, **options)
    with Path("out.csv").open(encoding="utf-8") as stream:
        return [row for row in csv.DictReader(stream) if bool(row["section"]) == sections]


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
    english = "Analogy by offset, English: eng"
    two, three = (f"Analogy by offset, {count} datasets other than the bundled ones" for count in (2, 3))
    assert list(tables) == ["Contrast, English: eng", three, two, english, "Analogy by offset by language"]
    assert tables[english][1:] == [
        ["one", "80.0 (77.0–84.0)", "+30.0, beyond noise"],
        ["two", "50.0 (47.0–54.0)", "+30.0, beyond noise"],
        ["wide", "20.0 (17.0–24.0)", ""],
    ]
    assert tables[two][1:] == [
        ["two", "60.0 (57.9–62.8)", ""],
        ["wide", "30.0† (27.9–32.8)", "witness, not ranked"],
        ["one", "not run", "has 1 of the 2 tasks"],
    ]
    french = ["French: fra", "40.0† (37.0–44.0)", "70.0 (67.0–74.0)", "not run"]
    assert french in tables["Analogy by offset by language"]
    text = Path("out.md").read_text(encoding="utf-8")
    assert "Chance is 25%." in text and "No baseline for deu, eng, fra" in text and "*" not in text


def test_a_witness_is_not_ranked_however_high_it_scores():
    path = saved(figures("w", "eng", 0.9, witness=True), figures("a", "eng", 0.52), figures("b", "eng", 0.5))
    (table,) = rendered(path).values()
    assert [(row[0], row[2]) for row in table[1:]] == [
        ("a", "+2.0, within noise"),
        ("b", ""),
        ("w", "witness, not ranked"),
    ]
    assert "a comes first" in Path("out.md").read_text(encoding="utf-8")


@pytest.fixture
def languages(monkeypatch, tmp_path):
    return bundle(monkeypatch, tmp_path / "bundled", toy_language("deu"), toy_language("heb"))


def core(dataset, *model, **options):
    vectors = toy_model(dataset, *model, **options)
    return [evaluate(dataset, vectors, method) for method in ("paradigm", "contrast")]


def test_morphcore_is_the_mean_of_its_tasks_and_earlier_data_stands_apart(languages):
    results = [result for dataset in languages for result in core(dataset, "m", 1.5)]
    earlier = saved(figures("m", "fra", 0.99, "contrast"), figures("m", "deu", 0.99, "contrast"))
    tables = rendered([*results, earlier])
    assert next(iter(tables)) == "MorphCore, all 2 languages"
    _, score, _, paradigm, contrast = tables["MorphCore, all 2 languages"][1]
    percents = [100 * result.accuracy for result in results]
    expected = [np.mean(percents), np.mean(percents[::2]), np.mean(percents[1::2])]
    assert [float(cell.split()[0]) for cell in (score, paradigm, contrast)] == pytest.approx(expected, abs=0.051)
    assert tables["Contrast, 2 datasets other than the bundled ones"][1][1].startswith("99.0")
    assert [row[0] for row in tables["MorphCore: the best model in each language"][1:3]] == ["German", "Hebrew"]


def test_the_paired_test_finds_a_lead_that_overlapping_intervals_hide(languages):
    """Two models share their noise, and one has less of it."""
    german = languages[0]
    first, second = (core(german, name, noise, seed="shared")[0] for name, noise in (("a", 1.6), ("b", 1.95)))
    lead, (low, high) = compare_answers(german, "paradigm", first.answers, second.answers)
    assert rendered([first, second])["Paradigm, German"][1][2] == f"{100 * lead:+.1f}, beyond noise"
    assert f"interval {100 * low:.1f} to {100 * high:.1f}" in Path("out.md").read_text(encoding="utf-8")
    without = [replace(result, answers=None) for result in (first, second)]
    assert rendered(without)["Paradigm, German"][1][2] == f"{100 * lead:+.1f}, within noise"
    with pytest.raises(InputError, match="not to its dataset's questions"):
        rendered([first, replace(second, answers=second.answers[1:])])


def test_equal_models_are_seldom_told_apart(languages):
    for dataset in languages:
        baseline.write_baseline(dataset.language)
    verdicts = []
    for seed in range(20):
        results = [r for dataset in languages for name in "ab" for r in core(dataset, f"{name}{seed}", 1.5)]
        verdicts.append(rendered(results)["MorphCore, all 2 languages"][1][2])
    assert sum("beyond" in verdict for verdict in verdicts) <= 3


def test_phenomena_pool_their_sections(languages):
    results = [result for dataset in languages for result in core(dataset, "m", 0.8, "past")]
    rows = {row[0]: row for row in rendered(results)["MorphCore by phenomenon"][1:]}
    for phenomenon in ("case", "number", "tense"):
        own = [s.accuracy for result in results for s in result.sections if s.phenomenon == phenomenon]
        assert float(rows[phenomenon][2].split()[0]) == pytest.approx(100 * np.mean(own), abs=0.051)


def test_csv_has_a_row_for_each_section_of_the_chosen_languages(languages):
    results = [result for dataset in languages for result in core(dataset, "m", 1.5)]
    rows = csv_rows(results, sections=True, languages="he")
    assert {row["language"] for row in rows} == {"heb"}
    own = [row for row in rows if (row["model"], row["task"]) == ("m", "paradigm")]
    found = [(row["section"], row["gloss"], row["phenomenon"], float(row["score"])) for row in own]
    assert found == [(s.name, s.gloss, s.phenomenon, s.accuracy) for s in results[2].sections]
    with pytest.raises(InputError, match="nothing given is in fra; the inputs are in deu, heb"):
        csv_rows(results, languages=["de", "fr"])


def test_layers_make_a_curve_and_only_the_last_is_ranked():
    path = saved(*(figures("m", "eng", value, layer=layer) for layer, value in enumerate([0.3, 0.8, 0.5])))
    ranking, curve = rendered(path).values()
    assert [row[:2] for row in ranking[1:]] == [["m, layer 2", "50.0 (47.0–54.0)"]]
    assert [(layer, score[:4]) for layer, score in curve[1:]] == [("0", "30.0"), ("1", "80.0"), ("2", "50.0")]
    assert [row["layer"] for row in csv_rows(path)] == ["1", "2", "0"]
    write_report(path, "page.html")
    (points,) = re.findall(r'<polyline .*?points="(.*?)"', Path("page.html").read_text(encoding="utf-8"))
    assert [float(point.split(",")[1]) for point in points.split()] == [180, 10, 112]
    write_report(path, "layers.svg", chart="layers")
    assert "by layer" in Path("layers.svg").read_text(encoding="utf-8")


def test_mtebs_experiments_are_layers_of_one_model_unless_other_options_differ():
    for number, options in enumerate([{"layer": 0}, {"layer": 1}, {"layer": 2}, {"layer": 2, "pooling": "cls"}]):
        folder = Path("results/me__m", "a" * 40, "experiments", str(number))
        folder.mkdir(parents=True)
        meta = {"name": "me/m", "experiment_kwargs": options, "loader_kwargs": {"model_kwargs": {"dtype": "bfloat16"}}}
        saved(meta, path=folder / "model_meta.json")
        scores = {"test": [figures("m", "eng", 0.2 + number / 10, layer=options["layer"])]}
        saved({"task_name": "MorphAnalogyEng", "scores": scores}, path=folder / "MorphAnalogyEng.json")
    ranking, curve = rendered("results").values()
    assert [row[0] for row in ranking[1:]] == ["m@aaaaaaaa, pooling=cls, layer 2", "m@aaaaaaaa, layer 2"]
    assert len(curve) == 4 and "Run in bfloat16: m" in Path("out.md").read_text(encoding="utf-8")


def test_versions_files_and_leaky_centroids_are_kept_apart():
    path = saved(
        figures("m", "eng", 0.2),
        figures("m", "eng", 0.4, version="2"),
        figures("m", None, 0.6, dataset="google"),
        figures("m", "eng", 0.5, "centroid"),
        figures("m", "eng", 0.9, "centroid", include_asked=True),
    )
    tables = rendered(path)
    assert sorted(table[1][1][:4] for table in tables.values()) == ["20.0", "40.0", "50.0", "60.0", "90.0"]


def test_runs_under_other_conditions_are_kept_apart():
    dataset = toy_dataset()
    words, model = list(dataset.vocabulary), vectors(dataset, "m")
    model = model.take(np.random.default_rng(0).permutation(len(words)).tolist())
    options = [{"limit": 50}, {"case_sensitive": True}, {"candidates": words[2:]}, {"candidates": words[:-2]}]
    results = [evaluate(dataset, model, **own) for own in (*options, {}, {"candidates": words[:1:-1]})]
    path = saved(*(result.to_dict() for result in results))
    assert {(row["dataset"].removeprefix(dataset.name), row["model"]) for row in csv_rows([path, dataset])} == {
        ("", "m"),
        ("", "char-ngrams"),
        (" (first 50 words)", "m"),
        (" (case-sensitive)", "m"),
        *((f" (candidates {result.candidates_hash[:8]})", "m") for result in results[2:4]),
    }
    assert results[2].candidates_hash == results[5].candidates_hash != results[3].candidates_hash
    tables = rendered(saved(figures("m", "eng", 0.2), figures("m", "fra", 0.4, limit=5)))
    assert list(tables) == ["Analogy by offset, English: eng", "Analogy by offset, French: fra (first 5 words)"]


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


def test_the_shipped_baseline_is_used_only_on_its_own_data(languages, monkeypatch, tmp_path):
    def baselines(dataset):
        rows = csv_rows(evaluate(dataset, toy_model(dataset, "m", 1.0), "add"))
        return [float(row["score"]) for row in rows if row["baseline"] == "True"]

    shipped = baseline.write_baseline("deu").read_bytes()
    assert baseline.write_baseline("deu").read_bytes() == shipped
    with monkeypatch.context() as patch:
        patch.setattr(baseline, "evaluate", None)
        assert baselines(languages[0]) == pytest.approx([evaluate(languages[0], "char-ngrams").accuracy], abs=1e-6)
    (rebuilt,) = bundle(monkeypatch, tmp_path / "bundled", toy_language("deu", stems=12))
    assert baselines(rebuilt) == pytest.approx([evaluate(rebuilt, "char-ngrams").accuracy], abs=1e-6)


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
    return awkward_inputs()


def test_names_stay_text_in_markdown_and_csv(awkward):
    tables = rendered(awkward)
    assert {row[0] for row in tables["Analogy by offset, English: =toy&lt;i&gt;"][1:]} == {
        *HOSTILE,
        "char-ngrams (baseline)",
    }
    sections = tables["Sections of English: =toy&lt;i&gt;"]
    assert sections[1] == [HOSTILE[0], "5", "20", "0.40", "=1+1 : =1+1s", r"$\frac$ : $\frac$s"]
    assert {row["model"] for row in csv_rows(awkward)} == {*HOSTILE, "'=1+1", "char-ngrams"} - {"=1+1"}
    first = csv_rows(awkward[0], sections=True)[0]
    assert (first["dataset"], first["nearest_pair"]) == ("'=toy<i>", "'=1+1 : =1+1s")


def test_charts_have_a_papers_width_and_keep_names_as_text(awkward):
    for chart in ("ranking", "frequency"):
        write_report(awkward, f"{chart}.svg", chart=chart)
        picture = ElementTree.parse(f"{chart}.svg").getroot()
        assert set(HOSTILE) <= {text.strip() for text in picture.itertext()}
        assert float(picture.get("width").removesuffix("pt")) / 72 * 2.54 == pytest.approx(16, abs=0.01)
    for name in ("one.pdf", "two.pdf"):
        write_report(awkward, name)
    assert Path("one.pdf").read_bytes() == Path("two.pdf").read_bytes() and b"Type3" not in Path("one.pdf").read_bytes()


@needs("lualatex")
@pytest.mark.parametrize("engine", ["pdflatex", "lualatex"])
def test_the_latex_compiles_and_names_stay_text(awkward, engine):
    names = [r"\input{secret}", "[a]%#&~^{", "*b--c", 'd"e`f', "mō–del", "😀"]
    Path("secret.tex").write_text("LEAKED")
    write_report([*awkward, saved(*(figures(name, "deu", 0.5, "mul") for name in names))], "tables.tex")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "tables.tex"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", timeout=300)
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout[-2000:]
    text = subprocess.check_output(["pdftotext", "tables.pdf", "-"], encoding="utf-8")
    assert [name for name in (*HOSTILE, *names[:4]) if name not in text] == [] and "LEAKED" not in text
    assert ("ספרים" if engine == "lualatex" else "[U+05E1]") in text


def test_the_command_prints_and_draws_without_mteb_or_torch():
    saved(replace(evaluate(save_toy("toy"), "char-ngrams", "contrast"), model="m\x1b[2J", witness=True).to_dict())
    code = (
        "import sys; from mteb_morph_analogy.cli import main;"
        "assert main(['report', 'scores.json', 'toy', '--out', 'chart.png']) == 0;"
        "assert not {'mteb', 'torch'} & set(sys.modules)"
    )
    out = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8")
    assert re.search(r"^m\ufffd\[2J +[\d.]+† \(", out, re.M) and "char-ngrams (baseline)" in out and "suf::ed" in out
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
        (path, "page.doc", "names no format"),
        (path, "kept.md", "already exists"),
        ("empty", "page.md", "holds no results"),
        ("nowhere", "page.md", "no file or folder"),
        ([], "page.md", "nothing to report"),
        (toy_dataset(), "chart.png", "only datasets"),
    ]:
        with pytest.raises(InputError, match=message):
            write_report(inputs, out)
    for out, message in [("chart.svg", "--layer all"), ("page.html", "a chart is one of")]:
        with pytest.raises(InputError, match=message):
            write_report(path, out, chart="layers")
    assert Path("kept.md").read_text() == "mine"
