"""Build the bundled datasets from their recipes: python -m tasks.build CACHE [LANGUAGE...]

CACHE keeps the sources, the vectors, and each language's folder with its induction. Reference tables and labels only
describe a finished dataset, in its card; `python -m tasks.bring` brings the tables.
"""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import numpy as np

from mteb_morph_analogy.arrays import Floats
from mteb_morph_analogy.dataset import store
from mteb_morph_analogy.dataset.audit import audit
from mteb_morph_analogy.dataset.manifest import BUNDLED, CARD
from mteb_morph_analogy.dataset.model import Dataset
from mteb_morph_analogy.drawing.descriptions import with_descriptions
from mteb_morph_analogy.generation import generate, induce
from mteb_morph_analogy.languages import WORD
from mteb_morph_analogy.report.baseline import write_baseline
from mteb_morph_analogy.vectors.formats import read_vectors, write_vectors
from mteb_morph_analogy.vectors.frequent import WORDFREQ, WORDFREQ_CREDIT
from mteb_morph_analogy.vectors.model import Vectors
from mteb_morph_analogy.vectors.training import train_vectors
from studies import labels
from tasks import bring
from tasks.recipes import read_recipe

ROOT = Path(__file__).parent.parent
VERSIONS = ROOT / "tasks" / "versions.csv"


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


def corpus_vectors(code: str, cache: Path, clones: Path | None = None) -> Vectors | None:
    """The vectors of the recipe's corpus, if it has one. They are kept for as long as the text and the seed stay."""
    corpus, seed = bring.corpus(code, cache, clones), read_recipe(code)["tuning"]["seed"]
    if corpus is None:
        return None
    path = cache / code / f"corpus-{bring.digest(corpus)[:8]}-{seed}.npz"
    if not path.exists():
        write_vectors(train_vectors(corpus, code, seed=seed), path)
    return read_vectors(path)


def generated(code: str, cache: Path, clones: Path | None = None) -> Dataset:
    """Run the generator on a recipe's corpus, or on wordfreq's list and its encoder."""
    recipe, vectors = read_recipe(code), corpus_vectors(code, cache, clones)
    induction = induce(
        code,
        vectors=[] if vectors is None else [vectors],
        encoders=[CachedEncoder(**recipe["group_encoder"], folder=cache / code)] if vectors is None else [],
        seed=recipe["tuning"]["seed"],
    )
    obscene = cache / code / "obscene-words.txt"
    single_words = sorted(word for word in bring.obscene_words(code, cache, clones) if WORD.fullmatch(word))
    obscene.write_text("".join(f"{word}\n" for word in single_words), encoding="utf-8")
    return generate(induction, cache / code / "dataset", overwrite=True, exclude=obscene, **recipe["tuning"])


def check_packages(recipe: dict[str, Any]) -> None:
    """A package that holds data is a source, so its version is fixed like a commit."""
    for package, wanted in recipe.get("packages", {}).items():
        if [found.version for found in distributions(name=package)][:1] != [wanted]:
            raise SystemExit(f"the recipe needs {package} {wanted}; run: pip install {package}=={wanted}")


def credits(recipe: dict[str, Any]) -> list[dict[str, str]]:
    """What the card says of each source of words."""
    keys = ("name", "genre", "period", "licence", "credit")
    corpora = [{key: source[key] for key in keys} for source in recipe.get("corpus", [])]
    return [*corpora, WORDFREQ_CREDIT] if WORDFREQ in recipe.get("packages", {}) else corpora


def described(dataset: Dataset, recipe: dict[str, Any], tables: Sequence[Path]) -> Dataset:
    """The dataset with all that its card tells. A recipe leaves a task out by giving the reason."""
    dataset = replace(
        dataset, choices={kind: own for kind, own in dataset.choices.items() if f"no_{kind}" not in recipe}
    )
    told: dict[str, Any] = {
        key: recipe[key]
        for key in ("task_version", "domains", "date", "absent", "no_paradigm", "no_contrast")
        if key in recipe
    }
    info = {**dataset.info, **told, "sources": credits(recipe), "license": "cc-by-sa-4.0"}
    if tables:
        info["audit"] = audit(dataset, tables).to_dict()
    if counts := labels.card_counts(dataset):
        info["labels"] = counts
    return with_descriptions(replace(dataset, info=info), labels.descriptions(dataset))


def record(task: str, content_hash: str) -> None:
    """mteb finds cached results by a task's name, so a version stands for one dataset for good."""
    recorded = dict(line.split(",") for line in VERSIONS.read_text(encoding="utf-8").splitlines())
    if recorded.setdefault(task, content_hash) != content_hash:
        raise SystemExit(f"{task} is recorded with other data in {VERSIONS}; raise task_version in its recipe")
    VERSIONS.write_text("".join(f"{name},{value}\n" for name, value in recorded.items()), encoding="utf-8")


def main() -> None:
    parser = bring.argument_parser(__doc__)
    parser.add_argument("--shared", type=Path, help="a folder whose reference/ holds further tables for the cards")
    parser.add_argument(
        "--cards", action="store_true", help="only describe the datasets in CACHE anew, as after labelling"
    )
    args = parser.parse_args()
    for code in args.languages:
        recipe = read_recipe(code)
        check_packages(recipe)
        (args.cache / code).mkdir(parents=True, exist_ok=True)
        dataset = store.read(args.cache / code / "dataset") if args.cards else generated(code, args.cache, args.clones)
        if "left_out" in recipe:
            print(f"{code} is not bundled: {recipe['left_out']}", flush=True)
            continue
        dataset = described(replace(dataset, name=code), recipe, bring.reference_tables(code, args.cache, args.shared))
        record(f"{code}.v{recipe['task_version']}", store.content_hash(dataset))
        store.save(dataset, BUNDLED / code, overwrite=True)
        write_baseline(code)
        shutil.copy(BUNDLED / code / CARD, ROOT / "dataset_cards" / f"{code}.md")
        print(dataset, flush=True)


if __name__ == "__main__":
    main()
