#!/usr/bin/env python3
"""How do kernels of inference engines, written plainly in vector IR, compare with the engines' own code?

The kernels of aarch64/inference are checked and modelled as those of aarch64.py are, each on the core of its CPU line.
On an Arm host the call is also timed. A further comment records what a library takes for the same call:

  // LIBRARY: 413 ggml_vec_dot_q4_0_q8_0 (ggml d99724f2)      its cycles, its function and its commit
"""

import argparse
import os
import statistics
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tools"))
import aarch64_model as model
from aarch64_kernel import DEFAULT_CPU, FOLDER, IS_ARM_HOST, Bench, Kernel
from report import markdown_table, publish
from toolchain import ROOT, Failed, run


@dataclass
class Result:
    kernel: Kernel
    cycles: int
    nanoseconds: int | None = None

    @property
    def library_cycles(self) -> int | None:
        words = self.kernel.header("LIBRARY")
        return int(words[0]) if words else None


def measure(kernel: Kernel, program: Path) -> Result:
    core = model.V2 if kernel.cpu == DEFAULT_CPU else [f"-mcpu={kernel.cpu}"]
    result = Result(kernel, model.cycles(model.trace(program), core))
    if IS_ARM_HOST:
        with suppress(Failed):  # the host may lack an instruction
            result.nanoseconds = int(run(program, "time"))
    return result


def table(results: list[Result]) -> str:
    timed = any(result.nanoseconds for result in results)
    rows = []
    for result in results:
        theirs = result.library_cycles
        owner = result.kernel.header("LIBRARY")[-2].lstrip("(") if theirs else None
        row = [result.kernel.source.stem, result.kernel.cpu, result.cycles, owner, theirs]
        rows.append([*row, theirs and f"{result.cycles / theirs:.2f}", *[result.nanoseconds] * timed])
    return markdown_table(["Kernel", "Core", "vrw", "Library", "Its cycles", "vrw / library"] + ["ns"] * timed, rows)


def mean(results: list[Result]) -> str:
    ratios = [result.cycles / result.library_cycles for result in results if result.library_cycles]
    return f"{statistics.geometric_mean(ratios):.2f} of the libraries' cycles" if ratios else "unknown"


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--only", default="", metavar="TEXT", help="only the kernels whose name holds TEXT")
    which.add_argument("--publish", action="store_true", help="write the figures into the README and the manual")
    parser.add_argument("--check", action="store_true", help="only check that our code is right")
    return parser.parse_args()


def main() -> int:
    options = read_options()
    kernels = [Kernel(path) for path in sorted(FOLDER.glob("inference/*.mlir")) if options.only in path.stem]
    results: list[Result] = []
    wrong: list[str] = []

    def try_kernel(kernel: Kernel) -> None:
        try:
            program = bench.ours(kernel)
            if not options.check:
                results.append(measure(kernel, program))
        except Failed as failure:
            wrong.append(f"{kernel.source.stem}: {failure}")

    workers = 1 if IS_ARM_HOST else os.cpu_count()  # timings want a quiet machine
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(workers) as pool:
        bench = Bench(Path(scratch))
        list(pool.map(try_kernel, kernels))
    if results:
        results.sort(key=lambda result: result.kernel.source)
        figures = f"{table(results)}\n\nThe geometric mean is {mean(results)}."
        print(f"Cycles of one call on llvm-mca's model of each core. They are a model's, not timings.\n\n{figures}")
        if options.publish and not wrong:
            publish(ROOT / "docs" / "performance.md", "inference", f"\n\n{figures}\n\n")
            publish(ROOT / "README.md", "inference", mean(results))
    print(*sorted(wrong), f"{len(kernels) - len(wrong)} of {len(kernels)} kernels are right", sep="\n")
    return 1 if wrong or not kernels else 0


if __name__ == "__main__":
    sys.exit(main())
