"""Counts the machine (SASS) instructions that ptxas makes of a kernel, with no disassembler.

From sm_70 on, an instruction is 16 bytes and its low 9 bits name the operation. NVIDIA does not document the
numbers below; they agree with nvdisasm 13 for sm_80 and sm_90.
"""

import itertools
import math
import statistics
import struct
from collections.abc import Iterable, Mapping

from ptx_launch import assemble
from ptx_lines import source_lines
from ptxsim.operation import extend

TARGETS = ("sm_80", "sm_90")
NOP, BRA, EXIT = 0x118, 0x147, 0x14D
IF_DIVERGED = 2  # in bits 32 and 33 of a BRA
FUNCTION = 2  # an ELF symbol's type
SLOW = {*range(0x104, 0x109), *range(0x110, 0x114)}  # F2F, F2I, I2F, FRND and MUFU, and the first four for 64 bits
SLOW_WEIGHT = 4


def _section(elf: bytes, wanted: str) -> bytes:
    table, (entry_size, count, names) = struct.unpack_from("<Q", elf, 0x28)[0], struct.unpack_from("<3H", elf, 0x3A)
    headers = [struct.unpack_from("<I20xQQ", elf, table + index * entry_size) for index in range(count)]
    named = (header for header in headers if elf.startswith(wanted.encode() + b"\0", headers[names][1] + header[0]))
    _, offset, size = next(named)
    return elf[offset : offset + size]


def _branch_distance(word: int, target: str) -> int:
    """In instructions, counted from the one after the branch."""
    high = extend(word >> 34, 48, signed=True)
    return (high << 8 | word >> 16 & 255) // 4 if target == "sm_90" else high // 4


class Code:
    """A kernel's machine code, with the unrolling of ptxas switched off. Stack or spills are an error."""

    def __init__(self, ptx: str, kernel: str, target: str) -> None:
        rolled = ptx.replace(".address_size 64", '.address_size 64 .pragma "nounroll";') + "\n"
        self.elf = assemble(rolled, "--warn-on-local-memory-usage", "-lineinfo")
        text = _section(self.elf, f".text.{kernel}")
        words = self.words = [int.from_bytes(text[at : at + 16], "little") for at in range(0, len(text), 16)]
        while words[-1] & 0x1FF == NOP or (words[-1] & 0x1FF == BRA and _branch_distance(words[-1], target) == -1):
            words.pop()  # padding, and the branch to itself that ends every kernel
        self.branches = {i: i + 1 + _branch_distance(w, target) for i, w in enumerate(words) if w & 0x1FF == BRA}

    def _weighted(self, times: Mapping[int, float]) -> int:
        return round(sum(count * (SLOW_WEIGHT if self.words[i] & 0x1FF in SLOW else 1) for i, count in times.items()))

    def _loops(self, within: range) -> list[range]:
        return [range(target, i + 1) for i, target in self.branches.items() if target <= i and i in within]

    def thread_cost(self, repeats: int) -> int:
        """If the longest loop runs this often, and everything else once."""
        everything = range(len(self.words))
        loop = max(self._loops(everything), key=len, default=range(0))
        return self._weighted({i: repeats if i in loop else 1 for i in everything})

    def _routines(self) -> list[range]:
        """The kernel and what it calls. Left out are the subroutines of ptxas, such as the slow path of a division, and
        the second versions of shuffles, for a warp that has diverged, that follow each routine."""
        names = _section(self.elf, ".strtab")
        symbols = struct.iter_unpack("<IB3xQ8x", _section(self.elf, ".symtab"))
        functions = {at // 16: name for name, info, at in symbols if info & 15 == FUNCTION}
        is_own = {start: names.startswith(b"$__internal", name) for start, name in functions.items()}
        rare = [target for i, target in self.branches.items() if self.words[i] >> 32 & 3 == IF_DIVERGED]
        ends = (*is_own, *rare, len(self.words))
        return [range(start, min(end for end in ends if end > start)) for start in is_own if not is_own[start]]

    def _blocks(self, routine: range) -> list[range]:
        cuts = {i + 1 for i in routine if self.words[i] & 0x1FF in (BRA, EXIT)} | set(self.branches.values())
        starts = sorted({routine.start, routine.stop, *(cut for cut in cuts if cut in routine)})
        return [range(*pair) for pair in itertools.pairwise(starts)]

    def warp_cost(self, runs: Mapping[int, float]) -> int:
        """Given how often a warp runs each line of the PTX. A basic block runs as often as most of its lines do.

        ptxas moves code out of loops, so a block is also held to the trips of its loop, or in the kernel, to one."""
        lines = source_lines(_section(self.elf, ".nv_debug_line_sass"), len(self.words))

        def typical(indices: Iterable[int]) -> float:
            return statistics.median_high([runs[lines[i]] for i in indices if lines[i] in runs] or [1])

        times: dict[int, float] = {}
        for routine in self._routines():
            trips: dict[int, float] = {}
            for loop in sorted(self._loops(routine), key=len):
                own = [i for i in loop if i not in trips]
                trips |= dict.fromkeys(own, typical(own))
            for block in self._blocks(routine):
                most = trips.get(block[0], math.inf if routine.start else 1)
                times |= dict.fromkeys(block, min(typical(block), most))
        return self._weighted(times)
