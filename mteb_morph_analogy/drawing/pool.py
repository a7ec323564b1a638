"""Which words a tuning admits as candidates, and which into pairs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.drawing.tuning import Tuning
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.induction.findings import Induction, Relation
from mteb_morph_analogy.induction.rules import KINDS
from mteb_morph_analogy.interchange.curated import read_exclusions
from mteb_morph_analogy.languages import normalize
from mteb_morph_analogy.text.files import StrPath
from mteb_morph_analogy.vectors.wordlists import read_tags, read_word_list


class Pool(NamedTuple):
    candidates: Indices
    """Rows of the induction's words, the most frequent first."""
    allowed: NDArray[np.bool_]
    """For each of the induction's words, whether it may be a source, and whether a target."""
    frequencies: NDArray[np.float64]
    unit: str
    excluded_pairs: frozenset[frozenset[int]]

    def admit(self, relation: Relation, kinds: Sequence[str] = KINDS) -> Relation:
        """The relation's pairs that qualify."""
        passed = self.allowed[relation.pairs, [0, 1]].all(axis=1) & np.array(
            [rule.kind in kinds for rule in relation.rules], bool
        )
        if self.excluded_pairs:
            passed &= np.array([frozenset(pair) not in self.excluded_pairs for pair in relation.pairs.tolist()], bool)
        return relation.take(np.flatnonzero(passed))


def word_pool(induction: Induction, tuning: Tuning) -> Pool:
    frequencies, unit = induction.frequencies, induction.unit
    if tuning.frequencies:
        frequencies, unit = _listed_frequencies(induction, tuning.frequencies)
    if (tuning.candidates or 0) > len(frequencies):
        raise InputError(
            f"the induction has {len(frequencies):,} words, not {tuning.candidates:,}; "
            "for more candidates, generate again from the corpus or vectors"
        )
    candidates = np.argsort(frequencies if unit == "rank" else -frequencies, kind="stable")[: tuning.candidates]
    allowed = np.zeros((len(frequencies), 2), bool)
    allowed[candidates] = True
    sign = -1 if unit == "rank" else 1  # a commoner word has a lower rank
    if tuning.min_frequency:
        allowed[sign * frequencies < sign * tuning.min_frequency] = False
    if tuning.max_frequency is not None:
        allowed[sign * frequencies > sign * tuning.max_frequency] = False
    if not allowed.any():
        known = frequencies[candidates]
        raise InputError(f"no word is in that range; frequencies ({unit}) run from {known[-1]:g} up to {known[0]:g}")
    if tuning.tags:
        allowed[:, 0] &= _tagged(induction, tuning.tags, {tag.casefold() for tag in tuning.pos})
    words, pairs = _excluded(induction, tuning.exclude) if tuning.exclude else ([], [])
    allowed[words] = False
    return Pool(candidates, allowed, frequencies, unit, frozenset(pairs))


def _excluded(induction: Induction, path: StrPath) -> tuple[list[int], list[frozenset[int]]]:
    """The rows of the listed words and of the forms that are made from them, and those of the listed pairs."""
    listed, lower = read_exclusions(path), induction.language.lower
    rows = defaultdict(list)
    for row, word in enumerate(induction.words):
        rows[lower(word)].append(row)

    def rows_of(word: str) -> list[int]:
        return rows.get(lower(normalize(word)), [])

    excluded = np.zeros(len(induction.words), bool)
    excluded[[row for word in listed.words for row in rows_of(word)]] = True
    sources, targets = np.concatenate([np.empty((0, 2), np.intp), *(own.pairs for own in induction.relations)]).T
    while (excluded[sources] & ~excluded[targets]).any():
        excluded[targets[excluded[sources]]] = True
    pairs = [frozenset(both) for a, b in listed.pairs for both in product(rows_of(a), rows_of(b))]
    return np.flatnonzero(excluded).tolist(), pairs


def _listed_frequencies(induction: Induction, path: StrPath) -> tuple[NDArray[np.float64], str]:
    """A word that the list lacks is rarer than all that it has."""
    listed, lower = read_word_list(path), induction.language.lower
    if not listed.ranked:
        raise InputError("is in alphabetical order and has no counts, so it tells no frequencies", path)
    keys = [lower(normalize(word)) for word in listed.words]
    own = [lower(word) for word in induction.words]
    if set(keys).isdisjoint(own):
        raise InputError("has none of the induction's words; give a list in the same language", path)
    if listed.counts is None:
        ranks = {key: rank for rank, key in enumerate(dict.fromkeys(keys), 1)}
        return np.array([ranks.get(key, len(ranks) + 1) for key in own], dtype=np.float64), "rank"
    counts: Counter[str] = Counter()
    for key, count in zip(keys, listed.counts, strict=True):
        counts[key] += count
    return np.array([counts[key] for key in own], dtype=np.float64), "count"


def _tagged(induction: Induction, path: StrPath, wanted: set[str]) -> list[bool]:
    tags, lower = read_tags(path), induction.language.lower
    known = {tag.casefold(): tag for own in tags.values() for tag in own}
    if missing := sorted(wanted - set(known)):
        raise InputError(f"has no tag {missing[0]!r}; it has {', '.join(sorted(known.values())[:20])}", path)
    words = {lower(normalize(word)) for word, own in tags.items() if any(tag.casefold() in wanted for tag in own)}
    return [lower(word) in words for word in induction.words]
