"""Run recipes: python tasks/build.py SHARED CACHE [LANGUAGE...]

SHARED holds corpora/ and reference/. CACHE keeps vectors between runs, and each language's folder with its induction.
The reference tables and the labels only describe a finished dataset, in its card.
"""

import argparse
import shutil
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from labelling import counts, samples

from mteb_morph_analogy.arrays import Floats
from mteb_morph_analogy.dataset import store
from mteb_morph_analogy.dataset.audit import audit
from mteb_morph_analogy.dataset.manifest import BUNDLED, CARD
from mteb_morph_analogy.dataset.model import Dataset
from mteb_morph_analogy.generation import generate, induce
from mteb_morph_analogy.induction.findings import Induction
from mteb_morph_analogy.vectors.formats import read_vectors, write_vectors
from mteb_morph_analogy.vectors.model import Vectors
from mteb_morph_analogy.vectors.training import train_vectors

ROOT = Path(__file__).parent.parent
VERSIONS = ROOT / "tasks" / "versions.csv"
LABSE = "sentence-transformers/LaBSE"
MULTILINGUAL_MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MBERT = "google-bert/bert-base-multilingual-cased"


@dataclass
class CachedEncoder:
    """An encoder that keeps one language's vectors in a folder, and loads the model only for new words."""

    name: str
    dtype: str
    folder: Path

    def encode_words(self, words: Sequence[str]) -> Floats:
        path = self.folder / f"{self.name.replace('/', '__')}.{self.dtype}.npz"
        kept = read_vectors(path) if path.exists() else None
        rows = dict(zip(kept.words, kept.matrix, strict=True)) if kept else {}
        if new := [word for word in words if word not in rows]:
            from mteb_morph_analogy.host.encoding import load_encoder

            encoder = load_encoder(self.name, latest=True, model_kwargs={"dtype": self.dtype})
            rows.update(zip(new, encoder.encode_words(new), strict=True))
            write_vectors(Vectors(list(rows), np.array(list(rows.values())), self.name), path, overwrite=True)
        return np.array([rows[word] for word in words])


def encoded(name: str, words: Sequence[str], folder: Path) -> Vectors:
    """An encoder's vectors in the recipes' precision, so that their cache serves."""
    return Vectors(words, CachedEncoder(name, "bfloat16", folder).encode_words(words), name)


def read_recipe(code: str) -> dict[str, Any]:
    return tomllib.loads((ROOT / "tasks" / f"{code}.toml").read_text(encoding="utf-8"))


def corpus_vectors(code: str, shared: Path, cache: Path) -> Vectors:
    recipe, path = read_recipe(code), cache / code / "corpus.npz"
    if not path.exists():
        write_vectors(train_vectors(shared / recipe["corpus"], code, seed=recipe["tuning"]["seed"]), path)
    return read_vectors(path)


def reference_tables(code: str, shared: Path) -> list[Path]:
    return sorted(shared.glob(f"reference/{code}.*tsv.gz"))


def run_induction(code: str, shared: Path, cache: Path) -> Induction:
    recipe = read_recipe(code)
    return induce(
        code,
        vectors=[corpus_vectors(code, shared, cache)] if "corpus" in recipe else [],
        encoders=[CachedEncoder(**encoder, folder=cache / code) for encoder in recipe["encoders"]],
        seed=recipe["tuning"]["seed"],
    )


def described(dataset: Dataset, recipe: dict[str, Any], shared: Path) -> Dataset:
    """The dataset with all that its card tells. A recipe leaves the contrast task out by giving the reason."""
    if "no_contrast" in recipe:
        dataset = replace(dataset, choices={**dataset.choices, "contrast": ()})
    told = {key: recipe[key] for key in ("task_version", "domains", "date", "sources", "no_contrast") if key in recipe}
    info = {**dataset.info, **told, "license": "cc-by-sa-4.0"}
    if tables := reference_tables(info["language"], shared):
        info["audit"] = audit(dataset, tables).to_dict()
    if labels := {name: count for path in samples(dataset) for name, count in counts(path).items()}:
        info["labels"] = labels
    return replace(dataset, info=info)


def record(task: str, content_hash: str) -> None:
    """mteb finds cached results by a task's name, so a version stands for one dataset for good."""
    recorded = dict(line.split(",") for line in VERSIONS.read_text(encoding="utf-8").splitlines())
    if recorded.setdefault(task, content_hash) != content_hash:
        raise SystemExit(f"{task} is recorded with other data in {VERSIONS}; raise task_version in its recipe")
    VERSIONS.write_text("".join(f"{name},{value}\n" for name, value in recorded.items()), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("languages", nargs="*", default=sorted(path.stem for path in ROOT.glob("tasks/*.toml")))
    args = parser.parse_args()
    for code in args.languages:
        recipe = read_recipe(code)
        induction = run_induction(code, args.shared, args.cache)
        dataset = generate(induction, args.cache / code / "dataset", overwrite=True, **recipe["tuning"])
        dataset = described(replace(dataset, name=code), recipe, args.shared)
        record(f"{code}.v{recipe['task_version']}", store.content_hash(dataset))
        store.save(dataset, BUNDLED / code, overwrite=True)
        shutil.copy(BUNDLED / code / CARD, ROOT / "dataset_cards" / f"{code}.md")
        print(dataset, flush=True)


if __name__ == "__main__":
    main()
