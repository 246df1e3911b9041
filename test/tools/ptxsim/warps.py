"""Instructions in which threads wait for one another: barriers, shuffles, votes and reductions."""

import functools

from .integer_ops import PLAIN
from .operation import Modifiers
from .requests import WHOEVER_COMES, Meeting, Step
from .syntax import Operand
from .thread import Thread, items, reader, writer


def barrier(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    """A block's is .aligned: all of its threads must come to the very same instruction."""
    if not modifiers.take("sync") or len(operands) != 1:
        raise modifiers.unsupported()
    read = reader(operands[0], "u32")
    if modifiers.take("warp"):
        return lambda thread: Meeting("bar.warp", read(thread))
    return lambda thread: Meeting(f"{modifiers.instruction} {read(thread)}", None)


def shuffle(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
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


def reduce(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    modifiers.take("sync")
    kind, word = modifiers.types[0], modifiers.take("add", "min", "max", "and", "or", "xor")
    write, read, members = writer(operands[0], kind), reader(operands[1], kind), reader(operands[2], "b32")

    def step(thread: Thread) -> Meeting:
        def resume(offers: dict[int, int]) -> None:
            write(thread, functools.reduce(PLAIN[word], offers.values()))

        return Meeting(f"redux.{word}", members(thread), read(thread), resume)

    return step


def _lanes_that_agree(offers: dict[int, int]) -> int:
    return sum(vote << lane for lane, vote in offers.items())


def vote(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    if not modifiers.take("sync") or not modifiers.take("ballot"):
        raise modifiers.unsupported()
    write, read, members = writer(operands[0], "b32"), reader(operands[1], "pred"), reader(operands[2], "b32")
    return lambda thread: Meeting(
        "vote", members(thread), read(thread), lambda offers: write(thread, _lanes_that_agree(offers))
    )


def active_lanes(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    write, place = writer(operands[0], "b32"), str(modifiers.instruction)
    return lambda thread: Meeting(place, WHOEVER_COMES, 1, lambda offers: write(thread, _lanes_that_agree(offers)))
