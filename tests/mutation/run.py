#!/usr/bin/env python3
"""The mutation test of `cuport verify`: plants faults in the translations of the cases, and counts
how many of those that change what a program does are caught. docs/contributing/testing.md
describes it."""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mutants import Fault, Function, Translation
from oracle import Change, Oracle

HERE = Path(__file__).resolve().parent
WRAPPED = ("cudaLaunchKernel", "cudaMalloc", "cudaMallocManaged", "cudaFree")
OUTCOMES = ("did not build", "equivalent", "within rounding", "caught", "escaped")


def run(*words: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        words, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", check=False
    )


def require(why_not: str, *words: str | Path) -> None:
    if (done := run(*words)).returncode != 0:
        errors = [line for line in (done.stdout + done.stderr).splitlines() if "error" in line]
        raise LookupError(": ".join([why_not, *errors[:1]]))


@dataclass(frozen=True)
class Subject:
    """A kernel that `cuport verify` accepts as it is."""

    filters: tuple[str, ...]
    seconds: float  # After which a mutant of it counts as hung.


class Case:
    """A program, which is built and recorded when it is first wanted."""

    def __init__(self, source: Path, tools: Path, work: Path) -> None:
        self.source, self.tools = source, tools
        self.name = f"{source.parent.name}/{source.stem}"
        self.folder = work / self.name
        self.lock = threading.Lock()
        self.is_ready, self.obstacle = False, ""
        self.subjects: dict[str, Subject | None] = {}

    def prepare(self) -> bool:
        with self.lock:
            try:
                if not self.is_ready and not self.obstacle:
                    self.build()
                    self.is_ready = True
            except LookupError as error:
                self.obstacle = str(error)
        return self.is_ready

    def build(self) -> None:
        text = self.source.read_text(errors="replace")
        if re.search(r"^// (verify: [12]|no reference:)", text, re.MULTILINE):
            raise LookupError("it is marked as one that verify does not accept")
        flags = " ".join(re.findall(r"^// flags:(.*)", text, re.MULTILINE)[:1]).split()
        flags += ["-lcublas"] if "cublas" in text else []
        flags += [word for name in WRAPPED for word in ("-Xlinker", f"--wrap={name}")]
        self.folder.mkdir(parents=True)
        program = self.folder / "program"
        require("it does not build", self.tools / "cuport-cc", "-O2", self.source, self.folder.parents[1] / "dump.o",
                *flags, "--cuport-reference", "-keep", "-keep-dir", self.folder, "-o", program)  # fmt: skip
        translated = self.folder / f"{self.source.stem}.cl"
        self.translation = Translation(translated.read_text() if translated.exists() else "")
        if not self.translation.kernels:
            raise LookupError("it has no kernel")
        require("it cannot be recorded", self.tools / "cuport", "verify", "--quiet", "--reference", "cpu", program,
                "--record", self.folder / "recording", "--no-replay")  # fmt: skip
        self.oracle = Oracle(program)

    def verify(self, edits: Path, *words: str) -> tuple[int, list[dict[str, Any]]]:
        """The exit status, and the reports of the edited kernels."""
        done = run(self.tools / "cuport", "verify", "--quiet", "--json", "--replay", self.folder / "recording",
                   "--kernels", edits, *words)  # fmt: skip
        if done.returncode not in (0, 1, 2):
            raise RuntimeError(f"cuport verify ended with {done.returncode} on {edits}:\n{done.stderr}")
        kernels = json.loads(done.stdout)["kernels"] if done.stdout else []
        return done.returncode, [kernel for kernel in kernels if kernel["edited"]]

    def subject(self, kernel: Function) -> Subject | None:
        with self.lock:
            if kernel.name not in self.subjects:
                edits = self.folder / f"kernel-{kernel.name}.cl"
                edits.write_text(self.translation.alone(kernel))
                # A filter that fits nothing gives the kernel's symbol, and runs nothing.
                reports = self.verify(edits, "--only=?/")[1]
                filters = tuple(f"--only={each['symbol']}" for each in reports if each["launches"])
                start = time.monotonic()
                is_accepted = filters and self.verify(edits, *filters)[0] == 0
                seconds = 5 + 3 * (time.monotonic() - start)
                self.subjects[kernel.name] = Subject(filters, seconds) if is_accepted else None
            return self.subjects[kernel.name]


@dataclass(frozen=True)
class Mutant:
    number: int
    case: Case
    kernel: Function
    subject: Subject
    fault: Fault

    def outcome(self, keep: Path | None) -> tuple[str, bool]:
        """Its outcome, and whether `cuport verify` raised an alarm."""
        edits = self.case.folder / f"mutant-{self.number}.cl"
        edits.write_text(self.case.translation.alone(self.kernel, self.fault))
        status, reports = self.case.verify(edits, *self.subject.filters, f"--timeout={self.subject.seconds}")
        if not reports or any("cannot launch it" in (each.get("obstacle") or "") for each in reports):
            return "did not build", False
        change = self.case.oracle.change(edits, self.subject.seconds)
        outcome = ("equivalent", "within rounding", "caught" if status else "escaped")[change]
        if keep and (change == Change.REAL) != (status != 0):
            shutil.copy(edits, keep / f"{self.case.source.stem}-{self.number}.cl")
        return outcome, status != 0

    def __str__(self) -> str:
        line = self.case.translation.describe(self.fault)
        return f"mutant {self.number}, {self.case.name}, {self.kernel.name}: {line}"


def draw(cases: list[Case], seed: int, number: int) -> Mutant:
    """It depends on the seed and its number alone, however many jobs there are."""
    chance = random.Random(f"{seed}/{number}")
    for attempt in range(1000):
        case = chance.choice(cases) if attempt else cases[number % len(cases)]
        if not case.prepare():
            continue
        kernel = chance.choice(case.translation.kernels)
        if (subject := case.subject(kernel)) and (fault := case.translation.pick(kernel, chance)):
            return Mutant(number, case, kernel, subject, fault)
    sys.exit("no case can be used:\n" + "\n".join(f"{case.name}: {case.obstacle}" for case in cases))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", type=Path, help="the folder of cuport and cuport-cc")
    parser.add_argument("sources", type=Path, nargs="*", help="the programs; by default, all cases")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200, help="the number of mutants")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--seconds", type=float, help="start no mutant after so long")
    parser.add_argument("--goal", type=float, default=99, help="the percentage that must be caught")
    parser.add_argument("--keep", type=Path, help="a folder for mutants on which verify and the oracle disagree")
    return parser.parse_intermixed_args()


def summarize(cases: list[Case], results: list[tuple[str, bool]], goal: float) -> int:
    for case in sorted(cases, key=lambda each: each.name):
        if case.obstacle:
            print(f"left out: {case.name}: {case.obstacle}")
    counts = Counter(outcome for outcome, _ in results)
    print(f"{'mutants':16}{len(results):6}, in {sum(case.is_ready for case in cases)} programs")
    for outcome in OUTCOMES:
        alarms = results.count((outcome, True)) if outcome != "caught" else 0
        print(f"{outcome:16}{counts[outcome]:6}" + (f", of which verify rejects {alarms}" if alarms else ""))
    share = 100 * counts["caught"] / max(counts["caught"] + counts["escaped"], 1)
    print(f"{share:.2f}% of those that change the program are caught, and the goal is {goal:g}%")
    return 0 if share >= goal else 1


def main() -> int:
    options = parse_options()
    tools = options.bin.resolve()
    sources = [path.resolve() for path in options.sources] or sorted(HERE.parent.glob("cases/*/*.cu"))
    random.Random(options.seed).shuffle(sources)
    if missing := [str(source) for source in sources if not source.is_file()]:
        sys.exit(f"there is no {missing[0]}")
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    start = time.monotonic()

    def try_mutant(number: int) -> tuple[str, bool] | None:
        if options.seconds and time.monotonic() - start > options.seconds:
            return None
        mutant = draw(cases, options.seed, number)
        outcome, is_rejected = mutant.outcome(options.keep)
        if outcome == "escaped" or (is_rejected and outcome != "caught"):
            print(f"{outcome}{', but rejected' if is_rejected else ''}: {mutant}", flush=True)
        return outcome, is_rejected

    with tempfile.TemporaryDirectory(prefix="cuport-mutation-") as folder:
        work = Path(folder)
        os.environ["XDG_CACHE_HOME"] = str(work / "cache")  # No mutant is worth keeping.
        # A mutant that spins would take every core from the other jobs.
        for name in ("POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"):
            os.environ.setdefault(name, "2")
        source = HERE / "dump_launches.cpp"
        subprocess.run([tools / "cuport-cc", "-O2", "-std=c++17", "-c", source, "-o", work / "dump.o"], check=True)
        cases = [Case(source, tools, work) for source in sources]
        with ThreadPoolExecutor(options.jobs) as pool:
            results = [result for result in pool.map(try_mutant, range(options.count)) if result]
    return summarize(cases, results, options.goal)


if __name__ == "__main__":
    sys.exit(main())
