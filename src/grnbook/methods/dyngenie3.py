"""dynGENIE3: GENIE3 for cells that are followed over time."""

from typing import Literal

import numpy as np

from grnbook.errors import InputError, check_range
from grnbook.methods.problem import Floats, Ints, PerTarget, Problem, Spec
from grnbook.methods.ranks import encode
from grnbook.methods.trees import forest_importances

_LOWEST_LEVEL = 1e-6  # The published guard against the logarithm of zero.


def dyngenie3(
    problem: Problem,
    *,
    n_trees: int = 1000,
    forest: Literal["random", "extra"] = "random",
    max_features: float | None = None,
    decay: float | None = None,
) -> PerTarget:
    r"""Weigh each regulator by how well it predicts the rate at which the target is made.

    With :math:`dx_j/dt = f_j(x) - \gamma_j x_j`, a forest learns :math:`f_j` by predicting
    :math:`\Delta x_j / \Delta t + \gamma_j x_j` from the earlier state of each step along a track.
    A regulator may predict itself; the weights of the others are scaled to sum to 1.

    Parameters
    ----------
    n_trees
        Trees per target.
    forest
        ``random`` for a random forest, ``extra`` for extra trees.
    max_features
        The fraction of the regulators to try at each node; by default, their number's square root.
    decay
        One decay rate for all genes, per unit of time. By default each gene's is estimated.

    References
    ----------
    Huynh-Thu and Geurts (2018), Scientific Reports 8: 3384.
    """
    check_range(0, decay=decay)
    time, track = np.asarray(problem.time), np.asarray(problem.track)
    earlier, later = transitions(time, track)
    ranks = encode(problem.x, problem.regulators, earlier)
    floor = min(problem.x.column(gene).min() for gene in range(problem.x.shape[1]))

    def weights(target: int) -> Floats:
        x = problem.y.column(target)
        rate = decay_rates(x[:, None], time, track, floor)[0] if decay is None else decay
        importance = forest_importances(
            ranks,
            (x[later] - x[earlier]) / (time[later] - time[earlier]) + rate * x[earlier],
            problem.predictors(target, keep_self=True),
            seed=int(problem.gene_seeds[target]),
            n_trees=n_trees,
            forest=forest,
            max_features=max_features,
        )
        importance[problem.regulators == target] = 0
        return importance / (importance.sum() or 1.0)

    return weights


def transitions(time: Floats, track: Ints) -> tuple[Ints, Ints]:
    """Return the earlier and the later row of each step along a track."""
    rows = np.lexsort((time, track))
    steps = np.flatnonzero(np.diff(track[rows]) == 0)
    earlier, later = rows[steps], rows[steps + 1]
    if len(repeated := time[earlier][time[earlier] == time[later]]):
        raise InputError(
            f"A track has two rows at time {repeated[0]:g}. "
            "track must name a column that tells every followed cell from the others."
        )
    if len(steps) < 2:
        raise InputError(
            f"The tracks hold {len(steps)} steps from one time to the next; 2 are the least. "
            "Follow the same cells over several time points, or use wendy or sincerities, "
            "which take different cells at each time."
        )
    return earlier, later


def decay_rates(values: Floats, time: Floats, track: Ints, floor: float | None = None) -> Floats:
    """Return each column's fastest decay, over tracks, from its highest value to its lowest.

    Decay is exponential, towards ``floor``: by default the least of all values.
    """
    rows = np.lexsort((time, track))
    level = np.maximum(values[rows] - (values.min() if floor is None else floor), _LOWEST_LEVEL)
    _, starts, which = np.unique(track[rows], return_index=True, return_inverse=True)

    def extreme(pick: np.ufunc) -> tuple[Floats, Floats]:
        peak = pick.reduceat(level, starts)
        when = np.where(level == peak[which], time[rows, None], np.inf)
        return np.log(peak), np.minimum.reduceat(when, starts)

    (high, high_time), (low, low_time) = extreme(np.maximum), extreme(np.minimum)
    return ((high - low) / np.where(high > low, np.abs(high_time - low_time), 1)).max(axis=0)


SPEC = Spec(dyngenie3, needs=("time", "track"), takes=("forbidden",), joint=True, streams=True)
