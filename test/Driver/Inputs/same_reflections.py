"""same_reflections.py WHOLE.json PART.json...

Checks that the parts have, between them, the kernels of the whole, and say the same of them and of each variable.
"""

import json
import re
import sys
from pathlib import Path

# IR has no lines of PTX.
whole, *parts = (json.loads(re.sub(r" at line \d+", "", Path(name).read_text())) for name in sys.argv[1:])
kernels = [kernel for part in parts for kernel in part["kernels"]]
for expected, found in zip(whole["kernels"], kernels, strict=True):
    assert expected == found, (expected, found)
for part in parts:
    assert all(variable in whole["variables"] for variable in part["variables"]), part["variables"]
if len(parts) == 1:
    assert parts[0] == whole
