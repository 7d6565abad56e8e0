"""`utils/dev test`: runs lit, and ends with the line `N passed, N failed, N skipped`."""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path


def main() -> int:
    build, *options = sys.argv[1:]
    # Named, not detected: a runtime that stops working must fail the tests, not skip them.
    has_intel = any(Path(os.environ["OCL_ICD_VENDORS"]).glob("intel-ocl-cpu.icd"))
    platforms = "intel,pocl" if has_intel else "pocl"
    with tempfile.NamedTemporaryFile() as report:
        defaults = ["-sv", "--timeout=900", f"-Dplatforms={platforms}", f"--output={report.name}"]
        status = subprocess.call(["lit", *defaults, *options, f"{build}/test"])
        tests = json.loads(report.read() or "{}").get("tests", [])
    results = Counter(test["code"] for test in tests)
    passed = results["PASS"] + results["XFAIL"]
    skipped = results["UNSUPPORTED"] + results["SKIPPED"]
    # What --filter leaves out was not asked for, so it is not counted.
    failed = len(tests) - results["EXCLUDED"] - passed - skipped
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return status


if __name__ == "__main__":
    sys.exit(main())
