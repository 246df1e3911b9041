"""One thread's state, and how operands read and write it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from .errors import Unsupported
from .memory import WINDOWS, Space
from .operation import extend, ones
from .races import Races, StaleReads, Use
from .syntax import TYPE_BITS, Group, Immediate, Operand, Register, Symbol

UNWRITTEN = 0xA5C3_96F1_5A3C_690F


@dataclass
class Frame:
    """One call of a function. Symbols map a variable's name to its address in its space."""

    symbols: dict[str, int]
    registers: dict[str, int] = field(default_factory=dict)


@dataclass
class Thread:
    index: int  # within its block
    specials: dict[str, int]
    spaces: dict[str, Space]
    frame: Frame
    races: Races  # its block's
    stale_reads: StaleReads  # its grid's
    copy_groups: list[list[Callable[[], None]]] = field(default_factory=lambda: [[]])  # what ends each cp.async
    executed: Counter[int] = field(default_factory=Counter)  # by line

    @staticmethod
    def resolve(space: str, address: int) -> tuple[str, int]:
        """The space of a generic address, whose space is '', and its address there."""
        if space:
            return space, address
        space = next((name for name, base in WINDOWS.items() if address >> 56 == base >> 56), "global")
        return space, address - WINDOWS.get(space, 0)

    def view(self, space: str, address: int, size: int, use: Use) -> memoryview:
        space, address = self.resolve(space, address)
        if space == "shared":
            self.races.note(self.index // 32, use, address, size)
        elif space == "global":
            self.stale_reads.note(use, address, size)
        return self.spaces[space].view(address, size)


Reader = Callable[[Thread], int]
Writer = Callable[[Thread, int], None]


def _symbol(thread: Thread, symbol: Symbol) -> int:
    if symbol.name in thread.frame.symbols:
        return thread.frame.symbols[symbol.name] + symbol.offset
    if symbol.name in thread.specials:
        return thread.specials[symbol.name]
    raise Unsupported(f"the name {symbol.name}")


def reader(operand: Operand, kind: str) -> Reader:
    """Reads an operand as a type: a signed number for .sN, otherwise the bits. A group is packed, first lowest."""
    bits, signed = TYPE_BITS[kind], kind[0] == "s"
    if isinstance(operand, Register):
        name, flip = operand.name, int(operand.negated)
        return lambda thread: extend(thread.frame.registers.get(name, UNWRITTEN) ^ flip, bits, signed)
    if isinstance(operand, Immediate):
        value = extend(operand.value, bits, signed)
        return lambda _: value
    if isinstance(operand, Symbol):
        return lambda thread: extend(_symbol(thread, operand), bits, signed)
    if isinstance(operand, Group):
        width = bits // len(operand.items)
        parts = [reader(item, f"b{width}") for item in operand.items]
        return lambda thread: sum(part(thread) << width * i for i, part in enumerate(parts))
    raise Unsupported("an address used as a value")


def writer(operand: Operand, kind: str) -> Writer:
    """Writes a value of a type, extended if the register is wider. A group is unpacked, first lowest."""
    bits, signed = TYPE_BITS[kind], kind[0] == "s"
    if isinstance(operand, Register):
        name, mask = operand.name, ones(operand.bits)
        return lambda thread, value: thread.frame.registers.__setitem__(name, extend(value, bits, signed) & mask)
    if operand == Symbol("_"):
        return lambda thread, value: None
    if isinstance(operand, Group):
        width = bits // len(operand.items)
        parts = [writer(item, f"b{width}") for item in operand.items]

        def unpack(thread: Thread, value: int) -> None:
            for i, part in enumerate(parts):
                part(thread, value >> width * i)

        return unpack
    raise Unsupported(f"the destination {operand}")


def items(operand: Operand) -> tuple[Operand, ...]:
    return operand.items if isinstance(operand, Group) else (operand,)
