#!/usr/bin/env python3
"""Compares CUPORT_SPECIALIZE=1 with nvcc and with plain cuport, on programs built with both.

Both folders hold programs of the same names, linked with launch_clock.cpp. docs/performance.md has
the flags. Exits with 1 if specialising changed a result.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Run:
    seconds: float
    results: str
    device: str
    build_ms: int


def run(program: Path, rounds: int, specialize: bool) -> Run:
    # Empty caches, so that build times are those of a first run.
    with tempfile.TemporaryDirectory() as cache:
        settings = {
            "LAUNCH_CLOCK_ROUNDS": str(1 + rounds),
            "CUPORT_SPECIALIZE": str(int(specialize)),
            "CUPORT_LOG": "1",
            "CUPORT_CACHE_DIR": cache,
            "CUDA_CACHE_PATH": cache,
            "POCL_CACHE_DIR": cache,
        }
        done = subprocess.run(
            [program.resolve()], env=os.environ | settings, capture_output=True, text=True
        )
    lines = re.findall(r"^launch_clock (\S+) (\S+) (.*)$", done.stdout, re.MULTILINE)
    if done.returncode != 0 or len(lines) != 1 + rounds:
        sys.exit(f"{program} failed, or lacks launch_clock.cpp:\n{done.stderr}")
    return Run(
        statistics.median(float(line[0]) for line in lines[1:]),
        lines[0][1],
        lines[0][2],
        sum(int(ms) for ms in re.findall(r"; built in (\d+) ms", done.stderr)),
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nvcc", type=Path, help="the folder of nvcc's builds")
    parser.add_argument("cuport", type=Path, help="the folder of cuport-cc's builds")
    parser.add_argument("--rounds", type=int, default=3, help="timed rounds, after one to warm up")
    options = parser.parse_args()
    names = sorted(path.name for path in options.cuport.glob("*") if (options.nvcc / path.name).is_file())
    if not names or options.rounds < 1:
        parser.error("this needs a program that is in both folders, and at least one round")

    print("| Program | nvcc, ms | Speed, plain | Speed, specialised | Builds, ms | Same results |")
    print("|---|---|---|---|---|---|")
    speeds: list[tuple[float, float]] = []
    devices: set[str] = set()
    all_same = True
    for name in names:
        native = run(options.nvcc / name, options.rounds, False)
        plain = run(options.cuport / name, options.rounds, False)
        special = run(options.cuport / name, options.rounds, True)
        speeds.append((native.seconds / plain.seconds, native.seconds / special.seconds))
        devices |= {native.device, plain.device, special.device}
        same = special.results == plain.results
        all_same &= same
        print(
            f"| {name} | {native.seconds * 1e3:.3f} | {speeds[-1][0]:.2f} | {speeds[-1][1]:.2f} "
            f"| {special.build_ms} | {'yes' if same else 'NO'} |",
            flush=True,
        )
    means = [statistics.geometric_mean(column) for column in zip(*speeds)]
    print(f"| Geometric mean | | {means[0]:.2f} | {means[1]:.2f} | | |")
    print("\nOn", " and ".join(sorted(devices)))
    return 0 if all_same else 1


if __name__ == "__main__":
    sys.exit(main())
