#!/usr/bin/env python3
"""What does vrw make of IR that no hand has tidied, beside LLVM 22?

Layers of neural networks are drawn in linalg, with their types, sizes and schedules. mlir-opt tiles, vectorizes and
bufferizes them, and both compilers take the same vector IR. Answers are compared under QEMU with those of the linalg as
scalar loops: at further sizes if they are dynamic, at three vector lengths if vectors are scalable, and with every
buffer against an unmapped page. Cycles are modelled as in aarch64.py.

LLVM gets the best of several pipelines for each case. That search takes minutes, so its cycles for the first seed are
kept in layer_cases/llvm-cycles.json.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tools"))
from layer_cases.trial import HERE, Trial, build_runtime, cycles, vectorized
from report import markdown_table, publish
from toolchain import ROOT, Failed

RECORD = HERE / "llvm-cycles.json"
RECORDED_SEED = 1
NOISE = 1.05  # a case is lost if it takes more than this times LLVM's cycles


@dataclass
class Result:
    name: str
    kind: str
    ours: int
    theirs: int | None  # None if LLVM has no correct code


def ratios(results: list[Result]) -> list[float]:
    return [result.ours / result.theirs for result in results if result.theirs]


def mean(results: list[Result]) -> str:
    return f"{statistics.geometric_mean(ratios(results)):.2f}"


def figures(results: list[Result]) -> str:
    rows = []
    for kind in sorted({result.kind for result in results if result.theirs}):
        group = [result for result in results if result.kind == kind and result.theirs]
        rows.append([kind, len(group), mean(group), f"{max(ratios(group)):.2f}"])
    lost = [f"`{r.name}` ({r.ours} cycles for {r.theirs})" for r in results if r.theirs and r.ours > NOISE * r.theirs]
    sentences = [
        f"The geometric mean is {mean(results)} of LLVM's cycles.",
        f"LLVM has no correct code for {sum(not result.theirs for result in results)} more.",
        f"vrw loses by more than 5% on {', '.join(lost) or 'none'}.",
    ]
    return markdown_table(["Layer", "Cases", "vrw / LLVM", "Worst"], rows) + "\n\n" + "\n".join(sentences)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=RECORDED_SEED)
    parser.add_argument("--count", type=int, default=60, help="how many layers to draw")
    parser.add_argument("--check", action="store_true", help="only check that our code is right")
    parser.add_argument("--llvm", action="store_true", help="measure LLVM again")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the IR and assembly of case N in DIR/N")
    parser.add_argument("--publish", action="store_true", help="write the figures into the README and the manual")
    return parser.parse_args()


def main() -> int:
    options = read_options()
    record = json.loads(RECORD.read_text())
    results: list[Result] = []
    wrong: list[str] = []

    def llvm_cycles(trial: Trial) -> int | None:
        name, checksum = trial.case.name, zlib.crc32(trial.vector.encode())
        if options.llvm or record.get(name, {}).get("source") != checksum:
            record[name] = {"source": checksum, "v2": trial.llvm_cycles()}
        return record[name]["v2"]

    def try_case(number: int) -> None:
        trial = vectorized(options.seed, number, (options.keep or Path(scratch)).resolve(), runtime)
        try:
            program = trial.ours()
            if not options.check:
                ours = cycles(trial.trace(program))
                results.append(Result(trial.case.name, trial.case.kind, ours, llvm_cycles(trial)))
        except Failed as failure:
            wrong.append(f"{trial.case.name}: {failure}")

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        runtime = build_runtime(Path(scratch))
        list(pool.map(try_case, range(options.count)))
    results.sort(key=lambda result: result.name)
    if ratios(results):
        print("Cycles of one call on llvm-mca's model of the Neoverse V2. They are a model's, not timings.\n")
        print(figures(results))
    if results and options.seed == RECORDED_SEED:
        lines = [f' "{name}": {json.dumps(kept)}' for name, kept in sorted(record.items())]
        RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    if options.publish and not wrong:
        publish(ROOT / "docs" / "performance.md", "layers", f"\n\n{figures(results)}\n\n")
        publish(ROOT / "README.md", "layers", f"{mean(results)} of LLVM's cycles")
    print(*sorted(wrong), f"{options.count - len(wrong)} of {options.count} layers are right", sep="\n")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
