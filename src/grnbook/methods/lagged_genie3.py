"""Lagged GENIE3: explain each gene's pre-mRNA by the past mRNA of its regulators."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse

from grnbook import preparation
from grnbook.errors import InputError, check_range
from grnbook.methods import hill
from grnbook.methods.activity import cell_graphs, lagged_activity, neighbours, principal_axes
from grnbook.methods.columns import blocks
from grnbook.methods.problem import Fit, Floats, Ints, Layer, Problem, Spec
from grnbook.methods.ranks import encode
from grnbook.methods.trees import forest_importances

STATE_GENES, FOREST_CELLS, FOREST_SHARE, EM_ROUNDS = 1000, 500, 0.25, 10
PIECE = 256  # genes that one thread holds densely


def lagged_genie3(
    problem: Problem,
    *,
    n_trees: int = 100,
    n_neighbours: int = 8,
    max_lag: float = 3.0,
    learn_prior: bool = True,
    max_cells: int = 4000,
) -> Fit:
    r"""Weigh regulators by how well their estimated protein explains each target's pre-mRNA.

    Protein trails mRNA, :math:`p(t) \propto \int_0^\infty e^{-a/\tau} s(t - a)\,da`. The past
    comes from a walk over the cells against their RNA velocity, so no times are needed. A weight
    is 3/4 of the probability that the regulator alone drives the target through a Hill curve
    (part ``hill``), plus 1/4 of its importance in a GENIE3 forest (part ``forest``). Its sign is
    that of their covariance, and the part ``lag`` holds each regulator's mean lag. Give raw
    counts; with 500 genes or more, each cell's depth is allowed for.

    Parameters
    ----------
    n_trees
        Trees per target.
    n_neighbours
        Cells averaged to estimate a velocity, and to take a step back.
    max_lag
        The longest lag, in mRNA lifetimes. Each regulator may take 0, 1/4, 1/2 or all of it.
    learn_prior
        Learn from all targets together which regulators are busy, and at which lag.
    max_cells
        With more cells than this, similar ones are summed into this many pools.

    References
    ----------
    Builds on Xue, Wu and Lin (2023), doi:10.1101/gr.277488.122, who use pre-mRNA as the response.
    """
    check_range(0, max_lag=max_lag)
    check_range(1, n_trees=n_trees)
    check_range(2, n_neighbours=n_neighbours, max_cells=max_cells)
    x, y, targets, rng = problem.x, problem.y, problem.targets, np.random.default_rng(problem.seed)
    s_depth, u_depth = _depth(x, problem.counts), _depth(y, problem.counts)
    every_gene = np.arange(x.shape[1])
    spread = [np.sqrt(x.columns(b) / s_depth[:, None]).var(axis=0) for b in _pieces(every_gene)]
    state = np.argsort(np.concatenate(spread))[-STATE_GENES:]
    pool = _pools(x, state, s_depth, max_cells, rng)
    s_depth, u_depth, k = pool @ s_depth, pool @ u_depth, min(n_neighbours, pool.shape[0])

    def level(layer: Layer, genes: Ints, depth: Floats) -> Floats:
        return np.hstack([pool @ layer.columns(b) for b in _pieces(genes)]) / depth[:, None]

    around, back = cell_graphs(level(x, state, s_depth), level(y, state, u_depth), k)
    lags = max_lag * np.array([0, 0.25, 0.5, 1])
    activity = lagged_activity(level(x, problem.regulators, s_depth), back, lags)
    bins = [hill.bin_cells(one) for one in activity.transpose(2, 0, 1)]
    rows, allowed = rng.permutation(len(u_depth))[:FOREST_CELLS], problem.candidates()

    def read_targets(genes: Ints) -> tuple[Floats, Floats]:
        u = pool @ y.columns(genes)
        rate = around @ u / (around @ u_depth)[:, None]
        tempered = u / hill.temperatures(u, u_depth, rate, k)
        return hill.log_evidence(bins, tempered, u_depth), np.sqrt(rate[rows])

    with ThreadPoolExecutor(problem.n_jobs) as threads:
        pieces = zip(*threads.map(read_targets, _pieces(targets)), strict=True)
        evidence, response = (np.concatenate(piece, axis=-1) for piece in pieces)
        np.copyto(evidence, -1e30, where=~allowed[:, None])
        single, lag_share = hill.posterior(evidence, EM_ROUNDS if learn_prior else 0)
        protein = np.einsum("il,lci->ci", lag_share, activity[:, rows])
        ranks = encode(protein)

        def grow(j: int) -> Floats:
            seed, among = int(problem.gene_seeds[targets[j]]), np.flatnonzero(allowed[:, j])
            return forest_importances(ranks, response[:, j], among, seed=seed, n_trees=n_trees)

        forest = np.column_stack(list(threads.map(grow, range(len(targets)))))
    sign = np.where((protein - protein.mean(axis=0)).T @ response < 0, -1, 1)
    parts = {"hill": sign * single, "forest": sign * forest}
    weights = (1 - FOREST_SHARE) * parts["hill"] + FOREST_SHARE * parts["forest"]
    return Fit(weights, parts | {"lag": (lag_share @ lags)[:, None] * allowed})


def _pieces(genes: Ints) -> list[Ints]:
    return [genes[block] for block in blocks(len(genes), width=PIECE)]


def _depth(layer: Layer, counts: bool) -> Floats:
    """Return each cell's relative depth. Among few genes, a total is biology and is left alone."""
    if layer.values.min() < 0:
        raise InputError("lagged-genie3 cannot use negative values. Give it the raw counts.")
    if not counts or layer.values.shape[1] < preparation.DEPTH_GENES:
        return np.ones(layer.shape[0])
    totals = np.maximum(preparation.depth([layer.values]), 1)
    return totals / totals.mean()


def _pools(
    x: Layer, state: Ints, depth: Floats, most: int, rng: np.random.Generator
) -> sparse.csr_array:
    """Return the pools × cells matrix that adds each cell to the nearest of some random cells."""
    if len(depth) <= most:
        return sparse.eye_array(len(depth), format="csr")
    centres, pieces = rng.permutation(len(depth))[:most], _pieces(state)
    roots = np.hstack([np.sqrt(x.columns(b) / depth[:, None], dtype=np.float32) for b in pieces])
    position = (roots @ principal_axes(roots[centres])).astype(float)
    pool = neighbours(position[centres], position, 1).T.tocsr()
    return pool[np.diff(pool.indptr) > 0]


SPEC = Spec(
    lagged_genie3,
    takes=("layers", "forbidden"),
    layers=("spliced", "unspliced"),
    own_transform=True,
    joint=True,
    streams=True,
)
