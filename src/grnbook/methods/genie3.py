"""GENIE3: one forest per target gene, whose importances are the edge weights."""

from typing import Literal

from grnbook.methods.problem import Floats, PerTarget, Problem, Spec
from grnbook.methods.ranks import encode
from grnbook.methods.trees import forest_importances


def genie3(
    problem: Problem,
    *,
    n_trees: int = 1000,
    forest: Literal["random", "extra"] = "random",
    max_features: float | None = None,
    own_predictor: bool = False,
) -> PerTarget:
    r"""Weigh each regulator by the variance that it removes in a forest fitted to the target.

    A split that sends :math:`m_L` cells with mean response :math:`\bar y_L` one way and the rest
    the other removes :math:`m_L m_R (\bar y_L - \bar y_R)^2 / (m_L + m_R)` from the sum of
    squares. :math:`W_{ij}` is regulator :math:`i`'s share of all that a fully grown tree for
    target :math:`j` removes, averaged over trees, so each target's weights sum to 1.

    Parameters
    ----------
    n_trees
        Trees per target.
    forest
        ``random`` finds the best threshold in a bootstrap sample of the cells; ``extra`` draws
        one threshold per regulator and uses all cells.
    max_features
        The fraction of the candidate regulators to try at each node. By default, the square root
        of their number are tried.
    own_predictor
        When regulators and targets come from different layers, let a regulator predict its own
        value in the target layer. That weight is dropped afterwards, without rescaling.

    References
    ----------
    Huynh-Thu, Irrthum, Wehenkel and Geurts (2010), PLoS ONE 5(9): e12776.
    """
    ranks = encode(problem.x, problem.regulators)
    keep_self = own_predictor and problem.x is not problem.y

    def weights(target: int) -> Floats:
        return forest_importances(
            ranks,
            problem.y.column(target),
            problem.predictors(target, keep_self=keep_self),
            seed=int(problem.gene_seeds[target]),
            n_trees=n_trees,
            forest=forest,
            max_features=max_features,
        )

    return weights


SPEC = Spec(genie3, takes=("layers", "forbidden"), streams=True)
