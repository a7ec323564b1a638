"""Running the search on two threads. NumPy's sums and comparisons use one core each, but let others run meanwhile."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from threadpoolctl import ThreadpoolController

MOST_LANES = 2
"""Each lane has a table of its own. Further cores go to the matrix products."""


@contextmanager
def lanes(wanted: bool) -> Iterator[tuple[int, Callable[..., Iterable[Any]]]]:
    """How many jobs may run at once, and a `map` that runs them. It uses no more threads than NumPy was allowed."""
    libraries = ThreadpoolController().select(user_api="blas") if wanted else None
    threads = min((library["num_threads"] for library in libraries.info()), default=1) if libraries else 1
    if libraries is None or threads < MOST_LANES:
        yield 1, map
        return
    with libraries.limit(limits=threads // MOST_LANES), ThreadPoolExecutor(MOST_LANES) as pool:
        yield MOST_LANES, pool.map
