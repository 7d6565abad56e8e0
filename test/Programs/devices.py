"""Runs a compiled program on a device, and compares its answer with the host's."""

import json
import signal
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryFile
from threading import get_ident

from failures import Failure, Kind, describe, log
from generator.launch import RESULTS, Launch

# How Worker.cpp ends. Any other way is a crash.
ENDINGS = {10: Kind.REFUSAL, -signal.SIGPROF: Kind.HANG, -signal.SIGALRM: Kind.HANG}


class Worker:
    """A process that runs programs until one ends it."""

    def __init__(self, flags: list[str], folder: Path) -> None:
        self.errors = TemporaryFile("a+", errors="replace")  # noqa: SIM115
        command = ["ptx2spv-programs-worker", *flags]
        self.process = Popen(command, cwd=folder, stdin=PIPE, stdout=PIPE, stderr=self.errors, errors="replace")

    def ask(self, job: dict[str, object]) -> str | None:
        assert self.process.stdin and self.process.stdout
        self.errors.truncate(0)
        with suppress(BrokenPipeError):
            print(json.dumps(job), file=self.process.stdin, flush=True)
        answer = ""
        for line in self.process.stdout:
            if line == "\n":
                return answer
            answer += line
        return None

    def end(self) -> tuple[int, str]:
        self.process.communicate()
        with self.errors:
            self.errors.seek(0)
            return self.process.returncode, self.errors.read()


class Device:
    def __init__(self, platform: str, flags: list[str], timeout: int, scratch: Path) -> None:
        self.platform, self.timeout, self.scratch = platform, timeout, scratch
        self.flags = [f"--platform={platform}", "--stack-size=16384", *flags]
        # Each thread has a worker of its own.
        self.idle: dict[int, Worker] = {}

    def answer(self, file: Path, launch: Launch) -> str:
        worker = self.idle.pop(get_ident(), None) or Worker([*self.flags, f"--timeout={self.timeout}"], self.scratch)
        job = {"blocks": launch.blocks, "block": launch.shape, "shared": launch.shared_bytes, "values": launch.values()}
        same_by_hand = ["ptx-run", file.name, *self.flags, *launch.ptx_run_arguments()]
        if answer := worker.ask({"file": str(file), **job}):
            self.idle[get_ident()] = worker
            log(file.parent, same_by_hand, "")
            return answer
        status, errors = worker.end()
        errors = errors.replace(f"{file.parent}/", "")
        log(file.parent, same_by_hand, errors)
        raise Failure(ENDINGS.get(status, Kind.CRASH), describe(status, errors))

    def close(self) -> None:
        for worker in self.idle.values():
            worker.end()


def compare(expected: str, actual: str) -> None:
    lines = iter(actual.splitlines())
    for name, wanted_line in zip(RESULTS, expected.splitlines(), strict=True):
        wanted, got = wanted_line.split()[1:], next(lines, "").split()[1:]
        if len(got) != len(wanted):
            raise Failure(Kind.MISMATCH, f"{name} has {len(got)} words, not {len(wanted)}")
        if wrong := [index for index, word in enumerate(got) if word != wanted[index]]:
            first = wrong[0]
            detail = f"{name}[{first}] is {got[first]}, not {wanted[first]}; {len(wrong)} of {len(got)} differ"
            raise Failure(Kind.MISMATCH, detail)
