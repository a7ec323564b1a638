"""Tests of one model's lead over another, and their correction for how many were made."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mteb_morph_analogy.scoring.intervals import Interval, Spread, pooled, t_quantile

LEVEL = 0.05


class Lead(NamedTuple):
    """A paired difference, with what Student's test needs."""

    mean: float
    variance: float
    freedom: float
    changed: int
    """At most so many independent draws tell the models apart."""

    @classmethod
    def of(cls, spreads: Sequence[Spread], changed: int) -> "Lead":
        """Over the questions of some sections, of which `changed` earned the two models different credit."""
        return cls(*pooled(spreads), min(changed, sum(part.pairs for part in spreads)))

    @classmethod
    def average(cls, leads: Sequence["Lead"]) -> "Lead":
        """Of independent leads, which count equally. The degrees of freedom are Satterthwaite's."""
        variance = sum(lead.variance for lead in leads)
        unsure = sum(lead.variance**2 / lead.freedom for lead in leads)
        return cls(
            sum(lead.mean for lead in leads) / len(leads),
            variance / len(leads) ** 2,
            variance**2 / unsure if unsure else np.inf,
            sum(lead.changed for lead in leads),
        )

    def interval(self, most: float) -> Interval:
        """For a lead that is never further from zero than `most`."""
        half = t_quantile(self.freedom) * self.variance**0.5
        return max(self.mean - half, -most), min(self.mean + half, most)

    @property
    def p_value(self) -> float:
        """Two-sided, and never below the sign test's best: a few changes that agree seem to have no variance."""
        from scipy.special import stdtr

        if not self.mean:
            return 1.0
        student = 2 * stdtr(self.freedom, -abs(self.mean) / self.variance**0.5) if self.variance else 0.0
        return float(min(max(student, 0.5 ** (self.changed - 1)), 1.0))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction. Below 0.05, the chance that any of the findings is false is under 5%.

    >>> holm([0.04, 0.01, 0.03, 0.5])
    [0.09, 0.04, 0.09, 0.5]
    """
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1.0).tolist()
