#!/usr/bin/env python3
"""How near are the AArch64 kernels to the machine's limit, beside LLVM 22's?

Each kernel is compiled, linked with its reference, and checked under QEMU on seeded inputs. Then llvm-mca models every
instruction that one call executes. On an Arm host the call is also timed.

A kernel is two files in aarch64/kernels. NAME.c makes the arguments and works out the results, as aarch64/harness.h
describes. NAME.mlir defines @kernel, and has these comments:

  // NEEDS: vector=128*16 load=128*8+16   the 128-bit instructions that no code can avoid, which give the limit;
                                          the kinds are vector, shift, convert, load and store
  // FLAGS: --enable-arm-i8mm             for vrw-opt, if any
  // CPU: neoverse-n1                     to compile for and to check on, if not neoverse-v2
  // LLVM: before=@unit_dims              the best tuning found for LLVM, if any: see llvm.py, and --tune

Where the limit cannot be reached, aarch64/intrinsics/NAME.c shows what a careful hand does, and is measured too.

LLVM's cycles change only with a kernel's source, so they are kept in aarch64/llvm-cycles.json.
"""

import argparse
import os
import statistics
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tools"))
import aarch64_llvm
from aarch64_kernel import FOLDER, IS_ARM_HOST, Bench, Cost, Kernel, measure
from report import bar_chart, markdown_table, publish
from toolchain import ROOT, Failed

Result = tuple[Kernel, Cost, Cost | None]  # with our cost, and LLVM's


def table(results: list[Result]) -> str:
    heading = ["Kernel", "Limit", "vrw", "LLVM 22", "vrw / limit", "LLVM / limit", "vrw, N2", "LLVM, N2"]
    timed = any(ours.nanoseconds for _, ours, _ in results)
    rows = []
    for kernel, ours, theirs in results:
        row = [kernel.source.stem, round(kernel.limit), ours.v2, theirs and theirs.v2]
        row += [cost and f"{cost.v2 / kernel.limit:.2f}" for cost in (ours, theirs)]
        row += [ours.n2, theirs and theirs.n2]
        rows.append(row + [ours.nanoseconds, theirs and theirs.nanoseconds] * timed)
    return markdown_table(heading + ["vrw, ns here", "LLVM, ns here"] * timed, rows)


def means(results: list[Result]) -> str:
    to_limit = statistics.geometric_mean(ours.v2 / kernel.limit for kernel, ours, _ in results)
    text = f"{to_limit:.2f} times the machine's limit"
    if to_llvm := [ours.v2 / theirs.v2 for _, ours, theirs in results if theirs]:
        text += f", and {statistics.geometric_mean(to_llvm):.2f} of LLVM's cycles"
    return text


def chart(results: list[Result]) -> str:
    title = "Cycles as a multiple of the limit, on a model of the Neoverse V2 (shorter is better)"
    bars = {
        kernel.source.stem: [ours.v2 / kernel.limit, theirs.v2 / kernel.limit if theirs else None]
        for kernel, ours, theirs in results
    }
    return bar_chart(title, ["vrw", "LLVM 22"], dict(bars))


def report(results: list[Result], notes: list[str], publishes: bool) -> None:
    figures = "\n\n".join([table(results), " ".join([f"The geometric mean is {means(results)}.", *notes])])
    print("Cycles of one call on llvm-mca's models of the Neoverse V2 and N2. They are a model's, not timings.\n")
    print(figures)
    if publishes:
        publish(ROOT / "docs" / "performance.md", "aarch64", f"\n\n{figures}\n\n")
        publish(ROOT / "README.md", "aarch64", means(results))
        (ROOT / "docs" / "aarch64-kernels.svg").write_text(chart(results))


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--only", default="", metavar="TEXT", help="only the kernels whose name holds TEXT")
    which.add_argument("--publish", action="store_true", help="write the figures into the README and the manual")
    parser.add_argument("--check", action="store_true", help="only check that our code is right")
    parser.add_argument("--llvm", action="store_true", help="measure LLVM again, as is always done on an Arm host")
    parser.add_argument("--tune", action="store_true", help="look for a better tuning of LLVM, and save it")
    parser.add_argument("--traces", type=Path, metavar="DIR", help="keep our traces there, ready for llvm-mca")
    return parser.parse_args()


def main() -> int:
    options = read_options()
    kernels = [Kernel(path) for path in sorted(FOLDER.glob("kernels/*.mlir")) if options.only in path.stem]
    if options.traces:
        options.traces.mkdir(parents=True, exist_ok=True)
    results: list[Result] = []
    wrong: list[str] = []
    notes: list[str] = []
    record = aarch64_llvm.Record()

    def try_kernel(kernel: Kernel) -> None:
        try:
            program = bench.ours(kernel)
            if options.check:
                return
            if options.tune:
                aarch64_llvm.tune(bench, kernel)
            ours = measure(program, options.traces and options.traces / f"{kernel.source.stem}.s")
            results.append((kernel, ours, record.cost(bench, kernel, afresh=options.llvm or IS_ARM_HOST)))
            if hand := bench.by_hand(kernel):
                notes.append(f"`{kernel.source.stem}` in intrinsics takes {hand.v2} cycles.")
        except Failed as failure:
            wrong.append(f"{kernel.source.stem}: {failure}")

    workers = 1 if IS_ARM_HOST else len(os.sched_getaffinity(0))  # timings want a quiet machine
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(workers) as pool:
        bench = Bench(Path(scratch))
        list(pool.map(try_kernel, kernels))
    if results:
        record.save()
        report(sorted(results, key=lambda result: result[0].source), sorted(notes), options.publish and not wrong)
    print(*sorted(wrong), f"{len(kernels) - len(wrong)} of {len(kernels)} kernels are right", sep="\n")
    return 1 if wrong or not kernels else 0


if __name__ == "__main__":
    sys.exit(main())
