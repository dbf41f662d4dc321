"""Working through a matrix's columns without holding them all densely."""

import numpy as np

from grnbook.methods.problem import Floats

BLOCK_VALUES = 2**24  # 128 MB of expression at a time


def blocks(n_columns: int, height: int = 1, *, width: int | None = None) -> list[slice]:
    """Cut columns into pieces of ``width``, by default as many as are small enough to hold."""
    width = width or max(1, BLOCK_VALUES // height)
    return [slice(start, start + width) for start in range(0, n_columns, width)]


def unit_columns(values: Floats) -> Floats:
    """Centre each column and scale it to length one, in place. Constant columns become zero."""
    values -= values.mean(axis=0)
    lengths = np.sqrt(np.einsum("ij,ij->j", values, values))
    values /= np.where(lengths > 0, lengths, 1)
    return values
