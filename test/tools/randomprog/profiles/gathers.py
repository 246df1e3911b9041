"""Gathers and scatters, whose indices are or just are not a progression, into memrefs that are or just are not tables.

Indices that are made in bytes may wrap. They get a memref that reaches 128 elements to either side of their origin.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..ir import Type, Value, literal, nested
from ..kernel import Kernel
from ..ops import arith, memory, move
from ..ops.memory import MemRef
from ..scalars import F16, F32, I1, I8, I16, I32, I64, INDEX, Element, integer

LENGTHS = [4, 16, 16, 17, 32, 48, 64, 256, 257, 700]
FIXED = [(1,), (3,), (4,), (8,), (16,), (16,), (21,), (32,), (1, 8), (2, 4), (3, 16)]
SCALABLE = [Type(I1, shape, -1) for shape in [(1,), (2,), (4,), (8,), (16,), (1, 8), (2, 4)]] + [Type(I1, (4, 2), -2)]


@dataclass
class Row:
    """The part of a memref that the indices may reach: from `-before` to just below `after`."""

    memory: Value
    at: list[Value]
    before: int
    after: int


def constant_table(k: Kernel, element: Element, shape: tuple[int, ...]) -> Value:
    symbol, type = k.symbol("table"), MemRef(Type(element), shape)
    words = [element.literal(k.lane(element)) for _ in range(math.prod(shape))]
    contents = words[0] if k.chance(0.1) else nested(words, shape, "[", "]")
    k.symbols.append(f'memref.global "private" constant {symbol} : {type} = dense<{contents}>')
    return k.op(type, f"memref.get_global {symbol} : {type}")


def draw_row(k: Kernel, element: Element, is_written: bool) -> Row:
    length, rows, step = k.pick(LENGTHS), k.pick([0, 0, 3]), k.pick([1] * 7 + [2])
    skipped = k.pick([0, 0, 0, 3])
    shape = (rows,) * bool(rows) + (skipped + length * step,)
    if is_written:
        buffer = k.parameter(k.array(element, shape))
    elif k.chance(0.5):
        buffer = constant_table(k, element, shape)
    else:
        buffer = k.parameter(memory.new_global(k, element, shape, [k.lane(element) for _ in range(math.prod(shape))]))

    if skipped or step > 1:
        offsets, sizes = [*[0] * bool(rows), skipped], [*shape[:-1], length]
        steps = [*[1] * bool(rows), step]
        buffer = memory.subview(k, buffer, [*map(literal, offsets)], [*map(literal, sizes)], steps, 0)
    origin = k.pick([0, 0, length // 2])
    leading = [k.number(k.rng.randrange(rows))] if rows else []
    return Row(buffer, [*leading, k.number(origin, constant=0.7)], origin, length - origin)


def repeated(k: Kernel, type: Type, low: int, high: int) -> Value:
    """One number for all lanes, or one for each row."""

    def draw() -> int:
        return type.element.encode(k.rng.randint(low, high))

    if type.rank == 2 and type.scalable != -2 and k.chance(0.5):
        return move.broadcast(k, k.input(Type(type.element, (type.shape[0], 1)), draw), type)
    return move.broadcast(k, k.number(k.rng.randint(low, high), type.element, constant=0.2), type)


def progression(k: Kernel, type: Type, row: Row) -> Value:
    line = Type(INDEX, type.shape[-1:], -1 if type.scalable == -1 else 0)
    may_wrap = min(row.before, row.after) >= 128
    element = I8 if may_wrap and k.chance(0.7) else k.pick([I16, I32, I32, I64, INDEX, INDEX])
    step = k.pick([1, 1, 1, 1, 0, 2, -1, 3])
    span = step * (line.dims(k.most_vscale)[0] - 1)
    low, high = (-128, 127) if element == I8 else (-row.before - min(span, 0), row.after - 1 - max(span, 0))
    if low > high:
        step, low, high = 0, -row.before, row.after - 1

    steps = arith.resize(k, arith.step(k, line), element)
    if step != 1:
        steps = arith.with_number(k, "muli", steps, step)
    if type.rank > 1:
        steps = move.broadcast(k, steps, type.of(element))
    operands = k.shuffled([steps, repeated(k, type.of(element), low, high)])
    return arith.binary(k, "addi", *operands)


def draw_indices(k: Kernel, type: Type, row: Row) -> Value:
    if k.chance(0.45):
        indices = progression(k, type, row)
    else:
        element = k.pick([I8, I8, I16, I32, I32, I64])
        low, high = max(-row.before, -element.sign_bit), min(row.after, element.sign_bit) - 1
        if k.chance(0.5):  # facts then know their range
            indices = arith.with_number(k, "andi", k.input(type.of(element)), (1 << (high + 1).bit_length() - 1) - 1)
        else:
            indices = k.input(type.of(element), lambda: element.encode(k.rng.randint(low, high)))
    wider = [element for element in (I32, INDEX) if element.bits > indices.type.element.bits]
    return arith.resize(k, indices, k.pick(wider)) if wider and k.chance(0.5) else indices


def draw_mask(k: Kernel, type: Type) -> Value:
    if k.chance(0.4):
        return arith.constant(k, type, [1])
    if k.chance(0.3):
        return k.input(type)
    return arith.create_mask(k, type, [k.number(k.rng.randint(-1, size + 2)) for size in type.dims(2)])


def access(k: Kernel) -> list[Value]:
    type = k.pick(SCALABLE) if k.scalable and k.chance(0.7) else Type(I1, k.pick(FIXED))
    is_written, element = k.chance(0.3), k.pick([I8, I8, I16, F16, I32, F32, I64])
    if is_written:
        element = integer(element.bits)
    row = draw_row(k, element, is_written)
    indices, mask = draw_indices(k, type, row), draw_mask(k, type)
    values = arith.splat(k, type.of(element), 0) if k.chance(0.3) else k.input(type.of(element))
    if is_written:
        memory.scatter(k, row.memory, row.at, indices, mask, values)
        return []
    result = memory.gather(k, row.memory, row.at, indices, mask, values)
    return [move.transpose(k, result, [1, 0]) if type.scalable == -2 else result]


def build(k: Kernel) -> list[Value]:
    return [result for _ in range(4) for result in access(k)]
