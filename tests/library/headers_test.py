"""What the library refuses, and when a kernel gets a form that reads images."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

GROUPS = "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n"


def compile_cuda(source: str) -> tuple[str, bytes]:
    """The compiler's messages and the object file."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test.cu").write_text(source)
        command = [os.path.join(os.environ["BIN"], "cuport-cc"), "-c", "test.cu"]
        result = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
        return result.stderr, Path(folder, "test.o").read_bytes()


class Refusals(unittest.TestCase):
    def test_each_names_its_line_and_remedy(self) -> None:
        remedies = {
            "cg::thread_group(cg::tiled_partition<64>(cg::this_thread_block())).sync();": "own type",
            'printf("%f", *(float2*)p);': "pass printf the members",
        }
        kernels = [f"__global__ void k{i}(int* p) {{ {s} }}\n" for i, s in enumerate(remedies)]
        messages, _ = compile_cuda(GROUPS + "".join(kernels))
        for line, remedy in enumerate(remedies.values(), start=3):
            self.assertRegex(messages, rf"test\.cu:{line}:\d+: warning: .*{remedy}")

    def test_a_kernel_with_clusters_costs_only_itself(self) -> None:
        messages, _ = compile_cuda("__global__ void __cluster_dims__(2, 1, 1) k() {}\n")
        self.assertRegex(messages, r"test\.cu:1:\d+: warning: blocks cannot form clusters")


class Images(unittest.TestCase):
    def reads_images(self, source: str) -> bool:
        return b"read_imagef" in compile_cuda(source)[1]

    def test_a_handle_is_followed_through_copies_and_calls(self) -> None:
        self.assertTrue(self.reads_images("""
            __device__ float at(cudaTextureObject_t t) { return tex2D<float>(t, 1, 2); }
            texture<float> line;
            __global__ void k(cudaTextureObject_t t, float* p) {
              const auto copy = t;
              *p = at(copy) + tex1Dfetch(line, 3);
            }"""))

    def test_a_handle_that_changes_is_not(self) -> None:
        self.assertFalse(self.reads_images("""
            __global__ void k(cudaTextureObject_t a, cudaTextureObject_t b, float* p) {
              if (threadIdx.x) a = b;
              *p = tex2D<float>(a, 1, 2);
            }"""))


if __name__ == "__main__":
    unittest.main()
