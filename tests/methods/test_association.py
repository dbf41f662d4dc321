"""The five association methods, each against a slow transcription of its definition."""

import itertools
import tracemalloc

import numpy as np
import pytest
from scipy import sparse, stats
from sklearn.linear_model import lars_path

from grnbook.errors import InputError
from grnbook.methods.aracne import aracne, mutual_information
from grnbook.methods.pearson import pearson
from grnbook.methods.pidc import bayesian_blocks, pidc
from grnbook.methods.problem import Layer, Problem
from grnbook.methods.propr import propr
from grnbook.methods.tigress import tigress

GENES = np.arange(7)
REGULATORS = np.array([0, 2, 3, 5, 6])
METHODS = [pearson, propr, aracne, pidc, tigress]


def make_problem(x, y=None, regulators=None, targets=None, n_jobs=1, **transform):
    genes = np.arange(x.shape[1])
    x_layer = Layer(x, genes, **transform)
    return Problem(
        x_layer,
        x_layer if y is None or y is x else Layer(y, genes, **transform),
        genes if regulators is None else regulators,
        genes if targets is None else targets,
        genes.astype(np.uint64),
        n_jobs=n_jobs,
    )


@pytest.fixture(params=["one layer", "two layers", "all regulate"])
def case(request):
    """Correlated counts as regulators and as targets, and who may regulate."""
    rng = np.random.default_rng(0)
    rates = np.exp(0.5 * rng.normal(size=(201, 3)) @ rng.normal(size=(3, 7)))
    x, y = rng.poisson(8 * rates).astype(float), rng.poisson(2 * rates).astype(float)
    regulators = GENES if request.param == "all regulate" else REGULATORS
    return x, y if request.param == "two layers" else x, regulators


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr("grnbook.methods.columns.BLOCK_VALUES", 700)


def test_pearson_is_numpys_correlation(case, small_blocks):
    x, y, regulators = case
    expected = np.corrcoef(x.T, y.T)[regulators, 7:]
    np.testing.assert_allclose(pearson(make_problem(x, y, regulators)).weights, expected)


def test_pearson_normalises_sparse_counts_like_dense_ones(small_blocks):
    rng = np.random.default_rng(1)
    x, y = rng.poisson(0.05, (2, 300, 7))
    scale = rng.uniform(0.5, 2, 300)
    problem = make_problem(*map(sparse.csc_array, (x, y)), REGULATORS, depth_scale=scale, log=True)
    expected = np.corrcoef(np.log1p(x.T * scale), np.log1p(y.T * scale))[REGULATORS, 7:]
    np.testing.assert_allclose(pearson(problem).weights, expected, atol=1e-12)


def test_pearson_never_fills_in_sparse_counts():
    counts = sparse.random_array((100_000, 400), density=0.002, format="csc", rng=0)
    tracemalloc.start()
    pearson(make_problem(counts, regulators=np.arange(100)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000 * 100 * 8 / 10


def test_pearson_survives_a_large_offset():
    x = np.random.default_rng(2).normal(size=(50, 4))
    np.testing.assert_allclose(pearson(make_problem(x + 1e8)).weights, np.corrcoef(x.T), atol=1e-6)


@pytest.mark.parametrize("pseudocount", [None, 0.5])
def test_propr_is_rho_of_centred_log_ratios(case, small_blocks, pseudocount):
    x, y, regulators = case
    logs = [np.log(v + pseudocount if pseudocount else np.where(v == 0, 1, v)) for v in (x, y)]
    a, b = (v - v.mean(axis=1, keepdims=True) for v in logs)
    expected = [[1 - np.var(p - q) / (p.var() + q.var()) for q in b.T] for p in a.T[regulators]]
    fit = propr(make_problem(x, y, regulators), pseudocount=pseudocount)
    np.testing.assert_allclose(fit.weights, expected)


def test_propr_ignores_depth_and_finds_constant_ratios():
    rng = np.random.default_rng(3)
    x = rng.lognormal(size=(40, 5))
    x[:, 1] = 7 * x[:, 0]
    weights = propr(make_problem(x)).weights
    assert weights[0, 1] == pytest.approx(1)
    np.testing.assert_allclose(
        propr(make_problem(x * rng.lognormal(size=(40, 1)))).weights, weights
    )


def test_propr_does_not_link_genes_that_zero_replacement_flattens():
    rng = np.random.default_rng(4)
    x = np.column_stack([rng.integers(2, size=(50, 2)), rng.poisson(9, (50, 3))])
    fit = propr(make_problem(sparse.csc_array(x)))
    assert not fit.weights[:2].any()


def kernel_information(a, b):
    """The Gaussian kernel estimate on unrounded ranks, over every pair of cells."""
    ranks = [(stats.rankdata(v) - 0.5) / len(a) for v in (a, b)]
    bandwidth = len(a) ** (-1 / 6) / np.sqrt(12)
    p, q = (stats.norm.pdf(r[:, None], r, bandwidth) for r in ranks)
    return np.mean(np.log((p * q).mean(axis=1) / (p.mean(axis=1) * q.mean(axis=1))))


def test_mutual_information_is_near_the_exact_kernel_estimate(case):
    x, y, _ = case
    expected = [[kernel_information(a, b) for b in y.T] for a in x.T]
    np.testing.assert_allclose(mutual_information(x, y), expected, rtol=0.05, atol=0.015)


def test_mutual_information_is_near_the_gaussian_closed_form():
    x = np.random.default_rng(5).multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 20_000)
    assert mutual_information(x, x)[0, 1] == pytest.approx(-np.log(1 - 0.6**2) / 2, abs=0.03)


@pytest.mark.parametrize(("tolerance", "threshold"), [(0, 0), (0.15, 0), (1, 0.2)])
def test_aracne_drops_the_weakest_side_of_each_triangle(case, tolerance, threshold):
    x, y, regulators = case
    among, across = mutual_information(x, x), mutual_information(x, y)
    expected = np.where(across >= threshold, across, 0) * (1 - np.eye(7))
    for i, j, k in itertools.permutations(GENES, 3):
        if k in regulators and across[i, j] < (1 - tolerance) * min(among[i, k], across[k, j]):
            expected[i, j] = 0
    fit = aracne(make_problem(x, y, regulators), tolerance=tolerance, threshold=threshold)
    assert 0 < np.count_nonzero(fit.weights) < len(regulators) * 6
    np.testing.assert_allclose(fit.weights, expected[regulators], atol=1e-5)


def test_aracne_recovers_a_chain():
    chain = np.random.default_rng(6).normal(size=(2000, 4)).cumsum(axis=1)
    found = aracne(make_problem(chain), tolerance=0).weights > 0
    np.testing.assert_array_equal(found, np.eye(4, k=1) + np.eye(4, k=-1))


@pytest.mark.parametrize("seed", range(5))
def test_bayesian_blocks_beat_every_other_partition(seed):
    rng = np.random.default_rng(seed)
    levels, ties = np.sort(rng.random(9)), rng.integers(1, 40, 9)
    edges = np.r_[levels[0], (levels[1:] + levels[:-1]) / 2, levels[-1]]
    penalty = 4 - np.log(73.53 * 0.05 * 9**-0.478)

    def fitness(bins):
        counts, widths = np.bincount(bins, ties), np.bincount(bins, np.diff(edges))
        return np.sum(counts * np.log(counts / widths) - penalty)

    best = max((np.cumsum([0, *cuts]) for cuts in itertools.product([0, 1], repeat=8)), key=fitness)
    np.testing.assert_array_equal(bayesian_blocks(levels.repeat(ties)), best.repeat(ties))


def unique_share(explained, source, rival):
    def specific_information(other):
        joint = stats.contingency.crosstab(explained, other).count
        return np.array([stats.entropy(row, joint.sum(axis=0)) for row in joint])

    p = np.bincount(explained) / len(explained)
    own, rivals = specific_information(source), specific_information(rival)
    return 1 - (p @ np.minimum(own, rivals)) / (p @ own)


def test_pidc_sums_unique_shares_over_triples(case):
    x, y, regulators = case
    a, b = ([bayesian_blocks(column) for column in v.T] for v in (x, y))
    scores, expected = np.zeros((7, 7)), np.zeros((7, 7))
    for i, j, k in itertools.permutations(GENES, 3):
        scores[i, j] += unique_share(b[j], a[i], a[k]) + unique_share(a[i], b[j], b[k])
    for gene in GENES:
        for line, out in (scores[gene], expected[gene]), (scores[:, gene], expected[:, gene]):
            out += stats.gamma.cdf(line, *stats.gamma.fit(line[line > 1e-9], floc=0))
    fit = pidc(make_problem(x, y, regulators))
    np.testing.assert_allclose(fit.weights, expected[regulators], atol=1e-8)


def test_pidc_reports_genes_that_fill_one_bin(case):
    x = case[0].copy()
    x[:, 1], x[:, 4] = np.linspace(0, 1, len(x)), 3
    fit = pidc(make_problem(x))
    assert fit.notes[0].startswith("2 genes")
    assert np.isfinite(fit.weights).all()
    assert not fit.weights[[1, 4]].any()


def lars_order(x, y, n_steps):
    """Least angle regression on the cells themselves, as Efron et al. (2004) state it."""
    x, residual = x - x.mean(axis=0), y - y.mean()
    chosen = [np.abs(x.T @ residual).argmax()]
    while len(chosen) < n_steps:
        direction = x[:, chosen] @ np.linalg.lstsq(x[:, chosen], residual)[0]
        c, a = x.T @ residual, x.T @ direction
        level = np.abs(c[chosen[0]])
        others = set(range(x.shape[1])) - set(chosen)
        steps = [((level - s * c[k]) / (level - s * a[k]), k) for k in others for s in (1, -1)]
        step, new = min(pair for pair in steps if pair[0] > 0)
        residual = residual - step * direction
        chosen.append(new)
    return chosen


def sklearn_order(x, y, n_steps):
    return lars_path(x - x.mean(axis=0), y - y.mean(), max_iter=n_steps)[1]


@pytest.mark.parametrize(("order", "n_steps"), [(lars_order, 4), (sklearn_order, 2)])
def test_tigress_is_the_area_under_the_selection_curve(case, small_blocks, order, n_steps):
    x, y, regulators = case
    rng, expected = np.random.default_rng(0), np.zeros((len(regulators), 7))
    for _ in range(5):
        halves = np.split(rng.permutation(201), [100])
        scaled = stats.zscore(x[:, regulators]) * rng.uniform(0.2, 1, len(regulators))
        for half, j in itertools.product(halves, GENES):
            allowed = np.flatnonzero(regulators != j)
            chosen = allowed[order(scaled[half][:, allowed], y[half, j], n_steps)]
            for length in range(1, n_steps + 1):
                expected[chosen[:length], j] += 1 / (10 * n_steps)
    fit = tigress(make_problem(x, y, regulators), n_splits=5, n_steps=n_steps)
    np.testing.assert_allclose(fit.weights, expected)


def test_tigress_shares_credit_between_copies_and_stops_at_a_perfect_fit():
    x = np.random.default_rng(7).normal(size=(60, 6))
    x[:, 1] = x[:, 5] = x[:, 0]
    weights = tigress(make_problem(x, regulators=np.arange(5)), n_steps=3).weights[:, 5]
    np.testing.assert_allclose(weights, [0.5, 0.5, 0, 0, 0], atol=0.15)


@pytest.mark.parametrize("method", METHODS)
def test_weights_depend_on_neither_the_other_targets_nor_threads(case, method):
    x, y, regulators = case
    whole = method(make_problem(x, y, regulators)).weights
    some = method(make_problem(x, y, regulators, np.array([1, 2]), n_jobs=2)).weights
    np.testing.assert_allclose(some, whole[:, 1:3], atol=1e-5)


@pytest.mark.parametrize(
    ("method", "shape", "options", "message"),
    [
        (propr, (9, 3), {}, "negative"),
        (propr, (9, 3), {"pseudocount": 0}, "pseudocount"),
        (aracne, (9, 3), {"tolerance": 1.5}, "tolerance"),
        (aracne, (9, 3), {"threshold": np.nan}, "threshold"),
        (pidc, (9, 2), {}, "triples"),
        (tigress, (3, 3), {}, "4 or more"),
        (tigress, (9, 3), {"n_steps": 0}, "n_steps"),
        (tigress, (9, 3), {"alpha": 0}, "alpha"),
    ],
)
def test_bad_input_is_named(method, shape, options, message):
    with pytest.raises(InputError, match=message):
        method(make_problem(np.random.default_rng(8).normal(size=shape)), **options)
