"""`morph-analogy rules`."""

import argparse
from collections import Counter
from typing import TYPE_CHECKING

from mteb_morph_analogy.cli.printing import print_table

if TYPE_CHECKING:
    from mteb_morph_analogy.arrays import Indices
    from mteb_morph_analogy.induction.findings import Induction

_ENDS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a folder that `generate` wrote")
    parser.add_argument("rule", nargs="?", metavar="RULE", help="show this rule's or sense's pairs")
    parser.add_argument("--all", action="store_true", help="with RULE: every pair, the rejected ones too")


def run(args: argparse.Namespace) -> None:
    from mteb_morph_analogy.generation import load_induction

    induction = load_induction(args.folder)
    if args.rule:
        _print_pairs(induction, args.rule, args.all)
        return
    rows = [
        (
            len(s.members),
            len(s.finding.pairs),
            f"{s.finding.hit_rate:.3f}",
            s.name,
            " ".join(_spelt(induction, s.pairs[:3])),
        )
        for s in sorted(induction.senses(), key=lambda sense: -len(sense.members))
    ]
    print_table(["valid", "support", "hit rate", "rule#sense", "examples"], rows)


def _print_pairs(induction: "Induction", name: str, every: bool) -> None:
    from mteb_morph_analogy.induction.findings import Verdict
    from mteb_morph_analogy.induction.naming import named_finding, named_senses

    finding = named_finding(induction, name)
    verdicts = [Verdict(verdict).name.lower() for verdict in finding.verdicts]
    tally = ", ".join(f"{count:,} {verdict}" for verdict, count in Counter(verdicts).most_common())
    print(f"{finding.rule}: hit rate {finding.hit_rate:.4f}; {len(finding.pairs):,} pairs ({tally})")
    for sense in named_senses(induction, name) if "valid" in verdicts else ():
        nearest = sense.members[finding.typicality[sense.members].argsort()[::-1]]
        few = not every and len(nearest) > 2 * _ENDS
        parts = {"nearest": nearest[:_ENDS], "farthest": nearest[: -_ENDS - 1 : -1]} if few else {"nearest": nearest}
        for end, members in parts.items():
            print(f"\n{sense.name}, {len(nearest):,} pairs, {end} first")
            cosines = (f"{cosine:.2f}" for cosine in finding.typicality[members])
            print_table(
                ["cosine with centroid", "pair"], zip(cosines, _spelt(induction, finding.pairs[members]), strict=True)
            )
    if every:
        print()
        judged = zip(verdicts, _spelt(induction, finding.pairs), strict=True)
        print_table(["rejected as", "pair"], sorted(row for row in judged if row[0] != "valid"))


def _spelt(induction: "Induction", pairs: "Indices") -> list[str]:
    return [f"{induction.words[source]}:{induction.words[target]}" for source, target in pairs]
