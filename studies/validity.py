"""Study 1: does a generated dataset rank word vectors as Google's analogies do?"""

import common
import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from mteb_morph_analogy import Dataset, Vectors, evaluate, generate, induce, load

SEEDS = range(3)
FREQUENT = 100
"""The least count of a word in the test named `frequent`."""
# Google's eight sections: the comparative for -er, and both nouns and verbs for -s.
GOOGLES_SENSES = ("suf::ly", "pre::un", "suf::er#small", "suf::est", "suf::ing", "suf:ing:ed", "suf::s", "suf::s#say")
GROUPS = {
    "the 25": common.THE_25,
    "without GloVe": [model for model in common.THE_25 if not model.startswith("glove")],
    "and fastText": [*common.THE_25, common.FASTTEXT],
    "and encoders": [*common.THE_25, common.FASTTEXT, *common.ENCODERS],
}
# The thesis's Table 5.1, in the order of THE_25.
TABLE_5_1 = {
    "google": "24.63 33.89 36.85 38.40 39.66 27.64 37.08 40.37 42.03 42.31 64.10 48.02 70.80 69.26 68.20 "
    "53.64 62.90 63.84 64.18 64.13 40.95 50.83 52.83 52.98 51.90",
    "generated": "17.04 21.73 23.46 24.24 24.95 15.95 20.05 22.00 22.87 22.59 38.48 18.80 44.42 43.64 42.93 "
    "36.98 41.89 42.47 42.09 41.66 23.24 27.91 28.46 27.60 27.50",
}
THEIRS = pd.DataFrame({name: row.split() for name, row in TABLE_5_1.items()}, common.THE_25).astype(float)


def tests(setup: common.Setup) -> dict[tuple[str, int], Dataset]:
    """By name and seed."""
    found = {
        ("google", 0): setup.google,
        ("bats", 0): setup.sections("BATS_3.0", "I", "D"),
        ("google-semantic", 0): setup.google_semantic,
        ("bundled", 0): load("eng"),
    }
    for name, method in common.INDUCTIONS.items():
        induction = induce("eng", vectors=setup.witness, method=method)
        tunings = {name: {"rules": common.TABLE_4_1}}
        if name == "default":
            tunings["senses"] = {"rules": GOOGLES_SENSES}
            tunings["frequent"] = {"rules": GOOGLES_SENSES, "min_frequency": FREQUENT}
        for test, tuning in tunings.items():
            found |= {(test, seed): generate(induction, seed=seed, **tuning) for seed in SEEDS}
    return found


def describe(wanted: dict[tuple[str, int], Dataset], witness: Vectors) -> pd.DataFrame:
    """For the first seed of each test, its covered pairs and how often the rarer word of a pair occurs."""
    count = {word.lower(): n for word, n in zip(witness.words, witness.counts, strict=True)}
    rows = {}
    for (name, seed), test in wanted.items():
        if not seed:
            pairs = [pair for section in test.sections for pair in section.pairs]
            counts = np.array([min(count.get(word.lower(), 0) for word in pair[:2]) for pair in pairs])
            rows[name] = {"pairs": np.count_nonzero(counts), "median count": np.median(counts[counts > 0])}
    return pd.DataFrame.from_dict(rows, "index").rename_axis("test")


def measure(setup: common.Setup, wanted: dict[tuple[str, int], Dataset]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each model's accuracy on the covered questions of each test, and of each section of the first seed."""
    totals, sections = {}, {}
    for model in tqdm(GROUPS["and encoders"], "Scoring", disable=None):
        vectors = setup.vectors(model)
        for (name, seed), test in wanted.items():
            result = evaluate(test, vectors, candidates=setup.witness.words)
            totals.setdefault(model, {})[name, seed] = result.accuracy_covered
            if not seed and name in ("google", "thesis", "default", "senses", "frequent"):
                shares = {(name, s.name, s.covered): s.correct / s.covered for s in result.sections}
                sections.setdefault(model, {}).update(shares)
    return (
        pd.DataFrame(totals).rename_axis(["test", "seed"]),
        pd.DataFrame(sections).rename_axis(["test", "section", "questions"]),
    )


def correlations(totals: pd.DataFrame) -> pd.DataFrame:
    """For each test, the mean over its seeds, and the range of the first figure."""
    scores, found = totals.T, {}
    google, bats = scores["google", 0], scores["bats", 0]
    for group, models in GROUPS.items():
        found[f"pearson, {group}"] = scores.loc[models].corrwith(google)
        found[f"spearman, {group}"] = scores.loc[models].corrwith(google, method="spearman")
        found[f"pearson with bats, {group}"] = scores.loc[models].corrwith(bats)
    # Larger vectors do better on any test, so see also what is left once each size's mean is taken away.
    within = scores.loc[common.THE_25].groupby(lambda model: model.rpartition("-")[2]).transform(lambda s: s - s.mean())
    found["pearson within sizes"] = within.corrwith(within["google", 0])
    by_test = pd.DataFrame(found).groupby("test", sort=False)
    table = by_test.mean().join(by_test["pearson, the 25"].agg(["min", "max"]))
    for group in ("the 25", "without GloVe"):
        for method in ("pearson", "spearman"):
            table.loc["table 5.1", f"{method}, {group}"] = THEIRS.loc[GROUPS[group]].corr(method).iloc[0, 1]
    return table


def plot(totals: pd.DataFrame) -> None:
    ours = 100 * totals.groupby("test").mean().T
    figure, axes = common.panels(4)
    shown = [
        ("The thesis's Table 5.1", THEIRS, "generated", []),
        ("Ours, the thesis's method", ours, "thesis", []),
        ("Ours, the default method", ours, "default", []),
        ("With fastText and encoders", ours, "default", [common.FASTTEXT, *common.ENCODERS]),
    ]
    for axis, (title, table, test, others) in zip(axes, shown, strict=True):
        for method, label in common.METHODS.items():
            rows = table.filter(like=method, axis=0)
            axis.scatter(rows["google"], rows[test], 22, label=label)
        for model in others:
            point = table.loc[model, ["google", test]]
            axis.scatter(*point, 22, "black", marker="x")
            axis.annotate(model.rpartition("/")[2].replace("paraphrase-", "") + "  ", point, ha="right", size=7)
        axis.set(title=title, xlabel="Google, % right", ylabel="Generated, % right")
    axes[0].legend()
    common.keep_plot("validity", figure)


if __name__ == "__main__":
    setup = common.start(__doc__)
    wanted = tests(setup)
    common.keep("validity-tests", describe(wanted, setup.witness))
    totals, sections = measure(setup, wanted)
    common.keep("validity-accuracy", totals)
    common.keep("validity-sections", sections)
    common.keep("validity-correlations", correlations(totals).T.rename_axis("measure"))
    plot(totals)
