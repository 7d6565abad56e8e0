"""The kernel's parameters and its launch, spelt for CUDA, for the host and for ptx-run."""

from dataclasses import dataclass
from math import prod
from random import Random

from .datatypes import LONG_ARRAY
from .threads import TOTALS

KERNEL = "k(u32 *out, u32 *words, u32 *totals, u32 **pointers, const u32 *in, u32 n, Block block)"
BLOCK_WORDS = 4
# The first parameters, which hold the answer. `pointers` holds addresses, which differ between devices.
RESULTS = ["out", "words", "totals"]

# At least 64 threads, or a device would not vectorise. Some shapes end in a short warp.
SHAPES = [(64, 1, 1), (64, 1, 1), (64, 1, 1), (96, 1, 1), (128, 1, 1), (80, 1, 1), (32, 2, 1), (10, 7, 1), (8, 4, 2)]


@dataclass(frozen=True)
class Launch:
    blocks: int
    shape: tuple[int, int, int]
    inputs: list[int]
    n: int

    @staticmethod
    def random(random: Random) -> "Launch":
        inputs = [random.getrandbits(32) for _ in range(LONG_ARRAY.length)]
        return Launch(random.randint(1, 2), random.choice(SHAPES), inputs, random.randrange(100))

    @property
    def threads(self) -> int:
        return prod(self.shape)

    @property
    def shared_bytes(self) -> int:
        return 4 * self.threads * LONG_ARRAY.length

    @property
    def result_lengths(self) -> list[int]:
        threads = self.blocks * self.threads
        return [threads, threads * LONG_ARRAY.length, TOTALS]

    def macros(self) -> str:
        x, y, _ = self.shape
        thread = "threadIdx.x" if x == self.threads else f"(threadIdx.x + {x} * (threadIdx.y + {y} * threadIdx.z))"
        return (
            f"#define THREADS {self.threads}\n#define BLOCKS {self.blocks}\n#define TID {thread}\n"
            "#define LANE (TID % 32)\n#define GID (blockIdx.x * THREADS + TID)\n"
        )

    def ptx_run_arguments(self) -> list[str]:
        block = ",".join(map(str, self.shape))
        return [f"--grid={self.blocks}", f"--block={block}", f"--shared={self.shared_bytes}", *self.values()]

    def values(self) -> list[str]:
        return [
            *(f"u32[{length}]" for length in self.result_lengths),
            f"u64[{self.blocks * self.threads}]",
            f"u32[{len(self.inputs)}]:{','.join(map(str, self.inputs))}",
            f"u32:{self.n}",
            "bytes:" + "".join(word.to_bytes(4, "little").hex() for word in self.inputs[:BLOCK_WORDS]),
        ]

    def host_main(self) -> str:
        """Follows the program, and prints what ptx-run should."""
        results = list(zip(RESULTS, self.result_lengths, strict=True))
        block = ", ".join(map(str, self.inputs[:BLOCK_WORDS]))
        prints = (f"printBuffer({index}, {name}, {length});" for index, (name, length) in enumerate(results))
        return f"""
u32 {", ".join(f"{name}[{length}]" for name, length in results)};
u32 *pointers[BLOCKS * THREADS], dynamic_words[{self.shared_bytes // 4}];
const u32 in[] = {{{", ".join(map(str, self.inputs))}}};
int main(int count, char **) {{
  auto kernel = [] {{ k({", ".join(RESULTS)}, pointers, in, {self.n}, {{{{{block}}}}}); }};
  launch(kernel, BLOCKS, {{{", ".join(map(str, self.shape))}}}, /*Backwards=*/count > 1);
  {" ".join(prints)}
}}
"""
