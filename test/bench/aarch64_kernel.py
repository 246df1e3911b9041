"""One kernel of the AArch64 benchmark: what its source says, and how its code is checked and measured."""

import math
import platform
import re
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import aarch64_model as model
from toolchain import LLVM, VRW_OPT, Failed, link_aarch64, qemu, run

FOLDER = Path(__file__).resolve().parent / "aarch64"
DEFAULT_CPU = "neoverse-v2"
ROUNDS_AT_VSCALE = {1: 8, 2: 8, 4: 8, 16: 1}
# Where code for a CPU is checked, if not on one that has everything. QEMU lacks the A55, whose features are the N1's.
QEMU_CPUS = {"cortex-a53": "cortex-a53", "cortex-a55": "neoverse-n1", "neoverse-n1": "neoverse-n1"}
IS_ARM_HOST = platform.machine() == "aarch64"
LLVM_ARCH = "\t.arch armv8.6-a+sve2+i8mm+bf16+fp16+sha3\n"


@dataclass
class Kernel:
    source: Path

    def header(self, key: str) -> list[str]:
        return " ".join(re.findall(rf"^// {key}:(.*)$", self.source.read_text(), re.MULTILINE)).split()

    def settings(self, key: str) -> dict[str, str]:
        return dict(word.split("=", 1) for word in self.header(key))

    @property
    def cpu(self) -> str:
        return "".join(self.header("CPU")) or DEFAULT_CPU

    @property
    def limit(self) -> float:
        def count(sum_of_products: str) -> int:
            return sum(math.prod(map(int, term.split("*"))) for term in sum_of_products.split("+"))

        return model.limit(**{kind: count(text) for kind, text in self.settings("NEEDS").items()})


@dataclass
class Cost:
    v2: int
    n2: int | None = None  # None if the N2 lacks an instruction
    nanoseconds: int | None = None


class Bench:
    """A scratch folder with the harness in it."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.harness = [scratch / "harness.o", scratch / "call.o"]
        for source, target in zip(("harness.c", "call.S"), self.harness):
            run("aarch64-linux-gnu-gcc", "-O1", "-c", FOLDER / source, "-o", target)

    def checked_program(self, kernel: Kernel, assembly: str) -> Path:
        """The order of the objects lets the trace skip the harness."""
        program = Path(tempfile.mkdtemp(dir=self.scratch), "program")
        program.with_suffix(".s").write_text(assembly)
        link_aarch64(program, kernel.source.with_suffix(".c"), *self.harness, program.with_suffix(".s"))
        for vscale in ROUNDS_AT_VSCALE if re.search(r"\b[zp]\d+\b", assembly) else [1]:
            qemu(program, "check", ROUNDS_AT_VSCALE[vscale], vscale=vscale, cpu=QEMU_CPUS.get(kernel.cpu, "max"))
        return program

    def ours(self, kernel: Kernel) -> Path:
        assembly = run(VRW_OPT, kernel.source, "--emit=aarch64", f"--mcpu={kernel.cpu}", *kernel.header("FLAGS"))
        return self.checked_program(kernel, assembly)

    def by_hand(self, kernel: Kernel) -> Cost | None:
        source = FOLDER / "intrinsics" / f"{kernel.source.stem}.c"
        if not source.exists():
            return None
        flags = ["--target=aarch64-linux-gnu", f"-mcpu={kernel.cpu}", "-O2", "-ffreestanding", "-fno-addrsig"]
        assembly = run(LLVM / "clang", *flags, "-ffp-contract=off", "-S", source, "-o", "-")
        return measure(self.checked_program(kernel, LLVM_ARCH + assembly))


def measure(program: Path, keep_trace: Path | None = None) -> Cost:
    instructions = model.trace(program)
    if keep_trace:
        keep_trace.write_text("\n".join(instructions) + "\n")
    cost = Cost(model.cycles(instructions, model.V2))
    with suppress(Failed):
        cost.n2 = model.cycles(instructions, model.N2)
    if IS_ARM_HOST:
        with suppress(Failed):  # the host may lack an instruction
            cost.nanoseconds = int(run(program, "time"))
    return cost
