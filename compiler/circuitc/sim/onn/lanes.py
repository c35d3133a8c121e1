"""Sixteen images at once: a SIMD number type for numba, and threads over blocks of images.

numba vectorises simple loops, but not a sparse row summed into a register. With this type a
kernel reads like scalar code, and LLVM maps it to whatever vector width the machine has.
"""

import operator
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, overload, register_model

from circuitc.process.fastmath import vectorised

LANES = 16
Lanes = Any
"""Inside a kernel, one float32 for each image of a block."""

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_ALIGNMENT = 4 * LANES
_builtin: Any = intrinsic
"""numba's annotations count the typing context among a caller's arguments."""

Item = TypeVar("Item")
Result = TypeVar("Result")


class _LanesType(types.Type):
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _widened(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _LANES:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _lanewise(emit: Callable[..., Any]) -> Any:
    """A function of two operands, either of which may be a plain number."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = zip(values, signature.args, strict=True)
        return emit(builder, *(_widened(context, builder, *operand) for operand in operands))

    return intrinsic(lambda typing, a, b: (_LANES(a, b), generate))


def _define(symbols: tuple[Any, ...], instruction: str) -> None:
    apply = _lanewise(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"]))
    for symbol in symbols:
        overload(symbol, jit_options={"forceinline": True})(
            lambda a, b: (lambda a, b: apply(a, b)) if _LANES in (a, b) else None
        )


_define((operator.add, operator.iadd), "fadd")
_define((operator.sub, operator.isub), "fsub")
_define((operator.mul,), "fmul")
_define((operator.truediv,), "fdiv")

least = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
most = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
_first = _lanewise(lambda builder, a, b: a)


def _llvm(name: str) -> Any:
    """One of LLVM's own functions, of the first operand."""

    def call(builder: Any, a: Any, b: Any) -> Any:
        kind, symbol = ir.FunctionType(_VECTOR, [_VECTOR]), f"llvm.{name}.v{LANES}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, symbol), [a])

    return _lanewise(call)


_nearest, _root = _llvm("rint"), _llvm("sqrt")


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    row = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row], source_etype=_VECTOR)


def _is_rows(array: Any) -> bool:
    return bool(array.dtype == types.float32 and array.layout == "C")


@_builtin
def load(typing: Any, array: Any, row: Any) -> Any:
    """One row of an array whose last axis is lanes, counting through all its other axes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4, typ=_VECTOR)

    return (_LANES(array, row), generate) if _is_rows(array) else None


@_builtin
def store(typing: Any, array: Any, row: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        wide = _widened(context, builder, values[2], signature.args[2])
        builder.store(wide, _address(context, builder, signature, values), align=4)

    return (types.void(array, row, value), generate) if _is_rows(array) else None


@vectorised
def spread(number: float) -> Lanes:
    """The same number in every lane."""
    return _first(number, number)


@vectorised
def sqrt(x: Lanes) -> Lanes:
    return _root(x, x)


@vectorised
def accumulate(array: np.ndarray, row: int, value: Lanes) -> None:
    store(array, row, load(array, row) + value)


@vectorised
def tanh(x: Lanes) -> Lanes:
    """A Padé approximant, within 1e-4."""
    x = least(most(x, -4.97), 4.97)
    s = x * x
    return x * (135135 + s * (17325 + s * (378 + s))) / (135135 + s * (62370 + s * (3150 + s * 28)))


@vectorised
def cos_sin(angle: Lanes) -> tuple[Lanes, Lanes]:
    """By the series of the half angle, within 1e-4."""
    turns = angle * (0.5 / np.pi)
    half = (turns - _nearest(turns, 0)) * np.pi
    s = half * half
    sin = half * (1 - s * (1 / 6 - s * (1 / 120 - s * (1 / 5040 - s * (1 / 362880)))))
    cos = 1 - s * (1 / 2 - s * (1 / 24 - s * (1 / 720 - s * (1 / 40320))))
    return 1 - 2 * sin * sin, 2 * sin * cos


def empty(*rows: int) -> np.ndarray:
    """Rows of lanes that each fill one cache line, which a plain array's would straddle."""
    size = int(np.prod(rows)) * LANES
    raw = np.empty(size + LANES, np.float32)
    skip = -raw.ctypes.data % _ALIGNMENT // 4
    return raw[skip : skip + size].reshape(*rows, LANES)


def zeros(*rows: int) -> np.ndarray:
    array = empty(*rows)
    array.fill(0)
    return array


def row_starts(rows: np.ndarray, count: int) -> np.ndarray:
    """Where each row of a compressed matrix starts, from its entries' rows in order."""
    return np.searchsorted(rows, np.arange(count + 1)).astype(np.uint32)


def blocks(count: int) -> list[np.ndarray]:
    """The images of each block. The last block repeats the last image to fill its lanes."""
    return [np.minimum(np.arange(LANES) + at, count - 1) for at in range(0, count, LANES)]


def on_all_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """In order, so that results do not depend on the number of threads."""
    pool = ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)
