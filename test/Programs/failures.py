"""The ways in which a program can fail."""

import shlex
import signal
from enum import StrEnum
from pathlib import Path


class Kind(StrEnum):
    MISMATCH = "mismatch"
    CRASH = "crash"
    HANG = "hang"
    REFUSAL = "refusal"
    UNBUILT = "not built"
    # This is shown, but does not fail the run.
    BAD_PTX = "bad PTX"


class Failure(Exception):
    def __init__(self, kind: Kind, detail: str) -> None:
        super().__init__(f"{kind}: {detail}")
        self.kind = kind


def describe(status: int, errors: str) -> str:
    """Why a process failed, in one line."""
    if status < 0:
        return signal.Signals(-status).name
    lines = errors.splitlines() or [f"status {status}"]
    return next((line for line in lines if "error" in line.lower()), lines[0])[:200]


def log(folder: Path, command: list[str], errors: str) -> None:
    with (folder / "log").open("a") as file:
        file.write(f"$ {shlex.join(command)}\n{errors}")
