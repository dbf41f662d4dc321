"""The SINC model: saturating regulation, linear decay and proportional noise."""

from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData
from numba import njit
from numpy.typing import ArrayLike

from grnbook.datasets import Dataset
from grnbook.errors import InputError, check_range
from grnbook.methods.problem import Floats, Ints
from grnbook.network import edge_table
from grnbook.reading.edges import read_edges

SPEED, SYNTHESIS, DECAY, NOISE = 30.0, 1.0, 0.2, 0.1
STEP = 0.01
TIMES = np.linspace(0, 3, 11).round(1)


@njit(cache=True, nogil=True)
def _integrate(a: Floats, n_cells: int, steps: Ints, rng: np.random.Generator) -> Floats:
    """Euler-Maruyama. Cells are the last axis, so that the inner loops vectorise."""
    n = len(a)
    x, bound, rate = np.empty((n, n_cells)), np.empty((n, n_cells)), np.empty(n_cells)
    recorded = np.empty((len(steps), n_cells, n))
    for j in range(n):
        for c in range(n_cells):
            x[j, c] = rng.random()
    for k in range(len(steps)):
        for _ in range(steps[k] - (steps[k - 1] if k else 0)):
            for i in range(n):
                for c in range(n_cells):
                    bound[i, c] = x[i, c] / (x[i, c] + 1)
            for j in range(n):
                rate.fill(SYNTHESIS)
                for i in range(n):
                    if a[i, j] != 0:
                        for c in range(n_cells):
                            rate[c] *= 1 + a[i, j] * bound[i, c]
                for c in range(n_cells):
                    noise = NOISE * x[j, c] * np.sqrt(STEP) * rng.standard_normal()
                    x[j, c] += SPEED * (rate[c] - DECAY * x[j, c]) * STEP + noise
        for j in range(n):
            for c in range(n_cells):
                recorded[k, c, j] = x[j, c]
    return recorded


def sinc_array(
    weights: ArrayLike, n_cells: int, seed: int, *, times: ArrayLike = TIMES, tracked: bool = False
) -> Floats:
    """Return times × cells × genes; ``times`` ascend, and are rounded to the step of 0.01."""
    a, rng = np.array(weights, dtype=float, order="C"), np.random.default_rng(seed)
    steps = np.rint(np.asarray(times) / STEP).astype(np.int64)
    if steps[0] < 0 or (np.diff(steps) < 1).any():
        raise InputError(f"Times must start at 0 or later and be at least {STEP} apart.")
    if tracked:
        return _integrate(a, n_cells, steps, rng)
    return np.concatenate([_integrate(a, n_cells, step, rng) for step in steps[:, None]])


def random_network(n_genes: int, seed: int = 0) -> pd.DataFrame:
    """Draw signed weights with about 1.25 edges a gene, a third of them repressions."""
    rng, genes = np.random.default_rng([seed, 1]), [f"G{i + 1}" for i in range(n_genes)]
    pairs, weights = np.flatnonzero(~np.eye(n_genes, dtype=bool)), np.zeros((n_genes, n_genes))
    edges = rng.choice(pairs, round(1.25 * n_genes), replace=False)
    weights.flat[edges] = rng.choice([1, 1, -1], len(edges))
    return pd.DataFrame(weights, genes, genes)


def _signed_weights(network: pd.DataFrame | Path | str) -> pd.DataFrame:
    if not isinstance(network, pd.DataFrame) or "regulator" in network:
        network = read_edges(network).pivot_table("sign", "regulator", "target")
    genes = network.index.union(network.columns, sort=False).rename(None)
    weights = network.reindex(index=genes, columns=genes).fillna(0).rename(index=str, columns=str)
    numeric = all(map(pd.api.types.is_numeric_dtype, weights.dtypes))
    if weights.empty or not numeric or not (np.isfinite(weights) & (weights >= -1)).all(axis=None):
        raise InputError(
            "network must be an edge table (regulator, target, sign) or genes × genes weights, "
            "finite and at least -1: a lower weight would make synthesis negative."
        )
    return weights


def sinc(
    *,
    seed: int = 0,
    n_genes: int | None = None,
    n_cells: int = 100,
    network: pd.DataFrame | Path | None = None,
    tracked: bool = False,
    n_times: int = 11,
    duration: float = 3.0,
) -> Dataset:
    r"""Simulate a time course from the SINC model (Wang et al. 2024, Eq. 11).

    .. math:: dX_j = 30 \Big[\prod_i \Big(1 + A_{ij} \frac{X_i}{X_i + 1}\Big) - 0.2 X_j\Big] dt
        + 0.1 X_j dB_j, \qquad X_j(0) \sim U[0, 1)

    Parameters
    ----------
    seed
        Fixes the cells and the random network.
    n_genes
        Size of the random network; 10 unless given. Not for use with ``network``.
    n_cells
        Cells at each time.
    network
        Signed weights or an edge table, in place of a random sparse network.
    tracked
        Record the same cells at every time, numbered in ``obs["track"]``.
    n_times
        Number of evenly spaced times, the first being 0.
    duration
        The last time.
    """
    if network is not None and n_genes is not None:
        raise InputError("The network fixes the number of genes: give network or n_genes.")
    n_genes = 10 if n_genes is None else n_genes
    check_range(2, n_genes=n_genes, n_times=n_times)
    check_range(1, n_cells=n_cells)
    check_range(0, seed=seed)
    check_range(0, strict=True, duration=duration)
    weights = random_network(n_genes, seed) if network is None else _signed_weights(network)
    times = np.linspace(0, duration, n_times).round(2)
    x = sinc_array(weights, n_cells, seed, times=times, tracked=tracked).reshape(-1, len(weights))
    obs = pd.DataFrame({"time": times.repeat(n_cells)}, [f"cell{i}" for i in range(len(x))])
    if tracked:
        obs["track"] = np.tile(np.arange(n_cells), n_times)
    cells = AnnData(x, obs=obs, var=pd.DataFrame(index=weights.index))
    return Dataset(cells, edge_table(weights.to_numpy(), list(weights.index)))
