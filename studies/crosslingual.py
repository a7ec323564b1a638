"""Study 3: one kind of vector on generated datasets in six languages."""

import sys

import common
import pandas as pd

from mteb_morph_analogy import Dataset, Induction, InputError, evaluate, generate, induce
from mteb_morph_analogy.languages import THESIS_LANGUAGES

# The thesis's Tables 4.1 and 4.2. For Arabic and Hebrew it takes the eight rules with the highest hit rates.
RULES = {
    "eng": " ".join(common.TABLE_4_1),
    "fra": "suf:ont:a suf:ons:ent suf::s suf:ant:é suf:ons:ez suf::e suf:s:es pre::ir",
    "spa": "suf:mos:ron suf:ron:ban suf:ó:aron suf:n:ron suf:án:on suf:z:ces suf:ra:ndo suf:os:as",
    "deu": "suf:en:t suf::n suf:s:n suf:st:t suf::es suf:s:m suf:s:r suf::st",
}
TABLE_5_3 = {"fra": 0.1710, "spa": 0.1722, "deu": 0.1535, "eng": 0.1464, "ara": 0.1302, "heb": 0.1215}


def as_in_the_thesis(code: str, induction: Induction) -> Dataset:
    """A dataset by the thesis's method and rules, less those that our corpus gives too few pairs for."""
    if code not in RULES:
        return generate(induction, sections=8)
    rules = []
    for rule in RULES[code].split():
        try:
            generate(induction, rules=rule)
            rules.append(rule)
        except InputError as error:
            print(f"{code}: {error}", file=sys.stderr)
    return generate(induction, rules=rules)


def measure(setup: common.Setup, code: str) -> dict[str, float]:
    vectors = setup.vectors(common.POLYGLOT, code)
    induction = induce(code, vectors=vectors, method="thesis")
    own, bundled = evaluate(as_in_the_thesis(code, induction), vectors), evaluate(code, vectors)
    return {
        "table 5.3": TABLE_5_3[code],
        "thesis method": own.accuracy,
        "thesis method, sections": len(own.sections),
        "thesis method, questions": own.questions,
        "top eight rules": evaluate(generate(induction, sections=8), vectors).accuracy,
        "bundled": bundled.accuracy,
        "bundled, low": bundled.interval[0],
        "bundled, high": bundled.interval[1],
        "bundled, centroid": evaluate(code, vectors, "centroid").accuracy,
        "bundled, coverage": bundled.coverage,
    }


def plot(table: pd.DataFrame) -> None:
    figure, axes = common.panels(3, sharey=True)
    titles = {"table 5.3": "The thesis's Table 5.3", "thesis method": "Ours, its method", "bundled": "Ours, bundled"}
    for axis, (column, title) in zip(axes, titles.items(), strict=True):
        axis.bar_label(axis.bar(table.index, 100 * table[column]), fmt="%.1f")
        axis.set(title=title, ymargin=0.1)
    axes[0].set_ylabel("% right")
    common.keep_plot("languages", figure)


if __name__ == "__main__":
    setup = common.start(__doc__)
    table = pd.DataFrame(
        [measure(setup, code) for code in THESIS_LANGUAGES], pd.Index(THESIS_LANGUAGES, name="language")
    )
    common.keep("languages", table)
    plot(table)
