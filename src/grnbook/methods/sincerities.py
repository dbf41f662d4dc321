"""SINCERITIES: a gene that changes now is a candidate cause of one that changes next."""

import numpy as np
from scipy import optimize, stats

from grnbook.errors import InputError
from grnbook.methods.columns import blocks, unit_columns
from grnbook.methods.problem import Fit, Floats, Ints, Problem, Spec

PENALTIES = np.logspace(2, -2, 9)  # in units of a predictor's mean sum of squares
PLAIN_PENALTIES = np.logspace(-6, 6, 121)


def sincerities(problem: Problem, *, nonnegative: bool = True) -> Fit:
    r"""Regress each gene's change of distribution on the regulators' previous changes.

    .. math:: D_{k+1,j} \approx \sum_i D_{ki} |W_{ij}|

    :math:`D_{kj}` is the Kolmogorov-Smirnov distance between gene :math:`j` at times :math:`t_k`
    and :math:`t_{k+1}`, over :math:`t_{k+1} - t_k`. Leave-one-out error picks each target's ridge
    penalty, and Spearman partial correlation gives the signs (Papili Gao et al. 2018,
    doi:10.1093/bioinformatics/btx575). It needs five time points or more.

    Parameters
    ----------
    nonnegative
        Allow no negative coefficient, as the method's authors do. If false, use plain ridge
        regression with an intercept, as the comparison in Wang et al. (2024) does.
    """
    times, snapshots = problem.snapshots()
    if len(times) < 5:
        raise InputError(
            f"sincerities needs at least 5 time points to choose its penalty, but the data have "
            f"{len(times)}. wendy needs only 2."
        )
    if min(map(len, snapshots)) < 2:
        raise InputError(
            "sincerities compares distributions, but some time points hold a single cell. "
            "Bin the times, or use nonlinear-odes for a bulk series."
        )
    d = ks_distances(snapshots) / np.diff(times)[:, None]
    regress = nonnegative_ridge if nonnegative else ridge
    x, y = d[:-1, problem.regulators], d[1:, problem.targets]
    parts = blocks(y.shape[1], len(PLAIN_PENALTIES) * x.size)
    strength = np.hstack([regress(x, y[:, block]) for block in parts])
    signs = partial_signs(np.vstack(snapshots), problem.regulators)[:, problem.targets]
    return Fit(np.abs(strength) * signs)


def ks_distances(snapshots: list[Floats]) -> Floats:
    """Return intervals × genes Kolmogorov-Smirnov distances between neighbouring snapshots."""
    distances = []
    for before, after in zip(snapshots, snapshots[1:], strict=False):
        pooled = np.ascontiguousarray(np.vstack([before, after]).T)
        # Whole-number steps keep the running difference of the two distribution functions exact.
        gap = np.where(pooled.argsort() < len(before), len(after), -len(before)).cumsum(axis=1)
        ends_tie = np.diff(np.sort(pooled)) > 0
        distances.append(np.abs(gap[:, :-1] * ends_tie).max(axis=1) / (len(before) * len(after)))
    return np.array(distances)


def ridge(x: Floats, y: Floats) -> Floats:
    """Fit every column of ``y`` at its best leave-one-out penalty, all from one SVD."""
    x, y = x - x.mean(axis=0), y - y.mean(axis=0)
    u, s, vt = np.linalg.svd(x, full_matrices=False)
    # Working with I - H in a basis of the centred space avoids cancellation at small penalties.
    basis = np.linalg.qr(np.column_stack([np.ones(len(x)), u]), mode="complete")[0][:, 1:]
    spectrum = np.pad(s, (0, len(x)))[: len(x) - 1] ** 2
    left = PLAIN_PENALTIES[:, None] / (spectrum + PLAIN_PENALTIES[:, None])
    residuals = (basis * left[:, None]) @ (basis.T @ y)
    errors = ((residuals / (left @ basis.T**2)[..., None]) ** 2).sum(axis=1)
    return vt.T @ (s[:, None] / (s[:, None] ** 2 + PLAIN_PENALTIES[_best(errors)]) * (u.T @ y))


def nonnegative_ridge(x: Floats, y: Floats) -> Floats:
    """Fit every column of ``y`` at its best leave-one-out penalty, with no negative coefficient."""
    penalties = PENALTIES * len(x) * (np.mean(x**2) or 1.0)
    every_y, every_penalty = np.tile(y, len(penalties)), penalties.repeat(y.shape[1])
    errors = np.zeros(len(every_penalty))
    for out, kept in enumerate(~np.eye(len(x), dtype=bool)):
        errors += (every_y[out] - x[out] @ constrained(x[kept], every_y[kept], every_penalty)) ** 2
    return constrained(x, y, penalties[_best(errors.reshape(len(penalties), -1))])


def _best(errors: Floats) -> Ints:
    """Pick the first penalty of least error, so that rounding does not settle a tie."""
    return (errors <= errors.min(axis=0) * (1 + 1e-9)).argmax(axis=0)


def constrained(x: Floats, y: Floats, penalties: Floats) -> Floats:
    """Minimise |y - xw|² + penalty |w|² over w ≥ 0, with a penalty for each column of ``y``.

    Given the support of w, the dual is one linear system as small as the number of samples.
    The support is guessed from the last solution until it holds.
    """
    outer = (x[:, None] * x).reshape(-1, x.shape[1]).T
    w, unsettled = y.T @ x, np.arange(len(penalties))
    for _ in range(12):
        support = w[unsettled] > 0
        gram = (support.astype(float) @ outer).reshape(-1, len(x), len(x))
        gram += penalties[unsettled, None, None] * np.eye(len(x))
        w[unsettled] = guess = np.linalg.solve(gram, y.T[unsettled, :, None])[..., 0] @ x
        if not len(unsettled := unsettled[((guess > 0) != support).any(axis=1)]):
            break
    for k in unsettled:  # the guesses can cycle, though rarely
        stacked = np.vstack([x, np.sqrt(penalties[k]) * np.eye(x.shape[1])])
        w[k] = optimize.nnls(stacked, np.pad(y[:, k], (0, x.shape[1])))[0]
    return np.maximum(w, 0).T


def partial_signs(cells: Floats, regulators: Ints) -> Floats:
    """Return regulators × genes signs of rank correlation, given the other regulators."""
    ranks = unit_columns(stats.rankdata(cells, axis=0))
    correlation = ranks[:, regulators].T @ ranks
    # The small ridge keeps the inverse defined when there are fewer cells than regulators.
    precision = np.linalg.inv(correlation[:, regulators] + 1e-8 * np.eye(len(regulators)))
    slopes = precision @ correlation
    slopes[:, regulators] = -precision
    return np.where(slopes < 0, -1.0, 1.0)


SPEC = Spec(sincerities, needs=("time",), max_genes=5000)
