"""Runs a grid: blocks in turn, and within a block each warp until it ends or must wait for the others."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from .errors import Fault, Unsupported
from .memory import JUNK, GlobalMemory, Space
from .printing import formatted
from .races import Races, StaleReads
from .requests import WHOEVER_COMES, Call, Jump, Leave, Meeting, Step
from .steps import build_step, refuse_fusible
from .syntax import Function, Module, Variable
from .thread import Frame, Thread

Dimensions = tuple[int, int, int]
Symbols = dict[str, int]
STEP_LIMIT = 5_000_000  # for one thread
CALL_DEPTH_LIMIT = 100


@dataclass
class Counts:
    """Instructions issued, those whose guard was false included."""

    threads: int = 0
    executed: Counter[str] = field(default_factory=Counter)  # over all threads, by full name: "cvt.rn.f16.s16"
    most_repeats: int = 0  # of any one instruction of the kernel's own body, in any one thread
    warps: int = 0
    issues: Counter[int] = field(default_factory=Counter)  # by line: over all warps, as often as its busiest lane
    printed: str = ""


class _ThreadExit(Exception):
    pass


def _place(variables: list[Variable], spaces: dict[str, Space]) -> Symbols:
    """Allocates those of the variables that live in one of these spaces."""
    symbols = {}
    for variable in variables:
        if variable.space in spaces:
            filler = b"\0" if variable.space in ("global", "const") else JUNK
            data = (variable.initial or b"").ljust(variable.size, filler)
            symbols[variable.name] = spaces[variable.space].allocate(variable.name, data, variable.align)
    return symbols


def _points(dimensions: Dimensions) -> Iterator[Dimensions]:
    return ((x, y, z) for z, y, x in itertools.product(*map(range, dimensions[::-1])))


class _Grid:
    def __init__(self, module: Module, kernel: Function, arguments: list[int], memory: GlobalMemory) -> None:
        self.module, self.kernel, self.arguments, self.counts = module, kernel, arguments, Counts()
        self.steps: dict[str, list[Step]] = {}  # of the functions that have been entered
        self.variables = module.variables + [v for function in module.functions.values() for v in function.variables]
        self.spaces: dict[str, Space] = {"global": memory, "const": Space("const")}
        self.symbols = _place(self.variables, self.spaces)
        self.stale_reads = StaleReads()

    def place_shared(self, shared: Space, dynamic_shared: int) -> Symbols:
        """Every array without a size names the bytes that the launch asked for."""
        unsized = [variable for variable in self.variables if variable.space == "shared" and not variable.size]
        start = shared.allocate("dynamic", JUNK * dynamic_shared, max([1, *(variable.align for variable in unsized)]))
        return _place(self.variables, {"shared": shared}) | {variable.name: start for variable in unsized}

    def run_block(self, where: dict[str, Dimensions], dynamic_shared: int) -> None:
        shared, races, threads = Space("shared"), Races(), []
        symbols = self.symbols | self.place_shared(shared, dynamic_shared)
        for index, point in enumerate(_points(where["ntid"])):
            specials = {
                f"%{name}.{axis}": value
                for name, values in {**where, "tid": point}.items()
                for axis, value in zip("xyz", values)
            }
            specials |= {"%laneid": index % 32, "%dynamic_smem_size": dynamic_shared}
            spaces = self.spaces | {"shared": shared, "local": Space("local"), "param": Space("param")}
            threads.append(Thread(index, specials, spaces, Frame(dict(symbols)), races, self.stale_reads))
        warps = [threads[first : first + 32] for first in range(0, len(threads), 32)]
        running = [{thread.index: self.run_thread(thread) for thread in warp} for warp in warps]
        while any(running):
            if len(places := {meeting.key for warp in running for meeting in _run_warp(warp)}) > 1:
                raise Fault(f"threads wait at different barriers: {', '.join(sorted(places))}")
            races.pass_barrier()
        lines = {line for thread in threads for line in thread.executed}
        for warp in warps:
            self.counts.warps += 1
            self.counts.issues.update({line: max(thread.executed[line] for thread in warp) for line in lines})

    def run_thread(self, thread: Thread) -> Iterator[Meeting]:
        self.counts.threads += 1
        for parameter, value in zip(self.kernel.parameters, self.arguments):
            data = (value % 256**parameter.size).to_bytes(parameter.size, "little")
            thread.frame.symbols[parameter.name] = thread.spaces["param"].allocate(parameter.name, data)
        with suppress(_ThreadExit):
            yield from self.run_function(self.kernel, thread, itertools.count(), depth=0)

    def run_function(self, function: Function, thread: Thread, clock: Iterator[int], depth: int) -> Iterator[Meeting]:
        thread.frame.symbols |= _place(function.variables, {name: thread.spaces[name] for name in ("local", "param")})
        if function.name not in self.steps:
            refuse_fusible(function)
            self.steps[function.name] = [build_step(instruction) for instruction in function.body]
        steps, repeats, at = self.steps[function.name], [0] * len(function.body), 0
        try:
            while at < len(steps):
                repeats[at] += 1
                try:
                    if next(clock) > STEP_LIMIT or depth > CALL_DEPTH_LIMIT:
                        raise Fault("the thread does not end")
                    request = steps[at](thread)
                    if isinstance(request, Jump) and request.label not in function.labels:
                        raise Fault(f"no label {request.label}")
                except Fault as fault:
                    raise Fault(f"{function.body[at]}: thread {thread.index}: {fault}") from None
                at = function.labels[request.label] if isinstance(request, Jump) else at + 1
                if isinstance(request, Meeting):
                    yield request
                elif isinstance(request, Call):
                    yield from self.call(request, thread, clock, depth + 1)
                elif isinstance(request, Leave):
                    if request.whole_thread:
                        raise _ThreadExit
                    return
        finally:
            for instruction, count in zip(function.body, repeats):
                self.counts.executed[".".join([instruction.opcode, *instruction.modifiers])] += count
                thread.executed[instruction.line] += count
            if depth == 0:
                self.counts.most_repeats = max([self.counts.most_repeats, *repeats])

    def call(self, call: Call, thread: Thread, clock: Iterator[int], depth: int) -> Iterator[Meeting]:
        """The callee's parameters and result are the caller's variables, under other names."""
        if call.callee == "vprintf":
            values = (thread.spaces["param"].contents(thread.frame.symbols[name]) for name in call.parameters[1:])
            self.counts.printed += formatted(thread, *(int.from_bytes(value, "little") for value in values))
            return
        if call.callee not in self.module.functions:
            raise Unsupported(f"a call of {call.callee}, which has no body here")
        callee, caller = self.module.functions[call.callee], thread.frame
        thread.frame = Frame(dict(caller.symbols))
        for formal, actual in zip(callee.results + callee.parameters, call.parameters, strict=True):
            thread.frame.symbols[formal.name] = caller.symbols[actual]
        stack = thread.spaces["local"].buffers
        height = len(stack)
        yield from self.run_function(callee, thread, clock, depth)
        del stack[height:]
        thread.frame = caller


def _complete_party(waiting: dict[int, Meeting]) -> dict[int, Meeting]:
    """Given every live thread of a warp, some whose meeting within it is complete; or none."""
    for index, meeting in waiting.items():
        if not meeting.mask:
            continue
        party = {other: theirs for other, theirs in waiting.items() if meeting.mask >> other % 32 & 1}
        if index not in party:
            raise Fault(f"thread {index} is not in the member mask of its own {meeting.key}")
        if all((theirs.key, theirs.mask) == (meeting.key, meeting.mask) for theirs in party.values()):
            return party
    place = next((meeting.key for meeting in waiting.values() if meeting.mask == WHOEVER_COMES), None)
    return {index: meeting for index, meeting in waiting.items() if meeting.key == place}


def _run_warp(running: dict[int, Iterator[Meeting]]) -> list[Meeting]:
    """Runs a warp's threads until all that are left wait at a barrier of the block, and gives those barriers."""
    waiting: dict[int, Meeting] = {}
    while True:
        for index in sorted(running.keys() - waiting.keys()):
            if meeting := next(running[index], None):
                waiting[index] = meeting
            else:
                del running[index]
        party = _complete_party(waiting)
        if not party:
            break
        offers = {index % 32: meeting.offer for index, meeting in party.items()}
        for index in party:
            waiting.pop(index).resume(offers)
    if any(meeting.mask is not None for meeting in waiting.values()):
        raise Fault(f"deadlock at {', '.join(sorted({meeting.key for meeting in waiting.values()}))}")
    return list(waiting.values())


def launch(
    module: Module,
    name: str,
    grid: Dimensions,
    block: Dimensions,
    arguments: list[int],
    memory: GlobalMemory,
    dynamic_shared: int = 0,
) -> Counts:
    """Runs a kernel. Each argument is the bits of one parameter."""
    kernel = module.functions.get(name)
    if not kernel or not kernel.is_kernel:
        raise Fault(f"there is no .entry {name}")
    if len(kernel.parameters) != len(arguments):
        raise Fault(f"{name} has {len(kernel.parameters)} parameters where {len(arguments)} are passed")
    if math.prod(block) > math.prod(kernel.directives.get(".maxntid", block)):
        raise Fault(f"a block of {block} is more than .maxntid allows")
    if block != (*kernel.directives.get(".reqntid", block), 1, 1)[:3]:
        raise Fault(f"a block of {block} is not what .reqntid requires")
    machine = _Grid(module, kernel, arguments, memory)
    for point in _points(grid):
        machine.run_block({"ctaid": point, "nctaid": grid, "ntid": block}, dynamic_shared)
    return machine.counts
