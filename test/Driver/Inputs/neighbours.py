"""Prints a module whose kernels have much in common, though each fills a shard.

Each thread stores its number plus the %r that its kernel's body leaves.
"""

FILLER = "xor.b32 %unused, %unused, 5;\n" * 3000


def kernel(name: str, body: str, parameters: str = "", bounds: str = "") -> None:
    print(f".visible .entry {name}(.param .u64 out{parameters}) {bounds} {{")
    print(".reg .u32 %r, %s, %t, %unused; .reg .u64 %out, %p; .reg .pred %q;")
    print("mov.u32 %r, 0; mov.u32 %unused, 0; mov.u32 %t, %tid.x;", FILLER, body)
    print("ld.param.u64 %out, [out]; mad.wide.u32 %out, %t, 4, %out; add.u32 %r, %r, %t; st.global.u32 [%out], %r; }")


print("""
.version 8.0
.target sm_80
.address_size 64
.extern .func (.reg .u64 p) malloc(.reg .u64 bytes);
.func (.reg .u32 n) seven() { mov.u32 n, 7; }
.func (.reg .u32 n) nine() { mov.u32 n, 9; }
.func (.reg .u32 n) eleven() { mov.u32 n, 11; }
.global .u32 plain = 40;
.global .u64 pointer = generic(plain);
.global .u64 further = generic(pointer);
.global .u64 table[2] = {seven, nine};
.global .u64 saved;
.global .attribute(.managed) .u32 unused = 5;
.const .u32 constants[2] = {41, 42};
.global .u64 null;
.global .u32 low_half;
.func bump() { .global .u32 count; red.global.add.u32 [count], 1; }
.func (.reg .u32 n) first() { .global .u32 twin = 1; ld.global.u32 n, [twin]; }
.func (.reg .u32 n) second() { .global .u32 twin = 2; ld.global.u32 n, [twin]; }
.global .u32 twin1 = 3;
.func (.reg .u64 same) identity(.reg .u64 p) { mov.u64 same, p; }
.local .u32 mine;
.func (.reg .u32 n) read_mine() { ld.local.u32 n, [mine]; }
.shared .u32 before[100];
.shared .u32 common;
.extern .shared .u32 dynamic[];
.func (.reg .u32 n) offsets() { .reg .u32 %d; mov.u32 n, common; mov.u32 %d, dynamic; mad.lo.u32 n, n, 1000, %d; }
.func (.reg .u32 n) transposed(.reg .u32 x) { movmatrix.sync.aligned.m8n8.trans.b16 n, x; }
""")
CALL = "f: .callprototype (.reg .u32 _) _ (); call (%r), %p, (), f;"
PASS = "ld.param.u64 %p, [other]; call (%p), identity, (%p);"
PUBLISH = "cvta.const.u64 %p, {0}; st.global.u64 [saved], %p; mov.u32 %s, {0}; st.global.u32 [low_half], %s;"
ALLOCATE = "setp.eq.u32 %q, %t, 0; @%q call (%p), malloc, (16);"

# Names that several symbols have.
kernel("twins", "call (%r), first, (); call (%s), second, (); mad.lo.u32 %r, %r, 10, %s;")
kernel("twin", "ld.global.u32 %r, [twin1];")
kernel("shadows", ".shared .u32 count; st.shared.u32 [count], 1; call bump;")
# Addresses in initialisers, which the second kernel must not put in again.
kernel("follows", "ld.global.u64 %p, [further]; ld.u64 %p, [%p]; ld.u32 %r, [%p];")
kernel("redirects", "cvta.global.u64 %p, twin1; st.global.u64 [pointer], %p;")
kernel("redirected", "ld.global.u64 %p, [pointer]; ld.u32 %r, [%p];")
# Functions' addresses. The last kernel names no function.
kernel("looks_up", "ld.global.u64 %p, [table+8];" + CALL)
kernel("takes", "mov.u64 %p, eleven; st.global.u64 [saved], %p; cvt.u32.u64 %r, %p;")
kernel("calls", "ld.global.u64 %p, [saved];" + CALL)
# Only the first has a second pointer.
kernel("reads", PASS + "ld.global.u8 %r, [%p+1];", ", .param .u64 other")
kernel("keeps", PASS + "cvt.u32.u64 %r, %p;", ", .param .u64 other")
# A variable of each thread, which is no shared state.
kernel("private", "st.local.u32 [mine], %t; call (%r), read_mine, ();")
# Shared memory, the program's and the translator's, in functions that two kernels call.
kernel("large", "st.volatile.shared.u32 [before], %t; call (%r), offsets, ();")
kernel("small", "call (%r), offsets, ();")
kernel("wide", "call (%r), transposed, (%t);")
kernel("narrow", "call (%r), transposed, (%t);", bounds=".maxntid 64")
# One heap.
kernel("allocates", ALLOCATE + "@%q st.global.u64 [saved], %p; @%q st.u32 [%p], 77;")
kernel("allocates_more", ALLOCATE + "@%q st.u32 [%p], 0; ld.global.u64 %p, [saved]; ld.volatile.u32 %r, [%p];")
# Addresses of constants, in kernels that name no constant. An addition of floats asks which space it is in.
NEVER_ADD = "ld.global.u64 %p, [null]; setp.ne.u64 %q, %p, 0; @%q red.add.f32 [%p], 1.0;"
kernel("publishes", NEVER_ADD + PUBLISH.format("constants"))
kernel("consumes", "ld.global.u64 %p, [saved]; ld.u32 %r, [%p+4];")
kernel("publishes_own", ".const .u32 own[2] = {51, 52};" + PUBLISH.format("own"))
kernel("asks_const", "ld.global.u64 %p, [saved]; isspacep.const %q, %p; selp.u32 %r, 1, 0, %q;")
kernel("asks_global", "ld.global.u64 %p, [saved]; isspacep.global %q, %p; selp.u32 %r, 1, 0, %q;")
kernel("widens", "ld.global.u32 %s, [low_half]; ld.const.u32 %r, [%s+4];")
# The first shard has no atomic, and so names no language.
kernel("adds", "ld.global.u64 %p, [further]; atom.add.u32 %s, [%p], 0;")
kernel("shuffles", "shfl.sync.idx.b32 %r, %t, 1, 31, -1;")
kernel("fails", "setp.eq.u32 %q, %t, 63; @%q trap;")
