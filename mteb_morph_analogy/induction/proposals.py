"""Every spelling rule that many word pairs follow, found without a pass over all pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mteb_morph_analogy.arrays import Indices
from mteb_morph_analogy.induction.rules import ROOT, Rule
from mteb_morph_analogy.induction.thresholds import MIN_PAIRS, MIN_STEM

# Limits on work, not thresholds: beyond them lie only longer chains of the same affixes.
_LONGEST_AFFIX = 6
_LONGEST_TEMPLATE = 7
_COMMONEST_AFFIXES = 2_000
_MOST_RULES = {"suf": 2_000, "pre": 700, "inf": 150}


class Proposal(NamedTuple):
    """A rule and its support: rows of (source, target), the most frequent pairs first."""

    rule: Rule
    pairs: Indices


def propose_rules(forms: Mapping[str, int], templates: bool) -> list[Proposal]:
    """The rules with the most pairs among `forms`, which gives each spelling's row by falling frequency."""
    backwards = {form[::-1]: row for form, row in forms.items()}
    found = [
        *(Proposal(Rule("suf", old, new), pairs) for old, new, pairs in _endings(forms, _MOST_RULES["suf"])),
        *(
            Proposal(Rule("pre", old[::-1], new[::-1]), pairs)
            for old, new, pairs in _endings(backwards, _MOST_RULES["pre"])
        ),
        *(_templates(forms) if templates else ()),
    ]
    return [Proposal(rule, pairs[np.argsort(pairs.max(axis=1), kind="stable")]) for rule, pairs in found]


def _endings(forms: Mapping[str, int], most: int) -> Iterator[tuple[str, str, Indices]]:
    """Two endings make a rule when many stems take both, which one sparse product counts for all endings."""
    usage = Counter(form[cut:] for form in forms for cut in _cuts(form, MIN_STEM))
    endings = [ending for ending, count in usage.most_common(_COMMONEST_AFFIXES) if count >= MIN_PAIRS]
    if not endings:
        return
    column = {ending: i for i, ending in enumerate(endings)}
    stems: dict[str, int] = {}
    cells = [
        (stems.setdefault(form[:cut], len(stems)), column[form[cut:]], row + 1, cut >= MIN_STEM)
        for form, row in forms.items()
        for cut in _cuts(form, 1)
        if form[cut:] in column
    ]
    stem, ending, word, counted = np.array(cells).T
    words = sparse.csc_array((word, (stem, ending)))
    takes = sparse.csr_array((counted, (stem, ending)))
    shared = np.triu((takes.T @ takes).toarray(), 1)

    # Endings that start alike give pairs with a longer common stem, which belong to a shorter rule.
    initials = np.array([ending[:1] for ending in endings])
    shared[initials[:, None] == initials] = 0
    first, second = np.nonzero(shared >= MIN_PAIRS)
    for best in np.argsort(-shared[first, second], kind="stable")[:most]:
        i, j = first[best], second[best]
        sides = [slice(words.indptr[k], words.indptr[k + 1]) for k in (i, j)]
        own, other = (words.indices[side] for side in sides)
        _, *places = np.intersect1d(own, other, assume_unique=True, return_indices=True)
        pairs = np.column_stack([words.data[side][place] - 1 for side, place in zip(sides, places, strict=True)])
        # A rule leads from the shorter ending, or else from the one whose words are more frequent.
        if (len(endings[i]), float(np.mean(pairs[:, 0] > pairs[:, 1]))) <= (len(endings[j]), 0.5):
            yield endings[i], endings[j], pairs
        else:
            yield endings[j], endings[i], pairs[:, ::-1]


def _cuts(form: str, shortest_stem: int) -> range:
    return range(max(shortest_stem, len(form) - _LONGEST_AFFIX), len(form) + 1)


def _templates(forms: Mapping[str, int]) -> list[Proposal]:
    """Pair each three-letter word with the words that hold its letters in order, but not side by side."""
    support: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for form, row in forms.items():
        if len(ROOT) < len(form) <= _LONGEST_TEMPLATE:
            for i, j, k in combinations(range(len(form)), len(ROOT)):
                if k - i > 2 and (root := forms.get(form[i] + form[j] + form[k])) is not None:
                    support[f"{form[:i]}1{form[i + 1 : j]}2{form[j + 1 : k]}3{form[k + 1 :]}"].append((root, row))
    largest = sorted(support, key=lambda template: -len(support[template]))[: _MOST_RULES["inf"]]
    return [Proposal(Rule("inf", ROOT, t), np.array(support[t])) for t in largest if len(support[t]) >= MIN_PAIRS]
