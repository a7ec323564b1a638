"""Whether each filter of generation is missed when it is off: python -m studies.mutations [NAME...] [--quality ...]

Each filter is switched off in a copy of the package, by replacing a piece of its source. The quick tests of
generation's quality then run on that copy. With --quality, `studies.quality` prints its table instead, first
with nothing switched off; all further arguments are its own. A filter whose absence shows in neither should be deleted.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "mteb_morph_analogy"
TESTS = ["tests/test_quality_gate.py", "tests/test_group_judges.py"]
GATE = ["pytest", "-x", "-q", "--tb=no", "-p", "no:cacheprovider", *TESTS]

# For each module and filter, a piece of the source and what takes its place.
_BY_MODULE = {
    "induction/names.py": {
        "names-by-capitals": ("if not 0 < capital.mean() < 0.9:", "if True:"),
        "outsiders": ("* thresholds.OUTSIDER", "- np.inf"),
    },
    "induction/discovery.py": {
        "function-words": ("thresholds.FUNCTION_WORDS", "0"),
        "overused": ("lexicon.overused()", "False"),
        "unaccented": ("lexicon.unaccented()", "False"),
        "intruders": ("word not in foreign", "True"),
    },
    "induction/paradigms.py": {
        "closeness-in-rule": ("evidence.sift_unrelated(Cluster(own, own.valid), witnesses)", "pass"),
        "closeness-in-cluster": ("evidence.sift_unrelated(cluster, witnesses)", "cluster"),
        "strays": ("without_strays(link, lexicon)", "link"),
        "alternations": ("= propose_alternations(", "= [] and propose_alternations("),
        "irregular-forms": ("complete(relations, links, neighbours, spaces, lexicon)", "relations"),
        "joining-classes": ("join_classes(starting, vectors, lexicon)", "starting"),
    },
    "induction/encoders.py": {"encoder-veto": ("least = max(", "least = -np.inf * max(")},
    "induction/evidence.py": {
        "short-stems": (">= least_stem", ">= 0"),
        "typicality": ("thresholds.TYPICAL", "-np.inf"),
        "frequency-outlier": ("thresholds.FREQUENCY_OUTLIER", "np.inf"),
        "odd-capitals": ("(cases != np.bincount(cases).argmax())", "False"),
    },
    "induction/directness.py": {
        "direct-derived-sources": ("not _mostly_from(group, derived)", "True"),
        "direct-listed-parents": ("thresholds.PARENT_SHARE", "np.inf"),
        "direct-reached-targets": ("not _is_reached(group, larger, lexicon)", "True"),
        "direct-starts-at-form": ("not _starts_at_a_form(own, larger)", "True"),
    },
    "induction/irregular.py": {
        "irregular-likeness": ("thresholds.IRREGULAR", "-np.inf"),
        "irregular-all-sides": ("(all_sides_alike & unrivalled)", "unrivalled"),
        "irregular-unrivalled": ("(all_sides_alike & unrivalled)", "all_sides_alike"),
        "irregular-second-form": ("_without_second_form(link, own)", "[link]"),
        "irregular-siblings": ("link.shares_sources(other)", "False"),
        "irregular-other-target": ("~np.isin(own[:, 1], list(regular))", ":"),
        "irregular-first-letter": ("old[0] == new[0]", "True"),
        "irregular-edits": ("thresholds.FREE_EDITS", "np.inf"),
        "irregular-closeness": ("thresholds.CLOSER_PER_EDIT", "0"),
        "irregular-regular-partner": ("not _has_regular_partner(source, target, link.rules, lexicon)", "True"),
    },
    "induction/selection.py": {
        "select-unambiguous": ("[_unambiguous(link) for", "[link for"),
        "select-root-as-prefix": ("< len(sample):", "< 0:"),
        "select-respelling": ("not rule.respells()", "True"),
        "select-unclear-replacement": ("if old or kind not in AFFIX_KINDS:", "if False:"),
        "select-unclear-letter": ("return len(new) > 1", "return True"),
        "select-compound": ("or not is_word", "or True"),
        "select-major-bases": ("thresholds.MINOR_BASE", "0"),
        "select-by-affix": ("_by_affix(links, lexicon)", "links"),
        "select-repeats": ("any(_repeats(link, larger)", "any(False"),
        "varied-order": ("_varied(links, lexicon)", "links"),
        "varied-turns": ("thresholds.TURN", "1"),
        "varied-templates": ("[:_TEMPLATE_SECTIONS]", "[:0]"),
    },
    "drawing/sections.py": {"mixed-spellings": ('order[np.argsort(turns, kind="stable")]', "order")},
}
MUTATIONS = {name: (module, *change) for module, own in _BY_MODULE.items() for name, change in own.items()}


def mutated_source(name: str) -> str | None:
    """None if the piece to replace is no longer in its module exactly once."""
    module, old, new = MUTATIONS[name]
    source = (PACKAGE / module).read_text(encoding="utf-8")
    return source.replace(old, new) if source.count(old) == 1 else None


def run_without(name: str | None, command: Sequence[str]) -> subprocess.CompletedProcess[str]:
    """Run a module on a copy of the package that lacks this filter."""
    with TemporaryDirectory() as folder:
        copy = Path(folder) / PACKAGE.name
        shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("data"))
        (copy / "data").symlink_to(PACKAGE / "data")
        if name:
            (copy / MUTATIONS[name][0]).write_text(mutated_source(name) or "", encoding="utf-8")
        paths = {"PYTHONPATH": os.pathsep.join([folder, str(ROOT)]), "PYTHONSAFEPATH": "1"}
        return subprocess.run(
            [sys.executable, "-m", *command], cwd=ROOT, env=os.environ | paths, capture_output=True, text=True
        )


def outcome(run: subprocess.CompletedProcess[str]) -> str:
    if not run.returncode:
        return "NOT NOTICED"
    failed = re.search(r"^(FAILED|ERROR) \S+::(\w+(?:\[.*?\])?)", run.stdout, re.MULTILINE)
    return f"{failed[1].lower()} {failed[2]}" if failed else f"the tests did not run: {run.stdout}{run.stderr}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Filters: {', '.join(MUTATIONS)}")
    parser.add_argument("names", nargs="*", metavar="NAME", help="a filter, or the start of several names")
    parser.add_argument("--quality", nargs=argparse.REMAINDER, help="the arguments of studies.quality")
    args = parser.parse_args()
    if unknown := [start for start in args.names if not any(name.startswith(start) for name in MUTATIONS)]:
        parser.error(f"no filter is called {unknown[0]}")
    command = ["studies.quality", *args.quality] if args.quality else GATE

    whole = run_without(None, command)
    if whole.returncode:
        sys.exit(f"It fails with nothing switched off:\n{whole.stdout}{whole.stderr}")
    print(f"Nothing switched off\n{whole.stdout}", flush=True)
    for name in (name for name in MUTATIONS if name.startswith(tuple(args.names) or "")):
        if mutated_source(name) is None:
            print(f"{name:28} OUTDATED: {MUTATIONS[name][0]} has changed; mend its row in this script", flush=True)
            continue
        run = run_without(name, command)
        print(f"{name}\n{run.stdout or run.stderr}" if args.quality else f"{name:28} {outcome(run)}", flush=True)


if __name__ == "__main__":
    main()
