"""Keeping the last dataset's word vectors, so that its tasks encode each word once between them."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from mteb_morph_analogy.arrays import Floats
from mteb_morph_analogy.host.encoding import HostEncoder

_PROBES = 16


@dataclass
class _Kept:
    key: tuple[Any, ...]
    probe_words: list[str]
    probe_rows: Floats
    words: list[str]
    rows: Floats | sparse.csr_array


_kept: _Kept | None = None


def remembered_rows(encoder: HostEncoder, words: list[str], dataset: str) -> Floats | sparse.csr_array:
    """The encoder's rows for distinct words. Those from the last call are used again if they still hold.

    They hold if the model, its weights and its settings are the same, and a few words encode as they did then.
    The last catches a prompt that depends on the task, and anything else that has changed.
    """
    global _kept
    key = (dataset, *_identity(encoder))
    if not (_kept and _kept.key == key and _holds(_kept, encoder, words)):
        _kept = None  # free the old rows before making new ones
        probes = words[:: -(-len(words) // _PROBES)]
        _kept = _Kept(key, probes, encoder.call(probes), words, encoder.rows(words))
    kept = _kept
    position = {word: i for i, word in enumerate(kept.words)}
    if new := [word for word in words if word not in position]:
        stack = np.vstack if isinstance(kept.rows, np.ndarray) else lambda parts: sparse.vstack(parts, format="csr")
        kept.rows, kept.words = stack([kept.rows, encoder.rows(new)]), kept.words + new
        position |= {word: len(position) + i for i, word in enumerate(new)}
    return kept.rows if words == kept.words else kept.rows[[position[word] for word in words]]


def _holds(kept: _Kept, encoder: HostEncoder, words: list[str]) -> bool:
    if encoder.calibrates and words != kept.words:
        return False
    now = encoder.call(kept.probe_words)
    return now.shape == kept.probe_rows.shape and np.allclose(now, kept.probe_rows, 1e-5, 1e-7, equal_nan=True)


def _identity(encoder: HostEncoder) -> tuple[Any, ...]:
    """Given a ModelMeta, mteb loads a new object for each task, so the object itself counts only as a last resort."""
    meta = getattr(encoder.model, "mteb_model_meta", None)
    named = [repr(getattr(meta, field, None)) for field in ("name", "revision", "experiment_kwargs")]
    settings = {key: value for key, value in encoder.encode_kwargs.items() if key != "show_progress_bar"}
    owner = _weights(encoder.model) or getattr(meta, "loader", None) or id(encoder.model)
    return type(encoder.model), named, repr(settings), owner


def _weights(model: Any) -> bytes | None:
    """A checksum of a torch model's weights, since training may change a few words' vectors and no others."""
    import torch

    for _ in range(3):  # through mteb's wrappers
        if not isinstance(model, torch.nn.Module):
            model = getattr(model, "model", getattr(model, "_model", None))
    if not isinstance(model, torch.nn.Module):
        return None
    digest = hashlib.sha256()
    for weights in model.parameters():
        if weights.is_floating_point() and weights.element_size() > 1 and not weights.is_meta:
            digest.update(weights.detach().sum(dim=-1).double().cpu().numpy().tobytes())
    return digest.digest()
