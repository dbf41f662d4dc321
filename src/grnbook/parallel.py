"""Run many independent tasks on threads, processes or Dask, and resume after an interruption."""

import os
import pickle
import sqlite3
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeAlias

import joblib
from tqdm import tqdm

from grnbook.errors import InputError
from grnbook.shipping import pack, unpack

Task: TypeAlias = Callable[[str], bytes]
SAVE_EVERY = 0.5  # seconds


def workers(n_jobs: int | None) -> int:
    """Count workers: all cores, unless ``n_jobs`` or GRNBOOK_JOBS says otherwise."""
    if n_jobs is None:
        n_jobs = int(os.environ.get("GRNBOOK_JOBS", -1))
    if n_jobs == 0:
        raise InputError("n_jobs must be a positive number, or -1 for every core.")
    return n_jobs if n_jobs > 0 else max(1, joblib.cpu_count() + 1 + n_jobs)


def run_tasks(
    task: Task,
    keys: Sequence[str],
    *,
    label: str,
    n_jobs: int,
    processes: bool = False,
    scheduler: str | None = None,
    journal: Path | None = None,
    quiet: bool = False,
) -> dict[str, bytes]:
    """Return each key's result. Those already in ``journal`` are not computed again."""
    if journal:
        journal.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(journal or ":memory:")) as store:
        store.execute("CREATE TABLE IF NOT EXISTS done (key TEXT PRIMARY KEY, result BLOB)")
        done = dict(store.execute("SELECT key, result FROM done"))
        todo = [key for key in keys if key not in done]
        if len(todo) < len(keys) and not quiet:
            print(f"Resuming: {len(keys) - len(todo):,} of {len(keys):,} are done.", flush=True)
        results = tqdm(
            _results(task, todo, n_jobs, processes, scheduler),
            desc=label,
            total=len(keys),
            initial=len(keys) - len(todo),
            delay=2,
            mininterval=0.2 if sys.stderr.isatty() else 5,
            smoothing=0.05,
            disable=quiet or "GRNBOOK_BUILDING" in os.environ,
        )
        saved = time.monotonic()
        try:
            for key, result in results:
                done[key] = result
                if journal:
                    store.execute("INSERT OR REPLACE INTO done VALUES (?, ?)", (key, result))
                    if time.monotonic() > saved + SAVE_EVERY:
                        store.commit()
                        saved = time.monotonic()
        finally:
            store.commit()
    return done


def run_remotely(work: Callable[[], Any], scheduler: str) -> Any:
    """Run one job on a Dask worker, and pass its warnings on."""

    def task(_: str) -> bytes:
        with warnings.catch_warnings(record=True) as caught:
            return pickle.dumps((work(), [warning.message for warning in caught]))

    ((_, reply),) = _on_dask(task, ["job"], scheduler)
    result, messages = pickle.loads(reply)
    for message in messages:
        warnings.warn(message, stacklevel=2)
    return result


def _keyed(task: Task, key: str) -> tuple[str, bytes]:
    return key, task(key)


def _keyed_packed(packed: bytes, key: str) -> tuple[str, bytes]:
    return _keyed(unpack(packed), key)


def _results(
    task: Task, keys: list[str], n_jobs: int, processes: bool, scheduler: str | None
) -> Iterator[tuple[str, bytes]]:
    if scheduler:
        yield from _on_dask(task, keys, scheduler)
    elif n_jobs == 1 or len(keys) < 2:
        yield from (_keyed(task, key) for key in keys)
    elif processes:
        parallel, packed = joblib.Parallel(n_jobs, return_as="generator_unordered"), pack(task)
        yield from parallel(joblib.delayed(_keyed_packed)(packed, key) for key in keys)
    else:
        pool = ThreadPoolExecutor(n_jobs)
        try:
            for future in as_completed([pool.submit(_keyed, task, key) for key in keys]):
                yield future.result()
        finally:
            pool.shutdown(cancel_futures=True)


def _on_dask(task: Task, keys: list[str], scheduler: str) -> Iterator[tuple[str, bytes]]:
    if not find_spec("distributed"):
        raise InputError('A scheduler needs Dask. In the checkout: pip install ".[dask]"')
    import dask
    import distributed

    try:
        client = distributed.Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}. Check the address.") from error
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        # As a task, not scattered: the scheduler can then rebuild it when a worker dies.
        shared = client.submit(pickle.loads, pack(task), pure=False)
        futures = client.map(_keyed, [shared] * len(keys), keys, pure=False)
        for future in distributed.as_completed(futures, loop=client.loop):
            yield future.result()
