"""Nests of loops that carry rows and tiles, and that read and write them at the edge of their memory.

The generator knows every value that a counter takes. So it can size each array for the last access to just fit, or to
pass the end by one.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..ir import Type, Value, literal
from ..kernel import Kernel
from ..ops import arith, control, memory, move, reduce
from ..ops.memory import Transfer
from ..scalars import I1, I8, I16, I32, I64, INDEX, INTEGER_PREDICATES, Element
from ..switches import switches

State = list[Value]
GUARD = 2  # elements behind each row of an array, which no access may see


@dataclass
class Counter:
    index: Value
    values: list[int]  # all that it may take; for a loop with no trips, where it starts
    upper: Value | None = None  # the loop's bound, if that is an index
    array: Value | None = None  # the memref whose length that bound is

    def from_zero(self, k: Kernel) -> Counter:
        """An index for memory: never negative, and now and then scaled or running backwards."""
        low, high = min(self.values), max(self.values)
        scale, shift = k.pick([(1, -low), (1, 1 - low), (2, -2 * low), (-1, high)])
        if 0 <= low < 8 and k.chance(0.8):
            return self
        if k.chance(0.5) and abs(shift) < 1 << 32:
            index = arith.affine(k, "apply", f"d0 * {scale} + {shift}", self.index)
        else:
            index = arith.with_number(k, "addi", arith.with_number(k, "muli", self.index, scale), shift)
        return Counter(index, [scale * i + shift for i in self.values])


def _array(k: Kernel, element: Element, shape: Sequence[int], dynamic: bool) -> Value:
    """A parameter: the front of a larger global, or all of one."""
    guard = GUARD if 0 in shape or k.chance(0.7) else 0
    get = k.array(element, tuple(size + guard for size in shape))

    def argument() -> Value:
        array, rank = get(), len(shape)
        if guard:
            array = memory.subview(k, array, [literal(0)] * rank, list(map(literal, shape)), [1] * rank, 0)
        return memory.cast(k, array, replace(array.type, shape=(None,) * rank)) if dynamic else array

    return k.parameter(argument)


def _mask(k: Kernel, type: Type, at: list[Value], ends: list[Value]) -> Value:
    """Which lanes lie before the ends, in one of the usual spellings."""
    if type.rank == 1 and k.chance(0.15):
        start, end = (move.broadcast(k, x, type.of(INDEX)) for x in (at[0], ends[0]))
        return arith.compare(k, "slt", arith.binary(k, "addi", start, arith.step(k, start.type)), end)
    bounds = []
    for i, end, size in zip(at, ends, type.dims(k.most_vscale)):
        if k.chance(0.5):
            bounds.append(arith.affine(k, "min", f"d1 - d0, {size - k.chance(0.1)}", i, end))
        else:
            left = arith.binary(k, "subi", end, i)
            bounds.append(arith.with_number(k, "minsi", left, size) if k.chance(0.3) else left)
    return arith.create_mask(k, type.of(I1), bounds)


class Nest:
    """Builds statements inside the loops that have these counters. A statement maps the state to the next."""

    def __init__(self, k: Kernel, row: Type, counters: Sequence[Counter] = ()) -> None:
        self.k, self.row, self.counters = k, row, counters

    def within(self, *counters: Counter) -> Nest:
        return Nest(self.k, self.row, [*self.counters, *counters])

    def counter(self) -> Counter:
        """Mostly the innermost."""
        if self.counters:
            return self.counters[-1] if self.k.chance(0.7) else self.k.pick(self.counters)
        number = self.k.rng.randint(0, 3)
        return Counter(self.k.number(number), [number])

    def transfer(self, type: Type) -> tuple[Transfer, Value, list[Value]]:
        """How to move a vector, and the array and the place."""
        k = self.k
        counters = [self.counter().from_zero(k) for _ in type.shape]
        at, array = [counter.index for counter in counters], counters[0].array
        fits = [False] * type.rank
        if not array or type.rank > 1 or k.chance(0.2):
            slack = [k.pick([0, 0, 0, 1, -1, -1, 1 - size, -size]) for size in type.shape]
            shape = [max(counter.values) + size + more for counter, size, more in zip(counters, type.shape, slack)]
            array = _array(k, type.element, shape, dynamic=k.chance(0.4))
            fits = [more >= 0 and d != type.scalable for d, more in enumerate(slack, -type.rank)]
        how = Transfer(type, list(range(type.rank)), [fit and k.chance(0.3) for fit in fits])
        if k.chance(0.5):
            ends = [memory.dim(k, array, arith.index(k, d)) for d in range(type.rank)]
            if k.chance(0.6):
                how.in_bounds = [True] * type.rank  # the mask sees to that
            else:
                ends = [counter.upper or end for counter, end in zip(counters, ends)]
            how.mask, how.mask_is_region = _mask(k, type, at, ends), k.chance(0.5)
        return how, array, at

    def read(self, type: Type) -> Value:
        k, (how, array, at) = self.k, self.transfer(type)
        if type.rank > 1 or how.in_bounds != [True] or k.chance(0.6):
            x = memory.transfer_read(k, how, array, at, k.constant(Type(type.element)))
        elif how.mask:
            x = memory.masked_load(k, "maskedload", array, at, how.mask, k.constant(type))
        else:
            x = memory.load(k, type, array, at)
        if how.mask and type.rank == 1 and k.chance(0.2):
            total = reduce.reduction(k, "add", arith.with_number(k, "addi", x, 1), None, how.mask)
            return move.broadcast(k, total, type)
        return x

    def write(self, x: Value) -> None:
        k, (how, array, at) = self.k, self.transfer(x.type)
        if x.type.rank == 1 and how.mask and how.in_bounds == [True] and k.chance(0.4):
            memory.masked_store(k, "maskedstore", array, at, how.mask, x)
        else:
            memory.transfer_write(k, how, x, array, at)

    def term(self, type: Type) -> Value:
        """Something from memory, or from a counter."""
        k = self.k
        if type.shape and k.chance(0.7):
            return self.read(type)
        x = self.counter().index
        if k.chance(0.5):
            x = arith.with_number(
                k, k.pick(["divsi", "remsi", "floordivsi", "remui", "shrsi", "maxsi"]), x, k.pick([2, 3, 4])
            )
        x = arith.resize(k, x, type.element)
        return move.broadcast(k, x, type) if type.shape else x

    def updated(self, x: Value) -> Value:
        """All of `x`, or one row or lane. Nothing that it held is lost."""
        k = self.k
        if x.type.shape and k.chance(0.3):
            at = [literal(k.rng.randrange(x.type.shape[0]))]
            if k.chance(0.3):
                at = [arith.affine(k, "apply", f"d0 mod {x.type.shape[0]}", self.counter().index)]
            return move.insert(k, self.updated(move.extract(k, x, at)), x, at)
        return arith.binary(k, "addi", arith.with_number(k, "muli", x, 3), self.term(x.type))

    def simple(self, state: State) -> State:
        k, state = self.k, list(state)
        i = k.rng.randrange(len(state))
        if k.chance(0.2):
            alike = [j for j, x in enumerate(state) if x.type == state[i].type]
            return [state[alike[alike.index(j) - 1]] if j in alike else x for j, x in enumerate(state)]
        if state[i].type.shape and k.chance(0.3):
            self.write(state[i])
        state[i] = self.updated(state[i])
        return state

    def branch(self, state: State, depth: int) -> State:
        """On the first or the last trips, on whether a row fits, or on something that the loop does not change."""
        k, counter = self.k, self.counter()
        x, y = counter.index, k.number(k.pick([min, max])(counter.values) + k.pick([-1, 0, 0, 1]), constant=0.8)
        if counter.upper and k.chance(0.3):
            x, y = arith.with_number(k, "addi", x, self.row.shape[0]), counter.upper
        condition = k.input(Type(I1)) if k.chance(0.25) else arith.compare(k, k.pick(INTEGER_PREDICATES), x, y)
        arms = [lambda: self.statements(state, depth), lambda: state if k.chance(0.6) else self.simple(state)]
        return control.if_else(k, condition, *k.shuffled(arms))

    def draw_range(self, start: int | None = None) -> range:
        k = self.k
        start = k.pick([0, 0, 0, 0, 1, 3, -1, -7]) if start is None else start
        step = k.pick([1, 1, 2, 3, *[self.row.shape[0]] * 4])
        trips = k.pick([0, 1, 2, 2, 3, 3, 4] if self.counters else [0, 1, 2, 3, 4, 5, 8, 9, 17])
        return range(start, start + trips * step - k.pick([0, 0, 1, k.rng.randrange(step)]) % step, step)

    def bounds(self, trips: range, e: Element = INDEX) -> list[Value]:
        numbers = [(trips.start, 0.8), (trips.stop, 0.5), (trips.step, 0.85)]
        return [self.k.number(number, e, constant) for number, constant in numbers]

    def body(self, counter: Counter, carried: Sequence[Value], depth: int) -> State:
        return self.within(counter).statements(list(carried), depth)

    def for_loop(self, state: State, depth: int) -> State:
        """Its bound may be the length of an array, or follow an outer counter as in a tiled or triangular nest."""
        k, trips, array = self.k, self.draw_range(), None
        lower, upper, step = self.bounds(trips)
        outer = self.counters[-1] if self.counters else None
        if outer and outer.upper and max(outer.values) < 20 and k.chance(0.3):
            upper = arith.affine(k, "min", f"{k.pick(['d1 - d0', 'd0'])}, {trips.stop}", outer.index, outer.upper)
        elif trips.stop >= 0 and k.chance(0.5):
            array = _array(k, self.row.element, [trips.stop], dynamic=k.chance(0.7))
            upper = memory.dim(k, array, arith.index(k, 0))
        values = list(trips) or [trips.start]
        if k.scalable and k.chance(0.6):
            step = arith.binary(k, "muli", arith.vscale(k), step)
        return control.for_loop(
            k,
            [lower, upper, step],
            state,
            lambda i, *carried: self.body(Counter(i, values, upper, array), carried, depth),
        )

    def narrow_loop(self, state: State, depth: int) -> State:
        """Its counter is no index, and may cross the sign bit if it is unsigned, or end at the top of its type."""
        k, e, signed = self.k, self.k.pick([I8, I16, I32, I32, I32, I64]), self.k.chance(0.5)
        trips = self.draw_range(0)
        trips = range(0, min(trips.stop, 100), trips.step)  # so that a byte can count them
        span, top = len(trips) * trips.step, e.sign_bit - 1 if signed else e.ones
        start = k.pick([0, top - span, *([-3, 1 - e.sign_bit] if signed else [e.sign_bit - 2])])
        trips = range(start, start + max(trips.stop, 0), trips.step)

        def body(i: Value, *carried: Value) -> State:
            index = arith.with_number(k, "subi", arith.resize(k, i, INDEX, signed), start)
            return self.body(Counter(index, [j - start for j in trips] or [0]), carried, depth)

        return control.for_loop(k, self.bounds(trips, e), state, body, signed)

    def affine_loop(self, state: State, depth: int) -> State:
        k, trips = self.k, self.draw_range()

        def bound(number: int) -> Value:
            return literal(number) if k.chance(0.6) else k.parameter(lambda: k.number(number, constant=0))

        def body(i: Value, *carried: Value) -> State:
            return self.body(Counter(i, list(trips) or [trips.start]), carried, depth)

        return control.affine_for(k, [bound(trips.start), bound(trips.stop), literal(trips.step)], state, body)

    def while_loop(self, state: State, depth: int) -> State:
        """Counts up or down."""
        k, trips = self.k, self.draw_range()
        trips = trips[::-1] if k.chance(0.3) else trips
        first, end, step = self.bounds(trips)

        def before(i: Value, *carried: Value) -> State:
            return [arith.compare(k, "slt" if trips.step > 0 else "sgt", i, end), i, *carried]

        def after(i: Value, *carried: Value) -> State:
            following = self.body(Counter(i, list(trips) or [trips.start], end), carried, depth)
            return [arith.binary(k, "addi", i, step), *following]

        return control.while_loop(k, [first, *state], before, after)[1:]

    def parallel_loop(self, state: State, depth: int) -> State:
        """Its trips only read, so their order does not matter."""
        ranges = [self.draw_range()[:4] for _ in range(self.k.pick([1, 2]))]

        def body(*indices: Value) -> Value:
            counters = (Counter(i, list(trips) or [trips.start]) for i, trips in zip(indices, ranges))
            return self.within(*counters).term(state[0].type)

        return [control.parallel_sum(self.k, [self.bounds(trips) for trips in ranges], state[0], body), *state[1:]]

    def compound(self, state: State, depth: int) -> State:
        """Passes some of the state through a loop or a branch."""
        k = self.k
        kinds = [*[self.for_loop] * 5, self.narrow_loop, self.affine_loop, self.while_loop, self.parallel_loop]
        kinds += [self.branch] * (6 if self.counters else 1)
        chosen = k.rng.sample(range(len(state)), k.rng.randint(1, len(state)))
        new = dict(zip(chosen, k.pick(kinds)([state[i] for i in chosen], depth)))
        return [new.get(i, x) for i, x in enumerate(state)]

    def statements(self, state: State, depth: int) -> State:
        k = self.k
        for _ in range(k.rng.randint(1, 2)):
            state = self.compound(state, depth - 1) if depth and k.chance(0.5) else self.simple(state)
        return state


def build(k: Kernel) -> list[Value]:
    element = k.pick([I8, I16, I32, I32, I32, I64])
    row = Type(element, (k.pick([2, 4, 4, 8] if k.scalable else [2, 3, 4, 4, 4, 8, 8, 16]),), -k.scalable)
    tile = row.shaped([k.rng.randint(2, 4), *row.shape])
    state = [k.input(type) for type in [row, *k.rng.choices([row, row, tile, tile, Type(I64)], k=k.rng.randint(0, 4))]]
    for _ in range(2):
        state = Nest(k, row).compound(state, k.rng.randint(0, 2))
    return state + ([switches(k, k.input(k.pick([Type(I32), Type(I64), Type(I32, (4,))])))] if k.chance(0.3) else [])
