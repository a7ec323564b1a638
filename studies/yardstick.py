"""Do induced questions rank models as human-made ones do? python -m studies.yardstick SHARED CACHE [DATASET...]

Each paradigm and contrast section is drawn anew from the reference tables, as from a curated table: its two relations
are given their commonest reading there, and all the tables' pairs with that reading take their place. A model's score
is its mean over the sections that both versions have, on the questions whose words it knows.

Clearer questions lift good models more than weak ones. So a model is favoured by as much as it lies above the line
through chance that the other models draw between the two versions. CACHE is that of tasks.build.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

from mteb_morph_analogy import Dataset, Vectors, evaluate, read_vectors, write_vectors
from mteb_morph_analogy.dataset.model import Pair, Section
from mteb_morph_analogy.drawing.contrasts import draw_contrasts
from mteb_morph_analogy.drawing.paradigms import draw_paradigms
from mteb_morph_analogy.induction.spelling import rule_between
from mteb_morph_analogy.languages import language
from mteb_morph_analogy.limits import MAX_SECTION_PAIRS
from mteb_morph_analogy.vectors.corpus import read_texts
from mteb_morph_analogy.vectors.tokens import tokenize
from studies import glove
from studies.questions import RESULTS, TASKS, arguments, by_section, questions, ranks, show, sides, words_of
from studies.tables import DERIVATION, Reading, Tables
from tasks import bring
from tasks.build import CachedEncoder, corpus_vectors

ENCODERS = (
    "sentence-transformers/LaBSE",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
    "sentence-transformers/distiluse-base-multilingual-cased-v2",
    "ibm-granite/granite-embedding-107m-multilingual",
    "google-bert/bert-base-multilingual-cased",
    "FacebookAI/xlm-roberta-base",
)
GLOVE_DIMENSIONS = 64
GLOVE_EPOCHS = 10
LEAST_READ = 5
"""Pairs of a relation that must have a reading, for it to count as the relation's."""
CHANCE = 50


def commonest_readings(
    first: list[Pair], second: list[Pair], task: str, tables: Tables
) -> tuple[Reading, Reading] | None:
    """Those of the section's two relations; None if the tables do not know them, or read both alike."""

    ones, others = (_readings_of(side, tables) for side in (first, second))
    if task == "paradigm":  # both from the same words, so that they come from tables that share lemmas
        options = [(one, other) for one, other in product(first, second) if one.source == other.source]
        best = Counter(two for one, other in options for two in product(ones[one], others[other])).most_common(1)
    else:
        tops = [Counter(r for own in side.values() for r in own).most_common(1) for side in (ones, others)]
        best = [((one, other), min(m, n)) for (one, m), (other, n) in product(*tops)]
    return next((two for two, count in best if count >= LEAST_READ and two[0].change() != two[1].change()), None)


def _readings_of(pairs: Sequence[Pair], tables: Tables) -> dict[Pair, list[Reading]]:
    """The tables name a derivation by its affix, so the affixes that recur in a relation make one reading."""
    found = {pair: {reading for _, reading in tables.usual_readings(pair)} for pair in pairs}
    counts = Counter(reading for own in found.values() for reading in own if reading.word_class == DERIVATION)
    recurring = {reading for reading, count in counts.items() if count >= LEAST_READ}
    joined = Reading(DERIVATION, frozenset(), frozenset().union(*(reading.target for reading in recurring)))
    return {pair: sorted({joined if r in recurring else r for r in own}, key=str) for pair, own in found.items()}


def table_relation(reading: Reading, rival: Reading, rule: str | None, tables: Tables, dataset: Dataset) -> Section:
    """With a contrast's `rule`, only the pairs that follow it and that no table reads in the rival's way."""
    rank, spelling = ranks(dataset), language(dataset.language)
    pairs = sorted(tables.pairs(reading), key=lambda pair: max(rank[pair.source], rank[pair.target]))
    rules = {pair: str(rule_between(pair.source, pair.target, spelling)) for pair in pairs[:MAX_SECTION_PAIRS]}
    if rule:
        rules = {pair: rule for pair in rules if rules[pair] == rule and not _ambiguous(pair, reading, rival, tables)}
    return Section(str(reading), list(rules), rules=list(rules.values()))


def _ambiguous(pair: Pair, reading: Reading, rival: Reading, tables: Tables) -> bool:
    others = {other for _, other in tables.usual_readings(pair)}
    return any(other == rival or other.word_class == rival.word_class != reading.word_class for other in others)


def from_tables(dataset: Dataset, tables: Tables) -> Dataset:
    """The dataset with those sections that the tables can stand in for, under their own names."""
    rules = {question.section: question.rule for question in dataset.contrasts}
    induced, rank, rng = sides(dataset), ranks(dataset), np.random.default_rng(0)
    choices: dict[str, list] = {task: [] for task in TASKS}
    for task, draw in zip(TASKS, (draw_paradigms, draw_contrasts), strict=True):
        for name in by_section(questions(dataset, task)):
            if two := commonest_readings(*induced[name], task, tables):
                relations = [table_relation(*both, rules.get(name), tables, dataset) for both in (two, two[::-1])]
                choices[task] += [question._replace(section=name) for question in draw(relations, rank, rng)]
    return replace(dataset, choices=choices)


def both_versions(dataset: Dataset, reference: Path) -> dict[str, Dataset]:
    tabled = from_tables(dataset, Tables(reference, dataset.language, set(dataset.vocabulary)))
    shared = {question.section for asked in tabled.choices.values() for question in asked}
    induced = {task: [q for q in asked if q.section in shared] for task, asked in dataset.choices.items()}
    return {"induced": replace(dataset, choices=induced), "tables": tabled}


def words_asked(versions: Mapping[str, Dataset]) -> list[str]:
    return words_of([q for dataset in versions.values() for task in TASKS for q in questions(dataset, task)])


def trained_glove(code: str, cache: Path, size: int) -> Vectors:
    corpus = bring.corpus(code, cache)
    path = cache / code / f"glove-{bring.digest(corpus)[:8]}-{size}.npz"
    if not path.exists():
        with tokenize(read_texts([corpus]), language(code)) as tokens:
            rows = tokens.words[:size]
            matrix = glove.train(tokens, rows, GLOVE_DIMENSIONS, 0, GLOVE_EPOCHS)
            write_vectors(Vectors([tokens.spellings[row] for row in rows], matrix, "GloVe"), path)
    return read_vectors(path)


def models(words: Mapping[str, list[str]], cache: Path) -> Iterator[tuple[str, str, Vectors]]:
    """Each model's name and its vectors in each language. An encoder is loaded once for all languages."""
    everything = sorted(set().union(*words.values()))
    (cache / "yardstick").mkdir(exist_ok=True)
    for name in tqdm(ENCODERS, "Encoders"):
        vectors = Vectors(everything, CachedEncoder(name, "bfloat16", cache / "yardstick").encode_words(everything))
        for code, own in words.items():
            yield name.partition("/")[2], code, vectors.take(np.searchsorted(everything, own))
    for code in tqdm(words, "Corpus models"):
        if corpus := corpus_vectors(code, cache):
            yield "The generator's corpus vectors", code, corpus
            yield "GloVe on the same corpus", code, trained_glove(code, cache, len(corpus.words))


def accuracy(dataset: Dataset, vectors: Vectors, task: str) -> float:
    """A question with an unknown word earns one half, which is taken out again."""
    sections = [s for s in evaluate(dataset, vectors, task).sections if s.covered]
    return 100 * float(np.mean([(s.correct - (s.questions - s.covered) / 2) / s.covered for s in sections]))


def distances(scores: pd.DataFrame) -> pd.Series:
    """Each model's mean distance above the others' line, in the languages and tasks where it has scores."""
    leads = scores.set_index(["model", "language", "task"])[["tables", "induced"]] - CHANCE
    found = {}
    for model in leads.index.unique("model"):
        own, others = leads.loc[model], leads.drop(model, level="model").droplevel("model")
        others = others[others.index.isin(own.index)]
        slope = (others.tables @ others.induced) / (others.tables @ others.tables)
        found[model] = (own.induced - slope * own.tables).mean()
    return pd.Series(found)


def model_table(scores: pd.DataFrame) -> pd.DataFrame:
    columns = {}
    for task, own in scores.groupby("task", sort=False):
        means = own.groupby("model")[["induced", "tables"]].mean()
        columns |= {f"{task}, {version}": means[version] for version in means} | {f"{task}, distance": distances(own)}
    table = pd.DataFrame(columns | {"Distance in both": distances(scores)}).rename(columns=str.capitalize)
    return table.sort_values(table.columns[0], ascending=False).reset_index(names="Model")


def language_table(scores: pd.DataFrame) -> pd.DataFrame:
    rows = [
        {"Task": task, "Language": code, "Sections": own.sections.iloc[0], "Models": len(own)}
        | {"r": own.induced.corr(own.tables)}
        for (task, code), own in scores.groupby(["task", "language"])
    ]
    return pd.DataFrame(rows).sort_values("Task", ascending=False, kind="stable")


def main() -> None:
    args = arguments(__doc__, shared={"type": Path, "help": "the folder that holds reference/"}, cache={"type": Path})
    versions = {d.language: both_versions(d, args.shared / "reference") for d in tqdm(args.datasets, "Drawing")}
    words = {code: own for code in versions if (own := words_asked(versions[code]))}
    if not words:
        raise SystemExit("the tables can stand in for no section of these datasets")
    scores = pd.DataFrame(
        {"model": name, "language": code, "task": task, "sections": len(by_section(asked))}
        | {version: accuracy(dataset, vectors, task) for version, dataset in versions[code].items()}
        for name, code, vectors in models(words, args.cache)
        for task in TASKS
        if (asked := questions(versions[code]["tables"], task))
    )
    if args.bundled:
        scores.to_csv(RESULTS / "yardstick.csv", index=False, float_format="%.2f")
    show(model_table(scores))
    show(languages := language_table(scores), decimals=3)
    show(languages.groupby("Task", sort=False).r.median().reset_index(name="Median r"), decimals=3)


if __name__ == "__main__":
    main()
