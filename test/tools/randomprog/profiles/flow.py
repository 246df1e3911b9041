"""The back end's hard parts: any control flow, many live values, calls, shuffles and constants.

Branches go anywhere, so the flow is often irreducible. A budget of free branches ends it.
"""

from __future__ import annotations

from ..ir import Block, Type, Value, literal
from ..kernel import Kernel
from ..ops import arith, control, memory, move
from ..scalars import F64, I1, I32, I64, INTEGERS

WORD, LONG, DOUBLE = Type(I32), Type(I64), Type(F64)
SCALABLE, MASK = Type(I32, (4,), -1), Type(I1, (4,), -1)
REGISTERS = [Type(e, (128 // e.bits,)) for e in INTEGERS]
BUDGET = 40


def _immediate(k: Kernel, bits: int) -> int:
    """Of the kinds that instructions can hold: a byte somewhere, a run of ones, or the inverse of these."""
    run = (1 << k.rng.randint(1, bits)) - 1 << k.rng.randrange(bits)
    number = k.pick([0, k.rng.getrandbits(bits), k.rng.getrandbits(8) << k.rng.randrange(0, bits, 4), run])
    return k.pick([number, ~number]) % (1 << bits)


def _constant(k: Kernel, type: Type) -> Value:
    if type == DOUBLE:
        return arith.splat(k, type, k.rng.randrange(-64, 64) / 8)
    count = type.shape[0] if type in REGISTERS else 1
    period = [_immediate(k, type.element.bits) for _ in range(min(count, k.pick([1, 1, 2, count])))]
    return arith.constant(k, type, period * (count // len(period)))


class Scope:
    """The values that a block may use."""

    def __init__(self, k: Kernel, callee: Block, values: list[Value]) -> None:
        self.k, self.callee, self.values = k, callee, values

    def pick(self, type: Type) -> Value:
        known = [x for x in self.values if x.type == type]
        return self.k.pick(known) if known and self.k.chance(0.9) else _constant(self.k, type)

    def shuffle(self, type: Type) -> Value:
        """Lanes of four registers, in a regular pattern that may have flaws."""
        k, count = self.k, type.shape[0]
        start, stride = k.rng.randrange(2 * count), k.pick([0, 1, 2, 3, 4, count, -1])
        group, across = k.pick([1, 2, 4]), k.pick([0, 1, count, 2 * count])
        lanes = [(start + i // group * stride + i % group * across) % (4 * count) for i in range(count)]
        for _ in range(k.pick([0, 0, 1, count])):
            lanes[k.rng.randrange(count)] = k.rng.randrange(4 * count)
        low, high = (move.shuffle(k, self.pick(type), self.pick(type), list(range(2 * count))) for _ in range(2))
        return move.shuffle(k, low, high, lanes)

    def mixing(self, x: Value, y: Value) -> Value:
        """An op that takes lanes from other lanes, or from another file of registers."""
        k, type = self.k, x.type
        if type == SCALABLE:
            return arith.select(k, self.pick(MASK), x, move.broadcast(k, self.pick(WORD), type))
        if type == WORD:
            return move.extract(k, self.pick(Type(I32, (4,))), [literal(k.rng.randrange(4))])
        if type == LONG and k.chance(0.2):
            return control.call(k, f"@{k.name}_next", self.callee, [x])[0]
        if type == LONG:
            return arith.binary(k, "ori", x, y)
        if k.chance(0.3):
            lane = arith.resize(k, self.pick(LONG), type.element)
            return move.insert(k, lane, x, [literal(k.rng.randrange(type.shape[0]))])
        return arith.binary(k, k.pick(["addi", "muli"]), x, self.shuffle(type))

    def compute(self, type: Type) -> Value:
        k = self.k
        if type == MASK:
            return arith.compare(k, "slt", self.pick(SCALABLE), self.pick(SCALABLE))
        x, y = self.pick(type), self.pick(type)
        if type == DOUBLE:
            return arith.binary(k, k.pick(["addf", "subf", "minimumf"]), x, y)
        if k.chance(0.5):
            return self.mixing(x, y)
        return arith.binary(k, k.pick(["addi", "muli", "xori", "subi", "maxsi"]), x, y)

    def may_stray(self, budget: Value) -> Value:
        """Whether to take the branch that may go back."""
        k, origin = self.k, [arith.index(self.k, 0)]
        left = arith.with_number(k, "subi", memory.load_cell(k, budget, origin), 1)
        memory.store_cell(k, left, budget, origin)
        has_budget = arith.compare(k, "sgt", left, arith.splat(k, WORD, 0))
        return arith.binary(k, "andi", has_budget, arith.compare(k, "ule", self.pick(WORD), self.pick(WORD)))


def _dominators(successors: list[list[int]]) -> list[set[int]]:
    blocks = range(len(successors))
    found = [{0}] + [set(blocks) for _ in blocks[1:]]
    for _ in blocks:
        for block in blocks[1:]:
            found[block] = {block} | set.intersection(*(found[b] for b in blocks if block in successors[b]))
    return found


def build(k: Kernel) -> list[Value]:
    k.computes_nans = True
    types = [WORD, LONG, LONG, DOUBLE, *REGISTERS, *[SCALABLE, MASK] * k.scalable]
    count, most = k.rng.randint(2, 10), k.pick([3, 12, 60])
    successors = [[b + 1] + [k.rng.randrange(1, count)] * k.chance(0.7) for b in range(count - 1)] + [[]]
    labels = [k.label() for _ in range(count)]
    params = [k.rng.choices(types, k=k.rng.randrange(most)) for _ in range(count)]
    callee = k.region([LONG], lambda x: [arith.with_number(k, "addi", x, 1)])
    control.define(k, f"@{k.name}_next", callee)
    budget = memory.new_global(k, I32, (1,), [BUDGET])()

    defined: list[list[Value]] = []
    for block, dominators in enumerate(_dominators(successors)):
        inherited = [x for above in sorted(dominators - {block}) for x in defined[above]]
        own = control.start_block(k, labels[block], params[block]) if block else [k.input(WORD), k.input(LONG)]
        scope = Scope(k, callee, inherited + own)
        for type in k.rng.choices(types, k=k.rng.randrange(most)):
            scope.values.append(scope.compute(type))
        defined.append(scope.values[len(inherited) :])
        edges = [control.edge(labels[to], [scope.pick(type) for type in params[to]]) for to in successors[block]]
        if len(edges) == 2:
            control.branch(k, scope.may_stray(budget), edges[1], edges[0])
        elif edges:
            control.jump(k, edges[0])
    for x in scope.values:
        if k.chance(0.6):
            k.show(x)
    return []
