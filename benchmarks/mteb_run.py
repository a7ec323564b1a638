"""What `mteb run` on all of a language's tasks costs beyond encoding its vocabulary once, and what registering costs.

python benchmarks/mteb_run.py [--language eng] [--model NAME] [--registration-only]
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time

from mteb_morph_analogy.dataset.kinds import kinds_in
from mteb_morph_analogy.dataset.manifest import BUNDLED, read_manifest, table_file
from mteb_morph_analogy.dataset.task_names import bundled_name

WITHOUT_HOOK = os.environ | {"MORPH_ANALOGY_HOOK": "0"}

REGISTER = """
import time, mteb
from mteb.get_tasks import _TASKS_REGISTRY as tasks
before, start = len(tasks), time.process_time()
import mteb_morph_analogy
print(time.process_time() - start, len(tasks) - before)
"""

ENCODE = """
import sys, mteb, pyarrow.parquet as pq
words = pq.read_table(sys.argv[2])["word"].to_pylist()
mteb.get_model(sys.argv[1]).model.encode(words)
"""


def timed(arguments, environment):
    """Elapsed and CPU seconds of a new interpreter."""
    before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)
    return time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", default="eng")
    parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--registration-only", action="store_true")
    args = parser.parse_args()

    runs = [subprocess.check_output([sys.executable, "-c", REGISTER], env=WITHOUT_HOOK).split() for _ in range(3)]
    print(f"registering {int(runs[0][1])} tasks: {statistics.median(float(run[0]) for run in runs):.3f} s of CPU")
    if args.registration_only:
        return

    folder = BUNDLED / args.language
    manifest = read_manifest(folder)
    names = [bundled_name(kind, manifest) for kind in kinds_in(manifest)]
    with tempfile.TemporaryDirectory() as results:
        ours = timed(["-m", "mteb", "run", "-m", args.model, "-t", *names, "--output-folder", results], os.environ)
    plain = timed(["-c", ENCODE, args.model, folder / table_file("vocabulary")], WITHOUT_HOOK)
    print(f"mteb run -t {' '.join(names)}: {ours[0]:.1f} s, {ours[1]:.1f} s of CPU")
    print(f"import mteb, load the model, encode once: {plain[0]:.1f} s, {plain[1]:.1f} s of CPU")
    print(f"ratio: {ours[0] / plain[0]:.2f}, {ours[1] / plain[1]:.2f} in CPU (the target is at most 1.15)")


if __name__ == "__main__":
    main()
