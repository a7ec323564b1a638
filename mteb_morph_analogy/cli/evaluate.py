"""`morph-analogy evaluate`."""

import argparse
import json
from pathlib import Path
from typing import Any

from mteb_morph_analogy.cli.columns import add_columns
from mteb_morph_analogy.cli.model_options import add_layer_arguments
from mteb_morph_analogy.cli.printing import print_table
from mteb_morph_analogy.errors import InputError

_SHARES = {
    "accuracy_covered": "accuracy on covered questions",
    "chance": "chance",
    "accuracy_at_10": "accuracy at 10",
    "no_offset": "nearest word, no offset",
    "own_words_allowed": "question's words allowed",
    "reversed": "reversed questions",
    "sources_alone": "sources alone",
    "targets_alone": "targets alone",
}
_DECIMALS = {
    "spearman_covered": "Spearman on covered pairs",
    "pearson": "Pearson on covered pairs",
    "mrr_at_10": "MRR at 10",
    "offset_concentration": "offset concentration",
    "pairing_consistency": "pairing consistency",
}
_COUNTS = {
    "candidates": "candidates",
    "answer_in_question": "answer is in the question",
    "skipped_lines": "lines skipped in the file",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("dataset", metavar="DATASET", help="a bundled language, a folder, a Hub id, or a file of questions or ratings")
    add("--model", dest="models", action="append", metavar="NAME", help="NAME[@REVISION], a folder, or char-ngrams")
    add("--vectors", dest="models", action="append", type=Path, metavar="FILE", help="a word2vec, GloVe or .vec file")
    add("--name", action="append", help="what to call the model in the result")
    add_layer_arguments(parser, ", `all` scores each", action="append")
    add("--method", type=str.lower, metavar="M", help="add (the default), mul, centroid, lrcos, paradigm or contrast")
    add("--json", action="store_true", help="print one JSON object")
    add_columns(parser)
    add("--candidates", metavar="FILE", help="a list of the words that may be answers")
    add("--limit", type=int, metavar="N", help="use the model's first N words (300,000 if no candidates are fixed)")
    add("--language", metavar="L", help="the language of a file, which matters for the Turkish i")
    add("--case-sensitive", action="store_true", help="match words only in the same letter case")
    add("--include-asked", action="store_true", help="put the asked pair in the centroid, though the answer leaks")
    add("--controls", action="store_true", help="also answer in ways that should not work as well")
    parser.epilog = "Give one model, or two for a paired comparison, each with its own --name, --layer or --pooling."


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
        _print_layers(figures)
    elif len(models) == 1:
        _print_result(figures)
    else:
        _print_comparison(figures)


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


def _print_layers(results: list[dict[str, Any]]) -> None:
    first = results[0]
    main, style = ("spearman", ".4f") if "spearman" in first else ("accuracy", ".2%")
    print(f"{first['dataset']}, {first['method']}: {first['model']}")
    rows = [(r["layer"], f"{r[main]:{style}}" + "*" * r["witness"], _range(r, style)) for r in results]
    print_table(("layer", main.replace("spearman", "Spearman"), "95% interval"), rows)


def _label(result: dict[str, Any]) -> str:
    return result["model"] + (f", layer {result['layer']}" if "layer" in result else "") + "*" * result["witness"]


def _print_result(result: dict[str, Any]) -> None:
    if len(result.get("sections", ())) > 1:
        rows = [
            (f"{s['accuracy']:.1%}", _range(s, ".1%"), f"{s['covered']:,}", f"{s['questions']:,}", _named(s))
            for s in (*result["sections"], *result.get("groups", ()))
        ]
        print_table(("accuracy", "95% interval", "covered", "questions", "section"), rows)
        print()
    _print_figures([result])


def _named(section: dict[str, Any]) -> str:
    return f"{section['name']} ({section['gloss']})" if "gloss" in section else section["name"]


def _print_comparison(comparison: dict[str, Any]) -> None:
    _print_figures([comparison["first"], comparison["second"]])
    style = "+.4f" if "spearman" in comparison["first"] else "+.2%"
    verdict = "the models differ" if comparison["significant"] else "no clear difference"
    print(f"\nFirst less second: {comparison['difference']:{style}} ({_range(comparison, style)}): {verdict}.")


def _print_figures(results: list[dict[str, Any]]) -> None:
    first = results[0]
    main, style = ("spearman", ".4f") if "spearman" in first else ("accuracy", ".2%")
    rows = [
        [main.replace("spearman", "Spearman"), *(f"{r[main]:{style}}" for r in results)],
        ["95% interval", *(_range(r, style) for r in results)],
        *([["correct", *(f"{round(r['correct'], 2):,}" for r in results)]] if "correct" in first else []),
        ["covered", *(f"{r['covered']:,} of {r['questions']:,}" for r in results)],
    ]
    for labels, style in ((_SHARES, ".2%"), (_DECIMALS, ".4f"), (_COUNTS, ",")):
        for key, label in labels.items():
            if any(key in r and (r[key] or labels is not _COUNTS) for r in results):
                rows.append([label, *(f"{r[key]:{style}}" if key in r else "" for r in results)])
    print_table([f"{first['dataset']}, {first['method']}", *map(_label, results)], rows)
    if any(r["witness"] for r in results):
        print("* A witness: this model helped to choose the dataset's pairs, which favours it.")


def _range(figures: dict[str, Any], style: str) -> str:
    low, high = figures["interval"]
    return f"{low:{style}} to {high:{style}}"
