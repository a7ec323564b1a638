"""The core tasks as an evaluator for sentence-transformers' Trainer."""

import os
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from mteb_morph_analogy.dataset.kinds import KINDS
from mteb_morph_analogy.dataset.model import Dataset
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.host.encoding import HostEncoder
from mteb_morph_analogy.host.filing import wrapped
from mteb_morph_analogy.host.models import quietly
from mteb_morph_analogy.loading import load_dataset
from mteb_morph_analogy.scoring import score, words_to_encode
from mteb_morph_analogy.text.files import StrPath

try:
    from sentence_transformers.base.evaluation import BaseEvaluator
except ImportError:  # before sentence-transformers 5.4
    from sentence_transformers.evaluation import SentenceEvaluator as BaseEvaluator  # type: ignore[no-redef]


class MorphEvaluator(BaseEvaluator):
    """Scores a model on the paradigm and contrast questions of some bundled languages, folders or Hub datasets.

    The metrics are `NAME_DATASET_KIND` for each task, and their mean, `NAME_accuracy`, which is the primary one.
    """

    def __init__(
        self, datasets: Dataset | StrPath | Sequence[Dataset | StrPath], name: str = "morph", batch_size: int = 32
    ) -> None:
        super().__init__()
        given = [datasets] if isinstance(datasets, Dataset | str | os.PathLike) else datasets
        self.datasets = [own if isinstance(own, Dataset) else load_dataset(own) for own in given]
        self.name, self.batch_size = name, batch_size
        self.primary_metric = f"{name}_accuracy" if name else "accuracy"
        if not self.datasets or len({dataset.name for dataset in self.datasets}) < len(self.datasets):
            raise InputError("give at least one dataset, and no two of the same name")
        for dataset in self.datasets:
            if not _core_methods(dataset):
                raise InputError(f"{dataset.name} has no paradigm or contrast questions; choose another dataset")

    def __call__(
        self, model: Any, output_path: str | None = None, epoch: int = -1, steps: int = -1
    ) -> dict[str, float]:
        with quietly():
            encoder = HostEncoder(wrapped(model), encode_kwargs={"batch_size": self.batch_size})
        accuracies = {}
        for dataset in self.datasets:
            methods = _core_methods(dataset)
            words = list(dict.fromkeys(word for method in methods for word in words_to_encode(dataset, method)))
            vectors = encoder.vectors_to_score(words, words)
            for method in methods:
                accuracies[f"{dataset.name}_{method}"] = score(dataset, vectors, method).to_dict()["accuracy"]
        metrics = self.prefix_name_to_metrics({**accuracies, "accuracy": fmean(accuracies.values())}, self.name)
        self.store_metrics_in_model_card_data(model, metrics, epoch, steps)
        return metrics

    def get_config_dict(self) -> dict[str, Any]:
        """For the trained model's card."""
        return {"datasets": [dataset.name for dataset in self.datasets]}


def _core_methods(dataset: Dataset) -> list[str]:
    return [kind.method for kind in KINDS if kind.core and dataset.choices.get(kind.method)]
