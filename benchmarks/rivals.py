"""SINCERITIES and NonlinearODEs.

SINCERITIES and NonlinearODEs beside plain versions from SciPy, scikit-learn and XGBoost.
Both sides get the same simulated time course of 11 times, and ours is timed through `infer`.
Plain SINCERITIES calls `ks_2samp` once, fits a `RidgeCV` for each target (or `ElasticNetCV`, held
to non-negative coefficients, over the same nine penalties and leave-one-out folds) and inverts the
Spearman correlations. Plain NonlinearODEs fits a default `XGBRegressor` for each target on one
thread. Beyond 2,000 pairs of successive samples ours calls XGBoost too, and gains nothing.
"""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from harness import Row, cpu_seconds
from scipy import stats
from sklearn.linear_model import ElasticNetCV, RidgeCV
from sklearn.model_selection import LeaveOneOut
from xgboost import XGBRegressor

import grnbook
from grnbook.methods.dyngenie3 import decay_rates, transitions
from grnbook.methods.sincerities import PENALTIES, PLAIN_PENALTIES
from grnbook.simulate.sinc_model import TIMES, random_network, sinc_array


def plain_sincerities(x: np.ndarray, nonnegative: bool) -> np.ndarray:
    d = stats.ks_2samp(x[:-1], x[1:], axis=1, method="asymp").statistic / np.diff(TIMES)[:, None]
    model = RidgeCV(PLAIN_PENALTIES)
    if nonnegative:
        alphas = PENALTIES * np.mean(d[:-1] ** 2)
        model = ElasticNetCV(
            l1_ratio=1e-9, alphas=alphas, cv=LeaveOneOut(), positive=True, fit_intercept=False
        )
    with warnings.catch_warnings(action="ignore"):
        strength = np.column_stack([model.fit(d[:-1], y).coef_ for y in d[1:].T])
    return np.abs(strength) * -np.sign(np.linalg.inv(stats.spearmanr(np.vstack(x)).statistic))


def plain_nonlinear_odes(x: np.ndarray, tracked: bool) -> np.ndarray:
    if not tracked:
        x = np.stack([half.mean(axis=1) for half in np.array_split(x, 2, axis=1)], axis=1)
    values, time, track = np.vstack(x), TIMES.repeat(x.shape[1]), np.tile(range(x.shape[1]), len(x))
    earlier, later = transitions(time, track)
    made = (values[later] - values[earlier]) / (time[later] - time[earlier])[:, None]
    made += decay_rates(values, time, track) * values[earlier]
    weights = np.zeros((x.shape[2],) * 2)
    for j, others in enumerate(~np.eye(len(weights), dtype=bool)):
        model = XGBRegressor(n_jobs=1).fit(values[earlier][:, others], made[:, j])
        weights[others, j] = model.feature_importances_
    return weights


def time_course(n_genes: int, n_cells: int) -> tuple[np.ndarray, pd.DataFrame, str]:
    x = sinc_array(random_network(n_genes), n_cells, seed=0, tracked=True)
    cells = pd.DataFrame(np.vstack(x)).add_prefix("G").assign(time=TIMES.repeat(n_cells))
    return x, cells, f"SINC, {n_genes} genes, {n_cells} cells a time"


def run() -> Iterator[Row]:
    infer = partial(grnbook.infer, time="time", n_jobs=1, quiet=True)
    for n_genes in (20, 200):
        x, cells, data = time_course(n_genes, 100)
        for nonnegative, task in ((True, "sincerities"), (False, "sincerities, plain ridge")):
            ours = cpu_seconds(partial(infer, cells, "sincerities", nonnegative=nonnegative))
            theirs = cpu_seconds(partial(plain_sincerities, x, nonnegative), 2)
            yield Row(task, data, "s", ours, "SciPy and scikit-learn", theirs)
    for n_genes, n_cells, tracked in (
        (20, 100, False),
        (100, 100, False),
        (20, 20, True),
        (20, 100, True),
    ):
        x, cells, data = time_course(n_genes, n_cells)
        options = {"track": "track"} if tracked else {}
        cells = cells.assign(**dict.fromkeys(options, np.tile(range(n_cells), len(x))))
        ours = cpu_seconds(partial(infer, cells, "nonlinear-odes", **options), 2)
        theirs = cpu_seconds(partial(plain_nonlinear_odes, x, tracked), 2)
        yield Row("nonlinear-odes", data + ", tracked" * tracked, "s", ours, "XGBRegressor", theirs)
