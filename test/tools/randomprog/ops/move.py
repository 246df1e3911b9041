"""Ops that move lanes or bits and compute nothing."""

from __future__ import annotations

from collections.abc import Iterable

from ..ir import Builder, Lanes, Shape, Type, Value, commas, flat, positions
from ..scalars import ANY_NAN, Element, require


def _rearrange(b: Builder, result: Type, text: str, origins: Iterable[int], *sources: Value) -> Value:
    """Result lane i is lane origins[i] of the sources laid end to end."""
    order = list(origins)

    def meaning(*contents: Lanes) -> Lanes:
        lanes = [lane for content in contents for lane in content]
        return [lanes[origin] for origin in order]

    return b.op(result, text, meaning, *sources)


def _start(dims: Shape, position: tuple[Lanes, ...]) -> int:
    indices = [index for (index,) in position]
    require(all(index < size for index, size in zip(indices, dims)), "a position out of bounds")
    return flat(indices + [0] * (len(dims) - len(indices)), dims)


def extract(b: Builder, x: Value, position: list[Value]) -> Value:
    result = x.type.shaped(x.type.shape[len(position) :])
    return b.op(
        result,
        f"vector.extract {x}[{commas(position)}] : {result} from {x.type}",
        lambda lanes, *at: lanes[_start(b.dims(x.type), at) :][: b.count(result)],
        x,
        *position,
    )


def insert(b: Builder, part: Value, x: Value, position: list[Value]) -> Value:
    def meaning(new: Lanes, lanes: Lanes, *at: Lanes) -> Lanes:
        start = _start(b.dims(x.type), at)
        return lanes[:start] + new + lanes[start + len(new) :]

    return b.op(
        x.type,
        f"vector.insert {part}, {x}[{commas(position)}] : {part.type} into {x.type}",
        meaning,
        part,
        x,
        *position,
    )


def _window(dims: Shape, offsets: list[int], sizes: Shape) -> list[int]:
    return [flat([i + offset for i, offset in zip(position, offsets)], dims) for position in positions(sizes)]


def _overlay(b: Builder, text: str, part: Value, x: Value, window: Iterable[int]) -> Value:
    replaced = {lane: b.count(x.type) + i for i, lane in enumerate(window)}
    return _rearrange(b, x.type, text, (replaced.get(lane, lane) for lane in range(b.count(x.type))), x, part)


def extract_slice(b: Builder, x: Value, offsets: list[int], sizes: list[int]) -> Value:
    """The offsets and sizes are those of the leading dimensions."""
    result = x.type.shaped([*sizes, *x.type.shape[len(sizes) :]])
    text = (
        f"vector.extract_strided_slice {x} {{offsets = {offsets}, sizes = {sizes}, strides = {[1] * len(sizes)}}}"
        f" : {x.type} to {result}"
    )
    return _rearrange(b, result, text, _window(b.dims(x.type), offsets + [0] * x.type.rank, b.dims(result)), x)


def insert_slice(b: Builder, part: Value, x: Value, offsets: list[int]) -> Value:
    """The part may have a lower rank; it lies along the trailing dimensions."""
    text = (
        f"vector.insert_strided_slice {part}, {x} {{offsets = {offsets}, strides = {[1] * part.type.rank}}}"
        f" : {part.type} into {x.type}"
    )
    sizes = (1,) * (x.type.rank - part.type.rank) + b.dims(part.type)
    return _overlay(b, text, part, x, _window(b.dims(x.type), offsets, sizes))


def _scalable_window(b: Builder, part: Type, offset: int) -> range:
    start = offset * b.vscale if part.scalable else offset
    return range(start, start + b.count(part))


def scalable_extract(b: Builder, x: Value, offset: int, result: Type) -> Value:
    return _rearrange(
        b,
        result,
        f"vector.scalable.extract {x}[{offset}] : {result} from {x.type}",
        _scalable_window(b, result, offset),
        x,
    )


def scalable_insert(b: Builder, part: Value, x: Value, offset: int) -> Value:
    return _overlay(
        b,
        f"vector.scalable.insert {part}, {x}[{offset}] : {part.type} into {x.type}",
        part,
        x,
        _scalable_window(b, part.type, offset),
    )


def shape_cast(b: Builder, x: Value, result: Type) -> Value:
    return b.op(result, f"vector.shape_cast {x} : {x.type} to {result}", list, x)


def transpose(b: Builder, x: Value, order: list[int]) -> Value:
    result = x.type.along(order)
    origins = (
        flat([position[order.index(d)] for d in range(len(order))], b.dims(x.type))
        for position in positions(b.dims(result))
    )
    return _rearrange(b, result, f"vector.transpose {x}, {order} : {x.type} to {result}", origins, x)


def broadcast(b: Builder, x: Value, result: Type) -> Value:
    dims = b.dims(x.type)
    origins = (
        flat([i % size for i, size in zip(position[result.rank - len(dims) :], dims)], dims)
        for position in positions(b.dims(result))
    )
    return _rearrange(b, result, f"vector.broadcast {x} : {x.type} to {result}", origins, x)


def shuffle(b: Builder, x: Value, y: Value, rows: list[int]) -> Value:
    width = b.count(x.type) // x.type.shape[0]
    return _rearrange(
        b,
        x.type.shaped([len(rows), *x.type.shape[1:]]),
        f"vector.shuffle {x}, {y} {rows} : {x.type}, {y.type}",
        (row * width + i for row in rows for i in range(width)),
        x,
        y,
    )


def interleave(b: Builder, x: Value, y: Value) -> Value:
    result, count = x.type.shaped([*x.type.shape[:-1], x.type.shape[-1] * 2]), b.count(x.type)
    return _rearrange(
        b,
        result,
        f"vector.interleave {x}, {y} : {x.type} -> {result}",
        (i // 2 + i % 2 * count for i in range(2 * count)),
        x,
        y,
    )


def deinterleave(b: Builder, x: Value) -> list[Value]:
    half = x.type.shaped([*x.type.shape[:-1], x.type.shape[-1] // 2])
    return b.ops([half, half], f"vector.deinterleave {x} : {x.type} -> {half}", lambda v: [v[0::2], v[1::2]], x)


def from_elements(b: Builder, elements: list[Value], result: Type) -> Value:
    return _rearrange(b, result, f"vector.from_elements {commas(elements)} : {result}", range(len(elements)), *elements)


def to_elements(b: Builder, x: Value) -> list[Value]:
    return b.ops(
        [Type(x.type.element)] * b.count(x.type),
        f"vector.to_elements {x} : {x.type}",
        lambda lanes: [[lane] for lane in lanes],
        x,
    )


def bitcast(b: Builder, x: Value, element: Element) -> Value:
    bits = x.type.element.bits
    result = x.type.of(element).shaped([*x.type.shape[:-1], x.type.shape[-1] * bits // element.bits])

    def meaning(lanes: Lanes) -> Lanes:
        require(ANY_NAN not in lanes, "the bits of a computed NaN")
        whole = sum(lane << i * bits for i, lane in enumerate(lanes))
        return [whole >> i * element.bits & element.ones for i in range(b.count(result))]

    return b.op(result, f"vector.bitcast {x} : {x.type} to {result}", meaning, x)
