"""Reference morphology: what UniMorph files, treebanks and lexicon tables say of words."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import normalize
from mteb_morph_analogy.text import conllu
from mteb_morph_analogy.text.files import StrPath
from mteb_morph_analogy.text.tables import Table, read_table, short_name

_FORMS = ("form", "lemma", "features", "source")
_DERIVATIONS = ("base", "derived", "affix", "source")
_ROOTS = ("form", "root")
_UNIMORPH_FEATURES = re.compile(r"[A-Z0-9.]+(?:[;|(].*)?")
_UNIMORPH_DERIVATION = re.compile(r"[A-Z.]+:[A-Z.]+")


class Analysis(NamedTuple):
    """What a word is a form of, or is derived from, in one source."""

    stem: str
    label: str
    """The form's features, or the derivation's affix, in the source's notation."""
    source: str


class Reference:
    """Lemmas, derivations and roots by lower-cased word. Load it once to audit many datasets."""

    def __init__(self, paths: Sequence[StrPath]) -> None:
        self.forms: dict[str, list[Analysis]] = defaultdict(list)
        self.bases: dict[str, list[Analysis]] = defaultdict(list)
        self.links: dict[str, list[str]] = defaultdict(list)
        """The words one derivation away, in either direction."""
        self.roots: dict[str, list[str]] = defaultdict(list)
        self.treebanks: set[str] = set()
        """The sources that list only the readings that occur in some text."""
        paths = [paths] if isinstance(paths, str | os.PathLike) else paths
        for path in paths:
            self._add(read_table(path, {*_FORMS, *_DERIVATIONS, *_ROOTS}))

    def hosts(self, word: str, proclitics: Sequence[str]) -> dict[str, str]:
        """The word, and what is left of it without each proclitic that it may begin with, by proclitic."""
        word = _key(word)
        return {p: word[len(p) :] for p in ("", *proclitics) if word.startswith(p) and len(word) > len(p) + 1}

    def family(self, word: str, proclitics: Sequence[str]) -> set[str]:
        """A word's lemmas, with their roots and their neighbours by derivation. Empty if the word is unknown."""
        hosts = set(self.hosts(word, proclitics).values())
        lemmas = {host for host in hosts if host in self.forms or host in self.links or host in self.roots}
        for _ in range(2):  # a participle can be a lemma in one table and a form of its verb in another
            lemmas |= {analysis.stem for lemma in lemmas for analysis in self.forms.get(lemma, ())}
        neighbours = {other for lemma in lemmas for other in self.links.get(lemma, ())}
        return lemmas | neighbours | {f"root {root}" for lemma in lemmas for root in self.roots.get(lemma, ())}

    def _add(self, table: Table) -> None:
        name, header = short_name(table.path), set(table.header)
        key = cache(_key)
        if header and not table.sample:
            raise InputError("has a header but no rows; check that it was saved", table.path)
        if conllu.is_conllu(table):
            self.treebanks.add(name)
            for form, lemma, *tags in dict.fromkeys(conllu.tokens(table)):
                if lemma:
                    self.forms[key(form)].append(Analysis(key(lemma), "|".join(filter(None, tags)), name))
        elif header >= {"form", "lemma"}:
            for form, lemma, features, source in _cells(table, _FORMS):
                self.forms[key(form)].append(Analysis(key(lemma), features, source or name))
                if "PROPN" in features:  # lexicons do not tag names so
                    self.treebanks.add(source or name)
        elif header >= {"base", "derived"}:
            for base, derived, affix, source in _cells(table, _DERIVATIONS):
                self._derive(key(base), key(derived), affix, source or name)
        elif header >= {"form", "root"}:
            for form, root in _cells(table, _ROOTS):
                self.roots[key(form)].append(key(root))
        elif _is_headless(table, _UNIMORPH_FEATURES):
            for lemma, form, features in _cells(table, (0, 1, 2)):
                self.forms[key(form)].append(Analysis(key(lemma), features, name))
                self.forms.setdefault(key(lemma), [])
        elif _is_headless(table, _UNIMORPH_DERIVATION) and table.width == 4:
            for base, derived, affix in _cells(table, (0, 1, 3)):
                self._derive(key(base), key(derived), affix, name)
        else:
            raise InputError(
                "is neither UniMorph (lemma, form, features) nor CoNLL-U. Other tables need a header: "
                "`form lemma features`, `base derived affix` or `form root`",
                table.path,
                table.sample[0].line if table.sample else None,
            )

    def _derive(self, base: str, derived: str, affix: str, source: str) -> None:
        self.links[base].append(derived)
        self.links[derived].append(base)
        self.bases[derived].append(Analysis(base, affix, source))


def _is_headless(table: Table, third_column: re.Pattern[str]) -> bool:
    fitting = table.width > 2 and sum(bool(third_column.fullmatch(cell)) for cell in table.values(2))
    return not table.header and 2 * fitting > len(table.sample)


def _key(word: str) -> str:
    return (word if word.isascii() else normalize(word)).lower()


def _cells(table: Table, wanted: Sequence[int | str]) -> Iterator[list[str]]:
    """Each row's cells in the columns with these names or positions. The first two must be filled."""
    columns = [table.column([column]) if isinstance(column, str) else column for column in wanted]
    for line, cells, is_note in table.rows:
        if not is_note:
            picked = ["" if column is None else cells[column] for column in columns]
            if not (picked[0] and picked[1]):
                raise InputError("lacks one of its two words; mend or remove the line", table.path, line)
            yield picked
