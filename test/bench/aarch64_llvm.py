"""LLVM 22's side of the AArch64 benchmark: its best cost for a kernel, the record of those, and their tuning."""

import json
import re
import zlib
from dataclasses import asdict, replace

import llvm
from aarch64_kernel import FOLDER, LLVM_ARCH, Bench, Cost, Kernel, measure
from toolchain import Failed, run

RECORD = FOLDER / "llvm-cycles.json"

# What an expert tries, each on top of the best so far. The first of a pair is a field of llvm.Tuning.
MOVES = [
    ("before", "@fold_extension,@contract_outerproduct"),
    ("before", "@contract_outerproduct"),
    ("before", "test-vector-transfer-flatten-patterns"),
    ("passes", "function(scalarizer<min-bits=128>),default<O3>"),
    ("after", "@shuffle_1d"),
    ("after", "canonicalize,convert-vector-to-scf=full-unroll,test-vector-linearize"),
    ("after", "@outerproduct,canonicalize,@sink"),
    ("llvm", "unroll-runtime,unroll-count=4"),
]
LEAST_GAIN = 0.02


class Trials:
    """The cost of LLVM's code for one kernel, under any tuning. None if LLVM fails, or its code is wrong."""

    def __init__(self, bench: Bench, kernel: Kernel) -> None:
        self.bench, self.kernel = bench, kernel
        self.outputs: dict[tuple[str, ...], str] = {}  # many tunings change nothing in some stage

    def assembly(self, flags: list[str], tuning: llvm.Tuning) -> str:
        text = ""
        for stage in llvm.to_aarch64(self.kernel.source, flags, self.kernel.cpu, tuning):
            key = (text, *stage)
            if key not in self.outputs:
                self.outputs[key] = run(*stage, *(["-S"] if stage[0].endswith("/opt") else []), stdin=text, seconds=60)
            text = self.outputs[key]
        return text

    def cost(self, flags: list[str], tuning: llvm.Tuning) -> Cost | None:
        try:
            return measure(self.bench.checked_program(self.kernel, LLVM_ARCH + self.assembly(flags, tuning)))
        except Failed:
            return None


def best_cost(bench: Bench, kernel: Kernel) -> Cost | None:
    """The better of plain and tuned; if both are wrong, LLVM without MMLA."""
    trials, flags, tuning = Trials(bench, kernel), kernel.header("FLAGS"), kernel.settings("LLVM")
    costs = [trials.cost(flags, llvm.Tuning()), trials.cost(flags, llvm.Tuning(**tuning)) if tuning else None]
    best = min(filter(None, costs), key=lambda cost: cost.v2, default=None)
    return best or trials.cost([], llvm.Tuning(before="@contract_outerproduct"))


def tune(bench: Bench, kernel: Kernel) -> None:
    """Keeps each move that gains, and writes the result into the kernel's source."""
    trials, flags = Trials(bench, kernel), kernel.header("FLAGS")
    best = start = llvm.Tuning(**kernel.settings("LLVM"))
    best_so_far = trials.cost(flags, best)
    for field, addition in MOVES:
        if addition in getattr(best, field):
            continue
        tuning = replace(best, **{field: f"{getattr(best, field)},{addition}".lstrip(",")})
        try:
            if best_so_far and trials.assembly(flags, tuning) == trials.assembly(flags, best):
                continue
        except Failed:
            continue
        cost = trials.cost(flags, tuning)
        if cost and (not best_so_far or cost.v2 < (1 - LEAST_GAIN) * best_so_far.v2):
            best, best_so_far = tuning, cost
    if best != start:
        save_tuning(kernel, best)


def save_tuning(kernel: Kernel, tuning: llvm.Tuning) -> None:
    plain = asdict(llvm.Tuning())
    lines = "".join(f"// LLVM: {field}={value}\n" for field, value in asdict(tuning).items() if value != plain[field])
    text = re.sub(r"^// LLVM:.*\n", "", kernel.source.read_text(), flags=re.MULTILINE)
    kernel.source.write_text(re.sub(r"^// NEEDS:.*\n", lambda needs: needs[0] + lines, text, flags=re.MULTILINE))


class Record:
    """LLVM's cycles on the V2 and the N2, with a checksum of the source that they are for."""

    def __init__(self) -> None:
        self.kernels = json.loads(RECORD.read_text())

    def cost(self, bench: Bench, kernel: Kernel, afresh: bool) -> Cost | None:
        name, checksum = kernel.source.stem, zlib.crc32(kernel.source.read_bytes())
        kept = self.kernels.get(name)
        if kept and kept["source"] == checksum and not afresh:
            return Cost(kept["v2"], kept["n2"])
        cost = best_cost(bench, kernel)
        if cost:
            self.kernels[name] = {"source": checksum, "v2": cost.v2, "n2": cost.n2}
        return cost

    def save(self) -> None:
        lines = [f' "{name}": {json.dumps(figures)}' for name, figures in sorted(self.kernels.items())]
        RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")
