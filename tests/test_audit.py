"""Confirmed pairs and purity, against small references whose answers are known."""

import json

import pytest

from mteb_morph_analogy.cli import main
from mteb_morph_analogy.dataset.audit import audit
from mteb_morph_analogy.dataset.model import Dataset, Pair, Section
from mteb_morph_analogy.dataset.reference import Reference
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.interchange.export import export

FORMS = "form lemma features source"
NOUNS = ["cat", "dog", "car", "pen", "cup", "hat", "bed", "toy"]
VERBS = ["eat", "sing", "teach", "read", "speak", "think", "send", "bring"]
ADJECTIVES = ["old", "tall", "fast", "cold", "soft", "dark"]


@pytest.fixture
def table(tmp_path):
    def save(name, *rows):
        (tmp_path / name).write_text("".join(row.replace(" ", "\t") + "\n" for row in rows), encoding="utf-8")
        return tmp_path / name

    return save


def dataset(*pairs, language="eng"):
    return Dataset("made", [Section("s", [Pair(*pair.split(":")) for pair in pairs])], language)


def purity(words, suffix, reference):
    return audit(dataset(*(f"{word}:{word}{suffix}" for word in words)), reference).sections[0].purity


def test_what_confirms_a_pair(table):
    references = [
        table("unimorph", "walk walked V;PST", "walk walks V;3;SG", "corn corns N;PL", "corner corners N;PL"),
        table("derivations", "base derived affix", "Walk walker -er", "walk walkable -able", "walker walkerless -less"),
        table("roots.tsv", "form root", "sing sng", "song sng"),
    ]
    good = ["walk:Walked", "walked:walks", "walks:walker", "walker:walkable", "sing:song"]
    result = audit(dataset(*good, "corn:corner", "walkable:walkerless", "walk:unknown"), references)
    assert (result.pairs, result.judged, result.confirmed) == (8, 7, 5)
    assert (result.coverage, result.confirmed_share) == (7 / 8, 5 / 7)
    assert result.sections[0].doubtful == [Pair("corn", "corner"), Pair("walkable", "walkerless")]


def test_proclitics_and_vowel_marks(table):
    reference = Reference([table("heb", "סֵפֶר סְפָרִים N;PL")])
    assert audit(dataset("הספר:ובספרים", language="heb"), reference).confirmed == 1
    with pytest.raises(InputError, match="knows none of the 1 pairs"):
        audit(dataset("הספר:ובספרים"), reference)


def paradigms(words, plain, marked, suffix, source):
    return [row for w in words for row in (f"{w} {w} {plain} {source}", f"{w}{suffix} {w} {marked} {source}")]


@pytest.mark.parametrize("verb_source", ["lexicon", "conjugator"])
def test_nouns_mixed_with_verbs_in_one_source_or_two(table, verb_source):
    rows = [
        *paradigms(NOUNS[:4], "NCMS000", "NCMP000", "s", "lexicon"),
        *paradigms(NOUNS[4:], "NCFS000", "NCFP000", "s", "lexicon"),
        *paradigms(VERBS, "V;NFIN", "V;3;SG", "s", verb_source),
    ]
    reference = Reference([table("forms", FORMS, *rows)])
    assert purity(NOUNS, "s", reference).share == 1
    mixed = purity(NOUNS[:6] + VERBS[:2], "s", reference)
    assert (mixed.share, mixed.source, mixed.reading, mixed.matching) == (0.75, "lexicon", "NCMS000 > NCMP000", 6)
    assert purity(NOUNS[:4], "s", reference) is None


def test_comparatives_without_features_mixed_with_agents(table):
    reference = [
        table("forms", FORMS, *(f"{w}er {w}  lemmas" for w in ADJECTIVES), *(f"{w} {w} JJ tags" for w in ADJECTIVES)),
        table("agents", "base derived affix", *(f"{w} {w}er -er" for w in VERBS)),
    ]
    assert purity(VERBS, "er", reference).share == 1
    assert purity(VERBS[:6] + ADJECTIVES[:4], "er", reference).share == pytest.approx(0.6)
    assert purity(ADJECTIVES, "er", reference) is None


def test_a_few_homographs_do_not_choose_the_source(table):
    words = [*ADJECTIVES, "cool", "sharp", "clean", "fresh"]
    rows = [*paradigms(words[:5], "ADJ", "ADJ;CMPR", "er", "small"), *(f"{w}er {w}  lemmas" for w in words)]
    reference = [
        table("forms", FORMS, *rows),
        table("agents", "base derived affix", *(f"{w} {w}er -er" for w in words[4:])),
    ]
    found = purity(words, "er", reference)
    assert (found.share, found.source) == (1, "small")


def test_two_cases_with_one_spelling(table):
    rows = paradigms(NOUNS[:5], "N;NOM;SG", "N;GEN;SG", "a", "u") + paradigms(
        NOUNS[5:], "N;NOM;SG", "N;NOM;PL", "a", "u"
    )
    assert purity(NOUNS, "a", [table("forms", FORMS, *rows)]).share == 5 / 8


def test_the_cases_that_a_treebank_happens_to_show_do_not_count(table):
    cases = ["Nom", "Acc", "Gen", "Dat"]
    tokens = [(w, w, "Nom", "Sing") for w in NOUNS] + [(f"{w}s", w, cases[i % 4], "Plur") for i, w in enumerate(NOUNS)]
    lines = [f"1 {form} {lemma} NOUN _ Case={case}|Number={number} 0 root _ _" for form, lemma, case, number in tokens]
    treebank = table("news.conllu", "# sent_id = 1", *lines)
    found = purity(NOUNS, "s", [treebank])
    assert (found.share, found.source) == (1, "news")

    lexicon = table("forms", FORMS, *paradigms(NOUNS[:5], "N;SG", "N;PL", "s", "paradigms"))
    assert purity(NOUNS, "s", [treebank, lexicon]).source == "paradigms"


def test_unknown_tables_are_refused(table):
    with pytest.raises(InputError, match="need a header"):
        Reference([table("pairs", "walk walked", "talk talked")])
    with pytest.raises(InputError, match="no rows"):
        Reference([table("bare", FORMS)])
    with pytest.raises(InputError, match="line 3: lacks one of its two words"):
        Reference([table("forms", FORMS, "cats cat N x", "dogs  N x")])


def test_the_command(table, tmp_path, capsys):
    forms = table("forms", FORMS, *paradigms(NOUNS, "N;SG", "N;PL", "s", "u"))
    export(dataset(*(f"{word}:{word}s" for word in NOUNS[:7]), "toy:cats"), "pairs", tmp_path / "pairs")
    command = ["audit", str(tmp_path / "pairs"), "--reference", str(forms)]
    assert main([*command, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["judged"], printed["confirmed"], printed["purity"]) == (8, 7, 1)
    assert printed["sections"][0]["doubtful"] == [["toy", "cats"]]
    assert main(command) == 0
    assert "toy:cats" in capsys.readouterr().out
