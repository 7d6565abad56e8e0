"""Reads mnemonics, and prints a kernel that runs each, with its answers as a FileCheck line."""

import sys

# The variable in each window, and the number in its second word.
WINDOWS = {"global": ("g", 2), "const": ("c", 3), "shared": ("s", 4), "local": ("l", 7), "param": ("p", 6)}
OUTPUT_WORDS = 256

HEAD = """.version 9.4
.target sm_90
.address_size 64
.global .align 4 .u32 g[2] = {0, 2};
.const .align 4 .u32 c[2] = {0, 3};

// The caller's address is an integer of unknown origin in here.
.func (.reg .b64 %same) hide(.reg .b64 %address, .reg .b32 %zero) {
  .reg .b64 %wide;
  cvt.u64.u32 %wide, %zero;
  xor.b64 %same, %address, %wide;
}

.entry k(.param .u64 out, .param .align 4 .b8 p[8], .param .u32 zero) {
  .shared .align 4 .u32 before[3];
  .shared .align 4 .u32 s[2];
  .local .align 4 .u32 l[2];
  .reg .b64 %out, %a, %g;
  .reg .b32 %v, %zero;
  .reg .pred %is;
  ld.param.u64 %out, [out];
  ld.param.u32 %zero, [zero];
  st.shared.u32 [before], 0;
  st.shared.u32 [s+4], 4;
  st.local.u32 [l+4], 7;
"""


def window_of(mnemonic):
    return next(word for word in mnemonic.replace("::", ".").split(".") if word in WINDOWS)


def generic_address(window, hidden):
    code = f"cvta.{window}.u64 %g, {WINDOWS[window][0]};"
    return code + " call (%g), hide, (%g, %zero);" if hidden else code


def cases(mnemonic):
    """Pairs of code that sets %v, and the value that it must give."""
    if mnemonic.startswith(("fence", "membar")):
        fence = f"{mnemonic} [%out], 128" if "tensormap::generic.acquire" in mnemonic else mnemonic
        yield f"st.global.u32 [g], {len(mnemonic)}; {fence}; ld.global.u32 %v, [g]; bar.sync 0;", len(mnemonic)
        return
    window = window_of(mnemonic)
    variable, value = WINDOWS[window]
    for hidden in (False, True):
        if mnemonic.startswith("isspacep"):
            for other in WINDOWS:
                inside = other == window or (other, window) == ("param", "global")
                yield f"{generic_address(other, hidden)} {mnemonic} %is, %g; selp.u32 %v, 1, 0, %is;", int(inside)
        elif mnemonic.startswith("cvta.to"):
            yield f"{generic_address(window, hidden)} {mnemonic} %a, %g; ld.{window}.u32 %v, [%a+4];", value
        else:
            hide = "call (%g), hide, (%g, %zero);" if hidden else ""
            yield f"mov.u64 %a, {variable}; {mnemonic} %g, %a; {hide} ld.u32 %v, [%g+4];", value


def main():
    mnemonics = list(dict.fromkeys(sys.stdin.read().split()))
    assert {m.split(".")[0] for m in mnemonics} == {"cvta", "isspacep", "fence", "membar"}
    print(HEAD)
    answers = []
    for mnemonic in mnemonics:
        for code, answer in cases(mnemonic):
            print(f"  {code} st.global.u32 [%out+{4 * len(answers)}], %v;")
            answers.append(answer)
    assert len(answers) <= OUTPUT_WORDS
    print("}\n// CHECK: arg0:", *answers, "0")


main()
