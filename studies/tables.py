"""The reference tables as relations: which cell of a paradigm a pair's words fill, in tags that sources share."""

import csv
import gzip
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mteb_morph_analogy.dataset.model import Pair

Tags = frozenset[str]

DERIVATION = "derivation"
CLASSES = {"N": "N", "NOUN": "N", "V": "V", "VERB": "V", "AUX": "V", "V.PTCP": "V", "V.CVB": "V", "V.MSDR": "V"}
CLASSES |= {"ADJ": "ADJ", "ADV": "ADV"}
RENAMED = {"Number=Plur": "PL", "Gender=Fem": "FEM", "Gender=Neut": "NEUT", "pl": "PL", "f": "FEM"}
RENAMED |= {"Degree=Cmp": "CMPR", "COMPV": "CMPR", "Degree=Sup": "SPRL"}
UNMARKED = re.compile(
    r"SG|sg|MASC|m|NOM|INDF|POS|ACT|FIN|IND|0|NFIN|Number=Sing|Gender=Masc|Case=Nom|Definite=Ind|Degree=Pos|"
    r"Polarity=Pos|Voice=Act|VerbForm=Fin|Mood=Ind|N?HUM|(HebBinyan|Derivation|Style|Typo)=.*"
)
"""What a base form has, or what is no part of a cell. Without them a noun's plural and an adjective's read alike."""
OF_THE_NOUN = re.compile(r"FEM|NEUT|MASC\+FEM|ANIM|INAN|(Gender|SubGender|Animacy|Person)=.*")
OF_THE_SLAVIC_VERB = re.compile(r"I?PFV|Aspect=.*")
EAGLES = re.compile(r"(NC|AQ.)([MFC])([SPN])0+")


class Reading(NamedTuple):
    """A relation, by the tags of its two cells. A lemma has none, and a derivation has its affix."""

    word_class: str
    source: Tags
    target: Tags

    def change(self) -> tuple[Tags, Tags]:
        return self.source - self.target, self.target - self.source

    def __str__(self) -> str:
        return " > ".join(";".join([self.word_class, *sorted(tags)]) for tags in (self.source, self.target))


class Form(NamedTuple):
    table: str
    lemma: str
    word_class: str
    tags: Tags


class Tables:
    """One language's tables in FOLDER, for the given words only."""

    def __init__(self, folder: Path, code: str, words: Collection[str]) -> None:
        self.forms: dict[str, set[Form]] = defaultdict(set)
        self.paradigms: dict[str, set[str]] = defaultdict(set)
        self.affixes: dict[Pair, set[tuple[str, str]]] = defaultdict(set)
        for form, lemma, features, table in _rows(folder / f"{code}.tsv.gz"):
            if form in words and (cell := _cell(features, slavic=code in ("ces", "pol", "rus"))):
                self.forms[form].add(Form(table, lemma, *cell))
                self.paradigms[lemma] |= {form, lemma} if lemma in words else {form}
        for base, derived, affix, table in _rows(folder / f"{code}.derivations.tsv.gz"):
            if base in words and derived in words:
                self.affixes[Pair(base, derived)].add((table, affix))

    def readings(self, pair: Pair) -> set[tuple[str, Reading]]:
        """Every reading, with the table that gives it. A source that is the lemma is read as the base form only."""
        found = {(table, Reading(DERIVATION, Tags(), Tags([affix]))) for table, affix in self.affixes.get(pair, ())}
        for form in self.forms.get(pair.target, ()):
            cells = [own.tags for own in self.forms.get(pair.source, ()) if own[:3] == form[:3]]
            for tags in [Tags()] if pair.source == form.lemma else cells:
                if tags != form.tags:
                    found.add((form.table, Reading(form.word_class, tags, form.tags)))
        return found

    def pairs(self, reading: Reading) -> list[Pair]:
        """All that have this reading."""
        if reading.word_class == DERIVATION:
            found = set(self.affixes)
        else:
            found = {
                Pair(source, target)
                for target, forms in self.forms.items()
                for form in forms
                if form[2:] == (reading.word_class, reading.target)
                for source in self.paradigms[form.lemma] - {target}
                if reading.source or source == form.lemma
            }
        return sorted(pair for pair in found if any(own == reading for _, own in self.readings(pair)))


def _rows(path: Path) -> Iterator[list[str]]:
    if path.exists():
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            next(file)
            yield from csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)


@cache
def _cell(features: str, slavic: bool) -> tuple[str, Tags] | None:
    """The word class and the marked tags, for nouns, verbs, adjectives and adverbs."""
    tags = {RENAMED.get(tag, tag) for tag in _split(features)}
    word_class = next((CLASSES[tag] for tag in CLASSES if tag in tags), None)
    if word_class is None:
        return None
    ignored = [UNMARKED, *[OF_THE_NOUN] * (word_class == "N"), *[OF_THE_SLAVIC_VERB] * slavic]
    marked = (tag for tag in tags if not any(pattern.fullmatch(tag) for pattern in ignored))
    return word_class, Tags(tag for tag in marked if tag not in CLASSES or "." in tag)


def _split(features: str) -> list[str]:
    if eagles := EAGLES.fullmatch(features):
        word_class, gender, number = eagles.groups()
        return ["N" if word_class == "NC" else "ADJ", *["FEM"] * (gender == "F"), *["PL"] * (number == "P")]
    if features.startswith("اسم;"):  # Arramooz files an adjective's feminine under its masculine, as a noun
        return ["N", "PL"] if "جمع" in features else ["ADJ", "FEM"] if "مؤنث" in features else ["N"]
    if re.fullmatch(r"[NV]\+\w+", features):  # CatVar
        return ["N", "PL"] if features == "N+s" else features.split("+")
    return re.split(r"[;|]|(?<=\b[mf])\.|(?<=\d)(?=sg|pl)", features)
