"""Loads and stores through views that overlap, across branches, loops and calls; buffers that do or do not escape; and
accumulators that a loop keeps in memory."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from .. import steps
from ..ir import Type, Value, literal
from ..kernel import Kernel
from ..ops import arith, control, memory
from ..ops.memory import MemRef
from ..scalars import F32, I1, I8, I16, I32, I64, Element
from ..views import Scope, View

ELEMENTS = [I8, I16, I32, I32, I32, I64, F32]
LENGTH = 16  # of a parameter
AREA = 3 * LENGTH  # elements of the buffer in which a parameter lies, with any shift and stride
FAR_AWAY = 1 << 40  # an index at which any access faults


def _condition(s: Scope) -> Value:
    """One that a loop does not change, or one that it does."""
    k = s.k
    if k.chance(0.4):
        return k.input(Type(I1))
    x = k.pick([s.total, *(base for base, _ in s.bases)])
    return arith.compare(k, k.pick(["eq", "ne"]), arith.with_number(k, "andi", x, 1), arith.splat(k, x.type, 0))


def _if(s: Scope, condition: Value, then: Callable[[Scope], None], otherwise: Callable[[Scope], None]) -> None:
    def arm(build: Callable[[Scope], None]) -> list[Value]:
        inner = s.inner()
        build(inner)
        return [inner.total]

    (s.total,) = control.if_else(s.k, condition, lambda: arm(then), lambda: arm(otherwise))


def _for(s: Scope, trips: int, build: Callable[[Scope], None], constant: float = 0.4) -> None:
    def body(i: Value, total: Value) -> list[Value]:
        inner, scale = s.inner(total), s.k.pick([1, 1, 4])
        inner.bases.append((arith.with_number(s.k, "muli", i, scale), max(trips - 1, 0) * scale))
        build(inner)
        return [inner.total]

    (s.total,) = steps.repeat(s.k, trips, [s.total], body, constant)


def _branch(s: Scope, depth: int) -> None:
    has_else = s.k.chance(0.5)
    _if(s, _condition(s), lambda t: statements(t, depth), lambda t: statements(t, depth) if has_else else None)


def _loop(s: Scope, depth: int) -> None:
    _for(s, s.k.rng.randint(0, 4), lambda inner: statements(inner, depth))


def _accumulate(s: Scope, depth: int) -> None:
    """A loop or a nest that adds to one place, on all trips or on some, among other accesses."""
    k, place = s.k, s.place()

    def add(t: Scope) -> None:
        fitting = [view for view in t.views if view.element == place.view.element and view.length >= place.view.length]
        old, source = place.read(k), replace(place, view=k.pick(fitting))
        if place.type.rank == 1 and t.bases[-1][1] + place.type.dims(k.most_vscale)[0] <= place.view.length:
            source = replace(source, offset=0, base=t.bases[-1][0])
        term = source.read(k) if k.chance(0.6) else t.fresh(place.type)
        if k.chance(0.2):
            t.access()
        place.write(k, arith.binary(k, "addi", arith.with_number(k, "muli", old, 3), term))

    def body(t: Scope) -> None:
        if k.chance(0.25):
            _for(t, k.rng.randint(0, 3), add)
        elif k.chance(0.25):
            _if(t, _condition(t), add, lambda _: None)
        else:
            add(t)
        if k.chance(0.3):
            statements(t, depth)

    _for(s, k.pick([0, 1, 2, 3, 3, 4, 4]), body)


def _never(s: Scope, depth: int) -> None:
    """An accumulator far outside its memref, which no trip touches. It faults if its load leaves the loop."""
    k = s.k
    place = replace(s.place(), base=k.number(FAR_AWAY, constant=0))

    def add(_: Scope) -> None:
        place.write(k, arith.with_number(k, "addi", place.read(k), 1))

    if k.chance(0.5):
        _for(s, 0, add, constant=0)
    else:
        never = k.number(0, I1, constant=0)
        _for(s, 3, lambda t: _if(t, never, add, lambda _: None))


def _call(s: Scope, depth: int) -> None:
    k, symbol = s.k, s.k.symbol("callee")
    views = k.rng.choices(s.views, k=k.rng.randint(1, 2))

    def body(total: Value, *params: Value) -> list[Value]:
        inner = Scope(k, total, [replace(view, memory=param) for view, param in zip(views, params)])
        statements(inner, depth)
        return [inner.total]

    arguments = [s.total, *(view.memory for view in views)]
    with k.elsewhere():
        callee = k.region([x.type for x in arguments], body)
    control.define(k, symbol, callee, private=k.chance(0.5))
    (s.total,) = control.call(k, symbol, callee, arguments)


def _buffer(s: Scope, depth: int) -> None:
    """A buffer of the function's own. It escapes only if the statements happen to pass it on."""
    k, name = s.k, s.k.pick(["alloca", "alloca", "alloc"])
    view = s.allocate(name, k.pick(s.views).element)
    inner = s.inner()
    inner.views, inner.places = [view, view, k.pick(s.views)], []
    if k.chance(0.1):
        inner.digest(arith.binary(k, "subi", memory.address(k, view.memory), memory.address(k, view.memory)))
    for _ in range(2):
        statements(inner, depth)
    if k.chance(0.7):
        inner.digest_all(view)
    if name == "alloc":
        memory.deallocate(k, view.memory)
    s.total = inner.total


def _derive(s: Scope, depth: int) -> None:
    """A new view of an old one."""
    k, view = s.k, s.k.pick(s.views)
    if view.length < 8 or k.chance(0.25):
        s.views.append(View(memory.taken_apart(k, view.memory), view.length, view.areas))
    else:
        start, step = k.rng.randint(0, 4), k.pick([1, 1, 1, 2])
        s.views.append(view.part(k, k.pick([literal, k.number])(start), (view.length - start) // step, step))
    statements(s, depth)


def _choose(s: Scope, depth: int) -> None:
    """A memref that is one of two: by a select, by a branch, or by a loop that exchanges them."""
    k, first = s.k, s.k.pick(s.views)
    second = k.pick([view for view in s.views if view.element == first.element])
    contiguous = first.is_contiguous and second.is_contiguous
    x, y = (view.blurred(k, contiguous).memory for view in (first, second))
    either = View(x, min(first.length, second.length, 4 if k.chance(0.15) else LENGTH), first.areas | second.areas)

    def other_arm() -> list[Value]:
        is_enough = either.length <= 4  # for any new buffer
        return [s.allocate("alloca", first.element).blurred(k, contiguous).memory if is_enough else y]

    def exchange(_: Value, total: Value, front: Value, back: Value) -> list[Value]:
        inner = s.inner(total)
        inner.views += [replace(either, memory=front), replace(either, memory=back)] * 2
        statements(inner, depth)
        return [inner.total, back, front]

    if k.chance(0.3):
        chosen = arith.select(k, _condition(s), x, y)
    elif k.chance(0.5):
        (chosen,) = control.if_else(k, _condition(s), lambda: [x], other_arm)
    else:
        s.total, chosen, _ = steps.repeat(k, k.rng.randint(0, 3), [s.total, x, y], exchange)
    s.views += [replace(either, memory=chosen)] * 2
    statements(s, depth)


COMPOUND = [*[_branch, _loop, _accumulate, _accumulate, _buffer] * 2, _call, _call, _derive, _choose, _choose, _never]


def statements(s: Scope, depth: int) -> None:
    for _ in range(s.k.rng.randint(1, 4)):
        if depth and s.k.chance(0.35):
            s.k.pick(COMPOUND)(s, depth - 1)
        else:
            s.access()


def _views(k: Kernel) -> list[View]:
    """Views of one global: parameters, or made in the function itself. Each lies in the shared area or in its own."""
    elements = k.rng.choices(ELEMENTS, k=2) if k.chance(0.4) else [k.pick([I8, I16, I32, I32, I64])]
    is_bytes, widest = len(elements) > 1, max(e.bits for e in elements) // 8
    count, share = k.rng.randint(2, 4), k.pick([0, 0.7, 1, 1])
    areas = [0 if k.chance(share) else number + 1 for number in range(count)]
    size = AREA + LENGTH * count
    get = k.array(I8, (size * widest,), 16) if is_bytes else k.array(elements[0], (size,), 16)

    def view(area: int, e: Element) -> View:
        start = AREA + LENGTH * (area - 1) if area else k.pick([0, 0, 0, 1, 2, 3, 4, 8, 15, 16])
        step = 2 if not area and k.chance(0.15) else 1
        first_byte, whole = start * (widest if area else e.bits // 8), get()
        if is_bytes:
            whole = memory.view_of_bytes(k, whole, k.number(first_byte), MemRef(Type(e), (LENGTH * step,)))
        made = View(whole, LENGTH, frozenset([area]))
        if not is_bytes or step > 1:
            made = made.part(k, k.pick([literal, k.number])(0 if is_bytes else start), LENGTH, step)
        made.alignment = 0 if step > 1 else (first_byte | 16) & -(first_byte | 16)
        return made.blurred(k, step == 1 and k.chance(0.8)) if k.chance(0.4) else made

    def parameter(area: int, e: Element) -> View:
        with k.inside(k.driver), k.elsewhere():
            made = view(area, e)
        made.memory = k.parameter(lambda: made.memory)
        if area and k.chance(0.7):
            k.noalias.add(made.memory)
        return made

    return [(view if k.chance(0.2) else parameter)(area, k.pick(elements)) for area in areas]


def build(k: Kernel) -> list[Value]:
    s = Scope(k, k.input(Type(I32)), _views(k))
    for _ in range(k.rng.randint(0, 2)):
        number = k.rng.randint(0, 5)
        s.bases.append((k.number(number, constant=0), number))
    for _ in range(k.rng.randint(1, 3)):
        statements(s, 0)
        k.pick(COMPOUND)(s, k.rng.randint(0, 2))
    statements(s, 0)
    return [s.total]
