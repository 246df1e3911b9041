"""LLVM 22's own pipeline for the work that vrw-opt's flags ask for: the baseline of the benchmarks."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from toolchain import LLVM

PATTERNS = Path(__file__).with_name("llvm_patterns.mlir")

# A step is a pass of mlir-opt, or @NAME for a set of patterns in PATTERNS.
STEPS_FOR_FLAG = {
    "--enable-arm-i8mm": ["@i8mm"],
    "--enable-arm-bf16": ["@bf16"],
    "--enable-arm-sve": [],
    "--lower-vector-transpose": ["@shuffle_1d"],
    "--bubble-vector-bitcast": ["test-vector-to-vector-lowering"],
    "--canonicalize": ["canonicalize"],
    "--cse": ["cse"],
}
TO_LLVM_DIALECT = [
    "lower-vector-multi-reduction",
    "lower-vector-mask",
    "convert-vector-to-scf=full-unroll",
    "arm-sve-legalize-vector-storage",
    "canonicalize",
    "cse",
    "loop-invariant-code-motion",
    "convert-vector-to-llvm=enable-arm-neon enable-arm-sve",
    "expand-strided-metadata",
    "lower-affine",
    "convert-scf-to-cf",
    "convert-to-llvm",
    "reconcile-unrealized-casts",
]

Pipeline = list[list[str]]


@dataclass
class Tuning:
    """What an expert would add. Each is a list with commas."""

    before: str = ""  # steps ahead of the rewrites
    after: str = ""  # and behind them
    llvm: str = ""  # flags of opt and llc, without their dash
    passes: str = "default<O3>"  # opt's pipeline


def _items(text: str) -> list[str]:
    return [item for item in text.split(",") if item]


def _mlir_opt(source: Path, steps: list[str]) -> list[str]:
    passes = [f"--transform-interpreter=entry-point={step[1:]}" if step[0] == "@" else f"--{step}" for step in steps]
    if any(step[0] == "@" for step in steps):
        passes.insert(0, f"--transform-preload-library=transform-library-paths={PATTERNS}")
    return [str(LLVM / "mlir-opt"), str(source), *passes]


def _steps(flags: Sequence[str]) -> list[str]:
    return [step for flag in flags for step in STEPS_FOR_FLAG[flag]]


def rewriting(source: Path, flags: Sequence[str]) -> Pipeline:
    return [_mlir_opt(source, _steps(flags))]


def to_aarch64(source: Path, flags: Sequence[str], cpu: str, tuning: Tuning) -> Pipeline:
    features = ",".join(f"+{name}" for name in ("i8mm", "bf16", "sve") if f"--enable-arm-{name}" in flags)
    target = ["-mtriple=aarch64-linux-gnu", f"-mcpu={cpu}", f"-mattr={features}"]
    target += [f"-{flag}" for flag in _items(tuning.llvm)]
    return [
        _mlir_opt(source, _items(tuning.before) + _steps(flags) + _items(tuning.after) + TO_LLVM_DIALECT),
        [str(LLVM / "mlir-translate"), "--mlir-to-llvmir"],
        [str(LLVM / "opt"), f"-passes={tuning.passes}", *target],
        [str(LLVM / "llc"), "-O3", *target],
    ]


def running(source: Path) -> Pipeline:
    """Compiles for this machine and runs @main. The runner's default is to optimise nothing."""
    library = next(LLVM.parent.glob("lib/libmlir_c_runner_utils.so*"))
    runner = [str(LLVM / "mlir-runner"), "--entry-point-result=void", f"--shared-libs={library}"]
    return [_mlir_opt(source, TO_LLVM_DIALECT), runner]


def to_ptx(source: Path, gpu: str) -> Pipeline:
    target = ["-mtriple=nvptx64-nvidia-cuda", f"-mcpu={gpu}"]
    steps = [step.replace("=enable-arm-neon enable-arm-sve", "") for step in TO_LLVM_DIALECT if step[:4] != "arm-"]
    steps.insert(steps.index("convert-to-llvm"), "convert-gpu-to-nvvm=has-redux")
    steps.insert(steps.index("loop-invariant-code-motion") + 1, "convert-nvgpu-to-nvvm")
    text = source.read_text()
    # MLIR has redux.sync for a whole warp of i32, and only a test pass for any other reduction in a warp.
    if re.search(r"gpu\.subgroup_reduce.*(f16|f32|cluster)", text):
        steps.insert(0, "test-gpu-subgroup-reduce-lowering=expand-to-shuffles")
    # It makes calls of NVIDIA's bitcode library for the math dialect. That lies beside ptxas.
    libdevice = Path(shutil.which("ptxas") or ".").resolve().parents[1] / "nvvm" / "libdevice" / "libdevice.10.bc"
    link = [str(LLVM / "llvm-link"), "-S", "--only-needed", "--internalize", "-", str(libdevice)]
    return [
        _mlir_opt(source, [*steps, "llvm-optimize-for-nvvm-target"]),
        # mlir-translate skips a gpu.module, so its first and last lines go and its contents join the outer module.
        ["sed", r"/^  gpu\.module /,/^  }$/{/^  gpu\.module /d;/^  }$/d}"],
        [str(LLVM / "mlir-translate"), "--mlir-to-llvmir"],
        *([link] if re.search(r"math\.|numf\b", text) else []),
        # MLIR 22 defines the dynamic shared memory, which gives it one byte. It must be only declared.
        ["sed", r"/^@__dynamic_shmem/{s/ internal / external /;s/ undef,/,/}"],
        [str(LLVM / "opt"), "-S", "-O3", *target],
        [str(LLVM / "llc"), "-O3", *target],
    ]
