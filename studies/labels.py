"""The labels kept in labels/, and what they say of a dataset. They describe it, and never change it."""

import hashlib
import json
from pathlib import Path

import pandas as pd

from mteb_morph_analogy import Dataset
from mteb_morph_analogy.dataset.model import Description
from mteb_morph_analogy.drawing.twins import VERSUS
from studies.questions import TASKS, questions, words_of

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


def descriptions(dataset: Dataset) -> dict[str, Description]:
    """By the name of a section, or of a relation that a paradigm or contrast section asks about."""
    if (table := kept(dataset, "sections")) is None:
        return {}
    return {
        row.section: Description(row.gloss, row.features.replace(VERSUS, " | "), row.phenomenon)
        for row in table.itertuples()
    }
