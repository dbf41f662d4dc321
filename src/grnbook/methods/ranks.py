"""Rank encoding: all that a tree needs to know about its regulators, computed once."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grnbook.methods.columns import blocks
from grnbook.methods.problem import Floats, Ints, Layer


class Ranks(NamedTuple):
    """Regulators by rank. Equal values share a rank, and the lowest value has rank 0.

    Attributes
    ----------
    codes
        Regulators × cells: each cell's rank.
    levels, starts
        Regulator by regulator, the value of each rank, scaled to [0, 1].
    """

    codes: NDArray[Any]
    levels: NDArray[np.float32]
    starts: Ints


def encode(
    x: Floats | Layer, genes: Ints | None = None, rows: Ints | None = None, bins: int | None = None
) -> Ranks:
    """Rank-encode a cells × genes matrix, or only the given columns and rows of it.

    A gene with more than ``bins`` distinct values has those above its lowest grouped by quantile.
    """
    layer = x if isinstance(x, Layer) else Layer(np.asarray(x), np.arange(x.shape[1]))
    n_cells = layer.shape[0] if rows is None else len(rows)
    genes = np.arange(layer.shape[1]) if genes is None else genes
    codes = np.empty((len(genes), n_cells), np.uint16 if n_cells <= 2**16 else np.uint32)
    levels = []
    for block in blocks(len(genes), layer.shape[0]):
        for code, column in zip(codes[block], layer.columns(genes[block]).T, strict=True):
            # Single precision, so that values which differ by rounding alone stay tied.
            values = unit_range(column if rows is None else column[rows]).astype(np.float32)
            cells = np.flatnonzero(values > 0)
            cells = cells[np.argsort(values[cells])]
            rises = np.diff(values[cells], prepend=np.float32(0)) > 0
            if bins and rises.sum() >= bins:
                rises[rises] = np.diff(np.flatnonzero(rises) * (bins - 1) // len(cells), prepend=-1)
            code[:] = 0
            code[cells] = np.cumsum(rises)
            levels.append(np.append(np.float32(0), values[cells[rises]]))
    return Ranks(codes, np.concatenate(levels), np.cumsum([0, *map(len, levels)], dtype=np.int64))


def unit_range(values: Floats) -> Floats:
    """Shift and scale to [0, 1]; a constant becomes 0."""
    shifted = values - values.min()
    return shifted / (shifted.max() or 1.0)
