"""The options that choose among a transformer's hidden states."""

import argparse
from typing import Any


def add_layer_arguments(group: argparse._ActionsContainer, more_help: str = "", **how: Any) -> None:
    group.add_argument(
        "--layer",
        type=layer,
        metavar="N",
        help=f"a Hugging Face model's hidden layer: 0 is the embeddings, -1 the last{more_help}",
        **how,
    )
    group.add_argument(
        "--pooling",
        choices=["mean", "cls", "last", "max"],
        help="how a word's tokens become one vector (default: mean, or last in a ForCausalLM model)",
        **how,
    )


def layer(text: str) -> int | str:
    return "all" if text.lower() == "all" else int(text)
