// What cuport's own tools use of the library, beside cuBLAS's interface. All else here is private.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace cuport::blas {

struct TuneOptions {
  double seconds = 300;
  std::vector<std::string> shapes; // Empty for the standard ones.
  std::vector<std::string> types;  // Empty for all, or with shapes for float.
  bool portable = false;
};

// `cuport tune`: fits GEMM and GEMV to the present device, and prints its progress. Returns false
// if a candidate gave a wrong result. Throws if the job cannot run.
bool tune(const TuneOptions& options);

// Why this thread's latest product is not like for like with NVIDIA's library, or null.
const char* last_label();

enum class ClblastOutcome : unsigned char { Enqueued, NotInstalled, DoesNotFit };

// C = op(A) op(B) by CLBlast alone, as a baseline, in the default stream. The matrices are on the
// device, by columns and with no padding. CLBlast gets as much scratch as it likes, allocated once.
ClblastOutcome clblast_sgemm(bool transpose_a, bool transpose_b, int m, int n, int k,
                             const float* a, const float* b, float* c);

// A kernel that does nothing but the device's matrix instruction, for the roofline.
struct MatrixLoop {
  int threads = 0;                         // None if the device has no such instruction.
  double operations = 0;                   // Of a run.
  float result = 0;                        // What each thread writes.
  std::function<void(float* results)> run; // In the default stream.
};
// `type` is that of the factors, as `cuport tune` names it. `ones` is eight bytes of them.
MatrixLoop matrix_loop(const std::string& type, std::uint64_t ones);

} // namespace cuport::blas
