"""`morph-analogy evaluate`."""

import argparse
import json
from pathlib import Path
from typing import Any

from mteb_morph_analogy.cli.columns import add_columns
from mteb_morph_analogy.cli.model_options import add_layer_arguments
from mteb_morph_analogy.cli.scores import print_comparison, print_layers, print_result
from mteb_morph_analogy.errors import InputError

DATASET_HELP = "a bundled language, a folder, a Hub id, or a file of questions or ratings"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dataset", metavar="DATASET", help=DATASET_HELP)
    add_scoring_arguments(parser, ", `all` scores each")
    parser.epilog = "Give one model, or two for a paired comparison, each with its own --name, --layer or --pooling."


def add_scoring_arguments(parser: argparse.ArgumentParser, layer_help: str = "") -> None:
    add = parser.add_argument
    add("--model", dest="models", action="append", metavar="NAME", help="NAME[@REVISION], a folder, or char-ngrams")
    add("--vectors", dest="models", action="append", type=Path, metavar="FILE", help="a word2vec, GloVe or .vec file")
    add("--name", action="append", help="what to call the model in the result")
    add_layer_arguments(parser, layer_help, action="append")
    add("--method", type=str.lower, metavar="M", help="add (the default), mul, centroid, lrcos, paradigm or contrast")
    add("--json", action="store_true", help="print one JSON object")
    add_columns(parser)
    add("--candidates", metavar="FILE", help="a list of the words that may be answers")
    add("--limit", type=int, metavar="N", help="use the model's first N words (300,000 if no candidates are fixed)")
    add("--language", metavar="L", help="the language of a file, which matters for the Turkish i")
    add("--case-sensitive", action="store_true", help="match words only in the same letter case")
    add("--include-asked", action="store_true", help="put the asked pair in the centroid, though the answer leaks")
    add("--controls", action="store_true", help="also answer in ways that should not work as well")


def run(args: argparse.Namespace) -> None:
    models = args.models or []
    if len(models) not in (1, 2):
        raise InputError(f"give --model NAME or --vectors FILE once, or twice to compare; got {len(models)} models")
    for model in models:
        if isinstance(model, Path) and not model.is_file():
            raise InputError("is not a file; give a vector file, or an encoder with --model", model)
    from mteb_morph_analogy.evaluation import compare, evaluate

    names = ("method", "columns", "candidates", "limit", "language", "case_sensitive", "include_asked", "controls")
    options = {name: getattr(args, name) for name in names}
    options |= {name: _for_each(models, name, getattr(args, name)) for name in ("name", "layer", "pooling")}
    figures: Any
    if options["layer"] == "all":
        figures = [result.to_dict() for result in evaluate(args.dataset, models[0], **options)]
    elif len(models) == 1:
        figures = evaluate(args.dataset, models[0], **options).to_dict()
    else:
        figures = compare(args.dataset, models[0], models[1], **options).to_dict()
    if args.json:
        print(json.dumps(figures))
    elif options["layer"] == "all":
        print_layers(figures)
    elif len(models) == 1:
        print_result(figures)
    else:
        print_comparison(figures)


def _for_each(models: list[Any], option: str, values: list[Any] | None) -> Any:
    """An option's value for one model, or its pair for two. A single layer or pooling goes to each --model."""
    if values is None:
        return None
    if len(values) == len(models):
        return values[0] if len(models) == 1 else tuple(values)
    if len(values) > 1 or option == "name":
        raise InputError(f"give --{option} once for each model; got {len(values)} for {len(models)}")
    only_files = all(isinstance(model, Path) for model in models)
    return tuple(None if isinstance(model, Path) and not only_files else values[0] for model in models)
