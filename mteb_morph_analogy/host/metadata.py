"""What a task tells mteb, and through it a model, about itself."""

from contextlib import suppress
from typing import Any, cast

import mteb
from mteb import TaskMetadata
from pydantic import TypeAdapter, ValidationError

# Instruction models read this. It is the same for every task, and gives away no relation.
PROMPT = "Represent the word."
UNDETERMINED = "und-Zyyy"

REFERENCE = "http://oa.las.ac.cn/oainone/service/browseall/read1?ptype=TH&workid=TH202002020000983CD"
"""A library's record of the thesis, with its abstract."""
CITATION = """@mastersthesis{sakakini2016automatic,
  author = {Sakakini, Tarek J.},
  school = {University of Illinois at Urbana-Champaign},
  title = {Automatic Generation of Tunable Analogy Benchmarks for Word Representations},
  year = {2016},
}
"""

DESCRIPTIONS = {
    "add": "Word analogies in {}: given a, b and c, the candidate nearest to b - a + c should be d.",
    "centroid": "Word analogies in {}: the candidate nearest to c plus the other pairs' mean offset should be d.",
    "contrast": "Morphology in {} that spelling cannot solve: given a pair of words, pick by its offset the pair "
    "with the same meaning among pairs that follow the same spelling rule.",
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
    fields: dict[str, Any] = {
        "name": name,
        "description": DESCRIPTIONS[method].format(subject),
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
        "annotations_creators": "algorithmic",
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
