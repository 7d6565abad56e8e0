"""Prints lib/DeviceLib/Maths/Coefficients.h.

Each polynomial interpolates its function at Chebyshev's nodes, and has the least degree that is accurate enough.
"""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

import real
from real import PI, Real, call, sqrt

PRECISIONS = {"float": 24, "double": 53}
HEAD = """\
//===- Coefficients.h - Constants of the maths functions --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// utils/maths/coefficients.py prints this file.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_MATHS_COEFFICIENTS_H
#define PTX2SPV_LIB_DEVICELIB_MATHS_COEFFICIENTS_H

#include "Pair.h"

namespace ptx2spv::device {

template <typename T> struct Constants;

// clang-format off"""
TAIL = """\
// clang-format on

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_MATHS_COEFFICIENTS_H"""


@dataclass
class Polynomial:
    name: str
    about: str
    function: Callable[[Real], Real]
    low: float
    high: float
    pairs: int
    """How many of the first coefficients have twice the precision."""
    bits: Callable[[int], int] = lambda precision: precision + 5
    """Its relative accuracy, before the coefficients are rounded."""

    def nodes(self, count: int) -> list[Real]:
        middle, radius = (self.high + self.low) / 2, (self.high - self.low) / 2
        return [Real(middle + radius * math.cos(math.pi * (i + 0.5) / count)) for i in range(count)]

    def interpolate(self, count: int) -> list[Real]:
        xs = self.nodes(count)
        differences = [self.function(x) for x in xs]
        for order in range(1, count):
            for i in reversed(range(order, count)):
                differences[i] = (differences[i] - differences[i - 1]) / (xs[i] - xs[i - order])
        result: list[Real] = []
        for x, difference in zip(reversed(xs), reversed(differences), strict=True):
            result = [a - b * x for a, b in zip([difference, *result], [*result, Real(0)], strict=True)]
        return result

    def fit(self, precision: int) -> list[Real]:
        samples = [(x, self.function(x)) for x in self.nodes(128)]
        return next(
            coefficients
            for coefficients in map(self.interpolate, itertools.count(self.pairs + 1))
            if all(abs(float(evaluate(coefficients, x) / y - 1)) < 2 ** -self.bits(precision) for x, y in samples)
        )


def evaluate(coefficients: list[Real], x: Real) -> Real:
    return coefficients[0] + x * evaluate(coefficients[1:], x) if coefficients else Real(0)


def odd(function: Callable[[Real], Real]) -> Callable[[Real], Real]:
    return lambda square: function(sqrt(square)) / sqrt(square)


def scaled_erfcx(q: Real) -> Real:
    x = 3 * (1 + q) / (1 - q)
    return (1 + 2 * x) * real.erfcx(x)


def erfcinv_ratio(u: Real) -> Real:
    t = 1 / (u * u)
    return real.erfcinv(real.exp(-t * t)) / t


def stirling_rest(reciprocal: Real) -> Real:
    x = 1 / reciprocal
    return real.lgamma(x) - (x - 0.5) * real.log(x) + x - real.log(2 * PI) / 2


POLYNOMIALS = [
    Polynomial("Exp", "exp(x)", real.exp, -0.3467, 0.3467, 2),
    # The gamma function magnifies the error of a logarithm.
    Polynomial("Log", "2 atanh(s) / s, of s^2", odd(lambda s: 2 * call("atanh", s)), 0, 0.0295, 2, lambda p: p + 10),
    Polynomial("Sin", "sin(x) / x, of x^2", odd(real.function("sin")), 0, 0.617, 1),
    Polynomial("Cos", "cos(x), of x^2", lambda square: call("cos", sqrt(square)), 0, 0.617, 2),
    Polynomial("Erf", "erf(x) / x, of x^2", odd(real.erf), 0, 1, 2),
    Polynomial("Erfcx", "(1 + 2x) erfcx(x), of (x - 3) / (x + 3)", scaled_erfcx, -1, 1, 2),
    Polynomial("Erfinv", "erfinv(x) / x, of x^2", odd(real.erfinv), 0, 0.25, 1),
    # One step of Halley's method triples the bits.
    Polynomial("Erfcinv", "erfcinv(exp(-t^2)) / t, of t^-1/2", erfcinv_ratio, 0.1914, 1.097, 0, lambda p: p // 3 + 4),
    Polynomial("Lgamma", "lgamma(2 + x) / x", lambda x: real.lgamma(2 + x) / x, -0.5, 0.5, 2),
    Polynomial("Stirling", "x (lgamma(x) - Stirling's formula), of x^-2", odd(stirling_rest), 0, 0.16, 1),
]
CONSTANTS = {
    "Pi": PI,
    "LogTwo": real.log(2),
    "LogPi": real.log(PI),
    "LogRootTwoPi": real.log(2 * PI) / 2,
    "RootTwo": real.ROOT_TWO,
    "InverseRootPi": 1 / real.ROOT_PI,
}


def parts(x: Real, kind: str, count: int) -> list[str]:
    """The literals of numbers that add up to x."""
    first = x.single() if kind == "float" else float(x)
    digits, exponent = first.hex().split("p")
    literal = f"{digits.rstrip('0').rstrip('.')}p{exponent}{'f' * (kind == 'float')}"
    return [literal, *(parts(x - first, kind, count - 1) if count > 1 else [])]


def pair(x: Real, kind: str) -> str:
    return "{" + ", ".join(parts(x, kind, 2)) + "}"


def rows(items: list[str], width: int) -> str:
    return ",\n       ".join(", ".join(items[i : i + width]) for i in range(0, len(items), width))


def words_of_two_over_pi(count: int) -> list[str]:
    """By Machin's formula, since this takes more bits than a Real has."""
    unit = 1 << 64 * (count + 1)

    def arccot(n: int) -> int:
        terms = itertools.takewhile(bool, (unit // (k * n**k) for k in itertools.count(1, 2)))
        return sum(-term if index % 2 else term for index, term in enumerate(terms))

    bits = (2 * unit << 64 * (count - 1)) // (16 * arccot(5) - 4 * arccot(239))
    return [f"{bits >> 64 * i & (1 << 64) - 1:#018x}" for i in reversed(range(count))]


def main() -> None:
    print(HEAD)
    for kind, precision in PRECISIONS.items():
        print(f"template <> struct Constants<{kind}> {{")
        for name, value in CONSTANTS.items():
            print(f"  static constexpr Pair<{kind}> {name} =\n      {pair(value, kind)};")
        for p in POLYNOMIALS:
            coefficients = p.fit(precision)
            first = [pair(x, kind) for x in coefficients[: p.pairs]]
            rest = [parts(x, kind, 1)[0] for x in coefficients[p.pairs :]]
            print(f"\n  /// {p.about}, from {p.low} to {p.high}.")
            print(f"  static constexpr Polynomial<{kind}, {p.pairs}, {len(coefficients)}> {p.name} =")
            lines = [*first, rows(rest, 3)]
            print("     {{" + rows(lines, 1) + "}};")
        print("};\n")
    print(f"inline constexpr double HalfPi[] =\n      {{{', '.join(parts(PI / 2, 'double', 3))}}};\n")
    print("/// The first word is the whole part.")
    print(f"inline constexpr uint64_t TwoOverPi[] =\n      {{{rows(words_of_two_over_pi(20), 3)}}};")
    print(TAIL)


if __name__ == "__main__":
    main()
