"""The table of the kinds of question. Cheap to import.

Storing, scoring, exporting, cards and mteb's tasks all follow this table. A new kind of multiple-choice question needs
a module with its `ChoiceFormat`, as in paradigm.py, and a row here.
"""

from dataclasses import dataclass
from typing import Any

from mteb_morph_analogy.dataset import contrast, paradigm
from mteb_morph_analogy.dataset.choices import Choice, ChoiceFormat
from mteb_morph_analogy.dataset.model import Dataset


@dataclass(frozen=True, kw_only=True)
class Kind:
    """One way of asking about a dataset's words, and so one mteb task in each language."""

    method: str
    """Its name after `--method`, in results and in `Dataset.choices`."""
    task: str
    """Its tasks' names, before the language."""
    config: str
    """The table that holds its questions."""
    description: str
    """With {} for the language."""
    format: ChoiceFormat | None = None
    """Analogies have none: they follow from the sections, and any candidate may be the answer."""
    core: bool = False
    """Spelling cannot solve it, so it is part of MorphCore."""
    first_edition: int = 1
    """The `task_version` of the bundled data that brought it."""


KINDS = [
    Kind(
        method="add",
        task="MorphAnalogy",
        config="questions",
        description="Word analogies in {}: given a, b and c, the candidate nearest to b - a + c should be d.",
    ),
    Kind(
        method="centroid",
        task="MorphAnalogyCentroid",
        config="pairs",
        description="Word analogies in {}: the candidate nearest to c plus the other pairs' mean offset should be d.",
    ),
    Kind(
        method="contrast",
        task="MorphContrast",
        config="contrast",
        description="Morphology in {} that spelling cannot solve: given a pair of words, pick by its offset the pair "
        "with the same meaning among pairs that follow the same spelling rule.",
        format=contrast.FORMAT,
        core=True,
    ),
    Kind(
        method="paradigm",
        task="MorphParadigm",
        config="paradigm",
        description="Morphology in {} across spellings: given a pair of words, pick by its offset the form of a third "
        "word that stands in the same relation, though it is spelt another way.",
        format=paradigm.FORMAT,
        core=True,
        first_edition=2,
    ),
]


def kinds_in(manifest: dict[str, Any]) -> list[Kind]:
    """The kinds of question that a stored dataset has."""
    return [kind for kind in KINDS if kind.config in manifest["configs"]]


def choice_formats() -> dict[str, ChoiceFormat]:
    """The multiple-choice kinds, by method."""
    return {kind.method: kind.format for kind in KINDS if kind.format}


def posed(dataset: Dataset, method: str) -> list[Choice]:
    """A dataset's multiple-choice questions of one kind, as they are put to a model."""
    return list(map(choice_formats()[method].pose, dataset.choices.get(method, ())))


def section_names(dataset: Dataset) -> list[str]:
    """The sections of the analogies, and then any others that multiple-choice questions name."""
    of_choices = (choice.section for method in choice_formats() for choice in posed(dataset, method))
    return list(dict.fromkeys([*(section.name for section in dataset.sections), *of_choices]))
