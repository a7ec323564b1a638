"""Wrote the files beside it. Run it here, with a checkout of commit f44ed51 and its tests/ on PYTHONPATH."""

import contextlib
from pathlib import Path

from toy_language import toy_vectors

from mteb_morph_analogy import Vectors, generate, induce, write_vectors
from mteb_morph_analogy.cli import main

toy = toy_vectors(shuffled=True)
induction = induce("eng", vectors=toy)
generate(induction, "contrasts", size=20)
generate(induction, "banded", sections=2, size=20, bands=2, band_size=50)
Path("banded/induction.npz").unlink()  # the same as in contrasts/
generate(induce("eng", vectors=toy, method="thesis"), "thesis", sections=2, size=10)
write_vectors(Vectors(toy.words, toy.matrix[:, :6], "toy", toy.counts), "vectors.npz")

with Path("evaluate.jsonl").open("w") as lines, contextlib.redirect_stdout(lines):
    for method in ("add", "centroid", "contrast"):
        main(["evaluate", "./contrasts", "--vectors", "vectors.npz", "--method", method, "--json"])
main(["mteb", "run", "-m", "vectors.npz", "--dataset", "./contrasts", "--output-folder", "mteb"])
first_edition = ["-t", "MorphAnalogyCentroidEng", "MorphContrastEng"]
main(["mteb", "run", "-m", "morph-analogy/char-ngrams", *first_edition, "--output-folder", "mteb"])
