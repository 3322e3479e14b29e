"""Plants faults in translated kernels. Each must be caught, and blamed on its kernel and parameter."""

from pathlib import Path
from typing import NamedTuple

from harness import BIN, CUPORT, SOURCES, WORK, Json, VerifyTest, run, succeed


class Fault(NamedTuple):
    kind: str
    old: str
    new: str
    found: str  # How the first wrong element's name begins, or a part of the fault's text.
    how_many: int | None = None


STORE = "if (i < n) out[i] = 2.5f * in[i];"

# One run plants the nth fault of every kernel that has so many, and leaves the others alone.
FAULTS = {
    "scale": [
        Fault("a constant off by 1%", "2.5f", "2.525f", "out[0]", 1000),
        Fault("a bound one short", "if (i < n) out", "if (i < n - 1) out", "out[999]", 1),
        Fault("a store past the end", "if (i < n) out", "if (i <= n) out", "out[1000]"),
        Fault("a store before the start", STORE, STORE + " if (!i) out[-1] = 0;", "out[-1]"),
        Fault("a NaN", "2.5f * in[i]", "i == 7 ? NAN : 2.5f * in[i]", "out[7]", 1),
        Fault("a changed input", STORE, STORE + " if (i == 3) ((__global int*)in)[3] = 0;", "in[3]", 1),
    ],
    "extremes": [
        Fault("1% of tiny values", "1e-30f", "1.01e-30f", "out[0]", 500),
        Fault("1% of huge values", "1e30f", "1.01e30f", "out[1]", 500),
        Fault("an infinity", "1e30f * in[i]", "(i == 9 ? INFINITY : 1e30f) * in[i]", "out[9]", 1),
    ],
    "dot": [
        Fault("one term of 4096 missing", "int k = 0", "int k = 1", "out["),
        Fault("a wrong sign", "sum += a", "sum -= a", "out[0]", 64),
        Fault("a wild pointer", "out[row] = sum", "out[row + (1L << 45)] = sum", "crashed"),
    ],
    "transpose": [
        Fault("a swapped index", "out[column * side + row]", "out[row * side + column]", "out[1]"),
        Fault("an unsigned shift", "= in[row * side + column]", "= (uint)in[row * side + column]", "out[0]"),
        Fault("an integer off by one", "column] >> 2;", "column] >> 2; if (row + column == 62) ++out[1023];", "out[1023]", 1),
    ],
    "neighbours": [
        Fault("a wrong lane", "source_of_shuffle_xor(1,", "source_of_shuffle_xor(2,", "out[0]", 256),
        Fault("a wrong place in shared memory", "tile[kBlock - 1 - ", "tile[", "out[0]", 256),
    ],
    "advance": [
        Fault("a float for a double", "mass * 0.3;", "mass * 0.3f;", "particles[0].mass", 1000),
        Fault("a wrong member", "position[2] +=", "position[1] +=", "particles[0].position[1]", 2000),
        Fault("1% of a half", "* 3.0f", "* 3.03f", "heights[0]"),
        Fault("a missing store", "particles[i].position[2] += 0.75f;", "", "particles[0].position[2]", 1000),
    ],
    "gather": [
        Fault("a wrong constant", "weights[i % 3]", "weights[i % 2]", "table.rows["),
        Fault("a wrong texel", "texture_fetch(texture, i,", "texture_fetch(texture, i + 1,", "out[0]", 64),
        Fault("a wrong variable", "totals[i] = i + 5", "totals[i] = 5", "totals[1]", 3),
        Fault("a store past a variable", "if (i < 4) totals", "if (i < 5) totals", "totals[4]"),
        Fault("1% behind a void*", "* 7.0f", "* 7.07f", "out[0]", 64),
    ],
    "compact": [
        Fault("a wrong value at a slot", "1)] = i;", "1)] = i + 1;", "kept["),
        Fault("1% of an atomic sum", "(total, in[i])", "(total, 1.01f * in[i])", "total[0]", 1),
        Fault("a slot used twice", "kept[atomic_add(count, 1)]", "kept[atomic_add(count, 1) / 2]", "kept["),
    ],
}


class Faults(VerifyTest):
    def assert_blames(self, mismatch: Json, fault: Fault) -> None:
        if mismatch["fault"]:
            self.assertIn(fault.found, mismatch["fault"])
            return
        places = [each["element"] for each in mismatch["overruns"]]
        places += [each["first"]["element"] for each in mismatch["differences"]]
        self.assertTrue(places and all(place.startswith(fault.found) for place in places), places)
        if fault.how_many:
            self.assertEqual(mismatch["differences"][0]["count"], fault.how_many)

    def test_each_is_caught(self) -> None:
        for nth in range(max(map(len, FAULTS.values()))):
            planted = {name: faults[nth] for name, faults in FAULTS.items() if nth < len(faults)}
            edited = self.edit("faults", *((fault.old, fault.new) for fault in planted.values()))
            kernels = self.kernels(1, "--replay", WORK / "faults.cpu", "--kernels", edited)
            statuses = {"compact": "order-dependent"} | dict.fromkeys(planted, "differs")
            self.assert_statuses(kernels, "match", **statuses)
            for name, fault in planted.items():
                with self.subTest(fault.kind):
                    self.assert_blames(kernels[name]["mismatch"], fault)

    def test_the_translators_own_faults_are_caught_too(self) -> None:
        """Then there is no sound kernel to measure rounding and order with."""
        planted = {name: faults[0] for name, faults in FAULTS.items()}
        edited = self.edit("faults", *((fault.old, fault.new) for fault in planted.values()))
        kernels = self.kernels(1, "--replay", self.mistranslated("faults.cuda", edited))
        self.assert_statuses(kernels, "differs")
        for name, fault in planted.items():
            self.assert_blames(kernels[name]["mismatch"], fault)

    def test_a_hang_costs_one_kernel(self) -> None:
        edited = self.edit("faults", (STORE, "while (*(volatile __global float*)out == 0) continue;"))
        words = ("--replay", WORK / "faults.cpu", "--kernels", edited, "--only", "scale")
        kernels = self.kernels(1, *words, "--timeout", "1")
        self.assertIn("had not ended after 1 s", kernels["scale"]["mismatch"]["fault"])

    def test_the_report_says_where_and_by_how_much(self) -> None:
        edited = self.edit("faults", ("2.5f * in[i]", "i == 7 ? NAN : 2.5f * in[i]"))
        words = ("--replay", WORK / "faults.cpu", "--kernels", edited, "--only", "scale")
        text = self.verify(1, *words).stdout
        self.assertRegex(text, r"scale \(.*faults.cu:\d+\), edited: DIFFERS")
        self.assertIn("'out': 1 of 1000 values written differs", text)
        self.assertRegex(text, r"out\[7\] is NaN, and should be -?\d\.\d+ \(float\)")

    def test_flags_change_the_tolerance(self) -> None:
        words = ("--replay", WORK / "faults.cpu", "--only", "scale", "--kernels")
        off = self.edit("faults", ("2.5f", "2.525f"))
        self.verify(0, *words, off, "--rtol", "0.02")
        self.verify(0, *words, off, "--atol", "0.03")
        self.verify(1, *words, off, "--rtol", "0.005")
        close = self.edit("faults", ("2.5f", "2.5000003f"))
        self.verify(0, *words, close)
        self.verify(1, *words, close, "--rtol", "0")


class Harmless(VerifyTest):
    def test_rounding_padding_and_pointers_raise_no_alarm(self) -> None:
        self.assert_statuses(self.kernels(0, "--replay", WORK / "harmless.cpu"), "match")

    def test_a_count_that_real_cuda_rounds_in_another_way(self) -> None:
        def status_with(step: str) -> str:
            edited = self.edit("harmless", ("y = 4 * y - 4 * y * y;", step))
            recording = self.mistranslated("harmless.cuda", edited)
            done = run(CUPORT, "verify", "--replay", recording, "--only", "cancels")
            return done.stdout.splitlines()[-1].partition(":")[0]

        unfused = "y = 4 * y - mul_float_rn(4 * y, y);"
        self.assertEqual(status_with(unfused), "OK")
        self.assertEqual(status_with(unfused + " count += count == 0;"), "FAILED")

    def test_a_sum_may_be_taken_in_another_order(self) -> None:
        edited = self.edit("faults", ("int k = 0; k < depth; ++k", "int k = depth - 1; k >= 0; --k"))
        kernels = self.kernels(0, "--replay", WORK / "faults.cpu", "--kernels", edited, "--only", "dot")
        self.assertGreater(kernels["dot"]["worst_error"]["relative"], 0)


class Order(VerifyTest):
    RACY = dict.fromkeys(("tickets", "last_writer", "overflowing", "pairs"), "order-dependent")

    def test_it_is_neither_a_match_nor_a_failure(self) -> None:
        for recording in ("order.cpu", "order.cuda"):
            with self.subTest(recording):
                kernels = self.kernels(0, "--replay", WORK / recording)
                self.assert_statuses(kernels, "match", **self.RACY)
                [tickets] = kernels["tickets"]["order_dependent"]
                self.assertEqual((tickets["field"], tickets["not_compared"]), ("ticket", 0))
                self.assertIn("reaches an atomic first", tickets["evidence"][0])
                [race] = kernels["last_writer"]["order_dependent"]
                self.assertLessEqual(race["not_compared"], 1)

    def test_it_excuses_no_fault(self) -> None:
        edited = self.edit(
            "order",
            ("= 2 *", "= 4 *"),
            ("= 3 *", "= 5 *"),
            ("1.5f", "1.515f"),
            ("out[item] =", "out[item ^ 1] ="),
            ("sum = 100", "sum = 101"),
            ("if (slot < room)", "if (slot < 0)"),
        )
        wanted = {
            "tickets": "doubled[1]",
            "last_writer": "out[2]",
            "scatter": "out[0]",
            "work_queue": "out[0]",
            "last_block": "total[0]",
            "overflowing": "queue[0]",
        }
        ways: list[list[str | Path]] = [
            [WORK / "order.cpu", "--kernels", edited],
            [self.mistranslated("order.cpu", edited)],
            [self.mistranslated("order.cuda", edited)],
        ]
        for words in ways:
            with self.subTest(words):
                kernels = self.kernels(1, "--replay", *words)
                found = {
                    name: difference["first"]["element"]
                    for name, kernel in kernels.items()
                    if kernel["mismatch"]
                    for difference in kernel["mismatch"]["differences"]
                }
                self.assertEqual(found, wanted)

    def test_addresses_in_the_heap_prove_nothing(self) -> None:
        succeed(BIN / "cuport-cc", "--cuport-reference", SOURCES / "heap.cu", "-o", self.folder / "a")
        kernels = self.kernels(2, self.folder / "a")
        self.assert_statuses(kernels, "match", allocate="unchecked")

    def test_values_at_one_slot_must_stay_together(self) -> None:
        edited = self.edit("order", ("= i ^ 1", "= i ^ 2"))
        words = ("--replay", WORK / "order.cpu", "--kernels", edited, "--only", "pairs")
        self.assertIn("no longer go with those of 'keys'", self.verify(1, *words).stdout)
