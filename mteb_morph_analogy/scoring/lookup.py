"""Finding a test's words among a model's, whatever their letter case or optional marks."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import filterfalse

from mteb_morph_analogy.languages import Language, normalize

MISSING = -1


class Lookup:
    """Positions in a list of words. Where case is ignored, the first of a word's spellings stands for them all.

    >>> lookup = Lookup(["Masse", "Maße", "straße", "masse"])
    >>> [lookup.find(word) for word in ("masse", "maße", "STRASSE", "Strasse")], lookup.spellings(0)
    ([0, 1, 2, -1], [0, 3])
    """

    def __init__(self, words: Sequence[str], language: Language | None = None, case_sensitive: bool = False) -> None:
        self.words = words
        self._case_sensitive = case_sensitive
        self._turkic = language if language and language.dotless_i else None

    def over(self, words: Sequence[str]) -> "Lookup":
        """The same rules for another list."""
        return Lookup(words, self._turkic, self._case_sensitive)

    def find(self, word: str) -> int:
        """A word's position, or MISSING."""
        key = self._key(word)
        if key in self._first:
            return self._first[key]
        bare = normalize(key)
        for row in (*self._rows(bare), *self._rows(_loose(bare)), *self._unusual.get(_loose(bare), ())):
            if normalize(self._keys[row]) == bare or self._same_in_capitals(normalize(word), self.words[row]):
                return self._first[self._keys[row]]
        return MISSING

    def assign(self, words: Sequence[str]) -> list[int]:
        """A position of its own for each word, or MISSING. The closest spelling has the first claim."""
        wanted = set(words)
        exact = {word: row for row in reversed(range(len(self.words))) if (word := self.words[row]) in wanted}
        rows = [exact.pop(word, MISSING) for word in words]
        taken = {MISSING, *rows}
        for loosely in (False, True):
            if len(taken) > len(self.words):  # none is left, as when an encoder was given a few of the candidates
                break
            for i in [i for i, row in enumerate(rows) if row == MISSING]:
                options = [self.find(words[i])] if loosely else self._rows(self._key(words[i]))
                rows[i] = next((row for row in options if row not in taken), MISSING)
                taken.add(rows[i])
        return rows

    def spellings(self, row: int) -> list[int]:
        """The positions of a word in every letter case."""
        word, key = self.words[row], self._keys[row]
        if key.isascii() or (loose := _loose(key)) == key:
            return self._rows(key)
        return self._rows(key) + [i for i in self._rows(loose) if self._same_in_capitals(word, self.words[i])]

    def _key(self, word: str) -> str:
        word = unicodedata.normalize("NFC", word)
        if self._case_sensitive:
            return word
        # Unicode lower-cases İ to an i with a second dot.
        return (self._turkic.lower(word) if self._turkic else word.lower()).replace("i\u0307", "i")

    def _same_in_capitals(self, word: str, ours: str) -> bool:
        """Whether two spellings differ only as capitals make them: Straße and STRASSE, but not Maße and Masse."""
        if self._case_sensitive or self._turkic:
            return False
        if word in (ours.upper(), ours.capitalize()) or ours in (word.upper(), word.capitalize()):
            return True
        return ours == word.casefold() and self._case_folded

    def _rows(self, key: str) -> list[int]:
        return [self._first[key], *self._later.get(key, ())] if key in self._first else []

    @cached_property
    def _keys(self) -> list[str]:
        keys = self._key("\n".join(self.words)).split("\n")
        return keys if len(keys) == len(self.words) else [self._key(word) for word in self.words]

    @cached_property
    def _first(self) -> dict[str, int]:
        return first_positions(self._keys)

    @cached_property
    def _later(self) -> dict[str, list[int]]:
        later: dict[str, list[int]] = {}
        if len(self._first) < len(self._keys):
            for row, key in enumerate(self._keys):
                if self._first[key] != row:
                    later.setdefault(key, []).append(row)
        return later

    @cached_property
    def _unusual(self) -> dict[str, list[int]]:
        """The words with optional marks, or with letters that capitals lose, by their spelling without them."""
        unusual: dict[str, list[int]] = {}
        for key in filterfalse(str.isascii, self._keys):
            if (loose := _loose(normalize(key))) != key:
                unusual.setdefault(loose, []).extend(self._rows(key))
        return unusual

    @cached_property
    def _case_folded(self) -> bool:
        """Whether the list writes ss for every ß, as case folding does."""
        return all(word == word.casefold() for word in self.words)


def _loose(key: str) -> str:
    return key.casefold().replace("ı", "i")


def first_positions(words: Sequence[str]) -> dict[str, int]:
    return dict(zip(reversed(words), range(len(words) - 1, -1, -1), strict=True))
