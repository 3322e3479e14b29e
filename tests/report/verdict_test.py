"""Tests of what `cuport report` concludes from made-up results: verdict_test.py BIN CLASS."""

import csv
import json
import math
import statistics
import unittest
from pathlib import Path
from typing import Any

from made_up import Case, fleet, machine, program, results, suite, timing, verified

LATER = "2026-02-01T00:00:00Z"
ONES = {"p": 1.0, "q": 1.0, "r": 1.0}
# The logarithms of 2, 3 and 4 have a mean of 1.0594 and a standard error of 0.2011. Student's t for
# two degrees of freedom is 4.303, so the interval is from e^0.1941 to e^1.9246.
SLOWER = {"p": 2.0, "q": 3.0, "r": 4.0}
CLEAR = (
    "A is 2.88 times as fast as B "
    "(geometric mean over 3 programs, 95% confidence interval 1.21 to 6.85)"
)


class VerdictCase(Case):
    def verdict(self, files: dict[str, Any], *words: str) -> str:
        self.report(files, *words)
        return self.output.splitlines()[0]

    def csv_rows(self) -> list[dict[str, str]]:
        with open(self.folder / "all.csv", newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))


class Verdict(VerdictCase):
    def test_names_the_faster_in_either_order(self) -> None:
        fast, slow = suite("A", ONES), suite("B", SLOWER)
        self.assertEqual(self.verdict({"a": fast, "b": slow}), CLEAR + ".")
        self.assertEqual(self.verdict({"b": slow, "a": fast}), CLEAR + ".")

    def test_the_interval_is_students(self) -> None:
        for count, student in ((5, 2.7764), (12, 2.2010), (30, 2.0452)):  # From a printed table.
            times = {f"p{index}": 2 + index * index % 7 / 2 for index in range(count)}
            logs = [math.log(each) for each in times.values()]
            mean, reach = statistics.mean(logs), student * statistics.stdev(logs) / count**0.5
            files = {"a": suite("A", dict.fromkeys(times, 1)), "b": suite("B", times)}
            self.assertEqual(
                self.verdict(files),
                f"A is {math.exp(mean):.2f} times as fast as B (geometric mean over {count} "
                "programs, 95% confidence interval "
                f"{math.exp(mean - reach):.2f} to {math.exp(mean + reach):.2f}).",
            )

    def test_claims_nothing_where_the_interval_includes_one(self) -> None:
        files = {"a": suite("A", ONES), "b": suite("B", {"p": 2, "q": 4, "r": 8})}
        self.assertRegex(
            self.verdict(files),
            r"^Neither is clearly faster: A is 4.00 .* 0.71 to 22.4, which includes 1",
        )
        files["b"] = suite("B", dict.fromkeys(ONES, 1.003))
        self.assertRegex(self.verdict(files), r"^Neither .* 1.003 times .* under 1% apart")

    def test_one_program_has_no_interval(self) -> None:
        files = {"a": suite("A", {"p": 1}), "b": suite("B", {"p": 2})}
        self.assertEqual(
            self.verdict(files),
            "A is 2.00 times as fast as B (on 1 program, too few for a confidence interval).",
        )
        files["b"] = suite("B", {"p": 1.015})
        self.assertRegex(self.verdict(files), "^Neither .* within the noise")

    def test_one_device_or_nothing_in_common_gives_no_ratio(self) -> None:
        self.assertRegex(self.verdict({"a": suite("A", ONES)}), "^Only A .* 3 of 3 programs")
        files = {"a": suite("A", {"p": 1}), "b": suite("B", {"q": 1})}
        self.assertRegex(self.verdict(files), "^There is no verdict")
        self.assertIn("q on A: not run there", self.output)

    def test_three_devices_are_compared_on_what_each_pair_shares(self) -> None:
        some = suite("C", {"p": 10, "q": 10})
        files = {"c": some, "b": suite("B", SLOWER), "a": suite("A", ONES)}
        self.assertRegex(
            self.verdict(files),
            r"^A is the fastest of 3 devices: it is 2.88 times as fast as B \(.* over 3 programs.*"
            r"; and 10.0 times as fast as C \(geometric mean over 2 of 3 programs",
        )
        files["c"] = suite("C", {"z": 0.001})
        self.assertRegex(self.verdict(files), "^None of the 3 .* not comparable with C on any")

    def test_a_program_counts_once_however_many_problems_it_has(self) -> None:
        sizes = range(1, 4)
        fast = machine("A", *(program("p", 1, size) for size in sizes), program("q", 1))
        slow = machine("B", *(program("p", 2**size, size) for size in sizes), program("q", 9))
        self.assertIn("A is 6.00 times", self.verdict({"a": fast, "b": slow}))

    def test_short_kernels_are_in_the_mean(self) -> None:
        rows = [program("long", 1, side="cuda"), program("long", 1)]
        rows += [program("short", 1e-4, side="cuda"), program("short", 4e-4)]
        self.assertIn(
            "A under CUDA is 2.00 times as fast as A under OpenCL (geometric mean over 2 programs",
            self.verdict({"a": machine("A", *rows)}),
        )
        self.assertRegex(self.output, "Short kernels count too.*without them the mean is 1.00")

    def test_a_card_competes_under_cuda_and_only_once(self) -> None:
        rows = [program(name, 1, side=side) for name in ONES for side in ("cuda", "opencl")]
        slower = [program(name, seconds) for name, seconds in SLOWER.items()]
        self.assertEqual(
            self.verdict({"a": machine("A", *rows), "b": machine("B", *slower)}),
            CLEAR.replace("A is", "A under CUDA is").replace("as B", "as B under OpenCL") + ".",
        )

    def test_for_each_watt_and_for_the_price(self) -> None:
        files = {"a": suite("A", ONES), "b": suite("B", SLOWER)}
        for content, joules in zip(files.values(), (600, 300)):
            for each in content["measurements"][2:6:3]:
                each["joules"] = joules
        self.assertEqual(
            self.verdict(files, "--price", "a=4e3", "--price", "host of B=1000"),
            CLEAR + ", 0.50 times as fast for each watt (0.50 to 0.50, over 2 programs), "
            "0.72 times as fast for the price (0.30 to 1.71, no clear difference).",
        )
        self.assertNotIn("price", self.verdict(files, "--price", "A=1"))
        self.assertIn("No price was given for B.", self.output)

    def test_a_price_must_be_plain(self) -> None:
        files = {"x": suite("Card A10", ONES), "y": suite("Card A100", SLOWER)}
        prices = ("--price", "a10=1", "--price", "A100=2")
        self.assertIn("5.77 times as fast for the price", self.verdict(files, *prices))
        for price in ("A10", "A10=", "A10=25,000", "A10=0", "A10=-1", "A10=nan", "A10=inf"):
            self.assertIn("a plain number", self.report(files, "--price", price, status=2))
        self.assertIn("there are 'Card A10'", self.report(files, "--price", "H1=1", status=2))
        self.assertIn("give more of the name", self.report(files, "--price", "card=1", status=2))

    def test_whole_runs_decide_where_no_kernel_was_timed(self) -> None:
        files = {"a": suite("A", ONES), "b": suite("B", {"p": 3, "q": 5, "r": 7})}
        for content in files.values():
            content["measurements"] = content["measurements"][2::3]
        self.assertEqual(self.verdict(files), CLEAR + ".")
        self.assertIn("Speed is by whole runs", self.output)

    def test_says_when_whole_runs_disagree(self) -> None:
        files = {"a": suite("A", ONES), "b": suite("B", SLOWER)}
        for each in files["a"]["measurements"][2::3]:
            each["time"] = timing(40)
        self.report(files)
        self.assertIn("whole runs go the other way", self.output)

    def test_the_page_alone_goes_to_standard_output(self) -> None:
        errors = self.report({"a": suite("A\x1b[2J", ONES)}, "-o", "-")
        self.assertTrue(self.output.endswith("</html>\n"))
        self.assertIn("Only A [2J was measured", errors)


class Merging(VerdictCase):
    def test_a_file_for_each_program_makes_two_devices(self) -> None:
        files = {
            device + name: machine(device, program(name, seconds), source_hash=name)
            for device, times in (("A", ONES), ("B", SLOWER))
            for name, seconds in times.items()
        }
        self.assertEqual(self.report(files), "")
        self.assertEqual(self.output, CLEAR + ".\nSpeed is by the time spent in kernels.\n")

    def test_machines_and_settings_stay_apart(self) -> None:
        files = {"a": suite("A", ONES, host="one"), "b": suite("A", SLOWER, host="two")}
        self.assertRegex(self.verdict(files), r"^A \(one\) is 2.88 times as fast as A \(two\)")
        files["b"]["host"] = "one"
        files["b"]["sides"][0]["environment"] = {"CUPORT_FORM": "x"}
        self.assertRegex(self.verdict(files), r"^A is 2.88 times as fast as A \(CUPORT_FORM=x\)")

    def test_runs_on_one_device_can_be_compared(self) -> None:
        files = {"before": suite("A", SLOWER), "after": suite("A", ONES, started=LATER)}
        self.assertRegex(self.verdict(files), "^Only A")
        self.assertRegex(self.verdict(files, "--by-file"), r"^A \(after\) is 2.88 .* A \(before\)")

    def test_copies_and_reruns_count_once(self) -> None:
        files = {
            "new": suite("B", {"r": 4}, started=LATER),
            "a": suite("A", ONES),
            "copy": suite("A", ONES),
            "old": suite("B", {**SLOWER, "r": 400}),
        }
        self.assertEqual(self.verdict(files, "a.json", "--csv", "all.csv"), CLEAR + ".")
        self.assertIn("r on B: run more than once", self.output)
        self.assertIn("a.json (2), copy: a copy of another file", self.output)
        self.assertEqual(len(self.csv_rows()), 2 * 3 * 3)

    def test_a_rerun_that_fails_counts_and_one_that_never_ran_does_not(self) -> None:
        files = {"a": suite("A", ONES), "b": suite("B", SLOWER)}
        for status, expected in (("skipped", CLEAR), ("failed", "over 2 of 3 programs")):
            rerun = suite("B", {"r": 1}, started=LATER)
            rerun["measurements"] = [{**rerun["measurements"][1], "status": status}]
            rerun["programs"][0]["cause"] = "it crashed"
            self.assertIn(expected, self.verdict({**files, "rerun": rerun}))
        self.assertIn("r on B: it crashed", self.output)

    def test_other_sources_or_other_work_get_no_ratio(self) -> None:
        files = {"a": suite("A", ONES), "b": suite("B", SLOWER)}
        files["b"]["programs"][0]["source_hash"] = "edited"
        files["b"]["measurements"][4]["launches"] = 11
        self.assertIn("4.00 times as fast as B (on 1 of 3 programs", self.verdict(files))
        self.assertIn("p on B: the sources differ", self.output)
        self.assertIn("q on B: the launch counts differ", self.output)

    def test_programs_of_one_name_are_told_apart_by_their_kernels(self) -> None:
        files = {}
        for device, times in (("A", ONES), ("B", SLOWER)):
            for name, seconds in times.items():
                rows = [{**each, "workload": "main.cu"} for each in program(name, seconds)]
                files[device + name] = machine(device, rows, source_hash=name)
        self.assertEqual(self.verdict(files), CLEAR + ".")

    def test_a_program_that_differs_has_no_figure_at_any_size(self) -> None:
        wrong = program("p", 1, 2)
        wrong[0].update(status="wrong", message="off by one")
        files = {
            "a": machine("A", program("p", 1), wrong, program("q", 1)),
            "b": machine("B", program("p", 100), program("p", 100, 2), program("q", 2)),
            "again": machine("A", program("p", 1, 2, labels=["unchecked: -"]), started=LATER),
        }
        self.assertIn("2.00 times as fast as B (on 1 of 2", self.verdict(files, "--csv", "all.csv"))
        self.assertIn("p on A: wrong results", self.output)
        own = [each for each in self.csv_rows() if (each["workload"], each["device"]) == ("p", "A")]
        self.assertEqual([each["median_seconds"] for each in own], [""] * 6)

    def test_takes_the_findings_of_verify(self) -> None:
        unchecked = [program(name, 1, labels=["unchecked: --no-check"]) for name in ONES]
        files = {
            "a": machine("A", *unchecked),
            "b": machine("B", *(program(name, seconds) for name, seconds in SLOWER.items())),
        }
        self.assertEqual(self.verdict(files), CLEAR + ".")
        self.assertIn("results of 3 programs were not checked", self.output)
        checks = {
            "p": verified("A", "p", "match"),
            "q": verified("C", "q", "differs"),
            "r": verified("A", "r", "differs"),
        }
        self.assertRegex(self.verdict({**files, **checks}), "2.45 times .* 2 of 3 programs")
        self.assertIn("results of 1 program were not checked", self.output)
        self.assertIn("r on A: wrong results", self.output)
        self.assertIn("main.cu on C: wrong results", self.output)
        self.assertIn("1 matched, 2 differed", self.verdict(checks))
        checks["p"]["kernels"][0]["status"] = 3
        self.assertIn("p.json: kernels[0].status: expected a string", self.report(checks, status=2))

    def test_finds_a_verified_program_by_name_where_no_kernel_was_timed(self) -> None:
        files = {"a": suite("A", ONES), "v": verified("A", "other", "differs")}
        files["a"]["measurements"] = files["a"]["measurements"][2::3]
        files["v"]["kernels"][0]["file"] = "q/main.cu"
        self.assertIn("figures for 2 of 3 programs", self.verdict(files))
        self.assertIn("q on A: wrong results", self.output)

    def test_ranks_that_shared_out_a_suite_are_one_device(self) -> None:
        files = {
            name: suite("A", {name: 1}, rank=rank, ranks=3, host=f"node{rank}")
            for rank, name in enumerate(ONES)
        }
        self.assertEqual(self.report({**files, "b": suite("B", SLOWER)}), "")
        self.assertIn(CLEAR, self.output)

    def test_a_fleet_competes_by_its_typical_card(self) -> None:
        other = results(0.5, host="other")
        for side in other["sides"][:2]:
            side["device"]["name"] = "Other"
        self.assertRegex(
            self.verdict({**fleet(1, 0.1, 1, 1), "other": other}),
            r"^Made-up GPU under CUDA[^;]* is 2.00 times as fast as Other under CUDA \([^;]*$",
        )

    def test_opens_the_first_version(self) -> None:
        sample = Path(__file__).parents[1] / "bench/samples/results-v1.json"
        self.assertRegex(
            self.verdict({"old": json.loads(sample.read_text())}),
            r"Example GPU under CUDA is .* as fast as Example GPU under OpenCL",
        )
        self.assertRegex(self.output, r"spmv \w+ on Example GPU under OpenCL: wrong results")
        self.assertIn("sgemm cublas, sgemm tuned: libraries", self.output)

    def test_opens_the_first_version_of_a_suite(self) -> None:
        sample = json.loads((Path(__file__).parents[1] / "bench/samples/suite-v1.json").read_text())
        other = json.loads(json.dumps({**sample, "host": "other", "method": {"warm runs": "9"}}))
        for each in other["measurements"]:
            if "time" in each:
                each["time"]["median"] *= 50
        self.assertNotIn("Not comparable", self.report({"a": sample, "b": other}))
        self.assertRegex(self.output, r"is 50.0 times as fast as .* \(other\)")

    def test_opens_the_first_version_of_a_verification(self) -> None:
        sample = json.loads((Path(__file__).parent / "samples/verify-v1.json").read_text())
        rows = program("norm.cu", 1, labels=["unchecked: --no-check"])
        rows[0]["variant"] = "fill"
        self.report({"timed": machine(sample["device"], rows), "verified": sample})
        self.assertRegex(self.output, r"^Only [^\n]* 1 of 1 program.\n$")


if __name__ == "__main__":
    unittest.main()
