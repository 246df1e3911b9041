"""Floating-point arithmetic in f16, bf16, their pairs, f32 and f64."""

import math
import zlib
from collections.abc import Callable

from . import floats
from .floats import FORMATS, Exact, Format
from .operation import Builder, Modifiers, Operation, packed, registrar

FLOAT_OPS: dict[str, Builder] = {}
instruction = registrar(FLOAT_OPS)
ROUNDINGS = ("rn", "rz", "rm", "rp")


def _periodic(function: Callable[[float], float]) -> Callable[..., Exact]:
    return lambda _, a: function(a) if math.isfinite(a) else math.nan


# Each takes the rounding mode first, which decides the sign of an exact zero sum.
EXACT: dict[str, Callable[..., Exact]] = {
    "add": lambda mode, a, b: floats.fused(a, 1.0, b, mode),
    "sub": lambda mode, a, b: floats.fused(a, 1.0, -b, mode),
    "mul": lambda _, a, b: floats.product(a, b),
    "fma": lambda mode, a, b, c: floats.fused(a, b, c, mode),
    "div": lambda _, a, b: floats.quotient(a, b),
    "rcp": lambda _, a: floats.quotient(1.0, a),
    "sqrt": lambda _, a: floats.square_root(a),
    # These come only with .approx, so a double is exact enough.
    "rsqrt": lambda _, a: floats.quotient(1.0, float(floats.square_root(a))),
    "ex2": lambda _, a: math.inf if a > 1000 else 2.0**a,
    "lg2": lambda _, a: math.log2(a) if a > 0 else -math.inf if a == 0 else math.nan,
    "sin": _periodic(math.sin),
    "cos": _periodic(math.cos),
    "tanh": lambda _, a: math.tanh(a),
}


def _error_bound(opcode: str, a: float, result: float) -> float:
    """The most that the manual lets an .approx instruction be off by. It promises no sine beyond 100 pi."""
    if opcode in ("sin", "cos"):
        return 2**-20.5 if abs(a) <= 2 * math.pi else 2**-14.7
    if opcode == "lg2":
        return 2**-22 * max(abs(result), 1)
    if opcode in ("rcp", "ex2", "div"):
        return math.ulp(result) * 2**29 * (1 if opcode == "rcp" else 2)  # f32 has 29 bits fewer than a double
    return abs(result) * {"rsqrt": 2**-22.9, "tanh": 2**-11}[opcode]


def _approximation(opcode: str, a: float, exact: Exact) -> Exact:
    """As far from the truth as is allowed, up or down by a hash of the operand. Special values are exact."""
    result = float(exact)
    if not (a and math.isfinite(a) and math.isfinite(result)) or (opcode in ("ex2", "div") and not result):
        return exact
    return result + _error_bound(opcode, a, result) * (1 if zlib.crc32(a.hex().encode()) & 1 else -1)


def format_of(kind: str) -> Format | None:
    return FORMATS.get(kind.removesuffix("x2"))


def _operation(compute: Callable[..., int], modifiers: Modifiers) -> Operation:
    (kind,) = modifiers.types
    return Operation(packed(compute) if kind.endswith("x2") else compute, [kind] * (modifiers.operand_count - 1), kind)


def _format(modifiers: Modifiers) -> Format:
    return FORMATS[modifiers.types[0].removesuffix("x2")]


@instruction(*EXACT)
def _arithmetic(opcode: str, modifiers: Modifiers) -> Operation:
    form, mode = _format(modifiers), modifiers.take(*ROUNDINGS) or "rn"
    approximate = modifiers.take("full" if opcode == "div" else "approx")
    flush = form.flush if modifiers.take("ftz") else int

    def compute(*sources: int) -> int:
        operands = [form.decode(flush(bits)) for bits in sources]
        exact = EXACT[opcode](mode, *operands)
        return flush(form.encode(_approximation(opcode, operands[0], exact) if approximate else exact, mode))

    return _operation(compute, modifiers)


@instruction("abs", "neg")
def _sign(opcode: str, modifiers: Modifiers) -> Operation:
    form = _format(modifiers)

    def compute(a: int) -> int:
        if math.isnan(form.decode(a)):
            return form.encode(math.nan)
        return a ^ form.sign if opcode == "neg" else a & ~form.sign

    return _operation(compute, modifiers)


@instruction("copysign")
def _copy_sign(_: str, modifiers: Modifiers) -> Operation:
    sign = _format(modifiers).sign
    return _operation(lambda a, b: a & sign | b & ~sign, modifiers)


@instruction("min", "max")
def _extremum(opcode: str, modifiers: Modifiers) -> Operation:
    form, keep_nan = _format(modifiers), modifiers.take("NaN")

    def compute(*sources: int) -> int:
        numbers = [bits for bits in sources if not math.isnan(form.decode(bits))]
        if not numbers or (keep_nan and len(numbers) < len(sources)):
            return form.encode(math.nan)
        numbers.sort(key=lambda bits: (form.decode(bits), not bits & form.sign))
        return numbers[0 if opcode == "min" else -1]

    return _operation(compute, modifiers)
