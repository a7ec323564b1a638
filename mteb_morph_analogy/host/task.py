"""The class behind every task."""

import importlib
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from mteb import AbsTask, TaskMetadata

from mteb_morph_analogy.dataset.model import AnyTest
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.host.adapters import VectorModel
from mteb_morph_analogy.host.metadata import PROMPT

if TYPE_CHECKING:
    from mteb_morph_analogy.vectors.model import Vectors


class WordTask(AbsTask):
    """A test on single words, scored by the same code as in `morph-analogy evaluate`."""

    abstask_prompt = PROMPT
    method: ClassVar[str]
    read: ClassVar[Callable[[], AnyTest]]
    candidates: ClassVar[Sequence[str] | None] = None
    """For an analogy file, the possible answers."""
    language: ClassVar[str | None] = None
    """For a file, which does not state its own."""
    edition: ClassVar[int] = 1
    """The `task_version` of a bundled dataset."""
    _made_of: ClassVar[dict[str, Any]]

    def __init__(self, seed: int = 42, **kwargs: Any) -> None:
        # Unlike mteb's own tasks, leave the global random generators alone: an import makes these instances.
        self.seed = seed
        self.rng_state, self.np_rng = random.Random(seed), np.random.default_rng(seed)
        self.hf_subsets = self.metadata.hf_subsets

    def load_data(self, *args: Any, **kwargs: Any) -> None:
        if not self.data_loaded:
            self.dataset = {"default": {"test": type(self).read()}}
            self.data_loaded = True

    def _evaluate_subset(
        self,
        model: Any,
        data_split: Any,
        *,
        hf_split: str,
        hf_subset: str,
        encode_kwargs: Any,
        prediction_folder: Path | None = None,
        **kwargs: Any,
    ) -> dict[str, Any]:
        from mteb_morph_analogy.scoring import Correlation, score

        vectors, layer = self._vectors(model, data_split, encode_kwargs)
        result = score(
            data_split,
            vectors,
            self.method,
            candidates=self.candidates,
            language=self.language,
            predictions=prediction_folder is not None,
        )
        if prediction_folder is not None:
            predictions: Any = {"cosines": result.cosines} if isinstance(result, Correlation) else result.predictions
            # mteb would add them to a file that another model left, under that model's name.
            self._predictions_path(prediction_folder).unlink(missing_ok=True)
            self._save_task_predictions(predictions, model, prediction_folder, hf_split=hf_split, hf_subset=hf_subset)
        return replace(result, layer=layer).to_dict()

    def _vectors(self, model: Any, test: AnyTest, encode_kwargs: dict[str, Any]) -> "tuple[Vectors, int | None]":
        """The vectors to score, and the layer that they come from if one was chosen."""
        from mteb_morph_analogy.host.encoding import HostEncoder
        from mteb_morph_analogy.host.memory import one_run
        from mteb_morph_analogy.scoring.request import words_asked, words_to_encode
        from mteb_morph_analogy.vectors.fingerprint import with_telling_words

        if isinstance(model, VectorModel):
            return model.vectors, None
        if not hasattr(model, "encode"):
            raise InputError(f"{self.metadata.name} needs a model that gives one vector for a word")
        words = with_telling_words(self.candidates or words_to_encode(test, self.method), test)
        encoder = HostEncoder(model, self.metadata, encode_kwargs)
        with one_run() as memory:
            rows = memory.rows(encoder, words)
        asked = with_telling_words(words_asked(test, self.method), test)
        return encoder.vectors_to_score(words, asked, rows), encoder.layer

    def calculate_descriptive_statistics(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        """Worked out from the data each time, and written nowhere."""
        return {"test": self._calculate_descriptive_statistics_from_split("test")}

    def _calculate_descriptive_statistics_from_split(self, split: str, *args: Any, **kwargs: Any) -> Any:
        from mteb_morph_analogy.host.statistics import descriptive_statistics

        return descriptive_statistics(type(self).read(), self.method, self.candidates)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle could not find a class that was made at run time, so it is given what the class was made of."""
        return _restored, (self._made_of,), self.__dict__


def make_task(metadata: TaskMetadata, method: str, read: Callable[[], AnyTest], **more: Any) -> WordTask:
    """A task of a class of its own, as mteb expects. `read` must pickle."""
    return _task_class({"metadata": metadata, "method": method, "read": read, **more})()


def task_registry() -> dict[str, type[AbsTask]]:
    """Where mteb looks up names. It is not the list that `mteb run -l eng` runs through."""
    return importlib.import_module("mteb.get_tasks")._TASKS_REGISTRY


def _task_class(made_of: dict[str, Any]) -> type[WordTask]:
    attributes = {**made_of, "read": staticmethod(made_of["read"]), "_made_of": made_of, "__module__": __name__}
    return type(re.sub(r"\W", "_", made_of["metadata"].name), (WordTask,), attributes)


def _restored(made_of: dict[str, Any]) -> WordTask:
    """In a fresh process the task is also registered, so that its results load by name."""
    made = _task_class(made_of)
    known = task_registry().setdefault(made.metadata.name, made)
    return known() if issubclass(known, WordTask) and known.metadata == made.metadata else made()
