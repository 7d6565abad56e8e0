"""`utils/dev quirks`: runs each quirk's test on its driver without the workaround, where it should fail.

This is no part of CI, because what a vectoriser gets wrong depends on the processor.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TABLE = Path(__file__).resolve().parents[1] / "include/ptx2spv/Support/Quirks.def"
# Rusticl is always compared with another runtime.
PLATFORMS = {"PoCL": "pocl", "IntelCPU": "intel", "Llvmpipe": "pocl,rusticl"}
# Tests are not timed, so for these they show only that the workaround is applied.
ONLY_FOR_SPEED = {
    "hoisted-addresses",
    "saved-addresses",
    "slow-gathers",
    "slow-initializers",
    "slow-scheduler",
}


def outcome(build: str, quirk: str, *options: str) -> str:
    """lit's word for how the test of `quirk` ended."""
    with tempfile.NamedTemporaryFile() as report:
        command = ["lit", "--timeout=60", f"--filter=/{quirk}[.]", f"--output={report.name}", *options]
        subprocess.run([*command, f"{build}/test/Quirks"], check=False, capture_output=True)
        tests = json.loads(report.read() or "{}").get("tests", [])
    return next((str(test["code"]) for test in tests if test["code"] != "EXCLUDED"), "MISSING")


def main() -> int:
    build, *wanted = sys.argv[1:]
    drivers = dict(re.findall(r'^PTX2SPV_QUIRK\(\w+, "(.*)", (\w+)\)', TABLE.read_text(), re.MULTILINE))
    status = 0
    for quirk in wanted or drivers:
        if quirk not in drivers:
            sys.exit(f"unknown quirk '{quirk}'; the quirks are {', '.join(drivers)}")
        platform = f"-Dplatforms={PLATFORMS[drivers[quirk]]}"
        with_it = outcome(build, quirk, platform)
        without = outcome(build, quirk, platform, f"-Dno-quirk={quirk}")
        is_needed = with_it == "PASS" and without in ("FAIL", "TIMEOUT")
        verdict = "applied, but not timed" if quirk in ONLY_FOR_SPEED else "needed"
        print(f"{quirk}: {verdict if is_needed else f'{with_it} with the workaround, {without} without'}", flush=True)
        status |= not is_needed
    return status


if __name__ == "__main__":
    sys.exit(main())
