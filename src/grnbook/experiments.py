"""Experiments whose paper-scale results are stored, and rechecked in every build."""

import ast
import hashlib
import inspect
import io
import itertools
import json
import os
import random
import re
import textwrap
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from threadpoolctl import threadpool_limits

from grnbook import reachability
from grnbook.errors import InputError
from grnbook.files import INSTALLED, ROOT, atomic, library_digest, versions
from grnbook.parallel import run_tasks, workers

Point: TypeAlias = dict[str, Any]
OneRun: TypeAlias = Callable[..., Point | list[Point]]

SHIPPED = ROOT / "data" / "results"
FORMAT = 1


class StaleResults(RuntimeError):
    """A stored table is not what the code now computes."""


def grid(**levels: Iterable[Any]) -> list[Point]:
    """List every combination of the levels; the first key changes slowest."""
    return [dict(zip(levels, point, strict=True)) for point in itertools.product(*levels.values())]


def experiment(
    name: str,
    points: Sequence[Point],
    one_run: OneRun,
    *,
    seed_by: Sequence[str] | None = None,
    tolerance: float = 1e-4,
    recheck: int = 2,
    recheck_among: Callable[[Point], bool] | None = None,
) -> pd.DataFrame:
    """Return the rows that ``one_run(seed=..., **point)`` gives for each point.

    With GRNBOOK_PROFILE=paper every point is computed, and the table is stored. Otherwise the
    stored table is loaded, and a few of its points are computed again and must agree with it.

    Parameters
    ----------
    seed_by
        The keys of a point that fix its seed; by default all. Fewer give a paired design.
    tolerance
        How far a rechecked number may differ: absolute below 1, relative above.
    recheck
        How many points to recheck.
    recheck_among
        Marks the points that are cheap enough to recheck.
    """
    keys = [json.dumps(point, sort_keys=True, default=_plain) for point in points]
    task = partial(_run_point, one_run, seed_by)
    if os.environ.get("GRNBOOK_PROFILE") == "paper":
        _compute(name, points, keys, task, one_run)
        return stored(name)
    table, record = stored(name), json.loads(_find(f"{name}.json").read_text())
    cure = "Recompute it with grnbook build --profile paper."
    if record["grid_digest"] != _digest(keys):
        raise StaleResults(f"The stored table {name} is of another grid. {cure}")
    ends = np.cumsum(record["rows_per_point"])
    eligible = [k for k, point in enumerate(points) if not recheck_among or recheck_among(point)]
    if not eligible or recheck < 1:
        raise InputError(f"The experiment {name} must recheck at least one point.")
    with reachability.tolerated(f"The stored table {name} is shown without a recheck."):
        for k in random.Random(name).sample(eligible, min(recheck, len(eligible))):
            rows = table.iloc[ends[k] - record["rows_per_point"][k] : ends[k]]
            fresh = _read(io.StringIO(_csv(json.loads(task(keys[k])))))
            if difference := _difference(rows, fresh, tolerance):
                raise StaleResults(f"The stored table {name} at {keys[k]}: {difference}. {cure}")
    return table


def stored(name: str) -> pd.DataFrame:
    """Load a stored table."""
    return _read(_find(f"{name}.csv"))


def published(name: str) -> pd.DataFrame:
    """Load a table of a paper's own numbers."""
    return _read(ROOT / "data" / "published" / f"{name}.csv")


def interval(values: ArrayLike) -> tuple[float, float]:
    """Return the mean and the half-width of its 95% t interval."""
    sample = np.asarray(values, dtype=float)
    return float(sample.mean()), float(stats.t.ppf(0.975, len(sample) - 1) * stats.sem(sample))


def _results() -> Path:
    """Where new tables go: never into an installed package."""
    return Path(os.environ.get("GRNBOOK_RESULTS") or ("results" if INSTALLED else SHIPPED))


def _find(file: str) -> Path:
    for folder in (_results(), SHIPPED):
        if (folder / file).is_file():
            return folder / file
    raise StaleResults(f"There is no stored {file}. Make it with grnbook build --profile paper.")


def _plain(value: Any) -> Any:
    return value.item()


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def _run_point(one_run: OneRun, seed_by: Sequence[str] | None, key: str) -> bytes:
    point = json.loads(key)
    seed = int(_digest({name: point[name] for name in point if not seed_by or name in seed_by}), 16)
    seed %= 2**31
    with threadpool_limits(1):
        start = time.process_time()
        rows = one_run(seed=seed, **point)
        spent = time.process_time() - start
    rows = rows if isinstance(rows, list) else [dict(rows)]
    rows = [
        {**point, "seed": seed, **row, "cpu_seconds": round(spent / len(rows), 4)} for row in rows
    ]
    return json.dumps(rows, default=_plain).encode()


def _csv(rows: list[Point]) -> str:
    return pd.DataFrame(rows).to_csv(index=False, float_format="%.7g", lineterminator="\n")


def _read(source: Path | io.StringIO) -> pd.DataFrame:
    return pd.read_csv(source, keep_default_na=False, na_values=[""], low_memory=False)


def _code_of(function: Callable[..., Any], seen: set[str]) -> list[str]:
    """List a function's code, and the chapter's functions and constants that it leans on."""
    tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    mentions = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    own = {node.id for node in mentions if isinstance(node.ctx, ast.Store)}
    names = {node.id for node in mentions} - own - set(function.__code__.co_varnames)
    parts = [ast.dump(tree)]
    for name in sorted(names - seen):
        seen.add(name)
        value = inspect.unwrap(function.__globals__.get(name))  # type: ignore[arg-type]
        if inspect.isfunction(value) and value.__module__ == function.__module__:
            parts += _code_of(value, seen)
        elif isinstance(value, str | float | int | list | tuple | dict | range):
            parts.append(re.sub(r" at 0x\w+", "", repr(value)))  # addresses differ between runs
    return parts


def _compute(
    name: str,
    points: Sequence[Point],
    keys: list[str],
    task: Callable[[str], bytes],
    one_run: OneRun,
) -> None:
    code = _digest([library_digest(), _code_of(one_run, set())])
    journals = Path(os.environ.get("GRNBOOK_JOURNAL", "_build/journal"))
    done = run_tasks(
        task,
        keys,
        label=name,
        n_jobs=workers(None),
        processes=True,
        scheduler=os.environ.get("GRNBOOK_SCHEDULER"),
        journal=journals / f"{name}-{code}.sqlite",
        quiet="GRNBOOK_BUILDING" in os.environ,
    )
    groups = [json.loads(done[key]) for key in keys]
    rows = [row for group in groups for row in group]
    levels = pd.DataFrame(points)
    record = {
        "format": FORMAT,
        "seed": "a hash of the grid point; see the table's seed column",
        "parameters": {key: levels[key].dropna().unique().tolist() for key in levels},
        "versions": versions(),
        "cpu_seconds": round(sum(row["cpu_seconds"] for row in rows), 1),
        "grid_digest": _digest(keys),
        "rows_per_point": [len(group) for group in groups],
    }
    _results().mkdir(parents=True, exist_ok=True)
    for suffix, text in ((".csv", _csv(rows)), (".json", json.dumps(record) + "\n")):
        with atomic(_results() / f"{name}{suffix}") as path:
            path.write_text(text, encoding="utf-8")


def _difference(old: pd.DataFrame, new: pd.DataFrame, tolerance: float) -> str | None:
    if len(old) != len(new) or not set(new) <= set(old):
        return "its rows or columns differ"
    for column in (name for name in new if not name.endswith("seconds")):
        was, now = old[column].to_numpy(), new[column].to_numpy()
        a, b = (pd.to_numeric(values, errors="coerce").astype(float) for values in (was, now))
        close = (a == b) | np.isclose(a, b, rtol=0, atol=tolerance * np.fmax(1, np.abs(a)))
        same = close | (was.astype(str) == now.astype(str))
        if not same.all():
            return f"{column} was {was[~same][0]} and is now {now[~same][0]}"
    return None
