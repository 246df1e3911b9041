"""Random choices that several profiles share. A step maps a value to new values, or to none if it does not apply."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from . import scalars
from .ir import Type, Value, literal
from .kernel import Kernel
from .ops import arith, control, move, reduce
from .scalars import F32, I1, INDEX, Element

MOST_LANES = 128
INTEGER_OPS = [name for name in scalars.BINARY if not name.endswith("f")]
FLOAT_OPS = [name for name in scalars.BINARY if name.endswith("f")]


class Chain:
    """Grows a graph of values by random steps, and remembers which values nothing has used."""

    def __init__(self, k: Kernel, first: Value, elements: Sequence[Element] = ()) -> None:
        self.k = k
        self.elements = elements  # what casts may give
        self.values = [first]
        self.unused = [first]
        self.kept: list[Value] = []

    def _use(self, x: Value) -> Value:
        if x in self.unused:
            self.unused.remove(x)
        return x

    def keep(self, x: Value) -> None:
        """Makes `x` a result whatever uses it."""
        self.kept.append(x)

    def other(self, type: Type) -> Value:
        """A further operand: an earlier value, a constant or a new input."""
        earlier = [x for x in self.values[:-1] if x.type == type]
        if earlier and self.k.chance(0.4):
            return self._use(self.k.pick(earlier))
        return self.k.constant(type) if self.k.chance(0.15) else self.k.input(type)

    def apply(self, step: Step, x: Value) -> bool:
        made = step(self, x)
        if made:
            self._use(x)
            self.values += made
            self.unused += made
        return bool(made)

    def grow(self, steps: Sequence[Step], count: int) -> None:
        """Applies `count` steps, mostly to the newest vector."""
        for _ in range(count):
            sources = [x for x in self.values if x.type.shape] or self.values
            x = sources[-1] if self.k.chance(0.8) else self.k.pick(sources)
            any(self.apply(step, x) for step in self.k.shuffled(steps))

    def results(self) -> list[Value]:
        """Every unused value, and a few that were used as well."""
        return [x for x in self.values if x in self.unused + self.kept or self.k.chance(0.12)]


Step = Callable[[Chain, Value], list[Value]]


def shape(k: Kernel, rank: int, sizes: Sequence[int], most: int = MOST_LANES) -> tuple[int, ...]:
    while math.prod(drawn := tuple(k.pick(sizes) for _ in range(rank))) > most:
        pass
    return drawn


def mask(k: Kernel, type: Type) -> Value:
    """A mask of the type's shape."""
    return (arbitrary_mask if k.chance(0.4) else corner_mask)(k, type.of(I1))


def arbitrary_mask(k: Kernel, type: Type) -> Value:
    return k.input(type, lambda: int(k.chance(0.7)))


def corner_mask(k: Kernel, type: Type) -> Value:
    """Constant, or made from bounds that may lie outside the type."""
    if not type.scalable and k.chance(0.3):
        return arith.constant_mask(k, type, [k.rng.randint(1, size) for size in type.shape])
    bounds = [k.rng.randint(1, size) if k.chance(0.85) else k.pick([-1, 0, size + 3]) for size in type.dims(3)]
    return arith.create_mask(k, type, [k.index(bound) for bound in bounds])


def repeat(k: Kernel, trips: int, initial: list[Value], build: control.Build, constant: float = 0.5) -> list[Value]:
    """A loop that counts from 0. The number of its trips is a constant with the given probability."""
    bounds = [arith.index(k, 0), k.number(trips, constant=constant), arith.index(k, 1)]
    return control.for_loop(k, bounds, initial, build)


def comparison(k: Kernel, x: Value, y: Value) -> Value:
    predicates = scalars.FLOAT_PREDICATES if x.type.element.is_float else scalars.INTEGER_PREDICATES
    return arith.compare(k, k.pick(predicates), x, y)


def safe_binary(k: Kernel, name: str, x: Value, y: Value) -> Value:
    """The op, with its right operand first forced into the range where the op is defined."""
    type, e = x.type, x.type.element
    if name.startswith("sh"):
        y = (
            arith.splat(k, type, k.rng.randrange(e.bits))
            if k.chance(0.4)
            else arith.binary(k, "andi", y, arith.splat(k, type, e.bits - 1))
        )
    elif name.startswith(("div", "rem")) and not e.is_float:
        if k.chance(0.3):
            y = arith.splat(k, type, k.pick([2, 3, 4, 5, 7, -2, -3, -7]))
        else:  # 0 and -1 become 3
            y = arith.binary(k, "shrsi", y, arith.splat(k, type, k.rng.randrange(e.bits - 2)))
            successor = arith.binary(k, "addi", y, arith.splat(k, type, 1))
            harmless = arith.compare(k, "ugt", successor, arith.splat(k, type, 1))
            y = arith.select(k, harmless, y, arith.splat(k, type, 3))
    return arith.binary(k, name, x, y)


def binary(c: Chain, x: Value) -> list[Value]:
    e = x.type.element
    names = FLOAT_OPS if e.is_float else [n for n in INTEGER_OPS if e.bits >= 4 or not n.startswith(("div", "rem"))]
    return [safe_binary(c.k, c.k.pick(names), x, c.other(x.type))]


def float_only(c: Chain, x: Value) -> list[Value]:
    """No vector.fma on 16-bit floats: it is documented as fused, but LLVM fuses it only where the CPU can."""
    if not x.type.element.is_float:
        return []
    if x.type.shape and x.type.element.bits >= 32 and c.k.chance(0.8):
        return [arith.fma(c.k, x, c.other(x.type), c.other(x.type))]
    return [arith.negate(c.k, x)]


def compare_and_select(c: Chain, x: Value) -> list[Value]:
    k, y = c.k, c.other(x.type)
    if k.chance(0.15):
        return [arith.select(k, k.input(Type(I1)), x, y)]
    if k.chance(0.5):  # so that some lanes are equal
        y = arith.select(k, k.input(x.type.of(I1), lambda: int(k.chance(0.3))), x, y)
    condition = comparison(k, x, y)
    return [condition, arith.select(k, condition, x, c.other(x.type))]


def _float_to_integer(k: Kernel, x: Value, target: Element) -> Value:
    """Lanes outside the integer's range, and NaNs, become 0 first."""
    signed = k.chance(0.5)
    limit = target.sign_bit if signed else target.ones + 1
    above = arith.compare(k, "ogt", x, arith.splat(k, x.type, -limit if signed else -1))
    below = arith.compare(k, "olt", x, arith.splat(k, x.type, limit))
    x = arith.select(k, arith.binary(k, "andi", above, below), x, arith.splat(k, x.type, 0))
    return arith.cast(k, "fptosi" if signed else "fptoui", x, target)


def convert(c: Chain, x: Value) -> list[Value]:
    k, source, target = c.k, x.type.element, c.k.pick(c.elements)
    if source == target:
        return []
    if source.is_float and not target.is_float:
        return [_float_to_integer(k, x, target)]
    if source.is_float:
        x = arith.cast(k, "extf", x, F32) if source.bits == target.bits else x
        names = ["extf" if x.type.element.bits < target.bits else "truncf"]
    elif target.is_float:
        names = ["sitofp", "uitofp", *["bitcast"] * (source.bits == target.bits)]
    elif not x.type.scalable and k.chance(0.1):
        names = ["index_cast", "index_castui"]
        x = arith.cast(k, k.pick(names), x, INDEX)
    else:
        names = ["extsi", "extui"] if source.bits < target.bits else ["trunci"]
    return [arith.cast(k, k.pick(names), x, target)]


def _small_floats(k: Kernel, type: Type, kind: str) -> Value:
    """Opaque whole numbers, small enough for their sums or products to be exact."""
    numbers = [1, -1] * 6 + [2, -2, 3] if kind == "mul" else range(-5, 6)
    return k.input(type, lambda: type.element.encode(k.pick(numbers)))


def reduction(c: Chain, x: Value) -> list[Value]:
    k, type = c.k, x.type
    kind = k.pick([name for name in ["add", *scalars.kinds(type.element)] if name != "mul" or not type.scalable])
    if not type.shape or type.scalable and type.rank > 1:
        return []
    exact = type.element.is_float and kind in ("add", "mul")
    other = (lambda wanted: _small_floats(k, wanted, kind)) if exact else c.other
    if exact:
        c.keep(x)
        x = other(type)
    if type.rank > 1:
        reduced = sorted(k.rng.sample(range(type.rank), k.rng.randint(1, type.rank)))
        acc = other(type.shaped(size for d, size in enumerate(type.shape) if d not in reduced))
        return [reduce.multi_reduction(k, kind, x, acc, reduced)]
    if k.chance(0.25):
        return [reduce.reduction(k, kind, x, other(Type(type.element)), mask(k, type))]
    return [reduce.reduction(k, kind, x, other(Type(type.element)) if k.chance(0.4) else None)]


def outer_product(c: Chain, x: Value) -> list[Value]:
    k, e = c.k, x.type.element
    if x.type.rank != 1 or x.type.shape[0] > 9 or e.bits < 8:
        return []
    rows = [k.rng.randint(1, 4)]
    lhs, acc = Type(e, tuple(rows)), x.type.shaped(rows + [x.type.shape[0]])
    if not e.is_float:
        return [reduce.outer_product(k, k.pick(["add", *scalars.INTEGER_KINDS]), c.other(lhs), x, c.other(acc))]
    c.keep(x)
    return [reduce.outer_product(k, "add", *(_small_floats(k, type, "add") for type in (lhs, x.type, acc)))]


def _position(k: Kernel, type: Type) -> list[Value]:
    """A static position; in one that reaches a scalar, the last index is sometimes a value."""
    numbers = [k.rng.randrange(size) for size in type.shape[: k.rng.randint(1, type.rank)]]
    dynamic = len(numbers) == type.rank and k.chance(0.25)
    return [*map(literal, numbers[:-1]), k.index(numbers[-1]) if dynamic else literal(numbers[-1])]


def extract(c: Chain, x: Value) -> list[Value]:
    return [move.extract(c.k, x, _position(c.k, x.type))]


def insert(c: Chain, x: Value) -> list[Value]:
    position = _position(c.k, x.type)
    return [move.insert(c.k, c.other(x.type.shaped(x.type.shape[len(position) :])), x, position)]


def _span(k: Kernel, size: int) -> tuple[int, int]:
    """An offset and a length; each is often a multiple of a power of two, as packed data would have it."""
    grain = k.pick([g for g in (1, 2, 4, 8) if 2 * g <= size] or [1])
    length = grain * k.rng.randint(1, size // grain)
    return k.rng.randrange(0, size - length + 1, grain if k.chance(0.75) else 1), length


def extract_slice(c: Chain, x: Value) -> list[Value]:
    rank = x.type.rank if c.k.chance(0.75) else c.k.rng.randint(1, x.type.rank)
    offsets, sizes = zip(*(_span(c.k, size) for size in x.type.shape[:rank]))
    return [move.extract_slice(c.k, x, list(offsets), list(sizes))]


def insert_slice(c: Chain, x: Value) -> list[Value]:
    rank = x.type.rank if c.k.chance(0.75) else c.k.rng.randint(1, x.type.rank)
    offsets, sizes = zip(*(_span(c.k, size) for size in x.type.shape))
    return [move.insert_slice(c.k, c.other(x.type.shaped(sizes[-rank:])), x, list(offsets))]


def transpose(c: Chain, x: Value) -> list[Value]:
    order = c.k.shuffled(range(x.type.rank))
    if order == sorted(order) and c.k.chance(0.85):
        order.reverse()
    return [move.transpose(c.k, x, order)]


def bitcast(c: Chain, x: Value) -> list[Value]:
    row, whole = (size * x.type.element.bits for size in (x.type.shape[-1], math.prod(x.type.shape)))
    targets = [e for e in c.elements if e != x.type.element and row % e.bits == 0 and whole <= MOST_LANES * e.bits]
    return [move.bitcast(c.k, x, c.k.pick(targets))] if targets else []


def interleave(c: Chain, x: Value) -> list[Value]:
    return [move.interleave(c.k, x, c.other(x.type))] if 2 * math.prod(x.type.shape) <= MOST_LANES else []


def deinterleave(c: Chain, x: Value) -> list[Value]:
    return c.k.shuffled(move.deinterleave(c.k, x)) if x.type.shape[-1] % 2 == 0 else []
