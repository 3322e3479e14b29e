#!/usr/bin/env python3
"""Compares what each pass does to passes/PASS.cu with passes/PASS.diff.

Usage: passes_test.py CUPORT_CC [--update]. With --update, the .diff files are written again.

A pass must leave alone each kernel of its input whose name starts with `keeps_`, and must change
the others. Inputs with the same first line "// flags: ..." are compiled as one source, so their
names must differ.
"""

import difflib
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

FOLDER = Path(__file__).resolve().parent / "passes"
WHOLE_FILE = "the whole file"

# The different things that a pass did, by the pass and the kernel. Each form may add one.
Changes = dict[tuple[str, str], list[str]]


def translate(compiler: str, source: str, *flags: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as work:
        Path(work, "all.cu").write_text(source)
        return subprocess.run(
            [compiler, "--cuport-translate", f"-I{FOLDER}", "all.cu", "-o", "all.cl", *flags],
            cwd=work,
            env=os.environ | {"CUPORT_VALIDATE_IR": "1"},
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )


def pass_names(compiler: str) -> set[str]:
    said = translate(compiler, "", "--cuport-dump-ir-after", "nonsense").stderr
    return set(said.partition("the passes are ")[2].strip().split(", "))


def changes_in(compiler: str, inputs: list[Path], flags: str) -> Changes:
    source = "".join(f'#include "{path.name}"\n' for path in inputs)
    dump = ["--cuport-dump-ir-before", "all", "--cuport-dump-ir-after", "all"]
    done = translate(compiler, source, *dump, *flags.split())
    if done.returncode != 0:
        sys.exit("\n".join(line for line in done.stderr.splitlines() if "error" in line))
    # Without places, an edit of one kernel does not change what is expected of the next.
    text = re.sub(r"  @.*:\d+$", "", done.stderr, flags=re.MULTILINE)
    parts = re.split(r"^== \w+ '(.*)' in (.*)\n", text, flags=re.MULTILINE)[1:]
    changes: Changes = defaultdict(list)
    for at in range(0, len(parts), 6):
        name, kernel, before, _, _, after = parts[at : at + 6]
        lines = list(difflib.unified_diff(before.splitlines(), after.splitlines(), n=4))[2:]
        change = "".join(re.sub("^@@.*", "@@", line).rstrip() + "\n" for line in lines)
        if change and change not in changes[name, kernel]:
            changes[name, kernel].append(change)
    return changes


def check(path: Path, changes: Changes, update: bool) -> list[str]:
    kernels = re.findall(r"__global__ void (\w+)", path.read_text())
    kept = [kernel for kernel in kernels if kernel.startswith("keeps_")]
    # A pass that changes no kernel adds to the file.
    changed = [kernel for kernel in kernels if kernel not in kept] or [WHOLE_FILE]
    faults = [] if kept else ["it has no kernel to leave alone"]
    faults += [f"{each} is changed" for each in kept if changes[path.stem, each]]
    faults += [f"{each} is not changed" for each in changed if not changes[path.stem, each]]

    found = "".join(
        f"== {kernel}\n{change}" for kernel in changed for change in changes[path.stem, kernel]
    )
    stored = path.with_suffix(".diff")
    if update:
        stored.write_text(found)
    expected = stored.read_text() if stored.exists() else ""
    if found != expected:
        lines = difflib.unified_diff(
            expected.splitlines(True), found.splitlines(True), "expected", "found"
        )
        faults.append("the output differs; if that is meant, use --update\n" + "".join(lines))
    return [f"{path.name}: {fault}" for fault in faults]


def main() -> None:
    compiler = os.path.abspath(sys.argv[1])
    groups: dict[str, list[Path]] = defaultdict(list)
    for path in sorted(FOLDER.glob("*.cu")):
        flags = re.match(r"// flags:(.*)", path.read_text())
        groups[flags[1] if flags else ""].append(path)

    tested = {path.stem for paths in groups.values() for path in paths}
    faults = [f"'{name}' lacks a pass or an input" for name in tested ^ pass_names(compiler)]
    for shared_flags, paths in groups.items():
        changes = changes_in(compiler, paths, shared_flags)
        for path in paths:
            faults += check(path, changes, "--update" in sys.argv[2:])
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
