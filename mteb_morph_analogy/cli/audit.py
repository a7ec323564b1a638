"""`morph-analogy audit`."""

import argparse
import json
from dataclasses import replace

from mteb_morph_analogy.cli.columns import add_columns
from mteb_morph_analogy.cli.printing import print_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dataset", metavar="DATASET", help="a bundled language, folder, Hub id or analogy file")
    parser.add_argument(
        "--reference",
        required=True,
        nargs="+",
        action="extend",
        metavar="FILE",
        help="UniMorph or CoNLL-U files, or tables headed `form lemma features`, `base derived affix` or `form root`",
    )
    parser.add_argument("--language", help="the language of an analogy file, so that its proclitics are known")
    add_columns(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> None:
    from mteb_morph_analogy.dataset.audit import audit
    from mteb_morph_analogy.loading import load_dataset

    dataset = load_dataset(args.dataset, args.columns)
    result = audit(replace(dataset, language=args.language or dataset.language), args.reference)
    if args.json:
        print(json.dumps(result.to_dict(), ensure_ascii=False))
        return
    rows = [
        [s.pairs, *map(_percent, (s.coverage, s.confirmed_share, s.purity.share if s.purity else None)), s.name]
        + ([f"{s.purity.source}, {s.purity.read} pairs: {s.purity.reading}"] if s.purity else [""])
        for s in result.sections
    ]
    rows.append([result.pairs, *map(_percent, (result.coverage, result.confirmed_share, result.purity)), "all", ""])
    print_table(["pairs", "judged", "confirmed", "purity", "section", "commonest reading"], rows)
    if result.confirmed < result.judged:
        print("\nDoubtful pairs, whose words the reference knows but does not link:")
    for section in result.sections:
        if section.doubtful:
            print(f"{section.name}  " + ", ".join(f"{pair.source}:{pair.target}" for pair in section.doubtful))


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
