# %% [markdown]
# # Three rivals for time courses
#
# ```{admonition} Key takeaways
# - SINCERITIES, NonlinearODEs and dynGENIE3 share one idea: a cause comes before its effect, so regress the next change of each gene on the present of the others.
# - They differ in what counts as one sample: two neighbouring intervals between {term}`snapshots <snapshot>`, a step of a mean trajectory, or a step of one tracked cell. In this chapter's worked example that makes {glue:text}`rows_sincerities`, {glue:text}`rows_odes` and {glue:text}`rows_dyn` samples.
# - Each has a weak point. SINCERITIES needs its intervals to match the delay between genes; NonlinearODEs cannot tell apart genes whose means rise together; dynGENIE3 leans on a crude guess of the decay rates.
# ```
#
# {cite:t}`wang2024` compare WENDY with GENIE3 and with three methods that use time.
# Here we build those three in NumPy and check each against the library.
# You need least squares, and the trees of {doc}`genie3_steps`.

# %%
from itertools import permutations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import optimize, stats
from sklearn.ensemble import RandomForestRegressor
from xgboost import XGBRegressor

import grnbook
from grnbook import page, plots
from grnbook.experiments import experiment, grid, interval
from grnbook.network import edge_table

# %% [markdown]
# ## A relay
#
# A drug switches on gene A.
# A activates B, B activates C, and C represses D.
# Gene E takes no part.
#
# Each gene is made at a rate $f_j$ that depends on its regulator, and decays at a rate $\gamma$:
#
# $$
# dx_j = \big[f_j(x) - \gamma x_j\big]\,dt + \sigma x_j\,dZ_j .
# $$ (rivals-model)
#
# The last term is noise, and makes cells differ: $dZ_j$ is a small random step, drawn afresh for each gene and cell.
# Regulation is switch-like, a {term}`Hill function` $h(x) = x^4/(0.6^4 + x^4)$, so each gene waits for the one before it.

# %%
GENES = list("ABCDE")
A = np.zeros((5, 5))
A[0, 1], A[1, 2], A[2, 3] = 1, 1, -1
truth = edge_table(A, GENES)


def relay(seed, n_cells=100, n_times=11, duration=5.0, gamma=1.0, sigma=0.15, dt=0.025):
    """Return the times, and times × cells × genes values for the same cells throughout."""
    rng, times = np.random.default_rng(seed), np.linspace(0, duration, n_times)
    x = [np.array([0.1, 0.1, 0.1, 1.1, 1.1]) * rng.lognormal(0, 0.1, (n_cells, 5))]
    for _ in range(round(duration / dt)):
        f = (
            np.array([1.1, 0.1, 0.1, 1.1, 1.1])
            + (x[-1] ** 4 / (0.6**4 + x[-1] ** 4)) @ A
        )
        noise = sigma * x[-1] * rng.normal(0, np.sqrt(dt), x[-1].shape)
        x.append(x[-1] + (f - gamma * x[-1]) * dt + noise)
    return times, np.array(x)[np.rint(times / dt).astype(int)]


def as_table(times, x):
    """Lay out a times × series × genes array as the library expects it."""
    cells = pd.DataFrame(np.vstack(x), columns=GENES)
    return cells.assign(
        time=times.repeat(x.shape[1]), track=np.tile(range(x.shape[1]), len(x))
    )


t, X = relay(seed=0)
T, m, n = X.shape
cells = as_table(t, X)

# %% tags=["hide-input"]
figure, axes = plt.subplots(1, n, figsize=(7.8, 2.3), sharey=True)
for j, ax in enumerate(axes):
    ax.plot(t, X[:, :25, j], color=plots.CYCLE[j], lw=0.5, alpha=0.4)
    ax.plot(t, X[:, :, j].mean(axis=1), color=plots.CYCLE[j], lw=2)
    ax.set(title=f"gene {GENES[j]}", xlabel="time")
axes[0].set_ylabel("expression")
page.show(
    figure,
    f"The relay at {T} times: 25 of the {m} cells (thin) and the mean of all (thick).",
    "Five panels. A rises at once, B rises later, C later still, D then falls, and E stays level.",
)

# %% [markdown]
# The order of events is plain to see, and all three methods try to read it.
# They are allowed to see different things.
#
# | Method | Sees | One sample is |
# |---|---|---|
# | SINCERITIES | each gene's distribution at each time | a pair of neighbouring intervals |
# | NonlinearODEs | the thick lines: {term}`bulk` means | a step of a mean |
# | dynGENIE3 | the thin lines: tracked cells | a step of a cell |
#
# Sequencing destroys a cell, so real single-cell experiments give no thin lines.
#
# ## SINCERITIES
#
# ### Step 1: how far did each gene move?
#
# Without tracks we cannot say how a cell changed, but we can say how the population did.
# Let $F_{kj}(v)$ be the share of cells in which gene $j$ is at most $v$ at time $t_k$.
# {cite:t}`papiligao2018` measure change by the Kolmogorov–Smirnov distance, the widest gap between two such curves, per unit of time:
#
# $$
# D_{kj} = \frac{\max_v \lvert F_{k+1,j}(v) - F_{kj}(v) \rvert}{t_{k+1} - t_k} .
# $$ (rivals-distance)
#
# In this chapter $D$ is this table of distances, with a row for each interval.
# It depends only on ranks, so taking logarithms changes nothing.


# %%
def share_below(sample, v):
    return (sample[:, None] <= v).mean(axis=0)


def ks(before, after):
    v = np.r_[before, after]
    return np.abs(share_below(after, v) - share_below(before, v)).max()


D = np.array([[ks(X[k, :, j], X[k + 1, :, j]) for j in range(n)] for k in range(T - 1)])
D /= np.diff(t)[:, None]

# %% tags=["hide-input"]
figure, (left, right) = plt.subplots(1, 2, figsize=(7.8, 3))
v = np.sort(X[4:6, :, 2].ravel())
low, high = share_below(X[5, :, 2], v), share_below(X[4, :, 2], v)
left.step(v, high, where="post", color=plots.CYCLE[2], label=f"t = {t[4]:g}")
left.step(v, low, "--", where="post", color=plots.CYCLE[2], label=f"t = {t[5]:g}")
widest = np.argmax(high - low)
left.vlines(
    v[widest], low[widest], high[widest], plots.COLORS["truth"], label="distance"
)
left.set(xlabel="expression of gene C", ylabel="share of cells below")
left.legend(loc="lower right")
right.plot(t[:-1], D, "o-", ms=3, label=GENES)
right.set(xlabel="start of the interval", ylabel="distance per unit of time, D")
right.legend(loc="center left", bbox_to_anchor=(1, 0.5))
page.show(
    figure,
    "Left: one Kolmogorov–Smirnov distance. Right: all of them, which is all that the regression will see.",
    "Two cumulative curves with their widest gap marked. Beside them, waves of distance pass through A, B, C and D in turn, while E stays low.",
)

# %% [markdown]
# ### Step 2: who moved just before?
#
# If $i$ regulates $j$, a move of $i$ in one interval should be followed by a move of $j$ in the next:
#
# $$
# D_{k+1,j} \approx \sum_i D_{ki}\, w_{ij}, \qquad w_{ij} \ge 0 .
# $$ (rivals-granger)
#
# Distances have no sign, so a negative $w_{ij}$ would mean nothing, and is ruled out.
#
# $T$ times give only $T - 2$ equations for the $n$ unknowns of each target.
# A *ridge* penalty makes the answer unique.
# From here on $Z$ is not noise but the matrix of every gene's earlier distances, and $y$ holds the target's later ones:
#
# $$
# w = \arg\min_{w \ge 0}\; \lVert y - Zw \rVert^2 + \lambda \lVert w \rVert^2 .
# $$ (rivals-ridge)
#
# The penalty is the same as $n$ more equations, $\sqrt\lambda\, w = 0$, so any solver for non-negative least squares will do.

# %%
Z, Y = D[:-1], D[1:]


def ridge(Z, y, penalty):
    return optimize.nnls(
        np.vstack([Z, np.sqrt(penalty) * np.eye(n)]), np.r_[y, np.zeros(n)]
    )[0]


# %% [markdown]
# ### Step 3: how much penalty?
#
# Leave out one equation, fit the rest, and predict the one left out.
# Do so for each equation in turn, and keep the $\lambda$ with the least squared error.
# This *leave-one-out* choice is why the method needs five time points: they give three equations, two to fit and one to test.


# %%
def left_out_error(y, penalty):
    folds = ~np.eye(len(y), dtype=bool)
    return sum(
        (y[k] - Z[k] @ ridge(Z[kept], y[kept], penalty)) ** 2
        for k, kept in enumerate(folds)
    )


penalties = np.logspace(2, -2, 9) * len(Z) * np.mean(Z**2)
errors = np.array([[left_out_error(y, penalty) for penalty in penalties] for y in Y.T])
best = penalties[errors.argmin(axis=1)]
strength = np.column_stack(
    [ridge(Z, y, penalty) for y, penalty in zip(Y.T, best, strict=True)]
)

# %% tags=["hide-input"]
figure, (left, right) = plt.subplots(1, 2, figsize=(7.8, 2.8), sharex=True)
left.loglog(penalties, errors[2], "o-", color=plots.CYCLE[2])
right.semilogx(
    penalties, [ridge(Z, Y[:, 2], penalty) for penalty in penalties], label=GENES
)
for ax, label in ((left, "leave-one-out error"), (right, "coefficient")):
    ax.axvline(best[2], linestyle=":", color=plots.COLORS["chance"])
    ax.set(xlabel="penalty λ", ylabel=label)
right.legend(title="regulator", loc="center left", bbox_to_anchor=(1, 0.5))
page.show(
    figure,
    "Choosing the penalty for target C, whose true regulator is B. The dotted line marks the choice. C's own past takes part in the fit, but is not reported as an edge.",
    "The error is least at a moderate penalty, and every coefficient shrinks to zero. At the chosen penalty C itself has the largest coefficient, then B, then A.",
)

# %% [markdown]
# ### Step 4: activation or repression?
#
# The sign comes from elsewhere: the *partial correlation* of the two genes' ranks over all cells, with the other genes held fixed.
# It has the opposite sign to the pair's entry in the {term}`precision matrix` of the ranks.

# %%
precision = np.linalg.inv(np.corrcoef(stats.rankdata(np.vstack(X), axis=0).T))
W = {"sincerities": strength * -np.sign(precision) * (1 - np.eye(n))}

snapshots = cells.drop(columns="track")
library = grnbook.infer(snapshots, "sincerities", time="time", quiet=True)
assert np.allclose(W["sincerities"], library.weights)

# %% [markdown]
# The library agrees.
# It solves {eq}`rivals-ridge` for all targets and penalties together, in systems of only $T - 2$ unknowns.
#
# ```{note}
# The WENDY paper's version of SINCERITIES allows negative coefficients and adds an intercept.
# That is `nonnegative=False`, and its leave-one-out errors have a closed form (see the first exercise).
# ```
#
# ## NonlinearODEs
#
# ### Step 1: turn a differential equation into a regression
#
# Drop the noise from {eq}`rivals-model`, replace the derivative by a difference, and move the decay to the left:
#
# $$
# \underbrace{\frac{x_j(t_{k+1}) - x_j(t_k)}{t_{k+1} - t_k} + \gamma_j\, x_j(t_k)}_{\text{what was made}} \approx f_j\big(x(t_k)\big) .
# $$ (rivals-made)
#
# The left side can be computed, given $\gamma_j$.
# Whichever genes help to predict it are the candidates for regulating $j$.
#
# {cite:t}`ma2020` designed the method for bulk series.
# From single cells we make two such series, by averaging each half of the cells.

# %%
bulk = np.stack([X[:, : m // 2].mean(axis=1), X[:, m // 2 :].mean(axis=1)], axis=1)

# %% [markdown]
# ### Step 2: guess the decay rates
#
# Suppose that a gene went from its highest value to its lowest by decay alone, towards the least value $x_0$ in the data.
# Then
#
# $$
# \gamma_j = \frac{1}{\lvert t_\text{high} - t_\text{low} \rvert} \log \frac{x_\text{high} - x_0}{x_\text{low} - x_0},
# $$ (rivals-decay)
#
# and the largest such rate over the series is kept.
# The code keeps $x - x_0$ just above zero, so that the logarithm is finite.


# %%
def decay(x):
    level = np.maximum(x - x.min(), 1e-6)
    lapse = np.abs(t[level.argmax(axis=0)] - t[level.argmin(axis=0)])
    return (np.log(level.max(axis=0) / level.min(axis=0)) / lapse).max(axis=0)


def samples(x, gamma):
    """Return the earlier state and what was made, one row for each step of each series."""
    made = np.diff(x, axis=0) / np.diff(t)[:, None, None] + gamma * x[:-1]
    return np.concatenate(x[:-1].swapaxes(0, 1)), np.concatenate(made.swapaxes(0, 1))


state, made = samples(bulk, decay(bulk))
page.table(
    pd.DataFrame(
        [np.ones(n), decay(bulk), decay(X)], ["true", "from means", "from cells"], GENES
    ),
    "Decay rates, true and estimated.",
)

# %% [markdown]
# This is a rough guess.
# It is applied even to a gene that only rises, and a gene that comes close to $x_0$ gets a huge logarithm.
# An error in $\gamma_j$ leaves a multiple of $x_j$ itself in the response, and any gene that resembles $x_j$ can then pass for a regulator.
# If you know the rate, pass it as `decay`.

# %% tags=["hide-input"]
figure, axes = plt.subplots(1, 3, figsize=(7.8, 2.7), sharex=True, sharey=True)
level = np.linspace(0, 1.4, 100)
panels = [
    ("means, true decay", bulk, 1.0, "nonlinear-odes", 14),
    ("means, estimated decay", bulk, decay(bulk), "nonlinear-odes", 14),
    ("cells, true decay", X, 1.0, "dyngenie3", 2),
]
for ax, (title, x, gamma, method, size) in zip(axes, panels, strict=True):
    earlier, response = samples(x, gamma)
    ax.scatter(earlier[:, 1], response[:, 2], size, plots.COLORS[method])
    ax.plot(
        level, 0.1 + level**4 / (0.6**4 + level**4), color=plots.COLORS["truth"], lw=1
    )
    ax.set(title=title, xlabel="gene B")
axes[0].set_ylabel("C made per unit of time")
page.show(
    figure,
    "The regression problem for target C. The line is the true rate of synthesis.",
    "With the true decay rate, the points of both means and cells follow the S-shaped true curve. With the estimated rate they overshoot it at high B.",
)

# %% [markdown]
# ### Step 3: boost
#
# XGBoost fits $f_j$ by {term}`boosting`, from every gene but $j$.
# A split's *gain* is how much it lowers the squared error, and a regulator's weight is the mean gain of the splits that use it.
# We standardise the response first, because XGBoost ignores gains below a fixed size, and the unit of time should not matter.

# %%
W["nonlinear-odes"] = np.zeros((n, n))
for j, others in enumerate(~np.eye(n, dtype=bool)):
    model = XGBRegressor(n_jobs=1).fit(state[:, others], stats.zscore(made[:, j]))
    W["nonlinear-odes"][others, j] = model.feature_importances_

# %% [markdown]
# There is a catch.
# Means of genes that all rise put the samples in nearly the same order, so several regulators offer the *same* split, and XGBoost takes the first column that does.
# The result then depends on the order of the genes.
# The library shuffles them, so to compare we must try each order of a target's regulators.

# %%
options = {"time": "time", "track": "track", "quiet": True}
library = grnbook.infer(
    as_table(t, bulk), "nonlinear-odes", **options
).weights.to_numpy()

by_order = np.zeros((24, n))
for row, order in zip(by_order, map(list, permutations([0, 1, 3, 4])), strict=True):
    row[order] = (
        XGBRegressor(n_jobs=1)
        .fit(state[:, order], stats.zscore(made[:, 2]))
        .feature_importances_
    )
assert np.abs(by_order - library[:, 2]).max(axis=1).min() < 0.01
page.glue(order_low=by_order[:, 1].min(), order_high=by_order[:, 1].max())

# %% [markdown]
# One of the orders gives the library's weights for target C.
# Over all of them, the weight of the true edge from B to C runs from {glue:text}`order_low:.2f` to {glue:text}`order_high:.2f`, on the same data.
#
# ## dynGENIE3
#
# dynGENIE3 {cite:p}`huynhthu2018` solves the same regression, {eq}`rivals-made`, with three changes.
#
# 1. Every tracked cell is a series.
# 2. A {term}`random forest` replaces boosting. It offers each split a random few regulators, so their order does not matter.
# 3. The target may predict itself, which absorbs an error in $\gamma_j$. That weight is then dropped, and the rest are scaled to sum to one.

# %%
state, made = samples(X, decay(X))
W["dyngenie3"] = np.zeros((n, n))
for j in range(n):
    forest = RandomForestRegressor(200, max_features="sqrt", random_state=j).fit(
        state, made[:, j]
    )
    importance = forest.feature_importances_ * (np.arange(n) != j)
    W["dyngenie3"][:, j] = importance / importance.sum()

library = grnbook.infer(cells, "dyngenie3", **options).weights.to_numpy()
gap = np.abs(W["dyngenie3"] - library).max()
assert gap < 0.12
page.glue(gap=gap, rows_sincerities=len(Z), rows_odes=2 * (T - 1), rows_dyn=len(state))

# %% [markdown]
# Forests are random, so the two agree only approximately: no weight differs by more than {glue:text}`gap:.2f`.
#
# ## Side by side

# %% tags=["hide-input"]
figure, axes = plt.subplots(1, 3, figsize=(7.8, 2.9))
for ax, (method, weights) in zip(axes, W.items(), strict=True):
    image = ax.imshow(np.abs(weights), vmin=0, vmax=1, cmap="Blues")
    ax.scatter(
        *np.nonzero(A.T), s=330, c="none", marker="s", edgecolors=plots.COLORS["truth"]
    )
    ax.set(title=method, xlabel="target", xticks=range(n), yticks=range(n))
    ax.set(xticklabels=GENES, yticklabels=GENES)
axes[0].set_ylabel("regulator")
figure.colorbar(image, ax=axes, shrink=0.7, label="size of weight")
page.show(
    figure,
    f"The three methods' weights on the relay, with {m} cells at {T} times. Squares mark the true edges.",
    "Three heat maps. The true edges lie just above the diagonal, and each method also gives weight to false ones.",
)

# %% [markdown]
# SINCERITIES reads the relay well, with a shortcut from A to C.
# Our NonlinearODEs credits most of the relay to A, which happens to be the first column.
# dynGENIE3 finds the three edges, but also gives weight to their reverses and to shortcuts.
# Its weights for each target sum to one, so even A and E, which nothing regulates, are given regulators.
#
# ## More cells, or more times?
#
# One simulation is an anecdote.
# We repeat it, varying the number of cells and the number of times over the same period.
# The two regressions for {eq}`rivals-made` run twice: with estimated decay rates, and with the true one.


# %%
def one_run(seed, n_cells, n_times, repeat):
    tracked = as_table(*relay(seed, n_cells, n_times))
    shared = {"time": "time", "seed": seed, "n_jobs": 1, "quiet": True}
    rows = []
    for method, own in [
        ("sincerities", {}),
        ("nonlinear-odes", {}),
        ("nonlinear-odes", {"decay": 1.0}),
        ("dyngenie3", {"track": "track", "n_trees": 100}),
        ("dyngenie3", {"track": "track", "n_trees": 100, "decay": 1.0}),
    ]:
        data = tracked if "track" in own else tracked.drop(columns="track")
        score = grnbook.score(grnbook.infer(data, method, **shared, **own), truth)
        rows.append(
            {"method": method, "decay": "true" if "decay" in own else "default"}
        )
        rows[-1] |= {"auroc": score["auroc"], "aupr": score["aupr"]}
    return rows


by_cells = grid(n_cells=[4, 10, 30, 100], n_times=[11], repeat=range(20))
by_times = grid(n_cells=[30], n_times=[5, 21, 41], repeat=range(20))
results = experiment(
    "rivals-design", by_cells + by_times, one_run, tolerance=0.1, recheck=1
)

# %% tags=["hide-input"]
figure, axes = plt.subplots(1, 2, figsize=(7.8, 3.5), sharey=True)
panels = [
    ("n_cells", "n_times == 11", "cells at each time"),
    ("n_times", "n_cells == 30", "times"),
]
for ax, (column, fixed, label) in zip(axes, panels, strict=True):
    for (method, rate), runs in results.query(fixed).groupby(
        ["method", "decay"], sort=False
    ):
        summary = runs.groupby(column)["aupr"].apply(interval)
        name, style = (
            (f"{method}, true decay", "s:") if rate == "true" else (method, "o-")
        )
        mean, half = np.transpose(summary.tolist())
        ax.errorbar(
            summary.index,
            mean,
            half,
            fmt=style,
            ms=4,
            color=plots.COLORS[method],
            label=name,
        )
    ax.axhline(
        len(truth) / (n * (n - 1)),
        linestyle="--",
        color=plots.COLORS["chance"],
        label="chance",
    )
    ax.set(xscale="log", xlabel=label, ylim=(0, 1.03))
    ax.set_xticks(summary.index, summary.index)
    ax.minorticks_off()
axes[0].set_ylabel("average precision")
figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
page.show(
    figure,
    "Means and 95% intervals over 20 simulations of the relay, at 11 times (left) and with 30 cells (right). Forests have 100 trees.",
    "With the true decay rate dynGENIE3 is almost perfect. SINCERITIES improves with cells but falls with many times. NonlinearODEs is lowest, though above chance.",
)
mean = results.groupby(["method", "decay", "n_cells", "n_times"])["aupr"].mean()
page.glue(
    dyn_true=mean["dyngenie3", "true", 100, 11],
    dyn_default=mean["dyngenie3", "default", 100, 11],
    sincerities_11=mean["sincerities", "default", 30, 11],
    sincerities_41=mean["sincerities", "default", 30, 41],
    odes_4=mean["nonlinear-odes", "default", 4, 11],
    odes_100=mean["nonlinear-odes", "default", 100, 11],
)

# %% [markdown]
# More data do not always help.
#
# - **dynGENIE3** reaches an {term}`average precision` of {glue:text}`dyn_true:.2f` with 100 cells and the true decay rate, but only {glue:text}`dyn_default:.2f` with its own estimate. Equation {eq}`rivals-decay` takes a maximum over the cells, so more cells push that estimate further up.
# - **SINCERITIES** gains from cells, but falls from {glue:text}`sincerities_11:.2f` with 11 times to {glue:text}`sincerities_41:.2f` with 41. Shorter intervals hold less change beside the same sampling noise, and its lag of one interval no longer matches the relay's delay.
# - **NonlinearODEs** gains nothing from cells: {glue:text}`odes_4:.2f` with four, {glue:text}`odes_100:.2f` with 100. More cells only make its two series more alike.
#
# ## Do they find the direction?
#
# {cite:t}`wang2024` say that all three can tell an edge from its reverse, and that GENIE3 sometimes cannot.
# So we count how often a true edge of the relay outweighs its reverse.
# A coin would be right half the time.


# %%
def direction_run(seed, repeat, method):
    cells = as_table(*relay(seed))
    design = {
        "genie3": {"n_trees": 100},
        "dyngenie3": {"time": "time", "track": "track", "n_trees": 100},
    }.get(method, {"time": "time"})
    cells = cells.drop(columns=[c for c in ("time", "track") if c not in design])
    net = grnbook.infer(cells, method, **design, seed=seed, n_jobs=1, quiet=True)
    size = net.weights.abs().to_numpy()
    return {"right": np.mean(np.sign(size - size.T)[A != 0] + 1) / 2}


RIVALS = ["sincerities", "nonlinear-odes", "dyngenie3"]
directions = experiment(
    "rivals-direction",
    grid(repeat=range(20), method=[*RIVALS, "genie3"]),
    direction_run,
    seed_by=["repeat"],
    tolerance=0.34,  # one near-tie among three edges may fall the other way
)

# %% tags=["hide-input"]
right = {name: interval(runs) for name, runs in directions.groupby("method")["right"]}
page.claims(
    "wendy",
    [
        page.Claim(
            "Section 4.1, direction",
            "SINCERITIES, NonlinearODEs and dynGENIE3 can determine the direction of edges; GENIE3 sometimes cannot.",
            "stated",
            "share of true edges that outweigh their reverse, in 20 simulations of a relay (chance is 0.50): "
            + ", ".join(
                "{} {:.2f} ± {:.2f}".format(name, *right[name])
                for name in [*RIVALS, "genie3"]
            ),
            all(right[name][0] - right[name][1] > 0.5 for name in RIVALS)
            and sum(right["genie3"]) < 1,
            "We ask that each of the three be clearly better than a coin, on a case made to favour them. NonlinearODEs, with its own estimate of the decay rate, is not.",
        )
    ],
)

# %% [markdown]
# ## Limitations
#
# - The relay is a kind case, built so that causes visibly precede effects. When all genes respond at once it is harder: on the simulated cells of {doc}`tables`, only SINCERITIES of the three is clearly above chance.
# - Coming first is not causing. Two genes that answer the same drug at different speeds look like an edge.
# - A Kolmogorov–Smirnov distance cannot exceed one, so all large moves look alike. With unequal intervals every gene's $D$ also shares the factor $1/\Delta t$, which correlates them all.
# - SINCERITIES chooses a penalty for each target from a handful of equations, so weights of different targets are only loosely comparable.
# - Neither tree method gives signs.
#
# ## Exercises
#
# ```{exercise} Leave-one-out for free
# :label: rivals-loo
# Without the constraint $w \ge 0$, ridge regression predicts $\hat y = Hy$ with $H = Z(Z^\top Z + \lambda I)^{-1} Z^\top$.
# Show that the error in predicting $y_k$ from the other equations is $(y_k - \hat y_k)/(1 - H_{kk})$.
# Why does one singular value decomposition of $Z$ then serve every penalty and every target?
# ```

# %% [markdown]
# ```{solution-start} rivals-loo
# :class: dropdown
# ```
# Let $p$ be the prediction for $y_k$ of the fit without equation $k$.
# Put equation $k$ back with $p$ in place of $y_k$.
# That fit satisfies it exactly, so it is still the best.
# Changing $y_k$ to $p$ moves the $k$th prediction by $H_{kk}(p - y_k)$.
# Hence $p = \hat y_k + H_{kk}(p - y_k)$, which rearranges to the claim.
#
# With $Z = USV^\top$, we have $H = U \operatorname{diag}\big(s^2/(s^2 + \lambda)\big) U^\top$.
# The penalty only rescales a diagonal, and $H$ does not involve the target.

# %% [markdown]
# ```{solution-end}
# ```

# %% [markdown]
# ```{exercise} The noise floor
# :label: rivals-floor
# Gene E hardly changes, yet its distances are not zero.
# Write `floor(m)`, the mean Kolmogorov–Smirnov distance between two independent samples of $m$ cells from one continuous distribution.
# How does it scale with $m$, and what does that mean for {eq}`rivals-distance` as intervals shrink?
# ```


# %%
def floor(m): ...  # your code


# %% [markdown]
# ```{solution-start} rivals-floor
# :class: dropdown
# ```
# Only ranks matter, so any distribution will do.
# The floor falls as $1/\sqrt{m}$ and does not depend on the interval, whereas a real change shrinks with it.
# To halve the intervals at the same ratio of signal to noise, you need four times the cells at each time.


# %%
def floor(m):  # noqa: F811
    return np.mean([ks(*pair) for pair in np.random.default_rng(0).random((300, 2, m))])


{m: round(float(floor(m) * np.sqrt(m)), 2) for m in (25, 100, 200)}

# %% [markdown]
# ```{solution-end}
# ```

# %%
page.check(lambda: np.isclose(floor(100), 0.118, atol=0.015))

# %% [markdown]
# ```{exercise} A better decay rate
# :label: rivals-better-decay
# With tracked cells, $\gamma_j$ need not be guessed from two extreme values.
# Propose a better estimate.
# Could it work from snapshots alone?
# ```

# %% [markdown]
# ```{solution-start} rivals-better-decay
# :class: dropdown
# ```
# At one time, cells with more of gene $j$ lose it faster.
# So regress each step's slope on the earlier state of all genes, with both centred within each time, and negate the gene's own coefficient.
# Over a step of length $\Delta t$ that coefficient is $(e^{-\gamma \Delta t} - 1)/\Delta t$, which we invert.
#
# Snapshots do not link a cell's value to its own next value, so this fails without tracks.
# What remains is how fast the *variance* relaxes, which is confounded with the size of the noise; {doc}`../beyond/moments_derivation` follows that thought.

# %%
centred = X - X.mean(axis=1, keepdims=True)
slopes = np.linalg.lstsq(np.vstack(centred[:-1]), np.vstack(np.diff(centred, axis=0)))[
    0
]
(-np.log1p(slopes.diagonal()) / np.diff(t).mean()).round(2)

# %% [markdown]
# ```{solution-end}
# ```
