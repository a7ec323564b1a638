"""Study 4: the centroid in place of one shown pair, typical pairs, and what makes a question easy."""

import common
import numpy as np
import pandas as pd

from mteb_morph_analogy import Dataset, Vectors, evaluate, generate, induce

WAYS = {
    "one pair": {},
    "centroid with the asked pair": {"method": "centroid", "include_asked": True},
    "centroid without it": {"method": "centroid"},
}
SHOWN = 3
EASIEST = 500


def before_and_after(tests: dict[str, Dataset], models: list[Vectors], candidates: list[str]) -> pd.DataFrame:
    rows = {
        (name, vectors.name): {
            way: evaluate(test, vectors, candidates=candidates, **options).accuracy_covered
            for way, options in WAYS.items()
        }
        for name, test in tests.items()
        for vectors in models
    }
    return pd.DataFrame(rows).T.rename_axis(["test", "model"])


def typicality(dataset: Dataset) -> pd.DataFrame:
    """Every pair, with the cosine between its offset and the mean offset of its sense, the nearest first."""
    rows = [
        (section.rule, f"{pair.source}:{pair.target}", cosine)
        for section in dataset.sections
        for pair, cosine in zip(section.pairs, section.typicality, strict=True)
    ]
    return pd.DataFrame(rows, columns=["rule", "pair", "cosine"]).sort_values(["rule", "cosine"], ascending=False)


def ease(comparatives: Dataset, vectors: Vectors, candidates: list[str]) -> pd.DataFrame:
    """For each covered question, how related a and c are, and how near b - a + c and the centroid come to d."""
    (section,) = comparatives.sections
    (answers,) = evaluate(comparatives, vectors, candidates=candidates, predictions=True).predictions.values()
    covered = np.array([answer is not None for answer in answers])
    words = np.array([pair[:2] for pair in section.pairs])[section.questions()[covered]].reshape(-1, 4)
    row = {word.lower(): i for i, word in enumerate(vectors.words)}
    a, b, c, d = unit(vectors.matrix[np.vectorize(row.__getitem__)(words.T)])
    table = pd.DataFrame(
        {
            "related": (a * c).sum(axis=1),
            "ease": (unit(b - a + c) * d).sum(axis=1),
            "right": np.array(answers)[covered] == words[:, 3],
        },
        pd.Index([" ".join(question) for question in words], name="question"),
    )
    # Each pair is asked once with every other, so the mean of its questions' offsets is the centroid without it.
    means = pd.DataFrame(b - a).groupby(words[:, 2]).transform("mean").to_numpy()
    table["centroid ease"] = (unit(means + c) * d).sum(axis=1)
    return table.sort_values("ease", ascending=False)


def unit(matrix: np.ndarray) -> np.ndarray:
    return matrix / np.linalg.norm(matrix, axis=-1, keepdims=True)


def effect(questions: pd.DataFrame) -> dict[str, float | str]:
    right = questions["right"].groupby(pd.qcut(questions["related"], 5), observed=True).mean()
    # Some pairs are easy whatever is shown, so see also what is left once each asked pair's mean is taken away.
    figures = questions[["related", "ease", "right"]].astype(float)
    within = figures - figures.groupby(lambda question: question.split()[2]).transform("mean")
    return {
        "questions": len(questions),
        "r, one pair": questions["related"].corr(questions["ease"]),
        "r, centroid": questions["related"].corr(questions["centroid ease"]),
        "r within asked pairs": within["related"].corr(within["ease"]),
        "r with being right, within asked pairs": within["related"].corr(within["right"]),
        "related, easiest 500": questions["related"].iloc[:EASIEST].mean(),
        "related, the rest": questions["related"].iloc[EASIEST:].mean(),
        "right, least related fifth": right.iloc[0],
        "right, most related fifth": right.iloc[-1],
        "easiest": questions.index[0],
        "hardest": questions.index[-1],
    }


def plot(pairs: pd.DataFrame, questions: pd.DataFrame) -> None:
    figure, axes = common.panels(3)
    for axis, (rule, rows) in zip(axes, pairs.groupby("rule", sort=False), strict=False):
        axis.hist(rows["cosine"], 25)
        axis.set(title=rule, xlabel="Cosine with the mean offset", ylabel="Pairs")
    colours = np.where(np.arange(len(questions)) < EASIEST, "C1", "C0")
    axes[-1].scatter(questions["related"], questions["ease"], 5, colours)
    axes[-1].set(title=f"Comparatives; orange: {EASIEST} easiest", xlabel="cos(a, c)", ylabel="cos(b - a + c, d)")
    common.keep_plot("centroid", figure)


def main() -> None:
    setup = common.start(__doc__)
    models, candidates = [*map(setup.vectors, common.LARGEST), setup.witness], list(setup.witness.words)
    inductions = {name: induce("eng", vectors=setup.witness, method=m) for name, m in common.INDUCTIONS.items()}
    generated = {name: generate(induction, rules=common.TABLE_4_1) for name, induction in inductions.items()}
    common.keep("centroid", before_and_after({"google": setup.google, **generated}, models, candidates))

    pairs = typicality(generate(inductions["thesis"], rules=["suf::ly", "pre::un"], size="all"))
    by_rule = pairs.groupby("rule")
    common.keep("centroid-pairs", pd.concat([by_rule.head(SHOWN), by_rule.tail(SHOWN)]).set_index("rule"))

    comparatives = setup.sections("questions-words.txt", "gram3")
    questions = {vectors.name: ease(comparatives, vectors, candidates) for vectors in models}
    effects = pd.DataFrame(map(effect, questions.values()), pd.Index(questions, name="model"))
    common.keep("centroid-ease", effects)
    plot(pairs, questions[setup.witness.name])


if __name__ == "__main__":
    main()
