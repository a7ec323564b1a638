import os
import random
import subprocess
import sys

import numpy as np
import pytest

from mteb_morph_analogy.arrays import unit
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import language
from mteb_morph_analogy.vectors import predictive
from mteb_morph_analogy.vectors.tokens import tokenize

TRAINERS = ["skipgram", "cbow", "fasttext"]
TOPICS = [["cat", "dog", "horse", "sheep"], ["red", "blue", "green", "pink"]]


def train(trainer, seed=0):
    """Vectors for the words of two topics that seldom meet, in the order of TOPICS."""
    draw = random.Random(0)
    texts = [" ".join(draw.choices(topic, k=500)) for topic in TOPICS * 50]
    with tokenize([*texts, "seldom"], language("eng")) as tokens:
        words = np.array([tokens.spellings.index(word) for topic in TOPICS for word in topic])
        return predictive.train(tokens, words, trainer, 8, seed)


@pytest.mark.parametrize("trainer", TRAINERS)
def test_words_lie_nearest_to_their_own_topic(trainer):
    rows = unit(train(trainer))
    assert rows.shape == (8, 8)
    cosines = rows @ rows.T
    assert min(cosines[:4, :4].min(), cosines[4:, 4:].min()) > cosines[:4, 4:].max() + 0.2


def test_the_seed_alone_decides_the_vectors(tmp_path):
    subprocess.run([sys.executable, __file__, tmp_path / "rows"], env=os.environ | {"PYTHONHASHSEED": "7"}, check=True)
    for trainer, rows in zip(TRAINERS, np.load(tmp_path / "rows.npy"), strict=True):
        assert np.array_equal(train(trainer), rows)
        assert not np.array_equal(train(trainer, seed=1), rows)


def test_missing_gensim_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    with pytest.raises(InputError, match=r"mteb-morph-analogy\[gensim\]"):
        train("cbow")


if __name__ == "__main__":
    np.save(sys.argv[1], [train(trainer) for trainer in TRAINERS])
