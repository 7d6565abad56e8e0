"""Finds the objects that a scope can name: variables, their parts, and what their pointers reach."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from .datatypes import Array, Pointer, Record, Type
from .scope import THREAD, Scope


@dataclass(frozen=True)
class Place:
    # Has a `$` for each index, which must be below the length at the same position in `lengths`.
    template: str
    lengths: tuple[int, ...]
    type: Type
    life: int
    # The shortest lifetime that a pointer read from here, or written here, may point to.
    holds: int
    accepts: int
    const: bool
    # A pointer into a union would break the rules of aliasing.
    addressable: bool = True


def within(place: Place) -> Iterator[Place]:
    yield place
    match type := place.type:
        case Record():
            for name, field in type.fields.items():
                template = f"{place.template}.{name}"
                yield from within(replace(place, template=template, type=field, addressable=not type.is_union))
        case Array():
            lengths = (*place.lengths, type.length)
            yield from within(replace(place, template=place.template + "[$]", lengths=lengths, type=type.element))
        case Pointer():
            lengths = (*place.lengths, type.length)
            target = Place(place.template + "[$]", lengths, type.element, place.holds, place.holds, THREAD, type.const)
            yield from within(target)


def find_place(scope: Scope, wanted: Callable[[Place], bool]) -> Place | None:
    # The later a variable was declared, the likelier it is.
    ranked = sorted(enumerate(scope.variables, 4), key=lambda entry: -entry[0] * scope.random.random())
    for _, each in ranked:
        whole = Place(each.text, (), each.type, each.life, each.holds, each.holds, each.const)
        if found := list(filter(wanted, within(whole))):
            return scope.pick(*found)
    return None
