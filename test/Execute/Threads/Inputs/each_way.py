"""Runs ptx-run in each way of lowering threads, and prints the output that they agree on."""

import subprocess
import sys

WAYS = ([], ["--features="], ["--force-resumable"])

outputs = [subprocess.check_output(["ptx-run", *sys.argv[1:], *way], text=True) for way in WAYS]
if len(set(outputs)) != 1:
    sys.exit("".join(f"with {way}:\n{output}" for way, output in zip(WAYS, outputs, strict=True)))
print(outputs[0], end="")
