"""Which line of the PTX each machine instruction came from. ptxas -lineinfo says so in a DWARF 2 line program."""

import bisect
import io
import struct

EXTENDED, COPY, ADVANCE_PC, ADVANCE_LINE, CONST_ADD_PC = 0, 1, 2, 3, 8
OPERAND_COUNTS = 14  # the header lists them from here, by opcode


def _leb128(stream: io.BytesIO, signed: bool = False) -> int:
    value, shift, byte = 0, 0, 128
    while byte & 128:
        (byte,) = stream.read(1)
        value, shift = value | (byte & 127) << shift, shift + 7
    return value - (1 << shift) if signed and byte & 64 else value


def source_lines(section: bytes, count: int) -> list[int]:
    """The lines of the first `count` instructions, for a cubin that holds one kernel."""
    length, _, header, unit, _, line_base, line_range, first_special = struct.unpack_from("<IHIBBbBB", section)
    stream, address, line, rows = io.BytesIO(section[10 + header : 4 + length]), 0, 1, {0: 0}
    for (opcode,) in iter(lambda: stream.read(1), b""):
        if opcode >= first_special:
            address += (opcode - first_special) // line_range * unit
            line += line_base + (opcode - first_special) % line_range
        elif opcode == EXTENDED:
            stream.read(_leb128(stream))
        elif opcode == ADVANCE_PC:
            address += _leb128(stream) * unit
        elif opcode == ADVANCE_LINE:
            line += _leb128(stream, signed=True)
        elif opcode == CONST_ADD_PC:
            address += (255 - first_special) // line_range * unit
        else:
            for _ in range(section[OPERAND_COUNTS + opcode]):
                _leb128(stream)
        if opcode == COPY or opcode >= first_special:
            rows[address] = line
    starts = sorted(rows)
    return [rows[starts[bisect.bisect(starts, 16 * index) - 1]] for index in range(count)]
