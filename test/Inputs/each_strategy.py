"""Runs ptx-run with each strategy for threads, and prints the output that they agree on."""

import re
import subprocess
import sys


def ptx_run(*arguments):
    return subprocess.check_output(["ptx-run", *arguments], text=True)


def shuffling_features():
    """The device's features, without the one that keeps kernels off its sub-groups."""
    platform = next(word for word in sys.argv if word.startswith("--platform=")).split("=")[1]
    name = {"pocl": "Portable Computing Language", "intel": "Intel", "rusticl": "rusticl"}[platform]
    features = re.search(rf"^{name}.*--features=(.*?)\)", ptx_run("--list-devices"), re.MULTILINE)[1]
    return ",".join(feature for feature in features.split(",") if feature != "cheap-barriers")


strategies = ([f"--features={shuffling_features()}"], ["--features="], ["--force-resumable"])
outputs = [ptx_run(*sys.argv[1:], *strategy) for strategy in strategies]
if len(set(outputs)) != 1:
    sys.exit("".join(f"with {strategy}:\n{output}" for strategy, output in zip(strategies, outputs, strict=True)))
print(outputs[0], end="")
