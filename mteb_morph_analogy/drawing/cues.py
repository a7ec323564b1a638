"""What must not give an answer away: letters, length, frequency and capitals."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mteb_morph_analogy.arrays import Floats, Indices, unit
from mteb_morph_analogy.dataset.model import Pair
from mteb_morph_analogy.vectors.ngrams import CharNgrams

NGRAM_SIZES = ((1,), (2,), (3,), (4,), (5,), (1, 2), (1, 2, 3), (2, 3), (2, 3, 4), (1, 2, 3, 4, 5), (2, 3, 4, 5, 6))
"""With single sizes alone, their mixtures strayed up to 24 points from chance in a section."""
_EDGE = 8
_TIE = 1e-6
_HANGUL_BLOCK = re.compile("[가-힣]")


def leanings(shown: Sequence[Pair], options: Sequence[tuple[Pair, Pair]], rank: Mapping[str, int]) -> NDArray[np.int8]:
    """For each two options, shown pair and cue: 1 if the cue picks the first option, -1 the second, 0 neither."""
    offered = list(dict.fromkeys(pair for two in options for pair in two))
    place = {pair: row for row, pair in enumerate(offered)}
    first, second = np.array([[place[pair] for pair in two] for two in options]).T
    leads = (likeness[first] - likeness[second] for likeness in _likenesses(offered, shown, rank))
    by_cue = np.array([(lead > _TIE).view(np.int8) - (lead < -_TIE).view(np.int8) for lead in leads])
    return np.ascontiguousarray(by_cue.transpose(1, 2, 0))


def edge_leanings(shown: Sequence[Pair], options: Sequence[tuple[Pair, Pair]]) -> NDArray[np.int8]:
    """For each of the targets' first and last letters, two options and shown pair. These cues leak most often."""
    groups = [two[0] for two in options], [two[1] for two in options], shown
    targets = [[_spelt_out(pair.target.lower()) for pair in group] for group in groups]
    found = []
    for edge in np.s_[:1, :2, -1:, -2:, -3:]:
        first, second, own = (np.array([word[edge] for word in group]) for group in targets)
        found.append((first[:, None] == own).astype(np.int8) - (second[:, None] == own))
    return np.array(found)


def _likenesses(options: Sequence[Pair], shown: Sequence[Pair], rank: Mapping[str, int]) -> Iterator[NDArray]:
    """For each cue, how well each option goes with each shown pair. The analogy is a:b :: c:d."""
    words = list(dict.fromkeys(word for pair in (*options, *shown) for word in pair[:2]))
    row = {word: number for number, word in enumerate(words)}
    c, d = np.array([[row[pair.source], row[pair.target]] for pair in options]).T
    a, b = np.array([[row[pair.source], row[pair.target]] for pair in shown]).T

    yield from _letter_cues(words, a, b, c, d)
    if (spelt_out := [_spelt_out(word) for word in words]) != words:
        yield from _letter_cues(spelt_out, a, b, c, d)

    lengths = np.array([len(word) for word in words])
    rarities = np.log([rank.get(word, len(rank)) + 1 for word in words])
    capitals = np.array([word[:1].isupper() for word in words], int)
    for measure in (lengths, rarities, capitals):
        for of_source, of_target in ((1, 0), (0, 1), (1, 1), (-1, 1)):
            own, other = (of_source * measure[x] + of_target * measure[y] for x, y in ((c, d), (a, b)))
            yield -np.abs(own[:, None] - other)


def _spelt_out(word: str) -> str:
    """Korean syllables as their letters, which is how many tokenizers see them."""
    return _HANGUL_BLOCK.sub(lambda block: unicodedata.normalize("NFD", block[0]), word)


def _letter_cues(words: Sequence[str], a: Indices, b: Indices, c: Indices, d: Indices) -> Iterator[NDArray]:
    for cosines in _ngram_cosines(words):
        yield from _analogies(cosines, a, b, c, d)

    for direction in (1, -1):
        edges = np.array([[ord(x) for x in word.lower()[::direction].ljust(_EDGE)[:_EDGE]] for word in words]).T
        for own, other in ((c, a), (d, b)):
            alike = (letters[own, None] == letters[other] for letters in edges)
            same_so_far = np.array(list(accumulate(alike, np.logical_and)), np.int8)
            yield from (same_so_far.sum(axis=0, dtype=np.int8), *same_so_far[:3])


def _analogies(cosines: Floats, a: Indices, b: Indices, c: Indices, d: Indices) -> Iterator[NDArray]:
    """The ways to answer from vectors: sources alone, targets alone, 3CosAdd, and the cosine of the offsets."""
    to_c, to_d = cosines[c], cosines[d]
    along = to_d[:, b] - to_d[:, a]
    own, other = (np.sqrt(np.maximum(2 - 2 * cosines[x, y], _TIE)) for x, y in ((c, d), (a, b)))
    yield from (to_c[:, a], to_d[:, b], along + cosines[c, d][:, None])
    yield (along - to_c[:, b] + to_c[:, a]) / own[:, None] / other


def _ngram_cosines(words: Sequence[str]) -> Iterator[NDArray]:
    """Between all the words: by the published baseline, and by n-grams of other sizes."""
    baseline = unit(CharNgrams().encode_words(words))
    yield baseline @ baseline.T
    shared = {size: _shared_ngrams(words, size) for size in set().union(*NGRAM_SIZES)}
    for sizes in NGRAM_SIZES:
        products = sum((shared[size] for size in sizes[1:]), shared[sizes[0]])
        lengths = np.sqrt(products.diagonal())
        yield products / lengths / lengths[:, None]


def _shared_ngrams(words: Sequence[str], size: int) -> Floats:
    marked = [f"<{word.lower()}>" for word in words]
    grams = [[word[i : i + size] for i in range(max(len(word) - size, 0) + 1)] for word in marked]
    column: dict[str, int] = {}
    columns = [column.setdefault(gram, len(column)) for own in grams for gram in own]
    counts = sparse.csr_array((np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, grams)])))
    return (counts @ counts.T).toarray()
