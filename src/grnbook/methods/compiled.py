"""What the compiled searches for trees and for circuits share."""

from typing import Any

import numpy as np
from numba import njit
from numba.extending import intrinsic

# Kernels that allocate nothing run several times faster without reference counting.
UNCOUNTED: dict[str, Any] = {"_nrt": False}
_NO_WRAPPERS: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
inlined = njit(forceinline=True, **_NO_WRAPPERS)


def _count_ones(_: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, args: builder.ctpop(args[0])


popcount: Any = intrinsic(_count_ones)  # one machine instruction, which numba does not offer


@inlined
def splitmix(state: Any) -> Any:
    """Advance ``state[0]``, an int64, and return SplitMix64's word before its last shift."""
    state[0] -= 0x61C8864680B583EB
    z = np.uint64(state[0])
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    return (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
