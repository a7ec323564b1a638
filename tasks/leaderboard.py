"""Score the leaderboard's models, add their results to leaderboard/, and write the tables of docs/leaderboard.md.

    python -m tasks.leaderboard                                   everything: MorphCore first, then the analogies
    python -m tasks.leaderboard --benchmarks core --models LaBSE  a part of it; a model is named by any part of its name
    python -m tasks.leaderboard --benchmarks                      only the tables and the picture, from what is there

mteb keeps each task's result in --cache, so an interrupted run goes on where it stopped. The cheapest models run first.
"""

import argparse
import time
from pathlib import Path
from typing import Any, NamedTuple

from mteb_morph_analogy import write_report
from mteb_morph_analogy.languages import THESIS_LANGUAGES
from mteb_morph_analogy.report import submission
from mteb_morph_analogy.report.model import build_report
from mteb_morph_analogy.report.scores import RANDOM, read_file
from mteb_morph_analogy.report.text import as_markdown

ROOT = Path(__file__).parent.parent
MARK = "<!-- tasks/leaderboard.py writes all that follows. -->\n\n"
GLOVE = "stanford/glove-6B-50d"
BATCH_SIZE = 256
"""Words are short, so mteb's 32 at a time would leave the processor waiting."""


class Entry(NamedTuple):
    name: str
    languages: tuple[str, ...] = ()
    """Empty for all."""


# char-ngrams needs no entry: its scores ship with the data, and the report adds them.
MODELS = [
    Entry(GLOVE, languages=("eng",)),
    Entry(RANDOM),
    Entry("ibm-granite/granite-embedding-107m-multilingual"),
    Entry("sentence-transformers/all-MiniLM-L6-v2"),
    Entry("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"),
    Entry("sentence-transformers/distiluse-base-multilingual-cased-v2"),
    Entry("intfloat/e5-small-v2"),
    Entry("sentence-transformers/LaBSE"),
    Entry("sentence-transformers/paraphrase-multilingual-mpnet-base-v2"),
    Entry("google-bert/bert-base-multilingual-cased"),
    Entry("FacebookAI/xlm-roberta-base"),
    Entry("distilbert/distilgpt2"),
]


def load(entry: Entry) -> Any:
    """In bfloat16 on a processor that has the instructions, where it is up to three times as fast; that is recorded."""
    import mteb
    import torch

    from mteb_morph_analogy import host
    from mteb_morph_analogy.host.models import load_model
    from mteb_morph_analogy.vectors.glove import glove

    if entry.name == GLOVE:
        return host.as_model(glove(), GLOVE)
    if entry.name == RANDOM:
        return mteb.get_model(RANDOM)
    options = {"model_kwargs": {"dtype": "bfloat16"}} if torch.cpu._is_avx512_bf16_supported() else {}
    model = load_model(f"{entry.name}@main", **options)
    # As an experiment, mteb's `load_results` would pass the results over.
    meta = model.mteb_model_meta
    loader_options = {**meta.loader_kwargs, **options}
    model.mteb_model_meta = meta.model_copy(update={"experiment_kwargs": None, "loader_kwargs": loader_options})
    return model


def task_names(entry: Entry, benchmark: str) -> list[str]:
    """A language's tasks stand together, so that its words are encoded once."""
    return [
        name
        for name, (kind, manifest) in submission.bundled_tasks().items()
        if (kind.core if benchmark == "core" else not kind.core and manifest["language"] in THESIS_LANGUAGES)
        and (not entry.languages or manifest["language"] in entry.languages)
    ]


def score(entry: Entry, benchmark: str, cache: Path, clone: Path) -> None:
    """The analogies join the leaderboard only beside MorphCore, so that is run first if it is missing."""
    import mteb

    names = list(dict.fromkeys(task_names(entry, "core") + task_names(entry, benchmark)))
    folder = cache / "results" / entry.name.replace("/", "__")
    if not any(all((run / f"{name}.json").exists() for name in names) for run in folder.glob("*")):
        tasks, results = list(map(mteb.get_task, names)), mteb.ResultCache(cache)
        mteb.evaluate(load(entry), tasks, cache=results, co2_tracker=False, encode_kwargs={"batch_size": BATCH_SIZE})
    run = submission.check_run(submission.find_run(folder), submission.bundled_tasks(), entry.languages)
    submission.add_to_leaderboard(run, clone, overwrite=True)


def remove_outdated(folder: Path) -> None:
    """mteb would take a result on earlier data under the same name for a current one."""
    current = {name: task.manifest["content_hash"] for name, task in submission.bundled_tasks().items()}
    for run in {path.parent for path in folder.rglob("Morph*.json")}:
        for path in run.glob("Morph*.json"):
            if {score.content_hash for score in read_file(path)} != {current.get(path.stem)}:
                path.unlink()
        if not any(run.glob("Morph*.json")):
            for name in (submission.META, submission.SCOPE, "run_settings.jsonl"):
                (run / name).unlink(missing_ok=True)
            run.rmdir()


def write_docs(clone: Path) -> None:
    page, tables = clone / "docs" / "leaderboard.md", as_markdown(build_report(clone / "leaderboard"))
    page.write_text(page.read_text(encoding="utf-8").partition(MARK)[0] + MARK + tables, encoding="utf-8")
    write_report(clone / "leaderboard", clone / "docs" / "img" / "report.png", overwrite=True)
    print(tables)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--models", nargs="+", default=[""], metavar="NAME")
    parser.add_argument("--benchmarks", nargs="*", choices=["core", "analogy"], default=None)
    parser.add_argument("--cache", type=Path, default=ROOT / "results" / "leaderboard")
    parser.add_argument("--clone", type=Path, default=ROOT, help="where leaderboard/ and docs/ are")
    args = parser.parse_args(argv)
    if unknown := [part for part in args.models if not any(part in entry.name for entry in MODELS)]:
        parser.error(f"no model is named {unknown[0]}; there are {', '.join(entry.name for entry in MODELS)}")
    entries = [entry for entry in MODELS if any(part in entry.name for part in args.models)]

    benchmarks = ["core", "analogy"] if args.benchmarks is None else args.benchmarks
    if benchmarks:
        remove_outdated(args.cache)
        remove_outdated(args.clone / "leaderboard")
    for benchmark in benchmarks:
        for entry in entries:
            start = time.perf_counter()
            score(entry, benchmark, args.cache, args.clone)
            print(f"{benchmark}, {entry.name}: {time.perf_counter() - start:.0f} s", flush=True)
    write_docs(args.clone)


if __name__ == "__main__":
    main()
