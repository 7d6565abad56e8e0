"""tensor_memory.py FAMILY FOLDER OPTION...: checks tcgen05, as matrices.py does mma.

A block fills its tensor memory, runs instructions, and writes all of that memory out. Descriptors are data, so one
kernel runs many products, each in a block or a pair of its own.
"""

import re
import sys
from dataclasses import dataclass, field

import numpy as np
import rounding
from blocks import THREADS, Grid, Region, sparsity, spread_out
from harness import BITS, encode, in_bytes, pack, random_matrix, random_scales, rng, vector
from matrices import product, random_addend

# There are two allocations: one for D, and one for the other operands at these columns.
SIZES = {"%first": 256, "%second": 32}
A, METADATA, SCALE_A, SCALE_B = 256, 264, 272, 280
TYPES = {"f16": 0, "bf16": 1, "tf32": 2, "e4m3": 0, "e5m2": 1, "e2m3": 3, "e3m2": 4, "e2m1": 5, "u8": 0, "s8": 1}


def random_memory():
    return rng.integers(0, 2**32, (THREADS, sum(SIZES.values())), np.uint64)


def sweep(grid, offset, text):
    """Runs the text for each column, which is at %y in tensor memory and at %at+OFFSET in the buffer."""
    for base, size in SIZES.items():
        start = f"and.b32 %y, %thread, 96;\nmad.lo.u32 %y, %y, 65536, {base};\nadd.u32 %y, %y, %i;\n"
        grid.repeat(size, 1, start + text.replace("OFFSET", str(offset)))
        offset += 4 * THREADS * size


def run_between(grid, befores, titles, afters, emit):
    group = f"cta_group::{grid.cluster}"
    meet = "barrier.cluster.arrive;\nbarrier.cluster.wait;" if grid.cluster > 1 else "bar.sync 0;"
    meet = f"tcgen05.fence::before_thread_sync;\n{meet}\ntcgen05.fence::after_thread_sync;"
    grid.body.append(f""".shared .align 8 .b64 done;
.shared .align 4 .b32 bases[2];
.reg .b32 %first, %second;
.reg .pred %allocates;
setp.eq.u32 %more, %thread, 0;
@%more mbarrier.init.shared.b64 [done], 1;
setp.ge.u32 %allocates, %thread, 96;
@%allocates tcgen05.alloc.{group}.sync.aligned.shared::cta.b32 [bases], {SIZES["%first"]};
@%allocates tcgen05.alloc.{group}.sync.aligned.shared::cta.b32 [bases+4], {SIZES["%second"]};
@%allocates tcgen05.relinquish_alloc_permit.{group}.sync.aligned;
{meet}
ld.shared.b32 %first, [bases];
ld.shared.b32 %second, [bases+4];""")
    sweep(
        grid,
        grid.give([memory.T.astype("<u4").tobytes() for memory in befores]),
        f"""mad.wide.u32 %at, %i, {4 * THREADS}, %own_in;
ld.global.b32 %x, [%at+OFFSET];
tcgen05.st.sync.aligned.32x32b.x1.b32 [%y], {{%x}};""",
    )
    grid.body += ["tcgen05.wait::st.sync.aligned;", meet]
    emit()
    sweep(
        grid,
        grid.want(titles, [memory.T.astype("<u4").tobytes() for memory in afters]),
        f"""tcgen05.ld.sync.aligned.32x32b.x1.b32 {{%x}}, [%y];
tcgen05.wait::ld.sync.aligned;
mad.wide.u32 %at, %i, {4 * THREADS}, %own_out;
st.global.b32 [%at+OFFSET], %x;""",
    )
    grid.body.append(meet)
    grid.body += [f"@%allocates tcgen05.dealloc.{group}.sync.aligned.b32 {base}, {n};" for base, n in SIZES.items()]


# The lane and column of register r of thread t, as the manual draws them, and how many registers there are in .x1.
SHAPES = {
    "32x32b": (lambda t, r: (t, r), 1),
    "16x32bx2": (lambda t, r: (t % 16, r), 1),
    "16x64b": (lambda t, r: (t // 4 + 8 * (t % 2), t // 2 % 2 + 2 * r), 1),
    "16x128b": (lambda t, r: (t // 4 + 8 * (r % 2), t % 4 + 4 * (r // 2)), 2),
    "16x256b": (lambda t, r: (t // 4 + 8 * (r // 2 % 2), 2 * (t % 4) + r % 2 + 8 * (r // 4)), 4),
}


def transfers():
    grid = Grid("sm_103a", blocks=1)
    before = random_memory()
    before[:, 200:] = encode("f32", rng.normal(size=(THREADS, before.shape[1] - 200)))
    before[::3, 202] = 0x7FFFFFFF
    memory = before.copy()
    split = 9

    def cells(shape, repeats, column, is_packed):
        """The operands that follow the address, and each register's first cell."""
        place, count = SHAPES[shape]
        threads, registers = np.indices((THREADS, count * repeats))
        lanes, columns = place(threads % 32, registers)
        lane = 16 * int(rng.integers(2)) * (shape != "32x32b")
        columns = column + columns * (1 + is_packed) + split * (threads % 32 // 16) * (shape == "16x32bx2")
        address = f"[%warp+{lane << 16 | column}]" + f", {split}" * (shape == "16x32bx2")
        return address, (lanes + lane + threads // 32 * 32, columns)

    def load(shape, repeats, column, is_packed=False):
        address, (lanes, columns) = cells(shape, repeats, column, is_packed)
        words = memory[lanes, columns]
        if is_packed:
            words = words & 0xFFFF | memory[lanes, columns + 1] << 16
        mnemonic = f"tcgen05.ld.sync.aligned.{shape}.x{repeats}{'.pack::16b' * is_packed}.b32"
        names = grid.registers(words.shape[1])
        grid.body += [f"{mnemonic} {vector(names)}, {address};", "tcgen05.wait::ld.sync.aligned;"]
        grid.expect(mnemonic, names, [words])

    def store(shape, repeats, column, is_packed):
        address, (lanes, columns) = cells(shape, repeats, column, is_packed)
        words = rng.integers(0, 2**32, lanes.shape, np.uint64)
        memory[lanes, columns] = words
        if is_packed:
            memory[lanes, columns], memory[lanes, columns + 1] = words & 0xFFFF, words >> 16
        mnemonic = f"tcgen05.st.sync.aligned.{shape}.x{repeats}{'.unpack::16b' * is_packed}.b32"
        source = vector(grid.load([words]))
        grid.body += [f"{mnemonic} {address}, {source};", "tcgen05.wait::st.sync.aligned;"]

    def load_and_reduce(shape, suffix, dtype, reduce):
        address, at = cells(shape, 4, 200, False)
        *names, total = grid.registers(5)
        mnemonic = f"tcgen05.ld.red.sync.aligned.{shape}.x4.{suffix}"
        grid.body += [f"{mnemonic} {vector(names)}, {total}, {address};", "tcgen05.wait::ld.sync.aligned;"]
        words = memory[at].astype("<u4")
        totals = reduce(words.view(dtype))
        totals = np.where(np.isnan(totals), 0x7FFFFFFF, totals.view("<u4"))
        grid.expect(mnemonic, [*names, total], [np.c_[words, totals]])

    def emit():
        grid.body.append(".reg .b32 %warp;\nand.b32 %y, %thread, 96;\nmad.lo.u32 %warp, %y, 65536, %first;")
        for index, shape in enumerate(SHAPES):
            load(shape, 8, 3 + index)
            load(shape, 2, 40, is_packed=True)
            store(shape, 4, 4 * index**2, is_packed=False)
            store(shape, 1, 100 + 18 * index, is_packed=True)
        load_and_reduce("32x32b", "min.s32", "<i4", lambda x: x.min(axis=1))
        load_and_reduce("16x32bx2", "max.u32", "<u4", lambda x: x.max(axis=1))
        load_and_reduce("32x32b", "max.abs.f32", "<f4", lambda x: np.nanmax(abs(x), axis=1))
        load_and_reduce("32x32b", "min.NaN.f32", "<f4", lambda x: x.min(axis=1))
        afters.append(memory)

    afters = []
    run_between(grid, [before], ["tcgen05.st"], afters, emit)
    return grid


@dataclass
class Block:
    """One block's part in a case. The instruction names `numbers` in braces."""

    regions: tuple
    instruction: str = ""
    numbers: dict = field(default_factory=dict)
    before: np.ndarray = field(default_factory=random_memory)
    after: np.ndarray = None


def run_cases(blocks, cluster=1):
    grid = Grid("sm_100a", len(blocks), cluster)
    grid.stage([block.regions for block in blocks])
    instructions = list(dict.fromkeys(block.instruction for block in blocks))

    def emit():
        def given(name):
            return [block.numbers.get(name, 0) for block in blocks]

        names = {name: grid.descriptor([value | 1 << 46 for value in given(name)]) for name in ("a", "b")}
        names |= {"zeros": grid.number(given("zeros"), 64), "adds": grid.predicate(given("adds"))}
        names["instruction"], lane = grid.number(given("instruction")), grid.number(given("lane"))
        names["disabled"] = vector([grid.number(given(f"disabled{i}")) for i in range(4 * cluster)])
        which = grid.number([instructions.index(block.instruction) for block in blocks])
        grid.body.append(f""".reg .b32 %d_at, %others;
mad.lo.u32 %d_at, {lane}, 65536, %first;
mad.lo.u32 %others, {lane}, 65536, %second;
mov.u32 %x, %cluster_ctarank;
or.b32 %x, %x, %thread;
setp.ne.u32 %more, %x, 0;
@%more bra wait;""")
        for index, text in enumerate(instructions):
            grid.body += [f"setp.eq.u32 %more, {which}, {index};", f"@%more {text.format(**names)};"]
        commit = f"tcgen05.commit.cta_group::{cluster}.mbarrier::arrive::one.shared::cluster"
        grid.body.append(f"""{commit}{".multicast::cluster.b64 [done], 3" if cluster > 1 else ".b64 [done]"};
wait:
mbarrier.try_wait.parity.shared.b64 %more, [done], 0;
@!%more bra wait;
tcgen05.fence::after_thread_sync;""")

    titles = [f"{block.instruction} {block.numbers.get('instruction', 0):#x}" for block in blocks]
    run_between(grid, [block.before for block in blocks], titles, [block.after for block in blocks], emit)
    return grid


def copy(shape, mode, kind="u8", cluster=1):
    rows, bits = map(int, shape.split("b")[0].split("x"))
    quarters = {"warpx4": [0, 0, 0, 0], "02_13": [0, 1, 0, 1], "01_23": [0, 0, 1, 1]}.get(re.split("[.:]", shape)[-1])
    packed = {"u8": "", "e3m2": ".b8x16.b6x16_p32", "e2m1": ".b8x16.b4x16_p64"}[kind]
    blocks, layout = [], rng.bit_generator.state
    for block in [Block((Region("a", kind, 8), Region("b", "u8"))) for _ in range(cluster)]:
        rng.bit_generator.state = layout
        matrix, block.numbers["a"] = block.regions[0].matrix(rows, bits // 8, mode)
        words = pack("u8", in_bytes(kind, matrix)).reshape(-1, 32, bits // 32)
        block.instruction = f"tcgen05.cp.cta_group::{cluster}.{shape}{packed} [%first+8], {{a}}"
        block.after = block.before.copy()
        block.after[:, 8 : 8 + bits // 32] = np.vstack(words[quarters or slice(4)])
        blocks.append(block)
    return blocks


def zero_columns(parts, n):
    """A descriptor like that of the manual's last example, which columns it leaves, and how far it shifts them."""
    skipped, first, shift = [0, 1, 2, 1], [1, 1, 0, 0], 2
    descriptor = sum(s << 8 * i | f << 32 + i for i, (s, f) in enumerate(zip(skipped, first, strict=True)))
    runs = [([0] * 3 + [1] * 4 if f else [1] * 4 + [0] * 3) * n for f in first]
    used = np.hstack([run[s : s + n // parts] for run, s in zip(runs[:parts], skipped, strict=False)])
    return descriptor | 1 << 39 | 2 << 40 | 3 << 48 | shift << 56, used, shift


def place_metadata(memory, lanes, codes, bits, selector):
    for (row, chunk), code in np.ndenumerate(codes):
        if bits >= 16:
            at, shift = (lanes[row] & ~8 | 8 * (chunk // 4), METADATA + selector), 16 * (row // 8 % 2) + chunk % 4 * 4
        else:
            at, shift = (lanes[row], METADATA + chunk // 8), chunk % 8 * 4
        memory[at] = int(memory[at]) & ~(15 << shift) | int(code) << shift


def place_scales(memory, column, codes, first):
    for (line, index), code in np.ndenumerate(codes):
        cells, shift = memory[line % 32 :: 32, column + line // 32], 8 * (first + index)
        cells[:] = cells & (2**32 - 1 - (255 << shift)) | int(code) << shift


def mma(kind, m, n, a, b, d="f32", modes=("128B", "none"), features="", scale=None, count=1, cluster=1, make=None):
    """`features` has words for whatever else the product does."""
    has = set(features.split()).__contains__
    bits = 4 if "mxf4" in kind else max(BITS[a], 8)
    stored_k, rows = 256 // bits, m // cluster
    k = stored_k * (1 + has("sparse"))
    is_half = rows == 64 and (has("sparse") if cluster > 1 else not has("ws"))
    parts = 1 if is_half else 128 // rows
    lane = 16 * has("upper")
    lanes = np.arange(rows) // 16 * 32 + np.arange(rows) % 16 + lane if is_half else np.arange(rows)
    selector = int(rng.integers(2)) * (bits >= 16) * has("sparse")
    ids = [count * int(rng.integers(4 // count)) for _ in "ab"]
    zeros, used, shift = zero_columns(parts, n) if has("zeros") else (0, 1, 0)
    disabled = rng.integers(0, 2, (cluster, THREADS)) * has("disabled")

    regions = [[Region(name, of, bits, make or random_matrix) for name, of in (("a", a), ("b", b))] for _ in disabled]
    blocks, layout = [Block(both) for both in regions], rng.bit_generator.state
    stored, ys = [], []
    for block in blocks:
        # The blocks of a pair share their descriptors.
        rng.bit_generator.state = layout
        x, block.numbers["a"] = block.regions[0].matrix(rows, stored_k, modes[0], has("transposed-a"))
        y, block.numbers["b"] = block.regions[1].matrix(n // cluster + shift, k, modes[1], has("transposed-b"))
        stored.append(x)
        ys.append(y[shift:])
    y = np.vstack(ys).T * used * (-1 if has("negated-b") else 1)
    if scale:
        by_column, codes_of_b = random_scales(scale, (n, count))
        y = y * by_column.repeat(k // count, axis=1).T

    for block, x, off in zip(blocks, stored, disabled, strict=True):
        memory = block.before
        copies = [lanes + part * rows for part in range(parts)]
        if has("tensor-a"):
            for at in copies:
                memory[at, A : A + 8] = pack("u8", in_bytes(a, x)) if BITS[a] < bits else pack(a, x)
        if has("sparse"):
            columns, codes = sparsity(bits, rows, k)
            x = spread_out(x, columns)
            for at in copies:
                place_metadata(memory, at, codes, bits, selector)
        if scale:
            by_row, codes = random_scales(scale, (rows, count))
            x = x * by_row.repeat(k // count, axis=1)
            place_scales(memory, SCALE_A, codes, ids[0])
            place_scales(memory, SCALE_B, codes_of_b, ids[1])
        z = (make or random_addend)(d, rows, n)
        operands = -x if has("negated-a") else x, y, 0 * z if has("afresh") else z / 8 if has("eighth") else z
        result = rounding.product(100, d, (a, b), *operands) if make else product(*operands, features) + 0
        for at, old in zip(copies, np.hsplit(z, parts), strict=True):
            memory[at, : n // parts] = encode(d, old)
        block.after = memory.copy()
        for at, new in zip(copies, np.hsplit(result, parts), strict=True):
            block.after[at, : n // parts] = encode(d, new)
        block.after[off == 1] = memory[off == 1]

    flags = {"sparse": 2, "satfinite": 3, "negated-a": 13, "negated-b": 14, "transposed-a": 15, "transposed-b": 16}
    descriptor = sum(has(word) << at for word, at in flags.items()) | n // 8 << 17
    descriptor |= (1 << 7 | 1 << 10) if bits == 4 else TYPES[a] << 7 | TYPES[b] << 10
    if scale:
        descriptor |= ids[1] << 4 | (scale == "ue8m0") << 23 | m // 128 << 27 | ids[0] << 29
    else:
        descriptor |= selector | ["f16", "f32", "s32"].index(d) << 4 | m // 16 << 24

    text = f"tcgen05.mma{'.ws' * has('ws')}{'.sp' * has('sparse')}.cta_group::{cluster}.kind::{kind}"
    text += f".block_scale.block{stored_k // count}" * bool(scale) + " [%d_at], "
    text += ("[%others]" if has("tensor-a") else "{a}") + ", {b}" + f", [%others+{METADATA - A}]" * has("sparse")
    text += ", {instruction}" + f", [%second+{SCALE_A - A}], [%second+{SCALE_B - A}]" * bool(scale)
    text += ", {disabled}" * has("disabled") + ", {adds}" + ", 3" * has("eighth") + ", {zeros}" * has("zeros")
    for block in blocks:
        block.instruction = text
        block.numbers |= {"instruction": descriptor, "adds": not has("afresh"), "lane": lane, "zeros": zeros}
        block.numbers |= {f"disabled{i}": word for i, word in enumerate(pack("b1", disabled.ravel()))}
    return blocks


def halves(cluster=1):
    def case(m, n, kind="f16", d="f32", **more):
        return mma("f16", m * cluster, n, kind, kind, d, cluster=cluster, **more)

    blocks = case(128, 256, modes=("32B", "128B")) + case(64, 48, features="afresh negated-a")
    for modes in ("none", "32B"), ("32B", "64B"), ("64B", "128B"), ("128B", "none"):
        blocks += case(128, 80, "bf16", modes=modes, features="negated-a negated-b")
        blocks += case(64, 144, modes=modes, features="transposed-a transposed-b negated-b")
    blocks += case(128, 16, d="f16") + case(128, 16, features="eighth") + case(128, 16, features="disabled")
    blocks += case(64, 32, features="tensor-a") + case(128, 16, d="f16", features="tensor-a eighth disabled")
    blocks += case(128, 32, features="sparse") + case(64, 16, "bf16", features="sparse tensor-a upper disabled")
    blocks += copy("128x256b", "128B", cluster=cluster)
    return blocks


def others():
    blocks = mma("f16", 64, 8, "f16", "f16", features="upper")
    for m, features in (128, "zeros"), (64, "zeros"), (32, "zeros"), (64, "tensor-a sparse"), (32, "tensor-a"):
        blocks += mma("f16", m, 64, "f16", "f16", features="ws " + features)
    atoms = ("128B by 32B", "128B by 32B")
    blocks += mma("tf32", 128, 40, "tf32", "tf32", modes=atoms, features="transposed-a transposed-b")
    for features in "", "sparse eighth", "tensor-a":
        blocks += mma("tf32", 64, 24, "tf32", "tf32", modes=("32B", "64B"), features=features)
    for features in "", "satfinite transposed-a transposed-b", "sparse tensor-a", "afresh":
        blocks += mma("i8", 128, 32, "s8", "u8", "s32", ("64B", "128B"), features)
        blocks += mma("i8", 64, 16, "u8", "s8", "s32", features=features)
    narrow = ["e4m3", "e3m2", "e2m1", "e5m2", "e2m3"]
    for a, b in zip(narrow, narrow[1:] + narrow[:1], strict=True):
        blocks += mma("f8f6f4", 128, 16, a, b, features="negated-a")
        blocks += mma("f8f6f4", 64, 8, a, b, "f16", features="tensor-a sparse")
        blocks += mma("mxf8f6f4", 128, 48, a, b, scale="ue8m0")
    blocks += mma("f8f6f4", 128, 144, "e5m2", "e4m3", modes=("32B", "128B"), features="transposed-a transposed-b")
    blocks += mma("mxf8f6f4", 128, 256, "e2m1", "e4m3", features="tensor-a sparse", scale="ue8m0")
    for kind, scale, count in ("mxf4", "ue8m0", 2), ("mxf4nvf4", "ue8m0", 4), ("mxf4nvf4", "ue4m3", 4):
        for features in "negated-b", "tensor-a sparse":
            blocks += mma(kind, 128, 40, "e2m1", "e2m1", features=features, scale=scale, count=count)
    blocks += copy("128x128b", "none", "e2m1") + copy("128x256b", "32B", "e3m2") + copy("32x128b.warpx4", "none")
    return blocks + copy("64x128b.warpx2::02_13", "64B") + copy("64x128b.warpx2::01_23", "128B")


def rounded():
    def make(kind, *shape):
        return rounding.random_numbers(kind, shape, 0)

    types = ("f16", "f16", "f32"), ("f16", "f16", "f16"), ("f16", "bf16", "f32"), ("tf32", "tf32", "f32")
    return [block for kind, a, d in types for block in mma(kind, 64, 8, a, a, d, make=make)]


def pairs():
    scaled = mma("mxf4", 256, 96, "e2m1", "e2m1", scale="ue8m0", count=2, cluster=2)
    return run_cases(halves(cluster=2) + scaled, cluster=2)


family, folder, *run_options = sys.argv[1:]
families = {"halves": halves, "others": others, "rounded": rounded}
grid = transfers() if family == "transfers" else pairs() if family == "pairs" else run_cases(families[family]())
grid.run(folder, run_options)
