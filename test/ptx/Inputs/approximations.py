"""Writes a program that prints each math op whose approximation is off by more than 0.001 of the value, plus 1e-6."""

import math
import operator
import struct
from collections.abc import Callable
from itertools import product

POINTS = [0.0, -0.0, 1e-20, 1e-4, -0.1, 0.13, 0.3, -0.999, 1.0, -1.0, 1.001, 2.5, -3.0, 40.0, math.nan]
FAR = [1e10, -1e30, math.inf, -math.inf]
FUNCTIONS: dict[str, Callable[..., float]] = {
    **{
        name: getattr(math, name) for name in "acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp2".split()
    },
    **{name: getattr(math, name) for name in "expm1 log log10 log1p log2 sin sinh tan tanh atan2".split()},
    "powf": math.pow,
    "divf": operator.truediv,
}


def samples(name: str, type: str) -> list[tuple[float, ...]]:
    """Operands and their result, wherever Python gives one."""
    points = POINTS + FAR * (name not in ("sin", "cos", "tan", "powf")) + [600.0] * (type == "f64" and "exp" in name)
    points = [struct.unpack("f", struct.pack("f", x))[0] for x in points]
    found = []
    is_binary = name in ("atan2", "powf", "divf")
    for operands in product(points, [0.0, 1.0, -2.0, 3.0, 0.5]) if is_binary else zip(points):
        try:
            result = FUNCTIONS[name](*operands)
        except (ValueError, OverflowError, ZeroDivisionError):
            continue
        if type == "f64" or not 1e38 < abs(result) < math.inf:
            found.append((*operands, result))
    return found


print("func.func @main() {")
for name, (type, code) in product(FUNCTIONS, (("f32", "f"), ("f64", "d"))):
    columns = list(zip(*samples(name, type)))
    v, vector, flags = f"%{name}_{type}_", f"vector<{len(columns[0])}x{type}>", f"vector<{len(columns[0])}xi1>"
    columns.append(tuple(1e-3 * abs(x) + 1e-6 if math.isfinite(x) else 0 for x in columns[-1]))
    *operands, right, allowed = (f"{v}{i}" for i in range(len(columns)))
    for i, column in enumerate(columns):
        print(f'{v}{i} = arith.constant dense<"0x{struct.pack(f"{len(column)}{code}", *column).hex()}"> : {vector}')
    print(f"""
      {v}found = {"arith" if name == "divf" else "math"}.{name} {", ".join(operands)} fastmath<afn> : {vector}
      {v}error = arith.subf {v}found, {right} : {vector}
      {v}size = math.absf {v}error : {vector}
      {v}is_off = arith.cmpf ogt, {v}size, {allowed} : {vector}
      {v}is_nan = math.isnan {v}found : {vector}
      {v}needs_nan = math.isnan {right} : {vector}
      {v}differs = arith.xori {v}is_nan, {v}needs_nan : {flags}
      {v}wrong = arith.ori {v}is_off, {v}differs : {flags}
      {v}any = vector.reduction <or>, {v}wrong : {flags} into i1
      scf.if {v}any {{
        vector.print str "{name} of {type}: "
        vector.print {v}wrong : {flags}
      }}""")
print('vector.print str "done\\0A"\nreturn\n}')
