"""Per-language policy, and the Unicode decisions that follow from it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import regex

from mteb_morph_analogy.apostrophes import clitic_splits
from mteb_morph_analogy.errors import InputError

THESIS_LANGUAGES = ("fra", "spa", "deu", "eng", "ara", "heb")
"""The six languages of Sakakini's thesis."""

# Letters with their combining marks; Persian and the Indic scripts also write joiners inside words.
LETTERS = r"\p{L}[\p{L}\p{M}]*+(?:[\u200c\u200d][\p{L}\p{M}]++)*+"
# An apostrophe, Catalan's middle dot or Hebrew's geresh may stand inside a word.
_INNER_MARKS = "'’·׳"
WORD = regex.compile(rf"{LETTERS}(?:[{_INNER_MARKS}]{LETTERS})*+")

# Arabic and Hebrew vowel marks, the Arabic stretching stroke, soft hyphens, and direction marks.
_UNSPELT = regex.compile(
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640\u064b-\u0652\u0656-\u065f\u0670"
    "\u00ad\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]+"
)
_FINAL_LETTERS = str.maketrans("ךםןףץς", "כמנפצσ")
_TO_FINAL_LETTERS = {ordinary: final for final, ordinary in _FINAL_LETTERS.items()}
# Hangul's vowels and final consonants, as they join into a syllable and as they are printed alone.
_LONE_JAMO = str.maketrans(
    "".join(map(chr, [*range(0x1161, 0x1176), *range(0x11A8, 0x11C3)])),
    "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ",
)
_JOINING_JAMO = {lone: joining for joining, lone in _LONE_JAMO.items()}
_TURKIC_CAPITALS = str.maketrans("Iİ", "ıi")
_SCRIPTS = (
    "Latn Cyrl Arab Hebr Deva Grek Armn Geor Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Thai Laoo Mymr Khmr "
    "Tibt Ethi Hang Hira Hani Thaa Syrc Tfng Cans Cher Mong Nkoo Olck Adlm"
)
_MIXED_SCRIPTS = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani Hira", "Kore": "Hang Hani"}
_FURTHER_SCRIPTS = {
    **dict.fromkeys(["bel", "bos", "cnr", "crh", "kaz", "tat", "tuk", "uig"], "Latn Cyrl"),
    **dict.fromkeys(["kab", "kok", "lad", "pli", "san", "shi", "tzm", "zgh"], "Latn"),
}


@dataclass(frozen=True)
class Language:
    """What the method needs to know of a language's writing. The defaults suit most."""

    code: str
    """ISO 639-3."""
    name: str
    templates: bool = False
    """Words are built by setting three root letters into a template."""
    proclitics: tuple[str, ...] = ()
    """Function words written as part of the next word. Only limits how many sections they get."""
    enclitics: tuple[str, ...] = ()
    """Likewise, pronouns written as part of the word before."""
    capital_nouns: bool = False
    """A capital does not mark a name."""
    dotless_i: bool = False
    elides: bool = False
    """A consonant and an apostrophe before a vowel are a word of their own, as in s'échappa."""
    syllable_blocks: bool = False
    """Letters are written in Hangul's blocks, which hide where a stem ends."""

    def lower(self, word: str) -> str:
        """Lower-case a word, keeping its spelling.

        >>> language("tr").lower("IRMAK İçin"), language("de").lower("Größe")
        ('ırmak için', 'größe')
        """
        return (word.translate(_TURKIC_CAPITALS) if self.dotless_i else word).lower()

    def form(self, word: str) -> str:
        """The spelling that rules match on: lower case, with final letters in their ordinary shape.

        >>> language("he").form("מלכים").startswith(language("he").form("מלך"))
        True

        Korean syllables are taken apart into their letters.

        >>> language("ko").form("간다") == language("ko").form("가") + language("ko").form("ㄴ다")
        True
        """
        if self.syllable_blocks:
            word = unicodedata.normalize("NFD", word).translate(_JOINING_JAMO)
        return self.lower(word).translate(_FINAL_LETTERS)


def _chains(*slots: str) -> tuple[str, ...]:
    chains = [""]
    for slot in slots:
        chains = [chain + clitic for chain in chains for clitic in ["", *slot.split()]]
    return tuple(chains[1:])


_LANGUAGES = {
    entry.code: entry
    for entry in (
        Language(
            "ara",
            "Arabic",
            templates=True,
            proclitics=_chains("و ف", "ال ب ل ك س بال لل كال"),
            enclitics=_chains("ه ها هما هم هن ك كما كم كن ني نا"),
        ),
        Language("aze", "Azerbaijani", dotless_i=True),
        Language("bul", "Bulgarian"),
        Language("cat", "Catalan", elides=True),
        Language("ces", "Czech"),
        Language("dan", "Danish"),
        Language("deu", "German", capital_nouns=True),
        Language("ell", "Greek"),
        Language("eng", "English"),
        Language("fas", "Persian"),
        Language("fin", "Finnish"),
        Language("fra", "French", elides=True),
        Language("heb", "Hebrew", templates=True, proclitics=_chains("ו ש וש כש", "ה ב ל כ מ מה")),
        Language("hin", "Hindi"),
        Language("hun", "Hungarian"),
        Language("ind", "Indonesian"),
        Language("ita", "Italian", elides=True),
        Language("kor", "Korean", syllable_blocks=True),
        Language("ltz", "Luxembourgish", capital_nouns=True),
        Language("mlt", "Maltese", templates=True),
        Language("nld", "Dutch"),
        Language("pol", "Polish"),
        Language("por", "Portuguese"),
        Language("ron", "Romanian"),
        Language("rus", "Russian"),
        Language("slv", "Slovene"),
        Language("spa", "Spanish"),
        Language("swe", "Swedish"),
        Language("tur", "Turkish", dotless_i=True),
        Language("ukr", "Ukrainian"),
    )
}


@cache
def language(code: str) -> Language:
    """The policy for a two- or three-letter code. A language that the table lacks gets the defaults.

    >>> language("DE").code, language("is") == Language("isl", "Icelandic")
    ('deu', True)
    """
    code = code.strip().lower()
    if code not in _LANGUAGES:
        import langcodes

        if not (regex.fullmatch("[a-z]{2,3}", code) and langcodes.tag_is_valid(code)):
            raise InputError(f"{code!r} is not a language code; give an ISO 639 code such as 'eng' or 'en'")
        code = langcodes.Language.get(code, normalize=False).to_alpha3()
    return _LANGUAGES.get(code) or Language(code, _registered_name(code))


def _registered_name(code: str) -> str:
    """The language's English name in IANA's registry, less any remark in brackets."""
    from langcodes.data_dicts import LANGUAGE_ALPHA3
    from langcodes.registry_parser import parse_registry

    subtags = {code, *(short for short, long in LANGUAGE_ALPHA3.items() if long == code)}
    entries = (entry for entry in parse_registry() if entry.get("Type") == "language" and entry["Subtag"] in subtags)
    return next((entry["Description"][0].partition(" (")[0] for entry in entries), code)


def normalize(text: str) -> str:
    """Text in NFC, without the optional marks that do not change which word it is.

    >>> normalize("כֶּלֶב"), normalize("cafe\\u0301") == "café", normalize("किताबें")
    ('כלב', True, 'किताबें')
    """
    return unicodedata.normalize("NFC", _UNSPELT.sub("", text))


def with_final_letter(form: str) -> str:
    """Give the last letter the shape that Hebrew and Greek use at the end of a word.

    >>> with_final_letter("λόγοσ")
    'λόγος'
    """
    return form[:-1] + form[-1:].translate(_TO_FINAL_LETTERS)


def readable(form: str) -> str:
    """A form, or part of one, with Korean letters back in their syllables. `Language.form` undoes it.

    >>> readable(language("ko").form("갔다")[2:]), readable("ing")
    ('ㅆ다', 'ing')
    """
    return unicodedata.normalize("NFC", form).translate(_LONE_JAMO)


def main_script(words: Sequence[str]) -> str:
    """The ISO 15924 code of the script that most of the words are in.

    >>> main_script(["кошка", "кошки", "cat"])
    'Cyrl'
    """
    sample = "".join(word[:1] for word in words[:5000])
    return max(_SCRIPTS.split(), key=lambda script: len(regex.findall(rf"\p{{Script={script}}}", sample)))


def check_script(words: Sequence[str], language: Language, origin: str) -> None:
    """Refuse words, commonest first, that are mostly in a script which the language is not written in.

    >>> check_script(["мачка", "pas", "кућа"], language("srp"), "words.txt")
    """
    spelt = [word for word in words[:5000] if word[:1].isalpha()]
    expected = _scripts(language.code)
    if spelt and expected and (found := main_script(spelt)) not in expected:
        sample = ", ".join([word for word in spelt[:200] if main_script([word]) == found][:3])
        raise InputError(
            f"is mostly in the {found} script ({sample}), which {language.name} is not written in; "
            "check --language, or give `und` for transliterated text",
            origin,
        )


def _scripts(code: str) -> set[str]:
    """The scripts that Unicode's CLDR gives a language in any country; none if it cannot tell."""
    from langcodes import standardize_tag
    from langcodes.data_dicts import LIKELY_SUBTAGS

    prefix = standardize_tag(code, macro=True).partition("-")[0] + "-"
    likely = {tag.split("-")[1] for tag in LIKELY_SUBTAGS.values() if tag.startswith(prefix)}
    scripts = {part for script in likely for part in _MIXED_SCRIPTS.get(script, script).split()}
    scripts.update(_FURTHER_SCRIPTS.get(code, "").split())
    return scripts if code != "und" and scripts & set(_SCRIPTS.split()) else set()


def native_words(words: Sequence[str]) -> list[int]:
    """The positions of the entries that are single words in the list's main script.

    >>> native_words(["кошка", "cat", "2", "кошки", "кто-то"])
    [0, 3]

    A word with a clitic, such as l'homme, is not a single word.
    """
    script = main_script(words)
    scripts = ["Hani", "Hira", "Kana"] if script in ("Hani", "Hira") else [script]
    letters = "".join(rf"\p{{Script_Extensions={name}}}" for name in scripts)
    foreign = regex.compile(rf"[^{letters}\p{{M}}\p{{Lm}}\u200c\u200d{_INNER_MARKS}]")
    keys = [word.lower().replace("’", "'") for word in words]
    joined = clitic_splits(dict.fromkeys(keys, 1))
    return [
        i for i, word in enumerate(words) if WORD.fullmatch(word) and not (foreign.search(word) or keys[i] in joined)
    ]
