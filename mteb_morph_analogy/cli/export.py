"""`morph-analogy export`."""

import argparse

from mteb_morph_analogy.cli.columns import add_columns

_FORMATS = {
    "hub": "a Hub dataset folder, without the induction",
    "google": "four words a line under `: section` lines, for gensim",
    "centroid": "the same, with each section's most typical pair shown in every question",
    "bats": "a folder with a file of pairs for each section",
    "pairs": "a table of section, source, target, rule and the section's description",
    "contrast": "the contrast questions, as a table to read",
    "paradigm": "the paradigm questions, as a table to read",
    "words": "the candidate answers, a word a line",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dataset", metavar="DATASET", help="a bundled language, folder, Hub id or analogy file")
    described = "; ".join(f"{name}: {summary}" for name, summary in _FORMATS.items())
    parser.add_argument("--format", required=True, type=str.lower, metavar="FORMAT", help=described)
    parser.add_argument("--out", required=True, metavar="PATH", help="the file or folder to write")
    add_columns(parser)
    parser.add_argument("--overwrite", action="store_true", help="replace earlier output")


def run(args: argparse.Namespace) -> None:
    from mteb_morph_analogy.interchange.export import export
    from mteb_morph_analogy.loading import load_dataset
    from mteb_morph_analogy.text.files import refuse_existing

    refuse_existing(args.out, args.overwrite)
    dataset = load_dataset(args.dataset, args.columns)
    export(dataset, args.format, args.out, args.overwrite)
    print(f"Wrote {args.out}")
    if skipped := dataset.info.get("skipped"):
        print(f"Left out {len(skipped):,} unusable or repeated lines of the input; the first is line {skipped[0]}")
