"""`mteb run` beside a script that only encodes the same words once; every layer beside one; and registering.

python benchmarks/mteb_run.py [registration] [analogies] [core] [layers] [--language eng] [--model NAME]
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mteb_morph_analogy import load
from mteb_morph_analogy.dataset.kinds import kinds_in
from mteb_morph_analogy.dataset.manifest import bundled_languages
from mteb_morph_analogy.dataset.task_names import bundled_name
from mteb_morph_analogy.scoring import words_to_encode

PARTS = ("registration", "analogies", "core", "layers")
WITHOUT_HOOK = os.environ | {"MORPH_ANALOGY_HOOK": "0"}

REGISTER = """
import time, mteb
from mteb.get_tasks import _TASKS_REGISTRY as tasks
before, start = len(tasks), time.process_time()
import mteb_morph_analogy
print(time.process_time() - start, len(tasks) - before)
"""

ENCODE = """
import sys, mteb
words = open(sys.argv[2], encoding="utf-8").read().splitlines()
mteb.get_model(sys.argv[1]).model.encode(words)
"""

COMMAND = "import sys; from mteb_morph_analogy.cli import main; sys.exit(main())"


def timed(arguments, environment):
    """Elapsed and CPU seconds of a new interpreter."""
    before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)
    return time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def tasks_and_words(languages, core):
    """The names of the core tasks or of the others, and their distinct words."""
    names, words = [], {}
    for dataset in map(load, languages):
        for kind in kinds_in(dataset.info):
            if kind.core == core:
                names.append(bundled_name(kind, dataset.info))
                words |= dict.fromkeys(words_to_encode(dataset, kind.method))
    return names, list(words)


def run_and_script(model, names, words):
    with tempfile.TemporaryDirectory() as folder:
        (listed := Path(folder, "words.txt")).write_text("\n".join(words), encoding="utf-8")
        ours = timed(["-m", "mteb", "run", "-m", model, "-t", *names, "--output-folder", folder], os.environ)
        return ours, timed(["-c", ENCODE, model, listed], WITHOUT_HOOK)


def print_row(work, ours, peer, goal):
    ratios = " | ".join(f"{own / other:.2f}" for own, other in zip(ours, peer, strict=True))
    print(f"| {work} | {ours[0]:.0f} | {peer[0]:.0f} | {ratios} | {goal} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=PARTS, help="default: all")
    parser.add_argument("--language", default="eng")
    parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--layered-model", default="sentence-transformers/all-MiniLM-L12-v2")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"{min(unknown)} is not one of {', '.join(PARTS)}")

    if "registration" in args.parts:
        runs = [subprocess.check_output([sys.executable, "-c", REGISTER], env=WITHOUT_HOOK).split() for _ in range(3)]
        seconds = statistics.median(float(run[0]) for run in runs)
        print(f"Registering {int(runs[0][1])} task names takes {seconds:.2f} s of CPU.\n")
    print("| Work | Seconds | Its peer's | Ratio | Ratio in CPU time | Goal |\n" + "| --- " * 6 + "|")
    for part, languages, goal in (("analogies", [args.language], 0.7), ("core", bundled_languages(), 0.8)):
        if part in args.parts:
            names, words = tasks_and_words(languages, core=part == "core")
            work = f"`mteb run`, {part}: {len(names)} tasks, {len(words):,} words"
            print_row(work, *run_and_script(args.model, names, words), goal)
    if "layers" in args.parts:
        command = ["-c", COMMAND, "evaluate", args.language, "--model", args.layered_model, "--layer"]
        for method in ("contrast", "add"):
            times = [timed([*command, layer, "--method", method], os.environ) for layer in ("all", "-1")]
            print_row(f"`evaluate --layer all --method {method}`", *times, 1.5)


if __name__ == "__main__":
    main()
