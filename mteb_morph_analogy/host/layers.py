"""Word vectors from the hidden layers of any Hugging Face encoder or decoder."""

from collections.abc import Callable, Sequence
from itertools import groupby
from numbers import Integral
from typing import Any

import numpy as np
from mteb.models import ModelMeta
from mteb.models.abs_encoder import AbsEncoder

from mteb_morph_analogy.arrays import Floats
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.host.filing import weights_meta
from mteb_morph_analogy.host.wrappers import find, tokenizer_of

POOLINGS: dict[str, Callable[[Any], Any]] = {
    "mean": lambda tokens: tokens.mean(dim=1),
    "cls": lambda tokens: tokens[:, 0],
    "last": lambda tokens: tokens[:, -1],
    "max": lambda tokens: tokens.amax(dim=1),
}
"""From a tensor of words by tokens by dimensions. Special tokens count, as in sentence-transformers."""


class HiddenStates(AbsEncoder):
    """One layer's pooled states for the bare text: no prompt goes before it, and no head after it."""

    def __init__(self, model: Any, tokenizer: Any, meta: ModelMeta, layer: int | None, pooling: str | None) -> None:
        self.model, self.tokenizer = model, tokenizer
        self.pooling = pooling or _usual_pooling(model.config)
        try:
            count = len(self._forward(dict(tokenizer(["a word"]))))
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"{meta.name} gives no hidden states for a text ({cause}); give a text model") from error
        if layer is not None and not -count <= layer < count:
            raise InputError(f"{meta.name} has layers 0 (the embeddings) to {count - 1}, and no layer {layer}")
        self.layer = None if layer is None else int(layer) % count
        self.unusual_pooling = None if self.pooling == _usual_pooling(model.config) else self.pooling
        # mteb files each experiment apart from the model's plain results.
        chosen = {"layer": self.layer, "pooling": self.unusual_pooling}
        experiment = {**(meta.experiment_kwargs or {}), **{k: v for k, v in chosen.items() if v is not None}}
        self.mteb_model_meta = meta.model_copy(update={"experiment_kwargs": experiment or None})

    def encode(self, inputs: Any, **kwargs: Any) -> Floats:
        layer = -1 if self.layer is None else self.layer
        return np.vstack([self.states(batch["text"], slice(layer, layer + 1 or None))[0] for batch in inputs])

    def states(self, texts: Sequence[str], layers: slice = slice(None)) -> list[Floats]:
        """A matrix for each layer. Only texts of equal token count share a pass, so none is padded."""
        tokens = self.tokenizer(list(texts), truncation=True, verbose=False)
        lengths = [len(ids) for ids in tokens["input_ids"]]
        matrices: list[Floats] = []
        for length, group in groupby(np.argsort(lengths, kind="stable").tolist(), lengths.__getitem__):
            if not length:  # the row stays zero, which means a missing word
                continue
            rows = list(group)
            hidden = self._forward({key: [values[row] for row in rows] for key, values in tokens.items()})[layers]
            matrices = matrices or [np.zeros((len(texts), states.shape[-1]), np.float32) for states in hidden]
            for matrix, states in zip(matrices, hidden, strict=True):
                matrix[rows] = POOLINGS[self.pooling](states.float()).cpu().numpy()
        if not matrices:
            raise InputError(f"the tokenizer gives no token for {texts[0]!r}; give (model, tokenizer) that match")
        return matrices

    def _forward(self, tokens: dict[str, list[list[int]]]) -> Sequence[Any]:
        import torch

        body = self.model.get_encoder() if self.model.config.is_encoder_decoder else self.model.base_model
        inputs = {key: torch.tensor(values, device=self.model.device) for key, values in tokens.items()}
        inputs.setdefault("attention_mask", torch.ones_like(inputs["input_ids"]))
        training = [module for module in body.modules() if module.training]
        try:
            for module in training:
                module.training = False
            with torch.no_grad():
                return body(**inputs, output_hidden_states=True, return_dict=True).hidden_states
        finally:
            for module in training:
                module.training = True


def check_choice(layer: Any, pooling: str | None) -> None:
    """Refuse what no model could offer, before one is loaded."""
    if not (layer is None or isinstance(layer, Integral)):
        raise InputError(f"the layer must be a whole number, not {layer!r}; only `evaluate` of one model takes `all`")
    if pooling not in (None, *POOLINGS):
        raise InputError(f"{pooling!r} is not a pooling; choose from {', '.join(POOLINGS)}")


def of_transformer(model: Any, tokenizer: Any, layer: int | None, pooling: str | None) -> HiddenStates:
    """For a transformers model in memory. Without a tokenizer, that of the place it was loaded from is used."""
    source = model.config.name_or_path
    if tokenizer is None:
        from transformers import AutoTokenizer

        remedy = f"cannot find the tokenizer of this {type(model).__name__}; give (model, tokenizer)"
        try:
            tokenizer = AutoTokenizer.from_pretrained(source) if source else None
        except (OSError, ValueError, TypeError) as error:
            raise InputError(remedy) from error
        # For a folder without a tokenizer, transformers makes one that has only special tokens.
        if tokenizer is None or len(tokenizer) <= len(tokenizer.all_special_tokens):
            raise InputError(remedy)
    return HiddenStates(model, tokenizer, weights_meta(source or type(model).__name__, model), layer, pooling)


def of_encoder(encoder: Any, layer: int | None, pooling: str | None) -> HiddenStates | None:
    """For the transformers model inside an mteb encoder; None if it holds none."""
    from transformers import PreTrainedModel

    module, tokenizer = find(encoder, "named_parameters"), tokenizer_of(encoder)
    if module is None or tokenizer is None:
        return None
    model = next((inner for inner in module.modules() if isinstance(inner, PreTrainedModel)), None)
    meta = getattr(encoder, "mteb_model_meta", None) or ModelMeta.create_empty()
    # With a pooling alone, the layer is stated too, since the model's prompt and head are left out.
    return None if model is None else HiddenStates(model, tokenizer, meta, -1 if layer is None else layer, pooling)


def _usual_pooling(config: Any) -> str:
    """What sentence-transformers gives a plain model, so that a name and an object score alike."""
    causal = (config.architectures or [""])[0].endswith("ForCausalLM") and getattr(config, "is_causal", True)
    return "last" if causal else "mean"
