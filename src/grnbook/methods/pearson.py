"""Pearson correlation: the simplest measure of association, and the baseline for the rest."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from grnbook.methods.columns import blocks, unit_columns
from grnbook.methods.problem import Fit, Floats, Ints, Layer, Problem, Spec

SPARSE_BELOW = 0.1  # the share of non-zeros under which a sparse product beats BLAS


def pearson(problem: Problem) -> Fit:
    r"""Weigh each edge by the correlation of regulator and target across cells.

    .. math:: W_{ij} = K_{ij} / \sqrt{K_{ii} K_{jj}}

    :math:`K` is the covariance. Weights are signed. Within one layer they are symmetric, so they
    say nothing of direction. Targets are taken in blocks, and sparse counts stay sparse.
    """
    multiply = _sparse_blocks if _is_sparse(problem.x) and _is_sparse(problem.y) else _dense_blocks
    weights = np.empty((len(problem.regulators), len(problem.targets)))
    for block, correlations in multiply(problem):
        weights[:, block] = np.clip(correlations, -1, 1, out=correlations)
    return Fit(weights)


def _dense_blocks(problem: Problem) -> Iterator[tuple[slice, Floats]]:
    n_cells = problem.x.shape[0]
    x = np.empty((n_cells, len(problem.regulators)), order="F")
    for block in blocks(x.shape[1], n_cells):
        x[:, block] = unit_columns(problem.x.columns(problem.regulators[block]))
    if problem.symmetric:
        yield slice(None), x.T @ x  # BLAS computes only half of a symmetric product
        return
    for block in blocks(len(problem.targets), n_cells):
        yield block, x.T @ unit_columns(problem.y.columns(problem.targets[block]))


def _sparse_blocks(problem: Problem) -> Iterator[tuple[slice, Floats]]:
    from numba import njit  # only here, so that dense input never waits for the import

    add_product = njit(cache=True, nogil=True)(_add_product)
    x, x_offset = _scaled_sparse(problem.x, problem.regulators)
    by_cell = x.tocsr()
    regulators = by_cell.indptr, by_cell.indices.astype(np.uint32), by_cell.data
    for block in blocks(len(problem.targets), x.shape[0]):
        y, y_offset = _scaled_sparse(problem.y, problem.targets[block])
        y, product = y.tocsr(), -np.outer(y_offset, x_offset)
        add_product(product, y.indptr, y.indices, y.data, *regulators)
        yield block, product.T


def _add_product(
    out: Floats, y_ends: Ints, y_genes: Ints, y: Floats, x_ends: Ints, x_genes: Ints, x: Floats
) -> None:
    """Add YᵀX, cell by cell. SciPy's product is several times slower when the result is dense."""
    for cell in range(len(x_ends) - 1):
        start, end = x_ends[cell], x_ends[cell + 1]
        genes, values = x_genes[start:end], x[start:end]
        for entry in range(y_ends[cell], y_ends[cell + 1]):
            row, factor = out[y_genes[entry]], y[entry]
            for k in range(len(genes)):
                row[genes[k]] += factor * values[k]


def _scaled_sparse(layer: Layer, genes: Ints) -> tuple[sparse.csc_array, Floats]:
    """Scale like ``unit_columns``, but return the centring apart: it would fill in the zeros."""
    x = sparse.csc_array(layer.values[:, layer.order[genes]], dtype=np.float64)
    x.sum_duplicates()
    if layer.depth_scale is not None:
        x.data *= layer.depth_scale[x.indices]
    if layer.log:
        np.log1p(x.data, out=x.data)
    n_cells, stored = x.shape[0], np.diff(x.indptr)
    mean = x.sum(axis=0) / n_cells
    squares = np.add.reduceat((x.data - np.repeat(mean, stored)) ** 2, x.indptr[:-1])
    lengths = np.sqrt(squares + (n_cells - stored) * mean**2)
    x.data /= np.repeat(lengths, stored)
    return x, np.sqrt(n_cells) * mean / lengths


def _is_sparse(layer: Layer) -> bool:
    values = layer.values
    return not isinstance(values, np.ndarray) and values.nnz < SPARSE_BELOW * np.prod(values.shape)


SPEC = Spec(pearson, takes=("layers",), streams=True)
