# %% [markdown]
# # The WENDY paper's tables, regenerated
#
# ```{admonition} Key takeaways
# - The published numbers can be regenerated: {glue:text}`n_close` of the {glue:text}`n_entries` scores in Tables 2, 3, 5 and 6 come back within {glue:text}`close:.2f`.
# - WENDY's wide lead on simulated cells comes from the order of the genes. With 20 genes and 100 cells it scores an {term}`AUROC` of {glue:text}`sinc_paper:.2f`, a prediction of all zeros scores {glue:text}`sinc_zeros:.2f`, and with ties shared the same WENDY weights score {glue:text}`sinc_ties:.2f`.
# - Two rivals were scored with their edges reversed. With all times and its authors' constraint, SINCERITIES leads on those cells, at {glue:text}`sinc_sincerities:.2f`.
# - On THP-1 the published WENDY score is real, but it is the best of {glue:text}`n_pairs` tries. With no time chosen by its score, plain correlation beats all four methods.
# - Other conclusions stand: dynGENIE3 is best on DREAM4, and WENDY is fast and works best soon after the intervention.
# ```
#
# {cite:t}`wang2024` compare WENDY with four methods on four data sets, and find it first on two of them.
# We ask two questions of each table.
# Do we get the same numbers by the same procedure?
# And do the numbers mean what they seem to?
#
# You need {doc}`../foundations/scoring`, {doc}`wendy_steps` and {doc}`rivals`.

# %%
import warnings
from functools import cache
from itertools import combinations
from time import process_time

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import grnbook
from grnbook import datasets, page, plots
from grnbook.errors import ConvergenceWarning, InputError
from grnbook.experiments import experiment, grid, interval, published
from grnbook.methods.dyngenie3 import decay_rates, transitions
from grnbook.methods.gain_boosting import boosted_gains
from grnbook.methods.sincerities import ks_distances, partial_signs, ridge
from grnbook.methods.wendy import wendy_pair
from grnbook.scoring import algorithm_2, metrics
from grnbook.simulate.sinc_model import TIMES, sinc_array

METHODS = ["wendy", "sincerities", "nonlinear-odes", "genie3", "dyngenie3"]
BASELINES = ["pearson", "pearson-within", "zeros", "random"]
TRANSPOSED = ["sincerities", "nonlinear-odes"]
WINDOWS = published("wendy-time-points").set_index(["dataset", "n_genes", "method"])

# %% [markdown]
# ## Two protocols
#
# The four data sets are SINC and DREAM4, which are simulated, and THP-1 and hESC, which are real.
# *Algorithm 2* is the paper's rule for scoring.
#
# | | The paper's protocol | The fair protocol |
# |---|---|---|
# | Time points | for each method, those that scored best | all of them |
# | Methods | as in the authors' code | the library's defaults |
# | Equal weights | ranked in gene order (Algorithm 2) | share their rank |
# | Signs | must be right on SINC; elsewhere a true repression counts as an error | ignored |
# | {term}`AUPR` | trapezoids | {term}`average precision` |
#
# In the tables below, *published* is the number in print, *paper* is our run of the paper's protocol, and *fair* is our run of the fair one.
# Between the last two lies *ties shared*: the paper's time points and methods, with every edge the right way round, scored the fair way.
#
# The authors' code settles details that the paper leaves open.
#
# - SINCERITIES is plain ridge regression, without the constraint of non-negative coefficients.
# - NonlinearODEs takes every time step as one unit.
# - The forests borrow their signs from the covariance.
# - SINCERITIES and NonlinearODEs return the *target* in the row, but are scored as if it were the regulator. We do the same under the paper's protocol, and only there.
#
# Four baselines join them: correlation over all cells, correlation within times (each {term}`snapshot` centred first), a prediction of all zeros, and random weights.


# %% tags=["hide-input"]
def infer(method, times, x, seed, **options):
    """Run a library method on a list of cells × genes snapshots."""
    cells = pd.DataFrame(np.vstack(x)).add_prefix("G")
    if method not in ("genie3", "pearson"):
        cells["time"], options["time"] = np.repeat(times, [len(s) for s in x]), "time"
    if method == "dyngenie3" or options.get("track"):
        cells["track"], options["track"] = np.tile(range(len(x[0])), len(x)), "track"
    net = grnbook.infer(cells, method, seed=seed, n_jobs=1, quiet=True, **options)
    return net.weights.to_numpy()


# %%
def sincerities_port(times, x):
    d, n = ks_distances(x) / np.diff(times)[:, None], x[0].shape[1]
    # Three times make one sample, which the intercept fits exactly.
    strength = ridge(d[:-1], d[1:]) if len(times) > 3 else np.zeros((n, n))
    return np.abs(strength) * partial_signs(np.vstack(x), np.arange(n))


def nonlinear_odes_port(x, bulk):
    series = (
        x if bulk else [[s[: len(s) // 2].mean(0), s[len(s) // 2 :].mean(0)] for s in x]
    )
    step, track = np.indices(np.shape(series)[:2]).reshape(2, -1)
    values = np.vstack(series)
    earlier, later = transitions(step, track)
    made = values[later] + (decay_rates(values, step, track) - 1) * values[earlier]
    w = np.zeros((values.shape[1],) * 2)
    for j, others in enumerate(~np.eye(len(w), dtype=bool)):
        w[others, j] = boosted_gains(values[earlier][:, others], made[:, j])
    return w


def as_published(method, times, x, seed, bulk=False, **options):
    """Return the weights that the paper's procedure finds in these snapshots, regulators in rows."""
    match method:
        case "wendy":
            return wendy_pair(x[0], x[-1], published=True)
        case "sincerities":
            return sincerities_port(times, x)
        case "nonlinear-odes":
            return nonlinear_odes_port(x, bulk)
        case "genie3" | "dyngenie3":
            signs = np.sign(np.cov(x[-1].T))
            return signs * infer(method, times, x, seed, normalize="none", **options)
    return by_default(method, times, x, seed)


def by_default(method, times, x, seed, bulk=False, **options):
    """Return the weights of the library's defaults, or of a baseline."""
    n = x[0].shape[1]
    match method:
        case "zeros":
            return np.zeros((n, n))
        case "random":
            return np.random.default_rng(seed).normal(size=(n, n))
        case "pearson-within":
            return infer("pearson", times, [s - s.mean(axis=0) for s in x], seed)
        case "nonlinear-odes" if bulk:
            options["track"] = "track"
    return infer(method, times, x, seed, **options)


# %% [markdown]
# Next comes the scoring.
# The folded cells apply each protocol to one data set, and average the runs.
# A run that stops with an error is counted, and left out of the mean scores.


# %%
def paper_score(w, a, signed):
    pairs = ~np.eye(len(a), dtype=bool)
    curve = algorithm_2(w[pairs] if signed else np.abs(w[pairs]), a[pairs])
    return {
        "auroc": np.trapezoid(curve["recall"], curve["fpr"]),
        "aupr": np.trapezoid(curve["precision"], curve["recall"]),
    }


def ties_shared(w, a):
    pairs = ~np.eye(len(a), dtype=bool)
    score = metrics(np.abs(w[pairs]), a[pairs] != 0)
    return {"auroc": score["auroc"], "aupr": score["aupr"]}


# %% tags=["hide-input"]
def attempt(fit, *args, **options):
    """Return a fit's weights (None if it stops with an error) and how it went."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        start = process_time()
        try:
            w = fit(*args, **options)
        except InputError:
            w = None
    stalled = any(
        issubclass(warning.category, ConvergenceWarning) for warning in caught
    )
    return w, {
        "failed": w is None,
        "unconverged": stalled,
        "fit_seconds": process_time() - start,
    }


def paper_rows(method, dataset, a, times, x, seed, **options):
    """Score one data set at the paper's time points, in each way that applies."""
    first, last = WINDOWS.loc[
        dataset, len(a), method if method in METHODS else "genie3"
    ]
    kept = np.flatnonzero((times >= first) & (times <= last))
    bulk, signed = dataset == "DREAM4", dataset == "SINC"
    w, status = attempt(
        as_published, method, times[kept], [x[k] for k in kept], seed, bulk, **options
    )
    if w is None:
        return [{"protocol": "paper", "auroc": np.nan, "aupr": np.nan, **status}]
    scores = {"paper": paper_score(w, a, signed), "ties shared": ties_shared(w, a)}
    if method in TRANSPOSED:
        scores |= {"paper": paper_score(w.T, a, signed), "corrected": scores["paper"]}
    if method in ("wendy", "zeros"):
        order = np.ix_(*[np.random.default_rng(seed).permutation(len(a))] * 2)
        scores["shuffled"] = paper_score(w[order], a[order], signed)
    return [{"protocol": name, **score, **status} for name, score in scores.items()]


def all_rows(method, dataset, a, times, x, seed, **options):
    w, status = attempt(
        by_default, method, times, x, seed, dataset == "DREAM4", **options
    )
    fair = {"protocol": "fair", **ties_shared(w, a), **status}
    if method == "pearson-within":
        return [fair]
    paper_options = options if method == "dyngenie3" else {}
    return [*paper_rows(method, dataset, a, times, x, seed, **paper_options), fair]


def summarise(rows):
    """Average each protocol's runs. ``runs`` counts failed ones too; the scores cannot."""
    groups = (
        pd.DataFrame(rows).drop(columns="fit_seconds").groupby("protocol", sort=False)
    )
    return (
        groups.mean()
        .round(4)
        .assign(runs=groups.size())
        .reset_index()
        .to_dict("records")
    )


# %% tags=["hide-input"]
NAMES = {
    "wendy": "WENDY",
    "sincerities": "SINCERITIES",
    "nonlinear-odes": "NonlinearODEs",
    "genie3": "GENIE3",
    "dyngenie3": "dynGENIE3",
    "pearson": "correlation",
    "pearson-within": "within times",
    "zeros": "zeros",
    "random": "random",
}
SHORT = {
    "sincerities": "SINCER.",
    "nonlinear-odes": "Nonlin. ODEs",
    "dyngenie3": "dyn GENIE3",
    "pearson": "corr.",
}
KEYS = ["dataset", "n_genes", "n_cells", "protocol", "method"]
PUBLISHED = published("wendy-scores").assign(protocol="published")
PUBLISHED["n_cells"] = (
    PUBLISHED["n_cells"].where(PUBLISHED["dataset"] == "SINC", 0).astype(int)
)


def collect(runs):
    """Return means and 95% half-widths, with the published values as one more protocol."""
    groups = runs.assign(n_cells=runs.get("n_cells", 0)).groupby(KEYS)
    table = groups[["auroc", "aupr"]].mean()
    for column in ("auroc", "aupr"):
        table[f"{column}_half"] = groups[column].agg(
            lambda v: interval(v)[1] if len(v) > 1 else 0
        )
    theirs = PUBLISHED[PUBLISHED["dataset"].isin(runs["dataset"])].set_index(KEYS)
    return pd.concat([table, theirs[["auroc", "aupr"]]]).sort_index()


def pair(row):
    return f"{row['auroc']:.2f}/{row['aupr']:.2f}"


def side_by_side(table, settings, caption, methods=METHODS):
    rows = {
        (label, protocol): table.loc[(*key, protocol)].apply(pair, axis=1)
        for label, key in settings.items()
        for protocol in ("published", "paper", "ties shared", "fair")
    }
    frame = (
        pd.DataFrame(rows)
        .T[["zeros", *methods, "pearson"]]
        .rename(columns=NAMES | SHORT)
    )
    page.table(
        frame.fillna("–").replace(r"0\.", ".", regex=True).rename_axis(columns=None),
        caption,
    )


def compare(table, settings):
    figure, axes = plt.subplots(
        1, len(settings), figsize=(7.8, 3.9), sharex=True, sharey=True
    )
    methods = [method for method in NAMES if method in table.index.unique("method")]
    colors = [
        plots.COLORS.get(m.removesuffix("-within"), plots.COLORS["chance"])
        for m in methods
    ]
    y = np.arange(len(methods))
    for ax, (title, key) in zip(axes, settings.items(), strict=True):
        theirs, paper, fair = (
            table.loc[(*key, p)].reindex(methods)
            for p in ("published", "paper", "fair")
        )
        ax.axvline(0.5, linestyle="--", color=plots.COLORS["chance"], label="chance")
        ax.scatter(
            theirs["auroc"],
            y - 0.17,
            c=plots.COLORS["published"],
            marker="|",
            s=90,
            label="published",
        )
        ax.scatter(
            paper["auroc"],
            y - 0.17,
            c="none",
            edgecolors=colors,
            label="paper's protocol",
        )
        ax.scatter(fair["auroc"], y + 0.17, c=colors, label="fair protocol")
        ax.hlines(
            y + 0.17,
            fair["auroc"] - fair["auroc_half"],
            fair["auroc"] + fair["auroc_half"],
            colors,
        )
        ax.set(title=title, xlabel="AUROC")
        ax.hlines(
            y[1:] - 0.5,
            0,
            1,
            plots.COLORS["chance"],
            lw=0.3,
            transform=ax.get_yaxis_transform(),
        )
    axes[0].set_yticks(y, [NAMES[method] for method in methods])
    axes[0].invert_yaxis()
    figure.legend(
        *axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=4
    )
    return figure


# %% [markdown]
# ## Table 3: simulated cells
#
# We begin with the paper's largest experiment, and its strongest claim.
# The SINC data come from the equation in {doc}`wendy_steps`, on 20 networks of 10 genes and 20 of 20 genes, with $m$ cells at each of 11 times.
# Where the paper lists time points for SINC with 100 genes, we read 20.
# As in the paper, the same cells are recorded throughout, but only dynGENIE3 is told which is which.
#
# One *repeat* simulates each network once.
# The networks are fixed, so the intervals are over repeats, and say nothing about other networks.
# WENDY, SINCERITIES and NonlinearODEs get the paper's 100 repeats, and the two forests enough for intervals of about ±0.01.
# Forests fitted to a whole time course have 100 trees here, and 1,000 everywhere else.

# %%
FEWER_TREES = 100
REPEATS = {  # by genes, for 10, 30 and 100 cells
    "genie3": {10: (44, 24, 25), 20: (30, 28, 19)},
    "dyngenie3": {10: (36, 24, 26), 20: (20, 16, 18)},
}


def n_repeats(method, n_genes, n_cells, **_):
    if method in REPEATS:
        return REPEATS[method][n_genes][(10, 30, 100).index(n_cells)]
    return 25 if method in BASELINES else 100


@cache
def sinc_networks(n_genes):
    return [datasets.sinc_network(n_genes, index).to_numpy() for index in range(20)]


def sinc_run(seed, method, repeat, n_genes, n_cells):
    rows, options = [], {"n_trees": FEWER_TREES} if "genie3" in method else {}
    for own_seed, a in enumerate(sinc_networks(n_genes), seed):
        x = list(sinc_array(a, n_cells, own_seed, tracked=True))
        rows += all_rows(method, "SINC", a, TIMES, x, own_seed, **options)
    return summarise(rows)


def sinc_experiment(method):
    points = grid(
        method=[method], repeat=range(100), n_genes=[10, 20], n_cells=[10, 30, 100]
    )
    return experiment(
        f"tables-sinc-{method}",
        [p for p in points if p["repeat"] < n_repeats(**p)],
        sinc_run,
        seed_by=("repeat", "n_genes", "n_cells"),
        tolerance=0.06,
        recheck=1,
        recheck_among=lambda p: (p["n_genes"], p["n_cells"]) == (10, 30),
    )


sinc = pd.concat([sinc_experiment(method) for method in METHODS + BASELINES]).assign(
    dataset="SINC"
)


# %% tags=["hide-input"]
table3 = collect(sinc)
SINC = {f"{n}, {m}": ("SINC", n, m) for n in (10, 20) for m in (10, 30, 100)}
page.show(
    compare(table3, {f"SINC, {n} genes": ("SINC", n, 100) for n in (10, 20)}),
    "Table 3 at 100 cells, averaged over 20 networks. Bars, where wider than the points, are 95% intervals. The chance line is the fair protocol's; under the paper's it is the open circle of the random row.",
    "The open circles of the paper's protocol fall on the published ticks. WENDY is far ahead there, level with all zeros. Under the fair protocol SINCERITIES leads, and WENDY is close to correlation within times.",
)

# %% tags=["hide-input"]
side_by_side(
    table3,
    SINC,
    "Table 3: AUROC/AUPR on SINC, by numbers of genes and cells. Zeros under the fair protocol are chance.",
)

# %% tags=["hide-input"]
paper_runs = sinc.query("protocol == 'paper' and method in @METHODS")
repeats = paper_runs.groupby(["method", "n_genes", "n_cells"]).size().groupby("method")
effort = pd.DataFrame(
    {
        "fewest repeats": repeats.min(),
        "most repeats": repeats.max(),
        "widest interval, ±": table3.query("protocol in ['paper', 'fair']")
        .groupby("method")[["auroc_half", "aupr_half"]]
        .max()
        .max(axis=1),
        "runs": paper_runs.groupby("method")["runs"].sum(),
    }
    | {
        column: (paper_runs[column] * paper_runs["runs"])
        .groupby(paper_runs["method"])
        .sum()
        for column in ("failed", "unconverged")
    }
).loc[METHODS]
counts = effort.columns.drop("widest interval, ±")
page.table(
    effort.round(dict.fromkeys(counts, 0))
    .astype(dict.fromkeys(counts, int))
    .rename(NAMES)
    .rename_axis(None),
    "The scale of Table 3. The paper has 100 repeats. Runs and failures are those of the paper's protocol.",
    digits=3,
)
at = table3["auroc"].loc["SINC", 20, 100]
page.glue(
    sinc_paper=at["paper", "wendy"],
    sinc_zeros=at["paper", "zeros"],
    sinc_shuffled=at["shuffled", "wendy"],
    sinc_ties=at["ties shared", "wendy"],
    sinc_fair=at["fair", "wendy"],
    sinc_within=at["fair", "pearson-within"],
    sinc_pooled=at["fair", "pearson"],
    sinc_sincerities=at["fair", "sincerities"],
    odes_paper=at["paper", "nonlinear-odes"],
    odes_corrected=at["corrected", "nonlinear-odes"],
    odes_fair=at["fair", "nonlinear-odes"],
)

# %% [markdown]
# The paper's protocol gives the published table back, except for GENIE3 with 20 genes and 10 cells.
# But look at Table 3's first column: under that protocol, **a prediction of all zeros beats every method**.
#
# WENDY's weights are mostly exact zeros.
# Algorithm 2 ranks equal weights in gene order, and these networks list their regulators first, so the zeros come out in a very good order.
# With 20 genes and 100 cells, shuffling the genes takes WENDY from {glue:text}`sinc_paper:.2f` to {glue:text}`sinc_shuffled:.2f`.
# The paper's times for this case, 2.7 and 3.0, are at {term}`steady state`: choosing by score favoured the times at which WENDY says least.
# The authors' code has since moved to a score that shares ties.
#
# The rivals had the opposite luck.
# Turned the right way round, NonlinearODEs rises from {glue:text}`odes_paper:.2f` to {glue:text}`odes_corrected:.2f`.
# That is no real gain either, it seems: XGBoost also settles ties by gene order, and under the fair protocol, which hides the order, it scores {glue:text}`odes_fair:.2f`.
#
# Under the fair protocol SINCERITIES is best.
# The library's WENDY ({glue:text}`sinc_fair:.2f`) is above chance, but close to correlation within times ({glue:text}`sinc_within:.2f`).
# Pooling the times, as GENIE3 and plain correlation then do, mixes regulation with the rise that all genes share; correlation falls below chance, to {glue:text}`sinc_pooled:.2f`.
#
# ## Table 4: running times
#
# These are our implementations on the paper's time points, with 1,000 trees, so only the pattern can be compared with the published table.


# %%
def timing_run(seed, method, n_genes, n_cells, network):
    a = datasets.sinc_network(n_genes, network).to_numpy()
    x = list(sinc_array(a, n_cells, seed, tracked=True))
    full = paper_rows(method, "SINC", a, TIMES, x, seed)[0]
    row = {"fit_seconds": full["fit_seconds"], "auroc": full["auroc"]}
    if method == "dyngenie3":
        row["auroc_fewer_trees"] = paper_rows(
            method, "SINC", a, TIMES, x, seed, n_trees=FEWER_TREES
        )[0]["auroc"]
    return row


timing = experiment(
    "tables-timing",
    grid(
        method=METHODS, n_genes=[10, 20], n_cells=[10, 30, 100], network=range(0, 20, 4)
    ),
    timing_run,
    tolerance=0.04,
    recheck=1,
    recheck_among=lambda p: p["method"] == "genie3",
)


# %% tags=["hide-input"]
seconds = timing.pivot_table("fit_seconds", ["n_genes", "n_cells"], "method")[METHODS]
their_seconds = published("wendy-timings").pivot_table(
    "mean_seconds", ["n_genes", "n_cells"], "method"
)
both = pd.concat(
    {"published": their_seconds[METHODS], "ours": seconds}, names=["source"]
)
page.table(
    both.rename(columns=NAMES | SHORT)
    .rename_axis(["", "genes", "cells"])
    .rename_axis(columns=None),
    "Table 4: seconds for one fit. Ours are CPU time, averaged over five networks, on another computer.",
    digits=3,
)
trees = interval((timing["auroc"] - timing["auroc_fewer_trees"]).dropna())
page.glue(trees_mean=trees[0], trees_half=trees[1])

# %% [markdown]
# The pattern holds: the two forests grow with the number of cells, and the other three grow far less or not at all.
# These runs also test our economy in Table 3.
# Ten times the trees change dynGENIE3's AUROC by {glue:text}`trees_mean:+.2f` ± {glue:text}`trees_half:.2f`.
#
# ## Table 2: DREAM4
#
# DREAM4 has five networks of each size, with only 5 or 10 {term}`bulk` series apiece.
# The single-cell methods treat each series as a cell.


# %% tags=["hide-input"]
def load(dataset, n_genes, network):
    """Return a data set's signed true network, its times and its snapshots."""
    named = {"THP-1": datasets.thp1, "hESC": datasets.hesc}
    cells, truth = (
        named[dataset]() if dataset in named else datasets.dream4(n_genes, network)
    )
    genes = cells.columns.difference(["time", "track"], sort=False)
    a = truth.pivot(index="regulator", columns="target", values="sign").reindex(
        index=genes, columns=genes
    )
    times, x = zip(
        *[(t, s[genes].to_numpy(float)) for t, s in cells.groupby("time")], strict=True
    )
    return a.fillna(0).to_numpy(), np.array(times, dtype=float), list(x)


# %%
def fixed_data_run(seed, method, dataset, n_genes, network, repeats):
    a, times, x = load(dataset, n_genes, network)
    rows = [
        row
        for k in range(repeats)
        for row in all_rows(method, dataset, a, times, x, seed + k)
    ]
    sizes = {"fewest_cells": min(map(len, x)), "most_cells": max(map(len, x))}
    edges = {"n_true": np.count_nonzero(a), "n_self": np.count_nonzero(a.diagonal())}
    return [row | sizes | edges for row in summarise(rows)]


points = grid(
    method=METHODS + BASELINES, dataset=["DREAM4"], n_genes=[10, 100], network=range(5)
)
dream4 = experiment(
    "tables-dream4",
    [p | {"repeats": 40 if p["method"] == "random" else 1} for p in points],
    fixed_data_run,
    tolerance=0.04,
    recheck_among=lambda p: p["n_genes"] == 10 and p["method"] != "wendy",
)


# %% tags=["hide-input"]
table2 = collect(dream4)
DREAM4 = {f"{n} genes": ("DREAM4", n, 0) for n in (10, 100)}
page.show(
    compare(table2, DREAM4),
    "Table 2, averaged over five networks. Bars are 95% intervals over the networks.",
    "The paper's protocol lands near the published ticks. Under the fair protocol most methods score higher, with overlapping intervals, and dynGENIE3 has the highest mean.",
)

# %% tags=["hide-input"]
side_by_side(
    table2,
    {key[1]: key for key in DREAM4.values()},
    "Table 2: AUROC/AUPR on DREAM4, by number of genes.",
)
wendy_runs = dream4.query("method == 'wendy' and protocol == 'paper'")
page.glue(
    dream_failed=int(wendy_runs["failed"].sum()),
    dream_stalled=int(wendy_runs["unconverged"].sum()),
)

# %% [markdown]
# Here too the published values come back, except for GENIE3's AUPR with 10 genes.
# Those of the two reversed rivals do, which confirms that they were reversed.
# Of WENDY's ten published-style fits, {glue:text}`dream_failed` failed and {glue:text}`dream_stalled` stopped short of convergence.
#
# With all the times and the library's defaults, WENDY, NonlinearODEs and GENIE3 do better than at their best few times (*fair* against *ties shared*).
# dynGENIE3 stays on top, but by less, and five networks are too few to order the methods behind it.
#
# ## Tables 5 and 6: real cells
#
# THP-1 follows leukaemia cells after a drug, and hESC follows stem cells as they differentiate.
# Each has one {term}`reference network`, so there is no interval over networks.
# For a sense of scale we use the scores of random rankings.

# %%
REAL = [{"dataset": "THP-1", "n_genes": 20}, {"dataset": "hESC", "n_genes": 18}]
SEEDS = {"genie3": 3, "nonlinear-odes": 10, "random": 500}
real = experiment(
    "tables-real",
    [
        {"method": method, **data, "network": 0, "repeats": SEEDS.get(method, 1)}
        for method in METHODS[:4] + BASELINES
        for data in REAL
    ],
    fixed_data_run,
    tolerance=0.04,
    recheck_among=lambda p: p["method"] not in ("wendy", *SEEDS),
)


# %% tags=["hide-input"]
def seen_run(seed, dataset):
    values = np.vstack(load(dataset, None, None)[2])
    return [{"share": share} for share in (values > 0).mean(axis=0)]


seen = experiment("tables-hesc-genes", grid(dataset=["hESC"]), seen_run)

# %% tags=["hide-input"]
tables56 = collect(real)
EXPERIMENTS = {data["dataset"]: (*data.values(), 0) for data in REAL}
side_by_side(
    tables56, EXPERIMENTS, "Tables 5 and 6: AUROC/AUPR on real cells.", METHODS[:4]
)

facts = real.groupby("dataset").first()
found = facts["n_true"] - facts["n_self"]
candidates = facts["n_genes"] * (facts["n_genes"] - 1)
luck = 1.96 * np.sqrt(
    (candidates + 1) / (12 * found * (candidates - found))
)  # Mann–Whitney
rescaled = tables56.loc["hESC", 18, 0, "paper"].loc[METHODS[:4], ["auroc", "aupr"]]
rescaled *= found["hESC"] / facts["n_true"]["hESC"]
rescaled_gap = (
    (rescaled - tables56.loc["hESC", 18, 0, "published"]).abs().max(axis=None)
)
page.glue(
    hesc_true=facts["n_true"]["hESC"],
    hesc_self=facts["n_self"]["hESC"],
    hesc_found=found["hESC"],
    rescaled_gap=rescaled_gap,
    luck_thp1=luck["THP-1"],
    luck_hesc=luck["hESC"],
)

# %% tags=["hide-input"]
figure = compare(tables56, EXPERIMENTS)
for ax, name in zip(figure.axes, EXPERIMENTS, strict=True):
    ax.axvspan(
        0.5 - luck[name],
        0.5 + luck[name],
        color=plots.COLORS["chance"],
        alpha=0.15,
        lw=0,
        zorder=0,
    )
page.show(
    figure,
    "Tables 5 and 6. The grey band holds 95% of random rankings under the fair protocol.",
    "On THP-1 only pooled correlation is clearly above the band under the fair protocol. On hESC the band is wide, and only WENDY and correlation within times lie above it.",
)

# %% [markdown]
# On THP-1 three published columns come back; SINCERITIES scores higher in our run.
#
# **On hESC all four published columns are lower than ours by the same factor.**
# The reference lists {glue:text}`hesc_true` edges, of which {glue:text}`hesc_self` are a gene's effect on itself.
# Algorithm 2 leaves those out, but the authors' scoring code counts them as edges that are never found.
# Multiplied by {glue:text}`hesc_found`/{glue:text}`hesc_true`, our scores are all within {glue:text}`rescaled_gap:.3f` of the published ones.
#
# **The winner on hESC is the prediction of all zeros.**
# SINCERITIES, the published winner, was given three times, which make one equation; the intercept fits it, and every coefficient is zero.
# With so few true edges, luck alone can move an AUROC by {glue:text}`luck_hesc:.2f` either side of one half (the grey band), so this table can rank very little.
#
# ### What choosing the times is worth
#
# The paper tried several time points for each method and reported the best.
# We try them all: every pair for WENDY, every time for GENIE3, and every run of consecutive times for the other two.


# %%
def choice_run(seed, method, dataset, n_genes, start, stop):
    a, times, x = load(dataset, n_genes, 0)
    w, status = attempt(
        as_published, method, times[start : stop + 1], x[start : stop + 1], seed
    )
    scores = {}
    if w is not None:
        paper = paper_score(w.T if method in TRANSPOSED else w, a, signed=False)
        scores = ties_shared(w, a) | {
            "paper_auroc": paper["auroc"],
            "paper_aupr": paper["aupr"],
        }
    return {"first": times[start], "last": times[stop], **scores, **status}


def windows(method, n_times):
    if method == "genie3":
        return [(k, k) for k in range(n_times)]
    return [
        (a, b)
        for a, b in combinations(range(n_times), 2)
        if b - a > (method == "sincerities")
    ]


choices = experiment(
    "tables-choices",
    [
        {"method": method, **data, "start": start, "stop": stop}
        for method in METHODS[:4]
        for data, n_times in zip(REAL, (8, 6), strict=True)
        for start, stop in windows(method, n_times)
    ],
    choice_run,
    tolerance=0.04,
    recheck_among=lambda p: p["method"] in ("sincerities", "genie3"),
)


# %% tags=["hide-input"]
chosen = (
    choices.astype({"first": float, "last": float})
    .merge(WINDOWS.reset_index())
    .set_index(["dataset", "method"])
)
figure, axes = plt.subplots(1, 2, figsize=(7.8, 3), sharex=True, sharey=True)
for ax, name in zip(axes, EXPERIMENTS, strict=True):
    for y, method in enumerate(METHODS[:4]):
        values = choices.query("dataset == @name and method == @method")["auroc"]
        ax.scatter(
            values, y + np.linspace(-0.25, 0.25, len(values)), 12, plots.COLORS[method]
        )
    picked = chosen.loc[name].loc[METHODS[:4], "auroc"]
    ax.vlines(
        picked,
        np.arange(4) - 0.35,
        np.arange(4) + 0.35,
        plots.COLORS["published"],
        label="the paper's choice",
    )
    ax.axvline(0.5, linestyle="--", color=plots.COLORS["chance"], label="chance")
    ax.set(title=name, xlabel="AUROC, ties shared")
axes[0].set_yticks(range(4), [NAMES[method] for method in METHODS[:4]])
axes[0].invert_yaxis()
figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
page.show(
    figure,
    "Every choice of time points, with the paper's methods and their edges the right way round.",
    "WENDY's points on THP-1 lie mostly above chance, with the paper's choice at the top. On hESC they straddle chance, and the paper's choice is again at the top.",
)
blind = choices.groupby(["dataset", "method"])["auroc"].agg(["mean", "size"])
page.glue(
    n_pairs=blind["size"]["THP-1", "wendy"],
    thp1_chosen=chosen["auroc"]["THP-1", "wendy"],
    thp1_blind=blind["mean"]["THP-1", "wendy"],
    hesc_chosen=chosen["auroc"]["hESC", "wendy"],
    hesc_blind=blind["mean"]["hESC", "wendy"],
    thp1_pearson=tables56["auroc"]["THP-1", 20, 0, "fair", "pearson"],
    thp1_default=tables56["auroc"]["THP-1", 20, 0, "fair", "wendy"],
    choices_failed=int(choices["failed"].sum()),
)

# %% [markdown]
# Of these runs, {glue:text}`choices_failed` failed.
# A user has no reference to choose by, and should expect the average.
# For WENDY that is {glue:text}`thp1_blind:.2f` rather than {glue:text}`thp1_chosen:.2f` on THP-1, and {glue:text}`hesc_blind:.2f` rather than {glue:text}`hesc_chosen:.2f` on hESC.
#
# On THP-1, then, the published procedure does find something at most pairs of times, and more than its three rivals.
# But plain correlation over all cells scores {glue:text}`thp1_pearson:.2f`.
# The library's default WENDY scores only {glue:text}`thp1_default:.2f` there, less than the published procedure's average.
#
# ## The side claims
#
# Sections 4.3 and 6 of the paper make four more claims that we can simulate: about very early times, about five cells, about late times and about data with many zeros.
# Each run fits the published procedure to two SINC snapshots (GENIE3 gets the later one), and also records how often an edge outweighs its reverse.


# %% tags=["hide-input"]
def pair_run(seed, study, method, n_genes, n_cells, first, last, dropout, repeat):
    rows, pairs = [], ~np.eye(n_genes, dtype=bool)
    for own_seed, a in enumerate(sinc_networks(n_genes), seed):
        x = sinc_array(a, n_cells, own_seed, times=[first, last], tracked=True)
        x *= np.random.default_rng([own_seed, 1]).random(x.shape) >= dropout
        w, status = attempt(
            as_published,
            method,
            [first, last],
            x if method == "wendy" else x[1:],
            own_seed,
        )
        if w is None:
            rows.append(
                {"protocol": "paper", "auroc": np.nan, "aupr": np.nan, **status}
            )
            continue
        size, one_way = np.abs(w), (a != 0) & (a.T == 0)
        direction = {
            "asymmetry": np.sum((w - w.T)[pairs] ** 2)
            / (4 * np.sum(w[pairs] ** 2) or np.nan),
            "right_way": np.mean(np.sign(size - size.T)[one_way] + 1) / 2,
            "undirected_aupr": ties_shared(size + size.T, np.abs(a) + np.abs(a.T))[
                "aupr"
            ],
        }
        rows.append({"protocol": "paper", **paper_score(w, a, signed=True), **status})
        rows.append(
            {"protocol": "ties shared", **ties_shared(w, a), **status, **direction}
        )
    return summarise(rows)


def study(name, method, n_genes, n_cells, spans, dropout=(0.0,), repeats=6):
    levels = grid(
        method=method,
        n_genes=n_genes,
        n_cells=[n_cells],
        dropout=dropout,
        repeat=range(repeats),
    )
    return [
        {"study": name, **p, "first": t0, "last": t1}
        for t0, t1 in spans
        for p in levels
    ]


# %%
side = experiment(
    "tables-side-claims",
    study("early", ["wendy", "genie3"], [10, 20], 100, [(0.0, 0.1)])
    + study("five cells", ["genie3"], [10, 20], 5, [(0.0, 0.3)], repeats=10)
    + study("five cells", ["wendy"], [10], 5, [(0.0, 3.0)], repeats=10)
    + study("five cells", ["wendy"], [20], 5, [(2.7, 3.0)], repeats=10)
    + study(
        "late",
        ["wendy"],
        [10],
        100,
        [(0.1, 0.2), (0.2, 0.3), (0.3, 0.4), (0.6, 0.7), (1.2, 1.3), (2.9, 3.0)],
    )
    + study(
        "zeros",
        ["wendy"],
        [10],
        100,
        [(0.0, 0.1)],
        dropout=[0.1, 0.5, 0.9, 0.97],
        repeats=3,
    ),
    pair_run,
    seed_by=("repeat", "n_genes", "n_cells"),
    tolerance=0.06,
    recheck=1,
    recheck_among=lambda p: (
        p["study"] == "early" and p["n_genes"] == 10 and p["method"] == "genie3"
    ),
)


# %% tags=["hide-input"]
sides = side.groupby(
    ["study", "protocol", "method", "n_genes", "first", "dropout"]
).mean(numeric_only=True)
by_size = (
    sides.droplevel(["first", "dropout"]).loc[["early", "five cells"]].sort_index()
)
their_early = (
    published("wendy-early-scores").set_index(["method", "n_genes"]).sort_index()
)
columns = {"published": their_early.apply(pair, axis=1)}
for name, label in (("early", "times 0 and 0.1"), ("five cells", "five cells")):
    columns |= {
        f"{label}: {p}": by_size.loc[name, p].apply(pair, axis=1)
        for p in ("paper", "ties shared")
    }
page.table(
    pd.DataFrame(columns)
    .rename(NAMES)
    .rename(columns={"published": "times 0 and 0.1: published"})
    .rename_axis(["", "genes"]),
    "AUROC/AUPR with 100 cells at times 0 and 0.1 (6 repeats), and with five cells at Table 3's times (10 repeats).",
)
tried = side.query("protocol == 'paper' and method == 'wendy'")
five = tried.query("study == 'five cells'")
early, zeros = (
    by_size.loc["early", "ties shared"],
    sides.loc["zeros", :, "wendy", 10, 0.0],
)
late = sides.loc["late", "ties shared", "wendy", 10].droplevel("dropout")
page.glue(
    five_runs=five["runs"].sum(),
    five_failed=round(five["failed"] @ five["runs"]),
    five_stalled=round(five["unconverged"] @ five["runs"]),
    early_auroc=early["auroc"]["wendy", 10],
    early_right=early["right_way"]["wendy", 10],
    next_right=late["right_way"][0.1],
    late_auroc=late["auroc"][2.9],
    zeros_auroc=zeros["auroc"]["ties shared", 0.1],
    zeros_failed_90=zeros["failed"]["paper", 0.9],
    zeros_failed_97=zeros["failed"]["paper", 0.97],
)

# %% tags=["hide-input"]
in_time = side.query(
    "study in ['early', 'late'] and method == 'wendy' and n_genes == 10 and protocol == 'ties shared'"
)
figure, axes = plt.subplots(1, 2, figsize=(7.8, 2.8))
labels = {"auroc": "AUROC, ties shared", "right_way": "share the right way round"}
for ax, (column, label) in zip(axes, labels.items(), strict=True):
    summary = in_time.groupby("first")[column].apply(interval)
    ax.errorbar(
        summary.index,
        *np.transpose(summary.tolist()),
        fmt="o-",
        ms=4,
        color=plots.COLORS["wendy"],
        label="WENDY",
    )
    ax.axhline(0.5, linestyle="--", color=plots.COLORS["chance"], label="chance")
    ax.set(xlabel="time of the first snapshot", ylabel=label)
axes[0].legend()
page.show(
    figure,
    "The published procedure on two snapshots 0.1 apart: 10 genes, 100 cells, 95% intervals over 6 repeats. An edge is the right way round if it outweighs its reverse; a tie counts half.",
    "AUROC starts high and is near chance by time 0.3. The share of edges the right way round starts above one half, drops well below it, and then settles just above it.",
)

# %% [markdown]
# **Early times are where the information is.**
# From time 0, WENDY's AUROC of {glue:text}`early_auroc:.2f` survives the sharing of ties; at the end of the course it is {glue:text}`late_auroc:.2f`.
# GENIE3, given only the snapshot at 0.1, does better still.
#
# **Direction is fragile.**
# From time 0, a true edge outweighs its reverse in {glue:text}`early_right:.0%` of cases.
# Starting just 0.1 later, that is {glue:text}`next_right:.0%`, which is worse than a coin.
#
# **With five cells** and ties shared, neither method is far from chance, and the published procedure begins to break: of {glue:text}`five_runs` runs, {glue:text}`five_failed` failed and {glue:text}`five_stalled` more did not converge.
#
# **Zeros in the data do their harm silently.**
# Setting a random tenth of the values to zero, to mimic {term}`dropout`, takes the early AUROC from {glue:text}`early_auroc:.2f` to {glue:text}`zeros_auroc:.2f`.
# Outright failures come much later: {glue:text}`zeros_failed_90:.0%` of runs with nine tenths zeroed, and {glue:text}`zeros_failed_97:.0%` with 97 in 100.
#
# ## Which conclusions survive
#
# A published score counts as reproduced if the paper's protocol gives it within {glue:text}`close:.2f`.
# A ranking counts as reproduced only if it also holds under the fair protocol.
# Like the paper, we rank by AUROC plus AUPR, summed over a table.

# %% tags=["hide-input"]
CLOSE = 0.03
scores = pd.concat([table2, table3, tables56])[["auroc", "aupr"]].sort_index()
theirs, ours = (
    scores.xs(protocol, level="protocol") for protocol in ("published", "paper")
)
gaps = (ours.reindex(theirs.index).round(2) - theirs).abs().round(2)
totals = scores.sum(axis=1).groupby(["dataset", "protocol", "method"]).sum()
page.glue(
    close=CLOSE, n_close=int((gaps <= CLOSE).to_numpy().sum()), n_entries=gaps.size
)


def ranking(dataset, protocol):
    total = totals[dataset, protocol]
    return total[total.index.isin([*METHODS, "pearson"])].sort_values(ascending=False)


def listed(values, form="{:.2f}"):
    return ", ".join(
        f"{NAMES[method]} {form.format(value)}" for method, value in values.items()
    )


def entries(item, dataset, methods, why):
    def written(table):
        rows = table.loc[dataset].query("method in @methods")
        return ", ".join(
            rows.apply(pair, axis=1)
        ) + f" ({', '.join(rows.index.unique('method').map(NAMES))})" * (
            len(methods) > 1
        )

    holds = bool(gaps.loc[dataset].query("method in @methods").max(axis=None) <= CLOSE)
    whose = NAMES[methods[0]] if len(methods) == 1 else "each method"
    statement = f"AUROC/AUPR of {whose} on {dataset}, under the paper's protocol."
    return page.Claim(
        item, statement, written(theirs), written(ours), holds, "" if holds else why
    )


def ranked(item, dataset, statement, test, why):
    fair = ranking(dataset, "fair")
    ours = (
        f"Paper's protocol: {listed(ranking(dataset, 'paper'))}. Fair: {listed(fair)}"
    )
    holds = all(
        test(list(ranking(dataset, p).drop("pearson").index)) for p in ("paper", "fair")
    )
    return page.Claim(
        item, statement, listed(ranking(dataset, "published")), ours, holds, why
    )


loose = "The gap is in a setting with ten cells or fewer. We have not found its cause."
first_four = choices.query(
    "dataset == 'THP-1' and method == 'sincerities' and start == 0 and stop == 3"
).iloc[0]
shifted = f"We have not found the cause. It is not a shift by one time point: the first four times give {first_four['paper_auroc']:.2f}/{first_four['paper_aupr']:.2f}."
self_edges = f"The authors' code counts self-edges as missed. With that, all agree within {rescaled_gap:.3f}."
by_cells = table3.xs("paper", level="protocol").query("method in @METHODS")[
    ["auroc", "aupr"]
]
rises = by_cells.xs(100, level="n_cells") > by_cells.xs(10, level="n_cells")
tries = choices.assign(total=choices["paper_auroc"] + choices["paper_aupr"]).groupby(
    ["dataset", "method"]
)
is_best = (
    chosen["paper_auroc"] + chosen["paper_aupr"]
    > tries["total"].max().reindex(chosen.index) - 1e-3
)
all_times = {p: totals["DREAM4", p][METHODS] for p in ("ties shared", "fair")}
early_gaps = (
    (by_size.loc["early", "paper"][["auroc", "aupr"]] - their_early).abs().max(axis=1)
)
five_cells = by_size.loc["five cells", "paper"]["auroc"]
by_genes, by_m = (
    seconds.loc[20].mean() / seconds.loc[10].mean(),
    seconds.loc[20, 100] / seconds.loc[20, 10],
)
largest = seconds.loc[20, 100]
chosen_gain = totals.xs("ties shared", level="protocol") - totals.xs(
    "fair", level="protocol"
)
free_level = sinc_array(np.zeros((10, 10)), 100, 0, tracked=True)[1].mean()

page.claims(
    "wendy",
    [entries("Table 2", "DREAM4", [method], loose) for method in METHODS]
    + [
        ranked(
            "Section 4.2",
            "DREAM4",
            "dynGENIE3 is best on DREAM4.",
            lambda order: order[0] == "dyngenie3",
            "It alone follows each series, but NonlinearODEs comes close when it may do so too.",
        ),
        ranked(
            "Section 4.2",
            "DREAM4",
            "WENDY is second on DREAM4.",
            lambda order: order[1] == "wendy",
            "Given all times, NonlinearODEs and GENIE3 pass it. The gaps are small for five networks.",
        ),
        ranked(
            "Section 4.2",
            "DREAM4",
            "SINCERITIES is last on DREAM4.",
            lambda order: order[-1] == "sincerities",
            "It estimates each distribution from only 5 or 10 series.",
        ),
        page.Claim(
            "Section 4.2",
            "Using every time point is not always best.",
            "stated",
            f"Chosen times: {listed(all_times['ties shared'])}. All times: {listed(all_times['fair'])}",
            bool((all_times["ties shared"] > all_times["fair"] + CLOSE).any()),
            "On DREAM4, with ties shared, no method does clearly better at its chosen times than with the library's defaults on all of them.",
        ),
    ]
    + [entries("Table 3", "SINC", [method], loose) for method in METHODS]
    + [
        ranked(
            "Section 4.3",
            "SINC",
            "WENDY is far better than every other method on SINC.",
            lambda order: order[0] == "wendy",
            f"The lead comes from ranking ties in gene order: all zeros total {totals['SINC', 'paper', 'zeros']:.2f} under the paper's protocol.",
        ),
        page.Claim(
            "Section 4.3",
            "dynGENIE3 is worst on SINC, perhaps because it gives no signs.",
            f"total {totals['SINC', 'published', 'dyngenie3']:.2f}",
            f"total {totals['SINC', 'paper', 'dyngenie3']:.2f}; with signs ignored {totals['SINC', 'ties shared', 'dyngenie3']:.2f}, against {totals['SINC', 'ties shared', 'random']:.2f} for random weights",
            all(
                ranking("SINC", p).drop("pearson").index[-1] == "dyngenie3"
                for p in ("paper", "fair")
            ),
            "It is last under the paper's protocol, but signs are not the whole cause: without them it is still near chance, as are GENIE3 and NonlinearODEs under the fair one.",
        ),
        page.Claim(
            "Section 4.3, Eq. 12",
            "WENDY's linear model suits SINC, because it approximates the SINC equation at small levels.",
            "stated",
            f"An unregulated gene averages {free_level:.1f} by time {TIMES[1]:g}, where x is {1 + free_level:.1f} times the x/(1 + x) that it replaces",
            bool(free_level < 1),
            "The expansion is right, but the levels are not small. Expanding about the mean instead gives a linear model whose entries change with time.",
        ),
        *[
            page.Claim(
                item,
                f"Using every time point is not always best on {dataset}.",
                "stated",
                "Total at the chosen times, ties shared, less the fair total: "
                + listed(chosen_gain[dataset][methods], "{:+.2f}"),
                bool((chosen_gain[dataset][methods] > CLOSE).any()),
                "The times were chosen against the truth, and the fair protocol also changes the methods' defaults.",
            )
            for item, dataset, methods in [
                ("Section 4.3", "SINC", METHODS),
                ("Section 5.1", "THP-1", METHODS[:4]),
            ]
        ],
        page.Claim(
            "Section 4.3",
            "Scores generally rise with the number of cells.",
            "stated",
            f"{rises.to_numpy().sum()} of {rises.size} scores are higher with 100 cells than with 10",
            bool(rises.to_numpy().mean() > 0.5),
        ),
        *[
            page.Claim(
                "Section 4.3",
                f"AUROC/AUPR of {NAMES[method]} at times 0 and 0.1, with {n} genes.",
                pair(their_early.loc[method, n]),
                pair(by_size.loc["early", "paper", method, n]),
                bool(gap <= CLOSE),
                ""
                if gap <= CLOSE
                else "Ours is higher, and we have not found why. It strengthens the paper's point that WENDY is not always best.",
            )
            for (method, n), gap in early_gaps.items()
        ],
        page.Claim(
            "Section 4.3",
            "With five cells WENDY is no better than GENIE3.",
            "stated",
            "; ".join(
                f"AUROC with {n} genes: {listed(five_cells.xs(n, level='n_genes'))}"
                for n in (10, 20)
            ),
            bool((five_cells["wendy"] <= five_cells["genie3"] + CLOSE).all()),
            "True with 10 genes. With 20, WENDY keeps a lead under Algorithm 2, which goes when ties are shared. Its failed runs are left out.",
        ),
        page.Claim(
            "Table 4",
            "Seconds for one fit of each method.",
            listed(their_seconds.loc[20, 100][METHODS]),
            listed(largest, "{:.3f}"),
            None,
            "Shown for 20 genes and 100 cells. Both the code and the computer differ.",
        ),
        page.Claim(
            "Table 4",
            "Every method takes longer with more genes.",
            "stated",
            "20 genes over 10: " + listed(by_genes, "{:.1f}×"),
            bool((by_genes > 1).all()),
        ),
        page.Claim(
            "Table 4",
            "Only the two forests slow down greatly with more cells.",
            listed(
                (their_seconds.loc[20, 100] / their_seconds.loc[20, 10])[METHODS],
                "{:.1f}×",
            ),
            "100 cells over 10: " + listed(by_m, "{:.1f}×"),
            set(by_m.index[by_m > 2]) == {"genie3", "dyngenie3"},
        ),
        page.Claim(
            "Sections 4.3 and 6",
            "WENDY is almost as fast as the fastest method, and much faster than the forests.",
            listed(their_seconds.loc[20, 100][METHODS]),
            listed(largest, "{:.3f}"),
            bool(largest["wendy"] < min(3 * largest.min(), largest["genie3"] / 10)),
        ),
    ]
    + [
        entries(
            "Table 5", "THP-1", [method], shifted if method == "sincerities" else loose
        )
        for method in METHODS[:4]
    ]
    + [
        ranked(
            "Section 5.1",
            "THP-1",
            "WENDY is the best of the four methods on THP-1.",
            lambda order: order[0] == "wendy",
            "Plain correlation, which the paper did not try, is better than all four under the fair protocol.",
        ),
        page.Claim(
            "Section 5.1",
            "GENIE3 is worst on THP-1, perhaps because it gives no signs.",
            pair(theirs.loc["THP-1", 20, 0, "genie3"]),
            f"{pair(ours.loc['THP-1', 20, 0, 'genie3'])}; fair {pair(scores.loc['THP-1', 20, 0, 'fair', 'genie3'])}",
            all(ranking("THP-1", p).index[-1] == "genie3" for p in ("paper", "fair")),
            "Signs are not the cause: the authors' code scores every method's absolute weights here.",
        ),
        page.Claim(
            "Sections 4.2 and 5.1",
            "The rivals score differently in their own papers, because of other data, tuning or self-edges.",
            "stated",
            "not measured",
            None,
            "We did not rerun those papers' procedures.",
        ),
        page.Claim(
            "Section 5",
            "The stated time points are each method's best.",
            "stated",
            f"{is_best.sum()} of {len(is_best)} are the best that we tried, or tie with it",
            bool(is_best.all()),
            "They were chosen against the truth, so the tables overstate what a user can expect.",
        ),
        page.Claim(
            "Section 5.2",
            "hESC has 66 to 172 cells at each time.",
            "66 to 172",
            f"{facts['fewest_cells']['hESC']} to {facts['most_cells']['hESC']}",
            bool(facts["most_cells"]["hESC"] == 172),
            "The authors' files hold more cells at the last time.",
        ),
        page.Claim(
            "Section 5.2, genes",
            "The 18 hESC genes are each expressed in at least 95% of the cells.",
            "18 genes, at least 95%",
            f"{len(seen)} genes, the rarest in {seen['share'].min():.1%}",
            len(seen) == 18 and seen["share"].min() >= 0.95,
            "The 100 genes from which they were chosen are not in the files, so we cannot check that no other qualifies.",
        ),
        entries("Table 6", "hESC", METHODS[:4], self_edges),
        ranked(
            "Section 5.2",
            "hESC",
            "WENDY is third on hESC, behind SINCERITIES and NonlinearODEs.",
            lambda order: order[2] == "wendy",
            "The published winner is a prediction of all zeros. WENDY is first under the fair protocol, though on very few true edges.",
        ),
        page.Claim(
            "Section 6",
            "With few genes, WENDY does better at early times.",
            "stated",
            f"AUROC {early['auroc']['wendy', 10]:.2f} from time 0 and {late['auroc'][2.9]:.2f} from time 2.9, ties shared",
            bool(early["auroc"]["wendy", 10] > late["auroc"].max() + CLOSE),
        ),
        page.Claim(
            "Section 6",
            "An edge and its reverse get similar weights, which lowers AUPR.",
            "stated",
            f"Asymmetry (0 if equal, 0.5 if unrelated) is {early['asymmetry']['wendy', 10]:.2f} from time 0 and {late['asymmetry'].min():.2f} to {late['asymmetry'].max():.2f} later. Ignoring direction takes the early AUPR from {early['aupr']['wendy', 10]:.2f} to {early['undirected_aupr']['wendy', 10]:.2f}",
            bool(
                (late["asymmetry"] < 0.3).all()
                and early["undirected_aupr"]["wendy", 10] > early["aupr"]["wendy", 10]
            ),
            "Ignoring direction also doubles the chance level.",
        ),
        page.Claim(
            "Sections 5.2 and 6",
            "Many zeros can make the graphical lasso, and so WENDY, fail.",
            "stated",
            f"{zeros['failed']['paper', 0.9]:.0%} of runs fail with 90% zeros and {zeros['failed']['paper', 0.97]:.0%} with 97%",
            bool(zeros["failed"]["paper", 0.97] > 0),
            "A gene that is zero in every cell stops the procedure. Accuracy is lost long before.",
        ),
        page.Claim(
            "Section 6",
            "Hidden variables, mixed cell types and autoregulation are beyond WENDY, and other kinds of data could improve it.",
            "stated",
            "not measured",
            None,
            "These are limits of the model and proposals, with no result to compare.",
        ),
    ],
)

# %% [markdown]
# ## Limitations
#
# - The fair protocol changes several things at once. The *ties shared* rows separate the scoring from the rest.
# - It does not favour every method equally: GENIE3 and correlation see the times pooled, which hurts them on SINC and helps them on DREAM4.
# - The library's defaults differ from the authors' code, so the fair rows compare methods as this book implements them.
# - We regenerate the authors' procedure with our own code. Where WENDY's minimum is not unique, single fits can differ from theirs.
# - Both real references are small and incomplete.
#
# ## Exercises
#
# ```{exercise} The score of nothing
# :label: tables-nothing
# A network of $n$ genes has $P$ activations and no repressions, and all its regulators are among the first $r$ genes.
# Its true edges are scattered evenly over those rows.
# What AUROC does Algorithm 2 give, on average, to a prediction of all zeros?
# ```

# %% [markdown]
# ```{solution-start} tables-nothing
# :class: dropdown
# ```
# The first $r(n-1)$ candidates are ranked first.
# A true edge beats all $(n-r)(n-1)$ false candidates of the later rows, and on average half of the $r(n-1) - P$ false ones among the first.
# So
#
# $$
# \mathrm{AUROC} = 1 - \frac{r(n-1) - P}{2\,[n(n-1) - P]} \approx 1 - \frac{r}{2n}.
# $$
#
# The fewer the regulators, the better nothing scores.

# %% [markdown]
# ```{solution-end}
# ```

# %% [markdown]
# ```{exercise} The best of many
# :label: tables-best-of
# Write `best_of(k)`: the expected best AUROC among $k$ independent random rankings of 306 candidates, 9 of them true, as on hESC.
# WENDY had 15 pairs of times to choose from there.
# ```


# %%
def best_of(k): ...  # your code


# %% [markdown]
# ```{solution-start} tables-best-of
# :class: dropdown
# ```
# Simulate many random rankings, and take the best of each group of $k$.
# The best of 15 is about as high as WENDY's chosen pair.
# Real pairs share snapshots, so they are not independent, and luck is worth somewhat less than this.


# %%
def best_of(k):  # noqa: F811
    rng, labels = np.random.default_rng(0), np.arange(306) < 9
    values = [metrics(rng.random(306), labels)["auroc"] for _ in range(200 * k)]
    return np.reshape(values, (200, k)).max(axis=1).mean()


round(float(best_of(15)), 2)

# %% [markdown]
# ```{solution-end}
# ```

# %%
page.check(lambda: np.isclose(best_of(15), 0.67, atol=0.02))

# %% [markdown]
# ```{exercise} Choosing times without the truth
# :label: tables-choosing
# Early pairs of times are much better than late ones.
# How could you pick a good pair from the data alone, and how would you show that your rule works?
# ```

# %% [markdown]
# ```{solution-start} tables-choosing
# :class: dropdown
# ```
# WENDY learns from the *change* in covariance, so one rule is to prefer pairs whose change is large beside its sampling noise, which a {term}`bootstrap` of the cells can estimate.
# Another is to prefer pairs whose top edges recur across halves of the cells.
# Neither guards against a large change that the linear model describes badly, as the reversed edges at time 0.1 show.
#
# Fix the rule on some networks, then score it once on others, with shuffled genes and shared ties, beside the average over all pairs.

# %% [markdown]
# ```{solution-end}
# ```
