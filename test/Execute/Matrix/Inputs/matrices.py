"""matrices.py FAMILY FOLDER OPTION...: checks a family of instructions against plain matrix arithmetic.

The options are those of ptx-run; --write-only writes FOLDER/test.ptx and runs nothing.
"""

import itertools
import re
import sys

import fragments
import numpy as np
import rounding
from harness import (
    BITS,
    THREADS,
    WARPS,
    Kernel,
    as_bytes,
    in_bytes,
    pack,
    padded_rows,
    random_matrix,
    random_scales,
    rng,
    vector,
)

kernel = Kernel()
LAYOUTS = list(itertools.product(("row", "col"), repeat=2))


def sizes(shape):
    return map(int, re.findall(r"\d+", shape))


def product(a, b, c, options):
    if "popc" in options:
        combine = np.bitwise_xor if "xor" in options else np.bitwise_and
        return combine(a[:, :, None], b[None]).sum(axis=1) + c
    d = a @ b + c
    return np.clip(d, -(2**31), 2**31 - 1) if "satfinite" in options else d


def product_by_halves(a, b, c, options):
    half = len(b) // 2
    return product(a[:, half:], b[half:], product(a[:, :half], b[:half], c, options), options)


def random_addend(kind, m, n):
    """Integers lie near the ends of their range, so that many sums overflow."""
    if kind != "s32":
        return random_matrix(kind, m, n) + 0.125 * (kind != "f16") + 0.25
    return (2**31 - 1 - rng.integers(0, 200, (m, n))) * rng.choice([-1, 1], (m, n))


def random_operands(shape, a, b, c):
    m, n, k = sizes(shape)
    return random_matrix(a, m, k), random_matrix(b, k, n), random_addend(c, m, n)


def spread(kind, matrices, place):
    """The registers of each thread, for one matrix a warp."""
    count = matrices[0].size // 32
    lanes = [divmod(lane, 4) for lane in range(32)]
    return pack(kind, [[matrix[place(g, t, i)] for i in range(count)] for matrix in matrices for g, t in lanes])


def emit(mnemonic, d, expected, *operands):
    result = kernel.expect(mnemonic, d, expected)
    kernel.body.append(f"{mnemonic} {vector(result)}, {', '.join(operands)};")


def operand(kind, words):
    if kind == "tf32":
        words = words | rng.integers(0, 2**13, words.shape, np.uint64)
    return vector(kernel.load(kind, words))


def mma(shape, d, a, b, before="", after="", make=random_operands, multiply=product):
    xs, ys, zs = zip(*(make(shape, a, b, d) for _ in range(WARPS)), strict=True)
    results = [multiply(x, y, z, before + after) for x, y, z in zip(xs, ys, zs, strict=True)]
    emit(
        f"mma.sync.aligned.{shape}.row.col{before}.{d}.{a}.{b}.{d}{after}",
        d,
        spread(d, results, fragments.accumulator),
        operand(a, spread(a, xs, fragments.A[shape, BITS[a]])),
        operand(b, spread(b, ys, fragments.B[shape, BITS[b]])),
        operand(d, spread(d, zs, fragments.accumulator)),
    )


def one_tiny_term(shape, a, b, c):
    x, y, z = random_operands(shape, a, b, c)
    return x * [0, 0, 2.0**-70, 0], y, z


def round_tiny_term(a, b, c, mode):
    toward = {".rn": c, ".rz": 0, ".rm": -np.inf, ".rp": np.inf}[mode]
    neighbour = np.nextafter(c, toward)
    return np.where((a @ b) * (neighbour - c) > 0, neighbour, c)


def with_infinities(make):
    def made(*description):
        x, y, z = make(*description)
        x[0, :2], x[1, -1], y[0, 0], z[2, :2] = np.inf, np.nan, 0, (np.inf, -np.inf)
        return x, y, z

    return made


def product_with_nans(a, b, c, options):
    d = (a[:, :, None] * b[None]).sum(axis=1) + c
    return np.where(np.isnan(d), rounding.NAN, d)


def rounded():
    gpu = int(next(word for word in run_options if "tensor-cores" in word).split("_")[1])

    def check(shape, d, a, b, around, wrap=lambda make: make):
        def make(*_):
            m, n, k = sizes(shape)
            parts = (a, (m, k), around), (b, (k, n), around), (d, (m, n), 2 * around)
            return [rounding.random_numbers(*part) for part in parts]

        mma(shape, d, a, b, make=wrap(make), multiply=lambda x, y, z, _: rounding.product(gpu, d, (a, b), x, y, z))

    for d in "f16", "f32":
        for around in -12, 0, 5:
            check("m16n8k16", d, "f16", "f16", around)
        check("m16n8k16", d, "f16", "f16", 0, with_infinities)
        check("m16n8k8", d, "f16", "f16", 0)
    if gpu >= 80:
        for around in -72, 0, 61:
            check("m16n8k16", "f32", "bf16", "bf16", around)
            check("m16n8k8", "f32", "tf32", "tf32", around)
    if gpu >= 89:
        for d, shape, around in itertools.product(("f16", "f32"), ("m16n8k16", "m16n8k32"), (-5, 0)):
            check(shape, d, "e4m3", "e5m2", around)


def quad_mma(a_layout, b_layout, d, c):
    """Each warp computes four products."""
    xs, ys, zs = zip(*(random_operands("m8n8k4", "f16", "f16", c) for _ in range(4 * WARPS)), strict=True)

    def words(kind, matrices, name):
        own = [(matrices[thread // 32 * 4 + thread % 16 // 4], thread % 32) for thread in range(THREADS)]
        return pack(kind, [[m[fragments.QUAD[name](lane, i)] for i in range(m.size // 8)] for m, lane in own])

    emit(
        f"mma.sync.aligned.m8n8k4.{a_layout}.{b_layout}.{d}.f16.f16.{c}",
        d,
        words(d, [x @ y + z for x, y, z in zip(xs, ys, zs, strict=True)], d),
        operand("f16", words("f16", xs, "a." + a_layout)),
        operand("f16", words("f16", ys, "b." + b_layout)),
        operand(c, words(c, zs, c)),
    )


def dense():
    for layouts in LAYOUTS:
        for types in ("f16", "f16"), ("f32", "f16"), ("f32", "f32"):
            quad_mma(*layouts, *types)
    for shape in "m16n8k8", "m16n8k16":
        for d, a in ("f16", "f16"), ("f32", "f16"), ("f32", "bf16"):
            mma(shape, d, a, a)
    for shape in "m16n8k4", "m16n8k8":
        mma(shape, "f32", "tf32", "tf32")
    for shape in "m16n8k16", "m16n8k32":
        mma(shape, "f32", "e4m3", "e5m2")
        mma(shape, "f16", "e5m2", "e4m3")
    for shape in "m8n8k4", "m16n8k4", "m16n8k8", "m16n8k16":
        mma(shape, "f64", "f64", "f64")
    for mode in ".rn", ".rz", ".rm", ".rp":
        mma("m8n8k4", "f64", "f64", "f64", mode, make=one_tiny_term, multiply=round_tiny_term)
    for d in "f16", "f32":
        mma("m16n8k16", d, "f16", "f16", make=with_infinities(random_operands), multiply=product_with_nans)
    for bits, shapes in (8, ("m8n8k16", "m16n8k16", "m16n8k32")), (4, ("m8n8k32", "m16n8k32", "m16n8k64")):
        for shape in shapes:
            mma(shape, "s32", f"s{bits}", f"u{bits}")
            multiply = product_by_halves if (bits, shape) == (8, "m16n8k32") else product
            mma(shape, "s32", f"u{bits}", f"s{bits}", ".satfinite", multiply=multiply)
    for shape in "m8n8k128", "m16n8k128", "m16n8k256":
        for operation in "xor", "and":
            mma(shape, "s32", "b1", "b1", after=f".{operation}.popc")


def thin_out(kind, matrix, selector, ordered):
    """Zeroes half of the matrix. Returns the stored elements, and each lane's metadata."""
    bits = BITS[kind]
    width = {32: 2, 4: 8}.get(bits, 4)
    chunks = matrix.shape[1] // width
    stored = np.zeros((16, chunks, width // 2), matrix.dtype)
    metadata = [int(junk) for junk in rng.integers(0, 2**32, 32)]
    for row, chunk in itertools.product(range(16), range(chunks)):
        if bits == 32:
            kept = [int(rng.integers(2))]
            code = (0b0100, 0b1110)[kept[0]]
        else:
            indices = [int(index) for index in rng.permutation(4)[:2]]
            first, second = sorted(indices) if ordered else indices
            code = first | second << 2
            kept = [first, second] if width == 4 else [2 * first, 2 * first + 1, 2 * second, 2 * second + 1]
        part = matrix[row, chunk * width : (chunk + 1) * width]
        stored[row, chunk] = part[kept]
        part[:] = 0
        part[kept] = stored[row, chunk]
        lane, shift = fragments.metadata_place(bits, chunks, selector, row, chunk)
        metadata[lane] = metadata[lane] & ~(15 << shift) | code << shift
    return stored.reshape(16, -1), metadata


def sparse_mma(shape, d, a, b, selector, options=""):
    ordered = selector % 2 == 1
    xs, ys, zs = zip(*(random_operands(shape, a, b, d) for _ in range(WARPS)), strict=True)
    stored, metadata = zip(*(thin_out(a, x, selector, ordered) for x in xs), strict=True)

    def place(g, t, i):
        row, first = fragments.SPARSE_A[shape, BITS[a]](g, t, i)
        return row, first // 2 + i % (32 // BITS[a])

    emit(
        f"mma.sp{'::ordered_metadata' * ordered}.sync.aligned.{shape}.row.col{options}.{d}.{a}.{b}.{d}",
        d,
        spread(d, [product(x, y, z, options) for x, y, z in zip(xs, ys, zs, strict=True)], fragments.accumulator),
        operand(a, spread(a, stored, place)),
        operand(b, spread(b, ys, fragments.B[shape, BITS[b]])),
        operand(d, spread(d, zs, fragments.accumulator)),
        *kernel.load("s32", np.array(metadata, np.uint64).reshape(THREADS, 1)),
        str(selector),
    )


def sparse():
    for selector, (d, a) in enumerate([("f16", "f16"), ("f32", "f16"), ("f32", "bf16"), ("f32", "f16")]):
        sparse_mma("m16n8k16", d, a, a, selector)
        sparse_mma("m16n8k32", d, a, a, selector % 2)
        sparse_mma("m16n8k8", "f32", "tf32", "tf32", selector)
    for selector, options in enumerate(["", ".satfinite"]):
        sparse_mma("m16n8k16", "f32", "tf32", "tf32", selector)
        sparse_mma("m16n8k32", "s32", "s8", "u8", selector, options)
        sparse_mma("m16n8k64", "s32", "u4", "s4", selector, options)
        sparse_mma("m16n8k64", "s32", "u8", "s8", 0, options)
        sparse_mma("m16n8k128", "s32", "s4", "u4", 0, options)
    sparse_mma("m16n8k64", "f32", "e4m3", "e5m2", 0)


def scale_operands(kind, count, lines, length):
    """The operands for the scale factors of A's 16 rows or B's 8 columns, and each warp's factor for each element."""
    values, codes = random_scales(kind, (WARPS, lines, count))
    byte, holder = count * rng.integers(4 // count), rng.integers(32 // lines)
    words = random_scales(kind, (WARPS, 32, 4))[1]
    for line in range(lines):
        words[:, line % 8 * 4 + holder * (lines // 8) + line // 8, byte : byte + count] = codes[:, line]
    (register,) = kernel.load("s32", pack("u8", words.reshape(THREADS, 4)))
    return f"{register}, {{{byte}, {holder}}}", values.repeat(length // count, axis=2)


def mma_of_kind(kind, a, b, d="f32", is_sparse=False, scale=None, count=1):
    """Each row and column has `count` factors of the type `scale`, if there is one."""
    slot = "u4" if "mxf4" in kind else "u8"
    k = 256 // BITS[slot] * (1 + is_sparse)
    shape = f"m16n8k{k}"
    xs, ys, zs = zip(*(random_operands(shape, a, b, d) for _ in range(WARPS)), strict=True)
    stored, more = xs, []
    if is_sparse:
        stored, metadata = zip(*(thin_out(slot, x, 0, True) for x in xs), strict=True)
        more += [*kernel.load("s32", np.array(metadata, np.uint64).reshape(THREADS, 1)), "0"]

    def registers(element, matrices, place):
        if slot == "u4":
            return operand(slot, spread(element, matrices, place))
        return operand(slot, spread(slot, [in_bytes(element, matrix) for matrix in matrices], place))

    factors = (
        registers(a, stored, fragments.A[f"m16n8k{256 // BITS[slot]}", BITS[slot]]),
        registers(b, ys, fragments.B[shape, BITS[slot]]),
    )
    if scale:
        (of_a, by_row), (of_b, by_column) = (scale_operands(scale, count, lines, k) for lines in (16, 8))
        xs, ys, more = xs * by_row, ys * by_column.transpose(0, 2, 1), [*more, of_a, of_b]
    emit(
        f"mma{'.sp::ordered_metadata' * is_sparse}.sync.aligned.{shape}.row.col.kind::{kind}"
        + (f".block_scale.scale_vec::{count}X.{d}.{a}.{b}.{d}.{scale}" if scale else f".{d}.{a}.{b}.{d}"),
        d,
        spread(d, [x @ y + z for x, y, z in zip(xs, ys, zs, strict=True)], fragments.accumulator),
        *factors,
        operand(d, spread(d, zs, fragments.accumulator)),
        *more,
    )


def byte_rows():
    """As in rows(), but a row has 16 elements."""
    (address,) = kernel.load("s32", np.hstack([rng.permutation(128)[:32] * 16 for _ in range(WARPS)])[:, None])
    kernel.body.append(f"add.u32 {address}, {address}, %tile;")

    def fill(bits):
        codes = rng.integers(0, 2**bits, (THREADS, 16), np.uint64)
        kernel.body.append(f"st.shared.v4.b32 [{address}], {operand('u8', padded_rows(codes, bits).view('<u4'))};")
        return codes.reshape(WARPS, 32, 16)

    def by_columns(g, t, i):
        return 16 * (i // 8) + 4 * t + i % 4, g + 8 * (i // 4 % 2)

    def by_rows(g, t, i):
        return g + 8 * (i // 4), 4 * t + i % 4

    types = {8: "b8", 6: "b8x16.b6x16_p32", 4: "b8x16.b4x16_p64"}
    for height, count, bits in (16, 1, 8), (16, 2, 8), (16, 2, 6), (16, 1, 4), (8, 1, 6), (8, 2, 4), (8, 4, 6):
        tiles = fill(bits)[:, : height * count]
        mnemonic = f"ldmatrix.sync.aligned.m{height}n16.x{count}{'.trans' * (height == 16)}.shared.{types[bits]}"
        emit(mnemonic, "u8", spread("u8", tiles, by_columns if height == 16 else by_rows), f"[{address}]")

    def transposed(g, t, i):
        return 8 * (i // 4) + 2 * t + i % 2, g + 8 * (i // 2 % 2)

    for count in 1, 2, 4:
        tiles = fill(8)
        tiles[:, : 8 * count] = rng.integers(0, 256, (WARPS, 8 * count, 16))
        mnemonic = f"stmatrix.sync.aligned.m16n8.x{count}.trans.shared.b8"
        reread = kernel.expect(mnemonic, "u8", pack("u8", np.vstack(tiles)))
        kernel.body += [
            f"{mnemonic} [{address}], {operand('u8', spread('u8', tiles[:, : 8 * count], transposed))};",
            f"ld.shared.v4.b32 {vector(reread)}, [{address}];",
        ]


def narrow():
    kernel.target = "sm_120a"
    for a, b, d in ("e4m3", "e2m1", "f32"), ("e3m2", "e2m3", "f32"), ("e2m1", "e5m2", "f16"):
        mma_of_kind("f8f6f4", a, b, d)
    mma_of_kind("f8f6f4", "e2m3", "e3m2", is_sparse=True)
    for is_sparse in False, True:
        mma_of_kind("mxf8f6f4", "e2m1", "e4m3", is_sparse=is_sparse, scale="ue8m0")
        mma_of_kind("mxf4", "e2m1", "e2m1", is_sparse=is_sparse, scale="ue8m0", count=2)
        mma_of_kind("mxf4nvf4", "e2m1", "e2m1", is_sparse=is_sparse, scale="ue4m3", count=4)
    mma_of_kind("mxf4nvf4", "e2m1", "e2m1", scale="ue8m0", count=4)
    byte_rows()


def stored_bytes(kind, matrices, layout, padded):
    """The matrices as they lie in memory, and the stride operand."""
    lines = [matrix if layout == "row" else matrix.T for matrix in matrices]
    lines = [np.pad(line, ((0, 0), (0, padded * 256 // BITS[kind]))) for line in lines]
    return [as_bytes(kind, line) for line in lines], f", {lines[0].shape[1]}" * padded


def fragment_registers(name, kind, matrix):
    count = 8 if kind == "f16" and name in "ab" else matrix.size * BITS[kind] // 32 // max(BITS[kind], 32)
    return vector(kernel.registers(kind, count))


def wmma_product(shape, d, a, c, layouts, before="", after=""):
    """A and B are in the given layouts, and C and D in the same two. Every other case is padded and generic."""
    padded = len(kernel.checks) % 2 == 1
    space = "" if padded else ".global"
    operands = list(zip(*(random_operands(shape, a, a, c) for _ in range(WARPS)), strict=True))
    registers = []
    for name, kind, matrices, layout in zip("abc", (a, a, c), operands, (*layouts, layouts[0]), strict=True):
        parts, stride = stored_bytes(kind, matrices, layout, padded)
        registers.append(fragment_registers(name, kind, matrices[0]))
        address = kernel.memory(parts)
        kernel.body.append(
            f"wmma.load.{name}.sync.aligned.{layout}.{shape}{space}.{kind} {registers[-1]}, {address}{stride};"
        )

    results = [product(x, y, z, before + after) for x, y, z in zip(*operands, strict=True)]
    result = fragment_registers("d", d, results[0])
    types = f"{d}.{c}" if a == "f16" else f"{d}.{a}.{a}.{c}"
    mnemonic = f"wmma.mma{before}.sync.aligned.{layouts[0]}.{layouts[1]}.{shape}.{types}{after}"
    kernel.body.append(f"{mnemonic} {result}, {', '.join(registers)};")
    parts, stride = stored_bytes(d, results, layouts[1], padded)
    address = kernel.expect_memory(mnemonic, parts)
    kernel.body.append(f"wmma.store.d.sync.aligned.{layouts[1]}.{shape}{space}.{d} {address}, {result}{stride};")


def wmma():
    layouts = itertools.cycle(LAYOUTS + LAYOUTS[1:2])
    for shape in "m16n16k16", "m8n32k16", "m32n8k16":
        for d, c in itertools.product(("f16", "f32"), repeat=2):
            wmma_product(shape, d, "f16", c, next(layouts))
        wmma_product(shape, "f32", "bf16", "f32", next(layouts))
        wmma_product(shape, "s32", "s8", "s32", next(layouts))
        wmma_product(shape, "s32", "u8", "s32", next(layouts), after=".satfinite")
    for both in ("row", "row"), ("col", "col"):
        wmma_product("m16n16k8", "f32", "tf32", "f32", both)
        wmma_product("m8n8k4", "f64", "f64", "f64", both)
    wmma_product("m8n8k32", "s32", "s4", "s32", ("row", "col"), after=".satfinite")
    wmma_product("m8n8k32", "s32", "u4", "s32", ("row", "col"))
    for operation in "xor", "and":
        wmma_product("m8n8k128", "s32", "b1", "s32", ("row", "col"), f".{operation}.popc")

    # Through shared memory, where each lane reads what others wrote, with no barrier of the program's.
    matrices = [random_matrix("f32", 16, 16) for _ in range(WARPS)]
    x, y = (vector(kernel.registers("f32", 8)) for _ in range(2))
    source = kernel.memory([as_bytes("f32", matrix) for matrix in matrices])
    target = kernel.expect_memory("transpose", [as_bytes("f32", matrix.T) for matrix in matrices])
    kernel.body += [
        f"wmma.load.c.sync.aligned.row.m16n16k16.global.f32 {x}, {source};",
        f"wmma.store.d.sync.aligned.col.m16n16k16.shared.f32 [%tile], {x};",
        f"wmma.load.c.sync.aligned.row.m16n16k16.shared.f32 {y}, [%tile];",
        f"wmma.store.d.sync.aligned.row.m16n16k16.global.f32 {target}, {y};",
    ]


def tiles_in_registers(tiles, count, transposed):
    """Four threads hold a row of each 8x8 matrix."""
    parts = [[tile[8 * j : 8 * j + 8] for tile in tiles] for j in range(count)]
    return np.hstack([spread("b16", [m.T if transposed else m for m in p], fragments.accumulator) for p in parts])


def rows():
    """Row N is the 16 bytes at the address of lane N, and the lanes' addresses are shuffled."""
    (address,) = kernel.load("s32", np.hstack([rng.permutation(128)[:32] * 16 for _ in range(WARPS)])[:, None])
    (generic,) = kernel.registers("f64", 1)
    kernel.body += [
        f"add.u32 {address}, {address}, %tile;",
        f"cvt.u64.u32 {generic}, {address};",
        f"cvta.shared.u64 {generic}, {generic};",
    ]
    for count, transposed in itertools.product((1, 2, 4), (False, True)):
        space, pointer = ("", generic) if count == 2 else (".shared", address)
        suffix = f"sync.aligned.m8n8.x{count}{'.trans' * transposed}{space}.b16"
        old, new = ([random_matrix("b16", 32, 8) for _ in range(WARPS)] for _ in range(2))
        after = [np.vstack([n[: 8 * count], o[8 * count :]]) for o, n in zip(old, new, strict=True)]
        loaded = kernel.expect("ldmatrix." + suffix, "b16", tiles_in_registers(old, count, transposed))
        reread = kernel.expect("stmatrix." + suffix, "b16", pack("b16", np.vstack(after)))
        kernel.body += [
            f"st.shared.v4.b32 [{address}], {operand('b16', pack('b16', np.vstack(old)))};",
            f"ldmatrix.{suffix} {vector(loaded)}, [{pointer}];",
            f"stmatrix.{suffix} [{pointer}], {operand('b16', tiles_in_registers(new, count, transposed))};",
            f"ld.shared.v4.b32 {vector(reread)}, [{address}];",
        ]

    tiles = [random_matrix("b16", 8, 8) for _ in range(WARPS)]
    (source,) = kernel.load("b16", tiles_in_registers(tiles, 1, False))
    (once,) = kernel.expect("movmatrix", "b16", tiles_in_registers(tiles, 1, True))
    (twice,) = kernel.expect("movmatrix twice", "b16", tiles_in_registers(tiles, 1, False))
    kernel.body += [f"movmatrix.sync.aligned.m8n8.trans.b16 {d}, {a};" for d, a in ((once, source), (twice, once))]


if __name__ == "__main__":
    family, folder, *run_options = sys.argv[1:]
    with np.errstate(invalid="ignore", over="ignore"):
        {"dense": dense, "rounded": rounded, "sparse": sparse, "narrow": narrow, "wmma": wmma, "rows": rows}[family]()
    kernel.run(folder, run_options)
