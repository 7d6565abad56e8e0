"""Builds one kernel from many checks, runs it on two warps, and compares every result."""

import pathlib
import subprocess

import numpy as np

WARPS = 2
THREADS = 32 * WARPS
KINDS = ["b1", "u4", "s4", "u8", "s8", "f16", "bf16", "b16", "tf32", "f32", "s32", "f64"]
BITS = {kind: int(kind.lstrip("bfstu")) for kind in KINDS} | {"e4m3": 8, "e5m2": 8, "e3m2": 6, "e2m3": 6, "e2m1": 4}
# The numbers of the narrowest floats that have no sign, in the order of their codes.
MAGNITUDES = {
    "e2m1": np.array([0, 0.5, 1, 1.5, 2, 3, 4, 6]),
    "e2m3": np.r_[0:2:0.125, 2:4:0.25, 4:8:0.5],
    "e3m2": np.r_[0:0.5:0.0625, 0.5:1:0.125, 1:2:0.25, 2:4:0.5, 4:8:1, 8:16:2, 16:32:4],
}
rng = np.random.default_rng(7)


def random_matrix(kind, rows, columns):
    """Integers span their type. Floats are small, so that no order of summation rounds."""
    bits = BITS[kind]
    if kind in MAGNITUDES:
        return rng.choice(MAGNITUDES[kind], (rows, columns)) * rng.choice([-1, 1], (rows, columns))
    if kind[0] == "s":
        return rng.integers(-(2 ** (bits - 1)), 2 ** (bits - 1), (rows, columns))
    if kind[0] == "u" or kind in ("b1", "b16"):
        return rng.integers(0, 2**bits, (rows, columns))
    return rng.integers(-7, 8, (rows, columns)) / 2


def encode(kind, values):
    """The bits of each value."""
    values = np.asarray(values)
    if kind == "f64":
        return values.astype(np.float64).view(np.uint64)
    if kind in ("f32", "tf32", "bf16"):
        bits = values.astype(np.float32).view(np.uint32) >> (32 - BITS[kind])
    elif kind in ("f16", "e5m2"):
        bits = values.astype(np.float16).view(np.uint16) >> (16 - BITS[kind])
    elif kind == "e4m3":
        half = (values / 256).astype(np.float16).view(np.uint16)
        bits = half >> 8 & 0x80 | half >> 7 & 0x7F
    elif kind in MAGNITUDES:
        bits = np.searchsorted(MAGNITUDES[kind], abs(values)) + np.signbit(values) * len(MAGNITUDES[kind])
    else:
        bits = values.astype(np.int64) % 2 ** BITS[kind]
    return bits.astype(np.uint64)


def pack(kind, values):
    """Packs the last axis into registers, from their low bits."""
    bits = encode(kind, values)
    per_register = max(32 // BITS[kind], 1)
    shifts = np.arange(per_register, dtype=np.uint64) * np.uint64(BITS[kind])
    return (bits.reshape(*bits.shape[:-1], -1, per_register) << shifts).sum(axis=-1)


def as_bytes(kind, values):
    return pack(kind, values).astype("<u8" if kind == "f64" else "<u4").tobytes()


def in_bytes(kind, values):
    """The byte that a float of up to 8 bits is, where it has one to itself."""
    return encode(kind, values) << np.uint64(2 * (kind == "e2m1"))


def padded_rows(codes, bits):
    """16 bytes for each row of codes, which are packed from the start and followed by noise."""
    rows = rng.integers(0, 2, (len(codes), 128), np.uint8)
    rows[:, : codes.shape[1] * bits] = (codes[..., None] >> np.arange(bits, dtype=np.uint64) & 1).reshape(len(rows), -1)
    return np.packbits(rows, axis=1, bitorder="little")


def random_scales(kind, shape):
    """Scale factors near 1, and their codes."""
    if kind == "ue8m0":
        exponents = rng.integers(-2, 3, shape)
        return 2.0**exponents, exponents + 127
    values = rng.integers(8, 16, shape) / rng.choice([8, 16], shape)
    return values, encode("e4m3", values)


def vector(registers):
    return "{" + ", ".join(registers) + "}"


class Kernel:
    """All loads come first and all stores last, so the instructions under test are neighbours."""

    def __init__(self):
        self.loads, self.body, self.stores = [], [], []
        self.input, self.output = bytearray(), bytearray()
        self.checks = []
        self.target = "sm_90"
        self.count = 0

    def registers(self, kind, count):
        self.count += count
        return [f"%{'d' if kind == 'f64' else 'r'}{n}" for n in range(self.count - count, self.count)]

    def load(self, kind, words):
        """Registers that hold words[thread]."""
        names = self.registers(kind, words.shape[1])
        for name, column in zip(names, words.T, strict=True):
            self.loads.append(f"ld.global.b{max(BITS[kind], 32)} {name}, [%own_in+{len(self.input)}];")
            self.input += column.astype("<u8").tobytes()
        return names

    def expect(self, title, kind, words):
        """Registers that must end up as words[thread]."""
        names = self.registers(kind, words.shape[1])
        start = len(self.output)
        for name, column in zip(names, words.T, strict=True):
            self.stores.append(f"st.global.b{max(BITS[kind], 32)} [%own_out+{len(self.output)}], {name};")
            self.output += column.astype("<u8").tobytes()
        self.checks.append((title, start, len(self.output)))
        return names

    def _place(self, buffer, base, parts):
        (name,) = self.registers("f64", 1)
        buffer += bytes(-len(buffer) % 32)
        self.loads.append(f"mad.wide.u32 {name}, %warp, {len(parts[0])}, {base};")
        address = f"[{name}+{len(buffer)}]"
        buffer += b"".join(parts)
        return address

    def memory(self, parts):
        """An address that holds parts[warp]."""
        return self._place(self.input, "%in", parts)

    def expect_memory(self, title, parts):
        """An address that must end up holding parts[warp]."""
        address = self._place(self.output, "%out", parts)
        self.checks.append((title, len(self.output) - WARPS * len(parts[0]), len(self.output)))
        return address

    def text(self):
        lines = "\n".join(self.loads + self.body + self.stores)
        return f""".version 9.1
.target {self.target}
.address_size 64
.visible .entry test(.param .u64 .ptr.global in, .param .u64 .ptr.global out) .maxntid {THREADS} {{
.reg .b32 %r<{self.count}>, %thread, %warp, %x, %tile;
.reg .b64 %d<{self.count}>, %in, %out, %own_in, %own_out;
.shared .align 32 .b8 tiles[{WARPS * 2048}];
ld.param.u64 %in, [in];
ld.param.u64 %out, [out];
mov.u32 %x, %tid.x;
mov.u32 %thread, %tid.y;
mad.lo.u32 %thread, %thread, 16, %x;
shr.u32 %warp, %thread, 5;
mov.u32 %tile, tiles;
mad.lo.u32 %tile, %warp, 2048, %tile;
mad.wide.u32 %own_in, %thread, 8, %in;
mad.wide.u32 %own_out, %thread, 8, %out;
{lines}
ret;
}}
"""

    def run(self, folder, options):
        folder = pathlib.Path(folder)
        folder.mkdir(exist_ok=True)
        (folder / "test.ptx").write_text(self.text())
        if "--write-only" in options:
            return
        np.save(folder / "in.npy", np.frombuffer(self.input, np.uint8))
        launch = [f"--block=16,{THREADS // 16}", f"--out-dir={folder}", f"@{folder}/in.npy", f"u8[{len(self.output)}]"]
        subprocess.run(["ptx-run", folder / "test.ptx", *options, *launch], check=True)
        output = np.load(folder / "arg1.npy").tobytes()
        wrong = [title for title, start, end in self.checks if output[start:end] != self.output[start:end]]
        for title in wrong:
            print("wrong:", title)
        print(f"{len(self.checks) - len(wrong)} right, {len(wrong)} wrong")
