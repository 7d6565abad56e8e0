"""What is known at a point of the program, and so what may be written there."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from random import Random
from typing import TypeVar

from .datatypes import Record, Type
from .tree import Code, Node, joined, optional

T = TypeVar("T")

# Lifetimes, the longest first. Each nested scope adds 1. The kernel's own variables last as long as the thread.
THREAD, CALLER, FRAME = range(3)
# The lifetime of a value that has no address.
NOWHERE = 1000

ALL_LANES = "0xffffffffu"


class Together(IntEnum):
    """Which threads, of those that have not exited, are sure to come here if one does."""

    NONE = 0
    LANES = 1
    BLOCK = 2


@dataclass(frozen=True)
class Variable:
    text: str
    type: Type
    life: int
    # The shortest lifetime that a pointer within it may point to.
    holds: int
    const: bool = False


@dataclass(frozen=True)
class Signature:
    result: Type | None
    parameters: list[Type]
    together: Together


@dataclass
class Callee:
    signature: Signature
    # Statements that prepare a call, and the call up to its first random argument.
    begin_call: Callable[["Scope"], tuple[Code, Code]]
    work: int
    is_called: bool = False


# Writes a statement that holds about so many others, or nothing if the scope does not allow it.
Kind = Callable[["Scope", int], Code | None]


@dataclass
class Unit:
    """What all the functions of a program share."""

    random: Random
    threads: int
    simple_kinds: list[Kind]
    compound_kinds: list[Kind]
    has_exits: bool
    records: list[Record] = field(default_factory=list)
    callees: list[Callee] = field(default_factory=list)
    # The long arrays that the thread has in shared or global memory, where atomics are allowed.
    nonlocal_arrays: list[str] = field(default_factory=list)
    names: int = 0
    # Roughly how many statements a thread runs in the function that is being written.
    work: int = 0


@dataclass(frozen=True)
class Scope:
    unit: Unit
    variables: tuple[Variable, ...] = ()
    # Words that are the same throughout the block.
    uniforms: tuple[str, ...] = ()
    life: int = THREAD
    together: Together = Together.NONE
    lanes: str = ALL_LANES
    # The statements that may leave this point.
    jumps: tuple[str, ...] = ()
    write_return: Callable[["Scope"], Code] | None = None
    turns: int = 1
    is_kernel: bool = False

    @property
    def random(self) -> Random:
        return self.unit.random

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def fresh(self, prefix: str) -> str:
        self.unit.names += 1
        return f"{prefix}{self.unit.names}"

    def seeing(self, *variables: Variable) -> "Scope":
        return replace(self, variables=self.variables + variables)

    def at_most(self, together: Together) -> "Scope":
        return replace(self, together=min(self.together, together))


def statements(scope: Scope, size: int) -> list[Code]:
    """About `size` statements, those nested in others included."""
    written: list[Code] = []
    while size > 0:
        part = scope.random.randint(2, min(size, 7)) if size > 1 and scope.chance(0.5) else 1
        kind = scope.pick(*(scope.unit.compound_kinds if part > 1 else scope.unit.simple_kinds))
        if statement := kind(scope, part - 1):
            written.append(optional(statement))
            scope.unit.work += scope.turns
            size -= part
    return written


def block(scope: Scope, size: int) -> Node:
    return optional(joined(statements(scope, max(size, 1))))
