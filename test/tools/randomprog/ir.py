"""Types, values and blocks. Building an op records its text, and the function that evaluates it if there is one."""

from __future__ import annotations

import contextlib
import itertools
import math
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from .scalars import INDEX, Element

Shape = tuple[int, ...]
Lanes = list[int]


@dataclass(frozen=True)
class Type:
    """A scalar (no shape) or a vector. `scalable` is the scalable dimension, counted from the end: -1, -2."""

    element: Element
    shape: Shape = ()
    scalable: int = 0

    def __str__(self) -> str:
        sizes = [f"[{size}]" if i == self.scalable else str(size) for i, size in enumerate(self.shape, -self.rank)]
        return f"vector<{'x'.join(sizes)}x{self.element}>" if self.shape else str(self.element)

    @property
    def rank(self) -> int:
        return len(self.shape)

    def of(self, element: Element) -> Type:
        return replace(self, element=element)

    def shaped(self, shape: Iterable[int]) -> Type:
        sizes = tuple(shape)
        return Type(self.element, sizes, self.scalable if len(sizes) >= -self.scalable else 0)

    def along(self, dims: Iterable[int]) -> Type:
        """The type that has these of the dimensions, in this order."""
        from_end = [d - self.rank for d in dims]
        scalable = from_end.index(self.scalable) - len(from_end) if self.scalable in from_end else 0
        return Type(self.element, tuple(self.shape[d] for d in from_end), scalable)

    def dims(self, vscale: int) -> Shape:
        return tuple(size * vscale if i == self.scalable else size for i, size in enumerate(self.shape, -self.rank))


@dataclass(eq=False)
class Value:
    """An SSA value. While the program runs, `content` holds its lanes in row-major order, or a memref's view."""

    name: str
    type: Any
    content: Any = None

    def __str__(self) -> str:
        return self.name


def unevaluated(*contents: Any) -> Any:
    raise NotImplementedError("this op is only for the profiles that the interpreter judges")


def literal(number: int) -> Value:
    """A number written in place of an index operand, for ops that take either."""
    return Value(str(number), Type(INDEX), [number])


@dataclass
class Block:
    params: list[Value] = field(default_factory=list)
    results: list[Value] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    steps: list[tuple[Callable, Sequence[Value], Sequence[Value]]] = field(default_factory=list)

    def run(self, *arguments: Any) -> list[Any]:
        for param, argument in zip(self.params, arguments, strict=True):
            param.content = argument
        for meaning, operands, results in self.steps:
            contents = meaning(*(operand.content for operand in operands))
            for result, content in zip(results, contents or (), strict=True):
                result.content = content
        return [result.content for result in self.results]

    def text(self, terminator: str, skip: int = 0) -> str:
        """The block in braces; the terminator gets the results after the first `skip`."""
        results = self.results[skip:]
        last = f"{terminator} {commas(results)} : {types(results)}" if results else terminator
        return "{\n" + textwrap.indent("\n".join([*self.lines, last]), "  ") + "\n}"


class Builder:
    """Appends ops to the current block, for one value of vscale. The text never depends on vscale."""

    def __init__(self, name: str, vscale: int) -> None:
        self.name = name
        self.vscale = vscale
        self.block = Block()
        self.symbols: list[str] = []
        self.noalias: set[Value] = set()  # the parameters that are marked so
        self.printed: list[str] = []
        self._numbers = itertools.count()

    def dims(self, type: Type) -> Shape:
        return type.dims(self.vscale)

    def count(self, type: Type) -> int:
        return math.prod(self.dims(type))

    def value(self, type: Any) -> Value:
        return Value(f"%v{next(self._numbers)}", type)

    def symbol(self, role: str) -> str:
        return f"@{self.name}_{role}{next(self._numbers)}"

    def label(self) -> str:
        return f"^b{next(self._numbers)}"

    def ops(self, result_types: Iterable, text: str, meaning: Callable = unevaluated, *operands: Value) -> list[Value]:
        """An op with any number of results. `meaning` maps the operands' contents to a list of contents."""
        results = [self.value(type) for type in result_types]
        self.block.lines.append(f"{commas(results)} = {text}" if results else text)
        self.block.steps.append((meaning, operands, results))
        return results

    def op(self, result_type: Any, text: str, meaning: Callable = unevaluated, *operands: Value) -> Value:
        """An op with one result."""
        return self.ops([result_type], text, lambda *contents: [meaning(*contents)], *operands)[0]

    @contextlib.contextmanager
    def inside(self, block: Block) -> Iterator[None]:
        outer, self.block = self.block, block
        yield
        self.block = outer

    def region(self, param_types: Iterable, build: Callable[..., list[Value]]) -> Block:
        """A new block; `build` gets its parameters and returns its results."""
        block = Block([self.value(type) for type in param_types])
        with self.inside(block):
            block.results = build(*block.params)
        return block


def commas(items: Iterable) -> str:
    return ", ".join(map(str, items))


def types(values: Iterable[Value]) -> str:
    return commas(value.type for value in values)


def positions(dims: Iterable[int]) -> Iterator[Shape]:
    return itertools.product(*map(range, dims))


def flat(position: Iterable[int], dims: Iterable[int]) -> int:
    """The row-major number of a position."""
    number = 0
    for index, size in zip(position, dims, strict=True):
        number = number * size + index
    return number


def nested(words: list[str], dims: Shape, opening: str, closing: str) -> str:
    """Row-major words, bracketed once for each dimension."""
    for size in reversed(dims):
        words = [opening + ", ".join(words[i : i + size]) + closing for i in range(0, len(words), size)]
    return words[0]


def affine_map(dimensions: int, results: Iterable[int | None]) -> str:
    """A map that picks dimensions; None is the constant 0."""
    picked = commas("0" if d is None else f"d{d}" for d in results)
    return f"affine_map<({commas(f'd{d}' for d in range(dimensions))}) -> ({picked})>"
