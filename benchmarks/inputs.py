"""Large inputs for the benchmarks, made from GloVe and from a real corpus."""

import re
import time
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from mteb_morph_analogy.arrays import unit
from mteb_morph_analogy.languages import language
from mteb_morph_analogy.text.files import open_text
from mteb_morph_analogy.vectors.corpus import read_texts
from mteb_morph_analogy.vectors.formats import write_vectors
from mteb_morph_analogy.vectors.glove import glove
from mteb_morph_analogy.vectors.model import Vectors
from mteb_morph_analogy.vectors.ngrams import CharNgrams
from mteb_morph_analogy.vectors.tokens import tokenize


def widened_glove(count, dimensions):
    """GloVe's first words. Above 50 dimensions, their vectors are joined to character n-grams and rotated."""
    real = glove(count)
    words, matrix = real.words, real.matrix
    if dimensions > matrix.shape[1]:
        joined = np.hstack([unit(matrix), 0.7 * unit(CharNgrams().encode_words(words))])
        rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(joined.shape[1], dimensions)))[0]
        matrix = joined @ rotation.astype(np.float32)
    return Vectors(words, matrix, "GloVe" if dimensions == 50 else "GloVe and n-grams")


def write_glove(path, count, dimensions):
    """GloVe, projected up with a little noise.

    Its 400,000 words are followed by copies in a shifted alphabet, each with a projection of its own.
    """
    random, real = np.random.default_rng(0), glove(count)
    words, matrix = {}, np.empty((count, dimensions), np.float32)
    for shift in range(len(ascii_lowercase)):
        cipher = str.maketrans(ascii_lowercase, ascii_lowercase[shift:] + ascii_lowercase[:shift])
        spelt = [word.translate(cipher) for word in real.words]
        rows = [row for row, word in enumerate(spelt) if word not in words][: count - len(words)]
        projection = np.linalg.qr(random.normal(size=(dimensions, 50)))[0].T.astype(np.float32)
        noise = random.standard_normal((len(rows), dimensions), np.float32) / dimensions**0.5
        matrix[len(words) :][: len(rows)] = (real.matrix[rows] @ projection + noise).round(5)
        words |= dict.fromkeys(spelt[row] for row in rows)
    write_vectors(Vectors(list(words), matrix), path)


def write_grown_corpus(path, source, code, copies):
    """A corpus followed by altered copies, so that both its words and their co-occurrences keep growing.

    In a copy, half of the tokens that occur once become new words, and all but the 1,000 commonest change places
    with others of like frequency.
    """
    random = np.random.default_rng(0)
    with tokenize(read_texts([source]), language(code)) as tokens, Path(path).open("w", encoding="utf-8") as stream:
        ranks = np.arange(len(tokens.counts))
        bands = np.where(ranks < 1000, ranks, ranks // 50 * 50)
        for copy in range(copies):
            spellings = np.array(tokens.spellings, dtype=object)
            if copy:
                spellings[(tokens.counts == 1) & (random.random(len(ranks)) < 0.5)] += "q" + ascii_lowercase[copy]
                spellings = spellings[np.lexsort((random.random(len(ranks)), bands))]
            for block in tokens.blocks():
                stream.write(" ".join(spellings[block].tolist()) + "\n")


def write_first_words(path, source, count):
    """The first lines of a corpus, until they hold `count` words."""
    with open_text(source) as lines, Path(path).open("w", encoding="utf-8") as stream:
        while count > 0 and (line := lines.readline()):
            stream.write(line)
            count -= len(line.split())


def word2vec_seconds(path):
    """How long gensim takes to train on a text that is already in memory as lower-case words."""
    from gensim.models import Word2Vec

    with open_text(path) as lines:
        sentences = [re.findall(r"\w+", line.lower()) for line in lines]
    start = time.perf_counter()
    Word2Vec(sentences, vector_size=300, workers=2)
    return time.perf_counter() - start
