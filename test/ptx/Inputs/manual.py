"""Launches the w4a16 kernel of the manual in the way that the manual says, and compares with a plain product."""

import re
import struct
import sys
from itertools import product
from pathlib import Path
from random import Random

sys.path.append(str(Path(__file__).resolve().parents[2] / "tools"))
from ptx_launch import Buffer, Launch
from toolchain import ROOT, VRW_OPT, run


def packed(code: str, numbers: list[float] | list[int]) -> bytes:
    return struct.pack(f"<{len(numbers)}{code}", *numbers)


def main() -> None:
    source = re.findall(r"// w4a16.mlir\n(.*?)```", (ROOT / "docs" / "ptx-blocks.md").read_text(), re.S)[0]
    random = Random(0)
    a = [[random.randrange(-16, 17) / 8 for _ in range(256)] for _ in range(16)]
    q = [[random.randrange(16) for _ in range(64)] for _ in range(256)]
    scales = [random.randrange(-15, 16) / 64 for _ in range(64)]
    c = [scales[n] * sum(x * (q[k][n] - 8) for k, x in enumerate(row)) + 0.0 for row in a for n in range(64)]

    order = product(range(8), range(16), range(32))
    places = [(16 * step + 2 * (lane % 4), 8 * block + lane // 4) for block, step, lane in order]
    weights = [q[k][n] | q[k + 1][n] << 4 | q[k + 8][n] << 8 | q[k + 9][n] << 12 for k, n in places]
    inputs = [packed("e", [x for row in a for x in row]), packed("H", weights), packed("e", scales)]
    buffers = [*map(Buffer, inputs), Buffer(bytes(4 * len(c)), packed("f", c))]
    Launch("w4a16", buffers, 8, 32).observe(run(VRW_OPT, "--emit=ptx", "--bare-pointers", stdin=source))
    print("the product is right")


main()
