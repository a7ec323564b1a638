"""Relations that a person has listed, in the place of induced ones."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.induction.findings import Induction, Relation
from mteb_morph_analogy.induction.spelling import rule_between
from mteb_morph_analogy.languages import Language


def as_induction(
    table: Mapping[str, Sequence[tuple[str, str]]],
    language: Language,
    candidates: Sequence[str],
    frequencies: NDArray[np.float64],
    unit: str,
) -> Induction:
    """Words of the table that are not among the candidates are added, as the rarest."""
    listed = (word for pairs in table.values() for pair in pairs for word in pair)
    rows = {word: row for row, word in enumerate(dict.fromkeys([*candidates, *listed]))}
    added = len(rows) - len(candidates)
    rarest = frequencies.max(initial=0) + 1 if unit == "rank" else 0
    relations = [
        Relation(
            name,
            np.array([[rows[source], rows[target]] for source, target in pairs]),
            [rule_between(source, target, language) for source, target in pairs],
            np.full(len(pairs), np.nan, np.float32),
        )
        for name, pairs in table.items()
    ]
    frequencies = np.append(frequencies, np.full(added, rarest))
    no_vectors = np.zeros((len(rows), 0), np.float32)
    return Induction(language, "curated", list(rows), frequencies, unit, [], relations, no_vectors, False, {})
