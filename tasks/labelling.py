"""Blind labelling of bundled pairs and contrasts. Labels describe a dataset, and never change one.

    python tasks/labelling.py draw CACHE SHEETS [LANGUAGE...]    # shuffled sheets for a labeller
    python tasks/labelling.py keep CACHE SHEETS [LANGUAGE...]    # join the answers to them, in labels/
    python tasks/labelling.py show                               # every sample in labels/

labels/INSTRUCTIONS.md tells the labeller how to answer. CACHE is that of tasks/build.py.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from mteb_morph_analogy import Dataset, load
from mteb_morph_analogy.dataset.manifest import bundled_languages
from mteb_morph_analogy.generation import load_induction
from mteb_morph_analogy.induction.findings import Verdict

LABELS = Path(__file__).parent.parent / "labels"
SIX = ("eng", "fra", "deu", "spa", "ara", "heb")
SAMPLE = 150


def accidents(dataset: Dataset, cache: Path, count: int) -> list[tuple[str, str]]:
    """Pairs that follow the dataset's own rules by chance: of those judged unrelated, the least close."""
    induction = load_induction(cache / dataset.name / "dataset")
    rules = {section.rule for section in dataset.sections}
    ranked = sorted(
        (float(np.nanmean(finding.closeness[i])), *(induction.words[row] for row in finding.pairs[i]))
        for finding in induction.findings
        if str(finding.rule) in rules
        for i in np.flatnonzero(finding.verdicts == Verdict.UNRELATED)
    )
    return [(source, target) for _, source, target in ranked[:count]]


def pair_items(dataset: Dataset, cache: Path) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    pairs = [(section.name, *pair[:2]) for section in dataset.sections for pair in section.pairs]
    if dataset.name not in SIX:
        pairs = [pairs[i] for i in rng.permutation(len(pairs))[:SAMPLE]]
    planted = [("planted", *pair) for pair in accidents(dataset, cache, max(10, len(pairs) // 40))]
    return pd.DataFrame(pairs + planted, columns=["section", "source", "target"]).sample(frac=1, random_state=rng)


def contrast_items(dataset: Dataset) -> pd.DataFrame:
    rows = [
        (q.rule, *(":".join(pair[:2]) for pair in (q.shown, *q.options)), "AB"[q.answer]) for q in dataset.contrasts
    ]
    table = pd.DataFrame(rows, columns=["rule", "shown", "A", "B", "marked"])
    return table.sample(min(SAMPLE, len(table)), random_state=0)


def sense_items(dataset: Dataset) -> pd.DataFrame:
    rows = [(s.name, *pair[:2]) for s in dataset.sections if s.rule in ("suf::er", "suf::s") for pair in s.pairs]
    return pd.DataFrame(rows, columns=["section", "source", "target"]).sample(frac=1, random_state=0)


def sheets(dataset: Dataset, cache: Path) -> dict[str, tuple[pd.DataFrame, list[str]]]:
    """Each kind's numbered items, and the columns that the labeller sees."""
    found = {"pairs": (pair_items(dataset, cache), ["source", "target"])}
    if dataset.contrasts:
        found["contrasts"] = contrast_items(dataset), ["shown", "A", "B"]
    if dataset.name == "eng":
        found["senses"] = sense_items(dataset), ["source", "target"]
    return {
        kind: (items.set_axis(pd.RangeIndex(1, len(items) + 1, name="item")), shown)
        for kind, (items, shown) in found.items()
    }


def answered(items: pd.DataFrame, kind: str, answers: Path) -> pd.DataFrame:
    """Answers are lines of an item's number and its label. Pairs that are not listed are valid."""
    lines = [line.split() for line in answers.read_text(encoding="utf-8").splitlines() if line.strip()]
    labels = pd.Series({int(line[0]): line[1] for line in lines}, dtype=str).reindex(items.index)
    if kind != "pairs" and labels.isna().any():
        raise SystemExit(f"{answers} lacks item {labels.index[labels.isna()][0]}")
    return items.assign(label=labels.fillna("valid"))


def tally(code: str, content_hash: str) -> dict[str, Any]:
    """The counts for one version of a dataset; empty if it has not been labelled."""
    counts = {}
    for path in LABELS.glob(f"{code}-{content_hash[:8]}.*.tsv"):
        table = pd.read_csv(path, sep="\t", keep_default_na=False)
        if path.name.endswith("contrasts.tsv"):
            counts |= {"contrasts": len(table), "agreed": (table.label == table.marked).sum()}
        elif path.name.endswith("pairs.tsv"):
            planted, bad = table.section == "planted", table.label != "valid"
            counts |= {"pairs": (~planted).sum(), "invalid": (bad & ~planted).sum()}
            counts |= {"planted": planted.sum(), "caught": (bad & planted).sum()}
    return {name: int(count) for name, count in counts.items()}


def share(count: int, total: int) -> str:
    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return f"{count} of {total:,}, {count / total:.1%} ({100 * low:.1f}–{100 * high:.1f})"


def show() -> None:
    shipped = {f"{code}-{load(code).info['content_hash'][:8]}" for code in bundled_languages()}
    print("| Sample | Ships | Invalid pairs | Planted pairs caught | Contrasts as marked |\n" + "| --- " * 5 + "|")
    for name in sorted({path.name.partition(".")[0] for path in LABELS.glob("*.tsv")}):
        n = tally(*name.split("-"))
        cells = [name, "yes" if name in shipped else "no"]
        cells += [share(n["invalid"], n["pairs"]), f"{n['caught']} of {n['planted']}"] if "pairs" in n else ["", ""]
        print("|", " | ".join([*cells, share(n["agreed"], n["contrasts"]) if "agreed" in n else ""]), "|")
    for path in sorted(LABELS.glob("*.senses.tsv")):
        print(f"\n{path.name}\n{pd.read_csv(path, sep=None, engine='python').groupby('section').label.value_counts()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=["draw", "keep", "show"])
    parser.add_argument("cache", type=Path, nargs="?")
    parser.add_argument("sheets", type=Path, nargs="?")
    parser.add_argument("languages", nargs="*", default=bundled_languages())
    args = parser.parse_args()
    if args.action == "show":
        return show()
    for code in args.languages:
        dataset = load(code)
        for kind, (items, shown) in sheets(dataset, args.cache).items():
            name = f"{code}-{dataset.info['content_hash'][:8]}.{kind}"
            if args.action == "draw":
                items[shown].to_csv(args.sheets / f"{name}.tsv", sep="\t")
            else:
                answered(items, kind, args.sheets / f"{name}.answers").to_csv(LABELS / f"{name}.tsv", sep="\t")


if __name__ == "__main__":
    main()
