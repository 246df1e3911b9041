"""Chains of integer ops whose known bits and ranges matter.

A wrong fact shows only at the edge of a range. So most inputs are extremes, a loop tries many rows of them, and each
value comes with samples of what it may hold. The constants of the next op are taken from the ends of those samples, or
one off: a compare that the range just decides or just does not, a sum that just fits a byte or just does not.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from .. import scalars, steps
from ..ir import Type, Value, literal
from ..kernel import Kernel
from ..ops import arith, control, move, reduce
from ..scalars import FLOATS, I1, I8, I16, I32, I64, INDEX, INTEGER_KINDS, INTEGER_PREDICATES, Element, integer

SHAPES = [(), (), (), (), (2,), (3,), (4,), (8,), (8,), (16,), (2, 4), (4, 4), (2, 8), (3, 2)]
SCALABLE_SHAPES = [(2,), (4,), (4,), (8,), (16,), (2, 4)]
MOST_LANES = 32


@dataclass
class Known:
    value: Value
    samples: list[int]  # lanes that it may have, with the least and greatest, both signed and unsigned

    @property
    def type(self) -> Type:
        return self.value.type

    @property
    def e(self) -> Element:
        return self.value.type.element

    def ends(self, signed: bool = True) -> tuple[int, int]:
        numbers = [self.e.signed(lane) if signed else lane for lane in self.samples]
        return min(numbers), max(numbers)


def _edges(e: Element) -> list[int]:
    return [0, e.ones, e.sign_bit, e.sign_bit - 1]


class Chain:
    """Builds the body of the loop over the rows. Each step maps a value to the next."""

    def __init__(self, k: Kernel, row: Value, rows: int) -> None:
        self.k, self.row, self.rows = k, row, rows

    def known(self, value: Value, lanes: Iterable[int]) -> Known:
        every = Known(value, sorted(set(lanes)))
        ends = [every.e.encode(end) for end in every.ends() + every.ends(signed=False)]
        return Known(value, ends + self.k.shuffled(every.samples)[:6])

    def nearly(self, number: int) -> int:
        return number + self.k.pick([-1, 0, 0, 1])

    def element(self) -> Element:
        return (
            integer(self.k.rng.randint(1, 64)) if self.k.chance(0.25) else self.k.pick([I8, I16, I32, I32, I64, INDEX])
        )

    def limits(self, e: Element) -> tuple[int, int]:
        """Of a type that is no wider than `e`, signed or not."""
        usual = [bits for bits in (8, 8, 16, 32) if bits < e.bits]
        bits = self.k.pick([*usual, *usual, e.bits, self.k.rng.randint(1, e.bits)])
        return self.k.pick([(-(1 << bits - 1), (1 << bits - 1) - 1), (0, (1 << bits) - 1)])

    # Where values come from

    def opaque(self, type: Type) -> Known:
        k, e = self.k, type.element

        def draw() -> int:
            return k.pick(_edges(e)) if k.chance(0.65) else e.encode(k.pick([k.lane(e), k.rng.randint(-17, 17)]))

        return self.known(k.load(type, draw, self.row, self.rows), _edges(e) + [draw() for _ in range(20)])

    def counted(self, type: Type) -> Known:
        """The loop's counter, vscale, or the numbers of the lanes."""
        k, indices = self.k, type.of(INDEX)
        if type.rank == 1:
            return self.known(arith.step(k, indices), range(indices.dims(k.most_vscale)[0]))
        if k.scalable and k.chance(0.5):
            return self.known(self.spread(arith.vscale(k), indices), range(1, 17))
        return self.known(self.spread(self.row, indices), range(self.rows))

    def spread(self, x: Value, type: Type) -> Value:
        return move.broadcast(self.k, x, type) if type.shape else x

    def source(self, type: Type) -> Known:
        """Mostly a narrower value, extended."""
        k, bits = self.k, type.element.bits
        narrow = integer(min(bits, k.pick([8, 8, 16, 32, bits, max(bits // 2, 1), k.rng.randint(1, bits)])))
        x = self.resized(self.counted(type) if k.chance(0.1) else self.opaque(type.of(narrow)), type.element)
        return k.pick([self.mask, self.shift])(x) if k.chance(0.3) else x

    def constant(self, type: Type, draw: Callable[[], int]) -> Known:
        """Now and then the lanes differ."""
        count = self.k.count(type) if not type.scalable and self.k.chance(0.15) else 1
        lanes = [type.element.encode(draw()) for _ in range(count)]
        return self.known(arith.constant(self.k, type, lanes), lanes)

    # Ops that keep the samples

    def binary(self, name: str, x: Known, y: Known | int) -> Known:
        if isinstance(y, int):
            y = Known(arith.splat(self.k, x.type, y), [x.e.encode(y)])
        meaning = scalars.BINARY.get(name, scalars.BINARY["divsi" if "si" in name else "divui"])  # near enough
        lanes = (meaning(x.e, a, b) for a, b in itertools.product(x.samples, y.samples))
        return self.known(arith.binary(self.k, name, x.value, y.value), lanes)

    def resized(self, x: Known, element: Element) -> Known:
        signed = self.k.chance(0.5)
        lanes = (element.encode(x.e.signed(lane) if signed else lane) for lane in x.samples)
        return self.known(arith.resize(self.k, x.value, element, signed), lanes)

    def condition(self, x: Known) -> Value:
        k, predicate = self.k, self.k.pick(INTEGER_PREDICATES)
        ends = x.ends(signed=k.chance(0.5) if predicate in ("eq", "ne") else predicate[0] == "s")
        y = (
            self.source(x.type)
            if k.chance(0.2)
            else self.constant(x.type, lambda: self.nearly(k.pick([*ends, *ends, 0])))
        )
        return arith.compare(k, predicate, *k.shuffled([x.value, y.value]))

    def moved(self, x: Value) -> Value:
        """The same lanes, or some of them, in another shape."""
        k, shape = self.k, x.type.shape
        options: list[Callable[[], Value]] = [lambda: x]
        if 2 * k.count(x.type) <= MOST_LANES:
            options.append(lambda: move.broadcast(k, x, x.type.shaped([2, *shape] if shape else [4])))
        if shape:
            options.append(lambda: move.extract(k, x, [k.pick([literal, k.number])(k.rng.randrange(shape[0]))]))
        if len(shape) > 1:
            options += [lambda: move.shape_cast(k, x, x.type.shaped([k.count(x.type)]))] * 2
        if len(shape) > 1 and not x.type.scalable:
            options += [lambda: move.transpose(k, x, k.shuffled(range(len(shape))))] * 2
        if len(shape) == 1 and shape[0] % 4 == 0:
            options += [lambda: move.shape_cast(k, x, x.type.shaped([2, shape[0] // 2]))] * 2
        return k.pick(options)()

    # The steps

    def rearrange(self, x: Known) -> Known:
        return Known(self.moved(x.value), x.samples)

    def resize(self, x: Known) -> Known:
        """To any width, or through one that the range just fits or just does not."""
        if self.k.chance(0.6):
            return self.resized(x, self.element())
        needed = max(end.bit_length() for end in x.ends()) + self.k.pick([-1, 0, 1])
        return self.resized(self.resized(x, integer(min(max(needed, 1), 64))), x.e)

    def mask(self, x: Known) -> Known:
        k = self.k

        def run_of_ones() -> int:
            ones = k.pick(
                [self.limits(x.e)[1], (1 << x.ends(signed=False)[1].bit_length()) - 1 >> k.pick([0, 1]), 15, 1]
            )
            return k.pick([ones, ones, ~ones, ones + 1, ones << k.rng.randrange(x.e.bits)])

        y = self.source(x.type) if k.chance(0.2) else self.constant(x.type, run_of_ones)
        return self.binary(k.pick(["andi", "andi", "ori", "xori"]), x, y)

    def shift(self, x: Known) -> Known:
        k, most = self.k, x.e.bits - 1
        if k.chance(0.2):
            amount = self.binary(k.pick(["andi", "minui"]), self.opaque(x.type), k.rng.randint(0, most))
        else:
            spare = max(most - max(end.bit_length() for end in x.ends()), 0)
            amount = self.constant(
                x.type, lambda: min(k.pick([1, 4, 8, spare, spare + 1, k.rng.randint(0, most)]), most)
            )
        return self.binary(k.pick(["shli", "shrui", "shrsi"]), x, amount)

    def clamp(self, x: Known) -> Known:
        k, (low, high) = self.k, self.limits(x.e)
        sides = [("max", low), ("min", high)]
        for name, bound in k.shuffled(sides)[: k.pick([1, 2, 2, 2])]:
            name += "ui" if k.chance(0.2) else "si"
            x = self.binary(name, x, self.nearly(bound) if k.chance(0.3) else bound)
            x = self.rearrange(x) if k.chance(0.5) else x
        return self.resized(x, integer((high - low).bit_length())) if k.chance(0.7) else x

    def through_floats(self, x: Known) -> Known:
        """Scales, clamps and converts back. Only `minnumf` and `maxnumf` get NaNs, as they take them away."""
        k, e, how = self.k, self.k.pick(FLOATS), self.k.pick(["imumf", "numf"])
        y = arith.cast(k, k.pick(["sitofp", "uitofp"]), arith.resize(k, x.value, I64) if x.e == INDEX else x.value, e)
        y = arith.with_number(k, "mulf", y, k.pick([1, 0.5, -3]))
        if how == "numf" and k.chance(0.5):
            y = arith.binary(k, "addf", y, k.load(y.type, None, self.row, self.rows))
        limits = k.pick([(-128, 127), (0, 255), (0, 6), (-32768, 32767)])
        low, high = (e.decode(e.encode(end + k.pick([0, 0, 0, 0, -1, 1, -0.5, 0.5]))) for end in limits)
        for name, bound in k.shuffled([("max", low), ("min", high)]):
            y = self.moved(arith.with_number(k, name + how, y, bound))
        signed = low <= -1 or k.chance(0.5)
        target = k.pick([t for t in (I8, I16, I32, I64) if -t.sign_bit <= low and high < t.sign_bit << (not signed)])
        y = arith.cast(k, "fptosi" if signed else "fptoui", y, target)
        x = self.known(y, (target.encode(number) for number in (low, 0, high) if low <= number <= high))
        return self.resized(x, k.pick([I8, I16]))

    def to_the_edge(self, x: Known) -> Known:
        """Adds or multiplies by what takes an end of the range to the limit of a type, or one past."""
        k, (low, high), (least, most) = self.k, x.ends(), self.limits(x.e)
        if k.chance(0.3):
            return self.binary("muli", x, k.pick([1, -1]) * self.nearly(most // max(-low, high, 1)))
        distance = self.nearly(k.pick([most - high, least - low]))
        return self.binary("addi", x, distance) if k.chance(0.5) else self.binary("subi", x, -distance)

    def combine(self, x: Known) -> Known:
        name = self.k.pick(["addi", "subi", "muli"] * 3 + ["minsi", "maxsi", "minui", "maxui"])
        return self.binary(name, *self.k.shuffled([x, x if self.k.chance(0.1) else self.source(x.type)]))

    def promise(self, x: Known) -> Known:
        """An op on values of half the width, which cannot overflow and says so."""
        k, signed = self.k, self.k.chance(0.5)
        if x.e.bits < 4:
            return x
        half, name = integer(x.e.bits // 2), k.pick(["addi", "muli", *["subi"] * signed])
        y, z = (arith.resize(k, arith.resize(k, v.value, half), x.e, signed) for v in (x, self.opaque(x.type)))
        value = k.op(x.type, f"arith.{name} {y}, {z} overflow<{'nsw' if signed else 'nuw'}> : {x.type}")
        ends = [x.e.encode(half.signed(lane) if signed else lane) for lane in _edges(half)]
        return self.known(value, (scalars.BINARY[name](x.e, a, b) for a in ends for b in ends))

    def divide(self, x: Known) -> Known:
        """Half the time, the least dividend is first made -1, 0 or 1."""
        k = self.k
        if x.e.bits < 4:
            return x
        if k.chance(0.5):
            x = self.binary("addi", x, self.nearly(0) - x.ends()[0])
        number = min(k.pick([2, 3, 4, 7, 8, 16, 100, max(self.nearly(x.ends()[1]), 2)]), x.e.sign_bit - 1)
        if x.type == Type(INDEX) and number < 1 << 32 and k.chance(0.6):
            name, like = k.pick([("mod", "remui"), ("floordiv", "divsi"), ("ceildiv", "divsi")])
            value = arith.affine(k, "apply", f"d0 {name} {number}", x.value)
            return self.known(value, (scalars.BINARY[like](INDEX, lane, number) for lane in x.samples))
        name = k.pick(["divsi", "divsi", "remsi", "remsi", "floordivsi", "ceildivsi", "divui", "remui", "ceildivui"])
        if k.chance(0.2):
            return self.binary(name, x, self.binary("ori", self.binary("andi", self.opaque(x.type), number), 1))
        return self.binary(name, x, -number if k.chance(0.15) else number)

    def count_bits(self, x: Known) -> Known:
        x, name = self.resized(x, integer(x.e.bits)), self.k.pick(["absi", "ctlz", "cttz", "ctpop"])
        numbers = [abs(x.e.signed(lane)) for lane in x.samples] if name == "absi" else range(x.e.bits + 1)
        return self.known(arith.math(self.k, name, x.value), map(x.e.encode, numbers))

    def select(self, x: Known) -> Known:
        k, condition = self.k, self.condition(x)
        if k.chance(0.3):
            k.show(x.value)
            return self.resized(Known(condition, [0, 1]), x.e)
        y = self.source(x.type) if k.chance(0.5) else self.constant(x.type, lambda: self.nearly(k.pick(x.ends())))
        return self.known(arith.select(k, condition, *k.shuffled([x.value, y.value])), x.samples + y.samples)

    def mix_lanes(self, x: Known) -> Known:
        """Brings lanes of different ranges together, or cuts the lanes anew."""
        k, type = self.k, x.type
        if type.rank != 1 or x.e == INDEX:
            return self.rearrange(x)
        halves = x.e.bits in (16, 32, 64) and type.shape[0] <= 8
        if k.chance(0.3) and (halves or type.shape[0] % 4 == 0 and x.e.bits in (8, 16, 32)):
            element = integer(x.e.bits // 2 if halves else x.e.bits * 2)
            return self.known(move.bitcast(k, x.value, element), _edges(element))
        if k.chance(0.3):
            kind = k.pick(["add", "add", *INTEGER_KINDS])
            terms = type.shape[0] if kind == "add" else 1
            return self.known(reduce.reduction(k, kind, x.value), (x.e.encode(terms * lane) for lane in x.samples))
        y = self.source(type if k.chance(0.5) and not type.scalable else Type(x.e))
        if y.type.shape:
            value = move.shuffle(k, x.value, y.value, k.rng.choices(range(2 * type.shape[0]), k=type.shape[0]))
        else:
            value = move.insert(k, y.value, x.value, [k.pick([literal, k.number])(k.rng.randrange(type.shape[0]))])
        return self.known(value, x.samples + y.samples)

    def test(self, x: Known, depth: int) -> Value:
        """A tree of logic over compares of `x` and of other scalars."""
        k = self.k
        if depth == 0:
            return self.condition(x if k.chance(0.6) else self.source(Type(self.element())))
        left, right = (self.test(x, k.rng.randrange(depth)) for _ in range(2))
        left = arith.with_number(k, "xori", left, 1) if k.chance(0.2) else left
        if k.chance(0.15):
            return arith.select(k, left, *k.shuffled([right, arith.splat(k, Type(I1), k.pick([0, 1]))]))
        return arith.binary(k, k.pick(["andi", "andi", "ori", "ori", "xori"]), left, right)

    def branch(self, x: Known) -> Known:
        """What a test tells about `x` holds in one arm only, and not afterwards."""
        k, lanes = self.k, list[int]()
        lane = move.extract(k, x.value, [literal(0)] * x.type.rank) if x.type.shape else x.value
        condition = self.test(Known(lane, x.samples), k.rng.randint(0, 3))

        def arm() -> list[Value]:
            y = k.pick([self.divide, self.select, self.mask, self.to_the_edge, lambda same: same])(x)
            lanes.extend(y.samples)
            return [y.value]

        def blocks() -> list[Value]:
            then, join = k.label(), k.label()
            control.branch(k, condition, *k.shuffled([then, control.edge(join, arm())]))
            control.start_block(k, then)
            control.jump(k, control.edge(join, arm()))
            return control.start_block(k, join, [x.type])

        (y,) = control.if_else(k, condition, arm, arm) if k.chance(0.6) else control.execute_region(k, blocks)
        if k.chance(0.2):
            k.show(condition)
        return self.known(y, lanes)

    def carry(self, x: Known) -> Known:
        """What is known of a carried value before the first trip need not hold on the next."""
        k, lanes = self.k, list(x.samples)

        def body(_: Value, carried: Value) -> list[Value]:
            y = Known(carried, x.samples)
            for step in k.rng.sample([self.combine, self.shift, self.mask, self.divide, self.to_the_edge], 2):
                y = step(y)
            lanes.extend(y.samples)
            return [y.value]

        return self.known(steps.repeat(k, k.rng.randint(0, 3), [x.value], body)[0], lanes)

    def grow(self, x: Known) -> None:
        common = [self.resize, self.mask, self.shift, self.clamp, self.to_the_edge, self.combine, self.divide]
        rare = [self.rearrange, self.through_floats, self.promise, self.count_bits, self.mix_lanes, self.carry]
        for _ in range(self.k.rng.randint(2, 7)):
            if self.k.chance(0.2) or len(set(x.samples)) < 3:  # before a narrow range hides what went before
                self.k.show(x.value)
            x = self.k.pick([*common, self.select, self.branch] * 2 + rare)(x)
        self.k.show(x.value)


def build(k: Kernel) -> list[Value]:
    shape = k.pick(SCALABLE_SHAPES if k.scalable else SHAPES)
    rows = 3 if k.scalable else 8 if shape else 32

    def body(row: Value) -> list[Value]:
        chain = Chain(k, row, rows)
        for _ in range(2):
            chain.grow(chain.source(Type(chain.element(), shape, -k.scalable)))
        return []

    return steps.repeat(k, rows, [], body)
