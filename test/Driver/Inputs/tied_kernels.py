"""Prints a module whose kernels lie in several shards, and some of which must share one."""

FILLER = "xor.b32 %r, %r, 5;\n" * 3000


def kernel(name, body, parameters=""):
    print(f".visible .entry {name}(.param .u64 out{parameters}) {{ .reg .u32 %r; .reg .u64 %out, %p;")
    print("mov.u32 %r, 0;", FILLER, body)
    print("ld.param.u64 %out, [out]; st.global.u32 [%out], %r; }")


print("""
.version 8.0
.target sm_80
.address_size 64
.func (.reg .u32 n) seven() { mov.u32 n, 7; }
.func (.reg .u32 n) nine() { mov.u32 n, 9; }
.global .u32 plain = 40;
.global .u64 pointer = generic(plain);
.global .u64 table[2] = {seven, nine};
.func (.reg .u32 old) bump() { .global .u32 count; atom.global.add.u32 old, [count], 1; }
.func (.reg .u32 n) first() { .global .u32 twin = 1; ld.global.u32 n, [twin]; }
.func (.reg .u32 n) second() { .global .u32 twin = 2; ld.global.u32 n, [twin]; }
.global .u32 twin1 = 3;
.func (.reg .u64 same) identity(.reg .u64 p) { mov.u64 same, p; }
""")
kernel("twins", ".reg .u32 %s; call (%r), first, (); call (%s), second, (); mad.lo.u32 %r, %r, 10, %s;")
kernel("direct", "ld.global.u32 %r, [plain];")
kernel("pointed", "ld.global.u64 %p, [pointer]; ld.u32 %r, [%p];")
kernel("shadows", ".shared .u32 count; st.shared.u32 [count], 1; call (%r), bump, ();")
kernel("indirect", "ld.global.u64 %p, [table+8]; f: .callprototype (.reg .u32 _) _ (); call (%r), %p, (), f;")
kernel("counts", "call (%r), bump, ();")
# The first makes the second's parameter a pointer too.
PASS = "ld.param.u64 %p, [other]; call (%p), identity, (%p);"
kernel("reads", PASS + "ld.global.u32 %r, [%p];", ", .param .u64 other")
kernel("keeps", PASS + "cvt.u32.u64 %r, %p;", ", .param .u64 other")
kernel("twin", "")
kernel("numbered", "ld.global.u32 %r, [twin1];")
