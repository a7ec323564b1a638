"""Study 5: is SVD as good as the predictive models on similarity, and worse on analogy?"""

import json
import tempfile
from pathlib import Path
from typing import Any

import common
import numpy as np
import pandas as pd

from mteb_morph_analogy import compare, evaluate, generate, induce, load

MODELS = [*common.COUNTED, common.LONG_SKIPGRAM, *common.LARGEST]
SVD = "svd-smoothed-256"
RIVALS = ("skipgram-256", common.LONG_SKIPGRAM)
RATINGS = {"wordsim": "wordsim353.tsv", "simlex": "simlex999.txt", "rg": "barzegar/en-rg.dataset"}
DISTRACTORS = 3


def synonyms(setup: common.Setup) -> Any:
    """One question for each of a word's synonyms in BATS, with other words' synonyms as the distractors."""
    known, random = set(setup.witness.words), np.random.default_rng(0)
    (section,) = setup.sections("BATS_3.0", "L08").sections
    right = {p.source: sorted({p.target, *p.alternatives} & known) for p in section.pairs if p.source in known}
    lines = []
    for word, answers in right.items():
        related = {word, *answers}
        wrong = sorted({w for other, found in right.items() if related.isdisjoint({other, *found}) for w in found})
        for answer in answers:
            options = [answer, *random.choice(wrong, DISTRACTORS, replace=False)]
            lines.append(json.dumps({"item": word, "candidate_answers": options, "label": 0}))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "synonyms.jsonl")
        path.write_text("\n".join(lines), encoding="utf-8")
        return load(path)


def measure(setup: common.Setup) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every model's scores, and SVD's lead over its rivals with a paired interval."""
    tests = {name: load(setup.shared / "public-sets" / "similarity" / file) for name, file in RATINGS.items()} | {
        "synonyms": synonyms(setup),
        "google-semantic": setup.google_semantic,
        "google": setup.google,
        "generated": generate(induce("eng", vectors=setup.witness), rules=common.TABLE_4_1),
    }
    models, candidates = {model: setup.vectors(model) for model in MODELS}, setup.witness.words
    scores, leads = {}, {}
    for name, test in tests.items():
        results = {model: evaluate(test, vectors, candidates=candidates) for model, vectors in models.items()}
        scores[name] = {
            model: r.spearman_covered if name in RATINGS else r.accuracy_covered for model, r in results.items()
        }
        for rival in RIVALS:
            paired = compare(test, models[SVD], models[rival], candidates=candidates)
            # A difference in accuracy is over all questions, and the scores are over the covered ones.
            figures = np.array([paired.difference, *paired.interval]) / (name in RATINGS or paired.first.coverage)
            leads[rival, name] = dict(zip(("lead", "low", "high"), figures, strict=True), covered=paired.first.covered)
    return (
        pd.DataFrame(scores).rename_axis("model"),
        pd.DataFrame.from_dict(leads, "index").rename_axis(["rival", "test"]),
    )


def plot(scores: pd.DataFrame) -> None:
    shown = {"wordsim": "Spearman", "synonyms": "Accuracy", "google-semantic": "Accuracy", "google": "Accuracy"}
    figure, axes = common.panels(len(shown), sharey=True)
    for axis, (test, measure) in zip(axes, shown.items(), strict=True):
        colours = ["C1" if model in common.COUNTED else "C0" for model in scores.index]
        axis.barh(scores.index, scores[test], color=colours)
        axis.set(title=test, xlabel=measure)
    axes[0].invert_yaxis()
    common.keep_plot("lecture", figure)


if __name__ == "__main__":
    scores, leads = measure(common.start(__doc__))
    common.keep("lecture", scores)
    common.keep("lecture-leads", leads)
    plot(scores)
