"""The function under test, and the driver that feeds it opaque data and prints what it returns."""

from __future__ import annotations

import contextlib
import math
import random
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from .ir import Block, Builder, Shape, Type, Value, literal
from .ops import arith, control, memory, move
from .scalars import INDEX, INTEGERS, Element, integer

Draw = Callable[[], int]
T = TypeVar("T")
MOST_LANES = 65536  # of a vector that compiles


def _container(element: Element) -> Element:
    """What an element is stored as: memory holds only whole power-of-two bytes."""
    return element if element.bits in (8, 16, 32, 64) else next(e for e in INTEGERS if e.bits > element.bits)


class Kernel(Builder):
    """A builder whose first block is the body of the function under test."""

    def __init__(self, name: str, seed: int, rng: random.Random, vscale: int, vscales: Sequence[int]) -> None:
        super().__init__(name, vscale)
        self.seed = seed
        self.rng = rng
        self.scalable = len(vscales) > 1  # whether the program may use scalable vectors
        self.most_vscale = max(vscales)
        self.is_elsewhere = False
        self.body = self.block
        self.driver = Block()
        self.arguments: list[Value] = []
        self.afterwards: list[Callable[[], None]] = []  # adds to the driver, after the call
        self.computes_nans = False

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, choices: Sequence[T]) -> T:
        return self.rng.choice(choices)

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return self.rng.sample(items, len(items))

    def lane(self, e: Element) -> int:
        """Any lane, with the edge cases made common."""
        if not e.is_float:
            edges = [0, 1, e.ones, e.sign_bit, e.sign_bit - 1]
            return self.pick(edges) if self.chance(0.2) else self.rng.getrandbits(e.bits)
        if self.chance(0.12):
            edges = [
                0,
                1,
                e.quiet_bit,
                e.infinity - 1,
                e.infinity,
                e.infinity | e.quiet_bit,
                e.encode(1),
                e.encode(0.5),
            ]
            return self.pick(edges) | self.pick([0, e.sign_bit])
        return self.ordinary_float(e)

    def ordinary_float(self, e: Element) -> int:
        return (e.encode(1 / 16) + self.rng.getrandbits(e.precision + 2)) | self.pick([0, e.sign_bit])

    def read(self, type: Type, source: Value, leading: Sequence[Value] = ()) -> Value:
        """The value that starts at source[leading, 0, ...]."""
        at = [*leading, *[arith.index(self, 0)] * (len(source.type.shape) - len(leading))]
        if not type.shape:
            return memory.load_cell(self, source, at)
        if type.rank == 1:
            return memory.load(self, type, source, at)
        if type.scalable < -1:
            flattened = Type(type.element, (math.prod(type.shape),), -1)
            return move.shape_cast(self, self.read(flattened, source, leading), type)
        padding = arith.splat(self, Type(type.element), 0)
        return memory.transfer_read(self, memory.Transfer.plain(type, source), source, at, padding)

    def load(self, type: Type, draw: Draw | None = None, row: Value | None = None, rows: int = 1) -> Value:
        """An opaque value, read here from a new global. With `row`, the global has `rows` such values."""
        stored, dims = _container(type.element), type.dims(self.most_vscale) or (1,)
        shape = ((rows,) if row else ()) + ((math.prod(dims),) if type.scalable < -1 else dims)
        lanes = [draw() if draw else self.lane(type.element) for _ in range(math.prod(shape))]
        if stored != type.element:  # junk above the value's bits, which trunci must drop
            lanes = [lane | self.rng.getrandbits(stored.bits) & ~type.element.ones for lane in lanes]
        source = memory.new_global(self, stored, shape, lanes, is_constant=len(lanes) > 1 and lanes[0] % 3 == 0)()
        value = self.read(type.of(stored), source, [row] if row else [])
        return value if stored == type.element else arith.cast(self, "trunci", value, type.element)

    def parameter(self, make: Callable[[], Value]) -> Value:
        """A new parameter of the function under test; `make` builds the argument in the driver."""
        with self.inside(self.driver), self.elsewhere():
            self.arguments.append(make())
        self.body.params.append(self.value(self.arguments[-1].type))
        return self.body.params[-1]

    def input(self, type: Type, draw: Draw | None = None) -> Value:
        """An opaque value: a parameter or a load."""
        if self.is_elsewhere or type.scalable < -1 or self.chance(0.3):
            return self.load(type, draw)
        return self.parameter(lambda: self.load(type, draw))

    def constant(self, type: Type) -> Value:
        count = 1 if type.scalable or self.chance(0.5) else math.prod(type.shape)
        return arith.constant(self, type, [self.lane(type.element) for _ in range(count)])

    def index(self, number: int) -> Value:
        """An index, constant or opaque."""
        return arith.index(self, number) if self.chance(0.4) else self.load(Type(INDEX), lambda: INDEX.encode(number))

    def number(self, number: int, element: Element = INDEX, constant: float = 0.5) -> Value:
        """An integer, which is a constant with the given probability and otherwise an input."""
        if self.chance(constant):
            return arith.splat(self, Type(element), number)
        return self.input(Type(element), lambda: element.encode(number))

    def array(self, element: Element, shape: Shape, alignment: int = 0) -> Callable[[], Value]:
        """A new global of integers that is printed in the end. Returns a maker of memref.get_global."""
        lanes = [self.lane(element) for _ in range(math.prod(shape))]
        get = memory.new_global(self, element, shape, lanes, alignment)
        self.afterwards.append(lambda: self._show_array(get(), Type(element, shape)))
        return get

    def _show_array(self, array: Value, type: Type) -> None:
        if math.prod(type.shape) <= MOST_LANES:
            self.show(self.read(type, array))
            return
        for row in range(type.shape[0]):
            self.show(self.read(type.shaped(type.shape[1:]), array, [arith.index(self, row)]))

    @contextlib.contextmanager
    def elsewhere(self) -> Iterator[None]:
        """While another function is built, the parameters of the one under test are out of reach."""
        outer, self.is_elsewhere = self.is_elsewhere, True
        yield
        self.is_elsewhere = outer

    def show(self, x: Value) -> None:
        """Prints a value exactly: floats as their bits, and each NaN as -1 if the profile computes NaNs."""
        if x.type.scalable == -1 and x.type.rank == 2:
            for row in range(x.type.shape[0]):
                self.show(move.extract(self, x, [literal(row)]))
            return
        if x.type.element.is_float:
            bits = integer(x.type.element.bits)
            if self.computes_nans:
                one_nan = arith.constant(self, x.type, [bits.ones])
                x = arith.select(self, arith.compare(self, "uno", x, x), one_nan, x)
            x = arith.cast(self, "bitcast", x, bits)
        arith.print_integers(self, x)

    def _hand_over_in_memory(self, x: Value) -> None:
        place = memory.new_global(self, x.type.element, x.type.shape, [0] * math.prod(x.type.shape))
        target = place()
        origin = [arith.index(self, 0)] * x.type.rank
        memory.transfer_write(self, memory.Transfer.plain(x.type, target), x, target, origin)
        self.afterwards.append(lambda: self.show(self.read(x.type, place())))

    def finish(self, results: list[Value]) -> None:
        """Ends the function under test and completes its driver, `@NAME_driver`."""
        for x in results:
            storable = x.type.shape and not x.type.scalable and _container(x.type.element) == x.type.element
            if storable and self.chance(0.2):
                self._hand_over_in_memory(x)
            else:
                self.body.results.append(x)
        control.define(self, f"@{self.name}", self.body)
        with self.inside(self.driver):
            for x in control.call(self, f"@{self.name}", self.body, self.arguments):
                self.show(x)
            for action in self.afterwards:
                action()
        control.define(self, f"@{self.name}_driver", self.driver)
