"""What a task tells mteb, and through it a model, about itself."""

from contextlib import suppress
from typing import Any, cast

import mteb
from mteb import TaskMetadata
from pydantic import TypeAdapter, ValidationError

from mteb_morph_analogy.dataset.citation import CITATION, REFERENCE
from mteb_morph_analogy.dataset.kinds import KINDS

# Instruction models read this. It is the same for every task, and gives away no relation.
PROMPT = "Represent the word."
UNDETERMINED = "und-Zyyy"

_DESCRIPTIONS = {
    "relatedness": "Correlation of cosine with the ratings of word pairs in {}.",
    "synonyms": "Synonym choice in {}: the option nearest to the word should be its synonym.",
}


class WordTaskMetadata(TaskMetadata):
    """mteb keeps statistics in files inside its own package. Ours come from the data, so they cannot go stale."""

    @property
    def descriptive_stats(self) -> dict[str, Any]:
        return mteb.get_task(self.name).calculate_descriptive_statistics()


def describe(name: str, method: str, subject: str, dataset: dict[str, str], language: str, **more: Any) -> TaskMetadata:
    """The metadata that every task has. Type STS makes models encode all words alike, as neither query nor passage."""
    descriptions = _DESCRIPTIONS | {kind.method: kind.description for kind in KINDS}
    fields: dict[str, Any] = {
        "name": name,
        "description": descriptions[method].format(subject),
        "dataset": dataset,
        "type": "STS",
        "category": "t2t",
        "prompt": PROMPT,
        "eval_langs": [language],
        "main_score": "spearman" if method == "relatedness" else "accuracy",
    }
    return WordTaskMetadata(**fields, **more)


def provenance(manifest: dict[str, Any]) -> dict[str, Any]:
    """The further metadata of a generated dataset, less any value that mteb's closed lists have no place for."""
    fields = {
        "reference": REFERENCE,
        "bibtex_citation": CITATION,
        "annotations_creators": "derived" if manifest.get("method") == "curated" else "algorithmic",
        "sample_creation": "created",
        "task_subtypes": [],
        "dialect": [],
        "domains": ["Written"],
        "license": "not specified",
    }
    for key, validator in _VALIDATORS.items():
        if manifest.get(key):
            with suppress(ValidationError):
                fields[key] = validator.validate_python(manifest[key])
    return fields


_VALIDATORS: dict[str, TypeAdapter[Any]] = {
    key: TypeAdapter(cast(Any, TaskMetadata.model_fields[key].annotation)) for key in ("domains", "license", "date")
}

WORDS = describe("MorphAnalogy", "add", "any language", {"path": "words", "revision": "none"}, UNDETERMINED)
"""What a model is told when words are encoded outside any task."""
