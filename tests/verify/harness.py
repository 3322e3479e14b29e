"""Runs `cuport verify` for the tests, on programs and recordings that are made once."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

SOURCES = Path(__file__).parent
BIN = Path(os.environ["BIN"])
WORK = Path(os.environ["WORK"])
CUPORT = str(BIN / "cuport")
REWRITE = os.environ["REWRITE"]

Json = dict[str, Any]
Finished = subprocess.CompletedProcess[str]


def run(*words: str | Path, **options: Any) -> Finished:
    return subprocess.run(words, capture_output=True, text=True, check=False, **options)


def succeed(*words: str | Path) -> None:
    done = run(*words)
    if done.returncode != 0:
        raise RuntimeError(f"{words} exited with {done.returncode}:\n{done.stdout}{done.stderr}")


def prepare() -> None:
    """Each program is built, translated and recorded, and its recording made to look like CUDA's."""
    WORK.mkdir(exist_ok=True)
    for name in ("faults", "order", "harmless", "races"):
        source, program = SOURCES / f"{name}.cu", WORK / name
        succeed(BIN / "cuport-cc", "--cuport-reference", source, "-lcublas", "-o", program)
        succeed(CUPORT, "translate", source, "-o", f"{program}.cl")
        succeed(CUPORT, "verify", program, "--record", f"{program}.cpu", "--no-replay")
        succeed(REWRITE, f"{program}.cpu", f"{program}.cuda", "cuda")


class VerifyTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def edit(self, program: str, *changes: tuple[str, str]) -> Path:
        """The program's translation, with the first of each text replaced."""
        text = (WORK / f"{program}.cl").read_text()
        for old, new in changes:
            self.assertIn(old, text)
            text = text.replace(old, new, 1)
        path = self.folder / "edited.cl"
        path.write_text(text)
        return path

    def mistranslated(self, recording: str, edited: Path) -> Path:
        """The recording, with the edit as its own translation."""
        path = self.folder / recording
        succeed(REWRITE, WORK / recording, path, edited)
        return path

    def verify(self, status: int, *words: str | Path, **options: Any) -> Finished:
        done = run(CUPORT, "verify", *words, **options)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def kernels(self, status: int, *words: str | Path) -> dict[str, Json]:
        """The report of each kernel, by its name."""
        report = json.loads(self.verify(status, "--json", *words).stdout)
        self.assertEqual(report["exit_status"], status)
        return {kernel["name"]: kernel for kernel in report["kernels"]}

    def assert_statuses(self, kernels: dict[str, Json], usual: str, **others: str) -> None:
        self.assertLessEqual(others.keys(), kernels.keys())
        found = {name: kernel["status"] for name, kernel in kernels.items()}
        wanted = {name: others.get(name, usual) for name in kernels}
        self.assertEqual(found, wanted, json.dumps(kernels, indent=1))
