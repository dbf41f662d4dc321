import numpy as np
import pytest
from xgboost import XGBRegressor

from grnbook.methods.gain_boosting import EXACT_ROWS, boosted_gains


def table(shape, decimals=9, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=shape).round(decimals)
    return x, x[:, 0] * np.tanh(x[:, -1]) + rng.normal(size=len(x))


@pytest.mark.parametrize("decimals", [0, 9], ids=["tied", "distinct"])
@pytest.mark.parametrize("shape", [(2, 5), (7, 40), (18, 9), (60, 20), (300, 3), (30, 1)])
def test_gains_are_xgboosts(shape, decimals):
    x, y = table(shape, decimals)
    expected = XGBRegressor(n_jobs=1, tree_method="exact").fit(x, y).feature_importances_
    np.testing.assert_allclose(boosted_gains(x, y), expected, atol=1e-5)


@pytest.mark.parametrize("shape", [(2, 5), (18, 9), (60, 20)])
def test_gains_match_a_default_xgbregressor_on_short_tables(shape):
    rng = np.random.default_rng(1)
    x = rng.random(shape)
    y = x[:, 1] + rng.random(len(x))
    expected = XGBRegressor(n_jobs=1).fit(x, y).feature_importances_
    np.testing.assert_allclose(boosted_gains(x, y), expected, atol=2e-3)


@pytest.mark.parametrize("n_rows, method", [(50, "exact"), (EXACT_ROWS + 1, "hist")])
@pytest.mark.parametrize("n_trees, rate, depth", [(1, 1.0, 1), (7, 0.05, 2), (20, 0.8, 12)])
def test_options_mean_what_they_do_in_xgboost(n_rows, method, n_trees, rate, depth):
    x, y = table((n_rows, 6), seed=1)
    options = {"n_estimators": n_trees, "learning_rate": rate, "max_depth": depth}
    expected = XGBRegressor(n_jobs=1, tree_method=method, **options).fit(x, y).feature_importances_
    np.testing.assert_allclose(boosted_gains(x, y, n_trees, rate, depth), expected, atol=1e-5)


def test_nothing_to_split_gives_no_gain():
    x, y = table((10, 3))
    assert not boosted_gains(np.ones_like(x), y).any()
    assert not boosted_gains(x, np.ones_like(y)).any()
