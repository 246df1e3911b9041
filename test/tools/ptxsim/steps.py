"""Turns an instruction into a step: a function that changes one thread and may ask the machine for something."""

from collections.abc import Callable
from dataclasses import dataclass

from .errors import Fault
from .float_ops import FLOAT_OPS, ROUNDINGS, format_of
from .integer_ops import INTEGER_OPS
from .memory import JUNK, WINDOWS
from .mixed_ops import MIXED_OPS
from .operation import Modifiers, Operation
from .syntax import TYPE_BITS, Address, Function, Group, Instruction, Operand, Register, Symbol
from .thread import Thread, items, reader, writer


@dataclass
class Jump:
    label: str


@dataclass
class Leave:
    whole_thread: bool


@dataclass
class Call:
    callee: str
    parameters: list[str]  # the result, if there is one, and the arguments


@dataclass
class Meeting:
    """Waits for the warp's lanes in `mask`, or the whole block if it is None; then gets what each lane offered."""

    key: str
    mask: int | None
    offer: int = 0
    resume: Callable[[dict[int, int]], None] = lambda offers: None


Step = Callable[[Thread], Jump | Leave | Call | Meeting | None]


def _pure(operation: Operation, operands: list[Operand]) -> Step:
    sources = [reader(operand, kind) for operand, kind in zip(operands[1:], operation.sources, strict=True)]
    write, compute = writer(operands[0], operation.result), operation.compute
    return lambda thread: write(thread, compute(*[source(thread) for source in sources]))


def _move(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    return _pure(Operation(int, modifiers.types, modifiers.types[0]), operands)


def _space(modifiers: Modifiers) -> str:
    modifiers.take("volatile", "nc")  # they change nothing when threads run one at a time
    return modifiers.take("global", *WINDOWS)


def _load_or_store(opcode: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    kind, space, lanes = modifiers.types[0], _space(modifiers), int(modifiers.take("v2", "v4")[1:] or 1)
    size = TYPE_BITS[kind] // 8
    address, data = operands if opcode == "st" else reversed(operands)
    if not isinstance(address, Address) or len(items(data)) != lanes:
        raise modifiers.unsupported()
    base, offset = reader(address.base, "u64"), address.offset

    def locate(thread: Thread) -> memoryview:
        return thread.view(space, (base(thread) + offset) % 2**64, size * lanes)

    if opcode == "st":
        sources = [reader(item, f"b{8 * size}") for item in items(data)]

        def store(thread: Thread) -> None:
            locate(thread)[:] = b"".join(source(thread).to_bytes(size, "little") for source in sources)

        return store
    results = [writer(item, kind) for item in items(data)]

    def load(thread: Thread) -> None:
        view = locate(thread)
        for lane, write in enumerate(results):
            write(thread, int.from_bytes(view[lane * size : (lane + 1) * size], "little"))

    return load


def _convert_address(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    shift = (-1 if modifiers.take("to") else 1) * WINDOWS.get(_space(modifiers), 0)
    return _pure(Operation(lambda address: address + shift, modifiers.types, modifiers.types[0]), operands)


def _allocate(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    write, (size, align) = writer(operands[0], "u64"), (reader(operand, "u64") for operand in operands[1:])
    return lambda thread: write(thread, thread.spaces["local"].allocate("alloca", JUNK * size(thread), align(thread)))


def _save_stack(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    write = writer(operands[0], "u64")
    return lambda thread: write(thread, thread.spaces["local"].next_address)


def _restore_stack(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    top = reader(operands[0], "u64")
    return lambda thread: thread.spaces["local"].free_from(top(thread))


def _prefetch(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    modifiers.take("L1", "L2")
    return lambda _: None


def _control(opcode: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    modifiers.take("uni")
    names = [item.name for operand in operands for item in items(operand) if isinstance(item, Symbol)]
    request: Jump | Call | Leave = Leave(whole_thread=opcode == "exit")
    if opcode == "bra":
        request = Jump(names[0])
    elif opcode == "call":
        request = Call(names.pop(isinstance(operands[0], Group)), names)
    return lambda _: request


def _trap(*_: object) -> Step:
    def step(_: Thread) -> None:
        raise Fault("trap")

    return step


def _barrier(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    if not modifiers.take("sync") or len(operands) != 1:
        raise modifiers.unsupported()
    read = reader(operands[0], "u32")
    return lambda thread: Meeting(f"bar {read(thread)}", None)


def _shuffle(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    modifiers.take("sync")
    mode = modifiers.take("up", "down", "bfly", "idx")
    value, step_by, limits, members = (reader(operand, "b32") for operand in operands[1:])
    results = [writer(item, kind) for item, kind in zip(items(operands[0]), ("b32", "pred"))]

    def step(thread: Thread) -> Meeting:
        lane, b, segment = thread.index % 32, step_by(thread) & 31, limits(thread) >> 8 & 31
        bound = lane & segment | limits(thread) & 31 & ~segment
        source = {"up": lane - b, "down": lane + b, "bfly": lane ^ b, "idx": lane & segment | b & ~segment}[mode]
        valid = source >= bound if mode == "up" else source <= bound

        def resume(offers: dict[int, int]) -> None:
            for write, part in zip(results, (offers.get(source if valid else lane, 0xA5A5A5A5), valid)):
                write(thread, part)

        return Meeting(f"shfl.{mode}", members(thread), value(thread), resume)

    return step


EFFECTS: dict[str, Callable[[str, Modifiers, list[Operand]], Step]] = {
    **dict.fromkeys(["ld", "st"], _load_or_store),
    **dict.fromkeys(["bra", "call", "ret", "exit"], _control),
    "mov": _move,
    "cvta": _convert_address,
    "alloca": _allocate,
    "stacksave": _save_stack,
    "stackrestore": _restore_stack,
    "prefetch": _prefetch,
    "trap": _trap,
    "bar": _barrier,
    "shfl": _shuffle,
}


def build_step(instruction: Instruction) -> Step:
    opcode, operands, modifiers = instruction.opcode, instruction.operands, Modifiers(instruction)
    try:
        if opcode in EFFECTS:
            step = EFFECTS[opcode](opcode, modifiers, operands)
        else:
            table = MIXED_OPS if opcode in MIXED_OPS else FLOAT_OPS if format_of(modifiers.types[0]) else INTEGER_OPS
            step = _pure(table[opcode](opcode, modifiers), operands)
    except (LookupError, ValueError):  # an opcode, or a shape of operands, that no builder expects
        raise modifiers.unsupported() from None
    if modifiers.left:
        raise modifiers.unsupported()
    if not instruction.guard:
        return step
    enabled = reader(instruction.guard, "pred")
    return lambda thread: step(thread) if enabled(thread) else None


def refuse_fusible(function: Function) -> None:
    """ptxas may fuse a mul into an add or sub if neither names a rounding, so the result would be its choice."""
    products: dict[Operand, Instruction] = {}
    for instruction in function.body:
        result, *sources = instruction.operands or [Symbol("_")]
        if not isinstance(result, Register):
            continue
        loose = any(map(format_of, instruction.modifiers)) and not set(instruction.modifiers) & set(ROUNDINGS)
        product = next((products[source] for source in sources if source in products), None)
        if product and loose and instruction.opcode in ("add", "sub"):
            raise Fault(f"{instruction}: ptxas may fuse this with {product}; write .rn, or fma")
        products.pop(result, None)
        if loose and instruction.opcode == "mul":
            products[result] = instruction
        elif product and instruction.opcode in ("mov", "neg"):
            products[result] = product
