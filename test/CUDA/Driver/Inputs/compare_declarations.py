"""compare_declarations.py OUR_HEADERS LIBRARY SCRATCH: compares our cuda.h and libcuda with nvcc's cuda.h."""

import difflib
import json
import re
import subprocess
import sys

headers, library, scratch = sys.argv[1:]
PER_THREAD = "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"


def output_of(*command, text=None):
    return subprocess.run(command, input=text, check=True, stdout=subprocess.PIPE, text=True).stdout


def clang(*options, text=""):
    return output_of("clang++", "-w", "-xc++", "-", *options, text="#include <cuda.h>\n" + text)


def declarations(options):
    # As C, which has no overloads.
    dumped = output_of(
        "clang", "-xc", "-", *options, "-fsyntax-only", "-Xclang", "-ast-dump=json", text="#include <cuda.h>"
    )
    return [node for node in json.loads(dumped)["inner"] if node.get("name", "").lower().startswith("cu")]


def facts(options):
    """Expressions whose values must agree."""
    for name in re.findall(r"^#define (CU_\w+) +\S", clang(*options, "-E", "-dM"), re.MULTILINE):
        yield f"(long long){name}"
    for node in declarations(options):
        kind, name, members = node["kind"], node["name"], node.get("inner", [])
        if kind == "EnumDecl":
            # These grow with each release.
            yield from (m["name"] for m in members if not re.search("ATTRIBUTE_MAX$|NUM_OPTIONS", m["name"]))
        elif kind == "RecordDecl" and members:
            yield f"sizeof({name})"
            for member in members:
                if member["kind"].endswith("FieldDecl") and "name" in member:
                    yield f"offsetof({name}, {member['name']})"
                    yield f"sizeof({name}::{member['name']})"


def printed(options, expressions, calls):
    body = "".join(f'std::cout << "{e} = " << ({e}) << "\\n";\n' for e in expressions)
    body += "".join(f'std::cout << "{name} " << typeid({name}).name() << "\\n";\n' for name in calls)
    source = f"#include <iostream>\n#include <typeinfo>\nint main() {{\n{body}}}"
    clang(*options, "-static-libstdc++", "-o", scratch, text=source)
    return output_of(scratch).splitlines()


def calls_of(options):
    return [node["name"] for node in declarations(options) if node["kind"] == "FunctionDecl" and "inline" not in node]


def symbols(options, calls):
    """The symbol that a program would import for each call."""
    source = f"#include <cuda.h>\nvoid *Uses[] = {{{','.join(calls)}}};"
    ir = output_of("clang", "-w", "-xc", "-", *options, "-S", "-emit-llvm", "-o-", text=source)
    return re.findall(r"ptr @(\w+)", re.search(r"^@Uses .*", ir, re.MULTILINE)[0])


plan = subprocess.run(["nvcc", "--dryrun", "-c", "a.cu"], check=True, capture_output=True, text=True).stderr
toolkit = re.findall(r'"(-I[^"]*)"', re.search(r"INCLUDES=.*", plan)[0])
ours = [f"-I{headers}"]
if "#define CUDA_VERSION 13000" not in clang(*toolkit, "-E", "-dM"):
    print("cuda.h follows CUDA 13.0, and this toolkit is another")
    sys.exit()

expressions, calls = list(facts(ours)), calls_of(ours)
assert len(expressions) > 800 and len(calls) > 200
typed = [name for name in calls if name != "cuCtxCreate" and not name.startswith("cuProfiler")]
problems = list(difflib.unified_diff(printed(ours, expressions, typed), printed(toolkit, expressions, typed), n=0))

exported = set(output_of("llvm-nm", "-D", "--defined-only", "-j", library).split())
for mode in [], [PER_THREAD]:
    # The toolkit wraps cuGetProcAddress in an inline function, and we in a macro.
    both = sorted({*typed, "cuCtxCreate", "cuGraphInstantiate"} - {"cuGetProcAddress"})
    pairs = zip(symbols(ours + mode, both), symbols(toolkit + mode, both), strict=True)
    problems += [f"we import {mine} for {theirs}" for mine, theirs in pairs if mine != theirs]
for mode in [], [PER_THREAD], ["-D__CUDA_API_VERSION_INTERNAL"]:
    problems += [f"{name} is not exported" for name in calls_of(toolkit + mode) if name not in exported]

print(*problems, sep="\n")
sys.exit(bool(problems))
