"""`morph-analogy compare`: `evaluate` for two models, on one dataset or several."""

import argparse

from mteb_morph_analogy.cli import evaluate
from mteb_morph_analogy.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("datasets", metavar="DATASET", nargs="+", help=evaluate.DATASET_HELP)
    evaluate.add_scoring_arguments(parser)
    parser.epilog = "Give two models, each with its own --name, --layer or --pooling."


def run(args: argparse.Namespace) -> None:
    if (count := len(args.models or [])) != 2:
        raise InputError(f"give two models, each with --model NAME or --vectors FILE; got {count}")
    args.dataset = args.datasets if len(args.datasets) > 1 else args.datasets[0]
    evaluate.run(args)
