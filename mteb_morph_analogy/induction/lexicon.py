"""What the word lists say: how common each word is, and which other forms it has."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from mteb_morph_analogy.arrays import Floats, Indices, Mask
from mteb_morph_analogy.induction import thresholds
from mteb_morph_analogy.induction.rules import Rule
from mteb_morph_analogy.languages import Language
from mteb_morph_analogy.vectors.frequent import listed_key

_ACCENTS = re.compile("[\u0300-\u036f\u0653-\u0655]")  # with the Arabic hamza, which typists leave out as often


def text_shares(counts: NDArray[np.float64] | None, words: int) -> NDArray[np.float64]:
    """Each word's share of running text. Without counts, Zipf's law gives it from the rank."""
    if counts is None or not counts.any():
        counts = 1 / np.arange(1, words + 1)
    counts = np.maximum(counts, counts[counts > 0].min())
    return counts / counts.sum()


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The words among which pairs are sought, most frequent first."""

    language: Language
    words: Sequence[str]
    own_shares: NDArray[np.float64]
    """Each word's share of the text, by the corpus or list that it came from."""
    large_list: Mapping[str, float] | None = None
    """The same for far more words, by `listed_key`. It is evidence only, and supplies no word."""

    @cached_property
    def forms(self) -> list[str]:
        """The spellings that rules match on."""
        return [self.language.form(word) for word in self.words]

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each form's first row."""
        rows: dict[str, int] = {}
        for row, form in enumerate(self.forms):
            rows.setdefault(form, row)
        return rows

    @cached_property
    def lengths(self) -> Indices:
        return np.array([len(form) for form in self.forms])

    @cached_property
    def capitals(self) -> Mask:
        return np.array([word[0].isupper() for word in self.words])

    @cached_property
    def log_frequencies(self) -> NDArray[np.float64]:
        """By the large list if there is one, since it mixes more genres than a corpus does."""
        return np.log(self._word_shares)

    def log_ratios(self, pairs: Indices) -> NDArray[np.float64]:
        """For each pair, how much commoner the target is than the source, in natural logs."""
        return self.log_frequencies[pairs[:, 1]] - self.log_frequencies[pairs[:, 0]]

    def added_letters(self, pairs: Indices) -> Indices:
        return self.lengths[pairs[:, 1]] - self.lengths[pairs[:, 0]]

    def overused(self) -> Mask:
        """The words that the large list hardly knows: period spellings, jargon, and the names in one novel."""
        return self.own_shares > thresholds.OVERUSE * np.array(self._word_shares)

    def unaccented(self) -> Mask:
        """The words that are a far commoner word without its accents: tenia for tenía."""
        commonest: dict[str, int] = {}
        found = np.zeros(len(self.words), bool)
        for row, form in enumerate(self.forms):
            bare, accents = _ACCENTS.subn("", unicodedata.normalize("NFD", form))
            twin = commonest.setdefault(bare, row)
            found[row] = not accents and self.own_shares[twin] > thresholds.UNACCENTED * self.own_shares[row]
        return found

    def share(self, row: int, rule: Rule) -> float:
        """How common the form is that a prefix or suffix rule makes of a word, relative to the word; else 0."""
        key, (old, new) = self._keys[row], self._affix_keys(rule)
        if rule.kind == "suf" and key.endswith(old):
            made = key.removesuffix(old) + new
        elif rule.kind == "pre" and key.startswith(old):
            made = new + key.removeprefix(old)
        else:
            return 0
        return self._shares.get(made, 0) / self._word_shares[row]

    def profiles(self, rules: Sequence[Rule]) -> Floats:
        """For each word and each prefix or suffix rule, how well attested the form is that the rule makes of it.

        0 stands for a form that does not occur, and 1 for one that is at least as common as the word.
        """
        keys = np.array(self._keys)
        profiles = np.zeros((len(keys), len(rules)), np.float32)
        for column, rule in enumerate(rules):
            old = self._affix_keys(rule)[0]
            rows = np.flatnonzero(
                np.strings.endswith(keys, old) if rule.kind == "suf" else np.strings.startswith(keys, old)
            )
            profiles[rows, column] = [self.share(row, rule) for row in rows.tolist()]
        return np.sqrt(np.sqrt(np.minimum(profiles, 1)))

    def _key(self, text: str) -> str:
        return self.language.form(listed_key(text, self.language) if self.large_list else text)

    @cached_property
    def _keys(self) -> list[str]:
        return [self._key(word) for word in self.words]

    @cached_property
    def _affix_keys(self) -> Callable[[Rule], tuple[str, str]]:
        return cache(lambda rule: (self._key(rule.old), self._key(rule.new)))

    @cached_property
    def _shares(self) -> Mapping[str, float]:
        """By key. Only Hebrew and Korean lists need new keys, which their commonest words show."""
        if not self.large_list:
            return dict(zip(self._keys, self.own_shares.tolist(), strict=True))
        if all(self.language.form(key) == key for key in islice(self.large_list, 100)):
            return self.large_list
        return {self.language.form(key): share for key, share in self.large_list.items()}

    @cached_property
    def _word_shares(self) -> list[float]:
        """A word that the large list lacks counts as its rarest."""
        rarest = min(self._shares.values())
        return [self._shares.get(key, rarest) for key in self._keys]
