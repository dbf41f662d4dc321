"""A regulator's activity: its mRNA, averaged over a past that RNA velocity reconstructs."""

import numpy as np
from scipy import sparse

from grnbook.methods.columns import blocks
from grnbook.methods.problem import Floats

N_COMPONENTS = 30
STEP, N_STEPS = 0.5, 30  # The walk into the past, in mRNA lifetimes.


def principal_axes(points: Floats) -> Floats:
    """Return the leading principal axes of cells × genes ``points``, one a column."""
    centred = points - points.mean(axis=0)
    return np.linalg.eigh(centred.T @ centred)[1][:, -N_COMPONENTS:]


def neighbours(points: Floats, queries: Floats, k: int) -> sparse.csr_array:
    """Return the queries × points matrix that averages over each query's ``k`` nearest points."""
    half_norms = (points**2).sum(axis=1) / 2
    pieces = (queries[block] for block in blocks(len(queries), width=256))
    near = np.vstack(
        [np.argpartition(half_norms - q @ points.T, k - 1)[:, :k].copy() for q in pieces]
    )
    entries = np.full(near.size, 1 / k), near.ravel(), np.arange(0, near.size + 1, k)
    return sparse.csr_array(entries, shape=(len(queries), len(points)))


def cell_graphs(s: Floats, u: Floats, k: int) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Return the averages over each cell's neighbours, and over those that resemble its past."""
    axes = principal_axes(np.sqrt(s))
    position = np.sqrt(s) @ axes
    around = neighbours(position, position, k)
    now, mean_u = around @ s, u.mean(axis=0)
    # The level that mRNA is heading for. A gene with no pre-mRNA is taken to be at rest.
    goal = np.divide(around @ u * s.mean(axis=0), mean_u, out=now.copy(), where=mean_u > 0)
    before = np.maximum(now - STEP * (goal - now), 0)
    return around, neighbours(np.sqrt(now) @ axes, np.sqrt(before) @ axes, k)


def lagged_activity(s: Floats, back: sparse.csr_array, lags: Floats) -> Floats:
    """Average ``s`` over a walk by ``back``, forgetting at each lag: lags × cells × genes."""
    ages = STEP * (np.arange(N_STEPS) + 0.5)
    older = np.exp(-ages[:, None] / np.maximum(lags, 1e-9))
    activity = np.zeros((len(lags), *s.shape))
    for share in -np.diff(older, axis=0, prepend=1, append=0):
        activity += share[:, None, None] * s
        s = back @ s
    return activity
