"""The one way in which an encoder is called: in the tasks, in `evaluate` and as a witness."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from mteb import TaskMetadata
from mteb.models import CompressionWrapper
from scipy import sparse
from tqdm import tqdm

from mteb_morph_analogy import limits
from mteb_morph_analogy.arrays import Floats, Indices
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.host.metadata import WORDS
from mteb_morph_analogy.host.models import load_model, unlisted_revision
from mteb_morph_analogy.host.wide import narrowed
from mteb_morph_analogy.vectors.model import Vectors

_HOST_BATCH_SIZE = 32
"""What mteb fills in when the user gives no batch size."""
_BATCH_TOKENS = 768
_WORDS_PER_CALL = 2048


def load_encoder(name_or_model: Any, **model_kwargs: Any) -> "HostEncoder":
    """A word encoder for anything that mteb or sentence-transformers loads: NAME[@REVISION], a folder or an object.

    The keywords go to `load_model` and on to mteb, such as `device="cpu"` or `model_kwargs={"dtype": "bfloat16"}`.
    """
    return HostEncoder(load_model(name_or_model, **model_kwargs))


class HostEncoder:
    """An mteb encoder, called as mteb's STS tasks call it, with its output as float32."""

    def __init__(self, model: Any, metadata: TaskMetadata = WORDS, encode_kwargs: Mapping[str, Any] = {}) -> None:
        self.model = model
        self.metadata = metadata
        self.encode_kwargs: dict[str, Any] = {"batch_size": _HOST_BATCH_SIZE, **encode_kwargs}
        self.name: str = getattr(getattr(model, "mteb_model_meta", None), "name", None) or type(model).__name__

    @property
    def calibrates(self) -> bool:
        """Whether the model quantizes on the range of each call's output, so that two calls do not compare."""
        return self.encode_kwargs.get("precision") in ("int8", "uint8") or isinstance(self.model, CompressionWrapper)

    def encode_words(self, words: Sequence[str]) -> Floats:
        """One row for each word. A sparse model's come in fewer dimensions, so they compare only within one call."""
        return narrowed(self.rows(words), words)

    def vectors_to_score(
        self, words: Sequence[str], asked: Sequence[str], rows: Floats | sparse.csr_array | None = None
    ) -> Vectors:
        """Vectors that keep the cosines of the `asked` words with all others, for which a sparse model needs few
        dimensions. Their name shows a revision other than the one that mteb lists.
        """
        revision = unlisted_revision(self.model)
        name = f"{self.name}@{revision[:7]}" if revision else self.name
        return Vectors(words, narrowed(self.rows(words) if rows is None else rows, words, asked), name)

    def rows(self, words: Sequence[str]) -> Floats | sparse.csr_array:
        """One row for each word, in a sparse matrix if the model is wider than a dense one may be."""
        dense = np.empty((len(words), 0), dtype=np.float32)
        wide, order = [], []
        hidden = True if self.encode_kwargs.get("show_progress_bar") is False else None
        with tqdm(total=len(words), desc="Encoding", unit=" words", disable=hidden, leave=False, delay=1) as bar:
            for positions, batch_size in self._calls(words):
                block = self.call([words[i] for i in positions], batch_size)
                if block.shape[1] > limits.MAX_DIMENSIONS:
                    wide.append(self._sparse(block))
                    order.append(positions)
                else:
                    if not dense.size:
                        dense = np.empty((len(words), block.shape[1]), dtype=np.float32)
                    dense[positions] = block
                bar.update(len(positions))
        return sparse.vstack(wide, format="csr")[np.argsort(np.concatenate(order))] if wide else dense

    def _sparse(self, block: Floats) -> sparse.csr_array:
        if np.count_nonzero(block) > block.size // 4:
            raise InputError(
                f"{self.name} gives {block.shape[1]:,} dense dimensions; the limit is {limits.MAX_DIMENSIONS:,}"
            )
        return sparse.csr_array(block)

    def _calls(self, words: Sequence[str]) -> Iterator[tuple[Indices, int]]:
        """The words of each call, and its batch size. Words of equal token count go together, and need no padding."""
        given = self.encode_kwargs["batch_size"]
        if not len(words):
            return
        if self.calibrates:
            yield np.arange(len(words)), given
            return
        lengths = self._token_counts(words)
        for length in np.unique(lengths):
            group = np.flatnonzero(lengths == length)
            size = max(given, _BATCH_TOKENS // int(length)) if length and given == _HOST_BATCH_SIZE else given
            step = size * max(1, _WORDS_PER_CALL // size)
            for start in range(0, len(group), step):
                yield group[start : start + step], size

    def _token_counts(self, words: Sequence[str]) -> Indices:
        """Zeros, unless the model has a transformers tokenizer."""
        tokenizer = getattr(getattr(self.model, "model", None), "tokenizer", None)
        counts = np.zeros(len(words), dtype=np.intp)
        if tokenizer is not None and hasattr(tokenizer, "num_special_tokens_to_add") and callable(tokenizer):
            for start in range(0, len(words), _WORDS_PER_CALL):
                batch = list(words[start : start + _WORDS_PER_CALL])
                counts[start : start + len(batch)] = [len(ids) for ids in tokenizer(batch, verbose=False)["input_ids"]]
        return counts

    def call(self, words: list[str], batch_size: int | None = None) -> Floats:
        """One call of the model's `encode`."""
        from datasets import Dataset
        from torch.utils.data import DataLoader

        batch_size = batch_size or self.encode_kwargs["batch_size"]
        inputs: Any = Dataset.from_dict({"text": words})
        output = self.model.encode(
            DataLoader(inputs, batch_size=batch_size),
            task_metadata=self.metadata,
            hf_split="test",
            hf_subset="default",
            prompt_type=None,
            **{**self.encode_kwargs, "batch_size": batch_size, "show_progress_bar": False},
        )
        matrix = _dequantized(_as_array(output), self.encode_kwargs.get("precision"))
        if matrix.ndim != 2 or len(matrix) != len(words):
            raise InputError(f"{self.name} gave shape {matrix.shape} for {len(words):,} words; expected a row for each")
        return matrix


def _as_array(output: Any) -> Floats:
    import torch

    if isinstance(output, list | tuple) and output and isinstance(output[0], torch.Tensor):
        output = torch.stack(list(output))
    if isinstance(output, torch.Tensor):
        output = output.detach().cpu().to_dense().float().numpy()
    return np.asarray(output.toarray() if sparse.issparse(output) else output, dtype=np.float32)


def _dequantized(matrix: Floats, precision: str | None) -> Floats:
    """Undo sentence-transformers' packing of bits, and its shift of unsigned bytes."""
    if precision not in ("binary", "ubinary", "uint8") or np.any(matrix % 1) or np.abs(matrix).max() <= 1:
        return matrix  # also from a model that ignores `precision`, or unpacks its bits itself
    if precision == "uint8":
        return matrix - 128
    packed = (matrix + 128 if precision == "binary" else matrix).astype(np.uint8)
    return np.unpackbits(packed, axis=-1).astype(np.float32) * 2 - 1
