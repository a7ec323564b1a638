"""The quality of generation with default settings: python -m studies.quality CACHE [LANGUAGE...] --shared SHARED

Each language is induced from its recipe's corpus, whose vectors CACHE keeps. Tune the thresholds in this loop, by the
tuned languages alone. Read the columns together: the confirmed share rises when a dataset loses its variety.
"""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from mteb_morph_analogy import generate, induce
from mteb_morph_analogy.dataset.audit import audit
from mteb_morph_analogy.dataset.model import Dataset, Section
from mteb_morph_analogy.dataset.reference import Reference
from mteb_morph_analogy.induction.findings import Induction
from studies.questions import show
from tasks import bring
from tasks.build import corpus_vectors

TUNED = ("eng", "deu", "spa", "ces", "fin")
HELD_OUT = ("fra", "pol", "por", "swe")
ACCIDENTS = {
    "eng": "corn:corner new:news ear:early hard:hardly numb:number moth:mother broth:brother show:shower off:offer "
    "flow:flower should:shoulder mast:master bet:better man:manner for:forest dig:digest again:against car:cared "
    "bus:busy arm:army sing:singed pulse:impulse port:report member:remember cord:record main:remain tend:tender "
    "fin:finest steve:steven david:davids john:johns walk:talk good:goods last:least these:both any:anything",
    "deu": "die:dies Hand:Handel Mut:Mutter Wein:weinen Tor:Torte Stein:Steiner Paul:Paula Hans:Hansen Peter:Peters "
    "Christ:Christine Berg:bergen Reis:Reise Mal:malen Wirkung:Auswirkungen sehen:sehr Kind:Kinn Gut:Güte",
    "spa": "caso:casa puerto:puerta libro:libra pelo:pela barro:barra pato:pata suelo:suela modo:moda ramo:rama "
    "mario:maria col:colon pare:pared mar:marido sal:salido cien:ciencia llanto:labios marido:madrina cargo:carga",
    "ces": "rad:rada hra:hrad les:lesk mor:moře pas:pásy stan:stane stolek:stoly domek:domem přeplatek:plátcem",
    "fin": "kun:kunta sit:sitten var:varten vain:vainaja ase:asema tie:tieto kuu:kuusi ottaa:asettaa",
}
"""Pairs that follow a rule by accident, or whose words have drifted apart."""


def share(verdicts: Sequence[bool | None]) -> float:
    judged = [verdict for verdict in verdicts if verdict is not None]
    return 100 * sum(judged) / len(judged) if judged else float("nan")


def is_inflection(section: Section, reference: Reference) -> bool:
    """Whether the tables give most of the section's pairs one lemma."""

    def lemmas(word: str) -> set[str]:
        return {word.lower(), *(analysis.stem for analysis in reference.forms.get(word.lower(), ()))}

    known = [pair for pair in section.pairs if pair.target.lower() in reference.forms]
    return 2 * sum(bool(lemmas(pair.source) & lemmas(pair.target)) for pair in known) > len(known) >= 5


def measure(dataset: Dataset, induction: Induction, reference: Reference) -> dict[str, object]:
    found = audit(dataset, reference)
    rows, readings, pure = [], [], []
    for section, own in zip(dataset.sections, found.sections, strict=True):
        if is_inflection(section, reference):
            readings += [own.purity.reading] if own.purity else []
            pure += [own.purity.share] if own.purity else []
            fits = own.purity.verdicts if own.purity else [None] * len(section.pairs)
            for pair, rule, fit in zip(section.pairs, section.pair_rules, fits, strict=True):
                known = all(reference.family(word, induction.language.proclitics) for word in pair[:2])
                rows.append((rule.startswith(("suf:", "pre:")), pair not in own.doubtful if known else None, fit))
    unplain = [row for row in rows if not row[0]]
    let_in = {
        ":".join(induction.words[row].lower() for row in pair) for own in induction.relations for pair in own.pairs
    }
    return {
        "Sections": len(dataset.sections),
        "Inflections": len(readings),
        "Distinct": len(set(readings)),
        "Mixed": sum(section.rules is not None for section in dataset.sections),
        "Confirmed": share([row[1] for row in rows]),
        "Pure": 100 * sum(pure) / max(len(pure), 1),
        "No affix": len(unplain),
        "Confirmed there": share([row[1] for row in unplain]),
        "Pure there": share([row[2] for row in unplain]),
        "All confirmed": 100 * (found.confirmed_share or 0),
        "Accidents": len(let_in & set(ACCIDENTS.get(dataset.language or "", "").lower().split())),
        "Paradigm": len(dataset.paradigms),
        "Contrast": len(dataset.contrasts),
    }


def row(code: str, cache: Path, clones: Path | None, shared: Path | None) -> dict[str, object]:
    induction = induce(code, vectors=corpus_vectors(code, cache, clones))
    reference = Reference(bring.reference_tables(code, cache, shared))
    return {"Language": code, "Tuned": "yes" if code in TUNED else "no"} | measure(
        generate(induction), induction, reference
    )


def main() -> None:
    parser = bring.argument_parser(__doc__)
    parser.add_argument("--shared", type=Path, help="a folder whose reference/ holds further tables")
    parser.set_defaults(languages=[*TUNED, *HELD_OUT])
    args = parser.parse_args()
    with ProcessPoolExecutor(2, initializer=threadpool_limits, initargs=(1,)) as pool:
        rows = pool.map(partial(row, cache=args.cache, clones=args.clones, shared=args.shared), args.languages)
        show(pd.DataFrame(rows))


if __name__ == "__main__":
    main()
