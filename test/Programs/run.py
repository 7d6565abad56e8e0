"""Generates CUDA programs from seeds, runs them on each OpenCL runtime, and compares the answers with the host's."""

import argparse
import os
import re
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from builds import MISCOMPILED, Build, Host, Workspace, available_builds, ptxas_refuses
from devices import Device, compare
from failures import Failure, Kind
from generator.program import Program, generate
from generator.tree import render
from reduce import reduce


@dataclass(frozen=True)
class Trial:
    build: Build
    # With none, the program is only built.
    device: Device | None = None

    def __str__(self) -> str:
        return f"{self.build.name} on {self.device.platform}" if self.device else self.build.name

    def failure(self, workspace: Workspace, host: Host) -> Failure | None:
        try:
            file = workspace.compiled(self.build)
            if self.device:
                actual = self.device.answer(file, workspace.launch)
                compare(workspace.answer(host), actual)
            else:
                workspace.answer(host)
        except Failure as failure:
            if failure.kind == Kind.REFUSAL and ptxas_refuses(workspace.folder / self.build.file):
                return Failure(Kind.BAD_PTX, "ptxas refuses it too")
            if failure.kind == Kind.MISMATCH and (reason := MISCOMPILED.get((workspace.name, self.build.name))):
                return Failure(Kind.BAD_PTX, reason)
            return failure
        return None


@dataclass(frozen=True)
class Runner:
    options: argparse.Namespace
    scratch: Path
    host: Host
    devices: list[Device]

    def keep_reduced(self, program: Program, folder: Path, trial: Trial, original: Failure) -> None:
        """Each smaller program is kept as it is found, so a reduction may be interrupted."""

        def still_fails() -> bool:
            workspace = Workspace.create(folder, render(program.tree), program.launch, None)
            failure = trial.failure(workspace, self.host)
            if not failure or failure.kind != original.kind:
                return False
            shutil.copytree(folder, self.options.keep / folder.name / "reduced", dirs_exist_ok=True)
            return True

        reduce(program.tree, still_fails)

    def run_seed(self, seed: int) -> list[Failure | None]:
        options, program, folder = self.options, generate(seed), self.scratch / str(seed)
        workspace = Workspace.create(folder, render(program.tree), program.launch, options.cache)
        builds = options.builds if options.all_builds else [options.builds[seed % len(options.builds)]]
        trials = [Trial(build, device) for build in builds for device in self.devices] or list(map(Trial, builds))
        results = [trial.failure(workspace, self.host) for trial in trials]
        if failed := [(trial, failure) for trial, failure in zip(trials, results, strict=True) if failure]:
            print("".join(f"seed {seed}, {trial}: {failure}\n" for trial, failure in failed), end="", flush=True)
            if options.keep:
                shutil.rmtree(options.keep / folder.name, ignore_errors=True)
                shutil.copytree(folder, options.keep / folder.name)
            if options.reduce:
                self.keep_reduced(program, folder, *failed[0])
        shutil.rmtree(folder)
        return results


def seed_list(text: str) -> list[int]:
    ranges = (part.split("-") for part in text.split(","))
    seeds = sorted({seed for ends in ranges for seed in range(int(ends[0]), int(ends[-1]) + 1)})
    if not seeds:
        raise ValueError(text)
    return seeds


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="utils/dev programs", description=__doc__)
    add = parser.add_argument
    add("--seeds", type=seed_list, default="1-1000", metavar="LIST", help="as in 7,20-29 (%(default)s)")
    add("--print", action="store_true", help="print the programs, and run nothing")
    add("--platforms", default="intel,pocl", metavar="LIST", help="the runtimes; with none, only build (%(default)s)")
    add("--builds", default=".*", metavar="REGEX", help="the builds that seeds take in turn (all that are present)")
    add("--all-builds", action="store_true", help="give each seed every one of those builds")
    add("--flag", action="append", default=[], help="a flag of ptx-run's, as in --flag=-O2 or --flag=--check")
    add("--cache", type=Path, metavar="DIR", help="keep sources, PTX, IR and the host's answers, and use them again")
    add("--keep", type=Path, metavar="DIR", help="keep each failure's files and commands in DIR/SEED")
    add("--reduce", action="store_true", help="also make each failing program small, in DIR/SEED/reduced")
    add("--sanitize", action="store_true", help="check the programs themselves, with ASan and UBSan on the host")
    add("--timeout", type=int, default=60, metavar="SECONDS", help="the CPU time that counts as a hang (%(default)s)")
    add("--clang", default="clang++", metavar="PATH")
    add("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    if options.reduce and not options.keep:
        parser.error("--reduce needs --keep")
    builds = available_builds(options.clang)
    options.builds = [build for build in builds if re.fullmatch(options.builds, build.name)]
    if not options.builds:
        parser.error(f"--builds matches none of {', '.join(build.name for build in builds)}")
    return options


def main() -> int:
    options = parse_options()
    if options.print:
        print("\n".join(render(generate(seed).tree) for seed in options.seeds), end="")
        return 0

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        # No program is run twice, so PoCL's usual cache would only grow.
        os.environ["POCL_CACHE_DIR"] = f"{scratch}/pocl"
        host = Host(options.clang, Path(scratch), options.sanitize)
        platforms = filter(None, options.platforms.split(","))
        devices = [Device(name, options.flag, options.timeout, Path(scratch)) for name in platforms]
        results = list(pool.map(Runner(options, Path(scratch), host, devices).run_seed, options.seeds))
        for device in devices:
            device.close()

    kinds = Counter(str(failure.kind) if failure else "passed" for each in results for failure in each)
    failed = sum(any(failure and failure.kind != Kind.BAD_PTX for failure in each) for each in results)
    print(", ".join(f"{kind}: {count}" for kind, count in sorted(kinds.items())))
    print(f"{failed} of {len(results)} programs failed")
    return 0 if kinds["passed"] and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
