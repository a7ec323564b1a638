"""The baseline that knows only spelling."""

import hashlib
from collections.abc import Sequence
from functools import cache

import numpy as np

from mteb_morph_analogy.arrays import Floats


class CharNgrams:
    """An untrained encoder: the sum of a word's character 2-, 3- and 4-grams, each hashed to a signed coordinate."""

    name = "char-ngrams"
    dimensions = 1024

    def encode_words(self, words: Sequence[str]) -> Floats:
        matrix = np.zeros((len(words), self.dimensions), np.float32)
        hashed = cache(_hash)
        rows: list[int] = []
        codes: list[int] = []
        for row, word in enumerate(words):
            marked = f"<{word.lower()}>"
            grams = [marked[i : i + size] for size in (2, 3, 4) for i in range(len(marked) - size + 1)]
            rows += [row] * len(grams)
            codes += map(hashed, grams)
        columns, signs = np.divmod(np.array(codes, np.intp), 2)
        np.add.at(matrix, (np.array(rows, np.intp), columns % self.dimensions), (2 * signs - 1).astype(np.float32))
        return matrix


def _hash(gram: str) -> int:
    """Unlike Python's own hash, the same in every process."""
    return int.from_bytes(hashlib.blake2b(gram.encode(errors="surrogatepass"), digest_size=3).digest())
