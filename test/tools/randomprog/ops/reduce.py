"""Reductions, outer products and contractions."""

from __future__ import annotations

from collections.abc import Callable

from ..ir import Builder, Lanes, Type, Value, affine_map, commas, flat, positions
from ..scalars import Element, convert, fold, multiply_exactly, require


def _maskable(b: Builder, result: Type, text: str, meaning: Callable, mask: Value | None, *operands: Value) -> Value:
    """`meaning` gets the mask's lanes, or None, before the operands."""
    if mask is None:
        return b.op(result, text, lambda *contents: meaning(None, *contents), *operands)
    return b.op(result, f"vector.mask {mask} {{ {text} }} : {mask.type} -> {result}", meaning, mask, *operands)


def reduction(b: Builder, kind: str, x: Value, acc: Value | None = None, mask: Value | None = None) -> Value:
    element, operands = x.type.element, [x, acc] if acc else [x]

    def meaning(active: Lanes | None, lanes: Lanes, start: Lanes | None = None) -> Lanes:
        terms = (start or []) + [lane for i, lane in enumerate(lanes) if active is None or active[i]]
        require(terms, "nothing to reduce")
        return [fold(kind, element, terms)]

    return _maskable(
        b,
        Type(element),
        f"vector.reduction <{kind}>, {commas(operands)} : {x.type} into {element}",
        meaning,
        mask,
        *operands,
    )


def multi_reduction(
    b: Builder, kind: str, x: Value, acc: Value, reduced: list[int], mask: Value | None = None
) -> Value:
    def meaning(active: Lanes | None, lanes: Lanes, start: Lanes) -> Lanes:
        terms = [[lane] for lane in start]
        for number, position in enumerate(positions(b.dims(x.type))):
            if active is None or active[number]:
                kept = [i for d, i in enumerate(position) if d not in reduced]
                terms[flat(kept, b.dims(acc.type))].append(lanes[number])
        return [fold(kind, x.type.element, group) for group in terms]

    text = f"vector.multi_reduction <{kind}>, {x}, {acc} {reduced} : {x.type} to {acc.type}"
    return _maskable(b, acc.type, text, meaning, mask, x, acc)


def outer_product(b: Builder, kind: str, x: Value, y: Value, acc: Value) -> Value:
    element = x.type.element

    def meaning(left: Lanes, right: Lanes, start: Lanes) -> Lanes:
        products = [multiply_exactly(element, p, q) for p in left for q in right]
        return [fold(kind, element, list(pair)) for pair in zip(start, products, strict=True)]

    return b.op(
        acc.type,
        f"vector.outerproduct {x}, {y}, {acc} {{kind = #vector.kind<{kind}>}} : {x.type}, {y.type}",
        meaning,
        x,
        y,
        acc,
    )


def _combine(kind: str, element: Element, start: int, products: Lanes) -> int:
    """The op's documentation applies `kind` once, to the sum of the products; LLVM's lowering to outer products
    applies it to each product. Only data on which the two agree is used, also where a mask leaves no product."""
    result = fold(kind, element, [start, *products])
    if kind != "add":
        total = fold("add", element, products or [0])
        require(result == fold(kind, element, [start, total]), "two readings of kind")
    return result


def contract(b: Builder, kind: str, operands: list[Value], maps: list[list[int]], mask: Value | None = None) -> Value:
    """`maps` has, for lhs, rhs and acc, the iterator of each dimension. A mask has the iterators' shape."""
    lhs, rhs, acc = operands
    element = acc.type.element
    extent = {d: size for value, map in zip(operands, maps) for d, size in zip(map, b.dims(value.type), strict=True)}
    space = list(positions(extent[d] for d in range(len(extent))))
    visits = [
        [flat([point[d] for d in map], dims) for point in space]
        for map, dims in zip(maps, (b.dims(value.type) for value in operands))
    ]

    def meaning(active: Lanes | None, left: Lanes, right: Lanes, start: Lanes) -> Lanes:
        promotion = "extf" if element.is_float else "extsi"
        left, right = ([convert(promotion, lhs.type.element, element, lane) for lane in v] for v in (left, right))
        products: list[Lanes] = [[] for _ in start]
        for point, (i, j, k) in enumerate(zip(*visits)):
            if active is None or active[point]:
                products[k].append(multiply_exactly(element, left[i], right[j]))
        return [_combine(kind, element, lane, terms) for lane, terms in zip(start, products)]

    iterators = commas('"parallel"' if d in maps[2] else '"reduction"' for d in range(len(extent)))
    text = (
        f"vector.contract {{indexing_maps = [{commas(affine_map(len(extent), map) for map in maps)}], "
        f"iterator_types = [{iterators}], kind = #vector.kind<{kind}>}} {commas(operands)}"
        f" : {lhs.type}, {rhs.type} into {acc.type}"
    )
    return _maskable(b, acc.type, text, meaning, mask, *operands)
