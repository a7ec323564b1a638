"""The one way in which an encoder is called: in the tasks, in `evaluate`, in training and in generating."""

import hashlib
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from mteb import TaskMetadata
from mteb.models import CompressionWrapper
from tqdm import tqdm

from mteb_morph_analogy.arrays import Floats, Indices
from mteb_morph_analogy.host.adapters import FunctionModel
from mteb_morph_analogy.host.layers import HiddenStates
from mteb_morph_analogy.host.metadata import WORDS
from mteb_morph_analogy.host.models import load_model, unlisted_revision
from mteb_morph_analogy.host.outputs import Rows, as_rows, stacked
from mteb_morph_analogy.host.wide import narrowed
from mteb_morph_analogy.host.wrappers import nested, tokenizer_of
from mteb_morph_analogy.vectors.model import Vectors

_HOST_BATCH_SIZE = 32
"""What mteb fills in when the user gives no batch size."""
_BATCH_TOKENS = 768
"""Enough to keep a CPU's matrix products at full speed, and far less than one batch of documents."""
_FUNCTION_BATCH_SIZE = 96
"""A function is often an API's client, and some of those take no more texts in a request."""
_WORDS_PER_CALL = 2048
"""Bounds what a sparse model's dense output takes: 250 MB at 30,000 dimensions."""


def load_encoder(name: Any, **model_kwargs: Any) -> "HostEncoder":
    """A word encoder for NAME[@REVISION] or a folder.

    The keywords go to `load_model` and on to mteb, such as `device="cpu"` or `model_kwargs={"dtype": "bfloat16"}`.
    """
    return HostEncoder(load_model(name, **model_kwargs))


class HostEncoder:
    """An mteb encoder, called as mteb's STS tasks call it, with its output as float32."""

    def __init__(self, model: Any, metadata: TaskMetadata = WORDS, encode_kwargs: Mapping[str, Any] = {}) -> None:
        self.model = model
        self.metadata = metadata
        self.encode_kwargs: dict[str, Any] = {"batch_size": _HOST_BATCH_SIZE, **encode_kwargs}
        self.name: str = getattr(getattr(model, "mteb_model_meta", None), "name", None) or type(model).__name__
        self._nested = list(nested(model))
        self._hidden = next((inner for inner in self._nested if isinstance(inner, HiddenStates)), None)
        self.layer = self._hidden.layer if self._hidden else None
        self._tokenizer = tokenizer_of(model)
        if self._tokenizer is not None and self._tokenizer.pad_token is None and not self._hidden:
            # GPT-2 and its like have none, and sentence-transformers fails without one. Padding is masked anyway.
            self._tokenizer.pad_token = self._tokenizer.eos_token or self._tokenizer.unk_token

    @property
    def depends_on_company(self) -> bool:
        """Whether a word's vector depends on the other words of its call, so that two calls do not compare.

        Quantizing takes its range from each call, and the cde models take their context from a task's first.
        """
        return self.encode_kwargs.get("precision") in ("int8", "uint8") or any(
            isinstance(inner, CompressionWrapper) or hasattr(inner, "dataset_embeddings") for inner in self._nested
        )

    def encode_words(self, words: Sequence[str]) -> Floats:
        """One row for each word. A sparse model's come in fewer dimensions, so they compare only within one call."""
        return narrowed(self.rows(words), words)

    def vectors_to_score(self, words: Sequence[str], asked: Sequence[str], rows: Rows | None = None) -> Vectors:
        """Vectors that keep the cosines of the `asked` words with all others: a sparse model needs few dimensions."""
        return Vectors(words, narrowed(self.rows(words) if rows is None else rows, words, asked), self._label())

    def each_layer(self, words: Sequence[str]) -> Iterator[Vectors]:
        """The vectors of every layer, from one forward pass. They wait on disk: a large model's take many GB."""
        assert self._hidden
        with tempfile.TemporaryFile() as file:
            order: list[Indices] = []
            offsets: list[list[int]] = []
            for positions, batch_size in self._calls(words):
                for batch in np.split(positions, range(batch_size, len(positions), batch_size)):
                    order.append(batch)
                    offsets.append([])
                    for matrix in self._hidden.states([words[i] for i in batch]):
                        offsets[-1].append(file.tell())
                        np.save(file, matrix)
            in_order = np.argsort(np.concatenate(order))
            for layer_offsets in zip(*offsets, strict=True):
                blocks = []
                for offset in layer_offsets:
                    file.seek(offset)
                    blocks.append(np.load(file))
                yield Vectors(words, np.vstack(blocks)[in_order], self._label())

    def rows(self, words: Sequence[str]) -> Rows:
        """One row for each word."""
        if not len(words):
            return np.empty((0, 0), np.float32)
        if not self._may_split():
            batch_size = self._batch_size(int(np.median(self._token_counts(words))))
            return self._call(list(words), {"batch_size": batch_size})
        matrix, wide, order = np.empty((0, 0), np.float32), [], []
        for positions, batch_size in self._calls(words):
            block = self._call([words[i] for i in positions], {"batch_size": batch_size, "show_progress_bar": False})
            if isinstance(block, np.ndarray):
                matrix = matrix if matrix.size else np.empty((len(words), block.shape[1]), np.float32)
                matrix[positions] = block
            else:
                wide.append(block)
                order.append(positions)
        return stacked(wide)[np.argsort(np.concatenate(order))] if wide else matrix

    def _label(self) -> str:
        """The name in results, which shows a revision that mteb does not list, and an unusual pooling."""
        revision = unlisted_revision(self.model)
        name = f"{self.name}@{revision[:7]}" if revision else self.name
        return f"{name} ({pooling} pooling)" if self._hidden and (pooling := self._hidden.unusual_pooling) else name

    def _may_split(self) -> bool:
        """Whether several calls give what one would. Of a user's own mteb encoder that is not known."""
        in_processes = isinstance(self.encode_kwargs.get("device"), list) or "pool" in self.encode_kwargs
        encoders = [self.model, *(inner for inner in self._nested if hasattr(inner, "mteb_model_meta"))]
        homes = {getattr(inner.encode, "__module__", "").partition(".")[0] for inner in encoders}
        return homes <= {"mteb", "mteb_morph_analogy"} and not (in_processes or self.depends_on_company)

    def _calls(self, words: Sequence[str]) -> Iterator[tuple[Indices, int]]:
        """The words of each call, and its batch size. Words of equal token count go together, and need no padding."""
        lengths = self._token_counts(words)
        hidden = True if self.encode_kwargs.get("show_progress_bar") is False else None
        with tqdm(total=len(words), desc="Encoding", unit=" words", disable=hidden, leave=False, delay=1) as bar:
            for length in np.unique(lengths):
                group = np.flatnonzero(lengths == length)
                size = self._batch_size(int(length))
                step = size * max(1, _WORDS_PER_CALL // size)
                for positions in np.split(group, range(step, len(group), step)):
                    yield positions, size
                    bar.update(len(positions))

    def _batch_size(self, tokens: int) -> int:
        given: int = self.encode_kwargs["batch_size"]
        if given != _HOST_BATCH_SIZE:
            return given
        if any(isinstance(inner, FunctionModel) for inner in self._nested):
            return _FUNCTION_BATCH_SIZE
        return max(given, _BATCH_TOKENS // tokens) if tokens else given

    def _token_counts(self, words: Sequence[str]) -> Indices:
        """Zeros, unless the model has a transformers tokenizer."""
        counts = np.zeros(len(words), dtype=np.intp)
        if self._tokenizer is not None:
            for start in range(0, len(words), _WORDS_PER_CALL):
                tokens = self._tokenizer(list(words[start : start + _WORDS_PER_CALL]), verbose=False)["input_ids"]
                counts[start : start + len(tokens)] = [len(ids) for ids in tokens]
        return counts

    def _call(self, words: list[str], options: dict[str, Any]) -> Rows:
        """One call of the model's `encode`."""
        import torch
        from datasets import Dataset

        metadata = self.metadata
        if metadata is WORDS and self.depends_on_company:
            # Caches of vectors and of contexts go by the task's name, and must not mix two lists of words.
            tag = hashlib.sha256("\n".join(words).encode()).hexdigest()[:12]
            metadata = metadata.model_copy(update={"name": f"{metadata.name}-{tag}"})
        inputs: Any = Dataset.from_dict({"text": words})
        output = self.model.encode(
            # Without a generator of its own, it would draw on the one that a training run depends on.
            torch.utils.data.DataLoader(inputs, batch_size=options["batch_size"], generator=torch.Generator()),
            task_metadata=metadata,
            hf_split="test",
            hf_subset="default",
            prompt_type=None,
            **self.encode_kwargs | options,
        )
        return as_rows(output, len(words), self.name, self.encode_kwargs.get("precision"))
