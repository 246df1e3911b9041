"""Memrefs, and the ops that read and write them. Every access is checked against its view's bounds."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..ir import Builder, Lanes, Shape, Type, Value, affine_map, commas, flat, nested, positions
from ..scalars import INDEX, Element, Unspecified, require

Size = int | None  # None is "?"


def _show(size: Size) -> str:
    return "?" if size is None else str(size)


def _times(a: Size, b: Size) -> Size:
    return 0 if 0 in (a, b) else None if a is None or b is None else a * b


def _row_major(shape: Sequence[Size]) -> tuple:
    return tuple(None if None in shape[d + 1 :] else math.prod(shape[d + 1 :]) for d in range(len(shape)))


@dataclass(frozen=True)
class MemRef:
    """A memref type. Without `strides` it has the identity layout."""

    cell: Type
    shape: tuple[Size, ...]
    strides: tuple[Size, ...] | None = None
    offset: Size = 0

    def __str__(self) -> str:
        layout = ""
        if self.strides:
            layout = f", strided<[{commas(map(_show, self.strides))}], offset: {_show(self.offset)}>"
        return f"memref<{''.join(_show(size) + 'x' for size in self.shape)}{self.cell}{layout}>"


@dataclass
class View:
    """A memref while the program runs. A cell is the lanes of one element, or None before its first store."""

    cells: list[Lanes | None]
    sizes: Shape
    strides: Shape
    offset: int = 0

    def holds(self, at: Sequence[int]) -> bool:
        return all(i < size for i, size in zip(at, self.sizes, strict=True))

    def _address(self, at: Sequence[int]) -> int:
        require(self.holds(at), "an access out of bounds")
        return self.offset + sum(i * stride for i, stride in zip(at, self.strides))

    def read(self, at: Sequence[int]) -> Lanes:
        cell = self.cells[self._address(at)]
        if cell is None:
            raise Unspecified("a read before any store")
        return cell

    def write(self, at: Sequence[int], cell: Lanes) -> None:
        self.cells[self._address(at)] = cell


def _numbers(contents: Sequence[Lanes]) -> list[int]:
    return [number for (number,) in contents]


def new_global(
    b: Builder, element: Element, shape: Shape, lanes: Lanes, alignment: int = 0, is_constant: bool = False
) -> Callable[[], Value]:
    """A public global: unless it is constant, no compiler may assume its contents. Returns a maker of get_global."""
    symbol, type = b.symbol("data"), MemRef(Type(element), shape)
    words = [element.literal(lane) for lane in lanes]
    head = f"memref.global {'constant ' * is_constant}{symbol} : {type}"
    b.symbols.append(f"{head} = dense<{nested(words, shape, '[', ']')}>{_aligned(alignment)}")
    view = View([[lane] for lane in lanes], shape, _row_major(shape))
    return lambda: b.op(type, f"memref.get_global {symbol} : {type}", lambda: view)


def allocate(b: Builder, name: str, type: MemRef, dynamic: Sequence[Value] = ()) -> Value:
    """memref.alloc or memref.alloca."""

    def meaning(*given: Lanes) -> View:
        rest = iter(_numbers(given))
        sizes = tuple(next(rest) if size is None else size for size in type.shape)
        return View([None] * math.prod(sizes), sizes, _row_major(sizes))

    return b.op(type, f"memref.{name}({commas(dynamic)}) : {type}", meaning, *dynamic)


def deallocate(b: Builder, memory: Value) -> None:
    b.ops([], f"memref.dealloc {memory} : {memory.type}", lambda: None)


def cast(b: Builder, memory: Value, result: MemRef) -> Value:
    return b.op(result, f"memref.cast {memory} : {memory.type} to {result}", lambda view: view, memory)


def dim(b: Builder, memory: Value, which: Value) -> Value:
    return b.op(
        Type(INDEX), f"memref.dim {memory}, {which} : {memory.type}", lambda view, d: [view.sizes[d[0]]], memory, which
    )


def type_cast(b: Builder, memory: Value) -> Value:
    """Sees a memref of one 2-D vector as a memref of its rows, for reading."""
    rows, *row = memory.type.cell.shape
    result = MemRef(memory.type.cell.shaped(row), (rows,))
    width = b.count(result.cell)
    return b.op(
        result,
        f"vector.type_cast {memory} : {memory.type} to {result}",
        lambda view: View([view.read([])[i * width :][:width] for i in range(rows)], (rows,), (1,)),
        memory,
    )


def subview(b: Builder, memory: Value, offsets: list[Value], sizes: list[Value], steps: list[int], drop: int) -> Value:
    """Offsets and sizes are values or literals. The first `drop` dimensions, of size 1, are left out."""

    def static(value: Value) -> Size:
        return None if value.name.startswith("%") else int(value.name)

    source, rank = memory.type, len(offsets)
    strides = source.strides or _row_major(source.shape)
    terms = [source.offset, *map(_times, map(static, offsets), strides)]
    result = MemRef(
        source.cell,
        tuple(map(static, sizes))[drop:],
        tuple(map(_times, strides, steps))[drop:],
        None if None in terms else sum(filter(None, terms)),
    )

    def meaning(view: View, *given: Lanes) -> View:
        starts, extents = _numbers(given[:rank]), _numbers(given[rank:])
        require(view.holds([i + (n - 1) * step for i, n, step in zip(starts, extents, steps)]), "a subview too large")
        return View(
            view.cells,
            tuple(extents[drop:]),
            tuple(map(operator.mul, view.strides, steps))[drop:],
            view.offset + sum(map(operator.mul, starts, view.strides)),
        )

    return b.op(
        result,
        f"memref.subview {memory}[{commas(offsets)}] [{commas(sizes)}] {steps} : {source} to {result}",
        meaning,
        memory,
        *offsets,
        *sizes,
    )


def view_of_bytes(b: Builder, memory: Value, start: Value, result: MemRef) -> Value:
    return b.op(result, f"memref.view {memory}[{start}][] : {memory.type} to {result}")


def in_rows(b: Builder, memory: Value, width: int) -> Value:
    """Sees a memref of one static dimension as a matrix."""
    source = memory.type
    is_identity = source.strides in (None, (1,)) and source.offset == 0
    strides = None if is_identity else (_times(source.strides[0], width), source.strides[0])
    result = MemRef(source.cell, (source.shape[0] // width, width), strides, source.offset)
    return b.op(
        result, f"memref.expand_shape {memory} [[0, 1]] output_shape {[*result.shape]} : {source} into {result}"
    )


def taken_apart(b: Builder, memory: Value) -> Value:
    """A memref of one dimension, made again from its base, offset, size and stride."""
    parts = [MemRef(memory.type.cell, ()), *[Type(INDEX)] * 3]
    text = f"memref.extract_strided_metadata {memory} : {memory.type} -> {commas(parts)}"
    base, offset, size, stride = b.ops(parts, text)
    result = MemRef(memory.type.cell, (None,), (None,), None)
    layout = f"offset: [{offset}], sizes: [{size}], strides: [{stride}]"
    return b.op(result, f"memref.reinterpret_cast {base} to {layout} : {base.type} to {result}")


def address(b: Builder, memory: Value) -> Value:
    return b.op(Type(INDEX), f"memref.extract_aligned_pointer_as_index {memory} : {memory.type} -> index")


def copy(b: Builder, source: Value, target: Value) -> None:
    b.ops([], f"memref.copy {source}, {target} : {source.type} to {target.type}")


def _access(
    b: Builder, result: Type | None, text: str, meaning: Callable, memory: Value, at: list[Value], *operands: Value
) -> Any:
    """An op on memory[at]. `meaning` gets the view, the indices, then the operands."""

    def run(view: View, *contents: Lanes) -> Lanes | None:
        return meaning(view, _numbers(contents[: len(at)]), *contents[len(at) :])

    return b.op(result, text, run, memory, *at, *operands) if result else b.ops([], text, run, memory, *at, *operands)


def load_cell(b: Builder, memory: Value, at: list[Value]) -> Value:
    return _access(b, memory.type.cell, f"memref.load {memory}[{commas(at)}] : {memory.type}", View.read, memory, at)


def store_cell(b: Builder, x: Value, memory: Value, at: list[Value]) -> None:
    _access(b, None, f"memref.store {x}, {memory}[{commas(at)}] : {memory.type}", View.write, memory, at, x)


def _read_row(view: View, at: list[int], steps: Sequence[int], active: Lanes, others: Lanes) -> Lanes:
    return [view.read([*at[:-1], at[-1] + step])[0] if on else other for step, on, other in zip(steps, active, others)]


def _write_row(view: View, at: list[int], steps: Sequence[int], active: Lanes, lanes: Lanes) -> None:
    stores = [(at[-1] + step, lane) for step, on, lane in zip(steps, active, lanes) if on]
    require(len(dict(stores)) == len(stores), "two lanes stored to one place")
    for column, lane in stores:
        view.write([*at[:-1], column], [lane])


def _steps(name: str, active: Lanes) -> list[int]:
    """Where each lane lies: packed for expandload and compressstore, else in its own place."""
    return [i if name.startswith("masked") else sum(active[:i]) for i in range(len(active))]


def _aligned(alignment: int) -> str:
    return f" {{alignment = {alignment}}}" if alignment else ""


def load(b: Builder, result: Type, memory: Value, at: list[Value], alignment: int = 0) -> Value:
    count = b.count(result)
    return _access(
        b,
        result,
        f"vector.load {memory}[{commas(at)}]{_aligned(alignment)} : {memory.type}, {result}",
        lambda view, i: _read_row(view, i, range(count), [1] * count, [0] * count),
        memory,
        at,
    )


def store(b: Builder, x: Value, memory: Value, at: list[Value], alignment: int = 0) -> None:
    _access(
        b,
        None,
        f"vector.store {x}, {memory}[{commas(at)}]{_aligned(alignment)} : {memory.type}, {x.type}",
        lambda view, i, lanes: _write_row(view, i, range(len(lanes)), [1] * len(lanes), lanes),
        memory,
        at,
        x,
    )


def masked_load(b: Builder, name: str, memory: Value, at: list[Value], mask: Value, other: Value) -> Value:
    """vector.maskedload or vector.expandload."""
    text = (
        f"vector.{name} {memory}[{commas(at)}], {mask}, {other}"
        f" : {memory.type}, {mask.type}, {other.type} into {other.type}"
    )
    return _access(
        b,
        other.type,
        text,
        lambda view, i, on, rest: _read_row(view, i, _steps(name, on), on, rest),
        memory,
        at,
        mask,
        other,
    )


def masked_store(b: Builder, name: str, memory: Value, at: list[Value], mask: Value, x: Value) -> None:
    """vector.maskedstore or vector.compressstore."""
    _access(
        b,
        None,
        f"vector.{name} {memory}[{commas(at)}], {mask}, {x} : {memory.type}, {mask.type}, {x.type}",
        lambda view, i, on, lanes: _write_row(view, i, _steps(name, on), on, lanes),
        memory,
        at,
        mask,
        x,
    )


def gather(b: Builder, memory: Value, at: list[Value], steps: Value, mask: Value, other: Value) -> Value:
    text = (
        f"vector.gather {memory}[{commas(at)}][{steps}], {mask}, {other}"
        f" : {memory.type}, {steps.type}, {mask.type}, {other.type} into {other.type}"
    )
    return _access(b, other.type, text, _read_row, memory, at, steps, mask, other)


def scatter(b: Builder, memory: Value, at: list[Value], steps: Value, mask: Value, x: Value) -> None:
    text = (
        f"vector.scatter {memory}[{commas(at)}][{steps}], {mask}, {x}"
        f" : {memory.type}, {steps.type}, {mask.type}, {x.type}"
    )
    _access(b, None, text, _write_row, memory, at, steps, mask, x)


@dataclass
class Transfer:
    """A transfer's vector type and, for each of its dimensions, the memref dimension that it runs along (None to
    broadcast) and whether it is in bounds. The mask has the dimensions in the memref's order, without broadcasts."""

    type: Type
    along: list[int | None]
    in_bounds: list[bool]
    mask: Value | None = None
    mask_is_region: bool = False  # vector.mask around the op, in place of its mask operand

    @staticmethod
    def plain(type: Type, memory: Value) -> Transfer:
        rank = len(memory.type.shape)
        return Transfer(type, list(range(rank - type.rank, rank)), [True] * type.rank)

    def mask_order(self) -> list[int]:
        """The vector's dimensions as the mask has them."""
        return [self.along.index(d) for d in sorted(d for d in self.along if d is not None)]

    def places(self, vscale: int, view: View, at: list[int], active: Lanes | None) -> list[list[int] | None]:
        """The memref position of each lane, or None if it is masked off or out of bounds."""
        dims, order, places = self.type.dims(vscale), self.mask_order(), []
        for position in positions(dims):
            place = list(at)
            for v, d in enumerate(self.along):
                if d is not None:
                    place[d] += position[v]
            outside = [d for d, size in enumerate(view.sizes) if place[d] >= size]
            require(all(d in self.along and not self.in_bounds[self.along.index(d)] for d in outside), "not in bounds")
            on = active is None or active[flat([position[v] for v in order], [dims[v] for v in order])]
            places.append(place if on and not outside else None)
        return places

    def text(self, head: str, memory: Value, tail: str, result: str) -> str:
        rank = len(memory.type.shape)
        attributes = [f"in_bounds = {str(self.in_bounds).lower()}"] if any(self.in_bounds) else []
        if self.along != list(range(rank - self.type.rank, rank)):
            attributes.append(f"permutation_map = {affine_map(rank, self.along)}")
        operand = f", {self.mask}" if self.mask and not self.mask_is_region else ""
        text = f"{head}{operand}{f' {{{commas(attributes)}}}' if attributes else ''} : {tail}"
        return f"vector.mask {self.mask} {{ {text} }} : {self.mask.type}{result}" if self.mask and not operand else text


def transfer_read(b: Builder, how: Transfer, memory: Value, at: list[Value], padding: Value) -> Value:
    def meaning(view: View, start: list[int], pad: Lanes, active: Lanes | None = None) -> Lanes:
        return [(pad if place is None else view.read(place))[0] for place in how.places(b.vscale, view, start, active)]

    text = how.text(
        f"vector.transfer_read {memory}[{commas(at)}], {padding}",
        memory,
        f"{memory.type}, {how.type}",
        f" -> {how.type}",
    )
    return _access(b, how.type, text, meaning, memory, at, padding, *filter(None, [how.mask]))


def transfer_write(b: Builder, how: Transfer, x: Value, memory: Value, at: list[Value]) -> None:
    def meaning(view: View, start: list[int], lanes: Lanes, active: Lanes | None = None) -> None:
        for lane, place in zip(lanes, how.places(b.vscale, view, start, active)):
            if place is not None:
                view.write(place, [lane])

    text = how.text(f"vector.transfer_write {x}, {memory}[{commas(at)}]", memory, f"{x.type}, {memory.type}", "")
    _access(b, None, text, meaning, memory, at, x, *filter(None, [how.mask]))
