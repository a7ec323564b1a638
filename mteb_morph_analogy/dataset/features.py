"""Grammatical features: from the notations of reference tables to UniMorph's, and from there to plain English."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from mteb_morph_analogy.dataset.purity import word_class

Tags = frozenset[str]

CLASSES = {"N": "nouns", "V": "verbs", "ADJ": "adjectives", "ADV": "adverbs"}


class Feature(NamedTuple):
    phenomenon: str
    gloss: str
    markedness: int
    """Where one spelling has several readings, the least marked names it: habla is "speaks" before it is "speak!"."""


# By phenomenon, in the order in which a gloss names them. Each entry is the UniMorph tag, its markedness, its gloss,
# and after each = the same in another notation, mostly that of Universal Dependencies.
_TABLE = {
    "polarity": "POS 0 affirmative =Polarity=Pos, NEG 1 negative =Polarity=Neg",
    "degree": "CMPR 1 comparative =Degree=Cmp =COMPV =JJR, SPRL 1 superlative =Degree=Sup =JJS",
    "definiteness": "INDF 0 indefinite =Definite=Ind, DEF 1 definite =Definite=Def",
    "person": "1 1 first person =Person=1, 2 2 second person =Person=2, 3 0 third person =Person=3",
    "gender": "MASC 0 masculine =Gender=Masc, FEM 1 feminine =Gender=Fem, NEUT 2 neuter =Gender=Neut",
    "case": "NOM 0 nominative =Case=Nom, ACC 2 accusative =Case=Acc, GEN 1 genitive =Case=Gen, DAT 2 dative =Case=Dat, "
    "INS 2 instrumental =Case=Ins, ESS 3 locative or essive =Case=Loc =Case=Ess, LOC 3 locative, "
    "VOC 4 vocative =Case=Voc, PRT 2 partitive =Case=Par, ABL 2 ablative =Case=Abl, ERG 2 ergative =Case=Erg, "
    "TRANS 2 translative =Case=Tra, COM 3 comitative =Case=Com, PRIV 3 abessive =Case=Abe, "
    "IN+ESS 2 inessive =Case=Ine, IN+ABL 2 elative =Case=Ela, IN+ALL 2 illative =Case=Ill, "
    "AT+ESS 2 adessive =Case=Ade, AT+ABL 2 ablative, AT+ALL 2 allative =Case=All",
    "number": "SG 0 singular =Number=Sing, PL 1 plural =Number=Plur, DU 3 dual =Number=Dual",
    "tense": "PRS 0 present =Tense=Pres, PST 1 past =Tense=Past =Tense=Imp, FUT 2 future =Tense=Fut",
    "aspect": "IPFV 0 imperfective =Aspect=Imp =Tense=Imp, PFV 0 perfective =Aspect=Perf, PRF 1 perfect, "
    "PROG 1 progressive =Aspect=Prog, HAB 1 habitual =Aspect=Hab",
    "mood": "IND 0 indicative =Mood=Ind, SBJV 4 subjunctive =Mood=Sub, COND 3 conditional =Mood=Cnd, "
    "IMP 4 imperative =Mood=Imp, OPT 4 optative =Mood=Opt, POT 4 potential =Mood=Pot",
    "voice": "ACT 0 active =Voice=Act, PASS 2 passive =Voice=Pass, MID 2 middle =Voice=Mid, "
    "CAUS 2 causative =Voice=Cau, APPL 2 applicative, REFL 2 reflexive",
    "verb form": "NFIN 0 infinitive =VerbForm=Inf, V.PTCP 1 participle =VerbForm=Part, "
    "V.CVB 2 converb =VerbForm=Conv =VerbForm=Ger =VerbForm=Sup, V.MSDR 2 verbal noun =VerbForm=Vnoun",
    "possession": "PSS1S 2 form for 'my', PSS2S 2 form for 'your', PSS3S 1 form for 'his, her or its', "
    "PSS1P 2 form for 'our', PSS2P 2 form for 'your' (of several), PSS3P 2 form for 'their', PSSD 2 possessed form",
}
_ENTRIES = [
    (phenomenon, entry.split(" ="))
    for phenomenon, entries in _TABLE.items()
    for entry in re.split(r", (?=\S+ \d )", entries)
]
FEATURES = {
    tag: Feature(phenomenon, gloss, int(markedness))
    for phenomenon, (head, *_) in _ENTRIES
    for tag, markedness, gloss in [head.split(" ", 2)]
}
_SYNONYMS = [(name, head.split()[0]) for _, (head, *names) in _ENTRIES for name in names]
_CLASS_TAGS = {"noun": "N", "verb": "V", "adjective": "ADJ"}
_ADVERB = re.compile(r"ADV\b|RB$|RG$")
_POSSESSOR = re.compile(r"Number\[psor\]=([SP]).*Person\[psor\]=(\d)")
_CLITIC = re.compile(r"(?:Pro|En)clitic=[^|]+")
# EAGLES writes a noun as NCFS000 and an adjective as AQ0FS00.
_EAGLES = re.compile(r"(?:NC|AQ.)([MFNC0])([SPN0])0\w+")
_EAGLES_TAGS = ({"M": "MASC", "F": "FEM", "N": "NEUT"}, {"S": "SG", "P": "PL"})


@cache
def unimorph_tags(label: str) -> tuple[str, Tags]:
    """A label's word class and features, less any that are not known here. A clitic stays as in Proclitic=x.

    >>> unimorph_tags("NOUN|Number=Plur")
    ('N', frozenset({'PL'}))
    """
    parts = set(re.split(r"[;|]", label))
    tags = (parts & FEATURES.keys()) | {tag for name, tag in _SYNONYMS if name in parts} | set(_CLITIC.findall(label))
    if found := _POSSESSOR.search(label):
        tags.add(f"PSS{found[2]}{found[1]}")
    if found := _EAGLES.fullmatch(label):
        tags |= {known[letter] for known, letter in zip(_EAGLES_TAGS, found.groups(), strict=True) if letter in known}
    of_class = _CLASS_TAGS.get(word_class(label), "ADV" if _ADVERB.match(label) else "")
    return of_class, frozenset(tags - {"3"} if of_class == "N" else tags)  # some treebanks give every noun a person


def feature(tag: str) -> Feature:
    """What is not in the table is a clitic."""
    return FEATURES.get(tag) or Feature("clitic", f"with the {tag.replace('=', ' ', 1).lower()}", 1)


def in_order(tags: Iterable[str]) -> list[str]:
    order = list(FEATURES)
    return sorted(tags, key=lambda tag: (order.index(tag) if tag in FEATURES else len(order), tag))


def notation(of_class: str, tags: Tags) -> str:
    """Such as N;NOM;PL. UniMorph has no tag for a clitic but the one for anything specific to a language."""
    head = [tag for tag in in_order(tags) if tag.startswith("V.")] or [of_class]
    rest = (tag if tag in FEATURES else "LGSPEC1" for tag in in_order(tags) if tag not in head)
    return ";".join(dict.fromkeys([*head, *rest]))
