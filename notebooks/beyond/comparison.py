# %% [markdown]
# # Every method on every benchmark
#
# ```{admonition} Key takeaways
# - No method wins everywhere. What the data contain matters more than which algorithm reads them.
# - On simulated responses to a stimulus `moments` leads, at {glue:text}`moments_bursty:.1f` times chance on bursty data. With simulated spliced and unspliced counts `lagged-genie3` leads, at {glue:text}`lagged_dyngen:.1f` times chance.
# - On real cells every method is weak. The best averages {glue:text}`best_real:.1f` times chance, and neither new method keeps its lead.
# - The chapter ends with a one-page guide, which `infer` follows when no method is named.
# ```
#
# ## Overview
#
# Each paper in this book tested its method on its own data, with its own score.
# Here all the methods meet on the same data, under the rules of {doc}`../foundations/scoring`.
# You can read this chapter on its own; if you only want advice, go to its last section.
#
# | Methods | What they read | Explained in |
# |---|---|---|
# | `pearson`, `propr`, `aracne`, `pidc`, `tigress`, `genie3`, `grnboost2` | one snapshot | {doc}`../../book/methods`; the last two in {doc}`../covariance/genie3_steps` |
# | `wendy`, `sincerities`, `nonlinear-odes` | snapshots at several times | {doc}`../covariance/wendy_steps` and {doc}`../covariance/rivals` |
# | `dyngenie3` | the same cells over time | {doc}`../covariance/rivals` |
# | `cgp` | pseudotime | {doc}`../boolean/cgp_steps` |
# | `moments` (new) | snapshots at several times | {doc}`moments_steps` |
# | `lagged-genie3` (new) | {term}`mRNA` and {term}`pre-mRNA`, also called spliced and unspliced counts | {doc}`lagged_steps` |

# %%
import time
from functools import lru_cache

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import grnbook
from grnbook import datasets, page, plots
from grnbook.datasets import BURSTY
from grnbook.experiments import experiment, grid, interval, stored
from grnbook.methods import spec_of
from grnbook.methods.choice import choose

# %% [markdown]
# ## One protocol
#
# - **One score.** We use {term}`average precision` with ties shared, ignoring signs and self-pairs, divided by its value for a random ranking. A ratio of 1 is chance.
# - **Defaults.** Every method runs with its defaults, and no time points are picked. The one exception is that all random forests have {glue:text}`n_trees` trees, where GENIE3 and dynGENIE3 would grow 1,000; this may cost them a little.
# - **Held-out data.** No constant of `moments` or `lagged-genie3` was fitted to these data sets, although the time courses informed two choices in {doc}`moments_steps`. The simulators, too, and four of the bursty networks, are the ones on which those two were developed, an advantage that most rivals lack.
# - **WENDY's advantage.** The constants of `wendy` are ours, not its authors', and were chosen partly on THP-1, DREAM4, SINC and bursty data. Its scores on those are a little optimistic.
# - **Every method that can run, runs.** A method for one {term}`snapshot` gets all cells pooled. Where time is continuous, a method for several snapshots gets {glue:text}`n_bins` bins.

# %%
STATIC = ["pearson", "propr", "aracne", "pidc", "tigress", "genie3", "grnboost2"]
TIMED = ["moments", "wendy", "sincerities", "nonlinear-odes"]
N_TREES, N_BINS = 100, 10

# %% tags=["hide-input"]
warm = set()


def fitted(cells, method, *, regulators=None, target_layer=None, **design):
    """Run a method on what it needs of `design`; return its network and its CPU time."""
    options = {name: design[name] for name in spec_of(method).needs}
    if method == "nonlinear-odes":
        options["track"] = design.get("track")
    if method.endswith("genie3"):
        options["n_trees"] = N_TREES
    if isinstance(cells, pd.DataFrame):
        unused = {"time", "track"} - {
            name for name, value in options.items() if value is not None
        }
        cells = cells.drop(columns=list(unused), errors="ignore")
    options |= {
        "regulators": regulators,
        "target_layer": target_layer,
        "quiet": True,
        "n_jobs": 1,
    }
    for _ in range(1 if method in warm else 2):  # a first call also loads compiled code
        start = time.process_time()
        net = grnbook.infer(cells, method, **options)
    warm.add(method)
    return net, time.process_time() - start


def scored(net, truth, seconds, **among):
    result = grnbook.score(net, truth, **among)
    return {"aupr": result["aupr"], "chance": result["random_aupr"], "seconds": seconds}


def binned(times):
    """Replace each time by the mean of its bin; the bins hold equally many cells."""
    return times.groupby(
        pd.qcut(times, N_BINS, labels=False, duplicates="drop")
    ).transform("mean")


# %% [markdown]
# ### Time courses
#
# These are the test sets of {doc}`moments_steps`: ten SINC networks of each size, three DREAM4 networks of each size, three replicates of each bursty network, and two real experiments, THP-1 and hESC.
# Of these only DREAM4 follows the same system over time, which dynGENIE3 needs.
# CARDAMOM and Harissa, two methods made for bursty data, are not in the library, so we score the predictions stored by {cite:t}`ventre2023`.

# %%
PEERS = ["CARDAMOM", "HARISSA"]
COURSES = [
    *grid(data=["SINC 10", "SINC 20"], index=range(1, 20, 2)),
    *grid(data=["DREAM4 10", "DREAM4 100"], index=[2, 3, 4]),
    *grid(data=BURSTY, index=[3, 4, 5]),
    *grid(data=["THP-1", "hESC"], index=[0]),
]


def one_course(seed, method, data, index):
    cells, truth = datasets.time_course(data, index, seed)
    if method in PEERS:
        return scored(datasets.bursty_peer(data, index, method), truth, np.nan)
    net, seconds = fitted(
        cells, method, time="time", track="track" if "track" in cells else None
    )
    return scored(net, truth, seconds)


courses = experiment(
    "comparison-courses",
    [{"method": method} | point for method in TIMED + STATIC for point in COURSES]
    + grid(method=["dyngenie3"], data=["DREAM4 10", "DREAM4 100"], index=[2, 3, 4])
    + grid(method=PEERS, data=BURSTY, index=[3, 4, 5]),
    one_course,
    seed_by=("data", "index"),
    tolerance=0.03,
    recheck=3,
    recheck_among=lambda point: point["method"] in ("moments", "pearson", "CARDAMOM"),
)

# %% [markdown]
# ### Curated Boolean models
#
# BEELINE {cite:p}`pratapa2020` simulated four published {term}`Boolean networks <Boolean network>`.
# We take three replicates of each, without {term}`dropout`.
# The cells have a {term}`pseudotime` but no times, and the bins pool the branches.

# %%
MODELS = ["mCAD", "VSC", "HSC", "GSD"]


def one_curated(seed, method, data, index):
    cells, truth = datasets.beeline(data, index)
    paths = datasets.beeline_pseudotime(data, index)
    cells = cells.assign(time=binned(paths.mean(axis=1)))
    net, seconds = fitted(cells, method, time="time", pseudotime=paths)
    return scored(net, truth, seconds)


curated = experiment(
    "comparison-curated",
    grid(method=[*TIMED, *STATIC, "cgp"], data=MODELS, index=[1, 2, 3]),
    one_curated,
    tolerance=0.03,
    recheck_among=lambda point: point["method"] in ("moments", "pearson"),
)

# %% [markdown]
# ### Two real experiments with hundreds of genes
#
# BEELINE also provides human cells turning into liver cells (hHep) and mouse immune cells (mDC), each with three {term}`reference networks <reference network>`.
# All listed {term}`transcription factors <transcription factor>` may regulate, and we score those for which the reference has an edge.
# The references are {term}`ChIP-seq` in a matching cell type, a collection that ignores cell type (NonSpecific), and the database STRING.
# All are incomplete, and STRING records association, not regulation.

# %%
SPECIES = {"hHep": "human", "mDC": "mouse"}
REFERENCES = ["ChIP-Seq", "NonSpecific", "STRING"]


@lru_cache
def experimental_set(data):
    folder = f"beeline-experimental/{data}"
    sets = [datasets.beeline_experimental(data, reference) for reference in REFERENCES]
    pseudotime = pd.read_csv(
        datasets.fetch(f"{folder}/PseudoTime.csv"), index_col=0
    ).squeeze()
    factors = pd.read_csv(datasets.fetch(f"{folder}/{SPECIES[data]}-tfs.csv"))["TF"]
    cells = sets[0].cells
    factors = cells.columns.intersection(factors)
    return cells.assign(time=binned(pseudotime)), factors, [truth for _, truth in sets]


def one_experimental(seed, method, data):
    cells, factors, truths = experimental_set(data)
    net, seconds = fitted(cells, method, regulators=factors, time="time")
    return [
        {"reference": name}
        | scored(
            net, truth, seconds, regulators=factors.intersection(truth["regulator"])
        )
        for name, truth in zip(REFERENCES, truths, strict=True)
    ]


experimental = experiment(
    "comparison-experimental",
    grid(method=TIMED + STATIC, data=list(SPECIES)),
    one_experimental,
    tolerance=0.03,
    recheck=1,
    recheck_among=lambda point: point == {"method": "pearson", "data": "hHep"},
)

# %% [markdown]
# ### Spliced and unspliced counts
#
# Last come three fresh networks of each {term}`backbone` from the dyngen model of {doc}`../premrna/simulating`, with three targets for each factor.
# The methods know which genes are factors.
# All read mRNA alone, except `lagged-genie3` and "genie3 (pre-mRNA)", the method of {cite:t}`xue2023`.

# %%
BACKBONES = ["linear", "cycle", "converging", "bifurcating"]
LAYERED = ["genie3 (pre-mRNA)", "dyngenie3", "lagged-genie3"]


@lru_cache
def simulated(backbone, seed):
    cells, truth = grnbook.simulate.dyngen(
        backbone=backbone, seed=seed, targets_per_tf=3
    )
    cells.obs["bin"] = binned(cells.obs["time"])
    return cells, truth


def one_dyngen(seed, method, data, index):
    cells, truth = simulated(data, seed)
    name, _, premrna = method.partition(" ")
    design = (
        {"time": "time", "track": "simulation"}
        if name == "dyngenie3"
        else {"time": "bin"}
    )
    factors, layer = (
        cells.var_names[cells.var["is_tf"]],
        "unspliced" if premrna else None,
    )
    net, seconds = fitted(cells, name, regulators=factors, target_layer=layer, **design)
    return scored(net, truth, seconds)


dyngen = experiment(
    "comparison-dyngen",
    grid(method=TIMED + STATIC + LAYERED, data=BACKBONES, index=range(2000, 2003)),
    one_dyngen,
    seed_by=("data", "index"),
    tolerance=0.03,
    recheck_among=lambda point: (
        point["method"] in TIMED[:1] and point["data"] == "linear"
    ),
)

# %% [markdown]
# ## Results
#
# Ratios are averaged geometrically, so that large, sparse networks do not dominate.

# %% tags=["hide-input"]
runs = pd.concat([courses, dyngen, curated, experimental], ignore_index=True)
runs["log_ratio"] = np.log(runs["aupr"] / runs["chance"])
runs["index"] = runs["index"].fillna(0)
FAMILIES = {
    "SINC": ["SINC 10", "SINC 20"],
    "DREAM4": ["DREAM4 10", "DREAM4 100"],
    "bursty": BURSTY,
    "dyngen": BACKBONES,
    "curated": MODELS,
    "real": ["THP-1", "hESC", *SPECIES],
}
ORDER = [
    "moments",
    "lagged-genie3",
    *TIMED[1:],
    "dyngenie3",
    LAYERED[0],
    *STATIC,
    "cgp",
    *PEERS,
]
# A real data set counts once, however many references it has.
by_set = runs.pivot_table("log_ratio", ["data", "index"], "method")
families = {name: by_set.loc[sets].dropna(axis=1) for name, sets in FAMILIES.items()}
COLORS = plots.COLORS | dict.fromkeys(PEERS, plots.COLORS["published"])
COLORS[LAYERED[0]] = COLORS["pre-mRNA"]

fig, axes = plt.subplots(2, 3, figsize=(7.8, 7.4), sharex=True, sharey=True)
for ax, (name, logs) in zip(axes.flat, families.items(), strict=True):
    for method in logs:
        mean, half = interval(logs[method])
        ax.plot(
            np.exp([mean - half, mean + half]),
            [ORDER.index(method)] * 2,
            c=COLORS[method],
        )
        ax.plot(np.exp(mean), ORDER.index(method), "o", ms=5, c=COLORS[method])
    ax.axvline(1, ls="--", lw=1, color=COLORS["chance"])
    ax.set(title=f"{name} ({len(logs)} data sets)", xscale="log")
    ax.set_xticks([0.5, 1, 2, 4, 8], ["0.5", "1", "2", "4", "8"])
    ax.set_yticks(range(len(ORDER)), ORDER, fontsize=8)
    ax.minorticks_off()
    ax.grid(axis="y", lw=0.3)
axes[0, 0].invert_yaxis()
axes[1, 1].set_xlabel("average precision ÷ chance")
page.show(
    fig,
    "Geometric means with 95% intervals over each family's data sets. The dashed line is chance. A method is absent where it does not apply.",
    "Six panels. Moments is furthest right on SINC, DREAM4 and bursty data, and lagged-genie3 on dyngen. On curated and real data all methods crowd between one and two times chance.",
)
typical = {name: np.exp(logs.mean()) for name, logs in families.items()}
page.glue(
    n_trees=N_TREES,
    n_bins=N_BINS,
    moments_bursty=typical["bursty"]["moments"],
    lagged_dyngen=typical["dyngen"]["lagged-genie3"],
    best_real=typical["real"].max(),
    moments_real=typical["real"]["moments"],
    moments_dyngen=typical["dyngen"]["moments"],
    genie3_dyngen=typical["dyngen"]["genie3"],
    cgp_curated=typical["curated"]["cgp"],
    genie3_curated=typical["curated"]["genie3"],
)

# %% [markdown]
# Those intervals are wide mostly because networks differ in difficulty.
# To compare two methods it is sharper to divide their scores on each data set.
# We set each new method against whichever older one did best in the family, a choice that favours the rival.

# %% tags=["hide-input"]
NEW, duels = ["moments", "lagged-genie3"], []
for name, logs in families.items():
    rival = logs.drop(columns=NEW, errors="ignore").mean().idxmax()
    for method in logs.columns.intersection(NEW):
        difference = logs[method] - logs[rival]
        mean, half = interval(difference)
        duels.append(
            {
                "family": name,
                "new method": method,
                "best older method": rival,
                "ratio": np.exp(mean),
                "95% interval": f"{np.exp(mean - half):.2f} to {np.exp(mean + half):.2f}",
                "ahead on": f"{(difference > 0).sum()} of {len(logs)}",
            }
        )
page.table(
    pd.DataFrame(duels), "Paired comparisons. A ratio above 1 favours the new method."
)

# %% [markdown]
# `moments` is clearly ahead on SINC and on the bursty data, and `lagged-genie3` on dyngen.
# On DREAM4, `moments` keeps up with dynGENIE3 without using the link between times.
# On the curated models it is one of the pack, and on dyngen it is clearly behind.
# On real cells it trails, at {glue:text}`moments_real:.1f` times chance, but four data sets leave a very wide interval.
# GRNBoost2 owes its first place there to hESC, whose reference has only a handful of edges.
#
# The next figure gives every benchmark its own row.

# %% tags=["hide-input"]
label = (runs["data"] + " " + runs["reference"].fillna("")).str.strip()
ratios = np.exp(
    runs.groupby([label, "method"], sort=False)["log_ratio"].mean().unstack()
)
real_last = sorted(label.unique(), key=lambda name: name.split()[0] in FAMILIES["real"])
ratios = ratios.loc[real_last, ORDER]

fig, ax = plt.subplots(figsize=(7.8, 8))
ax.imshow(np.log(ratios), cmap="Blues", vmin=0, vmax=np.log(20), aspect="auto")
for (row, column), value in np.ndenumerate(ratios):
    if np.isfinite(value):
        weight = "bold" if value == ratios.iloc[row].max() else "normal"
        style = {
            "fontsize": 8,
            "weight": weight,
            "color": "white" if value > 7 else "black",
        }
        ax.text(column, row, f"{value:.1f}", ha="center", va="center", **style)
ax.set_xticks(
    range(len(ORDER)), ORDER, rotation=50, ha="left", rotation_mode="anchor", fontsize=9
)
ax.set_yticks(range(len(ratios)), ratios.index, fontsize=9)
ax.xaxis.tick_top()
for last in np.cumsum([len(sets) for sets in FAMILIES.values()])[:-1]:
    ax.axhline(last - 0.5, color="black", lw=0.6)
ax.spines[:].set_visible(False)
page.show(
    fig,
    "Average precision ÷ chance on each benchmark; darker is better, and the best of each row is bold. Lines divide the families: SINC, DREAM4, bursty, dyngen, curated and real data.",
    "A table shaded by value. The darkest cells belong to moments on the tree networks and to lagged-genie3 on dyngen. The rows for real data at the bottom are mostly pale.",
)

# %% [markdown]
# ## Where the new methods fail

# %% tags=["hide-input"]
on_real = stored("lagged-real").eval("ratio = aupr / chance")
on_real = on_real.pivot(index="data", columns="method", values="ratio")
real_mean = np.exp(np.log(on_real).mean())
page.glue(
    n_real=len(on_real),
    lagged_real=real_mean["lagged-genie3"],
    mrna_real=real_mean["mRNA"],
    premrna_real=real_mean["pre-mRNA"],
    lagged_wins=int((on_real.idxmax(axis=1) == "lagged-genie3").sum()),
)

# %% [markdown]
# **`moments` needs cells that move together.**
# It was derived for one population that answers a stimulus.
# On dyngen it reaches {glue:text}`moments_dyngen:.1f` times chance, where GENIE3, which ignores time, reaches {glue:text}`genie3_dyngen:.1f`.
# On the cycle it is no better than chance.
# The likely causes are that a bin there holds cells from only five simulations, that it can span much of an oscillation, and that the protein's delay is long.
#
# **Pseudotime is not time.**
# On hHep and mDC, with binned pseudotime, `moments` is close to chance or below it on most references, and PIDC is level with it or ahead on all six.
# Pseudotime is computed from the expression itself, so the spread within a bin is not the spread of a population at one time.
#
# **Real time courses are hard too.**
# On THP-1, plain correlation beats `moments`.
# These data may have regulators that were not measured, and their references may be wrong; the benchmarks cannot tell us which.
#
# **`lagged-genie3` has been shown to lead on one simulator only.**
# No other benchmark here has unspliced counts.
# {doc}`lagged_steps` tries it on {glue:text}`n_real` real data sets that do, and it comes first on {glue:text}`lagged_wins` of them.
# It averages {glue:text}`lagged_real:.2f` times chance there, against {glue:text}`mrna_real:.2f` for GENIE3 on mRNA and {glue:text}`premrna_real:.2f` for GENIE3 with pre-mRNA targets.
#
# **Some benchmarks defeat everyone.**
# On mCAD and on both ChIP-seq references no method is much above chance.
#
# ## CPU time
#
# Here is what each fit cost, on five of the benchmarks.

# %% tags=["hide-input"]
SIZES = {
    "SINC 10": "10 genes, 1,100 cells",
    "Trees100": "100 genes, 1,000 cells",
    "GSD": "19 genes, 2,000 cells",
    "bifurcating": "dyngen, bifurcating",
    "mDC": "821 genes, 383 cells",
}
seconds = runs.pivot_table("seconds", "method", "data").loc[
    ORDER[: -len(PEERS)], list(SIZES)
]
page.table(
    seconds.rename(columns=SIZES).rename_axis(index=None, columns=None),
    f"Mean CPU seconds for one fit in these runs, on one core, without compiling. The columns are {', '.join(SIZES)}. Forests have {N_TREES} trees, and their cost is proportional to that number.",
    digits=3,
)

# %% [markdown]
# At these sizes time need not decide anything.
# It does for a whole transcriptome, where GRNBoost2 is much cheaper than a forest, and the methods that fit all genes together reach their limits.
#
# ## The CGP paper's yardstick
#
# {cite:t}`dasilva2021` compare their method with GENIE3 alone, on the ground that BEELINE found it best.
# Our runs on the curated models include three more of BEELINE's methods.

# %% tags=["hide-input"]
over_genie3 = {
    method: interval(families["curated"][method] - families["curated"]["genie3"])
    for method in ["pidc", "grnboost2", "sincerities"]
}
page.claims(
    "cgp",
    [
        page.Claim(
            item="Section 5.2, choice of rival",
            statement="No method of the BEELINE benchmark is better than GENIE3.",
            published="no figure given; cited from BEELINE",
            ours="average precision as a multiple of GENIE3's on the curated models: "
            + ", ".join(
                f"{method} {np.exp(mean):.2f} ({np.exp(mean - half):.2f} to {np.exp(mean + half):.2f})"
                for method, (mean, half) in over_genie3.items()
            ),
            holds=all(mean - half <= 0 for mean, half in over_genie3.values()),
            why="We tested three of its rivals, for a lead beyond the 95% interval. PIDC is as good as GENIE3.",
        )
    ],
)

# %% [markdown]
# ## Exercises
#
# ```{exercise} The ceiling of a ratio
# :label: comparison-ceiling
# A benchmark has $P$ true candidate edges and $N$ false ones.
# About how large can the ratio to chance be?
# What does that mean for comparing the rows of the shaded figure?
# ```

# %% [markdown]
# ```{solution-start} comparison-ceiling
# :class: dropdown
# ```
# A perfect ranking has an average precision of 1, and chance is about $P/(P + N)$, so the ratio is at most about $1 + N/P$.
# On a small, dense network such as CN5, a ratio of 4 is perfect.
# On Trees100, a ratio of 10 still leaves most calls wrong.
# Ratios compare methods within a row, and say little about how useful a method is.

# %% [markdown]
# ```{solution-end}
# ```

# %% [markdown]
# ```{exercise} Ranks in place of ratios
# :label: comparison-ranks
# `families["bursty"]` holds a log ratio for each data set (rows) and method (columns).
# Write `mean_ranks(logs)`, which ranks the methods on each data set, 1 being best, and averages the ranks.
# Does the leader change?
# ```


# %%
def mean_ranks(logs): ...  # your code


# %% [markdown]
# ```{solution-start} comparison-ranks
# :class: dropdown
# ```
# It does not.
# Ranks ignore the size of a win, so they guard against one lucky data set, but they depend on which other methods took part.


# %%
def mean_ranks(logs):  # noqa: F811
    return logs.rank(axis=1, ascending=False).mean()


print(mean_ranks(families["bursty"]).nsmallest(3).round(1).to_string())


# %% [markdown]
# ```{solution-end}
# ```

# %%
toy = pd.DataFrame({"a": [9.0, 0.1], "b": [0.5, 0.3], "c": [0.2, 0.2]})
page.check(lambda: np.allclose(mean_ranks(toy)[["a", "b", "c"]], [2, 1.5, 2.5]))

# %% [markdown]
# ```{exercise} Bad methods or bad references?
# :label: comparison-references
# Every method looks weak on real cells.
# What experiment would show whether the methods or the references are at fault?
# ```

# %% [markdown]
# ```{solution-start} comparison-references
# :class: dropdown
# ```
# One answer is to make a reference in the very cells that were measured: silence each factor in turn, and record which genes' pre-mRNA responds first.
# If the methods predict those responses, the old references were the problem.
# A cheaper first step is to score the references against each other.
# If they hardly agree, no method can agree with them all.

# %% [markdown]
# ```{solution-end}
# ```

# %% [markdown]
# ## A guide to choosing a method
#
# Take the first case that describes your data.
#
# **Spliced and unspliced counts: `lagged-genie3`.**
# It led on dyngen, even over methods that were given the times, so leave `time` out.
# Give raw counts.
# That evidence is all simulated.
# On real cells it was barely above chance ({glue:text}`lagged_real:.2f` times) and no better than plain `genie3` ({glue:text}`mrna_real:.2f` times), so run both.
#
# **The same cells followed over time: `dyngenie3`.**
# It was strong on both DREAM4 and dyngen.
# With many genes and few series, run `moments` too.
#
# **Different cells at known times after a stimulus: `moments`.**
# It led on SINC and bursty data, but not on either real time course, so run `wendy` beside it.
# It wants five or more times while the means still move, and at most 2,000 genes.
# With two or three times, `wendy` is about as good even in simulations.
#
# **One large snapshot: `grnboost2`.**
# Large means that cells × regulators × targets exceeds $10^9$.
# It is much faster than a forest, but was weaker on dyngen.
#
# **Any other snapshot, with or without pseudotime: `genie3`.**
# No snapshot method was clearly best.
# `pidc` and `tigress` did as well at far less cost, and make good second opinions.
#
# Use `cgp` only to explore logical rules, and not for a ranking: on the curated models it scored {glue:text}`cgp_curated:.1f` times chance, and GENIE3 {glue:text}`genie3_curated:.1f`.
#
# Whatever you choose:
#
# 1. **Give a list of regulators.** It removes most false candidates, and settles most directions.
# 2. **Run `pearson` as well.** If it gives the same edges, you have learnt about co-expression and little more.
# 3. **Check stability.** `stability=20` shows which edges survive on halves of the cells.
# 4. **Treat the top edges as hypotheses.** On real cells, most of them will not be in any reference.
#
# If `method` is omitted, `infer` follows this guide and says what it chose.
# It never ignores an option that you give: `time` leads to a method that uses time, and `pseudotime` to `cgp`.

# %% tags=["hide-input"]
small = {
    "n_cells": 1000,
    "n_regulators": 100,
    "n_targets": 1000,
    "layers": [],
    "given": set(),
}
cases = {
    "spliced and unspliced layers": {"layers": ["spliced", "unspliced"]},
    "time and track": {"given": {"time", "track"}},
    "time": {"given": {"time"}},
    "pseudotime": {"given": {"pseudotime"}},
    "1,000 cells": {},
    "100,000 cells": {"n_cells": 100_000},
}
page.table(
    pd.DataFrame(
        [(name, *choose(**small | case)) for name, case in cases.items()],
        columns=["given", "infer chooses", "because"],
    ),
    "The library's choices, for 100 regulators and 1,000 targets.",
)
