"""vprintf, the one function that CUDA's driver provides here. Its arguments lie in a row, each aligned to its size."""

import itertools
import re
import struct

from .thread import Thread

CONVERSION = re.compile(r"%([-+ #0]*\d*(?:\.\d+)?)(l*)([diuxcfeg%])")


def _string_at(thread: Thread, address: int) -> str:
    codes = (thread.view("", at, 1, "read")[0] for at in itertools.count(address))
    return bytes(itertools.takewhile(bool, codes)).decode()


def formatted(thread: Thread, format_address: int, arguments: int) -> str:
    def convert(match: re.Match[str]) -> str:
        nonlocal arguments
        flags, is_long, letter = match.groups()
        if letter == "%":
            return "%"
        code = "d" if letter in "feg" else "q" if is_long else "i"
        code = code.upper() if letter in "ux" else code
        size = struct.calcsize(code)
        arguments += -arguments % size + size
        return str(f"%{flags}{letter}" % struct.unpack(code, thread.view("", arguments - size, size, "read")))

    return CONVERSION.sub(convert, _string_at(thread, format_address))
