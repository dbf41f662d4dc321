"""TIGRESS: how often, and how early, least angle regression picks each regulator."""

import numpy as np
from numba import njit

from grnbook.errors import InputError, check_range
from grnbook.methods.columns import blocks, unit_columns
from grnbook.methods.problem import Fit, Floats, Ints, Problem, Spec


def tigress(problem: Problem, *, n_splits: int = 100, n_steps: int = 5, alpha: float = 0.2) -> Fit:
    r"""Weigh edges by stability selection with least angle regression (Haury et al. 2012).

    .. math:: W_{ij} = \frac{1}{L} \sum_{l=1}^{L} F_{ij}(l)

    :math:`F_{ij}(l)` is the share of runs in which regulator :math:`i` is among the first
    :math:`l` chosen for target :math:`j`. A run sees half of the cells, and standardised
    regulators scaled by random factors. Targets share these draws, and so one Gram matrix a run.

    Parameters
    ----------
    n_splits
        Random halvings of the cells. Each gives two runs.
    n_steps
        :math:`L`, the regulators chosen in a run; at most one fewer than there are.
    alpha
        The random factors are uniform between this and 1.
    """
    check_range(1, n_splits=n_splits, n_steps=n_steps)
    check_range(0, 1, strict=True, alpha=alpha)
    x = np.ascontiguousarray(unit_columns(problem.x.columns(problem.regulators)))
    n_cells, n_regulators = x.shape
    if n_cells < 4:
        raise InputError(f"tigress halves the cells, so it needs 4 or more, not {n_cells}.")
    n_steps = min(n_steps, max(n_regulators - 1, 1))
    points, whole_gram = np.zeros((len(problem.targets), n_regulators)), x.T @ x
    for block in blocks(len(problem.targets), n_cells):
        targets = problem.targets[block]
        same = problem.symmetric and len(targets) == n_regulators
        y = x if same else np.ascontiguousarray(unit_columns(problem.y.columns(targets)))
        own = np.where(
            np.isin(targets, problem.regulators), problem.regulators.searchsorted(targets), -1
        )
        whole_cross, rng = y.T @ x, np.random.default_rng(problem.seed)
        for _ in range(n_splits):
            half = rng.permutation(n_cells)[: n_cells // 2]
            factors = rng.uniform(alpha, 1, size=(n_regulators,))
            x_half, y_half = x[half], y[half]
            gram, x_sum, y_sum = x_half.T @ x_half, x_half.sum(axis=0), y_half.sum(axis=0)
            cross = gram if same else y_half.T @ x_half
            # The other half's products are the remainder; its sums differ only in sign.
            other = whole_gram - gram, whole_cross - cross, n_cells - len(half)
            for g, c, size in (gram, cross, len(half)), other:
                _add_lars_points(g, c, x_sum, y_sum, size, factors, own, n_steps, points[block])
    return Fit(points.T / (2 * n_splits * n_steps))


@njit(cache=True, nogil=True, error_model="numpy")
def _add_lars_points(
    gram: Floats,
    cross: Floats,
    x_sum: Floats,
    y_sum: Floats,
    n_cells: int,
    factors: Floats,
    own: Ints,
    n_steps: int,
    points: Floats,
) -> None:
    """Give each target's first regulator ``n_steps`` points, its second one fewer, and so on."""
    n = len(gram)
    correlation, slope, speed, free = np.empty(n), np.empty(n), np.empty(n), np.empty(n, np.bool_)
    cholesky, x_mean = np.empty((n_steps, n)), x_sum / n_cells
    for target in range(len(cross)):
        for k in range(n):
            correlation[k] = (cross[target, k] - y_sum[target] * x_mean[k]) * factors[k]
            slope[k], free[k] = 0, k != own[target]
            speed[k] = abs(correlation[k]) * free[k]
        new = speed.argmax()
        level = speed[new]  # the correlation with the residual that all chosen regulators share
        for step in range(n_steps):
            if level < 1e-10:  # nothing is left to explain
                break
            points[target, new] += n_steps - step
            if step == n_steps - 1:
                break
            free[new], row = False, cholesky[step]
            for k in range(n):
                row[k] = (gram[new, k] - x_sum[new] * x_mean[k]) * factors[new] * factors[k]
            for earlier in range(step):
                overlap = cholesky[earlier, new]
                for k in range(n):
                    row[k] -= overlap * cholesky[earlier, k]
            if row[new] < 1e-14:  # a combination of those already chosen
                break
            scale = 1 / np.sqrt(row[new])
            turn = (np.sign(correlation[new]) - slope[new]) * scale
            for k in range(n):  # speed is one over the distance at which k draws level
                row[k] *= scale
                slope[k] += turn * row[k]
                up = (1 - slope[k]) / (level - correlation[k])
                down = (1 + slope[k]) / (level + correlation[k])
                speed[k] = max(up, down) if free[k] else 0.0
            new = speed.argmax()
            distance = min(1 / speed[new], level)
            level -= distance
            for k in range(n):
                correlation[k] -= distance * slope[k]


SPEC = Spec(tigress, takes=("layers",), max_genes=5000)
