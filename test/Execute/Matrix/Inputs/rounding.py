"""What tensor cores compute, in exact fractions, by the rules in docs/matrices.md."""

import math
from fractions import Fraction

import numpy as np
from harness import BITS, rng

# The bits of the fraction, and the least and the greatest exponent.
FORMATS = {
    "f16": (10, -14, 15),
    "bf16": (7, -126, 127),
    "tf32": (10, -126, 127),
    "f32": (23, -126, 127),
    "e4m3": (3, -6, 7),
    "e5m2": (2, -14, 15),
}
NAN = np.array(2**63 - 1).view(np.float64).item()


def random_numbers(kind, shape, around):
    """Numbers of all lengths, with exponents near `around`. Some are subnormal or zero."""
    fraction, least, greatest = FORMATS[kind]
    exponents = np.clip(around + rng.integers(-5, 6, shape), least, greatest)
    digits = rng.integers(0, 2**fraction, shape) + 2**fraction * ((exponents > least) | (rng.random(shape) < 0.5))
    return np.ldexp(digits * rng.choice([-1.0, 1.0, 1.0, 0.0], shape, p=[0.45, 0.25, 0.25, 0.05]), exponents - fraction)


def exponent(value, kind):
    return max(math.frexp(value)[1] - 1, FORMATS[kind][1])


def to_format(value, kind, digits):
    """Rounds to nearest for f16, and towards zero for f32."""
    if value == 0:
        return 0.0
    unit = Fraction(2) ** (exponent(value, kind) - digits + 1)
    result = float((round if kind == "f16" else int)(value / unit) * unit)
    return math.copysign(math.inf, result) if abs(result) >= 2.0 ** (FORMATS[kind][2] + 1) else result


def add_block(factors, kinds, total, d, kept, floor):
    special = [x * y for x, y in [*factors, (total, 1.0)] if not (math.isfinite(x) and math.isfinite(y))]
    if special:
        return sum(special)
    terms = [(Fraction(x) * Fraction(y), exponent(x, kinds[0]) + exponent(y, kinds[1])) for x, y in factors]
    terms.append((Fraction(total), exponent(total, d)))
    unit = Fraction(2) ** (max([floor] + [top for term, top in terms if term]) - kept)
    digits = 11 if d == "f16" else 14 if kept == 13 else 24
    return to_format(sum(int(term / unit) for term, _ in terms) * unit, d, digits)


def dot(gpu, d, kinds, factors, c, by_warpgroup):
    size, kept, floors = {70: (4, 23, (-999, -999)), 80: (8, 24, (-132, -20)), 90: (16, 25, (-133, -21))}[
        min(gpu // 10 * 10, 90)
    ]
    floor = floors[d == "f16"]
    if BITS[kinds[0]] == 8 and by_warpgroup:
        return add_block(factors, kinds, c, d, 13, floor)
    if BITS[kinds[0]] == 8 and gpu >= 90:
        total = 0.0
        for half in (0, 1), (2, 3):
            chosen = [pair for k, pair in enumerate(factors) if k % 4 in half]
            total = add_block(chosen, ("f16", "f16"), total, d, kept, floor)
        return total + c
    size, kept = (16, 13) if BITS[kinds[0]] == 8 else (size * 16 // BITS[kinds[0]], kept)
    for first in range(0, len(factors), size):
        c = add_block(factors[first : first + size], kinds, c, d, kept, floor)
    return c


def product(gpu, d, kinds, a, b, c, by_warpgroup=False):
    result = np.array(
        [
            [
                dot(gpu, d, kinds, list(zip(row, column, strict=True)), addend, by_warpgroup)
                for column, addend in zip(b.T.tolist(), line, strict=True)
            ]
            for row, line in zip(a.tolist(), c.tolist(), strict=True)
        ]
    )
    return np.where(np.isnan(result), NAN, result)
