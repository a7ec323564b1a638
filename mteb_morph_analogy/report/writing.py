"""Writing a report in the format that the path's ending names."""

from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.report.colours import model_colours
from mteb_morph_analogy.report.curves import by_frequency, by_layer
from mteb_morph_analogy.report.inputs import Input
from mteb_morph_analogy.report.latex import as_latex
from mteb_morph_analogy.report.model import Report, build_report
from mteb_morph_analogy.report.page import as_html
from mteb_morph_analogy.report.rankings import boards
from mteb_morph_analogy.report.text import as_csv, as_markdown
from mteb_morph_analogy.text.files import StrPath, refuse_existing, write_whole

_TEXTS: dict[str, Callable[[Report], str]] = {".html": as_html, ".md": as_markdown, ".tex": as_latex, ".csv": as_csv}
_PICTURES = (".svg", ".pdf", ".png")
_CHARTS = ("ranking", "layers", "frequency")


def write_report(
    inputs: Input | Iterable[Input],
    out: StrPath,
    overwrite: bool = False,
    *,
    languages: str | Iterable[str] | None = None,
    chart: str | None = None,
) -> Report:
    """Write a page (.html), its tables (.md, .tex, .csv) or a chart (.svg, .pdf, .png).

    An input is an mteb results folder or file, a file of `evaluate --json` output, what `evaluate` or `compare`
    returned, or a dataset. `languages` keeps only these. `chart` is "ranking" (the default), "layers" or "frequency".
    """
    ending = Path(out).suffix.lower()
    if ending not in (*_TEXTS, *_PICTURES):
        raise InputError(f"names no format; end it in one of {', '.join([*_TEXTS, *_PICTURES])}", out)
    if chart and (chart not in _CHARTS or ending not in _PICTURES):
        raise InputError(f"a chart is one of {', '.join(_CHARTS)}, in a file that ends in {', '.join(_PICTURES)}")
    if ending in _PICTURES and not find_spec("matplotlib"):
        raise InputError("charts need matplotlib; pip install 'mteb-morph-analogy[report]', or write .html")
    refuse_existing(out, overwrite)
    report = build_report(inputs, languages)
    content = _TEXTS[ending](report).encode() if ending in _TEXTS else _chart(report, chart or "ranking", ending[1:])
    with write_whole(out, overwrite) as draft:
        draft.write_bytes(content)
    return report


def _chart(report: Report, chart: str, kind: str) -> bytes:
    from mteb_morph_analogy.report.plots import line_chart, ranking_chart

    if not report.scores:
        raise InputError("a chart shows scores, but only datasets were given; add results, or write .html")
    if chart == "ranking":
        return ranking_chart(boards(report), model_colours(report), kind)
    if chart == "layers":
        charts = [curves for curves, _ in by_layer(report)]
        remedy = "score a model with --layer all"
    else:
        charts = [curves for board in boards(report) if (curves := by_frequency(board, board.sets[0]))]
        remedy = "only results on a generated dataset record word frequencies"
    if not charts:
        raise InputError(f"the results hold nothing for a chart of {chart}; {remedy}")
    return line_chart(charts, model_colours(report), kind)
