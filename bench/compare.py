#!/usr/bin/env python3
"""Times programs built by cuport-cc beside the same sources built by nvcc.

Every program checks its own results, and a wrong one ends the comparison. Building and running are
separate steps, so the machine with the GPU needs neither compiler.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = {
    "ladder": ROOT / "kernels_cuda/ladder.cu",
    "features": ROOT / "bench/microbenchmarks/features.cu",
    "runtime": ROOT / "bench/microbenchmarks/runtime.cu",
}
FORMS_SOURCE = ROOT / "bench/microbenchmarks/forms.cu"
FULL_SIZES = {"ladder": "4096", "features": "4096", "runtime": "256", "forms": "16384"}
SMALL_SIZES = {"ladder": "96", "features": "48", "runtime": "1", "forms": "8"}
FLAGS = ["-std=c++17", "-O2"]


class Failure(Exception):
    """A program could not be built or run, or its results were wrong."""

    def __init__(self, message: str, status: int = 2) -> None:
        super().__init__(message)
        self.status = status


@dataclass
class Contender:
    """One build of a program, and the milliseconds that each of its workloads took each time."""

    program: Path
    environment: dict[str, str] = field(default_factory=dict)
    device: str = ""
    times: dict[str, list[float]] = field(default_factory=dict)

    def run(self, size: str) -> None:
        done = subprocess.run(
            [self.program.absolute(), size],
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
        if done.returncode != 0 or not done.stdout.endswith("PASS\n"):
            raise Failure(f"{self.program} failed:\n{done.stdout}", 1 if done.returncode == 1 else 2)
        self.device = done.stdout.partition("\n")[0].removeprefix("device: ")
        for name, milliseconds in re.findall(r"^(\S+) +([0-9.]+) ms", done.stdout, re.MULTILINE):
            self.times.setdefault(name, []).append(float(milliseconds))

    def median(self, workload: str) -> float:
        return statistics.median(self.times[workload])


def take_turns(contenders: list[Contender], program: str, options: argparse.Namespace) -> None:
    """The order changes each round, so that none always finds the device warm."""
    size = (SMALL_SIZES if options.small else FULL_SIZES)[program]
    for turn in range(options.rounds):
        for contender in reversed(contenders) if turn % 2 else contenders:
            contender.run(size)
    devices = {contender.device for contender in contenders}
    if len(devices) > 1:
        raise Failure(f"the programs ran on {sorted(devices)}; pick one with CUPORT_DEVICE")
    specialized = ", CUPORT_SPECIALIZE=1" if os.environ.get("CUPORT_SPECIALIZE") == "1" else ""
    print(f"\n{program} {size} on {devices.pop()}{specialized}; medians of {options.rounds} rounds")


def compile_program(command: list[str], source: Path, output: Path) -> tuple[float, float]:
    """Returns the seconds that it took, and the MiB that its largest process held."""
    start = time.perf_counter()
    process = subprocess.Popen([*command, *FLAGS, str(source), "-o", str(output)])
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise Failure(f"{command[0]} could not build {source}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def compilers(options: argparse.Namespace) -> dict[str, list[str]]:
    return {"nvcc": [options.nvcc, f"-arch={options.arch}"], "cuport": [options.cuport_cc]}


def build(options: argparse.Namespace) -> None:
    options.folder.mkdir(parents=True, exist_ok=True)
    for program, source in SOURCES.items():
        for side, command in compilers(options).items():
            compile_program(command, source, options.folder / f"{program}-{side}")


def run(options: argparse.Namespace) -> None:
    for program in [options.only] if options.only else SOURCES:
        nvcc = Contender(options.folder / f"{program}-nvcc")
        cuport = Contender(options.folder / f"{program}-cuport")
        take_turns([nvcc, cuport], program, options)
        speeds = {name: nvcc.median(name) / cuport.median(name) for name in nvcc.times}
        print(f"{'':20}{'nvcc ms':>12}{'cuport ms':>12}{'speed':>8}{'cost':>8}")
        for name, speed in speeds.items():
            times = f"{nvcc.median(name):12.5f}{cuport.median(name):12.5f}"
            print(f"{name:20}{times}{speed:8.3f}{1 / speed:8.3f}")
        if program != "runtime":
            print(f"{'geometric mean':44}{statistics.geometric_mean(speeds.values()):8.3f}")
        sys.stdout.flush()


def compile_time(options: argparse.Namespace) -> None:
    samples: dict[str, list[tuple[float, float]]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(options.rounds):
            for side, command in compilers(options).items():
                sample = compile_program(command, SOURCES["ladder"], Path(folder) / side)
                samples.setdefault(side, []).append(sample)
    seconds = {side: statistics.median(s for s, _ in each) for side, each in samples.items()}
    print(f"compiling and linking the ladder; medians of {options.rounds} rounds")
    for side, each in samples.items():
        print(f"{side:8}{seconds[side]:7.2f} s{max(m for _, m in each):7.0f} MiB")
    print(f"cuport-cc takes {seconds['cuport'] / seconds['nvcc']:.2f} of nvcc's time")


def forms(options: argparse.Namespace) -> None:
    contenders: dict[str, Contender] = {}
    with tempfile.TemporaryDirectory() as folder:
        for lowering in ("as-written", "active-flag", "resumable"):
            program = Path(folder) / lowering
            command = [options.cuport_cc, "--cuport-lowering", lowering]
            compile_program(command, FORMS_SOURCE, program)
            contenders.setdefault("default", Contender(program))
            if lowering != "as-written":
                contenders[lowering] = Contender(program, {"CUPORT_FORM": "portable"})
        take_turns(list(contenders.values()), "forms", options)
    default = contenders["default"]
    print(f"{'':24}{'ms':>10}{'cost':>8}")
    for name in default.times:
        for form, contender in contenders.items():
            milliseconds = contender.median(name)
            print(f"{name:10}{form:14}{milliseconds:10.3f}{milliseconds / default.median(name):8.2f}")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, action: Callable[[argparse.Namespace], None], summary: str) -> None:
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(action=action)
        if action in (build, run):
            command.add_argument("folder", type=Path, help="holds the programs")
        if action is not run:
            command.add_argument("--cuport-cc", default=str(ROOT / "build/bin/cuport-cc"))
        if action in (build, compile_time):
            command.add_argument("--nvcc", default="nvcc")
            command.add_argument("--arch", required=True, help="nvcc's -arch, such as sm_90")
        if action is not build:
            command.add_argument("--rounds", type=positive, default=3)
        if action in (run, forms):
            command.add_argument("--small", action="store_true", help="tiny sizes, for a trial")
        if action is run:
            command.add_argument("--only", choices=list(SOURCES))

    add("build", build, "build each benchmark with both compilers")
    add("run", run, "run what was built, in turns, and print the ratios")
    add("compile", compile_time, "compare the compilers' own time and memory")
    add("forms", forms, "time the fallback forms beside the default; needs no nvcc")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    try:
        options.action(options)
    except (Failure, OSError) as error:
        print(f"compare.py: {error}", file=sys.stderr)
        return error.status if isinstance(error, Failure) else 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
