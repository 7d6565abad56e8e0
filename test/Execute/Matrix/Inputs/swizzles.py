"""The manual's tables of swizzles: for each line of 128 bytes, where its eight chunks of 16 bytes go."""

import numpy as np

TABLES = {
    "none": "01234567",
    "32B": "01234567 10325476",
    "64B": "01234567 10325476 23016745 32107654",
    "128B": "01234567 10325476 23016745 32107654 45670123 54761032 67452301 76543210",
    "128B by 32B": "01234567 23016745 45670123 67452301",
    "128B by 64B": "01234567 45670123",
}


def swizzled(mode, chunks):
    """Where these chunks are, counted from the start of the pattern."""
    table = np.array([[int(digit) for digit in line] for line in TABLES[mode].split()])
    return chunks // 8 * 8 + table[chunks // 8 % len(table), chunks % 8]
