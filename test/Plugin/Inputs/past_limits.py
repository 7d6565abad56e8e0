"""Writes small modules that would take a great deal of stack, memory or time, each with its CHECK line."""

from pathlib import Path


def kernel(*lines: str) -> str:
    return "\n".join(["define ptx_kernel void @k(ptr %p, i1 %c) {", *lines, "ret void", "}"])


def types(count: int, members: int) -> str:
    rest = (f"%t{n + 1} = type {{{', '.join([f'%t{n}'] * members)}}}" for n in range(count))
    return "\n".join(["%t0 = type {i8}", *rest, f"@g = addrspace(1) global %t{count} zeroinitializer"])


def in_place(ty: str, operation: str, times: int = 1) -> str:
    steps = (f"%v{n + 1} = " + operation.format(t=ty, v=f"%v{n}") for n in range(times))
    return kernel(f"%v0 = load {ty}, ptr %p", *steps, f"store {ty} %v{times}, ptr %p")


SPLIT = "long vectors and wide integers would become more than the limit of 524288 instructions"
MODULES = {
    "deep": ("in 'g', a type is nested deeper than the limit of 256 levels", types(256, 1)),
    "doubling": ("in 'g', a type, written out, has more than the limit of 262144 terms", types(18, 2)),
    "constant": (
        "in 'k', a constant is nested deeper than the limit of 256 levels",
        kernel("store ptr " + "getelementptr (i8, ptr " * 300 + "@k" + ", i64 1)" * 300 + ", ptr %p"),
    ),
    "members": (
        "in 'k', the structs and arrays that are used as values have more than the limit of 524288 members",
        in_place("[8000 x i8]", "select i1 %c, {t} {v}, {t} %v0", 1000),
    ),
    "wrapping": (
        "in 'k', a variable is larger than the limit of 4294967295 bytes",
        kernel(f"%a = alloca [{2**62 + 1} x i32]"),
    ),
    "products": (SPLIT, in_place("<1024 x i4096>", "mul {t} {v}, {v}")),
    "counts": (
        "more than the limit of 1024 lanes or 64-bit words",
        in_place("i8000000", "call {t} @llvm.ctpop.{t}({t} {v})"),
    ),
}

for name, (message, text) in MODULES.items():
    Path(f"{name}.ll").write_text(f"; CHECK: error: {{{{.*}}}}{message}\n{text}\n")
