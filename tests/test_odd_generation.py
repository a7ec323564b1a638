"""Odd inputs give a dataset that loads and can be scored, or else a message that names the cause."""

import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from toy_language import toy_vectors
from toy_text import LANGUAGE

from mteb_morph_analogy import InputError, evaluate, generate, induce, load
from mteb_morph_analogy.vectors.frequent import _key_maker, listed_frequencies

pytestmark = [pytest.mark.usefixtures("in_tmp_path"), pytest.mark.filterwarnings("error::RuntimeWarning")]
TOY = toy_vectors()
TOO_LITTLE = "no rule has 10 valid pairs|sections of \\d+ pairs can be made"


def scorable_or_refused(**sources):
    try:
        generate(induce(LANGUAGE, **sources), "out")
    except InputError as error:
        pytest.ExceptionInfo.from_exception(error).match(TOO_LITTLE)
    else:
        assert evaluate(load("out"), "char-ngrams").correct > 0


@pytest.mark.parametrize("method", ["paradigms", "thesis"])
@pytest.mark.parametrize(
    "vectors",
    {
        **{f"{count} words": TOY.take(range(count)) for count in (1, 5, 60, 300, 420, 500)},
        **{f"{count} dimensions": replace(TOY, matrix=TOY.matrix[:, :count]) for count in (1, 2, 3, 12)},
        "zeros": replace(TOY, matrix=0 * TOY.matrix),
        "constant": replace(TOY, matrix=np.ones_like(TOY.matrix)),
        "half zeros": replace(TOY, matrix=TOY.matrix * (np.arange(len(TOY.words)) % 2)[:, None]),
        "no counts above zero": replace(TOY, counts=0 * TOY.counts),
        "capitals": replace(TOY, words=[word.upper() for word in TOY.words]),
    }.items(),
    ids=lambda case: case[0],
)
def test_odd_vectors(vectors, method):
    scorable_or_refused(vectors=vectors[1], method=method)


@pytest.mark.parametrize("sentences", [300, 3_000, 10_000])
def test_a_small_corpus(written, sentences):
    Path("small.txt").write_text(written.truth.text(sentences), encoding="utf-8")
    scorable_or_refused(corpus="small.txt")


@pytest.mark.parametrize("witnesses", [[], [TOY]], ids=["alone", "beside a witness"])
@pytest.mark.parametrize("value", [0, 1])
def test_an_encoder_with_constant_output(value, witnesses):
    encoder = SimpleNamespace(name="flat", encode_words=lambda words: np.full((len(words), 8), value, np.float32))
    Path("words.txt").write_text("\n".join(TOY.words))
    with pytest.raises(InputError, match=TOO_LITTLE):
        generate(induce(LANGUAGE, vectors=witnesses, encoders=encoder, words="words.txt"))


@pytest.mark.parametrize("count", [1, 200, 450, len(TOY.words)])
def test_an_encoder_with_few_words(count):
    Path("words.txt").write_text("\n".join(TOY.words[:count]))
    scorable_or_refused(encoders="char-ngrams", words="words.txt")


def test_a_language_without_wordfreq_needs_words():
    with pytest.raises(InputError, match="no word list for Esperanto; give --words"):
        induce(LANGUAGE, encoders="char-ngrams")


@pytest.fixture
def without_wordfreq(monkeypatch):
    for name in [name for name in sys.modules if name.startswith("wordfreq.")] + ["wordfreq"]:
        monkeypatch.setitem(sys.modules, name, None)
    listed_frequencies.cache_clear()
    _key_maker.cache_clear()
    yield
    _key_maker.cache_clear()
    listed_frequencies.cache_clear()


@pytest.mark.usefixtures("without_wordfreq")
def test_without_wordfreq_only_an_encoder_lacks_words(written, small_glove):
    assert generate(induce("eng", vectors=small_glove)).sections
    assert generate(induce("ita", corpus=written.corpus, large_list=written.large_list)).sections
    with pytest.raises(InputError, match="install the `wordfreq` extra"):
        induce("eng", encoders="char-ngrams")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("past,learn,learned past,learn,learnt", "'past' has both learn:learned and learn:learnt"),
        ("past,walk,walked", "'past' has only one pair"),
        ("plural,sheep,sheep", "delete sheep:sheep"),
    ],
)
def test_a_curated_table_must_ask_questions_with_one_answer(rows, message):
    sound = ["section,source,target", "plural,cat,cats", "plural,dog,dogs"]
    Path("words.txt").write_text("the\ncat\nof\ndog\nand")
    Path("sound.csv").write_text("\n".join(sound))
    Path("odd.csv").write_text("\n".join(sound + rows.split()))
    assert generate(pairs="sound.csv", language="eng", words="words.txt").sections[0].size == 2
    with pytest.raises(InputError, match=message):
        generate(pairs="odd.csv", language="eng", words="words.txt")
