"""SIMD code for the kernels, written in plain Python. The only module that knows about LLVM.

A function marked `@traced` runs once, while the kernel that calls it is compiled. Its arguments
are symbolic, and each operation on them emits an LLVM instruction:

    @traced
    def double(matrix: Matrix, at: Value) -> None:
        row = matrix[at]
        for column in matrix.columns():
            row[column] *= 2.0

A column is a vector of 16 floats, which LLVM splits on narrower machines. A row's width is part of
its matrix's type. Loops over `columns` and `loop` stay loops in the machine code, and only a `Sum`
may carry a value from one iteration to the next. Any other loop is unrolled.
"""

import inspect
from collections.abc import Callable, Iterator
from math import ceil
from types import SimpleNamespace
from typing import Any, Self

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numpy.typing import NDArray

LANES = 16
LINE_BYTES = 64  # a cache line, and one column

_FLOAT, _INT, _INT32 = ir.FloatType(), ir.IntType(64), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, LANES)
_FUSE = ("contract",)  # lets a multiplication and an addition become one instruction


def as_rows(matrix: NDArray[np.float32]) -> NDArray[np.void]:
    """View an aligned, padded matrix as one record a row, which puts its width in its type."""
    if matrix.ctypes.data % LINE_BYTES or matrix.shape[1] % LANES:
        raise ValueError("rows must start and end on cache lines")
    return matrix.view([("values", np.float32, matrix.shape[1:])])[:, 0]


class Value:
    """An integer, a float or a column. A float that meets a column is broadcast."""

    def __init__(self, builder: Any, code: Any) -> None:
        self._builder, self._code = builder, code

    def __add__(self, other: "Value | float") -> "Value":
        return self._binary(other, "add")

    def __sub__(self, other: "Value | float") -> "Value":
        return self._binary(other, "sub")

    def __mul__(self, other: "Value | float") -> "Value":
        return self._binary(other, "mul")

    def clip(self, low: "Value", high: "Value") -> "Value":
        """For integers only."""
        code, builder = self._code, self._builder
        for sign, bound in ((">", high._code), ("<", low._code)):
            code = builder.select(builder.icmp_signed(sign, code, bound), bound, code)
        return Value(builder, code)

    def horizontal_sum(self) -> "Value":
        """The sum of a column's floats."""
        code = self._code
        while (half := code.type.count // 2) > 0:
            halves = (self._shuffle(code, range(start, start + half)) for start in (0, half))
            code = self._builder.fadd(*halves)
        return Value(self._builder, self._builder.extract_element(code, _INT32(0)))

    def _binary(self, other: "Value | float", operation: str) -> "Value":
        a = self._code
        b = other._code if isinstance(other, Value) else (_INT if a.type == _INT else _FLOAT)(other)
        if a.type == _INT:
            return Value(self._builder, getattr(self._builder, operation)(a, b))
        if a.type != b.type:
            a, b = (x if x.type == _VECTOR else self._broadcast(x) for x in (a, b))
        return Value(self._builder, getattr(self._builder, f"f{operation}")(a, b, flags=_FUSE))

    def _broadcast(self, number: Any) -> Any:
        first = self._builder.insert_element(_VECTOR(ir.Undefined), number, _INT32(0))
        return self._shuffle(first, [0] * LANES)

    def _shuffle(self, vector: Any, lanes: list[int] | range) -> Any:
        order = ir.VectorType(_INT32, len(lanes))(list(lanes))
        return self._builder.shuffle_vector(vector, vector, order)


class Sum:
    """A column that starts at zero, and stays in a register across a loop."""

    def __init__(self, builder: Any) -> None:
        self._builder = builder
        self._address = cgutils.alloca_once_value(builder, _VECTOR(None))

    def __iadd__(self, more: Value) -> Self:
        self._builder.store((self.value + more)._code, self._address)
        return self

    @property
    def value(self) -> Value:
        return Value(self._builder, self._builder.load(self._address))


class Array:
    """An array of integers or of float32. Only the latter can be written."""

    def __init__(self, builder: Any, start: Any) -> None:
        self._builder, self._start = builder, start

    def __getitem__(self, index: Value | int) -> Value:
        code = self._builder.load(self._address(index))
        is_integer = isinstance(code.type, ir.IntType)
        return Value(self._builder, self._builder.sext(code, _INT) if is_integer else code)

    def __setitem__(self, index: Value | int, value: Value) -> None:
        self._builder.store(value._code, self._address(index))

    def _address(self, index: Value | int) -> Any:
        return self._builder.gep(self._start, [_ir_of(index)])


class Row(Array):
    """An array of columns."""

    def prefetch(self, column: Value | int) -> None:
        """Prefetch a column for writing.

        After a prefetch for reading, the write would ask the other cores for the line again.
        """
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
        fetch = cgutils.get_or_insert_function(self._builder.module, kind, "llvm.prefetch.p0")
        byte = self._builder.bitcast(self._address(column), cgutils.voidptr_t)
        for_writing, locality, is_data = _INT32(1), _INT32(3), _INT32(1)
        self._builder.call(fetch, [byte, for_writing, locality, is_data])

    def if_equal(self, a: Value, b: Value, otherwise: "Row") -> "Row":
        """This row if two integers are equal, and else the other, with no branch."""
        equal = self._builder.icmp_signed("==", a._code, b._code)
        return Row(self._builder, self._builder.select(equal, self._start, otherwise._start))


class Matrix:
    """The symbolic form of an array from `as_rows`."""

    def __init__(self, builder: Any, start: Any, width: int, registers: int) -> None:
        self._builder, self._start = builder, start
        self._width, self._registers = width, registers

    def __getitem__(self, index: Value | int) -> Row:
        row = self._builder.gep(self._start, [_ir_of(index)])
        return Row(self._builder, self._builder.bitcast(row, _VECTOR.as_pointer()))

    def columns(self) -> Iterator[Value]:
        return loop(Value(self._builder, _INT(0)), self._width)

    def sum(self) -> Sum:
        return Sum(self._builder)

    def batches(self, count: int) -> Iterator[range]:
        """range(count) in even batches, each small enough for its sums to fit in registers."""
        size = ceil(count / ceil(count / self._registers))
        return (range(count)[start : start + size] for start in range(0, count, size))

    def tiles(self) -> Iterator[dict[int, Sum]]:
        """A sum for each column, a batch at a time."""
        return ({column: self.sum() for column in batch} for batch in self.batches(self._width))


def loop(start: Value, stop: Value | int) -> Iterator[Value]:
    """range(start, stop), as a loop in the machine code."""
    with cgutils.for_range_slice(start._builder, start._code, _ir_of(stop), _INT(1)) as (at, _):
        yield Value(start._builder, at)


def traced(function: Callable[..., Value | None]) -> Callable[..., Any]:
    """Make a Numba intrinsic. It returns a float if its annotation says `Value`."""
    described = inspect.signature(function)
    result = types.float32 if described.return_annotation is Value else types.void

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        given = zip(signature.args, args, strict=True)
        value = function(*(_symbolic(context, builder, kind, code) for kind, code in given))
        return value and value._code

    def declare(_: Any, *kinds: Any) -> Any:
        return result(*kinds), emit

    first = inspect.Parameter("_", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    declare.__dict__["__signature__"] = inspect.Signature([first, *described.parameters.values()])
    declare.__name__ = function.__name__
    step: Callable[..., Any] = extending.intrinsic(declare)
    return step


def _symbolic(context: Any, builder: Any, kind: Any, code: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        members = zip(kind, cgutils.unpack_tuple(builder, code), strict=True)
        items = tuple(_symbolic(context, builder, *member) for member in members)
        names = getattr(kind, "fields", None)
        return SimpleNamespace(**dict(zip(names, items, strict=True))) if names else items
    if not isinstance(kind, types.Array):
        wanted = types.int64 if isinstance(kind, types.Integer) else types.float32
        return Value(builder, context.cast(builder, code, kind, wanted))
    start = context.make_array(kind)(context, builder, code).data
    if not isinstance(kind.dtype, types.Record):
        return Array(builder, start)
    # AVX-512 has 32 registers of one column and AVX2 has 16 of half a column. A few stay free.
    registers = 28 if "+avx512f" in context.codegen().magic_tuple()[2] else 7
    return Matrix(builder, start, kind.dtype.size // LINE_BYTES, registers)


def _ir_of(index: Value | int) -> Any:
    return index._code if isinstance(index, Value) else _INT(index)
