"""`cuport verify` as a command: its inputs, its files, its statuses; and CUPORT_KERNELS."""

import json
import os
import resource
import signal
import subprocess

from harness import BIN, CUPORT, WORK, VerifyTest, run

STEPS = (WORK / "harmless", "--only", "step")

SMALL = """
#include <cstdio>
__global__ void fill(int* out, int first) { out[threadIdx.x] = first + VALUE; }
#ifdef LOST
__device__ int widened(int n) { _Complex int z = n; return __real__ (z * z); }
__global__ void lost(int* out) { *out = widened(*out); }
#endif
int main(int argc, char**) {
  int *out, value = 0;
  cudaMalloc(&out, 4 * sizeof(int));
  for (int i = 0; argc == 1 && i < 600; ++i) fill<<<1, 4>>>(out, 1);
#if LOST == 2
  lost<<<1, 1>>>(out);
#endif
  cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost);
  printf("%d\\n", value);
}
"""

PARENT = """
__global__ void child(int* out, int value) { *out = value; }
__global__ void parent(int* out) { child<<<1, 1>>>(out, 1234); }
int main() {
  int* out;
  cudaMalloc(&out, sizeof(int));
  parent<<<1, 1>>>(out);
  return cudaDeviceSynchronize();
}
"""


class Command(VerifyTest):
    def test_launches_are_sampled_unless_all_are_asked_for(self) -> None:
        done = self.verify(0, *STEPS, "--json", self.folder / "report.json", "--", "10000")
        self.assertIn("launches were sampled", done.stdout)
        report = json.loads((self.folder / "report.json").read_text())
        self.assertEqual((report["version"], report["reference"]["kind"]), (1, "cpu"))
        self.assertIn(report["device"], done.stdout)
        [step] = [kernel for kernel in report["kernels"] if kernel["name"] == "step"]
        self.assertEqual(step["checked"] + step["sampled_out"], 10000)
        self.assertLess(step["checked"], 1100)
        self.assertEqual(self.kernels(0, *STEPS, "--all-launches", "--", "1200")["step"]["checked"], 1200)

    def test_a_crash_of_the_original_is_no_success(self) -> None:
        self.assertRegex(self.verify(2, *STEPS, "--", "1", "abort").stdout, "error: .*signal 6")

    def test_checking_nothing_is_no_success(self) -> None:
        self.assertIn("fits 'nothing'", self.verify(2, WORK / "order", "--only", "nothing").stdout)

    def test_sources_and_a_refused_kernel(self) -> None:
        source = self.folder / "a small.cu"
        source.write_text(SMALL)
        kernels = self.kernels(2, source, "-DVALUE=2", "-D", "LOST=2", "--reference", "cpu")
        self.assert_statuses(kernels, "match", lost="unchecked")
        self.assertIn("not translated", kernels["lost"]["obstacle"])
        idle = self.verify(0, source, "-DVALUE=2", "-DLOST=1", "--reference", "cpu").stdout
        self.assertIn("never launched, and not translated either: lost", idle)

    def test_a_parent_is_checked_by_the_launches_that_it_makes(self) -> None:
        source, edited = self.folder / "parent.cu", self.folder / "parent.cl"
        source.write_text(PARENT)
        run(CUPORT, "translate", source, "-o", edited)
        edited.write_text(edited.read_text().replace("1234", "1235"))
        kernels = self.kernels(1, source, "--reference", "cpu", "--kernels", edited)
        self.assert_statuses(kernels, "match", parent="differs")

    def test_a_recording_needs_nothing_else(self) -> None:
        file = self.folder / "steps"
        self.verify(0, *STEPS, "--record", file, "--", "3")
        self.assertEqual(self.kernels(0, "--replay", file)["step"]["checked"], 3)

    def test_a_damaged_recording_is_refused(self) -> None:
        whole = (WORK / "order.cpu").read_bytes()
        middle = len(whole) // 2
        changed = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
        for name, contents in {"cut": whole[:-1], "changed": changed, "empty": b""}.items():
            (self.folder / name).write_bytes(contents)
            done = self.verify(2, "--replay", self.folder / name, "--only", "tickets", "--json")
            self.assertEqual(done.stdout, "")
            self.assertRegex(done.stderr, f"error: .*{name}")

    def test_a_full_disk_leaves_the_old_file(self) -> None:
        def limit() -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 19, 1 << 19))

        file = self.folder / "old"
        file.write_text("old")
        done = self.verify(2, WORK / "faults", "--record", file, "--no-replay", preexec_fn=limit)
        self.assertIn("cannot write", done.stderr)
        self.assertEqual((os.listdir(self.folder), file.read_text()), (["old"], "old"))

    def test_an_interrupt_leaves_nothing(self) -> None:
        words = [CUPORT, "verify", *STEPS, "--record", "new", "--json", "new.json", "--", "1", "wait"]
        with subprocess.Popen(
            [str(word) for word in words],
            cwd=self.folder,
            env=os.environ | {"TMPDIR": str(self.folder)},
            stdin=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            assert process.stderr
            self.assertTrue(any("own output" in line for line in process.stderr))
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), -signal.SIGINT)
            process.stderr.read()  # It ends only when the original has gone too.
        self.assertEqual(os.listdir(self.folder), [])

    def test_wrong_usage(self) -> None:
        program, recording = WORK / "order", WORK / "order.cpu"
        cases: list[tuple[str, list[str]]] = [
            ("name a CUDA source", []),
            ("name no program", [f"{program}", "--replay", f"{recording}"]),
            ("looks like an input", ["--record", "a.cu", "b.cu"]),
            ("a tolerance is a number", [f"{program}", "--rtol", "-1"]),
            ("built by cuport-cc", ["/bin/true"]),
            ("real CUDA cannot be the reference", [f"{program}", "--reference", "cuda"]),
            ("No such file", ["./absent"]),
        ]
        for message, words in cases:
            self.assertIn(message, self.verify(2, *words, cwd=self.folder).stderr)


class Edits(VerifyTest):
    def test_what_does_not_fit_is_refused_by_name(self) -> None:
        head = "void scale(__global float* out, __global const float* in, int n)"
        for message, changed in {
            "'scale' has a changed signature: parameter 3 is 'long n'": head.replace("int n", "long n"),
            "'scale' has a changed signature: it has 4": head.replace(")", ", int more)"),
            "'scale' has a changed signature: parameter 1": "void scale(__global float* in, __global float* out, int n)",
            "no kernel 'renamed'": head.replace("scale", "renamed"),
            "missing bracket": head + " {",
        }.items():
            edited = self.edit("faults", (head, changed))
            done = self.verify(2, "--replay", WORK / "faults.cpu", "--kernels", edited)
            self.assertIn(message, done.stderr)

    def test_a_mistake_costs_its_kernel_and_is_shown_at_its_line(self) -> None:
        edited = self.edit("faults", ("2.5f", "undeclared"))
        line = edited.read_text().split("undeclared")[0].count("\n") + 1
        words = ("--replay", WORK / "faults.cpu", "--kernels", edited)
        kernels = self.kernels(2, *words, "--only", "scale", "--only", "extremes")
        self.assert_statuses(kernels, "skipped", scale="unchecked", extremes="match")
        self.assertIn(f"edited.cl:{line}:", kernels["scale"]["obstacle"])

    def test_a_ported_program_runs_the_edit(self) -> None:
        source, program, edited = (self.folder / name for name in ("a.cu", "a", "a.cl"))
        source.write_text(SMALL)
        self.assertEqual(run(BIN / "cuport-cc", source, "-DVALUE=2", "-o", program).returncode, 0)

        def run_with(text: str, encoding: str = "utf-8") -> subprocess.CompletedProcess[str]:
            edited.write_text(text, encoding)
            return run(program, env=os.environ | {"CUPORT_KERNELS": str(edited), "CUPORT_SPECIALIZE": "1"})

        text = """
            int more(void);  // __kernel void fill(void) {
            #if 0
            __kernel void fill(float old) {}
            #endif
            kernel void fill(global int *restrict to, const int first) { *to = first + more(); }
            int more(void) { return 40; }
        """
        self.assertEqual(run_with(text).stdout, "41\n")
        self.assertEqual(run_with(text.replace("40", "50").replace("\n", "\r\n"), "utf-16").stdout, "51\n")
        self.assertEqual(run(program).stdout, "3\n")
        refused = run_with(text.replace("const int", "float"))
        self.assertEqual(refused.returncode, 1)
        self.assertIn("kernel 'fill' has a changed signature", refused.stderr)
        self.assertIn("no kernel 'other'", run_with(text.replace("fill", "other")).stderr)
        self.assertIn("no kernels for the CPU", self.verify(2, program).stderr)

        # Two programs are told apart by their contents. Here the port was built with another value.
        original = self.folder / "original"
        run(BIN / "cuport-cc", "--cuport-reference", source, "-DVALUE=3", "-o", original)
        for pair in ((program, original), (original, program)):
            self.assertIn("out[0] is 3, and should be 4", self.verify(1, *pair).stdout)
