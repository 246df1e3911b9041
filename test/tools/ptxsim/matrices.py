"""The tensor cores' instructions, mma.sync and ldmatrix, in which all 32 lanes of a warp hold parts of a matrix.

In each of them a matrix is cut into tiles of 8 rows, one tile to a register. Lane 4g + t holds the t-th quarter of the
tile's row g. A's tiles go down, then across; B is held by columns; a lane has two neighbours in each of C's tiles.
"""

import math
import re
from typing import TypeVar

from .accesses import locator, take_space
from .errors import Fault
from .floats import FORMATS
from .operation import Modifiers, clamp, extend
from .requests import WHOLE_WARP, Meeting, Step
from .syntax import TYPE_BITS, Operand
from .thread import Thread, items, reader, writer

Offer = TypeVar("Offer")
Fragment = list[list[float]]  # the numbers in each register
TF32_DROPS = 0x1FFF  # the low bits of an f32's fraction


def _of_all_lanes(offers: dict[int, Offer], name: str) -> list[Offer]:
    if len(offers) != 32:
        raise Fault(f"{name} in a warp of which only {len(offers)} lanes take part")
    return [offers[lane] for lane in range(32)]


def _meeting_place(modifiers: Modifiers) -> str:
    """Under .aligned, the lanes must come to the very same instruction."""
    if not (modifiers.take("sync") and modifiers.take("aligned")):
        raise modifiers.unsupported()
    return str(modifiers.instruction)


def _register_bits(kind: str) -> int:
    return max(TYPE_BITS[kind], 32)


def _numbers(register: int, kind: str) -> list[float]:
    if kind == "tf32":
        return _numbers(register & ~TF32_DROPS, "f32")
    bits = TYPE_BITS[kind]
    parts = [extend(register >> at, bits, kind[0] == "s") for at in range(0, _register_bits(kind), bits)]
    return [FORMATS[kind].decode(part) if kind in FORMATS else part for part in parts]


def _float_sum(terms: list[float], kind: str) -> int:
    """The manual leaves order and rounding open, so only a sum that needs no rounding has one answer."""
    form = FORMATS[kind]
    if not all(map(math.isfinite, terms)):
        return form.encode(sum(terms))
    total = math.fsum(terms)
    if form.decode(form.encode(total)) != total:
        raise Fault("an mma's sum needs rounding, which PTX does not define. Are its inputs right?")
    return form.encode(total)


def multiply(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    place, (sum_kind, a_kind, b_kind, c_kind) = _meeting_place(modifiers), modifiers.types
    shape = modifiers.take(*(word for word in modifiers.left if re.fullmatch(r"m(8|16)n8k\d+", word)))
    if (modifiers.take("row"), modifiers.take("col")) != ("row", "col") or not shape or c_kind != sum_kind:
        raise modifiers.unsupported()
    rows, _n, depth = map(int, re.findall(r"\d+", shape))
    down, deep = rows // 8, depth * TYPE_BITS[a_kind] // (4 * _register_bits(a_kind))
    saturates = modifiers.take("satfinite")
    results = [writer(item, f"b{_register_bits(sum_kind)}") for item in items(operands[0])]
    a, b, c = (
        [reader(item, f"b{_register_bits(kind)}") for item in items(operand)]
        for operand, kind in zip(operands[1:], (a_kind, b_kind, c_kind), strict=True)
    )
    if (len(a), len(b)) != (down * deep, deep):
        raise modifiers.unsupported()

    def finish(terms: list[float]) -> int:
        if sum_kind in FORMATS:
            return _float_sum(terms, sum_kind)
        return clamp(sum(terms), 32, True) if saturates else int(sum(terms))

    def step(thread: Thread) -> Meeting:
        group, quad = divmod(thread.index % 32, 4)
        before = [number for read in c for number in _numbers(read(thread), c_kind)]

        def resume(offers: dict[int, tuple[Fragment, Fragment]]) -> None:
            lanes, sums = _of_all_lanes(offers, place), []
            for index, start in enumerate(before):
                terms, column = [start], 2 * quad + index % 2
                for tile in range(deep):
                    for quarter in range(4):
                        of_row = lanes[4 * group + quarter][0][down * tile + index // 2]
                        of_column = lanes[4 * column + quarter][1][tile]
                        terms += [x * y for x, y in zip(of_row, of_column)]
                sums.append(finish(terms))
            if sum_kind == "f16":
                sums = [low | high << 16 for low, high in zip(sums[::2], sums[1::2])]
            for write, register in zip(results, sums, strict=True):
                write(thread, register)

        offer = [_numbers(read(thread), a_kind) for read in a], [_numbers(read(thread), b_kind) for read in b]
        return Meeting(place, WHOLE_WARP, offer, resume)

    return step


def load_matrices(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    """Lane 8i + r gives the address of row r of tile i. The other lanes' addresses are not read."""
    place, count = _meeting_place(modifiers), int(modifiers.take("x1", "x2", "x4")[1:])
    transposes = modifiers.take("trans")
    results = [writer(item, "b32") for item in items(operands[0])]
    locate = locator(operands[1], take_space(modifiers), 16, "read")
    if not modifiers.take("m8n8") or len(results) != count:
        raise modifiers.unsupported()

    def step(thread: Thread) -> Meeting:
        group, quad = divmod(thread.index % 32, 4)
        cells = [(2 * quad + half, group) if transposes else (group, 2 * quad + half) for half in (0, 1)]

        def resume(offers: dict[int, memoryview]) -> None:
            rows = _of_all_lanes(offers, place)
            for tile, write in enumerate(results):
                data = b"".join(rows[8 * tile + row][2 * column : 2 * column + 2] for row, column in cells)
                write(thread, int.from_bytes(data, "little"))

        return Meeting(place, WHOLE_WARP, locate(thread) if thread.index % 32 < 8 * count else None, resume)

    return step
