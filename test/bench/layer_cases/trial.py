"""One case from linalg to cycles: its vector IR, the answers that it must give, and what some assembly for it costs."""

import functools
import random
import struct
from pathlib import Path

import aarch64_model as model
import llvm
from toolchain import LLVM, VRW_OPT, Failed, link_aarch64, qemu, run

from . import peer, schedule
from .draw import Case, draw
from .elements import BYTES, decode, encode
from .layer import Layer, count

HERE = Path(__file__).resolve().parent
RUNTIME = [HERE / "harness.c", HERE.parent / "aarch64" / "call.S", HERE / "peer_copy.c"]
ATTEMPTS = 12
PIECES, PIECE = 16, 5000  # a longer call is modelled from this many evenly spaced pieces of it


def build_runtime(scratch: Path) -> list[Path]:
    objects = [scratch / f"{source.stem}.o" for source in RUNTIME]
    for source, target in zip(RUNTIME, objects):
        run("aarch64-linux-gnu-gcc", "-O2", "-fno-reorder-functions", "-c", source, "-o", target)
    return objects


def inputs_of(layer: Layer, seed: str) -> bytes:
    """The file that harness.c reads."""
    rng, parts = random.Random(seed), []
    for buffer in layer.buffers:
        dims, element = buffer.value.dims, buffer.value.element
        words = [buffer.written, BYTES[element], len(dims), *(dim.size for dim in dims)]
        parts.append(struct.pack(f"<{len(words)}q", *words))
        parts.append(encode(element, buffer.pool if buffer.in_order else rng.choices(buffer.pool, k=count(dims))))
    return b"".join(parts)


def compare(layer: Layer, lines: list[str], answer: list[str]) -> None:
    elements = [buffer.value.element for buffer in layer.buffers if buffer.written] * 2
    if len(lines) != len(answer):
        raise Failed("the call does not return")
    for element, line, expected in zip(elements, lines, answer):
        if line == expected:
            continue
        pairs = zip(decode(element, bytes.fromhex(line)), decode(element, bytes.fromhex(expected)))
        for place, (got, want) in enumerate(pairs):
            if not abs(got - want) <= layer.tolerance * (abs(want) + 0.05):
                raise Failed(f"element {place} is {got:.7g}, not {want:.7g}")


def cycles(instructions: list[str]) -> int:
    sample = instructions
    if len(instructions) > PIECES * PIECE:
        starts = (number * len(instructions) // PIECES for number in range(PIECES))
        pieces = (instructions[start : start + PIECE] for start in starts)
        # A movprfx is refused unless its own instruction follows.
        sample = [line for piece in pieces for line in (piece[:-1] if "movprfx" in piece[-1] else piece)]
    return model.cycles(sample, model.V2) * len(instructions) // len(sample)


class Trial:
    """A case, with a folder for its files."""

    def __init__(self, case: Case, folder: Path, runtime: list[Path]) -> None:
        self.case, self.folder, self.runtime = case, folder, runtime
        self.layers = [case.layer, *case.resized]
        self.linalg = case.layer.text(case.schedule.noalias)
        script = schedule.transform_script(case.layer, case.schedule)
        self.vector = self.transformed(script, schedule.vector_passes(case.layer, case.schedule))
        if any("r" in stage.loops for stage in case.layer.stages):
            self.vector = schedule.with_open_sums(self.vector)

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def transformed(self, script: str, passes: list[str]) -> str:
        library = f"--transform-preload-library=transform-library-paths={self.write('script.mlir', script)}"
        return run(LLVM / "mlir-opt", "--mlir-disable-threading", library, *passes, stdin=self.linalg)

    def linked(self, name: str, assembly: str) -> Path:
        link_aarch64(self.folder / name, *self.runtime, self.write(f"{name}.s", assembly))
        return self.folder / name

    @functools.cached_property
    def inputs(self) -> list[Path]:
        paths = [self.folder / f"input{number}" for number in range(len(self.layers))]
        for number, path in enumerate(paths):
            path.write_bytes(inputs_of(self.layers[number], f"{self.case.name}/{number}"))
        return paths

    @functools.cached_property
    def answers(self) -> list[list[str]]:
        """They come from the linalg as plain loops, which share nothing with the vector IR."""
        loops = self.transformed(*schedule.scalar_passes(self.case.schedule))
        oracle = self.linked("oracle", peer.compiled(loops, llvm.Tuning(passes="verify")))
        return [qemu(oracle, path).splitlines() for path in self.inputs]

    def checked(self, name: str, assembly: str) -> Path:
        program = self.linked(name, assembly)
        for layer, path, answer in zip(self.layers, self.inputs, self.answers):
            for vscale in (1, 2, 4) if self.case.schedule.scalable else (1,):
                compare(layer, qemu(program, path, vscale=vscale).splitlines(), answer)
        return program

    def trace(self, program: Path) -> list[str]:
        Path(f"{program}.in").write_bytes(self.inputs[0].read_bytes())
        return model.trace(program)

    def ours(self) -> Path:
        """bfmmla rounds differently, so both compilers are allowed it."""
        flags = [f"--mcpu={peer.CPU}", *["--enable-arm-bf16"] * ("bf16" in self.vector)]
        return self.checked("vrw", run(VRW_OPT, self.write("vector.mlir", self.vector), "--emit=aarch64", *flags))

    def llvm_cycles(self) -> int | None:
        """Of its quickest correct code, if it has any."""

        def trace_if_correct(assembly: str) -> list[str] | None:
            try:
                return self.trace(self.checked("llvm", assembly))
            except Failed:
                return None

        best = peer.Search(self.vector, self.case.layer.approximate, trace_if_correct, cycles).run()
        return best.cycles if best else None


def vectorized(seed: int, number: int, root: Path, runtime: list[Path]) -> Trial:
    """The first draw that MLIR vectorizes and leaves no tensor in."""
    folder = root / f"{number:03}"
    folder.mkdir(parents=True, exist_ok=True)
    for attempt in range(ATTEMPTS):
        try:
            trial = Trial(draw(seed, number, attempt), folder, runtime)
        except Failed:
            continue
        if "vector<" in trial.vector and "tensor<" not in trial.vector:
            return trial
    raise Failed(f"MLIR vectorizes none of {ATTEMPTS} draws of case {number}")
