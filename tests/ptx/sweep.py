#!/usr/bin/env python3
"""Checks forms of PTX's instructions against the results that they gave on an H100.

Each line of h100.txt is a row of tests/cases/ptx/rows.h: a checksum, the kinds of the operands and
the text, with tabs between them. The programs run on the device that the environment chooses.
Exits with status 1 if a form differs, or if a program does not build or run.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).resolve().with_name("h100.txt")
HEADER = TABLE.parent.parent / "cases" / "ptx" / "rows.h"
FAILURE = re.compile(r"^FAIL (0x\w+), not 0x\w+: (.*)$", re.MULTILINE)


class Row(NamedTuple):
    checksum: str
    kinds: str
    text: str


def source_of(rows: list[Row]) -> str:
    lines = "".join(f'  ROW({row.checksum}, "{row.text}", {row.kinds})\n' for row in rows)
    return (
        f'#include "{HEADER}"\n__host__ __device__ void list(Rows &rows) {{\n{lines}}}\n'
        "int main(int argc, char **argv) { return check_rows(argc, argv); }\n"
    )


def in_programs(rows: list[Row]) -> list[list[Row]]:
    """A CPU's driver takes minutes to build a long kernel that also has warp operations."""
    parts = []
    for uses_warp, size in ((False, 190), (True, 9)):
        alike = [row for row in rows if (".sync" in row.text) == uses_warp]
        parts += [alike[i : i + size] for i in range(0, len(alike), size)]
    return parts


def differences(compiler: str, rows: list[Row]) -> dict[str, str]:
    """The checksum that each text gave, where that is not the row's."""
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "rows.cu"), Path(folder, "rows")
        source.write_text(source_of(rows))
        subprocess.run([compiler, "-std=c++17", "-arch=sm_90", source, "-o", program], check=True)
        run = subprocess.run([program], stdout=subprocess.PIPE, text=True, check=False)
    found = {text: checksum for checksum, text in FAILURE.findall(run.stdout)}
    if run.returncode != (1 if found else 0):
        sys.exit(f"{run.stdout}the program for '{rows[0].text}' ended with {run.returncode}")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler", help="cuport-cc, or nvcc")
    parser.add_argument("--only", default="", metavar="REGEX", help="the texts to check")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--record", action="store_true", help="store the results; needs nvcc")
    options = parser.parse_args()
    if options.record and "cuport" in subprocess.check_output(
        [options.compiler, "--version"], text=True
    ):
        parser.error("--record needs NVIDIA's nvcc")

    table = [Row(*line.split("\t")) for line in TABLE.read_text().splitlines()]
    rows = [row for row in table if re.search(options.only, row.text)]
    if not rows:
        parser.error("no form matches --only")
    found: dict[str, str] = {}
    with ThreadPoolExecutor(options.jobs) as pool:
        for more in pool.map(lambda part: differences(options.compiler, part), in_programs(rows)):
            found |= more
    for text in found:
        print("differs:", text)
    print(f"{len(rows) - len(found)} of {len(rows)} forms match")
    if not options.record:
        return 1 if found else 0
    table = [row._replace(checksum=found.get(row.text, row.checksum)) for row in table]
    TABLE.write_text("".join("\t".join(row) + "\n" for row in table))
    return 0


if __name__ == "__main__":
    sys.exit(main())
