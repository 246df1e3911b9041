"""Random accesses to memrefs that may overlap. Most fall on or beside the place of an earlier one.

All that is read goes into a running checksum. Printing it at once would be a call, past which no access moves.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from . import steps
from .ir import Type, Value, literal
from .kernel import Kernel
from .ops import arith, memory, move, reduce
from .ops.memory import MemRef, Transfer
from .scalars import I32, INDEX, Element, integer

COLUMNS = 4  # of a view that is seen as a matrix


@dataclass
class View:
    """A memref of one dimension."""

    memory: Value
    length: int  # it has at least so many elements
    areas: frozenset[object]  # views that share no area do not overlap
    alignment: int = 0  # of its first element, if that is known

    @property
    def element(self) -> Element:
        return self.memory.type.cell.element

    @property
    def is_contiguous(self) -> bool:
        return self.memory.type.strides in (None, (1,))

    def part(self, k: Kernel, start: Value, length: int, step: int = 1) -> View:
        return View(memory.subview(k, self.memory, [start], [literal(length)], [step], 0), length, self.areas)

    def blurred(self, k: Kernel, contiguous: bool) -> View:
        """With a type that says nothing of its size and offset."""
        type = MemRef(Type(self.element), (None,), (1 if contiguous else None,), None)
        return self if type == self.memory.type else replace(self, memory=memory.cast(k, self.memory, type))


@dataclass
class Place:
    """The elements from view[base + offset] on. A type of rank 2 is a tile of the view as a matrix."""

    view: View
    type: Type
    offset: int
    base: Value | None = None
    mask: Value | None = None

    def _reach(self, k: Kernel) -> tuple[Value, list[Value]]:
        index = arith.with_number(k, "addi", self.base, self.offset) if self.base else arith.index(k, self.offset)
        if self.type.rank < 2:
            return self.view.memory, [index]
        whole = self.view.part(k, literal(0), self.view.length // COLUMNS * COLUMNS)
        return memory.in_rows(k, whole.memory, COLUMNS), [index, arith.index(k, COLUMNS - self.type.shape[1])]

    def _transfer(self, k: Kernel, source: Value) -> Transfer | None:
        """None for a plain load or store."""
        if self.type.rank == 1 and self.view.is_contiguous and k.chance(0.7):
            return None
        return replace(Transfer.plain(self.type, source), in_bounds=[k.chance(0.8)] * self.type.rank, mask=self.mask)

    def _alignment(self, k: Kernel) -> int:
        if self.base or not self.view.alignment or k.chance(0.5):
            return 0
        bits = self.view.alignment | self.offset * self.type.element.bits // 8
        return bits & -bits

    def read(self, k: Kernel) -> Value:
        """As integers."""
        source, at = self._reach(k)
        if not self.type.shape:
            x = memory.load_cell(k, source, at)
        elif how := self._transfer(k, source):
            x = memory.transfer_read(k, how, source, at, k.constant(Type(self.type.element)))
        elif self.mask:
            x = memory.masked_load(k, "maskedload", source, at, self.mask, k.constant(self.type))
        else:
            x = memory.load(k, self.type, source, at, self._alignment(k))
        return arith.cast(k, "bitcast", x, integer(x.type.element.bits)) if x.type.element.is_float else x

    def write(self, k: Kernel, x: Value) -> None:
        x = arith.cast(k, "bitcast", x, self.type.element) if self.type.element.is_float else x
        target, at = self._reach(k)
        if not self.type.shape:
            memory.store_cell(k, x, target, at)
        elif how := self._transfer(k, target):
            memory.transfer_write(k, how, x, target, at)
        elif self.mask:
            memory.masked_store(k, "maskedstore", target, at, self.mask, x)
        else:
            memory.store(k, x, target, at, self._alignment(k))


def _weights(k: Kernel, type: Type) -> Value:
    """Odd numbers that tell the lanes apart."""
    if type.scalable:
        return arith.with_number(k, "ori", arith.resize(k, arith.step(k, type.of(INDEX)), type.element), 1)
    return arith.constant(k, type, [type.element.encode(2 * i + 1) for i in range(k.count(type))])


@dataclass
class Scope:
    """What a block can reach, and the checksum so far."""

    k: Kernel
    total: Value
    views: list[View]
    bases: list[tuple[Value, int]] = field(default_factory=list)  # indices, each with its greatest value
    places: list[Place] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)  # that were read or written

    def inner(self, total: Value | None = None) -> Scope:
        return Scope(self.k, total or self.total, [*self.views], [*self.bases], [*self.places], [*self.values])

    def digest(self, x: Value) -> None:
        k = self.k
        if x.type.rank > 1:
            x = move.shape_cast(k, x, x.type.shaped([k.count(x.type)]))
        if x.type.shape:
            x = reduce.reduction(k, "add", arith.binary(k, "muli", x, _weights(k, x.type)))
        if x.type.element.bits == 64:
            x = arith.binary(k, "addi", x, arith.with_number(k, "shrui", x, 31))
        self.total = arith.binary(k, "addi", arith.with_number(k, "muli", self.total, 31), arith.resize(k, x, I32))

    def fresh(self, type: Type) -> Value:
        """Integers of the type's size: earlier ones, or new ones made from the checksum."""
        k, type = self.k, type.of(integer(type.element.bits))
        earlier = [x for x in self.values if x.type == type]
        if k.chance(0.1):
            return k.constant(type)
        if earlier and k.chance(0.4):
            return k.pick(earlier)
        x = arith.resize(k, arith.with_number(k, "xori", self.total, k.rng.getrandbits(32)), type.element)
        return arith.binary(k, "muli", move.broadcast(k, x, type), _weights(k, type)) if type.shape else x

    def _type(self, view: View) -> Type:
        k = self.k
        shapes = [(), (), (), (2,), (3,), (4,), (4,), (4,), (8,), (8,), (16,), (2, 4), (2, 4), (2, 2), (3, 3), (4, 4)]
        types = [Type(view.element, shape) for shape in shapes]
        types += [Type(view.element, (lanes,), -1) for lanes in (2, 4) * 4 if k.scalable]
        return k.pick([type for type in types if self._room(view, type) >= 0])

    def _room(self, view: View, type: Type) -> int:
        """The greatest index at which the type fits."""
        if type.rank == 2:
            return view.length // COLUMNS - type.shape[0]
        return view.length - (type.dims(self.k.most_vscale) or (1,))[0]

    def place(self) -> Place:
        k = self.k
        near = k.pick(self.places[-3:]) if self.places and k.chance(0.75) else None
        if near and k.chance(0.35):
            return near
        view = near.view if near and k.chance(0.6) else k.pick(self.views)
        type = near.type.of(view.element) if near and k.chance(0.4) else self._type(view)
        type = type if self._room(view, type) >= 0 else Type(view.element)
        room = self._room(view, type)

        bases = [(base, most) for base, most in self.bases if most <= room]
        same = [(base, most) for base, most in bases if near and base is near.base]
        base, most = k.pick(same or bases) if bases and k.chance(0.8 if same else 0.3) else (None, 0)
        offset = k.pick([0, 0, 4, k.rng.randint(0, room)])
        if near:  # the same, one off, or where the two just touch or just overlap
            before, after = -k.count(type), k.count(near.type)
            offset = near.offset + k.pick([0, 0, 0, 1, -1, before, before + 1, after, after - 1, after // 2])
        mask = steps.mask(k, type) if type.shape and k.chance(0.1) else None
        self.places.append(Place(view, type, min(max(offset, 0), room - most), base, mask))
        return self.places[-1]

    def load(self) -> None:
        self.values.append(self.place().read(self.k))
        self.digest(self.values[-1])

    def store(self) -> None:
        place = self.place()
        self.values.append(self.fresh(place.type))
        place.write(self.k, self.values[-1])

    def update(self) -> None:
        """Reads, computes and writes, in place or elsewhere. The checksum does not come between."""
        k, source = self.k, self.place()
        others = [
            view for view in self.views if view.element == source.view.element and view.length >= source.view.length
        ]
        x = source.read(k)
        replace(source, view=k.pick([source.view, *others])).write(k, arith.with_number(k, "muli", x, 3))

    def index_lanes(self) -> None:
        """Dynamic extracts and inserts, which a compiler may do in memory of its own."""
        k, place = self.k, self.place()
        versions = [place.read(k)]
        for _ in range(k.rng.randint(1, 5) if place.type.shape else 0):
            x = k.pick([versions[-1], *versions])
            at = [k.number(k.rng.randrange(size), constant=0.1) for size in x.type.shape[: k.rng.randint(1, 2)]]
            if k.chance(0.5):
                self.digest(move.extract(k, x, at))
            else:
                versions.append(move.insert(k, self.fresh(x.type.shaped(x.type.shape[len(at) :])), x, at))
        place.write(k, versions[-1])

    def copy(self) -> None:
        """Between views that share no area, or between the halves of one."""
        k, source = self.k, self.k.pick(self.views)
        apart = [view for view in self.views if view.element == source.element and not view.areas & source.areas]
        if apart:
            target = k.pick(apart)
            length = min(source.length, target.length)
            parts = [view.part(k, literal(0), length) for view in (source, target)]
        else:
            half = source.length // 2
            parts = k.shuffled([source.part(k, literal(start), half) for start in (0, half)])
        memory.copy(k, parts[0].memory, parts[1].memory)

    def access(self) -> None:
        self.k.pick([*[self.load, self.store] * 6, self.update, self.update, self.index_lanes, self.copy])()

    def allocate(self, name: str, element: Element, length: int = 0) -> View:
        """A new buffer, all of it written: at once, in pieces, or in a loop."""
        k, length = self.k, length or self.k.pick([4, 8, 8, 16, 16, 32])
        sizes = [k.number(length)] if k.chance(0.1) else []
        buffer = memory.allocate(k, name, MemRef(Type(element), (None if sizes else length,)), sizes)
        view, piece = View(buffer, length, frozenset([buffer])), Type(element, (k.pick([length, length, 4]),))

        def fill(i: Value) -> list[Value]:
            Place(view, Type(element), 0, i).write(k, arith.resize(k, i, integer(element.bits)))
            return []

        if k.chance(0.15):
            steps.repeat(k, length, [], fill)
        else:
            for offset in range(0, length, piece.shape[0]):
                Place(view, piece, offset).write(k, self.fresh(piece))
        return view

    def digest_all(self, view: View) -> None:
        self.digest(Place(view, Type(view.element, (view.length,)), 0).read(self.k))
