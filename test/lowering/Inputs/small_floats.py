"""Writes inputs that put every bit pattern of each small float, and every tie between two, through vrw-opt.

small_floats.py text                  constants, whose printing MLIR can judge
small_floats.py SHAPE [FORMAT...]     a program that prints a hash for each op; SHAPE is `scalar`, `16`, `[4]`...
"""

import math
import struct
import sys
from collections.abc import Iterator

BIASES = {"f8E5M2": 15, "f8E4M3": 7, "f8E3M4": 3, "f8E4M3FN": 7, "f8E5M2FNUZ": 16, "f8E4M3FNUZ": 8}
BIASES |= {"f8E4M3B11FNUZ": 11, "f6E2M3FN": 1, "f6E3M2FN": 3, "f4E2M1FN": 1, "f8E8M0FNU": 127}
SCALE = "f8E8M0FNU"
ROUNDINGS = ["", "downward", "upward", "toward_zero", "to_nearest_away"]
LANES_MULTIPLE = 48  # of every shape that is asked for


def width_of(type: str) -> int:
    return {"f16": 16, "bf16": 16, "f32": 32, "f64": 64}.get(type) or int(type[1:] if type[0] == "i" else type[1])


def ladder(format: str) -> list[float]:
    """The values of all patterns without a sign, and of one more, as if all were finite."""
    exponent_bits, fraction_bits = int(format[3]), int(format[5])
    if format == SCALE:
        return [2.0 ** (field - 127) for field in range(256)]
    fields = [divmod(bits, 1 << fraction_bits) for bits in range((1 << exponent_bits + fraction_bits) + 1)]
    return [(min(e, 1) + f / 2**fraction_bits) * 2.0 ** (max(e, 1) - BIASES[format]) for e, f in fields]


def turning_points(format: str) -> list[float]:
    values = [value for value in ladder(format) if value < 2.0**128]
    return [*values, *((low + high) / 2 for low, high in zip(values, values[1:])), 1.5 * values[-1], values[0] / 2]


def around_turning_points(format: str, source: str) -> list[int]:
    """The bits of f32 or f64 at and next to each, with either sign."""
    real, whole = ("f", "I") if source == "f32" else ("d", "Q")
    points = [*turning_points(format), 0.0, 1e-44, 1e30, 3.4028234e38, math.inf]
    all_bits = [struct.unpack(whole, struct.pack(real, point))[0] for point in points]
    sizes = [bits + step for bits in all_bits for step in (-1, 0, 1) if bits + step >= 0]
    return [size | negative << width_of(source) - 1 for size in sizes for negative in (0, 1)]


def print_text() -> None:
    for format in BIASES:
        for first in range(0, 1 << width_of(format), 16):
            patterns = ", ".join(f"0x{bits:X}" for bits in range(first, first + 16))
            print(f'"t.patterns"() {{a = dense<[{patterns}]> : vector<16x{format}>}} : () -> ()')
        signs = (1,) if format == SCALE else (1, -1)
        nudges = (1 - 2**-40, 1, 1 + 2**-40)
        for point in [*turning_points(format), 1e300, 1e-300]:
            numbers = [f"{sign * point * nudge:.17e} : {format}" for sign in signs for nudge in nudges]
            print(f'"t.rounded"() {{a = [{", ".join(numbers)}]}} : () -> ()')


class Program:
    def __init__(self, shape: str) -> None:
        self.shape = shape
        self.tables: dict[tuple[int, ...], str] = {}
        self.calls: list[str] = []

    def of(self, element: str) -> str:
        return element if self.shape == "scalar" else f"vector<{self.shape}x{element}>"

    def constant(self, value: int, element: str) -> str:
        return f"arith.constant {value if self.shape == 'scalar' else f'dense<{value}>'} : {self.of(element)}"

    def table(self, numbers: list[int], length: int) -> str:
        filled = tuple(numbers[i % len(numbers)] for i in range(length))
        if filled not in self.tables:
            self.tables[filled] = f"@table{len(self.tables)}"
            contents = struct.pack(f"<{length}Q", *filled).hex()
            print(f'memref.global "private" {self.tables[filled]} : memref<{length}xi64> = dense<"0x{contents}">')
        return self.tables[filled]

    def loaded(self, name: str, element: str, table: str, length: int) -> Iterator[str]:
        bits, memref = f"i{width_of(element)}", f"memref<{length}xi64>"
        yield f"%{name}_table = memref.get_global {table} : {memref}"
        if self.shape == "scalar":
            yield f"%{name}_i64 = memref.load %{name}_table[%i] : {memref}"
        else:
            yield f"%{name}_i64 = vector.load %{name}_table[%i] : {memref}, {self.of('i64')}"
        if bits != "i64":
            yield f"%{name}_{bits} = arith.trunci %{name}_i64 : {self.of('i64')} to {self.of(bits)}"
        yield f"%{name} = arith.bitcast %{name}_{bits} : {self.of(bits)} to {self.of(element)}"

    def hashed(self, result: str) -> Iterator[str]:
        """%next, from %hash and %r. The bits of a NaN are the compiler's choice, so all NaNs count alike."""
        bits, words = f"i{width_of(result)}", self.of("i64")
        yield f"%{bits} = arith.bitcast %r : {self.of(result)} to {self.of(bits)}"
        if bits != "i64":
            yield f"%i64 = arith.extui %{bits} : {self.of(bits)} to {words}"
        if result[0] == "i":
            yield f"%is_nan = {self.constant(0, 'i1')}"
        else:
            yield f"%is_nan = arith.cmpf uno, %r, %r : {self.of(result)}"
        yield f"%mark = {self.constant(0x5851F42D4C957F2D, 'i64')}"
        yield f"%shift = {self.constant(29, 'i64')}"
        yield f"%seen = arith.select %is_nan, %mark, %i64 : {self.of('i1')}, {words}"
        yield f"%sum = arith.addi %hash, %seen : {words}"
        yield f"%high = arith.shrui %sum, %shift : {words}"
        yield f"%mixed = arith.xori %sum, %high : {words}"
        yield f"%next = arith.muli %mixed, %mark : {words}"

    def add(self, op: str, result: str, **operands: tuple[str, list[int]]) -> None:
        """`op` has {0}, {1}, ... for the types of its operands and then of its result."""
        length = -(-max(len(numbers) for _, numbers in operands.values()) // LANES_MULTIPLE) * LANES_MULTIPLE
        tables = {name: self.table(numbers, length) for name, (_, numbers) in operands.items()}
        op = op.format(*(self.of(element) for element, _ in operands.values()), self.of(result))
        name, words = f"@case{len(self.calls)}", self.of("i64")
        self.calls.append(f"func.call {name}() : () -> ()")
        print(f"func.func private {name}() {{")
        print(f"%zero = arith.constant 0 : index\n%length = arith.constant {length} : index")
        print(f"%lanes = arith.constant {1 if self.shape == 'scalar' else self.shape.strip('[]')} : index")
        print(f"%scale = {'vector.vscale' if '[' in self.shape else 'arith.constant 1 : index'}")
        print(f"%step = arith.muli %lanes, %scale : index\n%start = {self.constant(0, 'i64')}")
        print(f"%total = scf.for %i = %zero to %length step %step iter_args(%hash = %start) -> {words} {{")
        for operand, (element, _) in operands.items():
            print(*self.loaded(operand, element, tables[operand], length), sep="\n")
        print(f"%r = {op}", *self.hashed(result), f"scf.yield %next : {words}\n}}", sep="\n")
        print(f'vector.print str "{op}: "\nvector.print %total : {words}\nreturn\n}}')


def add_format(program: Program, format: str) -> None:
    count = 1 << width_of(format)
    patterns = (format, [*range(count)])
    for wide in ("f16", "bf16", "f32", "f64"):
        program.add("arith.extf %a : {0} to {1}", wide, a=patterns)
    singles = ("f32", around_turning_points(format, "f32"))
    for rounding in ROUNDINGS:
        program.add(f"arith.truncf %a {rounding} : {{0}} to {{1}}", format, a=singles)
    program.add("arith.truncf %a : {0} to {1}", format, a=("f64", around_turning_points(format, "f64")))
    program.add("arith.sitofp %a : {0} to {1}", format, a=("i32", [*range(40), 464, 465, 3 << 24, 2**31, 2**32 - 5]))

    firsts = (format, [*range(count)] * (256 // count))
    seconds, thirds = ((format, [(i * i * step + i // 16) % count for i in range(256)]) for step in (7, 13))
    for op in ("arith.negf", "math.absf", "math.sqrt", "math.roundeven"):
        program.add(f"{op} %a : {{0}}", format, a=patterns)
    for op in ("arith.subf", "arith.mulf", "arith.divf", "arith.maxnumf"):
        program.add(f"{op} %a, %b : {{0}}", format, a=firsts, b=seconds)
    program.add("math.fma %a, %b, %c : {0}", format, a=firsts, b=seconds, c=thirds)
    program.add("arith.cmpf ule, %a, %b : {0}", "i1", a=firsts, b=seconds)
    program.add("math.isnormal %a : {0}", "i1", a=patterns)

    scales = (SCALE, [0, 1, 100, 112, 126, 127, 130, 143, 200, 254, 255])
    real_scales = ("f32", [0, 0x3F800000, 0x3FFFFFFF, 0xC0400000, 0x7F800000, 0x3E000001, 0x7FC00000])
    program.add("arith.scaling_extf %a, %b : {0}, {1} to {2}", "f32", a=firsts, b=scales)
    program.add("arith.scaling_extf %a, %b : {0}, {1} to {2}", "f16", a=firsts, b=real_scales)
    program.add("arith.scaling_truncf %a, %b : {0}, {1} to {2}", format, a=singles, b=scales)


def print_program(shape: str, formats: list[str]) -> None:
    program = Program(shape)
    for format in formats:
        add_format(program, format)
    print("func.func @main() {", *program.calls, "return\n}", sep="\n")


if sys.argv[1] == "text":
    print_text()
else:
    print_program(sys.argv[1], sys.argv[2:] or [*BIASES])
