# %% [markdown]
# # Lagged GENIE3, built and tested
#
# ```{admonition} Key takeaways
# - On simulated networks set aside for the test, `lagged-genie3` raises mean average precision from {glue:text}`old_mean:.2f` to {glue:text}`new_mean:.2f`, and it stays ahead with a tenth of the molecules.
# - The lag and the Hill posterior do the work. Knowing the true protein would add little.
# - It weakens when cells are at rest, molecules are very few, or targets have several regulators.
# - On four small real data sets it is close to chance, and no better than plain GENIE3.
# ```
#
# ## Overview
#
# {doc}`lagged_derivation` derived a method that needs only `spliced` and `unspliced` counts.
# Here we build it in plain NumPy and check it against the library.
# Then we score it on networks that played no part in its design, take it apart, try to break it, and run it on real cells.
#
# You need that chapter, and {doc}`../foundations/scoring` for {term}`average precision`, which is the score throughout.
# The method to beat is that of {cite:t}`xue2023`: GENIE3 from each {term}`TF`'s {term}`mRNA` to each gene's {term}`pre-mRNA`.
# We call it *the pre-mRNA method*.

# %%
from functools import lru_cache

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

import grnbook
from grnbook import page, plots
from grnbook.datasets import premrna
from grnbook.experiments import experiment, grid, interval
from grnbook.methods.ranks import encode
from grnbook.methods.trees import forest_importances
from grnbook.scoring import metrics
from grnbook.simulate.backbones import draw_network
from grnbook.simulate.dyngen_model import simulate_network

# %% [markdown]
# ## Building it
#
# We use the converging {term}`backbone`, whose TFs are hard to tell apart.
# The method gets two arrays of counts and the list of TFs.
# It gets no times.

# %%
cells, truth = grnbook.simulate.dyngen(backbone="converging", seed=0, n_simulations=2)
s, u = (cells.layers[name].astype(float) for name in ("spliced", "unspliced"))
varies = (s.std(axis=0) > 0) & (u.std(axis=0) > 0)
cells, s, u = cells[:, varies].copy(), s[:, varies], u[:, varies]
genes, tf = cells.var_names, np.flatnonzero(cells.var["is_tf"])
m, n = s.shape


def aupr(W):
    return grnbook.score(pd.DataFrame(W, genes[tf], genes), truth)["aupr"]


print(f"{m} cells, {n} genes, {len(tf)} TFs")

# %% [markdown]
# ### Step 1: neighbours
#
# Cells are compared by the leading principal components of $\sqrt{s}$.
# Row $c$ of $N$ averages over the $k$ cells nearest to cell $c$, itself included.

# %%
k = 8
axes = np.linalg.svd(np.sqrt(s) - np.sqrt(s).mean(axis=0), full_matrices=False)[2][
    :30
].T


def nearest(queries, points):
    distance = cdist(np.sqrt(queries) @ axes, np.sqrt(points) @ axes)
    average = np.zeros((m, m))
    np.put_along_axis(average, distance.argsort(axis=1)[:, :k], 1 / k, axis=1)
    return average


N = nearest(s, s)

# %% [markdown]
# ### Step 2: one step back
#
# Pre-mRNA gives the level $s^*$ that each mRNA is heading for.
# We move the other way, and let row $c$ of $B$ average over the cells found there.

# %%
step = 0.5
now = N @ s
goal = N @ u * s.mean(axis=0) / u.mean(axis=0)
B = nearest(np.maximum(now - step * (goal - now), 0), now)

# %% [markdown]
# ### Step 3: activity
#
# Repeated steps give each TF's history.
# Weighting the mRNA of a time $a$ ago by $e^{-a/\tau}$ gives the activity at lag $\tau$.
# Below, `older` is the share of that memory that lies beyond each step, so its differences are the weights $w_r$.

# %%
history = [s[:, tf]]
for _ in range(30):
    history.append(B @ history[-1])


def activity(tau):
    older = np.exp(-step * (np.arange(30) + 0.5) / max(tau, 1e-9))
    return np.tensordot(-np.diff([1, *older, 0]), history, axes=1)


lags = np.array([0, 0.75, 1.5, 3])
p = np.array([activity(tau) for tau in lags])  # lags × cells × TFs

# %% [markdown]
# ### Step 4: evidence
#
# For each TF and lag, the cells fall into bins of activity.
# One matrix product then scores every Hill curve against every target.
# That score, `fit`, is the log-likelihood $\ell$, and `T` is the temperature, made from $\phi$ (`phi`) and $\Phi$ (`fano`).
# The factor $k/(k - 1)$ allows for a cell being one of its own neighbours.

# %%
x = ((np.arange(32) + 0.5) / 32) ** 2
rising = np.array(
    [
        x**h / (x**h + theta**h)
        for theta in (0.04, 0.08, 0.16, 0.32, 0.64)
        for h in (1, 2, 3, 5)
    ]
)
curves = np.vstack(
    [b + (1 - b) * f for b in (0.003, 0.1, 0.5) for f in (rising, 1 - rising)]
)

phi = ((u - N @ u) ** 2).sum(axis=0) / u.sum(axis=0) * k / (k - 1)
fano = u.var(axis=0) / u.mean(axis=0)
T = phi + 0.002 * m * np.maximum(fano - phi, 0) / 2

log_evidence = np.empty((len(tf), len(lags), n))
for i, lag in np.ndindex(len(tf), len(lags)):
    level = p[lag, :, i] / np.quantile(p[lag, :, i], 0.99)
    in_bin = np.eye(32)[np.minimum(32 * np.sqrt(level), 31).astype(int)].T
    mean = curves @ in_bin.mean(axis=1)
    fit = np.log(curves / mean[:, None]) @ (in_bin @ u)
    log_evidence[i, lag] = logsumexp(fit / T, axis=0) - np.log(len(curves))
log_evidence[np.arange(len(tf)), :, tf] = -np.inf  # no gene explains itself

# %% [markdown]
# ### Step 5: the posterior and its prior
#
# Bayes' rule shares each target among the TFs and lags.
# The shares, added over the targets, become the next round's prior.

# %%
evidence = np.exp(log_evidence - log_evidence.max(axis=(0, 1)))


def shares(prior):
    joint = prior[:, :, None] * evidence
    return joint / joint.sum(axis=(0, 1))


prior = np.ones((len(tf), len(lags)))
for _ in range(10):
    prior = shares(prior).sum(axis=2) + 1 / len(lags)
P = shares(prior).sum(axis=1)

# %% [markdown]
# ### Step 6: the forest
#
# The forest is the one from {doc}`../covariance/genie3_steps`.
# Its inputs are the activities, averaged over each TF's lags by the prior and turned into ranks by `encode`.
# Its response is the square root of the neighbours' mean pre-mRNA.

# %%
protein = np.einsum("il,lci->ci", prior / prior.sum(axis=1, keepdims=True), p)
rows = np.random.default_rng(0).permutation(m)[:500]
ranks, response = encode(protein[rows]), np.sqrt(N @ u)[rows]
F = np.column_stack(
    [
        forest_importances(
            ranks, response[:, j], np.flatnonzero(tf != j), seed=j, n_trees=100
        )
        for j in range(n)
    ]
)
W = 0.75 * P + 0.25 * F

# %% [markdown]
# ### The check
#
# The posterior involves no randomness, so it should match the library's to rounding.
# The two forests draw different cells, and should only be close.

# %%
net = grnbook.infer(cells, "lagged-genie3", regulators=genes[tf], quiet=True)
# Rounding can settle a tie between two cells either way, which moves a few entries.
gap = np.abs(net.parts["hill"].abs().to_numpy() - P)
assert gap.mean() < 1e-3 and gap.max() < 0.1
np.testing.assert_allclose(net.weights.abs(), W, atol=0.1)
print(
    f"average precision: ours {aupr(W):.2f}, the library's {aupr(net.weights.to_numpy()):.2f}"
)

# %% [markdown]
# The library adds what real data need.
# It allows for each cell's {term}`depth`, compares cells on the 1,000 most variable genes, and sums similar cells into pools when there are more than 4,000.
# It also gives each weight a sign.
#
# ## The held-out test
#
# The method has constants: the number of neighbours, the lags, the family of curves, the temperature and the forest's share.
# We chose them with the truth in view, on **development** data: one network of each backbone from dyngen itself, the published simulator that ours follows, and networks from ours with seeds below 10.
# Some were rewired, or *thinned* by discarding molecules at random.
#
# The **test** networks, numbered 1000 to 1019 on each backbone, were set aside first.
# They were scored once, after the method was fixed.
# They have new targets, rates and noise, but the same four backbones and the same simulator, so they test for luck and not for realism.
#
# Each network is scored twice: with all its molecules, and with each molecule kept with probability 0.1.
# The candidates are all pairs of a TF and another gene.
# Every forest has 100 trees, and the next section checks what more would do for the baseline.
#
# Our baseline is a little stronger than the pre-mRNA method of {cite:t}`xue2023`.
# They let a TF's mRNA predict its own pre-mRNA and then discard that weight, which weakens the true edges between TFs; we leave that predictor out.
# Their exact method is scored after it.

# %%
BACKBONES = ["linear", "cycle", "converging", "bifurcating"]
METHODS = {
    "mRNA": {
        "method": "genie3",
        "regulator_layer": "spliced",
        "target_layer": "spliced",
    },
    "pre-mRNA": {
        "method": "genie3",
        "regulator_layer": "spliced",
        "target_layer": "unspliced",
    },
    "lagged-genie3": {"method": "lagged-genie3"},
}


def thinned(cells, kept, seed):
    cells, rng = cells.copy(), np.random.default_rng(seed)
    for layer in ("spliced", "unspliced"):
        cells.layers[layer] = rng.binomial(cells.layers[layer], kept)
    return cells


def fitted(cells, name, **options):
    options = {"n_trees": 100, "quiet": True, "n_jobs": 1} | METHODS[name] | options
    return grnbook.infer(
        cells, regulators=cells.var_names[cells.var["is_tf"]], **options
    )


def scored(net, truth):
    result = grnbook.score(net, truth)
    return {"aupr": result["aupr"], "chance": result["random_aupr"]}


@lru_cache(maxsize=1)
def simulated(backbone, seed):
    return grnbook.simulate.dyngen(backbone=backbone, seed=seed)


def one_test(seed, network, backbone, kept, method):
    cells, truth = simulated(backbone, seed)
    return scored(fitted(thinned(cells, kept, seed), method), truth)


test = experiment(
    "lagged-test",
    grid(
        network=range(1000, 1020),
        backbone=BACKBONES,
        kept=[1.0, 0.1],
        method=list(METHODS)[1:],
    ),
    one_test,
    seed_by=("backbone", "network"),
    tolerance=0.03,
    recheck=4,
    recheck_among=lambda point: point["backbone"] == "linear" and point["kept"] == 1,
)


# %% tags=["hide-input"]
def with_interval(values):
    return "{:z.2f}\u00a0±\u00a0{:.2f}".format(*interval(values))


paired = test.pivot(
    index=["kept", "backbone", "network"], columns="method", values="aupr"
)
paired["chance"] = test.groupby(["kept", "backbone", "network"])["chance"].first()
old, new = "pre-mRNA", "lagged-genie3"

fig, axes = plt.subplots(1, 2, figsize=(8, 3.6), sharey=True)
for ax, kept in zip(axes, [1.0, 0.1], strict=True):
    for place, backbone in enumerate(BACKBONES):
        runs, ends = paired.loc[kept, backbone], (place - 0.2, place + 0.2)
        ax.plot(
            ends,
            runs[[old, new]].T,
            color=plots.COLORS["chance"],
            linewidth=0.4,
            alpha=0.6,
        )
        for end, name in zip(ends, (old, new), strict=True):
            ax.plot(
                [end] * len(runs), runs[name], ".", color=plots.COLORS[name], label=name
            )
        line = {"color": plots.COLORS["chance"], "linestyle": "--", "label": "chance"}
        ax.hlines(runs["chance"].mean(), place - 0.35, place + 0.35, **line)
    ax.set(
        xticks=range(4),
        xticklabels=BACKBONES,
        title=f"{kept:.0%} of molecules",
        ylim=(0, 1.03),
    )
axes[0].set_ylabel("average precision")
fig.legend(
    *(part[:3] for part in ax.get_legend_handles_labels()),
    loc="outside upper center",
    ncols=3,
)
page.show(
    fig,
    "The test: 20 networks a backbone, five runs each, 100 trees. A line joins the two scores of "
    "one network.",
    "On every backbone, with all molecules and with a tenth, the lines rise from the pre-mRNA "
    "method to lagged-genie3.",
)

# %% tags=["hide-input"]
summary = {}
for kept in (1.0, 0.1):
    groups = {backbone: paired.loc[kept, backbone] for backbone in BACKBONES}
    groups["mean of the four"] = paired.loc[kept].groupby("network").mean()
    for name, runs in groups.items():
        summary[f"{kept:.0%}", name] = {
            "chance": runs["chance"].mean(),
            "pre-mRNA method": with_interval(runs[old]),
            "lagged-genie3": with_interval(runs[new]),
            "difference": with_interval(runs[new] - runs[old]),
            "ratio": runs[new].mean() / runs[old].mean(),
        }
summary = pd.DataFrame.from_dict(summary, orient="index")
page.table(
    summary, "Average precision on the test networks, by the share of molecules kept."
)
means, wins = (
    paired.groupby("kept").mean(),
    (paired[new] > paired[old]).groupby("kept").sum(),
)
page.glue(
    old_mean=means.loc[1.0, old],
    new_mean=means.loc[1.0, new],
    old_thin=means.loc[0.1, old],
    new_thin=means.loc[0.1, new],
    least_ratio=summary.loc["100%", "ratio"].min(),
    wins=wins[1.0],
    wins_thin=wins[0.1],
    n_test=len(paired.loc[1.0]),
    cycle_old=paired.loc[(1.0, "cycle"), old].mean(),
    cycle_new=paired.loc[(1.0, "cycle"), new].mean(),
)

# %% [markdown]
# Over the four backbones, average precision rises from {glue:text}`old_mean:.2f` to {glue:text}`new_mean:.2f`.
# The new method is ahead on {glue:text}`wins` of the {glue:text}`n_test` networks.
# The smallest ratio, {glue:text}`least_ratio:.2f`, is on the cycle, where there is no room for more: the baseline scores {glue:text}`cycle_old:.2f` and the new method {glue:text}`cycle_new:.2f`.
#
# With a tenth of the molecules both methods lose ground, and the means are {glue:text}`old_thin:.2f` and {glue:text}`new_thin:.2f`.
# The new method is then ahead on {glue:text}`wins_thin` networks.
#
# Against the pre-mRNA method exactly as published, the lead is wider.


# %%
def one_published(seed, network, backbone):
    cells, truth = simulated(backbone, seed)
    return scored(fitted(cells, "pre-mRNA", own_predictor=True), truth)


as_published = experiment(
    "lagged-test-published",
    grid(network=range(1000, 1020), backbone=BACKBONES),
    one_published,
    seed_by=("backbone", "network"),
    tolerance=0.03,
    recheck_among=lambda point: point["backbone"] == "linear",
)

# %% tags=["hide-input"]
exact, lagged = (
    scores.unstack("backbone")[BACKBONES].assign(
        **{"mean of the four": scores.groupby("network").mean()}
    )
    for scores in (
        as_published.set_index(["backbone", "network"])["aupr"],
        paired.loc[1.0, new],
    )
)
page.table(
    pd.DataFrame(
        {
            "as published": exact.apply(with_interval),
            "lagged-genie3": lagged.apply(with_interval),
            "difference": (lagged - exact).apply(with_interval),
            "ratio": lagged.mean() / exact.mean(),
        }
    ).rename_axis(None),
    "The same test networks, with all molecules, against the published pre-mRNA method.",
)

# %% [markdown]
# ## Taking it apart
#
# Each variant of this *ablation* removes or replaces one piece.
# We ran them after the method was fixed, on further networks that are not the test's.
# The last is given the true protein, which no experiment of this kind measures.


# %%
def one_ablation(seed, network, backbone):
    cells, truth = grnbook.simulate.dyngen(backbone=backbone, seed=seed, protein=True)
    whole = fitted(cells, "lagged-genie3")
    nets = {
        "pre-mRNA method": fitted(cells, "pre-mRNA"),
        "pre-mRNA method, 300 trees": fitted(cells, "pre-mRNA", n_trees=300),
        "lagged-genie3": whole,
        "no lag": fitted(cells, "lagged-genie3", max_lag=0),
        "no Hill posterior": whole.parts["forest"],
        "no forest": whole.parts["hill"],
        "no learned prior": fitted(cells, "lagged-genie3", learn_prior=False),
        "true protein": fitted(
            cells, "lagged-genie3", regulator_layer="protein", max_lag=0
        ),
    }
    return [{"variant": name, **scored(net, truth)} for name, net in nets.items()]


ablation = experiment(
    "lagged-ablation",
    grid(network=range(100, 104), backbone=BACKBONES),
    one_ablation,
    tolerance=0.03,
    recheck=1,
    recheck_among=lambda point: point["backbone"] == "linear",
)

# %% tags=["hide-input"]
by_variant = ablation.pivot_table("aupr", "variant", "backbone", sort=False)
overall = ablation.pivot_table("aupr", "network", "variant", sort=False)
change = overall.sub(overall[new], axis=0)
page.table(
    by_variant.assign(
        mean=overall.mean(), change=change.drop(columns=new).apply(with_interval)
    )
    .rename({"pre-mRNA method, 300 trees": "with 300 trees"})
    .rename_axis(index=None, columns=None),
    f"Average precision over {len(overall)} networks a backbone. The change is in the mean of the "
    "four, from lagged-genie3.",
)
page.glue(
    more_trees=(
        overall["pre-mRNA method, 300 trees"] - overall["pre-mRNA method"]
    ).mean(),
    no_lag=-change["no lag"].mean(),
    no_hill=-change["no Hill posterior"].mean(),
    no_forest=-change["no forest"].mean(),
    no_prior=-change["no learned prior"].mean(),
    true_protein=change["true protein"].mean(),
)

# %% [markdown]
# Two pieces do nearly all the work.
# Without the lag the mean falls by {glue:text}`no_lag:.2f`, and without the Hill posterior by {glue:text}`no_hill:.2f`.
# On the cycle the lag is enough.
# Elsewhere the forest cannot separate correlated TFs, and the posterior is needed too.
#
# The forest adds only {glue:text}`no_forest:.3f` here, and the learned prior {glue:text}`no_prior:.3f`, both within the noise.
# They helped more in development, the forest when targets had several regulators and the prior when counts were thinned.
# Despite the method's name, then, the forest is its smaller part.
#
# The true protein would add just {glue:text}`true_protein:.3f`, so a better estimate of activity has little left to gain on these data.
# Tripling the baseline's trees raises its mean by {glue:text}`more_trees:.3f`, mostly on the bifurcating backbone, which is small beside the gap.

# %% [markdown]
# ## Where it fails
#
# The simulator suits the method: nearly every target has one regulator, which acts through a Hill curve, and the cells trace their paths hour by hour.
# So we break these conditions, one at a time.
#
# - *Unrelated cells* takes a twentieth of the cells of 20 times as many runs, so that a cell's own past is seldom in the data.
# - *Late cells* keeps the last quarter of each run, when the cycle still turns but the converging network has come to rest.
# - *Three regulators* rewires every target to three random TFs.
# - *Weak edges* divides each target's edge strengths by 100, which moves its threshold towards or beyond the top of the TF's range.

# %%
SETTINGS = {
    "as simulated": {},
    "unrelated cells": {"n_simulations": 100},
    "200 cells": {},
    "late cells": {},
    "1% of molecules": {},
    "splicing takes 2 h": {"splicing_minutes": 120},
    "protein half-life 1 h": {"protein_halflife": 1},
    "three regulators": {},
    "weak edges": {},
}


# %% tags=["hide-input"]
def rewired(backbone, seed, condition):
    network, rng = draw_network(backbone, seed), np.random.default_rng(seed)
    genes, tfs = network.genes, network.genes.index[network.genes["is_tf"]]
    into_tf = network.edges["target"].isin(tfs)
    core, rest = network.edges[into_tf], network.edges[~into_tf]
    if condition == "weak edges":
        rest = rest.assign(strength=rest["strength"] / 100)
    else:
        targets = genes.index.drop(tfs)
        rest = rest.sample(3 * len(targets), replace=True, random_state=rng).assign(
            target=targets.repeat(3),
            regulator=np.concatenate(
                [rng.choice(tfs, 3, replace=False) for _ in targets]
            ),
        )
        activating = (rest["effect"] > 0).groupby(rest["target"]).mean()
        genes.loc[targets, "basal"] = activating.map({1.0: 1e-4, 0.0: 1.0}).fillna(0.5)
    edges = pd.concat([core, rest], ignore_index=True)
    return simulate_network(network._replace(edges=edges), seed=seed)


# %%
def one_limit(seed, network, backbone, condition):
    if condition in ("three regulators", "weak edges"):
        cells, truth = rewired(backbone, seed, condition)
    else:
        cells, truth = grnbook.simulate.dyngen(
            backbone=backbone, seed=seed, **SETTINGS[condition]
        )
    order, time = (
        np.random.default_rng(seed).permutation(cells.n_obs),
        cells.obs["time"],
    )
    keep = {
        "unrelated cells": order[: cells.n_obs // 20],
        "200 cells": order[:200],
        "late cells": time > 0.75 * time.max(),
    }.get(condition, order)
    cells = thinned(cells[keep], 0.01 if condition == "1% of molecules" else 1, seed)
    return [{"method": name, **scored(fitted(cells, name), truth)} for name in METHODS]


limits = experiment(
    "lagged-limits",
    grid(network=range(200, 203), backbone=["cycle", "converging"], condition=SETTINGS),
    one_limit,
    seed_by=("backbone", "network"),
    tolerance=0.03,
    recheck=1,
    recheck_among=lambda point: (
        point["backbone"] == "cycle" and point["condition"] == "200 cells"
    ),
)

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(8, 4.6), sharey=True)
places = pd.Series(range(len(SETTINGS)), list(SETTINGS))
for ax, (backbone, runs) in zip(
    axes, limits.groupby("backbone", sort=False), strict=True
):
    for shift, name, marker in zip((-0.22, 0, 0.22), METHODS, "s^o", strict=True):
        scores = runs[runs["method"] == name].groupby("condition")["aupr"]
        y, color = places[scores.mean().index] + shift, plots.COLORS[name]
        ax.hlines(y, scores.min(), scores.max(), color=color, linewidth=1)
        ax.plot(scores.mean(), y, marker, color=color, markersize=4, label=name)
    chance = runs.groupby("condition")["chance"].mean()[places.index]
    ax.vlines(
        chance,
        places - 0.45,
        places + 0.45,
        color=plots.COLORS["chance"],
        label="chance",
    )
    ax.set(xlabel="average precision", title=backbone, xlim=(0, 1.03))
ax.set(yticks=places, yticklabels=places.index, ylim=(len(places) - 0.5, -0.5))
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=4)
page.show(
    fig,
    f"Mean and range over {limits['network'].nunique()} further networks a backbone, with 100 "
    "trees. mRNA is GENIE3 with mRNA as the response too.",
    "Lagged-genie3 leads in most conditions. It scores lowest with late cells, few molecules or "
    "three regulators, and is level with the pre-mRNA method in two conditions on the cycle.",
)
limit = limits.groupby(["backbone", "condition", "method"])["aupr"].mean()
page.glue(
    usual=limit["converging", "as simulated", new],
    late=limit["converging", "late cells", new],
    scarce=limit["converging", "1% of molecules", new],
    three=limit["converging", "three regulators", new],
    unrelated=limit["converging", "unrelated cells", new],
    three_cycle=limit["cycle", "three regulators", new],
    three_cycle_old=limit["cycle", "three regulators", old],
    brief_old=limit["cycle", "protein half-life 1 h", old],
)

# %% [markdown]
# On the converging backbone the method scores {glue:text}`usual:.2f` as simulated, and three conditions cost it about half of that or more.
#
# - **Cells at rest** ({glue:text}`late:.2f`). TFs that hardly vary leave little to explain.
# - **Very few molecules** ({glue:text}`scarce:.2f`). The neighbours and the likelihood both run short of counts.
# - **Several regulators** ({glue:text}`three:.2f`). The posterior gives most of a target's weight to one of them. On the cycle the advantage all but vanishes: {glue:text}`three_cycle:.2f` against {glue:text}`three_cycle_old:.2f`.
#
# The last matters most, because real genes have many regulators.
# It also raises the chance level, as the figure shows, so its scores flatter every method.
#
# The method does not depend on finding a cell's own earlier self, as unrelated cells score {glue:text}`unrelated:.2f`.
# And when proteins are short-lived, the pre-mRNA method reaches {glue:text}`brief_old:.2f` on the cycle, which confirms that lag was its trouble there.

# %% [markdown]
# ## Real cells
#
# We use four of the data sets from {doc}`../premrna/real_cells`, with the same defaults.
# None of their scores had a part in the design.
# The {term}`reference network` is CollecTRI.
# Candidates are its TFs and their targets, where seen in more than a tenth of the cells.
#
# Some TFs have many more known targets than others, so a method can beat chance just by favouring them.
# To see how much is due to that, we also score each network with its targets' names shuffled.

# %%
REAL = {
    "pancreas": premrna.pancreas,
    "pancreas, all cells": premrna.pancreas_all_cells,
    "HEK": premrna.hek,
    "U-2 OS": premrna.u2os,
}


def one_real(seed, data):
    cells, rng = REAL[data](), np.random.default_rng(seed)
    known = premrna.reference("CollecTRI", cells.uns["species"])
    in_s, in_u = (
        (cells.to_df(layer) > 0).mean() > 0.1 for layer in ("spliced", "unspliced")
    )
    known = known[
        known["regulator"].isin(in_s.index[in_s])
        & known["target"].isin(in_s.index[in_s & in_u])
        & (known["regulator"] != known["target"])
    ]
    cells.var["is_tf"] = cells.var_names.isin(known["regulator"])
    rows = []
    for name in METHODS:
        weights = fitted(cells, name, targets=known["target"].unique()).weights
        edge = (
            pd.crosstab(known["regulator"], known["target"])
            .reindex_like(weights)
            .to_numpy()
        )
        pair = weights.index.to_numpy()[:, None] != weights.columns.to_numpy()
        W = weights.abs().to_numpy()
        null = [
            metrics(rng.permutation(W, axis=1)[pair], edge[pair])["aupr"]
            for _ in range(20)
        ]
        sizes = {
            "cells": cells.n_obs,
            "tfs": len(W),
            "targets": W.shape[1],
            "edges": len(known),
        }
        shuffled = {"shuffled": np.mean(null), "shuffled_sd": np.std(null, ddof=1)}
        rows.append({"method": name, **sizes, **scored(weights, known), **shuffled})
    return rows


real = experiment(
    "lagged-real",
    grid(data=REAL),
    one_real,
    tolerance=0.003,
    recheck=1,
    recheck_among=lambda point: point["data"] == "HEK",
)

# %% tags=["hide-input"]
real["ratio"] = real["aupr"] / real["chance"]
real["z"] = (real["aupr"] - real["shuffled"]) / real["shuffled_sd"]
real["cell"] = [
    f"{r:.2f} ({z:+.1f})" for r, z in zip(real["ratio"], real["z"], strict=True)
]
sizes = real.groupby("data", sort=False)[["cells", "tfs", "targets", "chance"]].first()
ratios = real.pivot(index="data", columns="method", values="cell")[list(METHODS)]
page.table(
    sizes.rename(columns={"tfs": "TFs"}).join(ratios).rename_axis(None),
    "Average precision as a multiple of chance. In brackets, by how many standard deviations it "
    "exceeds 20 shuffles of the targets.",
    digits=3,
)
ours, theirs = (real[real["method"] == name].set_index("data") for name in (new, old))
page.glue(
    real_low=ours["ratio"].min(),
    real_high=ours["ratio"].max(),
    real_z=ours["z"].max(),
    real_old_low=theirs["ratio"].min(),
    real_old_high=theirs["ratio"].max(),
    real_behind=(ours["ratio"] < theirs["ratio"]).sum(),
)

# %% [markdown]
# **The gain does not carry over.**
# Lagged GENIE3 scores {glue:text}`real_low:.2f` to {glue:text}`real_high:.2f` times chance, and is never more than {glue:text}`real_z:.1f` standard deviations above its own shuffles.
# The pre-mRNA method scores {glue:text}`real_old_low:.2f` to {glue:text}`real_old_high:.2f` times chance, and is ahead on {glue:text}`real_behind` of the four sets.
# Both plain forests show a small but clear signal in places where ours shows none.
#
# Real cells combine the conditions that hurt above: few molecules, many regulators and, in the two cell lines, no differentiation to follow.
# A posterior that stakes everything on one TF may also be a poor match for a reference that lists many.
# These data cannot tell us which cause matters most.
# On real cells, treat the method's edges as hypotheses, and run plain GENIE3 beside it.
#
# ## Limitations
#
# - The test shares its backbones and its simulator with the development data, and the method's likelihood is close to that simulator's own model.
# - The ablation and the broken conditions rest on a few networks each, so only their large differences count.
# - The real data sets are small, and a reference collected from many tissues is a poor truth for any one of them.
#
# ## Exercises
#
# ```{exercise} What thinning does to the evidence
# :label: lagged-steps-thinning
# Suppose that the activities are known, and that each pre-mRNA molecule is kept with probability $q$.
# What happens to the expected difference in log-likelihood between two TFs?
# Can more cells make up for it?
# ```

# %% [markdown]
# ```{solution-start} lagged-steps-thinning
# :class: dropdown
# ```
# A thinned Poisson count is Poisson, and the log-likelihood is linear in the counts, so the expected difference is multiplied by $q$.
# Taking $1/q$ times as many cells restores it.
# In practice the activities come from thinned counts too, so shallow cells lose more than this.

# %% [markdown]
# ```{solution-end}
# ```

# %% [markdown]
# ```{exercise} A shortlist for each target
# :label: lagged-steps-shortlist
# Given one column of `P`, return the fewest TFs whose probabilities add up to at least `level`, likeliest first.
# How often does the 90% shortlist hold a true regulator?
# ```


# %%
def shortlist(probabilities, level=0.9): ...  # your code


# %% [markdown]
# ```{solution-start} lagged-steps-shortlist
# :class: dropdown
# ```
# Sort, and cut where the running sum passes the level.
# The coverage need not be 90%, since the posterior is tempered and its model is approximate.


# %%
def shortlist(probabilities, level=0.9):  # noqa: F811
    order = np.argsort(-probabilities)
    return order[: np.searchsorted(probabilities[order].cumsum(), level) + 1]


parents = (
    truth[truth["regulator"].isin(genes[tf])].groupby("target")["regulator"].agg(set)
)
covered = [
    genes[tf[shortlist(P[:, j])]].isin(parents[gene]).any()
    for j, gene in enumerate(genes)
    if gene in parents
]
print(f"coverage: {np.mean(covered):.0%}")

# %% [markdown]
# ```{solution-end}
# ```

# %%
page.check(lambda: list(shortlist(np.array([0.05, 0.25, 0.7]))) == [2, 1])

# %% [markdown]
# ```{exercise} None of the above
# :label: lagged-steps-missing
# Leave the busiest TF out of `regulators`, and see where its targets go.
# How could the method notice that a target's regulator is missing?
# ```

# %% [markdown]
# ```{solution-start} lagged-steps-missing
# :class: dropdown
# ```
# The weights of each target must add up to 1, so they go to the TFs that look most like the missing one.
# One remedy is to add a candidate that stands for "something else", such as the neighbours' mean pre-mRNA with the cell itself left out.
# If that fits far better than any TF, the list is incomplete.
# It is also far more flexible than a Hill curve, and how to charge it for that is an open question.

# %% [markdown]
# ```{solution-end}
# ```
