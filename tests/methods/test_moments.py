import numpy as np
import pandas as pd
import pytest
from scipy.linalg import expm, solve_continuous_lyapunov
from sklearn.linear_model import Lasso

import grnbook
from grnbook.errors import InputError
from grnbook.methods import moment_lasso
from grnbook.methods.moments import DECAY_MARGIN, Recipe, choose_power, equations, estimate_decay

GENES = list("abcde")
B = np.zeros((5, 5))
B[0, 1], B[1, 2], B[1, 3], B[3, 4] = 0.9, 0.9, -0.9, 0.9
EDGES = {("a", "b"), ("b", "c"), ("b", "d"), ("d", "e")}


def linear_cells(times=range(8), m=400, seed=0, decay=0.5):
    """Draw snapshots from the exact law of a linear network whose first gene is switched on."""
    rng, a = np.random.default_rng(seed), decay * (B - np.eye(5))
    steady = solve_continuous_lyapunov(a.T, -np.eye(5))
    start = -np.linalg.solve(a.T, [-2.0, 0, 0, 0, 0])
    values = [rng.multivariate_normal(start @ expm(t * a), steady, m) for t in times]
    return pd.DataFrame(np.vstack(values), columns=GENES).assign(time=np.repeat(list(times), m))


def fit(cells, **options):
    return grnbook.infer(cells, "moments", time="time", quiet=True, **options)


def top(net):
    return set(net.edges(top=4)[["regulator", "target"]].itertuples(index=False, name=None))


@pytest.mark.parametrize("times", [range(8), [0, 0.3, 1, 2.5, 3, 5, 9]])
def test_recovers_directions_and_signs(times):
    net = fit(linear_cells(times))
    assert top(net) == EDGES
    assert (np.sign(net.weights.to_numpy())[B != 0] == np.sign(B[B != 0])).all()


def test_two_times_find_the_linked_pairs():
    weights = fit(linear_cells([0, 4], m=2000)).weights.abs().to_numpy()
    linked, both = (B + B.T) != 0, weights + weights.T
    assert both[linked].min() > both[~linked].max()


def test_path_agrees_with_scikit_learn_on_the_stacked_equations():
    cells = linear_cells(range(4), m=50)
    snapshots = [part[GENES].to_numpy() for _, part in cells.groupby("time")]
    system, _ = equations(np.arange(4.0), snapshots, Recipe())
    upper, allowed = np.triu_indices(5, 1), ~np.eye(5, dtype=bool)

    def stack(covariances, means):
        return np.r_[(np.sqrt(system.weight) * covariances)[upper].ravel(), means.ravel()]

    def predict(b):
        half = np.einsum("ij,ilk->jlk", b, system.design)
        return stack(half + half.swapaxes(0, 1), np.einsum("ij,jik->jk", b, system.mean_design))

    x = np.column_stack([predict(e.reshape(5, 5)) for e in np.eye(25)[allowed.ravel()]])
    y, norms = stack(system.response, system.mean_response), (x**2).sum(axis=0)
    scale = np.sqrt(norms + moment_lasso.INFORMATION_FLOOR)
    x = np.vstack([x, np.diag(np.sqrt(moment_lasso.RIDGE * norms))]) / scale
    y = np.r_[y, np.zeros(20)]
    ends = np.abs(y @ x).max(), moment_lasso.LAST_PENALTY * np.median(np.sqrt(norms) / scale)
    path = [
        Lasso(penalty / len(y), fit_intercept=False, tol=1e-10).fit(x, y).coef_
        for penalty in np.geomspace(*ends, moment_lasso.N_PENALTIES + 1)[1:]
    ]
    ours = moment_lasso.path_scores(system, allowed)[allowed]
    np.testing.assert_allclose(ours, np.mean(path, axis=0), atol=5e-3)


@pytest.mark.parametrize("rate", [1.0, 2.0, 4.0])
def test_decay_of_exact_relaxations(rate):
    times = np.array([0, 0.2, 0.5, 1, 2, 4])
    mu = np.outer([30, -20, 50], np.exp(-rate * times)) + [[1], [2], [3]]
    assert estimate_decay(np.diff(times), mu) / DECAY_MARGIN == pytest.approx(rate, rel=0.03)


def test_roots_are_taken_only_of_noisy_amounts():
    counts = np.random.default_rng(0).poisson(3, (2, 50, 4)).astype(float)
    assert [choose_power(list(x)) for x in (counts, counts + 1000, counts - 1)] == [0.5, 1, 1]


@pytest.mark.parametrize("transform", [np.asarray, np.exp])
def test_names_order_and_units_do_not_matter(transform):
    cells = linear_cells(m=60)
    cells[GENES] = transform(cells[GENES] / 3)
    other = cells * [1e-6, 3, 1e5, 0.2, 7, 60] + [0, 0, 0, 0, 0, 1000]
    other = other.sample(frac=1, random_state=0).iloc[:, ::-1]
    other = other.rename(columns=dict(zip(GENES, "VWXYZ", strict=True)))
    again = fit(other).weights.loc[list("VWXYZ"), list("VWXYZ")]
    np.testing.assert_allclose(again, fit(cells).weights, atol=5e-3)


def test_a_forbidden_edge_is_left_out_of_the_fit():
    cells = linear_cells()
    forbidden = pd.DataFrame({"regulator": ["b"], "target": ["c"]})
    free, held = fit(cells).weights, fit(cells, forbidden=forbidden).weights
    assert held.loc["b", "c"] == 0
    assert held.loc["a", "c"] > free.loc["a", "c"] + 0.1  # the grandparent steps in
    assert fit(cells, regulators=["a", "b"], targets=["c"]).weights["c"].idxmax() == "b"


@pytest.mark.parametrize("seed", range(8))
def test_sparse_counts_few_cells_and_degenerate_genes_stay_finite(seed):
    rng = np.random.default_rng(seed)
    time = np.repeat(np.cumsum(rng.exponential(size=rng.integers(2, 6))), rng.integers(2, 5))
    cells = pd.DataFrame(rng.poisson(0.3, (len(time), 12))).add_prefix("g").assign(time=time)
    weights = fit(cells.assign(twin=cells["g0"], stimulus=1 * (time > time[0]))).weights
    assert np.isfinite(weights).all(axis=None) and weights.any(axis=None)


def test_depth_is_removed_from_many_counts():
    rng = np.random.default_rng(0)
    cells = pd.DataFrame(rng.poisson(5, (40, 500))).add_prefix("g")
    deeper = cells.mul(rng.integers(1, 9, 40), axis=0)
    nets = [fit(x.assign(time=np.arange(40) % 2), regulators=["g0"]) for x in (cells, deeper)]
    np.testing.assert_allclose(nets[0].weights, nets[1].weights, atol=1e-6)


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        (linear_cells(m=1), {}, "bin them"),
        (linear_cells(m=5), {"decay": 0.0}, "decay is 0"),
        (linear_cells(m=5), {"power": 2.0}, "power is 2"),
        (linear_cells(m=5), {"power": 0.5}, "negative"),
    ],
)
def test_bad_input(cells, options, message):
    with pytest.raises(InputError, match=message):
        fit(cells, **options)
