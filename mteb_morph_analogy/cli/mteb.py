"""`morph-analogy mteb`: the mteb command, and more options for `run`."""

import argparse
from functools import partial

from mteb_morph_analogy.cli.columns import add_columns
from mteb_morph_analogy.cli.model_options import add_layer_arguments
from mteb_morph_analogy.errors import InputError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(usage=argparse.SUPPRESS, add_help=False, allow_abbrev=False)
    ours = parser.add_argument_group("options that morph-analogy adds to mteb's")
    ours.add_argument(
        "--dataset",
        nargs="+",
        action="extend",
        default=[],
        help="run the tasks of a bundled language, a generated folder, a Hub id (OWNER/NAME@REVISION), "
        "or an analogy, relatedness or synonym file",
    )
    add_columns(ours)
    ours.add_argument("--candidates", metavar="FILE", help="the possible answers, for an encoder on an analogy file")
    ours.add_argument("--dataset-language", metavar="L", help="the language of a file")
    ours.add_argument("--name", help="the name under which to file the results")
    add_layer_arguments(ours)
    parser.add_argument("-t", "--tasks", nargs="+", default=[], help=argparse.SUPPRESS)
    parser.add_argument("-b", "--benchmarks", nargs="+", default=[], help=argparse.SUPPRESS)
    return parser


def run(args: argparse.Namespace) -> None:
    words = args.words or ["--help"]
    chosen = {}
    if words[0] in ("run", "evaluate"):
        ours, rest = _parser().parse_known_args(words)
        words = [*rest, *_selection(ours, rest)]
        chosen = {"name": ours.name, "layer": ours.layer, "pooling": ours.pooling}

    from mteb_morph_analogy.host.command import run_command
    from mteb_morph_analogy.models import as_model

    run_command(words, partial(as_model, **chosen))


def _selection(ours: argparse.Namespace, rest: list[str]) -> list[str]:
    """The words that select tasks and benchmarks in mteb, with --dataset turned into task names."""
    if {"-h", "--help"} & set(rest):
        _parser().print_help()
    if not ours.dataset:
        if ours.candidates or ours.dataset_language or ours.columns:
            raise InputError("--candidates, --columns and --dataset-language belong to a file; give it with --dataset")
        return ["--tasks", *ours.tasks] * bool(ours.tasks) + ["--benchmarks", *ours.benchmarks] * bool(ours.benchmarks)
    if ours.benchmarks:
        raise InputError("mteb runs either benchmarks or tasks; give --dataset and -b in two commands")

    from mteb_morph_analogy.host import tasks

    made = [task for spec in ours.dataset for task in tasks(spec, ours.candidates, ours.dataset_language, ours.columns)]
    return ["--tasks", *ours.tasks, *(task.metadata.name for task in made)]
