"""Run mteb's own tests of metadata, quality and citations on MorphCore: python -m tasks.upstream MTEB_CLONE

The tests come from a clone of mteb's repository, and run against the installed mteb with these tasks in place of its
own. The citation test needs bibtexparser 1.x. The last lines list what fails, by check.
"""

import argparse
import importlib
import runpy
from collections import defaultdict
from pathlib import Path

import mteb

import mteb_morph_analogy  # noqa: F401  (registers the tasks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    tests = parser.parse_args().clone / "tests"
    benchmark = mteb.get_benchmark("MorphCore(v1)")
    tasks = list(benchmark.tasks)
    mteb.get_tasks = importlib.import_module("mteb.get_tasks").get_tasks = lambda **_: tasks

    metadata = runpy.run_path(str(tests / "test_tasks" / "test_metadata.py"))
    quality = runpy.run_path(str(tests / "test_tasks" / "test_task_quality.py"))
    citations = runpy.run_path(str(tests / "test_validate_metadata" / "test_citation_formatting.py"))

    failures = defaultdict(set)
    for task in tasks:
        name = task.metadata.name
        checks = {
            "metadata": metadata["test_all_metadata_is_filled_and_valid"],
            "citation": citations["test_task_bibtex"],
        }
        for check, test in checks.items():
            try:
                test(task)
            except (AssertionError, ValueError) as error:
                print(f"{name}: {error}")
                failures[check].add(name)
        for check, message in quality["_task_quality"](task):
            print(message)
            failures[check.partition(":")[0]].add(name)
    citations["test_benchmark_bibtex"](benchmark)

    print(f"\n{len(tasks)} tasks; {len(tasks) - len(set().union(*failures.values()))} pass every check.")
    for check, names in failures.items():
        print(f"{check}, {len(names)} tasks: {' '.join(sorted(names))}")


if __name__ == "__main__":
    main()
