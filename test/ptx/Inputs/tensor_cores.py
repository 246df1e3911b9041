"""Multiplies matrices with every form of nvgpu.mma.sync that a GPU has, and compares with plain sums of products."""

import struct
import sys
from pathlib import Path
from random import Random

sys.path.append(str(Path(__file__).resolve().parents[2] / "tools"))
from ptx_launch import Buffer, Launch, assemble
from toolchain import VRW_OPT, run

# The factors' type, the sums', and each m and k.
FORMS = [
    *((factor, "i32", [(8, 32), (16, 32), (16, 64)]) for factor in ("i4", "ui4")),
    *((factor, "i32", [(8, 16), (16, 16), (16, 32)]) for factor in ("i8", "ui8")),
    *((factor, total, [(16, 8), (16, 16)]) for factor, total in (("f16", "f16"), ("f16", "f32"), ("bf16", "f32"))),
    ("f32", "f32", [(16, 4), (16, 8)]),
    ("f64", "f64", [(8, 4)]),
]
FROM_SM_90 = [("f64", "f64", [(16, 4), (16, 8), (16, 16)])]
CODES = {"f16": "e", "f32": "f", "f64": "d", "i32": "i"}


def bits_of(element: str) -> int:
    return int(element.lstrip("uibf"))


def packed(element: str, numbers: list[int]) -> bytes:
    if element == "bf16":
        return b"".join(struct.pack("<f", number)[2:] for number in numbers)
    if element in CODES:
        return struct.pack(f"<{len(numbers)}{CODES[element]}", *numbers)
    bits = bits_of(element)
    whole = sum(number % 2**bits << bits * i for i, number in enumerate(numbers))
    return whole.to_bytes(len(numbers) * bits // 8, "little")


def fragments(matrix: list[list[int]], lanes: int) -> list[int]:
    """What each thread holds, in turn: 4g + t has the t-th quarter of row g of each tile. Tiles go down first."""
    return [
        matrix[top + thread // 4][left + thread % 4 * lanes + lane]
        for thread in range(32)
        for left in range(0, len(matrix[0]), 4 * lanes)
        for top in range(0, len(matrix), 8)
        for lane in range(lanes)
    ]


def case(factor: str, total: str, m: int, k: int) -> tuple[str, Launch]:
    name, lanes = f"m{m}k{k}_{factor}_{total}", max(32 // bits_of(factor), 1)
    deep = k // (4 * lanes)
    shapes = {"a": (m // 8 * deep, lanes, factor), "b": (deep, lanes, factor), "c": (m // 8, 2, total)}
    types = {key: "vector<{}x{}x{}>".format(*shape) for key, shape in shapes.items()}
    memrefs = {key: f"memref<32x{type}>" for key, type in types.items()}
    loads = "\n".join(f"%{key} = memref.load %all_{key}[%lane] : {memref}" for key, memref in memrefs.items())
    text = f"""gpu.func @{name}({", ".join(f"%all_{key}: {memref}" for key, memref in memrefs.items())}) kernel {{
        %lane = gpu.lane_id
        {loads}
        %d = nvgpu.mma.sync(%a, %b, %c) {{mmaShape = [{m}, 8, {k}]{", tf32Enabled" * (factor == "f32")}}}
            : ({", ".join(types.values())}) -> {types["c"]}
        memref.store %d, %all_c[%lane] : {memrefs["c"]}
        gpu.return
    }}"""

    random, span = Random(name), 2 ** bits_of(factor) if total == "i32" else 16
    least = 0 if factor.startswith("u") else -span // 2
    sizes = [(m, k), (8, k), (m, 8)]
    a, b, c = ([[least + random.randrange(span) for _ in range(n)] for _ in range(rows)] for rows, n in sizes)
    d = [[c[i][j] + sum(x * y for x, y in zip(a[i], b[j])) for j in range(8)] for i in range(m)]
    factors = [Buffer(packed(factor, fragments(matrix, lanes))) for matrix in (a, b)]
    sums = Buffer(packed(total, fragments(c, 2)), packed(total, fragments(d, 2)))
    return text, Launch(name, [*factors, sums], 1, 32)


def main() -> None:
    for gpu, forms in (("sm_80", FORMS), ("sm_90", FROM_SM_90)):
        texts, launches = zip(*(case(factor, total, *shape) for factor, total, shapes in forms for shape in shapes))
        source = "\n".join(["gpu.module @kernels {", *texts, "}"])
        ptx = run(VRW_OPT, f"--mcpu={gpu}", "--bare-pointers", "--emit=ptx", stdin=source)
        assemble(ptx, "-O0")
        for launch in launches:
            launch.observe(ptx)
        print(f"{gpu}: {len(launches)} forms are right")


main()
