#!/usr/bin/env python3
"""Counts the instructions that kernels execute on emulated AMD GPUs, built by cuport and as HIP.

docs/performance.md has the method and the figures. The exit status is 1 if a result is wrong or a
target is missed, and 2 if the comparison could not run.
"""

import argparse
import ctypes
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

FOLDER = Path(__file__).resolve().parent
ROOT = FOLDER.parents[1]
PROGRAMS = ["ladder", "workloads", "features"]
HIGHEST_MEAN, HIGHEST_RATIO = 1.05, 1.5
# The emulator's line for a launch, and then that of both_ways.h.
LAUNCH = re.compile(
    r"^gfx: .*: (\d+) instructions .*; (\d+) registers, (\d+) bytes of scratch\n"
    r"launched: (\w+) (?:void )?(?:\w+::)?(.*)$",
    re.MULTILINE,
)


@dataclass
class Cost:
    instructions: int = 0  # Over all launches.
    registers: int = 0
    scratch: int = 0  # Bytes for each thread: spills, and arrays that found no registers.


Costs = dict[str, dict[str, Cost]]  # By kernel, and then by "cuport" or "hip".


def run(command: list[str | Path], environment: dict[str, str] | None = None) -> str:
    """What the command wrote to standard error."""
    done = subprocess.run(
        command, env=os.environ | (environment or {}), stderr=subprocess.PIPE, text=True,
        check=False,
    )
    if done.returncode != 0:
        print(*done.stderr.splitlines()[-20:], sep="\n", file=sys.stderr)
        print(f"compare.py: {command[0]} ended with status {done.returncode}", file=sys.stderr)
        sys.exit(1 if environment and done.returncode == 1 else 2)
    return done.stderr


class Comparison:
    def __init__(self, options: argparse.Namespace, work: Path) -> None:
        self.build: Path = options.build.resolve()
        self.hip: Path = options.hip.resolve()
        self.clang: str = options.clang
        self.work = work
        self.emulator = self.build / "tests" / "amd"
        self.write_hip_headers()

    def write_hip_headers(self) -> None:
        """conda-forge has HIP's header for device code only as a string in this library."""
        library = ctypes.CDLL(str(self.hip / "lib" / "libhiprtc-builtins.so"))
        size = ctypes.c_uint.in_dll(library, "__hipRTC_header_size").value
        text = bytes((ctypes.c_char * size).in_dll(library, "__hipRTC_header"))
        (self.work / "hip_device.h").write_bytes(text)
        for name in ("cuda_fp16.h", "cuda_bf16.h"):
            (self.work / name).touch()

    def build_program(self, name: str) -> Path:
        program = self.work / name
        run([self.build / "bin" / "cuport-cc", "-std=c++17", "-O2", f"-I{ROOT}",
             FOLDER / f"{name}.cu", "-o", program, f"-L{self.emulator}", "-lamd_emulator",
             "-Xlinker", f"-rpath,{self.emulator}",
             "-Xlinker", "--wrap=cudaLaunchKernel,--wrap=__cudaRegisterFunction",
             "-Xlinker", "--wrap=__cuportRegisterInstance"])
        return program

    def build_hip(self, name: str, processor: str) -> Path:
        code = self.work / f"{name}-{processor}.hsaco"
        run([self.clang, "-x", "hip", "-std=c++17", "-O3", "-munsafe-fp-atomics", "-w",
             f"--offload-arch={processor}", "--cuda-device-only", "--no-gpu-bundle-output",
             f"--rocm-device-lib-path={self.hip}/lib/amdgcn/bitcode", "-nogpuinc",
             "-D__HIPCC_RTC__", "-DHIP_ENABLE_WARP_SYNC_BUILTINS", "-DNDEBUG",
             f"-I{self.work}", f"-I{ROOT}", "-include", FOLDER / "hip_prelude.h",
             FOLDER / f"{name}.cu", "-o", code])
        return code

    def measure(self, program: Path, processor: str) -> Costs:
        log = run(
            [program, self.build_hip(program.name, processor)],
            {
                "OCL_ICD_VENDORS": str(self.emulator / "vendors"),
                "GFX_ARCH": processor,
                "GFX_LOG": "1",
                "CUPORT_DEVICE": "0",
                "CUPORT_SPECIALIZE": "0",
                "CUPORT_CACHE_DIR": str(self.work / "cache"),
                "CUDA_MODULE_LOADING": "LAZY",
            },
        )
        launches = LAUNCH.findall(log)
        if not launches or len(launches) != log.count("launched: "):
            print("compare.py: the emulator did not count every launch", file=sys.stderr)
            sys.exit(2)
        costs: Costs = {}
        for instructions, registers, scratch, side, kernel in launches:
            cost = costs.setdefault(kernel, {}).setdefault(side, Cost())
            cost.instructions += int(instructions)
            cost.registers = max(cost.registers, int(registers))
            cost.scratch = max(cost.scratch, int(scratch))
        return costs


def report(processor: str, costs: Costs) -> bool:
    """Prints the table, and returns whether the targets are met."""
    print(f"{processor:32}{'instructions':>25}{'registers':>16}{'scratch':>16}")
    print(f"{'':32}{'cuport':>9}{'HIP':>9}{'ratio':>7}" + f"{'cuport':>10}{'HIP':>6}" * 2)
    ratios: dict[str, float] = {}
    spilled = []
    for kernel, sides in costs.items():
        ours, hip = sides["cuport"], sides.get("hip")
        if hip is None:
            print(f"{kernel:32}{ours.instructions:9}{'-':>9}{'-':>7}{ours.registers:10}{'-':>6}"
                  f"{ours.scratch:10}{'-':>6}")
            continue
        ratios[kernel] = ours.instructions / hip.instructions
        if ours.scratch and not hip.scratch:
            spilled.append(kernel)
        print(f"{kernel:32}{ours.instructions:9}{hip.instructions:9}{ratios[kernel]:7.2f}"
              f"{ours.registers:10}{hip.registers:6}{ours.scratch:10}{hip.scratch:6}")

    worst = max(ratios, key=ratios.__getitem__)
    mean = geometric_mean(ratios.values())
    # So that a few large gains cannot hide losses.
    mean_of_losses = geometric_mean(max(ratio, 1) for ratio in ratios.values())
    print(f"{processor}: over {len(ratios)} kernels, the geometric mean is {mean:.3f}, or "
          f"{mean_of_losses:.3f} if no gain counts; the worst is {ratios[worst]:.2f}, for {worst}")
    print(f"{processor}: spills where HIP has none: {', '.join(spilled) or 'none'}\n")
    return mean <= HIGHEST_MEAN and ratios[worst] <= HIGHEST_RATIO and not spilled


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder, with the emulator in it")
    parser.add_argument("--programs", nargs="+", choices=PROGRAMS, default=PROGRAMS)
    parser.add_argument("--processors", nargs="+", default=["gfx90a", "gfx1100"])
    parser.add_argument("--hip", type=Path, default=ROOT / ".cache" / "hip",
                        help="where conda-forge's hip-runtime-amd and rocm-device-libs are")
    parser.add_argument("--clang", default="clang-19", help="the compiler for HIP")
    options = parser.parse_args()
    for needed in (options.hip / "lib" / "libhiprtc-builtins.so",
                   options.build / "tests" / "amd" / "libamd_emulator.so"):
        if not needed.exists():
            parser.error(f"{needed} is missing; run scripts/install-amd-compiler and scripts/build")
    return options


def main() -> None:
    options = parse_options()
    met = True
    with tempfile.TemporaryDirectory() as work:
        comparison = Comparison(options, Path(work))
        programs = [comparison.build_program(name) for name in options.programs]
        for processor in options.processors:
            costs: Costs = {}
            for program in programs:
                costs |= comparison.measure(program, processor)
            met &= report(processor, costs)
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
