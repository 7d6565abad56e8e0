"""check_exports.py ROOT LIBRARIES CC: compares each libcudart's symbols with API.def."""

import re
import subprocess
import sys

root, libraries, cc = sys.argv[1:]


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


for version in 12090, 13000:
    soname = f"libcudart.so.{version // 1000}"
    macros = [f"-D{kind}(Name,Arity,Needs,...)=@ Name Needs" for kind in ("CALL", "ALIAS", "FORWARD")]
    macros += ["-DPLAIN(Name)=@ Name None", "-DUNSUPPORTED(Name,Twin)=@ Name Twin", f"-DCUDART_VERSION={version}"]
    wanted = set()
    table = output_of(cc, "-E", "-P", "-xc", *macros, f"{root}/lib/CUDARuntime/API.def")
    for name, needs in re.findall(r"@ (\w+) (\w+)", table):
        twin = {"Stream": "_ptsz", "NullStream": "_ptds"}.get(needs, "")
        wanted |= {f"{name}@@{soname}", f"{name}{twin}@@{soname}"}

    listed = output_of("llvm-nm", "-D", "--defined-only", "-j", f"{libraries}/{soname}").split()
    exported = {symbol for symbol in listed if not symbol.startswith(soname)}
    assert len(wanted) > 300
    assert exported == wanted, exported ^ wanted
    assert f"[{soname}]" in output_of("llvm-readelf", "-d", f"{libraries}/{soname}")
