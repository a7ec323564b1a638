"""Spelling rules and their names."""

import re
from typing import NamedTuple

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import Language, normalize, readable, with_final_letter

KINDS = ("suf", "pre", "inf", "alt", "circ", "irr")
AFFIX_KINDS = ("suf", "pre")
ROOT = "123"
KEPT = "-"
"""In an alternation or a circumfix, stands for a stretch of letters that both words have."""


class Rule(NamedTuple):
    """A change of spelling that replaces `old` by `new`.

    suf:y:ies       at the word's end              city, cities
    pre::un         at its start                   happy, unhappy
    inf:123:1ا23    around a root's letters        a Semitic template
    alt:-o-:-ö-e    inside the stem                Sohn, Söhne
    circ:-en:ge-t   at both ends                   machen, gemacht
    irr:go:went     the whole word
    """

    kind: str
    old: str
    new: str

    def __str__(self) -> str:
        sides = self[1:] if self.kind == "pre" else map(with_final_letter, self[1:])
        return ":".join([self.kind, *map(readable, sides)])

    @classmethod
    def parse(cls, name: str, language: Language) -> "Rule":
        """Read a name as people write it. The thesis writes ε for no letters.

        >>> str(Rule.parse("SUF : ε : ly", Language("eng", "English")))
        'suf::ly'
        """
        parts = [part.strip() for part in language.form(normalize(name)).split(":")]
        if len(parts) != 3 or parts[0] not in KINDS:
            raise InputError(
                f"{name!r} is not a rule; write it like suf::ly, pre::un, suf:ing:ed, alt:-i-:-a-, circ:-en:ge-t "
                "or inf:123:م12و3"
            )
        empty = ("ϵ",) if language.code == "ell" else ("ϵ", "ε")
        return cls(parts[0], *("" if part in empty else part for part in parts[1:]))

    def inverse(self) -> "Rule":
        return Rule(self.kind, self.new, self.old)

    def shortest(self) -> "Rule":
        """The rule without the stem letters that both sides repeat.

        >>> str(Rule("suf", "ies", "ied").shortest())
        'suf:s:d'
        """
        old, new = self.old, self.new
        while self.kind == "suf" and old and old[:1] == new[:1]:
            old, new = old[1:], new[1:]
        while self.kind == "pre" and old and old[-1:] == new[-1:]:
            old, new = old[:-1], new[:-1]
        return Rule(self.kind, old, new)

    def respells(self) -> bool:
        """A change of one letter away from the word's edge is another spelling, not an affix.

        >>> [Rule("suf", *sides).respells() for sides in [("sed", "zed"), ("se", "ze"), ("o", "a")]]
        [True, True, False]
        """
        old, new = (self.old, self.new) if self.kind == "pre" else (self.old[::-1], self.new[::-1])
        inner = Rule("suf", old, new).shortest()
        return self.kind in AFFIX_KINDS and inner.old != old and max(len(inner.old), len(inner.new)) == 1

    def fits(self, form: str) -> bool:
        """Whether a word has the shape that the rule starts from."""
        if self.kind == "inf":
            return re.fullmatch(re.sub("[1-4]", ".", re.escape(self.old)), form) is not None
        if self.kind in ("alt", "circ"):
            return re.fullmatch(".+".join(map(re.escape, self.old.split(KEPT))), form) is not None
        if self.kind == "irr":
            return form == self.old
        return form.endswith(self.old) if self.kind == "suf" else form.startswith(self.old)
