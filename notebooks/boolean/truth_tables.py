# %% [markdown]
# # From cells to a truth table
#
# ```{admonition} Key takeaways
# - A Boolean network gives each gene a rule that sets its next state, on or off, from the present state of its regulators.
# - Four steps turn cells into a table of such transitions: order them, smooth them, binarise them, and pair each state with the next.
# - Thousands of cells shrink to a handful of rows, which many different rules fit perfectly.
# - The rows depend on how much you smooth, and the true rules do not fit all of them.
# ```
#
# ## Overview
#
# Biologists often describe regulation in the words of logic: *this gene is expressed if its activator is present and its repressor is not*.
# {cite:t}`dasilva2021` take such sentences literally.
# They treat a cell as a digital circuit, read the circuit's {term}`truth table` from single-cell data, and search for gates that reproduce it.
#
# This chapter makes the table, and {doc}`cgp_steps` does the search.
# You need only the operations *and*, *or* and *not*, and least squares.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from csaps import csaps

import grnbook
from grnbook import page, plots
from grnbook.methods import truth_tables as library
from grnbook.simulate.boolean_rules import parse

# %% [markdown]
# ## A cell chooses its fate
#
# A stem cell, one that has yet to specialise, expresses a gene S.
# S turns on a priming gene P, which then shuts S off.
# P starts two rival genes, A and B, each of which keeps itself on and represses the other.
# Chance decides which wins.
# If A wins, the cell expresses C and later E; if B wins, it expresses D.
# Either C or D ends the priming.
#
# In a {term}`Boolean network` the state of $n$ genes is a vector $b \in \{0, 1\}^n$, and gene $j$ has a rule $f_j$ that gives its next value:
#
# $$
# b_j' = f_j(b).
# $$ (truth-tables-rule)
#
# The rule's truth table lists its output for each of the $2^n$ states.
# Here is our story, an invented one, written as rules.

# %%
rules = {
    "S": "S and not P",
    "P": "S or (P and not (C or D))",
    "A": "(P or A) and not B",
    "B": "(P or B) and not A",
    "C": "A and not B",
    "D": "B and not A",
    "E": "C and not P",
}
cells, truth = grnbook.simulate.boolode(
    rules=rules, initial={"S": 2}, trajectories=2, seed=0
)
genes = list(rules)

# %% tags=["hide-input"]
layout = {
    "S": (0, 0),
    "P": (1, 0),
    "A": (3, 0.5),
    "B": (3, -0.5),
    "C": (1.9, 1.3),
    "D": (1.9, -1.3),
    "E": (0.6, 1.3),
}
fig, ax = plt.subplots(figsize=(6, 4))
plots.network(truth.query("regulator != target"), ax=ax, positions=layout)
page.show(
    fig,
    "The network of the seven rules. An edge runs from each gene that a rule mentions to the gene that it sets. Blue arrows activate and orange bars repress; self-regulation is not drawn.",
    "Seven genes joined by activating and repressing edges, with A and B repressing each other on the right.",
)

# %% [markdown]
# ## From rules to cells
#
# Real genes are not bits, and they do not update in step.
# The simulator, BoolODE {cite:p}`pratapa2020`, turns rules into noisy, continuous dynamics in two moves.
#
# **Soften each input.**
# A regulator with {term}`protein` level $p_i$ counts as on with probability
#
# $$
# q_i = \frac{p_i^{10}}{10^{10} + p_i^{10}},
# $$ (truth-tables-hill)
#
# a steep switch at $p_i = 10$.
#
# **Average the rule.**
# Gene $j$ is {term}`transcribed <transcription>` in proportion to the chance that its rule holds, if the inputs are independent:
#
# $$
# \bar f_j = \sum_b f_j(b) \prod_i q_i^{b_i} (1 - q_i)^{1 - b_i}.
# $$
#
# For *A and not B* that is just $q_A (1 - q_B)$.
# The gene's {term}`mRNA` $s_j$ and protein $p_j$ then follow
#
# $$
# \frac{ds_j}{dt} = 20 \bar f_j - 10 s_j, \qquad \frac{dp_j}{dt} = 10 s_j - p_j,
# $$ (truth-tables-dynamics)
#
# with noise that grows as the square root of each level.
# A gene that stays on settles at $s = 2$ and $p = 20$.
# Protein is the slow variable: it needs a time of about $\ln 2$ to cross its threshold, and that delay is the tick of the Boolean clock.
#
# Sequencing destroys the cell, so each simulated run gives one measurement, at a random time.
#
# ## Step 1: order the cells
#
# {term}`Pseudotime` places each cell along a {term}`trajectory`, from 0 to 1.
# With real data it must be estimated from expression.
# Here, as in the paper's benchmark, it is the true time, rescaled, and the trajectories are clusters of whole runs: the best case.
#
# Every later step treats each trajectory separately.
# The simulator gives each one a column of pseudotimes, blank for the cells of the other.
# We follow the one on which A wins, and round its pseudotimes to three decimals.

# %%
fate = max(
    ["pseudotime1", "pseudotime2"],
    key=lambda name: cells[cells.obs[name].notna(), "A"].X.mean(),
)
on_path = cells.obs[fate].notna().to_numpy()
pseudotime, X = cells.obs[fate].to_numpy()[on_path], cells.X[on_path]
pseudotime = np.round((pseudotime - pseudotime.min()) / np.ptp(pseudotime), 3)
page.glue(n_cells=len(X))

# %% [markdown]
# ## Step 2: smooth
#
# Average the cells that share a pseudotime $t_k$, to get one value $y_k$ for each gene.
# Leave out zeros, which may be {term}`dropouts <dropout>`.
# A *smoothing spline* is the curve $g$ that minimises
#
# $$
# \omega \sum_k \bigl(y_k - g(t_k)\bigr)^2 + (1 - \omega) \int g''(t)^2 \, dt.
# $$ (truth-tables-spline)
#
# The first term rewards fit and the second punishes bending.
# With $\omega = 0$ the result is a straight line, and with $\omega = 1$ it passes through every point.
# The library calls $\omega$ `smoothing`; note that a larger value smooths *less*.


# %%
def smooth(pseudotime, X, omega):
    times, curves = np.unique(pseudotime), []
    for values in X.T:
        y = pd.Series(values[values != 0]).groupby(pseudotime[values != 0]).mean()
        inside = times.clip(y.index[0], y.index[-1])  # never extrapolate
        curves.append(csaps(y.index, y, inside, smooth=omega))
    return times, np.column_stack(curves)


times, curves = smooth(pseudotime, X, omega=0.9999)

# %% tags=["hide-input"]
OMEGAS = [0.6, 0.99, 0.9999]
fig, axes = plt.subplots(1, 3, figsize=(8, 2.9), sharey=True, layout="constrained")
for ax, gene in zip(axes, "PBE", strict=True):
    ax.plot(
        pseudotime,
        X[:, genes.index(gene)],
        ".",
        ms=2,
        color=plots.COLORS["chance"],
        alpha=0.5,
    )
    for omega, colour in zip(OMEGAS, plots.CYCLE, strict=False):
        ax.plot(
            times,
            smooth(pseudotime, X, omega)[1][:, genes.index(gene)],
            color=colour,
            label=f"ω = {omega}",
        )
    ax.set(title=f"Gene {gene}", xlabel="pseudotime")
axes[0].set_ylabel("mRNA")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
page.show(
    fig,
    f"Three genes in the {len(X):,} cells (dots) in which A wins, with splines of three strengths.",
    "P rises and falls, B shows a brief pulse, and E rises late. The more a curve is smoothed, the less it follows the pulse.",
)

# %% [markdown]
# Look at B, the loser, which flares briefly before A puts it out.
# Strong smoothing flattens the flare and moves it earlier.
# The paper does not state its $\omega$; we return to this below.
#
# ## Step 3: binarise
#
# When is a gene on?
# It could be high *for that gene*, or high *among the genes at that moment*.
# The paper's method, Bikmeans, asks both questions.
# Each time it uses $k$-means, which assigns every value to the nearest of $k$ centres, moves each centre to the mean of its values, and repeats until nothing changes.
#
# 1. Split each gene's curve into three levels by $k$-means, and label them $r = 1, 2, 3$ from low to high.
# 2. Split the genes at each time into three levels too, labelled $v$.
# 3. Call the gene on if $rv \ge 4$, that is, if it is in the lowest level in neither sense.


# %%
def three_levels(values):
    centres = values.min() + np.ptp(values) * np.array([1, 3, 5]) / 6
    while True:
        labels = np.abs(values[:, None] - centres).argmin(axis=1)
        moved = [
            values[labels == k].mean() if k in labels else centres[k] for k in range(3)
        ]
        if np.array_equal(moved, centres):
            return labels + 1
        centres = np.array(moved)


r = np.apply_along_axis(three_levels, 0, curves)  # within each gene
v = np.apply_along_axis(three_levels, 1, curves)  # within each time
bits = r * v >= 4


# %% tags=["hide-input"]
def raster(ax, values, title, low=0):
    ax.pcolormesh(
        times,
        np.arange(len(genes)),
        values.T,
        cmap="Greys",
        vmin=low,
        vmax=1.2 * values.max(),
        rasterized=True,
    )
    ax.set(
        title=title,
        xlabel="pseudotime",
        yticks=range(len(genes)),
        yticklabels=genes,
        ylim=(len(genes) - 0.5, -0.5),
    )
    ax.grid(False)


fig, axes = plt.subplots(1, 3, figsize=(8, 2.7), sharey=True, layout="constrained")
raster(axes[0], r, "Level within the gene, r", low=1)
raster(axes[1], v, "Level within the time, v", low=1)
raster(axes[2], bits * 1, "On: rv ≥ 4")
axes[0].set_ylabel("gene")
page.show(
    fig,
    "Bikmeans on the curves with ω = 0.9999. Darker is higher; white is the lowest level, or off.",
    "Three grids of genes against pseudotime. Gene D has a dark patch in the first, but is white in the other two.",
)

# %% [markdown]
# Gene D shows why the second question helps.
# It is never really expressed on this trajectory, yet $k$-means dutifully finds three levels in a faint ripple.
# Comparison with the other genes vetoes them.
#
# ## Step 4: pair each state with the next
#
# Merge neighbouring times that have the same state, and read the resulting path as a run of {eq}`truth-tables-rule`: each state is an input, and its successor is the output.
#
# A state that occurs twice may have two successors.
# Then each gene takes the majority's value, and a tie becomes a *don't-care*, written $-1$, which any rule satisfies.
# States that never occur are don't-cares too.


# %%
def transitions(bits):
    path = bits[np.r_[True, (bits[1:] != bits[:-1]).any(axis=1)]]
    successors = {}
    for state, following in zip(path[:-1], path[1:], strict=True):
        successors.setdefault(tuple(state), []).append(following)
    share = np.array([np.mean(seen, axis=0) for seen in successors.values()])
    return np.array(list(successors)), np.where(share == 0.5, -1, share > 0.5)


states, successors = transitions(bits)


# %% tags=["hide-input"]
def spell(state):
    return (
        " ".join(
            gene + "?" * (bit < 0)
            for gene, bit in zip(genes, state.tolist(), strict=True)
            if bit
        )
        or "none"
    )


def apply_rule(gene, states):
    rule = parse(rules[gene])
    return rule.table[
        tuple(states[:, genes.index(name)].astype(int) for name in rule.signs)
    ]


by_rule = np.column_stack([apply_rule(gene, states) for gene in genes])
wrong = (by_rule != successors) & (successors >= 0)
page.glue(
    n_rows=len(states),
    n_states=2 ** len(genes),
    n_free=2 ** len(genes) - len(states),
    n_wrong=int(wrong.sum()),
    n_entries=int((successors >= 0).sum()),
)
shown = {
    "genes on": states,
    "on next, in the data": successors,
    "on next, by the true rules": by_rule,
}
page.table(
    pd.DataFrame(
        {title: map(spell, rows) for title, rows in shown.items()},
        index=pd.RangeIndex(1, len(states) + 1, name="row"),
    ),
    "The truth table of the trajectory on which A wins (ω = 0.9999), beside what the true rules predict.",
)

# %% [markdown]
# The library takes the same four steps, and lists the rows in sorted order.

# %%
library_bits = library.bikmeans(library.smooth(pseudotime, X, 0.9999)[1])
library_states, library_successors = library.transition_table(library_bits)
order = np.lexsort(states.T[::-1])
np.testing.assert_array_equal(library_states, states[order])
np.testing.assert_array_equal(library_successors, successors[order])

# %% [markdown]
# ## What the table can tell us
#
# **It is tiny.**
# Our {glue:text}`n_cells:,d` cells have become {glue:text}`n_rows:d` rows out of a possible {glue:text}`n_states:d`.
# The other {glue:text}`n_free:d` can be filled in at will, so an astronomical number of rules fit each gene perfectly.
# More cells would not help, since they would walk the same path.
# Something other than the data has to choose among the rules, and in the next chapter that is a preference for small circuits.
#
# **It is not quite true.**
# The true rules contradict {glue:text}`n_wrong:d` of its {glue:text}`n_entries:d` entries.
# Equation {eq}`truth-tables-rule` updates all genes at once, but in the data they cross their thresholds one or two at a time.
# A gene that is about to switch, and is merely slower than another, is recorded as not switching.
# And the table records mRNA, whereas the rules read protein, which lags behind it.
# A method that demands a perfect fit must therefore reject some true rules.
#
# **It depends on the smoothing.**
# Move $\omega$ and the genes switch in a different order.

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 4, figsize=(8, 2.7), sharey=True, layout="constrained")
for ax, omega in zip(axes, [*OMEGAS, None], strict=True):
    other = library.bikmeans(library.smooth(pseudotime, X, omega)[1])
    name = f"ω = {omega}" if omega else "Cross-validated"
    raster(ax, other * 1, f"{name}\n{len(transitions(other)[0])} rows")
axes[0].set_ylabel("gene")
page.show(
    fig,
    "The same cells, binarised after four kinds of smoothing. Dark is on.",
    "Four on-off grids of genes against pseudotime. With strong smoothing the early genes stay on for longer and switch in another order.",
)

# %% [markdown]
# The last panel is the library's default, which needs no knowledge of the network.
# For each gene it fits a spline to every second point, predicts the points between, and keeps the $\omega$ that predicts best.
# That gives faithful curves.
# Whether it gives good networks is a separate question, which {doc}`what_decides` answers.
#
# ## Limitations
#
# - Real pseudotime is itself inferred from expression, and its errors reorder the switches.
# - Bikmeans compares genes with one another. That suits this simulator, where every active gene has the same level, but a real gene that is always weakly expressed is always called off.
# - Treating zeros as missing discards true silence along with dropout. Pass `zeros_missing=False` to keep them.
# - Merging equal states forgets how long each lasted, so a flicker of noise counts as much as a stable phase. The final state has no successor and gives no row.
#
# ## Exercises
#
# ```{exercise} The tick of the clock
# :label: truth-tables-tick
# A silent gene is switched fully on at time 0.
# Treating its mRNA as instantaneous in {eq}`truth-tables-dynamics`, when does its protein reach the threshold 10?
# How long does a fully expressed gene take to fall below it once switched off?
# ```

# %% [markdown]
# ```{solution-start} truth-tables-tick
# :class: dropdown
# ```
# With $s = 2$, $dp/dt = 20 - p$, so $p = 20 (1 - e^{-t})$, which is 10 at $t = \ln 2$.
# With $s = 0$, $p = 20 e^{-t}$, which is also 10 at $t = \ln 2$.
# The delays are equal because the threshold lies half way between the two steady states.
# A run that lasts 8 units of time therefore holds at most about 11 ticks, however many cells we sample.

# %% [markdown]
# ```{solution-end}
# ```

# %% [markdown]
# ```{exercise} Rules with no gate
# :label: truth-tables-literals
# The simplest rules are {term}`literals <literal>`: one gene, or its negation.
# Write `fitting_literals(states, outputs)`, which counts the literals that fit every specified row.
# For which genes of our table is a literal enough?
# ```


# %%
def fitting_literals(states, outputs): ...  # your code


# %% [markdown]
# ```{solution-start} truth-tables-literals
# :class: dropdown
# ```
# Compare each column, and its negation, with the outputs.
# A gene that never switches, such as D, is predicted perfectly by itself.
# Here a literal is enough for every gene but P.


# %%
def fitting_literals(states, outputs):  # noqa: F811
    literals = np.hstack([states, ~states])[outputs >= 0]
    return int((literals == outputs[outputs >= 0, None]).all(axis=0).sum())


{
    gene: fitting_literals(states, outputs)
    for gene, outputs in zip(genes, successors.T, strict=True)
}

# %% [markdown]
# ```{solution-end}
# ```

# %%
toy = np.array([[1, 0, 1], [0, 1, 1], [1, 1, 0]], dtype=bool)
columns = np.array([[1, 0, -1], [1, 0, 1], [1, 1, 1]])
page.check(lambda: [fitting_literals(toy, column) for column in columns] == [2, 1, 0])

# %% [markdown]
# ```{exercise} A table that the truth can fit
# :label: truth-tables-asynchronous
# Suppose that genes update one at a time, in an unknown order.
# Which entries of the table are still evidence about a rule?
# Count the true rules' errors among those entries. What has the repair cost?
# ```

# %% [markdown]
# ```{solution-start} truth-tables-asynchronous
# :class: dropdown
# ```
# If a gene switches, its rule asked for the new value.
# If it does not, it may only have been slow, so that entry should be a don't-care.

# %%
switched = (successors >= 0) & (successors != states)
print(
    f"Entries in which a gene switches: {switched.sum()}. Wrong: {wrong[switched].sum()}."
)

# %% [markdown]
# The price is that no gene keeps more than a row or two, and the rule "the opposite of myself" fits them all.
# One could add the final state as a row that maps to itself, or give each entry a weight that grows with the time spent in that state.
# How best to do this is open.

# %% [markdown]
# ```{solution-end}
# ```
