"""Fails unless the JSON files that it is given all hold the same."""

import json
import pathlib
import sys

first, *others = (json.loads(pathlib.Path(name).read_text()) for name in sys.argv[1:])
for other in others:
    assert other == first, (first, other)
