"""tensor_maps.py FAMILY FILE: checks copies through tensor maps, element by element, by way of the driver API.

Run it under ptx-exec. It writes its kernels to FILE, and the family `none` does no more.
"""

import ctypes
import itertools
import pathlib
import sys
from dataclasses import dataclass, replace

import numpy as np
from harness import encode, rng, vector
from swizzles import swizzled

SHARED, GLOBAL = 8192, 2**18
# In the order of CUtensorMapDataType, with their bits.
TYPES = {"u8": 8, "u16": 16, "u32": 32, "s32": 32, "u64": 64, "s64": 64, "f16": 16, "f32": 32, "f64": 64, "bf16": 16}
TYPES |= {"f32.ftz": 32, "tf32": 32, "tf32.ftz": 32, "b4": 4, "b4 padded": 4, "b6 padded": 6}
SWIZZLES = ["none", "32B", "64B", "128B", "128B by 32B", "128B by 32B flipped", "128B by 64B"]
INVALID_VALUE, NOT_SUPPORTED = 1, 801


@dataclass
class Map:
    """Everything starts with the innermost dimension. For im2col, the box is the channels and the pixels."""

    kind: str
    sizes: tuple
    box: tuple
    swizzle: str = "none"
    steps: tuple = (1,) * 5
    fills_with_nan: bool = False
    corners: tuple = ()
    given_strides: tuple = ()
    interleave: int = 0

    @property
    def strides(self):
        """There are gaps after each row and plane."""
        strides = [self.sizes[0] * TYPES[self.kind] // 256 * 32 + 64]
        for size in self.sizes[1:-1]:
            strides.append(strides[-1] * size + 32)
        return self.given_strides or strides[: len(self.sizes) - 1]

    def rows(self, mode, at, offsets):
        """The coordinates of each row that a copy takes, from dimension 1 on."""
        if mode.endswith("4"):
            return [(row,) for row in at[1:]]
        if not self.corners:
            sides = [range(*side) for side in zip(at, np.add(at, self.box), self.steps, strict=False)]
            return [row[::-1] for row in itertools.product(*sides[:0:-1])]
        rows, place = [], list(at[1:])
        for _ in range(self.box[1]):
            rows.append([x + offset for x, offset in itertools.zip_longest(place, offsets, fillvalue=0)])
            for axis, (lower, upper) in enumerate(zip(*self.corners, strict=True)):
                place[axis] += self.steps[axis + 1]
                if place[axis] < self.sizes[axis + 1] + upper:
                    break
                place[axis] = lower
            else:
                place[-1] += 1
        return rows

    def bits(self, mode, at, offsets, start, is_store):
        """For each bit of each element: its place in global memory, whether it has one, and its place in shared."""
        width = TYPES[self.kind]
        rows = np.array(self.rows(mode, at, offsets), int)
        row, column, bit = np.indices((len(rows), self.box[0], width))
        x = at[0] + column
        is_inside = ((rows >= 0) & (rows < self.sizes[1:])).all(axis=1)[row] & (x >= 0) & (x < self.sizes[0])
        in_global = 8 * (rows @ np.array(self.strides, int))[row] + x * width + bit
        element = row * self.box[0] + column
        if "padded" not in self.kind:
            place = element * width + bit
        else:
            place = element * 8 + bit if is_store else element // 16 * 128 + element % 16 * width + bit
        chunk, place = np.divmod(8 * start + place, 128)
        place ^= 64 * (chunk // 8 % 2) * ("flipped" in self.swizzle)
        return in_global, is_inside, 128 * swizzled(self.swizzle.removesuffix(" flipped"), chunk) + place


def instruction(direction, rank, mode):
    """`direction` is load, store or a reduction."""
    source = f"[%map, {vector(f'%c{i}' for i in range(5 if mode.endswith('4') else rank))}]"
    if direction == "load":
        offsets = ", " + vector(f"%o{i}" for i in range(rank - 2)) if mode == "im2col" else ""
        start = f"cp.async.bulk.tensor.{rank}d.shared::{'cta' if rank % 2 else 'cluster'}.global.{mode}"
        return f"{start}.mbarrier::complete_tx::bytes [%box], {source}, [done]{offsets}"
    if direction == "store":
        return f"cp.async.bulk.tensor.{rank}d.global.shared::cta.{mode}.bulk_group {source}, [%box]"
    return f"cp.reduce.async.bulk.tensor.{rank}d.global.shared::cta.{direction}.{mode}.bulk_group {source}, [%box]"


def typed(kind, bits):
    raw = np.packbits(bits, bitorder="little")
    if kind == "bf16":
        return (raw.view("<u2").astype("<u4") << 16).view("<f4")
    return raw.view(f"<{kind[0].replace('s', 'i')}{TYPES[kind] // 8}")


def combine(operation, kind, old, new):
    """Takes and gives bits."""
    x, y = typed(kind, old), typed(kind, new)

    def flush(values):
        return np.where(abs(values) < 2.0**-126, 0 * values, values) if kind == "f32.ftz" else values

    result = {
        "add": lambda: flush(flush(x) + flush(y)),
        "min": lambda: np.minimum(x, y),
        "max": lambda: np.maximum(x, y),
        "inc": lambda: np.where(x >= y, 0, x + 1),
        "dec": lambda: np.where((x == 0) | (x > y), y, x - 1),
        "and": lambda: x & y,
        "or": lambda: x | y,
        "xor": lambda: x ^ y,
    }[operation]()
    if kind == "bf16":
        result = ((result.view("<u4") + 0x7FFF + (result.view("<u4") >> 16 & 1)) >> 16).astype("<u2")
    return np.unpackbits(result.view(np.uint8), bitorder="little")


def to_tf32(bits):
    fraction, exponent = np.frexp(typed("f32", bits))
    return np.unpackbits(np.ldexp(np.rint(fraction * 2048) / 2048, exponent).view(np.uint8), bitorder="little")


def random_bytes(kind, size):
    if "f" not in kind or kind == "f64":
        return rng.integers(0, 256, size, np.uint8)
    width = TYPES[kind] // 8
    values = rng.normal(size=size // width) * (rng.choice([1, 2.0**-126], size // 4) if kind[:3] == "f32" else 1)
    return encode("f32" if width == 4 else kind, values).astype(f"<u{width}").view(np.uint8)


@dataclass
class Copy:
    direction: str
    map: Map
    at: tuple
    mode: str = "tile"
    offsets: tuple = ()
    # In shared memory.
    start: int = 0
    is_made_on_device: bool = False

    def instruction(self):
        return instruction(self.direction, len(self.map.sizes), self.mode)

    def predict(self, tensor, shared):
        """Both memories as bits, with 2 for those that are undefined, and the bytes that a load reports."""
        tensor, shared = (np.unpackbits(memory, bitorder="little") for memory in (tensor, shared))
        there, is_inside, here = self.map.bits(self.mode, self.at, self.offsets, self.start, self.direction != "load")
        if self.direction == "load":
            shared.reshape(-1, 128)[np.unique(here // 128)] = 2
            nan = 0x7FF7 >> np.arange(here.shape[2]) % 16 & 1
            shared[here] = nan * self.map.fills_with_nan
            loaded = tensor[there[is_inside]]
            shared[here[is_inside]] = to_tf32(loaded) if "tf32" in self.map.kind else loaded
            return tensor, shared, here.size // 8
        there, new = there[is_inside], shared[here[is_inside]]
        tensor[there] = new if self.direction == "store" else combine(self.direction, self.map.kind, tensor[there], new)
        return tensor, shared, 0


def copies():
    for rank, kind in enumerate(["u8", "f64", "u16", "s32", "bf16"], 1):
        sizes, box = (70, 7, 5, 4, 3)[:rank], (256 // TYPES[kind], 5, 3, 2, 2)[:rank]
        first = 128 // TYPES[kind]
        for steps in (1,) * 5, (1, 2, 2, 1, 2):
            tiled = Map(kind, sizes, box, steps=steps)
            yield Copy("load", tiled, (-first, -2, 3, 1, 0)[:rank])
            yield Copy("load", tiled, (69 // first * first, 4, -1, 3, 1)[:rank], start=128)
            yield Copy("store", tiled, (69 // first * first - first, 4, 1, 0, 1)[:rank])
    for swizzle, start in itertools.product(SWIZZLES[1:], (0, 384)):
        tiled = Map("u16", (100, 30), (int(swizzle.split("B")[0]) // 2, 19), swizzle)
        yield Copy("load", tiled, (56, 14), start=start)
        if "flipped" not in swizzle:
            yield Copy("store", tiled, (56, 14), start=start)
    for kind in "f16", "bf16", "f32", "f64", "tf32":
        yield Copy("load", Map(kind, (11, 3), (16, 4), fills_with_nan=True), (0, -1))
    yield Copy("load", Map("u8", (2**32,), (32,)), (16,))

    packed = Map("b4", (90, 4), (64, 3))
    yield from (Copy(direction, packed, (32, 2)) for direction in ("load", "store"))
    for direction, kind in ("load", "b4 padded"), ("load", "b6 padded"), ("store", "b6 padded"):
        yield Copy(direction, Map(kind, (256, 9), (128, 10), "128B"), (128, 0))

    rows = Map("u32", (20, 9), (16, 1), "64B")
    yield Copy("load", rows, (8, 7, -1, 0, 3), "tile::gather4", start=256)
    yield Copy("store", rows, (8, 7, 9, 0, 3), "tile::scatter4")

    line = Map("f32", (12, 9, 3), (8, 30), corners=((-2,), (1,)))
    image = Map("f16", (24, 6, 5, 3), (16, 70), "32B", corners=((-1, -2), (-1, 0)))
    volume = Map("u8", (16, 4, 3, 3, 2), (16, 50), corners=((0, -1, -1), (-2, 0, -1)))
    yield Copy("load", line, (4, 5, 0), "im2col", (2,))
    yield Copy("load", image, (16, 2, 1, 0), "im2col", (1, 2))
    yield Copy("load", replace(image, steps=(1, 2, 3, 1), fills_with_nan=True), (0, 1, 1, 0), "im2col", (2, 0))
    yield Copy("load", volume, (0, 1, 0, -1, 0), "im2col", (2, 0, 1))
    inner = replace(image, corners=((1, 0), (-1, -2)))
    yield Copy("store", inner, (16, 3, 1, 0), "im2col_no_offs")
    yield Copy("add", inner, (0, 1, 0, 1), "im2col_no_offs")

    kinds = {"add": "u32 s32 u64 f32 f32.ftz f16 bf16", "inc": "u32", "dec": "u32"}
    kinds |= dict.fromkeys(["min", "max"], "u32 s32 u64 s64 f16 bf16") | dict.fromkeys(["and", "or", "xor"], "s32 u64")
    for operation, names in kinds.items():
        for kind in names.split():
            yield Copy(operation, Map(kind, (21, 9), (512 // TYPES[kind], 6), "64B"), (16, 4))

    for direction, made in (
        ("load", Map("bf16", (70, 7, 5), (32, 5, 3), "64B", (1, 2, 1), fills_with_nan=True)),
        ("store", Map("u64", (40, 3, 4, 3, 2), (16, 2, 3, 2, 2), "128B by 64B")),
        ("add", Map("f32.ftz", (40, 9), (32, 8), "128B by 32B")),
    ):
        yield Copy(direction, made, (32, 1, 3, 1, 0)[: len(made.sizes)], is_made_on_device=True)


def replacements(made):
    kinds = [*list(TYPES)[:8], "f32.ftz", "f64", "bf16"]
    swizzle = SWIZZLES.index(made.swizzle)
    fields = [("rank", len(made.sizes) - 1), ("elemtype", kinds.index(made.kind)), ("interleave_layout", 0)]
    fields += [("swizzle_mode", min(swizzle, 3)), ("swizzle_atomicity", max(swizzle - 3, 0))]
    fields += [("fill_mode", int(made.fills_with_nan)), ("global_address", "%tensor")]
    arrays = {"box_dim": made.box, "global_dim": made.sizes, "global_stride": made.strides}
    for name, values in (arrays | {"element_stride": made.steps[: len(made.sizes)]}).items():
        fields += [(name, f"{axis}, {value}") for axis, value in enumerate(values)]
    for name, operands in fields:
        width = 64 if name in ("global_address", "global_stride") else 32
        yield f"tensormap.replace.tile.{name}.shared::cta.b1024.b{width} [draft], {operands};"


def module(instructions, made):
    """The map is the parameter if `where` is 0, the constant if it is 1, and otherwise at that address."""

    def when(index, lines):
        return f"setp.eq.u32 %p, %which, {index};\n" + "".join(f"@%p {line}\n" for line in lines)

    def move(label, load, store):
        return f"""mov.u32 %i, 0;
{label}:
add.u32 %x, %i, %tiles;
mad.wide.u32 %at, %i, 1, %buffer;
{load};
{store};
add.u32 %i, %i, 4;
setp.lt.u32 %p, %i, {SHARED};
@%p bra {label};"""

    return f""".version 8.8
.target sm_100a
.address_size 64
.visible .const .align 64 .b8 constant[128];

.entry make(.param .u64 map, .param .u64 tensor, .param .u32 which) {{
.shared .align 128 .b8 draft[128];
.reg .b64 %map, %tensor;
.reg .b32 %which, %x, %y;
.reg .pred %p;
ld.param.u64 %map, [map];
ld.param.u64 %tensor, [tensor];
ld.param.u32 %which, [which];
mov.u32 %x, %tid.x;
mov.u32 %y, draft;
mad.lo.u32 %y, %x, 4, %y;
st.shared.u32 [%y], 0;
bar.warp.sync -1;
setp.eq.u32 %p, %x, 31;
selp.u32 %which, %which, -1, %p;
{"".join(when(index, replacements(each)) for index, each in enumerate(made))}
bar.warp.sync -1;
tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%map], [draft], 128;
fence.proxy.tensormap::generic.release.gpu;
}}

.entry copy(.param .align 64 .b8 map[128], .param .u64 where, .param .u64 buffer, .param .align 4 .b8 numbers[44]) {{
.shared .align 8 .b64 done;
.shared .align 1024 .b8 tiles[{SHARED}];
.reg .b64 %map, %other, %buffer, %at;
.reg .b32 %which, %box, %bytes, %c<5>, %tiles, %i, %x, %word;
.reg .b16 %o<3>;
.reg .pred %p;
ld.param.u64 %map, [where];
ld.param.u64 %buffer, [buffer];
{"".join(f"ld.param.u32 {name}, [numbers+{4 * i}];" for i, name in enumerate(["%which", "%box", "%bytes"]))}
{"".join(f"ld.param.u32 %c{i}, [numbers+{12 + 4 * i}];" for i in range(5))}
{"".join(f"ld.param.u16 %o{i}, [numbers+{32 + 4 * i}];" for i in range(3))}
setp.gt.u64 %p, %map, 1;
@%p fence.proxy.tensormap::generic.acquire.gpu [%map], 128;
setp.eq.u64 %p, %map, 1;
@%p cvta.const.u64 %map, constant;
setp.eq.u64 %p, %map, 0;
@%p cvta.param.u64 %map, map;
mov.u32 %tiles, tiles;
add.u32 %box, %box, %tiles;
{move("fill", "ld.global.u32 %word, [%at]", "st.shared.u32 [%x], %word")}
mbarrier.init.shared.b64 [done], 1;
fence.proxy.async;
mbarrier.arrive.expect_tx.shared.b64 _, [done], %bytes;
{"".join(when(index, [text + ";"]) for index, text in enumerate(instructions))}
cp.async.bulk.commit_group;
cp.async.bulk.wait_group 0;
wait:
mbarrier.try_wait.parity.shared.b64 %p, [done], 0;
@!%p bra wait;
{move("drain", "ld.shared.u32 %word, [%x]", "st.global.u32 [%at], %word")}
}}
"""


class Driver:
    def __init__(self, text):
        self.library = ctypes.CDLL("libcuda.so.1")
        self.call("cuInit", 0)
        self.get("cuCtxCreate_v2", 0, 0)
        self.module = self.get("cuModuleLoadData", text.encode())
        self.tensor, self.buffer, self.stored = (self.get("cuMemAlloc_v2", size) for size in (GLOBAL, SHARED, 128))
        room = np.zeros(256, np.uint8)
        self.map = room[-room.ctypes.data % 128 :][:128]

    def attempt(self, name, *arguments):
        def convert(value):
            value = value.ctypes.data if isinstance(value, np.ndarray) else value
            return value if isinstance(value, bytes) else ctypes.c_uint64(value)

        return getattr(self.library, name)(*map(convert, arguments))

    def call(self, name, *arguments):
        if error := self.attempt(name, *arguments):
            sys.exit(f"{name} gave error {error}")

    def get(self, name, *arguments):
        result = np.zeros(1, np.uint64)
        self.call(name, result, *arguments)
        return int(result[0])

    def read(self, address, size):
        result = np.zeros(size, np.uint8)
        self.call("cuMemcpyDtoH_v2", result, address, size)
        return np.unpackbits(result, bitorder="little")

    def write(self, address, data):
        self.call("cuMemcpyHtoD_v2", address, data, data.nbytes)

    def launch(self, name, threads, *arguments):
        arrays = [np.array([value], np.uint64) if isinstance(value, int) else value for value in arguments]
        pointers = np.array([array.ctypes.data for array in arrays], np.uint64)
        kernel = self.get("cuModuleGetFunction", self.module, name.encode())
        self.call("cuLaunchKernel", kernel, 1, 1, 1, threads, 1, 1, 0, 0, pointers, 0)

    def encode(self, wanted, address, result=None):
        tensor = self.map if result is None else result, list(TYPES).index(wanted.kind), len(wanted.sizes), address
        tensor += np.array(wanted.sizes, np.uint64), np.array(wanted.strides, np.uint64)
        rest = np.array(wanted.steps, np.uint32), wanted.interleave, SWIZZLES.index(wanted.swizzle), 2
        rest += (int(wanted.fills_with_nan),)
        if not wanted.corners:
            return self.attempt("cuTensorMapEncodeTiled", *tensor, np.array(wanted.box, np.uint32), *rest)
        corners = [np.array(corner, np.int32) for corner in wanted.corners]
        return self.attempt("cuTensorMapEncodeIm2col", *tensor, *corners, *wanted.box, *rest)


def check_copies(driver):
    constant = driver.get("cuModuleGetGlobal_v2", 0, driver.module, b"constant")
    for index, case in enumerate(CASES):
        where = driver.stored if case.is_made_on_device else (0, 1, driver.stored)[index % 3]
        if case.is_made_on_device:
            driver.launch("make", 32, where, driver.tensor, MADE.index(case.map))
        else:
            assert driver.encode(case.map, driver.tensor + 64 * (index % 2)) == 0, case
            if index % 2:
                driver.call("cuTensorMapReplaceAddress", driver.map, driver.tensor)
            driver.write(constant if where == 1 else driver.stored, driver.map)
        tensor, shared = (random_bytes(case.map.kind, size) for size in (GLOBAL, SHARED))
        driver.write(driver.tensor, tensor)
        driver.write(driver.buffer, shared)
        *expected, count = case.predict(tensor, shared)
        numbers = [INSTRUCTIONS.index(case.instruction()), case.start, count]
        numbers += [*case.at, 0, 0, 0, 0][:5] + [*case.offsets, 0, 0, 0][:3]
        driver.launch("copy", 1, driver.map * (where == 0), where, driver.buffer, np.array(numbers, np.int32))
        got = driver.read(driver.tensor, GLOBAL), driver.read(driver.buffer, SHARED)
        yield case, all(((x == y) | (y == 2)).all() for x, y in zip(got, expected, strict=True))


def check_errors(driver):
    tiled = Map("u16", (64, 8), (16, 8))
    padded = Map("b6 padded", (128, 8), (128, 8))
    image = Map("f16", (16, 6, 5, 3), (16, 70), corners=((-1, -1), (0, 0)))
    invalid = [
        *(replace(tiled, sizes=sizes) for sizes in ((0, 8), (64, 2**32 + 1), (64,) * 6)),
        *(replace(tiled, box=box) for box in ((12, 8), (16, 0), (16, 257))),
        *(replace(tiled, steps=steps) for steps in ((1, 0), (1, 9))),
        *(replace(tiled, given_strides=(stride,)) for stride in (136, 2**40)),
        replace(tiled, fills_with_nan=True),
        replace(tiled, box=(32, 8), swizzle="32B"),
        replace(tiled, interleave=3),
        replace(tiled, interleave=1),
        replace(tiled, kind="b4", sizes=(63, 8), box=(32, 8)),
        replace(padded, sizes=(64, 8)),
        replace(padded, box=(64, 8)),
        replace(padded, given_strides=(112,)),
        replace(padded, swizzle="128B by 32B flipped"),
        replace(padded, kind="b4 padded", swizzle="128B by 64B"),
        replace(image, sizes=(16, 6)),
        *(replace(image, box=box) for box in ((264, 8), (16, 1025))),
        *(replace(image, corners=corners) for corners in (((-129, 0), (0, 0)), ((3, 0), (-3, 0)))),
    ]
    for wanted in invalid:
        yield wanted, driver.encode(wanted, driver.tensor) == INVALID_VALUE
    for wanted in replace(tiled, swizzle="64B"), Map("f16", (8, 4, 4), (8, 2, 2), interleave=1):
        yield wanted, driver.encode(wanted, driver.tensor) == NOT_SUPPORTED
    yield "an unaligned tensor", driver.encode(tiled, driver.tensor + 8) == INVALID_VALUE
    yield "an unaligned map", driver.encode(tiled, driver.tensor, driver.map[32:]) == INVALID_VALUE
    yield "no map", driver.encode(tiled, driver.tensor, 0) == INVALID_VALUE
    yield "a good map", driver.encode(padded, driver.tensor) == 0
    yield "a new address", driver.attempt("cuTensorMapReplaceAddress", driver.map, driver.tensor + 16) == INVALID_VALUE


CASES = list(copies())
INSTRUCTIONS = list(dict.fromkeys(case.instruction() for case in CASES))
MADE = [case.map for case in CASES if case.is_made_on_device]

family, file = sys.argv[1:]
pathlib.Path(file).write_text(kernels := module(INSTRUCTIONS, MADE))
if family != "none":
    results = list({"copies": check_copies, "errors": check_errors}[family](Driver(kernels)))
    wrong = [title for title, is_right in results if not is_right]
    for title in wrong:
        print("wrong:", title)
    print(f"{len(results) - len(wrong)} right, {len(wrong)} wrong")
