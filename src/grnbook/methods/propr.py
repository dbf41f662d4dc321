"""Proportionality: association for data in which only ratios within a cell mean anything."""

import numpy as np

from grnbook.errors import InputError, check_range
from grnbook.methods.columns import blocks
from grnbook.methods.problem import Fit, Floats, Ints, Layer, Problem, Spec


def propr(problem: Problem, *, pseudocount: float | None = None) -> Fit:
    r"""Weigh each edge by how nearly its two genes keep a constant ratio (Quinn et al. 2017).

    .. math:: W_{ij} = 1 - \frac{\operatorname{var}(z_i - z_j)}
        {\operatorname{var} z_i + \operatorname{var} z_j}

    :math:`z` is the centred log-ratio: log expression less its mean over all the genes of that
    cell and layer. Weights are signed. Give counts or abundances, not their logarithms.

    Parameters
    ----------
    pseudocount
        Added to every value. By default, as in the R package, zeros become the smallest positive
        value instead, which makes counts of 0 and 1 alike: set this for shallow data.
    """
    check_range(0, strict=True, pseudocount=pseudocount)
    x = _log_ratios(problem.x, problem.regulators, pseudocount)
    y = x if problem.symmetric else _log_ratios(problem.y, problem.targets, pseudocount)
    weights = x.T @ y
    halves = [np.einsum("ij,ij->j", z, z) / 2 + np.finfo(float).tiny for z in (x, y)]
    weights /= np.add.outer(*halves)
    return Fit(weights)


def _log_ratios(layer: Layer, genes: Ints, pseudocount: float | None) -> Floats:
    """Return the centred log-ratios of some genes, less each gene's mean."""
    if layer.values.min() < 0:
        raise InputError("propr takes logarithms, but some values are negative. Give it counts.")
    n_cells, n_genes = layer.shape
    pieces = blocks(n_genes, n_cells)
    floor = pseudocount or min(
        np.where(values > 0, values, np.inf).min() for values in map(layer.columns, pieces)
    )
    ratios, total = np.empty((n_cells, len(genes)), order="F"), np.zeros(n_cells)
    for piece in pieces:
        logs = layer.columns(piece)
        logs += pseudocount or 0
        np.log(np.maximum(logs, floor, out=logs), out=logs)
        total += logs.sum(axis=1)
        first, last = np.searchsorted(genes, [piece.start, piece.stop])
        ratios[:, first:last] = logs[:, genes[first:last] - piece.start]
    # Two genes flattened by the floor would otherwise look perfectly proportional.
    flat = np.ptp(ratios, axis=0) == 0
    ratios -= total[:, None] / n_genes
    ratios -= ratios.mean(axis=0)
    ratios[:, flat] = 0
    return ratios


SPEC = Spec(propr, takes=("layers",), own_transform=True, joint=True)
