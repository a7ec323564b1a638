"""Made-up languages with every kind of question, and models whose strengths are known."""

import os
import random
import shutil
import zlib
from itertools import product

import numpy as np
import pytest
from host_toys import toy_vector

from mteb_morph_analogy import Vectors, evaluate
from mteb_morph_analogy.dataset import manifest, store
from mteb_morph_analogy.dataset.model import Contrast, Dataset, Description, Pair, ParadigmQuestion, Section
from mteb_morph_analogy.report import baseline

HOSTILE = ["<script>alert(1)</script>", "=1+1", "a|b *c* [d](e)", r"$\frac$", "_x"]
LETTERS = {"heb": "בגדזחטלסקרשת", "deu": "bdfgklmnprst"}
RELATIONS = {
    "plural": Description("plural of nouns", "N;SG > N;PL", "number"),
    "past": Description("past of verbs", "V;NFIN > V;PST", "tense"),
    "genitive": Description("genitive of nouns", "N;NOM > N;GEN", "case"),
    "dative": Description("dative of nouns", "N;NOM > N;DAT", "case"),
}


def relation_of(word):
    """Nothing for a bare stem."""
    letters = next(letters for letters in LETTERS.values() if word[0] in letters)
    return list(RELATIONS)[(letters.index(word[3]) + zlib.crc32(word[:3].encode())) % 4] if word[3:] else ""


def toy_language(code, stems=40, **info):
    """A word is a stem of three letters and an ending, whose relation depends on the stem: spelling is no guide."""
    draw, letters = random.Random(code), LETTERS.get(code, LETTERS["deu"])
    bases = draw.sample(["".join(word) for word in product(letters, repeat=3)], stems)
    pairs = {
        name: [Pair(base, base + end) for base in bases for end in letters[:4] if relation_of(base + end) == name]
        for name in RELATIONS
    }
    names = {name: f"suf::{ending}" for name, ending in zip(RELATIONS, letters, strict=False)}
    paradigms, contrasts = [], []
    for name, i in product(RELATIONS, range(stems)):
        other, j, answer = draw.choice(sorted(RELATIONS.keys() - {name})), (i + 1) % stems, i % 2
        options = (pairs[name][j], pairs[other][j])[:: -1 if answer else 1]
        forms = tuple(option.target for option in options)
        paradigms.append(ParadigmQuestion(names[name], *pairs[name][i][:2], bases[j], forms, answer))
        contrasts.append(Contrast(names[name], pairs[name][(i + 2) % stems], options, answer))
    words = [*bases, *(pair.target for own in pairs.values() for pair in own)]
    return Dataset(
        code,
        [Section(names[name], own[:10], names[name]) for name, own in pairs.items()],
        code,
        words,
        np.arange(len(words), 0, -1.0),
        {"paradigm": paradigms, "contrast": contrasts},
        {"task_version": 2, **info},
        {names[name]: description for name, description in RELATIONS.items()},
    )


def toy_model(dataset, name, noise, blind_to=None, seed=None):
    """Stem plus relation plus noise. It has no direction for the relation that it is blind to."""

    def normal(text):
        return np.random.default_rng(zlib.crc32(text.encode())).normal(size=16)

    rows = [
        3 * normal(word[:3]) + (own not in ("", blind_to)) * normal(own) + noise * normal((seed or name) + word)
        for word in dataset.vocabulary
        for own in [relation_of(word)]
    ]
    return Vectors(dataset.vocabulary, np.array(rows, "f4"), name)


def bundle(monkeypatch, folder, *datasets):
    """Make these the bundled data."""
    monkeypatch.setattr(manifest, "BUNDLED", folder)
    monkeypatch.setattr(baseline, "BUNDLED", folder)
    for dataset in datasets:
        store.save(dataset, folder / dataset.language, overwrite=True)
    return [store.read(folder / dataset.language) for dataset in datasets]


def awkward_inputs():
    """A dataset with hostile and right-to-left words, and results of hostile models on it."""
    sections = [
        Section(HOSTILE[0], [Pair(word, word + "s") for word in HOSTILE], typicality=[0.5, 0.9, 0.6, -0.1, 0.7]),
        Section("suf::ים", [Pair("ספר", "ספרים"), Pair("כלב", "כלבים")], typicality=[0.8, 0.6]),
        Section("inf:123:م12و3", [Pair("كتب", "مكتوب"), Pair("فهم", "مفهوم")], typicality=[0.8, 0.6]),
    ]
    words = [word for section in sections for pair in section.pairs for word in pair[:2]]
    dataset = Dataset("=toy<i>", sections, "eng", words, np.arange(len(words), 0, -1.0))
    models = [Vectors(words, np.array([toy_vector(word, name) for word in words], "f4"), name) for name in HOSTILE]
    return [dataset, *(evaluate(dataset, model) for model in models)]


def needs(program):
    """CI installs the program, so there its absence is a failure."""
    return pytest.mark.skipif(not (shutil.which(program) or os.environ.get("CI")), reason=f"needs {program}")
