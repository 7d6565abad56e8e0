"""Puts a whole program together."""

from dataclasses import dataclass, replace
from random import Random

from . import calls, control, memory, threads
from .datatypes import (
    LONG_ARRAY,
    TYPEDEFS,
    U32,
    Array,
    Pointer,
    Type,
    define,
    random_pointer,
    random_struct,
    random_union,
    size_bound,
    spell,
)
from .launch import BLOCK_WORDS, KERNEL, Launch
from .scope import NOWHERE, THREAD, Kind, Scope, Together, Unit, Variable, statements
from .tree import Code, Node, braced, declaration, joined, optional
from .variables import declare_locals, observe_all, set_up

KERNEL_STATEMENTS = 14
# With the long arrays and the boards, 128 threads stay within 48 KiB.
SHARED_BYTES_A_THREAD = 200


@dataclass(frozen=True)
class Program:
    tree: Node
    launch: Launch


def random_unit(random: Random, launch: Launch) -> Unit:
    """Each program favours some kinds of statement and lacks others, which varies programs more than one mix does."""

    def some(kinds: list[Kind]) -> list[Kind]:
        return [kind for kind in kinds for _ in range(random.choice([0, 1, 1, 2]))]

    simple = [memory.assign, calls.call, *some([*memory.SIMPLE, *control.SIMPLE, threads.add_to_total])]
    compound = [control.branch, *some([*control.COMPOUND, memory.nested_scope])]
    simple += [kind for kind in memory.RARE if random.random() < 0.2]
    cooperation = random.choice(["none", "none", "whole", "divergent"])
    if cooperation != "none":
        simple += threads.SIMPLE + some(threads.SIMPLE)
    if cooperation == "divergent":
        compound += some(threads.COMPOUND)
    return Unit(random, launch.threads, simple, compound, has_exits=cooperation != "whole" and random.random() < 0.6)


def define_records(scope: Scope) -> Code:
    records = scope.unit.records
    for _ in range(scope.pick(1, 2, 2, 3)):
        name = scope.fresh("R")
        is_union = scope.chance(0.3)
        records.append(random_union(scope.random, name) if is_union else random_struct(scope.random, name, records))
    return joined(declaration(record.name, define(record)) for record in records)


def define_variables(scope: Scope) -> tuple[Code, Code, Scope]:
    """Memory that every function can name, with a part for each thread. Also gives the code that sets it up."""
    constants = ", ".join(str(scope.random.getrandbits(32)) for _ in range(LONG_ARRAY.length))
    definitions = [declaration("constants", f"__constant__ {spell(LONG_ARRAY, 'constants')} = {{{constants}}};\n")]
    setting_up = []
    scope = scope.seeing(Variable("constants", LONG_ARRAY, THREAD, THREAD, const=True))

    def add(name: str, definition: str, text: str, type: Type) -> None:
        nonlocal scope
        variable = Variable(text, type, THREAD, THREAD)
        definitions.append(declaration(name, definition + ";\n"))
        setting_up.append(declaration(name, set_up(scope, variable)))
        scope = scope.seeing(variable)
        if type == LONG_ARRAY:
            scope.unit.nonlocal_arrays.append(text)

    def add_global(type: Type) -> None:
        name = scope.fresh("global")
        add(name, f"__device__ {spell(type, name + '[BLOCKS * THREADS]')}", f"{name}[GID]", type)

    def add_shared(type: Type) -> None:
        name = scope.fresh("shared")
        add(name, f"__shared__ {spell(type, name + '[THREADS]')}", f"{name}[TID]", type)

    if scope.chance(0.3):
        text = f"(dynamic_words + TID * {LONG_ARRAY.length})"
        add("dynamic_words", "extern __shared__ u32 dynamic_words[]", text, LONG_ARRAY)
    else:
        scope.pick(add_shared, add_shared, add_global)(LONG_ARRAY)
    room = SHARED_BYTES_A_THREAD
    types: list[Type] = [*scope.unit.records, random_pointer(scope.random, scope.unit.records)]
    for type in types:
        if size_bound(type) <= room and scope.chance(0.5):
            room -= size_bound(type)
            add_shared(type)
        else:
            add_global(type)
    return joined(definitions), joined(setting_up), scope


def define_callees(scope: Scope) -> Code:
    meets = threads.meet_block in scope.unit.simple_kinds
    written = []
    for _ in range(scope.pick(1, 2, 2, 3)):
        together = scope.pick(Together.NONE, *Together) if meets else Together.NONE
        if scope.chance(0.15):
            written.append(calls.define_classes(scope))
        else:
            written.append(calls.define_functions(scope, together, scope.pick(1, 1, 1, 2), scope.chance(0.2)))
    return joined(written)


def define_kernel(scope: Scope, setting_up: Code) -> Code:
    statics = tuple(each for each in scope.variables if not each.const)
    scope = replace(scope, together=Together.BLOCK, is_kernel=True, uniforms=(*scope.uniforms, "n", "n", "in[3]"))
    if scope.unit.has_exits:
        scope = replace(scope, write_return=lambda _: "out[GID] = h;\nreturn;\n")
    words = Variable(f"(words + GID * {LONG_ARRAY.length})", LONG_ARRAY, THREAD, THREAD)
    scope.unit.nonlocal_arrays.append(words.text)
    kept = Variable("kept", Pointer(U32, 4), NOWHERE, THREAD)
    scope = scope.seeing(
        Variable("block.words", Array(U32, BLOCK_WORDS), THREAD, THREAD, const=True),
        Variable("in", LONG_ARRAY, THREAD, THREAD, const=True),
    )
    start = ["u32 h = GID * 2654435761u + n;\n", setting_up, threads.SET_UP_BOARD, optional(set_up(scope, words))]
    first_locals, scope = declare_locals(scope.seeing(words), 1, scope.pick(LONG_ARRAY, Array(U32, 6)))
    keep = declaration("kept", joined(["u32 *&kept = pointers[GID];\n", set_up(scope, kept)]))
    more_locals, scope = declare_locals(scope.seeing(kept), 2)

    body = statements(scope, KERNEL_STATEMENTS)
    for callee in reversed(scope.unit.callees):
        if not callee.is_called:
            body.insert(scope.random.randint(0, len(body)), optional(calls.call_to(scope, callee)))
    observed = statics + tuple(each for each in scope.variables[-5:] if each != kept)
    head = f'extern "C" __global__ void {KERNEL}'
    return braced(head, *start, first_locals, keep, more_locals, *body, observe_all(scope, observed), "out[GID] = h;\n")


def generate(seed: int) -> Program:
    random = Random(seed)
    launch = Launch.random(random)
    scope = Scope(random_unit(random, launch), uniforms=("blockIdx.x", "constants[1]", "constants[2]"))
    records = define_records(scope)
    variables, setting_up, scope = define_variables(scope)
    preamble = f"// Seed {seed}\n{TYPEDEFS}{launch.macros()}struct Block {{ u32 words[{BLOCK_WORDS}]; }};\n"
    callees = define_callees(scope)
    return Program(
        joined([preamble, records, variables, threads.BOARDS, callees, define_kernel(scope, setting_up)]), launch
    )
