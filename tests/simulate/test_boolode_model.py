import itertools

import numpy as np
import pandas as pd
import pytest

from grnbook.errors import InputError
from grnbook.simulate.boolean_rules import parse
from grnbook.simulate.boolode_model import boolode, probability


@pytest.mark.parametrize(
    ("text", "function", "signs"),
    [
        ("a or b and not c", lambda a, b, c: a or b and not c, [1, 1, -1]),
        ("(not(a or b))and c", lambda a, b, c: not (a or b) and c, [-1, -1, 1]),
        ("not Nkx2-1 and not (b and not c.1)", lambda a, b, c: not a and (not b or c), [-1, -1, 1]),
    ],
)
def test_rules_mean_what_python_means(text, function, signs):
    rule, on, expected = parse(text), np.array([0.2, 0.5, 0.9]), 0
    for state in itertools.product((0, 1), repeat=3):
        assert rule.table[state] == bool(function(*state))
        expected += function(*state) * np.where(state, on, 1 - on).prod()
    assert list(rule.signs.values()) == signs
    assert probability(rule.table, list(on)) == pytest.approx(expected)


@pytest.mark.parametrize("text", ["", "A and", "(A", "A)", "A B", "A && A", "print(A)", "not"])
def test_malformed_rules_are_refused(text):
    with pytest.raises(InputError, match="Cannot read the rule"):
        boolode(rules={"A": text})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rules": {"A": "B"}}, "No rule is given for B"),
        ({"rules": "absent.txt"}, "Cannot read absent.txt"),
        ({"rules": {"A": "A and not A"}, "duration": 2}, "fall silent"),
        ({"initial": {"Z": 1}}, "check Z"),
        ({"dropout": 1.5}, "dropout"),
        ({"n_cells": 0}, "n_cells"),
    ],
)
def test_bad_models_are_explained(options, message):
    with pytest.raises(InputError, match=message):
        boolode(**{"n_cells": 20} | options)


def test_a_gene_that_stays_on_has_the_stationary_moments():
    cells = boolode(rules={"A": "A or not A"}, initial={"A": 2}, duration=2).cells
    late = cells.X[cells.obs["time"] > 0.5]
    assert late.mean() == pytest.approx(2, abs=0.03)
    assert late.var() == pytest.approx(0.01 * 2 / (1 - 0.9**2), rel=0.12)  # an AR(1) process
    assert list(cells.obs) == ["time", "pseudotime"]


def test_default_model_has_two_fates_and_dropout_takes_its_share():
    cells = boolode(n_cells=400).cells
    late = cells.to_df()[cells.obs["time"] > 5]
    first = cells.obs["pseudotime1"].notna()
    assert (first != cells.obs["pseudotime2"].notna()).all()
    assert abs(np.corrcoef(first[late.index], late["A"])[0, 1]) > 0.9
    dropped = boolode(n_cells=400, dropout=0.7).cells.X
    assert np.mean(dropped == 0) == pytest.approx(0.49, abs=0.03)
    np.testing.assert_array_equal(dropped[dropped > 0], cells.X[dropped > 0])


@pytest.mark.parametrize(("model", "duration"), [("mCAD", 5), ("VSC", 5), ("HSC", 8), ("GSD", 8)])
def test_output_lies_among_the_curated_replicates(shared_data, model, duration):
    cells, truth = boolode(
        rules=shared_data / f"boolode-models/{model}.txt",
        initial=None if model == "VSC" else shared_data / f"boolode-models/{model}_ics.txt",
        duration=duration,
        n_cells=800,
    )
    ours = cells.to_df()
    folders = [shared_data / f"beeline/{model}/{model}-2000-{k}" for k in range(1, 11)]
    reference = pd.read_csv(folders[0] / "refNetwork.csv").itertuples(index=False)
    assert set(map(tuple, truth.to_numpy())) == {(i, j, int(f"{s}1")) for i, j, s in reference}
    curated = []
    for folder in folders:
        lines = (folder / "ExpressionData.csv").read_text().splitlines()[1:]
        rows = dict(line.split(",", 1) for line in lines)
        curated.append(pd.DataFrame(np.loadtxt([rows[gene] for gene in ours], delimiter=",").T))
    for summary in (pd.DataFrame.mean, pd.DataFrame.std, pd.DataFrame.corr):
        theirs = np.array([summary(frame) for frame in curated])
        beyond = summary(ours) - np.clip(summary(ours), theirs.min(axis=0), theirs.max(axis=0))
        assert np.abs(beyond.to_numpy()).max() < 0.12
