"""The labels kept in labels/, and what they say of a dataset. They describe it, and never change it."""

import hashlib
import json
from pathlib import Path

import pandas as pd

from mteb_morph_analogy import Dataset
from mteb_morph_analogy.dataset.model import Description
from mteb_morph_analogy.drawing.contrasts import FROM_CELL_TO_CELL
from mteb_morph_analogy.drawing.twins import VERSUS
from studies.questions import TASKS, by_section, questions, words_of

LABELS = Path(__file__).parent.parent / "labels"
KINDS = ("pairs", *TASKS, "sections", "words")
PLANTED = "planted"
FINE = "valid"


def all_words(dataset: Dataset) -> list[str]:
    in_pairs = {word for section in dataset.sections for pair in section.pairs for word in pair[:2]}
    return sorted(in_pairs.union(*(words_of(questions(dataset, task)) for task in TASKS)))


def sample_name(dataset: Dataset, kind: str) -> str:
    """It holds a hash of what was labelled, so that labels never pass for those of other data."""
    pairs = [section.pairs for section in dataset.sections]
    asked = {task: questions(dataset, task) for task in TASKS}
    content = {"pairs": pairs, **asked, "sections": [pairs, asked], "words": all_words(dataset)}[kind]
    return f"{dataset.language}-{hashlib.sha256(json.dumps(content).encode()).hexdigest()[:8]}.{kind}"


def path_of(dataset: Dataset, kind: str) -> Path:
    return LABELS / f"{sample_name(dataset, kind)}.tsv"


def kept(dataset: Dataset, kind: str) -> pd.DataFrame | None:
    path = path_of(dataset, kind)
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False) if path.exists() else None


def tally(table: pd.DataFrame) -> dict[str, int]:
    planted, faulty = table.section == PLANTED, table.label != FINE
    masks = {"items": ~planted, "faulty": faulty & ~planted, "planted": planted, "caught": faulty & planted}
    return {name: int(mask.sum()) for name, mask in masks.items()}


def card_counts(dataset: Dataset) -> dict[str, int]:
    """What a card tells of the labels of this very data."""
    counts = {}
    if (table := kept(dataset, "pairs")) is not None:
        n = tally(table)
        counts |= {"pairs": n["items"], "invalid": n["faulty"], "planted": n["planted"], "caught": n["caught"]}
    for task, total, agreed in (("paradigm", "paradigms", "paradigms_agreed"), ("contrast", "contrasts", "agreed")):
        if (table := kept(dataset, task)) is not None:
            n = tally(table)
            counts |= {total: n["items"], agreed: n["items"] - n["faulty"]}
    return counts


def relations_in(section: str) -> list[list[str]]:
    """The two sides of a paradigm or contrast section. A side between two cells has two relations."""
    return [side.split(FROM_CELL_TO_CELL) for side in section.split(" in ", 1)[-1].split(VERSUS)]


def descriptions(dataset: Dataset) -> dict[str, Description]:
    """By section. A paradigm or contrast section that has none of its own takes those of its relations."""
    if (table := kept(dataset, "sections")) is None:
        return {}
    found = {
        row.section: Description(row.gloss, row.features.replace(VERSUS, " | "), row.phenomenon)
        for row in table.itertuples()
    }
    for task in TASKS:
        for name in by_section(questions(dataset, task)).keys() - found.keys():
            found[name] = _joined([[found[relation] for relation in side] for side in relations_in(name)])
    return dict(sorted(found.items()))


def _joined(sides: list[list[Description]]) -> Description:
    gloss = " versus ".join(" to ".join(own.gloss for own in side) for side in sides)
    features = " | ".join(
        side[0].features if len(side) == 1 else " > ".join(own.features.rpartition(" > ")[2] for own in side)
        for side in sides
    )
    return Description(gloss, features, ", ".join(sorted({own.phenomenon for side in sides for own in side})))
