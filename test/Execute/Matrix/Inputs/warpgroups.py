"""warpgroups.py FAMILY FOLDER OPTION...: checks wgmma against plain matrix arithmetic, as matrices.py does mma.

Each block has other swizzles.
"""

import sys

import fragments
import numpy as np
import rounding
from blocks import THREADS, Grid, Region, sparsity, spread_out
from harness import BITS, random_matrix, rng, vector
from matrices import product, random_addend, spread

MODES = ["128B", "64B", "none", "32B"]


def accumulator(g, t, i):
    row, column = fragments.accumulator(g, t, i % 4)
    return row, column + 8 * (i // 4)


def metadata_words(bits, codes, selector):
    words = rng.integers(0, 2**32, (THREADS, 1))
    for (row, chunk), code in np.ndenumerate(codes):
        lane, shift = fragments.metadata_place(bits, codes.shape[1], selector, row % 16, chunk)
        thread = row // 16 * 32 + lane
        words[thread] = words[thread] & ~(15 << shift) | code << shift
    return words


class Factors:
    """Shared memory with elements of two types, and the products that read it."""

    def __init__(self, grid, a, b, make=None):
        self.grid, self.a, self.b, self.make = grid, a, b, make
        make = make or random_matrix
        self.regions = [(Region("a", a, make=make), Region("b", b, make=make)) for _ in range(grid.blocks)]
        grid.stage(self.regions)

    def wgmma(self, n, d, where, transposes="", selector=None, signs=(1, 1), options=""):
        grid, bits, is_sparse = self.grid, BITS[self.a], selector is not None
        stored_k = 256 // bits
        k = stored_k * (1 + is_sparse)
        # A sparse product's B does not fit in the lines of the narrowest swizzle.
        modes_of_b = MODES[:3] if is_sparse and "b" not in transposes else MODES
        turn = len(grid.checks) // grid.blocks
        cases = []
        for block, (of_a, of_b) in enumerate(self.regions):
            stored, a = of_a.matrix(64, stored_k, MODES[(block + turn) % 4], "a" in transposes)
            y, b = of_b.matrix(n, k, modes_of_b[block % len(modes_of_b)], "b" in transposes)
            x, metadata = stored, None
            if is_sparse:
                columns, codes = sparsity(bits, 64, k)
                x, metadata = spread_out(stored, columns), metadata_words(bits, codes, selector)
            z, adds = (self.make or random_addend)(d, 64, n), (block + turn) % 3 != 2
            operands = x * signs[0], y.T * signs[1], z * adds
            if self.make:
                result = rounding.product(90, d, (self.a, self.b), *operands, by_warpgroup=True)
            else:
                result = product(*operands, options + ".and.popc" * (bits == 1)) + 0
            cases.append((stored, a, b, metadata, z, adds, result))
        stored, a, b, metadata, zs, adds, results = zip(*cases, strict=True)

        def words(kind, matrices, place):
            return [spread(kind, np.split(matrix, 4), place) for matrix in matrices]

        sums = grid.load(words(d, zs, accumulator))
        if where == "shared":
            operands = [grid.descriptor(a)]
        else:
            operands = [vector(grid.load(words(self.a, stored, fragments.A[f"m16n8k{stored_k}", bits])))]
        operands.append(grid.descriptor(b))
        operands += [*grid.load(metadata), selector] if is_sparse else []
        operands.append(grid.predicate(adds))
        operands += signs if d != "s32" else []
        operands += [int(name in transposes) for name in ("ab" if where == "shared" else "b") if bits == 16]
        mnemonic = f"wgmma.mma_async{'.sp' * is_sparse}.sync.aligned.m64n{n}k{k}{options}.{d}.{self.a}.{self.b}"
        mnemonic += ".and.popc" * (bits == 1)
        grid.body += [
            "wgmma.fence.sync.aligned;",
            f"{mnemonic} {vector(sums)}, {', '.join(map(str, operands))};",
            "wgmma.commit_group.sync.aligned;",
            "wgmma.wait_group.sync.aligned 0;",
        ]
        grid.expect(f"{mnemonic} from {where} {transposes}", sums, words(d, results, accumulator))


def common():
    grid = Grid("sm_90a", blocks=4)
    halves = Factors(grid, "f16", "f16")
    halves.wgmma(40, "f32", "shared")
    halves.wgmma(8, "f32", "registers", "b")
    halves.wgmma(8, "f16", "shared", "a", signs=(-1, 1))
    return grid


def others():
    grid = Grid("sm_90a", blocks=4)
    halves = Factors(grid, "f16", "f16")
    halves.wgmma(256, "f16", "registers", signs=(-1, -1))
    halves.wgmma(8, "f32", "registers", selector=1)
    halves.wgmma(16, "f16", "shared", "ab", selector=0, signs=(1, -1))
    Factors(grid, "bf16", "bf16").wgmma(88, "f32", "shared", "ab", signs=(1, -1))
    wide = Factors(grid, "tf32", "tf32")
    bytes_, integers = ("e4m3", "e5m2"), ("s8", "u8")
    for where, selector in ("shared", None), ("registers", None), ("shared", 1), ("registers", 0):
        wide.wgmma(8, "f32", where, selector=selector, signs=(-1, 1))
    floats = Factors(grid, *bytes_)
    floats.wgmma(24, "f32", "shared", signs=(-1, 1))
    floats.wgmma(8, "f16", "registers")
    floats.wgmma(8, "f32", "shared", selector=0)
    whole = Factors(grid, *integers)
    whole.wgmma(48, "s32", "shared")
    whole.wgmma(8, "s32", "registers", options=".satfinite")
    whole.wgmma(8, "s32", "registers", selector=0)
    bits = Factors(grid, "b1", "b1")
    bits.wgmma(8, "s32", "shared")
    bits.wgmma(16, "s32", "registers")
    return grid


def rounded():
    def make(kind, *shape):
        return rounding.random_numbers(kind, shape, 0)

    grid = Grid("sm_90a", blocks=1)
    halves = Factors(grid, "f16", "f16", make)
    halves.wgmma(8, "f32", "shared", "b", signs=(-1, 1))
    halves.wgmma(8, "f16", "registers")
    Factors(grid, "tf32", "tf32", make).wgmma(8, "f32", "shared")
    Factors(grid, "e4m3", "e5m2", make).wgmma(8, "f32", "shared")
    return grid


family, folder, *run_options = sys.argv[1:]
{"common": common, "others": others, "rounded": rounded}[family]().run(folder, run_options)
