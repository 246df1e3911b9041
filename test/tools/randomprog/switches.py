"""A cf.switch or scf.index_switch of any size, in a loop that tries its cases and the numbers beside them."""

from __future__ import annotations

from . import steps
from .ir import Type, Value
from .kernel import Kernel
from .ops import arith, control
from .scalars import I8, I16, I32, I64, INDEX, Element, integer

PROBES = 16


def _cases(k: Kernel, e: Element) -> list[int]:
    """Dense, dense with holes, evenly spaced or sparse; in one cluster or a few, which may wrap round."""
    count, lanes = k.pick([1, 2, 3, 4, 5, 8, 13, 20, 70, k.rng.randint(1, 300), 300]), []
    clusters = k.pick([1, 1, 1, 2, 3])
    for _ in range(clusters):
        number = k.pick([0, 0, 1, -1, -count // 2, 1000, e.sign_bit, e.sign_bit - count, k.lane(e)])
        gaps = k.pick([[1], [1], [1, 1, 1, 2, 3], [4], range(1, 1000), range(1, min(e.sign_bit, 1 << 62))])
        for _ in range(max(count // clusters, 1)):
            lanes.append(e.encode(number))
            number += k.pick(gaps)
    cases = sorted(map(e.signed, set(lanes)))
    return k.shuffled(cases) if k.chance(0.3) else cases


def _probe(k: Kernel, e: Element, cases: list[int]) -> int:
    near = k.pick([min(cases), max(cases), k.pick(cases), k.pick(cases), k.pick(cases)])
    return e.encode(near + k.pick([0, 0, 0, 0, 0, 1, -1, 1, -1, e.sign_bit, 1 << e.bits // 2]))


def _in_blocks(k: Kernel, flag: Value, cases: list[int], x: Value) -> list[Value]:
    """Cases share blocks, pass operands, go straight to the join, or fall through to the next block."""
    join, labels = k.label(), [k.label() for _ in range(k.rng.randint(1, len(cases)))]
    operands = {label: k.pick([0, 1]) for label in labels} | {join: 1}

    def edge(label: str) -> str:
        return control.edge(label, [x if k.chance(0.3) else k.constant(x.type) for _ in range(operands[label])])

    targets = k.shuffled(labels + k.rng.choices([*labels, join], k=len(cases) + 1 - len(labels)))
    control.switch(k, flag, dict(zip(cases, map(edge, targets))), edge(targets[-1]))
    for label, following in zip(labels, [*labels[1:], join]):
        (y,) = control.start_block(k, label, [x.type] * operands[label]) or [x]
        y = arith.with_number(k, k.pick(["addi", "xori"]), y, k.rng.getrandbits(12))
        control.jump(k, control.edge(following if operands[following] and k.chance(0.2) else join, [y]))
    return control.start_block(k, join, [x.type])


def switches(k: Kernel, start: Value) -> Value:
    """Mixes into `start` which case each probe takes."""
    e = k.pick([INDEX, INDEX, INDEX, I8, I16, I32, I32, I64, integer(k.rng.randint(2, 63))])
    cases = _cases(k, e)

    def body(row: Value, carried: Value) -> list[Value]:
        flag, x = k.load(Type(e), lambda: _probe(k, e, cases), row, PROBES), arith.with_number(k, "muli", carried, 3)
        if e == INDEX:
            return control.index_switch(
                k, flag, cases, lambda: [arith.with_number(k, "addi", x, k.rng.getrandbits(12))]
            )
        (y,) = control.execute_region(k, lambda: _in_blocks(k, flag, cases, x))
        return [arith.binary(k, "addi", y, arith.with_number(k, "muli", carried, 2))]

    return steps.repeat(k, PROBES, [start], body)[0]
