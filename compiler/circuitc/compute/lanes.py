"""Sixteen numbers at once: a SIMD type for numba, and arrays laid out for it.

numba vectorises simple loops, but not a sparse row summed into a register. With this type a
kernel reads like scalar code, and LLVM maps it to whatever vector width the machine has.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16
Lanes = Any
"""Inside a kernel, one number for each lane, in single or double precision."""

_CACHE_LINE = 64
_builtin: Any = intrinsic
"""numba's annotations count the typing context among a caller's arguments."""


class _LanesType(types.Type):
    def __init__(self, dtype: Any) -> None:
        super().__init__(f"Lanes[{dtype}]")
        self.dtype = dtype

    @property
    def vector(self) -> ir.VectorType:
        return ir.VectorType(
            ir.FloatType() if self.dtype.bitwidth == 32 else ir.DoubleType(), LANES
        )


_SINGLE, _DOUBLE = _LanesType(types.float32), _LanesType(types.float64)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def _converted(context: Any, builder: Any, value: Any, kind: Any, wanted: _LanesType) -> Any:
    if kind == wanted:
        return value
    if isinstance(kind, _LanesType):
        return (builder.fpext if wanted == _DOUBLE else builder.fptrunc)(value, wanted.vector)
    number = context.cast(builder, value, kind, wanted.dtype)
    first = builder.insert_element(wanted.vector(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _widest(*kinds: Any) -> _LanesType:
    """Plain numbers take the precision of the lanes beside them."""
    return _DOUBLE if _DOUBLE in kinds else _SINGLE


def _generator(emit: Callable[..., Any], wanted: _LanesType | None = None) -> Callable[..., Any]:
    """Code that gives `emit` its operands as vectors of one precision."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind, operands = (
            wanted or _widest(*signature.args),
            zip(values, signature.args, strict=True),
        )
        return emit(builder, *(_converted(context, builder, *each, kind) for each in operands))

    return generate


def _unary(emit: Callable[..., Any], kind: _LanesType | None = None) -> Any:
    return intrinsic(lambda _, x: ((kind or _widest(x))(x), _generator(emit, kind)))


def _binary(emit: Callable[..., Any]) -> Any:
    return intrinsic(lambda _, a, b: (_widest(a, b)(a, b), _generator(emit)))


def _define(instruction: str, *symbols: Any) -> None:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        return getattr(builder, instruction)(a, b, flags=["contract"])

    def result(a: Any, b: Any) -> _LanesType | None:
        return _widest(a, b) if {a, b} & {_SINGLE, _DOUBLE} else None

    for symbol in symbols:
        type_callable(symbol)(lambda context: result)
        for pair in ((_LanesType,) * 2, (_LanesType, types.Number), (types.Number, _LanesType)):
            lower_builtin(symbol, *pair)(_generator(emit))


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub, operator.isub)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv)


def _llvm(builder: Any, name: str, result: Any, *operands: Any, **flags: Any) -> Any:
    """Call one of LLVM's own functions, whose last operand is a vector."""
    bits = 32 if operands[-1].type.element == ir.FloatType() else 64
    kind = ir.FunctionType(result, [operand.type for operand in operands])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f{bits}")
    return builder.call(function, operands, **flags)


def _integers(number: int) -> Any:
    return _INTEGERS([number] * LANES)


def _power_of_two(builder: Any, whole: Any) -> Any:
    biased = builder.add(builder.fptosi(whole, _INTEGERS), _integers(127))
    return builder.bitcast(builder.shl(biased, _integers(23)), whole.type)


def _nearest_log2(builder: Any, x: Any) -> Any:
    over_root_half = builder.sub(builder.bitcast(x, _INTEGERS), _integers(0x3F3504F3))
    return builder.sitofp(builder.ashr(over_root_half, _integers(23)), x.type)


single = _unary(lambda builder, x: x, _SINGLE)
"""Lanes in single precision; a plain number goes to every lane."""
power_of_two = _unary(_power_of_two, _SINGLE)
"""Of whole numbers from -126 to 127."""
nearest_log2 = _unary(_nearest_log2, _SINGLE)
"""Of positive numbers."""
rint = _unary(lambda builder, x: _llvm(builder, "rint", x.type, x))
sqrt = _unary(lambda builder, x: _llvm(builder, "sqrt", x.type, x))
magnitude = _unary(lambda builder, x: _llvm(builder, "fabs", x.type, x))
least = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
most = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))


@_builtin
def if_negative(typing: Any, test: Any, then: Any, otherwise: Any) -> Any:
    """NaN is not negative."""

    def emit(builder: Any, test: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", test, test.type(None)), then, otherwise)

    return _widest(test, then, otherwise)(test, then, otherwise), _generator(emit)


@_builtin
def total(typing: Any, lanes: Any) -> Any:
    """The sum over the lanes."""

    def emit(builder: Any, x: Any) -> Any:
        number = x.type.element
        return _llvm(builder, "vector.reduce.fadd", number, number(0), x, fastmath=["reassoc"])

    return lanes.dtype(lanes), _generator(emit)


def _row(context: Any, builder: Any, signature: Any, values: Any) -> tuple[Any, _LanesType]:
    array, kind = signature.args[0], _LanesType(signature.args[0].dtype)
    data = context.make_array(array)(context, builder, values[0]).data
    row = context.cast(builder, values[1], signature.args[1], types.intp)
    rows = builder.bitcast(data, kind.vector.as_pointer())
    return builder.gep(rows, [row], source_etype=kind.vector), kind


@_builtin
def load(typing: Any, array: Any, row: Any) -> Any:
    """One row of an array whose last axis is lanes, counting through all its other axes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, kind = _row(context, builder, signature, values)
        return builder.load(address, align=4, typ=kind.vector)

    return (_LanesType(array.dtype)(array, row), generate) if array.layout == "C" else None


def _writer(adds: bool) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address, kind = _row(context, builder, signature, values)
        value = _converted(context, builder, values[2], signature.args[2], kind)
        if adds:
            before = builder.load(address, align=4, typ=kind.vector)
            value = builder.fadd(before, value, flags=["contract"])
        builder.store(value, address, align=4)

    return intrinsic(
        lambda _, array, row, value: (
            (types.void(array, row, value), generate) if array.layout == "C" else None
        )
    )


store, accumulate = _writer(adds=False), _writer(adds=True)


def empty(*rows: int, dtype: Any = np.float32) -> np.ndarray:
    """Rows of lanes that start on cache lines, which a plain array's would straddle."""
    size = np.dtype(dtype).itemsize * LANES
    for count in rows:
        size *= count
    raw = np.empty(size + _CACHE_LINE, np.uint8)
    skip = -raw.__array_interface__["data"][0] % _CACHE_LINE
    return raw[skip : skip + size].view(dtype).reshape(*rows, LANES)


def zeros(*rows: int, dtype: Any = np.float32) -> np.ndarray:
    array = empty(*rows, dtype=dtype)
    array.fill(0)
    return array


def blocks(count: int) -> np.ndarray:
    """[block, lane]: row numbers. The last block repeats the last row to fill its lanes."""
    return np.minimum(np.arange(-(-count // LANES) * LANES), count - 1).reshape(-1, LANES)


def in_blocks(rows: np.ndarray) -> np.ndarray:
    """From [row, ...] to [block, ..., lane]."""
    return np.ascontiguousarray(np.moveaxis(rows[blocks(len(rows))], 1, -1))


def from_blocks(array: np.ndarray, count: int) -> np.ndarray:
    """The inverse of `in_blocks`."""
    return np.moveaxis(array, -1, 1).reshape(len(array) * LANES, *array.shape[1:-1])[:count]


def row_starts(rows: np.ndarray, count: int) -> np.ndarray:
    """Where each row of a compressed matrix starts, from its entries' rows in order."""
    return np.searchsorted(rows, np.arange(count + 1)).astype(np.uint32)
