"""What the tasks of one run share: the vectors of the language at hand, and a pool of processes.

Nothing outlasts the run, so a model that is trained between two runs is always encoded anew.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np

from mteb_morph_analogy.host.encoding import HostEncoder
from mteb_morph_analogy.host.outputs import Rows, dense, stacked
from mteb_morph_analogy.host.wrappers import find, nested

_PROBES = 16
_JITTER = 0.02
"""How far a probe word may move between two calls, as a share of the probe words' distance from their mean.

Noise of 2e-5 in each of 3,072 dimensions, as from an API, moves a unit vector by 0.001.
"""


class Memory:
    def __init__(self) -> None:
        self._key: object = None
        self._positions: dict[str, int] = {}
        self._rows: Rows = np.empty((0, 0), np.float32)
        self._pool: tuple[Any, Any] | None = None

    def rows(self, encoder: HostEncoder, words: list[str]) -> Rows:
        """The encoder's rows for distinct words. Those that an earlier task of the language had are not sent again."""
        self._share_pool(encoder)
        key = (encoder.metadata.eval_langs, _task_prompts(encoder))
        if key != self._key or not self._extend(encoder, words):
            self._key, self._rows = None, np.empty((0, 0), np.float32)  # free the old rows before making new ones
            self._rows = encoder.rows(words)
            self._key, self._positions = key, {word: i for i, word in enumerate(words)}
        return self._rows if words == list(self._positions) else self._rows[[self._positions[word] for word in words]]

    def close(self) -> None:
        if self._pool:
            owner, pool = self._pool
            self._pool = None
            owner.stop_multi_process_pool(pool)

    def _extend(self, encoder: HostEncoder, words: list[str]) -> bool:
        """Add the words that are new, unless the kept rows do not hold for this task.

        A few kept words are sent along with them. They come back changed if the model heeds the task in any way.
        """
        kept = list(self._positions)
        if encoder.depends_on_company:
            return words == kept
        new = [word for word in words if word not in self._positions]
        step = -(-len(kept) // _PROBES)
        rows = encoder.rows(new + kept[::step])
        if not _alike(rows[len(new) :], self._rows[::step]):
            return False
        if new:
            self._rows = stacked([self._rows, rows[: len(new)]])
            self._positions |= {word: len(kept) + i for i, word in enumerate(new)}
        return True

    def _share_pool(self, encoder: HostEncoder) -> None:
        """Given a list of devices, sentence-transformers would start a pool in every call, which takes seconds."""
        owner = find(encoder.model, "start_multi_process_pool")
        if (
            owner is None
            or not isinstance(encoder.encode_kwargs.get("device"), list)
            or "pool" in encoder.encode_kwargs
        ):
            return
        if not (self._pool and self._pool[0] is owner):
            self.close()
            self._pool = owner, owner.start_multi_process_pool(encoder.encode_kwargs["device"])
        encoder.encode_kwargs["pool"] = self._pool[1]


_current: ContextVar[Memory | None] = ContextVar("memory", default=None)


@contextmanager
def one_run() -> Iterator[Memory]:
    """The memory of the run that is under way, or else a new one. A run has one model, and one set of options."""
    if memory := _current.get():
        yield memory
        return
    token = _current.set(memory := Memory())
    try:
        yield memory
    finally:
        _current.reset(token)
        memory.close()


def _alike(now: Rows, then: Rows) -> bool:
    if now.shape != then.shape:
        return False
    now, then = np.nan_to_num(dense(now)), np.nan_to_num(dense(then))
    return bool(np.linalg.norm(now - then) <= _JITTER * np.linalg.norm(then - then.mean(axis=0)))


def _task_prompts(encoder: HostEncoder) -> list[Any]:
    """The prompts that mteb's wrappers hold for this very task."""
    tables = (
        getattr(inner, name, None) for inner in nested(encoder.model) for name in ("model_prompts", "prompts_dict")
    )
    return [table.get(encoder.metadata.name) for table in tables if isinstance(table, dict)]
