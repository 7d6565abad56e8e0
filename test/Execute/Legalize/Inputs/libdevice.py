"""libdevice.py DIR --platform=NAME: calls __nv_* functions on values that the compiler cannot see."""

import math
import re
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np

X, Y = 0.625, -2.5
INT_MIN = -(2**31)
TYPES = {"f": "float", "d": "double", "h": "i16", "i": "i32", "q": "i64"}
# The f64 functions that the quirk double-fma refuses on llvmpipe.
HAS_FMA_INSIDE = re.compile(
    r"a?(sin|cos|tan)(h|pi|2)?|sincos|exp.*|log(2|10|1p)?|powi?|r?cbrt|erfc?|tgamma|hypot|fmod|rem(ainder|quo)"
)


def single(value):
    return float(np.float32(value))


def cases():
    """The name, the types of the result and the parameters, the arguments, the answer and the relative tolerance.

    `*T` is a pointer parameter, through which the answer comes.
    """
    same = "sin cos tan asin acos atan sinh cosh tanh asinh atanh exp exp2 expm1 log log2 log10 log1p cbrt erf erfc"
    near = {name: getattr(math, name)(X) for name in same.split()} | {
        "sinpi": math.sin(math.pi * X),
        "cospi": math.cos(math.pi * X),
        "exp10": 10**X,
        "rsqrt": X**-0.5,
        "rcbrt": X ** (-1 / 3),
        "tgamma": math.gamma(X),
    }
    exact = {"fabs": 2.5, "floor": -3, "ceil": -2, "trunc": -2, "rint": -2, "nearbyint": -2, "round": -3, "logb": 1}
    for suffix, t, error in (("f", "f", 2e-6), ("", "d", 4e-15)):
        yield from ((name + suffix, t * 2, [X], want, error) for name, want in near.items())
        yield from ((name + suffix, t * 2, [Y], want, 0) for name, want in exact.items())
        for name in ("pow", "atan2", "hypot"):
            yield name + suffix, t * 3, [X, Y], getattr(math, name)(X, Y), error
        for name, want in {"fmod": -0.5, "remainder": -0.5, "fdim": 0, "copysign": 2.5, "fmin": Y, "fmax": 2}.items():
            yield name + suffix, t * 3, [Y, 2], want, 0
        yield "acosh" + suffix, t * 2, [2], math.acosh(2), error
        yield "sqrt" + suffix, t * 2, [6.25], 2.5, 0
        yield "fma" + suffix, t * 4, [Y, 2, 1], -4, 0
        yield "powi" + suffix, t * 2 + "i", [Y, 3], Y**3, error
        yield "ldexp" + suffix, t * 2 + "i", [Y, 3], -20, 0
        yield "ilogb" + suffix, "i" + t, [Y], 1, 0
        yield "ilogb" + suffix, "i" + t, [math.nan], INT_MIN, 0
        yield "llrint" + suffix, "q" + t, [Y], -2, 0
        yield "llround" + suffix, "q" + t, [Y], -3, 0
        yield "frexp" + suffix, f"{t}{t}*i", [Y], 2, 0
        yield "modf" + suffix, f"{t}{t}*{t}", [Y], -2, 0
        yield "remquo" + suffix, f"{t}{t}{t}*i", [7, 2], 4, 0
        yield "sincos" + suffix, f"v{t}*{t}*{t}", [X], math.cos(X), error
        yield "isnan" + t, "i" + t, [math.nan], 1, 0
        yield "isinf" + t, "i" + t, [Y], 0, 0
        yield "signbit" + t, "i" + t, [-0.0], 1, 0
    yield "finitef", "if", [Y], 1, 0
    yield "isfinited", "id", [math.inf], 0, 0
    yield "saturatef", "ff", [Y], 0, 0
    yield "nextafterf", "fff", [1, 2], 1 + 2**-23, 0

    for name in ("sin", "cos", "tan", "exp", "log", "log2", "log10"):
        yield f"fast_{name}f", "ff", [X], getattr(math, name)(X), 1e-5
    yield "fast_exp10f", "ff", [X], 10**X, 1e-5
    yield "fast_powf", "fff", [X, Y], X**Y, 1e-5
    yield "fast_fdividef", "fff", [X, Y], X / Y, 1e-5
    yield "fast_sincosf", "vf*f*f", [X], math.cos(X), 1e-5

    yield "fadd_ru", "fff", [1, 1e-20], 1 + 2**-23, 0
    yield "fsub_rd", "fff", [1, 1e-20], 1 - 2**-24, 0
    yield "dmul_rn", "ddd", [X, Y], X * Y, 0
    yield "frcp_rz", "ff", [3], single(1 / 3) - 2**-25, 0
    yield "fmaf_ru", "ffff", [1e-10, 1e-10, 1], 1 + 2**-23, 0
    yield "float2int_rd", "if", [Y], -3, 0
    yield "double2ull_ru", "qd", [X], 1, 0
    yield "int2float_ru", "fi", [2**24 + 1], 2**24 + 2, 0
    yield "uint2double_rn", "di", [-1], 2**32 - 1, 0
    yield "double2float_rz", "fd", [1 - 2**-40], 1 - 2**-24, 0
    yield "float2half_rn", "hf", [1], 0x3C00, 0
    yield "half2float", "fh", [0x4000], 2, 0
    yield "float_as_int", "if", [1], 0x3F800000, 0
    yield "double2hiint", "id", [1], 0x3FF00000, 0
    yield "hiloint2double", "dii", [0x3FF00000, 1], 1 + 2**-52, 0

    for name, want in {"min": -7, "umin": 4, "mulhi": -1, "umulhi": 3, "mul24": -28, "hadd": -2, "rhadd": -1}.items():
        yield name, "iii", [-7, 4], want, 0
    yield "uhadd", "iii", [-1, -2], -2, 0
    yield "ullmax", "qqq", [-7, 4], -7, 0
    yield "umul64hi", "qqq", [-7, 4], 3, 0
    yield "llabs", "qq", [-7], 7, 0
    yield "sad", "iiii", [-7, 4, 100], 111, 0
    yield "brev", "ii", [1], INT_MIN, 0
    yield "clzll", "iq", [1], 63, 0
    yield "popc", "ii", [-2], 31, 0
    yield "ffs", "ii", [0], 0, 0
    yield "ffsll", "iq", [2**40], 41, 0
    yield "byte_perm", "iiii", [0x332211F0, 0x77665544, 0x8765], -0x0F8899AB, 0


def main():
    folder, platform = Path(sys.argv[1]), sys.argv[2]
    folder.mkdir(exist_ok=True)
    declarations, body, inputs, expected = set(), [], [], []
    chosen = [
        case
        for case in cases()
        if not (platform == "--platform=rusticl" and "d" in case[1] and HAS_FMA_INSIDE.fullmatch(case[0]))
    ]
    for index, (name, signature, values, want, error) in enumerate(chosen):
        direct, *pointees = signature.split("*")
        result = TYPES.get(direct[0], "void")
        arguments = []
        for code, value in zip(direct[1:], values, strict=True):
            body += [
                f"%at{len(inputs)} = getelementptr i64, ptr %in, i32 {len(inputs)}",
                f"%x{len(inputs)} = load {TYPES[code]}, ptr %at{len(inputs)}",
            ]
            arguments.append(f"{TYPES[code]} %x{len(inputs)}")
            inputs.append(struct.pack(code, value).ljust(8, b"\0"))
        arguments += [f"ptr %slot{index}"] * len(pointees)
        declarations.add(f"declare {result} @__nv_{name}({', '.join(a.split()[0] for a in arguments)})")
        call = f"call {result} @__nv_{name}({', '.join(arguments)})"
        body.append(f"%slot{index} = getelementptr i64, ptr %out, i32 {index}")
        body += [call] if pointees else [f"%r{index} = {call}", f"store {result} %r{index}, ptr %slot{index}"]
        expected.append((name, (pointees or direct[:1])[-1], want, error))

    kernel = ["define ptx_kernel void @test(ptr %in, ptr %out) {", *body, "ret void", "}", *sorted(declarations)]
    (folder / "kernel.ll").write_text("\n".join(kernel))
    np.save(folder / "in.npy", np.frombuffer(b"".join(inputs), np.uint64))
    launch = ["ptx-run", "kernel.ll", "@in.npy", f"u64[{len(expected)}]", "--out-dir=.", platform]
    subprocess.run(launch, cwd=folder, check=True)

    wrong = 0
    for slot, (name, code, want, error) in zip(np.load(folder / "arg1.npy"), expected, strict=True):
        (got,) = struct.unpack_from(code, slot.tobytes())
        if not math.isclose(got, want, rel_tol=error):
            print(f"{name} gives {got}, not {want}", file=sys.stderr)
            wrong += 1
    sys.exit(bool(wrong))


main()
