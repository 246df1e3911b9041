"""Control flow and calls."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..ir import Block, Builder, Lanes, Type, Value, commas, types
from ..scalars import INDEX

Build = Callable[..., list[Value]]


def _types(values: list[Value]) -> list:
    return [value.type for value in values]


def _bindings(params: list[Value], values: list[Value]) -> str:
    return commas(f"{param} = {value}" for param, value in zip(params, values, strict=True))


def _declarations(params: list[Value]) -> str:
    return commas(f"{param}: {param.type}" for param in params)


def _carrying(body: Block, initial: list[Value]) -> str:
    return f" iter_args({_bindings(body.params[1:], initial)}) -> ({types(initial)})" if initial else ""


def for_loop(b: Builder, bounds: list[Value], initial: list[Value], build: Build, signed: bool = True) -> list[Value]:
    """`bounds` is lower, upper and step. `build` gets the induction variable, then the carried values."""
    body, e = b.region([bounds[0].type, *_types(initial)], build), bounds[0].type.element
    number = e.signed if signed else int

    def meaning(lower: Lanes, upper: Lanes, step: Lanes, *carried: Lanes) -> list[Lanes]:
        state = list(carried)
        for i in range(number(lower[0]), number(upper[0]), step[0]):
            state = body.run([e.encode(i)], *state)
        return state

    text = (
        f"scf.for {'' if signed else 'unsigned '}{body.params[0]} = {bounds[0]} to {bounds[1]} step {bounds[2]}"
        f"{_carrying(body, initial)}{'' if e == INDEX else f' : {e}'} {body.text('scf.yield')}"
    )
    return b.ops(_types(initial), text, meaning, *bounds, *initial)


def affine_for(b: Builder, bounds: list[Value], initial: list[Value], build: Build) -> list[Value]:
    """Like `for_loop`. A bound is a literal or a parameter of the function, and the step is a literal."""
    body = b.region([Type(INDEX), *_types(initial)], build)
    head = f"affine.for {body.params[0]} = {bounds[0]} to {bounds[1]} step {bounds[2]}"
    return b.ops(_types(initial), f"{head}{_carrying(body, initial)} {body.text('affine.yield')}")


def parallel_sum(b: Builder, bounds: list[list[Value]], initial: Value, build: Callable[..., Value]) -> Value:
    """`bounds` has those of each dimension. `build` gets the induction variables, and returns a term."""
    body, x, y, total = Block([b.value(Type(INDEX)) for _ in bounds]), *(b.value(initial.type) for _ in range(3))
    with b.inside(body):
        term = build(*body.params)
    adding = f"^bb0({_declarations([x, y])}): {total} = arith.addi {x}, {y} : {x.type}"
    ending = f"scf.reduce({term} : {x.type}) {{ {adding} scf.reduce.return {total} : {x.type} }}"
    lower, upper, step = map(commas, zip(*bounds))
    head = f"scf.parallel ({commas(body.params)}) = ({lower}) to ({upper}) step ({step})"
    return b.op(x.type, f"{head} init ({initial}) -> {x.type} {body.text(ending)}")


def if_else(b: Builder, condition: Value, build_then: Build, build_else: Build) -> list[Value]:
    then, otherwise = b.region([], build_then), b.region([], build_else)
    text = f"scf.if {condition} -> ({types(then.results)}) {then.text('scf.yield')} else {otherwise.text('scf.yield')}"
    return b.ops(_types(then.results), text, lambda taken: (then if taken[0] else otherwise).run(), condition)


def while_loop(b: Builder, initial: list[Value], build_before: Build, build_after: Build) -> list[Value]:
    """`build_before` returns the condition, then the values to pass on."""
    before = b.region(_types(initial), build_before)
    condition, *passed = before.results
    after = b.region(_types(passed), build_after)

    def meaning(*carried: Lanes) -> list[Lanes]:
        again, *state = before.run(*carried)
        while again[0]:
            again, *state = before.run(*after.run(*state))
        return state

    text = (
        f"scf.while ({_bindings(before.params, initial)}) : ({types(initial)}) -> ({types(passed)}) "
        f"{before.text(f'scf.condition({condition})', skip=1)} do {{\n^bb0({_declarations(after.params)}):"
        f"{after.text('scf.yield').removeprefix('{')}"
    )
    return b.ops(_types(passed), text, meaning, *initial)


def index_switch(b: Builder, flag: Value, cases: list[int], build: Build) -> list[Value]:
    """`build` makes each case in turn, and the default."""
    *bodies, default = (b.region([], build) for _ in range(len(cases) + 1))
    regions = "".join(f"\ncase {case} {body.text('scf.yield')}" for case, body in zip(cases, bodies))
    text = f"scf.index_switch {flag} -> {types(default.results)}{regions}\ndefault {default.text('scf.yield')}"
    return b.ops(_types(default.results), text)


def execute_region(b: Builder, build: Build) -> list[Value]:
    """Room for blocks inside structured flow. The last block yields what `build` returns."""
    body = b.region([], build)
    return b.ops(_types(body.results), f"scf.execute_region -> ({types(body.results)}) {body.text('scf.yield')}")


def start_block(b: Builder, label: str, param_types: Sequence = ()) -> list[Value]:
    params = [b.value(type) for type in param_types]
    b.ops([], f"{label}({_declarations(params)}):" if params else f"{label}:")
    return params


def edge(label: str, values: Sequence[Value] = ()) -> str:
    return f"{label}({commas(values)} : {types(values)})" if values else label


def jump(b: Builder, to: str) -> None:
    b.ops([], f"cf.br {to}")


def branch(b: Builder, condition: Value, then: str, otherwise: str) -> None:
    b.ops([], f"cf.cond_br {condition}, {then}, {otherwise}")


def switch(b: Builder, flag: Value, edges: dict[int, str], default: str) -> None:
    cases = "".join(f",\n  {case}: {to}" for case, to in edges.items())
    b.ops([], f"cf.switch {flag} : {flag.type}, [\n  default: {default}{cases}\n]")


def define(b: Builder, symbol: str, body: Block, private: bool = False) -> None:
    """A private function is free to be inlined, and any other is not."""
    params = commas(f"{x}: {x.type}{' {llvm.noalias}' if x in b.noalias else ''}" for x in body.params)
    head = f"{symbol}({params})" + (f" -> ({types(body.results)})" if body.results else "")
    head = f"private {head}" if private else f"{head} attributes {{no_inline}}"
    b.symbols.append(f"func.func {head} {body.text('return')}")


def call(b: Builder, symbol: str, body: Block, arguments: list[Value]) -> list[Value]:
    text = f"func.call {symbol}({commas(arguments)}) : ({types(arguments)}) -> ({types(body.results)})"
    return b.ops(_types(body.results), text, body.run, *arguments)
