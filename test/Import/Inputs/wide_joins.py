"""wide_joins.py COUNT [ladder|late]: prints kernels in which COUNT edges meet, and COUNT registers are live there.

Thread T gives the sum of register I times I + 1.
"""

import sys

numbers = range(int(sys.argv[1]))


def each(pattern):
    return "\n".join(pattern.format(i=i, weight=i + 1) for i in numbers)


labels = ", ".join(f"L{i}" for i in numbers)
bodies = {
    # The first T + 1 registers become 1.
    "exits": each("mov.u32 %v{i}, 1; setp.eq.u32 %p, %t, {i}; @%p bra End;"),
    # Register T becomes 1.
    "cases": f"Table: .branchtargets {labels}; brx.idx %t, Table;" + each("L{i}: add.u32 %v{i}, %v{i}, 1; bra End;"),
    # All registers become 1, in thread 62 alone.
    "defaults": f"Table: .branchtargets {', '.join('L0' if i == 62 else 'End' for i in numbers)}; brx.idx %t, Table;"
    + "L0:"
    + each("mov.u32 %v{i}, 1;"),
    # Registers T, T / 2, T / 4 and so on down to 1 become 1.
    "turns": f"""mov.u32 %next, %t;
Top: mov.u32 %case, %next; shr.u32 %next, %next, 1; setp.eq.u32 %p, %case, 0; @%p bra End;
Table: .branchtargets {labels}; brx.idx %case, Table;"""
    + each("L{i}: add.u32 %v{i}, %v{i}, 1; bra Top;"),
}
if sys.argv[2:] == ["ladder"]:
    bodies = {
        "ladder": each("mov.u32 %v{i}, %t; setp.eq.u32 %p, %t, {i}; @%p bra L{i};") + each("L{i}: st.u32 [0], %t;")
    }
if sys.argv[2:] == ["late"]:
    bodies = {
        "late": each("setp.eq.u32 %p, %t, {i}; @%p bra L{i};")
        + each("L{i}: st.u32 [0], %t;")
        + each("add.u32 %v{i}, %t, {i};")
        + "bra End;"
    }
print(".version 8.0\n.target sm_80\n.address_size 64")
for name, body in bodies.items():
    print(f""".visible .entry {name}(.param .u64 out) {{
.reg .b32 %v<{len(numbers)}>, %t, %next, %case, %sum; .reg .b64 %out; .reg .pred %p;
mov.u32 %t, %tid.x;
{each("mov.u32 %v{i}, 0;")}
{body}
End: mov.u32 %sum, 0;
{each("mad.lo.u32 %sum, %v{i}, {weight}, %sum;")}
ld.param.u64 %out, [out]; mad.wide.u32 %out, %t, 4, %out; st.global.u32 [%out], %sum;
}}""")
