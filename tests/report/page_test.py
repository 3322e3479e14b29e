"""Tests of `cuport report` on made-up results: page_test.py BIN CLASS."""

import copy
import csv
import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from browser import Browser

CUPORT = str(Path(sys.argv.pop(1)) / "cuport")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
MARKUP = '</script><img src=x onerror="window.ran=1"><!-- {{chart}} &amp; __proto__'


def row(variant: str, side: str, size: int, gflops: float, **more: Any) -> dict[str, Any]:
    seconds = 2 * size**3 / gflops / 1e9

    def timing(median: float) -> dict[str, float]:
        return {"median": median, "least": median, "most": median, "spread": 0.01, "count": 9}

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


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def report(self, files: dict[str, Any], *words: str, status: int = 0) -> str:
        """Returns the warnings."""
        for name, content in files.items():
            (self.folder / f"{name}.json").write_text(json.dumps(content))
        command = [CUPORT, "report", *(f"{name}.json" for name in files), *words]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr


class Command(Case):
    def test_warns_only_of_what_is_not_comparable(self) -> None:
        self.assertEqual(self.report({"a": results(), "b": results(2)}), "")
        fast, apart, strange, noisy = results(), results(), results(), results()
        for each in noisy["measurements"][:6]:
            each["time"]["spread"] = 0.2
        fast["sides"][1]["flags"] = "-use_fast_math"
        apart["sides"][1]["device"]["pci"] = "0000:5e:00.0"
        strange["measurements"] = [row("naive", "cuda", 7, 1)]
        for other, warning in (
            (results(source_hash="def"), "the source hashes differ: 'abc' (a), 'def' (b)"),
            (results(method={"cache": "cold"}), "the methods differ"),
            (results(interrupted=True), "Interrupted, and so incomplete: b"),
            (fast, "the opencl sides' flags differ"),
            (noisy, "Most times in b spread by over 10%"),
            (apart, "ran on different devices in b"),
            (strange, "no other file has the workloads"),
        ):
            self.assertIn(warning, self.report({"a": results(), "b": other}))

    def test_the_order_of_keys_means_nothing(self) -> None:
        files = {"a": results(), "b": results(2)}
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
        self.assertIn("OpenCL leads the CPU's best from size 1000", text)
        self.assertIn("ended 50% slower than it began. Its driver reports: power limit", text)
        self.assertEqual(
            self.chart("GFLOPS, size 1000", "x"),
            {"CUDA": [100, 500], "OpenCL": [80, 400], "CPU": [60]},
        )
        self.assertEqual(self.chart("By size", "y")["OpenCL"], [40, 400])
        self.assertEqual(self.chart("Each workload", "y"), {"CUDA": [500], "OpenCL": [400]})
        self.assertEqual(self.chart("The best variant", "x"), {"CUDA": [0.5], "OpenCL": [0.4]})
        self.assertEqual(self.chart("Power", "y"), {"OpenCL": [300, 200]})
        self.pick("size", "100")
        self.pick("time", "with transfers")
        self.assertEqual(
            self.chart("GFLOPS, size 100,", "x"), {"CUDA": [5, 25], "OpenCL": [4, 20], "CPU": [60]}
        )

    def test_sets_machines_side_by_side(self) -> None:
        other = results(2, source_hash="def")
        other["sides"][0] = {"id": "cuda", "api": "cuda", "skipped": "no driver"}
        other["measurements"] = [each for each in other["measurements"] if each["side"] != "cuda"]
        other["measurements"][-2].update(status="wrong", message="off by one")
        other["measurements"][-3]["labels"] = ["emulated warp"]
        text = self.show({"a": results(), "b": other})
        for part in (
            "source hashes differ",
            "b: CUDA was skipped: no driver",
            "off by one",
            "* emulated warp (b: OpenCL)",
        ):
            self.assertIn(part, text)
        self.assertEqual(self.chart("Speed as", "x"), {"a: OpenCL": [0.8], "b: OpenCL": [1.6]})
        self.assertEqual(self.chart("GFLOPS, size 1000", "x")["b: OpenCL"], [160, 0])

    def test_a_mean_leaves_out_what_the_timers_disagree_on(self) -> None:
        content = results()
        for each in content["measurements"]:
            each["launches"] = 1
        content["measurements"][1]["time"]["median"] = 2.9e-4
        self.show({"a": content})
        self.assertEqual(self.chart("Speed as", "x"), {"OpenCL": [0.8]})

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
        program = copy.deepcopy(content)
        for each in program["measurements"]:
            each.update(workload="constructor", work={})
        program["measurements"][0]["role"] = "program"
        text = self.show({"<b>": content, "p": program})
        self.assertIn(MARKUP + "tiled", text)
        self.assertIn("<b>: CUDA", text)
        self.browser.evaluate("""new Promise((done) => {
          document.querySelector("details").addEventListener("toggle", done);
          document.querySelector("details").open = true;
        }).then(() => {})""")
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
