"""What `morph-analogy report` takes on multilingual results that lack the baseline, beside scoring that baseline.

python benchmarks/report.py
"""

import json
import sys
import tempfile
import time
from pathlib import Path

from mteb_run import timed

from mteb_morph_analogy import evaluate
from mteb_morph_analogy.dataset.manifest import bundled_languages
from mteb_morph_analogy.report.baseline import read_bundled, shipped_baseline
from mteb_morph_analogy.report.scores import BASELINE

LEADERBOARD = Path(__file__).parent.parent / "leaderboard"
COMMAND = "from mteb_morph_analogy.cli import main; raise SystemExit(main())"


def main():
    codes = bundled_languages()
    scores = [score for code in codes for score in shipped_baseline(code)]
    if {score.language for score in scores} != set(codes):
        sys.exit("the bundled data lacks its baseline; build it again")

    print("| Results | Output | Seconds | CPU seconds | MB |\n| --- | --- | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        # The baseline under another name stands in for a model: what a report costs does not depend on the scores.
        one = Path(folder, "one.json")
        one.write_text(json.dumps([score.model_dump() | {"model": "m", "accuracy": score.value} for score in scores]))
        inputs = {f"One model, {len(scores)} tasks in {len(codes)} languages": one, "leaderboard/": LEADERBOARD}
        for title, results in inputs.items():
            for ending in (".md", ".html"):
                out = Path(folder, f"report{ending}")
                elapsed, cpu = timed(["-c", COMMAND, "report", results, "--out", out, "--overwrite"], None)
                print(
                    f"| {title} | {ending} | {elapsed:.1f} | {cpu:.1f} | {out.stat().st_size / 1e6:.1f} |", flush=True
                )

    dataset, start = read_bundled(codes[0]), time.process_time()
    for score in shipped_baseline(codes[0]):
        evaluate(dataset, BASELINE, score.method)
    print(f"\nScoring the baseline in one language ({codes[0]}) takes {time.process_time() - start:.1f} s of CPU.")


if __name__ == "__main__":
    main()
