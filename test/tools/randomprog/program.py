"""From a profile and a seed to a program and the output that it must print."""

from __future__ import annotations

import random
from dataclasses import dataclass

from .kernel import Kernel
from .profiles import PROFILES
from .scalars import Unspecified

MOST_ATTEMPTS = 200


@dataclass
class Program:
    profile: str
    seed: int
    symbols: str  # globals and functions, all named after the program, so that programs can share a module
    expected: dict[int, list[str]]  # the lines printed, for each vscale; empty if the interpreter is the judge

    @property
    def name(self) -> str:
        return f"{self.profile}_{self.seed}"


def _build(profile: str, seed: int, attempt: int, vscale: int) -> Kernel:
    rng = random.Random(f"{profile} {seed} {attempt}")
    kernel = Kernel(f"{profile}_{seed}", seed, rng, vscale, PROFILES[profile].vscales_of(seed))
    kernel.finish(PROFILES[profile].build(kernel))
    return kernel


def generate(profile: str, seed: int) -> Program:
    """The first program drawn for this seed that has exactly one right output."""
    if not PROFILES[profile].evaluated:
        return Program(profile, seed, "\n".join(_build(profile, seed, 0, 1).symbols), {})
    for attempt in range(MOST_ATTEMPTS):
        kernels = [_build(profile, seed, attempt, vscale) for vscale in PROFILES[profile].vscales_of(seed)]
        try:
            for kernel in kernels:
                kernel.driver.run()
        except Unspecified:
            continue
        first = kernels[0]
        assert all(kernel.symbols == first.symbols for kernel in kernels), "the text depends on vscale"
        expected = {kernel.vscale: kernel.printed for kernel in kernels}
        return Program(profile, seed, "\n".join(first.symbols), expected)
    raise Unspecified(f"no program of {profile} for seed {seed}")


def module(programs: list[Program]) -> str:
    """One module whose @main runs the programs in turn."""
    calls = "".join(f"  func.call @{program.name}_driver() : () -> ()\n" for program in programs)
    return "".join(f"{program.symbols}\n\n" for program in programs) + f"func.func @main() {{\n{calls}  return\n}}\n"
