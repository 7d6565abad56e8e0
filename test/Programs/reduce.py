"""Makes a program smaller for as long as it still fails."""

from collections.abc import Callable

from generator.tree import Code, Node, render, walk


def length(text: Code) -> int:
    return len(text) if isinstance(text, str) else sum(map(length, text.parts))


def reduce(tree: Node, still_fails: Callable[[], bool]) -> None:
    """Changes the tree in place. Tries the largest nodes first, and statements before expressions."""
    tried: set[Node] = set()

    def candidates() -> list[Node]:
        return [item for item in walk(tree) if isinstance(item, Node) and item.simpler and item not in tried]

    def simplify(node: Node) -> None:
        before, parts = render(tree), node.parts
        for simpler in node.simpler:
            node.parts = [simpler]
            if len(render(tree)) < len(before) and still_fails():
                node.simpler = []
                return
        node.parts = parts

    # What could not go at first often can once its users have gone.
    for _ in range(2):
        tried.clear()
        while nodes := candidates():
            node = max(nodes, key=lambda node: ("" in node.simpler, length(node)))
            tried.add(node)
            simplify(node)
