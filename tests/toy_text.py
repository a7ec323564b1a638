"""Running text in two made-up languages whose morphology is known.

A sentence is one form of a lexeme, between two particles that tell its cell and four words of the lexeme's own topic.
Lexemes and topic words have Zipfian frequencies.
"""

import random
from collections import Counter, defaultdict
from itertools import accumulate, product

LANGUAGE = "epo"
"""Any code will do whose script is Latin, and for which wordfreq has no list."""


class Toy:
    def __init__(self, consonants, vowels):
        self.draw = random.Random(0)
        self.consonants, self.vowels = consonants, vowels
        self.used = set()
        self.topic_words = [self.stem("CVCCV") for _ in range(700)]
        self.particles = defaultdict(lambda: self.stem("VCC"))
        self.forms = []
        self.relations = defaultdict(set)
        """The true pairs of each relation, from the base form."""
        self.planted = defaultdict(set)
        """Pairs that look like a relation's, by the reason why they should stay out."""

    def stem(self, shape="CVCVC"):
        letters = {"C": self.consonants, "V": self.vowels or self.consonants}
        while (stem := "".join(self.draw.choice(letters.get(mark, mark)) for mark in shape)) in self.used:
            pass
        self.used.add(stem)
        return stem

    def topic(self):
        return self.draw.sample(self.topic_words, 6)

    def weight(self, rank=None):
        return 1 / (60 + (self.draw.randrange(400) if rank is None else rank))

    def add(self, form, cell, topic, weight):
        """A cell is a tuple of features, each of which has a particle."""
        self.forms.append((form, [self.particles[feature] for feature in cell], topic, weight))

    def lexeme(self, kind, forms, topic=None, weight=None, planted=None, shares=(1, 0.5, 0.4, 0.3)):
        """`forms` has the form of each cell, the base first."""
        topic, weight, base = topic or self.topic(), weight or self.weight(), next(iter(forms.values()))
        for (cell, form), share in zip(forms.items(), shares, strict=False):
            self.add(form, (kind, cell, (kind, cell), cell), topic, weight * share * self.draw.uniform(0.8, 1.2))
            if form != base:
                (self.planted[planted] if planted else self.relations[cell]).add((base, form))
        return topic

    def text(self, sentences):
        lines, draw = [], self.draw.choices
        zipf = list(accumulate(1 / rank for rank in range(3, 9)))
        for form, particles, topic, _ in draw(self.forms, [form[-1] for form in self.forms], k=sentences):
            before, after = draw(particles, k=2)
            a, b, c, d = draw(topic, cum_weights=zipf, k=4)
            lines.append(f"{a} {b} {before} {form} {after} {c} {d} .\n")
        return "".join(lines)


def _noun(stem):
    """The endings harmonise with the stem's last vowel."""
    front = stem[-2] in "eiyé"
    return {"singular": stem, "plural": stem + ("ek" if front else "os"), "genitive": stem + ("im" if front else "ul")}


def _verb(stem):
    front = stem[-2] in "ei"
    past, present = ("te", "is") if front else ("da", "up")
    return {"infinitive": f"{stem}en", "past": stem + past, "present": stem + present, "participle": f"ge{stem}t"}


def _add_nouns(toy):
    for _ in range(170):
        toy.lexeme("masculine", _noun(toy.stem()))
    for stem in (toy.stem() for _ in range(70)):
        toy.lexeme("feminine", {"singular": f"{stem}a", "plural": f"{stem}ai", "genitive": f"{stem}ur"})
    for stem in (toy.stem("CVCaC") for _ in range(30)):
        forms = _noun(stem) | {"plural": f"{stem[:3]}ä{stem[4]}e"}
        toy.lexeme("masculine", forms)
        toy.relations["umlaut"].add((stem, forms["plural"]))


def _add_verbs(toy):
    for number in range(170):
        stem = toy.stem()
        topic = toy.lexeme("verb", _verb(stem))
        toy.lexeme("verb", {"attributive": f"ge{stem}tum"}, topic, toy.weight(399) / 3)  # as in German gemachte
        toy.relations["attributive"].add((f"{stem}en", f"ge{stem}tum"))
        if number < 40:
            toy.lexeme("masculine", _noun(f"{stem}er"), topic, toy.weight(350))
            toy.relations["agent"].add((f"{stem}en", f"{stem}er"))
    for old, new in product("aeiou", repeat=2):
        if old != new:  # each change of vowel occurs once, which is too rare for a rule
            stem = toy.stem(f"CC{old}C")
            forms = _verb(stem) | {"past": stem[:2] + new + stem[3]}
            toy.lexeme("verb", forms, weight=toy.weight(60))
            toy.relations["irregular"].add((forms["infinitive"], forms["past"]))


def _add_adjectives(toy):
    for number in range(90):
        stem = toy.stem()
        forms = {"positive": stem, "comparative": f"{stem}er", "superlative": f"{stem}ost"}
        topic = toy.lexeme("adjective", forms | {"manner": _noun(stem)["genitive"]})  # one spelling, two morphemes
        if number < 60:  # two derivations that do the same work
            suffix = ("heid", "ung")[number % 2]
            toy.lexeme("masculine", _noun(stem + suffix), topic, toy.weight(350))
            toy.relations[suffix].add((stem, stem + suffix))


def _add_traps(toy):
    def singular_and_plural(stem):
        return dict(list(_noun(stem).items())[:2])

    for _ in range(12):  # corn:corner
        stem = toy.stem()
        toy.lexeme("adjective", {"positive": stem})
        toy.lexeme("adjective", {"comparative": f"{stem}er"}, weight=toy.weight() / 2)
        toy.planted["unrelated"].add((stem, f"{stem}er"))
    for _ in range(60):  # Peter:Peters
        toy.lexeme("name", _noun(toy.stem().capitalize()), planted="names")
    for number in range(220):  # foreign words keep their own company, and a few look like relatives
        topic = toy.lexeme("foreign", {"foreign": (stem := toy.stem())})
        if number < 20:
            toy.lexeme("foreign", {"foreign": f"{stem}ix"}, topic)
            toy.planted["foreign"].add((stem, f"{stem}ix"))
    for _ in range(2):  # be:being
        toy.lexeme("verb", _verb(toy.stem()), weight=toy.weight(0) * 10, planted="function words", shares=[1] * 4)
    for _ in range(6):  # new:news
        toy.lexeme("masculine", singular_and_plural(toy.stem()), None, toy.weight(399), "too common", (0.3, 5))
    for _ in range(6):  # ear:early, if the two shared a topic
        stem, plural = singular_and_plural(toy.stem()).values()
        topic = toy.lexeme("masculine", {"singular": stem})
        toy.lexeme("adverb", {"adverb": plural}, topic, toy.weight() / 2)
        toy.planted["other class"].add((stem, plural))
    for _ in range(6):  # tenia for tenía
        stem = toy.stem("CVCéC")
        topic = toy.lexeme("masculine", _noun(stem), weight=toy.weight(0))
        toy.lexeme("masculine", _noun(stem.replace("é", "e")), topic, toy.weight(0) / 9, "unaccented")
    for _ in range(6):  # Thatsache, which the large list lacks
        toy.lexeme("masculine", _noun(toy.stem("thVCVC")), planted="outdated")
    for stem in (toy.stem("CVCV") for _ in range(30)):  # colour:color
        topic = toy.lexeme("masculine", {"singular": f"{stem}sor"})
        toy.lexeme("masculine", {"singular": f"{stem}zor"}, topic, toy.weight(399) / 2)
        toy.planted["respellings"].add((f"{stem}sor", f"{stem}zor"))
    for _ in range(30):  # Stadtbahn
        head = toy.draw.choice(sorted(toy.relations["genitive"]))[0]
        kind, topic = next((form[1], form[2]) for form in toy.forms if form[0] == head)
        toy.forms.append((toy.topic_words[0] + head, kind, topic, toy.weight(399) / 2))
        toy.planted["compounds"].add((head, toy.topic_words[0] + head))


def affixing():
    """Two genders, vowel harmony, an umlaut, a circumfix, irregular pasts, derivations, and traps."""
    toy = Toy("bdfklmnprstvz", "aeiou")
    for add in (_add_nouns, _add_verbs, _add_adjectives, _add_traps):
        add(toy)
    return toy


def large_list(toy, text):
    """A frequency list of the same language today: without the outdated words, and with a tail of rare ones."""
    outdated = {word for pair in toy.planted["outdated"] for word in pair}
    counts = Counter(word for word in text.lower().split() if word.isalpha() and word not in outdated)
    return "".join(f"{word}\t{1000 * count}\n" for word, count in counts.most_common()) + "zzyzx\t1\n"


def templatic():
    """Arabic letters, with verbs and broken plurals in templates, a sound plural, and an article."""
    toy = Toy("بجحخدذرزسشصضطعغفقك", "")
    for _ in range(120):
        a, b, c = root = toy.stem("CCC")
        forms = {"perfect": root, "active": f"{a}ا{b}{c}", "passive": f"م{a}{b}و{c}", "they": f"{root}وا"}
        toy.lexeme("verb", forms)
    for number in range(300):
        stem = toy.stem("CCC" if number < 80 else "CCCC")
        plural = f"{stem[:2]}و{stem[2]}" if number < 80 else f"{stem}ات"
        toy.lexeme("noun", {"singular": stem, "plural": plural, "definite": f"ال{stem}"})
    return toy
