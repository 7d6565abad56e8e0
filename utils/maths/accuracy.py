"""Measures libdevice's functions against MPFR, and fails if one is outside CUDA's bound.

An error is the distance from the correctly rounded result, in units of the last place, as in the CUDA programming
guide, from which the bounds come. Other arguments, such as --platform, go to ptx-run.
"""

import argparse
import itertools
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import real
from real import Real, call

Array = np.ndarray[Any, Any]
Interval = tuple[float, float]
TYPES = {"float": np.dtype(np.float32), "double": np.dtype(np.float64)}
BLOCK = 64


@dataclass
class Function:
    name: str
    bounds: tuple[int, int]
    """For float and for double."""
    intervals: Sequence[Interval] = ((-4, 4),)
    """Sampled evenly, for each operand, beside numbers of every size."""
    operands: int = 1
    reference: Callable[..., Real] | None = None
    """By default, MPFR's function of the same name."""

    def right(self, *operands: float) -> Real:
        return (self.reference or real.function(self.name))(*map(Real, operands))


def norm(*parts: Real) -> Real:
    return call("hypot", parts[0], norm(*parts[1:]) if parts[1:] else 0)


def reciprocal_norm(*parts: Real) -> Real:
    return 1 / norm(*parts)


def normcdfinv(p: Real) -> Real:
    return 0 - real.ROOT_TWO * real.erfcinv(2 * p)


UNIT, ANGLES, EXPONENTS = [(-1, 1), (0.999, 1)], [(-7, 7), (-1e5, 1e5)], [(-1, 1), (-105, 90), (-746, 711)]
FUNCTIONS = [
    *(Function(name, (0, 0), reference=real.function("rint_" + name)) for name in ("floor", "ceil", "trunc", "round")),
    *(Function(name, (0, 0), reference=real.function("rint_roundeven")) for name in ("rint", "nearbyint")),
    Function("logb", (0, 0), reference=lambda x: call("rint_floor", call("log2", call("abs", x)))),
    Function("fmod", (0, 0), operands=2),
    Function("remainder", (0, 0), operands=2),
    Function("fdim", (0, 0), operands=2, reference=real.function("dim")),
    Function("fma", (0, 0), operands=3),
    Function("sqrt", (0, 0), [(0, 4)]),
    Function("rsqrt", (2, 1), [(0, 4)], reference=lambda x: 1 / real.sqrt(x)),
    Function("cbrt", (1, 1), [(-8, 8)]),
    Function("rcbrt", (1, 1), [(-8, 8)], reference=lambda x: 1 / call("cbrt", x)),
    Function("hypot", (3, 2), operands=2),
    Function("rhypot", (2, 1), operands=2, reference=reciprocal_norm),
    Function("norm3d", (3, 2), operands=3, reference=norm),
    Function("rnorm3d", (2, 1), operands=3, reference=reciprocal_norm),
    Function("norm4d", (3, 2), operands=4, reference=norm),
    Function("rnorm4d", (2, 1), operands=4, reference=reciprocal_norm),
    Function("exp", (2, 1), EXPONENTS),
    Function("exp2", (2, 1), [(-1, 1), (-151, 129), (-1076, 1025)]),
    Function("exp10", (2, 1), [(-1, 1), (-46, 39), (-325, 309)]),
    Function("expm1", (1, 1), [*EXPONENTS, (-40, 40)]),
    Function("log", (1, 1), [(0, 4), (0.9, 1.1)]),
    Function("log2", (1, 1), [(0, 4), (0.9, 1.1)]),
    Function("log10", (2, 1), [(0, 4), (0.9, 1.1)]),
    Function("log1p", (1, 1), [(-1, 4), (-0.1, 0.1)]),
    Function("sin", (2, 2), ANGLES),
    Function("cos", (2, 2), ANGLES),
    Function("tan", (4, 2), ANGLES),
    Function("sinpi", (1, 2), ANGLES),
    Function("cospi", (1, 2), ANGLES),
    Function("asin", (2, 2), UNIT),
    Function("acos", (2, 2), UNIT),
    Function("atan", (2, 2)),
    Function("atan2", (3, 2), operands=2),
    Function("sinh", (3, 2), [*EXPONENTS, (-8, 8)]),
    Function("cosh", (2, 1), [*EXPONENTS, (-8, 8)]),
    Function("tanh", (2, 1), [(-1, 1), (-20, 20)]),
    Function("asinh", (3, 3)),
    Function("acosh", (4, 3), [(1, 1.01), (1, 8)]),
    Function("atanh", (3, 2), UNIT),
    Function("pow", (4, 2), [(0, 4), (0, 30), (-30, 30), (0, 150)], operands=2),
    Function("erf", (2, 2), [(-1, 1), (-6, 6)]),
    Function("erfc", (4, 5), [(-2, 2), (-6, 11), (0, 28)]),
    Function("erfinv", (2, 5), UNIT, reference=real.erfinv),
    Function("erfcinv", (4, 6), [(0, 2), (0, 0.001)], reference=real.erfcinv),
    Function("erfcx", (4, 4), [(-2, 2), (-10, 10), (-27, 100)], reference=real.erfcx),
    Function("normcdf", (5, 5), [(-2, 2), (-15, 9), (-39, 0)], reference=lambda x: real.erfc(-x / real.ROOT_TWO) / 2),
    Function("normcdfinv", (5, 8), [(0, 1), (0, 0.001)], reference=normcdfinv),
    Function("lgamma", (6, 4), [(-2.3, 4), (0.9, 2.1), (-40, 40)], reference=real.lgamma),
    Function("tgamma", (5, 10), [(-4, 4), (-43, 36), (-185, 172)], reference=real.function("gamma")),
]
# CUDA gives lgamma no bound around its negative zeros.
UNBOUNDED = {("lgamma", "float"): (-10.001, -2.264), ("lgamma", "double"): (-23.0001, -2.2637)}


def make_inputs(function: Function, dtype: np.dtype[Any], count: int) -> Array:
    """A row for each operand."""
    dice, limits = np.random.default_rng(1), np.finfo(dtype)
    edges = [0, 1, math.inf, math.nan, 0.5, 2, 3, limits.smallest_subnormal, limits.smallest_normal, limits.max]
    edges = [sign * float(x) for x in edges for sign in (1, -1)] if function.operands < 3 else edges[:4]
    columns = [np.array(list(itertools.product(edges, repeat=function.operands))).T]
    shape = function.operands, count // (len(function.intervals) + 2)
    columns += [dice.uniform(*interval, shape) for interval in function.intervals]
    for least, most in ((limits.minexp - limits.nmant, limits.maxexp), (-limits.nmant - 4, limits.nmant + 4)):
        # Operands of very different sizes would seldom both matter.
        exponents = dice.integers(least, most, shape[1]) - dice.integers(4, size=shape)
        exponents[1:, ::4] = dice.integers(-8, 8, exponents[1:, ::4].shape)
        columns.append(np.ldexp(dice.uniform(1, 2, shape) * dice.choice([-1, 1, 1], shape), exponents))
    return np.concatenate(columns, axis=1).astype(dtype)


def make_kernel(functions: Sequence[Function], kind: str, threads: int) -> str:
    """Row after row of operands, the first of which each result replaces."""
    head = []
    body = [
        "%block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()",
        "%thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()",
        f"%first = mul i32 %block, {BLOCK}",
        "%i = add i32 %first, %thread",
    ]
    numbers = itertools.count()
    for function in functions:
        rows = list(itertools.islice(numbers, function.operands))
        for row in rows:
            body.append(f"%at{row} = getelementptr [{threads} x {kind}], ptr %rows, i32 {row}, i32 %i")
            body.append(f"%x{row} = load {kind}, ptr %at{row}")
        name = f"@__nv_{function.name}{'f' * (kind == 'float')}"
        head.append(f"declare {kind} {name}({', '.join([kind] * len(rows))})")
        body.append(f"%y{rows[0]} = call {kind} {name}({', '.join(f'{kind} %x{row}' for row in rows)})")
        body.append(f"store {kind} %y{rows[0]}, ptr %at{rows[0]}")
    return "\n".join([*head, "define ptx_kernel void @maths(ptr %rows) {", *body, "ret void }"])


def run(functions: Sequence[Function], kind: str, inputs: Sequence[Array], options: Sequence[str]) -> list[Array]:
    blocks = math.ceil(max(x.shape[1] for x in inputs) / BLOCK)
    rows = np.concatenate([np.pad(x, ((0, 0), (0, blocks * BLOCK - x.shape[1]))) for x in inputs])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "maths.ll").write_text(make_kernel(functions, kind, blocks * BLOCK))
        np.save(Path(folder, "rows.npy"), rows.ravel())
        launch = ["maths.ll", "@rows.npy", f"--grid={blocks}", f"--block={BLOCK}", "--out-dir=."]
        subprocess.run(["ptx-run", *launch, *options], cwd=folder, check=True)
        results = np.load(Path(folder, "arg0.npy")).reshape(rows.shape)
    starts = itertools.accumulate((len(x) for x in inputs), initial=0)
    return [results[start, : x.shape[1]] for start, x in zip(starts, inputs, strict=False)]


def errors_of(got: Array, right: Array) -> Array:
    """A wrong sign, even a zero's, is an infinite error."""
    bits = f"i{got.itemsize}"
    errors = np.abs(np.abs(got).view(bits) - np.abs(right).view(bits)).astype(float)
    errors[(np.signbit(got) != np.signbit(right)) | (np.isnan(got) != np.isnan(right))] = math.inf
    errors[np.isnan(got) & np.isnan(right)] = 0
    return errors


def is_within_bound(function: Function, kind: str, inputs: Array, got: Array) -> bool:
    """Prints the largest error."""
    answers = (function.right(*operands) for operands in inputs.T.tolist())
    right = np.array([x.single() if kind == "float" else float(x) for x in answers], got.dtype)
    errors = errors_of(got, right)
    if interval := UNBOUNDED.get((function.name, kind)):
        errors[(inputs[0] > interval[0]) & (inputs[0] < interval[1]) & (np.abs(got - right) < 1e-5)] = 0
    worst, bound = errors.argmax(), function.bounds[kind == "double"]
    line = f"{function.name} {kind}: {errors[worst]:.0f} of {bound}"
    if errors[worst] > bound:
        line += f", exceeded {np.sum(errors > bound)} times: {inputs[:, worst].tolist()} gives {got[worst]!s}"
        line += f", not {right[worst]!s}"
    print(line, flush=True)
    return bool(errors[worst] <= bound)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--samples", type=int, default=20000, help="for each function and type")
    parser.add_argument("--type", choices=TYPES, help="both by default")
    parser.add_argument("--only", help="names of functions, separated by commas")
    parser.add_argument("--skip", default="", help="the same")
    arguments, options = parser.parse_known_args()
    functions = [
        function
        for function in FUNCTIONS
        if function.name in (arguments.only or function.name).split(",")
        and function.name not in arguments.skip.split(",")
    ]
    verdicts = []
    for kind in [arguments.type] if arguments.type else TYPES:
        inputs = [make_inputs(function, TYPES[kind], arguments.samples) for function in functions]
        for function, operands, got in zip(functions, inputs, run(functions, kind, inputs, options), strict=True):
            verdicts.append(is_within_bound(function, kind, operands, got))
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    np.seterr(all="ignore")
    main()
