"""Whole matrix rows as single values in Numba code. The only module that knows about LLVM.

A `Row` is an array of LLVM vectors of 16 floats. Its length is part of its type, so every
operation is unrolled and, with AVX-512, a row of 300 floats stays in 19 registers. LLVM splits
the vectors on narrower machines. In a kernel, rows add, subtract and multiply by a float32.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import NDArray

LANES = 16
LINE_BYTES = 64  # a cache line, and one vector

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INT = ir.IntType(32)
_FUSE = ("contract",)  # lets a multiplication and an addition become one instruction


def as_rows(matrix: NDArray[np.float32]) -> NDArray[np.void]:
    """View an aligned, padded matrix as one record a row, which puts its width in its type."""
    if matrix.ctypes.data % LINE_BYTES or matrix.shape[1] % LANES:
        raise ValueError("rows must start and end on cache lines")
    return matrix.view([("values", np.float32, matrix.shape[1:])])[:, 0]


class Row(types.Type):  # type: ignore[misc]
    def __init__(self, vectors: int) -> None:
        self.vectors = vectors
        super().__init__(name=f"Row{vectors * LANES}")


@register_model(Row)
class _RowModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, row: Row) -> None:
        super().__init__(manager, row, ir.ArrayType(_VECTOR, row.vectors))


def _row_of(matrix: Any) -> Row:
    return Row(matrix.dtype.size // LINE_BYTES)


def _addresses(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """Where each vector of row args[1] of matrix args[0] lies."""
    count = _row_of(signature.args[0]).vectors
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    first = builder.bitcast(builder.gep(data, [args[1]]), _VECTOR.as_pointer())
    return [builder.gep(first, [_INT(offset)]) for offset in range(count)]


def _split(builder: Any, row: Any) -> list[Any]:
    return [builder.extract_value(row, place) for place in range(row.type.count)]


def _shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(lanes))(lanes))


@intrinsic
def load(_: Any, matrix: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        addresses = _addresses(context, builder, signature, args)
        return cgutils.pack_array(builder, [builder.load(at, align=LINE_BYTES) for at in addresses])

    return _row_of(matrix)(matrix, types.intp), emit


@intrinsic
def store(_: Any, matrix: Any, index: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        addresses = _addresses(context, builder, signature, args)
        for vector, at in zip(_split(builder, args[2]), addresses, strict=True):
            builder.store(vector, at, align=LINE_BYTES)

    return types.void(matrix, types.intp, row), emit


@intrinsic
def add_to(_: Any, matrix: Any, index: Any, scale: Any, row: Any) -> Any:
    """matrix[index] += scale * row, a vector at a time, so that it needs one spare register."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        addresses = _addresses(context, builder, signature, args)
        factor = _spread(builder, args[2])
        for vector, at in zip(_split(builder, args[3]), addresses, strict=True):
            change = builder.fmul(factor, vector, flags=_FUSE)
            total = builder.fadd(builder.load(at, align=LINE_BYTES), change, flags=_FUSE)
            builder.store(total, at, align=LINE_BYTES)

    return types.void(matrix, types.intp, types.float32, row), emit


@intrinsic
def prefetch(_: Any, matrix: Any, index: Any) -> Any:
    """Start bringing a row into the cache."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_writing, locality, is_data = _INT(1), _INT(3), _INT(1)
        for at in _addresses(context, builder, signature, args):
            address = builder.bitcast(at, cgutils.voidptr_t)
            builder.call(fetch, [address, for_writing, locality, is_data])

    return types.void(matrix, types.intp), emit


@intrinsic
def zeros(_: Any, matrix: Any) -> Any:
    """A row of zeros as wide as the matrix."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.get_constant_null(signature.return_type)

    return _row_of(matrix)(matrix), emit


@intrinsic
def dot(_: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pairs = zip(_split(builder, args[0]), _split(builder, args[1]), strict=True)
        products = [builder.fmul(a, b, flags=_FUSE) for a, b in pairs]
        sums = products[:2]  # two chains, so that an addition need not wait for the last
        for place, product in enumerate(products[2:]):
            sums[place % 2] = builder.fadd(sums[place % 2], product, flags=_FUSE)
        total = builder.fadd(*sums) if len(sums) == 2 else sums[0]
        while (half := total.type.count // 2) > 0:
            low = _shuffle(builder, total, list(range(half)))
            high = _shuffle(builder, total, list(range(half, 2 * half)))
            total = builder.fadd(low, high)
        return builder.extract_element(total, _INT(0))

    return types.float32(left, right), emit


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), number, _INT(0))
    return _shuffle(builder, first, [0] * LANES)


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    """Give rows an arithmetic operator, whose left side is a row or a float32."""

    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            rights = _split(builder, args[1])
            if isinstance(left, Row):
                lefts = _split(builder, args[0])
            else:
                lefts = [_spread(builder, args[0])] * len(rights)
            combine = getattr(builder, instruction)
            results = [combine(a, b, flags=_FUSE) for a, b in zip(lefts, rights, strict=True)]
            return cgutils.pack_array(builder, results)

        return right(left, right), emit

    @overload(operation, inline="always", strict=False)  # strict compares annotations
    def on_rows(left: Any, right: Any) -> Any:
        if isinstance(right, Row) and left in (right, types.float32):
            return lambda left, right: apply(left, right)
        return None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
