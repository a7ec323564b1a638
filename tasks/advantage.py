"""What LaBSE gains from being a witness: python tasks/advantage.py CACHE

Its lead over the mean of two other encoders on the bundled data, and on data made from the corpus alone.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import pandas as pd
from build import LABSE, MBERT, MULTILINGUAL_MINILM, corpus_vectors, encoded
from labelling import SIX

from mteb_morph_analogy import Dataset, Vectors, evaluate, generate, induce, load
from mteb_morph_analogy.dataset.model import Section


def lead(dataset: Dataset, models: list[Vectors], method: str) -> float:
    witness, *others = (evaluate(dataset, model, method).accuracy for model in models)
    return 100 * (witness - sum(others) / len(others))


def same_relation(first: Section, second: Section) -> bool:
    return first.rule == second.rule and len(set(first.pairs) & set(second.pairs)) >= 3


def leads(code: str, cache: Path) -> dict[tuple[str, str], float]:
    corpus = corpus_vectors(code, cache)
    both = {"with": load(code), "without": generate(induce(code, vectors=corpus))}
    models = [encoded(name, corpus.words, cache / code) for name in (LABSE, MULTILINGUAL_MINILM, MBERT)]
    found = {}
    for (name, own), other in zip(both.items(), reversed(both.values()), strict=True):
        common = [s for s in own.sections if any(same_relation(s, theirs) for theirs in other.sections)]
        found["analogies", name] = lead(own, models, "add")
        found["common sections", name] = lead(replace(own, sections=common), models, "add")
        if own.contrasts and other.contrasts:
            found["contrasts", name] = lead(own, models, "contrast")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cache", type=Path)
    args = parser.parse_args()
    table = pd.DataFrame({code: leads(code, args.cache) for code in SIX}).T.sort_index(axis=1)
    table.loc["mean"] = table.mean()
    print(table.to_string(float_format="%.1f"))


if __name__ == "__main__":
    main()
