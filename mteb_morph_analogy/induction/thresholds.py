"""The tuned numbers of the default method, stage by stage.

They were set on English, German, Spanish, Czech and Finnish, in the loop of `make quality`; those for a word list alone
on Turkish and Indonesian. Cosines are in the grammar space unless another is named.
"""

# Words

FUNCTION_WORDS = 50
"""So many of the commonest words stay out of pairs. They occur beside everything, so they seem close to any look-alike
(German die:dies)."""

OVERUSE = 100
"""A word that is this many times commoner in the corpus than in the large list is outdated or jargon (Czech jest,
German Thatsache). At 50, Finnish statutes lose ordinary words such as koskevia."""

UNACCENTED = 5
"""A word is a misspelling if it has a twin with accents that is this many times commoner (Spanish tenia). Forms such as
French donne and donné are mostly closer than that."""

SHARE_OF_NAMES = 0.3
"""Where all nouns have a capital, this share of the capitalised words is taken for names."""

OUTSIDER = 0.6
"""A word is a name or foreign if the words like it have relatives less than this often, relative to all words."""

# Pairs

MIN_PAIRS = 10
"""Pairs that make a rule, as in the thesis, and the fewest that an encoder may judge by their mean."""

MIN_STEM = 3
"""Letters. Shorter stems match by accident."""

MIN_LISTED_STEM = 4
"""The same without vectors to tell accidents by. Turkish boy:boyun and Indonesian topi:topik have fewer."""

FALSE_DISCOVERY_RATE = 0.01
"""The share of accidents to expect among the pairs that are called related."""

NEIGHBOUR_COSINE = 0.25
"""In meaning, for two words that no affix rule joins. Under 1% of random pairs reach it; verlieren:verlor has 0.29."""

TYPICAL = 0.5
"""A pair's least cosine with the others of its group, in grammar or in the other forms that its words have."""

FREQUENCY_OUTLIER = 2.0
"""In natural logs, how much commoner than usual a target may be, relative to its source."""

# Groups and links

GRAMMAR_AXES = 40
"""From about here on, the rules' sides explain under a tenth of an axis's variance in all five languages."""

SAMPLE = 24
"""Pairs of a group that an encoder sees. The noise in their mean offset then lowers a cosine by less than a tenth."""

GROUP_CLOSENESS = 0.7
"""An encoder vetoes a group whose pairs are, on average, less than this close, relative to the clearer groups."""

SAME_LINK = 0.7
"""The likeness at which two groups lead from one form to another alike, as English -ed, -d and y:ied do."""

ALIKE = 0.55
"""Words, or offsets, with this cosine are of one broad kind."""

SAME_FORM = 0.8
"""Two sets of words with this cosine are in the same form, such as the past."""

SAME_GRAMMAR = 0.85
"""A link whose ends have this cosine leaves the grammar alone, as un- and most compounds do."""

CLEAR = 0.55
"""The agreement of a link's offsets. Inflections have 0.6 to 0.85; prefixes, compounds and respellings 0.2 to 0.5."""

SHARED_WORDS = 0.08
"""Spellings of one relation share at most this part of their words (learned, learnt). Two forms share most."""

RATIO = 1.5
"""In natural logs, how far the spellings of one form may differ in their frequency relative to the base."""

NEGLIGIBLE = 0.02
"""A form in the large list that is this rare, beside the one that it competes with, is a typo or another word."""

# Base forms. The weights are in natural logs of frequency, and were set on the links whose lemma the tables know.

UNIFORMITY_WEIGHT = 3.0
"""Czech ženy fills three cells, and is 0.14 commoner than žena, but 0.07 less uniform."""

DISTINCTNESS_WEIGHT = 3.0
"""The German infinitive is 0.22 rarer than the participle, but 0.1 less like the verb's other forms."""

MOST_SYNCRETISM = 0.7
"""The two weights above only settle near ties: a true base is never found more than this much rarer."""

LENGTH_WEIGHT = 0.15
"""For each letter. With more, Spanish habla passes for the base of hablar."""

AGAINST_THE_GRAIN = 0.15
"""A link is misread if its offset has this much of a negative cosine with the other paradigms', in the whole vectors.
Czech nové:nový has -0.26, and žena:ženy, which is read rightly, -0.11."""

# Relations

GOOD_MANY = 0.25
"""Of a link's pairs or words. A smaller link, read the wrong way, must not make a large one seem indirect."""

PARENT_SHARE = 0.3
"""A form in the large list is a word's base only if it is this common beside it. Homographs are rarer."""

DERIVED = 0.7
"""A group is indirect if this share of its sources are forms of other words. Links between two inflected forms mostly
have 0.85 and more. German infinitives have 0.55 even if their link with the nouns in -ung is read the wrong way."""

SAME_RELATION = 0.43
"""In the whole vectors, the mean cosine of two links' targets and offsets. One Czech case in two declensions has 0.48
to 0.73, and two cases mostly under 0.4."""

SAME_CLASS = 0.1
"""In the whole vectors, the least cosine of two declensions' bases. Nouns and adjectives have about 0."""

PRODUCTIVE = 0.3
"""An inflection has this share of the pairs of the largest relation from its base, or four times LARGE.
English -ion has 0.2."""

LARGE = 100
"""Pairs. A smaller link that changes the start of words is often two verbs in many forms (Italian avesse:potesse)."""

MINOR_BASE = 0.08
"""A form is no base if it is the source of fewer pairs than this, relative to the largest relation. Spanish
subjunctives have about 0.05, and English adjectives over 0.2."""

IRREGULAR = 0.6
"""An irregular pair's least likeness to a group of its relation."""

CLOSER_PER_EDIT = 0.03
"""For each letter in which a form is irregular, it must be this much closer in meaning than a neighbour.

Asking only half a neighbour's closeness, and 0.05 for each letter, finds 5 more of 145 common English and German
irregular forms, but lets in half as many unconfirmed pairs again.
"""

FREE_EDITS = 3
"""Only the commonest words are more irregular than in this many letters. For the others such a form is a synonym's."""

COMMON_WORDS = 3_000
"""Those commonest words. A tenth of them are the particles that make compounds rather than prefixes."""

TURN = 0.85
"""In the order of sections, what a relation's merit is multiplied by for each earlier one of its word class."""
