"""word2vec's text and binary files. GloVe and fastText write the same text, with or without its first line."""

import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import count, islice, takewhile
from pathlib import Path
from statistics import mode
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from tqdm.auto import tqdm

from mteb_morph_analogy import limits
from mteb_morph_analogy.arrays import Floats
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.files import StrPath, open_bytes, open_text
from mteb_morph_analogy.vectors.model import Vectors

LONGEST_LINE = 64 * limits.MAX_DIMENSIONS
_NUMBERS_PER_BLOCK = 1 << 17
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\d{1,18})[ \t]+(\d{1,18})[ \t]*(?:\r\n?|\n|\Z)")
_NUMBER = re.compile(rb"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf)", re.IGNORECASE)

# A line number (in a binary file, the word's position), the word, and its numbers as text or bytes.
_Entry = tuple[int, str, Any]


def check_size(words: int, dimensions: int, path: StrPath) -> None:
    if dimensions > limits.MAX_DIMENSIONS:
        raise InputError(f"has {dimensions:,} dimensions; the limit is {limits.MAX_DIMENSIONS:,}", path)
    if words > limits.MAX_WORDS:
        raise InputError(f"has more than the limit of {limits.MAX_WORDS:,} words; keep the most frequent", path)


def read(path: StrPath, start: bytes, limit: int | None) -> Vectors:
    """Read the file that begins with `start`."""
    header = _HEADER.match(start)
    body = start[header.end() :] if header else start
    found = [_count_numbers(line) for line in body.splitlines()[:20] if line.strip()]
    promised, dimensions = (int(header[1]), int(header[2])) if header else (0, mode([n for n in found if n] or [0]))
    check_size(min(promised, limit or promised), dimensions, path)
    binary = bool(
        header
        and found
        and found[0] < min(dimensions, 2)
        and re.search(rb"[^\t-\r -~]", body.partition(b" ")[2][: 4 * dimensions])
    )
    entries = (
        _binary_entries(path, dimensions, len(start) - len(body))
        if binary
        else _text_entries(path, dimensions, bool(header))
    )

    words: dict[str, None] = {}
    data = bytearray()  # grows in place, so that the matrix is never held twice
    bar = tqdm(desc="Reading vectors", total=limit or promised or None, unit=" words", disable=None, leave=False)
    with closing(entries), bar:
        wanted = islice(_new_words(entries, words, promised, path), limit)
        while block := list(islice(wanted, _NUMBERS_PER_BLOCK // (dimensions or 1))):
            check_size(len(words), dimensions, path)
            data += b"".join(entry[2] for entry in block) if binary else _parse(block, path)
            bar.update(len(block))
    if not words:
        raise InputError("holds no vectors; each line should be a word and its numbers", path)
    if len(words) > 1 and all("." in word and _NUMBER.fullmatch(word.encode()) for word in words):
        raise InputError("holds numbers but no words; begin each line with its word", path)
    return Vectors(list(words), np.frombuffer(data, "<f4").reshape(len(words), dimensions), Path(path).name)


def _count_numbers(line: bytes) -> int:
    return sum(1 for _ in takewhile(_NUMBER.fullmatch, line.split()[:0:-1]))


def _new_words(entries: Iterable[_Entry], seen: dict[str, None], promised: int, path: StrPath) -> Iterator[_Entry]:
    rows = 0
    for entry in entries:
        rows += 1
        word = entry[1]
        if word and word not in seen:
            seen[word] = None
            yield entry
    if rows < promised:
        raise InputError(
            f"promises {promised:,} words, but the file has {rows:,}. If it was cut off, fetch it again; "
            "if it was shortened on purpose, correct this count",
            path,
            1,
        )


def _text_entries(path: StrPath, dimensions: int, has_header: bool) -> Generator[_Entry, None, None]:
    with open_text(path) as stream:
        for number, line in enumerate(iter(partial(stream.readline, LONGEST_LINE), ""), 1):
            word, _, numbers = line.rstrip(" \n").partition(" ")
            if has_header:
                has_header = not line.strip()
                continue
            if not (word and numbers) or numbers.count(" ") != dimensions - 1 or "\t" in line:
                if not line.strip():
                    continue
                word, numbers = _split_odd_line(line.encode(), dimensions, path, number)
            if len(word) > limits.MAX_WORD_LENGTH:
                raise InputError(f"has a word of over {limits.MAX_WORD_LENGTH:,} characters; remove it", path, number)
            yield number, word, numbers


def _split_odd_line(line: bytes, dimensions: int, path: StrPath, number: int) -> tuple[str, str]:
    """Split a line with tabs, runs of spaces, or a word that is blank or holds spaces, as in GloVe 840B.

    As bytes, so that U+0085 and non-breaking spaces stay inside their words.
    """
    word, *numbers = line.strip().rsplit(None, dimensions)
    if line[:1].isspace() and len(numbers) == dimensions - 1 and _NUMBER.fullmatch(word):
        return "", ""
    # "Windows 7" is a word; "cat 0.25" is a word and a number too many.
    surplus = any(_NUMBER.fullmatch(part) and b"." in part for part in word.split()[1:])
    if not dimensions:
        raise InputError("is not a word followed by numbers, separated by spaces; give a vector file", path, number)
    if len(numbers) < dimensions or surplus:
        remedy = "mend or remove the line" if line.endswith(b"\n") else "the file is cut off, so fetch it again"
        raise InputError(f"has {_count_numbers(line)} numbers, not {dimensions}; {remedy}", path, number)
    return word.decode(), b" ".join(numbers).decode()


def _parse(block: list[_Entry], path: StrPath) -> bytes:
    """All the block's numbers as float32. Buffers go in and out, since pyarrow's converters would import pandas."""
    text = " ".join(entry[2] for entry in block).encode()
    buffers = [None, pa.py_buffer(np.array([0, len(text)], np.int32)), pa.py_buffer(text)]
    try:
        numbers = pc.split_pattern(pa.Array.from_buffers(pa.binary(), 1, buffers), " ").values.cast(pa.float32())
        return numbers.buffers()[1][: 4 * len(numbers)].to_pybytes()
    except pa.ArrowInvalid as error:
        if len(block) > 1:
            return b"".join(_parse([entry], path) for entry in block)
        raise InputError(f"has something else in a number's place ({error}); mend it", path, block[0][0]) from None


def _binary_entries(path: StrPath, dimensions: int, header_size: int) -> Generator[_Entry, None, None]:
    longest = 4 * limits.MAX_WORD_LENGTH
    with open_bytes(path) as stream:
        stream.read(header_size)
        data, at = b"", 0
        for number in count(1):
            if len(data) - at <= longest + 4 * dimensions:
                data, at = data[at:] + stream.read(LONGEST_LINE), 0
            space = data.find(b" ", at, at + longest)
            end = space + 1 + 4 * dimensions
            if space < 0 or end > len(data):
                if data[at:].strip():
                    raise InputError(f"is cut off or damaged at word {number:,}; fetch it again", path)
                return
            try:
                word = data[at:space].lstrip(b"\n").decode()
            except UnicodeDecodeError:
                raise InputError(
                    f"word {number:,} is not UTF-8. If the file is whole, load it with gensim's "
                    "load_word2vec_format(PATH, binary=True, unicode_errors='replace') and save it again",
                    path,
                ) from None
            yield number, word, data[space + 1 : end]
            at = end


def write(vectors: Vectors, stream: IO[bytes], binary: bool) -> None:
    if (spaced := next(filter(re.compile(r"[ \t\r\n]|^$").search, vectors.words), None)) is not None:
        raise InputError(f"word2vec's formats separate by spaces, so they cannot hold the word {spaced!r}; write .npz")
    total, dimensions = vectors.matrix.shape
    stream.write(b"%d %d\n" % (total, dimensions))
    step = _NUMBERS_PER_BLOCK // (dimensions or 1)
    for start in tqdm(range(0, total, step), desc="Writing vectors", disable=None, leave=False):
        block = vectors.matrix[start : start + step]
        rows = [row.tobytes() for row in block.astype("<f4")] if binary else _as_text(block)
        words = vectors.words[start : start + step]
        stream.write(b"".join(b"%s %s\n" % (word.encode(), row) for word, row in zip(words, rows, strict=True)))


def _as_text(block: Floats) -> list[bytes]:
    """Each row in the fewest digits that read back as the same floats."""
    offsets = np.arange(len(block) + 1, dtype=np.int32) * block.shape[1]
    rows = pa.ListArray.from_arrays(pa.array(offsets), pa.array(block.ravel()).cast(pa.string()))
    return pc.binary_join(rows, " ").cast(pa.binary()).to_pylist()
