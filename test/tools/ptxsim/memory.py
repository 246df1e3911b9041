"""State spaces made of separate buffers, so that any access outside one is a fault."""

import bisect
from dataclasses import dataclass

from .errors import Fault

JUNK = b"\xa5"
GAP = 1 << 12
# Where each space lies among generic addresses. A global address is its own generic address.
WINDOWS = {"shared": 1 << 56, "local": 2 << 56, "const": 3 << 56, "param": 4 << 56}


@dataclass
class Buffer:
    name: str
    start: int
    data: bytearray


class Space:
    def __init__(self, name: str, first_address: int = GAP) -> None:
        self.name = name
        self.next_address = first_address
        self.buffers: list[Buffer] = []

    def allocate(self, name: str, data: bytes, align: int = 256) -> int:
        """Places a copy of data at an address that has this alignment and no better."""
        start = (self.next_address // (2 * align) + 1) * 2 * align + align
        self.buffers.append(Buffer(name, start, bytearray(data)))
        self.next_address = start + len(data) + GAP
        return start

    def free_from(self, address: int) -> None:
        """Forgets the buffers from there on. Their addresses are not used again, so a later access faults."""
        while self.buffers and self.buffers[-1].start >= address:
            self.buffers.pop()

    def _nearest(self, address: int) -> Buffer:
        if not self.buffers:
            raise Fault(f"{self.name} address {address:#x}, but nothing is in that space")
        return self.buffers[max(bisect.bisect(self.buffers, address + GAP // 2, key=lambda b: b.start) - 1, 0)]

    def contents(self, address: int) -> bytearray:
        """The whole buffer that `allocate` placed at this address."""
        return self._nearest(address).data

    def view(self, address: int, size: int) -> memoryview:
        buffer = self._nearest(address)
        offset = address - buffer.start
        if not 0 <= offset <= len(buffer.data) - size:
            raise Fault(
                f"out of bounds: {size} bytes at offset {offset} of {self.name} buffer '{buffer.name}', "
                f"which has {len(buffer.data)}"
            )
        if address % size:
            raise Fault(f"misaligned: {size} bytes at {address:#x} in {self.name} buffer '{buffer.name}'")
        return memoryview(buffer.data)[offset : offset + size]


class GlobalMemory(Space):
    def __init__(self) -> None:
        super().__init__("global", 0x7F12 << 32)  # beyond 32 bits, so that a truncated pointer faults
