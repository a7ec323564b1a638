"""Time whole commands that score, each beside its peer.

    python benchmarks/evaluating.py SHARED [--released FOLDER] [--share 0.1]

The peer on Google's set is gensim. On the large tests it is version 0.1.0, of which --released names a checkout; they
are cut to --share of their size, since that version takes minutes. Each command is a process of its own, with all the
cores. Start-up and reading are included, and MB is the peak resident size.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from mteb_morph_analogy.cli.printing import print_table
from mteb_morph_analogy.vectors.formats import write_vectors
from mteb_morph_analogy.vectors.glove import glove
from mteb_morph_analogy.vectors.model import Vectors

OURS = "import sys; from mteb_morph_analogy.cli import main; sys.exit(main(sys.argv[1:]))"
GENSIM = """
import json, sys
from gensim.models import KeyedVectors
total = KeyedVectors.load_word2vec_format(sys.argv[2]).evaluate_word_analogies(sys.argv[1])[1][-1]
print(json.dumps({"correct": len(total["correct"])}))"""
PEAK = """
import atexit, pathlib, re, sys
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1]))
"""
CHECKOUT = Path(__file__).parent.parent


def run(code, words, checkout, scratch, repeats=1):
    """The least seconds by the clock, their CPU seconds, the peak MB, and the result."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    environment |= {"PYTHONPATH": str(checkout), "PYTHONPYCACHEPREFIX": str(scratch / "compiled")}
    command, runs = [sys.executable, "-c", PEAK + code, *map(str, words)], []
    for _ in range(repeats):
        start, before = time.perf_counter(), sum(os.times()[2:4])
        printed, peak = subprocess.check_output(command, env=environment, cwd=scratch, text=True).splitlines()
        runs.append((time.perf_counter() - start, sum(os.times()[2:4]) - before, int(peak) / 1e3))
    return *min(runs), json.loads(printed)


def row(name, peer_name, ours, peer):
    def found(result):
        """On covered pairs, which is what both versions give."""
        result = result.get("first", result)
        return result.get("correct") or round(result.get("spearman_covered", result.get("spearman")), 9)

    if found(ours[-1]) != found(peer[-1]):
        sys.exit(f"{name}: we find {found(ours[-1])}, and {peer_name} {found(peer[-1])}")
    figures = (f"{own[0]:.2f} s ({own[1]:.2f} CPU), {own[2]:,.0f} MB" for own in (ours, peer))
    return name, *figures, peer_name, f"{peer[0] / ours[0]:.1f}"


def large_tests(google, vectors, scratch, share):
    """The name of each, and what follows `evaluate --vectors glove.txt`."""
    copies = round(1000 * share)
    with (scratch / "listed.txt").open("w", encoding="utf-8") as stream:
        for section in google.read_text(encoding="utf-8").split(": ")[1:]:
            heading, lines = section.split("\n", 1)
            stream.writelines([f": {heading}\n", *[lines] * copies])
    yield f"{19_544 * copies:,} listed questions", ["listed.txt"]

    known, count = set(vectors.words), round(4_420 * share**0.5)
    plurals = [word for word in vectors.words if len(word) > 3 and word.isalpha() and word + "s" in known][:count]
    (scratch / "pairs.txt").write_text("".join(f"{word}\t{word}s\n" for word in plurals), encoding="utf-8")
    yield f"{count * (count - 1):,} questions of one section", ["pairs.txt"]

    random, count = np.random.default_rng(0), round(1_000_000 * share)
    pairs = random.choice([i for i, word in enumerate(vectors.words) if word.isalpha()], (count, 2))
    ratings = np.einsum("ij,ij->i", *vectors.matrix[pairs.T]) + random.normal(0, 5, count)
    lines = (f"{vectors.words[a]}\t{vectors.words[b]}\t{r:.2f}\n" for (a, b), r in zip(pairs, ratings, strict=True))
    (scratch / "ratings.tsv").write_text("word1\tword2\tscore\n" + "".join(lines), encoding="utf-8")
    write_vectors(Vectors(vectors.words, vectors.matrix[:, :25]), scratch / "half.bin")
    yield f"two models on {count:,} ratings", ["ratings.tsv", "--vectors", "half.bin"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--released", type=Path)
    parser.add_argument("--share", type=float, default=0.1)
    args = parser.parse_args()
    google, vectors = (args.shared / "public-sets/eng/questions-words.txt").resolve(), glove(100_000)
    with tempfile.TemporaryDirectory() as folder:
        scratch, command = Path(folder), ["evaluate", "--json", "--vectors", "glove.txt"]
        write_vectors(vectors, scratch / "glove.txt")
        # First runs compile the libraries, as installing them would.
        run("import gensim.models; print(0)", [], CHECKOUT, scratch)
        ours = run(OURS, [*command, google], CHECKOUT, scratch, repeats=5)
        rows = [row("Google's set", "gensim", ours, run(GENSIM, [google, "glove.txt"], CHECKOUT, scratch))]
        if args.released:
            released = args.released.resolve()
            rows.append(row("Google's set", "0.1.0", ours, run(OURS, [*command, google], released, scratch, repeats=3)))
            for name, words in large_tests(google, vectors, scratch, args.share):
                times = (run(OURS, [*command, *words], checkout, scratch) for checkout in (CHECKOUT, released))
                rows.append(row(name, "0.1.0", *times))
    print_table(("test", "ours", "peer", "which is", "times ours"), rows)


if __name__ == "__main__":
    main()
