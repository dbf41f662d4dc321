import json
import math
from functools import cache, lru_cache

import numpy as np
import pytest

from grnbook import DataUnavailable
from grnbook.experiments import StaleResults, experiment, grid, interval

POINTS = grid(level=[1, 2], repeat=range(3))
SCALE = {"factor": 2}


def scaled(level):
    return SCALE["factor"] * level


@pytest.fixture
def world(tmp_path, monkeypatch):
    """An experiment whose behaviour a test can change without changing its code."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRNBOOK_RESULTS", str(tmp_path))
    monkeypatch.setenv("GRNBOOK_JOBS", "1")
    state = {"shift": 0.0, "calls": 0, "fail_at": None, "error": KeyboardInterrupt}

    def one_run(seed, level, repeat):
        state["calls"] += 1
        if state["calls"] == state["fail_at"]:
            raise state["error"]
        draw = np.random.default_rng(seed).random() + state["shift"]
        return [{"kind": "NA", "value": level * draw}, {"kind": "b", "value": np.nan}]

    def run(profile, points=POINTS, **changes):
        monkeypatch.setenv("GRNBOOK_PROFILE", profile)
        state.update({"calls": 0, "fail_at": None} | changes)
        return experiment("toy", points, one_run, seed_by=["repeat"], tolerance=0.01)

    return run, state


def test_quick_rechecks_a_few_rows_of_what_paper_stored(world, tmp_path):
    run, state = world
    table = run("paper")
    assert run("quick", shift=0.001).equals(table) and state["calls"] == 2
    values = table.query("kind == 'NA'")["value"].to_numpy()
    assert values[3:] == pytest.approx(2 * values[:3])  # paired by their seeds
    record = json.loads((tmp_path / "toy.json").read_text())
    assert record["parameters"]["level"] == [1, 2] and "numpy" in record["versions"]


def test_a_changed_result_or_grid_fails(world):
    run, _ = world
    run("paper")
    with pytest.raises(StaleResults, match="another grid"):
        run("quick", POINTS[:4])
    with pytest.raises(StaleResults, match="value was"):
        run("quick", shift=0.1)


def test_an_interrupted_sweep_resumes(world):
    run, state = world
    with pytest.raises(KeyboardInterrupt):
        run("paper", fail_at=5)
    assert len(run("paper")) == 12 and state["calls"] == 2


def test_a_changed_constant_is_not_resumed_from_old_rows(world, monkeypatch):
    def one_run(seed, level):
        return {"value": scaled(level)}

    monkeypatch.setenv("GRNBOOK_PROFILE", "paper")
    assert experiment("scaled", grid(level=[1, 2]), one_run)["value"].tolist() == [2, 4]
    monkeypatch.setitem(SCALE, "factor", 3)
    assert experiment("scaled", grid(level=[1, 2]), one_run)["value"].tolist() == [3, 6]


def test_workers_can_run_a_chapter_with_cached_functions(world, monkeypatch):
    @lru_cache(maxsize=1)
    def square(level):
        return level**2

    root = cache(math.sqrt)

    def one_run(seed, level):
        return {"value": square(level) + root(level)}

    monkeypatch.setenv("GRNBOOK_PROFILE", "paper")
    monkeypatch.setenv("GRNBOOK_JOBS", "2")
    assert experiment("cached", grid(level=[4, 9]), one_run)["value"].tolist() == [18, 84]


def test_unreachable_data_is_a_note_except_in_ci(world, monkeypatch):
    run, _ = world
    table = run("paper")
    monkeypatch.delenv("CI", raising=False)
    assert run("quick", fail_at=1, error=DataUnavailable("x")).equals(table)
    monkeypatch.setenv("CI", "true")
    with pytest.raises(DataUnavailable):
        run("quick", fail_at=1)


def test_interval_of_a_textbook_sample():
    assert interval([1, 2, 3]) == pytest.approx((2, 4.303 / np.sqrt(3)), abs=1e-3)
