"""Cartesian genotypes, and the circuits that they encode.

Addresses run over the n inputs, their n complements, then the nodes. A genotype holds two
addresses and a gate for each node, and last the output's address. Rows are packed 64 to a word.
"""

from collections import Counter
from typing import Any, TypeAlias

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import leading_zeros
from numpy.typing import NDArray

from grnbook.methods.compiled import UNCOUNTED

Array: TypeAlias = NDArray[Any]
kernel: Any = njit(cache=True, nogil=True, error_model="numpy", forceinline=True, **UNCOUNTED)

GATES = ("and", "or", "not", "xor", "nand", "nor", "xnor")
NOT = GATES.index("not")
# Every gate is a sum modulo 2 of some of ab, a + b and 1. NOT is NAND with a for b.
TERMS = -np.array([[1, 0, 0], [1, 1, 0], [1, 0, 1], [0, 1, 0], [1, 0, 1], [1, 1, 1], [0, 1, 1]])


def pack(bits: Array) -> Array:
    """Pack a rows × columns array of bits into words × columns."""
    padded = np.pad(bits.T, [(0, 0), (0, -len(bits) % 64)])
    return np.ascontiguousarray(np.packbits(padded, axis=1)).view(np.int64).T.copy()


@kernel
def sources(genes: Array, node: int) -> tuple[int, int]:
    return genes[3 * node], genes[3 * node + (genes[3 * node + 2] != NOT)]


@kernel
def trace(genes: Array, n_literals: int, active: Array, pending: Array, most: int) -> int:
    """List the active nodes, last first, and count them, giving up at ``most + 1``."""
    count, output = 0, genes[len(genes) - 1]
    for block in range((output >> 6) + 1):
        pending[block] = 0  # one bit for each address that is still to be visited
    pending[output >> 6] = 1 << (output & 63)
    for block in range(output >> 6, -1, -1):
        while pending[block]:
            bit = 63 - leading_zeros(pending[block])  # type: ignore[call-arg]
            node = 64 * block + bit - n_literals
            if node < 0 or count > most:
                return count
            pending[block] ^= 1 << bit
            active[count] = node
            count += 1
            for address in sources(genes, node):
                pending[address >> 6] |= 1 << (address & 63)
    return count


@kernel
def fire(genes: Array, node: int, values: Array) -> int:
    first, second = sources(genes, node)
    a, b, gate = values[first], values[second], genes[3 * node + 2]
    return (a & b & TERMS[gate, 0]) ^ ((a ^ b) & TERMS[gate, 1]) ^ TERMS[gate, 2]


@kernel
def output_word(genes: Array, n_literals: int, active: Array, values: Array) -> int:
    """Simulate the active nodes on one word of rows, whose literals start ``values``."""
    for k in range(len(active) - 1, -1, -1):
        values[n_literals + active[k]] = fire(genes, active[k], values)
    return values[genes[len(genes) - 1]]


def active_nodes(genes: Array, n_inputs: int) -> Array:
    """Return the nodes that reach the output, ascending."""
    active, pending = np.empty((2, len(genes) + n_inputs), dtype=np.int64)
    return active[: trace(genes, 2 * n_inputs, active, pending, len(genes))][::-1]


def addresses_read(genes: Array, n_inputs: int) -> Counter[int]:
    """Count how often the output and the active nodes read each address."""
    nodes = genes[:-1].reshape(-1, 3)[active_nodes(genes, n_inputs)]
    return Counter(np.r_[genes[-1], nodes[:, 0], nodes[nodes[:, 2] != NOT, 1]].tolist())


def formula(genes: Array, names: list[str]) -> str:
    """Write the active circuit as text, naming any gate that is read more than once."""
    text = dict(enumerate(names + [f"(not {name})" for name in names]))
    reads, shared = addresses_read(genes, len(names)), list[str]()
    for node in active_nodes(genes, len(names)):
        (a, b, gate), address = genes[3 * node : 3 * node + 3], 2 * len(names) + node
        text[address] = f"not {text[a]}" if gate == NOT else f"{text[a]} {GATES[gate]} {text[b]}"
        if reads[address] > 1:
            shared.append(f"[{len(shared) + 1}] = {text[address]}")
        text[address] = f"[{len(shared)}]" if reads[address] > 1 else f"({text[address]})"
    whole = text[genes[-1]][1:-1] if genes[-1] >= len(names) else text[genes[-1]]
    return f"{whole}, where {'; '.join(shared)}" if shared else whole
