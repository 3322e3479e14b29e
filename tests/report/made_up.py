"""Made-up results, and a test case that runs `cuport report` on them."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

CUPORT = str(Path(sys.argv.pop(1)) / "cuport")
MARKUP = '</script><img src=x onerror="window.ran=1"><!-- {{chart}} &amp; __proto__'


def timing(median: float) -> dict[str, float]:
    return {"median": median, "least": median, "most": median, "spread": 0.01, "count": 9}


def row(variant: str, side: str, size: int, gflops: float, **more: Any) -> dict[str, Any]:
    seconds = 2 * size**3 / gflops / 1e9
    return {
        "workload": "sgemm",
        "variant": variant,
        "side": side,
        "status": "ok",
        "role": "baseline" if side == "cpu" else "kernel",
        "problem": {"size": str(size)},
        "work": {
            "size": size,
            "operations": 2 * size**3,
            "bytes": 12 * size**2,
            "arithmetic": "float",
            "unit": "GFLOPS",
        },
        "time": timing(seconds),
        "with_transfers": timing(2 * seconds),
        **more,
    }


def results(speed: float = 1, **more: Any) -> dict[str, Any]:
    """OpenCL has 0.8 of CUDA's speed."""
    card = {"name": "Made-up GPU", "kind": "gpu", "pci": "0000:3b:00.0"}
    roof = {"float_operations": 1e12, "bytes": 1e11}
    sides = [
        {"id": api, "api": api, "device": dict(card), "roofline": roof}
        for api in ("cuda", "opencl")
    ]
    rows = []
    for size in (100, 1000):
        for variant, rate in (("naive", size / 10), ("tiled", size / 2)):
            rows += [row(variant, "cuda", size, rate * speed)]
            rows += [row(variant, "opencl", size, 0.8 * rate * speed)]
        rows.append(row("threaded", "cpu", size, 60))
    return {
        "format": "cuport-bench",
        "version": 1,
        "host": "node",
        "source_hash": "abc",
        "sides": [*sides, {"id": "cpu", "api": "cpu"}],
        "measurements": rows,
        **more,
    }


def fleet(*speeds: float) -> dict[str, Any]:
    return {
        f"r{rank}": results(speed, rank=rank, ranks=len(speeds), host=f"node{rank}")
        for rank, speed in enumerate(speeds)
    }


def program(
    name: str, seconds: float, size: int = 1, side: str = "opencl", **more: Any
) -> list[dict[str, Any]]:
    """The rows of a program with one kernel. Its whole run takes a second longer."""
    common: dict[str, Any]
    common = {"workload": name, "side": side, "status": "ok", "problem": {"size": str(size)}}
    kernel = {**common, "time": timing(seconds), "launches": 10, **more}
    return [
        {**kernel, "role": "kernel", "variant": f"{name}_kernel"},
        {**kernel, "role": "program", "variant": "all kernels"},
        {**common, "role": "program", "variant": "whole run", "time": timing(seconds + 1)},
    ]


def machine(device: str, *programs: list[dict[str, Any]], **more: Any) -> dict[str, Any]:
    """What `cuport bench` writes for one program, or much the same for several."""
    rows = [each for own in programs for each in own]
    card = {"name": device, "kind": "gpu", "pci": "0000:3b:00.0"}
    apis = sorted({each["side"] for each in rows})
    return {
        "format": "cuport-bench",
        "version": 1,
        "host": f"host of {device}",
        "started": "2026-01-01T00:00:00Z",
        "sides": [{"id": api, "api": api, "device": dict(card)} for api in apis],
        "measurements": rows,
        **more,
    }


def suite(device: str, times: dict[str, float], **more: Any) -> dict[str, Any]:
    entry: dict[str, Any]
    entry = {"problem": {"size": "1"}, "built": True, "verification": "matched", "timed": True}
    entries = [{**entry, "name": name, "source_hash": f"of {name}"} for name in times]
    programs = [program(name, seconds) for name, seconds in times.items()]
    return machine(device, *programs, programs=entries, **more)


def verified(device: str, name: str, status: str) -> dict[str, Any]:
    kernel = {"name": f"{name}_kernel", "file": "main.cu", "status": status, "launches": 1}
    return {
        "format": "cuport-verify",
        "version": 1,
        "result": "ok" if status == "match" else "differs",
        "device": device,
        "kernels": [kernel],
    }


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def report(self, files: dict[str, Any], *words: str, status: int = 0) -> str:
        """Returns the warnings, and keeps the verdict in `output`."""
        for name, content in files.items():
            (self.folder / f"{name}.json").write_text(json.dumps(content))
        command = [CUPORT, "report", *(f"{name}.json" for name in files), *words]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        self.output = done.stdout
        return done.stderr
