"""Eight 64-bit integers at a time, for the tree kernel.

Most nodes of a tree hold a handful of cells, too few for the compiler to vectorise a loop on its
own. These operations are plain LLVM vector code, which gives the same bits on every processor.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, models, register_model

WIDTH = 8
CUT_BITS = 27
_INT = ir.IntType(64)
_INTS, _FLOATS = ir.VectorType(_INT, WIDTH), ir.VectorType(ir.DoubleType(), WIDTH)


class _Lanes(types.Type):
    pass


register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _INTS))
_LANES = _Lanes("lanes")


def _operation(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make ``emit(builder, *operands)`` callable from compiled code."""

    def define(emit: Callable[..., Any]) -> Any:
        def typed(context: Any, *kinds: Any) -> Any:
            def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
                return emit(builder, *(builder.extract_value(operands[0], i) for i in places))

            places = range(len(kinds))
            return result(types.StarArgTuple.from_types(kinds)), generate

        return intrinsic(typed)

    return define


def _vector(b: Any, numbers: list[Any]) -> Any:
    vector = _INTS(None)
    for lane, number in enumerate(numbers):
        vector = b.insert_element(vector, b.zext(number, _INT), _INT(lane))
    return vector


def _spread(b: Any, number: Any) -> Any:
    return number if number.type == _INTS else _vector(b, [number] * WIDTH)


def _pointer(context: Any, array: Any, at: Any) -> Any:
    """``array.ravel()[at:]`` with no checks. The caller must keep the contiguous array alive."""

    def generate(context: Any, b: Any, signature: Any, operands: Any) -> Any:
        return b.gep(context.make_array(array)(context, b, operands[0]).data, [operands[1]])

    return types.CPointer(array.dtype)(array, types.int64), generate


pointer: Any = intrinsic(_pointer)
lane = _operation(types.int64)(lambda b, lanes, i: b.extract_element(lanes, i))
spread = _operation(_LANES)(_spread)


@_operation(_LANES)
def load(b: Any, source: Any, at: Any) -> Any:
    """``source[at : at + WIDTH]``."""
    return b.load(b.bitcast(b.gep(source, [at]), _INTS.as_pointer()), align=8, typ=_INTS)


@_operation(_LANES)
def gather(b: Any, source: Any, index: Any, at: Any) -> Any:
    """``source[index[at : at + WIDTH]]``."""
    places = (b.load(b.gep(index, [b.add(at, _INT(lane))])) for lane in range(WIDTH))
    return _vector(b, [b.load(b.gep(source, [place])) for place in places])


@_operation(_LANES)
def add_above(b: Any, sums: Any, cuts: Any, rank: Any, value: Any) -> Any:
    """Add ``value`` to each sum whose cut is at most ``rank``."""
    above = b.icmp_signed("<=", cuts, _spread(b, rank))
    return b.select(above, b.add(sums, _spread(b, value)), sums)


@_operation(_LANES)
def keep_better(b: Any, best: Any, sums: Any, cuts: Any, total: Any, shift: Any) -> Any:
    """Score the splits that send ``sums`` out of ``total`` to the right, and keep the higher.

    A score is the floating-point number (s W - S w)² / (w (W - w)) with the cut in its last bits,
    read as an integer. The bit above the cut is set; a split with an empty side scores 0.
    """

    def unpack(packed: Any) -> list[Any]:
        response = b.lshr(packed, _spread(b, shift))
        weight = b.sub(packed, b.shl(response, _spread(b, shift)))
        return [b.sitofp(part, _FLOATS) for part in (response, weight)]

    (s, w), (s_all, w_all) = unpack(sums), unpack(_spread(b, total))
    contrast = b.fsub(b.fmul(s, w_all), b.fmul(s_all, w))
    sizes = b.fmul(w, b.fsub(w_all, w))
    gain = b.bitcast(b.fdiv(b.fmul(contrast, contrast), sizes), _INTS)
    gain = b.and_(gain, _spread(b, _INT(-2 << CUT_BITS)))
    score = b.or_(gain, b.or_(cuts, _spread(b, _INT(1 << CUT_BITS))))
    valid = b.fcmp_ordered(">", sizes, _FLOATS(None))
    return b.select(b.and_(valid, b.icmp_signed(">", score, best)), score, best)


@_operation(types.int64)
def highest(b: Any, lanes: Any) -> Any:
    name = f"llvm.vector.reduce.smax.v{WIDTH}i64"
    return b.call(get_or_insert_function(b.module, ir.FunctionType(_INT, [_INTS]), name), [lanes])
