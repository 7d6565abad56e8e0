"""Source text as a tree, in which each node knows what simpler text may stand in its place."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, zip_longest


@dataclass(eq=False)
class Node:
    parts: list["Code"]
    # Each of these keeps the program well defined.
    simpler: list["Code"] = field(default_factory=list)
    # The node is left out of a program that does not use this name.
    declares: str | None = None


Code = Node | str


def code(template: str, *holes: Code) -> Node:
    """The template, with a hole in place of each `$`."""
    pieces = template.split("$")
    assert len(pieces) == len(holes) + 1, template
    return Node(list(chain.from_iterable(zip_longest(pieces, holes, fillvalue=""))))


def joined(items: Iterable[Code], separator: str = "") -> Node:
    return Node([part for item in items for part in (separator, item)][1:])


def braced(head: Code, *body: Code) -> Node:
    return code("$ {\n$}\n", head, joined(body))


def replaceable(text: Code, *simpler: Code) -> Node:
    return Node([text], list(simpler))


def optional(text: Code) -> Node:
    return replaceable(text, "")


def declaration(name: str, text: Code) -> Node:
    return Node([text], declares=name)


def used_names(root: Node) -> set[str]:
    used: set[str] = set()
    waiting: dict[str, list[Node]] = defaultdict(list)
    work: list[Code] = [root]
    while work:
        item = work.pop()
        if isinstance(item, str):
            for name in re.findall(r"\w+", item):
                used.add(name)
                work += waiting.pop(name, [])
        elif item.declares and item.declares not in used:
            waiting[item.declares].append(item)
        else:
            work += item.parts
    return used


def walk(root: Node) -> Iterator[Code]:
    """The nodes and text that the program uses, in order, each node before its parts."""
    used = used_names(root)
    work: list[Code] = [root]
    while work:
        item = work.pop()
        if isinstance(item, str):
            yield item
        elif not item.declares or item.declares in used:
            yield item
            work += reversed(item.parts)


def render(root: Node) -> str:
    lines = []
    depth = 0
    for line in "".join(item for item in walk(root) if isinstance(item, str)).splitlines():
        depth -= line.startswith("}")
        lines.append("  " * depth + line.strip() + "\n")
        depth += line.endswith("{")
    return "".join(lines)
