"""Statements that read and write the thread's own memory."""

from dataclasses import replace

from .datatypes import LONG, U32, Array, Pointer, Scalar, spell
from .expressions import below, condition, name, pointer, value, word
from .places import find_place
from .scope import Kind, Scope, block
from .tree import Code, braced, code, replaceable
from .variables import declare_locals, observe_all, unrolling


def mix(scope: Scope, size: int) -> Code:
    return code("h = h * 31 + $;\n", word(scope, 2))


def assign(scope: Scope, size: int) -> Code | None:
    wants_scalar = scope.chance(0.5)
    place = find_place(
        scope,
        lambda it: not it.const and not isinstance(it.type, Array) and isinstance(it.type, Scalar) == wants_scalar,
    )
    if not place:
        return None
    operator = scope.pick("=", "+=", "^=") if place.type == U32 else "="
    return code(f"$ {operator} $;\n", name(scope, place, 0), value(scope, place.type, place.accepts, scope.pick(1, 2)))


def access_oddly(scope: Scope, size: int) -> Code:
    """Reaches four words as something other than an array of them."""
    template, limit = scope.pick(
        ("((u8 *)$)[$] ^= h;\n", 16),
        ("($ + 3)[-(s32)$] += h;\n", 4),
        ("*(u32 *)((u64)$ + 4 * $) -= h;\n", 4),
        ("memset($, h, $);\n", 17),
        ("memcpy((u8 *)$ + $, &h, 3);\n", 14),
        ("memcpy(&h, (u8 *)$ + $, 3);\n", 14),
    )
    return code(template, pointer(scope, Pointer(U32, 4), scope.life), below(scope, limit))


def access_volatile(scope: Scope, size: int) -> Code:
    template = scope.pick("*(volatile u32 *)$ = h;\n", "h ^= *(volatile u32 *)$;\n")
    return code(template, pointer(scope, Pointer(U32, 1), scope.life))


def access_atomically(scope: Scope, size: int) -> Code:
    first, second = (code(f"{scope.pick(*scope.unit.nonlocal_arrays)} + $", below(scope, LONG)) for _ in range(2))
    return code("h ^= atomicAdd($ ? $ : $, $);\n", condition(scope), first, second, word(scope, 0))


# Loops over up to `count` words of `from` and `to`, which may overlap.
SWEEPS = [
    "for (const u32 *end = from + count; from != end; ++from) sum += *from;",
    "for (const u32 *end = from + count; from < end; ++from) sum ^= *from * 3;",
    "for (u32 i = 0; i < count; ++i) sum += from[i];",
    "for (u64 i = 0;; ++i) { sum += *from++; if (i + 1 >= count) break; }",
    "for (u64 at = (u64)from, i = 1; i <= count; ++i, at += 4) sum += *(const u32 *)at;",
    "for (u64 at = (u64)to, end = at + 4 * count; at < end; at += 4) *(u32 *)at += h;",
    "for (s32 i = count - 1; i >= 0; --i) sum = from[i] > sum ? from[i] : sum;",
    "for (u32 i = 0; i + 1 < count; i += 2) sum += from[i] - from[i + 1];",
    "for (u32 i = 0; i < count; ++i) sum += ((const u8 *)from)[3 * i];",
    "for (u32 i = 0; i < count; ++i) to[i] = from[i] * 5 + i;",
    "for (u32 i = 0; i < count; ++i) if (from[i] & 2) to[i] ^= h;",
    "for (u32 i = 0; i < count; ++i) to[from[i] & 31] += i;",
    "for (u32 *at = to + count; at != to;) *--at += *from++;",
    "while (count--) *to++ = *from++;",
    "while (count-- && (*from & 15)) sum += *from++;",
    "for (u32 *at = to; at != to + count; ++at) if (*at % 7 == 0) { sum = at - to; break; }",
]


def sweep(scope: Scope, size: int) -> Code:
    """A loop that is simple and long enough for a device to vectorise."""
    scope.unit.work += scope.turns * LONG
    source, target = Pointer(U32, LONG, const=True), Pointer(U32, LONG)
    uniform = f"{LONG} - {scope.pick(*scope.uniforms)} % {LONG // 2}"
    return braced(
        "",
        code(f"{spell(source, 'from')} = $;\n", pointer(scope, source, scope.life, scope.pick(0, 1))),
        code(f"{spell(target, 'to')} = $;\n", pointer(scope, target, scope.life, scope.pick(0, 1))),
        code("u32 count = $;\n", replaceable(scope.pick(uniform, below(scope, LONG + 1)), "17")),
        f"{scope.pick('u32', 'u32', 'u64')} sum = 0;\n{unrolling(scope)}{scope.pick(*SWEEPS)}\n",
        "h = h * 31 + (u32)(sum ^ sum >> 16);\n",
    )


def nested_scope(scope: Scope, size: int) -> Code:
    """Variables with a short life, whose memory a compiler may use again."""
    declarations, inner = declare_locals(replace(scope, life=scope.life + 1), scope.pick(1, 2))
    return braced("", declarations, block(inner, size), observe_all(inner, inner.variables[len(scope.variables) :]))


SIMPLE: list[Kind] = [mix, assign, assign, assign, access_oddly, sweep]
RARE: list[Kind] = [access_volatile, access_atomically]
