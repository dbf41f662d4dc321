# %% [markdown]
# # mRNA or pre-mRNA?
#
# ```{admonition} Key takeaways
# - Reading each target from its pre-mRNA, and each regulator from its mRNA, improves GENIE3 on all four backbones. The gain in {term}`average precision` runs from {glue:text}`least_gain:.2f` to {glue:text}`most_gain:.2f`.
# - The gain is largest where regulators never stop moving.
# - It does not carry over to every method. Pre-mRNA is clearly better in {glue:text}`n_better` of 20 pairs of another method and a backbone, and clearly *worse* in {glue:text}`n_worse`.
# - Even with every molecule counted, the mean score is at most {glue:text}`best:.2f` for GENIE3.
# ```
#
# {doc}`kinetics` showed that pre-mRNA is the more punctual reporter of one regulator, and the noisier.
# Which effect wins when a method must pick that regulator from among many?
# This chapter runs the central experiment of {cite:t}`xue2023`, their Figs. 3A, 3B, S2, S3D and S3E.
#
# You need {doc}`simulating`, {doc}`../foundations/scoring` and the idea of {doc}`GENIE3 <../covariance/genie3_steps>`.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

import grnbook
from grnbook import page, plots
from grnbook.experiments import experiment, grid, interval

# %% [markdown]
# ## One target, two readings
#
# Take a target in the cycle backbone, and plot it against the mRNA of the TF that truly activates it.

# %% tags=["hide-input"]
cells, truth = grnbook.simulate.dyngen(backbone="cycle", seed=0)
activated = truth[truth["target"].str.startswith("Target") & (truth["sign"] > 0)]
tf, target = activated.iloc[
    cells.var.loc[activated["target"], "mrna_halflife"].argmax(), :2
]
spliced, unspliced = cells.to_df("spliced"), cells.to_df("unspliced")
traces = {"mRNA": spliced[target], "pre-mRNA": unspliced[target]}

fig, axes = plt.subplots(1, 3, figsize=(8, 2.9), width_ratios=[1.5, 1, 1])
first = (cells.obs["simulation"] == 0) & (cells.obs["time"] >= 150)
hours = cells.obs.loc[first, "time"]
axes[0].plot(hours, spliced.loc[first, tf] / spliced[tf].max(), "k", label="TF's mRNA")
for ax, (name, counts) in zip(axes[1:], traces.items(), strict=True):
    colour = plots.COLORS[name]
    axes[0].plot(
        hours,
        counts[first] / counts.max(),
        color=colour,
        lw=1,
        label=f"target's {name}",
    )
    ax.scatter(spliced[tf], counts, s=2, color=colour, alpha=0.4)
    ax.set(xlabel="TF's mRNA", ylabel=f"target's {name}")
    ax.set_title(f"r = {np.corrcoef(spliced[tf], counts)[0, 1]:.2f}")
axes[0].set(xlabel="time (h)", ylabel="count / largest count")
fig.legend(loc="outside upper center", ncols=3)
page.show(
    fig,
    "A TF and one of its targets in the cycle backbone: of the activated targets, the one with the longest-lived mRNA. Each dot is a cell.",
    "The target's pre-mRNA follows the TF with a short lag and its mRNA with a longer one. Against the TF, mRNA traces a wide loop and pre-mRNA a noisy upward band.",
)

# %% [markdown]
# A lag opens the curve into a loop: the same level of the TF goes with a low target on the way up and a high one on the way down.
# Meanwhile some *other* TF, further round the cycle, happens to be in step with the late target, and takes the credit.
# Pre-mRNA narrows the loop.
# It cannot close it, because the TF's protein still lags behind the TF's mRNA.
#
# ## The pipeline
#
# 1. Draw a network and pool five simulations.
# 2. Take $\log(1 + \text{count})$, which `grnbook.infer` does by default.
# 3. Predict every gene from the TFs' mRNA. The *reading* of that gene is its mRNA or its pre-mRNA.
# 4. Score all pairs of a TF and another gene against the truth.
#
# The regulators are always read from mRNA, as it is the nearer of the two to their protein.
# In the authors' scripts a TF's mRNA may also predict its own pre-mRNA, and that weight is then discarded; `own_predictor=True` does the same.

# %%
BACKBONES = ["linear", "cycle", "converging", "bifurcating"]
LAYERS = {"mRNA": "spliced", "pre-mRNA": "unspliced", "sum": "spliced+unspliced"}


def weights(cells, method, reading, **options):
    """Infer edges from the TFs' mRNA to every gene's `reading`."""
    tfs = cells.var_names[cells.var["is_tf"]]
    layers = {"regulator_layer": "spliced", "target_layer": LAYERS[reading]}
    net = grnbook.infer(
        cells, method, regulators=tfs, **layers, quiet=True, n_jobs=1, **options
    )
    return net.weights.abs()


def forest(cells, reading, n_trees, seed=0):
    return weights(
        cells, "genie3", reading, n_trees=n_trees, own_predictor=True, seed=seed
    )


example = {
    reading: forest(cells, reading, n_trees=50) for reading in ("mRNA", "pre-mRNA")
}

# %% tags=["hide-input"]
page.show(
    plots.curves(example, truth),
    "GENIE3 with 50 trees on one cycle network, from each reading of the targets (the pipeline of Figs. 3A and S2).",
    "Both curves for pre-mRNA lie above those for mRNA, and all start below chance.",
)

# %% [markdown]
# Pre-mRNA is well ahead, but look at the left of the curves: under both readings the *most* confident edges are false.
# {doc}`limits` finds out why.
#
# ## Twenty networks a backbone
#
# One network proves little, so we draw twenty for each backbone.
# Both readings come from the same cells, which makes the comparison *paired*.
# Wilcoxon's signed-rank test then asks whether the twenty differences lean to one side of zero more than luck would allow.
# Like the paper, we grow 1,000 trees a target.
# We grow them as twenty forests of 50, so that we can also see what fewer would give.
# Two ways of combining the readings, `sum` and `averaged`, wait for a later section.

# %%
TREES = {"mRNA": 1000, "pre-mRNA": 1000, "sum": 200}


def genie3_run(seed, network, backbone):
    cells, truth = grnbook.simulate.dyngen(backbone=backbone, seed=seed)
    forests = {
        reading: [forest(cells, reading, 50, k) for k in range(trees // 50)]
        for reading, trees in TREES.items()
    }
    pairs = zip(forests["mRNA"], forests["pre-mRNA"], strict=True)
    forests["averaged"] = [(a + b) / 2 for a, b in pairs]
    rows = []
    for reading, small in forests.items():
        for size in (n for n in (1, 2, 4, 10, 20) if n <= len(small)):
            merged = sum(small[:size]) / size
            ours = grnbook.score(merged, truth)[["aupr", "random_aupr"]]
            theirs = grnbook.score(merged, truth, protocol="premrna")
            rows.append(
                {"reading": reading, "trees": 50 * size, **ours}
                | {"authors": theirs["aupr"], "random_authors": theirs["random_aupr"]}
            )
    return rows


growth = experiment(
    "premrna-dyngen-base",
    grid(network=range(20), backbone=BACKBONES),
    genie3_run,
    seed_by=("backbone", "network"),
    tolerance=0.02,
    recheck=1,
    recheck_among=lambda point: point["backbone"] == "linear",
)
base = growth[growth["trees"] == 1000]

# %% tags=["hide-input"]
READINGS = ["mRNA", "pre-mRNA"]


def paired(table, value="aupr"):
    """One row for each network and one column for each reading."""
    return table.pivot(index=["backbone", "network"], columns="reading", values=value)


def plus_minus(values, sign=""):
    mean, half = interval(values)
    return f"{mean:{sign}.3f}\xa0±\xa0{half:.3f}"


aupr, chance = paired(base), paired(base, "random_aupr")["mRNA"]
fig, axes = plt.subplots(1, 4, figsize=(8, 3.2), sharey=True)
for ax, backbone in zip(axes, BACKBONES, strict=True):
    scores = aupr.loc[backbone, READINGS]
    ax.plot(scores.T.to_numpy(), color="0.8", lw=0.6)
    for x, reading in enumerate(READINGS):
        ax.scatter(
            [x] * len(scores),
            scores[reading],
            s=12,
            color=plots.COLORS[reading],
            zorder=3,
        )
        ax.hlines(scores[reading].mean(), x - 0.25, x + 0.25, color="k", zorder=4)
    line = ax.axhline(chance[backbone].mean(), color=plots.COLORS["chance"], ls="--")
    ax.set(
        title=backbone,
        xticks=[0, 1],
        xticklabels=READINGS,
        xlim=(-0.5, 1.5),
        ylim=(0, 1),
    )
axes[0].set_ylabel("average precision")
axes[-1].legend([line], ["chance"])
page.show(
    fig,
    "GENIE3 on 20 networks a backbone, five simulations each (Fig. 3B). Lines join the two readings of a network, and bars are means.",
    "In every backbone most lines rise from mRNA to pre-mRNA, most steeply for the cycle. All scores are far below 1.",
)

# %% tags=["hide-input"]
gain = aupr["pre-mRNA"] - aupr["mRNA"]
ratio = aupr["pre-mRNA"] / aupr["mRNA"]
p_values = pd.Series({b: stats.wilcoxon(gain[b]).pvalue for b in BACKBONES})
summary = {
    b: {
        "chance": chance[b].mean(),
        **aupr.loc[b, READINGS].mean(),
        "gain": plus_minus(gain[b], "+"),
        "wins": (gain[b] > 0).sum(),
        "p": f"{p_values[b]:.0e}",
        "ratio": "{:.2f} ± {:.2f}".format(*interval(ratio[b])),
    }
    for b in BACKBONES
}
page.table(
    pd.DataFrame.from_dict(summary, orient="index"),
    "Mean average precision, the paired gain, networks won of 20, Wilcoxon's signed-rank test, and the ratio of pre-mRNA's score to mRNA's (Fig. S3E).",
    digits=3,
)
gains, ratios = gain.groupby("backbone").mean(), ratio.groupby("backbone").mean()
page.glue(
    least_gain=gains.min(),
    most_gain=gains.max(),
    best=aupr["pre-mRNA"].groupby("backbone").mean().max(),
    wins=(gain > 0).sum(),
    cycle_ratio=ratios["cycle"],
    bifurcating_ratio=ratios["bifurcating"],
)

# %% [markdown]
# Pre-mRNA wins on {glue:text}`wins` of the 80 networks.
# On the cycle it multiplies the score by {glue:text}`cycle_ratio:.2f`, from a start that is barely above chance.
# On the bifurcating backbone the factor is {glue:text}`bifurcating_ratio:.2f`.
#
# That order makes sense.
# Lag matters only while a regulator is changing, and the cycle's TFs always are.
#
# ## Does the scoring matter?
#
# Average precision is this book's way to compute {term}`AUPR`, the area under the precision–recall curve.
# The authors' scripts compute it differently, in three ways.
#
# - They keep only TFs that regulate something and genes that are regulated. That uses the truth to remove decoys.
# - They integrate precision over 101 evenly spaced thresholds, by trapezoids.
# - They mean to skip self-pairs, but skip the matrix's diagonal *by position*. In the linear backbone the first TF has no column, so the diagonal falls on the true edges between TFs.

# %% tags=["hide-input"]
authors = paired(base, "authors")
authors_gain = authors["pre-mRNA"] - authors["mRNA"]
theirs = authors[READINGS].groupby("backbone").mean()
theirs.insert(
    0, "chance", paired(base, "random_authors")["mRNA"].groupby("backbone").mean()
)
theirs["gain"] = authors_gain.groupby("backbone").apply(plus_minus, "+")
theirs["gain, book's scoring"] = gain.groupby("backbone").apply(plus_minus, "+")
page.table(
    theirs.loc[BACKBONES].rename_axis(index=None, columns=None),
    "The same inferred networks under the authors' AUPR.",
    digits=3,
)
page.glue(largest_shift=(authors - aupr)[READINGS].abs().max(axis=None))

# %% [markdown]
# A single score can move by as much as {glue:text}`largest_shift:.2f`, but the mean gains hardly change.
# From here on we use the book's scoring.
#
# ## Are there enough trees?
#
# A forest's weights are an average over its trees, so a small forest gives noisy weights and, usually, a lower score.
# Merging ever more of our small forests shows how fast that noise dies away.
# The scans of the next chapter cannot afford 1,000 trees, so we need to know.

# %% tags=["hide-input"]
by_size = growth.pivot_table("aupr", ["backbone", "reading", "network"], "trees")
lacking = -by_size.sub(by_size[1000], axis=0)
fig, axes = plt.subplots(1, 4, figsize=(8, 2.7), sharey=True)
for ax, backbone in zip(axes, BACKBONES, strict=True):
    for reading in READINGS:
        mean, half = lacking.loc[backbone, reading].apply(interval).to_numpy()
        colour = plots.COLORS[reading]
        ax.errorbar(
            by_size.columns, mean, half, fmt="o-", ms=3, c=colour, label=reading
        )
    ax.axhline(0, color=plots.COLORS["chance"], lw=0.8)
    ax.set(title=backbone, xlabel="trees", xscale="log")
    ax.set_xticks([50, 200, 1000], ["50", "200", "1,000"])
    ax.minorticks_off()
axes[0].set_ylabel("shortfall in average precision")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
page.show(
    fig,
    "How far a smaller forest falls short of 1,000 trees: means over 20 networks, with 95% intervals.",
    "On the linear and cycle backbones the curves stay near zero. On the two large ones they start at a few hundredths, higher for pre-mRNA, and roughly halve as the trees double.",
)
shortfall = lacking.groupby(["backbone", "reading"]).mean().unstack()
page.glue(
    short_500=shortfall[500][READINGS].max(axis=None),
    short_100=shortfall[100][READINGS].max(axis=None),
    gain_100=(shortfall[100, "pre-mRNA"] - shortfall[100, "mRNA"]).abs().max(),
)

# %% [markdown]
# With five TFs to choose among, even 50 trees are enough.
# On the large backbones the shortfall roughly halves each time the forest doubles.
# The last 500 trees add at most {glue:text}`short_500:.3f`, so 1,000 are plenty.
# With 100 trees a score is up to {glue:text}`short_100:.3f` too low.
# Pre-mRNA, the noisier reading, loses more, so such a forest understates its *gain* by up to {glue:text}`gain_100:.3f`.
#
# ## Five other methods
#
# The paper reports the same advantage for five more methods.
#
# | Method | Weight of an edge |
# |---|---|
# | `pearson` | the correlation of regulator and target |
# | `propr` | their proportionality: how constant the ratio of the two stays |
# | `aracne` | their mutual information, after removing the weakest edge of each triangle |
# | `pidc` | the share of their information that no third gene also supplies |
# | `tigress` | how often a sparse linear regression on half of the cells picks the regulator |
#
# It also finds that combining the two counts adds nothing, without saying how it combined them.
# We try two ways: the *sum* of the counts as the target's reading, and the *averaged* weights of the two inferred networks.

# %%
METHODS = {
    "pearson": {},
    "propr": {"pseudocount": 1.0},
    "aracne": {},
    "pidc": {},
    "tigress": {},
}


def methods_run(seed, network, backbone):
    cells, truth = grnbook.simulate.dyngen(backbone=backbone, seed=seed)
    rows = []
    for method, options in METHODS.items():
        found = {
            reading: weights(cells, method, reading, **options) for reading in LAYERS
        }
        found["averaged"] = (found["mRNA"] + found["pre-mRNA"]) / 2
        for reading, w in found.items():
            scores = grnbook.score(w, truth)[["aupr", "random_aupr"]]
            rows.append({"method": method, "reading": reading, **scores})
    return rows


others = experiment(
    "premrna-dyngen-methods",
    grid(network=range(20), backbone=BACKBONES),
    methods_run,
    seed_by=("backbone", "network"),
    tolerance=0.02,
    recheck=1,
    recheck_among=lambda point: point["backbone"] == "linear",
)

# %% tags=["hide-input"]
every = pd.concat([growth.query("trees == 200").assign(method="genie3"), others])
every = every.pivot(
    index=["method", "backbone", "network"], columns="reading", values="aupr"
)
styles = {"mRNA": "o", "pre-mRNA": "o", "sum": "x", "averaged": "+"}
names = ["genie3", *METHODS]
fig, axes = plt.subplots(1, 4, figsize=(8, 3.4), sharex=True, sharey=True)
for ax, backbone in zip(axes, BACKBONES, strict=True):
    means = every.xs(backbone, level="backbone").groupby("method").mean().loc[names]
    ax.hlines(names, means["mRNA"], means["pre-mRNA"], color="0.8")
    for reading, marker in styles.items():
        colour = plots.COLORS.get(reading, "k")
        ax.plot(
            means[reading],
            names,
            marker,
            ms=7 if marker == "o" else 4,
            c=colour,
            label=reading,
        )
    ax.axvline(
        chance[backbone].mean(), color=plots.COLORS["chance"], ls="--", label="chance"
    )
    ax.set(title=backbone, xlabel="average precision")
axes[0].invert_yaxis()
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
page.show(
    fig,
    "Six methods on the same 20 networks a backbone (Fig. S3D). Here GENIE3 has 200 trees for every reading.",
    "Pre-mRNA leads for all methods on the cycle. Elsewhere it leads for GENIE3, TIGRESS and PIDC, and trails for propr. The sum sits on top of mRNA.",
)


# %% tags=["hide-input"]
def verdicts(differences):
    """+1 or −1 where a paired test finds a difference, at 5% after correcting for all 20 tests."""
    groups = differences.loc[list(METHODS)].groupby(["method", "backbone"])
    clear = groups.apply(lambda d: stats.wilcoxon(d).pvalue) < 0.05 / 20
    return np.sign(groups.mean()) * clear


lead = every["pre-mRNA"] - every["mRNA"]
clear = verdicts(lead)
text = lead.loc[list(METHODS)].groupby(["method", "backbone"]).apply(plus_minus, "+")
page.table(
    (text + np.where(clear == 0, "", " *"))
    .unstack()
    .loc[list(METHODS), BACKBONES]
    .rename_axis(index=None, columns=None),
    "The gain from pre-mRNA. A star marks p < 0.05 in Wilcoxon's signed-rank test, after Bonferroni's correction for 20 tests.",
)
combined = {
    way: verdicts(every[way] - every["pre-mRNA"]) for way in ("sum", "averaged")
}
n_better, n_worse = (clear > 0).sum(), (clear < 0).sum()
page.glue(
    n_better=n_better,
    n_worse=n_worse,
    sum_gap=(every["sum"] - every["mRNA"])
    .groupby(["method", "backbone"])
    .mean()
    .abs()
    .max(),
    averaged_better=(combined["averaged"] > 0).sum(),
)

# %% [markdown]
# Here we part from the paper.
# On the cycle, every method gains.
# Elsewhere the methods that weigh regulators *against each other* gain most, while `pearson` and `propr` gain nothing or lose.
#
# The likely reason is the scarcity of pre-mRNA that we met in {doc}`kinetics`.
# Counting noise shrinks all of a target's correlations by one factor, which depends on how strongly that target is expressed.
# A regression still picks the best regulator for each target.
# But a correlation is ranked against those of *other* targets, so the true edges of scarce targets sink below the false edges of abundant ones.
# The second exercise tests this.
#
# The sum of the counts is mRNA in all but name: its mean score is always within {glue:text}`sum_gap:.3f` of mRNA's.
# Averaging the two networks beats pre-mRNA clearly in {glue:text}`averaged_better` of the 20 cases, mostly where pre-mRNA was no help.
#
# Notice, too, that with pre-mRNA TIGRESS, a linear method, is just behind GENIE3 on the converging backbone and ahead on the rest.
#
# ## The paper's claims


# %% tags=["hide-input"]
def listed(values, form):
    return ", ".join(f"{b} {values[b]:{form}}" for b in BACKBONES)


scores = aupr[READINGS].groupby("backbone").mean()
above_chance = scores.min(axis=1) / chance.groupby("backbone").mean()
losers = ", ".join(
    f"{method} on {backbone}" for method, backbone in clear.index[clear < 0]
)
helped = {way: (v > 0).sum() for way, v in combined.items()}
page.claims(
    "premrna",
    [
        page.Claim(
            "Figs. 3A and S2",
            "Networks can be inferred from dyngen's simulated counts, from either reading, and scored against the truth.",
            "schematics",
            "the weaker reading's score, as a multiple of chance: "
            + listed(above_chance, ".1f"),
            (above_chance > 1).all(),
        ),
        page.Claim(
            "Fig. 3B",
            "With GENIE3, pre-mRNA gives a significantly higher AUPR than mRNA on all four backbones.",
            "significant on all four, 20 networks each",
            f"gains: {listed(gains, '+.3f')}; largest p = {p_values.max():.0e}",
            (gains > 0).all() and p_values.max() < 0.05 / 4,
            "The paper does not name its test; ours is the paired signed-rank test.",
        ),
        page.Claim(
            "Fig. 3B, ceiling",
            "Even with pre-mRNA, AUPR stays far below 1.",
            "far below 1",
            listed(scores["pre-mRNA"], ".2f"),
            scores["pre-mRNA"].max() < 0.75,
        ),
        page.Claim(
            "Fig. S3D, other methods",
            "Pre-mRNA consistently beats mRNA with Pearson correlation, propr, ARACNE, PIDC and TIGRESS too.",
            "consistently better",
            f"of 20 pairs of method and backbone, clearly better in {n_better} and clearly worse in {n_worse} ({losers})",
            n_worse == 0 and n_better > 10,
            "Counting noise weakens plain measures of association. Neither the text nor the scripts give these methods' settings, and we could not see the panel, so it may cover fewer backbones.",
        ),
        page.Claim(
            "Fig. S3D, combined counts",
            "Combining pre-mRNA and mRNA counts is no better than pre-mRNA alone.",
            "no advantage",
            f"the sum is clearly better in {helped['sum']} of 20 cases and clearly worse in {(combined['sum'] < 0).sum()}",
            helped["sum"] == 0,
            "The sum behaves like mRNA, so it wins where pre-mRNA fails. The claim holds for the methods that gain from pre-mRNA. The paper does not say how it combined the counts.",
        ),
        page.Claim(
            "Fig. S3E",
            "The relative gain is largest for the cycle and smallest for the bifurcating backbone.",
            "cycle highest, bifurcating lowest",
            "mean ratios: " + listed(ratios, ".2f"),
            ratios.idxmax() == "cycle" and ratios.idxmin() == "bifurcating",
            "The cycle's lead is clear. The two large backbones are within each other's intervals.",
        ),
    ],
)

# %% [markdown]
# ## Limitations
#
# - **The counts are perfect.** Real protocols capture a small share of pre-mRNA. {doc}`real_cells` asks what survives.
# - **The TFs are known**, and at most 31 compete for a target. A real genome offers over a thousand.
# - **The other five methods run at the library's defaults**, except that `propr` adds 1 to each count, as the paper's logarithm does.
# - **We test statements, not plotted values**, which were not available to us.
#
# ## Exercises
#
# ```{exercise} Noise shrinks a correlation
# :label: readings-attenuation
# A target's count $y$ is Poisson with a mean $z$ that varies between cells, with average $\mu$ and coefficient of variation (standard deviation over average) $v$.
# Show that for any regulator $x$, $\operatorname{corr}(x, y) = \operatorname{corr}(x, z) / \sqrt{1 + 1/(\mu v^2)}$.
# Evaluate the factor for $v = 0.3$, with $\mu = 4$ and with $\mu = 120$.
# ```

# %% [markdown]
# ```{solution-start} readings-attenuation
# :class: dropdown
# ```
# The Poisson noise is uncorrelated with $x$, so the covariance is unchanged.
# The variance grows from $\mu^2 v^2$ to $\mu^2 v^2 + \mu$, and the correlation falls by the square root of their ratio.
# The factor is 0.51 for $\mu = 4$, a typical pre-mRNA, and 0.96 for $\mu = 120$, a typical mRNA.
# It is the same for every regulator of that target.

# %% [markdown]
# ```{solution-end}
# ```

# %% [markdown]
# ```{exercise} Rescue Pearson
# :label: readings-rescue
# Write `per_target(w)`, which rescales a table of weights so that this factor cancels.
# Does pre-mRNA then beat mRNA with `pearson` on converging networks?
# ```


# %%
def per_target(w): ...  # your code


# %% [markdown]
# ```{solution-start} readings-rescue
# :class: dropdown
# ```
# Divide each target's column by its largest entry.
# The table shows mean average precision over five networks, before and after.
# With the factor gone, pre-mRNA moves from behind to ahead.


# %%
def per_target(w):  # noqa: F811
    return (w / w.max()).fillna(0)


rows = []
for seed in range(5):
    sample, edges = grnbook.simulate.dyngen(backbone="converging", seed=seed)
    for reading in READINGS:
        w = weights(sample, "pearson", reading)
        before, after = (grnbook.score(v, edges)["aupr"] for v in (w, per_target(w)))
        rows.append({"reading": reading, "plain": before, "per target": after})
page.table(
    pd.DataFrame(rows).groupby("reading").mean(), "Pearson correlation, rescaled."
)

# %% [markdown]
# ```{solution-end}
# ```

# %%
page.check(
    lambda: np.allclose(
        per_target(example["mRNA"] * np.arange(1, 51)), per_target(example["mRNA"])
    )
)

# %% [markdown]
# ```{exercise} Close the loop
# :label: readings-loop
# The lag that remains lies between the TF's mRNA and its protein.
# Could the TF's *pre-mRNA* help to remove it, given only snapshots?
# ```

# %% [markdown]
# ```{solution-start} readings-loop
# :class: dropdown
# ```
# In principle, yes.
# The protein is roughly the mRNA of a few hours ago, and $\beta u - \gamma s$ says how fast that mRNA is changing.
# So one can extrapolate *backwards*: $s(t - \ell) \approx s - \ell(\beta u - \gamma s)$.
# The difficulties are that $u$ is noisy and the rates are unknown.
# {doc}`../beyond/lagged_derivation` takes this up.

# %% [markdown]
# ```{solution-end}
# ```
