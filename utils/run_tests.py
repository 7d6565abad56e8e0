"""`utils/dev test`: runs lit, and ends with the line `N passed, N failed, N skipped`."""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path


def set_up_mesa() -> list[str]:
    """Mesa's drivers that work here. If there are none, the script has said why."""
    script = Path(__file__).parent / "mesa/set-up"
    return subprocess.run([script], check=False, stdout=subprocess.PIPE, text=True).stdout.split()


def install_clients() -> None:
    """Puts the Python clients of CUDA in $PTX2SPV_CLIENTS. If they cannot be had, their tests are skipped."""
    folder = Path(os.environ["PTX2SPV_CLIENTS"])
    if folder.name == "off" or folder.exists():
        return
    requirements = Path(__file__).parent.parent / "test/CUDA/Clients/requirements.txt"
    folder.parent.mkdir(parents=True, exist_ok=True)
    # The folder appears whole or not at all, even if another run is installing it too.
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--only-binary=:all:", "--no-compile"]
        done = subprocess.run(
            [*pip, f"--target={scratch}/clients", f"--requirement={requirements}"], capture_output=True, text=True
        )
        if done.returncode:
            print("The Python clients are left out:", *done.stderr.splitlines()[-1:], file=sys.stderr)
        elif not folder.exists():
            Path(scratch, "clients").rename(folder)


def find_platforms(mesa: list[str]) -> list[str]:
    """Found without ptx-run: a runtime that it stops working on must fail the tests, not skip them."""
    has_intel = any(Path(os.environ["OCL_ICD_VENDORS"]).glob("intel-ocl-cpu.icd"))
    is_present = {"intel": has_intel, "pocl": True, "rusticl": "llvmpipe" in mesa}
    return [name for name in is_present if is_present[name]]


def describe_tests(results: Counter[str]) -> str:
    passed = results["PASS"] + results["XFAIL"]
    skipped = results["UNSUPPORTED"] + results["SKIPPED"]
    # What --filter leaves out was not asked for, so it is not counted.
    failed = results.total() - results["EXCLUDED"] - passed - skipped
    return f"{passed} passed, {failed} failed, {skipped} skipped"


def describe_rusticl(outcomes: Counter[str]) -> str:
    """Each outcome is `ran`, or why a command was skipped."""
    causes = ", ".join(f"{cause}: {count}" for cause, count in outcomes.most_common() if cause != "ran")
    counts = f"Rusticl ran {outcomes['ran']} commands and skipped {outcomes.total() - outcomes['ran']}"
    return f"{counts} ({causes})" if causes else counts


def main() -> int:
    build, *options = sys.argv[1:]
    mesa = set_up_mesa()
    install_clients()
    with tempfile.NamedTemporaryFile("r") as report, tempfile.NamedTemporaryFile("r") as tally:
        defaults = [
            "-sv",
            "--timeout=900",
            f"--output={report.name}",
            f"-Dplatforms={','.join(find_platforms(mesa))}",
            f"-Dmesa={','.join(mesa)}",
            f"-Drusticl-tally={tally.name}",
        ]
        status = subprocess.call(["lit", *defaults, *options, f"{build}/test"])
        tests = json.loads(report.read() or "{}").get("tests", [])
        outcomes = Counter(tally.read().split())
    summary = describe_tests(Counter(test["code"] for test in tests))
    print(f"{summary}; {describe_rusticl(outcomes)}" if outcomes else summary)
    return status


if __name__ == "__main__":
    sys.exit(main())
