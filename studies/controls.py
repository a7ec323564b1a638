"""Answer paradigm and contrast questions by cues that must not help: python -m studies.controls [DATASET...]

Chance is 50%. Each column gives the score, among several ways to use its cue, that lies farthest from chance. A leak is
more than 3 points from chance in a language, more than 7 in a section of 200 questions or more, or beyond three
standard errors in a smaller one. Leaks are listed, and make the exit status 1.

This shares no code with the drawing, and its n-grams have sizes, or mixtures of sizes, that the drawing does not use.
"""

import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile
from math import log
from operator import eq

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from studies.questions import TASKS, Question, arguments, questions, ranks, show, words_of

NGRAM_RANGES = ((1, 4), (1, 6), (2, 5), (3, 6), (6, 6))
LANGUAGE_LIMIT = 3
SECTION_LIMIT = 7
LARGE_SECTION = 200


def ngram_likings(asked: Sequence[Question], sizes: tuple[int, int]) -> Iterator[tuple[str, np.ndarray]]:
    words = words_of(asked)
    row = {word: number for number, word in enumerate(words)}
    vectors = normalize(CountVectorizer(analyzer="char_wb", ngram_range=sizes).fit_transform(words))
    a, b = (vectors[[row[q.shown[end]] for q in asked for _ in q.options]] for end in (0, 1))
    c, d = (vectors[[row[option[end]] for q in asked for option in q.options]] for end in (0, 1))
    ways = {"offsets": (normalize(b - a), normalize(d - c)), "3CosAdd": (b - a + c, d), "targets": (b, d)}
    for name, (one, other) in (ways | {"sources": (a, c)}).items():
        yield name, np.asarray(one.multiply(other).sum(axis=1)).reshape(len(asked), -1)


def likings(asked: Sequence[Question], rank: Mapping[str, int]) -> Iterator[tuple[str, str, np.ndarray]]:
    """Each cue, a way to use it, and how well it likes every option."""

    def by(liking: Callable[[str, str, str, str], float]) -> np.ndarray:
        return np.array([[liking(*q.shown[:2], *option[:2]) for option in q.options] for q in asked])

    def common(one: str, other: str, step: int) -> int:
        return sum(takewhile(bool, map(eq, one.lower()[::step], other.lower()[::step])))

    def common_parts(one: str, other: str, step: int) -> int:
        """Of accents, and of the letters inside a Korean syllable."""
        return common(unicodedata.normalize("NFD", one), unicodedata.normalize("NFD", other), step)

    for sizes in NGRAM_RANGES:
        for way, liked in ngram_likings(asked, sizes):
            yield "N-grams", f"{sizes[0]} to {sizes[1]}, {way}", liked
    for cue, step in (("First letters", 1), ("Last letters", -1)):
        sources = by(lambda a, b, c, d, step=step: common(a, c, step))
        targets = by(lambda a, b, c, d, step=step: common(b, d, step))
        yield cue, "parts of the targets' letters", by(lambda a, b, c, d, step=step: common_parts(b, d, step))
        yield from ((cue, "sources", sources), (cue, "targets", targets), (cue, "both", sources + targets))
    for cue, size in (("Length", len), ("Frequency", lambda word: log(rank[word] + 1))):
        yield cue, "nearest target", by(lambda a, b, c, d, size=size: -abs(size(b) - size(d)))
        yield cue, "nearest sum", by(lambda a, b, c, d, size=size: -abs(size(a) + size(b) - size(c) - size(d)))
        yield cue, "nearest change", by(lambda a, b, c, d, size=size: -abs(size(b) - size(a) - size(d) + size(c)))
        yield cue, "least", by(lambda a, b, c, d, size=size: -size(d))


def credits(asked: Sequence[Question], rank: Mapping[str, int]) -> pd.DataFrame:
    """Points for each question, by cue and way. Tied options share them."""
    answers = np.arange(len(asked)), [q.answer for q in asked]
    columns = {}
    for cue, way, liked in likings(asked, rank):
        firsts = liked >= liked.max(axis=1, keepdims=True) - 1e-6
        columns[cue, way] = 100 * firsts[answers] / firsts.sum(axis=1)
    return pd.DataFrame(columns, index=[q.section for q in asked])


def section_limit(size: int) -> float:
    return SECTION_LIMIT if size >= LARGE_SECTION else max(SECTION_LIMIT, 3 * 50 / size**0.5)


def leaks(points: pd.DataFrame) -> Iterator[str]:
    parts = [(name, own, section_limit(len(own))) for name, own in points.groupby(level=0)]
    for name, own, limit in [("all sections", points, LANGUAGE_LIMIT), *parts]:
        for (cue, way), score in own.mean().items():
            if abs(score - 50) > limit:
                yield f"{name} ({len(own)} questions): {cue}, {way}: {score:.1f}"


def farthest(scores: pd.Series) -> float:
    return scores.iloc[(scores - 50).abs().argmax()]


def main() -> int:
    args = arguments(__doc__)
    rows, found = [], []
    for task in TASKS:
        for dataset in args.datasets:
            if asked := questions(dataset, task):
                points = credits(asked, ranks(dataset))
                sections = points.groupby(level=0).mean()
                rows.append(
                    {"Task": task, "Language": dataset.language, "Questions": len(asked), "Sections": len(sections)}
                    | {"Words": len(words_of(asked))}
                    | points.mean().groupby(level=0, sort=False).agg(farthest).to_dict()
                    | {"Worst in a section": farthest(sections.stack([0, 1]))}
                )
                found += [f"Leak in {dataset.language} {task}, {leak}" for leak in leaks(points)]
    show(pd.DataFrame(rows), "controls" if args.bundled else None)
    print(*found or ["No leaks."], sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    raise SystemExit(main())
