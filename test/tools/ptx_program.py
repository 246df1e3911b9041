"""Runs a program's @main as PTX. A GPU has no vector.print, so each becomes stores to a log, which is printed here."""

import math
import re
import struct
from dataclasses import dataclass

from ptx_launch import Buffer, Launch, assemble
from toolchain import VRW_OPT, run

LOG_WORDS = 1 << 16
LOG = f"memref<{LOG_WORDS}xi64>"
PRINT = re.compile(r"vector\.print(?: (%\S+) : (\S+))?(?: str \"(.*)\")?(?: punctuation <(\w+)>)?")
PUNCTUATION = {None: "\n", "newline": "\n", "comma": ", ", "open": "( ", "close": " )", "no_punctuation": ""}
FLOAT_CODES = {"f16": "e", "bf16": "f", "f32": "f", "f64": "d"}

# The log's first word counts the others.
KERNEL = f"""
memref.global "private" @ptx_log : {LOG} = dense<0>
func.func private @ptx_log_reserve(%words: index) -> index {{
  %log = memref.get_global @ptx_log : {LOG}
  %c0 = arith.constant 0 : index
  %stored = memref.load %log[%c0] : {LOG}
  %used = arith.index_cast %stored : i64 to index
  %more = arith.addi %used, %words : index
  %count = arith.index_cast %more : index to i64
  memref.store %count, %log[%c0] : {LOG}
  %at = affine.apply affine_map<(d0) -> (d0 + 1)>(%used)
  return %at : index
}}
gpu.func @ptx_main(%out: {LOG}) kernel {{
  func.call @main() : () -> ()
  %log = memref.get_global @ptx_log : {LOG}
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = func.call @ptx_log_reserve(%c0) : (index) -> index
  scf.for %i = %c0 to %end step %c1 {{
    %word = memref.load %log[%i] : {LOG}
    memref.store %word, %out[%i] : {LOG}
  }}
  gpu.return
}}
"""


@dataclass
class Print:
    """One vector.print. Its record in the log is its number, then a word for each lane."""

    value: str | None
    type: str
    ending: str

    @property
    def shape(self) -> list[int]:
        return [int(size) for size in re.findall(r"(\d+)x", self.type)]

    @property
    def element(self) -> str:
        return re.findall(r"index|b?f\d+|[su]?i\d+", self.type)[-1]

    @property
    def lanes(self) -> int:
        return math.prod(self.shape) if self.value else 0

    def widening(self) -> list[tuple[str, str]]:
        """The ops that turn the value into i64 lanes, each with its result."""
        flat, element = f"vector<{self.lanes}x{{}}>".format, self.element
        steps = [("vector.shape_cast" if self.shape else "vector.broadcast", flat(element))]
        if element == "index":
            return [*steps, ("arith.index_cast", flat("i64"))]
        integer = "i" + element.lstrip("bfisu")
        steps += [("vector.bitcast", flat(integer))] * (element != integer)
        return steps + [("arith.extui", flat("i64"))] * (integer != "i64")

    def stores(self, number: int) -> str:
        v = f"%ptx_print{number}_"
        lines = [
            f"{v}log = memref.get_global @ptx_log : {LOG}",
            f"{v}words = arith.constant {1 + self.lanes} : index",
            f"{v}at = func.call @ptx_log_reserve({v}words) : (index) -> index",
            f"{v}number = arith.constant {number} : i64",
            f"memref.store {v}number, {v}log[{v}at] : {LOG}",
        ]
        if self.value:
            value, type = self.value, self.type
            if self.element in ("f32", "f64"):  # a GPU and the simulator need not agree on the bits of a NaN
                nan = "0x7FC00000" if self.element == "f32" else "0x7FF8000000000000"
                flags, is_vector = type.replace(self.element, "i1"), type.startswith("vector")
                lines.append(f"{v}nan = arith.constant {f'dense<{nan}>' if is_vector else nan} : {type}")
                lines.append(f"{v}is_nan = arith.cmpf uno, {value}, {value} : {type}")
                lines.append(f"{v}plain = arith.select {v}is_nan, {v}nan, {value} : {flags}, {type}")
                value = f"{v}plain"
            for i, (op, result) in enumerate(self.widening()):
                lines.append(f"{v}{i} = {op} {value} : {type} to {result}")
                value, type = f"{v}{i}", result
            lines.append(f"{v}next = affine.apply affine_map<(d0) -> (d0 + 1)>({v}at)")
            lines.append(f"vector.store {value}, {v}log[{v}next] : {LOG}, {type}")
        return "\n".join(lines)

    def lane_text(self, word: int) -> str:
        element = self.element
        if element in FLOAT_CODES:
            data = (word << 16 if element == "bf16" else word).to_bytes(8, "little")
            return f"{struct.unpack_from(FLOAT_CODES[element], data)[0]:g}"
        if element in ("index", "i1", "si1") or element[0] == "u":
            return str(word)
        bits = int(element.lstrip("si"))
        return str(word - (word >> bits - 1 << bits))

    def text(self, words: list[int]) -> str:
        parts = [self.lane_text(word) for word in words]
        for size in reversed(self.shape or [1] * self.type.startswith("vector")):
            parts = [f"( {', '.join(parts[at : at + size])} )" for at in range(0, len(parts), size)]
        return "".join(parts) + self.ending


def as_kernel(source: str) -> tuple[str, list[Print]]:
    """The program in a gpu.module, with its heap on the stack."""
    prints: list[Print] = []

    def replace(match: re.Match[str]) -> str:
        value, type, string, punctuation = match.groups()
        unescaped = re.sub(r"\\([0-9A-F]{2})", lambda escape: chr(int(escape[1], 16)), string or "")
        prints.append(Print(value, type or "", unescaped if string is not None else PUNCTUATION[punctuation]))
        return prints[-1].stores(len(prints) - 1)

    aliases, body = re.split(r"(?m)^module .*\n", run(VRW_OPT, stdin=source))
    body = re.sub(r"memref\.dealloc .*", "", body.replace("memref.alloc(", "memref.alloca("))
    return f"{aliases}gpu.module @program {{\n{KERNEL}{PRINT.sub(replace, body)}", prints


def printed(source: str, options: list[str]) -> str:
    """What the program prints as PTX, which ptxas must accept."""
    kernel, prints = as_kernel(source)
    ptx = run(VRW_OPT, *options, "--bare-pointers", "--emit=ptx", stdin=kernel)
    assemble(ptx, "-O0")
    log = Buffer(bytes(8 * LOG_WORDS))
    Launch("ptx_main", [log]).observe(ptx)
    count, *words = struct.unpack(f"<{LOG_WORDS}Q", log.after)
    text, at = "", 0
    while at < count:
        record = prints[words[at]]
        text += record.text(words[at + 1 : at + 1 + record.lanes])
        at += 1 + record.lanes
    return text
