"""Loops that sum up, and the steps around the sums of a quantised kernel: reading blocks, converting and scaling.

A trip's terms are such as can be put off until after the loop, or just cannot.
"""

from __future__ import annotations

from .. import steps
from ..ir import Type, Value
from ..kernel import Draw, Kernel
from ..ops import arith, memory, move, reduce
from ..scalars import BF16, F16, F32, F64, I8, I16, I32, I64, Element, integer

TRIPS = 9  # enough for a loop that is unrolled
COMBINERS = {"add": "addi", "xor": "xori", "maxsi": "maxsi", "minui": "minui"}


def _draw(k: Kernel, e: Element) -> Draw | None:
    """Floats are so small and whole that no sum is rounded."""
    return (lambda: e.encode(k.rng.randint(-3, 3))) if e.is_float else None


def _narrower(k: Kernel, e: Element) -> Element:
    if e.is_float:
        return k.pick([F32, F16, BF16])
    return integer(k.pick([bits for bits in (4, 8, 8, 16, 32, e.bits) if bits <= e.bits]))


def _widened(k: Kernel, x: Value, e: Element) -> Value:
    if x.type.element == e:
        return x
    return arith.cast(k, "extf", x, e) if e.is_float else arith.resize(k, x, e, k.chance(0.5))


class Trip:
    def __init__(self, k: Kernel, type: Type, kind: str, row: Value, unchanged: list[Value]) -> None:
        self.k, self.type, self.kind, self.row, self.unchanged = k, type, kind, row, unchanged
        self.terms: list[Value] = []

    def op(self, name: str, x: Value, y: Value) -> Value:
        return arith.binary(self.k, name + ("f" if self.type.element.is_float else "i"), x, y)

    def read(self, shape: tuple[int, ...], narrow: Element | None = None) -> Value:
        k, e = self.k, self.type.element
        narrow = narrow or _narrower(k, e)
        return _widened(k, k.load(Type(narrow, shape), _draw(k, narrow), self.row, TRIPS), e)

    def lanes(self, shape: tuple[int, ...]) -> Value:
        k, narrow = self.k, _narrower(self.k, self.type.element)
        x = self.read(shape, narrow)
        if self.type.element.is_float or k.chance(0.5):
            return self.op("mul", x, self.read(shape, narrow)) if k.chance(0.6) else x
        return arith.math(k, "absi", self.op("sub", x, self.read(shape, narrow)) if k.chance(0.7) else x)

    def gathered(self, acc: Value | None = None) -> Value:
        k = self.k
        shape = (*self.type.shape, k.pick([2, 4, 8, 16, 32, 6]))
        if self.type.element.is_float and k.chance(0.6):
            narrow, dims = _narrower(k, F32), list(range(len(shape)))
            operands = [self.read(shape, narrow), self.read(shape, narrow), acc or arith.splat(k, self.type, 0)]
            return reduce.contract(k, "add", operands, [dims, dims, dims[:-1]], None)
        if not self.type.shape and not self.type.element.is_float:
            return reduce.reduction(k, self.kind, self.lanes(shape), acc)
        start = acc or (arith.splat(k, self.type, 0) if k.chance(0.8) else k.pick(self.unchanged))
        return reduce.multi_reduction(k, self.kind, self.lanes(shape), start, [len(shape) - 1])

    def term(self, depth: int) -> Value:
        k = self.k
        if not depth or self.type.element.is_float:
            return k.pick([self.gathered] * 4 + [lambda: self.lanes(self.type.shape), lambda: k.pick(self.unchanged)])()
        x = self.term(k.rng.randrange(depth))
        if k.chance(0.05):
            k.show(x)
        if k.chance(0.2):
            return arith.with_number(k, k.pick(["shli", "shli", "muli", "shrsi"]), x, k.pick([1, 3, 5]))
        other = k.pick(self.unchanged) if k.chance(0.5) else self.term(depth - 1)
        return self.op(k.pick(["add", "sub", "mul"]), *k.shuffled([x, other]))

    def link(self, acc: Value) -> Value:
        k = self.k
        if k.chance(0.03):
            k.show(acc)
        if k.chance(0.3):
            return self.gathered(acc)
        if self.terms and k.chance(0.3):
            term = k.pick(self.terms)
        else:
            term = acc if k.chance(0.03) else self.term(k.pick([0, 0, 1, 2]))
        self.terms.append(term)
        if self.kind != "add":
            return arith.binary(k, COMBINERS[self.kind], *k.shuffled([acc, term]))
        if k.chance(0.25):
            return self.op("sub", *([acc, term] if k.chance(0.8) else [term, acc]))
        return self.op("add", *k.shuffled([acc, term]))


def _chain(k: Kernel) -> list[Value]:
    e = k.pick([I32] * 4 + [I8, I16, I64, F32, F32])
    type = Type(e, k.pick([(), (), (4,), (4,), (2,), (8,)]))
    kind = "add" if e.is_float or k.chance(0.8) else k.pick(list(COMBINERS))
    given = [k.input(type, _draw(k, e)) for _ in range(3)]

    def body(row: Value, *sums: Value) -> list[Value]:
        trip = Trip(k, type, kind, row, given[1:])
        trip.unchanged.append(trip.op("mul", *given[1:]))  # which is hoisted, but not past the test for no trips
        results = []
        for acc in sums:
            for _ in range(k.pick([1, 1, 2, 3])):
                acc = trip.link(acc)
            results.append(acc)
        return results

    return steps.repeat(k, k.rng.randint(0, TRIPS), given[: k.pick([1, 1, 1, 3])], body, constant=0.1)


def _blocks(k: Kernel) -> list[Value]:
    """Vectors that follow a header, at offsets that mostly agree."""
    blocks, header, row_type = k.array(I8, (TRIPS, 300))(), k.pick([0, 2, 4, 8]), Type(I8, (16,))

    def body(row: Value, acc: Value) -> list[Value]:
        for number in k.rng.sample(range(18), k.pick([5, 6, 9])):
            at = [row, arith.index(k, header + 16 * number + k.chance(0.03))]
            if k.chance(0.2):
                memory.store(k, acc, blocks, at)
            else:
                acc = arith.binary(k, k.pick(["addi", "xori"]), acc, memory.load(k, row_type, blocks, at))
        scale = memory.load_cell(k, blocks, [row, arith.index(k, k.pick([0, 1, 299]))])
        return [arith.binary(k, "muli", acc, move.broadcast(k, scale, row_type))]

    return steps.repeat(k, k.rng.randint(0, TRIPS), [k.input(row_type)], body, constant=0.1)


def _dequantised(k: Kernel) -> list[Value]:
    k.computes_nans = True
    e = k.pick([F32, F32, F16, F16, BF16, F64])
    x = k.input(Type(integer(k.pick([1, 4, 8, 8, 8, 9, 16, 16, 17])), (k.pick([4, 8, 16, 19, 32]),)))
    if k.chance(0.3):
        x = arith.with_number(k, k.pick(["andi", "subi", "ori"]), x, 7)
    if k.chance(0.4):
        x = arith.resize(k, x, k.pick([I16, I32, I64]), k.chance(0.5))
    floats = arith.cast(k, k.pick(["sitofp", "uitofp"]), x, e)

    least_normal = 1 << e.precision - 1
    powers = [1, least_normal // 2, least_normal, e.infinity - least_normal, e.infinity - 2 * least_normal]
    divisor = k.pick([*powers, 0, e.infinity, e.encode(8), e.encode(0.25), e.encode(6)]) | k.pick([0, e.sign_bit])
    dividend = k.pick([floats, k.input(floats.type)])
    return [floats, arith.binary(k, "divf", dividend, arith.constant(k, floats.type, [divisor]))]


def _unpacked(k: Kernel) -> list[Value]:
    """Fields of words, which mostly lie within a byte each."""
    e, width, count = k.pick([I16, I32, I32, I64]), k.pick([1, 2, 4, 4, 8, 3]), k.pick([4, 8, 8])
    narrow = k.pick([e, e, e, I8, I16])
    words = _widened(k, k.input(Type(narrow, (k.pick([2, 4, 8]),))), e)
    starts = [(width * i + k.chance(0.02)) % (e.bits - width + 1) for i in range(count)]
    starts = k.shuffled(starts) if k.chance(0.3) else starts
    copies = move.broadcast(k, words, Type(e, (count, *words.type.shape)))
    lanes = [start for start in starts for _ in range(words.type.shape[0])]
    if k.chance(0.5):
        copies, lanes = move.transpose(k, copies, [1, 0]), starts * words.type.shape[0]

    if k.chance(0.3):
        raised = arith.binary(k, "shli", copies, arith.constant(k, copies.type, [e.bits - width - at for at in lanes]))
        fields = arith.with_number(k, k.pick(["shrsi", "shrsi", "shrui"]), raised, e.bits - width)
    else:
        lowered = arith.binary(k, k.pick(["shrui", "shrsi"]), copies, arith.constant(k, copies.type, lanes))
        fields = arith.with_number(k, "andi", lowered, (1 << width) - 1 + k.chance(0.05))
    weights = arith.with_number(k, k.pick(["subi", "subi", "xori", "muli", "minsi", "shrui"]), fields, k.pick([1, 8]))
    other = k.pick([_widened(k, k.input(copies.type.of(I8)), e), arith.splat(k, copies.type, k.pick([0, 7, -1, 200]))])
    return [weights, steps.comparison(k, *k.shuffled([k.pick([fields, weights]), other]))]


def _corrected(k: Kernel) -> list[Value]:
    """A tile of products whose factors have zero points."""
    m, n, depth = k.pick([2, 4]), k.pick([4, 8]), k.pick([4, 8, 8, 16])
    points = [_widened(k, k.input(Type(k.pick([I8, I32]), k.pick([(), (size, 1)]))), I32) for size in (m, n)]

    def body(row: Value, acc: Value) -> list[Value]:
        factors = []
        for size, point in zip((m, n), points):
            x = _widened(k, k.load(Type(I8, (size, depth)), None, row, TRIPS), I32)
            factors.append(arith.binary(k, "subi", x, move.broadcast(k, point, x.type)) if k.chance(0.7) else x)
        return [reduce.contract(k, "add", [*factors, acc], [[0, 2], [1, 2], [0, 1]], None)]

    return steps.repeat(k, k.rng.randint(0, TRIPS), [k.input(Type(I32, (m, n)))], body, constant=0.1)


def build(k: Kernel) -> list[Value]:
    return _chain(k) + _chain(k) + k.pick([_blocks, _dequantised, _unpacked, _corrected])(k)
