"""Describing a dataset's paradigm and contrast sections by the descriptions of their relations."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mteb_morph_analogy.dataset.kinds import section_names
from mteb_morph_analogy.dataset.model import Dataset, Description
from mteb_morph_analogy.drawing.contrasts import FROM_CELL_TO_CELL
from mteb_morph_analogy.drawing.twins import VERSUS


def with_descriptions(dataset: Dataset, described: Mapping[str, Description]) -> Dataset:
    """A section that has no description of its own takes those of its relations, if all of them have one."""
    found = {}
    for name in section_names(dataset):
        sides = relations_in(name)
        if name in described:
            found[name] = described[name]
        elif all(relation in described for side in sides for relation in side):
            found[name] = _joined([[described[relation] for relation in side] for side in sides])
    return replace(dataset, descriptions=found)


def relations_in(section: str) -> list[list[str]]:
    """The two sides of a paradigm or contrast section. A side between two cells has two relations."""
    rule, _, rest = section.partition(" in ")
    sides = rest if rule.count(":") == 2 and " " not in rule else section
    return [side.split(FROM_CELL_TO_CELL) for side in sides.split(VERSUS)]


def _joined(sides: Sequence[Sequence[Description]]) -> Description:
    gloss = " versus ".join(" to ".join(own.gloss for own in side) for side in sides)
    features = " | ".join(
        side[0].features if len(side) == 1 else " > ".join(own.features.rpartition(" > ")[2] for own in side)
        for side in sides
    )
    phenomena = sorted({own.phenomenon for side in sides for own in side} - {""})
    parts = list(zip(*(own for side in sides for own in side), strict=True))
    return Description(gloss if all(parts[0]) else "", features if all(parts[1]) else "", ", ".join(phenomena))
