"""Results and comparisons for the terminal, from their `to_dict()`."""

from typing import Any

from mteb_morph_analogy.cli.printing import print_table

_EXAMPLES = 6
"""Of changes in each model's favour, shared out among the datasets."""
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


def print_layers(results: list[dict[str, Any]]) -> None:
    first = results[0]
    main, style = ("spearman", ".4f") if "spearman" in first else ("accuracy", ".2%")
    print(f"{first['dataset']}, {first['method']}: {first['model']}")
    rows = [(r["layer"], f"{r[main]:{style}}" + "*" * r["witness"], _range(r, style)) for r in results]
    print_table(("layer", main.replace("spearman", "Spearman"), "95% interval"), rows)


def _label(result: dict[str, Any]) -> str:
    return result["model"] + (f", layer {result['layer']}" if "layer" in result else "") + "*" * result["witness"]


def print_result(result: dict[str, Any]) -> None:
    if len(result.get("sections", ())) > 1 or "groups" in result:
        rows = [
            (f"{s['accuracy']:.1%}", _range(s, ".1%"), f"{s['covered']:,}", f"{s['questions']:,}", _named(s))
            for s in (*result["sections"], *result.get("groups", ()))
        ]
        print_table(("accuracy", "95% interval", "covered", "questions", "section"), rows)
        print()
    _print_figures([result])


def _named(section: dict[str, Any]) -> str:
    return f"{section['name']} ({section['gloss']})" if "gloss" in section else section["name"]


def print_comparison(comparison: dict[str, Any]) -> None:
    """On one dataset or several."""
    datasets = comparison.get("datasets", [comparison])
    first, second = datasets[0]["first"], datasets[0]["second"]
    main, style = ("spearman", ".4f") if "spearman" in first else ("accuracy", ".2%")
    several = "datasets" in comparison

    def place(dataset: dict[str, Any]) -> str:
        return f"{dataset['name']}: " if several else ""

    if several:
        print(f"First: {_label(first)}\nSecond: {_label(second)}\nMethod: {first['method']}")
    else:
        _print_figures([first, second])
    sections = [s | {"name": place(d) + s["name"]} for d in datasets for s in d["sections"] if len(d["sections"]) > 1]
    _print_differences("section", sections, style)
    _print_differences("phenomenon", comparison["phenomena"], style)
    if several:
        scores = [f"{d['first'][main]:{style}} against {d['second'][main]:{style}}" for d in datasets]
        _print_differences("dataset", [d | {"gloss": own} for d, own in zip(datasets, scores, strict=True)], style)
    for better, worse in (("first", "second"), ("second", "first")):
        rows = [
            (" ".join(c["question"]), c["expected"], c.get("answered", "-"), place(d) + c["section"])
            for d in datasets
            for c in [c for c in d["changes"] if c["better"] == better][: max(_EXAMPLES // len(datasets), 1)]
        ]
        if rows:
            print(f"\nWhere the {better} does better:")
            print_table(("question", "expected", f"the {worse}'s answer", "section"), rows)
    if several and any(d[model]["witness"] for d in datasets for model in ("first", "second")):
        print("\nOne of the models helped to choose a dataset's pairs, which favours it.")
    verdict = "the models differ" if comparison["significant"] else "no clear difference"
    print(
        f"\nFirst less second{', the mean of the datasets' * several}: {comparison['difference']:+{style}} "
        f"({_range(comparison, '+' + style)}, p {_p_value(comparison['p_value'], '= ')}): {verdict}."
    )


def _print_differences(kind: str, differences: list[dict[str, Any]], style: str) -> None:
    rows = [
        (
            f"{d['difference']:+{style}}",
            _range(d, "+" + style),
            _p_value(d["p_corrected"]),
            ("first" if d["difference"] > 0 else "second") * d["significant"],
            f"{d['questions']:,}",
            _named(d),
        )
        for d in differences
    ]
    if rows:
        print()
        print_table(("first less second", "95% interval", "p (Holm)", "better", "questions", kind), rows)


def _p_value(value: float, sign: str = "") -> str:
    return "< 0.0001" if value < 0.0001 else f"{sign}{value:.4f}"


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
