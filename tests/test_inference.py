import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import grnbook
from grnbook import InputError, infer
from grnbook.methods import METHODS, spec_of
from grnbook.options import options_of


@pytest.fixture(scope="module")
def counts():
    """Eight genes that share a trend, in 40 tracked cells at six times."""
    rng = np.random.default_rng(0)
    time = np.repeat(np.arange(6.0), 40)
    rates = np.exp(rng.normal(size=(240, 3)) @ rng.normal(0, 0.4, (3, 8)))
    rates *= 4 + 3 * np.sin(time[:, None] / 2 + np.arange(8))
    obs = {"time": time, "track": np.tile(np.arange(40), 6), "pseudotime": time + rng.random(240)}
    layers = {"spliced": rng.poisson(3 * rates), "unspliced": rng.poisson(rates)}
    return anndata.AnnData(
        layers["spliced"],
        pd.DataFrame(obs, [f"c{k}" for k in range(240)]),
        pd.DataFrame(index=list("ABCDEFGH")),
        layers=layers,
    )


def quick(cells, method, **options):
    spec = spec_of(method)
    cheap = {"n_trees": 5, "evaluations": 500}
    cheap = {name: value for name, value in cheap.items() if name in options_of(spec.run)}
    return infer(cells, method, quiet=True, **{need: need for need in spec.needs} | cheap | options)


@pytest.mark.parametrize("method", METHODS)
def test_no_method_depends_on_gene_order_storage_or_threads(counts, method):
    expected = quick(counts, method, n_jobs=1).weights
    other = counts[:, list("DHBFAGCE")].copy()
    other.X = sparse.csr_matrix(other.X)
    other.layers = {name: sparse.csr_matrix(layer) for name, layer in other.layers.items()}
    weights = quick(other, method, n_jobs=2).weights
    assert expected.to_numpy().any() and not np.diag(expected).any()
    assert list(weights.index) == list("DHBFAGCE")
    pd.testing.assert_frame_equal(weights.reindex_like(expected), expected, atol=1e-7)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_takes_constant_genes_and_lists(counts, method):
    cells = counts.copy()
    for matrix in (cells.X, *cells.layers.values()):
        matrix[:, 0] = 0
    net = quick(cells, method, regulators=list("ABCD"), targets=list("ACEFG"))
    assert net.weights.shape == (4, 5) and np.isfinite(net.weights).all().all()
    assert not net.weights.loc["A"].any() and not net.weights["A"].any()
    assert "Constant genes get zero weights: A." in net.notes


@pytest.mark.parametrize("method", ["pearson", "propr", "aracne", "pidc", "tigress", "genie3"])
@pytest.mark.parametrize("as_text", [False, True])
def test_a_users_table_is_only_read(counts, method, as_text):
    table = pd.DataFrame(counts.X.astype(float))
    if as_text:
        table[3] = table[3].astype(str)
    before = table.copy()
    quick(table, method)
    pd.testing.assert_frame_equal(table, before)


@pytest.mark.parametrize(("n_genes", "by_depth"), [(499, False), (500, True)])
def test_auto_normalisation_of_counts(n_genes, by_depth):
    rng = np.random.default_rng(1)
    raw = pd.DataFrame(rng.poisson(rng.uniform(2, 9, (30, 1)), (30, n_genes))).add_prefix("g")
    scaled = raw.div(raw.sum(axis=1), axis=0) * 1e4 if by_depth else raw
    net = infer(raw, "pearson", regulators=["g0"], targets=["g1"])
    assert net.weights.iloc[0, 0] == pytest.approx(np.log1p(scaled[["g0", "g1"]]).corr().iloc[0, 1])


def test_other_values_and_the_input_are_left_alone(counts):
    table = counts.to_df() + 0.5
    before = table.copy()
    assert infer(table, "pearson").weights.loc["A", "B"] == pytest.approx(
        table["A"].corr(table["B"])
    )
    infer(table, "pearson", normalize="depth")
    pd.testing.assert_frame_equal(table, before)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "genie"}, "no method 'genie'"),
        ({"method": "genie3", "time": "time"}, "cannot use time"),
        ({"method": "wendy"}, "needs time"),
        ({"method": "dyngenie3", "time": "time"}, "needs track"),
        ({"method": "wendy", "time": "time", "target_layer": "unspliced"}, "one layer"),
        ({"method": "pearson", "n_trees": 5}, "no option n_trees"),
        ({"method": "genie3", "n_trees": "many"}, "n_trees must be int"),
        ({"method": "genie3", "normalize": "zscore"}, "normalize is one of"),
    ],
)
def test_unusable_options_are_errors(counts, options, cause):
    with pytest.raises(InputError, match=cause):
        infer(counts, **options)


def test_oversized_jobs_are_refused_with_a_way_out():
    cells = anndata.AnnData(sparse.random(30, 20_000, 0.2, "csr", rng=0), {"t": [0, 1] * 15})
    with pytest.raises(InputError, match=r"at most.*most variable"):
        infer(cells, "wendy", time="t")
    with pytest.raises(InputError, match="Give regulators"):
        infer(cells, "genie3")
    tall = anndata.AnnData(sparse.eye(20_000, format="csr"))
    with pytest.raises(InputError, match="20,000 cells × 20,000 genes"):
        infer(tall, "propr", regulators=["0"])


def test_forbidden_edges_are_zero(counts):
    free = infer(counts, "wendy", time="time")
    banned = free.edges(2)
    net = infer(counts, "wendy", time="time", forbidden=banned)
    assert banned["weight"].all()
    assert not net.edges().merge(banned[["regulator", "target"]])["weight"].any()


def test_the_chosen_method_is_reported(counts, capsys):
    net = infer(counts, time="time")
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "Read 240 cells × 8 genes."
    assert lines[1].startswith(f"Chose {net.settings['method']}, because")


def test_changed_input_or_settings_never_reuse_a_checkpoint(counts, tmp_path, capsys):
    def run(cells, **options):
        options = {"n_trees": 3} | options
        saved = infer(cells, "genie3", checkpoint=tmp_path, **options)
        pd.testing.assert_frame_equal(saved.weights, infer(cells, "genie3", **options).weights)
        return "Resuming" in capsys.readouterr().out

    changed = counts.copy()
    changed.X[5, 5] += 1
    assert [run(counts), run(counts), run(counts, n_jobs=1)] == [False, True, True]
    assert not any([run(changed), run(counts, seed=1), run(counts, n_trees=4)])
    assert not run(counts, normalize="none")


def test_edges_are_ranked_by_strength_without_self_pairs():
    net = grnbook.Network(pd.DataFrame([[9, 1, -3], [1, 9, 2]], ["b", "a"], ["b", "a", "c"]))
    expected = [["b", "c", -3], ["a", "c", 2], ["a", "b", 1], ["b", "a", 1]]
    assert net.edges().to_numpy().tolist() == expected
    assert net.edges(3).to_numpy().tolist() == expected[:3]
