"""Tests of `cuport bench`. None depends on a time that was measured.

usage: command_test.py BIN TRIAL_WORKER MOCK_GPU MOCK_NVML CLASS
"""

import csv
import itertools
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

BIN, TRIAL_WORKER, MOCK_GPU, MOCK_NVML = (Path(sys.argv.pop(1)) for _ in range(4))
FEW_SAMPLES = ["--seconds", "0", "--power", "0"]


class Toolkit(unittest.TestCase):
    """Each test has a toolkit of its own, with the workers that it puts there."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.workers = self.folder / "libexec/cuport"
        self.workers.mkdir(parents=True)
        (self.folder / "bin").mkdir()
        shutil.copy(BIN / "cuport", self.folder / "bin")
        self.environment = dict(os.environ)
        self.output = ""

    def add_worker(self, side: str, *command: object) -> None:
        script = self.workers / f"bench-{side}"
        script.write_text(f"#!/bin/sh\nexec {shlex.join(map(str, command))}\n")
        script.chmod(0o755)

    def run_bench(self, words: list[str], status: int) -> None:
        done = subprocess.run(
            [self.folder / "bin/cuport", "bench", *words],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            check=False,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.output = done.stdout + done.stderr
        self.assertEqual(done.returncode, status, self.output)
        self.assertEqual([line for line in done.stdout.splitlines() if len(line) > 100], [])

    def bench(self, words: str, status: int = 0, method: list[str] = FEW_SAMPLES) -> Any:
        self.run_bench([*words.split(), *method, "--json", "out.json"], status)
        return json.loads((self.folder / "out.json").read_text())

    def refused(self, words: str, message: str, status: int = 2) -> None:
        self.run_bench(words.split(), status)
        self.assertIn(message, self.output)


def by_name(results: Any) -> dict[str, Any]:
    return {f"{each['variant']} {each['side']}": each for each in results["measurements"]}


class Faults(Toolkit):
    def setUp(self) -> None:
        super().setUp()
        self.add_worker("opencl", TRIAL_WORKER)

    def test_a_wrong_result_has_no_figure(self) -> None:
        rows = by_name(self.bench("--variant right,unwritten,only-once,crash", status=1))
        self.assertIn("time", rows["right opencl"])
        for name in ("unwritten opencl", "only-once opencl"):
            self.assertEqual(rows[name]["status"], "wrong")
            self.assertFalse({"time", "with_transfers", "derived"} & set(rows[name]))
        self.assertRegex(self.output, r"WRONG: trial unwritten.* element 7 is -?nan")

    def test_the_run_goes_on_after_a_crash(self) -> None:
        rows = by_name(self.bench("--variant right,crash,late-crash,bad-launch", status=2))
        for name in ("crash opencl", "late-crash opencl"):
            self.assertIn("the worker was ended by signal 9", rows[name]["message"])
            self.assertNotIn("time", rows[name])
        self.assertEqual(rows["bad-launch opencl"]["status"], "skipped")
        self.assertEqual(rows["right opencl"]["time"]["count"], 3)

    def test_an_interrupt_keeps_what_was_measured(self) -> None:
        results = self.bench("--variant interrupt --size 8,200 --csv out.csv", -signal.SIGINT)
        self.assertTrue(results["interrupted"])
        self.assertEqual({each["problem"]["size"] for each in results["measurements"]}, {"8"})
        self.assertRegex(self.output, r"(?s)size 8\n +interrupt +opencl .*Interrupted")
        rows = csv.DictReader((self.folder / "out.csv").read_text().splitlines())
        self.assertIn(("interrupt", "ok"), [(row["variant"], row["status"]) for row in rows])

    def test_an_early_interrupt_leaves_an_older_file(self) -> None:
        (self.folder / "out.json").write_text('"older"')
        self.assertEqual(self.bench("--variant interrupt --size 200", -signal.SIGINT), "older")

    def test_a_missing_side_has_its_reason(self) -> None:
        self.environment["CUPORT_SPECIALIZE"] = "1"
        cuda, opencl, _ = self.bench("--variant right --cold")["sides"]
        self.assertIn("without the CUDA Toolkit", cuda["skipped"])
        self.assertEqual(opencl["labels"], ["specialised"])
        self.assertIn("cuda     skipped: ", self.output)
        self.refused("--device no-such-device", "matches no device")

    def test_a_side_against_itself(self) -> None:
        results = self.bench("--variant right --sides opencl,opencl")
        self.assertEqual([side["id"] for side in results["sides"]], ["opencl", "opencl-2"])
        self.assertIn("to_reference", by_name(results)["right opencl-2"]["derived"])

    def test_a_bad_path_costs_no_run(self) -> None:
        self.refused("--json missing/out.json", "missing/out.json")
        self.refused("--json same --csv ./same", "the same file")
        self.assertNotIn("trial", self.output)
        self.refused("--variant right --seconds 0 --power 0 --json /dev/full", "No space left")


class TwoSides(Toolkit):
    def setUp(self) -> None:
        super().setUp()
        self.log = self.folder / "log"
        for side in ("cuda", "opencl"):
            self.add_worker(side, MOCK_GPU, side, TRIAL_WORKER, self.log)
        (self.folder / "libnvidia-ml.so.1").symlink_to(MOCK_NVML)
        libraries = self.environment.get("LD_LIBRARY_PATH", "")
        self.environment["LD_LIBRARY_PATH"] = f"{self.folder}:{libraries}"

    def requests(self, kind: str) -> list[list[str]]:
        lines = [line.split("\t") for line in self.log.read_text().splitlines()]
        return [line for line in lines if line[1] == kind and line[0] != "cpu"]

    def test_ratios_on_the_same_card(self) -> None:
        method = ["--seconds", "1000", "--power", "0"]
        results = self.bench("--variant right --size 8,16", method=method)
        self.assertEqual({side["device"]["uuid"] for side in results["sides"][:2]}, {"a" * 32})
        self.assertIn(["cuda", "use", "device=1"], self.requests("use"))
        self.assertAlmostEqual(results["derived"]["geometric_mean"], 0.8)
        drifts = {(row["side"], "drift" in row["time"]) for row in results["measurements"]}
        self.assertEqual(drifts, {("cuda", True), ("opencl", True), ("cpu", False)})
        self.assertRegex(self.output, r"opencl +125 us +0.0% +10 .* 0.800 +8.00 +2.12 ms")
        self.assertRegex(self.output, r"trial +opencl +already at 8 +not at 16")
        self.assertRegex(self.output, r"geometric mean +0.800")

        turns = self.requests("time")[-20:]
        rounds = itertools.cycle(["cuda", "opencl", "opencl", "cuda"])
        self.assertEqual([turn[0] for turn in turns], list(itertools.islice(rounds, 20)))
        self.assertEqual({turn[2] for turn in turns}, {"runs=20"})

    def test_power_and_a_held_load(self) -> None:
        method = ["--seconds", "0", "--power", "0.01", "--duration", "0.1"]
        results = self.bench("--variant right", method=method)
        self.assertEqual(results["sides"][0]["power_source"], "NVML")
        for side in ("cuda", "opencl"):
            row = by_name(results)[f"right {side}"]
            self.assertAlmostEqual(row["joules"], row["watts"] * row["time"]["median"])
            self.assertEqual(row["sustained"][0]["megahertz"], 1755)
        self.assertRegex(self.output, r"(?s) W .*GFLOPS/W.*held on cuda.*the driver throttled it")

    def test_the_limit_skips_a_slow_run(self) -> None:
        results = self.bench("--variant right --size 8,8000 --limit 0.5")
        self.assertIn("would take about 1 s", by_name(results)["sequential cpu"]["message"])
        self.assertEqual(by_name(results)["right cuda"]["status"], "ok")

    def test_different_devices_are_labelled(self) -> None:
        (self.workers / "bench-opencl").unlink()
        self.add_worker("opencl", TRIAL_WORKER)
        results = self.bench("--variant right")
        self.assertEqual(results["sides"][1]["labels"], ["not the device that cuda ran on"])
        self.assertRegex(self.output, r"geometric mean.*\n  not like for like: not the device")


class Workloads(Toolkit):
    def setUp(self) -> None:
        super().setUp()
        self.add_worker("opencl", BIN.parent / "libexec/cuport/bench-opencl")

    def assert_all_ok(self, results: Any, count: int) -> None:
        rows = [each for each in results["measurements"] if each["variant"] != "eigen"]
        self.assertEqual([each["status"] for each in rows], ["ok"] * count, self.output)

    def test_kernels_at_awkward_sizes(self) -> None:
        workloads = "transpose matmul matrix-max convolution spmv --quick"
        results = self.bench(f"{workloads} --size 67 --group 12x8 --sections 5 --density 0.6")
        self.assert_all_ok(results, 25)
        peaks = results["sides"][1]["roofline"]
        self.assertTrue({"float_operations", "int_operations", "bytes"} <= set(peaks))
        self.assertRegex(results["source_hash"], "^[0-9a-f]{16}$")

    @unittest.skipUnless(os.environ.get("AMD_VENDORS"), "there is no emulated GPU")
    def test_a_device_without_doubles(self) -> None:
        self.environment.pop("CUPORT_DEVICE", None)
        self.environment |= {"OCL_ICD_VENDORS": os.environ["AMD_VENDORS"]}
        self.environment |= {"GFX_DOUBLES": "0", "GFX_UNITS": "1"}
        results = self.bench("matmul --quick --variant global --size 16 --type float,double")
        rows = [each for each in results["measurements"] if each["side"] == "opencl"]
        outcomes = {(each["problem"]["type"], each["status"]) for each in rows}
        self.assertEqual(outcomes, {("float", "ok"), ("double", "skipped")})
        self.assertIn("the device has no double precision", self.output)

    @unittest.skipUnless(os.environ.get("AMD_VENDORS"), "there is no emulated GPU")
    def test_matrix_units_have_roofs_of_their_own(self) -> None:
        self.environment.pop("CUPORT_DEVICE", None)
        self.environment |= {"OCL_ICD_VENDORS": os.environ["AMD_VENDORS"], "GFX_UNITS": "1"}
        self.environment["MALLOC_PERTURB_"] = "165"  # Each kind of probe has a plan of its own.
        results = self.bench("gemm --quick --size 16 --type half,double")
        self.assert_all_ok(results, 2)  # A probe with a wrong result would be among them.
        peaks = {name for name in results["sides"][1]["roofline"] if "matrix" in name}
        self.assertEqual(peaks, {"matrix_half_operations", "matrix_double_operations"})
        for each in results["measurements"]:
            self.assertGreater(each["derived"]["roofline_share"], 0)

    def test_sorting_and_halves(self) -> None:
        self.environment["CUPORT_FORM"] = "portable"
        (self.folder / "a,b.mtx").write_bytes(
            b"%%MatrixMarket matrix coordinate pattern general\r\n3 40 2\r\n1 1\r\n3 40\r\n"
        )
        results = self.bench(
            "radix-sort convolution spmv --quick --variant radix,texture,warp,sequential"
            " --type half --filter 9 --size 1,45 --length 250007 --matrix a,b.mtx"
        )
        self.assert_all_ok(results, 12)
        self.assertEqual(by_name(results)["warp opencl"]["labels"], ["emulated warp"])

    def test_tensor_cores(self) -> None:
        results = self.bench("hgemm --variant 1,2,3 --size 100,256x128x80")
        rows = results["measurements"]
        self.assertEqual([each["status"] for each in rows], ["skipped"] * 3 + ["ok"] * 3)
        self.assertEqual([each["labels"] for each in rows[3:]], [["emulated tensor cores"]] * 3)

    def test_sgemm_and_a_size_that_does_not_fit(self) -> None:
        results = self.bench("sgemm --variant 5,tuned --size 33x67x35,2000000")
        statuses = [(each["problem"]["size"], each["status"]) for each in results["measurements"]]
        self.assertEqual(statuses, [("33x67x35", "ok")] * 3 + [("2000000", "skipped")] * 3)
        self.assertIn("does not fit", self.output)

    def test_gemm_gives_each_type_its_error(self) -> None:
        results = self.bench("gemm --quick --size 33x67x35 --type half,int8,tf32")
        self.assert_all_ok(results, 3)
        found = {each["problem"]["type"]: each for each in results["measurements"]}
        self.assertTrue(1e-4 < found["half"]["error"] < 4e-4)
        self.assertNotIn("error", found["int8"])
        self.assertLess(found["tf32"]["error"], 1e-6)
        self.assertEqual(found["tf32"]["labels"], ["FP32 in place of TF32"])

    def test_bad_input(self) -> None:
        self.refused("sgem", "the workloads are sgemm, transpose")
        self.refused("sgemm --size 12x", "--size '12x' for sgemm: expected N or MxNxK")
        self.refused("sgemm --filter 3", "--filter is not an axis")
        self.refused("sgemm --sise 3", "unknown option '--sise'")
        self.refused("--duration nan", "expected a number")
        self.refused("--sides cuda,cuda,opencl", "at most two")
        self.refused("spmv --matrix absent.mtx", "absent.mtx")
        banner = "%%MatrixMarket matrix coordinate real general"
        (self.folder / "a.mtx").write_text(f"{banner}\n2 2 1\n3")
        self.refused("spmv --matrix a.mtx", "a.mtx:3: ", status=1)

    def test_help_and_list(self) -> None:
        self.refused("--help", "spmv: a Matrix Market file", status=0)
        self.refused("--list", "10240x6192x6192", status=0)

    def test_nvccs_worker_starts_anywhere(self) -> None:
        worker = BIN.parent / "libexec/cuport/bench-cuda"
        if not worker.exists():
            self.skipTest("cuport was built without the CUDA Toolkit")
        self.add_worker("cuda", worker)
        self.environment["CUDA_VISIBLE_DEVICES"] = ""
        self.run_bench(["--sides", "cuda"], 2)
        self.assertRegex(self.output, "cuda: (NVIDIA's driver|no CUDA-capable device)")


unittest.main()
