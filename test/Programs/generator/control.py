"""Branches, loops and jumps."""

from dataclasses import replace

from .datatypes import U32
from .expressions import condition, deciding_word
from .scope import NOWHERE, Kind, Scope, Together, Variable, block
from .tree import Code, braced, code, joined, optional, replaceable
from .variables import unrolling

MOST_TURNS = 40


def branch(scope: Scope, size: int) -> Code:
    decider, inner = deciding_word(scope)
    test = condition(scope, 1) if inner.together == Together.NONE else code("($ & 1)", decider)
    first = block(inner, (size + 1) // 2)
    second = block(inner, size // 2) if size > 1 else ""
    return replaceable(code("if ($) {\n$} else {\n$}\n", test, first, second), first, second)


def switch(scope: Scope, size: int) -> Code:
    decider, inner = deciding_word(scope)
    labels = [*(f"case {number}" for number in scope.random.sample(range(7), min(size + 1, 6))), "default"]
    scope.random.shuffle(labels)
    cases = []
    for label in labels:
        body = block(inner, 1) if scope.chance(0.7) else f"h += {scope.random.getrandbits(16)};\n"
        cases.append(optional(code(f"{label}:;\n$$", body, scope.pick("break;\n", "break;\n", ""))))
    return braced(code("switch ($ % 7)", decider), *cases)


class Loop:
    """What all loops share: a counter from 0, a limit, and a scope for the body."""

    def __init__(self, scope: Scope) -> None:
        self.counter, self.limit, self.end = scope.fresh("i"), scope.fresh("limit"), scope.fresh("end")
        most = scope.pick(3, 5, 8, 20) if scope.turns == 1 else 4
        self.decider, inner = deciding_word(scope)
        type = scope.pick("u32", "u32", "s32", "u64", "u8")
        self.start = code(f"{type} {self.counter} = 0, {self.limit} = $ % {most} + 1;\n", self.decider)
        inner = inner.seeing(Variable(f"(u32){self.counter}", U32, NOWHERE, NOWHERE, const=True))
        if inner.together == Together.NONE:
            inner = replace(inner, jumps=(*inner.jumps, "break", "continue", f"goto {self.end}"))
        elif inner.together == Together.BLOCK:
            inner = replace(inner, uniforms=(*inner.uniforms, f"(u32){self.counter}"))
        self.body = replace(inner, turns=scope.turns * most)

    def finish(self, *text: Code) -> Code:
        return braced("", self.start, *text, f"{self.end}:;\n")


def loop(scope: Scope, size: int) -> Code | None:
    if scope.turns > MOST_TURNS:
        return None
    it = Loop(scope)
    template = scope.pick(
        "for (; {0} < {1}; ++{0}) {{\n$}}\n",
        "while ({0}++ != {1}) {{\n$}}\n",
        "do {{\n$}} while (++{0} < {1});\n",
    )
    return it.finish(unrolling(scope), code(template.format(it.counter, it.limit), block(it.body, size)))


def goto_into_loop(scope: Scope, size: int) -> Code | None:
    if scope.turns > MOST_TURNS:
        return None
    it, label = Loop(scope), scope.fresh("inside")
    rest = code(f"{label}:;\n$", block(it.body, size // 2))
    if it.body.together == Together.NONE and scope.chance(0.3):
        rest = braced(code("if ($)", condition(it.body)), rest)
    head = f"for (; {it.counter} < {it.limit}; ++{it.counter})"
    jump = optional(code(f"if ($ & 2) goto {label};\n", it.decider))
    return it.finish(jump, braced(head, block(it.body, (size + 1) // 2), rest))


def duffs_device(scope: Scope, size: int) -> Code | None:
    if scope.turns > MOST_TURNS:
        return None
    it = Loop(scope)
    count = min(size + 1, 4)
    cases = joined(code(f"case {number}:;\n$", block(it.body, 1)) for number in range(count))
    turns = code(f"do {{\n$}} while (++{it.counter} < {it.limit});\n", cases)
    return it.finish(braced(code(f"switch ($ / 2 % {count})", it.decider), turns))


def tangle(scope: Scope, size: int) -> Code | None:
    """Blocks that jump to each other at will, until their fuel is spent."""
    if scope.turns > MOST_TURNS:
        return None
    fuel, labels = scope.fresh("fuel"), [scope.fresh("knot") for _ in range(min(size + 1, 4))]
    inner = replace(scope.at_most(Together.NONE), turns=scope.turns * 6)

    def hop() -> Code:
        return optional(code(f"if ($ && --{fuel} > 0) goto {scope.pick(*labels)};\n", condition(inner)))

    return braced("", f"s32 {fuel} = 6;\n", hop(), *(code(f"{each}:;\n$$", block(inner, 1), hop()) for each in labels))


def jump(scope: Scope, size: int) -> Code | None:
    return code(f"if ($) {scope.pick(*scope.jumps)};\n", condition(scope)) if scope.jumps else None


def early_return(scope: Scope, size: int) -> Code | None:
    if not scope.write_return:
        return None
    test = scope.pick(f"h % {7 * scope.turns} == 3", f"TID >= {scope.unit.threads - scope.random.randint(1, 34)}")
    return braced(f"if ({test})", scope.write_return(scope))


SIMPLE: list[Kind] = [jump, jump, early_return]
COMPOUND: list[Kind] = [branch, switch, loop, loop, goto_into_loop, duffs_device, tangle]
