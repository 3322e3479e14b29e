"""Tests of `cuport bench` on a user's program and under mpirun: program_test.py BIN CLASS."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

BIN = Path(sys.argv.pop(1))
SOURCE = str(Path(__file__).with_name("program.cu").resolve())
MOCKS = BIN.parent / "tests/report/mocks"
# On a machine with a GPU, too, these tests are of the OpenCL side alone.
ALONE = ["--sides", "opencl"]


class Case(unittest.TestCase):
    folder: Path
    results: Any

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))

    @classmethod
    def call(cls, *words: Any, status: int = 0, given: str = "3", **variables: str) -> str:
        done = subprocess.run(
            words,
            cwd=cls.folder,
            env={**os.environ, **variables},
            input=given,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert done.returncode == status, f"status {done.returncode}:\n{done.stdout}"
        return done.stdout

    def bench(self, *words: Any, **more: Any) -> dict[str, Any]:
        """The measurements, by "variant/side"."""
        self.text = self.call(
            BIN / "cuport", "bench", "--quick", "--json", "r.json", *words, **more
        )
        self.results = json.loads((self.folder / "r.json").read_text())
        return {f"{row['variant']}/{row['side']}": row for row in self.results["measurements"]}


class Program(Case):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.call(BIN / "cuport-cc", SOURCE, "-lcublas", "-o", "ported")

    def test_times_each_kernel_and_routine(self) -> None:
        rows = self.bench(SOURCE, "-DX=1", *ALONE, "--", "blas", given="5")
        counts = {name: (row["launches"], row["time"]["count"]) for name, row in rows.items()}
        self.assertEqual(
            counts,
            {
                "fill/opencl": (1, 3),
                "scale<2>/opencl": (5, 3),
                "cublasDgemm/opencl": (1, 3),
                "all kernels/opencl": (7, 3),
            },
        )
        self.assertEqual([row for row in rows.values() if "labels" in row], [])
        whole = rows["all kernels/opencl"]
        self.assertEqual(
            (whole["workload"], whole["problem"]), ("program.cu", {"arguments": "blas"})
        )
        self.assertGreater(whole["with_transfers"]["median"], whole["time"]["median"])
        self.assertGreater(whole["build_seconds"], 0)
        self.assertEqual(self.results["sides"][0]["flags"], "-DX=1")

    def test_a_wrong_kernel_gets_no_figure(self) -> None:
        self.call(BIN / "cuport", "translate", SOURCE, "-o", "edited.cl")
        edited = self.folder / "edited.cl"
        edited.write_text(edited.read_text().replace("*=", "+="))
        rows = self.bench(SOURCE, *ALONE, status=1, CUPORT_KERNELS=str(edited))
        self.assertEqual(rows["scale<2>/opencl"]["status"], "wrong")
        self.assertEqual([name for name, row in rows.items() if "time" in row], ["fill/opencl"])
        self.assertIn("WRONG", self.text)

    def test_a_kernel_that_a_race_decides_gets_no_figure(self) -> None:
        (self.folder / "racy.cu").write_text("""
            __global__ void mirror(int* out) {
              __shared__ int tile[128];
              tile[threadIdx.x] = threadIdx.x + 1;
              out[threadIdx.x] = tile[127 - threadIdx.x];
            }
            int main() {
              int* out;
              cudaMalloc(&out, 512);
              mirror<<<1, 128>>>(out);
              return cudaDeviceSynchronize();
            }
        """)
        rows = self.bench("racy.cu", *ALONE, status=1)
        self.assertEqual(rows["mirror/opencl"]["status"], "wrong")
        self.assertEqual([name for name, row in rows.items() if "time" in row], [])
        self.assertIn("race", self.text)

    def test_says_what_was_not_checked(self) -> None:
        rows = self.bench("ported", "--sides", "opencl,opencl")
        self.assertIn("unchecked: there is no original", self.text)
        self.assertIn("to_reference", rows["fill/opencl-2"]["derived"])

    def test_a_failing_program_gets_no_figures(self) -> None:
        rows = self.bench("./ported", *ALONE, "--", "abruptly", status=2)
        self.assertEqual([row["status"] for row in rows.values()], ["failed"])
        self.assertIn("its times were lost", self.text)
        text = self.call(BIN / "cuport", "bench", "./ported", given="", status=2)
        self.assertRegex(text, "expected a count\n.*launched no kernel, and exited with status 3")
        text = self.call(BIN / "cuport", "bench", "./ported", "--duration", "1", status=2)
        self.assertIn("--duration is for the built-in workloads", text)
        text = self.call(BIN / "cuport", "bench", "./ported", "--json", "ported", status=2)
        self.assertIn("'ported' is an input", text)

    @unittest.skipUnless((MOCKS / "libcuda.so.1").exists(), "no CUDA Toolkit")
    def test_pairs_kernels_with_those_of_cuda(self) -> None:
        mock = {
            "LD_LIBRARY_PATH": str(MOCKS),
            "CUPORT_CUPTI_LIBRARY": str(MOCKS / "libcuda.so.1"),
            "CUPORT_DEVICE": "portable",
        }
        words = ["./ported", MOCKS / "mock_original", "--no-check", "--", "blas"]
        rows = self.bench(*words, **mock)
        times = {name: round(row["time"]["median"] * 1e6) for name, row in rows.items()}
        self.assertEqual(
            {name: time for name, time in times.items() if name.endswith("/cuda")},
            {
                "fill/cuda": 1000,
                "scale<2>/cuda": 6000,
                "cublasDgemm/cuda": 500,
                "all kernels/cuda": 7500,
            },
        )
        self.assertAlmostEqual(rows["all kernels/cuda"]["with_transfers"]["median"], 0.01)
        ported = [row for row in rows.values() if row["side"] == "opencl"]
        self.assertEqual(["to_reference" in row["derived"] for row in ported], [True] * 4)
        self.assertIn("launch shapes differ", rows["fill/opencl"]["labels"])
        self.assertNotIn("launch shapes differ", rows["scale<2>/opencl"]["labels"])
        self.assertGreater(rows["fill/opencl"]["time"]["overhead"], 0)
        self.assertNotIn("overhead", rows["fill/cuda"]["time"])
        cuda, opencl = self.results["sides"]
        self.assertEqual(
            [cuda["device"][key] for key in ("name", "pci")], ["Mock GPU", "0000:3b:00.0"]
        )
        self.assertIn("not the device that cuda ran on", opencl["labels"])

        rows = self.bench(*words, given="4", **mock)
        compared = {name for name, row in rows.items() if "to_reference" in row["derived"]}
        self.assertEqual(compared, {"fill/opencl", "cublasDgemm/opencl"})
        self.assertIn("launch counts differ", self.text)

        rows = self.bench(*words, status=2, MOCK_REFUSES="1", **mock)
        self.assertEqual(rows["all kernels/cuda"]["message"], "CUPTI gave a mock error")

    def test_an_interrupt_keeps_the_runs_so_far(self) -> None:
        # The program interrupts cuport in its third timed run.
        source = self.folder / "interrupting.cu"
        source.write_text(INTERRUPTING)
        rows = self.bench(source, *ALONE, "--no-check", status=-signal.SIGINT)
        self.assertTrue(self.results["interrupted"])
        self.assertEqual(rows["touch/opencl"]["time"]["count"], 2)


INTERRUPTING = """
#include <csignal>
#include <cstdio>
#include <unistd.h>
__global__ void touch(int* x) { *x = 1; }
int main() {
  FILE* runs = fopen("runs", "a");
  fputc('.', runs);
  if (ftell(runs) == 4) kill(getppid(), SIGINT);
  int* x;
  cudaMalloc(&x, 4);
  touch<<<1, 1>>>(x);
}
"""


class Fleet(Case):
    def test_each_rank_writes_its_own_file(self) -> None:
        launcher = [
            "mpirun",
            "--allow-run-as-root",
            "--oversubscribe",
            "--bind-to",
            "none",
            "--host",
            "localhost:2",
            "--mca",
            "oob_tcp_if_include",
            "lo",
            "-n",
            "2",
        ]
        self.call(
            *launcher,
            BIN / "cuport",
            "bench",
            "matrix-max",
            "--quick",
            "--variant",
            "rows",
            *ALONE,
            "--json",
            "f.json",
            "--csv",
            "f.csv",
            CUPORT_DEVICE="0",
        )
        names = sorted(path.name for path in self.folder.iterdir())
        self.assertEqual(names, ["f.rank0.csv", "f.rank0.json", "f.rank1.csv", "f.rank1.json"])
        second = json.loads((self.folder / "f.rank1.json").read_text())
        self.assertEqual((second["rank"], second["ranks"]), (1, 2))
        self.assertIn("device shared by 2 ranks", second["sides"][0]["labels"])
        self.assertEqual({row["status"] for row in second["measurements"]}, {"ok"})
        text = self.call(BIN / "cuport", "report", "f.rank0.json", "f.rank1.json")
        self.assertIn("Ranks shared a device", text)


def has_open_mpi() -> bool:
    if not shutil.which("mpirun"):
        return False
    return (
        "Open MPI" in subprocess.run(["mpirun", "--version"], capture_output=True, text=True).stdout
    )


if __name__ == "__main__":
    if "Fleet" in sys.argv and not has_open_mpi():
        print("SKIP: Open MPI is not installed (Debian: openmpi-bin)")
        sys.exit(77)
    unittest.main(verbosity=2)
