"""Moments: one sparse fit to the means and covariances of every snapshot."""

from dataclasses import dataclass

import numpy as np

from grnbook.errors import InputError, check_range
from grnbook.methods.moment_lasso import Equations, path_scores
from grnbook.methods.problem import Bools, Fit, Floats, Problem, Spec
from grnbook.preparation import DEPTH_GENES

SLOWEST, FASTEST = 3.2, 5.0  # decay rates: per whole experiment, and per mean interval
DECAY_MARGIN = 1.2  # activation slows a relaxation, so the fitted rate is too low
NOISY = 0.1  # a coefficient of variation
VARIANCE_FLOOR = 0.3  # a silent gene's sample variance understates its error


@dataclass(frozen=True)
class Recipe:
    """The method's ingredients, each of which can be left out."""

    power: float | None = None
    decay: float | None = None
    means: bool = True
    covariances: bool = True
    sampling_weights: bool = True
    denoise: bool = True
    degree_prior: bool = True


def _centred(values: Floats, constant: Floats, weight: Floats) -> Floats:
    """Remove from the last axis its weighted projection on ``constant``."""
    dual = weight * constant / (weight * constant**2).sum(axis=-1, keepdims=True)
    return values - constant * (values * dual).sum(axis=-1, keepdims=True)


def choose_power(snapshots: list[Floats]) -> float:
    """Take square roots of noisy amounts. Precise ones gain nothing, and their paths would bend."""
    spread, level = (sum(f(x, axis=0) for x in snapshots) for f in (np.std, np.mean))
    noisy = np.mean(spread > NOISY * level) > 0.5
    return 0.5 if noisy and min(x.min() for x in snapshots) >= 0 else 1.0


def estimate_decay(gaps: Floats, mu: Floats) -> float:
    """Find the one rate at which the means (genes × times) best relax to constant levels."""
    rates = np.geomspace(SLOWEST / gaps.sum(), FASTEST / gaps.mean(), 64)
    if len(gaps) == 1:  # the constant explains one step at any rate
        return DECAY_MARGIN * float(rates[0])
    rho = np.exp(-rates[:, None, None] * gaps)
    misfit = (_centred(mu[:, 1:] - rho * mu[:, :-1], 1 - rho, np.ones(1)) ** 2).sum(axis=2)
    loss = np.log(misfit / (1 + rho**2).sum(axis=2) + 1e-3).sum(axis=1)
    return DECAY_MARGIN * float(rates[loss.argmin()])


def equations(times: Floats, snapshots: list[Floats], recipe: Recipe) -> tuple[Equations, float]:
    """Return the weighted equations of all intervals, and the decay rate that they assume."""
    m, gaps = np.array([len(x) for x in snapshots]), np.diff(times)
    mu = np.stack([x.mean(axis=0) for x in snapshots], axis=-1)
    k = np.stack([np.cov(x, rowvar=False) for x in snapshots], axis=-1)
    v = np.einsum("iit->it", k) + 1e-4 * mu.var(axis=1, keepdims=True) + 1e-300
    decay = recipe.decay or estimate_decay(gaps, mu / np.sqrt(v.mean(axis=1, keepdims=True)))
    unit = np.sqrt((v[:, 1:] + v[:, :-1]).mean(axis=1, keepdims=True) / 2)
    mu, k, v = (mu - mu[:, :1]) / unit, k / (unit * unit.T)[..., None], v / unit**2
    noise = v + VARIANCE_FLOOR if recipe.sampling_weights else np.full_like(v, 1 + VARIANCE_FLOOR)

    rho, lost, error = np.exp(-decay * gaps), -np.expm1(-decay * gaps), noise / m
    weight = 1 / (error[:, 1:] + rho**2 * error[:, :-1])
    # Regulators act from the start of a short interval, and from the end of a long one.
    acting = mu[:, :-1] + np.diff(mu) * decay * gaps / (6 + decay * gaps)
    root = recipe.means * np.sqrt(weight)
    mean_response = root * _centred(mu[:, 1:] - rho * mu[:, :-1], lost, weight)
    mean_design = root[:, None] * _centred(lost * acting, lost, weight[:, None])

    # The first snapshot ends an endless interval: it is taken to be at steady state.
    kept, before = np.r_[0, rho**2], np.r_[0, : len(gaps)]
    between = ~np.eye(len(mu), dtype=bool)[..., None]
    doubt = recipe.denoise * between * np.sqrt(v[:, None] * v / m)
    design = k - np.clip(k, -doubt, doubt)
    design = (1 - kept) * (design + design[..., before]) / 4
    error = noise[:, None] * noise / (m - 1)
    weight = recipe.covariances * between / (error + kept**2 * error[..., before])
    return Equations(k - kept * k[..., before], design, weight, mean_response, mean_design), decay


def weigh_degrees(scores: Floats) -> Floats:
    """Favour regulators with many targets, and let each target's regulators compete."""
    for axis, exponent in ((1, 0.5), (0, -1.0)):
        strength = np.linalg.norm(scores, axis=axis, keepdims=True)
        scores = scores * (0.5 + strength / (strength.mean() or 1)) ** exponent
    return scores


def fit_moments(
    times: Floats, snapshots: list[Floats], recipe: Recipe, allowed: Bools | bool = True
) -> tuple[Floats, dict[str, float]]:
    """Return genes × genes scores and the settings used, from a cells × genes array per time."""
    power = recipe.power or choose_power(snapshots)
    system, decay = equations(times, [x**power for x in snapshots], recipe)
    scores = path_scores(system, allowed & ~np.eye(len(system.design), dtype=bool))
    scores = weigh_degrees(scores) if recipe.degree_prior else scores
    return scores, {"power": power, "decay": decay}


def moments(
    problem: Problem,
    *,
    decay: float | None = None,
    power: float | None = None,
    degree_prior: bool = True,
) -> Fit:
    r"""Infer a signed network from how means and covariances change between snapshots.

    With :math:`A = \gamma (B - I)`, the equations

    .. math:: \dot\mu = \mu A + c, \qquad \dot K = A^\top K + K A + Q

    are linear in :math:`B`. They are stepped over every interval, weighted by their sampling
    error and solved together by the lasso, as in the book's chapter on moment dynamics. A weight
    is a standardised coefficient averaged over the penalties: it ranks edges and is not a rate.
    Counts of 500 genes or more are first scaled to one depth. ``details`` holds γ and the power.

    Parameters
    ----------
    decay
        The decay rate γ of all genes, per unit of time. Unless given, it is fitted to the means.
    power
        Values are raised to this power. Unless given, it is 1/2 for noisy, non-negative values
        that normalize has not logged, and otherwise 1.
    degree_prior
        Favour regulators with many targets, and targets with few regulators.
    """
    check_range(0, 1, strict=True, power=power)
    check_range(0, strict=True, decay=decay)
    times, snapshots = problem.snapshots()
    if len(times) < 2 or min(map(len, snapshots)) < 2:
        raise InputError(
            "moments needs two or more times, with two or more cells at each. "
            "Drop times that have one cell, or bin them if time is continuous."
        )
    if power not in (None, 1) and min(x.min() for x in snapshots) < 0:
        raise InputError("Some values are negative and have no root. Leave out power.")
    notes = []
    if problem.counts and not problem.x.log and problem.x.shape[1] >= DEPTH_GENES:
        snapshots = [x / np.maximum(x.sum(axis=1, keepdims=True), 1) for x in snapshots]
        notes.append("moments scaled each cell's counts to one depth.")
    recipe = Recipe(power or (1.0 if problem.x.log else None), decay, degree_prior=degree_prior)
    scores, details = fit_moments(times, snapshots, recipe, problem.allowed())
    weights = scores[np.ix_(problem.regulators, problem.targets)]
    return Fit(weights, notes=notes, details=details)


SPEC = Spec(
    moments, needs=("time",), takes=("forbidden",), own_transform=True, joint=True, max_genes=2000
)
