"""WENDY: a network from the change in covariance between snapshots."""

import warnings
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
from scipy import optimize

from grnbook.errors import ConvergenceWarning, InputError, check_range
from grnbook.methods.graphical_lasso import (
    N_FOLDS,
    Gaussian,
    covariance,
    graphical_lasso,
    graphical_lasso_cv,
)
from grnbook.methods.problem import Bools, Fit, Floats, Problem, Spec

PENALTY = 10.0
PERSISTENCE = 0.5  # the share of its own deviation that a gene is presumed to keep over a gap
MAX_ITERATIONS = 2000
MAX_DENSE_UNKNOWNS = 10_000  # BFGS holds the square of this many numbers: 800 MB
USE_DEFAULT = "The default procedure (published=False) has no such limit."


def objective(
    values: Floats, k0: Floats, k1: Floats, free: Bools, start: Floats, ridge: float
) -> tuple[float, Floats]:
    """Return Eq. 10 and its gradient, where I + tA is ``start`` plus ``values`` at ``free``."""
    b = start.copy()
    b[free] += values
    k0_b = k0 @ b
    residual = b.T @ k0_b - k1
    residual.flat[:: len(b) + 1] = 0
    pull = ridge * values
    value = float(np.vdot(residual, residual) + pull @ values) / 2
    return value, 2 * (k0_b @ residual)[free] + pull


def _bfgs(function: Callable[[Floats], tuple[float, Floats]], size: int) -> tuple[Floats, bool]:
    """Take the steps of SciPy's BFGS from zero, at quadratic instead of cubic cost a step."""
    # Private, but the public line search takes other steps and ends at another minimum.
    from scipy.optimize._linesearch import line_search_wolfe1

    x, inverse = np.zeros(size), optimize.BFGS(init_scale=1.0, min_curvature=0.0)
    inverse.initialize(size, "inv_hess")
    value, gradient = function(x)
    earlier = value + np.linalg.norm(gradient) / 2
    for _ in range(200 * size):
        if np.abs(gradient).max() <= 1e-5:
            return x, True
        direction = -inverse.dot(gradient)
        step, _, _, value, earlier, new_gradient = line_search_wolfe1(
            lambda z: function(z)[0],
            lambda z: function(z)[1],
            *(x, direction, gradient, value, earlier),
            amin=1e-100,
            amax=1e100,
        )
        if step is None:
            break
        inverse.update(step * direction, new_gradient - gradient)
        x, gradient = x + step * direction, new_gradient
    return x, False


def _published_snapshot(x: Floats) -> Gaussian:
    """Cross-validate on unscaled values, round the precision and invert it."""
    if (np.ptp(x, axis=0) == 0).any():
        raise InputError(f"published=True needs every gene to vary at every time. {USE_DEFAULT}")
    try:
        estimate = graphical_lasso_cv(x)
        precision = estimate.precision.round(3)
        k = np.linalg.inv(precision).astype(float)
        return estimate._replace(covariance=k, precision=precision)
    except (FloatingPointError, np.linalg.LinAlgError) as error:
        raise InputError(
            "published=True found a singular precision matrix: the values are too large for its "
            f"rounding to three decimals, or the cells too few. {USE_DEFAULT}"
        ) from error


def _published_pair(
    first: Gaussian, second: Gaussian, allowed: Bools, penalty: float
) -> tuple[Floats, bool]:
    free = allowed & ((first.precision != 0) | (second.precision != 0))
    identity = np.eye(len(free))
    if (size := int(free.sum())) > MAX_DENSE_UNKNOWNS:
        raise InputError(
            f"published=True fits at most {MAX_DENSE_UNKNOWNS:,} edges, not {size:,}. {USE_DEFAULT}"
        )
    k0, k1 = first.covariance, second.covariance
    a = np.zeros_like(identity)
    a[free], converged = _bfgs(
        partial(objective, k0=k0, k1=k1, free=free, start=identity, ridge=penalty), size
    )
    return a.round(3), converged


def _default_snapshot(x: Floats, alpha: float | None) -> Gaussian:
    """Estimate from correlations: the covariance has the data's units, the precision none."""
    (m, n), s = x.shape, covariance(x - x[0])  # the shift makes a constant gene exactly zero
    spread = np.sqrt(s.diagonal())
    scale = np.outer(spread, spread)
    correlation = np.divide(s, scale, out=np.eye(n), where=scale > 0)
    estimate = graphical_lasso(correlation, alpha or float(np.sqrt(np.log(n) / m)))
    return estimate._replace(covariance=estimate.covariance * scale)


def _default_pair(
    first: Gaussian, second: Gaussian, allowed: Bools, penalty: float
) -> tuple[Floats, bool]:
    # The margin keeps rounding from deciding an entry that the lasso only just sets to zero.
    free = allowed & (np.abs(first.precision) + np.abs(second.precision) > 1e-7)
    pooled = np.sqrt((first.covariance.diagonal() + second.covariance.diagonal()) / 2)
    pooled[pooled == 0] = 1
    k0, k1 = (snapshot.covariance / np.outer(pooled, pooled) for snapshot in (first, second))
    result = optimize.minimize(
        objective,
        np.zeros(free.sum()),
        args=(k0, k1, free, PERSISTENCE * np.eye(len(free)), penalty),
        jac=True,
        method="L-BFGS-B",
        options={"ftol": 0, "gtol": 1e-8, "maxiter": MAX_ITERATIONS},
    )
    a = np.zeros_like(k0)
    a[free] = result.x
    # A line search that stalls at the rounding error of the objective has converged.
    return a, bool(np.abs(result.jac).max() <= 1e-5 * np.sqrt(1 + result.fun))


def _check(cells: list[int], published: bool, penalty: float | None, alpha: float | None) -> None:
    if len(cells) < 2:
        raise InputError(
            "wendy compares time points, and the data have only one: give two or more."
        )
    if min(cells) < (fewest := N_FOLDS if published else 3):
        raise InputError(
            f"wendy needs at least {fewest} cells at every time, and one time has {min(cells)}. "
            "Drop such times, or bin them if time is continuous."
        )
    check_range(0, penalty=penalty)
    check_range(0, 1, strict=True, alpha=alpha)
    if published and alpha is not None:
        raise InputError("published=True chooses its own alpha. Leave alpha out.")


def wendy_pairs(
    snapshots: list[Floats] | Floats,
    *,
    published: bool = False,
    penalty: float | None = None,
    alpha: float | None = None,
    forbidden: Bools | None = None,
) -> list[Floats]:
    """Fit each neighbouring pair of cells × genes arrays; return each tA with a zero diagonal."""
    _check([len(x) for x in snapshots], published, penalty, alpha)
    between = ~np.eye(snapshots[0].shape[1], dtype=bool)
    allowed = np.ones_like(between) if forbidden is None else ~(forbidden & between)
    estimate = _published_snapshot if published else partial(_default_snapshot, alpha=alpha)
    solve = _published_pair if published else _default_pair
    if penalty is None:
        penalty = 0.0 if published else PENALTY
    fits = []
    for number, (first, second) in enumerate(pairwise(estimate(x) for x in snapshots), 1):
        a, converged = solve(first, second, allowed, penalty)
        fits.append(np.where(between, a, 0))
        if not (first.converged and second.converged and converged):
            step, cure = ("optimiser", "penalty") if not converged else ("graphical lasso", "alpha")
            warnings.warn(
                f"wendy's {step} did not converge for pair {number} of times. "
                f"Try {'published=False' if published else f'a larger {cure}'}.",
                ConvergenceWarning,
                stacklevel=2,
            )
    return fits


def wendy_pair(x0: Floats, x1: Floats, *, published: bool = False) -> Floats:
    """Fit one pair of snapshots with the standard settings."""
    return wendy_pairs([x0, x1], published=published)[0]


def combine(fits: list[Floats]) -> Floats:
    """Average the sizes, so that a change of sign cannot cancel an edge; take the sum's sign."""
    return np.copysign(sum(map(np.abs, fits)), sum(fits)) / len(fits)


def wendy(
    problem: Problem,
    *,
    published: bool = False,
    penalty: float | None = None,
    alpha: float | None = None,
) -> Fit:
    r"""Infer a signed network from covariance dynamics (Wang et al. 2024, Algorithm 1).

    For each neighbouring pair of times, with :math:`B = I + tA`, minimise

    .. math:: \tfrac12 \sum_{i \ne j} [K(t) - B^\top K(0) B]_{ij}^2
        + \tfrac\lambda2 \lVert B - B_0 \rVert^2

    over the entries that are not forbidden and that the graphical lasso links at either time.
    Genes left out of ``regulators`` are forbidden to regulate. By default each gene is measured
    in its pooled standard deviation and :math:`B_0 = I/2`, so the weights have no units; they
    rank edges and are not rates. The pairs' fits are in ``parts``, keyed by their two times. An
    edge's weight is its mean size over the pairs, with the sign of its sum.

    Parameters
    ----------
    published
        Follow the authors' procedure: unscaled values, a cross-validated graphical lasso, rounding
        to three decimals, and BFGS from B = I. Its result depends on units and on cell order.
    penalty
        The ridge weight λ: 10 unless given, or 0 with ``published``. Near 0 the fit is not unique.
    alpha
        The graphical lasso's penalty on correlations; larger leaves fewer edges. Unless given, it
        is sqrt(log(genes) / cells) at each time.
    """
    times, snapshots = problem.snapshots()
    fits = wendy_pairs(
        snapshots, published=published, penalty=penalty, alpha=alpha, forbidden=~problem.allowed()
    )
    fits = [fit[np.ix_(problem.regulators, problem.targets)] for fit in fits]
    weights = combine(fits)
    notes = [] if weights.any() else ["wendy found no linked genes: every weight is zero."]
    return Fit(weights, parts=dict(zip(pairwise(times.tolist()), fits, strict=True)), notes=notes)


SPEC = Spec(wendy, needs=("time",), takes=("forbidden",), joint=True, max_genes=2000)
