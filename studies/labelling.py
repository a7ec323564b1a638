"""Blind labelling by a language model, as labels/INSTRUCTIONS.md describes it.

python -m studies.labelling draw SHEETS [DATASET...]    writes shuffled sheets for what has no labels yet
python -m studies.labelling keep SHEETS [DATASET...]    joins the answers to them, in labels/, and prints the tallies
python -m studies.labelling show - [DATASET...]         prints the tallies
python -m studies.labelling prune -                     deletes the labels of data that is not bundled
"""

import random
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from operator import ne
from pathlib import Path

import pandas as pd
from scipy.stats import binomtest

from mteb_morph_analogy import Dataset
from mteb_morph_analogy.dataset.model import Pair
from mteb_morph_analogy.drawing.descriptions import relations_in
from mteb_morph_analogy.languages import language
from studies import labels
from studies.labels import FINE, KINDS, PLANTED
from studies.questions import TASKS, arguments, questions, show, sides

SAMPLE = 150
PLANTS = 20
EXAMPLES = 8
FAULTS = {
    "pairs": {"unrelated", "name", "foreign", "broken"},
    **dict.fromkeys(TASKS, frozenset({"swapped", "both", "neither"})),
    "sections": {"repeated", "indirect", "mixed", "junk", "same"},
}

Item = tuple[str, str]
"""Its section, which the labeller does not see, and its text."""


def written(*pairs: Pair) -> str:
    return " ".join(":".join(pair[:2]) for pair in pairs)


def some(items: Sequence, count: int, rng: random.Random) -> list:
    return rng.sample(items, min(count, len(items)))


def bad_pairs(dataset: Dataset, rng: random.Random) -> list[Pair]:
    """A source with the target of another word that looks much like it, as in walk:talked.

    The two begin differently, and where a first letter can be a proclitic they differ in the middle too.
    """
    distances = {}
    proclitics = language(dataset.language).proclitics
    for section in dataset.sections:
        for one in some(section.pairs, 30, rng):
            for other in section.pairs:
                a, b = one.source.lower(), other.source.lower()
                if len(a) == len(b) and a[0] != b[0] and not (proclitics and a[len(a) // 2] == b[len(a) // 2]):
                    distances[Pair(one.source, other.target)] = sum(map(ne, a, b)) / len(a)
    nearest = {pair.source: pair for pair in sorted(distances, key=distances.get)[: 5 * PLANTS]}
    return some(list(nearest.values()), PLANTS, rng)


def pair_items(dataset: Dataset, rng: random.Random) -> list[Item]:
    real = [(section.name, written(pair)) for section in dataset.sections for pair in section.pairs]
    return some(real, SAMPLE, rng) + [(PLANTED, written(pair)) for pair in bad_pairs(dataset, rng)]


def question_items(dataset: Dataset, task: str, rng: random.Random) -> Iterator[Item]:
    """The key comes first, but in the planted ones. Options recur only if they must, as that can give a key away."""
    asked = questions(dataset, task)
    shuffled = some(asked, len(asked), rng)
    with_distinct_options = {frozenset(q.options): q for q in shuffled}.values()
    sample = list(dict.fromkeys([*with_distinct_options, *shuffled]))
    chosen = some(sample[: max(len(with_distinct_options), SAMPLE + PLANTS)], SAMPLE + PLANTS, rng)
    for number, q in enumerate(chosen):
        section, first, second = (PLANTED, q.wrong, q.right) if number < PLANTS else (q.section, q.right, q.wrong)
        yield section, f"{written(q.shown, first)} / {second.target if task == 'paradigm' else written(second)}"


def section_items(dataset: Dataset, rng: random.Random) -> Iterator[Item]:
    """The relations, and those paradigm and contrast sections that are not made of them."""
    for section in dataset.sections:
        yield section.name, written(*some(section.pairs, EXAMPLES, rng))
    known = {section.name for section in dataset.sections}
    for name, two in sides(dataset).items():
        if name not in known and not all(known.issuperset(side) for side in relations_in(name)):
            yield name, " / ".join(written(*some(side, EXAMPLES // 2, rng)) for side in two)


def items(dataset: Dataset, kind: str) -> pd.DataFrame:
    """Numbered from 1, and the same each time. Each sheet has its own order, so that none gives another away."""
    rng = random.Random(labels.sample_name(dataset, kind))
    if kind == "words":
        return pd.DataFrame({"text": labels.all_words(dataset)})
    if kind in TASKS:
        found = list(question_items(dataset, kind, rng))
    else:
        found = list({"pairs": pair_items, "sections": section_items}[kind](dataset, rng))
    rng.shuffle(found)
    return pd.DataFrame(found, pd.RangeIndex(1, len(found) + 1, name="item"), ["section", "text"])


def sheet(table: pd.DataFrame, kind: str) -> str:
    if kind == "words":
        return textwrap.fill(" ".join(table.text), 1000, break_on_hyphens=False) + "\n"
    return "".join(f"{number} {text}\n" for number, text in table.text.items())


def answered(table: pd.DataFrame, kind: str, answers: Path) -> pd.DataFrame:
    """Items that the answers do not list are valid, but every section needs its line."""
    text = answers.read_text(encoding="utf-8")
    if kind == "words":
        if unknown := set(text.split()) - set(table.text):
            raise SystemExit(f"{answers}: {min(unknown)!r} is not on the sheet")
        return table[table.text.isin(text.split())].rename_axis("item").assign(label="obscene")
    described = ["gloss", "features", "phenomenon"] if kind == "sections" else []
    table = table.assign(label=FINE, **dict.fromkeys(described, ""))
    for line in filter(str.strip, text.splitlines()):
        start, *cells = (cell.strip() for cell in line.split("|"))
        number, label, *_ = [*start.split(), FINE if described else "", ""]
        if not (number.isdigit() and int(number) in table.index and label in {FINE, *FAULTS[kind]}):
            raise SystemExit(f"{answers}: {line!r} needs an item's number and one of {', '.join(sorted(FAULTS[kind]))}")
        if len(cells) != len(described):
            raise SystemExit(f"{answers}: {line!r} needs {len(described)} cells after the label, each behind a |")
        table.loc[int(number), ["label", *described]] = [label, *cells]
    if described and (lacking := list(table.index[table.gloss == ""])):
        raise SystemExit(f"{answers} lacks item {lacking[0]}")
    return table


def share(count: int, total: int) -> str:
    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return f"{100 * count / total:.1f} ({100 * low:.1f}–{100 * high:.1f})"


def summary(table: pd.DataFrame, kind: str) -> dict[str, object]:
    if kind == "words":
        return {"Obscene words": len(table)}
    n = labels.tally(table)
    faults = Counter(table.label[(table.section != PLANTED) & (table.label != FINE)])
    return (
        {kind.capitalize(): n["items"], "Valid, %": share(n["items"] - n["faulty"], n["items"])}
        | {"Faults": ", ".join(f"{count} {fault}" for fault, count in faults.most_common())}
        | ({"Planted ones caught": f"{n['caught']} of {n['planted']}"} if n["planted"] else {})
    )


def show_tallies(datasets: Sequence[Dataset]) -> None:
    for kind in KINDS:
        tables = {dataset.language: labels.kept(dataset, kind) for dataset in datasets}
        if rows := [{"Language": code} | summary(own, kind) for code, own in tables.items() if own is not None]:
            show(pd.DataFrame(rows))


def overview(dataset: Dataset) -> dict[str, object]:
    """A language's row in docs/quality.md: its sizes, and how many labelled items are faulty."""
    row: dict[str, object] = {"Language": language(dataset.language).name, "Sections": len(dataset.sections)}
    if (table := labels.kept(dataset, "sections")) is not None:
        faults = Counter(table.label[table.section.isin([section.name for section in dataset.sections])])
        row |= {fault.capitalize(): faults[fault] for fault in ("indirect", "mixed", "repeated", "junk")}
    if (table := labels.kept(dataset, "pairs")) is not None:
        row["Invalid pairs"] = labels.tally(table)["faulty"]
    for task in TASKS:
        if (table := labels.kept(dataset, task)) is not None:
            row[f"{task.capitalize()} questions"] = len(questions(dataset, task))
            row[f"Faulty {task} keys"] = labels.tally(table)["faulty"]
    return row


def show_overview(datasets: Sequence[Dataset]) -> None:
    table = pd.DataFrame(map(overview, datasets)).set_index("Language").sort_index()
    table.loc["All"] = table.sum()
    show(table.astype(float).reset_index(), decimals=0)
    for kind in ("pairs", *TASKS):
        if tables := [own for dataset in datasets if (own := labels.kept(dataset, kind)) is not None]:
            show(pd.DataFrame([summary(pd.concat(tables), kind)]))


def main() -> None:
    args = arguments(__doc__, action={"choices": ["draw", "keep", "show", "prune"]}, sheets={"type": Path})
    samples = [(dataset, kind, labels.path_of(dataset, kind)) for dataset in args.datasets for kind in KINDS]
    if args.action == "prune":
        if not args.bundled:
            raise SystemExit("prune keeps the labels of all bundled datasets, so name none")
        for path in set(labels.LABELS.glob("*.tsv")) - {path for _, _, path in samples}:
            path.unlink()
    for dataset, kind, path in samples:
        answers = args.sheets / f"{path.stem}.answers"
        if args.action == "draw" and not path.exists() and len(table := items(dataset, kind)):
            args.sheets.mkdir(parents=True, exist_ok=True)
            answers.with_suffix(".txt").write_text(sheet(table, kind), encoding="utf-8")
        elif args.action == "keep" and answers.exists():
            answered(items(dataset, kind), kind, answers).to_csv(path, sep="\t")
    if args.action in ("keep", "show"):
        show_tallies(args.datasets)
    if args.action == "show":
        show_overview(args.datasets)


if __name__ == "__main__":
    main()
