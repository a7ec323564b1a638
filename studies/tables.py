"""The reference tables as relations: which cell of a paradigm a pair's words fill, in tags that sources share."""

import csv
import gzip
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mteb_morph_analogy.dataset.features import Tags, unimorph_tags
from mteb_morph_analogy.dataset.model import Pair

DERIVATION = "derivation"
TREEBANKS = ("UD_", "sigmorphon2019")
CLASS_TAGS = {"N", "NOUN", "PROPN", "V", "VERB", "AUX", "ADJ", "ADV"}
UNMARKED = re.compile(
    r"SG|MASC|NOM|INDF|POS|ACT|FIN|IND|0|NFIN|N?HUM|Degree=Pos|VerbForm=Fin|(HebBinyan|Derivation|Style|Typo)=.*"
)
"""What a base form has, or what is no part of a cell. Without them a noun's plural and an adjective's read alike."""
OF_THE_NOUN = re.compile(r"FEM|NEUT|MASC\+FEM|ANIM|INAN|3|(Gender|SubGender|Animacy)=.*")
OF_THE_SLAVIC_VERB = re.compile(r"I?PFV")
OTHER_NOTATIONS = {
    r"^N\+s$": "N;PL",  # CatVar
    r"^V\+": "V;",
    r"(?<=;)m\.": "",  # Verbiste
    r"(?<=;)f\.": "FEM;",
    r"sg$": "",
    r";?pl$": ";PL",
    r"^اسم;.*جمع.*": "N;PL",  # Arramooz, which files an adjective's feminine under its masculine, as a noun
    r"^اسم;.*مؤنث.*": "ADJ;FEM",
    r"^اسم;.*": "N",
}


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

    def usual_readings(self, pair: Pair) -> set[tuple[str, Reading]]:
        """Without the word classes that no treebank gives the target, and the derivations that are inflections too.

        Lexicons list whatever is possible: one makes a verb of nearly every English noun.
        """
        found = self.readings(pair)
        attested = {form.word_class for form in self.forms.get(pair.target, ()) if form.table.startswith(TREEBANKS)}
        inflections = {(table, reading) for table, reading in found if reading.word_class != DERIVATION}
        return {own for own in inflections if own[1].word_class in attested} or inflections or found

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
        """All that have this reading, or any of its affixes."""
        if reading.word_class == DERIVATION:
            return sorted(pair for pair, own in self.affixes.items() if reading.target & {affix for _, affix in own})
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
    """The word class and the marked tags, in UniMorph's notation as far as it is known."""
    for pattern, replacement in OTHER_NOTATIONS.items():
        features = re.sub(pattern, replacement, features)
    word_class, known = unimorph_tags(features)
    if not word_class:
        return None
    parts = set(re.split(r"[;|]", features)) - CLASS_TAGS - {""}
    unknown = {part for part in parts - {features} if not unimorph_tags(part)[1]}
    ignored = [UNMARKED, *[OF_THE_NOUN] * (word_class == "N"), *[OF_THE_SLAVIC_VERB] * slavic]
    return word_class, Tags(tag for tag in known | unknown if not any(pattern.fullmatch(tag) for pattern in ignored))
