"""mteb's own command, with our datasets, models and messages."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import mteb
from mteb.cli import main

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.host.registration import register


def run_command(words: Sequence[str], as_model: Callable[..., Any]) -> None:
    """Run `mteb WORDS`, where `as_model` loads the model, and a name that is not known ends in one line."""
    for error in register():
        if isinstance(error, InputError):
            raise error
    argv, get_model = sys.argv, mteb.get_model
    sys.argv, mteb.get_model = ["morph-analogy mteb", *words], partial(_get_model, as_model)
    try:
        main()
    except KeyError as error:
        if "not found" not in str(error):  # how mteb reports a task's or benchmark's name
            raise
        raise InputError(str(error.args[0]).removeprefix("KeyError: ")) from None
    finally:
        sys.argv, mteb.get_model = argv, get_model


def _get_model(
    as_model: Callable[..., Any], model_name: str, revision: str | None = None, device: str | None = None, **kwargs: Any
) -> Any:
    if model_name is None:
        raise InputError("give a model with -m: a name, a folder or a vector file")
    return as_model(model_name, revision=revision, device=device, **kwargs)
