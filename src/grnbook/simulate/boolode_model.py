"""BoolODE: single cells from Boolean rules, by way of stochastic differential equations."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData
from sklearn.cluster import KMeans

from grnbook.datasets import Dataset
from grnbook.errors import InputError, check_range, some
from grnbook.methods.problem import Bools, Floats, Ints
from grnbook.simulate.boolean_rules import Rule, read_initial, read_rules

STEP = 0.01
# A stem gene S primes (P) two rivals. A's victory turns on C, then E; B's turns on D.
FATE_SWITCH = {
    "S": "S and not P",
    "P": "S or (P and not (C or D))",
    "A": "(P or A) and not B",
    "B": "(P or B) and not A",
    "C": "A and not B",
    "D": "B and not A",
    "E": "C and not P",
}


def boolode(
    *,
    seed: int = 0,
    rules: Mapping[str, str] | Path | None = None,
    initial: Mapping[str, float] | Path | None = None,
    n_cells: int = 2000,
    duration: float = 8.0,
    trajectories: int | None = None,
    dropout: float = 0.0,
) -> Dataset:
    """Simulate one cell from each of many noisy runs of a Boolean model made continuous.

    mRNA follows ds/dt = 20 f(p) - 10 s and protein dp/dt = 10 s - p. Here f is the chance that the
    gene's rule holds if each regulator is on with probability p¹⁰ / (10¹⁰ + p¹⁰).
    See Pratapa et al. (2020), Nature Methods 17, 147–154.

    Parameters
    ----------
    seed
        Seeds all randomness.
    rules
        Each gene's rule, as in ``A and not (B or C)``, or a tab-separated file with the columns
        Gene and Rule. By default, a switch between two fates, with seven genes.
    initial
        Starting mRNA levels (2 is fully on; unlisted genes get 0.01), or BoolODE's file of them.
        By default all genes of your own rules start at 1.
    n_cells
        Cells, each from its own run.
    duration
        Simulated time, in protein lifetimes.
    trajectories
        Clusters of runs, each with a column of pseudotime: by default 1 for your own rules.
    dropout
        The probability q with which values below a gene's q-quantile become zero.
    """
    if rules is None:
        rules, initial = FATE_SWITCH, initial or {"S": 2.0}
        trajectories = 2 if trajectories is None else trajectories
    k = 1 if trajectories is None else trajectories
    check_range(1, n_cells=n_cells)
    check_range(1, n_cells, trajectories=k)
    check_range(0.1, duration=duration)
    check_range(0, 1, dropout=dropout)
    check_range(0, seed=seed)
    model, levels = read_rules(rules), read_initial(initial or {})
    if bad := [gene for gene, s in levels.items() if gene not in model or not 0 <= s < np.inf]:
        raise InputError(f"initial needs genes with rules, and levels ≥ 0; check {some(bad)}.")
    start = np.array([levels.get(gene, 0.01) if levels else 1 for gene in model], float)

    rng = np.random.default_rng(seed)
    steps = rng.integers(1, round(duration / STEP), n_cells)
    x, courses = surviving_runs(model, start, steps, duration, rng)
    x[(x < np.quantile(x, dropout, axis=0)) & (rng.random(x.shape) < dropout)] = 0
    fate = KMeans(k, n_init=3, random_state=rng.integers(2**31)).fit_predict(courses)
    obs = pd.DataFrame({"time": steps * STEP}, index=[f"cell{i}" for i in range(n_cells)])
    for j in range(k):
        scaled = (steps - steps.min()) / max(np.ptp(steps), 1)
        obs[f"pseudotime{j + 1 if k > 1 else ''}"] = np.where(fate == j, scaled, np.nan)
    edges = [(i, j, sign) for j, rule in model.items() for i, sign in rule.signs.items()]
    truth = pd.DataFrame(edges, columns=["regulator", "target", "sign"])
    return Dataset(AnnData(x, obs=obs, var=pd.DataFrame(index=list(model))), truth)


def probability(table: Bools, on: list[Floats]) -> Floats | float:
    """Return the chance that a rule holds, given each regulator's chance of being on."""
    if table.all() or not table.any():
        return float(table.flat[0])
    off = probability(table[0], on[1:])
    same = (table[0] == table[1]).all()
    return off if same else off + on[0] * (probability(table[1], on[1:]) - off)


def surviving_runs(
    model: dict[str, Rule], start: Floats, steps: Ints, duration: float, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Return each run's mRNA at its own step, and its course. Runs that fall silent are redone."""
    n_steps, n = round(duration / STEP), len(model)
    x, courses = np.empty((len(steps), n)), np.empty((len(steps), 40, n))
    waiting = np.arange(len(steps))
    for _ in range(20):
        # A few spare runs for each waiting cell cost little, and save further rounds.
        cells = np.tile(waiting, max(1, 200 // len(waiting)))
        y = np.tile(np.r_[start, 10 * start][:, None], len(cells))
        sample, course = np.empty((len(cells), n)), np.zeros((40, n, len(cells)))
        alive, due = np.ones(len(cells), dtype=bool), steps[cells]
        for step in range(1, n_steps):
            s, p = y[:n], y[n:]
            on = dict(zip(model, 1 - 1 / (1 + (p / 10) ** 10), strict=True))
            drift = np.vstack([-10 * s, 10 * s - p])
            for gene, rule in enumerate(model.values()):
                drift[gene] += 20 * probability(rule.table, [on[name] for name in rule.signs])
            # BoolODE scales its noise by the step, not by the step's square root.
            moved = y + STEP * (drift + 10 * np.sqrt(y) * rng.standard_normal(y.shape))
            y = np.where(moved < 0, y, moved)
            alive &= y[:n].max(axis=0) >= 0.2
            sample[due == step] = y[:n, due == step].T
            course[40 * step // n_steps] += y[:n]
        x[cells[alive]], courses[cells[alive]] = sample[alive], course.transpose(2, 0, 1)[alive]
        if not len(waiting := np.setdiff1d(waiting, cells[alive])):
            return x, courses.reshape(len(steps), -1)
        if not alive.any():
            break
    raise InputError("Most runs fall silent. Change the rules or initial, or shorten duration.")
