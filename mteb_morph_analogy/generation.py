"""Building a benchmark: induce once, then draw any number of datasets."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from mteb_morph_analogy import languages, limits
from mteb_morph_analogy.dataset import store
from mteb_morph_analogy.dataset.manifest import INDUCTION
from mteb_morph_analogy.dataset.model import Dataset, Section
from mteb_morph_analogy.drawing.datasets import draw_dataset
from mteb_morph_analogy.drawing.descriptions import with_descriptions
from mteb_morph_analogy.drawing.tuning import Tuning
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.induction import discovery
from mteb_morph_analogy.induction.curated import as_induction
from mteb_morph_analogy.induction.findings import Induction
from mteb_morph_analogy.induction.store import read_induction, write_induction
from mteb_morph_analogy.induction.thresholds import MIN_PAIRS
from mteb_morph_analogy.interchange.columns import Columns
from mteb_morph_analogy.interchange.curated import read_descriptions, read_pairs
from mteb_morph_analogy.loading import bundled_folder, load_dataset
from mteb_morph_analogy.models import word_encoder
from mteb_morph_analogy.text.files import StrPath, refuse_existing, write_whole
from mteb_morph_analogy.vectors import sources
from mteb_morph_analogy.vectors.frequent import WORDFREQ, WORDFREQ_CREDIT
from mteb_morph_analogy.vectors.model import DEFAULT_WORDS, Vectors, WordEncoder

METHODS = ("paradigms", "witnesses", "thesis")
"""The second is the documented other name of the first."""


def induce(
    language: str,
    *,
    corpus: StrPath | Sequence[StrPath] = (),
    vectors: StrPath | Vectors | Sequence[StrPath | Vectors] = (),
    encoders: Any = (),
    words: StrPath | None = None,
    large_list: StrPath | None = None,
    candidates: int | None = None,
    method: str = "paradigms",
    max_tokens: int | None = None,
    text_column: str = "text",
    seed: int = 0,
) -> Induction:
    """Discover a language's rules and relations.

    A corpus and vector files judge single pairs; encoders judge only groups. `large_list` is a frequency list that
    completes paradigms and tells outdated spellings. It is wordfreq's by default, if that is installed.
    """
    policy = languages.language(language)
    texts, tables, models = map(_listed, (corpus, vectors, encoders))
    limits.check_range("the seed", seed, 0, limits.MAX_SEED)
    if candidates is not None:
        limits.check_range("the number of words", candidates, 1, limits.MAX_WORDS)
    if method not in METHODS:
        raise InputError(f"{method!r} is not a method; choose from {', '.join(METHODS)}")
    if not (given := bool(texts) + len(tables) + len(models)):
        raise InputError("give a corpus, a vector file or an encoder (--corpus, --vectors, --encoder)")
    if method == "thesis" and (given > 1 or large_list):
        raise InputError(f"the thesis's method takes one source of vectors, not {given + bool(large_list)}")
    if not texts and (max_tokens is not None or text_column != "text"):
        raise InputError("--max-tokens and --text-column apply to a corpus; give --corpus, or leave them out")
    if texts:
        from mteb_morph_analogy.vectors.training import train_vectors

        size = candidates or DEFAULT_WORDS
        trained = train_vectors(
            texts, language, size=size, word_list=words, max_tokens=max_tokens, text_column=text_column, seed=seed
        )
        tables = [trained, *tables]

    limit = candidates or (DEFAULT_WORDS if models else sources.DEFAULT_FILE_WORDS)
    listed, found = sources.gather(policy, tables, words, limit)
    judges = [word_encoder(model, latest=True) for model in models]
    if method == "thesis":
        induction = discovery.by_thesis(policy, listed, found[0] if found else _encoded(judges[0], listed))
    else:
        evidence = discovery.Evidence(listed, found, judges, sources.large_list(policy, listed.words, large_list))
        induction = discovery.by_paradigms(policy, evidence, seed)
        if evidence.large_list:
            induction.info["large_list"] = WORDFREQ if large_list is None else Path(large_list).name
    if not induction.senses():
        raise InputError(
            f"no rule has {MIN_PAIRS} valid pairs among these {len(listed.words):,} words; a benchmark needs some "
            "thousands of words with good vectors, as from a few million words of text or from --encoder"
        )
    induction.info.update(_credits(listed.word_source), induction_seed=seed)
    return induction


def encode_vectors(encoder: Any, language: str, words: StrPath | None = None, size: int = DEFAULT_WORDS) -> Vectors:
    """An encoder's vectors for the first `size` words of a word list, or else of wordfreq's."""
    limits.check_range("the number of words", size, 1, limits.MAX_WORDS)
    listed = sources.words_to_encode(languages.language(language), words, size)
    return _encoded(word_encoder(encoder, latest=True), listed)


def _encoded(encoder: WordEncoder, listed: Vectors) -> Vectors:
    return replace(listed, matrix=encoder.encode_words(listed.words), name=encoder.name)


def _credits(word_source: str) -> dict[str, Any]:
    """What the card says of the list that the words came from."""
    if word_source == WORDFREQ:
        return {"sources": [WORDFREQ_CREDIT], "license": "cc-by-sa-4.0"}
    return {"sources": [{"name": word_source}]} if word_source else {}


def _listed(sources: Any) -> list[Any]:
    if sources is None:
        return []
    return list(sources) if isinstance(sources, list | tuple) else [sources]


def load_induction(folder: StrPath) -> Induction:
    """The induction that `generate` kept beside a dataset."""
    if not (Path(folder) / INDUCTION).is_file():
        raise InputError(
            f"has no {INDUCTION}; give a folder that `morph-analogy generate` wrote "
            "(bundled, curated, exported and published datasets do not keep their induction)",
            folder,
        )
    return read_induction(Path(folder) / INDUCTION)


def generate(
    source: Induction | StrPath | None = None,
    out: StrPath | None = None,
    *,
    pairs: StrPath | None = None,
    columns: Columns | None = None,
    language: str | None = None,
    words: StrPath | None = None,
    license: str | None = None,
    credit: str | None = None,
    overwrite: bool = False,
    **tuning: Any,
) -> Dataset:
    """Draw a dataset from an induction or a generated folder, and with `out`, write both there.

    With `pairs`, a table of section, source and target, it is drawn from that table instead. Its candidates are then
    those of `source`, which may be any dataset, or else the `words` of the `language`. `license` and `credit` are for
    the card. The other keywords are the fields of `Tuning`.
    """
    if out is not None:
        refuse_existing(out, overwrite)
    chosen = Tuning(**tuning)
    if pairs is not None:
        induction = _curated(_answerable(read_pairs(pairs, columns), pairs), source, language, words)
    elif source is None or language or words or columns:
        raise InputError("give an induction or a generated folder; `language`, `words` and `columns` go with `pairs`")
    else:
        induction = source if isinstance(source, Induction) else load_induction(source)
    dataset = draw_dataset(induction, chosen)
    dataset.info.update({key: value for key, value in {"license": license, "credit": credit}.items() if value})
    if pairs is not None:
        dataset = with_descriptions(dataset, read_descriptions(pairs, columns))
    return dataset if out is None else _write(dataset, induction, out, overwrite)


def _answerable(table: Sequence[Section], path: StrPath) -> Sequence[Section]:
    """Refuse a table in which a section could ask nothing, or a question would have two answers or none."""
    for section in table:
        if len(section.pairs) < 2:
            raise InputError(f"section {section.name!r} has only one pair; add another, or delete it", path)
        targets: dict[str, str] = {}
        for source, target, _ in section.pairs:
            if source == target:
                raise InputError(f"a question's own word cannot be its answer; delete {source}:{target}", path)
            if targets.setdefault(source, target) != target:
                both = f"{source}:{targets[source]} and {source}:{target}"
                raise InputError(
                    f"section {section.name!r} has both {both}; a question has one answer, so keep one", path
                )
    return table


def _curated(
    table: Sequence[Section], source: Induction | StrPath | None, code: str | None, words: StrPath | None
) -> Induction:
    """The table's relations, among the candidates of the source, of a word list, or of the bundled language."""
    listed_pairs = {section.name: [pair[:2] for pair in section.pairs] for section in table}
    if source is None and code and not words:
        source = bundled_folder(code)
    elif source is not None and (code or words):
        raise InputError("--from supplies the language and the candidates; leave out --language and --words")
    if isinstance(source, Induction):
        return as_induction(listed_pairs, source.language, source.words, source.frequencies, source.unit)
    if source is not None:
        earlier = load_dataset(source)
        if not (earlier.language and earlier.vocabulary) or earlier.frequencies is None:
            raise InputError("has no candidates of its own; give --language and --words instead", source)
        policy, unit = languages.language(earlier.language), earlier.info["frequency"]
        induction = as_induction(listed_pairs, policy, earlier.vocabulary, earlier.frequencies, unit)
        induction.info.update({key: earlier.info[key] for key in ("sources", "license") if key in earlier.info})
        return induction
    if not code:
        raise InputError("a table of pairs needs its language; give --language, or --from a dataset in it")
    listed, _ = sources.gather(policy := languages.language(code), (), words, DEFAULT_WORDS)
    induction = as_induction(listed_pairs, policy, listed.words, *discovery.frequencies_of(listed))
    induction.info.update(_credits(listed.word_source))
    return induction


def keep_induction(induction: Induction, out: StrPath) -> Path:
    """Save an induction that gave no dataset, in a new folder beside `out`."""
    folder = next(path for n in count(1) if not (path := Path(f"{Path(out)}-induction-{n}")).exists())
    with write_whole(folder, overwrite=False) as draft:
        draft.mkdir()
        write_induction(induction, draft / INDUCTION)
    return folder


def _write(dataset: Dataset, induction: Induction, out: StrPath, overwrite: bool) -> Dataset:
    with write_whole(out, overwrite) as draft:
        draft.mkdir()
        if induction.method != "curated":
            write_induction(induction, draft / INDUCTION)
        manifest = store.write_into(dataset, draft)
    return replace(dataset, name=Path(out).resolve().name, info=manifest)
