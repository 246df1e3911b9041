"""What kernels seldom have: integers of any width, scalable vectors of any shape, rounding modes, rare ops, and masks
and sums of such types that are carried through loops."""

from __future__ import annotations

import math
from collections.abc import Callable

from ..ir import Type, Value
from ..kernel import Kernel
from ..ops import arith, move, reduce
from ..scalars import FLOATS, I1, I4, I8, I16, I32, I64, INTEGER_KINDS, Element, integer
from ..steps import comparison, mask, repeat, shape

INTEGERS = [integer(bits) for bits in (1, 2, 3, 4, 4, 7, 8, 8, 8, 12, 16, 16, 24, 32, 32, 32, 33, 53, 64, 64)]
MOST_LANES = 96
DIVISIONS = ["divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi"]
CLAMPS = [(-128, 127), (0, 255), (0, 6), (-100, 50), (-128, 200), (5, 3)]


def _resized(k: Kernel, x: Value, element: Element) -> Value:
    return arith.resize(k, x, element, signed=k.chance(0.5))


def _other(k: Kernel, type: Type) -> Value:
    """An opaque value, made from integers of another width."""
    if not type.element.is_float:
        return _resized(k, k.input(type.of(k.pick([*INTEGERS, *[type.element, I64] * 8]))), type.element)
    whole = arith.cast(k, "sitofp", k.input(type.of(integer(k.pick([8, 12, 16])))), type.element)
    return arith.with_number(k, "mulf", whole, k.pick([0.5, 0.03125, 0.3]))


def _resize(k: Kernel, x: Value) -> Value:
    return _resized(k, x, k.pick(INTEGERS))


def _integer_op(k: Kernel, x: Value) -> Value:
    y, bits = _other(k, x.type), x.type.element.bits
    name = k.pick("addi subi muli andi ori xori minsi maxui shli shrsi shrui div unary extended cmpi".split())
    if name.startswith("sh") and bits > 1:
        y = arith.with_number(k, "remui", y, bits)
    if name == "div" and bits > 2:
        neither_0_nor_minus_1 = arith.with_number(k, "ori", arith.with_number(k, "andi", y, -4), 2)
        return arith.binary(k, k.pick(DIVISIONS), x, neither_0_nor_minus_1)
    if name in ("div", "unary"):
        return arith.math(k, k.pick(["absi", "ctlz", "cttz", "ctpop"]), x)
    if name == "extended":
        return k.ops([x.type] * 2, f"arith.{k.pick(['mulsi', 'mului'])}_extended {x}, {y} : {x.type}")[1]
    return comparison(k, x, y) if name == "cmpi" else arith.binary(k, name, x, y)


def _float_op(k: Kernel, x: Value) -> Value:
    name = k.pick("addf subf mulf divf remf minimumf maximumf fma round floor roundeven sqrt cmpf".split())
    if name == "fma":
        return arith.math(k, name, x, _other(k, x.type), _other(k, x.type))
    if name == "cmpf":
        return comparison(k, x, _other(k, x.type))
    return arith.binary(k, name, x, _other(k, x.type)) if name.endswith("f") else arith.math(k, name, x)


def _reformat(k: Kernel, x: Value) -> Value:
    target = k.pick([e for e in FLOATS if e.bits != x.type.element.bits])
    if target.bits > x.type.element.bits:
        return arith.cast(k, "extf", x, target)
    mode = k.pick(["", "downward", "upward", "toward_zero", "to_nearest_away"])
    return k.op(x.type.of(target), f"arith.truncf {x} {mode} : {x.type} to {x.type.of(target)}")


def _to_float(k: Kernel, x: Value) -> Value:
    return arith.cast(k, k.pick(["sitofp", "uitofp"]), x, k.pick(FLOATS))


def _clamped(k: Kernel, x: Value, *names: str) -> Value:
    for name, bound in k.shuffled(list(zip(names, k.pick(CLAMPS)))):
        x = arith.with_number(k, name, x, bound)
    return x


def _quantize(k: Kernel, x: Value) -> Value:
    x = _clamped(k, x, "maximumf", "minimumf")
    return _resized(k, arith.cast(k, k.pick(["fptosi", "fptoui"]), x, k.pick([I8, I16, I32])), I8)


def _saturate(k: Kernel, x: Value) -> Value:
    x = _clamped(k, _resized(k, x, k.pick([I16, I32, I64])), "maxsi", "minsi")
    return _resized(k, x, k.pick([I8, I16]))


def _transpose(k: Kernel, x: Value) -> Value:
    return move.transpose(k, x, k.shuffled(range(x.type.rank)))


def _broadcast(k: Kernel, x: Value) -> Value:
    type = x.type.shaped([k.rng.randint(1, 3), *x.type.shape])
    return move.broadcast(k, x, type) if k.count(type) <= MOST_LANES else x


def _slice(k: Kernel, x: Value) -> Value:
    """Takes a part, and half the time puts it into a vector of other lanes."""
    sizes = [n if d == x.type.scalable else k.rng.randint(1, n) for d, n in enumerate(x.type.shape, -x.type.rank)]
    offsets = [k.rng.randint(0, n - size) for n, size in zip(x.type.shape, sizes)]
    part = move.extract_slice(k, x, offsets, sizes)
    return part if k.chance(0.5) else move.insert_slice(k, part, _other(k, x.type), offsets)


def _weave(k: Kernel, x: Value) -> Value:
    if x.type.shape[-1] % 2 == 0:
        return k.pick(move.deinterleave(k, x))
    return move.interleave(k, x, _other(k, x.type)) if 2 * k.count(x.type) <= MOST_LANES else x


def _bitcast(k: Kernel, x: Value) -> Value:
    x = arith.cast(k, "fptosi", x, I64) if x.type.element.is_float else x
    old = x.type.element.bits

    def fits(new: int) -> bool:
        if x.type.scalable and not math.log2(new / old).is_integer():
            return False
        return x.type.shape[-1] * old % new == 0 and k.count(x.type) * old <= MOST_LANES * new

    return move.bitcast(k, x, integer(k.pick(list(filter(fits, range(1, 65))))))


def _select(k: Kernel, x: Value) -> Value:
    condition = _other(k, x.type.of(I1))
    if k.chance(0.5):
        condition = arith.binary(k, "xori", condition, mask(k, x.type))
    return arith.select(k, condition, x, _other(k, x.type))


def _loop(k: Kernel, x: Value, body: Callable[[Value], Value]) -> Value:
    return repeat(k, k.rng.randint(0, 3), [x], lambda _, carried: [body(carried)], constant=0)[0]


def _carry(k: Kernel, x: Value) -> Value:
    return _loop(k, x, lambda y: arith.binary(k, "addf" if x.type.element.is_float else "addi", _select(k, y), x))


def _reduce(k: Kernel, x: Value) -> Value:
    kind, dim = k.pick(["add", *INTEGER_KINDS]), k.rng.randrange(x.type.rank)
    if x.type.rank == 1:
        return arith.binary(k, "xori", x, move.broadcast(k, reduce.reduction(k, kind, x), x.type))
    start = _other(k, x.type.along(d for d in range(x.type.rank) if d != dim))
    return _loop(k, start, lambda acc: reduce.multi_reduction(k, kind, x, acc, [dim]))


def _factor(k: Kernel, type: Type) -> Value:
    """Narrow integers, extended, and sometimes less a zero point."""
    narrow = type.of(k.pick([I8, I8, I8, I4, integer(7), I16]))
    x, zero_point = (_resized(k, k.input(narrow), type.element) for _ in range(2))
    zero_point = k.pick([zero_point, arith.splat(k, type, k.pick([1, 8, 100]))])
    return x if k.chance(0.7) else arith.binary(k, k.pick(["subi", "addi"]), x, zero_point)


def _center(k: Kernel, x: Value) -> Value:
    k.show(x)
    return _factor(k, x.type.of(k.pick([integer(24), I32, I64])))


def _contract(k: Kernel, x: Value) -> Value:
    """A matrix of narrow integers times a matrix or a vector, in a loop."""
    k.show(x)
    sizes = k.pick([1, 2, 4, 5]), k.pick([2, 3, 4, 8]), k.pick([3, 4, 8, 16, 32])
    space = Type(I32, sizes, -2 if x.type.scalable else 0)
    maps = [k.pick([[0, 2], [0, 2], [2, 0]]), k.pick([[1, 2], [1, 2], [2, 1]]), [0, 1]]
    if k.chance(0.5):
        space, maps = space.along([1, 2]), [[d - 1 for d in map if d] for map in maps]

    def step(acc: Value) -> Value:
        acc = reduce.contract(k, "add", [*(_factor(k, space.along(map)) for map in maps[:2]), acc], maps)
        return step(acc) if k.chance(0.15) else acc

    return _loop(k, _other(k, space.along(maps[2])), step)


MOVES = [_transpose, _broadcast, _slice, _weave, _bitcast, _select, _carry]
FLOAT_STEPS = [*MOVES, *[_float_op, _reformat] * 3, _quantize, _quantize]
INTEGER_STEPS = [*MOVES, *[_integer_op, _resize] * 3, _to_float, _saturate, _center, _reduce, _contract]


def build(k: Kernel) -> list[Value]:
    k.computes_nans = True
    sizes = shape(k, k.pick([1, 1, 2, 2, 3]), [1, 2, 2, 3, 4, 4, 5, 6, 8, 16], MOST_LANES)
    scalable = k.pick([-1, -k.rng.randint(1, len(sizes))]) if k.scalable else 0
    x = _other(k, Type(k.pick([*INTEGERS, *FLOATS]), sizes, scalable))
    for _ in range(k.rng.randint(3, 8)):
        x = k.pick(FLOAT_STEPS if x.type.element.is_float else INTEGER_STEPS)(k, x)
        if k.chance(0.3):
            k.show(x)
    return [x]
