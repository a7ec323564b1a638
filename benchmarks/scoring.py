"""Time 3CosAdd accuracy against gensim, batched matrix products and a table with row sums, on one thread.

    python benchmarks/scoring.py SHARED [--dimensions 50 300 1024] [--tests google section task hard]

The vectors are GloVe's first 100,000 words. Above 50 dimensions they are joined to the words' character n-grams and
rotated, which gives vectors of full rank that still answer the questions.

The rivals' work is the same for every question, so with --sample they answer that share and their time is scaled up;
the work that they do once is not. Everyone but gensim, whose setting up is left out, starts from words and
unscaled vectors. The rivals' verdicts are checked against ours, question by question.
"""

import argparse
import os
import tempfile
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import scipy.special  # noqa: F401  (imported here so that no timing includes it)
from gensim.models import KeyedVectors
from inputs import widened_glove

from mteb_morph_analogy.arrays import unit
from mteb_morph_analogy.cli.printing import print_table
from mteb_morph_analogy.dataset.model import Dataset, Pair, Section
from mteb_morph_analogy.loading import load_dataset
from mteb_morph_analogy.scoring import score
from mteb_morph_analogy.scoring.candidates import Candidates
from mteb_morph_analogy.scoring.methods import pose
from mteb_morph_analogy.scoring.pairs import FoundPairs
from mteb_morph_analogy.scoring.search import rank_answers
from mteb_morph_analogy.vectors.model import Vectors

WORDS = 100_000


def suffix_section(words, suffix, size, skip=0):
    known = set(words)
    pairs = [Pair(word, word + suffix) for word in words if len(word) > 3 and word.isalpha() and word + suffix in known]
    return Section(f"{suffix} {skip}", pairs[skip : skip + size])


def timed(work, *args, repeats=1):
    """The least CPU time, and the result."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = work(*args)
        seconds.append(time.process_time() - start)
    return min(seconds), result


def peak_memory(dataset, vectors):
    tracemalloc.start()
    score(dataset, vectors)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def ours(dataset, vectors):
    """Accuracy alone, which is all that the rivals give."""
    candidates = Candidates(vectors)
    posed = [pose(s, FoundPairs.of(s, candidates), candidates, "add", False) for s in dataset.sections]
    return np.concatenate(rank_answers([replace(own.questions, depth=1) for own in posed], candidates)) == 1


def covered_questions(dataset, vectors):
    """Rows of a, b, c and d."""
    row = {word: i for i, word in enumerate(vectors.words)}
    parts = []
    for section in dataset.sections:
        pairs = np.array([[row.get(word.lower(), -1) for word in pair[:2]] for pair in section.pairs])
        parts.append(pairs[section.questions()].reshape(-1, 4))
    questions = np.vstack(parts)
    return questions[(questions >= 0).all(axis=1)]


def batched_products(questions, matrix):
    """One product per question, in tiles that stay in the cache."""
    right = []
    for batch in np.array_split(questions, -(-len(questions) // 1000)):
        queries = matrix[batch[:, 1]] - matrix[batch[:, 0]] + matrix[batch[:, 2]]
        best = np.full(len(batch), -np.inf, np.float32)
        space = np.empty((1000, len(batch)), np.float32)
        for start in range(0, len(matrix), len(space)):
            scores = np.matmul(matrix[start : start + len(space)], queries.T, out=space)
            rows, places = np.nonzero((batch >= start) & (batch < start + len(space)))
            scores[batch[rows, places] - start, rows] = -np.inf
            np.maximum(best, scores.max(axis=0), out=best)
        right.append(np.einsum("ij,ij->i", queries, matrix[batch[:, 3]]) > best)
    return np.concatenate(right)


def cosine_table(questions, matrix):
    words = np.unique(questions)
    return words, matrix[words] @ matrix.T


def row_sums(questions, words, table):
    """Hyperwords' way, but with each b - a computed once: a question costs one sum and one maximum, in the cache."""
    rows = words.searchsorted(questions)
    answers = table[rows[:, 1], questions[:, 3]] - table[rows[:, 0], questions[:, 3]]
    answers += table[rows[:, 2], questions[:, 3]]
    asked, asked_of = np.unique(questions[:, 2:], axis=0, return_inverse=True)
    shown, shown_of = np.unique(questions[:, :2], axis=0, return_inverse=True)
    asked_rows = table[words.searchsorted(asked[:, 0])]
    asked_rows[np.arange(len(asked))[:, None], asked] = -np.inf
    asked_rows, asked_of = list(asked_rows), asked_of.tolist()
    best, sums = np.empty(len(questions), np.float32), np.empty(table.shape[1], np.float32)
    for i, pair in enumerate(shown):
        offset = table[words.searchsorted(pair[1])] - table[words.searchsorted(pair[0])]
        offset[pair] = -np.inf
        for question in np.flatnonzero(shown_of == i).tolist():
            best[question] = sums[np.add(offset, asked_rows[asked_of[question]], out=sums).argmax()]
    return answers > best


def gensim(questions, vectors):
    """The time of evaluate_word_analogies, and its count of right answers."""
    model = KeyedVectors(vectors.matrix.shape[1])
    model.add_vectors(vectors.words, vectors.matrix)
    model.fill_norms()
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "questions.txt")
        for rows in (questions[:1], questions):
            path.write_text(": all\n" + "".join(" ".join(vectors.words[i] for i in row) + "\n" for row in rows))
            spent, (_, sections) = timed(model.evaluate_word_analogies, str(path))
            seconds.append(spent)
    return seconds[1] - seconds[0], len(sections[-1]["correct"])


def sampled(questions, share):
    """The positions of the questions that show a share of the pairs."""
    shown = np.unique(questions[:, :2], axis=0, return_inverse=True)[1]
    return np.flatnonzero(shown % round(1 / share) == 0)


def race(dataset, vectors, share):
    setup, (questions, matrix) = timed(lambda: (covered_questions(dataset, vectors), unit(vectors.matrix)), repeats=3)
    repeats = 3 if len(questions) < 100_000 else 1
    base, right = timed(ours, dataset, vectors, repeats=repeats)
    rows = [("ours, accuracy alone", base, "")]

    def enter(name, some, seconds, verdicts, once=0.0):
        differing = np.sum(verdicts != right[some]) if np.ndim(verdicts) else abs(verdicts - right[some].sum())
        rows.append((name, once + seconds * len(questions) / len(some), f"{differing} of {len(some):,}"))

    once, table = timed(cosine_table, questions, matrix, repeats=repeats)
    some = sampled(questions, 1 if repeats > 1 else min(4 * share, 1))
    enter("row sums", some, *timed(row_sums, questions[some], *table, repeats=repeats), setup + once)
    del table
    some = sampled(questions, min(share * 40_000 / len(questions), 1) if share < 1 else 1)
    enter("batched products", some, *timed(batched_products, questions[some], matrix), setup)
    some = some[::8] if share < 1 else some
    enter("gensim", some, *gensim(questions[some], vectors))

    for method in ("add", "mul", "centroid", "lrcos"):
        rows.append((f"ours, whole result, {method}", timed(score, dataset, vectors, method)[0], ""))
    peak = peak_memory(dataset, vectors) + vectors.matrix.nbytes
    print(f"\n{dataset.name}, {matrix.shape[1]} dimensions: {right.sum():,} of {len(right):,}; {peak / 1e6:.0f} MB")
    print_table(
        ("", "seconds", "ratio", "verdicts that differ"),
        [(name, f"{seconds:.2f}", f"{seconds / base:.1f}", note) for name, seconds, note in rows],
    )


def task_sized():
    """What the two analogy tasks of an mteb run spend on scoring."""
    vectors = widened_glove(30_000, 384)
    suffixes = ("s", "ed", "ing", "ly", "er", "d")
    sections = [suffix_section(vectors.words, suffix, 60, 60 * i) for suffix in suffixes for i in range(5)]
    dataset = Dataset("task", sections, "eng", vectors.words, np.arange(1.0, 30_001), info={"frequency": "rank"})
    print(f"\n{dataset}, 30,000 candidates, 384 dimensions")
    print_table(
        ("method", "seconds"), [(m, f"{timed(score, dataset, vectors, m)[0]:.2f}") for m in ("add", "centroid")]
    )


def hard_cases():
    """Sizes and vectors that give the bounds nothing to work with. Memory is beyond that of the vectors."""
    random, rows = np.random.default_rng(0), []
    for kind, count, dimensions, size in (
        ("random", WORDS, 300, 710),
        ("constant", WORDS, 300, 710),
        ("one offset", 2_000_000, 50, 60),
        ("one offset", 30_000, 4096, 60),
    ):
        matrix = random.standard_normal((count, dimensions), np.float32)
        if kind == "constant":
            matrix[:] = matrix[0]
        if kind == "one offset":
            matrix[1 : 2 * size : 2] = matrix[: 2 * size : 2] + matrix[-1]
        words = [f"w{i}" for i in range(count)]
        dataset = Dataset(kind, [Section(kind, [Pair(*words[2 * i : 2 * i + 2]) for i in range(size)])], "eng", words)
        seconds, result = timed(score, dataset, Vectors(words, matrix))
        peak = peak_memory(dataset, Vectors(words, matrix))
        rows.append(
            (kind, f"{count:,}", dimensions, size, f"{result.accuracy:.1%}", f"{seconds:.2f}", f"{peak / 1e6:.0f}")
        )
    print()
    print_table(("vectors", "words", "dimensions", "pairs", "accuracy", "seconds", "MB"), rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--dimensions", type=int, nargs="+", default=[50, 300, 1024])
    parser.add_argument("--tests", nargs="+", default=["google", "section", "task", "hard"])
    parser.add_argument("--sample", type=float, default=0.05)
    args = parser.parse_args()
    for dimensions in args.dimensions if {"google", "section"} & set(args.tests) else ():
        vectors = widened_glove(WORDS, dimensions)
        if "google" in args.tests:
            race(load_dataset(args.shared / "public-sets/eng/questions-words.txt"), vectors, args.sample)
        if "section" in args.tests:
            race(Dataset("710 pairs in -ly", [suffix_section(vectors.words, "ly", 710)]), vectors, args.sample)
    if "task" in args.tests:
        task_sized()
    if "hard" in args.tests:
        hard_cases()


if __name__ == "__main__":
    main()
