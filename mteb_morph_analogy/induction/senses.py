"""A rule's senses: its valid pairs, sorted by the relation or link that they ended up in."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from mteb_morph_analogy.arrays import Floats
from mteb_morph_analogy.induction import thesis, thresholds
from mteb_morph_analogy.induction.evidence import Judged
from mteb_morph_analogy.induction.findings import Finding, Verdict
from mteb_morph_analogy.induction.groups import Group, Link, largest_first
from mteb_morph_analogy.induction.paradigms import Paradigms
from mteb_morph_analogy.induction.rules import Rule

_HIT_RATE_PAIRS = 200
"""The default method only displays hit rates, so it takes a large rule's from an even sample."""


def as_findings(found: Paradigms, vectors: Floats | None) -> list[Finding]:
    """`vectors` are the unit vectors for hit rates, if any may judge single pairs."""
    relation_of = {frozenset(pair): relation for relation in found.relations for pair in relation.pairs.tolist()}
    meanings: dict[Rule, dict[Link, list[Group]]] = defaultdict(lambda: defaultdict(list))
    proposed = {judged.rule for judged in found.judged}
    for link in found.links:
        for group in link.groups:
            votes = Counter(relation_of.get(frozenset(pair), link) for pair in group.pairs.tolist())
            group = group if group.rule in proposed else group.reversed()
            meanings[group.rule][votes.most_common(1)[0][0]].append(group)
    return [_finding(judged, _with_shades(list(meanings[judged.rule].values())), vectors) for judged in found.judged]


def _with_shades(meanings: Sequence[Sequence[Group]]) -> list[Link]:
    """Meanings whose offsets are alike are shades of one sense, such as manner and time in -ly."""
    senses: list[Link] = []
    for meaning in largest_first(map(Link, meanings)):
        cosines = [sense.directions[2] @ meaning.directions[2] for sense in senses]
        if max(cosines, default=0) >= thresholds.ALIKE:
            nearest = int(np.argmax(cosines))
            senses[nearest] = Link([*senses[nearest].groups, *meaning.groups])
        else:
            senses.append(meaning)
    return largest_first(sense for sense in senses if len(sense) >= thresholds.MIN_PAIRS)


def _finding(judged: Judged, senses: Sequence[Link], vectors: Floats | None) -> Finding:
    numbers = np.full(len(judged.pairs), -1, np.int16)
    for number, sense in enumerate(senses):
        own = set(map(tuple, sense.pairs.tolist()))
        numbers[[pair in own for pair in map(tuple, judged.pairs.tolist())]] = number
    judged.verdicts[(judged.verdicts == Verdict.VALID) & (numbers < 0)] = Verdict.ATYPICAL
    sample = judged.pairs[:: -(-len(judged.pairs) // _HIT_RATE_PAIRS)]
    hit_rate = float("nan") if vectors is None else float(thesis.hits(vectors, sample).mean())
    return Finding(judged.rule, hit_rate, judged.pairs, judged.verdicts, numbers, judged.typicality)
