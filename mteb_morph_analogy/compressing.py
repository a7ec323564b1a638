"""Creating a file that is compressed as its ending says."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from fsspec.compression import compr
from fsspec.utils import infer_compression


@contextmanager
def create_bytes(path: Path) -> Iterator[IO[bytes]]:
    with path.open("wb") as raw, compr[infer_compression(path.name)](raw, mode="wb") as stream:
        yield stream
