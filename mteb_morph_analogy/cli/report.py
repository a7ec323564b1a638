"""`morph-analogy report`."""

import argparse
from textwrap import fill

from mteb_morph_analogy.cli.printing import print_table
from mteb_morph_analogy.errors import InputError

_WIDTH = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="an mteb results folder, `evaluate --json` output, or a dataset")
    add("--language", nargs="+", action="extend", metavar="CODE", help="report only on these languages")
    add("--out", metavar="FILE", help="write a page (.html), tables (.md, .tex, .csv) or a chart (.svg, .pdf, .png)")
    add("--chart", choices=["ranking", "layers", "frequency"], help="which chart to write (default: ranking)")
    add("--overwrite", action="store_true", help="replace earlier output")


def run(args: argparse.Namespace) -> None:
    from mteb_morph_analogy.report.grids import LEGEND
    from mteb_morph_analogy.report.model import build_report
    from mteb_morph_analogy.report.summary import summary
    from mteb_morph_analogy.report.writing import write_report

    languages = [code for given in args.language or () for code in given.split(",") if code]
    if args.out is not None:
        report = write_report(args.inputs, args.out, args.overwrite, languages=languages, chart=args.chart)
    elif args.chart:
        raise InputError("--chart needs a file to write; add --out chart.pdf")
    else:
        report = build_report(args.inputs, languages)
    for grid in summary(report):
        header, *rows = grid.texts()
        print(grid.title, *[_filled(grid.about)] * bool(grid.about), sep="\n")
        if grid.wide:
            header = _numbered(header, grid.labels)
        print_table(header, rows)
        print(*(_filled(note) + "\n" for note in grid.notes), sep="")
    if report.scores:
        print(_filled(LEGEND))
    if args.out:
        print(f"Wrote {args.out}")


def _numbered(header: list[str], first: int) -> list[str]:
    """Print a key to the models, and give a header with their numbers: their names would not fit a terminal."""
    numbers = [f"[{number}]" for number in range(1, len(header) - first + 1)]
    key = (f"{number}\xa0{model}" for number, model in zip(numbers, header[first:], strict=True))
    print(_filled("  ".join(key)))
    return [*header[:first], *numbers]


def _filled(text: str) -> str:
    return fill(text, _WIDTH, break_on_hyphens=False)
