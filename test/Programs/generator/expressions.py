"""Expressions of every type. None has a side effect.

`depth` bounds the nesting. `life` is the shortest lifetime that pointers in the value may point to.
"""

from .datatypes import U32, U64, U128, Array, Pointer, Record, Scalar, Type, spell
from .places import Place, find_place
from .scope import Scope, Together
from .tree import Code, Node, code, joined, replaceable

# {u} and {s} are the unsigned and the signed type, and {top} is the number of the highest bit.
BINARY = [
    *("($ + $)", "($ - $)", "($ ^ $)") * 3,
    "($ * ($ | 1))",
    "($ | $ >> 3 & 0x5555)",
    "($ & ~($ & 0x0ff0))",
    "($ << ($ & 7))",
    "($ >> ($ & {top}))",
    "({u})(({s})$ >> ($ & {top}))",
]
DIVISIONS = ["($ / ($ % 255 + 1))", "($ % ($ | 1))", "({u})(({s})$ / ({s})($ % 255 + 1))"]
COMPARISONS = ["$ < $", "$ >= $", "({s})$ < ({s})$", "(($ ^ $) & 1)", "(($ + $) & 3) != 0"]


def for_type(template: str, type: Scalar) -> str:
    return template.format(u=type.name, s=f"s{8 * type.size}", top=8 * type.size - 1)


def literal(scope: Scope) -> str:
    return f"{scope.pick(scope.random.randrange(10), scope.random.getrandbits(32), 0xFFFFFFFF, 0x80000000, 255)}u"


def below(scope: Scope, limit: int, depth: int = 0) -> Code:
    """A word that is less than `limit`."""
    if limit == 1 or depth < 0:
        return str(scope.random.randrange(limit))
    template = f"($ % {limit})" if limit & (limit - 1) else f"($ & {limit - 1})"
    return replaceable(code(template, word(scope, depth)), "0")


def name(scope: Scope, place: Place, depth: int) -> Node:
    return code(place.template, *(below(scope, length, scope.pick(-1, depth, depth)) for length in place.lengths))


def read(scope: Scope, type: Scalar, depth: int) -> Code:
    place = find_place(scope, lambda place: isinstance(place.type, Scalar))
    assert place and isinstance(place.type, Scalar)
    text = name(scope, place, depth)
    if place.type.is_float:
        return code(f"({type.name})(u32)($ * 2.5f + 0.25f)", text)
    if place.type.size > type.size and scope.chance(0.5):
        return code(f"({type.name})($ >> {4 * place.type.size})", text)
    return text if place.type == type else code(f"({type.name})$", text)


def integer(scope: Scope, type: Scalar, depth: int) -> Node:
    """A u32, u64 or u128."""
    operands: list[Code] = []
    roll = scope.random.random()
    if depth <= 0 or roll < 0.15:
        cast = "" if type == U32 else f"({type.name})"
        text = read(scope, type, depth - 1) if roll < 0.8 else cast + scope.pick(literal(scope), "TID", "h", "h")
    elif roll < 0.27 and type != U128:
        wide = scope.pick(U64, U64, U128) if type == U32 else U128
        text = code(f"({type.name})($ >> {scope.random.randrange(4 * wide.size)})", integer(scope, wide, depth))
    else:
        operands = [integer(scope, type, depth - 1), integer(scope, type, depth - 1)]
        if roll < 0.37:
            text = code("($ ? $ : $)", condition(scope, depth - 1), *operands)
        elif roll < 0.55 and type != U32:
            text = code(f"(($ << {4 * type.size}) - $)", *operands)
        else:
            # A 128-bit division is a long loop, which would take most of a device's time to compile.
            divides = scope.chance(0.01 if type == U128 else 0.08)
            text = code(for_type(scope.pick(*(DIVISIONS if divides else BINARY)), type), *operands)
    return replaceable(text, f"({type.name})1", f"({type.name})TID", *operands)


def word(scope: Scope, depth: int = 1) -> Node:
    return integer(scope, U32, depth)


def condition(scope: Scope, depth: int = 0) -> Node:
    roll = scope.random.random()
    if roll < 0.15:
        text = code(scope.pick("TID & 1", "TID & 4", "TID < 40", "TID % 3"))
    elif roll < 0.2:
        any_word = Pointer(U32, 1, const=True)
        text = code("$ != $", pointer(scope, any_word, scope.life, 0), pointer(scope, any_word, scope.life, 0))
    elif roll < 0.3 and depth > 0:
        text = code(scope.pick("$ && $", "$ || $"), condition(scope), condition(scope))
    else:
        type = scope.pick(U32, U32, U32, U32, U64, U128)
        text = code(for_type(scope.pick(*COMPARISONS), type), integer(scope, type, depth), integer(scope, type, 0))
    return replaceable(code("($)", text), "true", "false", "(TID & 1)")


def shared_by(scope: Scope, together: Together) -> Code:
    """A word that is the same for such threads."""
    if together == Together.NONE:
        return word(scope)
    terms = [scope.pick(*scope.uniforms), scope.pick(*scope.uniforms, str(scope.random.randrange(8)))]
    return f"({' + '.join(terms)}{' + TID / 32' * (together == Together.LANES)})"


def deciding_word(scope: Scope) -> tuple[Code, Scope]:
    """A word to branch on, and the scope beyond the branch."""
    together = scope.pick(Together.NONE, Together.NONE, Together.LANES, scope.together, scope.together)
    return shared_by(scope, together), scope.at_most(together)


def address(scope: Scope, type: Pointer, life: int, depth: int) -> Code:
    """Points into an object, or to where another pointer does."""

    def fits(place: Place) -> bool:
        match found := place.type:
            case Array() | Pointer() if found.element == type.element and found.length >= type.length:
                if isinstance(found, Pointer):
                    return place.holds <= life and found.const <= type.const
            case _ if found != type.element or type.length > 1:
                return False
        return place.addressable and place.life <= life and place.const <= type.const

    # The kernel gives each thread an object of every type that is pointed to.
    place = find_place(scope, fits)
    assert place
    text = name(scope, place, depth - 1)
    if not isinstance(place.type, Array | Pointer):
        return code("&$", text)
    return code("($ + $)", text, below(scope, place.type.length - type.length + 1, depth - 1))


def pointer(scope: Scope, type: Pointer, life: int, depth: int = 1) -> Code:
    roll = scope.random.random()
    if depth <= 0 or roll < 0.35:
        return address(scope, type, life, depth)
    first = pointer(scope, type, life, depth - 1)
    if roll < 0.45:
        through_integer = scope.pick("((u64)$ + (u64)TID * 4 - (u64)(TID << 2))", "(((u64)$ | TID & 1) & ~1ull)")
        if type.element != U32:
            through_integer = "(u64)$"
        return replaceable(code(f"(({spell(type)}){through_integer})", first), first)
    second = pointer(scope, type, life, depth - 1)
    return replaceable(code("($ ? $ : $)", condition(scope), first, second), first, second)


def initializer(scope: Scope, type: Type, life: int, depth: int = 0) -> Code:
    match type:
        case Array():
            return code("{$}", joined((initializer(scope, type.element, life) for _ in range(type.length)), ", "))
        case Record():
            fields = list(type.fields.values())[: 1 if type.is_union else None]
            return code("{$}", joined((initializer(scope, field, life) for field in fields), ", "))
    return value(scope, type, life, depth)


def value(scope: Scope, type: Type, life: int, depth: int = 1) -> Code:
    match type:
        case Pointer():
            return pointer(scope, type, life, depth)
        case Scalar() if type.is_float:
            return code(f"({type.name})($ & 0xffff)", word(scope, depth))
        case Scalar() if type.size < 4:
            return code(f"({type.name})$", word(scope, depth))
        case Scalar():
            return integer(scope, U32 if type.bit_field else type, depth)
    place = find_place(scope, lambda place: place.type == type and place.holds <= life)
    if place and scope.chance(0.8):
        return name(scope, place, depth - 1)
    return code(f"{spell(type)}$", initializer(scope, type, life))
