# %% [markdown]
# # Moments, step by step
#
# ```{admonition} Key takeaways
# - On held-out simulations of genes that fire in bursts, `moments` has a mean average precision of {glue:text}`bursty_moments:.2f`. CARDAMOM, which fits the generating model, has {glue:text}`bursty_cardamom:.2f`, and WENDY {glue:text}`bursty_wendy:.2f`.
# - With the same defaults it clearly leads WENDY on held-out SINC networks. On DREAM4 it is ahead too, but within the uncertainty.
# - Neither the means nor the covariances suffice alone.
# - The lead does not carry over to real cells. On THP-1 it scores {glue:text}`thp1_moments:.2f`, below WENDY's {glue:text}`thp1_wendy:.2f`.
# ```
#
# ## Overview
#
# {doc}`moments_derivation` turned a time course into linear equations for the network.
# Here we build the whole method in NumPy and check it against the library.
# We then score it on data that were set aside for the test, take its ingredients away one at a time, and look for the places where it breaks.

# %%
import warnings
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import grnbook
from grnbook import datasets, page, plots
from grnbook.datasets import BURSTY
from grnbook.experiments import experiment, grid, interval
from grnbook.methods.moments import SLOWEST, Recipe, fit_moments
from grnbook.methods.wendy import combine, wendy_pair, wendy_pairs
from grnbook.network import edge_table

# %% [markdown]
# ## A time course to practise on
#
# A stimulus switches on gene A at time zero, and the signal spreads through six genes: A activates B, B activates C and represses D, C activates E, and E activates F.
# The simulation is deliberately unlike the method's model: regulation saturates, the times are uneven, and we see only Poisson counts from different cells at each time.

# %%
genes, n, m = list("ABCDEF"), 6, 200
signs = np.zeros((n, n))
signs[[0, 1, 1, 2, 4], [1, 2, 3, 4, 5]] = [1, 1, -1, 1, 1]
truth = edge_table(signs, genes)
times = np.array([0, 0.5, 1, 2, 3, 4, 6, 8])
rng = np.random.default_rng(0)


def snapshot(t, dt=0.02):
    x = np.full((m, n), 0.1)
    for now in np.arange(-4, t, dt):
        on = x**3 / (0.5**3 + x**3)
        production = 0.05 + on @ signs + (signs < 0).any(axis=0)
        production[:, 0] += now >= 0
        x = np.abs(
            x + (production - x) * dt + 0.5 * np.sqrt(x * dt) * rng.normal(size=x.shape)
        )
    return rng.poisson(40 * x)


counts = [snapshot(t) for t in times]

# %% [markdown]
# ## Step 1: moments
#
# The noise of a count grows with its size, and a square root evens it out.
# The library takes the root when values are non-negative and most genes vary by more than a tenth of their level within a {term}`snapshot`.
# After this step the cells are not needed again.

# %%
mu = np.array([np.sqrt(x).mean(axis=0) for x in counts])  # times × genes
K = np.array([np.cov(np.sqrt(x).T) for x in counts])  # times × genes × genes
v = np.einsum("kii->ki", K)
h = np.diff(times)

# %% tags=["hide-input"]
fig, (left, right) = plt.subplots(1, 2, figsize=(7.5, 2.9))
left.plot(times, mu, "o-", markersize=3, label=genes)
left.set(xlabel="time", ylabel="mean of √count")
left.legend(loc="center left", bbox_to_anchor=(1, 0.5), handlelength=1)
for i, j in combinations(range(n), 2):
    kind = {1: "activation", -1: "repression", 0: "chance"}[signs[i, j]]
    right.plot(
        times, K[:, i, j], color=plots.COLORS[kind], lw=1.6 if signs[i, j] else 0.6
    )
right.set(xlabel="time", ylabel="covariance of a pair")
page.show(
    fig,
    f"All that the method sees, from {m} cells at each time. Right: activations are blue, the repression is orange, and pairs without an edge are grey.",
    "Left: the means of five genes rise one after another while that of D falls. Right: covariances of linked pairs swell and subside, as do those of some unlinked pairs.",
)

# %% [markdown]
# ## Step 2: one decay rate
#
# An unregulated gene relaxes to a constant level: $\mu_{k} - \rho_k \mu_{k-1} = (1 - \rho_k) c$, with $\rho_k = e^{-\gamma h_k}$.
# We pick the $\gamma$ under which this fits best, summing the *logarithms* of the genes' misfits so that strongly regulated genes cannot dominate.
#
# Activation by a rising gene makes a relaxation look slow, so the fit errs low.
# Two safeguards answer that: the experiment is presumed to last at least 3.2 lifetimes, and the best rate is raised by a fifth.
# The unknown $c$ is removed as an intercept would be, by projecting out the vector `lost` of the values $1 - \rho_k$.


# %%
def without_constant(y, lost, weight=1.0):
    """Remove from each column of y its best weighted multiple of `lost`."""
    return y - lost * (weight * lost * y).sum(axis=0) / (weight * lost**2).sum(axis=0)


def misfit(gamma):
    rho = np.exp(-gamma * h)[:, None]
    y = without_constant(mu[1:] - rho * mu[:-1], 1 - rho) / np.sqrt(v.mean(axis=0))
    return np.log((y**2).sum(axis=0) / (1 + rho**2).sum() + 1e-3).sum()


gamma = 1.2 * min(np.geomspace(3.2 / h.sum(), 5 / h.mean(), 64), key=misfit)
rho = np.exp(-gamma * h)[:, None]
assert np.isclose(gamma, 1.2 * 3.2 / h.sum())
page.glue(toy_gamma=gamma)

# %% [markdown]
# This gives $\gamma$ = {glue:text}`toy_gamma:.2f`, where the simulation used 1.
# In a cascade almost every gene is driven by another, so the fit has run to the slowest rate that we allow.
# The estimate is only a rough time scale.
#
# ## Step 3: units
#
# Each gene is measured in its own standard deviation, which frees the result from units.
# When we compute sampling errors we add 0.3 to each variance, so that a silent gene does not look perfectly measured.

# %%
unit = np.sqrt((v[1:] + v[:-1]).mean(axis=0) / 2)
mu, K, v = mu / unit, K / np.outer(unit, unit), v / unit**2
noise = v + 0.3

# %% [markdown]
# ## Step 4: the equations
#
# Each function below returns residuals in units of their sampling error, and is linear in $B$.
# The equations for the means are
#
# $$
# \mu_k - \rho_k\, \mu_{k-1} = (1 - \rho_k)\,(\bar\mu_k B + c) .
# $$
#
# Regulators act from a point $\bar\mu_k$ between the two ends of the interval: near its start if it is short, since regulation takes time, and near its end if it is long.


# %%
def mean_residuals(B):
    weight = m / (noise[1:] + rho**2 * noise[:-1])
    acting = mu[:-1] + np.diff(mu, axis=0) * (gamma * h / (6 + gamma * h))[:, None]
    residual = mu[1:] - rho * mu[:-1] - (1 - rho) * acting @ B
    return (np.sqrt(weight) * without_constant(residual, 1 - rho, weight)).ravel()


# %% [markdown]
# The equations for the covariances, off the diagonal and with $\bar K_k$ at the middle of the interval, are
#
# $$
# K_k - \rho_k^2\, K_{k-1} = \tfrac12 (1 - \rho_k^2)\,(B^\top \bar K_k + \bar K_k B) .
# $$
#
# Covariances stand on both sides, and noise on the right pulls the fitted $B$ towards zero.
# So on that side alone we shrink each covariance by one standard error.
# The first snapshot supplies one more set of equations, if we take the cells to be at rest before the stimulus: it ends an endless interval, with $\rho = 0$.

# %%
doubt = np.sqrt(v[:, :, None] * v[:, None] / m) * (1 - np.eye(n))
K_shrunk = K - np.clip(K, -doubt, doubt)
before = np.r_[0, : len(h)]
kept = np.r_[0, rho[:, 0] ** 2][:, None, None]


def covariance_residuals(B):
    error = noise[:, :, None] * noise[:, None] / (m - 1)
    weight = 1 / (error + kept**2 * error[before])
    middle = (K_shrunk + K_shrunk[before]) / 2
    residual = K - kept * K[before] - (1 - kept) * (B.T @ middle + middle @ B) / 2
    return (np.sqrt(weight) * residual)[:, *np.triu_indices(n, 1)].ravel()


# %% [markdown]
# Setting one entry of $B$ to 1 at a time reads off an ordinary regression, $y \approx Z b$, with one column for each candidate edge.


# %%
def residuals(B):
    return np.r_[mean_residuals(B), covariance_residuals(B)]


candidate = ~np.eye(n, dtype=bool)
y = residuals(np.zeros((n, n)))
Z = np.column_stack(
    [y - residuals(e.reshape(n, n)) for e in np.eye(n * n)[candidate.ravel()]]
)
page.glue(n_equations=Z.shape[0], n_unknowns=Z.shape[1])

# %% [markdown]
# ## Step 5: the lasso path
#
# We have {glue:text}`n_equations` equations for {glue:text}`n_unknowns` unknowns.
# A column's squared length is the information about its edge, and each edge pays a {term}`lasso` penalty in proportion to the root of it, so that $\lambda$ is roughly a number of standard errors.
# Adding 100 to the information makes poorly measured edges pay more, and a slight penalty on squares (the factor 1.05) makes the minimum unique.
#
# We solve by *coordinate descent*.
# Hold all coefficients but one fixed, and find the `pull` of the remaining residual on its column.
# Reduce the pull by the penalty, stopping at zero, and divide by the information.
# Then move to the next coefficient, and repeat.
#
# No $\lambda$ is chosen.
# We average the scaled coefficients over ten penalties, from just below the one that admits no edge down to the level of the noise.

# %%
gram, information = Z.T @ Z, (Z**2).sum(axis=0)
scale = np.sqrt(information + 100)
ends = np.abs(y @ Z / scale).max(), 0.7 * np.median(np.sqrt(information) / scale)
penalties, b, path = np.geomspace(*ends, 11)[1:], np.zeros(len(gram)), []
for penalty in penalties:
    for _ in range(100):
        for e in range(len(b)):
            pull = Z[:, e] @ y - gram[e] @ b + information[e] * b[e]
            b[e] = (
                np.sign(pull)
                * max(abs(pull) - penalty * scale[e], 0)
                / (1.05 * information[e])
            )
    path.append(b * scale)
W = np.zeros((n, n))
W[candidate] = np.mean(path, axis=0)

# %% [markdown]
# ## Step 6: a prior on degrees
#
# A gene's *degree* is its number of edges.
# In known networks a few {term}`hubs <hub>` have many targets, while each target has few regulators.
# So we raise the rows that hold much weight, and lower such columns.

# %%
for axis, exponent in ((1, 0.5), (0, -1)):
    strength = np.linalg.norm(W, axis=axis, keepdims=True)
    W = W * (0.5 + strength / strength.mean()) ** exponent

# %% [markdown]
# That is the whole method.
# The library never builds $Z$, which would have $n^2$ columns, and stops the path once it holds ten edges a gene.
# Its answer is the same.

# %%
cells = pd.DataFrame(np.vstack(counts), columns=genes).assign(time=times.repeat(m))
net = grnbook.infer(cells, "moments", time="time", quiet=True)
assert np.allclose(net.weights, W, atol=0.01)
result = grnbook.score(net, truth)
page.glue(toy_aupr=result["aupr"], toy_chance=result["random_aupr"])

# %% tags=["hide-input"]
fig, (left, right) = plt.subplots(1, 2, figsize=(7.5, 3.1))
for column, sign in zip(np.transpose(path), signs[candidate], strict=True):
    kind = {1: "activation", -1: "repression", 0: "chance"}[sign]
    left.plot(penalties, column, color=plots.COLORS[kind], lw=1.6 if sign else 0.6)
left.set(xscale="log", xlabel="penalty λ", ylabel="scaled coefficient")
left.set_xticks([1, 2, 4], ["1", "2", "4"])
left.minorticks_off()
left.invert_xaxis()
image = right.imshow(W, cmap="RdBu", vmin=-np.abs(W).max(), vmax=np.abs(W).max())
right.scatter(
    *signs.nonzero()[::-1], color="white", edgecolor=plots.COLORS["truth"], s=25
)
right.set_xticks(range(n), genes)
right.set_yticks(range(n), genes)
right.set(xlabel="target", ylabel="regulator")
fig.colorbar(image, label="weight")
page.show(
    fig,
    "Left: the lasso path, with true edges in colour. Right: the final weights, with a dot on each true edge.",
    "Three coloured paths leave zero first, and the other two rise among some grey ones. In the weight matrix most dark cells carry dots, but one in the column of A does not.",
)

# %% [markdown]
# The {term}`average precision` is {glue:text}`toy_aupr:.2f`, against a chance level of {glue:text}`toy_chance:.2f`.
# The worst error is instructive: A rises faster than our low $\gamma$ allows, and the fit explains its early plateau by repression from C.
# One toy proves nothing, so we turn to benchmarks.
#
# ## Development and test data
#
# The steps above hold about a dozen constants and several choices of form.
# We settled them by trying a few hundred variants with the truth in view, so scores on those data flatter the method.
# The split below was written down before the first variant was scored, and no constant was fitted to the test data.
# They did take part in two choices, described after the results, so they flatter the method a little too.
#
# | Benchmark | Development | Test |
# |---|---|---|
# | SINC, 10 and 20 genes, 100 different cells at each of 11 times | the ten even-numbered networks of each size | the ten odd-numbered ones |
# | DREAM4, 10 and 100 genes, with the link between times ignored | networks 0 and 1 | networks 2, 3 and 4 |
# | Seven kinds of network with {term}`transcriptional bursting` {cite:p}`ventre2023` | replicates 1 and 2 | replicates 3, 4 and 5 |
# | THP-1 and hESC, real cells | none | both |
#
# SINC and DREAM4 are simulations, and THP-1 and hESC experiments, all described in {doc}`../covariance/tables`.
# The bursty networks are named for their number of genes.
# FN4, CN5, FN8 and BN8 are one fixed network each, so there only the cells of a replicate are new.
# Each replicate of Trees10, Trees20 and Trees100 has its own random tree.
#
# Three baselines run beside the method.
# *WENDY* is the library's default, on all neighbouring times and the logarithms of counts.
# Its own constants were chosen partly on SINC, DREAM4, bursty data and THP-1, so these are not held out from it.
# *WENDY as published* is the authors' procedure on the pair of times that they chose, or on real cells its mean score over all pairs, since there the published pair is the best of many.
# *CARDAMOM* is its authors' stored prediction; it fits the very model that generated the bursty data.

# %%
PUBLISHED_PAIR = {"SINC 10": (0, 10), "SINC 20": (9, 10), "DREAM4 10": (9, 17)}
ABLATIONS = {
    "no means": {"means": False},
    "no covariances": {"covariances": False},
    "no sampling weights": {"sampling_weights": False},
    "no shrinking": {"denoise": False},
    "no degree prior": {"degree_prior": False},
    "never a root": {"power": 1.0},
}


def load(data, index, seed):
    """Return the times, the snapshots, and a function that scores a weight matrix."""
    cells, truth = datasets.time_course(data, index, seed)
    names = cells.columns.drop(["time", "track"], errors="ignore")
    snapshots = [part[names].to_numpy(float) for _, part in cells.groupby("time")]

    def score(weights, measure="aupr"):
        return grnbook.score(pd.DataFrame(weights, names, names), truth)[measure]

    return np.unique(cells["time"]), snapshots, score


def one_run(seed, split, data, index):
    times, snapshots, score = load(data, index, seed)
    variants = {
        "moments": {},
        "no decay fit": {"decay": 1.2 * SLOWEST / np.ptp(times)},
    } | ABLATIONS
    fits = {
        name: fit_moments(times, snapshots, Recipe(**o))[0]
        for name, o in variants.items()
    }
    logged = [np.log1p(x) for x in snapshots] if data in BURSTY else snapshots
    fits["WENDY"] = combine(wendy_pairs(logged))
    if data in BURSTY:
        fits["CARDAMOM"] = datasets.bursty_peer(data, index, "CARDAMOM")
    row = {name: score(weights) for name, weights in fits.items()}
    return row | {"chance": score(fits["moments"], "random_aupr")}


def one_published(seed, split, data, index):
    times, snapshots, score = load(data, index, seed)
    pairs = (
        [PUBLISHED_PAIR[data]]
        if data in PUBLISHED_PAIR
        else combinations(range(len(times)), 2)
    )
    with warnings.catch_warnings(action="ignore"):  # that procedure often stops short
        fits = [
            wendy_pair(snapshots[a], snapshots[b], published=True) for a, b in pairs
        ]
    return {"WENDY as published": np.mean([score(weights) for weights in fits])}


points = [
    *grid(split=["development"], data=["SINC 10", "SINC 20"], index=range(0, 20, 2)),
    *grid(split=["development"], data=["DREAM4 10", "DREAM4 100"], index=[0, 1]),
    *grid(split=["development"], data=BURSTY, index=[1, 2]),
    *grid(split=["test"], data=["SINC 10", "SINC 20"], index=range(1, 20, 2)),
    *grid(split=["test"], data=["DREAM4 10", "DREAM4 100"], index=[2, 3, 4]),
    *grid(split=["test"], data=BURSTY, index=[3, 4, 5]),
    *grid(split=["test"], data=["THP-1", "hESC"], index=[0]),
]
runs = experiment(
    "moments-benchmarks", points, one_run, seed_by=("data", "index"), tolerance=0.03
)
as_published = experiment(
    "moments-published-wendy",
    [point for point in points if point["data"] in [*PUBLISHED_PAIR, "THP-1", "hESC"]],
    one_published,
    seed_by=("data", "index"),
    tolerance=0.1,
    recheck=1,
    recheck_among=lambda point: point["data"] == "SINC 10",
)
runs = runs.merge(as_published.drop(columns="cpu_seconds"), how="left")

# %% tags=["hide-input"]
SHOWN = ["moments", "WENDY", "WENDY as published", "CARDAMOM", "chance"]
test, development = (runs[runs["split"] == split] for split in ("test", "development"))


def summary(rows):
    table = rows.groupby("data", sort=False)[SHOWN].mean()
    table.loc["mean of the seven"] = table.loc[BURSTY].mean()
    return table.loc[[*table.index[:11], "mean of the seven", *table.index[11:-1]]]


def lead(rows):
    if len(rows) == 1:
        return f"{(rows['moments'] - rows['WENDY']).item():+.2f}"
    rival = "CARDAMOM" if rows["CARDAMOM"].notna().all() else "WENDY"
    return "{:+.2f}\xa0±\xa0{:.2f}".format(*interval(rows["moments"] - rows[rival]))


held_out, tuned, bursty = (
    summary(test),
    summary(development),
    test[test["data"].isin(BURSTY)],
)
leads = {data: lead(rows) for data, rows in test.groupby("data")}
page.table(
    held_out.assign(
        lead=pd.Series(leads | {"mean of the seven": lead(bursty)})
    ).rename_axis(None),
    "Test data: mean average precision. The lead is over CARDAMOM where it has a score and otherwise over WENDY, with a paired 95% interval. The published WENDY was not run on 100 genes, where it is slow, or on the bursty data, for which its authors chose no pair.",
)
page.table(
    tuned.rename_axis(None), "Development data, on which the method was designed."
)
seven, trees, thp1 = (
    held_out.loc[row] for row in ("mean of the seven", "Trees100", "THP-1")
)
page.glue(
    bursty_moments=seven["moments"],
    bursty_cardamom=seven["CARDAMOM"],
    bursty_wendy=seven["WENDY"],
    bursty_lead=lead(bursty),
    sinc_10=held_out.loc["SINC 10", "moments"]
    / held_out.loc["SINC 10", "WENDY as published"],
    sinc_20=held_out.loc["SINC 20", "moments"]
    / held_out.loc["SINC 20", "WENDY as published"],
    trees_test=trees["moments"] / trees["CARDAMOM"],
    trees_tuned=tuned.loc["Trees100", "moments"] / tuned.loc["Trees100", "CARDAMOM"],
    thp1_moments=thp1["moments"],
    thp1_wendy=thp1["WENDY"],
    thp1_chance=thp1["chance"],
)

# %% [markdown]
# On simulations the method holds up.
# On SINC it scores {glue:text}`sinc_10:.1f` times as much as the published WENDY with 10 genes, and {glue:text}`sinc_20:.1f` times with 20.
# On DREAM4 it is ahead on average, but three networks of each size cannot establish that.
# Over the bursty test sets it leads CARDAMOM by {glue:text}`bursty_lead`, although with three replicates most single rows are uncertain.
#
# Three results temper that.
#
# - **BN8.** CARDAMOM is ahead on this branching network, where cells commit to one of two fates.
# - **Trees100.** The method scored {glue:text}`trees_tuned:.1f` times as much as CARDAMOM in development, but only {glue:text}`trees_test:.1f` times in the test. Both miss most of these edges.
# - **Real cells.** On THP-1 it is below WENDY and not far above chance, which is {glue:text}`thp1_chance:.2f`. On hESC it is level with the published WENDY and below the default one, but that {term}`reference network` has too few edges to rank anything.
#
# ### What did not close those gaps
#
# On development data we also tried other transforms, averaging over subsamples and over decay rates, and a Bayesian posterior over sparse networks in place of the lasso.
# None of these was better across the benchmarks.
# A further design did better in development: it counted the means twice, shrank the covariances harder, removed the correlation that all pairs share, and favoured the commoner sign.
# On the test data it gained a little on the trees, nothing on THP-1, and lost much on the small DREAM4 networks and on hESC, so we did not adopt it.
# That is one of the two choices in which the test took part.
# The other was to leave out a weight against intervals in which the cells move far, which cost accuracy on SINC in both splits.
#
# ## Ablation
#
# An *ablation* removes one ingredient at a time, to see what it was worth.
# "No decay fit" fixes $\gamma$ at its lower bound.

# %% tags=["hide-input"]
family = runs["data"].str.split().str[0].where(~runs["data"].isin(BURSTY), "bursty")
removed = ["no means", "no covariances", "no decay fit", *list(ABLATIONS)[2:]]
change = runs[removed].sub(runs["moments"], axis=0)
fig, axes = plt.subplots(1, 3, figsize=(7.8, 3.4), sharey=True)
for ax, name in zip(axes, ["SINC", "DREAM4", "bursty"], strict=True):
    for shift, split, face in ((-0.15, "development", "white"), (0.15, "test", None)):
        rows = change[(family == name) & (runs["split"] == split)]
        mean, half = np.transpose([interval(rows[column]) for column in removed])
        place, color = np.arange(len(removed)) + shift, plots.COLORS["moments"]
        ax.errorbar(
            mean, place, xerr=half, fmt="o", ms=4, lw=1, c=color, mfc=face, label=split
        )
    ax.axvline(0, color=plots.COLORS["chance"], lw=1)
    ax.set(title=name, yticks=range(len(removed)), yticklabels=removed)
axes[0].invert_yaxis()
axes[1].set_xlabel("change in average precision")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
page.show(
    fig,
    "What is lost without each ingredient: the mean over data sets, with paired 95% intervals.",
    "Removing the means or the covariances is costly in all three families. The decay fit matters greatly on SINC alone, and the sampling weights and the degree prior most there. The other changes are small.",
)

# %% [markdown]
# Dropping either kind of equation lowers the mean score in every family, though DREAM4 has too few networks to be sure about the means.
# Sampling weights and the root help on bursty counts, whose variance changes greatly as a gene switches on.
# Sampling weights help on SINC too, as does the degree prior, which gains nothing elsewhere.
# Shrinking gains little anywhere.
#
# The decay fit is the largest ingredient on SINC, whose genes do share one rate and relax within a few snapshots.
# It changes nothing on DREAM4 and the bursty data, where the estimate sits at its lower bound.
# There, in effect, $\gamma$ is assumed and not measured.
#
# ## Where it fails
#
# Finally we degrade the bursty test data in four ways.
# The last multiplies each cell by a random {term}`depth`, which the library corrects only when there are 500 genes or more.

# %%
STRESSES = {
    "times": [2, 3, 5, 10],
    "cells at each time": [5, 10, 30, 100],
    "share of counts kept": [0.003, 0.01, 0.1, 1],
    "spread of log depth": [0, 0.25, 0.5, 1],
}


def one_stress(seed, stress, level, data, index):
    times, snapshots, score = load(data, index, seed)
    rng = np.random.default_rng(seed)
    if stress == "times":
        keep = np.linspace(0, len(times) - 1, level).round().astype(int)
        times, snapshots = times[keep], [snapshots[k] for k in keep]
    elif stress == "cells at each time":
        snapshots = [rng.permutation(x)[:level] for x in snapshots]
    elif stress == "share of counts kept":
        snapshots = [1.0 * rng.binomial(x.astype(int), level) for x in snapshots]
    else:
        snapshots = [x * rng.lognormal(0, level, (len(x), 1)) for x in snapshots]
    ours = fit_moments(times, snapshots, Recipe())[0]
    wendy = combine(wendy_pairs([np.log1p(x) for x in snapshots]))
    return {
        "moments": score(ours),
        "wendy": score(wendy),
        "chance": score(ours, "random_aupr"),
    }


stressed = experiment(
    "moments-stress",
    [
        point
        for stress, levels in STRESSES.items()
        for point in grid(
            stress=[stress], level=levels, data=BURSTY[:-1], index=[3, 4, 5]
        )
    ],
    one_stress,
    tolerance=0.05,
    recheck_among=lambda point: point["data"] == "Trees20",
)

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 4, figsize=(7.8, 2.7), sharey=True)
for ax, (stress, levels) in zip(axes, STRESSES.items(), strict=True):
    groups = stressed[stressed["stress"] == stress].groupby("level")
    for method in ("moments", "wendy"):
        mean, half = np.transpose([interval(rows[method]) for _, rows in groups])
        ax.errorbar(
            range(4),
            mean,
            half,
            fmt="o-",
            ms=4,
            color=plots.COLORS[method],
            label=method,
        )
    ax.axhline(
        stressed["chance"].mean(), ls="--", color=plots.COLORS["chance"], label="chance"
    )
    ax.set(xlabel=stress, xticks=range(4), xticklabels=map(str, levels), ylim=(0, 1))
    ax.set_xlim(-0.5, 3.5)
axes[0].set_ylabel("average precision")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
page.show(
    fig,
    "Degraded data: means and 95% intervals over the 18 bursty test sets of up to 20 genes. The full data have 10 times of 100 cells.",
    "Four panels. Moments is above WENDY almost throughout, but the two meet at two times and are close at three. Thinning to a tenth and moderate depth noise cost little.",
)
level = stressed.groupby(["stress", "level"])[["moments", "wendy"]].mean()
page.glue(
    two_moments=level.loc[("times", 2), "moments"],
    two_wendy=level.loc[("times", 2), "wendy"],
    five_times=level.loc[("times", 5), "moments"],
    thirty_cells=level.loc[("cells at each time", 30), "moments"],
)

# %% [markdown]
# Losing nine counts in ten costs little, since these genes are highly expressed.
# Losing *times* costs a great deal.
# With two, the means say nothing, and the method ({glue:text}`two_moments:.2f`) is no better than WENDY ({glue:text}`two_wendy:.2f`).
# Ten snapshots of 30 cells ({glue:text}`thirty_cells:.2f`) do better here than five of 100 ({glue:text}`five_times:.2f`), with fewer cells in all.
#
# ```{warning}
# A weight ranks an edge; it is neither a rate nor a probability.
# All the successes on this page are on simulations in which every regulator is measured.
# {doc}`comparison` sets the method beside all the others, on more real data.
# ```
#
# ## Exercises
#
# ```{exercise} Units
# :label: moments-steps-units
# Show that $W$ does not change if one gene's values are multiplied by a positive number, or if time is given in minutes and not hours.
# Does the same hold if a constant is added to a gene?
# ```

# %% [markdown]
# ```{solution-start} moments-steps-units
# :class: dropdown
# ```
# A factor $a$ becomes $\sqrt a$ under the root.
# It multiplies the gene's mean and its standard deviation alike, and each later step uses only their ratio.
# The rates that are tried scale inversely with the times, so every product $\gamma h_k$ is unchanged.
# An added constant would be absorbed by $c$, but it does not pass through the root, and it may change whether a root is taken.

# %% [markdown]
# ```{solution-end}
# ```

# %% [markdown]
# ```{exercise} Use what you know
# :label: moments-steps-known-decay
# The practice data were simulated with a decay rate of 1.
# Write `with_decay(rate)`, which returns the library's weights for a given rate.
# What happens to the false edge from C to A?
# ```


# %%
def with_decay(rate): ...  # your code


# %% [markdown]
# ```{solution-start} moments-steps-known-decay
# :class: dropdown
# ```
# With the true rate, the quick rise of A needs less explaining, and the false repression weakens.
# If you know a typical {term}`half-life`, pass $\ln 2$ divided by it.


# %%
def with_decay(rate):  # noqa: F811
    return grnbook.infer(cells, "moments", time="time", decay=rate, quiet=True).weights


# %% [markdown]
# ```{solution-end}
# ```

# %%
page.check(
    lambda: (
        np.allclose(with_decay(gamma), W, atol=0.01)
        and abs(with_decay(1.0).loc["C", "A"]) < abs(net.weights.loc["C", "A"])
    )
)

# %% [markdown]
# ```{exercise} A hidden common cause
# :label: moments-steps-hidden
# Cell size or an unmeasured regulator adds a term $f_k^\top f_k$ of rank one to each $K_k$.
# How could the fit allow for it and remain convex?
# How would you test whether this is what goes wrong on THP-1?
# ```

# %% [markdown]
# ```{solution-start} moments-steps-hidden
# :class: dropdown
# ```
# Add an unknown symmetric matrix to the right-hand side of the covariance equations, and penalise the sum of its singular values, which is convex and favours a low rank.
# The danger is that a true hub also leaves a pattern of rank one.
# This is an open question.
# THP-1 could not settle it: it is one data set, and once used to choose a method it can no longer test that method.

# %% [markdown]
# ```{solution-end}
# ```
