"""Constants, masks, elementwise ops and printing."""

from __future__ import annotations

from collections.abc import Callable

from .. import scalars
from ..ir import Builder, Lanes, Type, Value, commas, nested, positions
from ..scalars import I1, INDEX, Element


def _lanewise(b: Builder, result: Type, text: str, meaning: Callable[..., int], *operands: Value) -> Value:
    return b.op(result, text, lambda *contents: [meaning(*lanes) for lanes in zip(*contents, strict=True)], *operands)


def constant(b: Builder, type: Type, lanes: Lanes) -> Value:
    """A constant; one lane makes a splat."""
    words = [type.element.literal(lane) for lane in lanes]
    if not type.shape:
        text = words[0] if type.element == I1 else f"{words[0]} : {type}"
    else:
        text = f"dense<{words[0] if len(lanes) == 1 else nested(words, type.shape, '[', ']')}> : {type}"
    return b.op(type, f"arith.constant {text}", lambda: lanes * (b.count(type) // len(lanes)))


def splat(b: Builder, type: Type, number: int | float) -> Value:
    return constant(b, type, [type.element.encode(number)])


def index(b: Builder, number: int) -> Value:
    return splat(b, Type(INDEX), number)


def vscale(b: Builder) -> Value:
    return b.op(Type(INDEX), "vector.vscale", lambda: [b.vscale])


def step(b: Builder, type: Type) -> Value:
    return b.op(type, f"vector.step : {type}", lambda: list(range(b.count(type))))


def _corner(b: Builder, type: Type, bounds: list[int]) -> Lanes:
    return [int(all(i < bound for i, bound in zip(position, bounds))) for position in positions(b.dims(type))]


def constant_mask(b: Builder, type: Type, bounds: list[int]) -> Value:
    scaled = list(type.shaped(bounds).dims(b.vscale))
    return b.op(type, f"vector.constant_mask {bounds} : {type}", lambda: _corner(b, type, scaled))


def create_mask(b: Builder, type: Type, bounds: list[Value]) -> Value:
    return b.op(
        type,
        f"vector.create_mask {commas(bounds)} : {type}",
        lambda *sizes: _corner(b, type, [INDEX.signed(size) for (size,) in sizes]),
        *bounds,
    )


def binary(b: Builder, name: str, x: Value, y: Value) -> Value:
    text = f"arith.{name} {x}, {y} : {x.type}"
    return _lanewise(b, x.type, text, lambda p, q: scalars.BINARY[name](x.type.element, p, q), x, y)


def with_number(b: Builder, name: str, x: Value, number: int | float) -> Value:
    return binary(b, name, x, splat(b, x.type, number))


def math(b: Builder, name: str, *operands: Value) -> Value:
    return b.op(operands[0].type, f"math.{name} {commas(operands)} : {operands[0].type}")


def affine(b: Builder, name: str, results: str, *operands: Value) -> Value:
    """affine.apply, min or max. `results` calls the operands d0, d1, ..."""
    dimensions = commas(f"d{d}" for d in range(len(operands)))
    return b.op(Type(INDEX), f"affine.{name} affine_map<({dimensions}) -> ({results})>({commas(operands)})")


def negate(b: Builder, x: Value) -> Value:
    element = x.type.element
    return _lanewise(b, x.type, f"arith.negf {x} : {x.type}", lambda p: element.encode(-element.decode(p)), x)


def fma(b: Builder, x: Value, y: Value, z: Value) -> Value:
    return _lanewise(
        b,
        x.type,
        f"vector.fma {x}, {y}, {z} : {x.type}",
        lambda *lanes: scalars.fused_multiply_add(x.type.element, *lanes),
        x,
        y,
        z,
    )


def compare(b: Builder, predicate: str, x: Value, y: Value) -> Value:
    element = x.type.element
    return _lanewise(
        b,
        x.type.of(I1),
        f"arith.cmp{'f' if element.is_float else 'i'} {predicate}, {x}, {y} : {x.type}",
        lambda p, q: scalars.compare(predicate, element, p, q),
        x,
        y,
    )


def select(b: Builder, condition: Value, x: Value, y: Value) -> Value:
    text = f"arith.select {condition}, {x}, {y} : "
    if not condition.type.shape:
        return b.op(x.type, text + str(x.type), lambda c, p, q: p if c[0] else q, condition, x, y)
    return _lanewise(b, x.type, text + f"{condition.type}, {x.type}", lambda c, p, q: p if c else q, condition, x, y)


def cast(b: Builder, name: str, x: Value, element: Element, dialect: str = "arith") -> Value:
    result = x.type.of(element)
    return _lanewise(
        b,
        result,
        f"{dialect}.{name} {x} : {x.type} to {result}",
        lambda lane: scalars.convert(name, x.type.element, element, lane),
        x,
    )


def resizing(source: Element, target: Element, signed: bool) -> str:
    """The cast from one type of integer to another."""
    if INDEX in (source, target):
        return "index_cast" if signed else "index_castui"
    if source.bits > target.bits:
        return "trunci"
    return "extsi" if signed else "extui"


def resize(b: Builder, x: Value, element: Element, signed: bool = True) -> Value:
    return x if x.type.element == element else cast(b, resizing(x.type.element, element, signed), x, element)


def print_integers(b: Builder, x: Value) -> None:
    """vector.print shows i1 and index without a sign."""
    element = x.type.element

    def meaning(lanes: Lanes) -> None:
        words = [str(lane if element in (I1, INDEX) else element.signed(lane)) for lane in lanes]
        b.printed.append(nested(words, b.dims(x.type), "( ", " )"))

    b.ops([], f"vector.print {x} : {x.type}", meaning, x)
