"""same_instructions.py A.ptx B.ptx: fails unless each function does the same in both files.

A function is compared by its instructions, with each operand traced to the parameter that it comes from.
"""

import re
import sys
from pathlib import Path

# These only carry a value from one register or type to another.
CARRIERS = re.compile(r"mov\.|selp\.|setp\.|and\.b|cvt\.u\d+\.u\d+$|cvta\.(to\.)?shared")


def instructions(body):
    origins, found = {}, []
    for statement in re.sub(r"//.*|\.reg[^;]*;|[{}]", "", body).split(";"):
        mnemonic, *operands = re.findall(r"[\w%.:+]+", statement) or ["ret"]
        registers = [o for o in operands if o.startswith("%")]
        if mnemonic.startswith("ld.param"):
            origins[registers[0]] = "parameter " + operands[-1].rsplit("_", 1)[1]
        elif mnemonic.startswith("mov.") and len(registers) == 1:
            origins[registers[0]] = operands[-1]
        elif CARRIERS.match(mnemonic):
            origins[registers[0]] = next((origins[r] for r in registers[1:] if r in origins), "result")
        elif not mnemonic.startswith(("st.param", "ret")):
            # Modifiers may come in any order, but types and layouts may not.
            words = mnemonic.split(".")
            if words[0] == "mbarrier":
                words = [w for w in words if w not in ("release", "acquire", "cta")]  # The defaults.
            ordered = [w for w in words if re.fullmatch(r"(bf|tf|[bsuf])\d+(x2)?|row|col", w)]
            sources = [origins.get(o, "result" if o[0] == "%" else o) for o in operands]
            found.append((sorted(words), ordered, sources))
    return found


def functions(path):
    text = Path(path).read_text()
    return {m[1]: instructions(m[2]) for m in re.finditer(r"Begin function (\w+).*?%bb.0:(.*?)// -- End", text, re.S)}


first, second = functions(sys.argv[1]), functions(sys.argv[2])
different = [name for name in first if first[name] != second[name]]
for name in different:
    print(f"{name}:\n  {first[name]}\n  {second[name]}", file=sys.stderr)
print(len(first), "functions")
sys.exit(bool(different))
