"""A PTX simulator, written from the semantics in NVIDIA's PTX ISA manual. It models values, not time.

    memory = GlobalMemory()
    address = memory.allocate("out", bytes(64))
    launch(parse(text), "kernel", (1, 1, 1), (32, 1, 1), [address], memory)

It is harsher than a GPU wherever that exposes a compiler's mistake: every access must be aligned and inside one
buffer, unwritten registers and memory hold junk, `.approx` results err either way, `neg` and `abs` lose a NaN's bits,
and a multiply and add that ptxas would be free to fuse are a fault. It knows what vrw-opt emits, and what LLVM emits
for the benchmarks; any other instruction or modifier raises `Unsupported`. It does not check types or which target has
which instruction: ptxas does that.

Threads that must meet at one instruction and do not are a fault, as is a race between warps in shared memory. Each
cp.async ends as late as its wait allows. Races within a warp or in global memory are not looked for.
"""

from .errors import Fault, PtxError, Unsupported
from .machine import Counts, Dimensions, launch
from .memory import JUNK, GlobalMemory
from .syntax import parse

__all__ = ["JUNK", "Counts", "Dimensions", "Fault", "GlobalMemory", "PtxError", "Unsupported", "launch", "parse"]
