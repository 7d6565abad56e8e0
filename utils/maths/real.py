"""Real numbers of 192 bits, computed by MPFR."""

import ctypes
import math
import statistics
from collections.abc import Callable

PRECISION = 192
MPFR = ctypes.CDLL("libmpfr.so.6")
MPFR.mpfr_get_d.restype = ctypes.c_double
MPFR.mpfr_get_flt.restype = ctypes.c_float
NEAREST = 0


class Real(ctypes.Structure):
    """An mpfr_t."""

    _fields_ = (
        ("precision", ctypes.c_long),
        ("sign", ctypes.c_int),
        ("exponent", ctypes.c_long),
        ("limbs", ctypes.c_void_p),
    )

    def __init__(self, value: float = 0) -> None:
        self.storage = (ctypes.c_uint64 * (PRECISION // 64))()
        super().__init__(precision=PRECISION, limbs=ctypes.addressof(self.storage))
        MPFR.mpfr_set_d(ctypes.byref(self), ctypes.c_double(value), NEAREST)

    def __float__(self) -> float:
        return float(MPFR.mpfr_get_d(ctypes.byref(self), NEAREST))

    def single(self) -> float:
        """The nearest f32."""
        return float(MPFR.mpfr_get_flt(ctypes.byref(self), NEAREST))

    def __add__(self, other: "Real | float") -> "Real":
        return call("add", self, other)

    def __sub__(self, other: "Real | float") -> "Real":
        return call("sub", self, other)

    def __rsub__(self, other: float) -> "Real":
        return call("sub", other, self)

    def __mul__(self, other: "Real | float") -> "Real":
        return call("mul", self, other)

    def __truediv__(self, other: "Real | float") -> "Real":
        return call("div", self, other)

    def __rtruediv__(self, other: float) -> "Real":
        return call("div", other, self)

    def __neg__(self) -> "Real":
        return call("neg", self)

    __radd__ = __add__
    __rmul__ = __mul__


def call(name: str, *operands: Real | float) -> Real:
    """MPFR's function of that name."""
    result = Real()
    pointers = [ctypes.byref(x if isinstance(x, Real) else Real(x)) for x in operands]
    getattr(MPFR, "mpfr_" + name)(ctypes.byref(result), *pointers, NEAREST)
    return result


def function(name: str) -> Callable[..., Real]:
    return lambda *operands: call(name, *operands)


exp, log, sqrt, erf, erfc = map(function, ["exp", "log", "sqrt", "erf", "erfc"])
PI = call("const_pi")
ROOT_PI = sqrt(PI)
ROOT_TWO = sqrt(2)


def lgamma(x: Real) -> Real:
    result, sign = Real(), ctypes.c_int()
    MPFR.mpfr_lgamma(ctypes.byref(result), ctypes.byref(sign), ctypes.byref(x), NEAREST)
    return result


def quotient_bits(x: Real, y: Real) -> Real:
    """The sign and the low three bits of the quotient that goes with `remainder`."""
    rest, quotient = Real(), ctypes.c_long()
    MPFR.mpfr_remquo(*map(ctypes.byref, (rest, quotient, x, y)), NEAREST)
    return Real(abs(quotient.value) % 8 * (-1 if quotient.value < 0 else 1))


def frexp(x: Real) -> tuple[Real, Real]:
    fraction, exponent = Real(), ctypes.c_long()
    MPFR.mpfr_frexp(*map(ctypes.byref, (exponent, fraction, x)), NEAREST)
    return fraction, Real(exponent.value)


def ldexp(x: Real, twos: Real) -> Real:
    # The factor must stay in MPFR's range.
    return x * call("exp2", min(max(float(twos), -1e4), 1e4))


def erfcx(x: Real) -> Real:
    if not float(x) > 100:
        return exp(x * x) * erfc(x)
    # Farther out the factors leave MPFR's range. The asymptotic series has 190 bits by now.
    series = Real(1)
    for odd in range(41, 0, -2):
        series = 1 - series * odd / (2 * x * x)
    return series / (x * ROOT_PI)


def erfcinv(q: Real) -> Real:
    """By Newton's method, from an estimate of 50 bits or so."""
    if not 0 < float(q) < 2:
        return Real({0.0: math.inf, 2.0: -math.inf}.get(float(q), math.nan))
    if float(q) > 1:
        return -erfcinv(2 - q)
    y = Real(-statistics.NormalDist().inv_cdf(max(float(q) / 2, 5e-324))) / ROOT_TWO
    for _ in range(2 if float(q) > 1e-300 else 5):
        tail = erfc(y)
        y += log(tail / q) * tail * exp(y * y) * ROOT_PI / 2
    return y if float(y) else Real(0)


def erfinv(p: Real) -> Real:
    if abs(float(p)) < 1e-10:
        return p * ROOT_PI / 2 * (1 + PI / 12 * p * p)
    return erfcinv(1 - p)
