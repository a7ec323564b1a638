"""`morph-analogy generate`."""

import argparse
from dataclasses import fields
from typing import TYPE_CHECKING

from mteb_morph_analogy.cli.printing import print_table, spellings
from mteb_morph_analogy.cli.sources import add_source_arguments, given
from mteb_morph_analogy.errors import InputError

if TYPE_CHECKING:
    from mteb_morph_analogy.dataset.model import Dataset

_INDUCING = ("language", "corpus", "vectors", "encoders", "words", "large_list", "method", "max_tokens", "text_column")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder to write")
    parser.add_argument("--overwrite", action="store_true", help="replace earlier output")
    parser.add_argument("--license", metavar="ID", help="for the card, such as cc-by-4.0")
    parser.add_argument("--credit", metavar="TEXT", help="for the card: whose text or table this was made from")
    source = parser.add_argument_group("sources", "A corpus and vector files judge pairs; encoders only groups.")
    add_source_arguments(source)
    source.add_argument("--vectors", action="append", metavar="FILE", help="word2vec, GloVe, fastText .vec or .npz")
    source.add_argument("--encoder", action="append", dest="encoders", metavar="NAME", help="a model's name or folder")
    source.add_argument("--method", metavar="{paradigms,thesis}", help="default: paradigms")
    source.add_argument("--large-list", metavar="FILE", help="a frequency list, as evidence (default: wordfreq's)")
    source.add_argument("--pairs", metavar="FILE", help="instead, draw from a table of section, source and target")
    source.add_argument("--columns", metavar="NAMES", help="of that table, such as section,source,target,-")
    source.add_argument("--from", dest="earlier", metavar="DIR", help="instead, tune from a generated folder")

    tuning = parser.add_argument_group("tuning")
    many = {"nargs": "+", "action": "extend"}
    for flag, options in {
        "--rules": {
            **many,
            "metavar": "RULE",
            "help": "a rule suf::ly, a sense suf::er#fast, a relation walk:walked; a size as suf::ly=700",
        },
        "--kinds": {
            **many,
            "choices": ["suf", "pre", "inf", "alt", "circ", "irr"],
            "help": "choose only among these kinds of rule",
        },
        "--sections": {"type": int, "metavar": "K", "help": "how many to choose (default: up to 24)"},
        "--size": {"metavar": "N", "help": "pairs in each section, or `all` (default: up to 60)"},
        "--candidates": {"type": int, "metavar": "N", "help": "default: 30000, or a vector file's first 100000"},
        "--min-frequency": {
            "type": float,
            "metavar": "X",
            "help": "both words are at least this common (count or rank)",
        },
        "--max-frequency": {"type": float, "metavar": "X", "help": "both words are at most this common"},
        "--frequencies": {"metavar": "FILE", "help": "take counts from this frequency list"},
        "--bands": {"type": int, "metavar": "N", "help": "cut the questions into N equal bands of rising frequency"},
        "--band-size": {"type": int, "metavar": "M", "help": "questions drawn from each band (default: 3000)"},
        "--tags": {"metavar": "FILE", "help": "a word-to-tag table or CoNLL-U file"},
        "--pos": {**many, "metavar": "TAG", "help": "keep pairs whose first word has one of these tags"},
        "--typicality": {"choices": ["near", "far"], "help": "take the pairs nearest to or farthest from the centroid"},
        "--contrasts": {"action": "store_true", "default": None, "help": "draw them even without a corpus"},
        "--exclude": {"metavar": "FILE", "help": "keep out these words, with their forms, and these pairs"},
        "--seed": {"type": int, "metavar": "N", "help": "default: 0"},
    }.items():
        tuning.add_argument(flag, **options)  # type: ignore[arg-type]


def run(args: argparse.Namespace) -> None:
    from mteb_morph_analogy.drawing.tuning import Tuning
    from mteb_morph_analogy.generation import generate, induce, keep_induction
    from mteb_morph_analogy.text.files import refuse_existing

    tuning, inducing = given(args, *(field.name for field in fields(Tuning))), given(args, *_INDUCING)
    Tuning(**tuning)  # refused before the slow part, if at all
    refuse_existing(args.out, args.overwrite)
    writing = given(args, "out", "overwrite", "license", "credit")
    if args.pairs:
        if extra := sorted(inducing.keys() - {"language", "words"}):
            raise InputError(f"--pairs takes the place of induction, so leave out --{extra[0].replace('_', '-')}")
        return _print(
            generate(args.earlier, **given(args, "pairs", "columns"), **inducing, **writing, **tuning), args.out
        )
    if args.columns:
        raise InputError("--columns names the columns of the table that --pairs gives")
    if args.earlier and inducing:
        raise InputError("--from reuses a finished induction, so it takes tuning options only")
    if not args.earlier and not args.language:
        raise InputError("give --language with --corpus, --vectors, --encoder or --pairs; or give --from DIR")
    if args.earlier:
        return _print(generate(args.earlier, **writing, **tuning), args.out)
    induction = induce(**inducing, **given(args, "candidates", "seed"))
    tuning.pop("candidates", None)
    try:
        dataset = generate(induction, **writing, **tuning)
    except InputError as error:
        kept = keep_induction(induction, args.out)
        raise InputError(f"{error}. The slow part is kept: try again with --from {kept}") from None
    _print(dataset, args.out)


def _print(dataset: "Dataset", out: str) -> None:
    from mteb_morph_analogy.drawing.bands import band_means

    if bands := band_means(dataset):
        header = ["band", "questions", f"mean frequency ({dataset.info['frequency']})"]
        print_table(header, [(name, f"{count:,}", f"{mean:,.1f}") for name, (count, mean) in bands.items()])
    else:
        rows = [(len(s.pairs), s.name, spellings(s.pair_rules)) for s in dataset.sections]
        print_table(["pairs", "section", "spellings"], rows)
    if dataset.info["frequency"] == "rank":
        print("Frequencies are ranks, 1 for the commonest word; for counts, give --frequencies FILE.")
    for kind in ("paradigm", "contrast"):
        if reason := dataset.info.get(f"no_{kind}"):
            print(f"There is no {kind} task: {reason}.")
    print(
        f"Wrote {out}: {sum(s.size for s in dataset.sections):,} questions in "
        f"{len(dataset.sections)} section{'s' * (len(dataset.sections) > 1)}, {len(dataset.paradigms):,} paradigm "
        f"questions, {len(dataset.contrasts):,} contrasts, {len(dataset.vocabulary or ()):,} candidates"
    )
