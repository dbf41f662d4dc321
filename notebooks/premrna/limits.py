# %% [markdown]
# # What limits accuracy
#
# ```{admonition} Key takeaways
# - Each reading has its own weakness. mRNA fails when it is long-lived, and pre-mRNA when transcription is weak.
# - Pre-mRNA removes the target's lag, but not the regulator's. With short-lived TF proteins it recovers the cycle almost perfectly (average precision {glue:text}`cycle_fast:.2f`); with long-lived ones it scores {glue:text}`cycle_slow:.2f`.
# - The wiring invites false edges, above all between two genes that share a regulator. In the cycle such false edges usually outrank the true ones.
# - More signal need not help. In the cycle it seems even to hurt, because a cleaner view of a lagged target points more firmly at the wrong TF.
# ```
#
# In {doc}`mrna_or_premrna` we counted every molecule in hundreds or thousands of cells, and still got half marks at best.
# What is in the way?
# Following {cite:t}`xue2023`, we look first at the kinetics of single genes (their Figs. 3C and S4), and then at the wiring (Fig. S5).
#
# ## Three predictions
#
# The path from what we see of a regulator to what we see of its target is
#
# $$
# s_\text{TF} \;\xrightarrow{\ 1/\delta\ }\; p_\text{TF} \;\xrightarrow{\ 1/\beta\ }\; u_\text{target} \;\xrightarrow{\ 1/\gamma\ }\; s_\text{target} ,
# $$ (limits-path)
#
# with each step's mean delay above its arrow: $\delta$ is the rate of protein decay, $\beta$ of splicing and $\gamma$ of mRNA decay.
# With {doc}`kinetics`, that gives three predictions.
#
# 1. The target's mRNA {term}`half-life` should matter only if we read mRNA.
# 2. The transcription rate should matter most if we read pre-mRNA, whose counts are low.
# 3. The TF's protein half-life delays both readings, but it is nearly the *whole* delay of pre-mRNA.
#
# ## Change one thing at a time
#
# We set one parameter to a common *level* in all targets or all TFs, simulate, and score GENIE3 under both readings.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

import grnbook
from grnbook import page, plots
from grnbook.experiments import experiment, grid, interval, stored
from grnbook.simulate.backbones import draw_network
from grnbook.simulate.dyngen_model import simulate_network

BACKBONES = ["linear", "cycle", "converging", "bifurcating"]
LAYERS = {"mRNA": "spliced", "pre-mRNA": "unspliced"}
TREES = {"linear": 200, "cycle": 200, "converging": 100, "bifurcating": 100}


def set_levels(network, transcription=None, mrna=None, protein=None, splicing=None):
    genes, tf = network.genes.copy(), network.genes["is_tf"]
    if transcription:
        genes.loc[~tf, "transcription_rate"] = transcription
    if transcription and not protein:
        # This scan alone draws protein half-lives from 1 to 10 h.
        genes["protein_halflife"] = 1 + (genes["protein_halflife"] - 5) * 9 / 5
    if mrna:
        genes.loc[~tf, "mrna_halflife"] = mrna
    if protein:
        genes.loc[tf, "protein_halflife"] = protein
    if splicing:
        genes["splicing_rate"] = np.log(2) * 60 / splicing
    return network._replace(genes=genes)


def half_forests(cells, reading, trees):
    """Two independent forests, which together have `trees` trees."""
    options = {
        "regulator_layer": "spliced",
        "target_layer": LAYERS[reading],
        "own_predictor": True,
    }
    options |= {
        "regulators": cells.var_names[cells.var["is_tf"]],
        "quiet": True,
        "n_jobs": 1,
    }
    return [
        grnbook.infer(cells, "genie3", n_trees=trees // 2, seed=k, **options).weights
        for k in (0, 1)
    ]


def accuracy(halves, truth):
    scores = grnbook.score(sum(halves), truth)[["aupr", "random_aupr"]]
    return {
        **scores,
        "aupr_half": np.mean([grnbook.score(w, truth)["aupr"] for w in halves]),
    }


# %% [markdown]
# Each of ten networks keeps its wiring, its other parameters and its random numbers at every level.
# A data set pools three simulations.
# The levels are the authors', except for splicing, where theirs are not known.
#
# Like the paper, we average three data sets a network.
# Its 1,000 trees would cost five to seven CPU-hours for each of the four parameters, so we grow 200 on the small backbones and 100 on the large ones.

# %%
LEVELS = {
    "transcription": [0.6, 6.0, 60.0, 600.0],
    "mrna": [1.0, 2.0, 5.0, 10.0],
    "protein": [1.0, 2.0, 5.0, 10.0],
    "splicing": [2.5, 10.0, 40.0],
}


def scan_run(seed, network, backbone, data_set, factor, level, trees):
    model = set_levels(draw_network(backbone, seed), **{factor: level})
    cells, truth = simulate_network(model, seed=seed + data_set, n_simulations=3)
    rows = []
    for reading, layer in LAYERS.items():
        count = cells.layers[layer][:, ~cells.var["is_tf"]].mean()
        scores = accuracy(half_forests(cells, reading, trees), truth)
        rows.append({"reading": reading, "mean_count": count, **scores})
    return rows


scans = experiment(
    "premrna-dyngen-scans",
    [
        point | {"factor": factor, "level": level, "trees": TREES[point["backbone"]]}
        for point in grid(network=range(10), backbone=BACKBONES, data_set=range(3))
        for factor, levels in LEVELS.items()
        for level in levels
    ],
    scan_run,
    seed_by=("backbone", "network"),
    tolerance=0.02,
    recheck_among=lambda point: point["backbone"] in ("linear", "cycle"),
)

# %% tags=["hide-input"]
AXES = {
    "transcription": "targets' transcription (per h)",
    "mrna": "targets' mRNA half-life (h)",
    "protein": "TFs' protein half-life (h)",
    "splicing": "splicing half-time (min)",
}
KEYS = ["factor", "backbone", "reading", "network"]
scan = scans.pivot_table("aupr", KEYS, "level")  # the mean over data sets
chance = scans.groupby("backbone")["random_aupr"].mean()


def draw_levels(ax, table, colour, label):
    """Means with 95% intervals, from a table of networks × levels."""
    table = table.dropna(axis=1)
    mean, half = np.array([interval(table[level]) for level in table]).T
    ax.errorbar(table.columns, mean, half, fmt="o-", ms=3, color=colour, label=label)
    ax.set_xscale("log")
    ax.set_xticks(table.columns, [f"{level:g}" for level in table])
    ax.minorticks_off()


fig = plt.figure(figsize=(8, 8.6))
for row, (factor, label) in zip(fig.subfigures(4), AXES.items(), strict=True):
    axes = row.subplots(1, 4, sharey=True)
    for ax, backbone in zip(axes, BACKBONES, strict=True):
        for reading in LAYERS:
            draw_levels(
                ax, scan.loc[factor, backbone, reading], plots.COLORS[reading], reading
            )
        ax.axhline(
            chance[backbone], color=plots.COLORS["chance"], ls="--", label="chance"
        )
        ax.set(title=backbone, ylim=(0, 1.03))
    axes[0].set_ylabel("average precision")
    row.supxlabel(label, fontsize=10)
    if factor == "transcription":
        axes[-1].legend(loc="upper left")
page.show(
    fig,
    "GENIE3 as one parameter changes (Figs. S4A, S4B, S4C and S4F, from the top). Means over 10 networks with 95% intervals; 200 trees for the two small backbones and 100 for the large ones.",
    "Pre-mRNA rises with transcription except in the cycle. mRNA falls with its half-life while pre-mRNA stays level. Protein half-life has its strongest effect on pre-mRNA in the cycle. Splicing moves pre-mRNA.",
)

# %% [markdown]
# The paper condenses each curve to one number: the score at the highest level over the score at the lowest.
# We add an interval by resampling the networks.


# %% tags=["hide-input"]
def ends(factor, backbone, reading, table=scan):
    """Each network's scores at the lowest and the highest level."""
    return table.loc[factor, backbone, reading][
        [LEVELS[factor][0], LEVELS[factor][-1]]
    ].to_numpy()


def change(*key):
    return interval(np.diff(ends(*key)).ravel())


def ratio_of_means(pairs):
    return pairs[..., 1].mean(axis=-1) / pairs[..., 0].mean(axis=-1)


keys = pd.MultiIndex.from_product([LEVELS, BACKBONES, LAYERS], names=KEYS[:3])
ratios = pd.Series([ratio_of_means(ends(*key)) for key in keys], keys).sort_index()
resamples = np.random.default_rng(0).integers(10, size=(2000, 10))

fig, axes = plt.subplots(1, 4, figsize=(8, 2.8), sharex=True, sharey=True)
for ax, factor in zip(axes, LEVELS, strict=True):
    for shift, reading in zip((-0.15, 0.15), LAYERS, strict=True):
        places, colour = np.arange(4) + shift, plots.COLORS[reading]
        draws = [ratio_of_means(ends(factor, b, reading)[resamples]) for b in BACKBONES]
        ax.hlines(places, *np.quantile(draws, [0.025, 0.975], axis=1), color=colour)
        centres = [ratios[factor, b, reading] for b in BACKBONES]
        ax.semilogx(centres, places, "o", ms=4, color=colour, label=reading)
    ax.axvline(1, color="k", ls=":", label="no effect")
    ax.set_title(AXES[factor].split(" (")[0], fontsize=9)
    ax.set_xticks([0.5, 1, 2, 4], ["½", "1", "2", "4"])
    ax.minorticks_off()
axes[0].set(yticks=range(4), yticklabels=BACKBONES, ylim=(3.5, -0.5))
fig.supxlabel("score at the highest level / score at the lowest", fontsize=10)
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
page.show(
    fig,
    "The effect of each parameter, with 95% bootstrap intervals over 10 networks (Fig. 3C, with splicing added).",
    "Transcription moves pre-mRNA further from 1 than mRNA, and mRNA half-life moves only mRNA. For protein half-life the pattern differs between backbones.",
)

means = scan.groupby(KEYS[:3]).mean()
halved = scans.pivot_table("aupr_half", KEYS, "level")
half_ratios = pd.Series([ratio_of_means(ends(*key, halved)) for key in keys], keys)
counts = (
    scans.query("reading == 'pre-mRNA'")
    .groupby(["factor", "level"])["mean_count"]
    .mean()
)
growth = (
    stored("premrna-dyngen-base")
    .pivot_table("aupr", ["backbone", "reading"], "trees")
    .query("reading in @LAYERS")
)
past_peak = {
    b: interval(np.diff(scan.loc["transcription", b, "pre-mRNA"][[6.0, 600.0]]).ravel())
    for b in BACKBONES
}
page.glue(
    past_peak_mean=past_peak["cycle"][0],
    past_peak_half=past_peak["cycle"][1],
    shortfall=max(
        (growth.loc[b, 1000] - growth.loc[b, TREES[b]]).max() for b in BACKBONES
    ),
    cycle_fast=means.loc[("protein", "cycle", "pre-mRNA"), 1],
    cycle_slow=means.loc[("protein", "cycle", "pre-mRNA"), 10],
    weak_count=counts["transcription", 0.6],
    fast_splicing=counts["splicing", 2.5],
    slow_splicing=counts["splicing", 40],
    tree_shift=(half_ratios / ratios - 1).abs().max(),
)

# %% [markdown]
# **mRNA half-life** behaves as predicted: it costs the mRNA reading on every backbone, and leaves pre-mRNA alone.
#
# **Transcription** does too, with one exception.
# At the lowest rate a target holds {glue:text}`weak_count:.2f` molecules of pre-mRNA on average, and on three backbones mRNA is the better reading, clearly so on the two large ones.
# The exception is the cycle, where pre-mRNA leads even then, and does best at a *modest* rate.
# A hundred times more transcription changes its score by {glue:text}`past_peak_mean:+.3f` ± {glue:text}`past_peak_half:.3f`: perhaps a fall, and certainly not the rise seen elsewhere.
# We return to that puzzle below.
#
# **Protein half-life** is decisive in the cycle.
# Elsewhere its effect is smaller, and only the bifurcating backbone follows the prediction: on the linear one both readings lose the same share, and on the converging one neither clearly loses.
# One reason may be that it also slows the backbone itself, so that a run spends longer in the transitions that carry the information.
#
# **Splicing** sets both the delay and the abundance of pre-mRNA.
# From the fastest to the slowest level, the mean count rises from {glue:text}`fast_splicing:.1f` to {glue:text}`slow_splicing:.1f`, while the delay is still short beside the protein's.
# So slow splicing helps, except, once more, in the cycle.
# The mRNA reading moves less: slightly down on the linear backbone, and up on the two large ones, though all three changes lie at the edge of their intervals.
#
# By the test in {doc}`mrna_or_premrna`, these small forests lower the scores by up to {glue:text}`shortfall:.2f`, but they do not make these patterns.
# With half as many trees, no ratio in the figure changes by more than {glue:text}`tree_shift:.0%`.
# Since the shortfall roughly halves with each doubling, that is also about as much as any number of further trees would change it.
#
# ## Mistakes that the wiring invites
#
# A {term}`motif` is a small pattern of edges.
# Two motifs, the *fan-out* and the *cascade*, make a pair of *unconnected* genes move together.
# Two others are rare in these networks: the fan-in (two regulators of one target) and the feed-forward loop (a cascade with a real shortcut).

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(5.5, 2))
shapes = {"fan-out": (["xy", "xz"], "yz"), "cascade": (["xy", "yz"], "xz")}
for ax, (name, (real, error)) in zip(axes, shapes.items(), strict=True):
    edges = pd.DataFrame(map(list, [*real, error]), columns=["regulator", "target"])
    places = {"x": (0.5, 1), "y": (0, 0), "z": (1, 0)}
    plots.network(edges, edges[:2], ax, places).set_title(name)
    ax.get_legend().remove()
page.show(
    fig,
    "Two motifs, with the false edge that each invites dashed (Figs. S5A and S5B).",
    "In a fan-out, x regulates y and z, and the false edge runs from y to z. In a cascade, x regulates y, y regulates z, and the false edge runs from x to z.",
)

# %% [markdown]
# To see whether a method falls for them, give each pair a *confidence*: its rank among all weights, from 0 for the weakest to 1 for the strongest.
# Then compare the dashed pairs with the true edges, and with all false pairs; a rank-sum test asks whether one group tends to rank above another.
# The paper does this for one network a backbone; we do it for ten, reading pre-mRNA, with its 1,000 trees.


# %% tags=["hide-input"]
def motif_confidences(weights, truth):
    """Rank all entries from 1 (strongest) to 0, and group them by their place in the truth."""
    n_tfs, n_genes = weights.shape  # the TFs come first among the genes
    confidence = (stats.rankdata(weights).reshape(weights.shape) - 1) / (
        weights.size - 1
    )
    truth = truth[
        truth["regulator"].isin(weights.index) & (truth["regulator"] != truth["target"])
    ]
    edge = np.zeros((n_genes, n_genes), bool)
    edge[
        tuple(
            weights.columns.get_indexer(truth[end]) for end in ("regulator", "target")
        )
    ] = True
    unlinked = ~(edge | edge.T | np.eye(n_genes, dtype=bool))
    one_way = (edge & ~edge.T).astype(float)
    # Each matrix counts, for a pair of genes, the motifs in which they are the two ends.
    fan_outs = np.triu(one_way.T @ one_way * unlinked).astype(int)
    cascades = (one_way @ one_way * unlinked).astype(int)
    groups = {"true": edge, "false": ~edge, "fan-out": fan_outs, "cascade": cascades}
    counts = {
        "fan-out": fan_outs.sum(),
        "cascade": cascades.sum(),
        "fan-in": np.triu(one_way @ one_way.T * unlinked).sum(),
        "feed-forward": (one_way @ one_way * one_way).sum(),
    }
    return {
        name: confidence.repeat(m[:n_tfs].ravel()) for name, m in groups.items()
    }, counts


def motif_summary(weights, truth):
    groups, counts = motif_confidences(weights, truth)
    row = {name: np.median(values) for name, values in groups.items()}
    for name in ("fan-out", "cascade"):
        row[f"p_{name}"] = stats.mannwhitneyu(groups[name], groups["false"]).pvalue
    return row | {f"n_{name}": count for name, count in counts.items()}


# %%
def motif_run(seed, network, backbone):
    cells, truth = grnbook.simulate.dyngen(backbone=backbone, seed=seed)
    return motif_summary(sum(half_forests(cells, "pre-mRNA", 1000)), truth)


motifs = experiment(
    "premrna-dyngen-motifs",
    grid(network=range(10), backbone=BACKBONES),
    motif_run,
    seed_by=("backbone", "network"),
    tolerance=0.05,
    recheck=1,
    recheck_among=lambda point: point["backbone"] == "cycle",
)

# %% tags=["hide-input"]
GROUPS = dict(
    zip(
        ["false", "cascade", "fan-out", "true"],
        ["0.6", *plots.CYCLE[1:3], "k"],
        strict=True,
    )
)
fig, axes = plt.subplots(1, 4, figsize=(8, 3), sharey=True)
for ax, backbone in zip(axes, BACKBONES, strict=True):
    medians = motifs.loc[motifs["backbone"] == backbone, list(GROUPS)]
    for x, (group, colour) in enumerate(GROUPS.items()):
        ax.scatter(
            x + np.linspace(-0.2, 0.2, len(medians)), medians[group], s=10, color=colour
        )
        ax.hlines(medians[group].median(), x - 0.35, x + 0.35, color=colour)
    ax.set_xticks(range(4), GROUPS, rotation=45, ha="right")
    ax.set(title=backbone, ylim=(0, 1))
axes[0].set_ylabel("median confidence")
page.show(
    fig,
    "The confidence of motif errors beside that of all false pairs and of true edges (Figs. S5C to S5E). A dot is one network, with five simulations.",
    "Fan-out errors rank far above other false pairs except in the converging backbone, and above true edges in the cycle. Cascade errors are raised in the two large backbones.",
)

# %% tags=["hide-input"]
found = pd.DataFrame(
    {
        name: (motifs[name] > motifs["false"]) & (motifs[f"p_{name}"] < 0.05)
        for name in shapes
    }
    | {"fan-out above true": motifs["fan-out"] > motifs["true"]}
)
found = found.groupby(motifs["backbone"]).sum().loc[BACKBONES].rename_axis(None)
page.table(
    found,
    "Networks, of 10, in which an error ranks above the false pairs (rank-sum test, p < 0.05), and in which fan-out errors outrank true edges.",
)

# %% [markdown]
# Fan-out is the stronger trap on every backbone but the converging one, and {eq}`limits-path` says why.
# A TF $y$ and a target $z$ that share a regulator both respond to its *protein*, so they can be more nearly in step with each other than either is with the regulator's mRNA.
#
# ```{warning}
# The rank-sum test is the paper's, and it flatters the evidence.
# Hundreds of pairs share a few TFs and one data set, so they are far from independent.
# Trust agreement between networks more than any one p-value.
# ```
#
# ## The cycle's puzzle
#
# Why should more transcription fail to help, or even hurt?
# Look at one fan-out in a slow cycle.

# %% tags=["hide-input"]
wanted = "regulator == 'M4' and effect > 0 and target != 'M5'"
models = (draw_network("cycle", seed) for seed in range(100))
model = next(model for model in models if len(model.edges.query(wanted)) >= 3)
leaves = model.edges.query(wanted)["target"]
model = set_levels(model, transcription=6, mrna=10, protein=10)
cells = simulate_network(model, n_simulations=3).cells
spliced, unspliced = cells.to_df("spliced"), cells.to_df("unspliced")
in_step = pd.DataFrame(
    {tf: unspliced[leaves].corrwith(spliced[tf]) for tf in ("M4", "M5")}
)
leaf_pairs = spliced[leaves].corrwith(spliced["M5"])

fig, ax = plt.subplots(figsize=(7, 2.8))
first = (cells.obs["simulation"] == 0).to_numpy()
lines = {
    "M4, the regulator: mRNA": (spliced["M4"], "k"),
    "M5, its other target: mRNA": (spliced["M5"], GROUPS["fan-out"]),
    "M4's target genes: pre-mRNA": (
        unspliced[leaves].mean(axis=1),
        plots.COLORS["pre-mRNA"],
    ),
}
for label, (level, colour) in lines.items():
    smooth = level[first].rolling(7, center=True).mean()
    ax.plot(smooth.to_numpy() / smooth.max(), color=colour, label=label)
ax.set(xlabel="time (h)", ylabel="count / largest count")
fig.legend(loc="outside upper center", ncols=3)
page.show(
    fig,
    "A fan-out in the cycle (Fig. S5F), from the first network in which M4 activates three or more target genes; their mean is drawn. Lines are running means over 7 h. Transcription is 6 an hour, and both half-lives are 10 h.",
    "M4's mRNA rises and falls first. M5's mRNA and the targets' pre-mRNA follow later, and together.",
)
page.glue(r_true=in_step["M4"].mean(), r_sibling=in_step["M5"].mean())

# %% [markdown]
# The targets' pre-mRNA correlates with their true regulator at {glue:text}`r_true:.2f` on average, and with their sibling M5 at {glue:text}`r_sibling:.2f`.
# The error is a *bias*, not noise, so cleaner counts cannot cure it.
# If this is the explanation, the puzzle should vanish when proteins are short-lived.
# To test that, we cross all three parameters on the two small backbones, again with 1,000 trees.


# %%
def factorial_run(seed, network, backbone, transcription, mrna, protein):
    model = set_levels(draw_network(backbone, seed), transcription, mrna, protein)
    cells, truth = simulate_network(model, seed=seed, n_simulations=3)
    rows = []
    for reading in LAYERS:
        halves = half_forests(cells, reading, 1000)
        errors = motif_summary(sum(halves), truth)
        errors = {
            name: errors[name] for name in ("true", "false", "fan-out", "cascade")
        }
        rows.append({"reading": reading, **accuracy(halves, truth), **errors})
    return rows


three = {factor: LEVELS[factor] for factor in ("transcription", "mrna", "protein")}
factorial = experiment(
    "premrna-dyngen-factorial",
    grid(network=range(4), backbone=["linear", "cycle"], **three),
    factorial_run,
    seed_by=("backbone", "network"),
    tolerance=0.03,
)

# %% tags=["hide-input"]
cube = factorial.pivot(
    index=["backbone", "reading", "transcription", "mrna", "protein"],
    columns="network",
    values="aupr",
)
slow_mrna = cube.xs(10, level="mrna")
fan = factorial.query(
    "backbone == 'cycle' and reading == 'pre-mRNA' and transcription == 600 and mrna == 1"
)

fig, (left, right) = plt.subplots(1, 2, figsize=(8, 3.2), sharey=True)
for half_life, shade in zip(
    LEVELS["protein"], plt.cm.viridis([0, 0.3, 0.6, 0.85]), strict=True
):
    table = slow_mrna.loc["cycle", "pre-mRNA"].xs(half_life, level="protein").T
    draw_levels(left, table, shade, f"{half_life:g} h")
left.axhline(chance["cycle"], color=plots.COLORS["chance"], ls="--", label="chance")
left.set(xlabel=AXES["transcription"], ylabel="average precision", ylim=(0, 1.05))
left.legend(
    title="protein half-life", loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3
)
for group, colour in GROUPS.items():
    draw_levels(
        right,
        fan.pivot(index="network", columns="protein", values=group),
        colour,
        group,
    )
right.set(xlabel=AXES["protein"], ylabel="median confidence")
right.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
page.show(
    fig,
    "The cycle, read from pre-mRNA; means over 4 networks with 95% intervals. Left: mRNA half-life 10 h (Fig. S5G). Right: transcription 600 an hour and mRNA half-life 1 h (Fig. S5H).",
    "With short-lived protein the score climbs to nearly 1 and stays there; with long-lived protein it falls at the higher rates. Fan-out errors overtake true edges between five and ten hours.",
)

# %% [markdown]
# It does vanish, as far as four networks can show.
# With proteins that last an hour or two, more transcription does no harm, and true edges stay ahead of fan-out errors.
# Between five and ten hours the two change places.
#
# The same grid shows that the parameters do not always act separately.

# %% tags=["hide-input"]
fig, axes = plt.subplots(2, 2, figsize=(7, 5.4), sharey=True)
maps = {}
for row, backbone in zip(axes, ["linear", "cycle"], strict=True):
    maps[backbone, "mrna"] = cube.loc[backbone, "mRNA", 600.0]
    maps[backbone, "transcription"] = (
        slow_mrna.loc[backbone, "pre-mRNA"] - slow_mrna.loc[backbone, "mRNA"]
    )
    panels = {
        "mrna": ("mRNA's score", {"cmap": "Blues", "vmin": 0, "vmax": 1.3}),
        "transcription": (
            "pre-mRNA − mRNA",
            {"cmap": "RdBu_r", "vmin": -1.4, "vmax": 1.4},
        ),
    }
    for ax, (factor, (title, shades)) in zip(row, panels.items(), strict=True):
        table = maps[backbone, factor].mean(axis=1).unstack(factor)
        ax.imshow(table, origin="lower", aspect="auto", **shades)
        for (y, x), value in np.ndenumerate(table):
            ax.text(x, y, f"{value:.2f}", ha="center", va="center")
        ax.set_xticks(range(4), [f"{level:g}" for level in table.columns])
        ax.set_yticks(range(4), [f"{level:g}" for level in table.index])
        ax.set(title=f"{backbone}: {title}", xlabel=AXES[factor])
    row[0].set_ylabel(AXES["protein"])
page.show(
    fig,
    f"Average precision over two parameters; means of 4 networks, with chance near {factorial['random_aupr'].mean():.1f}. Left: transcription 600 an hour (Fig. S4D). Right: mRNA half-life 10 h (Fig. S4E).",
    "mRNA scores well only when both half-lives are short. Pre-mRNA's lead is greatest with strong transcription and, in the cycle, short-lived protein.",
)

# %% [markdown]
# Delays add up, so in the cycle shortening one helps little while the other is long: mRNA does well only when *both* half-lives are short.
# On the linear backbone the two half-lives act more nearly independently.
#
# ## The paper's claims


# %% tags=["hide-input"]
def both(factor):
    pairs = (
        f"{b} {ratios[factor, b, 'pre-mRNA']:.2f} and {ratios[factor, b, 'mRNA']:.2f}"
        for b in BACKBONES
    )
    return "ratios for pre-mRNA and mRNA: " + "; ".join(pairs)


def clearly(sign, *key):
    mean, half = change(*key)
    return sign * mean > half


def shown(mean, half):
    return f"{mean:+.3f} ± {half:.3f}"


def interaction(factor):
    """How much the factor's effect differs between the shortest- and longest-lived protein."""
    low, high = LEVELS[factor][0], LEVELS[factor][-1]
    effects = {
        b: maps[b, factor].loc[high] - maps[b, factor].loc[low]
        for b in ("linear", "cycle")
    }
    return {
        b: interval(effect.loc[1.0] - effect.loc[10.0]) for b, effect in effects.items()
    }


def per_backbone(column):
    return (
        ", ".join(f"{b} {count}" for b, count in found[column].items())
        + " of 10 networks"
    )


size = np.log(ratios).abs().unstack("reading")
pre_more = (size["pre-mRNA"] > size["mRNA"]).unstack("backbone")[BACKBONES]
plain = [b for b in BACKBONES if b != "cycle"]
weak = {
    b: interval(
        ends("transcription", b, "pre-mRNA")[:, 0]
        - ends("transcription", b, "mRNA")[:, 0]
    )
    for b in BACKBONES
}
by_protein = slow_mrna.loc["cycle", "pre-mRNA"]
decline = {
    h: interval(by_protein.loc[600.0, h] - by_protein.loc[6.0, h])
    for h in LEVELS["protein"]
}
fan_means = fan.groupby("protein")[list(GROUPS)].mean()
census = motifs[["n_fan-out", "n_cascade", "n_fan-in", "n_feed-forward"]].mean()
typical = motifs.groupby("backbone")[list(shapes)].median()
usual = found > 5
moved = {
    r: [
        b
        for b in BACKBONES
        if clearly(1, "splicing", b, r) or clearly(-1, "splicing", b, r)
    ]
    for r in LAYERS
}
by_level = (
    (means.xs("pre-mRNA", level="reading") - means.xs("mRNA", level="reading"))
    .stack()
    .dropna()
)

claims = [
    page.Claim(
        "Main claim, simulations",
        "In simulated networks, pre-mRNA beats mRNA in most scenarios.",
        "most scenarios",
        f"with GENIE3, its mean score is the higher in {(by_level > 0).sum()} of {len(by_level)} combinations of backbone, parameter and level",
        (by_level > 0).mean() > 0.5,
    ),
    page.Claim(
        "Fig. 3C, transcription",
        "Pre-mRNA is generally more sensitive than mRNA to the transcription rate.",
        "generally more sensitive",
        both("transcription"),
        pre_more.loc["transcription"].sum() >= 3,
    ),
    page.Claim(
        "Figs. 3C and S4B, mRNA half-life",
        "A shorter mRNA half-life helps the mRNA reading on all four backbones, and affects pre-mRNA much less.",
        "all four backbones",
        both("mrna"),
        not pre_more.loc["mrna"].any()
        and all(clearly(-1, "mrna", b, "mRNA") for b in BACKBONES),
    ),
    page.Claim(
        "Figs. 3C and S4C, protein half-life",
        "A shorter protein half-life helps the pre-mRNA reading on all four backbones, and affects mRNA much less.",
        "all four backbones",
        both("protein"),
        pre_more.loc["protein"].all()
        and all(clearly(-1, "protein", b, "pre-mRNA") for b in BACKBONES),
        "It holds for the cycle and the bifurcating backbone. On the linear one mRNA is as sensitive as pre-mRNA, and on the converging one neither clearly responds. Our networks, scoring and forest sizes differ from the authors'.",
    ),
    page.Claim(
        "Fig. S4A, weak transcription",
        "At very low transcription rates pre-mRNA falls below mRNA (the cycle aside).",
        "below mRNA",
        "pre-mRNA less mRNA at 0.6 an hour: "
        + ", ".join(f"{b} {shown(*v)}" for b, v in weak.items()),
        all(weak[b][0] < 0 for b in plain),
        "On the linear backbone the difference is within its interval.",
    ),
    page.Claim(
        "Fig. S4A, the cycle",
        "The cycle responds to the transcription rate unlike the other backbones.",
        "an abnormal dependence",
        "pre-mRNA's change from 6 to 600 an hour: "
        + ", ".join(f"{b} {shown(*v)}" for b, v in past_peak.items()),
        sum(past_peak["cycle"]) < 0
        and all(past_peak[b][0] > past_peak[b][1] for b in plain),
        "The paper does not describe the shape. We ask for a clear fall on the cycle and a clear rise elsewhere. The cycle alone fails to rise, which supports the claim, but its fall is just within its interval.",
    ),
    *(
        page.Claim(
            item,
            f"Protein half-life and {name} act in combination.",
            "a heat map",
            "difference in the effect between protein half-lives of 1 and 10 h: "
            + ", ".join(f"{b} {shown(*v)}" for b, v in interaction(factor).items()),
            any(abs(mean) > half for mean, half in interaction(factor).values()),
            "The panel's settings are inferred from the authors' scripts.",
        )
        for item, factor, name in [
            ("Fig. S4D", "mrna", "mRNA half-life"),
            ("Fig. S4E", "transcription", "the transcription rate"),
        ]
    ),
    page.Claim(
        "Fig. S4F",
        "Splicing time affects only the pre-mRNA reading; slower splicing gives more pre-mRNA and less noise.",
        "pre-mRNA only",
        both("splicing")
        + f". The mean count rises from {counts['splicing', 2.5]:.1f} to {counts['splicing', 40]:.1f}",
        not moved["mRNA"] and all(clearly(1, "splicing", b, "pre-mRNA") for b in plain),
        "Only the word 'only' fails, and narrowly. The change in mRNA's score: "
        + ", ".join(
            f"{b} {shown(*change('splicing', b, 'mRNA'))}" for b in moved["mRNA"]
        )
        + ". The levels are ours, and apply to TFs as well as targets.",
    ),
    page.Claim(
        "Figs. S5A and S5B",
        "Fan-outs and cascades are the motifs that matter here; fan-ins and feed-forward loops are not enriched.",
        "not enriched",
        "mean number in a network: "
        + ", ".join(f"{k[2:]} {v:,.0f}" for k, v in census.items()),
        census.iloc[2:].max() < census.iloc[:2].min() / 10,
        "We read 'not enriched' as 'rare'.",
    ),
    page.Claim(
        "Fig. S5C, all backbones",
        "Fan-out errors occur on every backbone.",
        "all four, one network each",
        "significant in " + per_backbone("fan-out"),
        usual["fan-out"].all(),
        "On the converging backbone the result depends on the network drawn, and the paper drew one.",
    ),
    page.Claim(
        "Fig. S5C, the cycle",
        "In the cycle, fan-out errors outrank true edges.",
        "one network",
        per_backbone("fan-out above true"),
        usual.loc["cycle", "fan-out above true"],
    ),
    page.Claim(
        "Fig. S5D",
        "Cascade errors are significant only on the converging and bifurcating backbones.",
        "those two, one network each",
        "significant in " + per_backbone("cascade"),
        usual["cascade"].tolist() == [False, False, True, True],
    ),
    page.Claim(
        "Fig. S5E",
        "Motif errors depend on the backbone.",
        "median confidences",
        "fan-out and cascade: "
        + "; ".join(f"{b} {x:.2f} and {y:.2f}" for b, (x, y) in typical.iterrows()),
        all(
            stats.kruskal(*(g for _, g in motifs.groupby("backbone")[k])).pvalue < 0.01
            for k in shapes
        ),
    ),
    page.Claim(
        "Fig. S5F",
        "In the cycle, the two leaves of a fan-out move together.",
        "one example",
        f"mean correlation of M5's mRNA with that of M4's {len(leaves)} activated targets: {leaf_pairs.mean():.2f}",
        leaf_pairs.mean() > spliced[leaves].corrwith(spliced["M4"]).mean(),
        "They are more alike than the targets are to their regulator.",
    ),
    page.Claim(
        "Fig. S5G",
        "The cycle's odd response to transcription disappears at protein half-lives of 1 or 2 h.",
        "disappears",
        "change from 6 to 600 an hour: "
        + ", ".join(f"{h:g} h {shown(*v)}" for h, v in decline.items()),
        all(sum(decline[h]) > 0 for h in (1, 2))
        and all(decline[h][0] < 0 for h in (5, 10)),
        "The means follow the claim, but with four networks no single change is clear of its interval.",
    ),
    page.Claim(
        "Fig. S5H",
        "The cycle's fan-out error is stronger at protein half-lives of 5 h or more.",
        "stronger from 5 h",
        "median confidence: "
        + ", ".join(f"{h:g} h {v:.2f}" for h, v in fan_means["fan-out"].items()),
        fan_means["fan-out"].iloc[2:].min() > fan_means["fan-out"].iloc[:2].max(),
    ),
]
page.claims("premrna", claims)

# %% [markdown]
# ## Limitations
#
# - **All genes get the same level.** In a real cell, fast and slow genes compete in one ranking.
# - **These are GENIE3's limits**, not bounds on what the data hold. A method that models the lag can do better: see {doc}`../beyond/lagged_steps`.
# - **The scans change more than they name.** Protein half-life and splicing alter the backbone's own dynamics, and the transcription scan uses shorter protein half-lives, as the authors' does.
# - **Ten networks leave small effects uncertain**, such as the cycle's fall at high transcription. The grid of three parameters has only four.
#
# ## Exercises
#
# ```{exercise} When does the sibling win?
# :label: limits-phase
# A TF's mRNA oscillates as $\cos \omega t$.
# Treat each step of {eq}`limits-path` as linear, and splicing as instant.
# Find the correlation of a target's pre-mRNA with the TF's mRNA, and with a sibling's mRNA.
# When is the second larger?
# ```

# %% [markdown]
# ```{solution-start} limits-phase
# :class: dropdown
# ```
# A step $\dot y = x - ky$, with removal rate $k$, delays a sinusoid by the angle $\arctan(\omega/k)$, and two sinusoids correlate as the cosine of the angle between them.
# The target's pre-mRNA is $\arctan(\omega/\delta)$ behind the TF's mRNA.
# The sibling's mRNA is a further $\arctan(\omega/\gamma)$ behind that.
# So the sibling wins when $\gamma > \delta$: when its mRNA is shorter-lived than the TF's protein.
# TF mRNAs here have half-lives of 1 to 10 hours, which fits what we saw: fan-out errors overtake true edges once the protein's half-life passes the middle of that range.

# %% [markdown]
# ```{solution-end}
# ```

# %% [markdown]
# ```{exercise} Measure the protein
# :label: limits-protein
# If the protein's lag is the obstacle, measuring the protein should remove it.
# Write `cycle_score(regulator_layer)`, GENIE3's average precision on the default cycle with targets read from pre-mRNA.
# Compare `"spliced"` with `"protein"`.
# ```


# %%
def cycle_score(regulator_layer): ...  # your code


# %% [markdown]
# ```{solution-start} limits-protein
# :class: dropdown
# ```
# With both lags gone, little is left to get wrong.


# %%
def cycle_score(regulator_layer):  # noqa: F811
    cells, truth = grnbook.simulate.dyngen(backbone="cycle", protein=True)
    layers = {"regulator_layer": regulator_layer, "target_layer": "unspliced"}
    tfs = cells.var_names[cells.var["is_tf"]]
    net = grnbook.infer(
        cells, "genie3", regulators=tfs, **layers, n_trees=30, quiet=True
    )
    return grnbook.score(net, truth)["aupr"]


print(
    f"{cycle_score('spliced'):.2f} from mRNA, {cycle_score('protein'):.2f} from protein"
)

# %% [markdown]
# ```{solution-end}
# ```

# %%
page.check(lambda: cycle_score("protein") > cycle_score("spliced") + 0.2)

# %% [markdown]
# ```{exercise} Choose a reading for each gene
# :label: limits-choose
# Real genes differ in both transcription rate and half-life.
# Design a rule that picks mRNA or pre-mRNA for each target from the counts alone.
# What could go wrong?
# ```

# %% [markdown]
# ```{solution-start} limits-choose
# :class: dropdown
# ```
# The mean of $u$ says how noisy pre-mRNA is, and the ratio of the means, $s/u \approx \beta/\gamma$, says how late mRNA is.
# So read pre-mRNA where its mean is above some floor and that ratio is large.
# But the ratio also reflects how well each gene's pre-mRNA is captured, the right floor depends on how fast the regulators move, and weights from two readings must share one ranking.
# Any such rule needs testing on networks that played no part in choosing it.

# %% [markdown]
# ```{solution-end}
# ```
