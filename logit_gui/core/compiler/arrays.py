"""Arrays inside kernels: memory on the stack, views, and arithmetic on whole rows.

numba vectorises long loops but not short ones, such as that over ten classes. So the operations on
rows are written in vector instructions, of which a constant length keeps only those it needs.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from logit_gui.core.compiler import portable
from logit_gui.core.compiler.arithmetic import FLOAT, compile_as, instruction

_FLAG, _INDEX = ir.IntType(32), cgutils.intp_t
_WIDEST, _LINE = 8, 64


def _floats_at(target: Any, builder: Any, kind: Any, memory: Any, shape: list[Any]) -> Any:
    array, strides = target.make_array(kind)(target, builder), [cgutils.intp_t(8)]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.bitcast(memory, FLOAT.as_pointer())
    target.populate_array(array, data=data, shape=shape, strides=strides, itemsize=8, meminfo=None)
    return array._getvalue()


@instruction
def on_stack(_context: Any, length: Any) -> Any:
    """An array of a constant number of floats, which the compiler can keep in registers."""
    if not isinstance(length, types.IntegerLiteral):
        return None

    def emit(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        memory = cgutils.alloca_once(builder, ir.ArrayType(FLOAT, length.literal_value))
        memory.align = _LINE
        return _floats_at(target, builder, signature.return_type, memory, list(arguments))

    return types.float64[::1](length), emit


def aligned_zeros(rows: int, columns: int) -> Any:
    """Beginning on a cache line, since a vector that straddles two takes twice as long."""
    room = np.zeros(rows * columns + _WIDEST)
    return room[-room.ctypes.data % _LINE // 8 :][: rows * columns].reshape(rows, columns)


@instruction
def reshaped(_context: Any, array: Any, shape: Any) -> Any:
    """Unlike `reshape`, it lets the compiler see which lengths are constants."""

    def emit(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = target.make_array(array)(target, builder, arguments[0]).data
        lengths = cgutils.unpack_tuple(builder, arguments[1])
        return _floats_at(target, builder, signature.return_type, data, lengths)

    lengths = types.UniTuple(types.intp, len(shape))
    return types.Array(types.float64, len(shape), "C")(array, lengths), emit


@instruction
def prefetch(_context: Any, array: Any, row: Any) -> Any:
    """Start bringing the beginning of a row into the processor's cache."""

    def emit(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        parts = target.make_array(signature.args[0])(target, builder, arguments[0])
        offset = builder.mul(arguments[1], builder.extract_value(parts.strides, 0))
        address = builder.gep(builder.bitcast(parts.data, cgutils.voidptr_t), [offset])
        shape = ir.FunctionType(ir.VoidType(), [address.type, _FLAG, _FLAG, _FLAG])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [address, _FLAG(0), _FLAG(3), _FLAG(1)])

    return types.void(array, types.intp), emit


def _on_rows(formula: Callable[..., Any]) -> Callable[..., None]:
    """row[c] = formula(fma, a[c], b[c], row[c]) for each c. `b` may be one number.

    Neither `a` nor `b` may be shorter than the row.
    """

    @instruction
    def each(_context: Any, row: Any, a: Any, b: Any) -> Any:
        def emit(target: Any, builder: Any, signature: Any, arguments: Any) -> None:
            operands = [
                target.make_array(kind)(target, builder, value) if kind != types.float64 else value
                for kind, value in zip(signature.args, arguments, strict=True)
            ]

            def piece(start: Any, count: int) -> None:
                old, first, second = (_load(builder, each, start, count) for each in operands)
                new = formula(builder, first, second, old)
                builder.store(new, _address(builder, operands[0], start, new.type), align=8)

            length = builder.extract_value(operands[0].shape, 0)
            with cgutils.for_range(builder, builder.udiv(length, _INDEX(_WIDEST))) as loop:
                piece(builder.mul(loop.index, _INDEX(_WIDEST)), _WIDEST)
            for count in (4, 2, 1):
                with builder.if_then(
                    cgutils.is_not_null(builder, builder.and_(length, _INDEX(count)))
                ):
                    piece(builder.and_(length, _INDEX(-2 * count)), count)

        whole = all(isinstance(kind, types.Array) and kind.layout == "C" for kind in (row, a))
        return (types.void(row, a, b), emit) if whole else None

    return lambda row, a, b: each(row, a, b)


def _address(builder: Any, row: Any, start: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(row.data, [start], inbounds=True), kind.as_pointer())


def _load(builder: Any, operand: Any, start: Any, count: int) -> Any:
    kind = ir.VectorType(FLOAT, count) if count > 1 else FLOAT
    if not isinstance(operand, ir.Value):
        return builder.load(_address(builder, operand, start, kind), align=8)
    repeated = kind(ir.Undefined) if count > 1 else operand
    for place in range(count if count > 1 else 0):
        repeated = builder.insert_element(repeated, operand, _FLAG(place))
    return repeated


def _fma(builder: Any, a: Any, b: Any, c: Any) -> Any:
    name = "f64" if a.type == FLOAT else f"v{a.type.count}f64"
    shape = ir.FunctionType(a.type, [a.type] * 3)
    return builder.call(
        cgutils.get_or_insert_function(builder.module, shape, f"llvm.fma.{name}"), [a, b, c]
    )


compile_as(portable.set_product, _on_rows(lambda builder, a, b, _: builder.fmul(a, b)))
compile_as(portable.add_product, _on_rows(_fma))
compile_as(
    portable.subtract_product,
    _on_rows(lambda builder, a, b, old: _fma(builder, a, builder.fneg(b), old)),
)


# Rows of one entry are taken as one long row. Its pieces are then stored just as the next score
# loads them, which spares the processor a stall.


def _outer(on_row: Callable[..., None]) -> Callable[..., None]:
    def outer(rows: Any, column: Any, row: Any) -> None:
        if len(row) == 1:
            on_row(reshaped(rows, column.shape), column, row[0])
        else:
            for j in range(len(column)):
                on_row(rows[j], row, column[j])

    return outer


def _subtract_scaled(rows: Any, others: Any, factors: Any) -> None:
    if len(factors) == 1:
        flat = (len(rows),)
        portable.subtract_product(reshaped(rows, flat), reshaped(others, flat), factors[0])
    else:
        for j in range(len(rows)):
            portable.subtract_product(rows[j], others[j], factors)


compile_as(portable.set_outer, _outer(portable.set_product))
compile_as(portable.add_outer, _outer(portable.add_product))
compile_as(portable.subtract_scaled, _subtract_scaled)
