# %% [markdown]
# # WENDY step by step
#
# ```{admonition} Key takeaways
# - WENDY estimates a covariance with a sparse inverse at each of two times, rules out the pairs that are linked at neither, and fits the rest so as to carry the first covariance into the second.
# - The whole method is about thirty lines of NumPy.
# - As published, its answer depends on the units of each gene. Standardising the genes removes that dependence, and a ridge penalty makes the fit stable.
# - It is much better at finding which genes are linked than at finding which way the link runs.
# ```
#
# ## Overview
#
# {doc}`derivation` showed that two snapshots are tied by $K(t) \approx B^\top K(0) B + D$, where $B = I + tA$ and $D$ is diagonal.
# Here we build Algorithm 1 of {cite:t}`wang2024` on that equation, and check our version against the library's.
# We then measure when it works.
#
# You need the previous chapter, gradient descent, and the scores of {doc}`../foundations/scoring`.

# %%
import time
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.optimize import approx_fprime, minimize
from sklearn.covariance import GraphicalLassoCV

import grnbook
from grnbook import page, plots
from grnbook.experiments import experiment, grid, interval, stored
from grnbook.methods import wendy
from grnbook.scoring import metrics
from grnbook.simulate.sinc_model import random_network, sinc_array

# %% [markdown]
# ## Six genes, two snapshots
#
# Our cells come from the paper's SINC model, in which regulation saturates and regulators multiply:
#
# $$
# dX_j = 30\Big[\prod_i \Big(1 + A_{ij}\frac{X_i}{X_i + 1}\Big) - 0.2\,X_j\Big]dt + 0.1\,X_j\,dZ_j .
# $$ (wendy-steps-sinc)
#
# Here $A_{ij}$ is $1$ for an activation, $-1$ for a repression and otherwise 0.
# This is not the linear model from which WENDY was derived, so it makes a fair test.
# Every gene starts at an independent random level between 0 and 1, and one mRNA lifetime is $1/(30 \times 0.2) = 1/6$.
# We take 500 cells at time 0 and 500 others at time 0.1.
# The genes are named by upright letters, A to F; italic letters are matrices.

# %%
genes = list("ABCDEF")
network = pd.DataFrame(
    [("A", "B", 1), ("A", "C", -1), ("C", "D", 1), ("E", "D", -1), ("E", "F", 1)],
    columns=["regulator", "target", "sign"],
)
cells, truth = grnbook.simulate.sinc(
    network=network, n_cells=500, n_times=2, duration=0.1
)
table = cells.to_df()[genes]
X0, X1 = (table[cells.obs["time"] == t].to_numpy() for t in (0, 0.1))
m, n = X0.shape
between = ~np.eye(n, dtype=bool)


# %% tags=["hide-input"]
def heatmap(ax, matrix, title, limit=None):
    limit = limit or abs(matrix).max()
    image = ax.imshow(matrix, cmap="RdBu", vmin=-limit, vmax=limit)
    ax.set_xticks(range(n), genes)
    ax.set_yticks(range(n), genes)
    ax.set_title(title)
    return image


places = {
    "A": (0, 1),
    "B": (-0.7, 0),
    "C": (0.7, 0),
    "D": (1.7, 0),
    "E": (2.4, 1),
    "F": (3.1, 0),
}
fig, ax = plt.subplots(figsize=(6, 2.2))
plots.network(truth, ax=ax, positions=places)
page.show(
    fig,
    "The true network. Arrows activate and bars repress.",
    "A activates B and represses C. C activates D. E represses D and activates F.",
)

# %% [markdown]
# ## Step 1: a sparse precision at each time
#
# A sample covariance $S$ has no inverse when there are fewer cells than genes, and its inverse has no exact zeros when there are more.
# The {term}`graphical lasso` {cite:p}`friedman2008` mends both.
# It picks the {term}`precision matrix` $\Theta$ that maximises the Gaussian likelihood, less a charge for every link:
#
# $$
# \max_\Theta\; \log\det\Theta - \operatorname{tr}(S\Theta) - \alpha\sum_{i \ne j} |\Theta_{ij}| .
# $$ (wendy-steps-lasso)
#
# Here $\alpha$ is the lasso's penalty, and not a rate.
# We apply it to correlations, so that one value suits every gene, and take $\alpha = \sqrt{(\log n)/m}$: the order of the largest correlation that chance alone would give a gene.
#
# A short way to solve {eq}`wendy-steps-lasso`, the alternating direction method of multipliers, keeps two copies of $\Theta$.
# One, `smooth`, serves the likelihood: it solves $\Theta - \Theta^{-1} = M$, where $M$ is `sparse - disagreement - S`, which is a quadratic equation in each eigenvalue.
# The other, `sparse`, serves the penalty, by shrinking entries towards zero.
# A running total of their `disagreement` pulls them together.


# %%
def graphical_lasso(S, alpha, rounds=2000):
    sparse, disagreement = np.eye(len(S)), np.zeros_like(S)
    charge = alpha * (1 - np.eye(len(S)))
    for _ in range(rounds):
        values, vectors = np.linalg.eigh(sparse - disagreement - S)
        smooth = vectors * (values + np.sqrt(values**2 + 4)) / 2 @ vectors.T
        total = smooth + disagreement
        sparse = np.sign(total) * np.maximum(abs(total) - charge, 0)
        disagreement = total - sparse
    return sparse


alpha = np.sqrt(np.log(n) / m)
Theta0, Theta1 = (graphical_lasso(np.corrcoef(X.T), alpha) for X in (X0, X1))

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 3, figsize=(8, 2.6))
panels = {
    "Correlation": np.corrcoef(X1.T),
    "Its inverse, negated": -np.linalg.inv(np.corrcoef(X1.T)),
    "Graphical lasso, negated": -Theta1,
}
for ax, (title, matrix) in zip(axes, panels.items(), strict=True):
    image = heatmap(ax, matrix * between, title, limit=0.8)
    for i, j in np.argwhere((matrix == 0) & between):
        ax.text(j, i, "0", ha="center", va="center", color=plots.COLORS["chance"])
fig.colorbar(image, ax=axes, label="Entry", shrink=0.8)
page.show(
    fig,
    f"The second snapshot ({m} cells, penalty {alpha:.2f}), with diagonals blanked. "
    "The inverses are negated so that genes which rise together are blue in all three.",
    "Three gene by gene matrices. Only the graphical lasso has exact zeros.",
)

# %% [markdown]
# Inverting $\Theta$ gives a cleaned correlation matrix, which we turn back into a covariance.
# That needs a unit for each gene.
# We use its standard deviation pooled over the two times, so a gene that spreads out between them still does so.

# %%
pooled = np.sqrt((X0.var(axis=0) + X1.var(axis=0)) / 2)
K0, K1 = (
    np.linalg.inv(Theta) * np.outer(X.std(axis=0) / pooled, X.std(axis=0) / pooled)
    for Theta, X in [(Theta0, X0), (Theta1, X1)]
)

# %% [markdown]
# ## Step 2: rule out edges
#
# The set $\mathcal C$ holds the pairs whose precision is zero at both times.
# The set $\mathcal F$ holds any edges that outside knowledge forbids, such as those from a gene that is not a {term}`transcription factor`.
# Every other entry of $B$ is free.

# %%
C = (Theta0 == 0) & (Theta1 == 0)
F = np.zeros((n, n), dtype=bool)
free = ~(C | F)
page.glue(
    n_free=(free & between).sum(),
    n_possible=between.sum(),
    n_equations=between.sum() // 2,
)

# %% [markdown]
# Of {glue:text}`n_possible:d` possible edges, {glue:text}`n_free:d` remain, and we have {glue:text}`n_equations:d` equations.
# The diagonal of $B$ is unknown too, so the data alone still leave a choice.
#
# ## Step 3: an objective and its gradient
#
# Let $R$ be $B^\top K(0) B - K(t)$ with its diagonal set to zero, which discards the unknown $D$.
# We minimise
#
# $$
# f(B) = \tfrac12 \lVert R \rVert^2 + \tfrac\lambda2 \lVert B - B_0 \rVert^2 ,
# $$ (wendy-steps-objective)
#
# where $\lVert\cdot\rVert^2$ sums the squares of the entries.
# The second term, a *ridge penalty*, chooses among networks that fit equally well, in favour of the one nearest a starting guess $B_0$.
#
# The paper's guess is $B_0 = I$, which says that without regulation a cell keeps its state for ever.
# We use $B_0 = I/2$: without regulation, half of a cell's deviation from the mean decays during the gap.
# A covariance that merely persists is then evidence of regulation too.
#
# A small change $dB$ changes $R$ by $dB^\top K(0) B + B^\top K(0)\,dB$.
# Since $R$ is symmetric, the two terms contribute equally, and
#
# $$
# \nabla f = 2\,K(0)\,B\,R + \lambda\,(B - B_0) .
# $$ (wendy-steps-gradient)

# %%
B0, lam = np.eye(n) / 2, 10.0


def residual(B):
    return (B.T @ K0 @ B - K1) * between


def f(B):
    return np.sum(residual(B) ** 2) / 2 + lam * np.sum((B - B0) ** 2) / 2


def gradient(B):
    return 2 * K0 @ B @ residual(B) + lam * (B - B0)


# %% [markdown]
# A gradient worked out on paper should always be checked against finite differences.

# %%
somewhere = np.random.default_rng(0).normal(0, 0.3, (n, n))
numeric = approx_fprime(somewhere.ravel(), lambda b: f(b.reshape(n, n)))
np.testing.assert_allclose(gradient(somewhere).ravel(), numeric, atol=1e-5)

# %% [markdown]
# ## Step 4: descend
#
# Start at $B_0$ and move only the free entries.
# The penalty makes the valley so round that plain gradient descent is enough.
# The inferred weights $W$ are the off-diagonal entries of $B$.

# %%
B = B0.copy()
for _ in range(500):
    B -= 0.03 * gradient(B) * free
W = B * between

# %% tags=["hide-input"]
fig, axes = plt.subplots(2, 4, figsize=(8, 4.4))
for row, (label, X, K) in enumerate([("0", X0, K0), ("t", X1, K1)]):
    axes[row, 0].imshow(
        ((X - X.mean(axis=0)) / pooled)[:20], aspect="auto", cmap="Greys"
    )
    axes[row, 0].set_xticks(range(n), genes)
    axes[row, 0].set(title=f"1. Cells at time {label}", ylabel="Cell", yticks=[])
    heatmap(axes[row, 1], K, f"2. Covariance $K({label})$", limit=1.5)
heatmap(axes[0, 2], 1.0 * free, "3. Free entries", limit=2)
heatmap(
    axes[1, 2], K1 * between - B0.T @ K0 @ B0 * between, "4. To be explained", limit=1.5
)
heatmap(axes[0, 3], W, "5. Weights $W$")
signs = truth.pivot_table("sign", "regulator", "target").reindex(
    index=genes, columns=genes
)
heatmap(axes[1, 3], signs.fillna(0).to_numpy(), "The truth", limit=1.3)
for ax in axes[:, 3]:
    ax.set(xlabel="Target", ylabel="Regulator")
page.show(
    fig,
    "WENDY's workflow, as in Fig. 1 of the paper, on our six genes. Blue is positive and red "
    "negative; each stage has its own colour scale. Only the first 20 cells of each snapshot are "
    "shown. Free entries are shaded, and panel 4 is the covariance that the starting guess misses.",
    "Eight panels lead from two tables of cells through two covariance matrices and a mask to a "
    "weight matrix, which resembles the truth plus its mirror image.",
)

# %% [markdown]
# ## Check against the library
#
# The library solves both problems by other algorithms: coordinate descent for the lasso and L-BFGS for the fit.
# BFGS is gradient descent that learns the curvature as it goes, in a matrix with a row and a column for each unknown; L-BFGS remembers only its last few steps instead.
# The library should reach the same answer as we did.

# %%
net = grnbook.infer(cells, method="wendy", time="time", quiet=True)
difference = abs(net.weights.loc[genes, genes].to_numpy() - W).max()
np.testing.assert_allclose(difference, 0, atol=1e-6)

# %% tags=["hide-input"]
page.glue(difference=difference)
strongest = (
    net.edges(top=10).merge(truth, how="left").rename(columns={"sign": "true sign"})
)
strongest["true sign"] = strongest["true sign"].map({1: "+", -1: "−"}).fillna("no edge")
page.table(strongest, "The ten strongest edges.", digits=3)

# %% [markdown]
# Our weights and the library's agree to {glue:text}`difference:.0e`.
# The weights are small because the penalty shrinks them all: read them as a ranking, and not as rates.
# The strongest edges are real, but each comes with its reverse, as {doc}`derivation` led us to expect when genes start out independent.
# B and C are linked too, because they share a regulator, and that false link outranks the true edge C → D.
#
# With more than two times, the library fits each neighbouring pair and keeps the fits in `net.parts`.
# An edge's final weight is its mean size over the pairs, with the sign of its sum.
#
# ## The procedure as published
#
# What we built is the library's default.
# `published=True` follows the authors' code instead.
#
# | | Published | Default |
# |---|---|---|
# | Units | As given | Each gene's pooled standard deviation |
# | Lasso penalty | Cross-validated on five blocks of cells | $\sqrt{(\log n)/m}$, or `alpha` |
# | Rounding | Precisions and weights, to three decimals | None |
# | Starting guess $B_0$ | $I$ | $I/2$ |
# | Ridge $\lambda$ (`penalty`) | 0 | 10 |
# | Solver | BFGS, with a dense matrix | L-BFGS |
#
# In both, the diagonal of $B$ is free.
# The paper's Eq. 10 fixes it, but its Algorithm 1 and its code do not.
#
# ```{note}
# The default's constants were chosen by trying some 75 settings on SINC, a linear model, and three benchmarks of later chapters: DREAM4, THP-1 and five of the bursting networks.
# Its scores on those data are therefore a little optimistic.
# ```
#
# The differences matter as soon as the data are re-expressed.

# %%
frame = table.assign(time=cells.obs["time"])
versions = {
    "Cells shuffled": frame.sample(frac=1, random_state=0),
    "Gene A times 10": frame.assign(A=10 * frame["A"]),
    "All genes times 10": frame.assign(**(10 * table)),
}


# %% tags=["hide-input"]
def weights(data, **options):
    return grnbook.infer(
        data, method="wendy", time="time", quiet=True, **options
    ).weights


def change(data, published):
    before = weights(frame, published=published)
    return np.linalg.norm(weights(data, published=published) - before) / np.linalg.norm(
        before
    )


changes = pd.DataFrame(
    [
        (name, change(data, True), change(data, False))
        for name, data in versions.items()
    ],
    columns=["The same cells, with", "Published", "Default"],
)
page.table(changes, "Change in the weights, as a share of their size.", digits=3)

# %% [markdown]
# None of these changes the biology, and the default ignores them all.
# The published weights move with the units, and even with the order of the cells, which decides the blocks of the cross-validation.
#
# ## When does it work?
#
# One network proves little.
# We now draw random ten-gene networks, take 100 cells at time 0 and 100 after a gap, and score each method by its {term}`average precision`.
# The baseline is the plain correlation in the second snapshot.
# We also count how often a one-way edge outweighs its reverse, with ties as a half.


# %%
def judge(W, A):
    between = ~np.eye(len(A), dtype=bool)
    lead = (abs(W) - abs(W.T)).round(9)[(A != 0) & (A.T == 0)]
    scores = metrics(abs(W).round(9)[between], A[between] != 0)
    return {
        "aupr": scores["aupr"],
        "chance": scores["random_aupr"],
        "direction": (1 + np.sign(lead).mean()) / 2,
    }


def across_gap(seed, gap, **_):
    A = random_network(10, seed).to_numpy()
    X0, X1 = sinc_array(A, 100, seed, times=[0, gap])
    with warnings.catch_warnings(
        action="ignore"
    ):  # an unconverged fit is scored like any other
        fits = {
            "default": wendy.wendy_pair(X0, X1),
            "published": wendy.wendy_pair(X0, X1, published=True),
            "correlation": np.corrcoef(X1.T),
        }
    return [{"method": name, **judge(W, A)} for name, W in fits.items()]


by_gap = experiment(
    "wendy-gap",
    grid(network=range(100), gap=[0.01, 0.03, 0.1, 0.2, 0.3, 0.6, 1.5, 3.0]),
    across_gap,
    seed_by=("network",),
    tolerance=0.1,
)

# %% tags=["hide-input"]
styles = {
    "default": {"color": plots.COLORS["wendy"], "label": "WENDY, default"},
    "published": {
        "color": plots.COLORS["wendy"],
        "ls": "--",
        "label": "WENDY, published",
    },
    "correlation": {"color": plots.COLORS["pearson"], "label": "Correlation"},
}


def trend(ax, runs, x, y, **style):
    mean, half = np.array([interval(values) for _, values in runs.groupby(x)[y]]).T
    ax.errorbar(np.unique(runs[x]), mean, half, marker="o", ms=3, **style)


fig, axes = plt.subplots(1, 2, figsize=(8, 3.4))
for ax, y, level in zip(
    axes, ["aupr", "direction"], [by_gap.chance.mean(), 0.5], strict=True
):
    for method, style in styles.items():
        trend(
            ax, by_gap[by_gap.method == method].eval("gap = 6 * gap"), "gap", y, **style
        )
    ax.axhline(level, color=plots.COLORS["chance"], ls=":", label="Chance")
    ax.set(xscale="log", xlabel="Gap (mRNA lifetimes)")
axes[0].set(ylabel="Average precision", ylim=(0, None))
axes[1].set(ylabel="Share of correct directions", ylim=(0, 1))
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
means = by_gap.groupby(["method", "gap"])[["aupr", "direction"]].mean()
page.glue(
    default_short=means.aupr["default", 0.1],
    published_short=means.aupr["published", 0.1],
    correlation_short=means.aupr["correlation", 0.1],
    default_long=means.aupr["default", 3.0],
    chance=by_gap.chance.mean(),
    correlation_long=means.aupr["correlation", 3.0],
    direction_default=means.direction["default"].max(),
    direction_published=means.direction["published"].max(),
)
page.show(
    fig,
    "A hundred random SINC networks of 10 genes, 100 cells a snapshot. Bars are 95% intervals.",
    "Average precision peaks at gaps a little below one lifetime. The share of correct "
    "directions stays near one half, except for the default at those gaps.",
)

# %% [markdown]
# There is a window.
# Too short a gap leaves no change to see, and too long a gap lets the cells forget their starting states.
#
# At 0.6 lifetimes the default reaches {glue:text}`default_short:.2f`, against {glue:text}`correlation_short:.2f` for correlation and {glue:text}`chance:.2f` by chance.
# The published procedure reaches {glue:text}`published_short:.2f`, and is below plain correlation at every gap.
# At the longest gap correlation beats the default too, by {glue:text}`correlation_long:.2f` to {glue:text}`default_long:.2f`.
#
# Direction is hard.
# At its best gap the default orients {glue:text}`direction_default:.0%` of edges correctly, and the published procedure {glue:text}`direction_published:.0%`.
# The first exercise shows where the default's lead comes from.
#
# ### How many times are needed?
#
# The paper's main argument for WENDY is that two snapshots suffice, where its rival SINCERITIES needs about six.
# That method, built in {doc}`rivals`, works from how far each gene's distribution moves between snapshots.
# We give it and the default WENDY the same snapshots, 0.6 lifetimes apart; SINCERITIES cannot choose its own penalty from fewer than five.


# %%
def across_times(seed, n_times, **_):
    cells, truth = grnbook.simulate.sinc(
        seed=seed, n_times=n_times, duration=0.1 * (n_times - 1)
    )
    rows = []
    for method in ["wendy", "sincerities"] if n_times >= 5 else ["wendy"]:
        net = grnbook.infer(cells, method=method, time="time", quiet=True, n_jobs=1)
        rows.append(
            {"method": method, **grnbook.score(net, truth)[["aupr", "random_aupr"]]}
        )
    return rows


by_times = experiment(
    "wendy-times",
    grid(network=range(40), n_times=[2, 3, 5, 6, 8, 11]),
    across_times,
    seed_by=("network",),
    tolerance=0.02,
)

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(6.5, 3))
for method, runs in by_times.groupby("method"):
    trend(ax, runs, "n_times", "aupr", color=plots.COLORS[method], label=method.upper())
ax.axhline(
    by_times.random_aupr.mean(), color=plots.COLORS["chance"], ls=":", label="Chance"
)
ax.set(xlabel="Number of snapshots", ylabel="Average precision", ylim=(0, None))
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
aupr = {
    key: interval(values)
    for key, values in by_times.groupby(["method", "n_times"]).aupr
}
courses = stored("comparison-courses").groupby(["data", "method"]).aupr.mean().unstack()
page.glue(
    long_rival=courses.sincerities["SINC 10"],
    long_wendy=courses.wendy["SINC 10"],
    two_times=aupr["wendy", 2][0],
    eleven_times=aupr["wendy", 11][0],
    rival_best=max(
        mean for (method, _), (mean, _) in aupr.items() if method == "sincerities"
    ),
)
page.show(
    fig,
    "Forty random SINC networks of 10 genes, 100 cells a snapshot. Bars are 95% intervals.",
    "WENDY is well above chance from two snapshots on. SINCERITIES stays close to chance.",
)

# %% [markdown]
# Two snapshots do suffice: WENDY scores {glue:text}`two_times:.2f` with two and {glue:text}`eleven_times:.2f` with eleven.
# The later ones add nothing here, because the cells are by then near their {term}`steady state`.
# SINCERITIES never passes {glue:text}`rival_best:.2f`.
# That order is not general: on the paper's own ten-gene networks, with snapshots three times as far apart, {doc}`../beyond/comparison` finds {glue:text}`long_rival:.2f` for SINCERITIES and {glue:text}`long_wendy:.2f` for WENDY.
#
# ### How does the work grow?
#
# The paper expects BFGS to stop after a constant number of steps, and so to cost much less than the lasso.
# We count its steps with the tools that the authors used.


# %%
def effort(seed, n_genes, **_):
    snapshots = sinc_array(random_network(n_genes, seed), 100, seed, times=[0, 0.1])
    start = time.process_time()
    with warnings.catch_warnings(action="ignore"):
        P0, P1 = (GraphicalLassoCV().fit(X).precision_.round(3) for X in snapshots)
    middle = time.process_time()
    free = (P0 != 0) | (P1 != 0)
    given = (np.linalg.inv(P0), np.linalg.inv(P1), free, np.eye(n_genes), 0.0)
    fit = minimize(
        wendy.objective, np.zeros(free.sum()), given, method="BFGS", jac=True
    )
    return {
        "unknowns": free.sum(),
        "steps": fit.nit,
        "lasso_seconds": middle - start,
        "bfgs_seconds": time.process_time() - middle,
    }


by_size = experiment(
    "wendy-effort",
    grid(network=range(5), n_genes=[5, 10, 20, 40]),
    effort,
    tolerance=0.3,
    recheck=1,
    recheck_among=lambda point: point["n_genes"] == 5,
)

# %% tags=["hide-input"]
work = by_size.eval("share = bfgs_seconds / (bfgs_seconds + lasso_seconds)").groupby(
    "n_genes"
)
work = work[["unknowns", "steps", "share"]].median()
names = {
    "unknowns": "Unknowns",
    "steps": "BFGS steps",
    "share": "BFGS's share of the time",
}
shown = work.astype({"unknowns": int, "steps": int}).rename(columns=names)
page.table(shown.reset_index(names="Genes"), "Medians over five random SINC networks.")

# %% [markdown]
# The steps grow with the unknowns, and each step updates a matrix whose size is their square.
# BFGS soon takes most of the time.
# The default's L-BFGS stores no such matrix, which is what lets it handle hundreds of genes.
#
# ## Limitations
#
# - **Direction is weakly determined.** Treat an edge and its reverse as one finding unless outside knowledge, given as `regulators` or `forbidden`, separates them.
# - **The gap matters**, and the best gap depends on lifetimes that you may not know.
# - **The default trades fit for stability.** With $\lambda = 10$ the weights stay nearly proportional to the first step of the descent, so they do not approach the true $tA$ however many cells there are.
# - **Pairs of times are fitted separately**, and each counts equally in the final network, informative or not.
#
# ## The paper's claims

# %% tags=["hide-input"]
reverse = truth.rename(columns={"regulator": "target", "target": "regulator"})
informed = grnbook.score(weights(frame, forbidden=reverse, published=True), truth)[
    "aupr"
]
uninformed = grnbook.score(weights(frame, published=True), truth)["aupr"]
few = sinc_array(random_network(20), 10, 0, times=[0.1])[0]
smallest = np.linalg.eigvalsh(wendy.graphical_lasso_cv(few).covariance).min()
one_gap = by_gap[(by_gap.method == "published") & (by_gap.gap == 0.1)]
score, margin = interval(one_gap.aupr)
published_runs = by_gap.query("method == 'published'")
right, doubt = interval(published_runs.groupby("network").direction.mean())
rival = by_times.query("method == 'sincerities'").pivot_table(
    "aupr", "network", "n_times"
)
gain, gain_margin = interval(rival[[6, 8, 11]].mean(axis=1) - rival[5])
transient = by_gap.query("gap <= 0.3").pivot_table("aupr", "network", "method")
lead = {
    name: interval(transient[name] - transient.correlation)
    for name in ("published", "default")
}
bursty = courses.dropna(subset="CARDAMOM").mean()
page.claims(
    "wendy",
    [
        page.Claim(
            item="Fig. 1 and Algorithm 1",
            statement="Two snapshots of different cells suffice to infer a network from covariances.",
            published="a workflow",
            ours=f"average precision {score:.2f} ± {margin:.2f} against chance "
            f"{one_gap.chance.mean():.2f} (published procedure, gap 0.1)",
            holds=bool(score - margin > one_gap.chance.mean()),
        ),
        page.Claim(
            item="Section 3, directions",
            statement="WENDY determines the direction of each edge.",
            published="all edges, with directions",
            ours=f"{right:.0%} ± {doubt:.0%} of one-way edges outweigh their reverse "
            "(published procedure, all gaps); chance is 50%",
            holds=bool(right - doubt > 0.75),
            why="When genes start out independent, as in SINC, the covariances fix only a "
            "weighted sum of an edge and its reverse.",
        ),
        page.Claim(
            item="Section 3.3, few cells",
            statement="The graphical lasso gives an invertible covariance with fewer cells than genes.",
            published="invertible",
            ours=f"smallest eigenvalue {smallest:.3f} with 10 cells and 20 genes",
            holds=bool(smallest > 1e-6),
        ),
        page.Claim(
            item="Section 3.3, set F",
            statement="Prior knowledge can be used, as forbidden edges.",
            published="not measured",
            ours=f"forbidding the reverse edges takes average precision from {uninformed:.2f} "
            f"to {informed:.2f} on six genes",
            holds=bool(informed > uninformed),
        ),
        page.Claim(
            item="Section 3.3, cost",
            statement="BFGS takes a constant number of steps, and much less time than the lasso.",
            published="cubic in the number of genes overall",
            ours=f"{work.steps[5]:.0f} steps at 5 genes and {work.steps[40]:.0f} at 40, "
            f"where it takes {work.share[40]:.0%} of the time",
            holds=bool(work.steps[40] < 2 * work.steps[5] and work.share[40] < 0.25),
            why="The steps grow with the unknowns, and each updates a dense matrix with a row "
            "and a column for every unknown.",
        ),
        page.Claim(
            item="Section 3.4, SINCERITIES",
            statement="SINCERITIES needs six or more times to do well.",
            published="at least 6",
            ours=f"average precision changes by {gain:+z.2f} ± {gain_margin:.2f} from 5 times to "
            f"6 or more; chance is {by_times.random_aupr.mean():.2f} and it reaches "
            f"{rival.mean().max():.2f}",
            holds=bool(gain > gain_margin),
            why="On our random SINC networks more times do not help it. Other data may differ.",
        ),
        page.Claim(
            item="Section 3.4, fewest times",
            statement="SINCERITIES and the methods for bulk series need three times to run at all.",
            published="at least 3",
            ours="our SINCERITIES needs five, because it chooses its penalty by cross-validation",
            holds=None,
            why="Three times give one equation for each gene, so the penalty would have to be "
            "fixed beforehand, and the paper gives no value.",
        ),
        page.Claim(
            item="Section 3.4, one snapshot",
            statement="Before the steady state, WENDY is a better choice than a one-snapshot method.",
            published="argued, not measured here",
            ours="lead in average precision over correlation in the second snapshot, at gaps up "
            "to 1.8 lifetimes: {:+.2f} ± {:.2f} as published, {:+.2f} ± {:.2f} by default".format(
                *lead["published"], *lead["default"]
            ),
            holds=bool(lead["published"][0] > lead["published"][1]),
            why="The verdict is on the published procedure, against one rival on random SINC "
            "networks. The default's constants were chosen partly on such data.",
        ),
        page.Claim(
            item="Section 3.4, Harissa and CARDAMOM",
            statement="Harissa and CARDAMOM waste most of the information between times.",
            published="argued, not measured",
            ours=f"average precision on bursty simulations: CARDAMOM {bursty.CARDAMOM:.2f}, "
            f"Harissa {bursty.HARISSA:.2f}, default WENDY {bursty.wendy:.2f}",
            holds=None,
            why="We have their predictions only on data from their own model, which favours them.",
        ),
    ],
)

# %% [markdown]
# ## Exercises
#
# ```{exercise} A very large penalty
# :label: wendy-steps-limit
# Use {eq}`wendy-steps-gradient` to find $W$ for large $\lambda$, when $B_0 = I/2$ and $K(0)$ is diagonal.
# Which of $W_{ij}$ and $W_{ji}$ is larger?
# ```

# %% [markdown]
# ```{solution-start} wendy-steps-limit
# :class: dropdown
# ```
# For large $\lambda$, $B$ stays near $B_0$, so $R_{ij} \approx -K_{ij}(t)$.
# Setting the gradient to zero gives $W_{ij} \approx K_{ii}(0)\,K_{ij}(t)/\lambda$ on the free entries.
# The edge therefore points away from the gene with the larger starting variance.
# In pooled units that is the gene whose variance grew less, which is sensible: a target inherits variance from its regulator.
# In raw units it is just the gene with the larger numbers.

# %% [markdown]
# ```{solution-end}
# ```

# %% [markdown]
# ```{exercise} Use what you know
# :label: wendy-steps-forbid
# Only A, C and E are transcription factors.
# Write a function that repeats Step 4 and returns $W$, given a Boolean matrix that is true at the forbidden edges.
# Remember that the diagonal stays free.
# ```


# %%
def fit_without(forbidden): ...  # your code


# %% [markdown]
# ```{solution-start} wendy-steps-forbid
# :class: dropdown
# ```
# Only the mask changes.
# This is not the same as deleting edges afterwards, because the remaining edges must now explain the covariance alone.


# %%
def fit_without(forbidden):  # noqa: F811
    B = B0.copy()
    for _ in range(500):
        B -= 0.03 * gradient(B) * ~(C | (forbidden & between))
    return B * between


# %% [markdown]
# ```{solution-end}
# ```

# %%
factors = np.isin(genes, ["A", "C", "E"])
expected = weights(frame, regulators=["A", "C", "E"])
page.check(
    lambda: np.allclose(
        fit_without(np.tile(~factors, (n, 1)).T)[factors], expected, atol=1e-6
    )
)

# %% [markdown]
# ```{exercise} Design the experiment
# :label: wendy-steps-design
# You can afford two snapshots and any treatment beforehand.
# How would you make directions easier to recover?
# ```

# %% [markdown]
# ```{solution-start} wendy-steps-design
# :class: dropdown
# ```
# Direction is carried by unequal or correlated starting variances, so create them.
# A knock-down (a treatment that destroys one gene's mRNA) of varying strength makes that gene vary widely between cells, and any gene that later covaries with it is downstream.
# Keep the gap a little below one lifetime, and lower `penalty` if you have thousands of cells.
# How few such treatments can orient a whole network is an open question.

# %% [markdown]
# ```{solution-end}
# ```
