"""The options that `vectors` and `generate` share."""

import argparse


def add_source_arguments(group: argparse._ActionsContainer) -> None:
    group.add_argument("--language", metavar="L", help="an ISO 639 code, such as eng or en")
    group.add_argument(
        "--corpus",
        nargs="+",
        action="extend",
        metavar="PATH",
        help="text files or folders, plain or compressed; Parquet; JSON Lines; or hf:OWNER/NAME[:CONFIG]",
    )
    group.add_argument("--max-tokens", type=int, metavar="N", help="read no more of the corpus than this")
    group.add_argument("--text-column", metavar="NAME", help="in Parquet, JSON Lines and Hub corpora (default: text)")
    group.add_argument("--words", metavar="FILE", help="a word or frequency list (an encoder's default: wordfreq's)")


def given(args: argparse.Namespace, *names: str) -> dict:
    """The options that the user gave, so that each default stands in the Python API alone."""
    return {name: value for name in names if (value := getattr(args, name)) is not None}
