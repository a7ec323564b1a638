"""The tuned numbers of paradigm and contrast questions. Tuned on English, German, Spanish, Czech and Finnish."""

SHORTEST_WORD = 4
"""Characters. Upstream mteb rejects shorter texts. Not applied where most words are shorter, as in Chinese."""

MOST_LEAN = 0.015
"""How far from chance any cue may score in a section. Half the 3 points that cues unseen in drawing are allowed."""

TWINS = range(30, 201)
"""Twins in a section. Below 60 questions a section's score is mostly noise; 400 give it to about 5 points."""

LEAST_INDUCED_TWINS = 60
"""A section that runs out sooner was balanced on a few odd pairs, which in induced relations are often wrong. The
tables confirmed under 80% of the keys in three of seven such sections."""

LEAST_CONTRASTS = 200
"""Questions in an induced task. In fewer, noise alone takes a cue 3 points from chance."""

MOST_SECTIONS = 12
"""In a task. This keeps a language to a few thousand words."""

MOST_SECTIONS_OF_A_RELATION = 4
"""So that a language's largest relation does not fill its task."""

MOST_SECTIONS_OF_A_RULE = 2
"""Likewise for the rules of contrasts."""

MOST_USES = 12
"""Twins of a section that show or offer one pair. A wrong pair then spoils at most 6% of a full section."""

POOL = 120
"""Pairs of a relation that a section chooses from, the most frequent first. Time grows with its square."""

SYNCRETIC = 0.1
"""A spelling belongs to a second relation too if it is at least this common there, relative to the first.

It lies above the few per cent of pairs that an induction misplaces.
"""

SAME_CLASS = 0.5
"""Two relations are of one word class if this share of the smaller one's sources has another form in the larger."""

USUAL = 0.15
"""A form is usual for a word class if this share of its frequent words has it. No list holds every form."""

VARIANTS = 0.9
"""Two relations of one word class whose mean offsets have this cosine may be two spellings of one cell.

In corpus vectors, on relations from the reference tables, Spanish -ra and -se have 1.0; nine in ten different cells
stay below 0.9.
"""

ONE_MORPHEME = 0.2
"""Two senses of a rule whose mean offsets have this cosine may be one morpheme on two genders or word classes.

In induced relations, one case or number on two classes or declensions has 0.5 to 0.7, and different morphemes mostly
-0.2 to 0.2. A sense between two cells gets half this limit, because there one morpheme can have as little as 0.11.
"""

BRIDGE = 0.3
"""Two senses that both have this cosine with a third are one morpheme. This catches the plurals of Spanish nouns and
participles, which have only 0.11 to 0.2 with each other."""

LEAST_GROUP = 10
"""Pairs in a mean offset, so that no vector decides on a single pair."""
