"""Replays what real CUDA did on an H100. real_cuda.cu says how the recording was made."""

from harness import CUPORT, SOURCES, WORK, VerifyTest, succeed

RECORDING = ("--replay", SOURCES / "samples/h100-v1.rec")


class H100(VerifyTest):
    @classmethod
    def setUpClass(cls) -> None:
        succeed(CUPORT, "translate", SOURCES / "real_cuda.cu", "-o", WORK / "real_cuda.cl")

    def test_no_false_alarm(self) -> None:
        kernels = self.kernels(2, *RECORDING)
        self.assertEqual(len(kernels), 9)
        self.assert_statuses(
            kernels, "match", compact="order-dependent", choose="unchecked", call="unchecked"
        )
        self.assertIn("--reference cpu", kernels["call"]["obstacle"])

    def test_the_libraries_agree_with_nvidias(self) -> None:
        kernels = self.kernels(0, "--replay", SOURCES / "samples/h100-libraries.rec")
        self.assertEqual(len(kernels), 13)
        self.assert_statuses(kernels, "match")
        kinds = {each["kind"] for each in kernels.values()}
        self.assertEqual(kinds, {"cufft", "cusolver", "cusparse"})

    def test_todays_filter_gives_the_hardwares_bits(self) -> None:
        words = ("--only", "resample", "--rtol", "0", "--kernels", self.edit("real_cuda"))
        self.assertEqual(self.kernels(0, *RECORDING, *words)["resample"]["checked"], 5)

    def test_a_pointer_into_a_neighbour_hides_no_fault(self) -> None:
        edited = self.edit("real_cuda", ("3.0f * in[i]", "3.03f * in[i]"), ("[-1 - ", "[-2 - "))
        words = ("--only", "count_from_one", "--only", "read_backwards", "--kernels", edited)
        kernels = self.kernels(1, *RECORDING, *words)
        mismatch = kernels["count_from_one"]["mismatch"]
        self.assertEqual(mismatch["overruns"], [])
        self.assertEqual([each["first"]["element"] for each in mismatch["differences"]], ["out[1]"])
        self.assertEqual(kernels["read_backwards"]["status"], "differs")
