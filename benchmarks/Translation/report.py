# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Turns translation-bench's JSON into a Markdown table, on standard output, and a plot."""

import argparse
import json
import math
from collections import defaultdict
from html import escape
from pathlib import Path

COLUMNS = ["parse", "import", "lower", "emit", "whole", "ptx2spv", "llvm-spirv", "ptxas-O0", "ptxas-O3"]
SERIES = {
    "ptx2spv": ("ptx2spv", "#1f77b4"),
    "llvm-spirv": ("llvm-spirv alone", "#2c9a4b"),
    "ptxas-O0": ("ptxas -O0", "#e08a1e"),
    "ptxas-O3": ("ptxas -O3", "#b03030"),
}
LEFT, DECADE, ROW, TOP = 300, 120, 22, 40

Milliseconds = dict[str, dict[str, float]]


def read(path: Path) -> tuple[Milliseconds, dict[str, float]]:
    """The least times by workload and phase, less start-up, and each workload's size in bytes."""
    times: Milliseconds = defaultdict(dict)
    sizes = {}
    for run in json.loads(path.read_text())["benchmarks"]:
        if run["run_type"] == "iteration" and not run.get("skipped"):
            phase, workload = run["name"].rsplit("/iterations:", 1)[0].split("/", 1)
            times[workload][phase] = min(run["real_time"], times[workload].get(phase, math.inf))
            if "bytes_per_second" in run:
                sizes[workload] = run["bytes_per_second"] * run["real_time"] / 1000
    idle = times.pop("start-up", {})
    return {
        name: {phase: time - idle.get(phase, 0) for phase, time in phases.items() if time > idle.get(phase, 0)}
        for name, phases in times.items()
        if "whole" in phases
    }, sizes


def table(times: Milliseconds, sizes: dict[str, float]) -> str:
    rows = [["Module", "KB", *COLUMNS], ["---", *["---:"] * (1 + len(COLUMNS))]]
    for name, phases in times.items():
        cells = [f"{phases[column]:.1f}" if column in phases else "" for column in COLUMNS]
        rows.append([name.replace("|", "\\|"), f"{sizes[name] / 1000:.0f}", *cells])
    return "\n".join("| " + " | ".join(row) + " |" for row in rows)


def plot(times: Milliseconds) -> str:
    """A dot for each tool and workload, on a logarithmic axis."""
    values = [phases[key] for phases in times.values() for key in SERIES if key in phases]
    low, high = math.floor(math.log10(min(values))), math.ceil(math.log10(max(values)))
    bottom = TOP + ROW * len(times)
    width = LEFT + DECADE * max(high - low, len(SERIES)) + 40
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 30}"'
        ' font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for power in range(low, high + 1):
        x = LEFT + DECADE * (power - low)
        parts.append(f'<path d="M{x} {TOP - 10}V{bottom}" stroke="#ddd"/>')
        parts.append(f'<text x="{x}" y="{bottom + 16}" text-anchor="middle">{10.0**power:g} ms</text>')
    for number, (label, colour) in enumerate(SERIES.values()):
        parts.append(f'<text x="{LEFT + DECADE * number}" y="18" fill="{colour}">{label}</text>')
    for row, (name, phases) in enumerate(times.items()):
        y = TOP + ROW * row
        parts.append(f'<text x="{LEFT - 12}" y="{y + 4}" text-anchor="end">{escape(name)}</text>')
        for key, (_, colour) in SERIES.items():
            if key in phases:
                centre = LEFT + DECADE * (math.log10(phases[key]) - low)
                parts.append(f'<circle cx="{centre:.0f}" cy="{y}" r="5" fill="{colour}"/>')
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="what --benchmark_out wrote")
    parser.add_argument("plot", type=Path, help="the SVG file to write")
    arguments = parser.parse_args()
    times, sizes = read(arguments.results)
    print(table(times, sizes))
    arguments.plot.write_text(plot(times))


if __name__ == "__main__":
    main()
