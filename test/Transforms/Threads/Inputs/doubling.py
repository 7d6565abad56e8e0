"""Prints a kernel that reaches one barrier by 2**80 paths."""

print(".version 7.0\n.target sm_70\n.address_size 64\n.func f0() { bar.sync 0; }")
for level in range(80):
    print(f".func f{level + 1}() {{ call f{level}; call f{level}; }}")
print(".entry kernel() { call f80; }")
