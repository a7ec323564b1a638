"""Time 3CosAdd accuracy against gensim, batched matrix products and a table with row sums.

    python benchmarks/scoring.py SHARED [--dimensions 50 300 1024] [--vectors FILE...] [--tests google section]

The vectors are GloVe's first 100,000 words. Above 50 dimensions they are joined to the words' character n-grams and
rotated, which gives vectors of full rank that still answer the questions. --vectors races on your files instead.
The other tests are `whole` (each method's whole result), `task` and `hard`.

The rivals' work is the same for every question, so with --sample they answer that share and their time is scaled up;
the work that they do once is not. Everyone but gensim, whose setting up is left out, starts from words and
unscaled vectors. The rivals' verdicts are checked against ours, question by question.

Times are CPU seconds on one thread, and seconds by the clock on two.
"""

import argparse
import tempfile
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from inputs import widened_glove
from threadpoolctl import threadpool_limits

from mteb_morph_analogy.arrays import unit
from mteb_morph_analogy.cli.printing import print_table
from mteb_morph_analogy.dataset.model import Dataset, Pair, Section
from mteb_morph_analogy.loading import load_dataset
from mteb_morph_analogy.scoring import score
from mteb_morph_analogy.scoring.candidates import Candidates
from mteb_morph_analogy.scoring.lookup import first_positions
from mteb_morph_analogy.scoring.methods import pose
from mteb_morph_analogy.scoring.pairs import FoundPairs
from mteb_morph_analogy.scoring.search import rank_answers
from mteb_morph_analogy.vectors.formats import read_vectors
from mteb_morph_analogy.vectors.model import Vectors

WORDS = 100_000
METHODS = ("add", "mul", "centroid", "lrcos")


def suffix_section(words, suffix, size, skip=0):
    known = set(words)
    pairs = [Pair(word, word + suffix) for word in words if len(word) > 3 and word.isalpha() and word + suffix in known]
    return Section(f"{suffix} {skip}", pairs[skip : skip + size])


def timed(work, *args, repeats=1, threads=1):
    """The least time, and the result."""
    clock = time.process_time if threads == 1 else time.perf_counter
    seconds = []
    with threadpool_limits(threads):
        for _ in range(repeats):
            start = clock()
            result = work(*args)
            seconds.append(clock() - start)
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
    row = first_positions([word.lower() for word in vectors.words])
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
            tile = matrix[start : start + len(space)]
            scores = np.matmul(tile, queries.T, out=space[: len(tile)])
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
    """A row of the table: our seconds, and each rival's as a multiple of ours."""
    setup, (questions, matrix) = timed(lambda: (covered_questions(dataset, vectors), unit(vectors.matrix)), repeats=2)
    repeats = 2 if len(questions) < 100_000 else 1
    base, right = timed(ours, dataset, vectors, repeats=repeats)
    on_two = timed(ours, dataset, vectors, repeats=repeats, threads=2)[0]
    differing = []

    def scaled(some, seconds, verdicts):
        differing.append(np.sum(verdicts != right[some]) if np.ndim(verdicts) else abs(verdicts - right[some].sum()))
        return seconds * len(questions) / len(some)

    table_on_two = timed(cosine_table, questions, matrix, repeats=repeats, threads=2)[0]
    once, table = timed(cosine_table, questions, matrix, repeats=repeats)
    some = sampled(questions, 1 if repeats > 1 else min(2 * share, 1))
    sums = setup + scaled(some, *timed(row_sums, questions[some], *table, repeats=repeats))
    del table
    some = sampled(questions, min(share * 20_000 / len(questions), 1) if share < 1 else 1)
    products = setup + scaled(some, *timed(batched_products, questions[some], matrix))
    some = some[::8] if share < 1 else some
    slowest = scaled(some, *gensim(questions[some], vectors))
    ratios = (once + sums) / base, (table_on_two + sums) / on_two, products / base, slowest / base
    figures = f"{base:.2f}", f"{on_two:.2f}", *(f"{ratio:,.1f}" for ratio in ratios), sum(differing)
    return dataset.name, vectors.name, matrix.shape[1], f"{right.sum():,} of {len(right):,}", *figures


def whole_results(dataset, vectors):
    seconds = (f"{timed(score, dataset, vectors, method)[0]:.1f}" for method in METHODS)
    peak = peak_memory(dataset, vectors) + vectors.matrix.nbytes
    return dataset.name, vectors.matrix.shape[1], *seconds, f"{peak / 1e6:.0f}"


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
    parser.add_argument("--tests", nargs="+", default=["google", "section"])
    parser.add_argument("--vectors", type=Path, nargs="+", default=[])
    parser.add_argument("--sample", type=float, default=0.02)
    args = parser.parse_args()
    google = load_dataset(args.shared / "public-sets/eng/questions-words.txt")
    races, wholes = [], []
    for source in (args.vectors or args.dimensions) if {"google", "section", "whole"} & set(args.tests) else ():
        vectors = read_vectors(source, WORDS) if args.vectors else widened_glove(WORDS, source)
        section = Dataset("710 pairs in -ly", [suffix_section(vectors.words, "ly", 710)])
        tests = {"google": google, "section": section}
        races += [race(dataset, vectors, args.sample) for name, dataset in tests.items() if name in args.tests]
        if "whole" in args.tests:
            wholes += [whole_results(dataset, vectors) for dataset in tests.values()]
    if races:
        times = "seconds", "on two cores", "row sums", "on two cores", "batched products", "gensim"
        print_table(("questions", "vectors", "dimensions", "right", *times, "verdicts that differ"), races)
    if wholes:
        print_table(("questions", "dimensions", *METHODS, "MB"), wholes)
    if "task" in args.tests:
        task_sized()
    if "hard" in args.tests:
        hard_cases()


if __name__ == "__main__":
    main()
