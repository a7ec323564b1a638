"""Alphabetical lists are told from ranked ones, whatever the collation."""

import random
import unicodedata

import pytest
from wordfreq import top_n_list

from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.languages import language as language_of
from mteb_morph_analogy.vectors.order import is_alphabetical
from mteb_morph_analogy.vectors.sources import gather
from mteb_morph_analogy.vectors.wordlists import read_word_list


def without_accents(word):
    return "".join(c for c in unicodedata.normalize("NFD", word.casefold()) if not unicodedata.combining(c))


@pytest.mark.parametrize("language", ["en", "cs", "ar", "ko"])
@pytest.mark.parametrize("size", [20, 300, 25_000])
def test_sorted_lists_are_alphabetical_and_ranked_ones_are_not(language, size):
    ranked = top_n_list(language, size, "small")  # ties are sorted, so the tail is in long alphabetical runs
    assert not is_alphabetical(ranked)
    assert is_alphabetical(sorted(ranked))
    assert is_alphabetical(sorted(ranked, reverse=True))


def test_any_collation_case_prefix_or_small_disorder():
    rng = random.Random(0)
    ranked = [word.title() if rng.random() < 0.3 else word for word in top_n_list("fr", 5000, "small")]
    alphabet = {letter: rng.random() for letter in sorted(set("".join(ranked).lower()))}
    orders = [
        sorted(ranked),
        sorted(ranked, key=without_accents),
        sorted(ranked, key=lambda word: [alphabet[letter] for letter in word.lower()]),
        ["</s>", *sorted(f"/c/fr/{word}" for word in ranked)],
        sorted(ranked[500:]) + ranked[:500],
        ranked[:100] + sorted(ranked[100:]),
        sorted(ranked[:2000]) + sorted(ranked[2000:3500]) + sorted(ranked[3500:]),
    ]
    assert [is_alphabetical(order) for order in orders] == [True] * len(orders)
    assert not is_alphabetical([f"/c/fr/{word}" for word in ranked])
    assert not is_alphabetical(ranked[:2000] + sorted(ranked[2000:]))  # the words that a corpus has once
    assert not is_alphabetical([f"w{number}" for number in range(1000)])
    assert not is_alphabetical([])


def test_a_list_is_ranked_by_its_counts_or_by_an_order_that_is_not_alphabetical(tmp_path):
    words, path = top_n_list("en", 100, "small"), tmp_path / "words.txt"
    for lines, ranked in [
        (words, True),
        (sorted(words), False),
        ([f"{word} {7 * len(word)}" for word in sorted(words)], True),
        ([f"{word} 1" for word in sorted(words)], False),
    ]:
        path.write_text("\n".join(lines), encoding="utf-8")
        assert read_word_list(path).ranked == ranked


def test_a_dictionary_is_not_cut_to_its_first_letters(tmp_path):
    (tmp_path / "words.txt").write_text("\n".join(sorted(top_n_list("en", 100, "small"))), encoding="utf-8")
    listed, _ = gather(language_of("eng"), [], tmp_path / "words.txt", 50)
    assert listed.words[0] == "the" and "you" in listed.words
    with pytest.raises(InputError, match="alphabetical order"):
        gather(language_of("und"), [], tmp_path / "words.txt", 50)
