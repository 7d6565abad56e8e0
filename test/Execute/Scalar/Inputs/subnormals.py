"""Runs f32 operations of LLVM IR on tiny numbers, and compares the results with NumPy's in f64.

    subnormals.py PREFIX GROUP [options of ptx-run]

Prints each operation of the group that is wrong, and then how many were tried.
"""

import itertools
import math
import subprocess
import sys
from fractions import Fraction

import numpy as np

THREADS = 2048


def fma(a, b, c):
    if not all(map(math.isfinite, (a, b, c))) or a * b + c == 0:
        return a * b + c
    # Rounded to odd, so that rounding to f32 is the only rounding that shows.
    exact, near = Fraction(a) * Fraction(b) + Fraction(c), a * b + c
    if exact == near or np.float64(near).view(np.uint64) % 2:
        return near
    return math.nextafter(near, math.inf if exact > near else -math.inf)


def each(function):
    """A function of the math module on arrays; None where it raises an error, and is not checked."""

    def guarded(*operands):
        try:
            return function(*operands)
        except (ValueError, OverflowError):
            return None

    return lambda *arrays: [guarded(*map(float, operands)) for operands in zip(*arrays, strict=True)]


def nv(name, ulps, reference, operands="a"):
    arguments = ", ".join(f"{'i32' if x == 'n' else 'float'} %{x}" for x in operands)
    return f"call float @__nv_{name}f({arguments})", operands, ulps, reference


def test(predicate, right, reference):
    return f"fcmp {predicate} float %a, {right}; uitofp i1 $ to float", "ab", 0, reference


# The code, in which `$` is the step before; its operands; the error allowed in ulps; the right answer.
# %a, %b and %c are mostly tiny, %n is an integer, and %x covers the range where exponentials underflow.
GROUPS = {
    "arithmetic": [
        ("fadd float %a, %b", "ab", 0, np.add),
        ("fsub float %a, %b", "ab", 0, np.subtract),
        ("fmul float %a, %b", "ab", 0, np.multiply),
        ("fdiv float %a, %b", "ab", 0, np.divide),
        ("fdiv afn float %a, %b", "ab", 3, np.divide),
        ("fdiv float %a, 1024.0", "a", 0, lambda a: a / 1024),
        ("fneg float %a", "a", 0, np.negative),
        ("fmul contract float %a, %b; fadd contract float $, %c", "abc", 0, each(fma)),
        ("fpext float %a to double; fmul double $, 0.75; fptrunc double $ to float", "a", 0, lambda a: a * 0.75),
        ("fcmp olt float %a, 1.0; select i1 $, float %a, float 1.0", "a", 0, lambda a: np.where(a < 1, a, 1)),
        test("olt", "%b", np.less),
        test("oeq", "%b", np.equal),
        test("ogt", "0.0", lambda a, _: a > 0),
        nv("fma", 0, each(fma), "abc"),
        nv("sqrt", 0, np.sqrt),
        nv("fabs", 0, np.abs),
        nv("floor", 0, np.floor),
        nv("ceil", 0, np.ceil),
        nv("rint", 0, np.rint),
        nv("copysign", 0, np.copysign, "ab"),
        nv("fmin", 0, lambda a, b: np.where(a == b, np.where(np.signbit(a), a, b), np.fmin(a, b)), "ab"),
        ("call float @llvm.maxnum.f32(float %a, float %b); fadd float $, 0.0", "ab", 0, lambda a, b: np.fmax(a, b) + 0),
    ],
    "exact-functions": [
        ("frem float %a, %b", "ab", 0, np.fmod),
        nv("remainder", 0, each(math.remainder), "ab"),
        nv("fdim", 0, lambda a, b: np.where(a <= b, 0, a - b), "ab"),
        nv("nextafter", 0, lambda a, b: np.where(a == b, b, np.nextafter(np.float32(a), np.float32(b))), "ab"),
        nv("ldexp", 0, np.ldexp, "an"),
        nv("logb", 0, lambda a: np.floor(np.log2(np.abs(a)))),
        ("call float @__nv_frexpf(float %a, ptr %slot)", "a", 0, lambda a: np.frexp(a)[0]),
        ("load i32, ptr %slot; sitofp i32 $ to float", "a", 0, lambda a: np.frexp(a)[1]),
        ("call float @__nv_remquof(float %a, float %b, ptr %slot)", "ab", 0, each(math.remainder)),
        (
            "call i32 @__nv_ilogbf(float %a); sitofp i32 $ to float",
            "a",
            0,
            each(lambda a: math.floor(math.log2(abs(a)))),
        ),
    ],
    "functions": [
        nv("sin", 4, np.sin),
        nv("cos", 4, np.cos),
        nv("expm1", 3, np.expm1),
        nv("cbrt", 2, np.cbrt),
        nv("rsqrt", 2, lambda a: 1 / np.sqrt(a)),
        nv("log", 3, np.log),
        nv("log2", 3, np.log2),
        nv("log10", 3, np.log10),
        nv("exp", 3, np.exp, "x"),
        nv("exp2", 3, np.exp2, "x"),
        nv("exp10", 3, lambda x: 10**x, "x"),
        nv("hypot", 4, np.hypot, "ab"),
        nv("atan2", 6, np.arctan2, "ab"),
        nv("pow", 16, np.power, "ab"),
        nv("powi", 16, np.power, "xn"),
        nv("powi", 16, np.power, "an"),
    ],
}


def make_inputs():
    dice = np.random.default_rng(1)
    edges = [
        0,
        1,
        3,
        0x400000,
        0x7FFFFF,
        0x800000,
        0x800001,
        0x3F000000,
        0x3F7FFFFF,
        0x3F800000,
        0x7F000000,
        0x7F800000,
    ]
    pairs = np.array(list(itertools.product(edges + [bits | 1 << 31 for bits in edges], repeat=2))).T
    exponents = dice.choice([0, 0, 0, 1, 2, 12, 26, 40, 60, 64, 104, 125, 126, 127, 150, 253], (3, THREADS))
    bits = dice.integers(2, size=(3, THREADS)) << 31 | exponents << 23 | dice.integers(1 << 23, size=(3, THREADS))
    bits[:2, : pairs.shape[1]] = pairs
    inputs = dict(zip("abc", bits.astype(np.uint32).view(np.float32), strict=True))
    inputs["x"] = dice.uniform(-160, -20, THREADS).astype(np.float32)
    inputs["n"] = dice.integers(-30, 4, THREADS, dtype=np.int32)
    return inputs


def make_kernel(operations, inputs):
    head = ['target triple = "nvptx64-nvidia-cuda"']
    body = [
        "%slot = alloca i32",
        "%block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()",
        "%thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()",
        "%first = mul i32 %block, 64",
        "%i = add i32 %first, %thread",
    ]
    for name in inputs:
        kind = "i32" if name == "n" else "float"
        body += [f"%at.{name} = getelementptr i32, ptr %in.{name}, i32 %i", f"%{name} = load {kind}, ptr %at.{name}"]
    for row, (code, *_) in enumerate(operations):
        for index, step in enumerate(code.split("; ")):
            body.append(f"%r{row}.{index} = " + step.replace("$", f"%r{row}.{index - 1}"))
            if step.startswith("call"):
                start, arguments = step.removeprefix("call").split("(")
                head.append(f"declare{start}({', '.join(x.split()[0] for x in arguments.split(','))})")
        body.append(f"%at{row} = getelementptr [{THREADS} x float], ptr %out, i32 {row}, i32 %i")
        body.append(f"store float %r{row}.{index}, ptr %at{row}")
    parameters = "".join(f", ptr %in.{name}" for name in inputs)
    return "\n".join(
        [*dict.fromkeys(head), f"define ptx_kernel void @test(ptr %out{parameters}) {{", *body, "ret void }"]
    )


def find_wrong(got, answers, ulps):
    right = np.array(answers, np.float64).astype(np.float32)
    distance = np.abs(got.view(np.int32).astype(np.int64) - right.view(np.int32))
    # Devices' own functions do not all give zeros the right sign.
    is_close = (distance <= ulps) | np.isnan(got) & np.isnan(right) | (ulps > 0) & (got == right)
    return [(i, right[i]) for i in np.flatnonzero(~is_close) if answers[i] is not None]


def main(prefix, group, *options):
    operations, inputs = GROUPS[group], make_inputs()
    with open(f"{prefix}.ll", "w") as file:
        file.write(make_kernel(operations, inputs))
    for name, values in inputs.items():
        np.save(f"{prefix}.{name}.npy", values)
    command = ["ptx-run", f"{prefix}.ll", "--hex", f"--grid={THREADS // 64}", "--block=64", *options]
    command += [f"u32[{len(operations) * THREADS}]", *(f"@{prefix}.{name}.npy" for name in inputs)]
    words = subprocess.check_output(command, text=True).splitlines()[0].split()[1:]
    results = np.array([int(word, 16) for word in words], np.uint32).view(np.float32).reshape(-1, THREADS)
    for got, (code, names, ulps, reference) in zip(results, operations, strict=True):
        operands = [inputs[name] if name == "n" else np.float64(inputs[name]) for name in names]
        for i, right in find_wrong(got, reference(*operands), ulps)[:3]:
            print(f"wrong: {code} of {[float(x[i]) for x in operands]} is {got[i]}, not {right}")
    print(f"{len(operations)} operations")


if __name__ == "__main__":
    np.seterr(all="ignore")
    main(*sys.argv[1:])
