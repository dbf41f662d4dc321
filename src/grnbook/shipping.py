"""Sending a notebook's functions to other processes."""

import io
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import cloudpickle


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        # A cached function pickles by name, and a worker has no notebook in which to look it up.
        if isinstance(thing, type(unpack)):
            return _cached, (thing.__wrapped__, thing.cache_parameters()["maxsize"])
        return super().reducer_override(thing)


def _cached(function: Callable[..., Any], size: int | None) -> Callable[..., Any]:
    return lru_cache(size)(function)


def pack(task: Callable[..., Any]) -> bytes:
    """Pickle a function with everything that it uses."""
    packed = io.BytesIO()
    _Pickler(packed).dump(task)
    return packed.getvalue()


@lru_cache(maxsize=1)
def unpack(packed: bytes) -> Callable[..., Any]:
    """Rebuild a function once in each worker, so that its caches last from task to task."""
    return cloudpickle.loads(packed)
