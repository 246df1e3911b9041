"""Turns an instruction into a step: a function that changes one thread and may ask the machine for something."""

from collections.abc import Callable

from . import accesses, matrices, warps
from .errors import Fault
from .float_ops import FLOAT_OPS, ROUNDINGS, format_of
from .integer_ops import INTEGER_OPS
from .memory import JUNK, WINDOWS
from .mixed_ops import MIXED_OPS
from .operation import Modifiers, Operation
from .requests import Call, Jump, Leave, Step
from .syntax import Function, Group, Instruction, Operand, Register, Symbol
from .thread import Thread, items, reader, writer


def _pure(operation: Operation, operands: list[Operand]) -> Step:
    sources = [reader(operand, kind) for operand, kind in zip(operands[1:], operation.sources, strict=True)]
    write, compute = writer(operands[0], operation.result), operation.compute
    return lambda thread: write(thread, compute(*[source(thread) for source in sources]))


def _move(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    return _pure(Operation(int, modifiers.types, modifiers.types[0]), operands)


def _is_in_space(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    space = accesses.take_space(modifiers)
    return _pure(Operation(lambda address: Thread.resolve("", address)[0] == space, ["u64"], "pred"), operands)


def _convert_address(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    shift = (-1 if modifiers.take("to") else 1) * WINDOWS.get(accesses.take_space(modifiers), 0)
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


EFFECTS: dict[str, Callable[[str, Modifiers, list[Operand]], Step]] = {
    **dict.fromkeys(["ld", "st"], accesses.load_or_store),
    **dict.fromkeys(["atom", "red"], accesses.atomic),
    **dict.fromkeys(["bra", "call", "ret", "exit"], _control),
    "mov": _move,
    "cvta": _convert_address,
    "alloca": _allocate,
    "stacksave": _save_stack,
    "stackrestore": _restore_stack,
    "prefetch": _prefetch,
    "trap": _trap,
    "isspacep": _is_in_space,
    "cp": accesses.copy,
    "bar": warps.barrier,
    "shfl": warps.shuffle,
    "redux": warps.reduce,
    "vote": warps.vote,
    "activemask": warps.active_lanes,
    "mma": matrices.multiply,
    "ldmatrix": matrices.load_matrices,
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
