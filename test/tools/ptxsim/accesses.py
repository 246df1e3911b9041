"""Instructions that touch memory: loads, stores, atomics, and asynchronous copies."""

from collections.abc import Callable

from .errors import Fault
from .float_ops import format_of
from .floats import Format, fused
from .integer_ops import PLAIN
from .memory import JUNK, WINDOWS
from .operation import Modifiers
from .races import Use
from .requests import Step
from .syntax import TYPE_BITS, Address, Operand, Register, Symbol
from .thread import Reader, Thread, items, reader, writer


def take_space(modifiers: Modifiers) -> str:
    return modifiers.take("global", *WINDOWS)


def address_reader(operand: Operand) -> Reader:
    if not isinstance(operand, Address):
        raise ValueError(operand)
    bits = operand.base.bits if isinstance(operand.base, Register) else 64
    read, offset = reader(operand.base, f"u{bits}"), operand.offset
    return lambda thread: (read(thread) + offset) % (1 << bits)


def locator(operand: Operand, space: str, size: int, use: Use) -> Callable[[Thread], memoryview]:
    address = address_reader(operand)
    return lambda thread: thread.view(space, address(thread), size, use)


def load_or_store(opcode: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    kind, space, lanes = modifiers.types[0], take_space(modifiers), int(modifiers.take("v2", "v4")[1:] or 1)
    size = TYPE_BITS[kind] // 8
    address, data = operands if opcode == "st" else reversed(operands)
    if len(items(data)) != lanes:
        raise modifiers.unsupported()
    use: Use = "write" if opcode == "st" else "read"
    if modifiers.take("volatile"):  # the manual's memory model counts it as a relaxed atomic
        use = "atomic"
    if modifiers.take("nc"):
        use = "cached"
    locate = locator(address, space, size * lanes, use)

    if opcode == "st":
        sources = [reader(item, f"b{8 * size}") for item in items(data)]

        def store(thread: Thread) -> None:
            locate(thread)[:] = b"".join(source(thread).to_bytes(size, "little") for source in sources)

        return store
    results = [writer(item, kind) for item in items(data)]

    def load(thread: Thread) -> None:
        view = locate(thread)
        for lane, write in enumerate(results):
            write(thread, int.from_bytes(view[lane * size : (lane + 1) * size], "little"))

    return load


ATOMICS: dict[str, Callable[..., int]] = {
    **{word: PLAIN[word] for word in ("add", "min", "max", "and", "or", "xor")},
    "exch": lambda old, new: new,
    "cas": lambda old, expected, new: new if old == expected else old,
}


def _float_adder(form: Format, flushes: bool) -> Callable[..., int]:
    flush: Callable[[int], int] = form.flush if flushes else int
    return lambda old, term: flush(form.encode(fused(form.decode(flush(old)), 1.0, form.decode(flush(term)), "rn")))


def atomic(opcode: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    kind, space, word = modifiers.types[0], take_space(modifiers), modifiers.take(*ATOMICS)
    size, form, combine = TYPE_BITS[kind] // 8, format_of(kind), ATOMICS[word]
    modifiers.take("noftz")
    if form:
        if word != "add" or kind.endswith("x2"):
            raise modifiers.unsupported()
        combine = _float_adder(form, flushes=kind == "f32" and space != "shared")
    result, address, *rest = operands if opcode == "atom" else [Symbol("_"), *operands]
    write, read_address = writer(result, kind), address_reader(address)
    sources = [reader(operand, kind) for operand in rest]

    def step(thread: Thread) -> None:
        if thread.resolve(space, read_address(thread))[0] not in ("global", "shared"):
            raise Fault("an atomic outside global and shared memory")
        view = thread.view(space, read_address(thread), size, "atomic")
        old = int.from_bytes(view, "little", signed=kind[0] == "s")
        view[:] = (combine(old, *(source(thread) for source in sources)) % 256**size).to_bytes(size, "little")
        write(thread, old)

    return step


def _start_copy(modifiers: Modifiers, operands: list[Operand]) -> Step:
    """It happens as early and as late as is allowed: its target is junk at once, and right only after a wait."""
    if not modifiers.take("ca", "cg") or (take_space(modifiers), take_space(modifiers)) != ("shared", "global"):
        raise modifiers.unsupported()
    target, source = map(address_reader, operands[:2])
    written, read = reader(operands[2], "u32"), reader(operands[-1], "u32")

    def step(thread: Thread) -> None:
        size, count, address = written(thread), read(thread), target(thread)
        if count > size or (count and source(thread) % size):
            raise Fault(f"a copy of {size} bytes is to read {count} at {source(thread):#x}")
        data = bytes(thread.view("global", source(thread) + at, 1, "read")[0] for at in range(count))

        def fill(content: bytes) -> None:
            thread.view("shared", address, size, "write")[:] = content.ljust(size, b"\0")

        fill(JUNK * size)
        thread.copy_groups[-1].append(lambda: fill(data))

    return step


def copy(_: str, modifiers: Modifiers, operands: list[Operand]) -> Step:
    if not modifiers.take("async"):
        raise modifiers.unsupported()
    if modifiers.take("commit_group"):
        return lambda thread: thread.copy_groups.append([])
    if not modifiers.take("wait_group"):
        return _start_copy(modifiers, operands)
    pending = reader(operands[0], "u32")

    def wait(thread: Thread) -> None:
        while len(thread.copy_groups) > pending(thread) + 1:  # the last is still open
            for end in thread.copy_groups.pop(0):
                end()

    return wait
