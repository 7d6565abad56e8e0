"""Prints what plain-host.c needs from a reflection: the shared bytes, and the variables' indices."""

import json
import sys
from pathlib import Path

reflection = json.loads(Path(sys.argv[1]).read_text())
indices = {variable["name"]: variable["index"] for variable in reflection["variables"]}
print(reflection["kernels"][0]["shared_bytes"])
print(*(indices[name] for name in ("factor", "threads_run", "dynamic_bytes", "__ptx2spv_status")))
