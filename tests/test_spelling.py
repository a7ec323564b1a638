"""The rule of a pair, by phenomenon."""

import random

import pytest

from mteb_morph_analogy.induction.rules import Rule
from mteb_morph_analogy.induction.spelling import rule_between
from mteb_morph_analogy.languages import language

CASES = """
eng walk walked suf::ed
eng stop stopped suf::ped
eng make making suf:e:ing
eng usual unusual pre::un
eng sing sang alt:-i-:-a-
eng spring sprang alt:-i-:-a-
eng foot feet alt:-oo-:-ee-
eng go went irr:go:went
deu machen machten suf:en:ten
deu Vertrag Verträge alt:-a-:-ä-e
deu Apfel Äpfel pre:a:ä
deu machen gemacht circ:-en:ge-t
deu singen gesungen circ:-i-:ge-u-
deu aufmachen aufgemacht alt:--en:-ge-t
spa pensar pienso alt:--ar:-i-o
spa hablar hablador suf:r:dor
ita parlare parlerà suf:are:erà
fin katu kadun alt:-t-:-d-n
ind tulis menulis pre:t:men
ind baik kebaikan circ:-:ke-an
tur Işık ışıklar suf::lar
ara كتب مكتوب inf:123:م12و3
ara مكتب مكاتب inf:1234:12ا34
heb מלך מלכים suf::ים
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_a_pair_gets_the_rule_that_a_grammar_would_give(case):
    code, source, target, name = case.split()
    assert str(rule_between(source, target, language(code))) == name


@pytest.mark.parametrize("code", ["eng", "mlt"])
def test_any_rule_fits_its_pair_and_is_read_back_from_its_name(code):
    rng = random.Random(0)
    for _ in range(2000):
        source, target = ("".join(rng.choices("abcä", k=rng.randint(1, 8))) for _ in range(2))
        rule = rule_between(source, target, language(code))
        assert rule.fits(source) and rule.inverse().fits(target)
        assert Rule.parse(str(rule), language(code)) == rule
