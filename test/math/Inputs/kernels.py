"""Reads the manual's table of bounds. Prints a kernel for each function, format and shape, or the table for bounds.c.

kernels.py MANUAL mlir|c
"""

import re
import sys
from itertools import product
from pathlib import Path

LENGTH = 256
SHAPES = {"scalar": "{}", "fixed": "vector<8x{}>", "scalable": "vector<[4]x{}>"}


def kernel(function: str, element: str, shape: str) -> str:
    memref, value = f"memref<{LENGTH}x{element}>", SHAPES[shape].format(element)
    dialect, types = ("memref", memref) if shape == "scalar" else ("vector", f"{memref}, {value}")
    lanes = {"scalar": 1, "fixed": 8, "scalable": 4}[shape]
    scale = "vector.vscale" if shape == "scalable" else "arith.constant 1 : index"
    return f"""
func.func @{function}_{element}_{shape}(%xs: {memref}, %ys: {memref}, %results: {memref}) {{
  %zero = arith.constant 0 : index
  %length = arith.constant {LENGTH} : index
  %lanes = arith.constant {lanes} : index
  %scale = {scale}
  %step = arith.muli %lanes, %scale : index
  scf.for %i = %zero to %length step %step {{
    %x = {dialect}.load %xs[%i] : {types}
    %y = {dialect}.load %ys[%i] : {types}
    %result = math.{function} {"%x, %y" if function in ("powf", "atan2") else "%x"} fastmath<afn> : {value}
    {dialect}.store %result, %results[%i] : {types}
  }}
  return
}}"""


rows = re.findall(r"^\| `(\w+)` \| ([\d.]+) \|(.*)\|$", Path(sys.argv[1]).read_text(), re.MULTILINE)
for name, ulps, notes in rows:
    if sys.argv[2] == "c":
        print(f"FUNCTION({name}, {ulps}, {int('may be 0' in notes)}, {int('never above 1' in notes)})")
    else:
        print(*(kernel(name, *form) for form in product(("f32", "f16", "bf16"), SHAPES)))
