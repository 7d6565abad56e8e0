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
Region = Interval | list[Interval]
"""The same interval for every operand, or one for each."""
TYPES: dict[str, np.dtype[Any]] = {"float": np.dtype(np.float32), "double": np.dtype(np.float64)}
BLOCK = 64


@dataclass
class Function:
    name: str
    bounds: tuple[int, int]
    """For float and for double."""
    intervals: Sequence[Region] = ((-4, 4),)
    """Sampled evenly, beside numbers of every size."""
    operands: int = 1
    reference: Callable[..., Real] | None = None
    """By default, MPFR's function of the same name."""
    signature: str = ""
    """The result and then the parameters, as letters of IR_TYPES. By default all are real."""
    output: int = 0
    """What is measured: the result, or what is stored through the parameter with this number."""
    domain: Callable[..., Array] | None = None
    """Whether CUDA says anything of the result for these operands."""
    growth: float = 0
    """The bound is larger by `floor(abs(growth * x))`."""
    absolute: tuple[Interval, float] | None = None
    """In this interval the absolute error is bounded instead, by 2 to this power."""

    @property
    def letters(self) -> str:
        return self.signature or "r" * (1 + self.operands)

    def right(self, inputs: Array) -> Array:
        # MPFR has no subnormal numbers to step through.
        if self.name == "nextafter":
            return np.array(np.nextafter(inputs[0], inputs[1]))
        reference = self.reference or real.function(self.name)
        answers = (reference(*map(Real, operands)) for operands in inputs.T.tolist())
        return np.array([x.single() if inputs.itemsize == 4 else float(x) for x in answers], inputs.dtype)


# Real, int, long long and void; pointers to a real, to an int, and to an int of which three bits and the sign count.
IR_TYPES = {"r": "{}", "i": "i32", "l": "i64", "v": "void", "R": "{}", "I": "i32", "Q": "i32"}


def fast(name: str, bound: int, intervals: Sequence[Region], **options: Any) -> Function:
    """These exist only for float."""
    return Function("fast_" + name, (bound, 0), intervals, **{"reference": real.function(name), **options})


def logb(x: Real) -> Real:
    return call("rint_floor", call("log2", call("abs", x)))


def ilogb(x: Real) -> Real:
    return call("min", call("max", logb(x), -(2**31)), 2**31 - 1)


def to_integer(name: str, rounding: str) -> Function:
    return Function(
        name,
        (0, 0),
        reference=lambda x: call(rounding, x) + 0,
        signature="lr",
        domain=lambda x: abs(x) < 2.0**63,
    )


def within(*intervals: Interval) -> Callable[..., Array]:
    """An interval for each operand."""
    return lambda *rows: np.all([(x >= low) & (x <= high) for x, (low, high) in zip(rows, intervals, strict=True)], 0)


def norm(*parts: Real) -> Real:
    return call("hypot", parts[0], norm(*parts[1:]) if parts[1:] else 0)


def reciprocal_norm(*parts: Real) -> Real:
    return 1 / norm(*parts)


def normcdfinv(p: Real) -> Real:
    return 0 - real.ROOT_TWO * real.erfcinv(2 * p)


UNIT, ANGLES, EXPONENTS = [(-1, 1), (0.999, 1)], [(-7, 7), (-1e5, 1e5)], [(-1, 1), (-105, 90), (-746, 711)]
TURN, NEAR_ONE, LOGARITHMS = (-math.pi, math.pi), (0.5, 2), [(0, 4), (0.9, 1.1)]
SCALINGS: list[Region] = [(-300, 300), (-2200, 2200), [(0, 1e-38), (-30, 300)], [(0, 1e-308), (-60, 2200)]]
POWERS: list[Region] = [(-4, 4), (-30, 30), [(-2, 2), (-1100, 1100)], [(0.999, 1.001), (-1e5, 1e5)]]
POWERS += [[(-1 - 1e-6, -1 + 1e-6), (-1e8, 1e8)]]
FUNCTIONS = [
    *(Function(name, (0, 0), reference=real.function("rint_" + name)) for name in ("floor", "ceil", "trunc", "round")),
    *(Function(name, (0, 0), reference=real.function("rint_roundeven")) for name in ("rint", "nearbyint")),
    to_integer("llrint", "rint_roundeven"),
    to_integer("llround", "rint_round"),
    Function("modf", (0, 0), reference=real.function("frac"), signature="rrR"),
    Function("modf", (0, 0), reference=real.function("rint_trunc"), signature="rrR", output=2),
    Function("logb", (0, 0), reference=logb),
    Function("ilogb", (0, 0), reference=ilogb, signature="ir"),
    Function("frexp", (0, 0), reference=lambda x: real.frexp(x)[0], signature="rrI"),
    Function("frexp", (0, 0), reference=lambda x: real.frexp(x)[1], signature="rrI", output=2, domain=np.isfinite),
    *(Function(name, (0, 0), SCALINGS, 2, real.ldexp, "rri") for name in ("ldexp", "scalbn")),
    Function("nextafter", (0, 0), operands=2),
    Function("fmod", (0, 0), operands=2),
    Function("remainder", (0, 0), operands=2),
    Function("remquo", (0, 0), operands=2, reference=real.function("remainder"), signature="rrrQ"),
    Function(
        "remquo",
        (0, 0),
        operands=2,
        reference=real.quotient_bits,
        signature="rrrQ",
        output=3,
        domain=lambda x, y: np.isfinite(x) & (abs(y) > 0),
    ),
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
    Function("log", (1, 1), LOGARITHMS),
    Function("log2", (1, 1), LOGARITHMS),
    Function("log10", (2, 1), LOGARITHMS),
    Function("log1p", (1, 1), [(-1, 4), (-0.1, 0.1)]),
    Function("sin", (2, 2), ANGLES),
    Function("cos", (2, 2), ANGLES),
    Function("tan", (4, 2), ANGLES),
    Function("sinpi", (1, 2), ANGLES),
    Function("cospi", (1, 2), ANGLES),
    Function("sincos", (2, 2), ANGLES, 1, real.function("sin"), "vrRR", 2),
    Function("sincos", (2, 2), ANGLES, 1, real.function("cos"), "vrRR", 3),
    Function("sincospi", (1, 2), ANGLES, 1, real.function("sinpi"), "vrRR", 2),
    Function("sincospi", (1, 2), ANGLES, 1, real.function("cospi"), "vrRR", 3),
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
    # CUDA gives no bound, so this is that of pow.
    Function("powi", (4, 2), POWERS, 2, real.function("pow"), "rri"),
    Function("erf", (2, 2), [(-1, 1), (-6, 6)]),
    Function("erfc", (4, 5), [(-2, 2), (-6, 11), (0, 28)]),
    Function("erfinv", (2, 5), UNIT, reference=real.erfinv),
    Function("erfcinv", (4, 6), [(0, 2), (0, 0.001)], reference=real.erfcinv),
    Function("erfcx", (4, 4), [(-2, 2), (-10, 10), (-27, 100)], reference=real.erfcx),
    Function("normcdf", (5, 5), [(-2, 2), (-15, 9), (-39, 0)], reference=lambda x: real.erfc(-x / real.ROOT_TWO) / 2),
    Function("normcdfinv", (5, 8), [(0, 1), (0, 0.001)], reference=normcdfinv),
    Function("lgamma", (6, 4), [(-2.3, 4), (0.9, 2.1), (-40, 40)], reference=real.lgamma),
    Function("tgamma", (5, 10), [(-4, 4), (-43, 36), (-185, 172)], reference=real.function("gamma")),
    fast(
        "fdivide",
        2,
        [(-4, 4)],
        operands=2,
        reference=real.function("div"),
        domain=lambda _, y: (abs(y) >= 2.0**-126) & (abs(y) <= 2.0**126),
    ),
    fast("exp", 2, [(-1, 1), (-105, 88.7)], growth=1.173),
    fast("exp10", 2, [(-1, 1), (-46, 38.5)], growth=2.97),
    fast("log", 3, LOGARITHMS, absolute=(NEAR_ONE, -21.41)),
    fast("log2", 2, LOGARITHMS, absolute=(NEAR_ONE, -22)),
    fast("log10", 3, LOGARITHMS, absolute=(NEAR_ONE, -24)),
    *(
        fast(name, 0, [TURN], reference=real.function(part), domain=within(TURN), absolute=(TURN, bound), **options)
        for part, bound, output in (("sin", -21.41, 2), ("cos", -21.19, 3))
        for name, options in ((part, {}), ("sincos", {"signature": "vrRR", "output": output}))
    ),
    # CUDA gives only the formulas for these two. In these domains, the bounds follow from those of their terms.
    fast("tan", 0, [(-1, 1)], domain=within((-1, 1)), absolute=((-1, 1), -18.8)),
    fast("pow", 15, [[NEAR_ONE, (-4, 4)]], operands=2, domain=within(NEAR_ONE, (-4, 4))),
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
    for region in function.intervals:
        ends = np.reshape(region, (-1, 2))
        columns.append(dice.uniform(ends[:, :1], ends[:, 1:], shape))
    for least, most in ((limits.minexp - limits.nmant, limits.maxexp), (-limits.nmant - 4, limits.nmant + 4)):
        # Operands of very different sizes would seldom both matter.
        exponents = dice.integers(least, most, shape[1]) - dice.integers(4, size=shape)
        exponents[1:, ::4] = dice.integers(-8, 8, exponents[1:, ::4].shape)
        columns.append(np.ldexp(dice.uniform(1, 2, shape) * dice.choice([-1, 1, 1], shape), exponents))
    rows = np.concatenate(columns, axis=1)
    for row, letter in zip(rows, function.letters[1:], strict=False):
        if letter == "i":
            row[:] = np.nan_to_num(row).clip(-(2**31), 2**31 - 128).astype(int)
    rows = rows.astype(dtype)
    return np.array(rows[:, function.domain(*rows)] if function.domain else rows)


def make_call(function: Function, kind: str, first: int) -> tuple[str, list[str]]:
    """A declaration, and the instructions that take the operands from row `first` on, and leave the answer there."""
    types = [IR_TYPES[letter].format(kind) for letter in function.letters]
    body, arguments = [], []
    for row, letter in enumerate(function.letters[1:], first):
        if letter == "i":
            body.append(f"%n{row} = fptosi {kind} %x{row} to i32")
        arguments.append({"r": f"{kind} %x{row}", "i": f"i32 %n{row}"}.get(letter, f"ptr %slot{row - first + 1}"))
    name = f"@__nv_{function.name}{'f' * (kind == 'float')}"
    body.append(f"{'' if function.output else f'%y{first} = '}call {types[0]} {name}({', '.join(arguments)})")
    answer, held = f"%y{first}", types[function.output]
    if function.output:
        body.append(f"{answer} = load {held}, ptr %slot{function.output}")
    if function.letters[function.output] == "Q":
        body.append(f"{answer}.low = srem i32 {answer}, 8")
        answer += ".low"
    if held != kind:
        body.append(f"{answer}.real = sitofp {held} {answer} to {kind}")
        answer += ".real"
    body.append(f"store {kind} {answer}, ptr %at{first}")
    return f"declare {types[0]} {name}({', '.join(argument.split()[0] for argument in arguments)})", body


def make_kernel(functions: Sequence[Function], kind: str, threads: int) -> str:
    """Row after row of operands, the first of which each result replaces."""
    head = {}
    body = [
        "%slot2 = alloca i64",
        "%slot3 = alloca i64",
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
        head[function.name], instructions = make_call(function, kind, rows[0])
        body += instructions
    return "\n".join([*head.values(), "define ptx_kernel void @maths(ptr %rows) {", *body, "ret void }"])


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
    errors: Array = np.abs(np.abs(got).view(bits) - np.abs(right).view(bits)).astype(float)
    errors[(np.signbit(got) != np.signbit(right)) | (np.isnan(got) != np.isnan(right))] = math.inf
    errors[np.isnan(got) & np.isnan(right)] = 0
    return errors


def is_within_bound(function: Function, kind: str, inputs: Array, got: Array) -> bool:
    """Prints the largest error."""
    right, x = function.right(inputs), inputs[0]
    errors = errors_of(got, right)
    if interval := UNBOUNDED.get((function.name, kind)):
        errors[(x > interval[0]) & (x < interval[1]) & (np.abs(got - right) < 1e-5)] = 0
    if function.growth:
        errors -= np.floor(np.abs(function.growth * np.nan_to_num(x).clip(-200, 200)))
    bound = function.bounds[kind == "double"]
    is_wrong, is_relative, figures = errors > bound, np.full(len(x), True), []
    if function.absolute:
        interval, power = function.absolute
        is_relative = ~within(interval)(x)
        distances = np.log2(np.abs(got.astype(float) - right))
        is_wrong = np.where(is_relative, is_wrong, ~(distances <= power))
        figures.append(f"2^{distances[~is_relative].max():.2f} of 2^{power}")
    if is_relative.any():
        figures.append(f"{errors[is_relative].max():.0f} of {bound}")
    line = f"{function.name}{f'[{function.output}]' if function.output else ''} {kind}: {', '.join(figures)}"
    if is_wrong.any():
        worst = np.where(is_wrong, errors, -1).argmax()
        line += f", exceeded {is_wrong.sum()} times: {inputs[:, worst].tolist()} gives {got[worst]!s}"
        line += f", not {right[worst]!s}"
    print(line, flush=True)
    return not is_wrong.any()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--samples", type=int, default=20000, help="for each function and type")
    parser.add_argument("--type", choices=TYPES, help="both by default")
    parser.add_argument("--only", help="names of functions, separated by commas")
    parser.add_argument("--skip", default="", help="the same")
    arguments, options = parser.parse_known_args()
    chosen = [
        function
        for function in FUNCTIONS
        if function.name in (arguments.only or function.name).split(",")
        and function.name not in arguments.skip.split(",")
    ]
    verdicts = []
    for kind in [arguments.type] if arguments.type else TYPES:
        functions = [function for function in chosen if kind == "float" or not function.name.startswith("fast_")]
        if not functions:
            continue
        inputs = [make_inputs(function, TYPES[kind], arguments.samples) for function in functions]
        for function, operands, got in zip(functions, inputs, run(functions, kind, inputs, options), strict=True):
            verdicts.append(is_within_bound(function, kind, operands, got))
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    np.seterr(all="ignore")
    main()
