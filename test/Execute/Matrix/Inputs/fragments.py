"""The row and column of element i of each fragment, as the PTX manual gives them, shape by shape.

g is the manual's groupID and t its threadID_in_group. A key is the shape and the bits of an element.
"""

A = {
    ("m8n8k4", 64): lambda g, t, i: (g, t),
    ("m8n8k16", 8): lambda g, t, i: (g, t * 4 + i),
    ("m8n8k32", 4): lambda g, t, i: (g, t * 8 + i),
    ("m8n8k128", 1): lambda g, t, i: (g, t * 32 + i),
    ("m16n8k4", 32): lambda g, t, i: (g + 8 * (i == 1), t),
    ("m16n8k8", 16): lambda g, t, i: (g + 8 * (i >= 2), t * 2 + (i & 1)),
    ("m16n8k8", 32): lambda g, t, i: (g + 8 * (i in (1, 3)), t + 4 * (i >= 2)),
    ("m16n8k16", 16): lambda g, t, i: (g + 8 * (i not in (0, 1, 4, 5)), t * 2 + (i & 1) + 8 * (i >= 4)),
    ("m16n8k16", 64): lambda g, t, i: (g, i * 2 + t) if i % 2 == 0 else (g + 8, i * 2 - 2 + t),
    ("m16n8k16", 8): lambda g, t, i: (g + 8 * (i >= 4), t * 4 + (i & 3)),
    ("m16n8k32", 4): lambda g, t, i: (g + 8 * (i >= 8), t * 8 + (i & 7)),
    ("m16n8k32", 8): lambda g, t, i: (g + 8 * (4 <= i < 8 or i >= 12), t * 4 + (i & 3) + 16 * (i >= 8)),
    ("m16n8k64", 4): lambda g, t, i: (g + 8 * (8 <= i < 16 or i >= 24), t * 8 + (i & 7) + 32 * (i >= 16)),
    ("m16n8k128", 1): lambda g, t, i: (g + 8 * (i >= 32), t * 32 + (i & 31)),
    ("m16n8k256", 1): lambda g, t, i: (g + 8 * (32 <= i < 64 or i >= 96), t * 32 + (i & 31) + 128 * (i >= 64)),
}
B = {
    ("m8n8k4", 64): lambda g, t, i: (t, g),
    ("m8n8k16", 8): lambda g, t, i: (t * 4 + i, g),
    ("m8n8k32", 4): lambda g, t, i: (t * 8 + i, g),
    ("m8n8k128", 1): lambda g, t, i: (t * 32 + i, g),
    ("m16n8k4", 32): lambda g, t, i: (t, g),
    ("m16n8k8", 16): lambda g, t, i: (t * 2 + i, g),
    ("m16n8k8", 32): lambda g, t, i: (t + 4 * (i == 1), g),
    ("m16n8k16", 16): lambda g, t, i: (t * 2 + (i & 1) + 8 * (i >= 2), g),
    ("m16n8k16", 64): lambda g, t, i: (t + i * 4, g),
    ("m16n8k16", 8): lambda g, t, i: (t * 4 + i, g),
    ("m16n8k32", 4): lambda g, t, i: (t * 8 + (i & 7), g),
    ("m16n8k32", 8): lambda g, t, i: (t * 4 + (i & 3) + 16 * (i >= 4), g),
    ("m16n8k64", 4): lambda g, t, i: (t * 8 + (i & 7) + 32 * (i >= 8), g),
    ("m16n8k128", 1): lambda g, t, i: (t * 32 + i, g),
    ("m16n8k256", 1): lambda g, t, i: (t * 32 + (i & 31) + 128 * (i >= 32), g),
    # Only mma.sp has these, which the manual draws.
    ("m16n8k32", 16): lambda g, t, i: (t * 2 + i % 2 + 8 * (i // 2), g),
    ("m16n8k16", 32): lambda g, t, i: (t + 4 * i, g),
    ("m16n8k64", 8): lambda g, t, i: (t * 4 + i % 4 + 16 * (i // 4), g),
    ("m16n8k128", 4): lambda g, t, i: (t * 8 + i % 8 + 32 * (i // 8), g),
}
for table in A, B:
    for shape in "m16n8k4", "m16n8k8":
        table[shape, 64] = table[shape, 32]


def accumulator(g, t, i):
    return g + 8 * (i >= 2), t * 2 + (i & 1)


# m8n8k4 on .f16, by the lane.
QUAD = {
    "a.row": lambda lane, i: (lane % 4 + 4 * (lane >= 16), i),
    "a.col": lambda lane, i: (i % 4 + 4 * (lane >= 16), lane % 4),
    "b.row": lambda lane, i: (lane % 4, i + 4 * (lane >= 16)),
    "b.col": lambda lane, i: (i, lane % 4 + 4 * (lane >= 16)),
    "f16": lambda lane, i: (lane % 4 + 4 * (lane >= 16), i),
    "f32": lambda lane, i: ((lane & 1) + (i & 2) + 4 * (lane >= 16), (i & 4) + (lane & 2) + (i & 1)),
}

# The row of element i of a sparse A, and the first of the columns that its register stands for.
SPARSE_A = {
    ("m16n8k16", 16): lambda g, t, i: (g + 8 * (i >= 2), t * 4),
    ("m16n8k32", 16): lambda g, t, i: (g + 8 * (i not in (0, 1, 4, 5)), t * 4 + 16 * (i >= 4)),
    ("m16n8k8", 32): lambda g, t, i: (g + 8 * (i == 1), t * 2),
    ("m16n8k16", 32): lambda g, t, i: (g + 8 * (i in (1, 3)), t * 2 + 8 * (i >= 2)),
    ("m16n8k32", 8): lambda g, t, i: (g + 8 * (i >= 4), t * 8),
    ("m16n8k64", 8): lambda g, t, i: (g + 8 * (4 <= i < 8 or i >= 12), t * 8 + 32 * (i >= 8)),
    ("m16n8k64", 4): lambda g, t, i: (g + 8 * (i >= 8), t * 16),
    ("m16n8k128", 4): lambda g, t, i: (g + 8 * (8 <= i < 16 or i >= 24), t * 16 + 64 * (i >= 16)),
}


def metadata_place(bits, chunks, selector, row, chunk):
    """The lane, and the bit in it, of the four bits for one of the chunks of a row."""
    first = row % 8 * 4
    if bits >= 16:
        thread = selector if chunks == 4 else 2 * selector + chunk // 4
        return first + thread, row // 8 * 16 + chunk % 4 * 4
    pair = selector if chunks == 8 else chunk // 8
    return first + 2 * pair + row // 8, chunk % 8 * 4
