"""Finding each paradigm's base form: which way a link is to be read."""

from collections.abc import Sequence

import numpy as np

from mteb_morph_analogy.arrays import Floats, unit
from mteb_morph_analogy.induction import thresholds
from mteb_morph_analogy.induction.groups import Link
from mteb_morph_analogy.induction.lexicon import Lexicon
from mteb_morph_analogy.induction.rules import ROOT


def from_bases(links: Sequence[Link], lexicon: Lexicon) -> list[Link]:
    """Each link, read from its more basic form."""
    forms = _Forms(links)
    return [link if _lead(link, forms, lexicon) >= 0 else link.reversed() for link in links]


def against_the_grain(starting: Sequence[Link], vectors: Floats, lexicon: Lexicon) -> list[Link]:
    """The links from a supposed base that lead the opposite way to those of all other paradigms.

    Czech nové is the adjective's commonest form, since it fills most cells. But nové:nový leads from oblique and plural
    uses to the nominative singular, where the nouns' links lead away from it. So nový is the base.
    """
    offsets = np.array(
        [vectors[link.pairs[:, 1]].sum(axis=0) - vectors[link.pairs[:, 0]].sum(axis=0) for link in starting]
    )
    found = []
    for link, offset in zip(starting, offsets, strict=True):
        near_tie = -lexicon.log_ratios(link.pairs).mean() < thresholds.MOST_SYNCRETISM
        if near_tie and len(link) >= thresholds.LARGE and np.median(lexicon.added_letters(link.pairs)) <= 0:
            others = [
                len(o) >= thresholds.LARGE and not (link.shares_sources(o) or o.shares_sources(link)) for o in starting
            ]
            if unit(offset) @ unit(offsets[others].sum(axis=0)) < -thresholds.AGAINST_THE_GRAIN:
                found.append(link)
    return found


class _Forms:
    """Every link that is large and clear enough to stand for two forms, once from each end."""

    def __init__(self, links: Sequence[Link]) -> None:
        clear = [link for link in links if link.is_clear and len(link) >= 2 * thresholds.MIN_PAIRS] or links[:1]
        starts, ends = [link.start for link in clear], [link.end for link in clear]
        self.near, self.far = np.array(starts + ends), np.array(ends + starts)
        self.sizes = np.array([len(link) for link in clear] * 2)
        self.same_far = self.far @ self.far.T >= thresholds.SAME_FORM

    def compare(self, link: Link) -> tuple[float, float]:
        """The source's leads over the target: in being unlike the paradigm's other forms, and in pairs with them."""
        sides = link.directions[:2]
        to_third_form = (sides @ self.far.T < thresholds.SAME_FORM).all(axis=0)
        from_side = (sides @ self.near.T >= thresholds.SAME_FORM) & to_third_form
        weights = self.sizes * from_side.any(axis=0)
        likeness = sides @ self.far.T @ weights / max(weights.sum(), 1)
        to_shared_form = [own & self.same_far[other].any(axis=0) for own, other in (from_side, from_side[::-1])]
        pairs = np.array(to_shared_form) @ self.sizes + len(link)
        return likeness[1] - likeness[0], np.log(pairs[0] / pairs[1])


def _lead(link: Link, forms: _Forms, lexicon: Lexicon) -> float:
    """By how much the source is the more basic form, in natural logs of frequency.

    A base form is frequent and short. But a form that fills several cells of its paradigm is frequent too. That one
    keeps less uniform company, and is more like the other forms. And a derived word can be commoner than its base, but
    then it is longer, and only some words of the paradigm have it.
    """
    kind, old, new = link.rules[0]
    if kind == "pre" and not (old and new):  # no base is another word with a prefix, however common
        return len(new) - len(old)
    from_root = sum(len(g.pairs) * ((g.rule.old == ROOT) - (g.rule.new == ROOT)) for g in link.groups)
    if abs(from_root) >= thresholds.GOOD_MANY * len(link):  # nor is a template, beside the bare root
        return from_root
    commoner = -lexicon.log_ratios(link.pairs).mean()
    shorter = np.median(lexicon.added_letters(link.pairs))
    more_uniform = np.linalg.norm(link.centre[0]) - np.linalg.norm(link.centre[1])
    more_distinct, more_pairs = forms.compare(link)
    syncretism = thresholds.UNIFORMITY_WEIGHT * more_uniform + thresholds.DISTINCTNESS_WEIGHT * more_distinct
    syncretism = np.clip(syncretism, -thresholds.MOST_SYNCRETISM, thresholds.MOST_SYNCRETISM)
    derivation = abs(shorter) * more_pairs if shorter * more_pairs > 0 else 0
    return float(commoner + thresholds.LENGTH_WEIGHT * shorter + syncretism + derivation)
