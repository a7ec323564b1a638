"""Building a benchmark: induce once, then draw any number of datasets."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from mteb_morph_analogy import languages, limits
from mteb_morph_analogy.dataset import store
from mteb_morph_analogy.dataset.manifest import INDUCTION
from mteb_morph_analogy.dataset.model import Dataset
from mteb_morph_analogy.drawing.sections import draw_dataset
from mteb_morph_analogy.drawing.tuning import Tuning
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.induction.discovery import METHODS, find_rules
from mteb_morph_analogy.induction.findings import Induction
from mteb_morph_analogy.induction.proposals import MIN_PAIRS
from mteb_morph_analogy.induction.store import read_induction, write_induction
from mteb_morph_analogy.models import word_encoder
from mteb_morph_analogy.text.files import StrPath, refuse_existing, write_whole
from mteb_morph_analogy.vectors.frequent import WORDFREQ, WORDFREQ_CREDIT, intruders
from mteb_morph_analogy.vectors.model import DEFAULT_WORDS, Vectors
from mteb_morph_analogy.vectors.sources import gather
from mteb_morph_analogy.vectors.wordlists import WordList


def induce(
    language: str,
    *,
    corpus: StrPath | Sequence[StrPath] = (),
    vectors: StrPath | Vectors | Sequence[StrPath | Vectors] = (),
    encoders: Any = (),
    words: StrPath | None = None,
    candidates: int | None = None,
    method: str = "witnesses",
    max_tokens: int | None = None,
    text_column: str = "text",
    seed: int = 0,
) -> Induction:
    """Discover a language's rules and their senses. Each source of vectors is a witness that can veto a pair."""
    policy = languages.language(language)
    texts, tables, models = map(_listed, (corpus, vectors, encoders))
    limits.check_range("the seed", seed, 0, limits.MAX_SEED)
    if method not in METHODS:
        raise InputError(f"{method!r} is not a method; choose from {', '.join(METHODS)}")
    if not (given := bool(texts) + len(tables) + len(models)):
        raise InputError("give a corpus, a vector file or an encoder (--corpus, --vectors, --encoder)")
    if method == "thesis" and given > 1:
        raise InputError(f"the thesis's method takes one source of vectors, not {given}")
    if not texts and (max_tokens is not None or text_column != "text"):
        raise InputError("--max-tokens and --text-column apply to a corpus; give --corpus, or leave them out")
    if texts:
        from mteb_morph_analogy.vectors.training import train_vectors

        size = candidates or DEFAULT_WORDS
        trained = train_vectors(texts, language, size=size, max_tokens=max_tokens, text_column=text_column, seed=seed)
        tables = [trained, *tables]

    witnesses = gather(policy, tables, [word_encoder(model, latest=True) for model in models], words, candidates)
    first = witnesses[0]
    from_web = first.word_source == WORDFREQ
    unfit = intruders(WordList(list(first.words), first.counts), policy) if from_web and method != "thesis" else set()
    induction = find_rules(witnesses, policy, method, seed, unfit)
    if not induction.senses():
        raise InputError(
            f"no rule has {MIN_PAIRS} valid pairs among these {len(first.words):,} words; a benchmark needs some "
            "thousands of words with good vectors, as from a few million words of text or from --encoder"
        )
    # Only vectors that were trained here have counts of their own; an encoder's come from a word list.
    if not (texts or (first.counts is not None and not first.word_source)):
        induction.info.update(without_corpus=True)
    if from_web:
        induction.info.update(frequency="per billion", sources=[WORDFREQ_CREDIT], license="cc-by-sa-4.0")
    elif first.word_source:
        induction.info.update(sources=[{"name": first.word_source}])
    return induction


def encode_vectors(encoder: Any, language: str, words: StrPath | None = None, size: int = DEFAULT_WORDS) -> Vectors:
    """An encoder's vectors for the first `size` words of a word list, or else of wordfreq's."""
    return gather(languages.language(language), (), [word_encoder(encoder, latest=True)], words, size)[0]


def _listed(sources: Any) -> list[Any]:
    if sources is None:
        return []
    return list(sources) if isinstance(sources, list | tuple) else [sources]


def load_induction(folder: StrPath) -> Induction:
    """The induction that `generate` kept beside a dataset."""
    if not (Path(folder) / INDUCTION).is_file():
        raise InputError(
            f"has no {INDUCTION}; give a folder that `morph-analogy generate` wrote "
            "(bundled, exported and published datasets do not keep their induction)",
            folder,
        )
    return read_induction(Path(folder) / INDUCTION)


def generate(
    source: Induction | StrPath, out: StrPath | None = None, *, overwrite: bool = False, **tuning: Any
) -> Dataset:
    """Draw a dataset from an induction or a generated folder, and with `out`, write both there.

    The keywords are the fields of `Tuning`.
    """
    if out is not None:
        refuse_existing(out, overwrite)
    chosen = Tuning(**tuning)
    induction = source if isinstance(source, Induction) else load_induction(source)
    dataset = draw_dataset(induction, chosen)
    return dataset if out is None else write_generated(dataset, induction, out, overwrite)


def keep_induction(induction: Induction, out: StrPath) -> Path:
    """Save an induction that gave no dataset, in a new folder beside `out`."""
    folder = next(path for n in count(1) if not (path := Path(f"{Path(out)}-induction-{n}")).exists())
    with write_whole(folder, overwrite=False) as draft:
        draft.mkdir()
        write_induction(induction, draft / INDUCTION)
    return folder


def write_generated(dataset: Dataset, induction: Induction, out: StrPath, overwrite: bool) -> Dataset:
    with write_whole(out, overwrite) as draft:
        draft.mkdir()
        write_induction(induction, draft / INDUCTION)
        manifest = store.write_into(dataset, draft)
    return replace(dataset, name=Path(out).resolve().name, info=manifest)
