"""How many keys the reference tables confirm: python -m studies.keys SHARED [DATASET...]

The tables can judge a question if one of them reads both the shown pair and an option, and any reads the other option.
The key is confirmed if the marked option, and only it, makes the shown pair's change of features. Word class is no
feature, so a noun's and an adjective's plural are the same change. "Marked option fits" also counts the questions in
which the other fits too. The last column reads each word only in the word classes that a treebank attests for it, if
any does. Sections below the line are listed.
"""

from collections import Counter
from pathlib import Path

import pandas as pd

from studies.questions import TASKS, Question, arguments, by_section, questions, show
from studies.tables import DERIVATION, Tables

LINE = 95
VERDICTS = {(True, False): "Confirmed", (True, True): "Both", (False, True): "Swapped", (False, False): "Neither"}


def verdict(question: Question, tables: Tables, usual: bool = False) -> str | None:
    """None if the tables cannot judge."""
    read = tables.usual_readings if usual else tables.readings
    shown, right, wrong = map(read, (question.shown, question.right, question.wrong))
    if not (shown and right and wrong):
        return None
    changes = [{reading.change() for _, reading in own} for own in (shown, right, wrong)]
    fits = bool(changes[0] & changes[1]), bool(changes[0] & changes[2])
    # Two tables may name one cell differently, and those of derivation name an affix, not the relation that it spells.
    comparable = [{table for table, r in own if r.word_class != DERIVATION} for own in (shown, right)]
    return VERDICTS[fits] if fits[0] or comparable[0] & comparable[1] else None


def tally(asked: list[Question], tables: Tables) -> dict[str, float]:
    counts = Counter(verdict(question, tables) for question in asked)
    judged = len(asked) - counts[None]
    shares = {f"{name}, %": 100 * counts[name] / judged if judged else float("nan") for name in VERDICTS.values()}
    shares["Marked option fits, %"] = shares["Confirmed, %"] + shares["Both, %"]
    usual = [found == "Confirmed" for question in asked if (found := verdict(question, tables, usual=True))]
    shares["Confirmed in usual readings, %"] = 100 * sum(usual) / (len(usual) or float("nan"))
    return {"Questions": len(asked), "Judged": judged, **shares}


def main() -> None:
    args = arguments(__doc__, shared={"type": Path, "help": "the folder that holds reference/"})
    languages, sections = [], []
    for dataset in args.datasets:
        tables = Tables(args.shared / "reference", dataset.language, set(dataset.vocabulary))
        for task in TASKS:
            if tables.forms and (asked := questions(dataset, task)):
                where = {"Task": task, "Language": dataset.language}
                languages.append(where | tally(asked, tables))
                sections += [where | {"Section": name} | tally(own, tables) for name, own in by_section(asked).items()]
    show(pd.DataFrame(languages).sort_values("Task", ascending=False, kind="stable"), "keys" if args.bundled else None)
    if below := [row for row in sections if row["Confirmed, %"] < LINE]:
        show(pd.DataFrame(below))


if __name__ == "__main__":
    main()
