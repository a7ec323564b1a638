"""Checking a dataset's pairs against reference morphology."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from mteb_morph_analogy.dataset.model import Dataset, Pair, Section
from mteb_morph_analogy.dataset.purity import Purity, purity
from mteb_morph_analogy.dataset.reference import Reference
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import language
from mteb_morph_analogy.text.files import StrPath


@dataclass(frozen=True)
class _Tally:
    pairs: int
    judged: int
    """The pairs of which the reference knows both words."""
    confirmed: int
    """The pairs whose words share a lemma or a root, or are at most two derivations apart."""

    @property
    def coverage(self) -> float:
        return self.judged / max(self.pairs, 1)

    @property
    def confirmed_share(self) -> float | None:
        return self.confirmed / self.judged if self.judged else None

    def to_dict(self) -> dict[str, Any]:
        """The figures in plain JSON types."""
        return {name: getattr(self, name) for name in ("pairs", "judged", "confirmed", "coverage", "confirmed_share")}


@dataclass(frozen=True)
class SectionAudit(_Tally):
    name: str
    purity: Purity | None
    doubtful: Sequence[Pair]
    """Judged, but not confirmed. No table is complete, so many of these are valid."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            **super().to_dict(),
            "purity": self.purity and self.purity.share,
            "purity_basis": self.purity
            and {k: v for k, v in asdict(self.purity).items() if k not in ("share", "verdicts")},
            "doubtful": [[pair.source, pair.target] for pair in self.doubtful],
        }


@dataclass(frozen=True)
class Audit(_Tally):
    sections: Sequence[SectionAudit]

    @property
    def purity(self) -> float | None:
        """The mean over the sections that have one."""
        shares = [section.purity.share for section in self.sections if section.purity]
        return fmean(shares) if shares else None

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "purity": self.purity, "sections": [s.to_dict() for s in self.sections]}


def audit(dataset: Dataset, references: Reference | Sequence[StrPath]) -> Audit:
    """Check a dataset against UniMorph files, CoNLL-U files and lexicon tables, or a `Reference` made of them."""
    reference = references if isinstance(references, Reference) else Reference(references)
    proclitics = language(dataset.language).proclitics if dataset.language else ()
    sections = [_audit_section(section, reference, proclitics) for section in dataset.sections]
    pairs = sum(section.pairs for section in sections)
    if not (judged := sum(section.judged for section in sections)):
        raise InputError(f"the reference knows none of the {pairs:,} pairs of {dataset.name}; is it in that language?")
    return Audit(pairs, judged, sum(section.confirmed for section in sections), sections)


def _audit_section(section: Section, reference: Reference, proclitics: Sequence[str]) -> SectionAudit:
    judged, doubtful = 0, []
    for pair in section.pairs:
        source, target = (reference.family(word, proclitics) for word in pair[:2])
        if source and target:
            judged += 1
            if source.isdisjoint(target):
                doubtful.append(pair)
    found = purity(section.pairs, reference, proclitics)
    return SectionAudit(len(section.pairs), judged, judged - len(doubtful), section.name, found, doubtful)
