"""A grid whose blocks run the same checks on different data, and matrices in its shared memory."""

import pathlib
import subprocess

import numpy as np
from harness import BITS, encode, padded_rows, random_matrix, rng
from swizzles import swizzled

THREADS = 128
BYTES_OF_A, BYTES_OF_B = 18 * 1024, 34 * 1024
# For each swizzle: the chunks of 16 bytes in a line of its atom, the lines, and its number in a descriptor.
ATOMS = {"none": (1, 8, 0), "32B": (2, 8, 6), "64B": (4, 8, 4), "128B": (8, 8, 2), "128B by 32B": (8, 4, 1)}


class Region:
    """Shared memory that is full of random elements, from which a descriptor picks a matrix."""

    def __init__(self, name, kind, slot_bits=None, make=random_matrix):
        self.start, size = (0, BYTES_OF_A) if name == "a" else (BYTES_OF_A, BYTES_OF_B)
        self.values = make(kind, size // 16, 128 // (slot_bits or BITS[kind]))
        codes = encode(kind, self.values)
        if kind == "tf32":
            codes |= rng.integers(0, 2**13, codes.shape, np.uint64)
        self.bytes = padded_rows(codes, BITS[kind]).tobytes()

    def matrix(self, size, k, mode, transposed=False):
        """A matrix of size by k in one of the manual's canonical layouts, and its descriptor."""
        width, height, number = ATOMS[mode]
        in_chunk = self.values.shape[1]
        line, along = np.indices((size, k))[:: -1 if transposed else 1]
        chunk = along // in_chunk
        # The atoms follow each other in either direction.
        atom = width * height
        down, across = atom * (chunk.max() // width + 1), atom
        if rng.integers(2):
            down, across = atom, atom * (line.max() // height + 1)
        leading, stride = (down, across) if transposed and mode == "none" else (across, down)
        first = 0
        if not transposed and mode != "none":
            leading, first = 1, (chunk.max() + 1) * rng.integers(width // (chunk.max() + 1))
        chunks = first + line % height * width + line // height * down + chunk % width + chunk // width * across

        # The pattern need not start at a multiple of 1,024 bytes.
        base = rng.integers(8) * rng.integers(2) * (mode in ("32B", "64B", "128B"))
        start = self.start // 16 + 8 * base + first
        descriptor = sum(int(field) << at for field, at in ((start, 0), (leading, 16), (stride, 32), (base, 49)))
        return self.values[8 * base + swizzled(mode, chunks), along % in_chunk], descriptor | number << 61


def sparsity(bits, rows, k):
    """The columns in which each row of a sparse matrix has elements, and the four bits of metadata for each chunk."""
    if bits == 32:
        kept = rng.integers(0, 2, (rows, k // 2))
        return 2 * np.arange(k // 2) + kept, np.where(kept, 0b1110, 0b0100)
    unit = 2 if bits == 4 else 1
    chunks = k // (4 * unit)
    kept = np.sort(rng.random((rows, chunks, 4)).argsort()[..., :2])
    units = 4 * np.arange(chunks)[:, None] + kept
    return (unit * units[..., None] + np.arange(unit)).reshape(rows, -1), kept[..., 0] | kept[..., 1] << 2


def spread_out(stored, columns):
    dense = np.zeros((len(stored), 2 * stored.shape[1]), stored.dtype)
    np.put_along_axis(dense, columns, stored, axis=1)
    return dense


class Grid:
    """Blocks of one warpgroup. %in and %out are the block's own parts of the buffers."""

    def __init__(self, target, blocks, cluster=1):
        self.target, self.blocks, self.cluster = target, blocks, cluster
        self.inputs, self.outputs = ([bytearray() for _ in range(blocks)] for _ in range(2))
        self.body, self.checks = [], []
        self.count = 0

    def registers(self, count, prefix="%r"):
        self.count += count
        return [f"{prefix}{n}" for n in range(self.count - count, self.count)]

    def give(self, parts):
        """The offset from %in at which each block finds parts[block]."""
        offset = len(self.inputs[0])
        for buffer, part in zip(self.inputs, parts, strict=True):
            buffer += part + bytes(-len(part) % 16)
        return offset

    def want(self, titles, parts):
        """The offset from %out at which each block must leave parts[block]."""
        offset = len(self.outputs[0])
        for block, (title, part) in enumerate(zip(titles, parts, strict=True)):
            self.outputs[block] += part
            self.checks.append((title, block, slice(offset, offset + len(part))))
        return offset

    def load(self, words):
        """Registers that hold words[block][thread]."""
        offset = self.give([np.asarray(part).T.astype("<u4").tobytes() for part in words])
        names = self.registers(len(words[0][0]))
        self.body += [f"ld.global.b32 {name}, [%own_in+{offset + 4 * THREADS * i}];" for i, name in enumerate(names)]
        return names

    def expect(self, title, names, words):
        """The registers must now hold words[block][thread]."""
        offset = self.want([title] * self.blocks, [part.T.astype("<u4").tobytes() for part in words])
        self.body += [f"st.global.b32 [%own_out+{offset + 4 * THREADS * i}], {name};" for i, name in enumerate(names)]

    def number(self, values, bits=32):
        """A register that holds values[block]."""
        (name,) = self.registers(1, "%r" if bits == 32 else "%d")
        offset = self.give([int(value).to_bytes(8, "little") for value in values])
        self.body.append(f"ld.global.b{bits} {name}, [%in+{offset}];")
        return name

    def predicate(self, values):
        (name,) = self.registers(1, "%p")
        number = self.number(values)
        self.body.append(f"setp.ne.u32 {name}, {number}, 0;")
        return name

    def descriptor(self, values):
        name = self.number(values, 64)
        self.body.append(f"add.u64 {name}, {name}, %origin;")
        return name

    def repeat(self, end, step, text):
        """A loop over %i."""
        (label,) = self.registers(1, "loop")
        self.body.append(f"""mov.u32 %i, 0;
{label}:
{text}
add.u32 %i, %i, {step};
setp.lt.u32 %more, %i, {end};
@%more bra {label};""")

    def stage(self, regions):
        """Fills shared memory with regions[block], which are those of A and of B."""
        offset = self.give([a.bytes + b.bytes for a, b in regions])
        self.body.append("bar.sync 0;")
        self.repeat(
            (BYTES_OF_A + BYTES_OF_B) // 4,
            THREADS,
            f"""mad.wide.u32 %at, %i, 4, %own_in;
ld.global.b32 %x, [%at+{offset}];
add.u32 %y, %i, %thread;
mad.lo.u32 %y, %y, 4, %tiles;
st.shared.b32 [%y], %x;""",
        )
        self.body += ["fence.proxy.async;", "bar.sync 0;"]

    def text(self):
        """The kernel aligns its shared memory by hand, as many do."""
        body = "\n".join(self.body)
        return f""".version 8.8
.target {self.target}
.address_size 64
.extern .shared .align 16 .b8 dynamic[];
.visible .entry test(.param .u64 .ptr.global in, .param .u64 .ptr.global out)
.reqntid {THREADS} {f".reqnctapercluster {self.cluster}" * (self.cluster > 1)} {{
.reg .b32 %r<{self.count}>, %thread, %tiles, %i, %x, %y;
.reg .b64 %d<{self.count}>, %in, %out, %own_in, %own_out, %origin, %at;
.reg .pred %p<{self.count}>, %more;
ld.param.u64 %in, [in];
ld.param.u64 %out, [out];
mov.u32 %thread, %tid.x;
mov.u32 %x, %ctaid.x;
mad.wide.u32 %in, %x, {len(self.inputs[0])}, %in;
mad.wide.u32 %out, %x, {len(self.outputs[0])}, %out;
mad.wide.u32 %own_in, %thread, 4, %in;
mad.wide.u32 %own_out, %thread, 4, %out;
mov.u32 %tiles, dynamic;
add.u32 %tiles, %tiles, 1023;
and.b32 %tiles, %tiles, -1024;
bfe.u32 %x, %tiles, 4, 14;
cvt.u64.u32 %origin, %x;
{body}
ret;
}}
"""

    def run(self, folder, options):
        folder = pathlib.Path(folder)
        folder.mkdir(exist_ok=True)
        (folder / "test.ptx").write_text(self.text())
        if "--write-only" in options:
            return
        np.save(folder / "in.npy", np.frombuffer(b"".join(self.inputs), np.uint8))
        launch = [f"--grid={self.blocks}", f"--block={THREADS}", f"--shared={BYTES_OF_A + BYTES_OF_B + 1024}"]
        values = [f"--out-dir={folder}", f"@{folder}/in.npy", f"u8[{self.blocks},{len(self.outputs[0])}]"]
        subprocess.run(["ptx-run", folder / "test.ptx", *options, *launch, *values], check=True)
        got = np.load(folder / "arg1.npy")
        wrong = [check for check in self.checks if got[check[1:]].tobytes() != self.outputs[check[1]][check[2]]]
        for title, block, _ in wrong:
            print(f"wrong in block {block}: {title}")
        print(f"{len(self.checks) - len(wrong)} right, {len(wrong)} wrong")
