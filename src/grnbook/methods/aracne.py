"""ARACNE: mutual information, less the edges that a third gene explains."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from grnbook.errors import check_range
from grnbook.methods.problem import Fit, Floats, Ints, Problem, Spec


def aracne(problem: Problem, *, tolerance: float = 0.15, threshold: float = 0.0) -> Fit:
    r"""Weigh edges by mutual information, and drop the indirect ones (Margolin et al. 2006).

    If :math:`i` acts on :math:`j` only through :math:`k`, the data processing inequality makes
    :math:`I_{ij}` the least of the triangle. So an edge is dropped if, for another regulator,

    .. math:: I_{ij} < (1 - \tau) \min(I_{ik}, I_{kj}).

    Parameters
    ----------
    tolerance
        :math:`\tau`, the allowance for error in the estimates. At 1 no edge is dropped.
    threshold
        The least mutual information, in nats, for an edge to be kept.
    """
    check_range(0, 1, tolerance=tolerance)
    check_range(0, threshold=threshold)
    regulators, targets = problem.regulators, problem.targets
    x = problem.x.columns(regulators)
    among = mutual_information(x, x, problem.n_jobs)
    across = among
    if not problem.symmetric:
        across = mutual_information(x, problem.y.columns(targets), problem.n_jobs)
    # Neither end of an edge can be its own go-between.
    np.fill_diagonal(among, 0)
    across[regulators[:, None] == targets] = 0
    kept = across >= np.maximum((1 - tolerance) * _best_detours(among, across), threshold)
    return Fit(np.where(kept, across, 0))


def mutual_information(x: Floats, y: Floats, n_jobs: int = 1) -> Floats:
    """Estimate the information, in nats, between each column of ``x`` and each column of ``y``.

    This is the mean over cells of log f(x, y) / f(x) f(y), where f is a Gaussian kernel density
    of the ranks, with Scott's bandwidth. Rounding ranks to a grid finer than the kernel makes the
    cost linear in cells instead of quadratic.
    """
    n_cells, n_genes = y.shape
    bandwidth = n_cells ** (-1 / 6) / np.sqrt(12)
    size = int(np.ceil(1.5 / bandwidth))
    steps = np.arange(size, dtype=np.float32) / np.float32(size * bandwidth)
    kernel = np.exp(-(np.subtract.outer(steps, steps) ** 2) / 2)
    x_bins, x_logs = _rank_bins(x, kernel)
    y_bins, y_logs = (x_bins, x_logs) if y is x else _rank_bins(y, kernel)
    slots = np.add(y_bins.T, size * np.arange(n_genes, dtype=np.uint32), order="C")
    information = np.zeros((x.shape[1], n_genes))

    def fill_row(i: int) -> None:
        first = i if y is x else 0
        counts = joint_counts(x_bins[i], slots, size * n_genes, first, size)[:, size * first :]
        counts = counts.astype(np.float32)
        density = ((kernel @ counts).reshape(-1, size) @ kernel).reshape(size, -1)
        np.log(np.maximum(density, 1, out=density), out=density)  # where a cell is, it is 1 or more
        joint_logs = np.einsum("ab,ab->b", counts, density).reshape(-1, size).sum(1, dtype=float)
        information[i, first:] = joint_logs / n_cells - x_logs[i] - y_logs[first:] + np.log(n_cells)

    with ThreadPoolExecutor(n_jobs) as pool:
        list(pool.map(fill_row, range(x.shape[1])))
    information = information.clip(0)
    return np.maximum(information, information.T) if y is x else information


@njit(cache=True, nogil=True)
def joint_counts(
    bins: NDArray[Any], slots: NDArray[np.uint32], n_slots: int, first: int, n_bins: int
) -> NDArray[np.int32]:
    """Cross-tabulate one gene's bins with those of many genes, which are numbered in one run.

    ``slots`` is cells × genes. Genes before ``first`` are skipped.
    """
    counts = np.zeros((n_bins, n_slots), np.int32)
    for b in range(n_bins):  # one row at a time stays in the cache
        row = counts[b]
        for cell in range(len(bins)):
            if bins[cell] == b:
                for slot in slots[cell, first:]:
                    row[slot] += 1
    return counts


def _rank_bins(values: Floats, kernel: NDArray[Any]) -> tuple[NDArray[np.uint8], Floats]:
    """Return genes × cells bins of the mid-ranks, and each gene's mean log kernel sum."""
    genes = np.ascontiguousarray(values.T)
    bins, counts = _bin_by_rank(genes, np.sort(genes, axis=1), len(kernel))
    return bins, (counts * np.log(np.maximum(counts @ kernel, 1))).sum(axis=1) / len(values)


@njit(cache=True, nogil=True)
def _bin_by_rank(genes: Floats, ordered: Floats, n_bins: int) -> tuple[NDArray[np.uint8], Ints]:
    """Give equal values the bin of their mid-rank, and count the cells in each bin."""
    n_cells = genes.shape[1]
    bins, counts = np.zeros(genes.shape, np.uint8), np.zeros((len(genes), n_bins), np.int64)
    for gene in range(len(genes)):
        first = last_bin = 0
        for end in range(1, n_cells + 1):
            level = ordered[gene, first]
            if end < n_cells and ordered[gene, end] == level:
                continue
            own_bin = (first + end) * n_bins // (2 * n_cells)
            counts[gene, own_bin] += end - first
            for cell in range(n_cells if own_bin > last_bin else 0):
                bins[gene, cell] += (own_bin - last_bin) * (genes[gene, cell] >= level)
            first, last_bin = end, own_bin
    return bins, counts


@njit(cache=True, nogil=True)
def _best_detours(among: Floats, across: Floats) -> Floats:
    """For each edge, the weaker leg of the strongest path through one other regulator."""
    best = np.zeros(across.shape)
    for i in range(len(among)):
        for k in range(len(among)):
            first_leg = among[i, k]
            for j in range(across.shape[1]):
                best[i, j] = max(best[i, j], min(first_leg, across[k, j]))
    return best


SPEC = Spec(aracne, takes=("layers",), max_genes=5000)
