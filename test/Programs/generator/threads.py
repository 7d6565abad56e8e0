"""Statements in which threads meet, or share memory."""

from dataclasses import replace

from .control import MOST_TURNS
from .expressions import below, condition, word
from .scope import ALL_LANES, Kind, Scope, Together, block
from .tree import Code, braced, code, declaration, joined

BOARDS = joined(declaration(name, f"__shared__ u32 {name}[THREADS];\n") for name in ("block_board", "warp_board"))
# A thread that exits early leaves this for others to read.
SET_UP_BOARD = declaration("block_board", "block_board[TID] = TID;\n__syncthreads();\n")
TOTALS = 4


def exchange(scope: Scope, barrier: str) -> Code:
    template = f"block_board[TID] = $;\n{barrier};\nh += block_board[$];\n{barrier};\n"
    return code(template, word(scope), below(scope, scope.unit.threads))


def meet_block(scope: Scope, size: int) -> Code | None:
    if scope.together < Together.BLOCK:
        return None
    if scope.chance(0.25):
        return code("h += __syncthreads_count($);\n", condition(scope))
    return exchange(scope, "__syncthreads()")


def meet_block_from_two_sides(scope: Scope, size: int) -> Code | None:
    if scope.together < Together.BLOCK:
        return None
    inner = scope.at_most(Together.NONE)
    sides = (joined([block(inner, size // 2), exchange(inner, "__barrier_sync(0)")]) for _ in range(2))
    return code("if ($) {\n$} else {\n$}\n", condition(scope), *sides)


def meet_warp(scope: Scope, size: int) -> Code | None:
    if scope.together < Together.LANES:
        return None
    if scope.chance(0.3):
        function, operand = scope.pick(
            ("__ballot_sync", condition(scope)),
            ("__any_sync", condition(scope)),
            ("__match_any_sync", below(scope, 4)),
            ("__reduce_add_sync", word(scope)),
        )
        return code(f"h += {function}({scope.lanes}, $);\n", operand)

    lanes, step = scope.lanes, scope.pick(1, 2, 5, 16)
    other, fetch = scope.pick(
        (below(scope, 32), f"u32 got = __shfl_sync({lanes}, $, other);\n"),
        (f"LANE ^ {step}", f"u32 got = __shfl_xor_sync({lanes}, $, {step});\n"),
        (f"LANE + {step} < 32 ? LANE + {step} : LANE", f"u32 got = __shfl_down_sync({lanes}, $, {step});\n"),
        (f"LANE >= {step} ? LANE - {step} : LANE", f"u32 got = __shfl_up_sync({lanes}, $, {step});\n"),
        (
            below(scope, 32),
            f"warp_board[TID] = $;\n__syncwarp({lanes});\n"
            f"u32 got = present ? warp_board[TID - LANE + other] : 0;\n__syncwarp({lanes});\n",
        ),
    )
    # What a lane that is not there gives is undefined.
    all_present = lanes == ALL_LANES and not scope.unit.has_exits and scope.unit.threads % 32 == 0
    present = "true" if all_present else f"__ballot_sync({lanes}, 1) >> other & 1"
    choose = code(f"u32 other = $;\nbool present = {present};\n", other)
    return braced("", choose, code(fetch, word(scope)), "if (present) h += got;\n")


def split_warp(scope: Scope, size: int) -> Code | None:
    """A branch on each side of which the lanes still meet."""
    if scope.together < Together.LANES:
        return None
    taken = scope.fresh("lanes")
    sides = []
    for lanes in (taken, f"({scope.lanes} & ~{taken})"):
        inner = replace(scope, together=Together.LANES, lanes=lanes)
        sides.append(joined([block(inner, size // 2), meet_warp(inner, 0) or ""]))
    vote = code(f"u32 {taken} = __ballot_sync({scope.lanes}, $);\n", condition(scope))
    return braced("", vote, code(f"if ({taken} >> LANE & 1) {{\n$}} else {{\n$}}\n", *sides))


def thin_warp(scope: Scope, size: int) -> Code | None:
    """A loop that lanes leave at different turns, and in which those that remain meet."""
    if scope.together < Together.LANES or scope.turns > MOST_TURNS:
        return None
    lanes, left = scope.fresh("lanes"), scope.fresh("left")
    inner = replace(scope, together=Together.LANES, lanes=lanes, turns=scope.turns * 3)
    head = f"for (u32 {lanes} = {scope.lanes}, {left} = $; {lanes} = __ballot_sync({lanes}, {left}), {left}; --{left})"
    return braced(code(head, below(scope, 4)), block(inner, size), meet_warp(inner, 0) or "")


def add_to_total(scope: Scope, size: int) -> Code | None:
    """Nothing reads the totals, so the order of the additions does not matter."""
    if not scope.is_kernel:
        return None
    return code("atomicAdd(totals + $, $);\n", below(scope, TOTALS), word(scope))


# Threads that only meet as a whole block are lowered in another way than those that meet in part.
SIMPLE: list[Kind] = [meet_block, meet_warp]
COMPOUND: list[Kind] = [meet_block_from_two_sides, split_warp, thin_warp]
