"""NonlinearODEs: boosted trees learn each gene's rate of synthesis from bulk time series."""

import numpy as np

from grnbook.errors import InputError, check_range
from grnbook.methods.dyngenie3 import decay_rates, transitions
from grnbook.methods.gain_boosting import boosted_gains
from grnbook.methods.problem import Floats, PerTarget, Problem, Spec


def nonlinear_odes(
    problem: Problem,
    *,
    n_trees: int = 100,
    learning_rate: float = 0.3,
    max_depth: int = 6,
    decay: float | None = None,
) -> PerTarget:
    r"""Weigh each regulator by its mean gain in XGBoost's model of the target's synthesis.

    .. math:: \Delta x_j / \Delta t + \gamma_j x_j \approx f_j(x_{-j})

    Each track is one series (Ma et al. 2020, Bioinformatics 36: 4885). Without tracks, the cells
    of each time are dealt at random into halves, whose means make two series.

    Parameters
    ----------
    n_trees
        The most rounds of boosting per target.
    learning_rate
        The share of each tree's prediction that is kept.
    max_depth
        The depth of each tree.
    decay
        One decay rate for all genes, per unit of time. By default each gene's is estimated.
    """
    check_range(1, n_trees=n_trees, max_depth=max_depth)
    check_range(0, 1, strict=True, learning_rate=learning_rate)
    check_range(0, decay=decay)
    if problem.track is None:
        times, snapshots = problem.snapshots()
        if len(times) < 3:
            raise InputError(
                f"nonlinear-odes needs at least 3 time points, but the data have {len(times)}. "
                "wendy needs only 2."
            )
        rng, n_series = np.random.default_rng(problem.seed), min(2, *map(len, snapshots))
        halves = [np.array_split(rng.permutation(cells), n_series) for cells in snapshots]
        x = np.array([half.mean(axis=0) for pair in halves for half in pair])
        time, track = times.repeat(n_series), np.tile(np.arange(n_series), len(times))
    else:
        x, time, track = problem.x.columns(), np.asarray(problem.time), problem.track
    earlier, later = transitions(time, track)
    rates = decay_rates(x, time, track) if decay is None else decay
    made = (x[later] - x[earlier]) / (time[later] - time[earlier])[:, None] + rates * x[earlier]
    state = x[np.ix_(earlier, problem.regulators)]

    def weights(target: int) -> Floats:
        allowed, result = problem.predictors(target), np.zeros(len(problem.regulators))
        if len(allowed) and np.ptp(y := made[:, target]) > 0:
            # XGBoost ignores gains below 1e-6, so an unscaled response would make units matter.
            y = (y - y.mean()) / y.std()
            result[allowed] = boosted_gains(state[:, allowed], y, n_trees, learning_rate, max_depth)
        return result

    return weights


SPEC = Spec(nonlinear_odes, needs=("time",), takes=("track", "forbidden"), joint=True)
