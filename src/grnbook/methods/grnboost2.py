"""GRNBoost2: shallow boosted trees in place of GENIE3's forest."""

from typing import Literal

from grnbook.methods.problem import Floats, PerTarget, Problem, Spec
from grnbook.methods.ranks import encode
from grnbook.methods.trees import boosting_importances

_BINS = 256


def grnboost2(
    problem: Problem,
    *,
    n_trees: int = 5000,
    learning_rate: float = 0.01,
    max_features: float = 0.1,
    subsample: float = 0.9,
    max_depth: int = 3,
    window: int = 25,
    stopping: Literal["arboreto", "paired"] = "arboreto",
) -> PerTarget:
    r"""Weigh each regulator by the variance that it removes in stochastic gradient boosting.

    Each tree :math:`h` is fitted to the residuals of a random subset of the cells, and
    :math:`F \leftarrow F + \nu h`. :math:`W_{ij}` is regulator :math:`i`'s share of what the trees
    for target :math:`j` remove, times their number. Thresholds lie between 256 quantile bins.

    Parameters
    ----------
    n_trees
        The most trees per target.
    learning_rate
        The share of each tree's prediction that is kept.
    max_features
        The fraction of the candidate regulators to try at each node.
    subsample
        The fraction of the cells that each tree sees. At 1, nothing stops the boosting early.
    max_depth
        The depth of each tree.
    window
        Stop once this many trees in a row have, in sum, worsened the error on left-out cells.
    stopping
        ``arboreto`` compares the errors of successive trees, each on its own left-out cells, as
        arboreto does; sampling noise then ends the fit early. ``paired`` compares the same cells
        before and after each tree, and grows several times as many trees.

    References
    ----------
    GRNBoost2 (Moerman et al. 2019), with the settings of their package arboreto 0.1.6.
    """
    ranks = encode(problem.x, problem.regulators, bins=_BINS)

    def weights(target: int) -> Floats:
        shares, grown = boosting_importances(
            ranks,
            problem.y.column(target),
            problem.predictors(target),
            seed=int(problem.gene_seeds[target]),
            n_trees=n_trees,
            max_features=max_features,
            max_depth=max_depth,
            learning_rate=learning_rate,
            subsample=subsample,
            window=window,
            paired=stopping == "paired",
        )
        return shares * grown

    return weights


SPEC = Spec(grnboost2, takes=("layers", "forbidden"), streams=True)
