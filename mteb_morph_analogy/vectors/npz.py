"""Our own vector file: a NumPy archive without pickles, which keeps the counts, the name and the words' source."""

import json
from typing import IO
from zipfile import ZipFile

import numpy as np

from mteb_morph_analogy.arrays import Floats
from mteb_morph_analogy.errors import InputError
from mteb_morph_analogy.text.files import StrPath, open_bytes
from mteb_morph_analogy.vectors.model import Vectors
from mteb_morph_analogy.vectors.word2vec import check_size

FORMAT_VERSION = 1


def write(vectors: Vectors, stream: IO[bytes]) -> None:
    # As JSON, because an array of strings gives every word the room of the longest.
    words = np.frombuffer(json.dumps(list(vectors.words), ensure_ascii=False).encode(), np.uint8)
    np.savez(
        stream,
        format_version=FORMAT_VERSION,
        name=vectors.name,
        word_source=vectors.word_source,
        words=words,
        matrix=np.ascontiguousarray(vectors.matrix),
        counts=np.asarray(() if vectors.counts is None else vectors.counts, np.float64),
    )


def read(path: StrPath, limit: int | None) -> Vectors:
    with open_bytes(path) as stream, np.load(stream, allow_pickle=False) as archive:
        if "format_version" not in archive:
            raise InputError(
                "is an archive that `morph-analogy vectors` did not write. Unpack it if it holds a vector file; "
                "for arrays, pass Vectors(words, matrix) in Python",
                path,
            )
        try:
            version = int(archive["format_version"])
            if version > FORMAT_VERSION:
                raise InputError(
                    f"is in format {version}, but this version reads up to {FORMAT_VERSION}; "
                    "upgrade mteb-morph-analogy",
                    path,
                )
            matrix = _first_rows(archive.zip, limit, path)
            words, counts = json.loads(archive["words"].tobytes())[:limit], archive["counts"][:limit]
            name, word_source = str(archive["name"]), str(archive.get("word_source", ""))
            return Vectors(words, matrix, name, counts if len(counts) else None, word_source)
        except InputError:
            raise
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"is damaged ({error}); make it again", path) from None


def _first_rows(archive: ZipFile, limit: int | None, path: StrPath) -> Floats:
    with archive.open("matrix.npy") as member:
        np.lib.format.read_magic(member)
        (rows, dimensions), by_column, dtype = np.lib.format.read_array_header_1_0(member)
        if by_column or dtype != np.float32:
            raise ValueError("the matrix is not rows of float32")
        rows = min(rows, limit or rows)
        check_size(rows, dimensions, path)
        matrix = np.empty((rows, dimensions), np.float32)
        for block in np.array_split(matrix, 1 + matrix.size // (1 << 20)):
            block[:] = np.frombuffer(member.read(block.nbytes), np.float32).reshape(block.shape)
    return matrix
