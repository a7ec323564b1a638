"""Check datasets against the reference tables: python tasks/audits.py SHARED CACHE {bundled,sources}

`bundled` audits the shipped data. `sources` generates with default settings from one source at a time, by both methods.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from build import LABSE, corpus_vectors, encoded
from labelling import SIX

from mteb_morph_analogy import audit, generate, induce, load
from mteb_morph_analogy.dataset.audit import SectionAudit
from mteb_morph_analogy.dataset.manifest import bundled_languages
from mteb_morph_analogy.dataset.reference import Reference
from mteb_morph_analogy.drawing.choice import kind_of
from mteb_morph_analogy.induction.rules import Rule
from mteb_morph_analogy.languages import language
from mteb_morph_analogy.vectors.glove import glove
from mteb_morph_analogy.vectors.sources import DEFAULT_FILE_WORDS
from tasks.bring import reference_tables


def confirmed(sections: Sequence[SectionAudit]) -> str:
    return f"{sum(s.confirmed for s in sections) / sum(s.judged for s in sections):.1%}"


def bundled(shared: Path, cache: Path) -> Iterator[list[str]]:
    yield [
        "Language",
        "Pairs",
        "Judged",
        "Confirmed",
        "Without proclitics",
        "Known sections",
        "Confirmed there",
        "Purity",
    ]
    for code in bundled_languages():
        if tables := reference_tables(code, cache, shared):
            dataset, policy = load(code), language(code)
            found = audit(dataset, tables)
            known = [s for s in found.sections if s.confirmed > s.judged / 2]
            kinds = [kind_of(Rule.parse(s.rule, policy), [p.source for p in s.pairs], policy) for s in dataset.sections]
            plain = [s for s, kind in zip(found.sections, kinds, strict=True) if kind != "proclitic"]
            yield [
                *(code, f"{found.pairs:,}", f"{found.coverage:.1%}", confirmed(found.sections)),
                f"{confirmed(plain)} in {len(plain)} sections" if policy.proclitics else "",
                *(f"{len(known)} of {len(kinds)}", confirmed(known), f"{found.purity:.1%}"),
            ]


def sources(shared: Path, cache: Path) -> Iterator[list[str]]:
    yield ["Language", "Source", "Default", "Judged", "Thesis", "Judged"]
    labse = replace(encoded(LABSE, corpus_vectors("eng", cache).words, cache / "eng"), name="LaBSE")
    english = [("eng", glove(DEFAULT_FILE_WORDS)), ("eng", labse)]
    for code, vectors in [*((c, corpus_vectors(c, cache)) for c in SIX), *english]:
        reference, row = Reference(reference_tables(code, cache, shared)), [code, vectors.name]
        for method in ("witnesses", "thesis"):
            found = audit(generate(induce(code, vectors=vectors, method=method)), reference)
            row += [confirmed(found.sections), f"{found.coverage:.0%}"]
        yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("table", choices=["bundled", "sources"])
    args = parser.parse_args()
    for number, row in enumerate({"bundled": bundled, "sources": sources}[args.table](args.shared, args.cache)):
        print("|", " | ".join(row), "|" if number else "|\n" + "| --- " * len(row) + "|", flush=True)


if __name__ == "__main__":
    main()
