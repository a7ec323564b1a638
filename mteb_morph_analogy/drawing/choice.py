"""Which senses become sections, when the user names none."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.drawing.relations import Relations, directions
from mteb_morph_analogy.induction.findings import Sense
from mteb_morph_analogy.induction.rules import Rule
from mteb_morph_analogy.induction.senses import likeness
from mteb_morph_analogy.languages import Language

_SAMPLE = 100
_COMMON_WORDS = 300
_AMPLE_PAIRS = 40
_AMPLE_AGREEMENT = 0.73
_LEAST_TRUST = 0.65
_LEAST_SHARE = {"pre": 1 / 24, "inf": 1 / 6}
_MOST_SHARE = {"proclitic": 1 / 4, "enclitic": 1 / 12}


def by_hit_rate(senses: Sequence[Sense]) -> Iterator[Sense]:
    """The thesis's order: rules by hit rate, and of each its largest subset."""
    largest: dict[Rule, Sense] = {}
    for sense in sorted(senses, key=lambda sense: (-sense.finding.hit_rate, -len(sense.members))):
        largest.setdefault(sense.rule, sense)
    return iter(largest.values())


def varied(
    senses: Sequence[Sense], count: int, relations: Relations, words: Sequence[str], language: Language
) -> Iterator[Sense]:
    """Basic, trustworthy senses first, each as unlike the earlier ones as can be."""
    known = {language.form(word) for word in words}
    common = {language.form(word) for word in words[:_COMMON_WORDS]} - set(language.proclitics)
    respellings = {sense.rule for sense in senses if sense.rule.respells()}
    senses = [
        sense
        for sense in senses
        if not (_respells(sense.rule, respellings) or _compounds(sense.rule, known) or _swaps_roots(sense, relations))
        and not _adds_word(sense, common)
    ]
    if not senses:
        return
    merit = np.array([_merit(sense) * (1.1 - relations.chained(sense)) ** 3 for sense in senses])
    clarity = np.array([_clarity(sense) for sense in senses])
    kinds = np.array([kind_of(sense.rule, [words[row] for row in sense.pairs[:, 0]], language) for sense in senses])
    pointing = directions(senses)
    alike = likeness(pointing, pointing).mean(axis=2)
    pairs = [sense.pairs[:_SAMPLE] for sense in senses]
    chosen: list[int] = []
    respelt: dict[str, Indices] = {}
    spellings = np.zeros(len(senses))
    while merit.any():
        # A sense stands for its other spellings too: after ::ion and ::ing, on:ng is a chain for e-verbs as well.
        links = [senses[i].pairs for i in chosen]
        joined = np.where(spellings, *(_joined(pairs, own, len(words)) for own in (links, [*links, *respelt.values()])))
        score = merit * (1.1 - joined) ** 2 * 0.25 ** (spellings**2)
        for kind, share in _LEAST_SHARE.items():
            if np.count_nonzero(kinds[chosen] == kind) < int(share * count):
                score[kinds == kind] *= 8
        best = int(score.argmax())
        yield senses[best]
        chosen.append(best)
        respelt |= (others := relations.respellings(senses[best]))
        spellings += [sense.name in others for sense in senses]
        merit *= np.interp(np.abs(alike[best]), [0.6, 0.9], [1, 0.6])
        # Another way to the same words adds little, and so does a third sense of one rule.
        reached = set(senses[best].pairs[:, 1].tolist())
        merit *= [(1 - 0.8 * len(reached.intersection(own[:, 1].tolist())) / len(own)) ** 2 for own in pairs]
        siblings = np.array([sense.rule == senses[best].rule for sense in senses])
        merit[siblings] *= (alike[best, siblings] < 0.45) * (1 if siblings[chosen].sum() == 1 else 0.1)
        merit[siblings] *= clarity[siblings] ** 8  # a loose second sense is what the first left over
        merit[best] = 0
        for kind, share in _MOST_SHARE.items():
            if np.count_nonzero(kinds[chosen] == kind) + 1 > share * count:
                merit[kinds == kind] = 0


def kind_of(rule: Rule, sources: Sequence[str], language: Language) -> str:
    """The rule's kind, unless it does no more than attach or swap function words."""
    kind, old, new = rule
    clitics = {"pre": language.proclitics, "suf": language.enclitics}.get(kind)
    if not clitics:
        return kind
    # Two clitics may share their innermost letter, which the rule then leaves out.
    inner = len(old) if kind == "pre" else -len(old) - 1
    letter, count = Counter(source[inner] for source in sources).most_common(1)[0]
    for shared in ["", letter] if count > len(sources) / 2 else [""]:
        if {side + shared if kind == "pre" else shared + side for side in (old, new)} <= {"", *clitics}:
            return "proclitic" if kind == "pre" else "enclitic"
    return kind


def _respells(rule: Rule, respellings: set[Rule]) -> bool:
    """Whether a rule is a respelling (se:ze), or starts with one (se:zing)."""
    start = Rule("suf", rule.old, rule.new[:1] + rule.old[1:])
    return rule in respellings or (rule.kind == "suf" and not respellings.isdisjoint([start, start.inverse()]))


def _compounds(rule: Rule, words: set[str]) -> bool:
    """A long prefix that is a word itself makes compounds (Stadt-bahn), whose parts relate in no one way."""
    return rule.kind == "pre" and len(rule.new) > 3 and rule.new in words


def _adds_word(sense: Sense, common: set[str]) -> bool:
    """A common word that is attached to others (German aus-machen, police-men) gives each a meaning of its own.

    The offsets then scatter more than those of an affix that merely looks like a word.
    """
    kind, _, new = sense.rule
    return new in common and (kind == "pre" or len(new) > 2) and _clarity(sense) < 1


def _swaps_roots(sense: Sense, relations: Relations) -> bool:
    """Two roots before the same run of suffixes look like prefixes: Turkish ol-acak, yap-acak."""
    kind, old, _ = sense.rule
    return kind == "pre" and len(set(relations.stems[sense.pairs[:, 0]])) < (0.6 if old else 0.35) * len(sense.members)


def _merit(sense: Sense) -> float:
    size = len(sense.members)
    replaced = 0 if sense.rule.kind == "inf" else len(sense.rule.old)
    support = size**0.5 * min(1, size / _AMPLE_PAIRS) ** 2
    simplicity = 0.9 ** (replaced + max(2, len(sense.rule.new))) if replaced else 1
    # Accidents gather in the least trusted senses. Templates and added prefixes score low even where they are clean.
    last_resort = sense.trust < _LEAST_TRUST and (sense.rule.kind == "suf" or replaced)
    return support * simplicity * (sense.trust * _clarity(sense)) ** 4 * (0.01 if last_resort else 1)


def _clarity(sense: Sense) -> float:
    return min(1, sense.agreement / _AMPLE_AGREEMENT)


def _joined(pairs: Sequence[Indices], links: Sequence[Indices], words: int) -> NDArray[np.float64]:
    """For each sense, the share of its pairs whose words two of the links already join."""
    edges = np.concatenate([np.empty((0, 2), np.intp), *links])
    graph = sparse.csr_array((np.ones(len(edges), bool), edges.T), shape=(words, words))
    graph += graph.T
    sizes = np.array([len(own) for own in pairs])
    sources, targets = np.concatenate(pairs).T
    found = np.diff((graph[sources] * graph[targets]).indptr) > 0
    return np.add.reduceat(found, np.cumsum(sizes) - sizes, dtype=np.intp) / sizes
