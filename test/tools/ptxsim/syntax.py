"""Reads PTX text into functions, variables and instructions."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from .errors import PtxError, Unsupported

TYPE_BITS = {
    "pred": 1,
    "f16": 16,
    "bf16": 16,
    "f16x2": 32,
    "bf16x2": 32,
    "f32": 32,
    "f64": 64,
    "tf32": 32,
    "s4": 4,
    "u4": 4,
    "s16x2": 32,
    "u16x2": 32,
    **{f"{kind}{bits}": bits for kind in "bsu" for bits in (8, 16, 32, 64)},
}
SPACES = (".global", ".const", ".shared", ".local", ".param")
LINKAGE = (".visible", ".extern")
TOKEN = re.compile(
    r"""(?P<skip>\s+|//[^\n]*|/\*.*?\*/|\.(?:loc|file)\s[^\n]*)
    |"[^"]*"|0[fFdDxX][0-9a-fA-F]+U?|\d+\.\d*|\d+U?
    |[.%$A-Za-z_](?:[\w$.]|::)*|.""",
    re.S | re.X,
)


@dataclass(frozen=True)
class Register:
    name: str
    bits: int
    negated: bool = False


@dataclass(frozen=True)
class Immediate:
    value: int  # a float's bits


@dataclass(frozen=True)
class Symbol:
    """A variable, label, function, special register or the sink `_`."""

    name: str
    offset: int = 0


@dataclass(frozen=True)
class Address:
    base: Operand
    offset: int


@dataclass(frozen=True)
class Group:
    """`{a, b}`, `(a, b)` or `a|b`."""

    items: tuple[Operand, ...]


Operand = Register | Immediate | Symbol | Address | Group


@dataclass
class Variable:
    name: str
    space: str
    align: int
    size: int
    initial: bytes | None = None


@dataclass
class Instruction:
    opcode: str
    modifiers: list[str]
    operands: list[Operand]
    guard: Register | None
    line: int

    def __str__(self) -> str:
        return f"line {self.line}: {'.'.join([self.opcode, *self.modifiers])}"


@dataclass
class Function:
    name: str
    is_kernel: bool
    results: list[Variable]
    parameters: list[Variable]
    variables: list[Variable] = field(default_factory=list)
    body: list[Instruction] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)
    directives: dict[str, list[int]] = field(default_factory=dict)  # ".maxntid" and its numbers


@dataclass
class Module:
    functions: dict[str, Function] = field(default_factory=dict)
    variables: list[Variable] = field(default_factory=list)


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens: list[tuple[str, int]] = []
        line = 1
        for match in TOKEN.finditer(text):
            if match["skip"]:
                line += match[0].count("\n")
            else:
                self.tokens.append((match[0], line))
        self.tokens.append(("", line))
        self.at = 0
        self.scopes: list[dict[str, Register | Symbol]] = [{}]

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[min(self.at + ahead, len(self.tokens) - 1)][0]

    def error(self, text: str) -> PtxError:
        return PtxError(f"line {self.tokens[self.at][1]}: {text}")

    def take(self) -> str:
        token = self.peek()
        if not token:
            raise self.error("the text ends too early")
        self.at += 1
        return token

    def accept(self, token: str) -> bool:
        found = self.peek() == token
        self.at += found
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.error(f"expected '{token}', found '{self.peek()}'")

    def unique(self, name: str) -> str:
        """Names of inner blocks may hide outer ones, so each gets its place in the text appended."""
        return name if len(self.scopes) <= 2 else f"{name}@{self.at}"

    def module(self) -> Module:
        module = Module()
        while token := self.peek():
            if token in LINKAGE:
                self.take()
            elif token in (".version", ".address_size", ".target"):
                self.at += 2
            elif token in (".entry", ".func"):
                if function := self.function():
                    module.functions[function.name] = function
            elif token in SPACES:
                module.variables.append(self.variable())
                self.expect(";")
            elif token.startswith("."):
                raise Unsupported(f"the directive {token}")
            else:
                raise self.error(f"expected a directive, found '{token}'")
        return module

    def element(self) -> tuple[int, int]:
        """The alignment, or 0, and the bits of what is being declared."""
        align = bits = 0
        while self.peek().startswith("."):
            word = self.take()[1:]
            if word == "align":
                align = self.number()
            elif word in TYPE_BITS:
                bits = TYPE_BITS[word]
            elif word not in ("ptr", "global"):
                raise Unsupported(f".{word} in a declaration")
        return align, bits

    def registers(self) -> None:
        (_, bits), names = self.element(), [self.take()]
        if self.accept("<"):
            names = [f"{names[0]}{index}" for index in range(self.number())]
            self.expect(">")
        self.scopes[-1].update({name: Register(self.unique(name), bits) for name in names})

    def variable(self) -> Variable:
        space, (align, bits), name = self.take()[1:], self.element(), self.take()
        variable = Variable(self.unique(name), space, align or bits // 8, bits // 8)
        self.scopes[-1][name] = Symbol(variable.name)
        if self.accept("["):
            variable.size *= 0 if self.peek() == "]" else self.number()
            self.expect("]")
        if self.accept("="):
            initial = bytearray()
            while self.take() != "}":
                initial += self.number().to_bytes(bits // 8, "little")
            variable.initial = bytes(initial)
        return variable

    def signature(self) -> list[Variable]:
        declared = []
        if self.accept("("):
            while not self.accept(")"):
                declared.append(self.variable())
                self.accept(",")
        return declared

    def function(self) -> Function | None:
        is_kernel = self.take() == ".entry"
        self.scopes.append({})
        results = self.signature()
        function = Function(self.take(), is_kernel, results, self.signature())
        while self.peek() not in ("{", ";"):
            numbers = function.directives[self.take()] = []
            while self.peek().isdigit() or self.accept(","):
                numbers.append(self.number())
        has_body = self.take() == "{"
        if has_body:
            self.block(function)
        self.scopes.pop()
        return function if has_body else None

    def block(self, function: Function) -> None:
        while not self.accept("}"):
            token = self.peek()
            if self.accept("{"):
                self.scopes.append({})
                self.block(function)
                self.scopes.pop()
            elif self.accept(".pragma"):
                self.at += 2
            elif self.accept(".reg"):
                self.registers()
                self.expect(";")
            elif token in SPACES:
                function.variables.append(self.variable())
                self.expect(";")
            elif token.startswith("."):
                raise Unsupported(f"the directive {token}")
            elif self.peek(1) == ":":
                if token in function.labels:
                    raise Unsupported(f"two labels named {token} in one function")
                function.labels[token] = len(function.body)
                self.at += 2
            else:
                function.body.append(self.instruction())

    def instruction(self) -> Instruction:
        line = self.tokens[self.at][1]
        guard = self.operand() if self.accept("@") else None
        if guard is not None and not isinstance(guard, Register):
            raise self.error("the guard is not a declared register")
        opcode, *modifiers = self.take().split(".")
        return Instruction(opcode, modifiers, self.operands(";"), guard, line)

    def operands(self, closer: str) -> list[Operand]:
        operands: list[Operand] = []
        while not self.accept(closer):
            if operands:
                self.expect(",")
            operand = self.operand()
            operands.append(Group((operand, self.operand())) if self.accept("|") else operand)
        return operands

    def operand(self) -> Operand:
        if self.peek() in ("{", "("):
            return Group(tuple(self.operands("}" if self.take() == "{" else ")")))
        if self.accept("["):
            base = self.operand()
            address = Address(base, self.offset())
            self.expect("]")
            return address
        if self.peek() == "-" or self.peek()[:1].isdigit():
            return Immediate(self.number())
        negated, name = self.accept("!"), self.take()
        known = next((scope[name] for scope in reversed(self.scopes) if name in scope), Symbol(name))
        if isinstance(known, Register):
            return Register(known.name, known.bits, negated)
        return Symbol(known.name, self.offset())

    def offset(self) -> int:
        return self.number() if self.accept("+") or self.peek() == "-" else 0

    def number(self) -> int:
        sign, text = -1 if self.accept("-") else 1, self.take().lower()
        if not text[0].isdigit() or "." in text:
            raise Unsupported(f"'{text}' where an integer or a float's bits are usual")
        return int(text[2:], 16) if text[:2] in ("0f", "0d") else sign * int(text.removesuffix("u"), 0)


def parse(text: str) -> Module:
    return _Parser(text).module()
