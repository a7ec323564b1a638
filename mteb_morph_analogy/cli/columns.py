"""The `--columns` option, which several commands share."""

import argparse

_HELP = (
    "what each column of the file holds, such as a,b,c,d,section or source,target or word1,word2,score or "
    "word,option,option,answer, with - for a column to pass over"
)


def add_columns(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--columns", metavar="NAMES", help=_HELP)


def attach_columns(words: list[str]) -> list[str]:
    """Turn `--columns -,a,b` into `--columns=-,a,b`, lest argparse take the names for an option."""
    attached: list[str] = []
    for word in words:
        if attached[-1:] == ["--columns"] and word.startswith("-,"):
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached
