"""The types that programs use, and random structs and unions of them."""

from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Scalar:
    name: str
    size: int
    is_float: bool = False
    bit_field: int = 0


@dataclass(frozen=True)
class Array:
    element: "Type"
    length: int


@dataclass(frozen=True)
class Pointer:
    element: "Type"
    # How many elements are sure to be there.
    length: int
    const: bool = False


@dataclass(frozen=True, eq=False)
class Record:
    name: str
    fields: dict[str, "Type"]
    is_union: bool = False
    alignment: int = 0


Type = Scalar | Array | Pointer | Record

U8, U16, U32, U64, U128 = (Scalar(f"u{8 * size}", size) for size in (1, 2, 4, 8, 16))
NARROW = [U8, U16, Scalar("s8", 1), Scalar("s16", 2)]
SCALARS = [U32, U32, U32, U64, U64, U128, *NARROW, Scalar("float", 4, True), Scalar("double", 8, True)]

# The words that a long pointer reaches, and those of an array that it may point into.
LONG = 32
LONG_ARRAY = Array(U32, LONG + 7)

TYPEDEFS = """\
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32; typedef unsigned long long u64;
typedef signed char s8; typedef short s16; typedef int s32; typedef long long s64;
typedef unsigned __int128 u128; typedef __int128 s128;
"""


def spell(type: Type, name: str = "") -> str:
    """The declarator."""
    match type:
        case Array():
            return spell(type.element, f"{name}[{type.length}]")
        case Pointer():
            return "const " * type.const + spell(type.element, f"*{name}")
        case Scalar() if type.bit_field:
            return f"{type.name} {name} : {type.bit_field}"
    return f"{type.name} {name}".strip()


def size_bound(type: Type) -> int:
    """No less than the size and the padding before it."""
    match type:
        case Scalar():
            return 2 * type.size
        case Pointer():
            return 16
        case Array():
            return size_bound(type.element) * (type.length + 1) // (2 if isinstance(type.element, Scalar) else 1)
    return sum(map(size_bound, type.fields.values())) + 2 * max(type.alignment, 16)


def define(record: Record) -> str:
    keyword = "union" if record.is_union else "struct"
    alignment = f" alignas({record.alignment})" if record.alignment else ""
    fields = " ".join(f"{spell(type, name)};" for name, type in record.fields.items())
    return f"{keyword}{alignment} {record.name} {{ {fields} }};\n"


def random_pointer(random: Random, records: list[Record]) -> Pointer:
    if records and random.random() < 0.25:
        return Pointer(random.choice(records), 1)
    return Pointer(U32, random.choice([1, 4, 4, LONG]), const=random.random() < 0.3)


def random_union(random: Random, name: str) -> Record:
    """Every member fills the union, so any may be read."""
    size = random.choice([8, 16])
    elements = random.sample([scalar for scalar in (*NARROW, U32, U64, U128) if scalar.size <= size], 3)
    elements.sort(key=lambda scalar: -scalar.size)
    # Clang 19 crashes on a result that holds an array of u128.
    fields: dict[str, Type] = {
        f"as_{each.name}": each if each.size == size else Array(each, size // each.size) for each in elements
    }
    return Record(name, fields, is_union=True)


def random_struct(random: Random, name: str, records: list[Record]) -> Record:
    def field() -> Type:
        choices: list[Type] = [
            *random.sample(SCALARS, 3),
            Scalar("u32", 4, bit_field=random.randint(1, 20)),
            Array(random.choice([U32, U32, U8, U16, U64]), random.randint(2, 4)),
            random_pointer(random, records),
            *records[-1:],
        ]
        return random.choice(choices)

    fields = {f"m{index}": field() for index in range(random.randint(1, 4))}
    return Record(name, fields, alignment=random.choice([0, 0, 0, 0, 32]))
