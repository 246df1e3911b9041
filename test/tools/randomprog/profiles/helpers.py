"""Private functions, small and large, that are called in loops and from each other: what an inliner meets.

Each takes a checksum, two memrefs and some values, and gives back the checksum and some values. Where its memrefs are
`llvm.noalias`, they are apart during a call, but the next call may get them the other way round.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from .. import steps
from ..ir import Block, Type, Value, commas, literal, types
from ..kernel import Kernel
from ..ops import arith, control
from ..ops.memory import MemRef
from ..scalars import I1, I8, I16, I32, I64, INDEX, integer
from ..views import Scope, View
from . import aliasing

WORD = Type(I32)
TYPES = [WORD, Type(I1), Type(I8), Type(I64), Type(INDEX), Type(I32, (4,)), Type(I16, (3,)), Type(I8, (2, 8))]
SCALABLE = Type(I32, (4,), -1)
MEMREF, LENGTH = MemRef(WORD, (None,), (1,), None), 16
MOST_CALLS = 30  # that one call of a helper leads to


@dataclass
class Helper:
    symbol: str
    values: list[Type]  # what it takes after the checksum and the memrefs
    results: list[Type]  # what it gives after the checksum
    memrefs: int
    noalias: bool
    returns_memref: bool  # one of those that it took, as its last result
    calls: int = 1


class Body:
    """Builds one function, which may call the helpers that were made before."""

    def __init__(self, k: Kernel, helpers: list[Helper]) -> None:
        self.k, self.helpers, self.calls = k, helpers, 1

    def value(self, s: Scope, type: Type) -> Value:
        return arith.resize(self.k, s.fresh(type.of(integer(type.element.bits))), type.element)

    def invoke(self, s: Scope, helper: Helper, *extra: Value) -> None:
        k = self.k
        views = [view for view in s.views if view.length >= LENGTH and view.is_contiguous] or [self.scratch(s)]
        chosen = k.rng.choices(views, k=helper.memrefs)
        if helper.noalias:
            chosen[1] = k.pick([view for view in views if not view.areas & chosen[0].areas] or [self.scratch(s)])
        arguments = [s.total, *(view.blurred(k, True).memory for view in chosen)]
        arguments += [self.value(s, type) for type in helper.values[: len(helper.values) - len(extra)]]
        signature = Block(
            results=[k.value(type) for type in [WORD, *helper.results, *[MEMREF] * helper.returns_memref]]
        )
        s.total, *results = control.call(k, helper.symbol, signature, [*arguments, *extra])
        if helper.returns_memref:
            s.views.append(View(results.pop(), LENGTH, chosen[0].areas | chosen[-1].areas))
        s.values += results
        for x in results:
            if k.chance(0.8):
                s.digest(x)

    def scratch(self, s: Scope) -> View:
        s.views.append(s.allocate("alloca", I32, LENGTH))
        return s.views[-1]

    def call(self, s: Scope) -> None:
        """Once, or in a loop."""
        k, trips = self.k, self.k.pick([None, None, None, 0, 2, 3])
        affordable = [helper for helper in self.helpers if self.calls + helper.calls * (trips or 1) <= MOST_CALLS]
        if not affordable:
            return
        helper = k.pick(affordable)
        self.calls += helper.calls * (trips or 1)

        def body(_: Value, total: Value) -> list[Value]:
            inner = s.inner(total)
            self.invoke(inner, helper)
            if k.chance(0.3):
                self.invoke(inner, helper)
            return [inner.total]

        if trips is None:
            self.invoke(s, helper)
        else:
            (s.total,) = steps.repeat(k, trips, [s.total], body)

    def work(self, s: Scope, size: int) -> None:
        k = self.k
        for _ in range(size):
            if self.helpers and k.chance(0.35):
                self.call(s)
            elif s.views and size > 2 and k.chance(0.5):
                aliasing.statements(s, k.pick([0, 0, 1]))
            elif s.views and k.chance(0.7):
                s.access()
            elif k.chance(0.2):
                s.views.append(s.allocate("alloca", I32))
            else:
                s.digest(k.pick(s.values or [s.total]))

    def results(self, s: Scope, helper: Helper, memrefs: list[Value]) -> list[Value]:
        values = [self.value(s, type) for type in helper.results]
        return [s.total, *values, *([self.k.pick(memrefs)] if helper.returns_memref else [])]

    def leave_if(self, s: Scope, condition: Value, helper: Helper, memrefs: list[Value]) -> None:
        k, leave, stay = self.k, self.k.label(), self.k.label()
        control.branch(k, condition, leave, stay)
        control.start_block(k, leave)
        results = self.results(s.inner(), helper, memrefs)
        k.ops([], f"return {commas(results)} : {types(results)}")
        control.start_block(k, stay)

    def loop_of_blocks(self, s: Scope) -> None:
        k, head, after = self.k, self.k.label(), self.k.label()
        control.jump(k, control.edge(head, [k.number(k.rng.randint(1, 3), I32), s.total]))
        left, s.total = control.start_block(k, head, [WORD, WORD])
        s.digest(left)
        self.work(s, 1)
        left = arith.with_number(k, "subi", left, 1)
        again = arith.compare(k, "sgt", left, arith.splat(k, WORD, 0))
        control.branch(k, again, control.edge(head, [left, s.total]), after)
        control.start_block(k, after)

    def define(self, helper: Helper, recursion: Helper | None) -> None:
        """With `recursion`, it calls that helper while the last two bits of its last value, an i32, count down."""
        k = self.k

        def body(total: Value, *params: Value) -> list[Value]:
            memrefs, values = list(params[: helper.memrefs]), list(params[helper.memrefs :])
            k.noalias.update(memrefs * helper.noalias)
            views = [View(x, LENGTH, frozenset([x if helper.noalias else "shared"])) for x in memrefs]
            s = Scope(k, total, views, values=values)
            if recursion:
                depth = arith.with_number(k, "andi", params[-1], 3)
                self.leave_if(s, arith.compare(k, "eq", depth, arith.splat(k, WORD, 0)), helper, memrefs)
                self.work(s, 1)
                self.invoke(s, recursion, arith.with_number(k, "subi", depth, 1))
            for _ in range(k.pick([0, 0, 0, 1, 2])):
                self.work(s, 1)
                if k.chance(0.3):
                    self.loop_of_blocks(s)
                else:
                    self.leave_if(s, arith.resize(k, s.total, I1), helper, memrefs)
            self.work(s, k.pick([0, 1, 1, 2, 2, 3, 7]))
            return self.results(s, helper, memrefs)

        with k.elsewhere():
            block = k.region([WORD, *[MEMREF] * helper.memrefs, *helper.values], body)
        control.define(k, helper.symbol, block, private=k.chance(0.9))
        helper.calls = self.calls * (4 if recursion else 1)


def _new_helpers(k: Kernel, earlier: list[Helper]) -> list[Helper]:
    """One that is not recursive, one that calls itself, or two that call each other."""
    values, results = (k.rng.choices(TYPES + [SCALABLE] * 3 * k.scalable, k=k.rng.randint(0, 3)) for _ in range(2))
    memrefs = k.pick([0, 0, 1, 2, 2])
    noalias, returns_memref = memrefs == 2 and k.chance(0.6), memrefs > 0 and k.chance(0.2)
    helper = Helper(k.symbol("helper"), values, results, memrefs, noalias, returns_memref)
    if k.chance(0.8):
        Body(k, earlier).define(helper, None)
        return [helper]
    helper.values.append(WORD)
    cycle = [helper, replace(helper, symbol=k.symbol("helper"))][: k.pick([1, 2])]
    for caller, callee in zip(cycle, reversed(cycle)):
        Body(k, earlier[:1]).define(caller, callee)
    return cycle


def build(k: Kernel) -> list[Value]:
    helpers: list[Helper] = []
    for _ in range(k.rng.randint(1, 4)):
        helpers += _new_helpers(k, helpers)
    get = k.array(I32, (2 * LENGTH + 2,))

    def view(start: int) -> View:
        """The first two overlap."""
        whole = k.parameter(lambda: View(get(), LENGTH, frozenset()).part(k, literal(start), LENGTH).memory)
        return View(whole, LENGTH, frozenset([start < LENGTH]))

    s = Scope(k, k.input(WORD), [view(0), view(k.rng.randint(0, 2)), view(LENGTH + 2)])
    for helper in k.shuffled(helpers):
        Body(k, [helper]).call(s)
        s.access()
    Body(k, helpers).invoke(s, helpers[-1])
    return [s.total]
