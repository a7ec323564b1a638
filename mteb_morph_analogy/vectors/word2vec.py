"""word2vec's text and binary files. GloVe and fastText write the same text, with or without its first line."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, count, islice, pairwise, takewhile
from pathlib import Path
from statistics import mode
from typing import IO, Any

import numpy as np
import pyarrow as pa
from pyarrow import csv
from tqdm import tqdm

from mteb_morph_analogy import limits
from mteb_morph_analogy.arrays import Floats
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.files import StrPath, open_bytes
from mteb_morph_analogy.vectors.model import Vectors

LONGEST_LINE = 64 * limits.MAX_DIMENSIONS
_NUMBERS_PER_BLOCK = 1 << 17
_TEXT_BYTES = 1 << 20
_MOST_COLUMNS = 1_024
"""The parser of tables pays for each column of each block. Beyond this width, splitting lines is as fast."""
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
    with (
        open_bytes(path) as stream,
        tqdm(desc="Reading vectors", total=limit or promised or None, unit=" words", disable=None, leave=False) as bar,
    ):
        stream.read(len(start) - len(body))
        kept = _Kept(path, dimensions, limit, bar)
        if binary:
            kept.add_entries(_binary_entries(stream, dimensions, path), binary=True)
        else:
            _read_text(stream, 1 + len(header[0].splitlines() if header else ()), kept)
    words, data = kept.words, kept.data
    if kept.rows < promised and kept.room != 0:
        raise InputError(
            f"promises {promised:,} words, but the file has {kept.rows:,}. If it was cut off, fetch it again; "
            "if it was shortened on purpose, correct this count",
            path,
            1,
        )
    if not words:
        raise InputError("holds no vectors; each line should be a word and its numbers", path)
    if len(words) > 1 and all("." in word and _NUMBER.fullmatch(word.encode()) for word in words):
        raise InputError("holds numbers but no words; begin each line with its word", path)
    return Vectors(list(words), np.frombuffer(data, "<f4").reshape(len(words), dimensions), Path(path).name)


def _count_numbers(line: bytes) -> int:
    return sum(1 for _ in takewhile(_NUMBER.fullmatch, line.split()[:0:-1]))


class _Kept:
    """The words read so far, each with the first row that it has."""

    def __init__(self, path: StrPath, dimensions: int, limit: int | None, bar: tqdm) -> None:
        self.path, self.dimensions, self._limit, self._bar = path, dimensions, limit, bar
        self.words: dict[str, None] = {}
        self.data = bytearray()  # grows in place, so that the matrix is never held twice
        self.rows = 0
        """Those of repeated words too."""

    @property
    def room(self) -> int | None:
        """How many more words are wanted; None for all."""
        return None if self._limit is None else self._limit - len(self.words)

    def add_entries(self, entries: Iterable[_Entry], binary: bool) -> None:
        wanted = islice(filter(self._is_new, entries), self.room)
        while block := list(islice(wanted, _NUMBERS_PER_BLOCK // (self.dimensions or 1))):
            self._add_numbers(b"".join(entry[2] for entry in block) if binary else _parse(block, self.path))

    def add_rows(self, words: list[str], matrix: Floats) -> None:
        """For words that are all new."""
        room = self.room
        self.rows += len(words)
        self.words.update(dict.fromkeys(words[:room]))
        self._add_numbers(matrix[:room].astype("<f4", copy=False).data)

    def _is_new(self, entry: _Entry) -> bool:
        self.rows += 1
        if is_new := bool(entry[1]) and entry[1] not in self.words:
            self.words[entry[1]] = None
        return is_new

    def _add_numbers(self, numbers: bytes | memoryview) -> None:
        check_size(len(self.words), self.dimensions, self.path)
        self.data += numbers
        self._bar.update(len(self.words) - self._bar.n)


def _read_text(stream: IO[bytes], line: int, kept: _Kept) -> None:
    """From line number `line`. A stretch of regular lines is parsed at once, and any other line by line."""
    for text, words, matrix in _parsed_ahead(_whole_lines(stream), kept.dimensions):
        text = text.removeprefix(BOM_UTF8) if line == 1 else text
        if words and kept.words.keys().isdisjoint(words) and len(set(words)) == len(words):
            kept.add_rows(words, matrix)
            line += len(words)
        else:
            lines = text.splitlines(keepends=True)
            kept.add_entries(_text_entries(enumerate(lines, line), kept.dimensions, kept.path), binary=False)
            line += len(lines)
        if kept.room == 0:
            return


def _parsed_ahead(texts: Iterable[bytes], dimensions: int) -> Iterator[tuple[bytes, list[str], Floats]]:
    """Each text with its regular rows. The next is parsed while the caller takes these in."""
    with ThreadPoolExecutor(1) as pool:
        jobs = ((text, pool.submit(_regular_rows, text, dimensions)) for text in texts)
        for (text, job), _ in pairwise(chain(jobs, [(b"", Future())])):
            yield text, *job.result()


def _whole_lines(stream: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while more := stream.read(_TEXT_BYTES):
        # A carriage return at the very end may be half of a line break.
        end = (more.rfind(b"\n") + 1) or (more.rfind(b"\r", 0, -1) + 1)
        if end or len(rest) >= LONGEST_LINE:
            yield b"".join((rest, memoryview(more)[:end]))
            rest = b""
        rest += more[end:]
    yield rest


def _regular_rows(text: bytes, dimensions: int) -> tuple[list[str], Floats]:
    """Lines of a word and its numbers with single spaces between, parsed on all cores. No words for other text."""
    nothing: tuple[list[str], Floats] = [], np.empty((0, dimensions), np.float32)
    if not 0 < dimensions <= _MOST_COLUMNS or b"\t" in text or text.startswith(BOM_UTF8):
        return nothing
    numbers = [str(column) for column in range(dimensions)]
    ending = ["end"] * text[-4:].rstrip(b"\r\n").endswith(b" ")  # word2vec and fastText leave a space there
    types = {"word": pa.string(), "end": pa.string()} | dict.fromkeys(numbers, pa.float32())
    try:
        table = csv.read_csv(
            pa.BufferReader(text),
            csv.ReadOptions(column_names=["word", *numbers, *ending], block_size=_TEXT_BYTES // 2 + 1),
            csv.ParseOptions(delimiter=" ", quote_char=False, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=types, null_values=[]),
        )
    except pa.ArrowInvalid:
        return nothing
    words = table["word"].to_pylist()
    if not all(words) or max(map(len, words)) > limits.MAX_WORD_LENGTH or (ending and any(table["end"].to_pylist())):
        return nothing
    return words, np.concatenate([batch.to_tensor().to_numpy() for batch in table.select(numbers).to_batches()])


def _text_entries(lines: Iterable[tuple[int, bytes]], dimensions: int, path: StrPath) -> Iterator[_Entry]:
    for number, raw in lines:
        try:
            line = raw.decode()
        except UnicodeDecodeError:
            raise InputError("is not UTF-8 text; save it as UTF-8", path, number) from None
        word, _, numbers = line.rstrip(" \r\n").partition(" ")
        if not (word and numbers) or numbers.count(" ") != dimensions - 1 or "\t" in line:
            if not line.strip():
                continue
            word, numbers = _split_odd_line(raw, dimensions, path, number)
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
        remedy = (
            "mend or remove the line" if line.endswith((b"\n", b"\r")) else "the file is cut off, so fetch it again"
        )
        raise InputError(f"has {_count_numbers(line)} numbers, not {dimensions}; {remedy}", path, number)
    return word.decode(), b" ".join(numbers).decode()


def _parse(block: list[_Entry], path: StrPath) -> bytes:
    """All the block's numbers as float32. Buffers go in and out, since pyarrow's converters would import pandas."""
    import pyarrow.compute as pc  # slow to import, and regular files do without it

    text = " ".join(entry[2] for entry in block).encode()
    buffers = [None, pa.py_buffer(np.array([0, len(text)], np.int32)), pa.py_buffer(text)]
    try:
        numbers = pc.split_pattern(pa.Array.from_buffers(pa.binary(), 1, buffers), " ").values.cast(pa.float32())
        return numbers.buffers()[1][: 4 * len(numbers)].to_pybytes()
    except pa.ArrowInvalid as error:
        if len(block) > 1:
            return b"".join(_parse([entry], path) for entry in block)
        raise InputError(f"has something else in a number's place ({error}); mend it", path, block[0][0]) from None


def _binary_entries(stream: IO[bytes], dimensions: int, path: StrPath) -> Iterator[_Entry]:
    longest = 4 * limits.MAX_WORD_LENGTH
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
    import pyarrow.compute as pc

    offsets = np.arange(len(block) + 1, dtype=np.int32) * block.shape[1]
    rows = pa.ListArray.from_arrays(pa.array(offsets), pa.array(block.ravel()).cast(pa.string()))
    return pc.binary_join(rows, " ").cast(pa.binary()).to_pylist()
