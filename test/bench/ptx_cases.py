"""Inputs and right answers for the kernels in ptx/kernels: one function for each, of the same name."""

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from ptx_launch import Buffer, Launch
from ptxsim import JUNK

CODES = {"s8": "b", "u8": "B", "s16": "h", "s32": "i", "u32": "I", "f16": "e", "f32": "f"}
THREADS = 64


def pack(kind: str, value: float) -> bytes:
    """Rounds to nearest even, without the simulator's code. A bf16 goes through f32, where it must be exact."""
    if math.isnan(value):
        return b"\xff\x7f"  # the one f16 NaN that a GPU computes
    if kind == "bf16":
        (bits,) = struct.unpack("<I", struct.pack("<f", value))
        return struct.pack("<H", bits + 0x7FFF + (bits >> 16 & 1) >> 16)
    try:
        return struct.pack("<" + CODES[kind], value)
    except OverflowError:
        return pack(kind, math.copysign(math.inf, value))


def rounded(kind: str, value: float) -> float:
    data = pack(kind, value)
    return float(struct.unpack("<f", b"\0\0" + data)[0] if kind == "bf16" else struct.unpack(CODES[kind], data)[0])


@dataclass
class Array:
    """A memref or pointer. Without `before` it starts as junk; without `after` it must not change."""

    kind: str
    before: Sequence[float] = ()
    after: Sequence[float] = ()
    columns: int = 0  # if it has two dimensions
    shape: tuple[int, ...] = ()  # if it has more
    tolerance: float = 0  # relative, for the results of approximate instructions
    align: int = 16
    offset: int = 0  # the memref's, in elements
    is_pointer: bool = False
    is_common: bool = False  # every block reads all of it

    def is_close(self, found: bytes, wanted: bytes) -> bool:
        pairs = zip(*(struct.iter_unpack(CODES[self.kind], data) for data in (found, wanted)))
        return all(math.isclose(a, b, rel_tol=self.tolerance) for (a,), (b,) in pairs)

    def arguments(self, copies: int) -> list[Buffer | int]:
        copies = 1 if self.is_common else copies
        after = b"".join(pack(self.kind, value) for value in self.after or self.before)
        before = b"".join(pack(self.kind, value) for value in self.before) or JUNK * len(after)
        skipped, count = JUNK * len(pack(self.kind, 0)) * self.offset, copies * len(self.after or self.before)
        buffer = Buffer(skipped + before * copies, skipped + after * copies, self.align)
        if self.tolerance:
            buffer.is_close = self.is_close
        shape = self.shape or ((count // self.columns, self.columns) if self.columns else (count,))
        layout = [*shape, *(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))]
        # The allocated pointer is a wild one, since only the aligned one may be read through.
        return [buffer] if self.is_pointer else [0xDEAD0000, buffer, self.offset, *layout]


@dataclass
class Case:
    """The work of `threads` threads. It is done over again on further copies of the arrays by further threads."""

    arrays: list[Array]
    threads: int = THREADS
    block: int = 0  # the threads in a block, if the kernel cares
    is_guarded: bool = False  # its last parameter is the number of threads that have work

    def launch(self, kernel: str, copies: int = 1) -> Launch:
        threads = self.threads * copies
        block = self.block or math.gcd(threads // 2, 256)
        arguments = [argument for array in self.arrays for argument in array.arguments(copies)]
        return Launch(kernel, arguments + [threads] * self.is_guarded, threads // block + self.is_guarded, block)


def every_byte(count: int) -> list[int]:
    """Bytes in which each of a word's four places runs through all 256 values, each in an order of its own."""
    columns = [Random(place).sample(range(256), 256) for place in range(4)]
    return [columns[index % 4][index // 4 % 256] for index in range(count)]


def signed(values: Sequence[int], bits: int) -> list[int]:
    return [value - (value >> bits - 1 << bits) for value in values]


def fields(data: Sequence[int], bits: int) -> list[int]:
    return [byte >> shift & (1 << bits) - 1 for byte in data for shift in range(0, 8, bits)]


def words(data: Sequence[int]) -> Sequence[int]:
    return struct.unpack(f"<{len(data) // 4}I", bytes(data))


def awkward_scales(random: Random, kind: str = "f16") -> list[float]:
    """With zeros, the extremes and both signs: folding a scale into the conversion's constants breaks on these."""
    awkward = [0.0, -0.0, 2.0**-24, 2.0**-14, 65504.0, -1000.0]
    return [rounded(kind, scale) for scale in awkward + [random.uniform(-2, 2) for _ in range(THREADS - len(awkward))]]


def scaled(weights: Sequence[int], scales: Sequence[float]) -> list[float]:
    return [weight * scales[i * len(scales) // len(weights)] for i, weight in enumerate(weights)]


def widening(source: str, result: str, values: list[int]) -> Case:
    return Case([Array(source, values), Array(result, after=values)])


def s8_f16(_: Random) -> Case:
    return widening("s8", "f16", signed(every_byte(1024), 8))


def u8_bf16(_: Random) -> Case:
    return widening("u8", "bf16", every_byte(1024))


def s8_bf16(_: Random) -> Case:
    return widening("s8", "bf16", signed(every_byte(1024), 8))


def s16_f32(random: Random) -> Case:
    edges = [value for value in (0, 1, -1, 255, 256, -256, 32767, -32768) for _ in range(2)]
    return widening("s16", "f32", edges + [random.randrange(-32768, 32768) for _ in range(512 - len(edges))])


def u8_f16_unaligned(_: Random) -> Case:
    values = every_byte(512)
    return Case([Array("u8", values, offset=3), Array("f16", after=values, align=2)])


def u2_f16(_: Random) -> Case:
    weights = every_byte(512)
    return Case([Array("u8", weights, align=8), Array("f16", after=[q - 2 for q in fields(weights, 2)])])


def u4_f16_scaled(random: Random) -> Case:
    weights, scales = every_byte(1024), awkward_scales(random)
    zeros = [random.randrange(16) for _ in range(60)] + [16, 127, 128, 255]
    out = scaled([q - zeros[i // 32] for i, q in enumerate(fields(weights, 4))], scales)
    inputs = [Array("u8", weights), Array("u8", zeros, align=1), Array("f16", scales, align=2)]
    return Case([*inputs, Array("f16", after=out)])


def s4_bf16_scaled(random: Random) -> Case:
    weights, scales = every_byte(1024), awkward_scales(random, "bf16")
    out = scaled(signed(fields(weights, 4), 4), scales)
    return Case([Array("u8", weights), Array("bf16", scales, align=2), Array("bf16", after=out)])


def split_u4_f32(random: Random) -> Case:
    weights, scales = every_byte(1024), awkward_scales(random)
    centred = [(weights[i // 32 * 16 + i % 16] >> i // 16 % 2 * 4 & 15) - 8 for i in range(2048)]
    return Case([Array("u8", weights), Array("f16", scales, align=2), Array("f32", after=scaled(centred, scales))])


def shifted_u4_f16(random: Random) -> Case:
    weights, zeros = every_byte(256), [random.randrange(16) for _ in range(60)] + [16, 127, 128, 255]
    out = [q - zeros[i // 8] for i, q in enumerate(fields(weights, 4))]
    return Case([Array("u32", words(weights), align=4), Array("u8", zeros, align=1), Array("f16", after=out)])


def llvm_u8_f16_scaled(random: Random) -> Case:
    weights, scales = every_byte(1024), awkward_scales(random)
    arrays = [Array("u8", weights), Array("f16", scales, align=2), Array("f16", after=scaled(weights, scales))]
    for array in arrays:
        array.is_pointer = True
    return Case(arrays, is_guarded=True)


def gemv_u4(random: Random) -> Case:
    """The f16 sums do round. They stay multiples of 2^-12 and small, so the f32 sum is exact in any order."""
    rows, groups = 2, 165
    weights = [random.randrange(16) for _ in range(rows * groups * 32)]
    scales = [random.randrange(1, 128) / 256 for _ in range(rows * groups)]
    x = [random.randrange(-15, 16) / 16 for _ in range(groups * 32)]
    order = (0, 2, 4, 6, 1, 3, 5, 7)
    stored = [sum(weights[at + k] << 4 * place for place, k in enumerate(order)) for at in range(0, len(weights), 8)]
    y = []
    for row in range(rows):
        sums = [0.0] * 1024  # 32 lanes of 32 sums
        for k, activation in enumerate(x):
            weight = rounded("f16", (weights[row * len(x) + k] - 8) * scales[row * groups + k // 32])
            sums[k % 1024] = rounded("f16", weight * activation + sums[k % 1024])
        assert sum(map(abs, sums)) < 2**12
        y.append(sum(sums))
    matrices = [Array("u32", stored, columns=4 * groups), Array("f16", scales, columns=groups, align=2)]
    return Case([*matrices, Array("f16", x, is_common=True), Array("f32", after=y, align=4)], block=32)


def transpose_pack(random: Random) -> Case:
    tiles = random.randbytes(64 * THREADS)
    turned = [tiles[i // 64 * 64 + i % 8 * 8 + i // 8 % 8] for i in range(len(tiles))]
    return Case([Array("u8", tiles), Array("u32", after=words(turned))])


def div_f16(random: Random) -> Case:
    """Special values, random bits, and quotients halfway between two subnormals, which a bare reciprocal misrounds."""
    special = [0.0, -0.0, 1.0, -3.0, 2.0**-24, 65504.0, math.inf, -math.inf, math.nan]
    pairs = [(a, b) for a in special for b in special]
    pairs += [(odd * b * 2.0**-24, 2.0 * b) for odd in range(1, 24, 2) for b in range(3, 50, 2)]
    while len(pairs) < 1024:
        pairs.append(struct.unpack("<2e", random.randbytes(4)))
    out = [a / b if b else a * math.copysign(math.inf, b) for a, b in pairs]
    return Case([*(Array("f16", column) for column in zip(*pairs)), Array("f16", after=out)], threads=128)


def products(weights: Sequence[int], x: Sequence[int], before: Sequence[int]) -> list[int]:
    """Each thread has four rows of weights and one of x."""
    k = len(x) // THREADS
    sums = [
        start + sum(weights[k * row + i] * x[row // 4 * k + i] for i in range(k)) for row, start in enumerate(before)
    ]
    return signed([value % 2**32 for value in sums], 32)


def contract_s8(random: Random) -> Case:
    weights, x = ([-128] * size + signed(random.randbytes(63 * size), 8) for size in (64, 16))
    before = [2**31 - 1] + [random.randrange(-(2**31), 2**31) for _ in range(255)]
    return Case([Array("s8", weights), Array("s8", x), Array("s32", before, products(weights, x, before))])


def contract_u4_s8(random: Random) -> Case:
    weights, x = random.randbytes(64 * THREADS), signed(random.randbytes(32 * THREADS), 8)
    return Case([Array("u8", weights), Array("s8", x), Array("s32", after=products(fields(weights, 4), x, [0] * 256))])
