"""Blind labelling of bundled pairs and contrasts. Labels describe a dataset, and never change one.

    python tasks/labelling.py draw CACHE SHEETS [DATASET...]     # shuffled sheets for a labeller
    python tasks/labelling.py keep CACHE SHEETS [DATASET...]     # join the answers to them, in labels/
    python tasks/labelling.py show                               # every sample in labels/

labels/INSTRUCTIONS.md tells the labeller how to answer. CACHE is that of tasks/build.py.
"""

import argparse
import hashlib
import json
from pathlib import Path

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
    induction = load_induction(cache / str(dataset.language) / "dataset")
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


def sample_name(dataset: Dataset, kind: str) -> str:
    """It holds a hash of the pairs or the contrasts, so that labels never pass for those of other data."""
    content = (
        [q[:4] for q in dataset.contrasts] if kind == "contrasts" else [section.pairs for section in dataset.sections]
    )
    return f"{dataset.name}-{hashlib.sha256(json.dumps(content).encode()).hexdigest()[:8]}.{kind}"


def counts(path: Path) -> dict[str, int]:
    table = pd.read_csv(path, sep="\t", keep_default_na=False)
    if "marked" in table:
        return {"contrasts": len(table), "agreed": int((table.label == table.marked).sum())}
    planted, bad = table.section == "planted", table.label != "valid"
    masks = {"pairs": ~planted, "invalid": bad & ~planted, "planted": planted, "caught": bad & planted}
    return {name: int(mask.sum()) for name, mask in masks.items()}


def samples(dataset: Dataset) -> list[Path]:
    """The kept labels of this very data."""
    paths = (LABELS / f"{sample_name(dataset, kind)}.tsv" for kind in ("pairs", "contrasts"))
    return [path for path in paths if path.exists()]


def share(count: int, total: int) -> str:
    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return f"{count} of {total:,} | {100 * count / total:.1f} ({100 * low:.1f}–{100 * high:.1f})"


def show() -> None:
    shipped = {path for code in bundled_languages() for path in samples(load(code))}
    for kind, header in {"pairs": "Invalid | % | Planted pairs caught", "contrasts": "As marked | %"}.items():
        print(f"| Sample of {kind} | Ships | {header} |\n{'| --- ' * (header.count('|') + 3)}|")
        for path in sorted(LABELS.glob(f"*.{kind}.tsv"), key=lambda path: (path not in shipped, path.name)):
            n = counts(path)
            if kind == "pairs":
                figures = f"{share(n['invalid'], n['pairs'])} | {n['caught']} of {n['planted']}"
            else:
                figures = share(n["agreed"], n["contrasts"])
            print(f"| {path.name.partition('.')[0]} | {'yes' if path in shipped else 'no'} | {figures} |")
        print()
    for path in sorted(LABELS.glob("*.senses.tsv")):
        print(path.name, pd.read_csv(path, sep="\t").groupby("section").label.value_counts(), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=["draw", "keep", "show"])
    parser.add_argument("cache", type=Path, nargs="?")
    parser.add_argument("sheets", type=Path, nargs="?")
    parser.add_argument("datasets", nargs="*", default=bundled_languages())
    args = parser.parse_args()
    if args.action == "show":
        return show()
    for dataset in map(load, args.datasets):
        for kind, (items, shown) in sheets(dataset, args.cache).items():
            name = sample_name(dataset, kind)
            if args.action == "keep":
                if (answers := args.sheets / f"{name}.answers").exists():
                    answered(items, kind, answers).to_csv(LABELS / f"{name}.tsv", sep="\t")
            elif not (LABELS / f"{name}.tsv").exists():
                items[shown].to_csv(args.sheets / f"{name}.tsv", sep="\t")


if __name__ == "__main__":
    main()
