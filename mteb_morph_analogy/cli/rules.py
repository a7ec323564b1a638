"""`morph-analogy rules`."""

import argparse
import math
from collections import Counter
from typing import TYPE_CHECKING

from mteb_morph_analogy.cli.printing import print_table, spellings

if TYPE_CHECKING:
    from mteb_morph_analogy.arrays import Indices
    from mteb_morph_analogy.induction.findings import Induction, Relation

_ENDS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a folder that `generate` wrote")
    parser.add_argument("rule", nargs="?", metavar="RULE", help="show the pairs of this rule, sense or relation")
    parser.add_argument("--all", action="store_true", help="with RULE: every pair, the rejected ones too")


def run(args: argparse.Namespace) -> None:
    from mteb_morph_analogy.generation import load_induction

    induction = load_induction(args.folder)
    if args.rule:
        _print_pairs(induction, args.rule, args.all)
        return
    if induction.method != "thesis":
        relations = [(len(own.pairs), own.name, spellings(own.rules)) for own in induction.relations]
        print_table(["pairs", "relation", "spellings"], relations)
        print()
    senses = [(finding, sense) for finding in induction.findings for sense in induction.senses(finding)]
    rows = [
        (len(s.pairs), len(f.pairs), _hit_rate(f.hit_rate, 3), s.name, " ".join(_spelt(induction, s.pairs[:3])))
        for f, s in sorted(senses, key=lambda found: -len(found[1].pairs))
    ]
    print_table(["valid", "support", "hit rate", "rule#sense", "examples"], rows)


def _print_pairs(induction: "Induction", name: str, every: bool) -> None:
    from mteb_morph_analogy.induction.findings import Verdict
    from mteb_morph_analogy.induction.naming import named_finding, named_relations, names_relation

    if names_relation(name):
        return _print_ends(induction, named_relations(induction, name)[0], every)
    finding = named_finding(induction, name)
    verdicts = [Verdict(verdict).name.lower() for verdict in finding.verdicts]
    tally = ", ".join(f"{count:,} {verdict}" for verdict, count in Counter(verdicts).most_common())
    print(f"{finding.rule}: hit rate {_hit_rate(finding.hit_rate, 4)}; {len(finding.pairs):,} pairs ({tally})")
    for sense in named_relations(induction, name) if "valid" in verdicts else ():
        _print_ends(induction, sense, every)
    if every:
        print()
        judged = zip(verdicts, _spelt(induction, finding.pairs), strict=True)
        print_table(["rejected as", "pair"], sorted(row for row in judged if row[0] != "valid"))


def _print_ends(induction: "Induction", relation: "Relation", every: bool) -> None:
    """The most and the least typical pairs, or all of them."""
    nearest = relation.typicality.argsort()[::-1]
    few = not every and len(nearest) > 2 * _ENDS
    parts = {"nearest": nearest[:_ENDS], "farthest": nearest[: -_ENDS - 1 : -1]} if few else {"nearest": nearest}
    for end, members in parts.items():
        print(f"\n{relation.name}, {len(nearest):,} pairs, {end} first")
        part = relation.take(members)
        cosines = (f"{cosine:.2f}" for cosine in part.typicality)
        rows = zip(cosines, _spelt(induction, part.pairs), map(str, part.rules), strict=True)
        print_table(["cosine with centroid", "pair", "rule"], rows)


def _hit_rate(rate: float, digits: int) -> str:
    """There is none without vectors that may judge single pairs."""
    return "-" if math.isnan(rate) else f"{rate:.{digits}f}"


def _spelt(induction: "Induction", pairs: "Indices") -> list[str]:
    return [f"{induction.words[source]}:{induction.words[target]}" for source, target in pairs]
