"""What a user may choose of a dataset."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from mteb_morph_analogy import limits
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.induction.rules import KINDS
from mteb_morph_analogy.text.files import StrPath

DEFAULT_SECTIONS = 24
DEFAULT_SIZE = 60
DEFAULT_BAND_SIZE = 3_000
Size = int | Literal["all"]


@dataclass(frozen=True)
class Tuning:
    """The options of `generate`, which are also those of the command and of a recipe."""

    rules: Sequence[str] = ()
    """One section for each: `suf::ly`, a sense `suf::er#fast`, a relation `walk:walked`, with a size `suf::ly=700`."""
    kinds: Sequence[str] = KINDS
    sections: int | None = None
    """How many to choose when no rules are named. By default, up to 24."""
    size: Size | None = None
    """Pairs in each section. By default up to 60, or all for bands."""
    min_frequency: float | None = None
    """Both words of a pair are at least this common: by count, or where there are only ranks, by this rank."""
    max_frequency: float | None = None
    frequencies: StrPath | None = None
    """A frequency list to use instead of the induction's counts or ranks."""
    bands: int | None = None
    band_size: int = DEFAULT_BAND_SIZE
    tags: StrPath | None = None
    """A word-to-tag table or CoNLL-U file."""
    pos: Sequence[str] = ()
    """The tags of which a pair's first word must have one."""
    typicality: Literal["near", "far"] | None = None
    candidates: int | None = None
    contrasts: bool = False
    """Draw contrasts even without a corpus, though one morpheme can then pass for two."""
    exclude: StrPath | None = None
    """A file of words and pairs to keep out of pairs and questions. A word takes the forms made from it along."""
    seed: int = 0

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            if isinstance(value, np.generic):
                object.__setattr__(self, name, value.item())
        for name in ("rules", "kinds", "pos"):
            value = getattr(self, name)
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        for name, least in {"sections": 1, "bands": 1, "band_size": 1, "candidates": 1, "seed": 0}.items():
            if (value := getattr(self, name)) is not None and not (isinstance(value, int) and value >= least):
                raise InputError(f"{name} must be a whole number from {least} up, not {value!r}")
        if self.size is not None:
            object.__setattr__(self, "size", parse_size(self.size))
        if unknown := set(self.kinds) - set(KINDS):
            raise InputError(f"{unknown.pop()!r} is not a kind of rule; the kinds are {', '.join(KINDS)}")
        if self.typicality not in (None, "near", "far"):
            raise InputError(f"typicality is 'near' or 'far', not {self.typicality!r}")
        if self.typicality and self.section_size == "all":
            raise InputError("typicality chooses among a section's pairs, so give a size that leaves some out")
        if self.band_size != DEFAULT_BAND_SIZE and not self.bands:
            raise InputError("a band's size needs the number of bands (--bands N)")
        if np.isnan([self.min_frequency or 0, self.max_frequency or 0]).any():
            raise InputError("a frequency must be a number")
        if bool(self.tags) != bool(self.pos):
            raise InputError("give both a table of tags and the parts of speech to keep (--tags FILE --pos TAG)")
        if self.rules and (self.sections or self.kinds != KINDS):
            raise InputError("name the rules, or give their number and kinds, but not both")

    @property
    def section_size(self) -> Size:
        """The most pairs in a section that has no size of its own."""
        return self.size or ("all" if self.bands else DEFAULT_SIZE)

    def record(self) -> dict[str, Any]:
        """The choices that differ from the defaults, without local paths."""
        default = Tuning()
        chosen = {name: value for name, value in vars(self).items() if value != getattr(default, name)}
        return chosen | {name: Path(chosen[name]).name for name in ("frequencies", "tags", "exclude") if name in chosen}


def parse_size(size: object) -> Size:
    text = str(size).strip().lower()
    if text == "all":
        return "all"
    if not (text.isdecimal() and 2 <= int(text) <= limits.MAX_SECTION_PAIRS):
        raise InputError(f"a section's size is 'all' or from 2 to {limits.MAX_SECTION_PAIRS:,} pairs, not {size!r}")
    return int(text)
