"""What the original does besides computing: it prints, forks, fails, hangs and shares memory."""

import os
from pathlib import Path

from harness import BIN, CUPORT, REWRITE, SOURCES, WORK, VerifyTest, succeed


def build(name: str) -> Path:
    source, program = SOURCES / f"{name}.cu", WORK / name
    WORK.mkdir(exist_ok=True)
    succeed(BIN / "cuport-cc", "--cuport-reference", source, "-o", program, "-keep", "-keep-dir", WORK)
    return program


class Printing(VerifyTest):
    ORDERLESS = tuple(f"--only={name}" for name in ("lines", "pieces", "reals", "residue", "countdown"))

    @classmethod
    def setUpClass(cls) -> None:
        succeed(CUPORT, "verify", build("printing"), "--record", WORK / "printing.cpu", "--no-replay")
        succeed(REWRITE, WORK / "printing.cpu", WORK / "printing.cuda", "cuda")

    def test_order_addresses_and_rounding_are_free(self) -> None:
        edited = self.edit(
            "printing",
            ("(uint)get_group_id(0) * 32", "(3 - (uint)get_group_id(0)) * 32"),
            ("(uint)get_local_id(0) * 11", "(15 - (uint)get_local_id(0)) * 11"),
            ("1.25f", "1.250002f"),
            ("x * x - square", "(float)(x * (double)x) - square"),
        )
        for recording in ("printing.cpu", "printing.cuda"):
            kernels = self.kernels(0, "--replay", WORK / recording, "--kernels", edited, *self.ORDERLESS)
            self.assert_statuses(kernels, "match", tickets="skipped")

    def test_anything_else_differs(self) -> None:
        edited = self.edit(
            "printing",
            ("7771", "7772"),
            ("if ((uint)get_local_id(0) == 0)", "if ((uint)get_local_id(0) <= 1)"),
            ("1.25f", "1.2501f"),
            ("x * x - square", "x * x - square + 1e-4f"),
            ("from - i", "from - 2 + i"),
        )
        words = ("--kernels", str(edited), *self.ORDERLESS)
        kernels = self.kernels(1, "--replay", WORK / "printing.cpu", *words)
        self.assert_statuses(kernels, "differs", tickets="skipped")
        self.assertIn('does not print "thread 0: 23313"', kernels["lines"]["mismatch"]["fault"])
        # Real CUDA's text does not show that one thread printed it all.
        kernels = self.kernels(1, "--replay", WORK / "printing.cuda", *words)
        self.assert_statuses(kernels, "differs", tickets="skipped", countdown="match")

    def test_text_that_order_decides_is_not_passed_unseen(self) -> None:
        words = ("--kernels", self.edit("printing", ("9991", "9992")), "--only", "tickets")
        kernels = self.kernels(2, "--replay", WORK / "printing.cpu", *words)
        self.assertIn("order of threads", kernels["tickets"]["obstacle"])

    def test_a_kernel_that_only_prints(self) -> None:
        program = build("kernel_only_prints")
        self.assertIn("thread 3: 46626", self.verify(0, program).stderr)
        self.verify(1, program, "--kernels", self.edit("kernel_only_prints", ("7771", "7772")))


class Originals(VerifyTest):
    @classmethod
    def setUpClass(cls) -> None:
        build("originals")
        build("forked_child")

    def report(self, status: int, *arguments: str | Path) -> str:
        return self.verify(status, WORK / "originals", "--", *arguments, timeout=300).stdout

    def test_forked_children_are_checked(self) -> None:
        self.assertIn("2 kernels match", self.verify(0, WORK / "forked_child").stdout)
        edited = self.edit("forked_child", ("7771", "7772"))
        kernels = self.kernels(1, WORK / "forked_child", "--kernels", edited)
        self.assert_statuses(kernels, "match", second_job="differs")

    def test_another_program_is_not_passed_unseen(self) -> None:
        self.assertIn("forked_child', whose launches are not", self.report(2, "start", WORK / "forked_child"))

    def test_a_child_that_outlives_the_program_is_checked(self) -> None:
        done = self.verify(0, WORK / "originals", "--timeout", "60", "--", "late")
        self.assertRegex(done.stdout, r"finish .*: match")

    def test_a_daemon_is_ended(self) -> None:
        self.assertIn("left 'sleep' running", self.report(2, "start", "sleep 1000 &"))

    def test_an_original_that_fails_is_no_success(self) -> None:
        self.assertIn("error: the original exited with status 1", self.report(2, "fail"))
        self.assertIn("refused a launch, with cudaErrorInvalid", self.report(2, "refused"))
        self.assertIn("failed an assertion in the original", self.report(2, "assert"))

    def test_a_kernel_that_never_ends_is_stopped(self) -> None:
        done = self.verify(2, WORK / "originals", "--timeout", "0.1", "--", "spin", timeout=300)
        self.assertRegex(done.stdout, "error: .*'spin'.* had not ended")

    def test_the_writes_of_a_host_thread_stay_and_raise_no_alarm(self) -> None:
        self.assertIn("20 of 20 launches checked", self.report(0, "thread"))
        edited = self.edit("originals", ("+= 2;", "+= 4;"))
        self.verify(1, WORK / "originals", "--kernels", edited, "--", "thread")

    def test_a_late_launch_with_a_new_flag_is_checked(self) -> None:
        edited = self.edit("originals", ("5551", "5552"))
        self.assertIn("launch 1199", self.verify(1, WORK / "originals", "--kernels", edited, "--", "steps").stdout)

    def test_recording_needs_no_temporary_folder(self) -> None:
        words = (WORK / "forked_child", "--record", self.folder / "a.rec", "--no-replay")
        self.verify(0, *words, env=os.environ | {"TMPDIR": "/dev/full"})
