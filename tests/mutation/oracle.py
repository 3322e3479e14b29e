"""Says whether a mutant changes what a program does, with no help from `cuport verify`.

The ported program runs with and without the mutant. What counts is its exit status, which holds its
own check, what it prints, and its memory after each launch (see dump_launches.cpp).
"""

import math
import os
import re
import struct
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

# The bits of a type, and how far rounding may move a value: by a share of itself, or in a sum that
# cancels by a share of the largest beside it.
REALS = {"f": (4, 1e-4, 5e-7), "d": (8, 1e-11, 1e-15), "e": (2, 2e-3, 0.0)}
NUMBER = re.compile(r"(-?\d+\.\d+(?:e[-+]\d+)?|0x[0-9a-f]+)")


class Change(IntEnum):
    NONE = 0
    ROUNDING = 1
    REAL = 2


@dataclass
class Run:
    status: int | None  # None if it did not end.
    output: str
    dump: Path

    def records(self) -> dict[tuple[int, int], bytes]:
        """By launch and allocation."""
        data, at, found = self.dump.read_bytes() if self.dump.exists() else b"", 0, {}
        while at + 24 <= len(data):
            launch, allocation, size = struct.unpack_from("3Q", data, at)
            found[launch, allocation] = data[at + 24 : at + 24 + size]
            at += 24 + size
        return found


def run_program(program: Path, settings: dict[str, str], dump: Path, seconds: float) -> Run:
    if "MUTATION_DUMP" in settings:
        settings = settings | {"MUTATION_DUMP": str(dump)}
    dump.unlink(missing_ok=True)
    try:
        done = subprocess.run(
            [program], env=os.environ | settings, stdin=subprocess.DEVNULL, capture_output=True,
            timeout=seconds, check=False, cwd=program.parent,
        )  # fmt: skip
    except subprocess.TimeoutExpired:
        return Run(None, "", dump)
    return Run(done.returncode, done.stdout.decode(errors="replace"), dump)


def states(*runs: Run) -> Iterator[list[bytes]]:
    """What each run had in one allocation, whenever any of them changed it."""
    records = [run.records() for run in runs]
    latest: dict[int, list[bytes]] = {}
    for key in sorted(set().union(*records)):
        size = max(len(each.get(key, b"")) for each in records)
        earlier = latest.get(key[1], [bytes(size)] * len(runs))
        latest[key[1]] = [each.get(key, old) for each, old in zip(records, earlier)]
        yield latest[key[1]]


def differing_bytes(one: bytes, other: bytes) -> Iterator[int]:
    for start in range(0, len(one), 256):
        if one[start : start + 256] != other[start : start + 256]:
            yield from (at for at in range(start, min(start + 256, len(one))) if one[at] != other[at])


def memory_change(mutated: bytes, usual: bytes, repeats: list[bytes], reals: str) -> Change:
    if mutated == usual:
        return Change.NONE
    if any(len(each) != len(usual) for each in [mutated, *repeats]):
        return Change.REAL
    # Clocks, and addresses of what is not an allocation, differ without any mutant.
    noise = {at // 4 for repeat in repeats for at in differing_bytes(usual, repeat)}
    largest: dict[str, float] = {}

    def is_rounding(at: int, code: str) -> bool:
        size, share, share_of_largest = REALS[code]
        if at - at % size + size > len(usual):
            return False
        old, new = (float(struct.unpack_from(code, each, at - at % size)[0]) for each in (usual, mutated))
        if old == new or (math.isnan(old) and math.isnan(new)):
            return old == 0 or struct.pack(code, old) != b"\xff" * size
        # Small integers read as subnormal numbers.
        if not (2.0 ** {2: -14, 4: -126, 8: -1022}[size] <= max(abs(old), abs(new)) < math.inf):
            return False
        if code not in largest:
            values = struct.unpack_from(f"{len(usual) // size}{code}", usual)
            largest[code] = max((abs(value) for value in values if math.isfinite(value)), default=0)
        return abs(old - new) <= share * abs(old) + min(share_of_largest * largest[code], 0.1 * abs(old))

    change = Change.NONE
    for at in differing_bytes(usual, mutated):
        if at // 4 not in noise:
            if not any(is_rounding(at, code) for code in reals):
                return Change.REAL
            change = Change.ROUNDING
    return change


def output_change(mutated: str, usual: str) -> Change:
    old, new = (NUMBER.split("\n".join(sorted(text.splitlines()))) for text in (usual, mutated))
    if old[::2] != new[::2]:
        return Change.REAL
    pairs = [(a, b) for a, b in zip(old[1::2], new[1::2]) if a != b]
    if any("x" in a + b or not math.isclose(float(a), float(b), rel_tol=1e-4) for a, b in pairs):
        return Change.REAL
    return Change.ROUNDING if pairs else Change.NONE


class Oracle:
    """Raises LookupError if the program does not pass as it is."""

    def __init__(self, program: Path) -> None:
        self.program = program
        # On one thread, PoCL gives atomics one order. Some programs need more, or cannot be waited for.
        one_thread = {"POCL_MAX_PTHREAD_COUNT": "1", "POCL_CPU_MAX_CU_COUNT": "1"}
        dumps = {"MUTATION_DUMP": ""}
        if run_program(program, {}, program.parent / "usual", 120).status != 0:
            raise LookupError("it does not pass on this device")
        choices: list[dict[str, str]] = [one_thread | dumps, dumps, {}]
        for settings in choices:
            self.settings = settings
            self.runs = [run_program(program, self.settings, program.parent / "usual", 20)]
            if self.runs[0].status == 0:
                break
        start = time.monotonic()
        self.runs += [run_program(program, self.settings, program.parent / f"again{i}", 60) for i in (1, 2)]
        self.seconds = 3 * (time.monotonic() - start)

    def change(self, mutant: Path, seconds: float) -> Change:
        """`seconds` is for the mutant, beyond the time that the rest of the program needs."""
        settings = self.settings | {"CUPORT_KERNELS": str(mutant)}
        mutated = run_program(self.program, settings, mutant.with_suffix(".dump"), self.seconds + seconds)
        try:
            if mutated.status != 0:
                return Change.REAL
            text = mutant.read_text()
            reals = "".join(code for code, name in zip("fde", ("float", "double", "half")) if name in text)
            is_steady = len({"".join(sorted(run.output.splitlines())) for run in self.runs}) == 1
            change = output_change(mutated.output, self.runs[0].output) if is_steady else Change.NONE
            for got, usual, *repeats in states(mutated, *self.runs):
                if change != Change.REAL:
                    change = max(change, memory_change(got, usual, repeats, reals))
            return change
        finally:
            mutated.dump.unlink(missing_ok=True)
