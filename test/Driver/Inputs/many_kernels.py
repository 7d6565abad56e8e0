"""Prints a module that is large enough to be translated in shards.

Kernel kN adds N + 1 to a module variable through a function that all share, and the last one traps.
An argument is put at the start of the last kernel.
"""

import sys

KERNELS = 12
print("""
.version 8.0
.target sm_80
.address_size 64
.global .u32 total = 1000;
.const .u32 unused = 77;
.func (.reg .u32 old) bump(.reg .u32 amount) { atom.global.add.u32 old, [total], amount; }
""")
for number in range(KERNELS):
    last = number == KERNELS - 1
    print(f".visible .entry k{number}(.param .u64 out) {{")
    print(f".shared .u32 word[{number + 1}]; .reg .u32 %r; .reg .u64 %out; .reg .f64 %d; .reg .pred %p;")
    print(*sys.argv[1:] if last else [])
    print(f"mov.u32 %r, %ctaid.x; add.u32 %r, %r, {number + 1};")
    print("xor.b32 %r, %r, 5;\n" * 1000)
    print("st.shared.u32 [word], %r; ld.volatile.shared.u32 %r, [word]; call (%r), bump, (%r);")
    print("ld.param.u64 %out, [out]; st.global.u32 [%out], %r;")
    print("ld.global.u32 %r, [total]; st.global.u32 [%out+4], %r;")
    if number == 5:
        print("cvt.rn.f64.u32 %d, %r; st.global.f64 [%out+8], %d;")
    if number == 7:
        # Instructions that have literal operands in SPIR-V.
        print(".reg .f32 %f<2>; ld.global.v2.f32 {%f0, %f1}, [%out]; fma.rn.f32 %f0, %f0, %f1, %f1;")
        print("st.global.v2.f32 [%out], {%f1, %f0}; targets: .branchtargets A, B, C; brx.idx %r, targets;")
        print("A: st.global.u32 [%out], 1; B: st.volatile.global.u32 [%out], 2; C:")
    if last:
        print("setp.lt.u32 %p, %r, 1000; @%p trap;")
    print("}")
