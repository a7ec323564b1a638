"""The tuned numbers of paradigm and contrast questions. Tuned on English, German, Spanish, Czech and Finnish."""

from typing import NamedTuple


class Size(NamedTuple):
    sections: int
    questions: int


SHORTEST_WORD = 4
"""Characters. Upstream mteb rejects shorter texts. Not applied where most words are shorter, as in Chinese."""

MOST_LEAN = 0.015
"""How far from chance any cue may score in a section. Half the 3 points that cues unseen in drawing are allowed."""

TWINS = range(30, 501)
"""Twins in a section. Below 60 questions a section's score is mostly noise. Only a task of few sections has 1,000."""

LEAST_INDUCED_TWINS = 60
"""A section that runs out sooner was balanced on a few odd pairs, which in induced relations are often wrong. The
tables confirmed under 80% of the keys in three of seven such sections."""

LEAST_CONTRASTS = 200
"""Questions in an induced task. In fewer, noise alone takes a cue 3 points from chance."""

PARADIGM_TASK = Size(sections=8, questions=1600)
CONTRAST_TASK = Size(sections=4, questions=800)
"""At most. Together they keep a language to about 2,000 words."""

MOST_SECTIONS_OF_A_RELATION = 4
"""So that a language's largest relation does not fill its task."""

MOST_SECTIONS_OF_A_RULE = 2
"""Likewise for the rules of contrasts."""

MOST_USES = 12
"""Twins of a section that show or offer one pair. A wrong pair then spoils at most 24 of its questions."""

POOL = 120
"""Pairs of a relation that a section chooses from, the most frequent first. Time grows with its square."""

SYNCRETIC = 0.1
"""A spelling belongs to a second relation too if it is at least this common there, relative to the first.

It lies above the few per cent of pairs that an induction misplaces.
"""

STRAY = 0.8
"""A spelling may belong to another relation if its mean offset agrees with that of the main spelling less than this,
relative to the median spelling. German participles among the present forms have 0.79, Czech lesa:lese among the
locatives 0.5."""

STRAY_MARGIN = 0.2
"""Such a spelling stays if its cosine with every other cell of its words is lower by this much, as for woman:women."""

SAME_CLASS = 0.5
"""Two relations are of one word class if this share of the smaller one's sources has another form in the larger."""

USUAL = 0.15
"""A form is usual for a word class if this share of its frequent words has it. No list holds every form."""

VARIANTS = 0.9
"""Two relations of one word class whose mean offsets have this cosine may be two spellings of one cell.

In corpus vectors, on relations from the reference tables, Spanish -ra and -se have 1.0; nine in ten different cells
stay below 0.9.
"""

ONE_MORPHEME = 0.1
"""Two senses of a rule whose mean offsets have this cosine may be one morpheme on two genders or word classes.

Different morphemes mostly have -0.1 to 0.1. One case or number on two classes mostly has 0.5 to 0.7, but where articles
tell the genders apart, as in Italian and Catalan, the plural has as little as 0.14.
"""

BRIDGE = 0.3
"""Two senses that both have this cosine with a third are one morpheme. This catches the plurals of Spanish nouns and
participles, which have only 0.11 to 0.2 with each other."""

LEAST_GROUP = 10
"""Pairs in a mean offset, so that no vector decides on a single pair."""
