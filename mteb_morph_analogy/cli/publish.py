"""`morph-analogy publish`."""

import argparse
from collections.abc import Iterable

from mteb_morph_analogy.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dataset", nargs="?", metavar="DATASET", help="a generated folder, or a bundled language")
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument("--repo", metavar="OWNER/NAME", help="the Hub repository, which is made if need be")
    target.add_argument(
        "--namespace",
        metavar="OWNER",
        help="in place of DATASET: publish every bundled language under this owner, and point the tasks there",
    )
    parser.add_argument("--private", action="store_true", help="make the repository private")
    parser.add_argument("--dry-run", action="store_true", help="check and list the files without contacting the Hub")


def run(args: argparse.Namespace) -> None:
    from mteb_morph_analogy.dataset.hub import Publication, publish
    from mteb_morph_analogy.dataset.published import publish_bundled
    from mteb_morph_analogy.loading import bundled_folder

    if bool(args.dataset) == bool(args.namespace):
        raise InputError("give DATASET with --repo, or --namespace alone")
    publications: Iterable[Publication]
    if args.namespace:
        publications = publish_bundled(args.namespace, args.private, args.dry_run)
    else:
        folder = bundled_folder(args.dataset) or args.dataset
        publications = [publish(folder, args.repo, args.private, args.dry_run)]
    for done in publications:
        if done.revision:
            print(f"Published {done.repo}@{done.revision}", flush=True)
        else:
            print(f"Would publish to {done.repo}:", *(f"  {n} ({s:,} bytes)" for n, s in done.files.items()), sep="\n")
