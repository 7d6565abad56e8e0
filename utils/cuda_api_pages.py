"""Writes the lists of calls in docs/cuda-driver-api.md and docs/cuda-runtime-api.md from the tables of the APIs."""

import argparse
import re
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MARK = "<!-- utils/cuda_api_pages.py writes the rest of this page. -->\n"

VERSIONS = {
    "#if CUDART_VERSION < 13000": {12},
    "#if CUDART_VERSION >= 13000": {13},
    "#else": {13},
    "#endif": {12, 13},
}


@dataclass
class Call:
    name: str
    section: str
    supported: bool
    versions: set[int]


def read_calls() -> list[Call]:
    calls: dict[str, Call] = {}
    section, versions = "", {12, 13}
    for line in (ROOT / "lib/CUDARuntime/API.def").read_text().splitlines():
        versions = VERSIONS.get(line, versions)
        if title := re.match(r'SECTION\("(.*)"\)', line):
            section = title[1]
        elif entry := re.match(r"([A-Z]+)\((\w+)", line):
            call = calls.setdefault(entry[2], Call(entry[2], section, entry[1] != "UNSUPPORTED", set()))
            call.versions |= versions
    return list(calls.values())


def mention(call: Call) -> str:
    return f"`{call.name}`" + (f" ({min(call.versions)})" if len(call.versions) == 1 else "")


def runtime_paragraphs() -> Iterator[str]:
    calls = read_calls()
    for supported, heading in (True, "Supported calls"), (False, "Unsupported calls"):
        chosen = [call for call in calls if call.supported == supported]
        counts = [sum(version in call.versions for call in chosen) for version in (12, 13)]
        yield f"## {heading}"
        yield f"CUDA 12 has {counts[0]} of these and CUDA 13 has {counts[1]}. A number marks a call that only one has."
        for section, members in groupby(chosen, lambda call: call.section):
            yield f"### {section}"
            yield ", ".join(map(mention, members))


def driver_paragraphs() -> Iterator[str]:
    table = (ROOT / "include/ptx2spv-cuda/cuda_driver_api.def").read_text()
    # The last row of a name is its newest version.
    kinds = {name: kind for kind, name in re.findall(r"^CUDA_(\w+)\((\w+)", table, re.MULTILINE)}
    for supported, heading in (True, "Supported calls"), (False, "Unsupported calls"):
        chosen = [name for name, kind in kinds.items() if (kind != "MISSING") == supported]
        yield f"## {heading}"
        yield f"There are {len(chosen)} of these."
        for _, names in groupby(chosen, lambda name: name[2:5]):
            yield ", ".join(f"`{name}`" for name in names)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a page is out of date")
    only_checks = parser.parse_args().check
    for api, paragraphs in ("driver", driver_paragraphs()), ("runtime", runtime_paragraphs()):
        page = ROOT / f"docs/cuda-{api}-api.md"
        old = page.read_text()
        new = old[: old.index(MARK)] + MARK + "".join(f"\n{textwrap.fill(text, 80)}\n" for text in paragraphs)
        if not only_checks:
            page.write_text(new)
        elif new != old:
            print(f"{page} is out of date; run {__file__}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
