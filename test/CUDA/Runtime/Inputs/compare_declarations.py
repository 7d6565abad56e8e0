"""compare_declarations.py OUR_HEADERS LIBRARIES SCRATCH [-IFOLDER...]

Writes a program that prints each value, layout and signature that our headers declare, and runs it
with each set of headers. The toolkit's are those of nvcc, unless folders are given.
"""

import difflib
import json
import re
import subprocess
import sys
from pathlib import Path

headers, libraries, scratch, *toolkit = sys.argv[1:]
INCLUDE = "#include <cuda_runtime_api.h>\n"
PER_THREAD = "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"

# What the toolkit declares in another header, or no longer does.
ELSEWHERE = re.compile(r"__.*|cudaProfiler.*|cudaConfigureCall|cudaSetupArgument|cudaLaunch|make_.*|.*_ptsz")


def output_of(*command, text=None):
    return subprocess.run(command, input=text, check=True, stdout=subprocess.PIPE, text=True).stdout


def clang(*options, text=INCLUDE):
    return output_of("clang++", "-w", "-xc++", "-", *options, text=text)


def declarations(options):
    dumped = clang(*options, "-fsyntax-only", "-Xclang", "-ast-dump=json")
    for node in json.loads(dumped)["inner"]:
        yield from node.get("inner", []) if node["kind"] == "LinkageSpecDecl" else [node]


def fields(record):
    return [n["name"] for n in record.get("inner", []) if n["kind"].endswith("FieldDecl") and "name" in n]


def facts(options):
    """Expressions whose values must agree."""
    for name in re.findall(r"^#define (cuda\w+)", clang(*options, "-E", "-dM"), re.MULTILINE):
        if not name.endswith(("AttrID", "AttrValue", "Properties", "CaptureInfo")):
            yield f"(long long){name}"
    for node in declarations(options):
        kind, name = node["kind"], node.get("name", "")
        if not name.startswith("cuda") or ELSEWHERE.fullmatch(name):
            continue
        if kind == "EnumDecl":
            # We have the enumerators of both versions.
            yield from (member["name"] for member in node["inner"] if member["name"] in their_text)
        elif kind == "CXXRecordDecl" and node.get("completeDefinition"):
            yield f"sizeof({name})"
            for field in fields(node):
                yield f"offsetof({name}, {field})"
                yield f"sizeof({name}::{field})"
        elif kind == "FunctionDecl":
            yield f"typeid({name}).name()"


def printed(options, expressions):
    body = "".join(f'std::cout << "{e} = " << ({e}) << "\\n";\n' for e in expressions)
    source = f"{INCLUDE}#include <iostream>\n#include <typeinfo>\nint main() {{\n{body}}}"
    clang(*options, "-static-libstdc++", "-o", scratch, text=source)
    return output_of(scratch).splitlines()


def symbols(options, names):
    """The symbol that a program would import for each call."""
    uses = "".join(f"(void *){name}," for name in names)
    ir = clang(*options, "-S", "-emit-llvm", "-o-", text=f"{INCLUDE}void *Uses[] = {{{uses}}};")
    return re.findall(r"ptr @(\w+)", re.search(r"^@Uses .*", ir, re.MULTILINE)[0])


def calls(options):
    found = {n["name"] for n in declarations(options) if n["kind"] == "FunctionDecl"}
    return sorted(name for name in found if name.startswith("cuda"))


if not toolkit:
    plan = subprocess.run(["nvcc", "--dryrun", "-c", "a.cu"], check=True, capture_output=True, text=True).stderr
    toolkit = re.findall(r'"(-I[^"]*)"', re.search(r"INCLUDES=.*", plan)[0])
their_text = set(re.findall(r"\w+", clang(*toolkit, "-E")))
version = int(re.search(r"#define CUDART_VERSION (\d+)", clang(*toolkit, "-E", "-dM"))[1])
ours = [f"-I{headers}", f"-DCUDART_VERSION={version}"]

expressions = list(facts(ours))
assert len(expressions) > 1000
problems = list(difflib.unified_diff(printed(ours, expressions), printed(toolkit, expressions), "ours", "theirs", n=0))

exported = output_of("llvm-nm", "-D", "-j", Path(libraries) / f"libcudart.so.{version // 1000}")
exported = set(re.findall(r"(\w+)@@", exported))
# CUDA 12 declares cudaStreamGetCaptureInfo_v2 only through a macro.
our_calls = [name for name in calls(ours) if not ELSEWHERE.fullmatch(name) and not name.endswith("Info_v2")]
for mode in [], [PER_THREAD]:
    pairs = zip(symbols(ours + mode, our_calls), symbols(toolkit + mode, our_calls), strict=True)
    problems += [f"we import {mine} for {theirs}" for mine, theirs in pairs if mine != theirs]
    problems += [f"{name} is not exported" for name in calls(toolkit + mode) if name not in exported]

print(*problems, sep="\n")
print(f"compared {len(expressions)} facts and {len(our_calls)} calls with CUDA {version}")
sys.exit(bool(problems))
