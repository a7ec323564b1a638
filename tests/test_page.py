"""The report's page, as its reader meets it in a browser and on paper."""

import base64
import hashlib
import html
import json
import os
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from report_toys import HOSTILE, awkward_inputs, bundle, needs, relation_of, toy_language, toy_model

from mteb_morph_analogy import evaluate, write_report
from mteb_morph_analogy.dataset.model import Description

pytestmark = pytest.mark.usefixtures("in_tmp_path")
MODELS = [f"paraphrase-multilingual-model-L{number}-v2" for number in range(15)]


def chromium(*arguments):
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    flags += " disable-sync" + " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["chromium", *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={Path('profile').resolve()}"]
    return subprocess.check_output([*command, *arguments], encoding="utf-8", timeout=180, stderr=subprocess.DEVNULL)


def probed(body):
    """What a function of this body returns, in the page as it lies in frames of a laptop's and a phone's width."""
    probe = f"addEventListener('load', () => parent.postMessage([innerWidth, (() => {{{body}}})()], '*'))"
    allowed = f"script-src 'sha256-{base64.b64encode(hashlib.sha256(probe.encode()).digest()).decode()}'"
    page = Path("page.html").read_text(encoding="utf-8").replace("script-src", allowed, 1)
    Path("probed.html").write_text(f"{page}<script>{probe}</script>", encoding="utf-8")
    gather = (
        "const seen = {}; onmessage = ({data}) => { seen[data[0]] = data[1]; document.title = JSON.stringify(seen) }"
    )
    frames = "".join(f'<iframe src="probed.html" width="{width}" height="700"></iframe>' for width in (1280, 375))
    Path("frames.html").write_text(f'<meta charset="utf-8"><script>{gather}</script>{frames}')
    dom = chromium("--dump-dom", "--virtual-time-budget=5000", Path("frames.html").resolve().as_uri())
    seen = json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))
    return seen["1280"], seen["375"]


@pytest.fixture
def leaderboard(monkeypatch, tmp_path):
    """More models than fit one table. The first is much the best, but blind to the past; the last lacks Hebrew."""
    results = []
    for dataset in bundle(monkeypatch, tmp_path / "bundled", toy_language("deu"), toy_language("heb")):
        for number, name in enumerate(MODELS[: -1 if dataset.language == "heb" else None]):
            model = toy_model(dataset, name, *((3.0,) if number else (0.9, "past")))
            results += [evaluate(dataset, model, method) for method in ("paradigm", "contrast")]
    write_report(results, "page.html")
    return results


def test_the_page_is_self_contained_and_escaped():
    dataset, *results = awkward_inputs()
    gloss = Description("<i>gloss", "<i>", "<i>phenomenon")
    described = replace(dataset, descriptions={section.name: gloss for section in dataset.sections})
    results.append(replace(evaluate(described, "char-ngrams"), model='"><i>'))
    write_report([described, *results], "page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert page.count("<script") == 1 and "<i>" not in page and "default-src 'none'" in page
    assert "&lt;i&gt;gloss" in page and "&lt;i&gt;phenomenon" in page
    assert all(link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="(.*?)"', page))


def test_a_datasets_page_has_all_its_pairs_and_each_kind_of_question():
    dataset = toy_language("deu")
    write_report(dataset, "page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert all(f"{pair.source} : {pair.target}<" in page for section in dataset.sections for pair in section.pairs)
    assert all(f"{kind}: a sample" in page for kind in ("Paradigm", "Contrast", "Analogy by offset"))
    asked = re.findall(r'(\w+) : (\w+) :: (\w+) : \?</span><td><span class="words">(\w+)', page)
    assert len(asked) == 12 + 4 and all(d[:3] == c and relation_of(d) == relation_of(b) for a, b, c, d in asked)


READER = """
const all = (selector, root = document) => [...root.querySelectorAll(selector)].filter((e) => e.checkVisibility());
const texts = (...args) => all(...args).map((e) => e.textContent.trim());
const page = document.documentElement, overflow = [page.scrollWidth - page.clientWidth];
const first = texts("h2")[0];
all("nav a").find((link) => link.textContent == "Hebrew").click();
overflow.push(page.scrollWidth - page.clientWidth);
const closed = texts(".errors li");
const section = all(".sections summary").find((e) => e.textContent.includes("past of verbs"));
section.click();
const box = section.closest(".scroll");
box.scrollLeft = 200;
const colours = {};
for (const e of document.querySelectorAll(".model"))
  (colours[e.textContent] ??= new Set()).add(getComputedStyle(e).getPropertyValue("--model"));
return {
  first, overflow, closed, opened: texts(".errors li"), title: texts("h1"), verdict: texts(".verdict")[0],
  last: texts(".ranking tbody").at(-1), weakest: texts("li", all(".card")[0]), scrolled: box.scrollLeft,
  stays: section.closest("th").getBoundingClientRect().left - box.getBoundingClientRect().left,
  colours: Object.values(colours).map((own) => [...own]),
};
"""


@needs("chromium")
def test_a_reader_finds_the_best_model_of_a_language_and_its_errors(leaderboard):
    laptop, phone = probed(READER)
    for seen in (laptop, phone):
        assert seen["first"] == "MorphCore, all 2 languages" and seen["title"] == ["Hebrew"]
        assert seen["verdict"].startswith(f"{MODELS[0]} comes first") and "beyond noise" in seen["verdict"]
        assert MODELS[-1] in seen["last"] and "not run" in seen["last"]
        assert "past of verbs" in seen["weakest"][0] and ["Error:" in entry for entry in seen["weakest"]] == [True] * 3
        assert not seen["closed"] and seen["opened"][0].startswith(MODELS[0])
        assert seen["overflow"] == [0, 0] and abs(seen["stays"]) < 1
        assert len({colour for (colour,) in seen["colours"]}) == len(MODELS) + 1
    assert laptop["scrolled"] == 0 < phone["scrolled"]


@needs("chromium")
def test_print_keeps_every_column(leaderboard):
    chromium(
        "--print-to-pdf=page.pdf", "--no-pdf-header-footer", Path("page.html").resolve().as_uri() + "#language-deu"
    )
    text = subprocess.check_output(["pdftotext", "-layout", "page.pdf", "-"], encoding="utf-8")
    rows = re.findall(r"plural of nouns\D+40((?: +\d+\.\d)+)", text.partition("Paradigm: the sections")[2])
    german = [result for result in leaderboard if result.language == "deu"]
    scores = [f"{100 * result.sections[0].accuracy:.1f}" for result in german]
    printed = " ".join(rows).split()
    assert len(printed) == len(scores) + 2 and set(scores) <= set(printed) and "Hebrew" not in text


SORTER = """
const table = document.querySelector("table");
const click = (i) => {
  table.tHead.querySelectorAll("button")[i].click();
  return [...table.tBodies].map((body) => body.rows[0].cells[i].textContent.trim());
};
const find = (root, selector, text) =>
  [...root.querySelectorAll(selector)].find((e) => e.textContent == text && e.checkVisibility());
const left = (root, word) => find(root, "bdi", word).getBoundingClientRect().left;
const pair = (a, b) => find(document, ".words", `${a} : ${b}`);
const rule = [...document.querySelectorAll("[title^=inf]")].find((e) => e.checkVisibility());
return {
  down: click(1), up: click(1), names: click(0), rule: [rule.textContent, left(rule, "123") < left(rule, "م12و3")],
  leftwards: [["ספר", "ספרים"], ["كتب", "مكتوب"]].map(([a, b]) => left(pair(a, b), a) > left(pair(a, b), b)),
};
"""


@needs("chromium")
def test_sorting_and_reading_order():
    write_report(awkward_inputs(), "page.html")
    seen, _ = probed(SORTER)
    down, up = ([float(cell.split()[0]) for cell in seen[order]] for order in ("down", "up"))
    assert down == sorted(down, reverse=True) != up == sorted(down)
    assert set(HOSTILE) < set(seen["names"])
    assert seen["leftwards"] == [True, True] and seen["rule"] == ["pattern 123 becomes م12و3", True]
