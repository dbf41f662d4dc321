"""XGBoost's gain importances, computed here for the short tables that time series make.

On those, XGBoost spends most of its time setting up each tree. Gradients and gains are rounded to
single precision as it rounds them, so that the same cuts tie and the first column wins.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from grnbook.methods.compiled import inlined
from grnbook.methods.problem import Floats

LEAST_GAIN = np.float32(1e-6)
EXACT_ROWS = 2000  # beyond this, XGBoost's 256 bins are faster than trying every cut


def boosted_gains(
    x: Floats, y: Floats, n_trees: int = 100, learning_rate: float = 0.3, max_depth: int = 6
) -> Floats:
    """Return each column's mean gain per split, scaled to sum to 1, as ``XGBRegressor`` does."""
    if len(x) > EXACT_ROWS:
        from xgboost import XGBRegressor  # slow to import

        options = {"n_estimators": n_trees, "learning_rate": learning_rate, "max_depth": max_depth}
        return XGBRegressor(n_jobs=1, **options).fit(x, y).feature_importances_.astype(float)
    columns = np.ascontiguousarray(x.T, np.float32)
    rows = np.argsort(-columns, axis=1, kind="stable").astype(np.uint32)
    gains = _boost(columns, rows, y.astype(np.float32), n_trees, float(learning_rate), max_depth)
    return gains / (gains.sum() or 1.0)


@inlined
def _worth(gradient: float, n_rows: int) -> Any:
    """The loss that one leaf removes, under a ridge penalty of 1."""
    return np.float32(gradient * gradient) / np.float32(n_rows + 1)


@inlined
def _best_cut(values: Any, rows: Any, gradient: Any, total: float, whole: Any) -> tuple[Any, int]:
    """Return the best gain among ``rows``, whose values fall, and how many lie above its cut."""
    best, n_above, above, last = np.float32(0), 0, 0.0, values[rows[0]]
    for k in range(1, len(rows)):
        above += gradient[rows[k - 1]]
        gain = _worth(above, k) + _worth(total - above, len(rows) - k) - whole
        value = values[rows[k]]
        if gain > best and value != last:
            best, n_above = gain, k
        last = value
    return best, n_above


@njit(cache=True, nogil=True, error_model="numpy")
def _boost(
    columns: NDArray[np.float32],
    sorted_rows: NDArray[np.uint32],
    y: NDArray[np.float32],
    n_trees: int,
    rate: float,
    depth: int,
) -> Floats:
    n_columns, n_rows = columns.shape
    gains, n_splits = np.zeros(n_columns), np.zeros(n_columns)
    fitted = np.full(n_rows, np.float32(y.astype(np.float64).mean()))
    is_above, below = np.zeros(n_rows, np.uint8), np.empty(n_rows, np.uint32)
    for _ in range(n_trees):
        # A node is one range of every column's rows, and a split keeps both parts in order.
        rows, gradient, nodes = sorted_rows.copy(), fitted - y, [(0, n_rows, depth)]
        while nodes:
            start, end, levels_left = nodes.pop()
            total = 0.0
            for row in rows[0, start:end]:
                total += gradient[row]
            best, winner, n_above, whole = LEAST_GAIN, -1, 0, _worth(total, end - start)
            for c in range(n_columns if levels_left and end - start > 1 else 0):
                gain, k = _best_cut(columns[c], rows[c, start:end], gradient, total, whole)
                if gain > best:
                    best, winner, n_above = gain, c, k
            if winner < 0:
                for row in rows[0, start:end]:
                    fitted[row] += np.float32(-total / (end - start + 1)) * np.float32(rate)
                continue
            gains[winner] += best
            n_splits[winner] += 1
            for k in range(start, end):
                is_above[rows[winner, k]] = k < start + n_above
            for c in range(n_columns if levels_left > 1 else 1):
                own, n_high, n_low = rows[c, start:end], np.uint32(0), np.uint32(0)
                for row in own:
                    own[n_high] = below[n_low] = row
                    n_high, n_low = n_high + is_above[row], n_low + (is_above[row] ^ np.uint8(1))
                for k in range(n_low):
                    own[n_above + k] = below[k]
            nodes.append((start, start + n_above, levels_left - 1))
            nodes.append((start + n_above, end, levels_left - 1))
    return gains / np.maximum(n_splits, 1)
