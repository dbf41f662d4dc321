import numpy as np
import pandas as pd
import pytest

import grnbook
from grnbook.errors import InputError


def cascade(n_times=40, n_tracks=3, shared=False):
    """Effect is made at a saturating rate set by cause; the other genes are noise."""
    rng = np.random.default_rng(0)
    x = rng.random((n_times, 1 if shared else n_tracks, 4)) * np.ones((n_tracks, 1))
    for k in range(1, n_times):
        cause, effect = x[k - 1, :, 0], x[k - 1, :, 1]
        x[k, :, 1] = effect + cause**2 / (0.25 + cause**2) - 0.5 * effect
    x += 0.01 * rng.random(x.shape)
    cells = pd.DataFrame(x.reshape(-1, 4), columns=["cause", "effect", "c", "d"])
    return cells.assign(time=np.arange(n_times).repeat(n_tracks))


def infer(cells, tracked=False, **options):
    if tracked:
        cells, options["track"] = cells.assign(track=cells.groupby("time").cumcount()), "track"
    return grnbook.infer(cells, "nonlinear-odes", time="time", quiet=True, **options).weights


@pytest.mark.parametrize(
    "cells, tracked",
    [(cascade(), True), (cascade(n_tracks=9, shared=True), False), (cascade(80, 1), False)],
    ids=["tracks", "snapshots", "one bulk series"],
)
def test_planted_edge_has_its_direction(cells, tracked):
    weights = infer(cells, tracked, decay=0.5)
    assert weights.stack().idxmax() == ("cause", "effect")
    assert weights.loc["cause", "effect"] > 0.9


def test_planted_edge_is_found_with_estimated_decay():
    weights = infer(cascade(), True)
    assert weights.loc["cause", "effect"] > weights.loc["effect", "cause"]
    assert weights["effect"].idxmax() == "cause"


def test_units_and_threads_do_not_matter():
    cells = cascade(10)
    weights = infer(cells, n_jobs=1)
    np.testing.assert_allclose(infer(cells.assign(time=cells["time"] * 4096), n_jobs=2), weights)


def test_forbidden_regulator_leaves_its_share_to_the_others():
    forbidden = pd.DataFrame({"regulator": ["cause"], "target": ["effect"]})
    weights = infer(cascade(10), True, forbidden=forbidden)
    assert weights.loc["cause", "effect"] == 0
    assert weights["effect"].sum() == pytest.approx(1)


def test_two_snapshots_are_too_few():
    with pytest.raises(InputError, match="at least 3 time points.*have 2"):
        infer(cascade(2))


@pytest.mark.parametrize(
    "name, value", [("n_trees", 0), ("max_depth", 0), ("learning_rate", 0.0), ("decay", -1.0)]
)
def test_bad_options_are_named(name, value):
    with pytest.raises(InputError, match=name):
        infer(cascade(5), **{name: value})
