"""Finds accesses whose result would depend on timing.

One is two warps that touch one byte of shared memory between the same two barriers, where one of them changes it.
The other is a byte of global memory that a kernel both changes and reads with ld.global.nc, whose cache never learns.
"""

from typing import Literal

from .errors import Fault

Use = Literal["read", "write", "atomic", "cached"]
CLASHES: dict[Use, tuple[Use, ...]] = {
    "read": ("write", "atomic"),
    "write": ("read", "write", "atomic"),
    "atomic": ("read", "write"),
}


class StaleReads:
    def __init__(self) -> None:
        self.cached: set[int] = set()
        self.changed: set[int] = set()

    def note(self, use: Use, address: int, size: int) -> None:
        if use == "read":
            return
        own, other = (self.cached, self.changed) if use == "cached" else (self.changed, self.cached)
        own.update(range(address, address + size))
        if not other.isdisjoint(range(address, address + size)):
            raise Fault("ld.global.nc reads memory that the kernel writes")


class Races:
    def __init__(self) -> None:
        self.warps: dict[tuple[Use, int], int] = {}  # by use and address: a bit for each warp

    def pass_barrier(self) -> None:
        self.warps.clear()

    def note(self, warp: int, use: Use, address: int, size: int) -> None:
        for byte in range(address, address + size):
            for earlier in CLASHES[use]:
                if others := self.warps.get((earlier, byte), 0) & ~(1 << warp):
                    raise Fault(
                        f"a race in shared memory: no barrier lies between warp {others.bit_length() - 1}'s "
                        f"{earlier} and warp {warp}'s {use}"
                    )
            self.warps[use, byte] = self.warps.get((use, byte), 0) | 1 << warp
