"""What every kind of multiple-choice question has in common. Cheap to import."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Row = dict[str, Any]
ColumnType = Literal["text", "words", "position", "flag"]
Scorer = Callable[[NDArray[np.float64], NDArray[np.float64]], NDArray[np.float64]]
"""From the unit vectors of the shown words (question, word, dimension) and of the options' words (question, option,
word, dimension) to a score for each option (question, option). The highest is the model's answer."""


class Choice(NamedTuple):
    """A question of any kind, as it is put to a model."""

    section: str
    shown: tuple[str, ...]
    options: tuple[tuple[str, ...], ...]
    """The words of each option."""
    answer: int
    """The position of the right option."""
    group: str = ""
    """Questions with one label here are also scored together, across sections."""

    @property
    def words(self) -> tuple[str, ...]:
        return (*self.shown, *(word for option in self.options for word in option))

    @property
    def chance(self) -> float:
        return 1 / len(self.options)

    def wording(self, colon: str = ":") -> tuple[tuple[str, ...], list[str]]:
        """The question's words and its options, for a reader. A word that begins every option joins the question."""
        if len(self.options[0]) > 1 and len({option[0] for option in self.options}) == 1:
            return (*self.shown, self.options[0][0]), [colon.join(option[1:]) for option in self.options]
        return self.shown, [colon.join(option) for option in self.options]


@dataclass(frozen=True, kw_only=True)
class ChoiceFormat:
    """How one kind of multiple-choice question is stored and put to a model."""

    columns: Mapping[str, ColumnType]
    to_row: Callable[[Any], Row]
    from_row: Callable[[Row], Any]
    """It must do without any column that was added since the kind's first release."""
    pose: Callable[[Any], Choice]
    scorer: Scorer | None = None
    """By default a pair is shown, each option is a pair, and the one whose offset is most like the shown one wins."""
