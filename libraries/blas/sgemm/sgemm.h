// The SGEMM behind cublasSgemm. It chooses a method for each call and remembers the choice.
#pragma once

#include "libraries/blas/sgemm/plan.h"
#include "libraries/blas/sgemm/rule_book.h"

#include <map>

namespace cuport::blas {

// The values of CUPORT_SGEMM.
enum class Mode : std::uint8_t { Fp32, Portable, Split };

// An unknown value gets a warning, and Fp32.
Mode mode_from_environment();

// Enqueues nothing and returns false where CLBlast is missing, cannot index the operands, or would
// take more scratch than there is room for, or than the limit allows without `any_scratch`.
bool multiply_with_clblast(Queue& queue, const Problem& problem, bool any_scratch = false);

// Serves one context, and one thread at a time.
class Sgemm {
public:
  Sgemm(const runtime::Capabilities& device, const std::vector<Rule>& tuned, Mode mode);

  // `pedantic` forbids the split method.
  void run(Queue& queue, const Problem& problem, bool pedantic = false);

private:
  struct Choice {
    Method method;
    Plan plan;
  };
  Choice& choice_for(const Signature& signature, const runtime::Capabilities& device);

  RuleBook rules_;
  Mode mode_;
  std::map<Signature, Choice> choices_;
};

} // namespace cuport::blas
