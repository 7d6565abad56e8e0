"""Compares the checker's verdicts with those of ptxas.

    differential.py [--per-form N] [--mistakes N] [--ptxas PATH] [--only REGEX]

Takes N instructions from each form of the table, on the oldest platform that should have them, and
makes more from each by one change: a word added, dropped, moved or replaced, an operand changed, or an older
.version or .target. A disagreement fails the run unless disagreements.txt gives its reason.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

TYPES = ["pred", "f16", "f32", "f64"] + [f"{kind}{bits}" for bits in (8, 16, 32, 64) for kind in "bus"]
LAST_MINORS = {3: 2, 4: 3, 5: 0, 6: 5, 7: 8, 8: 8, 9: 4}
VERSIONS = [f"{major}.{minor}" for major, last in LAST_MINORS.items() for minor in range(last + 1)]
# Each target, with the version that brought it.
TARGETS = dict(
    re.findall(
        r"(\w+):(\S+)",
        "sm_20:3.0 sm_30:3.0 sm_32:4.0 sm_35:3.1 sm_50:4.0 sm_53:4.2 sm_60:5.0 sm_61:5.0 sm_70:6.0 sm_72:6.1 "
        "sm_75:6.3 sm_80:7.0 sm_86:7.1 sm_89:7.8 sm_90:7.8 sm_90a:8.0 sm_100:8.6 sm_100a:8.6 sm_100f:8.8 "
        "sm_103a:8.8 sm_103f:8.8 sm_107a:9.4 sm_107f:9.4 sm_110a:9.0 sm_110f:9.0 sm_120:8.7 sm_120a:8.7 "
        "sm_120f:8.8 sm_121a:8.8",
    )
)
PTXAS_ERROR = re.compile(r"input.ptx, line (\d+); (?:error|fatal) *: (.*)")
REGISTER = re.compile(r"%\w+")


@dataclass(frozen=True)
class Case:
    version: str
    target: str
    mnemonic: str
    operands: str
    change: str = "none"

    @property
    def statement(self):
        return f"{self.mnemonic} {self.operands}".strip() + ";"

    @property
    def platform(self):
        return self.version, self.target, "samplerref" in self.operands


def prologue(version, target, has_sampler):
    lines = [f".version {version}", f".target {target}" + ", texmode_independent" * has_sampler, ".address_size 64"]
    lines += [f".global .{name} {name};" for name in ["texref", "surfref"] + ["samplerref"] * has_sampler]
    lines += [".entry kernel() {", "label:"] + [f".reg .{name} %{name};" for name in TYPES]
    # An old platform gets a stand-in for what it cannot declare.
    lines += ["targets: .branchtargets label;" if version >= "6.0" and level(target) >= 30 else "targets:"]
    lines += [".reg .b128 %b128;" if version >= "8.3" and level(target) >= 70 else ".reg .b64 %b128;"]
    return "\n".join(lines) + "\n"


def level(target):
    return int(re.search(r"\d+", target)[0])


def our_verdicts(header, statements, scratch):
    (scratch / "prologue.ptx").write_text(header)
    command = ["ptx-table", "check", scratch / "prologue.ptx", "-"]
    done = subprocess.run(command, input="\n".join(statements), stdout=subprocess.PIPE, text=True, check=True)
    return done.stdout.splitlines()


class Ptxas:
    def __init__(self, path, scratch):
        self.path, self.source = path, scratch / "input.ptx"
        self.targets = set(re.findall(r"sm_\d+[af]?", self.run("--help").stdout))
        self.version = max(v for v in VERSIONS if v < "9.0" or self.takes(v))

    def run(self, *arguments):
        return subprocess.run([self.path, *arguments], capture_output=True, text=True)

    def takes(self, version):
        self.source.write_text(f".version {version}\n.target sm_80\n")
        return self.run("-arch=sm_80", self.source, "-o", "/dev/null").returncode == 0

    def knows(self, case):
        return case.version <= self.version and (level(case.target) < 75 or case.target in self.targets)

    def verdicts(self, header, target, statements):
        """A last, wrong line keeps ptxas from generating code, and shows whether it read that far."""
        results, first_line = ["ok"] * len(statements), header.count("\n") + 1
        start = 0
        while start < len(statements):
            batch = statements[start : start + 500]
            self.source.write_text(header + "\n".join(batch) + "\nadd.u32 %u32;\n}\n")
            done = self.run(f"-arch={target if level(target) >= 75 else 'sm_80'}", self.source, "-o", "/dev/null")
            errors = [(int(n) - first_line, text) for n, text in PTXAS_ERROR.findall(done.stderr)]
            if done.returncode < 0 or not errors:
                return self.bisect(header, target, statements, done)
            if errors[0][0] < 0:
                sys.exit(f"ptxas refuses the prologue: {done.stderr}")
            for index, text in reversed(errors):
                if index < len(batch):
                    results[start + index] = text
            start += min(errors[-1][0] + 1, len(batch))
        return results

    def bisect(self, header, target, statements, done):
        if len(statements) == 1:
            return [f"stopped without a location: {done.stderr.strip()[:80]}"]
        half = len(statements) // 2
        return self.verdicts(header, target, statements[:half]) + self.verdicts(header, target, statements[half:])


def table_cases(per_form):
    listed = subprocess.run(["ptx-table", "forms", str(per_form)], stdout=subprocess.PIPE, text=True, check=True)
    for line in listed.stdout.splitlines():
        version, target, instruction = line.split("\t")
        mnemonic, operands = instruction.split(" ", 1)
        yield Case(max(version, VERSIONS[0]), target if target in TARGETS else "sm_20", mnemonic, operands)


def change_word(case, vocabulary, rng):
    words = case.mnemonic.split(".")
    new = rng.choice(vocabulary[words[0] if rng.random() < 0.85 else "any"] or vocabulary["any"])
    at = rng.randrange(1, len(words) + 1)
    change = rng.choice(["add", "drop", "replace", "replace"]) if at < len(words) else "add"
    old = words[at] if change != "add" else None
    words[at : at + bool(old)] = [new] * (change != "drop")
    described = " ".join([f"-{old}"] * bool(old) + [f"+{new}"] * (change != "drop"))
    return replace(case, mnemonic=".".join(words), change=described)


def move_word(case, rng):
    opcode, *words = case.mnemonic.split(".")
    if not words:
        return case
    word = words.pop(rng.randrange(len(words)))
    words.insert(rng.randrange(len(words) + 1), word)
    return replace(case, mnemonic=".".join([opcode, *words]), change=f"moved +{word}")


def change_operand(case, rng):
    operands = re.findall(r"(?:\[[^]]*\]|\{[^}]*\}|[^,])+", case.operands.replace(", ", ","))
    if not operands or rng.random() < 0.1:
        return replace(case, operands=", ".join([*operands, "%b32"]), change="+operand")
    at = rng.randrange(len(operands))
    if rng.random() < 0.1:
        return replace(case, operands=", ".join(operands[:at] + operands[at + 1 :]), change="-operand")
    new = rng.choice([f"%{name}" for name in TYPES] + ["1", "1", "0f3f800000", "_", "[%b64]"])
    retype = new.startswith("%") and REGISTER.search(operands[at])
    operands[at] = REGISTER.sub(new, operands[at]) if retype else new
    return replace(case, operands=", ".join(operands), change=f"operand{at}={new}")


def change_platform(case, rng):
    older = VERSIONS[max(VERSIONS.index(case.version) - 1, 0)]
    if rng.random() < 0.4 and older >= TARGETS[case.target]:
        return replace(case, version=older, change="version")
    near = list(TARGETS)[max(list(TARGETS).index(case.target) - 2, 0) :]
    target = rng.choice(near[:2] if level(case.target) < 90 else near)
    return replace(case, version=max(case.version, TARGETS[target]), target=target, change="target")


def with_mistakes(cases, count, newest):
    words = defaultdict(set)
    for case in cases:
        opcode, *rest = case.mnemonic.split(".")
        words[opcode].update(rest)
        words["any"].update(word for word in rest if "m64n" not in word)
    vocabulary = {opcode: sorted(found) for opcode, found in words.items()}
    for case in cases:
        yield case
        # A change to one form leaves the samples of the others as they were.
        rng = random.Random(case.statement)
        # On a recent platform, a mistake is refused for what it is, and not for being too new.
        recent = replace(case, version=newest, target=case.target if case.target[-1] == "a" else "sm_100a")
        for _ in range(count):
            kind = rng.random()
            if kind < 0.55:
                yield move_word(recent, rng) if kind < 0.1 else change_word(recent, vocabulary, rng)
            else:
                yield change_operand(recent, rng) if kind < 0.85 else change_platform(case, rng)


def known_disagreements():
    """Each pattern in the file, with the comment above it."""
    text = (Path(__file__).parent / "disagreements.txt").read_text()
    for block in text.split("\n\n"):
        reason = " ".join(line[2:] for line in block.splitlines() if line.startswith("#"))
        yield from ((re.compile(line), reason) for line in block.splitlines() if not line.startswith("#"))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--per-form", type=int, default=2)
    parser.add_argument("--mistakes", type=int, default=2)
    parser.add_argument("--ptxas", default="ptxas")
    parser.add_argument("--only", default="", help="a pattern for the mnemonics to start from")
    options = parser.parse_args()

    known, explained, total, valid, unexplained = list(known_disagreements()), Counter(), 0, 0, 0
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        ptxas = Ptxas(options.ptxas, scratch)
        cases = [case for case in table_cases(options.per_form) if re.match(options.only, case.mnemonic)]
        batches = defaultdict(dict)
        for case in filter(ptxas.knows, with_mistakes(cases, options.mistakes, ptxas.version)):
            batches[case.platform].setdefault(case.statement, case)
        for platform, batch in sorted(batches.items()):
            header, statements = prologue(*platform), list(batch)
            verdicts = our_verdicts(header, statements, scratch), ptxas.verdicts(header, platform[1], statements)
            for case, ours, theirs in zip(batch.values(), *verdicts, strict=True):
                total += 1
                valid += ours == theirs
                if (ours == "ok") == (theirs == "ok") and (ours == "ok" or case.change != "none"):
                    continue
                who, why = ("ptxas", theirs) if ours == "ok" else ("we", ours)
                line = f"{who}: {case.version} {case.target} {case.statement} ({case.change}) {why}"
                if reason := next((reason for pattern, reason in known if pattern.search(line)), None):
                    explained[reason] += 1
                else:
                    unexplained += 1
                    print(line)

    for reason, count in explained.most_common():
        print(f"{count:6} {reason}")
    print(f"{total} instructions up to PTX {ptxas.version}, {valid} valid for both:", end=" ")
    print(f"{explained.total()} known disagreements, {unexplained} others")
    return 1 if unexplained or not valid else 0


if __name__ == "__main__":
    sys.exit(main())
