"""Integer operations at many widths, against Python's integers.

integers.py DIR GROUP WIDTH,... --platform=NAME

Each thread reads three operands, and writes one 256-bit slot for each operation and width.
"""

import random
import re
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np

THREADS = 320
SLOT = 32


def signed(value, width):
    return value - (value >> (width - 1) << width)


def clamp(value, width, is_signed):
    low = -(1 << (width - 1)) if is_signed else 0
    return min(max(value, low), low + (1 << width) - 1)


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def round_to_bits(value, precision):
    """The nearest integer with so many significant bits; ties go to even."""
    excess = max(abs(value).bit_length() - precision, 0)
    kept, rest = divmod(abs(value), 1 << excess)
    kept += 2 * rest + (kept & 1) > 1 << excess
    return (kept << excess) * (-1 if value < 0 else 1)


def call(name, arguments="a b", suffix=""):
    return f"%r = call T @llvm.{name}.T({', '.join('T %' + a for a in arguments.split())}{suffix})"


def funnel_shifts(w):
    def left(a, b, c):
        return (a << w | b) << c % w >> w

    def right(a, b, c):
        return (a << w | b) >> c % w

    for name, model in (("fshl", left), ("fshr", right)):
        yield call(name, "a b c"), model
        yield call(name, "a a c"), lambda a, b, c, model=model: model(a, a, c)
        for count in {0, 1, w - 1, w % 2**w, (w + 1) % 2**w}:
            yield call(name, "a b", f", T {count}"), lambda a, b, c, model=model, count=count: model(a, b, count)


def instructions(w):
    def s(value):
        return signed(value, w)

    yield "%r = add T %a, %b", lambda a, b, c: a + b
    yield "%r = sub T %a, %b", lambda a, b, c: a - b
    yield "%r = mul T %a, %b", lambda a, b, c: a * b
    yield "%x = xor T %a, %b\n%y = and T %x, %c\n%r = or T %y, 1", lambda a, b, c: (a ^ b) & c | 1
    yield "%r = shl T %a, %n", lambda a, b, c: a << c % 256 % w
    yield "%r = lshr T %a, %n", lambda a, b, c: a >> c % 256 % w
    yield "%r = ashr T %a, %n", lambda a, b, c: s(a) >> c % 256 % w
    for count in {w // 2, w - 1}:
        yield f"%r = shl T %a, {count}", lambda a, b, c, count=count: a << count
        yield f"%r = ashr T %a, {count}", lambda a, b, c, count=count: s(a) >> count
    for test, model in {
        "eq": lambda a, b, c: a == b,
        "ne": lambda a, b, c: a != b,
        "ule": lambda a, b, c: a <= b,
        "ugt": lambda a, b, c: a > b,
        "slt": lambda a, b, c: s(a) < s(b),
        "sge": lambda a, b, c: s(a) >= s(b),
    }.items():
        yield f"%t = icmp {test} T %a, %b\n%r = select i1 %t, T 1, T 0", model
    yield f"%x = sext T %a to i400\n%y = lshr i400 %x, {w}\n%r = trunc i400 %y to T", lambda a, b, c: s(a) >> w
    yield "store volatile T %a, ptr %memory\n%r = load volatile T, ptr %memory", lambda a, b, c: a
    yield "%r = call T @choose.T(T %a, T %b)", lambda a, b, c: {0: b, 2**w - 1: 0}.get(a, a)


def division(w):
    # The divisor is neither 0 nor -1.
    divisor = "%z = add T %b, 1\n%t = icmp ult T %z, 2\n%d = select i1 %t, T 1, T %b\n"

    def d(b):
        return 1 if b in (0, 2**w - 1) else b

    def s(value):
        return signed(value, w)

    yield divisor + "%r = udiv T %a, %d", lambda a, b, c: a // d(b)
    yield divisor + "%r = urem T %a, %d", lambda a, b, c: a % d(b)
    yield divisor + "%r = sdiv T %a, %d", lambda a, b, c: quotient(s(a), s(d(b)))
    yield divisor + "%r = srem T %a, %d", lambda a, b, c: s(a) - quotient(s(a), s(d(b))) * s(d(b))
    if w <= 64:
        return
    for real, bits, code, precision in (("float", 32, "f", 24), ("double", 64, "d", 53)):
        if w > 4 * bits:
            continue
        for sign, read in (("u", lambda a: a >> 1), ("s", lambda a: s(a) >> 1)):
            convert = f"%h = {'l' if sign == 'u' else 'a'}shr T %a, 1\n%f = {sign}itofp T %h to {real}\n"

            def nearest(a, b, c, read=read, precision=precision):
                return round_to_bits(read(a), precision)

            yield (
                convert + f"%x = bitcast {real} %f to i{bits}\n%r = zext i{bits} %x to T",
                lambda *v, code=code, nearest=nearest: int.from_bytes(struct.pack(code, nearest(*v)), "little"),
            )
            yield (
                convert + f"%g = fmul {real} %f, 0.25\n%r = fpto{sign}i {real} %g to T",
                lambda *v, nearest=nearest: quotient(nearest(*v), 4),
            )


def intrinsics(w):
    yield call("abs", "a", ", i1 false"), lambda a, b, c: abs(signed(a, w))
    yield call("ctpop", "a"), lambda a, b, c: a.bit_count()
    yield call("ctlz", "a", ", i1 false"), lambda a, b, c: w - a.bit_length()
    yield call("cttz", "a", ", i1 false"), lambda a, b, c: (a & -a).bit_length() - 1 if a else w
    yield call("bitreverse", "a"), lambda a, b, c: int(f"{a:0{w}b}"[::-1], 2)
    if w % 16 == 0:
        yield call("bswap", "a"), lambda a, b, c: int.from_bytes(a.to_bytes(w // 8, "big"), "little")
    for sign in "us":

        def read(value, sign=sign):
            return signed(value, w) if sign == "s" else value

        def limit(value, sign=sign):
            return clamp(value, w, sign == "s")

        yield call(sign + "min"), lambda a, b, c, read=read: min(read(a), read(b))
        yield call(sign + "shl.sat", "a n"), lambda a, b, c, read=read, limit=limit: limit(read(a) << c % 256 % w)
        if w > 1:
            yield call(sign + "cmp.T"), lambda a, b, c, read=read: (read(a) > read(b)) - (read(a) < read(b))
        for name, operation in (("add", int.__add__), ("sub", int.__sub__), ("mul", int.__mul__)):

            def exact(a, b, c, operation=operation, read=read):
                return operation(read(a), read(b))

            yield (
                f"%p = call {{T, i1}} @llvm.{sign}{name}.with.overflow.T(T %a, T %b)\n"
                "%x = extractvalue {T, i1} %p, 0\n%o = extractvalue {T, i1} %p, 1\n"
                "%y = xor T %x, -1\n%r = select i1 %o, T %y, T %x",
                lambda *v, exact=exact, limit=limit: exact(*v) if limit(exact(*v)) == exact(*v) else ~exact(*v),
            )
            if name != "mul":
                yield call(f"{sign}{name}.sat"), lambda *v, exact=exact, limit=limit: limit(exact(*v))


def operands(widths):
    """Edges of each width, numbers of every length, and every count up to 255."""
    rng = random.Random(1)
    edges = [0, 1, 2**256 - 1] + [2 ** (w - 1) - below for w in widths for below in (0, 1)]

    def number():
        if rng.random() < 0.4:
            return rng.choice(edges)
        return rng.choice([0, 2**256 - 1]) ^ rng.getrandbits(rng.choice([rng.randint(1, 256), 256]))

    for thread in range(THREADS):
        a = number()
        yield a, a if thread % 16 == 0 else number(), thread if thread < 256 else number()


CHOOSE = """define T @choose.T(T %a, T %b) noinline {
entry:
  switch T %a, label %end [ T 0, label %zero
                            T -1, label %ones ]
zero:
  br label %end
ones:
  br label %end
end:
  %r = phi T [ %a, %entry ], [ %b, %zero ], [ 0, %ones ]
  ret T %r
}
"""


def kernel(cases, widths):
    lines = [
        "define ptx_kernel void @test(ptr %operands, ptr %results) {",
        "%tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()",
        "%in = getelementptr [3 x i256], ptr %operands, i32 %tid",
        f"%out = getelementptr [{len(cases)} x i256], ptr %results, i32 %tid",
        "%memory = alloca i256",
    ]
    for index, name in enumerate("abc"):
        lines += [f"%{name}.at = getelementptr i256, ptr %in, i32 {index}", f"%{name} = load i256, ptr %{name}.at"]
    for w in widths:
        lines += [f"%{name}.{w} = trunc i256 %{name} to i{w}" for name in "abc"]
        lines += [
            f"%low.{w} = and i256 %c, {min(255, 2**w - 1)}",
            f"%word.{w} = trunc i256 %low.{w} to i32",
            f"%rest.{w} = urem i32 %word.{w}, {w}",
            f"%count.{w} = zext i32 %rest.{w} to i256",
            f"%n.{w} = trunc i256 %count.{w} to i{w}",
        ]
    for index, (w, text, _) in enumerate(cases):
        text = re.sub(r"%(\w)\b", lambda m, i=index, w=w: f"{m[0]}.{w if m[1] in 'abcn' else f'_{i}'}", text)
        lines += [
            text.replace("T", f"i{w}"),
            f"%wide.{index} = zext i{w} %r._{index} to i256",
            f"%slot.{index} = getelementptr i256, ptr %out, i32 {index}",
            f"store i256 %wide.{index}, ptr %slot.{index}",
        ]
    return "\n".join([*lines, "ret void", "}", *(CHOOSE.replace("T", f"i{w}") for w in widths)])


def main():
    folder, group, platform = Path(sys.argv[1]), globals()[sys.argv[2]], sys.argv[4]
    widths = [int(w) for w in sys.argv[3].split(",")]
    cases = [(w, text, model) for w in widths for text, model in group(w)]
    rows = list(operands(widths))
    folder.mkdir(exist_ok=True)
    (folder / "kernel.ll").write_text(kernel(cases, widths))
    data = b"".join(v.to_bytes(SLOT, "little") for row in rows for v in row)
    np.save(folder / "operands.npy", np.frombuffer(data, np.uint8))
    buffers = ["@operands.npy", f"u8[{THREADS * len(cases) * SLOT}]"]
    subprocess.run(["ptx2spv", "kernel.ll", "--validate", "-o", "kernel.spv"], cwd=folder, check=True)
    launch = ["ptx-run", "kernel.ll", f"--block={THREADS}", "--out-dir=.", platform]
    subprocess.run(launch + buffers, cwd=folder, check=True)

    results = iter(np.load(folder / "arg1.npy").reshape(-1, SLOT))
    wrong = {}
    for row in rows:
        for w, text, model in cases:
            values = [v % 2**w for v in row]
            got, want = int.from_bytes(next(results).tobytes(), "little"), model(*values) % 2**w
            if got != want:
                wrong.setdefault((w, text), f"{[hex(v) for v in values]} gives {got:#x}, not {want:#x}")
    for (w, text), example in wrong.items():
        print(f"i{w}: {text!r}: {example}", file=sys.stderr)
    sys.exit(bool(wrong))


main()
