"""Checks that code under lib/ and include/ uses only the layers below its own. Takes the root of the project."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# From the bottom up. "Transforms" is the pipeline and its stages, none of which may include another.
LAYERS = [
    "Support",
    "Image",
    "Syntax",
    "IR",
    "Layout",
    "Import",
    "DeviceLib",
    "Transforms/Utils",
    "Transforms",
    "Emit",
    "Driver",
    "CAPI",
    "Plugin",
    # These come last, since no other layer may need OpenCL. Of those above, they link only Support and Image.
    "Runtime",
    "CUDADriver",
    "CUDARuntime",
    "CUDAStandIns",
]

# What only one file may name, so that a new release of LLVM or of the Khronos translator changes only that file.
CONFINED = {
    "include/ptx2spv/IR/LLVMVersion.h": re.compile(
        r"\b(Intrinsic::getDeclaration|lookupIntrinsicID|\w*IsNewDbgInfoFormat|LLVMTargetMachine|typeIncompatible"
        r"|[gs]etTargetTriple|getOrInsertDeclaration|SplitBlockAndInsertSimpleForLoop|CmpPredicate"
        r"|CodeGenTargetMachineImpl)\b"
    ),
    "lib/Emit/KhronosWriter.cpp": re.compile(r"\b(writeSpirv|SPIRV::\w+)"),
}


def layer_of(path: str) -> int | None:
    """The layer of a path that starts below lib/ or include/ptx2spv/."""
    return next((index for index, name in enumerate(LAYERS) if path.startswith(name + "/")), None)


def include_problem(own: int, folder: Path, header: str) -> str | None:
    if header.startswith("ptx2spv/"):
        theirs = layer_of(header.removeprefix("ptx2spv/"))
        if theirs is not None and theirs > own:
            return f"{LAYERS[own]} includes {LAYERS[theirs]}, which is above it"
    elif (folder / header).exists() and (".." in header or (LAYERS[own] == "Transforms" and "/" in header)):
        return f"'{header}' is private to another folder"
    return None


def problems(root: Path, base: Path, source: Path) -> Iterator[str]:
    name = source.relative_to(root).as_posix()
    own = layer_of(source.relative_to(base).as_posix())
    if own is None:
        yield f"{name}: its folder is in no layer"
        return
    for number, line in enumerate(source.read_text().splitlines(), start=1):
        included = re.match(r'#include "(.*)"', line)
        if included and (problem := include_problem(own, source.parent, included[1])):
            yield f"{name}:{number}: {problem}"
        for owner, pattern in CONFINED.items():
            if name != owner and (found := pattern.search(line)):
                yield f"{name}:{number}: '{found[1]}' belongs in {owner}"


def main() -> int:
    root = Path(sys.argv[1])
    found = [
        problem
        for base in (root / "lib", root / "include/ptx2spv")
        for source in sorted(base.rglob("*"))
        if source.suffix in (".cpp", ".h", ".def")
        for problem in problems(root, base, source)
    ]
    for problem in found:
        print(problem)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
