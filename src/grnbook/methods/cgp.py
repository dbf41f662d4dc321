"""Boolean rules evolved by Cartesian genetic programming."""

import warnings
from typing import Any, Literal

import numpy as np
from joblib import Parallel, delayed

from grnbook.errors import ConvergenceWarning, InputError, check_range, some
from grnbook.methods.circuit_search import SAM, Result, Strategy, evolve
from grnbook.methods.circuits import addresses_read, formula
from grnbook.methods.problem import Bools, Fit, Floats, Ints, Problem, Spec
from grnbook.methods.truth_tables import DONT_CARE, bikmeans, smooth, transition_table

MIN_TIMES = 10
VARIANTS = {
    "sam": Strategy(operator=SAM, offspring=4, empty_start=False),
    "somo": Strategy(second_offspring=0),
    "somo-sam": Strategy(),
    "somo-sam-r": Strategy(restart=1000),
    "somo-sam-pq50": Strategy(p_q=0.5),
}


def cgp(
    problem: Problem,
    *,
    variant: Literal["sam", "somo", "somo-sam", "somo-sam-r", "somo-sam-pq50"] = "somo-sam",
    smoothing: float | None = None,
    zeros_missing: bool = True,
    runs: int = 5,
    evaluations: int = 100_000,
    nodes: int = 100,
    offspring: int | None = None,
    p_q: float | None = None,
    p_f: float | None = None,
) -> Fit:
    """Evolve, for each gene and trajectory, a circuit that predicts the gene's next state.

    Expression is smoothed along pseudotime, binarised, and read as a table of transitions. The
    weight of i → j is the share of runs whose circuit for j fits the table and reads i (positive)
    or its complement (negative). The trajectory with the largest absolute weight decides.
    See da Silva et al. (2021), BRACIS, pp. 264–279.

    Parameters
    ----------
    variant
        The mutation that fits the table, then the one that removes gates; "sam" does both.
        "-r" restarts after 1,000 fruitless evaluations, and "-pq50" sets ``p_q`` to 0.5.
    smoothing
        The spline's p, from 0 (a straight line) to 1 (none), for pseudotime scaled to [0, 1].
        By default it is cross-validated for each gene and trajectory.
    zeros_missing
        Whether a zero is a dropout, to be ignored, rather than a measurement.
    runs
        Independent searches for each gene and trajectory.
    evaluations
        Offspring allowed to each search.
    nodes
        Gates in a genotype.
    offspring
        Offspring a generation (λ) until the table is fitted: by default 1 for SOMO, 4 for SAM.
    p_q
        The chance that SOMO rewires an inactive node: by default 1.
    p_f
        The chance that SOMO changes the gate of a node that it touches: by default 0.
    """
    given = {"evaluations": evaluations, "nodes": nodes, "offspring": offspring}
    options = given | {"p_q": p_q, "p_f": p_f}
    check_range(0, 1, smoothing=smoothing, p_q=p_q, p_f=p_f)
    check_range(1, 10**4, runs=runs, nodes=nodes, offspring=offspring)
    check_range(1, 10**12, evaluations=evaluations)
    if variant == "sam" and (p_q, p_f) != (None, None):
        raise InputError("p_q and p_f belong to SOMO; drop them, or choose another variant.")
    changes: dict[str, Any] = {
        name: int(value) if name in given else float(value)
        for name, value in options.items()
        if value is not None
    }
    strategy = VARIANTS[variant]._replace(**changes)

    genes = np.union1d(problem.regulators, problem.targets)
    pseudotime = np.asarray(problem.pseudotime)
    paths = binary_paths(problem.x.columns(genes), pseudotime, smoothing, zeros_missing)
    inputs, names = (
        np.searchsorted(genes, problem.regulators),
        [f"{{{i}}}" for i in problem.regulators],
    )
    fit = Fit(np.zeros((len(inputs), len(problem.targets))), details={"rows": []})
    searches: list[Result] = []
    for number, bits in enumerate(paths, start=1):
        states, successors = transition_table(bits, inputs)
        outputs = successors[:, np.searchsorted(genes, problem.targets)].T
        results = Parallel(problem.n_jobs, prefer="threads")(
            delayed(repeat)(states, wanted, strategy, runs, [int(seed), number])
            for wanted, seed in zip(outputs, problem.gene_seeds[problem.targets], strict=True)
        )
        part = fit.parts[number] = np.column_stack([votes(r, len(inputs)) for r in results])
        np.copyto(fit.weights, part, where=np.abs(part) > np.abs(fit.weights))
        for target, found in zip(problem.targets.tolist(), results, strict=True):
            best = min(found, key=lambda run: (run.errors, run.gates), default=None)
            rule = formula(best.genes, names) if best and not best.errors else "no rule"
            fit.rules.setdefault(target, []).append(rule)
            searches += found
        fit.notes.extend(explain_gaps(number, problem.targets, outputs, results))
        fit.details["rows"].append(len(states))
    if not searches:
        raise InputError("No gene switches along pseudotime. Check it, or raise smoothing.")
    fit.details.update({name: [getattr(r, name) for r in searches] for name in Result._fields[1:]})
    return fit


def binary_paths(
    x: Floats, pseudotime: Floats, smoothing: float | None, zeros_missing: bool
) -> list[Bools]:
    """Return each trajectory's times × genes array of bits."""
    paths = []
    for number, times in enumerate(pseudotime.T, start=1):
        on = ~np.isnan(times)
        if (distinct := len(np.unique(times[on]))) < MIN_TIMES:
            raise InputError(
                f"Trajectory {number} has too few cells: {distinct} distinct pseudotimes, where "
                f"cgp needs {MIN_TIMES}. Leave out that column of pseudotime."
            )
        paths.append(bikmeans(smooth(times[on], x[on], smoothing, zeros_missing)[1]))
    return paths


def repeat(
    states: Bools, outputs: Ints, strategy: Strategy, runs: int, entropy: list[int]
) -> list[Result]:
    """Search ``runs`` times, or never if the table asks nothing, since anything would fit it."""
    seeds = np.random.SeedSequence(entropy).generate_state(runs, np.uint64)
    asks = (outputs != DONT_CARE).any()
    return [evolve(states, outputs, strategy, seed) for seed in seeds] if asks else []


def votes(results: list[Result], n_inputs: int) -> Floats:
    """Return the signed share of runs that fit the table and read each input."""
    counts = np.zeros(2 * n_inputs)
    for run in results:
        read = [] if run.errors else addresses_read(run.genes, n_inputs)
        counts[[address for address in read if address < 2 * n_inputs]] += 1
    plain, negated = np.split(counts / max(len(results), 1), 2)
    return np.where(plain >= negated, plain, -negated)


def explain_gaps(
    number: int, targets: Ints, outputs: Ints, results: list[list[Result]]
) -> list[str]:
    """Name the targets about which trajectory ``number`` says little or nothing, and say why."""
    unfit = np.array([bool(found) and all(run.errors for run in found) for found in results])
    if unfit.any():
        warnings.warn(
            f"cgp found no feasible circuit for {unfit.sum()} gene(s) on trajectory {number}; the "
            "network's notes name them. Allow more evaluations or more nodes.",
            ConvergenceWarning,
            stacklevel=2,
        )
    steady = ~((outputs == 0).any(axis=1) & (outputs == 1).any(axis=1))
    causes = {
        "no feasible circuit was found, so no edge": unfit,
        "the next state never varies, so any edges are arbitrary": steady,
    }
    return [
        f"On trajectory {number} {cause}, for {some(f'{{{j}}}' for j in targets[which])}."
        for cause, which in causes.items()
        if which.any()
    ]


SPEC = Spec(cgp, needs=("pseudotime",), max_genes=1000)
