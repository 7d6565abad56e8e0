"""What a program gives without ptx2spv: its PTX or IR, and its answer on the host."""

import hashlib
import os
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from failures import Failure, Kind, describe, log
from generator.launch import Launch

INPUTS = Path(__file__).resolve().parent / "Inputs"
INCLUDE = INPUTS.parents[2] / "include"
TIMEOUT = 600

# PTX that was read, and found not to compute what its source says. A name ends in a hash of the source.
MISCOMPILED = {
    ("268-05a12bd7fd3e", "nvcc"): "nvcc 13.0 takes a bit-field's value from the member before it",
}


def run_step(command: list[str], folder: Path) -> str:
    tool = Path(command[0]).name
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", timeout=TIMEOUT)
    except subprocess.TimeoutExpired:
        raise Failure(Kind.UNBUILT, f"{tool} did not end") from None
    log(folder, command, done.stderr)
    if done.returncode:
        raise Failure(Kind.UNBUILT, f"{tool}: {describe(done.returncode, done.stderr)}")
    return done.stdout


@dataclass(frozen=True)
class Build:
    name: str
    command: list[str]

    @property
    def file(self) -> str:
        return self.name + (".ll" if "-emit-llvm" in self.command else ".ptx")

    def compile(self, folder: Path) -> None:
        run_step([*self.command, "-std=c++17", "-w", "k.cu", "-o", self.file], folder)


def available_builds(clang: str) -> list[Build]:
    cuda = [clang, "-x", "cuda", "--cuda-device-only", "--cuda-path=/nonexistent", "-nocudainc", "-nocudalib", "-S"]
    cuda += ["--offload-arch=sm_80", "--cuda-feature=+ptx85", f"-I{INCLUDE}", "-include", f"{INPUTS}/clang.h"]
    cuda += ["-fno-crash-diagnostics"]
    # Under -nocudalib, Clang does not pass the first flag on to its back end.
    short = ["-fcuda-short-ptr", "-mllvm", "--nvptx-short-ptr"]
    builds = [
        Build("clang-O0", [*cuda, "-O0"]),
        Build("clang-O2", [*cuda, "-O2"]),
        Build("clang-O0-ir", [*cuda, "-O0", "-emit-llvm"]),
        Build("clang-O2-ir", [*cuda, "-O2", "-emit-llvm"]),
        Build("clang-O0-short", [*cuda, "-O0", *short]),
        Build("clang-O2-short", [*cuda, "-O2", *short]),
        Build("clang-O2-short-ir", [*cuda, "-O2", *short, "-emit-llvm"]),
    ]
    if shutil.which("nvcc"):
        nvcc = ["nvcc", "-arch=sm_80", "-ptx"]
        builds += [Build("nvcc", nvcc), Build("nvcc-G", [*nvcc, "-G"])]
    return builds


def ptxas_refuses(file: Path) -> bool:
    """nvcc 13.0 sometimes gives a direct call a prototype."""
    if file.suffix != ".ptx" or not shutil.which("ptxas"):
        return False
    return subprocess.run(["ptxas", "-arch=sm_80", "-O0", file, "-o", os.devnull], capture_output=True).returncode != 0


class Host:
    def __init__(self, clang: str, scratch: Path, sanitize: bool) -> None:
        self.command = [clang, "--driver-mode=g++", "-std=c++17", "-w", "-fno-exceptions", "-fno-rtti"]
        if sanitize:
            self.command += ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
            self.command += ["-ftrivial-auto-var-init=pattern"]
        self.file = "expected-sanitized" if sanitize else "expected"
        self.fibers = str(scratch / "host.o")
        run_step([*self.command, "-O1", "-c", f"{INPUTS}/host.cpp", "-o", self.fibers], scratch)

    def write_answer(self, folder: Path, launch: Launch) -> None:
        (folder / "main.cpp").write_text(f'#include "host.h"\n#include "k.cu"\n{launch.host_main()}')
        run_step([*self.command, f"-I{INPUTS}", "main.cpp", self.fibers, "-o", "host"], folder)
        answer = run_step(["./host"], folder)
        if answer != run_step(["./host", "backwards"], folder):
            raise Failure(Kind.UNBUILT, "the host's answer depends on the order of the threads")
        (folder / self.file).write_text(answer)


@dataclass(frozen=True)
class Workspace:
    """A folder in which one program is built. Each product is made once, or copied from the cache."""

    folder: Path
    launch: Launch
    name: str
    cache: Path | None

    @staticmethod
    def create(folder: Path, source: str, launch: Launch, caches: Path | None) -> "Workspace":
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        (folder / "k.cu").write_text(source)
        digest = hashlib.sha256((source + launch.host_main()).encode()).hexdigest()
        name = f"{folder.name}-{digest[:12]}"
        workspace = Workspace(folder, launch, name, caches and caches / name)
        workspace.store("k.cu")
        return workspace

    def store(self, file: str) -> None:
        if self.cache and not (self.cache / file).exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            # An interrupted run must not leave half a file.
            with TemporaryDirectory(dir=self.cache) as staging:
                Path(shutil.copy(self.folder / file, staging)).replace(self.cache / file)

    def product(self, file: str, make: Callable[[], None]) -> Path:
        path = self.folder / file
        if self.cache and (self.cache / file).exists():
            shutil.copy(self.cache / file, path)
        elif not path.exists():
            make()
            self.store(file)
        return path

    def compiled(self, build: Build) -> Path:
        return self.product(build.file, lambda: build.compile(self.folder))

    def answer(self, host: Host) -> str:
        return self.product(host.file, lambda: host.write_answer(self.folder, self.launch)).read_text()
