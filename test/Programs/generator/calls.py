"""Calls, and the functions, tables of functions and classes that they reach."""

from collections.abc import Callable
from dataclasses import replace

from .datatypes import SCALARS, U32, U128, Pointer, Record, Type, random_pointer, spell
from .expressions import below, condition, pointer, shared_by, value, word
from .scope import CALLER, FRAME, Callee, Scope, Signature, Together, Variable, statements
from .tree import Code, Node, braced, code, declaration, joined, optional, replaceable
from .variables import declare_locals, observe, observe_all

MOST_WORK = 4000
MOST_DEPTH = 3

BeginCall = Callable[[Scope], tuple[Code, Code]]


def write_call(scope: Scope, signature: Signature, begin_call: BeginCall) -> Code:
    preparation, start = begin_call(scope)
    arguments = [value(scope, type, scope.life, scope.pick(0, 1)) for type in signature.parameters]
    lanes = [scope.lanes] * (signature.together == Together.LANES)
    call = code("$$);\n", start, joined(["h", *lanes, *arguments], ", "))
    if not signature.result:
        return braced("", preparation, call)
    result = scope.fresh("result")
    keep = code(f"{spell(signature.result, result)} = $", call)
    return braced("", preparation, keep, observe(scope, result, signature.result))


def call_to(scope: Scope, callee: Callee) -> Code:
    callee.is_called = True
    scope.unit.work += scope.turns * callee.work
    return write_call(scope, callee.signature, callee.begin_call)


def call(scope: Scope, size: int) -> Code | None:
    callees = [
        callee
        for callee in scope.unit.callees
        if callee.signature.together <= scope.together and scope.turns * callee.work <= MOST_WORK
    ]
    return call_to(scope, min(callees, key=lambda it: it.is_called + 2 * scope.random.random())) if callees else None


def random_signature(scope: Scope, together: Together, indirect: bool) -> Signature:
    def random_type() -> Type:
        records = scope.unit.records
        choices: list[Type] = [scope.pick(*SCALARS), random_pointer(scope.random, records), scope.pick(*records)]
        return scope.pick(*choices)

    result = random_type() if scope.chance(0.9) else None
    parameters = [random_type() for _ in range(scope.random.randint(1, 3))]
    # Clang 19 writes an invalid `.callprototype` if a record follows a u128.
    if indirect and any(isinstance(type, Record) for type in parameters):
        parameters.sort(key=lambda type: type == U128)
    return Signature(result, parameters, together)


def prototype(signature: Signature, name: str, recursive: bool = False) -> str:
    parameters = [
        *["u32 depth"] * recursive,
        "u32 h",
        *["u32 lanes"] * (signature.together == Together.LANES),
        *(spell(type, f"p{index}") for index, type in enumerate(signature.parameters)),
    ]
    declarator = f"{name}({', '.join(parameters)})"
    return spell(signature.result, declarator) if signature.result else f"void {declarator}"


def function_body(outer: Scope, signature: Signature, size: int, recurse: Callable[[Scope], Code] | None) -> Node:
    def write_return(scope: Scope) -> Code:
        # The caller sees `h` in memory, since not every type of result can carry it.
        leave_hash = optional(code("*$ += h;\n", pointer(scope, Pointer(U32, 1), CALLER, 0)))
        if signature.result == U32:
            return code("return h ^ $;\n", word(scope))
        return code("$return $;\n", leave_hash, value(scope, signature.result, CALLER) if signature.result else "")

    parameters = (Variable(f"p{index}", type, FRAME, CALLER) for index, type in enumerate(signature.parameters))
    scope = replace(outer.seeing(*parameters), life=FRAME, together=signature.together)
    if signature.together == Together.LANES:
        scope = replace(scope, lanes="lanes")
    elif signature.together == Together.NONE:
        scope = replace(scope, write_return=write_return)
    declarations, scope = declare_locals(scope, scope.pick(0, 1, 2))
    body = statements(scope, size)
    if recurse:
        body.insert(scope.random.randint(0, len(body)), optional(recurse(scope)))
    own = scope.variables[len(outer.variables) :]
    return joined([declarations, *body, observe_all(scope, own), write_return(scope)])


def define_functions(scope: Scope, together: Together, count: int, recursive: bool) -> Code:
    """Functions of one signature. If there are several, they are called through a pointer."""
    signature = random_signature(scope, together, indirect=count > 1)
    names, table = [scope.fresh("f") for _ in range(count)], scope.fresh("table")
    # Threads that meet in a function must all choose the same one, and recurse equally deep.
    choosers = Together.BLOCK if together else Together.NONE

    def choose(scope: Scope) -> tuple[Code, Code]:
        if count == 1:
            return "", names[0]
        index = code(f"$ % {count}", shared_by(scope, choosers))
        ways: list[tuple[Code, Code]] = [
            ("", code(f"{table}[$]", index)),
            ("", code(f"($ ? {names[0]} : {names[1]})", index)),
            (declaration("own", f"decltype(+{names[0]}) own[] = {{{', '.join(names)}}};\n"), code("own[$]", index)),
        ]
        preparation, chosen = scope.pick(*ways)
        return preparation, replaceable(chosen, *names)

    def begin_call(scope: Scope, depth: str = "") -> tuple[Code, Code]:
        preparation, function = choose(scope)
        if recursive and not depth:
            return preparation, code(f"$($ % {MOST_DEPTH + 1}, ", function, shared_by(scope, choosers))
        return preparation, code(f"$({depth}", function)

    def recurse(scope: Scope) -> Code:
        return code("if (depth)$", write_call(scope, signature, lambda scope: begin_call(scope, "depth - 1, ")))

    scope.unit.work = 0
    inlining = "__noinline__ " if scope.chance(0.8) else ""
    heads = {name: f"__device__ {inlining}{prototype(signature, name, recursive)}" for name in names}
    written = [declaration(name, f"{head};\n") for name, head in heads.items() if recursive and count > 1]
    entries = declaration(table, f"__device__ decltype(+{names[0]}) {table}[] = {{{', '.join(names)}}};\n")
    size = scope.random.randint(2, 5) if count == 1 else 2
    definitions = [
        declaration(name, braced(head, function_body(scope, signature, size, recurse if recursive else None)))
        for name, head in heads.items()
    ]
    scope.unit.callees.append(Callee(signature, begin_call, scope.unit.work * (1 + MOST_DEPTH * recursive)))
    return joined([*written, entries, *definitions] if written else [*definitions, entries])


def define_classes(scope: Scope) -> Code:
    """A base class and two others. Objects live on the stack, and pass a call on to the one that is their part."""
    signature = random_signature(scope, Together.NONE, indirect=True)
    base, leaf, wrapper = (scope.fresh("C") for _ in range(3))
    inside = scope.seeing(Variable("state", U32, FRAME, FRAME))

    def ask_part(scope: Scope) -> Code:
        return write_call(scope, signature, lambda _: ("", "part->method("))

    def define(name: str, head: str, recurse: Callable[[Scope], Code] | None = None) -> Code:
        method = f"__device__ virtual {prototype(signature, 'method')}"
        return declaration(name, code(f"{head}\n$}};\n", braced(method, function_body(inside, signature, 1, recurse))))

    def begin_call(scope: Scope) -> tuple[Code, Code]:
        objects = code(
            f"{base} a($);\n{leaf} b($);\n{wrapper} c($ ? &a : &b), d(&c);\n{base} *all[] = {{&a, &b, &c, &d}};\n",
            word(scope, 0),
            word(scope, 0),
            condition(scope),
        )
        return objects, code("all[$]->method(", below(scope, 4))

    scope.unit.work = 0
    classes = [
        define(base, f"struct {base} {{\nu32 state;\n__device__ {base}(u32 s) : state(s) {{}}"),
        define(leaf, f"struct {leaf} : {base} {{\n__device__ {leaf}(u32 s) : {base}(~s) {{}}"),
        define(
            wrapper,
            f"struct {wrapper} : {base} {{\n{base} *part;\n__device__ {wrapper}({base} *p) : {base}(7), part(p) {{}}",
            ask_part,
        ),
    ]
    scope.unit.callees.append(Callee(signature, begin_call, 2 * scope.unit.work))
    return joined(classes)
