"""What may excuse a difference, and what may not: races, clocks, sums, counts and bits in floats."""

import re
from pathlib import Path

from harness import BIN, CUPORT, REWRITE, SOURCES, WORK, Json, VerifyTest, run, succeed

REFERENCES = ("cpu", "cuda")


def only(*kernels: str) -> list[str]:
    return [word for kernel in kernels for word in ("--only", kernel)]


def place_of(comment: str) -> str:
    lines = (SOURCES / "races.cu").read_text().splitlines()
    return f"races.cu:{1 + next(i for i, line in enumerate(lines) if line.endswith(comment))}"


class Races(VerifyTest):
    def replay(self, status: int, reference: str, *kernels: str) -> dict[str, Json]:
        found = self.kernels(status, "--replay", WORK / f"races.{reference}", *only(*kernels))
        return {name: found[name] for name in kernels}

    def test_the_report_has_both_lines_the_array_and_a_remedy(self) -> None:
        done = run(CUPORT, "verify", "--replay", WORK / "races.cpu", *only("missing_barrier"))
        self.assertIn(done.returncode, (1, 2))
        store, load = place_of("The store."), place_of("The load.")
        self.assertRegex(done.stdout, f"data race on 'tile' in shared memory: .*{store} stores .*{load}")
        self.assertIn("remedy: put __syncthreads() between them", done.stdout)

    def test_one_that_decides_results_is_never_ok(self) -> None:
        for reference in REFERENCES:
            kernels = self.replay(1, reference, "lost_updates", "in_place")
            for name, array in (("lost_updates", "bins"), ("in_place", "cells")):
                with self.subTest((reference, name)):
                    self.assertIn(kernels[name]["status"], ("differs", "unchecked"))
                    races = kernels[name]["races"]
                    self.assertEqual({race["array"] for race in races if race["changes_results"]}, {array})

    def test_one_that_changes_nothing_is_only_reported(self) -> None:
        kernels = self.replay(0, "cpu", "idle_race", "same_value")
        self.assert_statuses(kernels, "match")
        [race] = kernels["idle_race"]["races"]
        self.assertEqual((race["array"], race["changes_results"]), ("seen", False))
        self.assertEqual(kernels["same_value"]["races"], [])

    def test_locks_and_last_blocks_are_no_races(self) -> None:
        for reference in REFERENCES:
            kernels = self.replay(0, reference, "sum_under_lock", "sum_by_last_block", "unequal_sums")
            self.assert_statuses(kernels, "match")
            self.assertFalse(any(kernel["races"] for kernel in kernels.values()))

    def test_blocks_may_take_a_lock_in_any_order(self) -> None:
        [term] = re.findall(r"term = [^;]*4000[^;]*;", (WORK / "races.cl").read_text())
        other_order = term.replace("get_group_id(0)", "(get_group_id(0) * 7 % 16)")
        words: list[str | Path] = ["--replay", WORK / "races.cuda", *only("sum_under_lock"), "--kernels"]
        self.verify(0, *words, self.edit("races", (term, other_order)))
        self.verify(1, *words, self.edit("races", (term, other_order + " term += 0.125f;")))

    def test_any_thread_may_win(self) -> None:
        self.replay(0, "cpu", "search", "search_into_queue", "claim", "any_in_block")
        self.replay(0, "cuda", "search", "claim")

    def test_the_reference_keeps_a_warp_in_step(self) -> None:
        words: list[str | Path] = ["--replay", WORK / "races.cpu", *only("in_lockstep"), "--kernels"]
        text = (WORK / "races.cl").read_text()
        body = "{ int s = 0; for (int i = 0; i < 32; ++i) s += in[get_group_id(0) * 32 + i]; out[get_global_id(0)] = s; }"
        [signature] = re.findall(r"void in_lockstep\([^)]*\)", text)
        (self.folder / "plain.cl").write_text(f"__kernel {signature} {body}")
        kernel = self.kernels(0, *words, self.folder / "plain.cl")["in_lockstep"]
        self.assertEqual({race["kind"] for race in kernel["races"]}, {"lockstep"})

    def test_an_output_that_is_all_excused_is_not_checked(self) -> None:
        for reference in REFERENCES:
            kernel = self.replay(2, reference, "only_time")["only_time"]
            self.assertEqual(kernel["obstacle"], "none of its output could be compared")

    def test_no_excuse_covers_a_fault(self) -> None:
        faults = {
            "search": ("+ 5000", "+ 5001"),
            "search_into_queue": ("+ 6000", "+ 6100"),
            "claim": ("+ 7000", "+ 7001"),
            "any_in_block": ("+ 8000", "+ 8001"),
            "sum_under_lock": ("-4000.0f", "-4001.0f"),
            "sum_by_last_block": ("sum = 0.25f", "sum = 0.26f"),
            "unequal_sums": ("0.001f", "0.00101f"),
            "copy_labels": ("+ 1];\n}\n\n__kernel void large", "+ 1] + 0x1p-149f;\n}\n\n__kernel void large"),
            "large_labels": ("as_float(-3 ", "as_float(-4 "),
        }
        edited = self.edit("races", *faults.values(), ("1000000001", "1000000002"))
        ways: list[tuple[list[str | Path], set[str]]] = [
            ([WORK / "races.cpu", "--kernels", edited], set()),
            ([self.mistranslated("races.cpu", edited)], set()),
            # Real CUDA shows one winner of what an atomic hands out, and no list of the others.
            ([self.mistranslated("races.cuda", edited)], {"search_into_queue"}),
        ]
        for words, hidden in ways:
            with self.subTest(words):
                names = faults.keys() - hidden
                kernels = self.kernels(1, "--replay", *words, *only(*names))
                self.assert_statuses({name: kernels[name] for name in names}, "differs")
                differences = kernels["large_labels"]["mismatch"]["differences"]
                self.assertEqual([each["count"] for each in differences], [64, 64])


class Folders(VerifyTest):
    """Each folder of excuses/ has a right program. Its fault.sed, if any, plants a fault."""

    def check(self, folder: Path) -> None:
        program = self.folder / "prog"
        keep = ("-keep", "-keep-dir", self.folder)
        succeed(BIN / "cuport-cc", "--cuport-reference", folder / "prog.cu", "-o", program, *keep)
        succeed(CUPORT, "verify", program, "--record", f"{program}.cpu", "--no-replay")
        succeed(REWRITE, f"{program}.cpu", f"{program}.cuda", "cuda")
        for reference in REFERENCES:
            recording = Path(f"{program}.{reference}")
            for kernel in self.kernels(0, "--replay", recording).values():
                self.assertEqual(kernel["excused"]["rounding"] > 0, kernel["rounding_evidence"] != [])
            if not (folder / "fault.sed").exists():
                continue
            wrong = self.folder / "wrong.cl"
            wrong.write_text(run("sed", "-f", folder / "fault.sed", f"{program}.cl").stdout)
            if reference == "cpu":
                self.verify(1, "--replay", recording, "--kernels", wrong)
            succeed(REWRITE, recording, self.folder / "wrong.rec", wrong)
            self.verify(1, "--replay", self.folder / "wrong.rec")

    def test_each(self) -> None:
        for folder in sorted((SOURCES / "excuses").iterdir()):
            with self.subTest(folder.name):
                self.check(folder)
