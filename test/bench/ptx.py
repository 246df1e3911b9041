#!/usr/bin/env python3
"""How cheap is the PTX for the kernels in ptx/kernels and ptx/blocks, beside LLVM 22's? And with a GPU, how fast?

Each kernel must give the answer of ptx_cases.py or ptx_block_cases.py in the simulator. One of ptx/kernels, whose
threads work alone, must convert no integer by instruction. Its cost is a count, not a timing: the machine instructions
of one thread or warp after ptxas, with conversions and reciprocals counted 4 times for their lower throughput. A
kernel's `// BUDGET:` comment is the most that it may cost on sm_80.
"""

import argparse
import re
import statistics
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from random import Random

sys.path.append(str(Path(__file__).resolve().parents[1] / "tools"))
import llvm
import ptx_block_cases
import ptx_cases
from ptx_cost import TARGETS, Code
from ptx_launch import Launch
from ptxsim import Counts
from report import print_table
from toolchain import VRW_OPT, Failed, run

SOURCES = Path(__file__).resolve().parent / "ptx"
REWRITES = ["--lower-vector-transpose", "--bubble-vector-bitcast", "--llvm-optimize-for-nvvm-target"]
INT_TO_FLOAT = re.compile(r"cvt\.\S*f\d+\.[su]\d+")
MEBIBYTES = (16, 256)  # of all arrays together: within the L2 cache of an A100 or H100, and far beyond it
REPEATS = 50


class Kernel(ABC):
    def __init__(self, source: Path, llvm_folder: Path | None) -> None:
        self.source, self.name, self.llvm_folder = source, source.stem, llvm_folder
        self.simulated: dict[str, Counts] = {}

    @abstractmethod
    def launch(self) -> Launch: ...

    @abstractmethod
    def timed_launches(self) -> list[Launch]: ...

    @abstractmethod
    def cost(self, code: Code, counts: Counts) -> int: ...

    def ours(self, target: str, *flags: str) -> str:
        return run(VRW_OPT, self.source, *flags, "--emit=ptx", f"--mcpu={target}")

    def llvms(self, target: str) -> str:
        kept = self.llvm_folder and self.llvm_folder / f"{self.name}.{target}.ptx"
        if kept and kept.exists():
            return kept.read_text()
        text = ""
        for command in llvm.to_ptx(self.source, target):
            text = run(*command, stdin=text)
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_text(text)
        return text

    def checked_cost(self, ptx: str, target: str) -> int:
        body = ptx.partition(".address_size")[2]
        if body not in self.simulated:
            self.simulated[body] = self.launch().simulate(ptx)
        return self.cost(Code(ptx, self.name, target), self.simulated[body])

    def check(self) -> None:
        budget = int(re.findall(r"// BUDGET: (\d+)", self.source.read_text())[0])
        for ptx, when in {self.ours("sm_80", *REWRITES): " after the rewrites", self.ours("sm_80"): ""}.items():
            if (found := self.checked_cost(ptx, "sm_80")) > budget:
                raise Failed(f"{self.name} costs {found}{when}, and its budget is {budget}")
        self.checked_cost(self.ours("sm_90"), "sm_90")

    def costs(self) -> list[float]:
        return [self.checked_cost(ptx, target) for target in TARGETS for ptx in (self.ours(target), self.llvms(target))]

    def times(self, target: str) -> tuple[str, list[float]]:
        """The GPU's name, and microseconds."""
        figures: list[float] = []
        for launch in self.timed_launches():
            gpu, *times = launch.on_gpu([self.ours(target), self.llvms(target)], REPEATS)
            figures += map(float, times)
        return gpu, figures


class ThreadKernel(Kernel):
    def launch(self, copies: int = 1) -> Launch:
        case: ptx_cases.Case = getattr(ptx_cases, self.name)(Random(self.name))
        return case.launch(self.name, copies)

    def timed_launches(self) -> list[Launch]:
        twice, once = (sum(len(a.before) for a in self.launch(copies).buffers.values()) for copies in (2, 1))
        return [self.launch((size << 20) // (twice - once) // 8 * 8) for size in MEBIBYTES]

    def cost(self, code: Code, counts: Counts) -> int:
        return code.thread_cost(counts.most_repeats)

    def ours(self, target: str, *flags: str) -> str:
        ptx = super().ours(target, *flags)
        if found := INT_TO_FLOAT.search(ptx):
            raise Failed(f"{self.name} has a {found[0]}")
        return ptx


class BlockKernel(Kernel):
    def launch(self) -> Launch:
        case: ptx_block_cases.BlockCase = getattr(ptx_block_cases, self.name)(Random(self.name))
        return case.launch(self.name)

    def timed_launches(self) -> list[Launch]:
        return [self.launch()]

    def cost(self, code: Code, counts: Counts) -> int:
        return code.warp_cost({line: count / counts.warps for line, count in counts.issues.items()})


# By folder: the kind of kernel, what its cost is of, and its timed launches.
SUITES: dict[str, tuple[Callable[[Path, Path | None], Kernel], str, list[str]]] = {
    "kernels": (ThreadKernel, "thread", [f"{size} MiB" for size in MEBIBYTES]),
    "blocks": (BlockKernel, "warp", ["the simulator's launch"]),
}


def report(groups: list[str], rows: dict[str, list[float]], digits: int) -> None:
    """Each group is a pair of figures: ours and LLVM's."""
    heading = ["Kernel", *(word for group in groups for word in (f"{group}: vrw", "LLVM", "ratio"))]
    table = [[f"`{name}`"] for name in rows] + [["geometric mean"]]
    for at in range(0, 2 * len(groups), 2):
        pairs = [figures[at : at + 2] for figures in rows.values()]
        for line, (ours, theirs) in zip(table, pairs):
            line += [f"{ours:.{digits}f}", f"{theirs:.{digits}f}", f"{theirs / ours:.2f}"]
        table[-1] += ["", "", f"{statistics.geometric_mean(theirs / ours for ours, theirs in pairs):.2f}"]
    print_table(heading, table)


def measure(kernels: list[Kernel], unit: str, launches: list[str], gpu: str | None) -> None:
    print(f"\nCost of one {unit}, in machine instructions (a count, not a timing):\n")
    report(list(TARGETS), {kernel.name: kernel.costs() for kernel in kernels}, digits=0)
    if gpu:
        gpus, times = zip(*(kernel.times(gpu) for kernel in kernels))
        print(f"\nMicroseconds for one launch on an {gpus[0]}:\n")
        report(launches, dict(zip((kernel.name for kernel in kernels), times)), digits=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", default="", metavar="TEXT", help="the kernels whose FOLDER/NAME has this in it")
    parser.add_argument("--check", action="store_true", help="check results and budgets, without LLVM, and stop")
    parser.add_argument("--gpu", metavar="sm_NN", help="also check and time both on a GPU, with build/bin/ptx-launch")
    parser.add_argument("--llvm-ptx", type=Path, metavar="DIR", help="keeps LLVM's PTX, for a machine without LLVM")
    options = parser.parse_args()
    paths = [path for path in sorted(SOURCES.glob("*/*.mlir")) if options.only in f"{path.parent.name}/{path.stem}"]
    if not paths:
        raise Failed(f"no kernel's name has '{options.only}' in it")
    for folder, (kind, unit, launches) in SUITES.items():
        kernels = [kind(path, options.llvm_ptx) for path in paths if path.parent.name == folder]
        if options.check:
            for kernel in kernels:
                kernel.check()
        elif kernels:
            measure(kernels, unit, launches, options.gpu)
    if options.check:
        print(f"{len(paths)} kernels are right and within their budgets")


if __name__ == "__main__":
    try:
        main()
    except Failed as failure:
        sys.exit(str(failure))
