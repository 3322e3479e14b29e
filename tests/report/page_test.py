"""Tests of `cuport report` on made-up results: page_test.py BIN CLASS."""

import copy
import csv
import json
import shutil
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from browser import Browser
from made_up import MARKUP, Case, fleet, machine, program, results, row, suite, verified

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
CUDA, OPENCL, CPU = "Made-up GPU under CUDA", "Made-up GPU under OpenCL", "CPU with host code"


class Command(Case):
    def test_warns_only_of_what_is_not_comparable(self) -> None:
        self.assertEqual(self.report({"a": results(), "b": results(2, host="other")}), "")
        fast, apart, noisy = results(), results(), results()
        for each in noisy["measurements"][:6]:
            each["time"]["spread"] = 0.2
        fast["sides"][1]["flags"] = "-use_fast_math"
        apart["sides"][1]["device"]["pci"] = "0000:5e:00.0"
        for other, warning in (
            (results(source_hash="def"), "the source hashes differ: 'abc' (a), 'def' (b)"),
            (results(method={"cache": "cold"}), "the methods differ"),
            (results(interrupted=True), "Interrupted, and so incomplete: b"),
            (fast, "the opencl sides' flags differ"),
            (noisy, "Most times in b spread by over 10%"),
            (apart, "ran on different devices in b"),
        ):
            other["host"] = "other"
            self.assertIn(warning, self.report({"a": results(), "b": other}))

    def test_the_order_of_keys_means_nothing(self) -> None:
        files = {"a": results(), "b": results(2, host="other")}
        for content in files.values():
            content["method"] = {"timer": "events", "cache": "warm"}
            for each in content["measurements"]:
                each["problem"]["density"] = "0.01"
                each["launch"] = {"sections": "2", "group": "128"}
        pages = []
        for second in (files["b"], json.loads(json.dumps(files["b"], sort_keys=True))):
            self.assertEqual(self.report({**files, "b": second}, "-o", "page.html"), "")
            pages.append((self.folder / "page.html").read_text())
        self.assertTrue(pages[0] == pages[1])

    def test_names_the_slow_card_alone(self) -> None:
        self.assertEqual(self.report(fleet(1, 0.97, 1.02, 1)), "")
        warnings = self.report(fleet(1, 1, 0.8, 1))
        self.assertRegex(warnings, r"^[^\n]*Slow card: node2, rank 2, .* runs at 80% [^\n]*\n$")
        self.assertIn("Slow card: node0", self.report(fleet(0.5, 1)))

    def test_finds_a_card_that_slows_when_warm(self) -> None:
        files = fleet(1, 1, 1)
        for name, content in files.items():
            late = {"at": 2, "seconds": 2 if name == "r1" else 1, "throttle": "temperature"}
            content["measurements"][-2]["sustained"] = [{"at": 1, "seconds": 1}, late]
        self.assertRegex(self.report(files), "node1.* 50% on sgemm under a held load.*temperature")

    def test_says_what_else_is_amiss_in_a_fleet(self) -> None:
        files = fleet(1, 1, 0.5, 0.5, 1)
        files["r0"]["measurements"][1]["status"] = "wrong"
        files["r3"]["host"] = "node2"
        del files["r1"]
        warnings = self.report(files)
        self.assertIn("Faulty card: node0", warnings)
        self.assertIn("shared a device and slowed each other: r2, r3", warnings)
        self.assertIn("No file for 1 of a job's 5 ranks, first rank 1", warnings)
        self.assertNotIn("Slow card", warnings)

    def test_names_stay_text_in_a_spreadsheet(self) -> None:
        formulas = ["=1+1", "+x", "-x", "@x", " =x", "1e5", "3/4", "007", "SEPT2", "true"]
        plain = ['a,"b";c', "3x3", "1-naive", "größe"]
        content = results(measurements=[row(name, "cuda", 100, 4) for name in formulas + plain])
        content["measurements"].append(row("\t=x\n", "opencl", 100, 4, status="wrong"))
        self.report({"a": content}, "--csv", "a.csv")
        with open(self.folder / "a.csv", newline="", encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        names = ["'" + name for name in formulas] + plain + ["' =x "]
        self.assertEqual([each["variant"] for each in rows], names)
        self.assertEqual([rows[0][key] for key in ("gflops", "median_seconds")], ["4", "0.0005"])
        self.assertEqual([rows[-1][key] for key in ("status", "median_seconds")], ["wrong", ""])

    def test_bad_input_costs_no_file(self) -> None:
        (self.folder / "report.html").write_text("older")
        errors = self.report({"a": results(), "b": [], "c": results(version=99)}, "d", status=2)
        self.assertRegex(errors, "b.json: .*\n.*c.json: it has version 99.*\n.*d: No such file")
        self.assertEqual((self.folder / "report.html").read_text(), "older")
        self.assertIn("results file", self.report({"a": results()}, "-o", "b.json", status=2))
        self.assertEqual((self.folder / "b.json").read_text(), "[]")
        self.assertIn("no/a.html", self.report({"a": results()}, "-o", "no/a.html", status=2))


class Page(Case):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        folder = cls.enterClassContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        cls.browser = Browser(str(CHROMIUM), Path(folder))
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self) -> None:
        self.assertEqual(self.browser.reported("Runtime.exceptionThrown"), [])
        self.assertEqual(self.browser.reported("Log.entryAdded"), [])
        requests = self.browser.reported("Network.requestWillBeSent")
        loaded = [each["request"]["url"] for each in requests]
        self.assertEqual(
            [url for url in loaded if not url.startswith("data:")], [self.page.as_uri()]
        )

    def show(self, files: dict[str, Any]) -> str:
        self.report(files)
        self.page = self.folder / "report.html"
        self.browser.open(self.page)
        return self.text()

    def text(self) -> str:
        return str(self.browser.evaluate("document.body.innerText"))

    def chart(self, caption: str, field: str) -> Any:
        """One field of each point, by the name of its series."""
        return self.browser.evaluate(f"""Object.fromEntries(
          Chart.getChart(document.querySelector('canvas[aria-label^="{caption}"]')).data.datasets
            .filter((set) => set.isListed !== false)
            .map((set) => [set.label, set.data.map((point) => +point.{field}.toFixed(2))]))""")

    def texts(self, selector: str) -> Any:
        """The text of each child of each element that fits."""
        return self.browser.evaluate(f"""[...document.querySelectorAll("{selector}")]
          .map((each) => [...each.children].map((child) => child.textContent))""")

    def ranking(self) -> list[list[str]]:
        return [[name, *figures] for name, _, *figures in self.texts(".row:not(.axis)")]

    def pick(self, name: str, choice: str) -> None:
        self.browser.evaluate(f"""{{
          const select = document.querySelector('select[name="{name}"]');
          select.value = "{choice}";
          select.dispatchEvent(new Event("change"));
        }}""")

    def test_draws_the_figures(self) -> None:
        content = results()
        content["measurements"][-2]["sustained"] = [
            {"at": 1, "seconds": 0.005, "watts": 300},
            {"at": 2, "seconds": 0.01, "watts": 200, "throttle": "power limit"},
        ]
        text = self.show({"a": content})
        self.assertIn("GPU under OpenCL leads the CPU's best from size 1000", text)
        self.assertIn("ended 50% slower than it began. Its driver reports: power limit", text)
        self.assertEqual(
            self.chart("GFLOPS, size 1000", "x"),
            {CUDA: [100, 500], OPENCL: [80, 400], CPU: [60]},
        )
        self.assertEqual(self.chart("By size", "y")[OPENCL], [40, 400])
        self.assertEqual(self.chart("Each workload", "y"), {CUDA: [500], OPENCL: [400]})
        self.assertEqual(self.chart("The best variant", "x"), {CUDA: [0.5], OPENCL: [0.4]})
        self.assertEqual(self.chart("Power", "y"), {OPENCL: [300, 200]})
        self.pick("size", "100")
        self.pick("time", "with transfers")
        self.assertEqual(
            self.chart("GFLOPS, size 100,", "x"), {CUDA: [5, 25], OPENCL: [4, 20], CPU: [60]}
        )

    def test_sets_machines_side_by_side(self) -> None:
        other = results(2, source_hash="def", host="other")
        other["sides"][0] = {"id": "cuda", "api": "cuda", "skipped": "no driver"}
        other["measurements"] = [each for each in other["measurements"] if each["side"] != "cuda"]
        other["measurements"][-2].update(status="wrong", message="off by one")
        other["measurements"][-3]["labels"] = ["emulated warp"]
        text = self.show({"a": results(), "b": other})
        for part in (
            "source hashes differ",
            "the cuda side on other",
            "off by one",
            "* emulated warp (Made-up GPU under OpenCL (other))",
        ):
            self.assertIn(part, text)
        self.assertEqual(self.ranking(), [["sgemm*", "1.60×", "2.00×"]])
        bars = self.chart("GFLOPS, size 1000", "x")
        self.assertEqual(bars["Made-up GPU under OpenCL (other)"], [160, 0])

    def test_the_best_rates_are_for_one_problem(self) -> None:
        content = results()
        content["measurements"].append(row("tiled", "opencl", 4000, 900))
        self.assertIn("Each side's best on sgemm, size 1000", self.show({"a": content}))
        rates = [tile[0] for tile in self.texts(".tile")]
        self.assertEqual(rates, ["500 GFLOPS", "400 GFLOPS", "60 GFLOPS"])

    def test_opens_with_the_verdict_and_a_sorted_chart(self) -> None:
        files = {
            "a": suite("A", {"p": 1, "q": 1, "r": 1, "s": 1}),
            "b": suite("B", {"p": 4, "q": 0.5, "r": 8, "s": 3}),
            "c": suite("C", {"p": 20, "q": 30, "s": 5}),
            "v": verified("A", "s", "differs"),
        }
        self.show(files)
        self.assertEqual(self.texts("main > :first-child")[0][0], self.output.splitlines()[0])
        self.assertEqual(
            self.ranking(),
            [["r", "8.00×", "–"], ["p", "4.00×", "20×"], ["q", "0.50×", "30×"], ["s", "–", "–"]],
        )
        even, *places = self.browser.evaluate("""[...document.querySelectorAll(
          ".tick.even, .track .marker.shape1")].map((each) => parseFloat(each.style.left))""")
        doublings = [(place - even) / (even - places[-1]) for place in places]
        self.assertEqual([round(each, 2) for each in doublings], [3, 2, -1])
        self.assertEqual(
            [cells[:2] for cells in self.texts(".left-out tbody tr")],
            [["wrong results", "A"], ["not run there", "C"]],
        )
        # Only p and q ran on all three: the root of 4 times 0.5, and of 20 times 30.
        self.assertRegex(str(self.texts("tr.part")), r"every device ran', '≈ 1.41×.*'24.5×")
        self.pick("measure", "Whole run")
        self.assertEqual(self.ranking()[0], ["r", "4.50×", "–"])
        self.pick("program", "s")
        statuses = [cells[-1][:5] for cells in self.texts(".details tbody tr") if "A" in cells]
        self.assertEqual(statuses, ["wrong"] * 3)

    def test_a_row_of_the_chart_is_for_the_same_problems(self) -> None:
        self.show(
            {
                "a": machine("A", program("p", 1, 1), program("p", 1, 2)),
                "b": machine("B", program("p", 2, 1), program("p", 8, 2)),
                "c": machine("C", program("p", 5, 1)),
            }
        )
        self.assertEqual(
            self.ranking(), [["p, size=2", "8.00×", "–"], ["p, size=1", "2.00×", "5.00×"]]
        )

    def test_one_device_gets_a_chart_of_times(self) -> None:
        self.show({"a": suite("A", {"p": 0.002, "q": 3})})
        self.assertEqual(self.ranking(), [["q, size=1", "3 s"], ["p, size=1", "2 ms"]])

    def test_hundreds_of_programs_are_all_in_one_chart(self) -> None:
        names = [f"p{index}" for index in range(500)]
        self.show(
            {
                device: suite(device, {name: 1 + step * at for at, name in enumerate(names)})
                for step, device in enumerate("ABC")
            }
        )
        self.assertEqual([each[0] for each in self.ranking()], names[::-1])
        self.assertEqual(self.browser.evaluate("Object.keys(Chart.instances).length"), 1)
        height = 'document.querySelector(".chart").offsetHeight'
        self.assertLess(self.browser.evaluate(height), 600)
        self.pick("names", "shown")
        self.assertIn("p250\n", self.text())

    def test_merges_a_fleet(self) -> None:
        text = self.show(fleet(1, 1, 0.7, 1, 1))
        self.assertIn("Fleet: 5 × Made-up GPU", text)
        self.assertEqual(self.chart("Each card", "x"), {"needs a look": [0.7], "fine": [1] * 4})

    def test_names_stay_text(self) -> None:
        content = results(host=MARKUP, command=[MARKUP], method={"__proto__": MARKUP})
        content["sides"][0].update(flags=MARKUP, labels=[MARKUP], device={"name": MARKUP})
        for each in content["measurements"]:
            each.update(workload=MARKUP, variant=MARKUP + each["variant"])
            each["problem"][MARKUP] = MARKUP
        own = copy.deepcopy(content)
        for each in own["measurements"]:
            each.update(workload="constructor", work={})
        own["measurements"][0]["role"] = "program"
        others = {"s": suite(MARKUP, {MARKUP: 1}), "v": verified(MARKUP, MARKUP, "differs")}
        text = self.show({"<b>": content, "p": own, **others})
        self.assertIn(MARKUP + "tiled", text)
        self.assertIn(MARKUP + " under CUDA", self.texts(".verdict")[0][0])
        self.browser.evaluate("""Promise.all([...document.querySelectorAll("details")].map(
          (each) => new Promise((done) => {
            each.addEventListener("toggle", done);
            each.open = true;
          }))).then(() => {})""")
        self.assertIn("<b> ", self.text())
        self.assertGreater(self.text().count(MARKUP), text.count(MARKUP))
        self.assertEqual(self.browser.evaluate("[window.ran, document.images.length]"), [None, 0])

    def test_empty_results_and_paper(self) -> None:
        self.assertIn("Nothing was measured", self.show({"a": results(measurements=[])}))
        dark = [{"name": "prefers-color-scheme", "value": "dark"}]
        self.browser.call("Emulation.setEmulatedMedia", features=dark)
        self.show({"a": results()})
        ink = "Object.values(Chart.instances)[0].options.scales.y.ticks.color"
        self.assertEqual(self.browser.evaluate(ink), "#e6eaf0")
        self.browser.evaluate("dispatchEvent(new Event('beforeprint'))")
        self.assertEqual(self.browser.evaluate(ink), "#1b2330")


if __name__ == "__main__":
    if "Page" in sys.argv and not CHROMIUM:
        print("SKIP: Chromium is not installed (Debian: chromium)")
        sys.exit(77)
    unittest.main()
