// The products behind every GEMM and GEMV routine. It chooses a method for each call, and remembers
// the choice.
#pragma once

#include "libraries/blas/gemm/any_plan.h"
#include "libraries/blas/gemm/rule_book.h"

#include <map>

namespace cuport::blas {

// The values of CUPORT_SGEMM.
enum class Mode : std::uint8_t { Fp32, Portable, Split };

// An unknown value gets a warning, and Fp32.
Mode mode_from_environment();

// Enqueues nothing and returns false where CLBlast is missing, cannot index the operands, or would
// take more scratch than there is room for, or than the limit allows without `any_scratch`.
bool multiply_with_clblast(Queue& queue, const Problem& problem, bool any_scratch = false);

// What did a product.
enum class Means : std::uint8_t { Scalar, MatrixUnits, Clblast, Split };

// Serves one context, and one thread at a time.
class Gemm {
public:
  Gemm(const runtime::Capabilities& device, const std::vector<Rule>& tuned, Mode mode);

  // `pedantic` forbids the split method.
  Means run(Queue& queue, const Problem& problem, bool pedantic = false);
  // What run() is likely to build for it in FP32 or on matrix units. This touches no memory, so any
  // value may stand for the operands that are present.
  std::vector<Program> programs_for(const Problem& problem) const;

private:
  // Neither, where FP32 is better.
  struct Split {
    std::optional<WgmmaPlan> on_wgmma;
    bool is_on_mma = false;
  };
  struct Choice {
    Method method;
    AnyPlan plan;
    std::optional<Split> split; // Once a call has wanted it.
  };
  Choice choose(Queue& queue, const Problem& problem, bool with_scratch);
  Choice& choice_for(Queue& queue, const Problem& problem, bool with_scratch);
  Split choose_split(Queue& queue, const Problem& problem, const AnyPlan& in_fp32);
  bool run_split(Queue& queue, const Problem& problem);
  bool is_trusted(const Queue& queue, const Program& program, Type type, const char* stand_in,
                  const auto& check);
  bool is_usable(Queue& queue, const WgmmaPlan& plan, const Problem& problem);

  const runtime::Capabilities& device_;
  RuleBook rules_;
  Mode mode_;
  std::map<std::pair<Signature, bool>, Choice> choices_;
  std::map<std::string, bool> trusted_; // By the options of a program with matrix instructions.
};

} // namespace cuport::blas
