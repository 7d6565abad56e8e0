"""run_pages.py ROOT BUILD SCRATCH [PAGE...]: runs the console blocks of Markdown pages, by default all of them."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def is_as_shown(done, shown):
    """A command that shows no output may print anything; one that shows an error must fail."""
    pattern = re.escape(shown).replace(re.escape("...\n"), r"(?:.*\n)*").replace(re.escape("..."), ".*")
    return (done.returncode != 0) == ("error: " in shown) and (not shown or re.fullmatch(pattern, done.stdout))


def run_page(page, root, build, folder):
    """Yields whether each command was as shown. The folder stands in for a built checkout."""
    folder.mkdir(parents=True)
    (folder / "build").symlink_to(build)
    for name in ("examples", "include", "test"):
        (folder / name).symlink_to(root / name)
    environment = {
        **os.environ,
        "CPATH": str(root / "include"),
        "LIBRARY_PATH": str(build / "lib"),
        "LD_LIBRARY_PATH": str(build / "lib"),
    }
    for language, name, text in BLOCK.findall(page.read_text()):
        if name:
            (folder / name).write_text(text)
        for command, shown in COMMAND.findall(text) if language == "console" else []:
            done = subprocess.run(
                ["bash", "-o", "pipefail", "-c", command.replace("utils/dev run ", "")],
                cwd=folder,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            right = bool(is_as_shown(done, shown))
            if not right:
                print(f"{page.name}: $ {command}\nexited with {done.returncode} and printed:\n{done.stdout}")
            yield right


def main():
    root, build, scratch, *pages = (Path(word).resolve() for word in sys.argv[1:])
    shutil.rmtree(scratch, ignore_errors=True)
    pages = pages or [*root.glob("README.md"), *sorted(root.glob("docs/*.md"))]
    results = [right for page in pages for right in run_page(page, root, build, scratch / page.stem)]
    print(f"{len(results)} commands, {results.count(False)} wrong")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
