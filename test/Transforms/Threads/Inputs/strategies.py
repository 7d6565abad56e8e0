"""Prints a line for each kernel: its name, and its strategy in each of the given reflections."""

import json
import pathlib
import sys

reflections = [json.loads(pathlib.Path(path).read_text())["kernels"] for path in sys.argv[1:]]
for kernels in zip(*reflections, strict=True):
    print(kernels[0]["name"], *(kernel["threads"] for kernel in kernels))
