"""Looking inside a model that is wrapped in others."""

from collections.abc import Iterator
from typing import Any

_MAX_DEPTH = 8


def nested(model: Any) -> Iterator[Any]:
    """A model and those that it wraps, outermost first. mteb's wrappers hold theirs as `model` or `_model`."""
    for _ in range(_MAX_DEPTH):
        yield model
        model = getattr(model, "model", getattr(model, "_model", None))
        if model is None:
            return


def find(model: Any, attribute: str) -> Any:
    """The outermost of the nested models that has this attribute, or None."""
    return next((inner for inner in nested(model) if getattr(inner, attribute, None) is not None), None)


def tokenizer_of(model: Any) -> Any:
    """The transformers tokenizer of a nested model, or None."""
    tokenizer = getattr(find(model, "tokenizer"), "tokenizer", None)
    return tokenizer if callable(tokenizer) and hasattr(tokenizer, "num_special_tokens_to_add") else None
