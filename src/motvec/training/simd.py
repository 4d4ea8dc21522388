"""Operations on matrix rows for compiled code. The only module that knows about LLVM.

A row's width is part of its matrix's type, so each operation is unrolled over vectors of 16
floats, which LLVM splits on narrower machines. Those that take many rows work a tile of columns
at a time, and keep the tile in registers while they pass over the rows.

In the signatures, `rows` is an array of int32 and `weights` one of float32, and the first
`count` entries of each are used.
"""

from collections.abc import Callable, Iterator
from math import ceil
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numpy.typing import NDArray

LANES = 16
LINE_BYTES = 64  # a cache line, and one vector

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INT = ir.IntType(32)
_FUSE = ("contract",)  # lets a multiplication and an addition become one instruction

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


def as_rows(matrix: NDArray[np.float32]) -> NDArray[np.void]:
    """View an aligned, padded matrix as one record a row, which puts its width in its type."""
    if matrix.ctypes.data % LINE_BYTES or matrix.shape[1] % LANES:
        raise ValueError("rows must start and end on cache lines")
    return matrix.view([("values", np.float32, matrix.shape[1:])])[:, 0]


class _Code:
    """Writes the instructions of one call. Arrays are named by their place among its arguments."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self._context, self._builder = context, builder
        self._types, self._args = signature.args, args
        self.vectors = range(signature.args[0].dtype.size // LINE_BYTES)

    def tiles(self) -> Iterator[range]:
        has_avx512 = "+avx512f" in self._context.codegen().magic_tuple()[2]
        most = 28 if has_avx512 else 7  # of 32 registers of a vector, or 16 of half a vector
        size = ceil(len(self.vectors) / ceil(len(self.vectors) / most))  # tiles of like size
        return (self.vectors[start : start + size] for start in self.vectors[::size])

    def row(self, matrix: int, index: Any) -> list[Any]:
        """The address of each vector of a row."""
        first = self._builder.bitcast(self._address(matrix, index), _VECTOR.as_pointer())
        return [self._builder.gep(first, [_INT(vector)]) for vector in self.vectors]

    def entry(self, array: int, index: Any) -> Any:
        return self._builder.load(self._address(array, index))

    def load(self, address: Any) -> Any:
        return self._builder.load(address, align=LINE_BYTES)

    def store(self, vector: Any, address: Any) -> None:
        self._builder.store(vector, address, align=LINE_BYTES)

    def multiply_add(self, a: Any, b: Any, c: Any) -> Any:
        return self._builder.fadd(self._builder.fmul(a, b, flags=_FUSE), c, flags=_FUSE)

    def spread(self, number: Any) -> Any:
        first = self._builder.insert_element(_VECTOR(ir.Undefined), number, _INT(0))
        return self._shuffle(first, [0] * LANES)

    def total(self, vector: Any) -> Any:
        while (half := vector.type.count // 2) > 0:
            low = self._shuffle(vector, list(range(half)))
            vector = self._builder.fadd(low, self._shuffle(vector, list(range(half, 2 * half))))
        return self._builder.extract_element(vector, _INT(0))

    def _shuffle(self, vector: Any, lanes: list[int]) -> Any:
        return self._builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(lanes))(lanes))

    def _address(self, array: int, index: Any) -> Any:
        view = self._context.make_array(self._types[array])
        return self._builder.gep(
            view(self._context, self._builder, self._args[array]).data, [index]
        )


@intrinsic
def gather(_: Any, into: Any, at: Any, matrix: Any, rows: Any, weights: Any, count: Any) -> Any:
    """into[at] = sum(weights[k] * matrix[rows[k]])"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        code = _Code(context, builder, signature, args)
        result = code.row(0, args[1])
        for tile in code.tiles():
            sums = {v: cgutils.alloca_once_value(builder, _VECTOR(None)) for v in tile}
            with cgutils.for_range(builder, args[5]) as loop:
                row = code.row(2, code.entry(3, loop.index))
                weight = code.spread(code.entry(4, loop.index))
                for v, total in sums.items():
                    more = code.multiply_add(weight, code.load(row[v]), builder.load(total))
                    builder.store(more, total)
            for v, total in sums.items():
                code.store(builder.load(total), result[v])

    return types.void(into, types.intp, matrix, rows, weights, types.intp), emit


@intrinsic
def scatter(_: Any, source: Any, at: Any, matrix: Any, rows: Any, weights: Any, count: Any) -> Any:
    """matrix[rows[k]] += weights[k] * source[at]"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        code = _Code(context, builder, signature, args)
        given = code.row(0, args[1])
        for tile in code.tiles():
            held = {v: code.load(given[v]) for v in tile}
            with cgutils.for_range(builder, args[5]) as loop:
                row = code.row(2, code.entry(3, loop.index))
                weight = code.spread(code.entry(4, loop.index))
                for v, vector in held.items():
                    code.store(code.multiply_add(weight, vector, code.load(row[v])), row[v])

    return types.void(source, types.intp, matrix, rows, weights, types.intp), emit


@intrinsic
def dot(_: Any, left: Any, at: Any, right: Any, index: Any) -> Any:
    """left[at] · right[index]"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code = _Code(context, builder, signature, args)
        a, b = code.row(0, args[1]), code.row(2, args[3])
        sums = [_VECTOR(None)] * 2  # two chains, so that an addition need not wait for the last
        for v in code.vectors:
            sums[v % 2] = code.multiply_add(code.load(a[v]), code.load(b[v]), sums[v % 2])
        return code.total(builder.fadd(*sums))

    return types.float32(left, types.intp, right, types.intp), emit


@intrinsic
def settle(_: Any, matrix: Any, shared: Any, own: Any, before: Any) -> Any:
    """All three rows become matrix[shared] + (matrix[own] - matrix[before])."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        code = _Code(context, builder, signature, args)
        for addresses in zip(*(code.row(0, index) for index in args[1:]), strict=True):
            base, now, then = map(code.load, addresses)
            total = builder.fadd(base, builder.fsub(now, then))
            for address in addresses:
                code.store(total, address)

    return types.void(matrix, types.intp, types.intp, types.intp), emit


@intrinsic
def prefetch(_: Any, matrix: Any, index: Any) -> Any:
    """Start bringing a row into the cache."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_writing, locality, is_data = _INT(0), _INT(3), _INT(1)
        for address in _Code(context, builder, signature, args).row(0, args[1]):
            byte = builder.bitcast(address, cgutils.voidptr_t)
            builder.call(fetch, [byte, for_writing, locality, is_data])

    return types.void(matrix, types.intp), emit
