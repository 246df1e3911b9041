"""Inputs and right answers for the kernels in ptx/blocks: one function for each, of the same name.

Scales are small multiples of a power of two, so that every sum of floats is exact, and so the same in any order.
"""

import itertools
import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from ptx_cases import Array, fields, pack, rounded, signed
from ptx_launch import Launch
from ptxsim import Dimensions


@dataclass
class BlockCase:
    arguments: list[Array | float]  # a number is an f32
    threads: int | Dimensions = 128
    blocks: int | Dimensions = 1
    dynamic_shared: int = 0

    def launch(self, kernel: str) -> Launch:
        words = [
            a.arguments(1) if isinstance(a, Array) else struct.unpack("<I", pack("f32", a)) for a in self.arguments
        ]
        return Launch(kernel, [word for each in words for word in each], self.blocks, self.threads, self.dynamic_shared)


def _bytes(random: Random, count: int) -> list[int]:
    return signed(random.randbytes(count), 8)


def _dot(a: Sequence[float], b: Sequence[float]) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True))


def _flat(rows: Sequence[Sequence[float]]) -> list[float]:
    return [value for row in rows for value in row]


def _exact_sum(terms: list[float], unit: float) -> float:
    assert sum(map(abs, terms)) < unit * 2**24
    assert all(term % unit == 0 for term in terms)
    return sum(terms)


def _q8_1(scale: float, total: float, values: Sequence[int]) -> list[int]:
    return [*pack("f16", scale), *pack("f16", total), *(value & 255 for value in values)]


def _matrix_vector(weights: list[int], block_size: int, x: list[tuple[float, list[int]]], y: float) -> BlockCase:
    """Of one row."""
    x_bytes = _flat([_q8_1(scale, scale * sum(values), values) for scale, values in x])
    row = Array("u8", weights, shape=(1, len(weights) // block_size, block_size), align=math.gcd(block_size, 4))
    return BlockCase([row, Array("u8", x_bytes, columns=36, align=4), Array("f32", after=[y], align=4)])


def mmvq_q4_0(random: Random) -> BlockCase:
    x = [(random.choice((0.25, 0.5, 0.75)), _bytes(random, 32)) for _ in range(256)]
    weights: list[int] = []
    terms = []
    for x_scale, values in x:
        scale, packed = random.choice((-0.25, -0.125, 0.125, 0.375)), random.randbytes(16)
        q = fields(packed, 4)
        terms += [scale * x_scale * _dot(q[0::2] + q[1::2], values), -8 * scale * rounded("f16", x_scale * sum(values))]
        weights += [*pack("f16", scale), *packed]
    return _matrix_vector(weights, 18, x, _exact_sum(terms, 2**-5))


def mmvq_q4_k(random: Random) -> BlockCase:
    x = [(random.choice((0.25, 0.5)), [random.randrange(-15, 16) for _ in range(32)]) for _ in range(256)]
    weights: list[int] = []
    terms = []
    for first in range(0, len(x), 8):
        of_scales, of_mins = random.choice((0.125, 0.25)), random.choice((0.125, 0.375))
        scales, mins = ([random.randrange(64) for _ in range(8)] for _ in range(2))
        q = [[random.randrange(16) for _ in range(32)] for _ in range(8)]
        weights += [*pack("f16", of_scales), *pack("f16", of_mins)]
        weights += [six[i] | six[i + 4] >> 4 << 6 for six in (scales, mins) for i in range(4)]
        weights += [scales[i] & 15 | (mins[i] & 15) << 4 for i in range(4, 8)]
        weights += [low | high << 4 for i in range(0, 8, 2) for low, high in zip(q[i], q[i + 1])]
        for i, (x_scale, values) in enumerate(x[first : first + 8]):
            terms += [x_scale * of_scales * scales[i] * _dot(q[i], values), -x_scale * of_mins * mins[i] * sum(values)]
    return _matrix_vector(weights, 144, x, _exact_sum(terms, 2**-5))


def quantize_q8_1(random: Random) -> BlockCase:
    """A block of zeros, one of ties, and random ones. The last warp has nothing to do."""
    blocks = [[0.0] * 32, [127.0] + [k - 15.5 for k in range(31)]]
    blocks += [[random.randrange(-4000, 4000) / 64 for _ in range(32)] for _ in range(5)]
    out = []
    for values in blocks:
        scale = rounded("f32", max(map(abs, values)) / 127)
        ratios = [rounded("f32", value / scale) if scale else 0.0 for value in values]
        out += _q8_1(scale, sum(values), [int(ratio + math.copysign(0.5, ratio)) for ratio in ratios])
    return BlockCase([Array("f32", _flat(blocks), align=4), Array("u8", after=out, columns=36, align=4)], threads=256)


def rms_norm(random: Random) -> BlockCase:
    count, epsilon = 4096, 2**-17
    x = [rounded("f16", random.choice((-1, 1)) * random.uniform(0.1, 12)) for _ in range(count)]
    gain = [rounded("f16", random.uniform(0.5, 2)) for _ in range(count)]
    factor = 1 / math.sqrt(_dot(x, x) / count + epsilon)
    out = Array("f16", after=[value * factor * g for value, g in zip(x, gain)], columns=count, tolerance=2**-10)
    return BlockCase([Array("f16", x, columns=count), Array("f16", gain), out, 1 / count, epsilon])


def softmax(random: Random) -> BlockCase:
    """Some scores are masked, and the others are so large that the powers overflow unless the maximum is taken off."""
    count, scale = 1000, 0.125
    scores = [-math.inf if random.random() < 0.1 else rounded("f32", random.uniform(900, 1000)) for _ in range(count)]
    powers = [math.exp((score - 1000) * scale) for score in scores]
    total = sum(powers)
    out = Array("f32", after=[power / total for power in powers], columns=count, align=4, tolerance=1e-5)
    return BlockCase([Array("f32", scores, columns=count, align=4), out, scale], dynamic_shared=4 * count)


def split_k_s8(random: Random) -> BlockCase:
    rows, count, half = 4, 4096, 2048
    weights, x = [_bytes(random, count) for _ in range(rows)], _bytes(random, count)
    scales, before = [random.choice((-0.5, 0.25, 0.75)) for _ in range(rows)], [float(row) for row in range(rows)]
    after = [
        _exact_sum([start, scale * _dot(row[:half], x[:half]), scale * _dot(row[half:], x[half:])], 0.25)
        for start, scale, row in zip(before, scales, weights)
    ]
    inputs = [Array("s8", _flat(weights), columns=count), Array("f32", scales, align=4), Array("s8", x)]
    return BlockCase([*inputs, Array("f32", before, after, align=4)], threads=(32, 4, 1), blocks=(1, 2, 1))


def gemm_w4a16(random: Random) -> BlockCase:
    tiles, columns = 4, 256
    depth = 64 * tiles
    a = [[random.randrange(-16, 17) / 8 for _ in range(depth)] for _ in range(16)]
    q = [[random.randrange(16) for _ in range(depth)] for _ in range(columns)]
    scales = [[random.randrange(-15, 16) / 64 for _ in range(tiles)] for _ in range(columns)]
    w = [[(value - 8) * scales[n][k // 64] for k, value in enumerate(q[n])] for n in range(columns)]

    def word(tile: int, warp: int, step: int, lane: int, pair: int) -> int:
        column, first = 32 * warp + 16 * pair + lane // 4, 64 * tile + 16 * step + 2 * (lane % 4)
        held = [q[column + across][first + k] for across in (0, 8) for k in (0, 1, 8, 9)]
        return sum(held[i] << 4 * place for place, i in enumerate((0, 2, 4, 6, 1, 3, 5, 7)))

    shape = (tiles, 8, 4, 32, 2)
    weights = Array("u32", [word(*place) for place in itertools.product(*map(range, shape))], shape=shape, align=8)
    places = itertools.product(range(tiles), range(8), range(8), range(4))
    stored = [scales[32 * warp + 8 * i + group][tile] for tile, warp, group, i in places]
    c = Array("f16", after=[_dot(row, column) for row in a for column in w], shape=(2, 8, columns))
    scale_array = Array("f16", stored, shape=(tiles, 8, 8, 4), align=8)
    return BlockCase([Array("f16", _flat(a), columns=depth), weights, scale_array, c], blocks=2)


def gemm_s8(random: Random) -> BlockCase:
    a, b = ([[-128] * 256] + [_bytes(random, 256) for _ in range(rows - 1)] for rows in (64, 128))
    c = Array("s32", after=[_dot(row, column) for row in a for column in b], columns=128)
    return BlockCase([Array("s8", _flat(a), columns=256), Array("s8", _flat(b), columns=256), c], blocks=2)
