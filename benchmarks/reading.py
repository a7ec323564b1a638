"""Time reading vector files against gensim, and measure the memory that it takes.

Usage: python benchmarks/reading.py [--words N] [--dimensions D] [--ours-only]

Each reader runs in a process of its own, on one thread. Times are CPU seconds; memory is the growth of the peak.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
import zlib
from functools import partial
from pathlib import Path

import numpy as np

from mteb_morph_analogy.vectors.formats import read_vectors

BLOCK = 1000


def write_files(folder: Path, words: int, dimensions: int) -> list[Path]:
    """Distinct words over a repeated block of rows, with GloVe's five decimals."""
    block = np.random.default_rng(0).normal(0, 0.4, (BLOCK, dimensions)).round(5).astype("<f4")
    rows = {
        folder / "vectors.txt": [" ".join(f"{x:.5f}" for x in row).encode() for row in block],
        folder / "vectors.bin": [row.tobytes() for row in block],
    }
    for path, numbers in rows.items():
        with path.open("wb") as stream:
            stream.write(b"%d %d\n" % (words, dimensions))
            stream.writelines(b"word%d %s\n" % (i, numbers[i % BLOCK]) for i in range(words))
    return list(rows)


def measure(reader: str, path: str) -> None:
    if reader == "gensim":
        from gensim.models import KeyedVectors

        read = partial(KeyedVectors.load_word2vec_format, binary=path.endswith(".bin"))
    else:
        read = read_vectors
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    vectors = read(path)
    seconds, growth = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    matrix = vectors.vectors if reader == "gensim" else vectors.matrix
    print(json.dumps([seconds, growth / (1e6 if sys.platform == "darwin" else 1e6 / 1024), zlib.crc32(matrix)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=100_000)
    parser.add_argument("--dimensions", type=int, default=300)
    parser.add_argument("--ours-only", action="store_true")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.measure:
        measure(*args.measure)
        return
    print(f"{args.words:,} words x {args.dimensions}: a matrix of {args.words * args.dimensions * 4 / 1e6:.0f} MB")
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryDirectory() as folder:
        for path in write_files(Path(folder), args.words, args.dimensions):
            results = []
            for reader in ["ours"] if args.ours_only else ["ours", "gensim"]:
                command = [sys.executable, __file__, "--measure", reader, str(path)]
                results.append(json.loads(subprocess.check_output(command, env=environment)))
                seconds, megabytes, checksum = results[-1]
                if checksum != results[0][2]:
                    sys.exit("the two readers disagree")
                print(f"{path.name}  {reader:6} {seconds:6.2f} s {megabytes:6.0f} MB  {seconds / results[0][0]:.1f} x")


if __name__ == "__main__":
    main()
