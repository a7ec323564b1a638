"""`morph-analogy report`."""

import argparse
from textwrap import fill

from mteb_morph_analogy.cli.printing import print_table

_WIDTH = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="an mteb results folder, `evaluate --json` output, or a dataset")
    add("--out", metavar="PAGE", help="also write a page (.html), its tables (.md, .csv) or its first chart (.png)")
    add("--overwrite", action="store_true", help="replace earlier output")


def run(args: argparse.Namespace) -> None:
    from mteb_morph_analogy.report.model import build_report
    from mteb_morph_analogy.report.tables import LEGEND, cell_text, summary
    from mteb_morph_analogy.report.writing import write_report

    report = build_report(args.inputs) if args.out is None else write_report(args.inputs, args.out, args.overwrite)
    for table in summary(report):
        print(table.title)
        print_table(list(map(cell_text, table.header)), (list(map(cell_text, row)) for row in table.rows))
        print(*(fill(note, _WIDTH) + "\n" for note in table.notes), sep="")
    if report.scores:
        print(fill(LEGEND, _WIDTH))
    if args.out:
        print(f"Wrote {args.out}")
