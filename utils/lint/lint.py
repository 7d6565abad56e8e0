"""`utils/dev lint`: clang-format, clang-tidy and the layers on C and C++, ruff and mypy on Python.

A file that clang-tidy passed is remembered by a hash of everything that the verdict depends on.
"""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def passes(*command: str | Path) -> bool:
    return subprocess.call(command, cwd=ROOT) == 0


def files(*patterns: str) -> list[str]:
    """The files that git has, or would add."""
    listed = output_of("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *patterns)
    return [name for name in listed.split("\0") if (ROOT / name).is_file()]


@cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


class Tidy:
    def __init__(self, build: Path, memory: Path) -> None:
        self.build = build
        self.memory = memory
        self.entries = {Path(e["file"]): e for e in json.loads((build / "compile_commands.json").read_text())}
        self.configuration = [ROOT / name for name in files("*.clang-tidy", "utils/lint/*.cpp", "utils/cmake/*.h")]

    def fingerprint(self, source: Path) -> str:
        entry = self.entries[source]
        listed = output_of("ninja", "-C", self.build, "-t", "deps", os.path.relpath(entry["output"], self.build))
        included = [(self.build / line.strip()).resolve() for line in listed.splitlines() if line.startswith(" ")]
        # The toolchain's own headers are covered by its path, which is named after its pins.
        inputs = [source, *self.configuration, *(path for path in included if path.is_relative_to(ROOT))]
        facts = [shutil.which("clang-tidy"), entry["command"], *map(digest, inputs)]
        return hashlib.sha256(repr(facts).replace(str(ROOT), "").encode()).hexdigest()

    def check(self, name: str) -> bool:
        source = ROOT / name
        # Device code and examples are not in the compilation database. They are small, and always checked.
        verdict = self.memory / self.fingerprint(source) if source in self.entries else None
        if verdict and verdict.exists():
            return True
        own_flags = not verdict and any((folder / "compile_flags.txt").exists() for folder in source.parents)
        command = ["clang-tidy", "--quiet", f"--load={self.build}/lib/PTX2SPVTidyPlugin.so", name]
        done = subprocess.run(
            command if own_flags else [*command, f"-p={self.build}"], cwd=ROOT, capture_output=True, text=True
        )
        if done.returncode:
            print(done.stdout + done.stderr, end="", flush=True)
        elif verdict:
            verdict.touch()
        return done.returncode == 0

    def check_all(self, names: list[str]) -> bool:
        self.memory.mkdir(parents=True, exist_ok=True)
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            verdicts = list(pool.map(self.check, names))
        return all(verdicts)


def main() -> int:
    parser = argparse.ArgumentParser(prog="utils/dev lint", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("memory", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--fix", action="store_true", help="reformat, and apply ruff's fixes")
    args = parser.parse_args()

    format_mode = ["-i"] if args.fix else ["--dry-run", "--Werror"]
    results = {
        "clang-format": passes("clang-format", *format_mode, *files("*.cpp", "*.h")),
        "clang-tidy": Tidy(args.build.resolve(), args.memory).check_all(files("*.cpp")),
        "layers": passes(sys.executable, "utils/lint/layers.py", ROOT),
        "ruff check": passes("ruff", "check", "--quiet", *(["--fix"] if args.fix else [])),
        "ruff format": passes("ruff", "format", "--quiet", *([] if args.fix else ["--diff"])),
        "mypy": passes("mypy", "--no-error-summary", *files("*.py", ":!test/")),
    }
    for linter, passed in results.items():
        print(f"{linter}: {'passed' if passed else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
