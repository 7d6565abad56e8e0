"""verify.py FILE [COMMAND...]: checks that each case of FILE gives exactly the messages that it expects.

A line `// -----` starts a case, and stands for a usual header; `// ----- TEXT` stands for TEXT instead.
`// error: TEXT` expects an error on its line that contains TEXT, and `// error@-1: TEXT` one on the line
before; likewise `warning` and `note`. COMMAND reads the case from its standard input.
"""

import re
import subprocess
import sys
from pathlib import Path

HEADER = ".version 9.0 .target sm_90 .address_size 64"
SEPARATOR = re.compile(r"^// -----(.*)$", re.MULTILINE)
EXPECTATION = re.compile(r"// (error|warning|note)(?:@([-+]\d+))?: (.*?)(?= // |$)")
MESSAGE = re.compile(r"^<stdin>:(\d+):\d+: (error|warning|note): (.*)$", re.MULTILINE)


def cases(text):
    """Each case, behind as many empty lines as keep its line numbers."""
    before, *parts = SEPARATOR.split(text)
    lines = before.count("\n")
    for header, body in zip(parts[::2], parts[1::2], strict=True):
        yield "\n" * lines + (header or HEADER) + body
        lines += body.count("\n")


def problems(case, command):
    done = subprocess.run(command, input=case, capture_output=True, encoding="utf-8")
    seen = [(int(line), level, message) for line, level, message in MESSAGE.findall(done.stderr)]
    status = 0
    for number, text in enumerate(case.split("\n"), 1):
        for level, offset, wanted in EXPECTATION.findall(text):
            status |= level == "error"
            line = number + int(offset or 0)
            match = next((s for s in seen if s[:2] == (line, level) and wanted in s[2]), None)
            if match:
                seen.remove(match)
            else:
                yield f"{line}: missing {level}: {wanted}"
    yield from (f"{line}: unexpected {level}: {message}" for line, level, message in seen)
    if done.returncode != status:
        yield f" exit status {done.returncode}, expected {status}\n{done.stderr}"


def main(file, *command):
    all_cases = list(cases(Path(file).read_text(encoding="utf-8")))
    command = command or ["ptx2spv", "--emit=ptx", "-", "-o", "-"]
    found = [f"{file}:{problem}" for case in all_cases for problem in problems(case, command)]
    sys.exit("\n".join(found) or (0 if all_cases else f"{file} has no cases"))


if __name__ == "__main__":
    main(*sys.argv[1:])
