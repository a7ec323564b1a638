"""`morph-analogy submit`."""

import argparse

from mteb_morph_analogy.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", metavar="RESULTS", help="the folder that `mteb run` wrote")
    add("--model", metavar="OWNER/NAME", help="the model to submit, if the folder holds several")
    add("--language", nargs="+", action="extend", metavar="CODE", help="for a model of some languages only, these")
    target = parser.add_mutually_exclusive_group().add_argument
    target("--clone", default=".", metavar="FOLDER", help="the clone whose leaderboard gets the results (default: .)")
    target("--hub", action="store_true", help="instead, open a pull request with them on the model's Hub page")
    target("--check", action="store_true", help="change nothing, but check every run in RESULTS, a leaderboard folder")
    add("--dataset", metavar="OWNER/NAME@REVISION", help="with --hub: the results are on this dataset of the Hub")
    add("--overwrite", action="store_true", help="replace scores that the leaderboard has for this revision")


def run(args: argparse.Namespace) -> None:
    from mteb_morph_analogy.report import submission

    if args.dataset and not args.hub:
        raise InputError("the leaderboard takes only the bundled tasks; add --hub to post results on --dataset")
    if args.check:
        for checked in submission.check_leaderboard(args.results):
            print(f"{checked.model}@{checked.revision[:8]}: {len(checked.files)} tasks, complete and current")
        return
    folder = submission.find_run(args.results, args.model)
    expected = submission.hub_tasks(args.dataset) if args.dataset else submission.bundled_tasks()
    codes = [code for given in args.language or () for code in given.split(",") if code]
    checked = submission.check_run(folder, expected, codes)
    if args.hub:
        from mteb_morph_analogy.host.sharing import post_results

        if not args.dataset:
            submission.refuse_unpublished(checked, expected)
        post_results(checked.model, checked.revision, checked.files.values(), args.dataset)
        print(f"Opened a pull request with {len(checked.files)} tasks on the Hub page of {checked.model}")
    else:
        target = submission.add_to_leaderboard(checked, args.clone, args.overwrite)
        print(f"Added {len(checked.files)} tasks to {target}\nCommit that folder, and open a pull request.")
