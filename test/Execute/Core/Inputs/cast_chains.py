"""Runs each integer load that is followed by two conversions, and checks the results.

The importer folds such chains of casts. The arguments are a scratch file and ptx-run's options.
"""

import itertools
import subprocess
import sys
from pathlib import Path

TYPES = [f"{sign}{bits}" for bits in (8, 16, 32, 64) for sign in "us"]
# Each part has its sign bit set in the first number, and clear in the second.
NUMBERS = (0x8123_4567_89AB_CDEF, 0x7123_4567_7654_3210)


def read_as(number, kind):
    bits = int(kind[1:])
    number %= 1 << bits
    return number - (1 << bits) if kind[0] == "s" and number >> (bits - 1) else number


def register_for(*kinds):
    return f"%x{max(16, *(int(kind[1:]) for kind in kinds))}"


lines, expected = [], []
for (offset, number), chain in itertools.product(enumerate(NUMBERS), itertools.product(TYPES, repeat=4)):
    loaded, first_from, first_to, second_from = chain
    before, after = register_for(loaded, first_from), register_for(first_to, second_from)
    lines += [
        f"ld.global.{loaded} {before}, [%in+{8 * offset}];",
        f"cvt.{first_to}.{first_from} {after}, {before};",
        f"cvt.s64.{second_from} %x64, {after};",
        "mad.lo.u64 %sum, %sum, 31, %x64;",
    ]
    for kind in chain:
        number = read_as(number, kind)
    expected.append(number)

checksum = 0
for number in expected:
    checksum = (31 * checksum + number) % (1 << 64)

body = "\n".join(lines)
Path(sys.argv[1]).write_text(f""".version 8.0 .target sm_80 .address_size 64
.entry chains(.param .u64 in) {{
.reg .b16 %x16; .reg .b32 %x32; .reg .b64 %x64, %in, %sum;
ld.param.u64 %in, [in];
mov.u64 %sum, 0;
{body}
st.global.u64 [%in], %sum;
}}""")
output = subprocess.check_output(["ptx-run", *sys.argv[1:], f"u64[2]:{NUMBERS[0]},{NUMBERS[1]}"], text=True)
if output.split()[1] != str(checksum):
    sys.exit(f"expected the checksum {checksum}, but got {output}")
print(len(expected), "chains are right")
