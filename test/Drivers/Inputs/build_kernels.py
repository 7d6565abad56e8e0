"""build_kernels.py SCRATCH CLANG mesa | ocloc DEVICE [OPTION...]

Has a GPU's compiler build a kernel of each kind, and runs nothing. CLANG is the command that compiles
CUDA, as one word. The options are those of ptx2spv.
"""

import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[3]


class Kernel(NamedTuple):
    source: str
    launch: str
    options: str = ""


KERNELS = {
    "saxpy": Kernel("examples/saxpy.ptx", "--block=256 u32:1 f32:1 f32[1] f32[1]"),
    "barriers": Kernel("examples/sum.cu", "--block=64 s32[1] s32:1 s32[1]"),
    "shuffles": Kernel("test/Execute/Threads/shapes.cu", "--block=10,7 u32[1]"),
    "resumable": Kernel("test/Execute/Threads/shapes.cu", "--block=10,7 u32[1]", "--force-resumable"),
    "named-barriers": Kernel("test/Execute/Threads/named-barriers.ptx", "--block=96 u32[1] u32:96"),
    "polling": Kernel("test/Execute/Threads/polling-regions.cu", "--block=96 u32[1]", "--kernel=handshake"),
    "matrix": Kernel("test/Execute/Matrix/wmma-satfinite.ptx", "--block=64 u32[1] u32[1]"),
    "recursion": Kernel("test/Execute/Calls/stack.ptx", "u32[1]", "--kernel=descend"),
    "indirect-calls": Kernel("test/Execute/Calls/indirect.ptx", "u32[1]", "--kernel=calls"),
    "variables": Kernel("test/Drivers/Inputs/needs.ptx", "u32[1]", "--kernel=variables"),
    "printf": Kernel("test/Execute/Services/printed-literals.cu", "u32:20"),
}


def mesa_commands(ptx: Path, kernel: Kernel) -> list[list[str]]:
    """The runtime chooses the options, as it would for a launch."""
    return [["ptx-run", "--build-only", str(ptx), *kernel.options.split(), *kernel.launch.split()]]


def ocloc_commands(ptx: Path, kernel: Kernel, module: Path, device: str, *options: str) -> list[list[str]]:
    return [
        ["ptx2spv", "--abi=context", str(ptx), *kernel.options.split(), *options, "-o", str(module)],
        ["ocloc", "compile", "-spirv_input", "-device", device, "-file", str(module), "-out_dir", str(module.parent)],
    ]


def main() -> int:
    folder, clang, compiler, *arguments = sys.argv[1:]
    scratch = Path(folder)
    scratch.mkdir(exist_ok=True)
    failures = 0
    for name, kernel in KERNELS.items():
        ptx = source = ROOT / kernel.source
        if source.suffix == ".cu":
            ptx = scratch / f"{name}.ptx"
            subprocess.run([*shlex.split(clang), "-O2", "-S", source, "-o", ptx], check=True)
        if compiler == "mesa":
            commands = mesa_commands(ptx, kernel)
        else:
            commands = ocloc_commands(ptx, kernel, scratch / f"{name}.spv", *arguments)
        if any(subprocess.call(command, stdout=sys.stderr) for command in commands):
            print(f"{name} was not built: {shlex.join(commands[-1])}", file=sys.stderr)
            failures += 1
    print(f"{len(KERNELS) - failures} built, {failures} not")
    return failures != 0


if __name__ == "__main__":
    sys.exit(main())
