"""How many pairs the reference tables confirm: python -m studies.audits SHARED [DATASET...]

A section is known if the tables confirm most of the pairs that they can judge; they lack much derivation.
"""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from mteb_morph_analogy import audit
from mteb_morph_analogy.dataset.audit import SectionAudit
from studies.questions import arguments, show


def confirmed(sections: Sequence[SectionAudit]) -> float:
    return 100 * sum(s.confirmed for s in sections) / (sum(s.judged for s in sections) or float("nan"))


def main() -> None:
    args = arguments(__doc__, shared={"type": Path, "help": "the folder that holds reference/"})
    rows = []
    for dataset in args.datasets:
        if tables := sorted(args.shared.glob(f"reference/{dataset.language}.*tsv.gz")):
            found = audit(dataset, tables)
            known = [s for s in found.sections if s.confirmed > s.judged / 2]
            rows.append(
                {"Language": dataset.language, "Pairs": found.pairs, "Judged, %": 100 * found.coverage}
                | {"Confirmed, %": confirmed(found.sections)}
                | {"Known sections": f"{len(known)} of {len(found.sections)}", "Confirmed there, %": confirmed(known)}
                | {"Purity, %": found.purity and 100 * found.purity}
            )
    show(pd.DataFrame(rows))


if __name__ == "__main__":
    main()
