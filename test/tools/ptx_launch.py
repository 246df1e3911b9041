"""A kernel's launch with its data: run in the simulator, or on a GPU by test/bench/ptx/launch.c."""

import functools
import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import ptxsim
from toolchain import VRW_OPT, Failed, run

LAUNCHER = VRW_OPT.with_name("ptx-launch")


@dataclass
class Buffer:
    """Global memory, passed as its address. That has the alignment `align` and no better."""

    before: bytes
    after: bytes = b""  # if it is known
    align: int = 16
    is_close: Callable[[bytes, bytes], bool] | None = None  # whether an approximate result is good enough


_parsed = functools.lru_cache(maxsize=1)(ptxsim.parse)  # one text may have many kernels


def _dimensions(size: int | ptxsim.Dimensions) -> ptxsim.Dimensions:
    return (size, 1, 1) if isinstance(size, int) else size


@dataclass
class Launch:
    kernel: str
    arguments: Sequence[Buffer | int]
    blocks: int | ptxsim.Dimensions = 1
    threads: int | ptxsim.Dimensions = 1
    dynamic_shared: int = 0  # bytes

    @property
    def buffers(self) -> dict[int, Buffer]:
        return {i: argument for i, argument in enumerate(self.arguments) if isinstance(argument, Buffer)}

    def check(self, index: int, found: bytes, where: str) -> None:
        """Compares with a buffer's `after`, or fills that in if it is not known."""
        buffer = self.buffers[index]
        buffer.after = buffer.after or found
        if found == buffer.after or (buffer.is_close and buffer.is_close(found, buffer.after)):
            return
        at = next(at for at, (a, b) in enumerate(zip(found, buffer.after)) if a != b) & ~3
        got, right = (data[at : at + 4].hex() for data in (found, buffer.after))
        raise Failed(f"{self.kernel} {where}: argument {index} has the bytes {got} at {at}, not {right}")

    def simulate(self, ptx: str) -> ptxsim.Counts:
        memory = ptxsim.GlobalMemory()
        values = [
            memory.allocate(f"argument {i}", argument.before, argument.align)
            if isinstance(argument, Buffer)
            else argument
            for i, argument in enumerate(self.arguments)
        ]
        try:
            grid, block = _dimensions(self.blocks), _dimensions(self.threads)
            counts = ptxsim.launch(_parsed(ptx), self.kernel, grid, block, values, memory, self.dynamic_shared)
        except ptxsim.PtxError as error:
            raise Failed(f"{self.kernel} in the simulator: {error}") from None
        for i in self.buffers:
            self.check(i, bytes(memory.contents(values[i])), "in the simulator")
        return counts

    def on_gpu(self, texts: Sequence[str], repeats: int = 0) -> list[str]:
        """Checks each buffer under each PTX text. Returns the GPU's name, then each text's microseconds."""
        with tempfile.TemporaryDirectory() as scratch:

            def saved(name: str, data: bytes) -> Path:
                Path(scratch, name).write_bytes(data)
                return Path(scratch, name)

            files = [saved(f"{i}.ptx", text.encode()) for i, text in enumerate(texts)]
            words = [
                f"@{a.align},{saved(str(i), a.before)}" if isinstance(a, Buffer) else a
                for i, a in enumerate(self.arguments)
            ]
            sizes = [",".join(map(str, _dimensions(size))) for size in (self.blocks, self.threads)]
            lines = run(LAUNCHER, self.kernel, *sizes, self.dynamic_shared, repeats, *files, "--", *words).splitlines()
            for number in range(len(texts)):
                for i in self.buffers:
                    self.check(i, Path(scratch, f"{i}.after{number}").read_bytes(), "on the GPU")
            return lines

    def observe(self, ptx: str) -> ptxsim.Counts:
        """Checks or fills in each buffer's `after` in the simulator. With VRW_GPU set, a GPU must agree."""
        counts = self.simulate(ptx)
        if os.environ.get("VRW_GPU"):
            self.on_gpu([ptx])
        return counts


def assemble(ptx: str, *options: str) -> bytes:
    """The cubin for the GPU that the text names. A warning is an error."""
    with tempfile.TemporaryDirectory() as scratch:
        source, cubin = Path(scratch, "module.ptx"), Path(scratch, "module.cubin")
        source.write_text(ptx)
        target = ptx.partition(".target")[2].split()[0]
        quiet = ["--warning-as-error", "--suppress-stack-size-warning"]
        run("ptxas", f"-arch={target}", *quiet, *options, source, "-o", cubin)
        return cubin.read_bytes()
