"""Time whole commands and measure their peak memory, start-up and loading included.

    python benchmarks/generating.py SHARED SCRATCH [gensim hebrew file million wide growth commands]

Inputs are made in SCRATCH, about 5 GB in all, and are used again. Each command runs with one thread for linear
algebra, under a cap on its memory. The cap allows a further 1 GB, which Arrow reserves but does not use.
"""

import argparse
import os
import resource
import shlex
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

ENVIRONMENT = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
COMMAND = Path(sys.executable).with_name("morph-analogy")


def made(name, writer, *arguments):
    """An input, written by another process, since a child's peak memory starts from its parent's."""
    if not Path(name).exists():
        code = f"import inputs; inputs.{writer}(*{(str(Path('draft-' + name).resolve()), *arguments)!r})"
        subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parent, check=True)
        Path(f"draft-{name}").rename(name)
    return name


def run(label, command, gigabytes=4):
    """Print and return CPU seconds, peak megabytes and seconds on the clock."""
    words = shlex.split(command) + ["--overwrite"] * ("--out" in command)
    cap = partial(resource.setrlimit, resource.RLIMIT_DATA, ((gigabytes + 1) << 30,) * 2)
    start = time.perf_counter()
    child = subprocess.Popen([COMMAND, *words], env=ENVIRONMENT, stdout=subprocess.DEVNULL, preexec_fn=cap)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: morph-analogy {command}")
    seconds, megabytes = sum(usage[:2]), usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    clock = time.perf_counter() - start
    print(f"{clock:7.2f} s {seconds:7.2f} s of CPU {megabytes:6.0f} MB  {label}", flush=True)
    return seconds, megabytes, clock


def ratios(small, large):
    print(f"        {large[0] / small[0]:.1f} times the CPU time, {large[1] / small[1]:.1f} times the memory")


def english(shared):
    (source,) = shlex.split(f"{shared}/corpora/eng.txt.xz")
    return made("eng-7m.txt", "write_first_words", source, 7_000_000)


def gensim(shared):
    """Our whole commands beside Word2Vec's training alone, on 7 million words."""
    file = english(shared)
    code = f"import inputs; print(inputs.word2vec_seconds({str(Path(file).resolve())!r}))"
    peer = float(subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parent, env=ENVIRONMENT))
    print(f"{peer:7.2f} s  gensim's Word2Vec, 300 dimensions, 2 workers")
    for command in ("vectors --size 60000 --out eng-7m.npz", "generate --out eng-7m"):
        *_, clock = run(command, f"{command} --language eng --corpus {file}")
        print(f"        {peer / clock:.1f} times as fast as gensim")


def hebrew(shared):
    run("generate, Hebrew corpus", f"generate --language heb --corpus {shared}/corpora/heb.txt.xz --out heb")
    run("generate --from that", "generate --from heb --size 40 --seed 1 --out heb-retuned")


def from_file(count, dimensions=300, options="", gigabytes=2):
    file = made(f"{count}x{dimensions}.{'txt' if dimensions == 300 else 'bin'}", "write_glove", count, dimensions)
    command = f"generate --language eng --vectors {file} {options} --out {count}x{dimensions}"
    return run(f"generate, {count:,} x {dimensions:,} {options}", command, gigabytes)


def file(shared):
    from_file(100_000)
    run("generate --from that", "generate --from 100000x300 --size 40 --seed 1 --out retuned")


def million(shared):
    small = from_file(100_000)
    from_file(1_000_000)
    ratios(small, from_file(1_000_000, options="--candidates 1000000", gigabytes=18))


def wide(shared):
    from_file(30_000, 4096, gigabytes=4)
    run("evaluate eng on those vectors", "evaluate eng --vectors 30000x4096.bin", 2)
    file = made("2000000x100.bin", "write_glove", 2_000_000, 100)
    run("evaluate eng, 2,000,000 x 100", f"evaluate eng --vectors {file}", 2)
    google = f"{shared}/public-sets/eng/questions-words.txt"
    run("evaluate the Google set, all of them candidates", f"evaluate {google} --vectors {file} --limit 2000000", 2)


def growth(shared):
    source = str(Path(english(shared)).resolve())
    files = [made(f"eng-7m-{copies}.txt", "write_grown_corpus", source, "eng", copies) for copies in (1, 10)]
    ratios(*(run(f"generate, {file}", f"generate --language eng --corpus {file} --out grown") for file in files))


def commands(shared):
    file = made("100000x300.txt", "write_glove", 100_000, 300)
    if not Path("100000x300").exists():
        from_file(100_000)
    for command in (
        "--help",
        "generate --help",
        f"evaluate eng --vectors {file}",
        "evaluate eng --model char-ngrams",
        "export eng --format google --out google.txt",
        "export eng --format hub --out hub",
        "publish eng --repo owner/name --dry-run",
        "rules 100000x300",
        "report eng --out report.html",
        "vectors --language eng --encoder char-ngrams --out ngrams.npz",
    ):
        run(command, command)
    tables = f"{shared}/reference/eng.tsv.gz {shared}/reference/eng.derivations.tsv.gz"
    run("audit eng", f"audit eng --reference {tables}")


def main():
    tests = {test.__name__: test for test in (gensim, hebrew, file, million, wide, growth, commands)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("tests", nargs="*", type=tests.__getitem__, default=tests.values())
    args = parser.parse_args()
    shared = shlex.quote(str(args.shared.resolve()))
    args.scratch.mkdir(parents=True, exist_ok=True)
    os.chdir(args.scratch)
    for test in args.tests:
        test(shared)


if __name__ == "__main__":
    main()
