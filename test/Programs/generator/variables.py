"""Declares variables, and folds their values into `h`, the hash that each function keeps."""

from .datatypes import (
    LONG_ARRAY,
    SCALARS,
    U8,
    U16,
    U32,
    U64,
    Array,
    Pointer,
    Record,
    Scalar,
    Type,
    random_pointer,
    spell,
)
from .expressions import initializer, literal, value, word
from .scope import Scope, Variable
from .tree import Code, Node, code, declaration, joined, optional


def unrolling(scope: Scope) -> str:
    return scope.pick("", "#pragma unroll 1\n", "#pragma unroll 1\n", "#pragma unroll 2\n")


def set_up(scope: Scope, variable: Variable) -> Code:
    """Gives its first value to a variable that has none."""
    if not isinstance(variable.type, Array):
        return code(f"{variable.text} = $;\n", value(scope, variable.type, variable.holds))
    head = f"#pragma unroll 1\nfor (u32 i = 0; i < {variable.type.length}; ++i) "
    return code(head + f"{variable.text}[i] = ($ + i) * 2654435761u >> 3;\n", word(scope, 0))


def random_type(scope: Scope) -> Type:
    records = scope.unit.records
    choices: list[Type] = [
        *scope.random.sample(SCALARS, 2),
        LONG_ARRAY,
        Array(scope.pick(U32, U32, U8, U16, U64), scope.random.randint(2, 8)),
        random_pointer(scope.random, records),
        random_pointer(scope.random, records),
        Array(random_pointer(scope.random, records) if scope.chance(0.6) else records[0], 2),
        scope.pick(*records),
    ]
    return scope.pick(*choices)


def declare_locals(scope: Scope, count: int, *first: Type) -> tuple[Node, Scope]:
    written = []
    for type in (*first, *(random_type(scope) for _ in range(count))):
        variable = Variable(scope.fresh("v"), type, scope.life, scope.life)
        declarator = spell(variable.type, variable.text)
        if variable.type != LONG_ARRAY:
            text = code(f"{declarator} = $;\n", initializer(scope, variable.type, scope.life, 1))
        elif scope.chance(0.7):
            text = code(f"{declarator};\n$", set_up(scope, variable))
        else:
            text = code(f"{declarator} = {{{', '.join(literal(scope) for _ in range(scope.pick(0, 9)))}}};\n")
        written.append(declaration(variable.text, text))
        scope = scope.seeing(variable)
    return joined(written), scope


def observe(scope: Scope, text: str, type: Type) -> Code:
    match type:
        case Scalar() if type.size > 4 and not type.is_float:
            return optional(f"h = h * 31 + (u32)({text} ^ {text} >> {8 * type.size - 32});\n")
        case Scalar():
            return optional(f"h = h * 31 + (u32){text};\n")
        case Record():
            fields = list(type.fields.items())[: 1 if type.is_union else None]
            aligned = optional(f"h += (u64)&{text} % {type.alignment};\n") if type.alignment else ""
            return joined([aligned, *(observe(scope, f"{text}.{name}", field) for name, field in fields)])
        case Pointer():
            return observe(scope, f"{text}[{type.length - 1}]", type.element) if type.element == U32 else ""
    index = scope.fresh("i")
    head = "#pragma unroll 1\n" * (type.length > 8) + f"for (u32 {index} = 0; {index} < {type.length}; ++{index})"
    return optional(code(head + " {\n$}\n", observe(scope, f"{text}[{index}]", type.element)))


def observe_all(scope: Scope, variables: tuple[Variable, ...]) -> Node:
    return optional(joined(observe(scope, each.text, each.type) for each in variables))
