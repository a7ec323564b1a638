"""A made-up language whose morphology is known: -er and -s mean one thing for each class of stem."""

import random
import string
from functools import cache

import numpy as np

from mteb_morph_analogy import Vectors

_draw = random.Random(0)
_made = list(dict.fromkeys("".join(_draw.choices(string.ascii_lowercase, k=_draw.randint(5, 8))) for _ in range(500)))
STEMS = {"noun": _made[:120], "verb": _made[120:240]}
ACCIDENTS = _made[240:270]
_PARTICLES = _made[270:400]


def stem_of(word):
    return next((stem for stem in _made if stem in word), None)


@cache
def _rarity(word):
    stem = stem_of(word)
    return (20 + _made.index(stem) % 120) * (1 if word == stem else random.Random(word).uniform(2, 3))


def toy_vectors(seed=0, shuffled=False):
    """A stem is commoner than its forms, unless the words are `shuffled`."""
    rng = np.random.default_rng(seed)
    rows = {word: rng.normal(size=96) for word in [*ACCIDENTS, *(f"{stem}er" for stem in ACCIDENTS)]}
    for kind, stems in STEMS.items():
        shapes = ["{}", "{}er", "{}s", *(["{}ly"] if kind == "noun" else ["{}ing", "{}ed", "un{}"])]
        offsets = 0.5 * rng.normal(size=(len(shapes), 96))
        for stem in stems:
            meaning = rng.normal(size=96)
            for shape, offset in zip(shapes, offsets, strict=True):
                rows[shape.format(stem)] = meaning + offset + 0.3 * rng.normal(size=96)
    words = random.Random(0).sample(list(rows), len(rows))
    words = _PARTICLES + (words if shuffled else sorted(words, key=_rarity))
    matrix = np.array([rows.get(word, rng.normal(size=96)) for word in words], np.float32)
    return Vectors(words, matrix, "toy", np.round(1e6 / np.arange(10, len(words) + 10)))
