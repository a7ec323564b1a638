"""`morph-analogy audit`."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mteb_morph_analogy.cli.columns import add_columns
from mteb_morph_analogy.cli.printing import print_table
from mteb_morph_analogy.errors import InputError

if TYPE_CHECKING:
    from mteb_morph_analogy.dataset.model import Dataset
    from mteb_morph_analogy.dataset.reference import Reference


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
    parser.add_argument(
        "--write",
        action="store_true",
        help="put the figures, and each section's gloss, features and phenomenon, into a generated folder and its card",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> None:
    from mteb_morph_analogy.dataset.audit import audit
    from mteb_morph_analogy.dataset.reference import Reference
    from mteb_morph_analogy.loading import load_dataset

    dataset = load_dataset(args.dataset, args.columns)
    folder = _own_folder(args.dataset, dataset) if args.write else None
    reference = Reference(args.reference)
    result = audit(replace(dataset, language=args.language or dataset.language), reference)
    if folder:
        _write(dataset, reference, folder)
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


def _own_folder(spec: str, dataset: "Dataset") -> Path:
    from mteb_morph_analogy.loading import bundled_folder
    from mteb_morph_analogy.text.files import MANIFEST

    folder = Path(spec).parent if Path(spec).name == MANIFEST else Path(spec)
    if bundled_folder(spec) or "content_hash" not in dataset.info or not (folder / MANIFEST).exists():
        raise InputError(
            "--write needs a generated folder; `export --format hub` makes one of a bundled or Hub dataset"
        )
    return folder


def _write(dataset: "Dataset", reference: "Reference", folder: Path) -> None:
    from mteb_morph_analogy.dataset.describing import describe
    from mteb_morph_analogy.dataset.kinds import section_names
    from mteb_morph_analogy.dataset.store import redescribe

    described = describe(dataset, reference)
    redescribe(described, folder)
    counts = f"{len(described.descriptions)} of {len(section_names(dataset))}"
    print(f"Wrote the figures into {folder} and its card; {counts} sections are described.", file=sys.stderr)


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
