"""loop_costs.py CPU,... FILE...: the cycles that --remarks gives each innermost loop are within 15% of llvm-mca's."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

TRIPS = 150


def innermost_loops(assembly: str) -> Iterator[str]:
    lines = [line.strip() for line in assembly.splitlines() if not line.startswith("\t.")]
    last_end = 0
    for end, line in enumerate(lines):
        target = re.fullmatch(r"(b|b\.\w+|[ct]bn?z .*) (\.L\d+_\d+)", line)
        if target and f"{target[2]}:" in lines[:end]:
            start = lines.index(f"{target[2]}:")
            if start >= last_end:
                yield "\n".join(lines[start : end + 1])
            last_end = end


def modelled(loop: str, cpu: str) -> float:
    # LLVM's models of these two issue fewer instructions in a cycle than the cores do.
    width = {"neoverse-v2": ["-dispatch=8"], "neoverse-n1": ["-dispatch=8"]}.get(cpu, [])
    command = ["llvm-mca", "-mtriple=aarch64", f"-mcpu={cpu}", *width, f"-iterations={TRIPS}", "-all-views=false"]
    done = subprocess.run([*command, "-summary-view"], input=loop, text=True, capture_output=True, check=True)
    return int(re.findall(r"Total Cycles: +(\d+)", done.stdout)[0]) / TRIPS


misses = compared = 0
for cpu in sys.argv[1].split(","):
    for file in map(Path, sys.argv[2:]):
        flags = re.findall(r"--enable-arm-\w+", file.read_text())
        command = ["vrw-opt", str(file), "--emit=aarch64", f"--mcpu={cpu}", "--remarks", *flags]
        done = subprocess.run(command, text=True, capture_output=True, check=True)
        if "warning" in done.stderr:
            continue  # the CPU lacks what the kernel needs
        remarks = re.findall(r"a trip takes ([\d.]+) cycles(.*)", done.stderr)
        for (ours, rest), loop in zip(remarks, innermost_loops(done.stdout), strict=True):
            if "counted" in rest:
                continue
            theirs = modelled(loop, cpu)
            compared += 1
            if abs(float(ours) - theirs) > 0.15 * theirs:
                misses += 1
                print(f"{file.stem} on {cpu}: {ours} cycles, and {theirs:.1f} by llvm-mca{rest}")
print(f"{compared - misses} of {compared} loops are within 15%")
sys.exit(bool(misses) or not compared)
