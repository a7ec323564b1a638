"""Study 2: accuracy over five bands of word frequency."""

import common
import numpy as np
import pandas as pd

from mteb_morph_analogy import Dataset, Vectors, evaluate, generate, induce

BANDS = 5


def mean_counts(dataset: Dataset) -> pd.Series:
    """For each band, how often its questions' words occur in the corpus."""
    count = dict(zip(dataset.vocabulary, dataset.frequencies, strict=True))
    rows = []
    for section in dataset.sections:
        of_pairs = np.array([(count[pair.source] + count[pair.target]) / 2 for pair in section.pairs])
        rows += [(section.name.partition("/")[0], mean) for mean in of_pairs[section.questions()].mean(axis=1)]
    return pd.DataFrame(rows).groupby(0)[1].mean()


def accuracies(dataset: Dataset, vectors: Vectors) -> pd.Series:
    sections = pd.DataFrame(evaluate(dataset, vectors).to_dict()["sections"])
    bands = sections.groupby(sections["name"].str.partition("/")[0])[["correct", "questions"]].sum()
    return bands["correct"] / bands["questions"]


def measure(setup: common.Setup) -> pd.DataFrame:
    models = [*map(setup.vectors, common.LARGEST), setup.witness]
    tables = {}
    for name, method in common.INDUCTIONS.items():
        dataset = generate(induce("eng", vectors=setup.witness, method=method), rules=common.TABLE_4_1, bands=BANDS)
        scores = {vectors.name: accuracies(dataset, vectors) for vectors in models}
        tables[name] = pd.DataFrame({"mean count": mean_counts(dataset), **scores})
    return pd.concat(tables, names=["dataset", "band"])


def plot(table: pd.DataFrame) -> None:
    figure, axes = common.panels(2, sharey=True)
    for axis, name in zip(axes, common.INDUCTIONS, strict=True):
        bands = 100 * table.loc[name].set_index("mean count")
        for model, label in zip(common.LARGEST, common.METHODS.values(), strict=True):
            axis.plot(bands[model], "o-", label=label)
        axis.plot(bands.iloc[:, -1], "k:", label="GloVe 6B")
        axis.set(title=f"Method: {name}", xscale="log", xlabel="Mean count of a band's words")
    axes[0].set_ylabel("% right")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right center")
    common.keep_plot("frequency", figure)


if __name__ == "__main__":
    table = measure(common.start(__doc__))
    common.keep("frequency", table)
    plot(table)
