"""Tests of `cuport suite`: command_test.py BIN CLASS."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import tomllib
import unittest
from pathlib import Path
from typing import Any

BIN = Path(sys.argv.pop(1))
ROOT = Path(__file__).resolve().parents[2]
MOCKS = BIN.parent / "tests/report/mocks"
ONCE = ["--runs", "1", "--first-runs", "0", "--no-kernels"]

SOURCE = """
#include <cstdio>
#include "answer.h"
__global__ void answer(int* out) { *out = ANSWER; }
int main() {
  int *out, got = 0;
  cudaMalloc(&out, 4);
  answer<<<1, 1>>>(out);
  cudaThreadSynchronize();
  cudaMemcpy(&got, out, 4, cudaMemcpyDeviceToHost);
  printf("answer %d\\n", got);
}
"""


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.folder = self.top / "my suite"
        self.folder.mkdir()
        (self.top / "tmp").mkdir()
        self.variables = {"TMPDIR": f"{self.top}/tmp", "XDG_CACHE_HOME": f"{self.top}/cache"}

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def start(self, *words: Any, **variables: str) -> "subprocess.Popen[str]":
        return subprocess.Popen(
            [BIN / "cuport", "suite", *words],
            cwd=self.top,
            env=os.environ | self.variables | variables,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def call(self, *words: Any, status: int = 0, **variables: str) -> None:
        process = self.start(*words, **variables)
        self.text = process.communicate()[0]
        self.assertEqual(process.returncode, status, self.text)

    def run_suite(self, *words: Any, file: Any = "my suite/s.toml", **more: Any) -> dict[str, Any]:
        """The programs, by name. Their measurements are in `rows`, by "name/clock/side"."""
        self.call(file, "--json", "r.json", *words, **more)
        self.results = json.loads((self.top / "r.json").read_text())
        self.rows = {
            "/".join(row[key] for key in ("workload", "variant", "side")): row
            for row in self.results["measurements"]
        }
        return {program["name"]: program for program in self.results["programs"]}


class Example(Case):
    def test_every_program_matches_and_has_three_clocks(self) -> None:
        words = ["--runs", "2", "--first-runs", "1", "--axis", "size=32", "--no-cuda"]
        self.run_suite(*words, file=ROOT / "examples/suite/suite.toml")
        self.assertIn("Of 3 programs: 3 built, 3 matched, 3 timed.", self.text)
        for clock in ("heat/all kernels", "heat/whole run", "heat/own clock", "histogram/shared"):
            row = self.rows[clock + "/opencl"]
            self.assertEqual((len(row["first_samples"]), len(row["samples"])), (1, 2))
        self.assertEqual(self.rows["heat/diffuse/opencl"]["launches"], 20)
        self.assertEqual(self.rows["heat/own clock/opencl"]["work"]["bytes"], 160 * 32 * 32)
        self.assertEqual([each.suffix for each in (self.top / "tmp").iterdir()], [".lock"])


class Builds(Case):
    def snapshot(self) -> dict[Path, Any]:
        return {path: path.lstat().st_mtime_ns for path in self.folder.rglob("*")}

    def test_a_draft_runs_and_leaves_the_folders_alone(self) -> None:
        self.write(
            {
                "common/answer.h": '#include "value.h"\n',
                "common/value.h": "#define ANSWER 42\n",
                "common/paths.mk": "CUDA = /usr/local/cuda-9.1\nTOP = ..\n",
                "data/kept": "kept",
                "by make/main.cu": SOURCE,
                "by make/Makefile": "include ../common/paths.mk\n"
                "prog: main.cu\n"
                "\t$(CUDA)/bin/nvcc -I$(TOP)/common -c main.cu\n"
                "\tnvcc main.o -o prog\n"
                "\techo spoilt > link; echo spoilt > dangling; touch ../common/new\n"
                "run: prog\n\t./prog 1 2 > out.txt\n",
                "by-cmake/main.cu": SOURCE,
                "by-cmake/CMakeLists.txt": "cmake_minimum_required(VERSION 3.18)\n"
                "project(solver CUDA)\nadd_executable(${PROJECT_NAME} main.cu)\n"
                "include_directories(${CMAKE_SOURCE_DIR}/../common)\n",
                "by-cmake/build/CMakeCache.txt": "CMAKE_CUDA_COMPILER:FILEPATH=/nowhere\n",
                "lone.cu": SOURCE.replace("answer.h", "common/answer.h"),
            }
        )
        (self.folder / "by make/link").symlink_to(self.folder / "data/kept")
        (self.folder / "by make/dangling").symlink_to(self.folder / "data/absent")
        shutil.copyfile("/bin/true", self.folder / "by make/prog")  # From another compiler.
        before = self.snapshot()

        self.call("--init", "my suite")
        drafted = tomllib.loads((self.top / "suite.toml").read_text())["program"]
        self.assertEqual(
            {each["name"]: each["run"] for each in drafted},
            {"lone": "./lone", "by make": "./prog 1 2", "by-cmake": "./build/solver"},
        )
        self.call("--init", "my suite", status=2)
        self.assertIn("'suite.toml' exists", self.text)
        self.run_suite(*ONCE, "--no-cuda", file="suite.toml")
        self.assertIn("3 built, 3 matched, 3 timed", self.text)
        self.assertEqual(self.snapshot(), before)

    def test_what_is_wrong_gets_no_figure(self) -> None:
        racy = "__shared__ int t[64]; t[threadIdx.x] = threadIdx.x + 1; "
        racy += "out[threadIdx.x] = t[63 - threadIdx.x];"
        source = SOURCE.replace('#include "answer.h"', "")
        self.write(
            {
                "racy.cu": source.replace("*out = ANSWER;", racy)
                .replace("<<<1, 1>>>", "<<<1, 64>>>")
                .replace("&out, 4", "&out, 256"),
                "lost.cu": source.replace("*out = ANSWER;", 'asm volatile("no.such;");'),
                "absent1.cu": "#include <absent.h>\n",
                "absent2.cu": "\n#include <absent.h>\n",
                "s.toml": "[defaults]\nsources = ['{name}.cu']\nrun = './{name} | cat'\n"
                + "".join(
                    f"[[program]]\nname = '{name}'\n"
                    for name in ("racy", "lost", "absent1", "absent2")
                ),
            }
        )
        programs = self.run_suite(*ONCE, "--no-cuda", status=1)
        self.assertEqual(programs["racy"]["verification"], "differs")
        self.assertEqual(programs["lost"]["cause"], "cuport cannot run one of its kernels")
        self.assertEqual([name for name, row in self.rows.items() if "time" in row], [])
        self.assertRegex(self.text, r"blocks the rest:\n +2  does not build: .*absent.h")


class Runs(Case):
    """One program is built once, and the suites only copy it."""

    ported: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.ported = folder / "ported"
        source = ROOT / "tests/report/program.cu"
        subprocess.run([BIN / "cuport-cc", source, "-lcublas", "-o", cls.ported], check=True)

    def write_suite(self, runs: dict[str, str], more: str = "") -> None:
        text = f"[defaults]\nbuild = 'cp {self.ported} prog'\nverify = false\n{more}\n"
        for name, run in runs.items():
            text += f"[[program]]\nname = '{name}'\nrun = '''{run}'''\n"
        self.write({"s.toml": text})

    def noted(self, name: str = "notes") -> list[str]:
        path = self.top / name
        return path.read_text().splitlines() if path.exists() else []

    def assert_gone(self) -> None:
        self.assertTrue(self.noted("pids"))
        self.assertEqual([pid for pid in self.noted("pids") if Path("/proc", pid).exists()], [])

    def test_a_failure_costs_only_its_row(self) -> None:
        self.variables["PIDS"] = str(self.top / "pids")
        daemon = "setsid sleep 999 & echo $! >> $PIDS"
        runs = {
            "hangs": f"{daemon}; sleep 999",
            "crashes": f"{daemon}; kill -SEGV $$",
            "kills": f"{daemon}; kill -KILL 0",
            "fails": "echo no input; exit 3",
            "silent": "true",
            "rejected": "echo PASS; echo FAIL",
            "fine": f"{daemon}; echo PASS in 2 ms",
            "no clock": "echo PASS",
        }
        more = "timeout = 5\nexpect = 'PASS'\nreject = 'FAIL'\ntime = 'in (\\d+)'"
        self.write_suite(runs, more)
        programs = self.run_suite(*ONCE, "--no-cuda", status=2)
        self.assertEqual(
            {name: each["cause"] for name, each in programs.items()},
            {
                "hangs": "passes the time limit",
                "crashes": "was ended by signal 11 (Segmentation fault)",
                "kills": "cannot be run",
                "fails": "exits with an error",
                "silent": "does not print what 'expect' asks for",
                "rejected": "prints what 'reject' forbids",
                "fine": "unchecked: verify = false",
                "no clock": "its own clock cannot be read",
            },
        )
        self.assertEqual(programs["fails"]["message"], "status 3, no input")
        self.assertEqual(self.rows["fine/own clock/opencl"]["samples"], [0.002])
        self.assert_gone()

    def test_only_a_first_run_finds_the_caches_empty(self) -> None:
        caches = "$CUPORT_CACHE_DIR/a $POCL_CACHE_DIR/b $CUDA_CACHE_PATH/c"
        run = f"echo $((1 + $(ls {caches} 2>/dev/null | wc -l))) s; touch {caches}"
        self.write_suite({"a": run}, "time = '(\\d+) s'")
        self.run_suite("--runs", "3", "--first-runs", "2", "--no-kernels", "--no-cuda")
        row = self.rows["a/own clock/opencl"]
        self.assertEqual((row["first_samples"], row["samples"]), ([1, 1], [4, 4, 4]))

    def stop_in_last(self, how: signal.Signals) -> None:
        (self.top / "pids").unlink(missing_ok=True)
        (self.top / "hold").touch()
        process = self.start("my suite/s.toml", *ONCE, "--no-cuda")
        while not self.noted("pids") and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(how)
        self.text = process.communicate()[0]
        self.assertEqual(process.returncode, -how, self.text)
        self.assert_gone()
        (self.top / "hold").unlink()
        (self.top / "notes").unlink()

    def test_resumes_with_nothing_stale(self) -> None:
        self.variables["TOP"] = str(self.top)
        hold = "if [ -e $TOP/hold ]; then setsid sleep 999 & echo $! >> $TOP/pids; wait; fi"
        runs = {name: "cat ../{name}.txt >> $TOP/notes" for name in "ab"} | {"last": hold}
        self.write_suite(runs, "folder = 'own'")
        self.write({"own/main.cu": "", "a.txt": "a\n", "b.txt": "b\n"})

        self.stop_in_last(signal.SIGINT)
        self.assertIn("Stopped with 1 of 3 to go", self.text)
        self.write({"b.txt": "B\n"})
        self.assertEqual(list(self.run_suite(*ONCE, "--no-cuda")), ["a", "b", "last"])
        self.assertEqual(set(self.noted()), {"B"})

        self.stop_in_last(signal.SIGKILL)
        self.call("my suite/s.toml", *ONCE, "--no-cuda")
        self.assertNotIn("a", self.noted())

        self.run_suite(*ONCE, "--no-cuda", "--resume")
        self.assertIn("3 of 3 results come from an earlier run", self.text)
        self.run_suite(*ONCE, "--no-cuda", "--resume", POCL_MAX_PTHREAD_COUNT="1")
        self.assertNotIn("earlier run", self.text)

    def test_ranks_share_out_the_programs(self) -> None:
        alone = f"mkdir {self.top}/busy; sleep 0.1; rmdir {self.top}/busy"
        self.write_suite({"a": alone, "b": alone, "c": "false"})
        for flag, expected in (("--fresh", ["ac", "b"]), ("--each", ["abc", "abc"])):
            ranks = [
                self.start(
                    *["my suite/s.toml", *ONCE, "--no-cuda", "--json", "r.json", flag],
                    **dict.fromkeys(["SLURM_PROCID", "SLURM_LOCALID"], rank),
                    **dict.fromkeys(["SLURM_STEP_NUM_TASKS", "SLURM_STEP_TASKS_PER_NODE"], "2"),
                    SLURM_NODEID="0",
                )
                for rank in "01"
            ]
            for rank, process in enumerate(ranks):
                text = process.communicate()[0]
                self.assertEqual(process.returncode, 0, text)
                programs = json.loads((self.top / f"r.rank{rank}.json").read_text())["programs"]
                self.assertEqual("".join(each["name"] for each in programs), expected[rank])
                self.assertEqual(
                    [each["timed"] for each in programs], [n != "c" for n in expected[rank]]
                )

    @unittest.skipUnless((MOCKS / "libcuda.so.1").exists(), "no CUDA Toolkit")
    def test_sets_the_two_sides_against_each_other(self) -> None:
        nvcc = self.top / "toolkit/bin/nvcc"
        nvcc.parent.mkdir(parents=True)
        nvcc.write_text(
            '#!/bin/sh\n[ "$1" != --version ] || exec echo NVIDIA release 1.0, V1.0.1\n'
            f'echo "$@" >> {self.top}/notes; cp {MOCKS}/mock_original prog\n'
        )
        nvcc.chmod(0o755)
        build = f"if [ -d {{cuda}}/lib ]; then cp {self.ported} prog; echo 4 ms > time; "
        build += "else nvcc -arch sm_20 -gencode=old -G main.cu; echo 1 ms > time; fi"
        self.write(
            {
                "s.toml": f"[[program]]\nname = 'a'\nbuild = '{build}'\nflags = ['-DX=a b']\n"
                "run = 'echo 3 | ./prog blas; cat time'\ntime = '(\\d+) ms'\n"
            }
        )
        self.run_suite(
            *["--runs", "2", "--first-runs", "0", "--no-check"],
            CUDACXX=str(nvcc),
            LD_LIBRARY_PATH=str(MOCKS),
            CUPORT_CUPTI_LIBRARY=str(MOCKS / "libcuda.so.1"),
            CUPORT_DEVICE="portable",
        )
        self.assertEqual(self.noted(), ["-arch=sm_88 -G main.cu -DX=a b"])
        self.assertIn("built with -G", self.text)
        self.assertEqual(self.results["sides"][0]["device"]["name"], "Mock GPU")
        self.assertAlmostEqual(self.rows["a/all kernels/cuda"]["time"]["median"], 0.0075)
        self.assertIn("to_reference", self.rows["a/all kernels/opencl"]["derived"])
        self.assertRegex(self.text, r"own clock, warm +0.25 +1 +0.25 a")


if __name__ == "__main__":
    unittest.main(verbosity=2)
