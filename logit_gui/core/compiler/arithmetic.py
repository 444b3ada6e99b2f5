"""Single instructions for kernels, and an exp that is the same everywhere.

The C library's exp differs between systems and between scalar and vector code, and one bit is
enough to send a chaotic run elsewhere. This one uses only operations that IEEE 754 fixes exactly,
so a lane of the rate map, a single run and a reopened lesson agree bit for bit.
"""

import math
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.compiler import Compiler
from numba.extending import intrinsic, overload

from logit_gui.core.compiler import portable

FLOAT = ir.DoubleType()
_ROUNDER = 1.5 * 2**52 + 1023  # Adding it leaves round(x) + 1023 in the low bits.
_LOG2_E = 1.4426950408889634
_LN2_HIGH, _LN2_LOW = 0.6931471805599453, 2.3190468138462996e-17
_PADE = tuple(math.comb(6, k) / math.perm(12, k) for k in range(7))

OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
"""Kernels allocate nothing, so they count no references."""


class _Helper(Compiler):  # type: ignore[misc]
    """Leaves a helper for its kernel to optimise. Optimised alone, its loops would be shaped for
    any length, and marked so that a kernel that knows the length could not unroll them."""

    def compile_extra(self, function: Any) -> Any:
        library = self.state.targetctx.codegen().create_library(function.__qualname__)
        library._optimize_final_module = lambda: None
        self.state.library = library
        return super().compile_extra(function)


INLINED = OPTIONS | {"forceinline": True, "pipeline_class": _Helper}


def instruction(typer: Callable[..., Any]) -> Any:
    return intrinsic(typer)


def _of_floats(count: int, emit: Callable[..., Any]) -> Any:
    """An instruction's signature, and what writes it."""
    signature = types.float64(*[types.float64] * count)
    return signature, lambda _target, builder, _signature, values: emit(builder, *values)


def _extreme(name: str) -> Any:
    """Promising that there is no NaN makes this one instruction."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        shape = ir.FunctionType(FLOAT, [FLOAT, FLOAT])
        function = builder.module.declare_intrinsic(name, [FLOAT], shape)
        return builder.call(function, [a, b], fastmath=("nnan", "nsz"))

    return _of_floats(2, emit)


@instruction
def _fma(_context: Any, a: Any, b: Any, c: Any) -> Any:
    return _of_floats(3, lambda builder, *values: builder.fma(*values))


@instruction
def _larger(_context: Any, a: Any, b: Any) -> Any:
    return _extreme("llvm.maxnum")


@instruction
def _smaller(_context: Any, a: Any, b: Any) -> Any:
    return _extreme("llvm.minnum")


@instruction
def _low_bits_as_exponent(_context: Any, value: Any) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        bits = builder.bitcast(value, ir.IntType(64))
        return builder.bitcast(builder.shl(bits, bits.type(52)), FLOAT)

    return _of_floats(1, emit)


@instruction
def _rarely(_context: Any, condition: Any) -> Any:
    """Makes a branch of it, which unlike a choice of values does not hold up what follows."""

    def emit(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        flag = arguments[0].type
        expect = builder.module.declare_intrinsic(
            "llvm.expect", [flag], ir.FunctionType(flag, [flag] * 2)
        )
        return builder.call(expect, [arguments[0], flag(0)])

    return types.boolean(types.boolean), emit


def _exp_parts(sign: Any, t: Any) -> tuple[Any, Any, Any]:
    """e^(sign·t) is the first, a power of two, times the second over the third."""
    # e^±t = 2ᵏ·eʳ with a small r. Beyond float64's range, 2ᵏ becomes 0 or ∞.
    if _rarely(abs(t) > 709.0):
        t = sign * _smaller(_larger(sign * t, -709.0), 710.0)
    rounded = _fma(t, sign * _LOG2_E, _ROUNDER)
    k = rounded - _ROUNDER
    r = _fma(k, -_LN2_LOW, _fma(k, -_LN2_HIGH, sign * t))
    # Padé's [6/6] approximant of eʳ.
    c, r2 = _PADE, r * r
    even = _fma(_fma(c[6], r2, c[4]), r2 * r2, _fma(c[2], r2, c[0]))
    odd = _fma(_fma(c[5], r2, c[3]), r2, c[1])
    return _low_bits_as_exponent(rounded), _fma(odd, r, even), _fma(odd, -r, even)


def _exp(t: Any) -> Any:
    power, top, bottom = _exp_parts(1.0, t)
    return power * top / bottom


def _signed_sigmoid(sign: Any, t: Any) -> Any:
    """With a single division, and no wait for the sign."""
    power, top, bottom = _exp_parts(-sign, t)
    return sign * bottom / _fma(power, top, bottom)


def compile_as(function: Callable[..., Any], twin: Callable[..., Any]) -> None:
    """Where a kernel calls the function, the twin is compiled into it."""
    overload(function, jit_options=INLINED, strict=False)(lambda *_: twin)


compile_as(portable.fma, lambda a, b, c: _fma(a, b, c))
compile_as(portable.larger, lambda a, b: _larger(a, b))
compile_as(_exp_parts, _exp_parts)
compile_as(portable.exp, _exp)
compile_as(portable.signed_sigmoid, _signed_sigmoid)
