"""Recognising a dataset's witnesses by their vectors, whatever they are called or however they were saved.

A fingerprint is a few words and the cosines between them. Scores depend on cosines alone, so a copy that was
rescaled or rotated is the same model too.
"""

import base64
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mteb_morph_analogy.arrays import Floats, unit
from mteb_morph_analogy.vectors.model import Vectors

WORDS = 32
"""Spread evenly over the logarithm of rank, so that a copy cut to its first hundred words still has a dozen."""
MIN_SHARED_WORDS = 6
"""Their 15 cosines are too many to agree by accident."""
TOLERANCE = 0.1
"""How far the median cosine may be off, in standard deviations of the fingerprint's cosines.

Rounding GloVe to one decimal moves it by 0.02, and dropping a fifth of its dimensions by 0.15.
"""


def fingerprint(vectors: Vectors) -> dict[str, Any]:
    """About 2 kB of JSON. The cosines are those of all pairs of the words, as little-endian float16 in base64."""
    known = np.flatnonzero(unit(vectors.matrix).any(axis=1))
    count = min(WORDS, len(known))
    # Adding 0, 1, 2, ... keeps the first ranks distinct.
    ranks = np.geomspace(1, len(known) - count + 1, count).astype(np.intp) - 1 + np.arange(count)
    rows = known[ranks]
    return {
        "words": [vectors.words[row] for row in rows],
        "cosines": base64.b64encode(_cosines(vectors.matrix[rows]).astype("<f2").tobytes()).decode(),
        "encoder": vectors.from_encoder,
    }


def witness_record(witnesses: Sequence[Vectors]) -> dict[str, Any]:
    """The entries that a manifest keeps of its witnesses: names for people, and fingerprints for `is_witness`."""
    return {"witnesses": [own.name for own in witnesses], "fingerprints": [fingerprint(own) for own in witnesses]}


def is_witness(vectors: Vectors, manifest: Mapping[str, Any]) -> bool:
    """Whether these vectors helped to choose a dataset's pairs.

    A manifest without fingerprints has only names to go by. There a namesake is marked, since a needless mark
    misleads less than a missing one.
    """
    if "fingerprints" in manifest:
        return any(_matches(vectors, stored) for stored in manifest["fingerprints"])
    return _short(vectors.name) in map(_short, manifest.get("witnesses", ()))


def with_telling_words(words: Sequence[str], test: object) -> list[str]:
    """The distinct words, and after them those by which an encoder is recognised as a witness of this test."""
    stored = getattr(test, "info", {}).get("fingerprints", ())
    return list(dict.fromkeys([*words, *(word for own in stored if own["encoder"] for word in own["words"])]))


def _matches(vectors: Vectors, stored: Mapping[str, Any]) -> bool:
    probes = _probe_rows(vectors, stored["words"])
    known = np.count_nonzero(probes, axis=1) > 0
    if known.sum() < MIN_SHARED_WORDS:
        return False
    first, second = np.triu_indices(len(probes), 1)
    shared = known[first] & known[second]
    expected = np.frombuffer(base64.b64decode(stored["cosines"]), "<f2").astype(np.float32)[shared]
    return bool(np.median(np.abs(_cosines(probes)[shared] - expected)) <= TOLERANCE * expected.std())


def _probe_rows(vectors: Vectors, words: Sequence[str]) -> Floats:
    """Each word's unit vector, from its own spelling or else from its first in another case; zero if it has none."""
    wanted = {word.lower() for word in words}
    found = [(word, row) for row, word in enumerate(vectors.words) if word.lower() in wanted][::-1]
    exact, caseless = dict(found), {word.lower(): row for word, row in found}
    probes = np.zeros((len(words), vectors.matrix.shape[1]), np.float32)
    for i, word in enumerate(words):
        if (row := exact.get(word, caseless.get(word.lower()))) is not None:
            probes[i] = vectors.matrix[row]
    return unit(probes)


def _cosines(matrix: Floats) -> Floats:
    rows = unit(matrix)
    return (rows @ rows.T)[np.triu_indices(len(rows), 1)]


def _short(name: str) -> str:
    """A model's name without its owner, which sentence-transformers lets users leave out, and its revision."""
    return name.partition("@")[0].rpartition("/")[2].lower()
