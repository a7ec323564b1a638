"""What each column of a test file holds, as its header or `--columns` names it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.tables import plain_name

Columns = str | Sequence[str]
"""Names such as "a,b,c,d,section" or ["-", "word1", "word2", "score"]."""

PASSED_OVER = "-"
DESCRIPTIVE = ("rule", "gloss", "features", "phenomenon")

_FOUR_WORDS = [
    ("a1", "a2", "b1", "b2"),
    ("a", "astar", "b", "bstar"),
    ("worda", "wordb", "wordc", "wordd"),
    ("source1", "target1", "source2", "target2"),
    *(
        (*first_three, last)
        for *first_three, fourth in (
            ("a", "b", "c", "d"),
            ("word1", "word2", "word3", "word4"),
            ("w1", "w2", "w3", "w4"),
        )
        for last in (fourth, "target", "answer", "expected")
    ),
]
_TWO_WORDS = [
    ("source", "target"),
    ("word1", "word2"),
    ("w1", "w2"),
    ("a", "b"),
    ("base", "derived"),
    ("lemma", "form"),
    ("singular", "plural"),
]
_SECTION = ("section", "type", "category", "relation", "rule", "features")
_SCORE = ("score", "rating", "similarity", "sim", "relatedness", "humanmean", "simlex999", "mean", "gold")
_WORD = ("item", "question", "word", "term", "stem", "prompt", "query", "cue", "headword", "targetword", "target")
_ANSWER = ("label", "answer", "correct", "correctanswer", "answerkey", "solution", "synonym", "key")
_OPTION = re.compile(r"(?:option|choice|candidate|distractor)\w*|[a-h]")
_FIRST_OPTIONS = [name + mark for name in ("option", "choice", "candidate", "distractor") for mark in "12ab"]
NAMES = frozenset((*_SECTION, *DESCRIPTIVE, *_SCORE, *_WORD, *_ANSWER, *_FIRST_OPTIONS)).union(
    *_FOUR_WORDS, *_TWO_WORDS
)
"""The names by which a header is known."""

_KINDS = {
    frozenset("abcd"): "analogies",
    frozenset("ab"): "pairs",
    frozenset(("a", "b", "score")): "relatedness",
    frozenset(("word", "option", "answer")): "synonyms",
}
USAGE = (
    "a,b,c,d or source,target, each with section if there is one; word1,word2,score; "
    "or word,option,option,...,answer. Write - for a column to pass over"
)


@dataclass(frozen=True)
class Layout:
    """The role of each column that is read: a, b, c, d, section, score, word, option, answer, or a descriptive one."""

    roles: Sequence[tuple[str, int]]
    """Roles and positions. The options stand in the order by which an answer counts them."""

    @property
    def kind(self) -> str | None:
        """analogies, pairs, relatedness or synonyms; None if the roles make no test."""
        return _KINDS.get(frozenset(role for role, _ in self.roles) - {"section", *DESCRIPTIVE})

    @property
    def used(self) -> set[int]:
        return {position for _, position in self.roles}

    def positions(self, *roles: str) -> list[int]:
        return [position for wanted in roles for role, position in self.roles if role == wanted]

    def position(self, role: str) -> int | None:
        return next(iter(self.positions(role)), None)


def named_layout(names: Sequence[str], header: Sequence[str] = ()) -> Layout:
    """The roles that these plain names give. The names in a file's `header` may still number its options."""

    def first(role: str, wanted: Sequence[str]) -> list[tuple[str, int]]:
        return [(role, names.index(name)) for name in wanted if name in names][:1]

    def words(layouts: Sequence[Sequence[str]]) -> list[tuple[str, int]]:
        found = next((layout for layout in layouts if set(layout) <= set(names)), ())
        return [(role, names.index(name)) for role, name in zip("abcd", found, strict=False)]

    options = [i for i, name in enumerate(names) if _OPTION.fullmatch(name)]
    word = first("word", _WORD)
    four = words(_FOUR_WORDS)
    if four and {i for _, i in word} <= {i for _, i in four}:
        roles = four
    elif options and (word or not words(_TWO_WORDS)):
        ordered = _in_order(options, names) or _in_order(options, header) or options
        roles = word + [("option", i) for i in ordered] + first("answer", _ANSWER)
    else:
        scores = [("score", i) for i, name in enumerate(names) if name in _SCORE]
        roles = words(_TWO_WORDS) + (first("score", ["score"]) or (scores if len(scores) == 1 else []))
    described = [(name, names.index(name)) for name in DESCRIPTIVE if name in names]
    return Layout(roles + first("section", _SECTION) + described)


def _in_order(options: list[int], names: Sequence[str]) -> list[int] | None:
    """Columns by the number or letter that ends their names, if each has its own."""
    ends = {i: re.search(r"\d+$|(?:^|option|choice)[a-h]$", names[i]) for i in options if i < len(names)}
    marks = {match[0].zfill(9): i for i, match in ends.items() if match}
    return [marks[mark] for mark in sorted(marks)] if len(marks) == len(options) else None


def parse_columns(columns: Columns) -> tuple[list[str], bool | None]:
    """The plain names, empty for a column to pass over, and whether the file is said to have a header."""
    text = columns if isinstance(columns, str) else ",".join(columns)
    prefix, _, listed = text.strip().lower().rpartition(":")
    names = [plain_name(name) for name in listed.split(",")]
    layout = named_layout(names)
    unused = [name for i, name in enumerate(names) if name and i not in layout.used]
    if prefix not in ("", "header", "no-header") or unused or not layout.kind:
        fault = f"{unused[0]!r} has no place in it" if unused and layout.kind else "that is no kind of test"
        raise InputError(f"--columns {text}: {fault}. Give {USAGE}")
    return names, prefix == "header" if prefix else None
