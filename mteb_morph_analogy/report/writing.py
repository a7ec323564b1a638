"""Writing a report in the format that the path's ending names."""

from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.report.inputs import Input
from mteb_morph_analogy.report.model import Report, build_report, by_dataset
from mteb_morph_analogy.report.text import as_csv, as_markdown
from mteb_morph_analogy.text.files import StrPath, refuse_existing, write_whole


def write_report(inputs: Input | Iterable[Input], out: StrPath, overwrite: bool = False) -> Report:
    """Write a page (.html), its tables (.md, .csv) or its first chart (.png).

    An input is an mteb results folder or file, a file of `evaluate --json` output, what `evaluate` or `compare`
    returned, or a dataset.
    """
    ending = Path(out).suffix.lower()
    if ending not in _FORMATS:
        raise InputError(f"names no format; end it in one of {', '.join(_FORMATS)}", out)
    if ending in (".html", ".png") and not find_spec("matplotlib"):
        raise InputError("charts need matplotlib; pip install 'mteb-morph-analogy[report]', or write .md or .csv")
    refuse_existing(out, overwrite)
    report = build_report(inputs)
    content = _FORMATS[ending](report)
    with write_whole(out, overwrite) as draft:
        draft.write_bytes(content)
    return report


def _page(report: Report) -> bytes:
    from mteb_morph_analogy.report.page import as_html

    return as_html(report).encode()


def _chart(report: Report) -> bytes:
    from mteb_morph_analogy.report.plots import overview

    if not report.scores:
        raise InputError("the chart shows scores, but only datasets were given; add results, or write .html")
    return overview(next(iter(by_dataset(report.scores).values())), "png")


_FORMATS = {
    ".html": _page,
    ".md": lambda report: as_markdown(report).encode(),
    ".csv": lambda report: as_csv(report).encode(),
    ".png": _chart,
}
