"""The (1+λ) search for a circuit that fits a truth table, and its mutation operators."""

from typing import Any, NamedTuple

import numpy as np

from grnbook.methods.circuits import GATES, NOT, Array, fire, kernel, output_word, pack, trace
from grnbook.methods.compiled import popcount, splitmix
from grnbook.methods.truth_tables import DONT_CARE

POINT, SAM, SOMO = range(3)


class Strategy(NamedTuple):
    """How to search. The first phase fits the table; the second, by SAM, removes gates."""

    operator: int = SOMO
    offspring: int = 1
    second_offspring: int = 4  # 0 for no second phase
    empty_start: bool = True  # begin with the output on a literal
    restart: int = 0  # evaluations without a fit before starting afresh; 0 for never
    p_q: float = 1.0
    p_f: float = 0.0
    mutation_rate: float = 0.05
    nodes: int = 100
    evaluations: int = 100_000
    shortcut: bool = True  # see `settle`


class Result(NamedTuple):
    genes: Array
    errors: int
    gates: int
    first_evaluations: int  # when the first phase ended
    first_gates: int
    evaluations: int  # offspring really made and judged


class Workspace(NamedTuple):
    """A packed table, and every array that a search writes to."""

    n_literals: int
    values: Array  # words × addresses, followed by the constants 0 and 1
    wanted: Array  # words × (output, whether it is specified)
    choices: Array  # how many values each gene can take
    live: Array  # whether each of the parent's genes is active
    active: Array
    scratch: Array
    state: Array  # of the random generator


def workspace(states: Array, outputs: Array, nodes: int, seed: int) -> Workspace:
    n, literals = 2 * states.shape[1], pack(np.hstack([states, ~states]))
    values = np.hstack([literals, np.tile([0] * nodes + [0, -1], (len(literals), 1))])
    wanted = pack(np.column_stack([outputs == 1, outputs != DONT_CARE]))
    choices = np.repeat(np.arange(n, n + nodes + 1), 3)[:-2]
    choices[2::3] = len(GATES)
    live, (active, scratch) = np.zeros(len(choices), bool), np.zeros((2, n + nodes), np.int64)
    state = np.array([seed], dtype=np.uint64).view(np.int64)
    return Workspace(n, values, wanted, choices, live, active, scratch, state)


def evolve(states: Array, outputs: Array, strategy: Strategy, seed: int = 0) -> Result:
    """Search for a circuit from ``states`` (rows × inputs) to ``outputs`` (0, 1 or -1: any)."""
    space = workspace(states, outputs, strategy.nodes, seed)
    parent, child, best = np.zeros((3, len(space.choices)), dtype=np.int32)
    return Result(parent, *search(parent, child, best, space, strategy))


@kernel
def three_draws(state: Array) -> tuple[Any, Any, Any]:
    """Cut one word of SplitMix64 into three whole numbers below 2²¹."""
    z = splitmix(state)
    word = np.int64(z ^ (z >> np.uint64(31)))
    return word & 0x1FFFFF, word >> 21 & 0x1FFFFF, word >> 42 & 0x1FFFFF


@kernel
def draw(state: Array, below: int) -> int:
    return three_draws(state)[0] * below >> 21


@kernel
def chance(state: Array, p: float) -> bool:
    return p > 0 and three_draws(state)[0] < p * 2**21


@kernel
def change(genes: Array, gene: int, choices: Array, state: Array) -> None:
    value = draw(state, choices[gene] - 1)
    genes[gene] = value + (value >= genes[gene])


@kernel
def copy(source: Array, to: Array) -> None:
    for gene in range(len(source)):
        to[gene] = source[gene]


@kernel
def adopt(parent: Array, w: Workspace) -> int:
    """Mark the parent's active genes, and return its number of gates."""
    gates = trace(parent, w.n_literals, w.active, w.scratch, len(parent))
    for gene in range(len(parent)):
        w.live[gene] = False
    w.live[-1] = True
    for node in w.active[:gates]:
        w.live[3 * node] = w.live[3 * node + 2] = True
        w.live[3 * node + 1] = parent[3 * node + 2] != NOT
    return gates


@kernel
def point_mutation(genes: Array, w: Workspace, rate: float) -> None:
    """Change a fraction ``rate`` of the genes, drawn with replacement."""
    for _ in range(max(1, int(rate * len(genes) + 0.5))):
        change(genes, draw(w.state, len(genes)), w.choices, w.state)


@kernel
def single_active_mutation(genes: Array, w: Workspace) -> None:
    """Change genes until one was active. The output is drawn as often as a whole node."""
    while True:
        gene = min(draw(w.state, len(genes) + 2), len(genes) - 1)
        change(genes, gene, w.choices, w.state)
        if w.live[gene]:
            return


@kernel
def best_source(genes: Array, gene: int, w: Workspace) -> int:
    """Return the lowest address that, read by connection ``gene``, leaves the fewest errors."""
    n, n_sources, misses = w.n_literals, w.choices[gene], w.scratch
    active = w.active[: trace(genes, n, w.active, w.scratch, len(genes))]
    for address in range(n_sources):
        misses[address] = 0
    for word in range(len(w.values)):
        values = w.values[word]
        for node in range(n_sources - n):
            values[n + node] = fire(genes, node, values)
        genes[gene] = len(values) - 2
        if_zero = output_word(genes, n, active, values)
        genes[gene] = len(values) - 1
        matters = (if_zero ^ output_word(genes, n, active, values)) & w.wanted[word, 1]
        required = if_zero ^ w.wanted[word, 0]
        for address in range(n_sources):
            misses[address] += popcount((values[address] ^ required) & matters)
    best = misses[0] << 32
    for address in range(n_sources):
        best = min(best, misses[address] << 32 | address)
    return best & 0xFFFFFFFF


@kernel
def semantic_mutation(genes: Array, w: Workspace, p_q: float, p_f: float) -> None:
    """Refresh the inactive nodes, then give one active connection its best source."""
    gates = trace(genes, w.n_literals, w.active, w.scratch, len(genes))
    pick = draw(w.state, gates + 1)
    gene = 3 * w.active[pick] if pick < gates else len(genes) - 1
    for first in range(0, len(genes) - 1, 3):
        a, b, coin = three_draws(w.state)
        redraw = (coin < p_q * 2**21) & (not w.live[first])
        # Masks, because a branch here would often be mispredicted.
        genes[first] ^= -int(redraw) & (genes[first] ^ a * w.choices[first] >> 21)
        genes[first + 1] ^= -int(redraw) & (genes[first + 1] ^ b * w.choices[first] >> 21)
        if chance(w.state, p_f) and redraw:
            change(genes, first + 2, w.choices, w.state)
    if pick < gates:
        if chance(w.state, p_f):
            change(genes, gene + 2, w.choices, w.state)
        gene += draw(w.state, 1 if genes[gene + 2] == NOT else 2)
    genes[gene] = best_source(genes, gene, w)


@kernel
def count_errors(genes: Array, w: Workspace, most_gates: int, most_errors: int) -> int:
    """Count the rows missed, or return more than ``most_errors`` once either limit is passed."""
    gates = trace(genes, w.n_literals, w.active, w.scratch, most_gates)
    errors = 0 if gates <= most_gates else most_errors + 1
    for word in range(len(w.values)):
        if errors <= most_errors:
            output = output_word(genes, w.n_literals, w.active[:gates], w.values[word])
            errors += popcount((output ^ w.wanted[word, 0]) & w.wanted[word, 1])
    return errors


@kernel
def settle(genes: Array, w: Workspace, offspring: int, generations: int) -> None:
    """Draw where a bare literal that fits would stand after more generations of the second phase.

    Only another fitting literal can replace it, so this is a symmetric random walk among those,
    whose law is known.
    """
    start, others = genes[-1], 0
    for literal in range(w.n_literals):
        misses = 0
        for word in range(len(w.values)):
            misses |= (w.values[word, literal] ^ w.wanted[word, 0]) & w.wanted[word, 1]
        w.active[others] = literal
        others += misses == 0 and literal != start
    if others:
        move = 1 - (1 - others / (w.choices[-1] - 1)) ** offspring
        memory = (1 - move * (others + 1) / others) ** generations
        if chance(w.state, (1 - memory) * others / (others + 1)):
            genes[-1] = w.active[draw(w.state, others)]


@kernel
def search(parent: Array, child: Array, best: Array, w: Workspace, s: Strategy) -> tuple[int, ...]:
    spent = errors = gates = first_spent = first_gates = 0
    fresh, fitted, next_restart = True, False, s.restart
    while True:
        operator, offspring = (SAM, s.second_offspring) if fitted else (s.operator, s.offspring)
        if not fresh and (offspring == 0 or spent + offspring > s.evaluations):
            break
        if fitted and gates == 0 and s.shortcut:
            settle(parent, w, offspring, (s.evaluations - spent) // offspring)
            break
        if not fitted and 0 < next_restart <= spent:
            fresh, next_restart = True, spent + s.restart
        # Offspring are exchangeable, so the first of the best is also a uniform choice among them.
        bar, improved = 64 * len(w.values) if fresh else errors, False
        for _ in range(offspring + fresh):
            copy(parent, child)
            if fresh:
                for gene in range(len(child)):
                    child[gene] = draw(w.state, w.choices[gene])
                child[-1] = draw(w.state, w.n_literals) if s.empty_start else child[-1]
            elif operator == SAM:
                single_active_mutation(child, w)
            elif operator == SOMO:
                semantic_mutation(child, w, s.p_q, s.p_f)
            else:
                point_mutation(child, w, s.mutation_rate)
            missed = count_errors(child, w, gates if fitted else s.nodes, bar)
            if missed <= bar:
                copy(child, best)
                errors, bar, improved = missed, missed - 1, True
        spent += 0 if fresh else offspring  # a starting population is free
        if improved:
            copy(best, parent)
            gates = adopt(parent, w)
        if not fitted:
            first_spent, first_gates = spent, gates
        fresh, fitted = False, errors == 0
    return errors, gates, first_spent, first_gates, spent
