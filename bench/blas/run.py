#!/usr/bin/env python3
"""Times cuport's SGEMM beside NVIDIA's cuBLAS and CLBlast. docs/performance.md has the method."""

import argparse
import contextlib
import math
import os
import random
import re
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

LARGE = ["8192x8192x8192:NN", "10240x6192x6192:NN"]
AGAINST_CLBLAST = ["4096x4096x4096:NN", *LARGE]
SHAPES = [
    *LARGE,
    *(f"{n}x{n}x{n}:NN" for n in (256, 512, 1024, 2048, 4096)),
    *(f"{n}x{n}x{n}:{ops}" for n in (256, 1024, 4096) for ops in ("NT", "TN", "TT")),
    # The tuner has seen none of the shapes from here on.
    *("640x640x640:NN", "1800x1400x2200:TN", "3000x3000x3000:NT", "6000x5000x2000:TT"),
    *("333x333x333:NN", "1001x1001x1001:NT", "2049x2049x2049:TN", "4097x4097x4097:TT"),
    *("8192x16x8192:NN", "8192x64x8192:NN", "48x8192x4096:TN", "128x8192x8192:NT"),
    *("6144x6144x64:NN", "64x64x65536:TN", "256x256x32768:NN", "768x768x16384:NT"),
]

Results = dict[str, dict[str, "Result"]]


class BenchmarkError(Exception):
    """The benchmark could not run."""


@dataclass
class Result:
    error: float
    times: list[float]

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)

    @property
    def spread(self) -> float:
        return (max(self.times) - min(self.times)) / self.seconds


class Side:
    """A worker process. It idles while another side is timed."""

    def __init__(self, name: str, command: list[str], mode: str = "fp32") -> None:
        self.name = name
        environment = {**os.environ, "CUPORT_SGEMM": mode, "NVIDIA_TF32_OVERRIDE": "0"}
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
        )

    def send(self, command: str, shape: str) -> None:
        assert self.process.stdin
        flags = (int(op == "T") for op in shape[-2:])
        print(command, *sizes(shape), *flags, file=self.process.stdin, flush=True)

    def receive(self) -> str:
        assert self.process.stdout
        line: str = self.process.stdout.readline()
        if not line:
            raise BenchmarkError(f"the {self.name} side stopped")
        return line.strip()


def sizes(shape: str) -> list[int]:
    return [int(size) for size in shape[:-3].split("x")]


def shape_argument(text: str) -> str:
    if not re.fullmatch(r"[1-9]\d*x[1-9]\d*x[1-9]\d*(:[NT][NT])?", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a shape such as 1024x512x64:NT")
    return text if ":" in text else text + ":NN"


def random_shapes(count: int) -> list[str]:
    """Sizes from 128 to 8192, evenly in the logarithm. Two shapes in three are multiples of 8."""
    draw = random.Random(11).random
    shapes = []
    for index in range(count):
        unit = 8 if index % 3 else 1
        m, n, k = (int(2 ** (7 + 6 * draw())) // unit * unit for _ in range(3))
        shapes.append(f"{m}x{n}x{k}:{('NN', 'NT', 'TN', 'TT')[index % 4]}")
    return shapes


def is_right(shape: str, error: float) -> bool:
    """FP32 errors grow with the root of k. One wrong element, TF32 or a NaN is far over this."""
    return error <= 2**-23 * (2 + math.sqrt(sizes(shape)[2]))


def measure(shape: str, sides: list[Side], rounds: int) -> dict[str, Result]:
    for side in sides:
        side.send("check", shape)
    results = {side.name: Result(float(side.receive()), []) for side in sides}
    for turn in range(rounds):
        for side in reversed(sides) if turn % 2 else sides:
            side.send("time", shape)
            results[side.name].times.append(float(side.receive()))
    return results


def print_shape(shape: str, results: dict[str, Result]) -> None:
    for name, result in results.items():
        tflops = 2e-12 * math.prod(sizes(shape)) / result.seconds
        ratio = f"{results['cublas'].seconds / result.seconds:7.3f}" if "cublas" in results else ""
        verdict = "" if is_right(shape, result.error) else "  WRONG"
        print(
            f"{shape:20} {name:9}{1e6 * result.seconds:10.1f}{tflops:8.2f}{result.spread:8.1%}"
            f"{result.error:10.2e}{ratio}{verdict}",
            flush=True,
        )


def print_summary(results: Results) -> None:
    def ratios(ours: str, theirs: str, shapes: list[str]) -> dict[str, float]:
        both = {s: results[s] for s in shapes if {ours, theirs} <= results.get(s, {}).keys()}
        return {s: each[theirs].seconds / each[ours].seconds for s, each in both.items()}

    print()
    for shape, ratio in ratios("cuport", "cublas", LARGE).items():
        print(f"cuport over cuBLAS at {shape}: {ratio:.3f}")
    if every := ratios("cuport", "cublas", list(results)):
        mean, worst = statistics.geometric_mean(every.values()), min(every, key=every.__getitem__)
        print(f"cuport over cuBLAS, geometric mean of {len(every)} shapes: {mean:.3f}")
        print(f"cuport over cuBLAS at its worst, {worst}: {every[worst]:.3f}")
    for shape, ratio in ratios("portable", "clblast", list(results)).items():
        print(f"CUPORT_SGEMM=portable over CLBlast at {shape}: {ratio:.3f}")
    for shape, ratio in ratios("split", "cublas", list(results)).items():
        errors = results[shape]["split"].error / results[shape]["cublas"].error
        print(f"CUPORT_SGEMM=split over FP32 cuBLAS at {shape}: {ratio:.3f}, error x {errors:.2f}")


def start_sides(folder: Path, stack: contextlib.ExitStack) -> list[Side]:
    ours, native = str(folder / "sgemm-worker"), folder / "sgemm-worker-cuda"
    sides = [Side("cublas", [str(native)])] if native.exists() else []
    sides += [
        Side("cuport", [ours]),
        Side("portable", [ours], "portable"),
        Side("clblast", [ours, "--clblast"]),
    ]
    if native.exists():
        sides.append(Side("split", [ours], "split"))
    devices = {}
    for side in sides:
        stack.enter_context(side.process)
        try:
            devices[side.name] = side.receive()
        except BenchmarkError:
            if side.name != "cublas":
                raise
    print("Device:", devices["cuport"])
    if devices.get("cublas") == devices["cuport"]:
        return sides
    print("NVIDIA's cuBLAS does not run on this device, so it and the split method are left out.")
    return [side for side in sides if side.name not in ("cublas", "split")]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", type=shape_argument, metavar="MxNxK[:NT]",
                        help="time every side on these, and not on the standard shapes")
    parser.add_argument("--bin", type=Path, default=Path("build/bin"), help="where the workers are")
    parser.add_argument("--rounds", type=int, default=5, choices=range(1, 100), metavar="N",
                        help="timings of each side on each shape")
    parser.add_argument("--random", type=int, default=0, metavar="N",
                        help="time N seeded random shapes, and not the standard ones")
    options = parser.parse_args()
    results: Results = {}
    with contextlib.ExitStack() as stack:
        sides = start_sides(options.bin.resolve(), stack)
        print(f"{'shape':20} {'side':9}{'us':>10}{'TFLOPS':>8}{'spread':>8}{'error':>10}  ratio")
        for shape in options.shapes or random_shapes(options.random) or SHAPES:
            everyone = options.shapes or shape in AGAINST_CLBLAST
            chosen = [side for side in sides if everyone or side.name in ("cublas", "cuport")]
            results[shape] = measure(shape, chosen, options.rounds)
            print_shape(shape, results[shape])
    if not all(is_right(s, r.error) for s, each in results.items() for r in each.values()):
        print("A result is wrong, so these times mean nothing.", file=sys.stderr)
        return 1
    print_summary(results)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (BenchmarkError, OSError) as error:
        print(f"{sys.argv[0]}: {error}", file=sys.stderr)
        sys.exit(2)
