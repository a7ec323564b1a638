"""A language's corpus: the clean paragraphs of its recipe's sources, one to a line."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tqdm.auto import tqdm

from mteb_morph_analogy.text.files import write_whole
from tasks.extraction import FORMATS
from tasks.recipes import Source
from tasks.repositories import Repositories

# Words are counted between spaces. This many keep the training of one language's vectors to minutes.
MOST_WORDS = 14_000_000
# Shorter lines are mostly headings, labels and the cells of tables.
FEWEST_WORDS = 4
# What is left of templates, links and tables, and the mark of a damaged byte.
_DEBRIS = ("{{", "}}", "[[", "]]", "|", "://", "==", "\ufffd", "\0")


def write_corpus(sources: Sequence[Source], repositories: Repositories, path: Path) -> dict[str, int]:
    """Write the file whole or not at all, and return the number of words that each source gave."""
    seen: set[str] = set()
    taken: dict[str, int] = {}
    with write_whole(path, overwrite=True) as draft, draft.open("w", encoding="utf-8", newline="\n") as corpus:
        for source in sources:
            room, count = min(source.words or MOST_WORDS, MOST_WORDS - sum(taken.values())), 0
            for words in _paragraphs(source, repositories):
                paragraph = " ".join(words)
                if paragraph in seen:
                    continue
                if count + len(words) > room:
                    break
                seen.add(paragraph)
                corpus.write(f"{paragraph}\n")
                count += len(words)
            taken[source.name] = count
    return taken


def _paragraphs(source: Source, repositories: Repositories) -> Iterator[list[str]]:
    """The words of each paragraph that is running text."""
    skip = re.compile(source.skip) if source.skip else None
    letters = str.maketrans(source.letters)
    for data in tqdm(repositories.read(source), source.name, source.files, leave=False, disable=None):
        for paragraph in FORMATS[source.format](data):
            words = (paragraph.translate(letters) if letters else paragraph).split()
            if len(words) < FEWEST_WORDS or any(mark in paragraph for mark in _DEBRIS):
                continue
            if not (skip and skip.search(paragraph)):
                yield words
