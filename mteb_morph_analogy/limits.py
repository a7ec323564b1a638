"""The sizes beyond which input is refused."""

from mteb_morph_analogy.errors import InputError

MAX_WORDS = 5_000_000
"""Words in one set of vectors."""

MAX_DIMENSIONS = 16_384
"""Dimensions of a dense vector."""

MAX_SECTION_PAIRS = 5_000
"""Pairs in one section, which then asks 25 million questions."""

MAX_WORD_LENGTH = 1_000
"""Characters in a word of a vector file, word list or analogy file."""

MAX_SEED = 2**32 - 1


def check_range(what: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(f"{what} must be from {least:,} to {most:,}, not {value:,}")
